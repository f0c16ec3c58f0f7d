//! Render pipelines that bind the solvers' own buffers. Nothing is copied on the way to the screen.

mod colormap;

use std::collections::HashMap;

use glam::{DVec2, IVec4, UVec2, Vec2, Vec4};

use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Buffer, Gpu, Shader};
use crate::ops::{FieldKind, GpuLattice};
use crate::solvers::{Layer, Style};
pub use colormap::ColorMap;

/// Odd, so that a diverging map has an entry at zero.
const MAP_COLORS: usize = 61;
/// Where hue shows phase, brightness is the density to this power.
pub const BRIGHTNESS_POWER: f32 = 0.7;
/// Past these counts, a layer draws every so-manyth segment or point.
const MOST_SEGMENTS: u32 = 16_384;
const MOST_POINTS: u32 = 2_000_000;

gpu_struct! {
    struct Drawing {
        lattice: GpuLattice,
        node: IVec4,
        /// The panel's top left corner and its size, in pixels.
        rect: Vec4,
        /// Its bottom left corner and its size: in nodes from `node`, or for points in their own coordinates.
        window: Vec4,
        color: Vec4,
        /// The boost, its inverse hyperbolic sine, and where zero lies in the colour map.
        bend: Vec4,
        screen: Vec2,
        range: Vec2,
        size: f32,
        stride: u32,
        count: u32,
        fills: u32,
        map: [Vec4; MAP_COLORS],
    }
}

/// Where and how a panel's layers are drawn.
pub struct Canvas {
    /// The top left corner and the size, in pixels.
    pub rect: [Vec2; 2],
    pub screen: UVec2,
    pub pixels_per_point: f32,
    /// The coordinates at the bottom left and top right corners.
    pub window: [DVec2; 2],
    /// The values at the two ends of the colour map, or of the vertical axis.
    pub range: [f64; 2],
    pub boost: f32,
    pub dark: bool,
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
    gpu: Gpu,
    format: wgpu::TextureFormat,
    pipelines: HashMap<Shader, (wgpu::RenderPipeline, [wgpu::BindGroupLayout; 3])>,
}

impl Renderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self { gpu: gpu.clone(), format, pipelines: HashMap::new() }
    }

    pub fn shader(layer: &Layer, format: wgpu::TextureFormat) -> Shader {
        let file = match layer.style {
            Style::Image => "render/image",
            Style::Curve(_) => "render/curve",
            Style::Points(_) => "render/points",
        };
        let kind = match layer.field.kind {
            FieldKind::Phase => "PHASE",
            FieldKind::Complex => "COMPLEX",
            FieldKind::Matter => "MATTER",
            _ => "REAL",
        };
        let shader = Shader::new(file).flag(kind, true).flag("LINEAR_TARGET", format.is_srgb()).structure::<Drawing>();
        layer.field.read_by(shader.constant("MAP_COLORS", MAP_COLORS).constant("BRIGHTNESS_POWER", BRIGHTNESS_POWER))
    }

    /// `color` is that of a curve, of points, or of matter's outline.
    pub fn layer(&mut self, layer: &Layer, buffers: &[Buffer], canvas: &Canvas, color: Vec4) -> Result<Draw> {
        let (pipeline, layouts) = self.pipeline(Self::shader(layer, self.format))?;
        let (drawing, instances) = drawing(layer, canvas, color);
        let bound = [&[self.gpu.uniform(&drawing)], &[][..], buffers];
        Ok(Draw { pipeline, groups: [0, 1, 2].map(|group| self.gpu.bind(&layouts[group], bound[group])), instances })
    }

    fn pipeline(&mut self, shader: Shader) -> Result<(wgpu::RenderPipeline, [wgpu::BindGroupLayout; 3])> {
        if let Some(found) = self.pipelines.get(&shader) {
            return Ok(found.clone());
        }
        let built = self.gpu.guard(|| {
            let program = self.gpu.program(&shader, wgpu::ShaderStages::VERTEX_FRAGMENT)?;
            let (module, blend) = (&program.module, Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING));
            let targets =
                &[Some(wgpu::ColorTargetState { format: self.format, blend, write_mask: wgpu::ColorWrites::ALL })];
            let pipeline = self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(&shader.name()),
                layout: Some(&program.layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets,
                }),
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            });
            Ok((pipeline, program.groups))
        })?;
        Ok(self.pipelines.entry(shader).or_insert(built).clone())
    }
}

/// A layer's parameters, and how many instances it takes.
fn drawing(layer: &Layer, canvas: &Canvas, color: Vec4) -> (Drawing, u32) {
    let (lattice, kind) = (&layer.field.lattice, layer.field.kind);
    let window = |low: DVec2, size: DVec2| Vec4::from((low.as_vec2(), size.as_vec2()));
    let [low, high] = canvas.window.map(|corner| lattice.locate(corner.extend(0.0)).truncate());
    let map = ColorMap::for_field(kind, canvas.dark);
    let boost = canvas.boost.max(1e-2);
    let mut drawing = Drawing {
        lattice: lattice.for_gpu(),
        node: low.floor().as_ivec2().extend(0).extend(0),
        rect: (canvas.rect[0], canvas.rect[1]).into(),
        window: window(low - low.floor(), high - low),
        color,
        bend: Vec4::new(boost, boost.asinh(), if kind == FieldKind::Signed { 0.5 } else { 0.0 }, 0.0),
        screen: canvas.screen.as_vec2(),
        range: DVec2::from(canvas.range).as_vec2(),
        size: 1.2 * canvas.pixels_per_point,
        stride: 1,
        count: 1,
        fills: 0,
        map: std::array::from_fn(|entry| map.color(entry as f32 / (MAP_COLORS - 1) as f32).extend(1.0)),
    };
    match layer.style {
        Style::Image => {}
        Style::Curve(_) => {
            let segments = ((high.x.ceil() - low.x.floor()) as u32).max(1);
            drawing.stride = segments.div_ceil(MOST_SEGMENTS);
            drawing.count = segments.div_ceil(drawing.stride);
            drawing.fills = if matches!(kind, FieldKind::Magnitude | FieldKind::Complex) { drawing.count } else { 0 };
            drawing.size = 2.2 * canvas.pixels_per_point;
        }
        Style::Points(_) => {
            drawing.stride = lattice.counts.x.div_ceil(MOST_POINTS).max(1);
            drawing.count = lattice.counts.x / drawing.stride;
            drawing.window = window(canvas.window[0], canvas.window[1] - canvas.window[0]);
            // Dots shrink and then fade as they crowd, so that density shows instead of a solid patch.
            let room = canvas.rect[1].element_product() / drawing.count.max(1) as f32;
            drawing.size = (0.55 * room.sqrt()).clamp(1.5 * canvas.pixels_per_point, 4.0 * canvas.pixels_per_point);
            drawing.color.w = (0.2 * room / drawing.size.powi(2)).clamp(0.03, 0.85);
        }
    }
    (drawing, drawing.fills + drawing.count)
}
