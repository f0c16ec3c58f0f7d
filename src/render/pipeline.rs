//! Which shader draws what, and the pipelines made from them.

use std::collections::hash_map::{Entry, HashMap};

use super::colormap::BRIGHTNESS_POWER;
use super::drawing::{Drawing, MAP_COLORS};
use super::texture::{COLOR_FORMAT, ROW_PIXELS};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Gpu, GroupLayout, Shader};
use crate::ops::{FieldKind, GpuLattice};
use crate::solvers::{Layer, Style};

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// The side of the square of pixels whose rays one workgroup follows.
pub const RAY_GROUP: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    Screen(wgpu::TextureFormat),
    /// A solid's first pass, which leaves its depth.
    Opaque,
    /// Its second, whose rays stop at that depth.
    Rays,
}

pub fn shader(file: &'static str, target: Target) -> Shader {
    let shader = Shader::new(file).structure::<Drawing>().structure::<GpuLattice>();
    let shader = shader.flag("LINEAR_TARGET", matches!(target, Target::Screen(format) if format.is_srgb()));
    shader
        .flag("SOLID", target == Target::Opaque)
        .constant("ROW_PIXELS", ROW_PIXELS)
        .constant("RAY_GROUP", RAY_GROUP)
        .constant("MAP_COLORS", MAP_COLORS)
        .constant("BRIGHTNESS_POWER", BRIGHTNESS_POWER)
}

pub fn layer_shader(layer: &Layer, target: Target) -> Shader {
    let (file, style) = match layer.style {
        Style::Image | Style::Slices => ("render/image", ""),
        Style::Curve(_) | Style::Backdrop | Style::Level | Style::Spread => ("render/curve", ""),
        Style::Relief => ("render/block", ""),
        Style::Fibres => ("render/block", "FIBRES"),
        Style::Points(_) | Style::Hits => ("render/points", ""),
        Style::Dots(_) => ("render/points", "MARKERS"),
        Style::Particles => ("render/points", "COLORED"),
        Style::Trails => ("render/trails", ""),
        Style::Lines(_) => ("render/trails", "PLAIN"),
        Style::Crests => ("render/image", "CRESTS"),
        Style::Contours => ("render/image", "CONTOURS"),
        Style::Charge => ("render/image", "CHARGE"),
        Style::Filings => ("render/filings", ""),
        Style::Arrows => ("render/arrows", ""),
        Style::FieldLines => unreachable!("field lines have shaders of their own"),
        Style::Volume => ("render/rays", "FOG"),
        Style::Surface => ("render/rays", ""),
    };
    let kind = match layer.field.kind {
        _ if matches!(layer.style, Style::Crests | Style::Contours | Style::Charge) => "",
        FieldKind::Color => "COLOR",
        FieldKind::Phase => "PHASE",
        FieldKind::Complex => "COMPLEX",
        FieldKind::Matter => "MATTER",
        _ => "REAL",
    };
    layer.field.read_by(shader(file, target).flag(kind, true).flag(style, true))
}

/// One draw call, complete with what it binds.
pub struct Draw {
    pipeline: wgpu::RenderPipeline,
    groups: [wgpu::BindGroup; 3],
    instances: u32,
    /// Holds the call's arguments, if the GPU has counted the instances.
    arguments: Option<Buffer>,
}

impl Draw {
    pub(super) fn counted_by(self, arguments: Buffer) -> Self {
        Self { arguments: Some(arguments), ..self }
    }

    /// The pass's viewport must be the whole screen.
    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        for (index, group) in (0..).zip(&self.groups) {
            pass.set_bind_group(index, group, &[]);
        }
        match &self.arguments {
            Some(arguments) => pass.draw_indirect(arguments, 0),
            None => pass.draw(0..4, 0..self.instances),
        }
    }
}

type Compiled = (wgpu::RenderPipeline, [GroupLayout; 3]);

pub struct Pipelines {
    gpu: Gpu,
    compiled: HashMap<(Shader, Target), Compiled>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), compiled: HashMap::new() }
    }

    /// `buffers` holds those of the shader and of the field that it reads.
    pub fn draw(&mut self, shader: Shader, target: Target, drawing: &Drawing, buffers: &Bindings) -> Result<Draw> {
        let (pipeline, [parameters, own, field]) = match self.compiled.entry((shader, target)) {
            Entry::Occupied(found) => found.into_mut(),
            Entry::Vacant(place) => {
                let built = self.gpu.guard(|| compile(&self.gpu, &place.key().0, target))?;
                place.insert(built)
            }
        };
        let device = &self.gpu.device;
        let drawn = [("drawing", self.gpu.upload("drawing", &[*drawing]))];
        let groups = [parameters.bind(device, &drawn)?, own.bind(device, buffers)?, field.bind(device, buffers)?];
        Ok(Draw { pipeline: pipeline.clone(), groups, instances: drawing.instances(), arguments: None })
    }
}

fn compile(gpu: &Gpu, shader: &Shader, target: Target) -> Result<Compiled> {
    let program = gpu.program(shader, wgpu::ShaderStages::VERTEX_FRAGMENT)?;
    let module = &program.module;
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let format = if let Target::Screen(format) = target { format } else { COLOR_FORMAT };
    let targets = &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })];
    let depth_stencil = (target == Target::Opaque).then(|| wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(true),
        depth_compare: Some(wgpu::CompareFunction::LessEqual),
        stencil: Default::default(),
        bias: Default::default(),
    });
    let options = wgpu::PipelineCompilationOptions::default();
    let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(&shader.name()),
        layout: Some(&program.layout),
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: options.clone(), buffers: &[] },
        fragment: Some(wgpu::FragmentState { module, entry_point: None, compilation_options: options, targets }),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    Ok((pipeline, program.groups))
}
