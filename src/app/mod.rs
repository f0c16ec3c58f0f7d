//! The window. Its parts only show state and ask for [`Action`]s, which are carried out in one place.

mod action;
mod coarser;
mod editing;
mod exports;
mod files;
mod fork;
mod gallery;
mod icon;
mod keys;
mod lab;
mod launch;
mod lecture;
mod notices;
mod objection;
mod opening;
mod parameters;
mod playback;
mod preferences;
mod projector;
mod recovery;
pub mod rehearsal;
mod settings;
mod stability;
mod stage;
mod style;
mod taps;
#[cfg(test)]
mod tests;
mod time_line;
mod timing;
mod toolbar;
mod tools;
mod transport;
mod unsaved;

use std::path::PathBuf;
use std::time::Instant;

use egui::{CentralPanel, Frame, Ui};

use crate::figure::{Theme, Viewpoint};
use crate::render::Renderer;
use crate::simulation::{Measurement, Rewind, Simulation};
use action::Action;
pub use launch::{Opening, open_window};

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Stage,
    Gallery,
    Lab,
}

/// What the window needs of the computer around it.
struct Host {
    /// Where snapshots and lectures go unless another place is chosen.
    documents: PathBuf,
    preferences: PathBuf,
    /// Where the run is kept against a crash.
    recovery: PathBuf,
    /// Replaces this process with a new one, which is the only way to a new device.
    relaunch: Box<dyn Fn()>,
}

pub struct App {
    simulation: Simulation,
    rewind: Rewind,
    fork: Option<fork::Comparison>,
    undo: editing::Undo,
    presentation: Option<lecture::Presentation>,
    measurements: (Instant, Vec<Measurement>),

    renderer: Renderer,
    format: wgpu::TextureFormat,
    viewpoint: Viewpoint,
    theme: Theme,
    page: Page,
    projector: projector::Projector,

    transport: transport::Transport,
    tools: tools::Tools,
    gallery: gallery::Gallery,
    lab: lab::LabPage,
    timing: timing::TimingPanel,
    exports: exports::Exports,
    composer: lecture::Composer,
    coarser: coarser::Offer,
    /// What the window last said was wrong with the scene.
    objection: Option<String>,
    notices: notices::Notices,
    shows_keys: bool,

    files: files::Files,
    watched: opening::Watched,
    unsaved: unsaved::Unsaved,
    preferences: preferences::Preferences,
    recovery: recovery::Recovery,
    relaunch: Box<dyn Fn()>,
    /// When the simulation last had its turn, by egui's clock.
    last_tick: f64,
    last_input: f64,
    taps: taps::Taps,
}

impl App {
    fn new(context: &egui::Context, simulation: Simulation, format: wgpu::TextureFormat, host: Host) -> Self {
        let mut notices = notices::Notices::default();
        let mut preferences = preferences::Preferences::new(host.preferences);
        preferences.load().unwrap_or_else(|error| notices.error(&error));
        let theme = if preferences.is_dark { Theme::DARK } else { Theme::LIGHT };
        context.set_fonts(crate::figure::theme::fonts());
        style::apply(context, &theme);
        let mut app = Self {
            renderer: Renderer::new(simulation.gpu(), format),
            format,
            simulation,
            rewind: Rewind::new(preferences.rewind_bytes()),
            fork: None,
            undo: Default::default(),
            presentation: None,
            measurements: (Instant::now(), Vec::new()),
            viewpoint: Viewpoint::default(),
            theme,
            page: Page::Stage,
            projector: Default::default(),
            transport: Default::default(),
            tools: Default::default(),
            gallery: Default::default(),
            lab: Default::default(),
            timing: Default::default(),
            exports: Default::default(),
            composer: Default::default(),
            coarser: Default::default(),
            objection: None,
            notices,
            shows_keys: false,
            files: files::Files::new(preferences.folder.clone().unwrap_or(host.documents)),
            unsaved: unsaved::Unsaved::new(host.recovery.join("unsaved")),
            watched: Default::default(),
            preferences,
            recovery: recovery::Recovery::claim(&host.recovery),
            relaunch: host.relaunch,
            last_tick: 0.0,
            last_input: f64::NEG_INFINITY,
            taps: Default::default(),
        };
        app.note_scene_file();
        app
    }

    fn is_projecting(&self) -> bool {
        self.projector.is_on
    }

    fn report(&mut self, outcome: crate::error::Result<()>) {
        outcome.unwrap_or_else(|error| self.notices.error(&error));
    }

    /// Runs even while the window is minimised, so that the simulation goes on.
    fn take_turn(&mut self, context: &egui::Context) {
        self.tick(context);
        if self.simulation.gpu().is_lost() {
            self.save_session_now(false);
            return (self.relaunch)();
        }
        self.save_session(context);
        self.hold_window_for_exports(context);
        let reloaded = self.reload_edited_files(context);
        self.report(reloaded);
    }

    fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        self.projector.fit(&context);
        // Before anything is drawn, so that this very frame shows what a key did.
        self.perform_all(keys::pressed(&context), &context);
        let (mut actions, is_confirmed) = (self.files.finished(&context), keys::confirms(&context));
        self.toolbar(ui, &mut actions);
        self.cue_banner(ui, &mut actions);
        self.notices.room = ui.available_rect_before_wrap().shrink(12.0);
        let page = CentralPanel::default().frame(Frame::new());
        match self.page {
            Page::Gallery => _ = page.show(ui, |ui| self.gallery_page(ui, &mut actions)),
            Page::Lab => _ = page.show(ui, |ui| self.lab_page(ui, &mut actions)),
            Page::Stage => self.timed_stage(ui, &mut actions),
        }
        self.show_exports(&context, is_confirmed, &mut actions);
        self.composer.show(&context, &mut actions);
        keys::show_list(&context, &mut self.shows_keys, &self.theme);
        self.notices.show(&context, &self.theme, &mut actions);
        self.perform_all(actions, &context);
        self.undo.follow_pointer(&context);
    }
}

impl eframe::App for App {
    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        self.taps.spread(context, &mut input.events);
    }

    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        self.take_turn(context);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    /// Clearing is far cheaper for a software adapter than filling the panels would be.
    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        self.theme.backdrop.to_normalized_gamma_f32()
    }

    fn on_exit(&mut self) {
        self.save_session_now(true);
        self.keep_unsaved_work();
        self.finish_exports();
    }
}
