//! A 3D panel, drawn off screen at whatever resolution can be afforded.
//! Slices and particles go first and leave their depth; rays through fog and surfaces then stop there.
//! The rays are a compute pass, since a data-centre card runs fragment shaders on only a few of its cores.

use glam::{UVec2, Vec2};

use super::drawing::Drawing;
use super::pipeline::{self, DEPTH_FORMAT, RAY_GROUP, ROW_PIXELS, STAGE_FORMAT, Target};
use super::{Canvas, Draw, Paint, Renderer};
use crate::error::Result;
use crate::gpu::{Buffer, Encoder, Gpu};
use crate::solvers::{Layer, Style};

/// With their depths, these fit WebGPU's default limit on a binding. A larger picture is enlarged from them.
const MOST_PIXELS: f32 = 15e6;

#[derive(Clone)]
pub struct Stage {
    size: UVec2,
    color: wgpu::Texture,
    depth: wgpu::Texture,
    /// As `render/stage.wgsl` lays them out.
    pixels: Buffer,
}

fn row_bytes(size: UVec2) -> u32 {
    4 * size.x.next_multiple_of(ROW_PIXELS)
}

impl Stage {
    fn new(gpu: &Gpu, size: UVec2) -> Self {
        let texture = |format| {
            gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("3D view"),
                size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
                view_formats: &[],
            })
        };
        let pixels = gpu.zeroed("3D view", u64::from(2 * row_bytes(size) * size.y));
        Self { size, color: texture(STAGE_FORMAT), depth: texture(DEPTH_FORMAT), pixels }
    }

    /// Fills `pixels` with what these draw.
    fn draw_opaque(&self, encoder: &mut Encoder, draws: &[Draw]) {
        let (textures, store) = ([&self.color, &self.depth], wgpu::StoreOp::Store);
        let [color, depth] = textures.map(|texture| texture.create_view(&Default::default()));
        let mut pass = encoder.commands().begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        draws.iter().for_each(|draw| draw.record(&mut pass));
        drop(pass);
        for (offset, texture) in [0, self.pixels.size() / 2].into_iter().zip(textures) {
            let bytes_per_row = Some(row_bytes(self.size));
            let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row, rows_per_image: None };
            let destination = wgpu::TexelCopyBufferInfo { buffer: &self.pixels, layout };
            encoder.commands().copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        }
    }
}

pub fn target_of(layer: &Layer) -> Target {
    if matches!(layer.style, Style::Volume | Style::Surface) { Target::Rays } else { Target::Opaque }
}

impl Renderer {
    pub(super) fn solid(&mut self, encoder: &mut Encoder, canvas: &Canvas, paints: &[Paint<'_>]) -> Result<Draw> {
        let detail = canvas.detail.min((MOST_PIXELS / canvas.rect[1].element_product()).sqrt());
        let (gpu, size) = (encoder.gpu().clone(), (canvas.rect[1] * detail).round().as_uvec2().max(UVec2::ONE));
        let stage = self.stage.take().filter(|stage| stage.size == size).unwrap_or_else(|| Stage::new(&gpu, size));
        self.stage = Some(stage.clone());
        let pixels_per_point = canvas.pixels_per_point * detail;
        let offscreen = Canvas { rect: [Vec2::ZERO, size.as_vec2()], screen: size, pixels_per_point, ..*canvas };
        let (rays, opaque): (Vec<_>, Vec<_>) = paints.iter().partition(|paint| target_of(paint.layer) == Target::Rays);
        let draws = opaque.into_iter().map(|paint| self.layer(paint, &offscreen, Target::Opaque));
        stage.draw_opaque(encoder, &draws.collect::<Result<Vec<_>>>()?);
        for paint in rays {
            let kernel = gpu.kernel("Rays", &pipeline::layer_shader(paint.layer, Target::Rays), "march")?;
            let drawing = Drawing::new(paint.layer, &offscreen, paint.range, paint.color);
            let groups = [size.x.div_ceil(RAY_GROUP), size.y.div_ceil(RAY_GROUP), 1];
            encoder.dispatch_on(&kernel, bytemuck::bytes_of(&drawing), &[&stage.pixels], &paint.buffers, groups);
        }
        let (rect, screen) = ((canvas.rect[0], canvas.rect[1]).into(), canvas.screen.as_vec2());
        let half = (0.5 * size.as_vec2(), Vec2::ZERO).into();
        let placing = Drawing { rect, screen, half, count: 1, ..bytemuck::Zeroable::zeroed() };
        let shader = pipeline::shader("render/show", self.screen);
        self.pipelines.draw(shader, self.screen, &placing, &[stage.pixels], &Vec::new())
    }
}
