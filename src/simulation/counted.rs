//! Runs a solver whose steps take an unknown amount of work, and which therefore counts them on the GPU.
//!
//! Work goes in rounds: some cycles, then every probe and the counter. The solver rests at each step that is due a
//! sample until the next round begins, so no sample is missed and nothing waits for a readback. Rounds that ended
//! in mid-step are thrown away when the results come in.

use std::time::Instant;

use glam::{DVec3, Vec4};

use super::batch::Order;
use super::{Setup, Simulation};
use crate::error::{Error, Result};
use crate::gpu::Encoder;
use crate::ops::Reading;
use crate::solvers::{Clock, Counter};

const LONGEST_ROUND: f64 = 48.0;
/// The counts of cycles and updates wrap here, where f32 stops being exact.
const WRAP: f32 = 16_777_216.0;

#[derive(Default)]
pub struct Counted {
    /// The step to stop at.
    pub goal: u64,
    /// Whether the solver was last seen between steps, with nothing sent to it since that could move it.
    pub is_at_rest: bool,
    pub is_finished: bool,
    pub has_stalled: bool,
    pub updates: u64,
    cycles_a_step: f64,
    /// The counter as last read.
    last: Option<Vec4>,
    /// The cycles spent since a step was last seen to end.
    spent: f64,
}

impl Simulation {
    /// Encodes up to `order.steps` cycles. Returns the number of rounds, and of cycles.
    pub(super) fn encode_rounds(
        &mut self,
        encoder: &mut Encoder,
        counter: &Counter,
        order: &Order,
        slot: &mut usize,
    ) -> Result<(usize, u64)> {
        let (setup, started) = (self.setup.clone(), Instant::now());
        // The first sample must be in before the first step.
        let steps = if self.sample_due { 0 } else { self.counted.goal.saturating_sub(self.clock.step) };
        let (each, every) =
            (self.counted.cycles_a_step.max(4.0), if setup.probes.is_empty() { u64::MAX } else { setup.sample_every });
        let round = (each * every as f64 + 1.0).min(LONGEST_ROUND) as u64;
        let mut cycles = order.steps.min((2.0 * each * (steps as f64 + 1.0) + self.counted.spent) as u64).max(1);
        let row_slots = 1 + setup.probes.iter().map(|probe| probe.slots()).sum::<usize>();
        let (mut rounds, mut sent) = (0, 0);
        while cycles > 0 && self.has_room(*slot + row_slots) {
            self.solver.begin_round(every);
            for _ in 0..round.min(cycles) {
                self.solver.encode(encoder, self.clock, steps)?;
            }
            for (field, reading) in setup.probes.iter().flat_map(|probe| &probe.readings) {
                self.take_reading(encoder, field, reading, slot)?;
            }
            self.take_reading(
                encoder,
                &counter.field,
                &Reading::Line { from: DVec3::ZERO, to: DVec3::ZERO, count: 1 },
                slot,
            )?;
            (rounds, sent) = (rounds + 1, sent + round.min(cycles));
            cycles =
                if started.elapsed().as_secs_f64() > order.encoding_budget { 0 } else { cycles.saturating_sub(round) };
        }
        Ok((rounds, sent))
    }

    /// Records the samples among a batch's rounds, and moves the clock on. Returns the cycles that did work.
    pub(super) fn take_in_rounds(&mut self, setup: &Setup, slots: &[Vec4], rounds: usize, is_current: bool) -> u64 {
        let mut worked = 0.0;
        for (counter, readings) in slots.chunks(slots.len() / rounds).filter_map(<[Vec4]>::split_last) {
            let since = (*counter - self.counted.last.replace(*counter).unwrap_or(counter.with_z(0.0).with_w(0.0)))
                .rem_euclid(Vec4::splat(WRAP));
            let (before, now, is_between) =
                (self.clock, Clock { step: counter.x as u64, ..self.clock }, counter.y > 0.0);
            self.counted.has_stalled = counter.y > 2.0 && is_current;
            let is_between = is_between && counter.y < 3.0;
            let is_due = self.sample_due
                || (now.step.is_multiple_of(setup.sample_every) && self.history.steps.last() < Some(&now.step));
            if setup.probes.is_empty() && !self.sample_due {
                let passed = (before.step + 1..=now.step).filter(|step| step.is_multiple_of(setup.sample_every));
                self.history.record(&[], &passed.map(|step| Clock { step, ..before }).collect::<Vec<_>>(), &[]);
            } else if is_between && is_due && setup.probe_names() == self.history.names {
                self.history.record(&setup.probes, &[now], readings);
                self.sample_due = false;
            }
            let counted = &mut self.counted;
            counted.spent += f64::from(since.z);
            if since.x > 0.0 {
                let weight = if counted.cycles_a_step == 0.0 { 1.0 } else { 0.2 };
                counted.cycles_a_step +=
                    weight * (std::mem::take(&mut counted.spent) / f64::from(since.x) - counted.cycles_a_step);
            }
            counted.updates += since.w as u64;
            (counted.is_finished, self.clock, worked) = (counter.y > 1.0, now, worked + since.z);
            counted.is_at_rest = is_between && is_current && (counted.is_finished || now.step >= counted.goal);
        }
        worked as u64
    }

    /// Fails if a step's solve has given up, since going on from its forces would be wrong.
    pub(super) fn require_convergence(&mut self) -> Result<()> {
        if !self.counted.has_stalled {
            return Ok(());
        }
        self.has_blown_up = true;
        let cause = format!("the run was stopped after step {}: the next solve did not converge", self.clock.step);
        Err(Error::failure(cause).in_file(self.scene().origin()))
    }

    /// The cycles that the goal is likely to need beyond those in flight. Any too many would run, and do nothing.
    pub(super) fn cycles_to_send(&self) -> u64 {
        let (steps, each) = (self.counted.goal.saturating_sub(self.clock.step), self.counted.cycles_a_step.max(4.0));
        // A step that has overrun may take as long again.
        let needed = (1.05 * each * steps as f64 + (self.counted.spent - each).max(each)) as u64;
        needed.saturating_sub(self.in_flight.iter().map(|batch| batch.cycles).sum())
    }

    /// The units of work in a step, as the pacer counts them.
    pub(super) fn cycles_a_step(&self) -> f64 {
        self.counted.cycles_a_step.max(1.0)
    }

    /// Whether a solver that counts its own steps has yet to come to rest at its goal.
    pub(super) fn is_under_way(&self) -> bool {
        self.setup.plan.counter.is_some() && (!self.counted.is_at_rest || self.sample_due)
    }

    pub(super) fn aim_at(&mut self, goal: u64) {
        self.counted.is_at_rest &= goal <= self.clock.step || self.counted.is_finished;
        self.counted.goal = goal;
    }

    /// Whether the run has come to an end of its own, such as a bundle that has failed.
    pub fn is_finished(&self) -> bool {
        self.counted.is_finished
    }

    /// The cell, point or particle updates, or the iterations, made so far.
    pub(crate) fn updates(&self) -> f64 {
        match self.setup.plan.counter {
            Some(_) => self.counted.updates as f64,
            None => self.clock.step as f64 * self.setup.plan.updates as f64,
        }
    }
}
