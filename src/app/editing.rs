//! Changes to the scene, and their undoing.

use super::App;
use crate::error::Result;
use crate::scene::{Edit, Effect, Scene};

const MOST_UNDONE: usize = 200;

/// Whole versions of the scene, so that any change can be undone, whatever made it.
#[derive(Default)]
pub struct Undo {
    earlier: Vec<Scene>,
    later: Vec<Scene>,
    /// Whether the pointer has made a change since it was pressed. All of one drag is one step.
    is_in_gesture: bool,
}

impl Undo {
    pub fn record(&mut self, before: Scene, after: &Scene) {
        if !self.is_in_gesture && before.to_string() != after.to_string() {
            self.earlier.push(before);
            self.earlier.drain(..self.earlier.len().saturating_sub(MOST_UNDONE));
            self.later.clear();
            self.is_in_gesture = true;
        }
    }

    /// Call at the end of each frame.
    pub fn follow_pointer(&mut self, context: &egui::Context) {
        self.is_in_gesture &= context.input(|input| input.pointer.any_down());
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.later.is_empty()
    }

    /// The stack to take from, and the one to put on.
    fn stacks(&mut self, backward: bool) -> (&mut Vec<Scene>, &mut Vec<Scene>) {
        if backward { (&mut self.earlier, &mut self.later) } else { (&mut self.later, &mut self.earlier) }
    }
}

impl App {
    pub(super) fn edit(&mut self, edits: &[Edit]) -> Result<()> {
        self.change_scene(self.simulation.edited(edits)?, edits.iter().map(Edit::to_string).collect())?;
        self.fork.iter_mut().for_each(|comparison| comparison.fork.share(edits));
        Ok(())
    }

    /// Turns the run into another version of its scene, in a way that can be undone. `what` is for the journal.
    pub(super) fn change_scene(&mut self, scene: Scene, what: Vec<String>) -> Result<()> {
        let before = self.simulation.scene().clone();
        self.take_on(scene, what)?;
        self.undo.record(before, self.simulation.scene());
        Ok(())
    }

    pub(super) fn step_through_edits(&mut self, backward: bool) -> Result<()> {
        let Some(scene) = self.undo.stacks(backward).0.pop() else { return Ok(()) };
        let before = self.simulation.scene().clone();
        self.take_on(scene, vec![if backward { "an undo" } else { "a redo" }.to_owned()])?;
        self.undo.stacks(backward).1.push(before);
        Ok(())
    }

    fn take_on(&mut self, scene: Scene, what: Vec<String>) -> Result<()> {
        match self.simulation.change_to(scene, what)? {
            Effect::Restart => self.has_started_again()?,
            Effect::Live => self.leave_the_past(),
            Effect::Display => {}
        }
        self.notices.clear_error();
        Ok(())
    }
}
