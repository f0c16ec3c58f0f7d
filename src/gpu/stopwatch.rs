//! Times work that is spread over several submissions and a render pass, such as the drawing of a frame.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

const MOST_STAMPS: u32 = 64;
pub(super) const FEATURES: wgpu::Features = wgpu::Features::TIMESTAMP_QUERY
    .union(wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS)
    .union(wgpu::Features::TIMESTAMP_QUERY_INSIDE_PASSES);

/// Its stamps come in pairs, each around one stretch of work. Clones share them.
#[derive(Clone)]
pub struct Stopwatch {
    pub(super) queries: wgpu::QuerySet,
    /// A stamp is taken only as it is written, since reading an unwritten one can hang a driver.
    pub(super) used: Arc<AtomicU32>,
}

impl Stopwatch {
    /// `None` if the adapter cannot stamp within a pass.
    pub(super) fn new(device: &wgpu::Device) -> Option<Self> {
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: MOST_STAMPS };
        let queries = device.features().contains(FEATURES).then(|| device.create_query_set(&descriptor))?;
        Some(Self { queries, used: Arc::default() })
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
    pub(super) fn surround(
        &self,
        device: &wgpu::Device,
        commands: &mut wgpu::CommandEncoder,
    ) -> Option<wgpu::CommandBuffer> {
        let first = self.take(2)?;
        let mut before = device.create_command_encoder(&Default::default());
        before.write_timestamp(&self.queries, first);
        commands.write_timestamp(&self.queries, first + 1);
        Some(before.finish())
    }
}
