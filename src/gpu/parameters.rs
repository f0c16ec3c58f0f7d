//! Uniform buffers that carry each dispatch's parameters at its own offset. Every batch reuses them.

use std::sync::{Mutex, MutexGuard};

use wgpu::{BindGroup, BindGroupLayout, Buffer, BufferUsages, Device};

use super::faults::lock;

/// The most parameter bytes that one dispatch can see.
const WINDOW: u64 = 16 << 10;
const PAGE: usize = 256 << 10;
/// The coarsest alignment that WebGPU lets an adapter ask of a uniform offset.
const ALIGNMENT: usize = 256;

/// One batch's bytes, page by page.
pub type Parameters = Vec<Vec<u8>>;

pub struct ParameterPages {
    pub layout: BindGroupLayout,
    pages: Mutex<Vec<(Buffer, BindGroup)>>,
}

impl ParameterPages {
    pub fn new(device: &Device) -> Self {
        let ty = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let entry = wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None };
        let layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &[entry] });
        Self { layout, pages: Mutex::default() }
    }

    /// Adds `bytes` to a batch, and gives the page and the offset at which a dispatch will find them.
    pub fn push(&self, device: &Device, batch: &mut Parameters, bytes: &[u8]) -> (BindGroup, u32) {
        if batch.last().is_none_or(|page| page.len() >= PAGE) {
            batch.push(Vec::new());
        }
        let index = batch.len() - 1;
        let page = &mut batch[index];
        let offset = page.len();
        page.extend_from_slice(bytes);
        page.resize(page.len().next_multiple_of(ALIGNMENT), 0);
        let mut pages = lock(&self.pages);
        if pages.len() == index {
            pages.push(self.new_page(device));
        }
        (pages[index].1.clone(), offset as u32)
    }

    fn new_page(&self, device: &Device) -> (Buffer, BindGroup) {
        let size = PAGE as u64 + WINDOW;
        let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let buffer =
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        let window = wgpu::BufferBinding { buffer: &buffer, offset: 0, size: wgpu::BufferSize::new(WINDOW) };
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::Buffer(window) }];
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &self.layout, entries });
        (buffer, group)
    }

    /// Hold the result until the batch is submitted, so that no other thread's parameters come between.
    pub fn write(&self, queue: &wgpu::Queue, batch: &Parameters) -> MutexGuard<'_, impl Sized> {
        let pages = lock(&self.pages);
        pages.iter().zip(batch).for_each(|((buffer, _), bytes)| queue.write_buffer(buffer, 0, bytes));
        pages
    }
}
