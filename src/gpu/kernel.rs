//! Compiled shaders.

use std::sync::atomic::Ordering;
use std::time::Duration;

use wgpu::ShaderStages;

use super::binding::GroupLayout;
use super::compiler::Pipeline;
use super::faults::{guard, lock};
use super::{Gpu, Shader};
use crate::error::Result;

/// Compiled variants are kept for restarts and revisits, up to this many.
const MOST_CACHED: usize = 512;

/// A shader module with the layouts of its three groups.
pub struct Program {
    pub module: wgpu::ShaderModule,
    pub layout: wgpu::PipelineLayout,
    pub groups: [GroupLayout; 3],
}

impl Program {
    fn new(device: &wgpu::Device, name: &str, source: String, groups: [GroupLayout; 3]) -> Self {
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups.each_ref().map(|group| Some(&group.raw)),
            immediate_size: 0,
        });
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(name), source });
        Self { module, layout, groups }
    }
}

#[derive(Clone)]
pub struct Kernel {
    /// Its row in the timing panel. Kernels may share one.
    pub(super) label: &'static str,
    pub(super) pipeline: Pipeline,
    pub(super) groups: [GroupLayout; 3],
}

impl Gpu {
    /// Starts compiling one entry point, or finds it compiled. Its first dispatch waits for it.
    pub(crate) fn kernel(&self, label: &'static str, shader: &Shader, entry: &'static str) -> Result<Kernel> {
        let key = (shader.clone(), entry);
        if let Some(kernel) = lock(&self.shared.kernels).get(&key) {
            return Ok(Kernel { label, ..kernel.clone() });
        }
        let (source, groups) = self.guard(|| self.lay_out(shader, ShaderStages::COMPUTE))?;
        let (device, name, layouts) = (self.device.clone(), shader.name(), groups.clone());
        let cache = lock(&self.shared.cache).pipelines.clone();
        let compile = move || {
            guard(&device, || {
                let program = Program::new(&device, &name, source, layouts);
                Ok(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: Some(label),
                    layout: Some(&program.layout),
                    module: &program.module,
                    entry_point: Some(entry),
                    // Every kernel writes its workgroup memory before reading it.
                    compilation_options: wgpu::PipelineCompilationOptions {
                        zero_initialize_workgroup_memory: false,
                        ..Default::default()
                    },
                    cache: cache.as_ref(),
                }))
            })
        };
        let kernel = Kernel { label, pipeline: self.shared.compiler.start(compile), groups };
        let mut kernels = lock(&self.shared.kernels);
        if kernels.len() >= MOST_CACHED {
            kernels.clear();
        }
        kernels.insert(key, kernel.clone());
        Ok(kernel)
    }

    /// Hands the compiling of kernels to `execute`, for as long as it says that it has taken the work.
    pub(crate) fn compile_in(&self, execute: impl Fn(Box<dyn FnOnce() + Send>) -> bool + Send + 'static) {
        *lock(&self.shared.compiler.executor) = Some(Box::new(execute));
    }

    /// How many kernels it has set about compiling.
    pub(crate) fn compilations(&self) -> u64 {
        self.shared.compiler.count.load(Ordering::Relaxed)
    }

    /// Whether a dispatch might have to wait for its kernel.
    pub(crate) fn is_compiling(&self) -> bool {
        self.shared.compiler.is_busy()
    }

    /// The time that dispatches have spent waiting for their kernels so far.
    pub(crate) fn compiling(&self) -> Duration {
        self.shared.compiler.waited()
    }

    pub(crate) fn program(&self, shader: &Shader, stages: ShaderStages) -> Result<Program> {
        let (source, groups) = self.lay_out(shader, stages)?;
        Ok(Program::new(&self.device, &shader.name(), source, groups))
    }

    /// The shader's text, and the layouts of its groups.
    fn lay_out(&self, shader: &Shader, stages: ShaderStages) -> Result<(String, [GroupLayout; 3])> {
        let source = shader.source()?;
        let parsed = shader.parse(&source)?;
        let mut groups = [0, 1, 2].map(|group| GroupLayout::reflect(&self.device, &parsed, group, stages));
        if stages == ShaderStages::COMPUTE {
            groups[0].raw = self.shared.parameters.layout.clone();
        }
        Ok((source, groups))
    }
}
