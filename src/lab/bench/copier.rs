//! A kernel that copies one buffer to another.

use web_time::Instant;

use crate::error::Result;
use crate::gpu::{Bindings, Encoder, Gpu, Kernel, Shader};

/// What one workgroup moves.
pub const GROUP_BYTES: u64 = 16 * 2048;

pub fn buffers(gpu: &Gpu, bytes: u64) -> Bindings {
    ["source", "destination"].map(|name| (name, gpu.zeroed(name, bytes))).into()
}

pub fn kernel(gpu: &Gpu) -> Result<Kernel> {
    gpu.kernel("Copy", &Shader::new("lab/copy"), "copy")
}

/// Keeps the GPU busy for a while. One that has been idle runs at as little as a quarter of its clock speed, and takes
/// up to a third of a second to recover, which is longer than a small workload lasts.
pub fn raise_clock(gpu: &Gpu) -> Result<()> {
    const SECONDS: f64 = 0.6;
    const BYTES: u64 = 8 << 20;
    /// In seconds. The GPU rests between submissions, so shorter ones are lengthened.
    const SHORTEST_SUBMISSION: f64 = 0.01;
    if gpu.is_software() {
        return Ok(());
    }
    let buffers = gpu.guard(|| Ok(buffers(gpu, BYTES)))?;
    let kernel = kernel(gpu)?;
    let started = Instant::now();
    let mut copies = 1;
    while started.elapsed().as_secs_f64() < SECONDS {
        let mut encoder = Encoder::new(gpu);
        (0..copies).for_each(|_| encoder.dispatch(&kernel, &0u32, &buffers, [(BYTES / GROUP_BYTES) as u32, 1, 1]));
        let submission = encoder.submit();
        submission.wait(gpu)?;
        copies *= if submission.timing().wall < SHORTEST_SUBMISSION { 2 } else { 1 };
    }
    Ok(())
}
