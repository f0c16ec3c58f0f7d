//! The Lab page.

use egui::Ui;

use super::{Action, App};
use crate::error::Result;

#[derive(Default)]
pub struct LabPage {
    experiment: String,
}

impl LabPage {
    /// Turns to the experiment of that name.
    pub fn choose(&mut self, name: &str) -> Result<()> {
        name.clone_into(&mut self.experiment);
        Ok(())
    }
}

impl App {
    pub(super) fn lab_page(&mut self, ui: &mut Ui, _actions: &mut Vec<Action>) {
        ui.label(&self.lab.experiment);
    }
}
