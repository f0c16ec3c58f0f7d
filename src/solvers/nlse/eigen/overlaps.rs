//! The running state's overlaps with the eigenstates, and the fields that read those and the levels.

use glam::UVec4;

use super::Eigenstates;
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader, bindings};
use crate::ops::{Field, FieldKind, Lattice};
use crate::solvers::nlse::model::Model;
use crate::solvers::nlse::source::Source;
use crate::solvers::nlse::step::equation::{self, node_groups};
use crate::solvers::{Across, Monitor, Outcomes, SHARES, Unit};

pub struct Overlaps {
    kernels: [Kernel; 2],
    /// The levels, and the invocations that share each sum.
    sizes: UVec4,
    partials: Buffer,
    overlaps: Buffer,
    /// For each level: its number, the count of levels, and that of bound ones.
    choices: Vec<Buffer>,
}

/// A field over a list of so many items. `value` is an expression over `levels.wgsl`, and `level` its chosen one.
pub fn field(name: &str, label: &str, items: usize, value: &str, level: usize) -> Field {
    let field = Field::new(name, label, FieldKind::Signed, Lattice::list(items as u32), Shader::new("nlse/levels"));
    field.with_value(value).with_source(Source::Levels(level))
}

/// The share of each level, and then that of all the higher ones.
pub fn shares(name: &str, count: usize) -> Field {
    field(name, "Share of the state", count + 1, "vec4f(share_of(u32(node.x)), vec3f())", 0)
}

/// The same as a curve, which the ladder shows in place of the board.
pub fn monitor(count: usize) -> Monitor {
    let outcomes = Outcomes { label: "Level", unit: Unit::NONE, width: 1.0, is_discrete: true, is_forecast: false };
    Monitor {
        field: shares(SHARES, count),
        path: "nlse".to_owned(),
        places: (1..=count + 1).map(|level| level as f64).collect(),
        across: Across::Outcomes(outcomes),
        is_log: false,
        is_hidden: true,
        is_ratio: false,
        factor: 1.0,
        is_lines: false,
        family: "Probability",
        unit: Unit::NONE,
    }
}

impl Overlaps {
    pub fn shaders(model: &Model) -> [Shader; 1] {
        [equation::shader("nlse/overlaps").flag("SPINOR", model.is_spinor())]
    }

    pub fn new(gpu: &Gpu, model: &Model, eigenstates: &Eigenstates) -> Result<Self> {
        let [shader] = Self::shaders(model);
        let [project, gather] = ["project", "gather"].map(|entry| gpu.kernel("Shares of the levels", &shader, entry));
        let count = eigenstates.count() as u32;
        let lanes = (2 * model.lattice.len().isqrt() as u32).next_multiple_of(8);
        let bound = eigenstates.bound(model) as u32;
        Ok(Self {
            kernels: [project?, gather?],
            sizes: UVec4::new(count, lanes, 0, 0),
            partials: gpu.zeroed("partial sums", 8 * u64::from((count + 1) * lanes)),
            overlaps: gpu.zeroed("overlaps", 8 * u64::from(count + 1)),
            choices: (0..count).map(|level| gpu.upload("level", &[level, count, bound, 0])).collect(),
        })
    }

    /// `state` holds the buffers of the first component.
    pub fn encode(&self, encoder: &mut Encoder, eigenstates: &Eigenstates, state: &Bindings) {
        let own = [("states", &eigenstates.states), ("partials", &self.partials), ("overlaps", &self.overlaps)];
        let sums = u64::from(self.sizes.x + 1);
        for (kernel, invocations) in self.kernels.iter().zip([sums * u64::from(self.sizes.y), sums]) {
            encoder.dispatch_on(kernel, bytemuck::bytes_of(&self.sizes), &own, state, node_groups(invocations));
        }
    }

    /// Those of `levels.wgsl`, and the states.
    pub fn buffers(&self, eigenstates: &Eigenstates, level: usize) -> Bindings {
        bindings(&[
            ("levels", &eigenstates.levels),
            ("states", &eigenstates.states),
            ("overlaps", &self.overlaps),
            ("choice", &self.choices[level.min(self.choices.len() - 1)]),
        ])
    }
}
