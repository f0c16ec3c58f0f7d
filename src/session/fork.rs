//! Two versions of a run side by side: the original, which keeps its settings, and the one that is being changed.

use super::Session;
use super::run::Run;
use crate::error::Error;
use crate::simulation::{Checkpoint, Setup, Simulation};

pub struct Fork {
    pub original: Run,
    /// When the two parted.
    pub time: f64,
}

impl Fork {
    pub fn names(&self, changed: &Setup) -> [String; 2] {
        self.original.simulation.setup().names_beside(changed)
    }
}

impl Session {
    /// Copies the run as it stands. It plays on meanwhile, and the copy catches up.
    pub(super) fn begin_fork(&mut self) {
        self.leave_the_past();
        if self.simulation().step() == 0 {
            let restart = self.simulation().restarter();
            return self.after(|_| restart(), |session, original| session.compare_with(original, 0.0, None));
        }
        self.run.rewind.save_now();
        self.when(Self::has_saved, |session| {
            let now = session.run.rewind.saved.take().ok_or_else(|| Error::failure("the run could not be copied"))?;
            let restore = session.simulation().restorer(&now, session.simulation().record());
            session.after(|_| restore(), |session, original| session.compare_with(original, now.time(), Some(now)));
            Ok(())
        });
    }

    /// The two runs parted at `time`, and share the memory for rewinding.
    pub(super) fn compare_with(&mut self, mut original: Simulation, time: f64, parting: Option<Checkpoint>) {
        original.show(&self.simulation().view().name);
        self.run.rewind.budget /= 2;
        let mut original = Run::new(original, self.run.rewind.budget);
        parting.into_iter().for_each(|checkpoint| original.rewind.add(checkpoint));
        self.fork = Some(Fork { original, time });
    }

    pub(super) fn end_fork(&mut self, keep_original: bool) {
        if let Some(Fork { original, time }) = self.fork.take().filter(|_| keep_original) {
            let changed = std::mem::replace(&mut self.run, original);
            self.record_change(changed.simulation.scene().clone());
            self.run.rewind.inherit(changed.rewind, time);
            self.recovery.forget_state();
        }
        self.run.rewind.budget = self.preferences.rewind_bytes();
    }
}
