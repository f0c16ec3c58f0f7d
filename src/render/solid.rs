//! A 3D panel, drawn off screen at whatever resolution can be afforded.
//! Slices and particles go first and leave their depth; rays through fog and surfaces then stop there.

use glam::{UVec2, Vec2};

use super::drawing::Drawing;
use super::pipeline::{self, DEPTH_FORMAT, STAGE_FORMAT, Target};
use super::{Canvas, Draw, Paint, Renderer};
use crate::error::Result;
use crate::gpu::{Encoder, Gpu};
use crate::solvers::{Layer, Style};

#[derive(Clone)]
pub struct Stage {
    size: UVec2,
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Stage {
    fn new(gpu: &Gpu, size: UVec2) -> Self {
        let texture = |format| {
            let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("3D view"),
                size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        Self { size, color: texture(STAGE_FORMAT), depth: texture(DEPTH_FORMAT) }
    }

    fn record(&self, encoder: &mut Encoder, target: Target, draws: &[Draw]) {
        let is_first = target == Target::Opaque;
        let load = if is_first { wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT) } else { wgpu::LoadOp::Load };
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
        let mut pass = encoder.commands().begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            depth_stencil_attachment: is_first.then_some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        });
        draws.iter().for_each(|draw| draw.record(&mut pass));
    }
}

pub fn target_of(layer: &Layer) -> Target {
    if matches!(layer.style, Style::Volume | Style::Surface) { Target::Rays } else { Target::Opaque }
}

impl Renderer {
    pub(super) fn solid(&mut self, encoder: &mut Encoder, canvas: &Canvas, paints: &[Paint<'_>]) -> Result<Draw> {
        let size = (canvas.rect[1] * canvas.detail).round().as_uvec2().max(UVec2::ONE);
        let stage = self
            .stage
            .take()
            .filter(|stage| stage.size == size)
            .unwrap_or_else(|| Stage::new(&self.pipelines.gpu, size));
        self.stage = Some(stage.clone());
        let pixels_per_point = canvas.pixels_per_point * canvas.detail;
        let offscreen = Canvas { rect: [Vec2::ZERO, size.as_vec2()], screen: size, pixels_per_point, ..*canvas };
        for (target, depth) in [(Target::Opaque, None), (Target::Rays, Some(&stage.depth))] {
            let own = paints.iter().filter(|paint| target_of(paint.layer) == target);
            let draws = own.map(|paint| self.layer(paint, &offscreen, target, depth)).collect::<Result<Vec<_>>>()?;
            stage.record(encoder, target, &draws);
        }
        let (rect, screen) = ((canvas.rect[0], canvas.rect[1]).into(), canvas.screen.as_vec2());
        let placing = Drawing { rect, screen, count: 1, ..bytemuck::Zeroable::zeroed() };
        self.pipelines.draw(
            pipeline::shader("render/show", self.screen),
            self.screen,
            &placing,
            Some(&stage.color),
            &[],
        )
    }
}
