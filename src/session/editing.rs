//! Changes to the scene, and their undoing.

use super::Session;
use super::host::Storage;
use crate::error::Result;
use crate::scene::{Edit, Effect, Scene};
use crate::simulation::Revision;
use crate::solvers::Plan;
use crate::text::significant;

const MOST_UNDONE: usize = 200;

/// A dragged number without the binary fraction's tail, and whole if it can be.
pub fn tidy(value: f64) -> toml_edit::Value {
    let value = significant(value, 9).parse().unwrap_or(value);
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

/// Locks the time step again, and lets an unstable one be chosen afresh.
pub fn edits_to_mend(plan: &Plan) -> Vec<Edit> {
    let step = plan.is_unstable().then(|| Edit::remove("time.step"));
    step.into_iter().chain([Edit::remove("time.unstable")]).collect()
}

/// Whole versions of the scene, so that any change can be undone, whatever made it.
#[derive(Default)]
pub struct Undo {
    pub earlier: Vec<Scene>,
    pub later: Vec<Scene>,
    /// The gesture of the command in hand, and of the last that changed the scene. All of one drag is one step.
    pub(super) gesture: u64,
    recorded: Option<u64>,
}

impl Undo {
    pub(super) fn record(&mut self, before: Scene, after: &Scene) {
        if self.recorded != Some(self.gesture) && before.to_string() != after.to_string() {
            self.earlier.push(before);
            self.earlier.drain(..self.earlier.len().saturating_sub(MOST_UNDONE));
            self.later.clear();
            self.recorded = Some(self.gesture);
        }
    }

    /// The stack to take from, and the one to put on.
    fn stacks(&mut self, backward: bool) -> (&mut Vec<Scene>, &mut Vec<Scene>) {
        if backward { (&mut self.earlier, &mut self.later) } else { (&mut self.later, &mut self.earlier) }
    }
}

impl Session {
    pub(super) fn edit_by_hand(&mut self, edits: Vec<Edit>, plays_on: bool) -> Result<()> {
        self.edit(&edits)?;
        self.then(move |session| {
            session.unsaved.note(&edits);
            session.playback.is_playing |= plays_on;
        });
        Ok(())
    }

    pub(super) fn edit(&mut self, edits: &[Edit]) -> Result<()> {
        let shared = self.fork.as_ref().and_then(|fork| fork.original.simulation.edited(edits).ok());
        self.change_scene(self.simulation().edited(edits)?, shared, edits.iter().map(Edit::to_string).collect());
        Ok(())
    }

    /// Turns the run into another version of its scene, in a way that can be undone.
    pub(super) fn change_scene(&mut self, scene: Scene, shared: Option<Scene>, what: Vec<String>) {
        self.revise(scene, shared, what, |session, before| session.undo.record(before, session.run.simulation.scene()));
    }

    pub(super) fn step_through_edits(&mut self, backward: bool) {
        let Some(scene) = self.undo.stacks(backward).0.pop() else { return };
        let what = vec![if backward { "an undo" } else { "a redo" }.to_owned()];
        self.revise(scene, None, what, move |session, before| session.undo.stacks(backward).1.push(before));
    }

    /// Plans the change in the background, makes it, and hands `record` the scene as it was. `what` is for the journal.
    /// A fork's original starts again with the run, and becomes `shared` if that only changes what is shown.
    fn revise(
        &mut self,
        scene: Scene,
        shared: Option<Scene>,
        what: Vec<String>,
        record: impl FnOnce(&mut Self, Scene) + 'static,
    ) {
        let planner = self.simulation().planner();
        let original = self.fork.as_ref().map(|fork| fork.original.simulation.planner());
        let plan = move |_: &dyn Storage| {
            let revision = planner.plan(scene)?;
            let originals = match (&revision, original, shared) {
                (Revision::Restart(_), Some(original), _) => Some(Revision::Restart(Box::new(original.restart()?))),
                (Revision::Display(_), Some(original), Some(shared)) => original.plan_display(shared),
                _ => None,
            };
            Ok((revision, originals))
        };
        self.after(plan, |session, (revision, originals)| {
            let before = session.simulation().scene().clone();
            let effect = session.run.simulation.revise(revision, what)?;
            if let Some((fork, revision)) = session.fork.as_mut().zip(originals) {
                fork.original.simulation.revise(revision, Vec::new())?;
            }
            match effect {
                Effect::Restart => session.has_started_again(),
                Effect::Live => session.leave_the_past(),
                Effect::Display => {}
            }
            session.notices.clear_error();
            record(session, before);
            Ok(())
        });
    }
}
