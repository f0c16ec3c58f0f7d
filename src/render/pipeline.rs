//! Which shader draws what, and the pipelines made from them.

use std::collections::HashMap;

use super::drawing::{Drawing, MAP_COLORS};
use super::{BRIGHTNESS_POWER, Draw};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Gpu, GroupLayout, Shader};
use crate::ops::{FieldKind, GpuLattice};
use crate::solvers::{Layer, Style};

pub const STAGE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// A texture is copied in rows of a multiple of this.
pub const ROW_PIXELS: u32 = wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / 4;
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
        Style::Curve(_) => ("render/curve", ""),
        Style::Points(_) => ("render/points", ""),
        Style::Dots(_) => ("render/points", "MARKERS"),
        Style::Particles => ("render/points", "COLORED"),
        Style::Trails => ("render/trails", ""),
        Style::Arrows => ("render/arrows", ""),
        Style::Volume => ("render/rays", "FOG"),
        Style::Surface => ("render/rays", ""),
    };
    let kind = match layer.field.kind {
        FieldKind::Phase => "PHASE",
        FieldKind::Complex => "COMPLEX",
        FieldKind::Matter => "MATTER",
        _ => "REAL",
    };
    layer.field.read_by(shader(file, target).flag(kind, true).flag(style, true))
}

type Compiled = (wgpu::RenderPipeline, [GroupLayout; 3]);

pub struct Pipelines {
    pub gpu: Gpu,
    compiled: HashMap<(Shader, Target), Compiled>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), compiled: HashMap::new() }
    }

    /// Binds `drawing` as group 0, the shader's own buffers as group 1, and a field's buffers as group 2.
    pub fn draw(
        &mut self,
        shader: Shader,
        target: Target,
        drawing: &Drawing,
        buffers: &[Buffer],
        field_buffers: &Bindings,
    ) -> Result<Draw> {
        let key = (shader, target);
        let (pipeline, [parameters, own, field]) = match self.compiled.get(&key) {
            Some(found) => found.clone(),
            None => {
                let built = self.gpu.guard(|| self.compile(&key.0, target))?;
                self.compiled.entry(key).or_insert(built).clone()
            }
        };
        let groups = [
            parameters.bind(&self.gpu.device, &[self.gpu.upload("drawing", &[*drawing])])?,
            own.bind(&self.gpu.device, buffers)?,
            field.bind(&self.gpu.device, field_buffers)?,
        ];
        Ok(Draw { pipeline, groups, instances: drawing.instances() })
    }

    fn compile(&self, shader: &Shader, target: Target) -> Result<Compiled> {
        let program = self.gpu.program(shader, wgpu::ShaderStages::VERTEX_FRAGMENT)?;
        let (module, blend) = (&program.module, Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING));
        let format = if let Target::Screen(format) = target { format } else { STAGE_FORMAT };
        let targets = &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })];
        let depth_stencil = (target == Target::Opaque).then(|| wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::LessEqual),
            stencil: Default::default(),
            bias: Default::default(),
        });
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
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Ok((pipeline, program.groups))
    }
}
