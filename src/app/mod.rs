//! The desktop's front end: a [`Session`], and a [`Screen`] that shows it in a window.

mod action;
mod aid_buttons;
mod audience;
mod awake;
mod banner;
mod composer;
mod desktop;
mod editor;
mod entries;
mod exports;
mod file_dialogs;
mod gallery;
mod hints;
mod keys;
mod lab;
mod launch;
mod monitors;
mod notices;
mod number_box;
mod pointing;
mod presenter;
mod projector;
mod quick_clicks;
pub mod rehearsal;
mod screen;
mod settings;
mod side_panel;
mod sliders;
mod stability;
mod stage;
mod style;
mod system;
#[cfg(test)]
mod tests;
mod thumbnails;
mod time_line;
mod timing;
mod toolbar;
mod tools;
mod transport;

use std::time::Duration;

use egui::{Context, Ui};

use crate::session::{BETWEEN_LOOKS, Folders, Frame, Session};
use crate::simulation::Simulation;
pub use launch::{Opening, open_window, usual_folders};
use screen::Screen;
pub use system::alert;

pub struct App {
    session: Session,
    screen: Screen,
    /// Replaces this process with a new one, which is the only way to a new device.
    relaunch: Box<dyn Fn()>,
    /// Only with a real window.
    awake: Option<awake::Awake>,
    /// By egui's clock, when the screens were last counted.
    counted: f64,
}

impl App {
    fn new(context: &Context, simulation: Simulation, format: wgpu::TextureFormat, folders: Folders) -> Self {
        let session = desktop::session(context, folders, simulation);
        Self {
            screen: Screen::new(context, &session, format),
            session,
            relaunch: Box::new(|| ()),
            awake: None,
            counted: f64::NEG_INFINITY,
        }
    }

    /// Runs even while the window is minimised, so that the simulation goes on.
    fn take_turn(&mut self, context: &Context) {
        let seconds = self.session.tick(self.screen.frame(context));
        if self.session.simulation().gpu().is_lost() {
            self.session.close(false);
            self.finish_commands();
            return (self.relaunch)();
        }
        self.screen.keep_up(context, &mut self.session, seconds);
        if self.session.wants_a_look() {
            context.request_repaint_after_secs(1.2 * BETWEEN_LOOKS as f32);
        }
    }

    /// Waits for the session, which is right only before the first frame and after the last.
    fn finish_commands(&mut self) {
        while self.session.has_commands() {
            self.session.tick(Frame { shows_run: false, ..self.session.frame });
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}

impl eframe::App for App {
    fn raw_input_hook(&mut self, context: &Context, input: &mut egui::RawInput) {
        self.screen.quick_clicks.spread(context, &mut input.events);
    }

    fn logic(&mut self, context: &Context, frame: &mut eframe::Frame) {
        let time = context.input(|input| input.time);
        if time - self.counted >= BETWEEN_LOOKS {
            self.counted = time;
            let audience = &mut self.screen.audience;
            audience.monitors = frame.winit_window().map_or(audience.monitors, |window| monitors::Monitors::of(window));
        }
        self.awake.iter_mut().for_each(|awake| awake.keep_up(&mut self.session));
        self.take_turn(context);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.screen.show(ui, &mut self.session);
    }

    /// Clearing is far cheaper for a software adapter than filling the panels would be.
    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        self.screen.theme.backdrop.to_normalized_gamma_f32()
    }

    fn on_exit(&mut self) {
        self.session.close(true);
        self.finish_commands();
        self.screen.exports.jobs.finish();
    }
}
