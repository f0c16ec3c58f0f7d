//! The fast path: a kernel that keeps overlapping tiles of a line or a plane on the chip for whole steps.

use std::cell::LazyCell;

use glam::{IVec2, UVec2, Vec2, Vec3Swizzles};

use super::equation::{self, Equation};
use super::state::State;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Limits, Shader, Task, is_large, largest_workgroup, spread};
use crate::scene::Boundary;
use crate::solvers::Clock;
use crate::solvers::nlse::model::Model;

/// On a line the halo is cheap, so one dispatch takes several steps.
const LINE_STEPS: u32 = 8;
const STAGES: u32 = 4;

#[cfg(test)]
thread_local! {
    /// Makes a test use the general path.
    pub static WITHOUT_TILES: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

gpu_struct! {
    /// Rates and the time step are in the unit of `stencil.wgsl`.
    struct Stepping {
        equation: Equation,
        tiles: UVec2,
        /// The first row in which the potential moves, and the first past them.
        moving_rows: IVec2,
        /// Turns a velocity times a first difference into that unit.
        carrying: Vec2,
        steps: u32,
        time_step: f32,
        s: f32,
        y_weight: f32,
        /// Turns the potential into that unit.
        per_unit: f32,
        damping: f32,
    }
}

/// A workgroup's invocations along x and y. Each holds eight nodes. No choice here changes a bit of the result.
#[derive(Clone, Copy, Debug)]
pub struct Tiling(UVec2);

impl Tiling {
    /// Those worth timing on this grid. The first fits WebGPU's default limits.
    pub fn candidates(model: &Model, limits: &Limits) -> Vec<Self> {
        let (first, larger): (_, &[[u32; 2]]) =
            if model.grid.axes == 1 { ([128, 1], &[]) } else { ([12, 20], &[[16, 28], [16, 32], [20, 32]]) };
        let fits = |[x, y]: &&[u32; 2]| {
            x * y <= largest_workgroup(limits) && 64 * (x * y + 4) <= limits.max_compute_workgroup_storage_size
        };
        let larger = larger.iter().filter(fits).filter(|_| is_large(model.lattice.len()));
        [&first].into_iter().chain(larger).map(|threads| Self(UVec2::from(*threads))).collect()
    }

    /// A moving potential is painted anew for every step.
    pub fn most_steps(model: &Model) -> u32 {
        if model.grid.axes == 1 && !model.potential_moves() { LINE_STEPS } else { 1 }
    }

    fn halo(model: &Model) -> UVec2 {
        UVec2::new(1, (model.grid.axes == 2).into()) * model.reach() * STAGES * Self::most_steps(model)
    }

    fn tiles(&self, model: &Model) -> UVec2 {
        let block = if model.grid.axes == 2 { UVec2::new(4, 2) } else { UVec2::new(8, 1) };
        let core = self.0 * block - 2 * Self::halo(model);
        (model.inner_nodes().xy() + core - 1) / core
    }

    pub fn shader(&self, model: &Model) -> Shader {
        let halo = Self::halo(model);
        equation::shader("nlse/step")
            .structure::<Stepping>()
            .flag("PLANE", model.grid.axes == 2)
            .flag("FOURTH_ORDER", model.fourth_order)
            .flag("BOUNDED", model.lattice.periodic != [true; 3])
            .flag("DAMPED", model.may_damp)
            .flag("FRAME", model.may_have_frame)
            .flag(
                "LAYER",
                model.grid.has_edge(Boundary::Absorbing) && (!model.layer.is_stretched || model.layer.density > 0.0),
            )
            .flag("STRETCHED", model.layer.is_stretched)
            .flag("MOVING", model.potential_moves())
            .constant("COLUMNS", self.0.x)
            .constant("ROWS", self.0.y)
            .constant("HALO", format!("vec2i({}, {})", halo.x, halo.y))
    }
}

pub struct Tiles {
    kernel: Kernel,
    /// The weight of the differences along x.
    unit: f64,
    /// With the most steps of a dispatch.
    constants: Stepping,
}

impl Tiles {
    /// Whether the equation has only the terms and edges that this kernel knows.
    pub fn can_advance(model: &Model) -> bool {
        #[cfg(test)]
        if WITHOUT_TILES.get() {
            return false;
        }
        let is_plain = !model.is_imaginary && !model.is_spinor() && !model.has_links();
        is_plain && model.grid.axes < 3 && !model.grid.has_edge(Boundary::Fixed)
    }

    pub fn new(gpu: &Gpu, model: &Model) -> Result<Self> {
        let stiffness = model.stiffness();
        let (unit, difference) = if model.fourth_order { (stiffness.x / 12.0, 12.0) } else { (stiffness.x, 2.0) };
        let prepare = |tiling: &Tiling| {
            let constants = Stepping {
                equation: Equation::of(model),
                tiles: tiling.tiles(model),
                carrying: (difference * unit * model.lattice.spacing.xy()).recip().as_vec2(),
                steps: Tiling::most_steps(model),
                s: (model.s / unit) as f32,
                y_weight: (stiffness.y / stiffness.x) as f32,
                per_unit: unit.recip() as f32,
                damping: model.damping as f32,
                ..bytemuck::Zeroable::zeroed()
            };
            Ok(Self { kernel: gpu.kernel("Wave function", &tiling.shader(model), "advance")?, unit, constants })
        };
        let scratch = LazyCell::new(|| [8, 8, 4].map(|bytes| gpu.zeroed("trial", bytes * model.lattice.len())));
        let trial = |encoder: &mut Encoder, tiles: &Self| {
            let [psi, next, potential] = &*scratch;
            tiles.dispatch(encoder, tiles.constants, [psi, next, psi, psi], [potential; 3]);
            1
        };
        let kind = format!("condensate, {} axes, frame: {}", model.grid.axes, model.may_have_frame);
        gpu.fastest(Task::new(kind, model.lattice.len()), &Tiling::candidates(model, &gpu.limits()), prepare, trial)
    }

    /// Encodes one dispatch of up to `steps` Runge–Kutta (RK4) steps, and returns how many it takes.
    pub fn runge_kutta_steps(
        &self,
        encoder: &mut Encoder,
        State { components, links, .. }: &mut State,
        clock: Clock,
        steps: u64,
    ) -> Result<u64> {
        let state = &mut components[0];
        let potentials = state.potential.step(encoder, clock)?;
        let stepping = Stepping {
            steps: steps.min(self.constants.steps.into()) as u32,
            time_step: (clock.time_step * self.unit) as f32,
            moving_rows: state.potential.moving_rows(),
            ..self.constants
        };
        self.dispatch(encoder, stepping, [&state.psi[0], &state.psi[1], &state.ratios, links], potentials.each_ref());
        state.psi.swap(0, 1);
        Ok(stepping.steps.into())
    }

    fn dispatch(&self, encoder: &mut Encoder, stepping: Stepping, buffers: [&Buffer; 4], potentials: [&Buffer; 3]) {
        let names = ["psi", "next_psi", "ratios", "links", "potential", "middle_potential", "end_potential"];
        let buffers: Vec<_> = names.into_iter().zip(buffers.into_iter().chain(potentials)).collect();
        encoder.dispatch(&self.kernel, &stepping, &buffers, spread(stepping.tiles.as_u64vec2().element_product()));
    }
}
