//! The Export menu.

use egui::{Context, Ui};

use super::{Action, App};
use crate::error::Result;
use crate::export::PictureOptions;

#[derive(Default)]
pub struct Exports {}

#[derive(Clone)]
pub enum Request {
    /// A picture and a snapshot, with no questions asked.
    Capture,
}

impl App {
    pub(super) fn export_menu(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        ui.menu_button("Export", |ui| {
            if ui.button("Picture and snapshot").on_hover_text(self.files.folder.display().to_string()).clicked() {
                actions.push(Action::Export(Request::Capture));
            }
        });
    }

    pub(super) fn show_exports(&mut self, _context: &Context, _actions: &mut Vec<Action>) {
        let Exports {} = self.exports;
    }

    pub(super) fn export(&mut self, Request::Capture: Request, context: &Context) -> Result<()> {
        let options = PictureOptions { size: [1920, 1080], theme: self.theme, viewpoint: self.viewpoint, bare: false };
        self.files.capture(context, &mut self.simulation, options)
    }

    /// Called as the window closes.
    pub(super) fn finish_exports(&mut self) {
        self.files.finish_writing();
    }
}
