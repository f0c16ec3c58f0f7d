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
    /// One for each probe. It holds NaN from before the probe was added.
    pub columns: Vec<Vec<f64>>,
    /// For each probe, the time at which it was added or last moved.
    pub since: Vec<f64>,
    /// The step of a sample taken off schedule only to have something to show. The next one replaces it.
    pub provisional: Option<u64>,
    /// The latest profile of each probe; empty unless it reads a line.
    pub profiles: Vec<Vec<Sample>>,
}

impl History {
    pub fn new(names: Vec<String>) -> Self {
        let count = names.len();
        let (columns, profiles) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        Self { names, columns, profiles, since: vec![0.0; count], ..Self::default() }
    }

    /// Goes over from the `old` probes to the `new` at time `now`. A probe that is only moved or only renamed keeps
    /// its samples. Returns whether any has something new to read.
    pub fn carry_over(&mut self, old: &[Probe], new: &[Probe], now: f64) -> bool {
        let mut earlier = std::mem::replace(self, Self::new(new.iter().map(|probe| probe.name.clone()).collect()));
        let mut has_changed = false;
        for (index, probe) in new.iter().enumerate() {
            let is_renamed = |other: &Probe| other.reads_as(probe) && !self.names.contains(&other.name);
            let kept = old.iter().position(|other| other.name == probe.name && other.family == probe.family);
            let kept = kept.or_else(|| old.iter().position(is_renamed));
            self.columns[index] = kept.map(|kept| std::mem::take(&mut earlier.columns[kept])).unwrap_or_default();
            self.columns[index].resize(earlier.times.len(), f64::NAN);
            self.profiles[index] = kept.map(|kept| earlier.profiles[kept].clone()).unwrap_or_default();
            let unmoved = kept.filter(|&kept| old[kept].reads_as(probe));
            self.since[index] = unmoved.map_or(now, |kept| earlier.since[kept]);
            has_changed |= unmoved.is_none();
        }
        (self.steps, self.times, self.provisional) = (earlier.steps, earlier.times, earlier.provisional);
        has_changed
    }

    /// Adds one row for each clock, or renews the last. `slots` holds the probes' readings, row after row.
    /// The probes are those of when the readings were asked for, which need not be today's.
    pub fn record(&mut self, probes: &[Probe], clocks: &[Clock], slots: &[Vec4]) {
        let columns: Vec<_> =
            probes.iter().map(|probe| self.names.iter().position(|name| *name == probe.name)).collect();
        let mut rest = slots;
        for (row, clock) in clocks.iter().enumerate() {
            if let Some(step) = self.provisional.take_if(|step| *step < clock.step)
                && self.steps.pop_if(|last| *last == step).is_some()
            {
                self.columns.iter_mut().chain([&mut self.times]).for_each(|column| _ = column.pop());
            }
            if self.steps.last() != Some(&clock.step) {
                self.steps.push(clock.step);
                self.times.push(clock.time());
                self.columns.iter_mut().for_each(|column| column.push(f64::NAN));
            }
            for (probe, column) in probes.iter().zip(&columns) {
                let own;
                (own, rest) = rest.split_at(probe.slots());
                let Some(column) = *column else { continue };
                self.columns[column][self.steps.len() - 1] = probe.value(own);
                if row + 1 == clocks.len() {
                    self.profiles[column] = probe.profile(own);
                }
            }
        }
    }

    /// A probe's samples from a row on.
    pub fn samples(&self, column: usize, first_row: usize) -> impl Iterator<Item = Sample> {
        let rows = self.times[first_row..].iter().zip(&self.columns[column][first_row..]);
        rows.filter(|(_, value)| !value.is_nan()).map(|(&time, &value)| [time, value])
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
