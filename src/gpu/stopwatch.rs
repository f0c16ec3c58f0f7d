//! Times work that is spread over several submissions and a render pass, such as the drawing of a frame.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::timer::{durations, resolve};
use super::{Encoder, Gpu, Readback, lock};

const MOST_STAMPS: u32 = 64;
pub(super) const FEATURES: wgpu::Features = wgpu::Features::TIMESTAMP_QUERY
    .union(wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS)
    .union(wgpu::Features::TIMESTAMP_QUERY_INSIDE_PASSES);

/// Its stamps come in pairs, each around one stretch of work. Clones share them.
#[derive(Clone)]
pub struct Stopwatch {
    queries: wgpu::QuerySet,
    /// A stamp is taken only as it is written, since reading an unwritten one can hang a driver.
    used: Arc<AtomicU32>,
}

impl Stopwatch {
    /// Times every batch from now until [`Stopwatch::release`]. `None` if the adapter cannot stamp within a pass.
    pub fn start(gpu: &Gpu) -> Option<Self> {
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: MOST_STAMPS };
        let queries = gpu.device.features().contains(FEATURES).then(|| gpu.device.create_query_set(&descriptor))?;
        let stopwatch = Self { queries, used: Arc::default() };
        *lock(&gpu.shared.stopwatch) = Some(stopwatch.clone());
        Some(stopwatch)
    }

    pub fn release(gpu: &Gpu) {
        *lock(&gpu.shared.stopwatch) = None;
    }

    fn take(&self, count: u32) -> Option<u32> {
        let more = |used| (used + count <= MOST_STAMPS).then_some(used + count);
        self.used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, more).ok()
    }

    /// Begins a stretch within a render pass, or ends it.
    pub fn stamp(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.take(1).into_iter().for_each(|index| pass.write_timestamp(&self.queries, index));
    }

    /// Ends `commands` with a stamp, and gives the commands that must go before them.
    pub(super) fn surround(&self, gpu: &Gpu, commands: &mut wgpu::CommandEncoder) -> Option<wgpu::CommandBuffer> {
        let (first, mut before) = (self.take(2)?, gpu.device.create_command_encoder(&Default::default()));
        before.write_timestamp(&self.queries, first);
        commands.write_timestamp(&self.queries, first + 1);
        Some(before.finish())
    }

    /// Call it once all that was stamped has been submitted. `None` if nothing was.
    pub fn read(self, gpu: &Gpu) -> Option<Reading> {
        let (count, mut encoder) = (self.used.load(Ordering::Relaxed), Encoder::new(gpu));
        let stamps = (count > 0).then(|| resolve(gpu, encoder.commands(), &self.queries, count))?;
        encoder.submit();
        Some(Reading(stamps))
    }
}

pub struct Reading(Readback);

impl Reading {
    /// The sum of the stretches, once it has come back.
    pub fn seconds(&self, gpu: &Gpu) -> Option<f64> {
        let stamps = self.0.is_ready().then(|| self.0.ready_data().unwrap_or_default())?;
        Some(durations(&stamps, gpu.tick()).iter().sum())
    }
}
