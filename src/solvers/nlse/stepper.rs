//! The kernel that advances ψ, and how it cuts the grid into overlapping tiles.

use glam::{UVec2, Vec3Swizzles};

use super::model::{Medium, Model};
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader, spread};
use crate::ops::GpuLattice;

/// Invocations along x and y. Each holds eight nodes, so that a plane's tile fills 16 KiB.
const LINE_THREADS: UVec2 = UVec2::new(128, 1);
const PLANE_THREADS: UVec2 = UVec2::new(12, 21);
/// On a line the halo is cheap, so one dispatch takes several steps.
const LINE_STEPS: u32 = 8;

gpu_struct! {
    /// Rates and the time step are in the unit of `stencil.wgsl`.
    struct Stepping {
        medium: Medium,
        tiles: UVec2,
        steps: u32,
        time_step: f32,
        s: f32,
        y_weight: f32,
        /// Turns the potential into that unit.
        per_unit: f32,
        /// In imaginary time, what the sum of |ψ|² over the nodes is first scaled to.
        norm_sum: f32,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    RealTime,
    ImaginaryTime,
}

pub struct Tiling {
    motion: Motion,
    plane: bool,
    fourth_order: bool,
    /// Whether any axis has edges.
    bounded: bool,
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
        let stages = if motion == Motion::RealTime { 4 } else { 1 };
        let halo = UVec2::new(1, plane.into()) * reach * stages * most_steps;
        let core = threads * block - 2 * halo;
        let rim = UVec2::from_array([0, 1].map(|axis| u32::from(!model.grid.is_periodic(axis))));
        let tiles = (model.lattice.counts.xy() - 2 * rim + core - 1) / core;
        let bounded = rim != UVec2::ZERO;
        Self { motion, plane, fourth_order: model.fourth_order, bounded, threads, halo, most_steps, tiles }
    }

    pub fn shader(&self) -> Shader {
        Shader::new("nlse/step")
            .structure::<GpuLattice>()
            .structure::<Medium>()
            .structure::<Stepping>()
            .flag("PLANE", self.plane)
            .flag("FOURTH_ORDER", self.fourth_order)
            .flag("BOUNDED", self.bounded)
            .flag("RELAX", self.motion == Motion::ImaginaryTime)
            .constant("COLUMNS", self.threads.x)
            .constant("ROWS", self.threads.y)
            .constant("HALO", format!("vec2i({}, {})", self.halo.x, self.halo.y))
    }
}

pub struct Stepper {
    kernel: Kernel,
    most_steps: u32,
    /// The weight of the differences along x.
    unit: f64,
    constants: Stepping,
}

impl Stepper {
    pub fn new(gpu: &Gpu, model: &Model, motion: Motion) -> Result<Self> {
        let (tiling, stiffness) = (Tiling::new(model, motion), model.stiffness());
        let unit = if model.fourth_order { stiffness.x / 12.0 } else { stiffness.x };
        let constants = Stepping {
            medium: model.medium(),
            tiles: tiling.tiles,
            s: (model.s / unit) as f32,
            y_weight: (stiffness.y / stiffness.x) as f32,
            per_unit: unit.recip() as f32,
            ..bytemuck::Zeroable::zeroed()
        };
        let label = if motion == Motion::RealTime { "Wave function" } else { "Relaxation" };
        let kernel = gpu.kernel(label, &tiling.shader(), "advance")?;
        Ok(Self { kernel, most_steps: tiling.most_steps, unit, constants })
    }

    pub fn holding_norm_sum(self, norm_sum: f64) -> Self {
        Self { constants: Stepping { norm_sum: norm_sum as f32, ..self.constants }, ..self }
    }

    /// Encodes one dispatch of up to `steps` steps on the buffers of `step.wgsl`, and returns how many it takes.
    pub fn encode(&self, encoder: &mut Encoder, buffers: &[&Buffer], time_step: f64, steps: u64) -> u64 {
        let steps = steps.min(self.most_steps.into());
        let stepping = Stepping { steps: steps as u32, time_step: (time_step * self.unit) as f32, ..self.constants };
        encoder.dispatch(&self.kernel, &stepping, buffers, spread(stepping.tiles.as_u64vec2().element_product()));
        steps
    }
}
