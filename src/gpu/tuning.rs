//! Chooses among variants of a kernel that give the same bits, by timing them once on the adapter in hand.

use std::fmt::Debug;

use itertools::iproduct;

use super::faults::lock;
use super::{Encoder, Gpu};
use crate::error::Result;
use crate::platform::IS_BROWSER;

/// A trial is lengthened until it lasts this many seconds, and the median of a few counts.
const LONG_ENOUGH: f64 = 0.002;
const TRIALS: usize = 3;
const MOST_REPEATS: u32 = 64;

/// What the choice is remembered for: a kind of work, on grids within a factor of two in size.
pub struct Task(String);

impl Task {
    pub fn new(kind: String, size: u64) -> Self {
        Self(format!("{kind}, 2^{}", size.max(1).ilog2()))
    }
}

#[cfg(test)]
thread_local! {
    /// Makes a test take the variant with this number, counted round.
    pub static FORCED_VARIANT: std::cell::Cell<Option<usize>> = const { std::cell::Cell::new(None) };
}

/// Whether a grid of so many cells could gain from larger tiles, which waste less but must still keep a card busy.
pub fn is_large(cells: u64) -> bool {
    #[cfg(test)]
    let cells = FORCED_VARIANT.get().map_or(cells, |_| u64::MAX);
    cells >= 1 << 18
}

impl Gpu {
    pub(crate) fn is_software(&self) -> bool {
        self.shared.info.device_type == wgpu::DeviceType::Cpu
    }

    /// Prepares the variant that does the `trial` fastest, which returns how much work it encoded.
    /// It waits for the GPU unless the choice is remembered. A software adapter takes the first, as its timings are
    /// noise, and so does a browser, which would compile them all at each visit.
    pub(crate) fn fastest<V: Debug, T>(
        &self,
        Task(task): Task,
        variants: &[V],
        prepare: impl Fn(&V) -> Result<T>,
        trial: impl Fn(&mut Encoder, &T) -> u32,
    ) -> Result<T> {
        #[cfg(test)]
        if let Some(number) = FORCED_VARIANT.get() {
            return prepare(&variants[number % variants.len()]);
        }
        let remembered = lock(&self.shared.cache).choice(&task);
        let remembered = variants.iter().find(|variant| remembered == Some(format!("{variant:?}")));
        let takes_first = self.is_software() || IS_BROWSER || variants.len() == 1;
        if let Some(variant) = remembered.or(variants.first().filter(|_| takes_first)) {
            return prepare(variant);
        }
        // All are prepared first, so that they compile side by side.
        let mut prepared = variants.iter().map(prepare).collect::<Result<Vec<T>>>()?;
        let costs = self.costs(&prepared, trial)?;
        let best = (0..costs.len()).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0);
        lock(&self.shared.cache).remember(task, format!("{:?}", variants[best]));
        Ok(prepared.swap_remove(best))
    }

    /// Seconds for a unit of work by each. They take turns, so that a passing load on the GPU slows them all alike.
    fn costs<T>(&self, prepared: &[T], trial: impl Fn(&mut Encoder, &T) -> u32) -> Result<Vec<f64>> {
        let time = |each: &T, repeats: u32| -> Result<(f64, f64)> {
            let mut encoder = Encoder::timed(self, false);
            let work: u32 = (0..repeats).map(|_| trial(&mut encoder, each)).sum();
            let submission = encoder.submit();
            submission.wait(self)?;
            let timing = submission.timing();
            Ok((timing.gpu.unwrap_or(timing.wall), work.into()))
        };
        let enough = |each: &T| {
            // The first run pays for compiling, and for fresh memory.
            time(each, 1)?;
            Ok(((LONG_ENOUGH / time(each, 1)?.0).ceil() as u32).clamp(1, MOST_REPEATS))
        };
        let repeats = prepared.iter().map(enough).collect::<Result<Vec<u32>>>()?;
        let mut costs = vec![[0.0; TRIALS]; prepared.len()];
        for (round, variant) in iproduct!(0..TRIALS, 0..prepared.len()) {
            let (seconds, work) = time(&prepared[variant], repeats[variant])?;
            costs[variant][round] = seconds / work;
        }
        Ok(costs.iter_mut().map(|own| *own.select_nth_unstable_by(TRIALS / 2, f64::total_cmp).1).collect())
    }
}
