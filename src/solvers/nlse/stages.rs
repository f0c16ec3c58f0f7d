//! The general path: one dispatch for each stage of a step, in any dimension and with every term of the equation.

use glam::{IVec4, UVec3, Vec2};

use super::medium;
use super::model::Model;
use super::state::State;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader, spread};
use crate::solvers::Clock;

/// The nodes that one workgroup takes on a line, in a plane and in space.
const BLOCKS: [UVec3; 3] = [UVec3::new(64, 1, 1), UVec3::new(32, 8, 1), UVec3::new(32, 8, 16)];

gpu_struct! {
    struct Staging {
        blocks: IVec4,
        /// The complex factor of −Hψ: γ + i in real time, and 1 in imaginary time.
        turn: Vec2,
        interval: f32,
        is_last: u32,
    }
}

pub struct Stages {
    kernel: Kernel,
    /// Compiled when first needed.
    linearised: Option<Kernel>,
    blocks: UVec3,
    damping: f32,
}

impl Stages {
    pub fn shader(model: &Model) -> Shader {
        let block = BLOCKS[model.grid.axes - 1];
        medium::shader("nlse/stage")
            .structure::<Staging>()
            .flag("FOURTH_ORDER", model.fourth_order)
            .flag("BOUNDED", model.lattice.periodic != [true; 3])
            .constant("AXES", model.grid.axes)
            .constant("COLUMNS", block.x)
            .constant("ROWS", block.y)
            .constant("DEPTH", block.z)
    }

    pub fn linearised_shader(model: &Model) -> Shader {
        Self::shader(model).flag("LINEARISED", true)
    }

    pub fn new(gpu: &Gpu, model: &Model) -> Result<Self> {
        let rim = UVec3::from_array(model.lattice.periodic.map(|periodic| u32::from(!periodic)));
        let block = BLOCKS[model.grid.axes - 1];
        Ok(Self {
            kernel: gpu.kernel("Wave function", &Self::shader(model), "advance")?,
            linearised: None,
            blocks: (model.lattice.counts - 2 * rim + block - 1) / block,
            damping: model.damping as f32,
        })
    }

    /// Takes one RK4 step.
    pub fn advance(&self, encoder: &mut Encoder, state: &mut State, clock: Clock) -> Result<()> {
        let [before, midway, after] = state.potential.step(encoder, &state.medium, clock)?;
        let [second, third] = &[0, 1].map(|n| state.trial_state(encoder.gpu(), n));
        let [start, first] = &state.psi;
        let stages = [
            (start, &before, 0.5, first),
            (first, &midway, 0.5, second),
            (second, &midway, 1.0, third),
            (third, &after, 1.0 / 6.0, first),
        ];
        for (n, (source, potential, share, result)) in stages.into_iter().enumerate() {
            let staging = self.staging(Vec2::new(self.damping, 1.0), share * clock.time_step, n == 3);
            let buffers = [start, if n == 3 { second } else { start }, result, &state.ratios];
            self.dispatch(encoder, staging, buffers, &[state.medium.clone(), source.clone(), potential.clone()]);
        }
        state.psi.swap(0, 1);
        Ok(())
    }

    /// Takes one Euler step in imaginary time and restores the norm. Unlike RK4, that leaves the ground state unbiased.
    pub fn sink(&self, encoder: &mut Encoder, state: &mut State, interval: f64) -> Result<()> {
        let buffers = [&state.psi[0], &state.psi[0], &state.psi[1], &state.ratios];
        self.dispatch(encoder, self.staging(Vec2::X, interval, false), buffers, &state.buffers());
        state.psi.swap(0, 1);
        state.restore_norm(encoder)
    }

    /// Applies the state's own Hamiltonian, times `interval`, three times. It returns the second and the third result,
    /// which lie in buffers that the next step overwrites.
    pub fn powers(
        &mut self,
        encoder: &mut Encoder,
        model: &Model,
        state: &mut State,
        interval: f64,
    ) -> Result<[Buffer; 2]> {
        let kernel = match &self.linearised {
            Some(kernel) => kernel.clone(),
            None => self
                .linearised
                .insert(encoder.gpu().kernel("Audit", &Self::linearised_shader(model), "advance")?)
                .clone(),
        };
        let even = state.trial_state(encoder.gpu(), 0);
        let [psi, odd] = &state.psi;
        let staging = self.staging(Vec2::X, interval, false);
        for (source, result) in [(psi, odd), (odd, &even), (&even, odd)] {
            let source = [state.medium.clone(), source.clone(), state.potential.now().clone()];
            encoder.dispatch_on(
                &kernel,
                bytemuck::bytes_of(&staging),
                &[psi, psi, result, &state.ratios],
                &source,
                self.groups(),
            );
        }
        Ok([even, odd.clone()])
    }

    fn groups(&self) -> [u32; 3] {
        spread(self.blocks.as_u64vec3().element_product())
    }

    fn staging(&self, turn: Vec2, interval: f64, is_last: bool) -> Staging {
        Staging { blocks: self.blocks.as_ivec3().extend(0), turn, interval: interval as f32, is_last: is_last.into() }
    }

    fn dispatch(&self, encoder: &mut Encoder, staging: Staging, own: [&Buffer; 4], source: &[Buffer]) {
        encoder.dispatch_on(&self.kernel, bytemuck::bytes_of(&staging), &own, source, self.groups());
    }
}
