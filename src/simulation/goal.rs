//! Where a run is headed. The time step may change on the way, so a time is not a number of steps.

use super::Simulation;
use crate::error::{Error, Result};
use crate::solvers::Clock;

/// A step or a time, whichever comes first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    pub step: u64,
    pub time: f64,
}

impl Goal {
    pub fn step(step: u64) -> Self {
        Self { step, time: f64::INFINITY }
    }

    pub fn time(time: f64) -> Self {
        Self { step: u64::MAX, time }
    }

    /// The same, but no further than this step.
    pub fn by_step(self, step: u64) -> Self {
        Self { step: self.step.min(step), ..self }
    }

    /// How many steps are left, if the time step stays as it is.
    pub fn steps_from(self, clock: Clock) -> u64 {
        self.step.saturating_sub(clock.step).min(clock.steps_until(self.time))
    }
}

impl Simulation {
    /// So many more steps, or else the scene's `time.end`.
    pub(crate) fn goal(&self, steps: Option<u64>) -> Result<Goal> {
        let cause = match (steps, self.setup.end) {
            (Some(steps), _) => return Ok(Goal::step(self.step().saturating_add(steps))),
            (_, Some(end)) if self.steps_to(Goal::time(end)) < 1 << 53 => return Ok(Goal::time(end)),
            (_, Some(_)) => "lies more steps away than can be counted",
            (_, None) => "missing, so the run has no end; give it, or --steps",
        };
        Err(Error::at("time.end", cause).in_file(self.scene().origin()))
    }

    pub(crate) fn steps_to(&self, goal: Goal) -> u64 {
        goal.steps_from(self.scheduler.clock)
    }

    /// The goal that lies this share of the way to another.
    pub(crate) fn part_way(&self, goal: Goal, share: f64) -> Goal {
        let steps = (share * goal.step.saturating_sub(self.step()) as f64).round() as u64;
        Goal {
            step: self.step().saturating_add(steps).min(goal.step),
            time: self.time() + share * (goal.time - self.time()),
        }
    }
}
