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
    is_coupled: bool,
}

impl Stages {
    /// That of a stage, and that which applies the Hamiltonian.
    pub fn shaders(model: &Model) -> [Shader; 2] {
        let block = BLOCKS[model.grid.axes - 1];
        let shader = equation::covariant_shader("nlse/stage", model)
            .flag("SPINOR", model.is_spinor())
            .structure::<Stage>()
            .flag("FOURTH_ORDER", model.fourth_order)
            .flag("FIVE_POINTS", model.reach() == 2)
            .flag("BOUNDED", model.lattice.periodic != [true; 3])
            .constant("AXES", model.grid.axes)
            .constant("COLUMNS", block.x)
            .constant("ROWS", block.y)
            .constant("DEPTH", block.z);
        [shader.clone().flag("STRETCHED", model.layer.is_stretched), shader.flag("LINEARISED", true)]
    }

    pub fn new(gpu: &Gpu, model: &Model) -> Result<Self> {
        let [shader, linearised] = Self::shaders(model);
        let block = BLOCKS[model.grid.axes - 1];
        let blocks = ((model.inner_nodes() + block - 1) / block).as_ivec3().extend(0);
        let stage = Stage { blocks, factor: Vec2::new(model.damping as f32, 1.0), interval: 0.0, is_last: 0 };
        Ok(Self {
            kernel: gpu.kernel("Wave function", &shader, "advance")?,
            linearised,
            stage,
            is_coupled: model.is_coupled(),
        })
    }

    /// One classical Runge–Kutta (RK4) step of ψ_t = f(ψ, t) = −(i + γ) Hψ.
    pub fn runge_kutta_step(&self, encoder: &mut Encoder, state: &mut State, clock: Clock) -> Result<()> {
        let potentials = state.components.iter_mut().map(|own| own.potential.step(encoder, clock));
        let potentials = potentials.collect::<Result<Vec<_>>>()?;
        let stage = |share: f64| Stage { interval: (share * clock.time_step) as f32, ..self.stage };
        let mut run = |stage, moment: usize, copies| {
            dispatch(encoder, &self.kernel, state, stage, |component| &potentials[component][moment], copies);
        };
        // ψ₁ = ψ + ½ dt f(ψ), ψ₂ = ψ + ½ dt f(ψ₁), ψ₃ = ψ + dt f(ψ₂)
        run(stage(0.5), 0, [0, 0, 1]);
        run(stage(0.5), 1, [1, 0, 2]);
        run(stage(1.0), 1, [2, 0, 3]);
        // ψ ← (ψ₁ + 2ψ₂ + ψ₃ − ψ)/3 + dt f(ψ₃)/6
        run(Stage { is_last: 1, ..stage(1.0 / 6.0) }, 2, [3, 2, 1]);
        state.swap();
        Ok(())
    }

    /// Imaginary-time propagation: one Euler step ψ ← ψ − dτ Hψ, and then the norm is restored.
    /// Unlike RK4, that leaves the ground state unbiased.
    pub fn imaginary_time_step(&self, encoder: &mut Encoder, state: &mut State, interval: f64) -> Result<()> {
        let potential = |component: usize| state.components[component].potential.now();
        dispatch(encoder, &self.kernel, state, self.euler(interval), potential, [0, 0, 1]);
        state.swap();
        state.restore_norm(encoder, self.is_coupled)
    }

    /// The buffers of `powers.wgsl` for one component: (τH)²ψ and (τH)³ψ, with the state's own Hamiltonian.
    /// The time step τ keeps them in range. The next step overwrites them.
    pub fn powers(&self, encoder: &mut Encoder, state: &State, component: usize, time_step: f64) -> Result<Bindings> {
        let gpu = encoder.gpu().clone();
        let kernel = gpu.kernel("Audit", &self.linearised, "advance")?;
        let potential = |component: usize| state.components[component].potential.now();
        for copies in [[0, 0, 1], [1, 0, 2], [2, 0, 1]] {
            dispatch(encoder, &kernel, state, self.euler(time_step), potential, copies);
        }
        let own = &state.components[component];
        let interval = &gpu.upload("interval", &[time_step as f32]);
        let [even, odd] = [2, 1].map(|number| own.copy(&gpu, number));
        Ok(bindings(&[
            ("equation", &own.equation),
            ("second_power", even),
            ("third_power", odd),
            ("interval", interval),
        ]))
    }

    fn euler(&self, interval: f64) -> Stage {
        Stage { factor: Vec2::X, interval: interval as f32, ..self.stage }
    }
}

/// Runs a stage on each component. The slope is taken of the first of its `copies`, and the result goes into the last.
/// Only RK4's last stage reads the second.
fn dispatch<'a>(
    encoder: &mut Encoder,
    kernel: &Kernel,
    state: &State,
    stage: Stage,
    potential: impl Fn(usize) -> &'a Buffer,
    copies: [usize; 3],
) {
    let groups = spread(stage.blocks.truncate().as_u64vec3().element_product());
    for (component, own) in state.components.iter().enumerate() {
        let other = state.other(component);
        let [psi, second, next_psi] = copies.map(|number| own.copy(encoder.gpu(), number));
        let buffers = [
            ("start", &own.psi[0]),
            ("second", second),
            ("next_psi", next_psi),
            ("ratios", &own.ratios),
            ("equation", &own.equation),
            ("psi", psi),
            ("potential", potential(component)),
            ("links", &state.links),
            ("other_start", &other.psi[0]),
            ("other_psi", other.copy(encoder.gpu(), copies[0])),
        ];
        encoder.dispatch_on(kernel, bytemuck::bytes_of(&stage), &buffers, &buffers, groups);
    }
}
