//! The rate of a plain copy between buffers: the ceiling for any kernel that is bound by memory.

use web_time::Instant;

use super::copier::{GROUP_BYTES, buffers, kernel};
use super::{Outcome, time_runs};
use crate::error::{Error, Result};
use crate::gpu::{self, Bindings, Encoder, Gpu, Submission};
use crate::lab::stream::read;

pub const NAME: &str = "copy";
/// In seconds. Windows resets a GPU that spends 2 on one.
const LONGEST_SUBMISSION: f64 = 0.2;

pub fn run(gpu: &Gpu, quick: bool) -> Result<Outcome> {
    let largest = gpu::largest_binding(&gpu.limits()).min(1 << 30) / GROUP_BYTES * GROUP_BYTES;
    let (bytes, copies) = if quick { (4 << 20, 2) } else { (largest, 100) };
    let words: Vec<f32> = (1..=bytes / 4).map(|n| (n as u32).wrapping_mul(2_654_435_761) as f32).collect();
    let buffers = gpu.guard(|| Ok(buffers(gpu, bytes)))?;
    gpu.write(&buffers[0].1, 0, &words);
    let kernel = kernel(gpu)?;
    let submit = |copies: u64| {
        let mut encoder = Encoder::new(gpu);
        for _ in 0..copies {
            encoder.dispatch(&kernel, &0u32, &buffers, [(bytes / GROUP_BYTES) as u32, 1, 1]);
        }
        encoder.submit().wait(gpu)
    };
    submit(1)?;
    let started = Instant::now();
    submit(1)?;
    let at_once = ((LONGEST_SUBMISSION / started.elapsed().as_secs_f64()) as u64).clamp(1, copies);
    let run = || (0..copies).step_by(at_once as usize).try_for_each(|done| submit(at_once.min(copies - done)));
    let rates = time_runs(gpu, || run().map(|()| (2 * bytes * copies) as f64))?;
    if read::<f32>(gpu, &buffers[1].1, words.len())? != words {
        return Err(Error::failure("the result is wrong: the copy differs from its source"));
    }
    Ok(Outcome { rates, unit: "bytes/s".to_owned(), steps: copies, memory: 2 * bytes, passes: Vec::new() })
}

/// A quick measure of the same rate that never waits: each call looks in on the last copy, and may start another.
#[derive(Default)]
pub struct CopyMeter {
    bytes: u64,
    copies: u32,
    buffers: Option<Bindings>,
    copy: Option<Submission>,
    rates: Vec<f64>,
    is_done: bool,
}

impl CopyMeter {
    /// Larger than any adapter's cache.
    const LARGEST: u64 = 256 << 20;
    /// A copy that takes this long is far out of the cache already, and a longer one would be felt.
    const LONG_SECONDS: f64 = 0.008;
    const TRIALS: usize = 7;

    /// Bytes read and written a second, once that is known. It is the median of the trials.
    pub fn rate(&self) -> Option<f64> {
        self.rates.get(Self::TRIALS / 2).copied().filter(|_| self.rates.len() == Self::TRIALS)
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// Without timestamps it ends with no rate, since a copy is then seen to end only at the next frame.
    pub fn keep_up(&mut self, gpu: &Gpu) -> Result<()> {
        if self.is_done || self.copy.as_ref().is_some_and(|copy| !copy.is_done()) {
            return Ok(());
        }
        let largest = Self::LARGEST.min(gpu::largest_binding(&gpu.limits()));
        match self.copy.take().map(|copy| copy.timing().gpu) {
            None => self.bytes = 4 << 20,
            Some(None) => self.is_done = true,
            // The first copy in new buffers may pay for their memory.
            Some(_) if self.copies == 1 => {}
            Some(Some(seconds)) if seconds < Self::LONG_SECONDS && 2 * self.bytes <= largest => {
                *self = Self { bytes: 2 * self.bytes, ..Self::default() };
            }
            Some(Some(seconds)) => {
                self.rates.push(2.0 * self.bytes as f64 / seconds);
                self.rates.sort_by(f64::total_cmp);
                self.is_done = self.rates.len() == Self::TRIALS;
            }
        }
        let outcome = if self.is_done { Ok(()) } else { gpu.guard(|| self.submit(gpu)) };
        self.is_done |= outcome.is_err();
        self.buffers.take_if(|_| self.is_done);
        outcome
    }

    fn submit(&mut self, gpu: &Gpu) -> Result<()> {
        let buffers = self.buffers.get_or_insert_with(|| buffers(gpu, self.bytes));
        let mut encoder = Encoder::timed(gpu, false);
        // Mesa 22 takes a pass's first timestamp only after its first dispatch, so that one is tiny.
        for groups in [1, (self.bytes / GROUP_BYTES) as u32] {
            encoder.dispatch(&kernel(gpu)?, &0u32, buffers, [groups, 1, 1]);
        }
        self.copy = Some(encoder.submit());
        self.copies += 1;
        Ok(())
    }
}
