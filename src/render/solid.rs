//! A 3D panel, drawn off screen at whatever resolution can be afforded.
//! Slices and particles go first and leave their depth; ray marching through fog and surfaces then stops there.
//! The rays are a compute pass, since a data-centre card runs fragment shaders on only a few of its cores.

use glam::{UVec2, Vec2};
use itertools::Itertools;

use super::drawing::Drawing;
use super::pipeline::{self, DEPTH_FORMAT, RAY_GROUP, Target};
use super::texture::{self, COLOR_FORMAT};
use super::{Canvas, Draw, Paint, Renderer};
use crate::error::Result;
use crate::gpu::{Buffer, Encoder, Gpu};
use crate::solvers::{Layer, Style};

/// With their depths, these fit WebGPU's default limit on a binding. A larger picture is enlarged from them.
const MOST_PIXELS: f32 = 15e6;

#[derive(Clone)]
pub struct Framebuffer {
    size: UVec2,
    color: wgpu::Texture,
    depth: wgpu::Texture,
    /// As `render/framebuffer.wgsl` lays them out.
    pixels: Buffer,
}

impl Framebuffer {
    fn new(gpu: &Gpu, size: UVec2) -> Self {
        let [color, depth] = [COLOR_FORMAT, DEPTH_FORMAT].map(|format| texture::attachment(gpu, size, format));
        Self { size, pixels: gpu.zeroed("3D view", 2 * texture::copy_size(&color)), color, depth }
    }

    /// Fills `pixels` with what these draw.
    fn draw_opaque(&self, encoder: &mut Encoder, draws: &[Draw]) {
        let [color, depth] = [&self.color, &self.depth].map(|texture| texture.create_view(&Default::default()));
        let mut pass = encoder.commands().begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[texture::cleared(&color)],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        draws.iter().for_each(|draw| draw.record(&mut pass));
        drop(pass);
        texture::copy(encoder.commands(), &self.color, &self.pixels, 0);
        texture::copy(encoder.commands(), &self.depth, &self.pixels, texture::copy_size(&self.color));
    }
}

pub fn target_of(layer: &Layer) -> Target {
    if matches!(layer.style, Style::Volume | Style::Surface) { Target::Rays } else { Target::Opaque }
}

impl Renderer {
    pub(super) fn solid(&mut self, encoder: &mut Encoder, canvas: &Canvas, paints: &[Paint<'_>]) -> Result<Draw> {
        let detail = canvas.detail.min((MOST_PIXELS / canvas.rect[1].element_product()).sqrt());
        let size = (canvas.rect[1] * detail).round().as_uvec2().max(UVec2::ONE);
        self.framebuffer.take_if(|framebuffer| framebuffer.size != size);
        let framebuffer = self.framebuffer.get_or_insert_with(|| Framebuffer::new(encoder.gpu(), size)).clone();
        let pixels_per_point = canvas.pixels_per_point * detail;
        let offscreen = Canvas { rect: [Vec2::ZERO, size.as_vec2()], screen: size, pixels_per_point, ..*canvas };
        let (rays, opaque): (Vec<_>, Vec<_>) = paints.iter().partition(|paint| target_of(paint.layer) == Target::Rays);
        let draws = opaque.into_iter().map(|paint| self.layer(encoder, paint, &offscreen, Target::Opaque));
        let draws = draws.flatten_ok().collect::<Result<Vec<_>>>()?;
        framebuffer.draw_opaque(encoder, &draws);
        let own = vec![("framebuffer", framebuffer.pixels)];
        for paint in rays {
            let kernel = encoder.gpu().kernel("Rays", &pipeline::layer_shader(paint.layer, Target::Rays), "march")?;
            let drawing = Drawing::new(paint.layer, &offscreen, paint.range, paint.color);
            let groups = [size.x.div_ceil(RAY_GROUP), size.y.div_ceil(RAY_GROUP), 1];
            encoder.dispatch_on(&kernel, bytemuck::bytes_of(&drawing), &own, &paint.buffers, groups);
        }
        let rect = (canvas.rect[0], canvas.rect[1]).into();
        let half = (0.5 * size.as_vec2(), Vec2::ZERO).into();
        let placing = Drawing { rect, screen: canvas.screen.as_vec2(), half, count: 1, ..bytemuck::Zeroable::zeroed() };
        let shader = pipeline::shader("render/show", self.screen);
        self.pipelines.draw(shader, self.screen, &placing, &own)
    }
}
