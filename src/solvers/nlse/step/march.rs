//! The fast path for two components in a plane: a kernel that takes all four stages in one march along y.

use std::cell::LazyCell;

use glam::{DVec2, DVec4, Vec2, Vec4};

use super::equation::{self, Equation};
use super::state::State;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Limits, Shader, Task, is_large, largest_workgroup, spread};
use crate::scene::Boundary;
use crate::solvers::nlse::model::Model;

/// Four stages, each of which reaches two nodes.
const HALO: u32 = 8;

gpu_struct! {
    struct Marching {
        equation: Equation,
        /// Of the two components' differences along x, and then along y.
        weights: Vec4,
        /// The two potentials and half the coupling, if they are the same everywhere.
        level: Vec4,
        s: Vec2,
        strips: u32,
        rows: u32,
        time_step: f32,
        damping: f32,
        is_level: u32,
        padding: u32,
    }
}

/// The columns and rows that a workgroup takes. No choice here changes a bit of the result.
#[derive(Clone, Copy, Debug)]
pub struct Strip {
    width: u32,
    rows: u32,
    takes_four_rows: bool,
}

impl Strip {
    /// Those worth timing on this grid. The first fits WebGPU's default limits.
    pub fn candidates(model: &Model, limits: &Limits) -> Vec<Self> {
        let strip = |takes_four_rows| move |[width, rows]: [u32; 2]| Self { width, rows, takes_four_rows };
        let fits = |own: &Self| {
            own.width <= largest_workgroup(limits) && 128 * own.width <= limits.max_compute_workgroup_storage_size
        };
        let large = [[128, 48], [128, 72], [128, 100], [128, 144], [192, 64], [192, 96], [256, 72], [256, 144]];
        let large = large.into_iter().map(strip(true)).filter(fits).filter(|_| is_large(model.lattice.len()));
        [[128, 128], [64, 32], [64, 8]].into_iter().map(strip(false)).chain(large).collect()
    }

    pub fn shader(&self, model: &Model) -> Shader {
        equation::shader("nlse/spinor")
            .structure::<Marching>()
            .flag("FOURTH_ORDER", model.fourth_order)
            .flag("DAMPED", model.may_damp)
            .flag("LAYER", model.grid.has_edge(Boundary::Absorbing) && !model.layer.is_stretched)
            .flag("STRETCHED", model.layer.is_stretched)
            .constant("HALO", HALO)
            .constant("WIDTH", self.width)
            .constant("FOUR_ROWS", self.takes_four_rows)
    }
}

pub struct March {
    kernel: Kernel,
    constants: Marching,
    groups: [u32; 3],
}

impl March {
    /// Whether the equation has only the terms and edges that this kernel knows.
    pub fn can_advance(model: &Model) -> bool {
        #[cfg(test)]
        if super::tiles::WITHOUT_TILES.get() {
            return false;
        }
        let is_plain = !(model.is_imaginary || model.has_links() || model.may_have_frame || model.potential_moves());
        is_plain && model.is_spinor() && model.grid.axes == 2 && model.is_closed()
    }

    pub fn new(gpu: &Gpu, model: &Model) -> Result<Self> {
        let second = model.second.as_deref().unwrap_or(model);
        let weights = [model, second].map(|own| own.stiffness() / if model.fourth_order { 12.0 } else { 1.0 });
        let level: Vec<_> = model.terms().map(|term| term.formula.constant().unwrap_or_default().re).collect();
        let prepare = |strip: &Strip| {
            let constants = Marching {
                equation: Equation::of(model),
                weights: DVec4::new(weights[0].x, weights[1].x, weights[0].y, weights[1].y).as_vec4(),
                level: DVec4::new(level[0], level[1], 0.5 * level[2], 0.0).as_vec4(),
                s: DVec2::new(model.s, second.s).as_vec2(),
                strips: model.lattice.counts.x.div_ceil(strip.width - 2 * HALO),
                rows: strip.rows,
                time_step: 0.0,
                damping: model.damping as f32,
                is_level: (model.is_level() && model.walls.is_empty()).into(),
                padding: 0,
            };
            let groups = spread(u64::from(constants.strips) * u64::from(model.lattice.counts.y.div_ceil(strip.rows)));
            Ok(Self { kernel: gpu.kernel("Wave function", &strip.shader(model), "advance")?, constants, groups })
        };
        let scratch = LazyCell::new(|| [(); 4].map(|()| gpu.zeroed("trial", 8 * model.lattice.len())));
        let trial = |encoder: &mut Encoder, march: &Self| {
            let [psi, other, next, next_other] = &*scratch;
            march.dispatch(encoder, march.constants, [psi, other, next, next_other, psi, other, psi]);
            1
        };
        let task = Task::new("two components".to_owned(), model.lattice.len());
        gpu.fastest(task, &Strip::candidates(model, &gpu.limits()), prepare, trial)
    }

    /// One Runge–Kutta (RK4) step.
    pub fn runge_kutta_step(&self, encoder: &mut Encoder, state: &mut State, time_step: f64) {
        let [own, other] = [0, 1].map(|component| &state.components[component]);
        let buffers = [
            &own.psi[0],
            &other.psi[0],
            &own.psi[1],
            &other.psi[1],
            own.potential.now(),
            other.potential.now(),
            &state.links,
        ];
        self.dispatch(encoder, Marching { time_step: time_step as f32, ..self.constants }, buffers);
        state.swap();
    }

    fn dispatch(&self, encoder: &mut Encoder, marching: Marching, buffers: [&Buffer; 7]) {
        let names = ["psi", "other_psi", "next_psi", "next_other_psi", "potential", "other_potential", "links"];
        encoder.dispatch(&self.kernel, &marching, &names.into_iter().zip(buffers).collect::<Vec<_>>(), self.groups);
    }
}
