//! Changes to the scene, and their undoing.

use super::Session;
use super::host::Storage;
use crate::error::{Error, Result};
use crate::scene::{Edit, Scene};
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
    /// The stack to take from, and the one to put on.
    fn stacks(&mut self, backward: bool) -> (&mut Vec<Scene>, &mut Vec<Scene>) {
        if backward { (&mut self.earlier, &mut self.later) } else { (&mut self.later, &mut self.earlier) }
    }
}

impl Session {
    pub(super) fn edit_by_hand(&mut self, edits: Vec<Edit>, plays_on: bool) -> Result<()> {
        let settings = &self.simulation().setup().settings;
        if !plays_on && !edits.iter().all(|edit| settings.allows(&edit.key)) {
            return Err(Error::input(
                "This is an exercise: only its sliders, its view, probes and annotations can be changed.",
            ));
        }
        if let Some(now) = &mut self.presentation {
            now.stop_gliding();
            now.versions.is_latest = false;
        }
        let was_over = self.is_at_the_end();
        self.edit(&edits)?;
        self.then(move |session| {
            session.unsaved.note(&edits);
            // Once a one-off event is over, a change to its physics can only mean another go.
            if was_over && session.simulation().finale().is_some() && !session.is_at_the_end() {
                if session.simulation().step() > 0 {
                    session.restart();
                }
                session.playback.is_playing = true;
            }
            session.playback.is_playing |= plays_on;
        });
        Ok(())
    }

    pub(super) fn edit(&mut self, edits: &[Edit]) -> Result<()> {
        self.make_edits(edits, Self::record_change)
    }

    /// For what a cue does by itself, which leaves nothing to undo.
    pub(super) fn edit_unrecorded(&mut self, edits: &[Edit]) -> Result<()> {
        self.make_edits(edits, |_, _| ())
    }

    fn make_edits(&mut self, edits: &[Edit], record: fn(&mut Self, Scene)) -> Result<()> {
        let shared = self.fork.as_ref().and_then(|fork| fork.original.simulation.setup().edited(edits).ok());
        let scene = self.simulation().setup().edited(edits)?;
        self.revise(scene, shared, edits.iter().map(Edit::to_string).collect(), record);
        Ok(())
    }

    /// Turns the run into another version of its scene, in a way that can be undone.
    pub(super) fn change_scene(&mut self, scene: Scene, what: &str) {
        self.revise(scene, None, vec![what.to_owned()], Self::record_change);
    }

    /// Lets the scene be undone to what it was `before`.
    pub(super) fn record_change(&mut self, before: Scene) {
        let undo = &mut self.undo;
        if undo.recorded != Some(undo.gesture) && before.to_string() != self.run.simulation.scene().to_string() {
            undo.earlier.push(before);
            undo.earlier.drain(..undo.earlier.len().saturating_sub(MOST_UNDONE));
            undo.later.clear();
            undo.recorded = Some(undo.gesture);
        }
    }

    pub(super) fn step_through_edits(&mut self, backward: bool) {
        let Some(scene) = self.undo.stacks(backward).0.pop() else { return };
        // An edit after this is a step of its own, even within the same gesture.
        self.undo.recorded = None;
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
        let original = self.fork.as_ref().map(|fork| &fork.original.simulation);
        let original = original.map(|original| (original.planner(), original.restarter()));
        let plan = move |_: &dyn Storage| {
            let revision = planner.plan(scene)?;
            let originals = match (&revision, original, shared) {
                (Revision::Restart(_), Some((_, restart)), _) => Some(Revision::Restart(Box::new(restart()?))),
                (Revision::Display(_), Some((planner, _)), Some(shared)) => planner.plan_display(shared),
                _ => None,
            };
            Ok((revision, originals))
        };
        self.after(plan, |session, (revision, originals)| {
            let before = session.simulation().scene().clone();
            let follow = match revision {
                Revision::Restart(_) => Self::has_started_again,
                Revision::Live(..) => Self::leave_the_past,
                Revision::Display(_) => |_: &mut Self| (),
            };
            session.run.simulation.revise(revision, what)?;
            if let Some((fork, revision)) = session.fork.as_mut().zip(originals) {
                fork.original.simulation.revise(revision, Vec::new())?;
            }
            follow(session);
            session.notices.clear_error();
            record(session, before);
            Ok(())
        });
    }
}
