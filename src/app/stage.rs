//! The page on which a scene plays: the picture, with the transport, the plots and the side panel around it.

use egui::{Align, CentralPanel, Frame, Label, Layout, Margin, Panel, Rect, RichText, Ui, UiBuilder, vec2};

use super::style::named;
use super::tools::Tools;
use super::{side_panel, transport};
use crate::figure::pair::arrange;
use crate::figure::{Figure, Place, Theme, Viewpoint, plots, theme::semibold};
use crate::gpu::Gpu;
use crate::render::Renderer;
use crate::session::{Command, Run, Session};

pub struct Stage {
    pub viewpoint: Viewpoint,
    pub tools: Tools,
    format: wgpu::TextureFormat,
    renderer: Renderer,
    /// For a fork's original, since a renderer keeps one picture's textures.
    second_renderer: Option<Renderer>,
}

impl Stage {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let renderer = Renderer::new(gpu, format);
        Self { viewpoint: Default::default(), tools: Default::default(), format, renderer, second_renderer: None }
    }

    /// Returns where the pictures are.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, theme: Theme, is_projecting: bool) -> Rect {
        self.viewpoint.hides_theory = session.is_asking();
        self.second_renderer.take_if(|_| session.fork.is_none());
        match (is_projecting, session.fork.is_some()) {
            (false, _) => self.desk_panels(ui, session, &theme),
            (true, false) => column_beside_the_picture(ui, session, &theme),
            (true, true) => strip_under_both_pictures(ui, session, &theme),
        }
        let margin = Margin::symmetric(14, if is_projecting { 4 } else { 8 });
        let bar = Panel::bottom("transport").show_separator_line(false).frame(Frame::new().inner_margin(margin));
        bar.show(ui, |ui| transport::show(ui, session, &theme, is_projecting));
        let margin = Margin { left: 6, right: 6, top: if is_projecting { 4 } else { 10 }, bottom: 0 };
        let middle = CentralPanel::default().frame(Frame::new().inner_margin(margin)).show(ui, |ui| {
            let mut rest = self.tools.palette(ui, &session.setup().settings, is_projecting, &theme);
            let room = rest.max_rect();
            self.pictures(&mut rest, session, theme, is_projecting);
            room
        });
        middle.inner
    }

    fn desk_panels(&mut self, ui: &mut Ui, session: &Session, theme: &Theme) {
        let whole = ui.available_size();
        let side = Panel::right("parameters").default_size(310.0).size_range(180.0..=(0.5 * whole.x).max(180.0));
        side.frame(Frame::new().fill(theme.surface))
            .show(ui, |ui| side_panel::show(ui, session, &mut self.tools, theme));
        if plots::has_content(session.simulation().setup()) && whole.y > 380.0 && !session.is_asking() {
            let below = Panel::bottom("plots").resizable(true).default_size((0.22 * whole.y).clamp(140.0, 260.0));
            let below = below.size_range(90.0..=0.6 * whole.y).frame(padded(theme));
            below.show(ui, |ui| show_plots(ui, session, theme, plots::show));
        }
    }

    /// Fills `ui` with the picture, or with both of a fork's.
    fn pictures(&mut self, ui: &mut Ui, session: &mut Session, theme: Theme, is_projecting: bool) {
        let Some(fork) = &mut session.fork else { return self.picture(ui, ui.max_rect().into(), session, theme) };
        let [original_name, changed_name] = fork.names(session.run.simulation.setup());
        let simulation = &mut fork.original.simulation;
        let [(first_row, first), (second_row, second)] = arrange([simulation, &session.run.simulation], ui.max_rect());
        let keeps_original = heading(ui, first_row, &original_name, "Keep the original", is_projecting);
        let renderer = self.second_renderer.get_or_insert_with(|| Renderer::new(simulation.gpu(), self.format));
        let place = ui.new_child(UiBuilder::new().id_salt("original").max_rect(first.area));
        let shown = Figure { renderer, simulation, viewpoint: &mut self.viewpoint, theme }.show(&place, first);
        session.report(shown);
        session.send_if(keeps_original, Command::KeepOriginal);
        session.send_if(heading(ui, second_row, &changed_name, "Keep the change", is_projecting), Command::ToggleFork);
        let place = ui.new_child(UiBuilder::new().id_salt("changed").max_rect(second.area));
        self.picture(&place, second, session, theme);
    }

    /// The run that edits change, for the pointer to work on.
    fn picture(&mut self, ui: &Ui, place: Place, session: &mut Session, theme: Theme) {
        let Self { viewpoint, tools, renderer, .. } = self;
        let setup = session.setup();
        let figure = Figure { renderer, simulation: &mut session.run.simulation, viewpoint, theme };
        let outcome = tools.picture(ui, place, figure, &setup).map(|edits| session.send_edits(edits));
        session.report(outcome);
    }
}

/// The name of one of a fork's runs, and the button that keeps it. Returns whether that was clicked.
fn heading(ui: &mut Ui, row: Rect, name: &str, label: &str, is_projecting: bool) -> bool {
    let builder = UiBuilder::new().id_salt(label).max_rect(row.shrink2(vec2(14.0, 0.0)));
    let mut ui = ui.new_child(builder.layout(Layout::right_to_left(Align::Center)));
    // The name matters more than the button's full words.
    let is_narrow = row.width() < 420.0;
    let button = (!is_projecting).then(|| named(ui.button(if is_narrow { "Keep" } else { label }), label));
    let name = RichText::new(name).font(semibold(if is_narrow { 14.0 } else { 16.0 }));
    ui.centered_and_justified(|ui| ui.add(Label::new(name).truncate()));
    button.is_some_and(|button| button.on_hover_text("Ends the fork, and goes on with this run").clicked())
}

/// A projected picture is short of height, so nothing goes under it.
fn column_beside_the_picture(ui: &mut Ui, session: &Session, theme: &Theme) {
    let whole = ui.available_size();
    let setup = session.simulation().setup();
    if setup.settings.sliders.is_empty() && setup.plan.buttons.is_empty() && !plots::has_content(setup) {
        return;
    }
    let side = Panel::right("projected").resizable(false).exact_size((0.27 * whole.x).clamp(250.0, 300.0));
    side.frame(padded(theme)).show(ui, |ui| {
        side_panel::own_controls(ui, session, 0.7 * whole.y, theme);
        ui.add_space(4.0);
        show_plots(ui, session, theme, plots::show_column);
    });
}

/// Two projected pictures are short of width, so nothing goes beside them.
fn strip_under_both_pictures(ui: &mut Ui, session: &Session, theme: &Theme) {
    let height = (0.28 * ui.available_height()).clamp(110.0, 190.0);
    Panel::bottom("projected strip").resizable(false).exact_size(height).frame(padded(theme)).show(ui, |ui| {
        let side = Panel::right("projected sliders").resizable(false).show_separator_line(false).exact_size(250.0);
        side.frame(Frame::new()).show(ui, |ui| side_panel::own_controls(ui, session, ui.available_height(), theme));
        show_plots(ui, session, theme, plots::show);
    });
}

fn padded(theme: &Theme) -> Frame {
    Frame::new().fill(theme.surface).inner_margin(Margin::symmetric(14, 10))
}

fn show_plots(ui: &mut Ui, session: &Session, theme: &Theme, show: fn(&mut Ui, &[plots::Run<'_>], &Theme)) {
    fn plotted<'a>(label: &'a str, Run { simulation, measurements, .. }: &'a Run) -> plots::Run<'a> {
        plots::Run { label, simulation, measurements }
    }
    if session.is_asking() {
        return;
    }
    let Some(fork) = &session.fork else { return show(ui, &[plotted("", &session.run)], theme) };
    let [original, changed] = fork.names(session.simulation().setup());
    show(ui, &[plotted(&original, &fork.original), plotted(&changed, &session.run)], theme);
}
