//! The fast path: a kernel that keeps overlapping tiles of a line or a plane on the chip for whole steps.

use glam::{DVec4, UVec2, Vec3Swizzles};

use super::equation::{self, Equation};
use super::state::State;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Encoder, Gpu, Kernel, Limits, Shader, largest_workgroup, spread};
use crate::scene::Boundary;
use crate::solvers::nlse::model::Model;

/// Invocations along x and y. Each holds eight nodes, so that a plane's tile fills 16 KiB.
const LINE_THREADS: UVec2 = UVec2::new(128, 1);
const PLANE_THREADS: UVec2 = UVec2::new(12, 21);
/// A tile of twice that size wastes less on its halo. It is for adapters that allow it, and for planes with enough
/// nodes to keep them busy with so few tiles.
const WIDE_THREADS: UVec2 = UVec2::new(16, 31);
const WIDE_BYTES: u32 = 32 << 10;
const WIDE_NODES: u64 = 1 << 19;
/// On a line the halo is cheap, so one dispatch takes several steps.
const LINE_STEPS: u32 = 8;
const STAGES: u32 = 4;

gpu_struct! {
    /// Rates and the time step are in the unit of `stencil.wgsl`.
    struct Stepping {
        equation: Equation,
        tiles: UVec2,
        steps: u32,
        time_step: f32,
        s: f32,
        y_weight: f32,
        /// Turns the potential into that unit.
        per_unit: f32,
        padding: u32,
    }
}

pub struct Tiling {
    pub shader: Shader,
    pub most_steps: u32,
    tiles: UVec2,
}

impl Tiling {
    pub fn new(model: &Model, limits: &Limits) -> Self {
        let plane = model.grid.axes == 2;
        let invocations = largest_workgroup(limits);
        let has_room =
            invocations >= WIDE_THREADS.element_product() && limits.max_compute_workgroup_storage_size >= WIDE_BYTES;
        let in_plane = if has_room && model.lattice.len() >= WIDE_NODES { WIDE_THREADS } else { PLANE_THREADS };
        let (threads, block) = if plane { (in_plane, UVec2::new(4, 2)) } else { (LINE_THREADS, UVec2::new(8, 1)) };
        let most_steps = if plane { 1 } else { LINE_STEPS };
        let reach = if model.fourth_order { 2 } else { 1 };
        // The same however few steps a dispatch takes, so that grouping cannot move a node to another tile.
        let halo = UVec2::new(1, plane.into()) * reach * STAGES * most_steps;
        let core = threads * block - 2 * halo;
        let shader = equation::shader("nlse/step")
            .structure::<Stepping>()
            .flag("PLANE", plane)
            .flag("FOURTH_ORDER", model.fourth_order)
            .flag("BOUNDED", model.lattice.periodic != [true; 3])
            .constant("COLUMNS", threads.x)
            .constant("ROWS", threads.y)
            .constant("HALO", format!("vec2i({}, {})", halo.x, halo.y));
        Self { shader, most_steps, tiles: (model.inner_nodes().xy() + core - 1) / core }
    }
}

pub struct Tiles {
    kernel: Kernel,
    most_steps: u32,
    /// The weight of the differences along x.
    unit: f64,
    constants: Stepping,
}

impl Tiles {
    /// Whether the equation has only the terms and edges that this kernel knows.
    pub fn can_advance(model: &Model) -> bool {
        let is_plain = model.is_lossless() && model.frame == DVec4::ZERO && !model.potential_moves();
        is_plain && model.grid.axes < 3 && !model.is_imaginary && !model.grid.has_edge(Boundary::Fixed)
    }

    pub fn new(gpu: &Gpu, model: &Model) -> Result<Self> {
        let tiling = Tiling::new(model, &gpu.limits());
        let stiffness = model.stiffness();
        let unit = if model.fourth_order { stiffness.x / 12.0 } else { stiffness.x };
        let constants = Stepping {
            equation: Equation::of(model),
            tiles: tiling.tiles,
            s: (model.s / unit) as f32,
            y_weight: (stiffness.y / stiffness.x) as f32,
            per_unit: unit.recip() as f32,
            ..bytemuck::Zeroable::zeroed()
        };
        let kernel = gpu.kernel("Wave function", &tiling.shader, "advance")?;
        Ok(Self { kernel, most_steps: tiling.most_steps, unit, constants })
    }

    /// Encodes one dispatch of up to `steps` Runge–Kutta (RK4) steps, and returns how many it takes.
    pub fn runge_kutta_steps(&self, encoder: &mut Encoder, state: &mut State, time_step: f64, steps: u64) -> u64 {
        let steps = steps.min(self.most_steps.into());
        let stepping = Stepping { steps: steps as u32, time_step: (time_step * self.unit) as f32, ..self.constants };
        let [psi, next] = &state.psi;
        let buffers =
            [("psi", psi), ("next_psi", next), ("potential", state.potential.now()), ("ratios", &state.ratios)];
        encoder.dispatch(&self.kernel, &stepping, &buffers, spread(stepping.tiles.as_u64vec2().element_product()));
        state.psi.swap(0, 1);
        steps
    }
}
