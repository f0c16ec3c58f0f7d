//! The rate at which the solvers' counting sort groups (key, index) pairs that come in random order.

use super::{Outcome, time_runs};
use crate::error::{Error, Result};
use crate::gpu::{Encoder, Gpu, Shader};
use crate::ops::Binner;

/// Each workload, and the bits in its keys.
pub const WORKLOADS: [(&str, u32); 3] = [("bin-8", 8), ("bin-12", 12), ("bin-18", 18)];

/// Mixes an index's bits well enough that neighbours' keys are unrelated.
fn key_of(index: u32, bits: u32) -> u32 {
    let mix = |word: u64, factor: u64| (word ^ word >> 29).wrapping_mul(factor);
    (mix(mix(mix(index.into(), 0x9e37_79b9_7f4a_7c15), 0xbf58_476d_1ce4_e5b9), 0x94d0_49bb_1331_11eb) >> (64 - bits))
        as u32
}

pub fn run(gpu: &Gpu, bits: u32, quick: bool) -> Result<Outcome> {
    let (count, sorts): (u32, u64) = if quick { (1 << 16, 2) } else { (1 << 24, 20) };
    let pairs: Vec<[u32; 2]> = (0..count).map(|index| [key_of(index, bits), index]).collect();
    let bytes = 8 * u64::from(count);
    let spare = || gpu.zeroed("grouped pairs", bytes);
    let (source, spares) = gpu.guard(|| Ok((gpu.upload("pairs", &pairs), [spare(), spare()])))?;
    // The last pass ends in the first spare.
    let buffers = |done: u32, left: u32| {
        let from = if done == 0 { &source } else { &spares[1 - left as usize % 2] };
        vec![from.clone(), spares[left as usize % 2].clone()]
    };
    let binner = Binner::new(gpu, "Binning", &Shader::new("lab/pairs"), 1 << bits)?;
    let run = || {
        let mut encoder = Encoder::new(gpu);
        (0..sorts).for_each(|_| binner.encode_shuffled(&mut encoder, count, buffers));
        encoder.submit().wait(gpu)
    };
    run()?;
    let rates = time_runs(|| run().map(|()| (u64::from(count) * sorts) as f64))?;

    let mut encoder = Encoder::new(gpu);
    let grouped = encoder.read(&spares[0], bytes);
    encoder.submit();
    let mut grouped: Vec<[u32; 2]> = grouped.take(gpu)?;
    let is_grouped = grouped.is_sorted_by_key(|[key, _]| *key);
    grouped.sort_unstable_by_key(|[_, index]| *index);
    if !is_grouped || grouped != pairs {
        return Err(Error::failure("the result is wrong: the pairs are not all there, in order of key"));
    }
    let memory = 3 * bytes + binner.memory();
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
