//! The rate at which the solvers' counting sort groups (key, index) pairs that come in random order.

use super::{Outcome, time_runs};
use crate::error::{Error, Result};
use crate::gpu::{Encoder, Gpu};
use crate::lab::binning::{CountingSort, Pairs};

/// Each workload, and the bits in its keys.
pub const WORKLOADS: [(&str, u32); 3] = [("bin-8", 8), ("bin-12", 12), ("bin-18", 18)];

pub fn run(gpu: &Gpu, bits: u32, quick: bool) -> Result<Outcome> {
    let (count, sorts): (u32, u64) = if quick { (1 << 16, 2) } else { (1 << 24, 20) };
    let gpu = &gpu.with_own_account();
    let pairs = gpu.guard(|| Ok(Pairs::random(gpu, count, bits)))?;
    let sort = gpu.guard(|| CountingSort::new(gpu, &pairs))?;
    let run = || {
        let mut encoder = Encoder::new(gpu);
        (0..sorts).for_each(|_| sort.encode(&mut encoder, &pairs));
        encoder.submit().wait(gpu)
    };
    run()?;
    let rates = time_runs(gpu, || run().map(|()| (u64::from(count) * sorts) as f64))?;
    if pairs.misplaced(gpu)? > 0.0 {
        return Err(Error::failure("the result is wrong: the pairs are not all there, in order of key"));
    }
    let memory = gpu.memory();
    Ok(Outcome { rates, unit: "particles/s".to_owned(), steps: sorts, memory, passes: Vec::new() })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_workload_passes_its_own_check() {
        for (_, bits) in super::WORKLOADS {
            super::run(&crate::testing::gpu(), bits, true).unwrap();
        }
    }
}
