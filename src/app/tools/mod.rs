//! Hands on the picture.

mod brush;

use egui::Ui;

use super::{Action, App};
use crate::figure::{Figure, Theme};
use crate::scene::Edit;
use crate::simulation::Setup;

#[derive(Default)]
pub struct Tools {
    brush: brush::Brush,
}

impl Tools {
    /// The side panel's part.
    pub fn inspector(&mut self, ui: &mut Ui, setup: &Setup, _theme: &Theme, _edits: &mut Vec<Edit>) {
        self.brush.show(ui, &setup.settings);
    }
}

impl App {
    /// Fills `ui` with the running scene's figure.
    pub(super) fn picture(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        self.viewpoint.is_painting = self.tools.brush.is_chosen();
        let (renderer, simulation, viewpoint) = (&mut self.renderer, &mut self.simulation, &mut self.viewpoint);
        if let Err(error) = (Figure { renderer, simulation, viewpoint, theme: self.theme }).show(ui, ui.max_rect()) {
            self.notices.error(&error);
        }
        let stroke = self.viewpoint.stroke.take();
        actions.extend(self.tools.brush.paint(stroke, &self.simulation.setup().plan.grid));
    }
}
