//! Render pipelines that bind the solvers' own buffers. Nothing is copied on the way to the screen.

mod camera;
mod colormap;
mod drawing;
mod pipeline;
mod solid;

use glam::{DVec2, DVec3, UVec2, Vec2, Vec4};

use crate::error::Result;
use crate::gpu::{Bindings, Encoder, Gpu};
use crate::solvers::Layer;
pub use camera::{Camera, corners};
pub use colormap::ColorMap;
use drawing::Drawing;
use pipeline::{Pipelines, Target};

/// Where hue shows phase, brightness is the density to this power.
pub const BRIGHTNESS_POWER: f32 = 0.7;

/// A scene's choices about how its views are drawn.
#[derive(Clone, Copy)]
pub struct Look {
    pub boost: f32,
    pub camera: DVec2,
    pub slices: DVec3,
    pub level: f32,
}

#[derive(Clone, Copy)]
pub enum Projection {
    /// The coordinates at the bottom left and top right corners.
    Flat([DVec2; 2]),
    Solid(Camera),
}

/// Where and how a panel's layers are drawn.
#[derive(Clone, Copy)]
pub struct Canvas {
    /// The top left corner and the size, in pixels.
    pub rect: [Vec2; 2],
    pub screen: UVec2,
    pub pixels_per_point: f32,
    /// The share of the full resolution at which a solid is drawn. Its square is the share of the particles.
    pub detail: f32,
    pub projection: Projection,
    pub look: Look,
    pub dark: bool,
}

/// A layer with what it is to be drawn from.
pub struct Paint<'a> {
    pub layer: &'a Layer,
    pub buffers: Bindings,
    /// The values at the two ends of the colour map, or of the vertical axis.
    pub range: [f64; 2],
    /// For curves, points, arrows and outlines.
    pub color: Vec4,
}

/// One draw call, complete with what it binds.
pub struct Draw {
    pipeline: wgpu::RenderPipeline,
    groups: [wgpu::BindGroup; 3],
    instances: u32,
}

impl Draw {
    /// The pass's viewport must be the whole screen.
    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        for (index, group) in (0..).zip(&self.groups) {
            pass.set_bind_group(index, group, &[]);
        }
        pass.draw(0..4, 0..self.instances);
    }
}

pub struct Renderer {
    pipelines: Pipelines,
    screen: Target,
    stage: Option<solid::Stage>,
}

impl Renderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self { pipelines: Pipelines::new(gpu), screen: Target::Screen(format), stage: None }
    }

    /// The calls that put a panel on the screen. A solid is first drawn off screen, through `encoder`.
    pub fn panel(&mut self, encoder: &mut Encoder, canvas: &Canvas, paints: &[Paint<'_>]) -> Result<Vec<Draw>> {
        match canvas.projection {
            Projection::Flat(_) => paints.iter().map(|paint| self.layer(paint, canvas, self.screen)).collect(),
            Projection::Solid(_) => Ok(vec![self.solid(encoder, canvas, paints)?]),
        }
    }

    fn layer(&mut self, paint: &Paint<'_>, canvas: &Canvas, target: Target) -> Result<Draw> {
        let drawing = Drawing::new(paint.layer, canvas, paint.range, paint.color);
        self.pipelines.draw(pipeline::layer_shader(paint.layer, target), target, &drawing, &[], &paint.buffers)
    }

    /// Every shader that drawing the panel needs.
    #[cfg(test)]
    pub fn shaders(panel: &crate::solvers::Panel, format: wgpu::TextureFormat) -> Vec<crate::gpu::Shader> {
        let (screen, is_solid) = (Target::Screen(format), matches!(panel.space, crate::solvers::Space::Solid(_)));
        let target = |layer: &Layer| if is_solid { solid::target_of(layer) } else { screen };
        let layers = panel.layers.iter().map(|layer| pipeline::layer_shader(layer, target(layer)));
        layers.chain([pipeline::shader("render/show", screen)]).collect()
    }
}
