//! Sends a contestant's dispatches in short submissions, so that recording overlaps running and the window gets its turn.

use bytemuck::Pod;

use crate::error::Result;
use crate::gpu::{Binding, Buffer, Encoder, Gpu, Kernel, spread};

/// The invocations in a workgroup of every one of the lab's kernels.
pub const GROUP: u32 = 256;
const MOST_DISPATCHES: u32 = 96;
/// A few hundredths of a second's work for an integrated GPU.
const MOST_GROUPS: u64 = 1 << 18;

pub struct Stream {
    encoder: Encoder,
    /// A timed stream is one submission.
    is_timed: bool,
    dispatches: u32,
    groups: u64,
}

impl Stream {
    fn new(gpu: &Gpu, is_timed: bool) -> Self {
        let encoder = if is_timed { Encoder::timed(gpu, false) } else { Encoder::new(gpu) };
        Self { encoder, is_timed, dispatches: 0, groups: 0 }
    }

    /// Runs what `record` records, and waits for it.
    pub fn run(gpu: &Gpu, record: impl FnOnce(&mut Self)) -> Result<()> {
        let mut stream = Self::new(gpu, false);
        record(&mut stream);
        stream.encoder.submit();
        gpu.finish()
    }

    /// The same, giving the seconds on the GPU, or by the wall clock where there are no timestamps.
    pub fn time(gpu: &Gpu, record: impl FnOnce(&mut Self)) -> Result<f64> {
        let mut stream = Self::new(gpu, true);
        record(&mut stream);
        let submission = stream.encoder.submit();
        gpu.finish()?;
        submission.wait(gpu)?;
        let timing = submission.timing();
        Ok(timing.gpu.unwrap_or(timing.wall))
    }

    /// Runs a kernel with at least so many invocations, which `invocation` in `lab/grid.wgsl` numbers.
    pub fn dispatch<P: Pod>(&mut self, kernel: &Kernel, parameters: &P, buffers: &[impl Binding], invocations: u32) {
        let groups = spread(invocations.div_ceil(GROUP).into());
        self.encoder(invocations).dispatch(kernel, parameters, buffers, groups);
    }

    /// For other work, which is worth about so many invocations.
    pub fn encoder(&mut self, invocations: u32) -> &mut Encoder {
        if !self.is_timed && (self.dispatches >= MOST_DISPATCHES || self.groups >= MOST_GROUPS) {
            let next = Self::new(self.encoder.gpu(), false);
            std::mem::replace(self, next).encoder.submit();
        }
        self.dispatches += 1;
        self.groups += u64::from(invocations / GROUP);
        &mut self.encoder
    }
}

/// A buffer's first `count` elements, once all that has been submitted is done.
pub fn read<T: Pod>(gpu: &Gpu, buffer: &Buffer, count: usize) -> Result<Vec<T>> {
    let mut encoder = Encoder::new(gpu);
    let readback = encoder.read(buffer, (count * size_of::<T>()) as u64);
    encoder.submit();
    readback.take(gpu)
}
