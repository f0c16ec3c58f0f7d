//! The probes' samples so far.

use glam::{Vec3, Vec4};

use super::probe::Probe;
use super::spectra::Spectra;
use crate::analysis::Sample;
use crate::error::{Error, Result};
use crate::solvers::{Arrays, Clock};

/// A front end may let go of old samples once there are this many numbers.
const MOST_VALUES: usize = 1 << 24;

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
    /// The linear red, green and blue along it, if it reads a colour.
    pub colors: Vec<Vec<Vec3>>,
    pub spectra: Spectra,
    /// The first and last times of each stretch whose samples have been let go.
    forgotten: Vec<[f64; 2]>,
    /// The rows left by the last forgetting. Measures may need them all, and then it is no use to try again soon.
    rows_kept: usize,
}

impl History {
    pub fn new(names: Vec<String>) -> Self {
        let count = names.len();
        let columns = vec![Vec::new(); count];
        Self {
            names,
            columns,
            profiles: vec![Vec::new(); count],
            colors: vec![Vec::new(); count],
            since: vec![0.0; count],
            ..Self::default()
        }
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
        self.spectra = earlier.spectra;
        self.steps = earlier.steps;
        self.times = earlier.times;
        self.provisional = earlier.provisional;
        self.forgotten = earlier.forgotten;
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
                let own = rest.split_off(..probe.slots()).unwrap_or_default();
                let Some(column) = *column else { continue };
                self.columns[column][self.steps.len() - 1] = probe.value(own);
                if row + 1 == clocks.len() {
                    self.profiles[column] = probe.profile(own);
                    self.colors[column] = probe.colors(own);
                }
            }
        }
    }

    /// A probe's samples from a row on.
    pub fn samples(&self, column: usize, first_row: usize) -> impl Iterator<Item = Sample> {
        let rows = self.times[first_row..].iter().zip(&self.columns[column][first_row..]);
        rows.filter(|(_, value)| !value.is_nan()).map(|(&time, &value)| [time, value])
    }

    /// Adds a row that was not read from the GPU. `values` are in the order of the names.
    pub fn push(&mut self, step: u64, time: f64, values: impl IntoIterator<Item = f64>) {
        self.steps.push(step);
        self.times.push(time);
        self.columns.iter_mut().zip(values).for_each(|(column, value)| column.push(value));
    }

    /// Takes, in place of its own rows, those of `earlier` that lie before a step. Probes are matched by name.
    pub fn adopt(&mut self, earlier: &History, before: u64) {
        let rows = earlier.steps.partition_point(|&step| step < before);
        self.steps = earlier.steps[..rows].to_vec();
        self.times = earlier.times[..rows].to_vec();
        for (name, column) in self.names.iter().zip(&mut self.columns) {
            let found = earlier.names.iter().position(|other| other == name);
            *column = found.map_or_else(|| vec![f64::NAN; rows], |index| earlier.columns[index][..rows].to_vec());
        }
        // What was forgotten after that step will be sampled again.
        let end = earlier.times.get(rows).copied().unwrap_or(f64::INFINITY);
        self.forgotten = earlier.forgotten.iter().copied().filter(|[first, _]| *first < end).collect();
    }

    pub fn is_full(&self) -> bool {
        self.times.len() * (2 + self.columns.len()) > MOST_VALUES && 2 * self.times.len() > 3 * self.rows_kept
    }

    /// Lets go of the older half of the rows, but for those within the `needed` stretches of time.
    pub fn forget_older_half(&mut self, needed: &[[f64; 2]]) {
        let half = self.times.len() / 2;
        let is_needed = |time: &f64| needed.iter().any(|[from, to]| (from..=to).contains(&time));
        let is_kept: Vec<bool> =
            self.times.iter().enumerate().map(|(row, time)| row >= half || is_needed(time)).collect();
        let mut first = 0;
        for stretch in is_kept.chunk_by(|a, b| a == b) {
            if !stretch[0] {
                self.forgotten.push([self.times[first], self.times[first + stretch.len() - 1]]);
            }
            first += stretch.len();
        }
        retain(&mut self.steps, &is_kept);
        self.columns.iter_mut().chain([&mut self.times]).for_each(|column| retain(column, &is_kept));
        self.rows_kept = self.times.len();
    }

    /// Whether every sample that was taken between these times is still here.
    pub fn is_whole(&self, [from, to]: [f64; 2]) -> bool {
        self.forgotten.iter().all(|[first, last]| *last < from || *first > to)
    }

    /// Refuses to stand for the whole run once it does not.
    pub fn require_whole(&self) -> Result<()> {
        if self.forgotten.is_empty() {
            return Ok(());
        }
        Err(Error::failure(
            "this run has taken more samples than the window keeps, so the table would lack its start. \
             Raise time.sample_every and restart, or use `fieldscope run`, which writes them all",
        ))
    }

    /// The history as arrays whose names start with `prefix`.
    pub fn save(&self, prefix: &str, arrays: &mut Arrays) {
        let rows = [self.steps.len()];
        arrays.insert(format!("{prefix}step"), &rows, self.steps.iter().map(|&step| step as i64).collect());
        arrays.insert(format!("{prefix}time"), &rows, self.times.clone());
        arrays.insert(format!("{prefix}since"), &[self.since.len()], self.since.clone());
        arrays.insert(format!("{prefix}forgotten"), &[self.forgotten.len(), 2], self.forgotten.concat());
        for (index, column) in self.columns.iter().enumerate() {
            arrays.insert(format!("{prefix}probe_{index}"), &rows, column.clone());
        }
    }

    /// The inverse of [`History::save`], for the same probes.
    pub fn restore(names: Vec<String>, prefix: &str, arrays: &Arrays) -> Result<Self> {
        let length =
            |name: &str| arrays.0.get(&format!("{prefix}{name}")).and_then(|array| array.shape.first().copied());
        let [rows, gaps] = ["step", "forgotten"].map(|name| length(name).unwrap_or(0));
        let numbers =
            |name: &str, shape: &[usize]| arrays.get::<f64>(&format!("{prefix}{name}"), shape).map(<[f64]>::to_vec);
        Ok(Self {
            steps: arrays.get::<i64>(&format!("{prefix}step"), &[rows])?.iter().map(|&step| step as u64).collect(),
            times: numbers("time", &[rows])?,
            columns: (0..names.len()).map(|n| numbers(&format!("probe_{n}"), &[rows])).collect::<Result<_>>()?,
            since: numbers("since", &[names.len()])?,
            forgotten: numbers("forgotten", &[gaps, 2])?.as_chunks().0.to_vec(),
            ..Self::new(names)
        })
    }
}

fn retain<T>(values: &mut Vec<T>, is_kept: &[bool]) {
    let mut is_kept = is_kept.iter();
    values.retain(|_| is_kept.next() == Some(&true));
}
