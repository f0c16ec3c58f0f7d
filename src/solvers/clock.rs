//! Time: how it is counted, and how long a step may be.

use crate::error::Result;
use crate::scene::Settings;
use crate::scene::common::time;
use crate::text::significant;

/// The step number and the time. Time is counted from the last change of time step, so grouping steps cannot alter it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    pub step: u64,
    pub time_step: f64,
    pub base_step: u64,
    pub base_time: f64,
}

impl Clock {
    pub fn new(time_step: f64) -> Self {
        Self { step: 0, time_step, base_step: 0, base_time: 0.0 }
    }

    pub fn time(&self) -> f64 {
        self.time_after(0.0)
    }

    /// The time so many steps from now.
    pub fn time_after(&self, steps: f64) -> f64 {
        self.base_time + ((self.step - self.base_step) as f64 + steps) * self.time_step
    }

    /// The fewest steps that reach `time`, forgiving rounding.
    pub fn steps_until(&self, time: f64) -> u64 {
        ((time - self.time()) / self.time_step - 1e-6).ceil().max(0.0) as u64
    }

    /// Whether a step of this length would move the time on.
    pub fn can_step_by(&self, time_step: f64) -> bool {
        time_step.is_finite() && self.time() + time_step > self.time()
    }

    pub fn with_time_step(self, time_step: f64) -> Self {
        match time_step == self.time_step {
            true => self,
            false => Self { step: self.step, time_step, base_step: self.step, base_time: self.time() },
        }
    }
}

/// How far past the stability limit a step may go on purpose. Particles must still stay near their cells.
pub const MOST_UNSTABLE: f64 = 1.25;

/// The scene's `time.step`, refused above the stability `limit` unless that is meant, or else `default`.
pub fn choose_time_step(settings: &Settings, limit: f64, default: f64) -> Result<f64> {
    let table = settings.table(&time::SECTION);
    let is_meant = table.flag(&time::UNSTABLE);
    match table.number(&time::STEP) {
        Ok(step) if step > limit * (1.0 + 1e-9) * if is_meant { MOST_UNSTABLE } else { 1.0 } => {
            let [step, limit] = [step, limit].map(|number| significant(number, 6));
            let how_far = if is_meant { format!("more than {MOST_UNSTABLE} times") } else { "above".to_owned() };
            let cause = format!(
                "{step} is {how_far} the stability limit of {limit}; lower it, or leave it out to have it chosen"
            );
            Err(table.error(&time::STEP, cause))
        }
        Ok(step) => Ok(step),
        Err(_) => Ok(default),
    }
}
