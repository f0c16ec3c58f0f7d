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
        let original = &mut self.original;
        let stop = run.scheduler.stop;
        original.collect()?;
        original.attend(run.scheduler.pacer.is_attended);
        if !original.is_finished() {
            run.scheduler.stop = Some(original.scheduler.reach(seconds).min(stop.unwrap_or(f64::INFINITY)));
        }
        let ticked = run.tick(seconds, pace);
        run.scheduler.stop = stop;
        ticked?;

        if !original.is_finished() {
            // The original may take these steps before the run does.
            run.scheduler.commit();
        }
        original.scheduler.stop = if run.is_finished() { stop } else { Some(run.scheduler.time_aimed_at()) };
        if original.view().name != run.view().name && original.has_view(&run.view().name) {
            original.show(&run.view().name);
        }
        original.tick(seconds, if run.is_finished() { pace } else { Pace::FlatOut })?;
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

    fn has_view(&self, name: &str) -> bool {
        self.setup.plan.views.iter().any(|view| view.name == name)
    }
}
