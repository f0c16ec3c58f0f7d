//! The general path: one dispatch for each stage of a step, in any dimension and with every term of the equation.

use glam::{IVec4, UVec3, Vec2};

use super::equation;
use super::state::State;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader, bindings, spread};
use crate::solvers::Clock;
use crate::solvers::nlse::model::Model;

/// The nodes that one workgroup takes on a line, in a plane and in space.
const BLOCKS: [UVec3; 3] = [UVec3::new(64, 1, 1), UVec3::new(32, 8, 1), UVec3::new(32, 8, 16)];

gpu_struct! {
    struct Stage {
        blocks: IVec4,
        /// The complex factor of −Hψ: γ + i in real time, and 1 in imaginary time.
        factor: Vec2,
        interval: f32,
        is_last: u32,
    }
}

pub struct Stages {
    kernel: Kernel,
    /// Compiled when first needed.
    linearised: Shader,
    /// With the factor of real time.
    stage: Stage,
}

impl Stages {
    /// That of a stage, and that which applies the Hamiltonian.
    pub fn shaders(model: &Model) -> [Shader; 2] {
        let block = BLOCKS[model.grid.axes - 1];
        let shader = equation::shader("nlse/stage")
            .structure::<Stage>()
            .flag("FOURTH_ORDER", model.fourth_order)
            .flag("BOUNDED", model.lattice.periodic != [true; 3])
            .constant("AXES", model.grid.axes)
            .constant("COLUMNS", block.x)
            .constant("ROWS", block.y)
            .constant("DEPTH", block.z);
        [shader.clone(), shader.flag("LINEARISED", true)]
    }

    pub fn new(gpu: &Gpu, model: &Model) -> Result<Self> {
        let [shader, linearised] = Self::shaders(model);
        let block = BLOCKS[model.grid.axes - 1];
        let blocks = ((model.inner_nodes() + block - 1) / block).as_ivec3().extend(0);
        let stage = Stage { blocks, factor: Vec2::new(model.damping as f32, 1.0), interval: 0.0, is_last: 0 };
        Ok(Self { kernel: gpu.kernel("Wave function", &shader, "advance")?, linearised, stage })
    }

    /// One classical Runge–Kutta (RK4) step of ψ_t = f(ψ, t) = −(i + γ) Hψ.
    pub fn runge_kutta_step(&self, encoder: &mut Encoder, state: &mut State, clock: Clock) -> Result<()> {
        let [before, midway, after] = &state.potential.step(encoder, clock)?;
        let [psi, first] = &state.psi;
        let [second, third] = [0, 1].map(|number| state.trial_state(encoder.gpu(), number));
        let stage = |share: f64| Stage { interval: (share * clock.time_step) as f32, ..self.stage };
        let mut run = |stage, potential, states| dispatch(encoder, &self.kernel, state, stage, potential, states);
        // ψ₁ = ψ + ½ dt f(ψ), ψ₂ = ψ + ½ dt f(ψ₁), ψ₃ = ψ + dt f(ψ₂)
        run(stage(0.5), before, [psi, psi, first]);
        run(stage(0.5), midway, [first, psi, second]);
        run(stage(1.0), midway, [second, psi, third]);
        // ψ ← (ψ₁ + 2ψ₂ + ψ₃ − ψ)/3 + dt f(ψ₃)/6
        run(Stage { is_last: 1, ..stage(1.0 / 6.0) }, after, [third, second, first]);
        state.psi.swap(0, 1);
        Ok(())
    }

    /// Imaginary-time propagation: one Euler step ψ ← ψ − dτ Hψ, and then the norm is restored.
    /// Unlike RK4, that leaves the ground state unbiased.
    pub fn imaginary_time_step(&self, encoder: &mut Encoder, state: &mut State, interval: f64) -> Result<()> {
        let [psi, next] = &state.psi;
        dispatch(encoder, &self.kernel, state, self.euler(interval), state.potential.now(), [psi, psi, next]);
        state.psi.swap(0, 1);
        state.restore_norm(encoder)
    }

    /// The buffers of `powers.wgsl`: (τH)²ψ and (τH)³ψ, with the state's own Hamiltonian. The time step τ keeps them
    /// in range. The next step overwrites them.
    pub fn powers(&self, encoder: &mut Encoder, state: &State, time_step: f64) -> Result<Bindings> {
        let kernel = encoder.gpu().kernel("Audit", &self.linearised, "advance")?;
        let [psi, odd] = &state.psi;
        let even = state.trial_state(encoder.gpu(), 0);
        for (source, result) in [(psi, odd), (odd, even), (even, odd)] {
            dispatch(encoder, &kernel, state, self.euler(time_step), state.potential.now(), [source, psi, result]);
        }
        let interval = &encoder.gpu().upload("interval", &[time_step as f32]);
        let equation = &state.equation;
        Ok(bindings(&[("equation", equation), ("second_power", even), ("third_power", odd), ("interval", interval)]))
    }

    fn euler(&self, interval: f64) -> Stage {
        Stage { factor: Vec2::X, interval: interval as f32, ..self.stage }
    }
}

/// The slope is taken of the first of the `states`, and the result goes into the last. Only RK4's last stage reads the second.
fn dispatch(
    encoder: &mut Encoder,
    kernel: &Kernel,
    state: &State,
    stage: Stage,
    potential: &Buffer,
    states: [&Buffer; 3],
) {
    let [psi, second, next_psi] = states;
    let own = [("start", &state.psi[0]), ("second", second), ("next_psi", next_psi), ("ratios", &state.ratios)];
    let source = [("equation", &state.equation), ("psi", psi), ("potential", potential)];
    let groups = spread(stage.blocks.truncate().as_u64vec3().element_product());
    encoder.dispatch_on(kernel, bytemuck::bytes_of(&stage), &own, &source, groups);
}
