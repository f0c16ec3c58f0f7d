//! The window. Its parts only show state and ask for [`Action`]s, which are carried out in one place.

mod action;
mod exports;
mod files;
mod gallery;
mod keys;
mod lab;
mod launch;
mod notices;
mod parameters;
mod plots;
mod settings;
mod style;
#[cfg(test)]
mod tests;
mod timing;
mod toolbar;
mod tools;
mod transport;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{CentralPanel, Frame, Margin, Panel, Ui};

use crate::figure::{Theme, Viewpoint};
use crate::render::Renderer;
use crate::simulation::{Measurement, Simulation};
use action::Action;
pub use launch::open_window;

/// Fitting is cheap but not free, and numbers that change at every frame cannot be read.
const BETWEEN_FITS: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Stage,
    Gallery,
    Lab,
}

pub struct App {
    page: Page,
    simulation: Simulation,
    renderer: Renderer,
    viewpoint: Viewpoint,
    theme: Theme,
    transport: transport::Transport,
    gallery: gallery::Gallery,
    timing: timing::TimingPanel,
    files: files::Files,
    notices: notices::Notices,
    tools: tools::Tools,
    exports: exports::Exports,
    lab: lab::LabPage,
    is_projecting: bool,
    shows_keys: bool,
    measurements: (Instant, Vec<Measurement>),
    /// When the simulation last had its turn, by egui's clock.
    last_tick: f64,
}

impl App {
    /// Snapshots go to `folder`.
    fn new(context: &egui::Context, simulation: Simulation, format: wgpu::TextureFormat, folder: PathBuf) -> Self {
        context.set_fonts(crate::figure::theme::fonts());
        style::apply(context, &Theme::DARK);
        Self {
            renderer: Renderer::new(simulation.gpu(), format),
            simulation,
            viewpoint: Viewpoint::default(),
            theme: Theme::DARK,
            transport: Default::default(),
            gallery: Default::default(),
            timing: Default::default(),
            files: files::Files::new(folder),
            notices: Default::default(),
            page: Page::Stage,
            tools: Default::default(),
            exports: Default::default(),
            lab: Default::default(),
            is_projecting: false,
            shows_keys: false,
            measurements: (Instant::now(), Vec::new()),
            last_tick: 0.0,
        }
    }

    fn is_projecting(&self) -> bool {
        self.is_projecting
    }

    fn tick(&mut self, context: &egui::Context) {
        let now = context.input(|input| input.time);
        // After a pause or a hiccup the run carries on; it does not race to catch up.
        let seconds = (now - std::mem::replace(&mut self.last_tick, now)).clamp(0.0, 0.25);
        self.simulation.time_each_pass = self.timing.is_open;
        let is_playing = self.transport.is_playing && self.page == Page::Stage;
        if let Err(error) = self.simulation.tick(seconds, self.transport.pace(is_playing)) {
            self.transport.is_playing = false;
            self.notices.error(&error);
        }
        if let Some(alarm) = self.simulation.take_alarm() {
            self.notices.error(&crate::Error::failure(alarm));
        }
        if !is_playing || self.measurements.0.elapsed() > BETWEEN_FITS || self.measurements.1.is_empty() {
            self.measurements = (Instant::now(), self.simulation.measurements());
        }
        let is_handled = context.input(|input| input.pointer.is_decidedly_dragging() || input.is_scrolling());
        self.viewpoint.pace((is_playing || is_handled).then_some(seconds as f32));
        if is_playing || is_handled || self.simulation.is_busy() {
            context.request_repaint();
        }
    }

    fn stage(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let (theme, whole) = (self.theme, ui.available_size());
        let surface = Frame::new().fill(theme.surface);
        let side = Panel::right("parameters").default_size(310.0).size_range(180.0..=(0.5 * whole.x).max(180.0));
        side.frame(surface).show(ui, |ui| {
            parameters::show(ui, self.simulation.setup(), self.simulation.view(), &mut self.tools, &theme, actions)
        });
        if plots::has_content(self.simulation.setup()) && whole.y > 380.0 {
            let below = Panel::bottom("plots").resizable(true).default_size((0.22 * whole.y).clamp(140.0, 260.0));
            let below = below.size_range(90.0..=0.6 * whole.y).frame(surface.inner_margin(Margin::symmetric(14, 10)));
            below.show(ui, |ui| plots::show(ui, &self.simulation, &self.measurements.1, &theme));
        }
        let backdrop = Frame::new().fill(theme.backdrop);
        let bar = Panel::bottom("transport")
            .show_separator_line(false)
            .frame(backdrop.inner_margin(Margin::symmetric(14, 8)));
        bar.show(ui, |ui| self.transport.show(ui, &self.simulation, &theme, actions));
        CentralPanel::default().frame(backdrop.inner_margin(Margin { left: 6, right: 6, top: 10, bottom: 0 })).show(
            ui,
            |ui| self.picture(ui, actions),
        );
    }
}

impl eframe::App for App {
    /// Runs even while the window is minimised, so that the simulation goes on.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        self.tick(context);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let context = ui.ctx().clone();
        let mut actions = keys::pressed(&context);
        actions.extend(self.files.finished(&context));
        let bar = Frame::new().fill(self.theme.surface).inner_margin(Margin::symmetric(14, 8));
        Panel::top("toolbar").frame(bar).show(ui, |ui| toolbar::show(ui, self, &mut actions));
        let page = CentralPanel::default().frame(Frame::new().fill(self.theme.backdrop));
        match self.page {
            Page::Gallery => {
                page.show(ui, |ui| self.gallery.show(ui, self.simulation.scene().origin(), &self.theme, &mut actions));
            }
            Page::Lab => _ = page.show(ui, |ui| self.lab_page(ui, &mut actions)),
            Page::Stage => {
                self.stage(ui, &mut actions);
                self.show_timing(&context);
            }
        }
        self.show_exports(&context, &mut actions);
        keys::show_list(&context, &mut self.shows_keys, &self.theme);
        self.notices.show(&context, &self.theme);
        for action in actions {
            if let Err(error) = self.perform(action, &context) {
                self.notices.error(&error);
            }
            context.request_repaint();
        }
    }

    fn on_exit(&mut self) {
        self.finish_exports();
    }
}
