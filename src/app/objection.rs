//! What the window does about a run whose result would be wrong: it pauses, says why, and offers the remedy.

use super::{Action, App};
use crate::scene::Edit;
use crate::solvers::{Button, Warning};

fn on_purpose() -> Button {
    Button { label: "Show it on purpose".to_owned(), edits: vec![Edit::set("grid.artefact", true)] }
}

/// Its own remedy, if it has one, and then the way to go on regardless.
pub fn offers(warning: &Warning) -> Vec<(String, Action)> {
    let buttons = warning.remedy.clone().into_iter().chain([on_purpose()]);
    buttons.map(|Button { label, edits }| (label, Action::Mend(edits))).collect()
}

impl App {
    /// Pauses once when the scene comes to have an objection. The lecturer may play on, and the picture then says so.
    pub(super) fn heed_objection(&mut self) {
        let setup = self.simulation.setup().clone();
        let text = setup.objection.as_ref().map(|objection| &objection.text);
        if text == self.objection.as_ref() {
            return;
        }
        let was_sound = std::mem::replace(&mut self.objection, text.cloned()).is_none();
        self.transport.is_playing &= !was_sound;
        if let Some(objection) = &setup.objection {
            self.notices.choose(objection.text.clone(), offers(objection));
        }
    }
}
