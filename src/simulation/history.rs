//! The probes' samples so far.

use glam::Vec4;

use super::probe::Probe;
use crate::analysis::Sample;
use crate::solvers::Clock;

/// Past this many numbers, the older half is forgotten.
const MOST_VALUES: usize = 1 << 23;

#[derive(Clone, Default)]
pub struct History {
    pub names: Vec<String>,
    pub steps: Vec<u64>,
    pub times: Vec<f64>,
    /// One for each probe.
    pub columns: Vec<Vec<f64>>,
    /// The latest profile of each probe; empty unless it reads a line.
    pub profiles: Vec<Vec<Sample>>,
}

impl History {
    pub fn new(names: Vec<String>) -> Self {
        Self { columns: vec![Vec::new(); names.len()], names, ..Self::default() }
    }

    /// Adds one row for each clock. `slots` holds the probes' readings, row after row.
    pub fn record(&mut self, probes: &[Probe], clocks: &[Clock], slots: &[Vec4]) {
        let mut rest = slots;
        for (row, clock) in clocks.iter().enumerate() {
            self.steps.push(clock.step);
            self.times.push(clock.time());
            self.profiles.clear();
            for (probe, column) in probes.iter().zip(&mut self.columns) {
                let own;
                (own, rest) = rest.split_at(probe.slots());
                column.push(probe.value(own));
                self.profiles.extend((row + 1 == clocks.len()).then(|| probe.profile(own)));
            }
        }
    }

    pub fn is_full(&self) -> bool {
        self.times.len() * (2 + self.columns.len()) > MOST_VALUES
    }

    pub fn forget_older_half(&mut self) {
        let half = self.times.len() / 2;
        self.steps.drain(..half);
        for column in self.columns.iter_mut().chain([&mut self.times]) {
            column.drain(..half);
        }
    }
}
