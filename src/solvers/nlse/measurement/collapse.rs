//! What a measurement does to the state, given its outcome on the GPU.

use glam::Vec4;

use super::tally;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Encoder, Gpu, Kernel, Shader};
use crate::solvers::nlse::instrument::Measurement;
use crate::solvers::nlse::model::Model;
use crate::solvers::nlse::schema::measurement::Observable;
use crate::solvers::nlse::step::equation::{self, node_groups};
use crate::solvers::nlse::step::state::State;

gpu_struct! {
    struct Collapsing {
        /// For spin.
        direction: Vec4,
        resolution: f32,
        component: u32,
        /// Momentum is filtered along one axis at a time.
        axis: i32,
        padding: u32,
    }
}

pub struct Collapse {
    kernel: Kernel,
    constants: Collapsing,
    passes: i32,
    nodes: u64,
}

impl Collapse {
    pub fn shader(model: &Model, observable: Observable) -> Shader {
        let flag = match observable {
            Observable::Position => "POSITION",
            Observable::Momentum => "MOMENTUM",
            Observable::Energy => "ENERGY",
            Observable::Spin => "SPIN",
        };
        let own = tally::shader("nlse/collapse").structure::<Collapsing>().flag(flag, true);
        own.flag("SPINOR", model.is_spinor()).with(&equation::shader("nlse/state"))
    }

    pub fn new(gpu: &Gpu, model: &Model, measurement: &Measurement) -> Result<Self> {
        Ok(Self {
            kernel: gpu.kernel("Measurement", &Self::shader(model, measurement.observable), "collapse")?,
            constants: Collapsing {
                direction: measurement.axis.as_vec3().extend(0.0),
                resolution: measurement.resolution as f32,
                ..bytemuck::Zeroable::zeroed()
            },
            passes: if measurement.observable == Observable::Momentum { model.grid.axes as i32 } else { 1 },
            nodes: model.lattice.len(),
        })
    }

    /// `found` holds the tally, and for energy the levels. The norm stays as it was.
    pub fn encode(&self, encoder: &mut Encoder, state: &mut State, found: &Bindings) -> Result<()> {
        state.hold_norm(encoder)?;
        for axis in 0..self.passes {
            for (component, own) in state.components.iter().enumerate() {
                let collapsing = Collapsing { component: component as u32, axis, ..self.constants };
                let buffers = [state.bindings(component), found.clone()].concat();
                let written = [("next_psi", &own.psi[1])];
                encoder.dispatch_on(
                    &self.kernel,
                    bytemuck::bytes_of(&collapsing),
                    &written,
                    &buffers,
                    node_groups(self.nodes),
                );
            }
            state.swap();
        }
        state.restore_norm(encoder, true)?;
        state.imprint(encoder, Vec::new())
    }
}
