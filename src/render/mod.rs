//! Render pipelines that bind the solvers' own buffers. Nothing is copied on the way to the screen.

mod camera;
mod canvas;
mod colormap;
mod drawing;
mod field_lines;
mod pipeline;
mod solid;
pub mod texture;

use itertools::Itertools;

use crate::error::Result;
use crate::gpu::{Encoder, Gpu};
use crate::solvers::{Role, Style};
pub use camera::Camera;
pub use canvas::{Canvas, Look, Paint, Projection};
pub use colormap::{BRIGHTNESS_POWER, ColorMap, seen_hue};
use drawing::Drawing;
pub use pipeline::Draw;
use pipeline::{Pipelines, Target};

pub struct Renderer {
    pipelines: Pipelines,
    screen: Target,
    tracer: field_lines::Tracer,
    framebuffer: Option<solid::Framebuffer>,
    /// Spares tests of the layout the rays and field lines, which a software adapter is slow at.
    #[cfg(test)]
    pub draws_nothing: bool,
}

impl Renderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            pipelines: Pipelines::new(gpu),
            screen: Target::Screen(format),
            tracer: Default::default(),
            framebuffer: None,
            #[cfg(test)]
            draws_nothing: false,
        }
    }

    /// The calls that put a panel on the screen. A solid is first drawn off screen, through `encoder`.
    pub fn panel(&mut self, encoder: &mut Encoder, canvas: &Canvas, paints: &[Paint<'_>]) -> Result<Vec<Draw>> {
        match canvas.projection {
            #[cfg(test)]
            _ if self.draws_nothing => Ok(Vec::new()),
            Projection::Flat(_) => {
                let behind = paints.iter().filter(|paint| paint.layer.style == Style::Backdrop);
                let in_front = paints.iter().filter(|paint| paint.layer.style.role() != Role::Backdrop);
                behind
                    .chain(in_front)
                    .map(|paint| self.layer(encoder, paint, canvas, self.screen))
                    .flatten_ok()
                    .collect()
            }
            Projection::Solid(_) => Ok(vec![self.solid(encoder, canvas, paints)?]),
        }
    }

    fn layer(
        &mut self,
        encoder: &mut Encoder,
        paint: &Paint<'_>,
        canvas: &Canvas,
        target: Target,
    ) -> Result<Vec<Draw>> {
        if paint.layer.style == Style::FieldLines {
            return self.field_lines(encoder, paint, canvas, target);
        }
        let drawing = Drawing::new(paint.layer, canvas, paint.range, paint.color);
        Ok(vec![self.pipelines.draw(pipeline::layer_shader(paint.layer, target), target, &drawing, &paint.buffers)?])
    }

    /// Every shader that drawing the panel needs.
    #[cfg(test)]
    pub fn shaders(panel: &crate::solvers::Panel, format: wgpu::TextureFormat) -> Vec<crate::gpu::Shader> {
        let screen = Target::Screen(format);
        let is_solid = matches!(panel.space, crate::solvers::Space::Solid(_));
        let target = |layer| if is_solid { solid::target_of(layer) } else { screen };
        let layers = panel.layers.iter().flat_map(|layer| match layer.style {
            Style::FieldLines => field_lines::tracing_shaders(&layer.field)
                .into_iter()
                .chain([field_lines::drawing_shader(target(layer))])
                .collect(),
            _ => vec![pipeline::layer_shader(layer, target(layer))],
        });
        layers.chain([pipeline::shader("render/show", screen)]).collect()
    }
}
