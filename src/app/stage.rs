//! The page on which a scene plays: the picture, with the transport, the plots and the side panel around it.

use egui::{CentralPanel, Frame, Margin, Panel, Ui};

use super::{Action, App, parameters};
use crate::figure::plots::{self, Run};

impl App {
    pub(super) fn stage(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let (theme, whole, is_projecting) = (self.theme, ui.available_size(), self.is_projecting());
        let (surface, backdrop) = (Frame::new().fill(theme.surface), Frame::new().fill(theme.backdrop));
        if !is_projecting {
            let side = Panel::right("parameters").default_size(310.0).size_range(180.0..=(0.5 * whole.x).max(180.0));
            side.frame(surface).show(ui, |ui| self.side_panel(ui, actions));
        } else if parameters::has_controls(self.simulation.setup()) {
            let side = Panel::right("sliders").resizable(false).exact_size((0.22 * whole.x).clamp(150.0, 240.0));
            side.frame(surface).show(ui, |ui| self.side_panel(ui, actions));
        }
        if plots::has_content(self.simulation.setup()) && whole.y > 380.0 && !self.is_asking() {
            let height = (0.22 * whole.y).clamp(if is_projecting { 125.0 } else { 140.0 }, 260.0);
            let below = Panel::bottom(if is_projecting { "projected plots" } else { "plots" });
            let below = below.resizable(true).default_size(height).size_range(90.0..=0.6 * whole.y);
            below.frame(surface.inner_margin(Margin::symmetric(14, 10))).show(ui, |ui| self.plots(ui));
        }
        let bar = Panel::bottom("transport").show_separator_line(false);
        let margin = Margin::symmetric(14, if is_projecting { 4 } else { 8 });
        bar.frame(backdrop.inner_margin(margin)).show(ui, |ui| self.transport_bar(ui, actions));
        let margin = Margin { left: 6, right: 6, top: 10, bottom: 0 };
        CentralPanel::default().frame(backdrop.inner_margin(margin)).show(ui, |ui| {
            let mut rest = self.palette(ui);
            self.pictures(&mut rest, actions);
        });
    }

    fn plots(&self, ui: &mut Ui) {
        let own = Run { label: "", simulation: &self.simulation, measurements: &self.measurements.1 };
        let Some(comparison) = &self.fork else { return plots::show(ui, &[own], &self.theme) };
        let [original, changed] = comparison.names(self.simulation.setup());
        let (simulation, measurements) = (&comparison.fork.original, &comparison.measurements);
        plots::show(
            ui,
            &[Run { label: &original, simulation, measurements }, Run { label: &changed, ..own }],
            &self.theme,
        );
    }
}
