//! How the scheduler asks a solver for steps, and learns how far it has come.
//!
//! Most solvers take a step in a fixed amount of work, so a step is done once it is encoded. One that iterates to
//! convergence counts its steps on the GPU instead, and its clock lags behind. These types describe both.

use super::Clock;
use crate::ops::Field;

/// What is asked of a solver until the probes are next read.
#[derive(Clone, Copy)]
pub struct Request {
    /// It goes no further than this many steps past the clock.
    pub steps: u64,
    /// The most that it may encode, in its own unit of work: a step, or an iteration.
    pub work: u64,
    /// It stops at the next multiple of this step number, unless it keeps what the probes would read there.
    pub sample_every: u64,
}

impl Request {
    /// For a solver whose unit of work is a step.
    pub fn steps_to_sample(&self, clock: Clock) -> u64 {
        self.steps.min(self.work).min(self.sample_every - clock.step % self.sample_every)
    }
}

/// What a solver encoded for a [`Request`].
#[derive(Clone, Copy)]
pub struct Stride {
    /// The steps that the work is certain to complete.
    pub steps: u64,
    pub work: u64,
}

/// Where the solver stood when the probes were read.
pub struct Report {
    /// The steps completed.
    pub step: u64,
    /// If not, the probes saw a step half done.
    pub is_between_steps: bool,
    /// The work since the last report that found nothing to do.
    pub idle_work: u64,
}

/// What is known of a solver now, with all that has been encoded.
pub struct Progress {
    /// The steps past the clock that it has been asked for and has yet to report.
    pub steps_under_way: u64,
    /// Whether its state is that of the clock's step, and so may be sampled or saved.
    pub is_at_rest: bool,
    /// Whether the run has come to an end of its own.
    pub is_finished: bool,
    /// Whether the next step's solve has given up.
    pub has_stalled: bool,
    pub work_per_step: f64,
    /// How many times it has made the plan's `updates`.
    pub sweeps: u64,
}

/// The GPU's count of the steps of a solver that iterates.
#[derive(Clone)]
pub struct Counter {
    /// One node, which is read along with the probes and handed to [`Solver::report`](super::Solver::report).
    pub field: Field,
    /// The run cannot go past this step, which is its end unless the scene gives one.
    pub last_step: u64,
}
