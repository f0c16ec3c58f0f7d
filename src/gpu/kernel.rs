//! Compiled shaders. Binding layouts are read from the WGSL itself, so they are never listed twice.

use std::time::{Duration, Instant};

use wgpu::naga::{AddressSpace, ImageClass, StorageAccess, TypeInner};
use wgpu::{BindGroup, BindGroupLayout, BufferBindingType, ShaderStages};

use super::{Buffer, Gpu, Shader, lock};
use crate::error::Result;

/// Compiled variants are kept for restarts and revisits, up to this many.
const MOST_CACHED: usize = 512;

/// A shader module with the layouts of its three groups.
pub struct Program {
    pub module: wgpu::ShaderModule,
    pub layout: wgpu::PipelineLayout,
    pub groups: [BindGroupLayout; 3],
}

#[derive(Clone)]
pub struct Kernel {
    /// Its row in the timing panel. Kernels may share one.
    pub(super) label: &'static str,
    pub(super) pipeline: wgpu::ComputePipeline,
    pub(super) groups: [BindGroupLayout; 3],
}

impl Gpu {
    /// Compiles one entry point, or finds it compiled.
    pub(crate) fn kernel(&self, label: &'static str, shader: &Shader, entry: &'static str) -> Result<Kernel> {
        let key = (shader.clone(), entry);
        if let Some(kernel) = lock(&self.shared.kernels).get(&key) {
            return Ok(Kernel { label, ..kernel.clone() });
        }
        let started = Instant::now();
        let kernel = self.guard(|| {
            let program = self.program(shader, ShaderStages::COMPUTE)?;
            let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(label),
                layout: Some(&program.layout),
                module: &program.module,
                entry_point: Some(entry),
                // Every kernel writes its workgroup memory before reading it.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            });
            Ok(Kernel { label, pipeline, groups: program.groups })
        })?;
        *lock(&self.shared.compiling) += started.elapsed();
        let mut kernels = lock(&self.shared.kernels);
        if kernels.len() >= MOST_CACHED {
            kernels.clear();
        }
        kernels.insert(key, kernel.clone());
        Ok(kernel)
    }

    /// The time that has gone into compiling kernels so far.
    pub(crate) fn compiling(&self) -> Duration {
        *lock(&self.shared.compiling)
    }

    pub(crate) fn program(&self, shader: &Shader, stages: ShaderStages) -> Result<Program> {
        let source = shader.source()?;
        let parsed = shader.parse(&source)?;
        let groups = [0, 1, 2].map(|group| {
            if group == 0 && stages == ShaderStages::COMPUTE {
                return self.shared.parameters.layout.clone();
            }
            let entries: Vec<_> = (parsed.global_variables.iter())
                .filter_map(|(_, global)| {
                    let binding = global.binding.as_ref().filter(|binding| binding.group == group)?.binding;
                    let buffer =
                        |ty| wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
                    let texture = |sample_type| wgpu::BindingType::Texture {
                        sample_type,
                        view_dimension: wgpu::TextureViewDimension::D2,
                        multisampled: false,
                    };
                    let ty = match (global.space, &parsed.types[global.ty].inner) {
                        (AddressSpace::Storage { access }, _) => {
                            buffer(BufferBindingType::Storage { read_only: !access.contains(StorageAccess::STORE) })
                        }
                        (_, TypeInner::Image { class: ImageClass::Depth { .. }, .. }) => {
                            texture(wgpu::TextureSampleType::Depth)
                        }
                        (_, TypeInner::Image { .. }) => texture(wgpu::TextureSampleType::Float { filterable: false }),
                        _ => buffer(BufferBindingType::Uniform),
                    };
                    Some(wgpu::BindGroupLayoutEntry { binding, visibility: stages, ty, count: None })
                })
                .collect();
            self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        });
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups.each_ref().map(Some),
            immediate_size: 0,
        });
        let (label, source) = (shader.name(), wgpu::ShaderSource::Wgsl(source.into()));
        let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&label), source });
        Ok(Program { module, layout, groups })
    }

    /// Binds whole buffers to bindings 0, 1, 2 and so on.
    pub(crate) fn bind(&self, layout: &BindGroupLayout, buffers: &[Buffer]) -> BindGroup {
        let entry = |(binding, buffer)| wgpu::BindGroupEntry { binding, resource: Buffer::as_entire_binding(buffer) };
        let entries: Vec<_> = (0..).zip(buffers).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}
