//! Textures that are drawn off screen and copied into buffers. A pixel has four bytes.

use glam::UVec2;

use crate::gpu::Gpu;

pub const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// A copy's rows are padded to a multiple of this.
pub const ROW_PIXELS: u32 = wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / 4;

pub fn attachment(gpu: &Gpu, size: UVec2, format: wgpu::TextureFormat) -> wgpu::Texture {
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("picture"),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT
            | wgpu::TextureUsages::COPY_SRC
            | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    })
}

/// A pass draws on it, having cleared it to transparent black.
pub fn cleared(view: &wgpu::TextureView) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() })
}

pub fn copy_size(texture: &wgpu::Texture) -> u64 {
    4 * u64::from(texture.width().next_multiple_of(ROW_PIXELS)) * u64::from(texture.height())
}

pub fn copy(commands: &mut wgpu::CommandEncoder, texture: &wgpu::Texture, buffer: &wgpu::Buffer, offset: u64) {
    let bytes_per_row = Some(4 * texture.width().next_multiple_of(ROW_PIXELS));
    let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row, rows_per_image: None };
    let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
    commands.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
}
