//! Keeps a copy of a run in step with it, while the run itself is changed.

use super::{Pace, Simulation};
use crate::error::Result;

impl Simulation {
    /// A frame's work for both. This run sets the pace, but goes no further than the `original` can follow.
    pub(crate) fn tick_beside(&mut self, original: &mut Self, seconds: f64, pace: Pace) -> Result<()> {
        let stop = self.scheduler.stop;
        original.collect()?;
        original.scheduler.pacer.is_attended = self.scheduler.pacer.is_attended;
        if !original.is_finished() {
            self.scheduler.stop = Some(original.scheduler.reach(seconds).min(stop.unwrap_or(f64::INFINITY)));
        }
        let ticked = self.tick(seconds, pace);
        self.scheduler.stop = stop;
        ticked?;

        if !original.is_finished() {
            // The original may take these steps before the run does.
            self.scheduler.commit();
        }
        original.scheduler.stop = if self.is_finished() { stop } else { Some(self.scheduler.time_aimed_at()) };
        let name = &self.view().name;
        if original.view().name != *name && original.setup.plan.views.iter().any(|view| view.name == *name) {
            original.show(name);
        }
        original.tick(seconds, if self.is_finished() { pace } else { Pace::FlatOut })?;
        original.share_ranges(self);
        Ok(())
    }

    /// Widens both runs' ranges until they are the same, so that a colour means one thing in both pictures.
    pub(crate) fn share_ranges(&mut self, other: &mut Self) {
        for run in [&mut *self, &mut *other] {
            run.ranges.hold_start(&run.setup.plan.views[run.view]);
        }
        self.ranges.cover(&other.ranges);
        other.ranges.cover(&self.ranges);
    }
}
