//! The timed runs of a workload.

use web_time::Instant;

use super::copier::raise_clock;
use crate::error::Result;
use crate::gpu::Gpu;

pub const TIMED_RUNS: u64 = 5;

pub struct Outcome {
    /// The median, then the lowest and the highest, of the timed runs.
    pub rates: [f64; 3],
    pub unit: String,
    /// Steps in each timed run.
    pub steps: u64,
    pub memory: u64,
    /// Each kernel's share of the GPU time.
    pub passes: Vec<(&'static str, f64)>,
}

/// By the wall clock, encoding and submitting included. `run` returns the work that it did.
pub fn time_runs(gpu: &Gpu, mut run: impl FnMut() -> Result<f64>) -> Result<[f64; 3]> {
    raise_clock(gpu)?;
    let mut rates = [0.0; TIMED_RUNS as usize];
    for rate in &mut rates {
        let started = Instant::now();
        *rate = run()? / started.elapsed().as_secs_f64();
    }
    rates.sort_by(f64::total_cmp);
    Ok([rates[rates.len() / 2], rates[0], rates[rates.len() - 1]])
}
