//! The rate of a plain copy between buffers: the ceiling for any kernel that is bound by memory.

use super::{Outcome, time_runs};
use crate::error::{Error, Result};
use crate::gpu::{self, Encoder, Gpu, Shader};

pub const NAME: &str = "copy";
/// What one workgroup moves.
const GROUP_BYTES: u64 = 16 * 2048;

pub fn run(gpu: &Gpu, quick: bool) -> Result<Outcome> {
    let (bytes, copies) = if quick {
        (4 << 20, 2)
    } else {
        (gpu::largest_binding(&gpu.limits()).min(1 << 30) / GROUP_BYTES * GROUP_BYTES, 100)
    };
    let words: Vec<f32> = (1..=bytes / 4).map(|n| (n as u32).wrapping_mul(2_654_435_761) as f32).collect();
    let (source, destination) = gpu.guard(|| Ok((gpu.upload("source", &words), gpu.zeroed("destination", bytes))))?;
    let kernel = gpu.kernel("Copy", &Shader::new("lab/copy"), "copy")?;
    let run = || {
        let mut encoder = Encoder::new(gpu);
        for _ in 0..copies {
            encoder.dispatch(&kernel, &0u32, &[&source, &destination], [(bytes / GROUP_BYTES) as u32, 1, 1]);
        }
        encoder.submit().wait(gpu)
    };
    run()?;
    let rates = time_runs(|| run().map(|()| (2 * bytes * copies) as f64))?;

    let mut encoder = Encoder::new(gpu);
    let copied = encoder.read(&destination, bytes);
    encoder.submit();
    if copied.take::<f32>(gpu)? != words {
        return Err(Error::failure("the result is wrong: the copy differs from its source"));
    }
    Ok(Outcome { rates, unit: "bytes/s".to_owned(), steps: copies, memory: 2 * bytes, passes: Vec::new() })
}
