//! The kernel that advances ψ, and how it cuts the grid into overlapping tiles.

use glam::{UVec2, Vec3Swizzles};

use super::model::{Medium, Model};
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader, spread};
use crate::ops::GpuLattice;

/// Invocations along x and y. Each holds eight nodes, so that a plane's tile nearly fills 16 KiB.
const LINE_THREADS: UVec2 = UVec2::new(128, 1);
const PLANE_THREADS: UVec2 = UVec2::new(12, 20);
/// On a line the halo is cheap, so one dispatch takes several steps.
const LINE_STEPS: u32 = 8;

gpu_struct! {
    struct Stepping {
        medium: Medium,
        tiles: UVec2,
        time_step: f32,
        stages: u32,
        /// In imaginary time, what the sum of |ψ|² over the nodes is first scaled to.
        norm_sum: f32,
        padding: u32,
        more_padding: UVec2,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    RealTime,
    ImaginaryTime,
}

impl Motion {
    fn stages(self) -> u32 {
        if self == Motion::RealTime { 4 } else { 1 }
    }
}

pub struct Tiling {
    motion: Motion,
    plane: bool,
    fourth_order: bool,
    threads: UVec2,
    /// The same however few steps a dispatch takes, so that grouping cannot move a node to another tile.
    halo: UVec2,
    most_steps: u32,
    tiles: UVec2,
}

impl Tiling {
    pub fn new(model: &Model, motion: Motion) -> Self {
        let plane = model.grid.axes == 2;
        let (threads, block) = if plane { (PLANE_THREADS, UVec2::new(4, 2)) } else { (LINE_THREADS, UVec2::new(8, 1)) };
        let most_steps = if plane || motion == Motion::ImaginaryTime { 1 } else { LINE_STEPS };
        let reach = if model.fourth_order { 2 } else { 1 };
        let halo = UVec2::new(1, plane.into()) * reach * motion.stages() * most_steps;
        let core = threads * block - 2 * halo;
        let rim = UVec2::from_array([0, 1].map(|axis| u32::from(!model.grid.is_periodic(axis))));
        let tiles = (model.lattice.counts.xy() - 2 * rim + core - 1) / core;
        Self { motion, plane, fourth_order: model.fourth_order, threads, halo, most_steps, tiles }
    }

    pub fn shader(&self) -> Shader {
        Shader::new("nlse/step")
            .structure::<GpuLattice>()
            .structure::<Medium>()
            .structure::<Stepping>()
            .flag("PLANE", self.plane)
            .flag("FOURTH_ORDER", self.fourth_order)
            .flag("RELAX", self.motion == Motion::ImaginaryTime)
            .constant("COLUMNS", self.threads.x)
            .constant("ROWS", self.threads.y)
            .constant("HALO", format!("vec2i({}, {})", self.halo.x, self.halo.y))
    }
}

pub struct Stepper {
    kernel: Kernel,
    tiling: Tiling,
    medium: Medium,
}

impl Stepper {
    pub fn new(gpu: &Gpu, model: &Model, motion: Motion) -> Result<Self> {
        let tiling = Tiling::new(model, motion);
        let label = if motion == Motion::RealTime { "Wave function" } else { "Relaxation" };
        Ok(Self { kernel: gpu.kernel(label, &tiling.shader(), "advance")?, tiling, medium: model.medium() })
    }

    /// Encodes one dispatch of up to `steps` steps, and returns how many it takes.
    /// `buffers` are those of `step.wgsl`. Only imaginary time uses `norm_sum`.
    pub fn encode(&self, encoder: &mut Encoder, buffers: &[&Buffer], time_step: f64, steps: u64, norm_sum: f64) -> u64 {
        let Tiling { tiles, most_steps, motion, .. } = self.tiling;
        let steps = steps.min(most_steps.into());
        let stepping = Stepping {
            medium: self.medium,
            tiles,
            time_step: time_step as f32,
            stages: steps as u32 * motion.stages(),
            norm_sum: norm_sum as f32,
            ..bytemuck::Zeroable::zeroed()
        };
        encoder.dispatch(&self.kernel, &stepping, buffers, spread(tiles.as_u64vec2().element_product()));
        steps
    }
}
