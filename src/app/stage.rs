//! The page on which a scene plays: the picture, with the transport, the plots and the side panel around it.

use egui::{CentralPanel, Frame, Margin, Panel, Ui};

use super::{Action, App};
use crate::figure::Theme;
use crate::figure::plots::{self, Run};

impl App {
    pub(super) fn stage(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        self.viewpoint.hides_theory = self.is_asking();
        match (self.is_projecting(), self.fork.is_some()) {
            (false, _) => self.desk_panels(ui, actions),
            (true, false) => self.column_beside_the_picture(ui, actions),
            (true, true) => self.strip_under_both_pictures(ui, actions),
        }
        let bar = Panel::bottom("transport").show_separator_line(false);
        let margin = Margin::symmetric(14, if self.is_projecting() { 4 } else { 8 });
        bar.frame(Frame::new().inner_margin(margin)).show(ui, |ui| self.transport_bar(ui, actions));
        let margin = Margin { left: 6, right: 6, top: if self.is_projecting() { 4 } else { 10 }, bottom: 0 };
        CentralPanel::default().frame(Frame::new().inner_margin(margin)).show(ui, |ui| {
            let mut rest = self.palette(ui);
            self.pictures(&mut rest, actions);
        });
    }

    fn desk_panels(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let whole = ui.available_size();
        let side = Panel::right("parameters").default_size(310.0).size_range(180.0..=(0.5 * whole.x).max(180.0));
        side.frame(Frame::new().fill(self.theme.surface)).show(ui, |ui| self.side_panel(ui, actions));
        if plots::has_content(self.simulation.setup()) && whole.y > 380.0 && !self.is_asking() {
            let below = Panel::bottom("plots").resizable(true).default_size((0.22 * whole.y).clamp(140.0, 260.0));
            below.size_range(90.0..=0.6 * whole.y).frame(self.padded()).show(ui, |ui| self.plots(ui, plots::show));
        }
    }

    /// A projected picture is short of height, so nothing goes under it.
    fn column_beside_the_picture(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let (whole, setup) = (ui.available_size(), self.simulation.setup());
        if setup.settings.sliders.is_empty() && setup.plan.buttons.is_empty() && !plots::has_content(setup) {
            return;
        }
        let side = Panel::right("projected").resizable(false).exact_size((0.27 * whole.x).clamp(250.0, 300.0));
        side.frame(self.padded()).show(ui, |ui| {
            self.own_controls(ui, 0.7 * whole.y, actions);
            ui.add_space(4.0);
            self.plots(ui, plots::show_column);
        });
    }

    /// Two projected pictures are short of width, so nothing goes beside them.
    fn strip_under_both_pictures(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let height = (0.28 * ui.available_height()).clamp(110.0, 190.0);
        Panel::bottom("projected strip").resizable(false).exact_size(height).frame(self.padded()).show(ui, |ui| {
            let side = Panel::right("projected sliders").resizable(false).show_separator_line(false).exact_size(250.0);
            side.frame(Frame::new()).show(ui, |ui| self.own_controls(ui, ui.available_height(), actions));
            self.plots(ui, plots::show);
        });
    }

    fn padded(&self) -> Frame {
        Frame::new().fill(self.theme.surface).inner_margin(Margin::symmetric(14, 10))
    }

    fn plots(&self, ui: &mut Ui, show: fn(&mut Ui, &[Run<'_>], &Theme)) {
        if self.is_asking() {
            return;
        }
        let own = Run { label: "", simulation: &self.simulation, measurements: &self.measurements.1 };
        let Some(comparison) = &self.fork else { return show(ui, &[own], &self.theme) };
        let [original, changed] = comparison.names(self.simulation.setup());
        let (simulation, measurements) = (&comparison.fork.original, &comparison.measurements);
        show(ui, &[Run { label: &original, simulation, measurements }, Run { label: &changed, ..own }], &self.theme);
    }
}
