//! A copy of a run that keeps its settings, and stays in step while the run itself is changed.

use super::{Keepsake, Pace, Rewind, Simulation};
use crate::error::Result;
use crate::scene::{Edit, Effect};

pub struct Fork {
    pub original: Simulation,
    pub rewind: Rewind,
    /// When the two parted.
    pub time: f64,
}

impl Fork {
    /// Copies `run` as it stands. The two share the memory budget of `rewind`, which is the run's.
    pub fn new(run: &mut Simulation, rewind: &mut Rewind) -> Result<Self> {
        let mut own = Rewind::new(rewind.budget / 2);
        let mut original = match run.step() {
            0 => Simulation::on_any_grid(&run.gpu, run.scene().clone())?,
            _ => {
                let now = run.checkpoint()?;
                let original = run.restored(&now, &run.record())?;
                rewind.settle()?;
                [&mut *rewind, &mut own].into_iter().for_each(|rewind| rewind.add(now.clone()));
                original
            }
        };
        original.show(&run.view().name);
        rewind.budget = own.budget;
        Ok(Self { time: run.time(), original, rewind: own })
    }

    /// A fork that parted at `time`, whose original has been resumed.
    pub fn of(original: Simulation, time: f64, rewind: &mut Rewind) -> Self {
        rewind.budget /= 2;
        Self { original, rewind: Rewind::new(rewind.budget), time }
    }

    /// The original at its last checkpoint up to `time`, from which it can catch up.
    pub fn keepsake(&self, time: f64) -> Option<Keepsake> {
        let checkpoint = self.rewind.checkpoints().iter().rfind(|checkpoint| checkpoint.time() <= time)?;
        Some(self.rewind.keepsake(checkpoint, &self.original))
    }

    /// A frame's work for both. `run` sets the pace, but goes no further than the original can follow.
    pub fn tick(&mut self, run: &mut Simulation, seconds: f64, pace: Pace) -> Result<()> {
        let (original, stop) = (&mut self.original, run.stop);
        original.collect(usize::MAX)?;
        original.attend(run.pacer.is_attended);
        if !original.is_finished() {
            run.stop = Some(original.reach(seconds).min(stop.unwrap_or(f64::INFINITY)));
        }
        let ticked = run.tick(seconds, pace);
        run.stop = stop;
        ticked?;

        // A counted run's clock lags behind what it has been asked for.
        let is_counted = run.setup.plan.counter.is_some();
        if is_counted && !run.is_finished() {
            // A slow run drops steps that it was asked for, which the original may have taken already.
            run.aim_at(run.counted.goal.max(original.counted.goal));
        }
        original.stop = Some(if is_counted { run.counted.goal as f64 * run.clock.time_step } else { run.time() });
        let mut own_pace = Pace::FlatOut;
        if run.is_finished() {
            (original.stop, own_pace) = (stop, pace);
        }
        if original.view().name != run.view().name && original.has_view(&run.view().name) {
            original.show(&run.view().name);
        }
        original.tick(seconds, if self.rewind.wants_rest(original) { Pace::Paused } else { own_pace })?;
        original.share_ranges(run);
        self.rewind.keep_up(original)
    }

    /// Whether more ticks are needed even while `run` is paused.
    pub fn is_busy(&self, run: &Simulation) -> bool {
        self.original.is_busy() || !self.original.has_reached(run.time()) || self.rewind.is_busy()
    }

    /// Passes on edits that change only what is shown, such as a new probe or a moved slice.
    pub fn share(&mut self, edits: &[Edit]) {
        let weighed = self.original.edited(edits).and_then(|scene| self.original.weigh(scene));
        if weighed.is_ok_and(|(_, effect)| effect.is_none_or(|(effect, _)| effect == Effect::Display)) {
            // It was just seen to be acceptable, and a failure would leave the original as it was.
            let _ = self.original.edit(edits);
        }
    }

    pub fn restart(&mut self) -> Result<()> {
        self.original.restart()?;
        self.rewind.clear();
        self.time = 0.0;
        Ok(())
    }
}

impl Simulation {
    /// Widens both runs' ranges until they are the same, so that a colour means one thing in both pictures.
    pub(crate) fn share_ranges(&mut self, other: &mut Self) {
        self.ranges.cover(&other.ranges);
        other.ranges.cover(&self.ranges);
    }

    /// The time that one more frame's steps could bring it to.
    fn reach(&self, frame_seconds: f64) -> f64 {
        let is_free = self.preparation.is_none() && self.in_flight.len() < super::MOST_IN_FLIGHT;
        let work = if is_free { self.pacer.allowance(self.pacer.frame_budget(frame_seconds)) } else { 0 };
        let steps = match self.setup.plan.counter {
            // Its clock lags by the batches in flight.
            Some(_) => (3.0 * work as f64 / self.cycles_a_step()).ceil(),
            None => work as f64,
        };
        self.clock.time_after(steps)
    }

    fn has_view(&self, name: &str) -> bool {
        self.setup.plan.views.iter().any(|view| view.name == name)
    }
}
