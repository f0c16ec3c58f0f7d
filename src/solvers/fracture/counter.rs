//! Follows the GPU's count of breaks, and estimates the cycles that more breaks will need.
//!
//! Cycles go in rounds, each followed by the probes and the counter. The kernels rest at each step that is due a
//! sample until the next round begins, so no sample is missed and nothing waits for a readback.

use glam::Vec4;

use crate::solvers::{Progress, Report, Request};

const LONGEST_ROUND: f64 = 48.0;
/// The counts of cycles and iterations wrap here, where f32 stops being exact.
const WRAP: f32 = 16_777_216.0;

/// The second number of `progress` in `fracture/read.wgsl`.
#[derive(Clone, Copy, Default, PartialEq)]
enum Status {
    #[default]
    Solving,
    BetweenSteps,
    Finished,
    Stalled,
}

#[derive(Default)]
pub struct Tracker {
    /// As last reported, unless the model has changed since.
    status: Status,
    /// The step that the latest round stops at, and the farthest that any round in flight does.
    goal: u64,
    farthest_goal: u64,
    cycles_sent: u64,
    cycles_reported: u64,
    /// The cycles that had been sent when the model last changed. What they report of the status is out of date.
    cycles_before_change: u64,
    iterations: u64,
    /// A running mean, or 0 at first.
    cycles_per_step: f64,
    /// The cycles spent since a step was last seen to end.
    spent: f64,
    /// The counter as last read.
    last: Option<Vec4>,
}

impl Tracker {
    fn cycles_in_flight(&self) -> u64 {
        self.cycles_sent - self.cycles_reported
    }

    fn expected_cycles_per_step(&self) -> f64 {
        self.cycles_per_step.max(4.0)
    }

    /// The cycles that `steps` more are likely to need beyond those in flight. Any too many would run, and do nothing.
    pub fn cycles_to(&self, step: u64, steps: u64) -> u64 {
        let goal = step.saturating_add(steps);
        if self.status == Status::Finished || (self.status == Status::BetweenSteps && goal.max(self.goal) <= step) {
            return 0;
        }
        let each = self.expected_cycles_per_step();
        // A step that has overrun may take as long again.
        let needed = (1.05 * each * steps as f64 + (self.spent - each).max(each)) as u64;
        // It takes a cycle to tell the GPU of a new goal.
        needed.saturating_sub(self.cycles_in_flight()).max(u64::from(goal != self.goal))
    }

    /// Notes that a round is being sent, and returns its cycles: about enough to reach the next pause.
    pub fn begin_round(&mut self, goal: u64, request: Request) -> u64 {
        let to_pause = self.expected_cycles_per_step() * request.sample_every as f64 + 1.0;
        let cycles = request.work.min(to_pause.min(LONGEST_ROUND) as u64);
        self.farthest_goal = if self.cycles_in_flight() == 0 { goal } else { self.farthest_goal.max(goal) };
        self.goal = goal;
        self.cycles_sent += cycles;
        cycles
    }

    /// Takes in the counter as it stood after `cycles` more: the steps completed, the status, the cycles that did
    /// work, and the iterations.
    pub fn report(&mut self, cycles: u64, counter: Vec4) -> Report {
        let earlier = self.last.replace(counter).unwrap_or(counter.with_z(0.0).with_w(0.0));
        let [steps, _, worked, iterations] = (counter - earlier).rem_euclid(Vec4::splat(WRAP)).to_array();
        self.iterations += iterations as u64;
        self.spent += f64::from(worked);
        if steps > 0.0 {
            let weight = if self.cycles_per_step == 0.0 { 1.0 } else { 0.2 };
            let each = std::mem::take(&mut self.spent) / f64::from(steps);
            self.cycles_per_step += weight * (each - self.cycles_per_step);
        }
        let status = match counter.y as u32 {
            0 => Status::Solving,
            1 => Status::BetweenSteps,
            2 => Status::Finished,
            _ => Status::Stalled,
        };
        self.cycles_reported += cycles;
        if self.cycles_reported > self.cycles_before_change {
            self.status = status;
        }
        Report {
            step: counter.x as u64,
            is_between_steps: matches!(status, Status::BetweenSteps | Status::Finished),
            idle_work: cycles.saturating_sub(worked as u64),
        }
    }

    /// After a live change, which the forces have to be solved for again.
    pub fn restart_solve(&mut self) {
        self.status = Status::Solving;
        self.cycles_before_change = self.cycles_sent;
    }

    pub fn progress(&self, step: u64) -> Progress {
        let is_finished = matches!(self.status, Status::Finished | Status::Stalled);
        let stays = self.cycles_in_flight() == 0 || step >= self.farthest_goal;
        Progress {
            steps_under_way: if is_finished { 0 } else { self.goal.saturating_sub(step) },
            is_at_rest: self.status == Status::Finished || (self.status == Status::BetweenSteps && stays),
            is_finished,
            has_stalled: self.status == Status::Stalled,
            work_per_step: self.cycles_per_step.max(1.0),
            sweeps: self.iterations,
        }
    }
}
