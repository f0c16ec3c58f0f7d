//! Conjugate gradients on the GPU, preconditioned by one multigrid cycle.

use bytemuck::Zeroable;
use itertools::Itertools;

use super::multigrid::{GROUP, LABEL, Multigrid, level_shader};
use super::network::Network;
use crate::error::{Error, Result};
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Readback, Shader, Submission, bindings, spread};
use crate::text::significant;

/// Of the residual's first value, in the preconditioner's norm √(r·M⁻¹r), which stands for the energy of the error.
pub const TOLERANCE: f32 = 1e-6;
const MOST_ITERATIONS: u32 = 600;
/// The CPU hears how it stands after so many iterations, while the next as many run.
const ITERATIONS_A_BATCH: u32 = 3;
const PARTIALS: u32 = 1024;

gpu_struct! {
    struct State {
        tolerance: f32,
        /// It stops at this r·z too.
        enough: f32,
        first_energy: f32,
        energy: f32,
        alpha: f32,
        beta: f32,
        iterations: u32,
        has_converged: u32,
    }
}

#[derive(Debug)]
pub struct Convergence {
    /// The solution's size in the energy norm, roughly.
    pub size: f64,
    pub iterations: u32,
}

pub fn shaders() -> [Shader; 2] {
    let steps = level_shader("poisson/conjugate_gradient").structure::<State>().constant("PARTIALS", PARTIALS);
    [steps, Shader::new("poisson/float").constant("GROUP", GROUP)]
}

pub fn unconverged(tolerance: f64) -> Error {
    Error::input(format!(
        "the steady field did not converge to a residual of {}; lower the contrast between the materials",
        significant(tolerance, 2)
    ))
}

struct Floating {
    kernel: Kernel,
    count: u32,
    lists: Bindings,
}

pub struct ConjugateGradient {
    multigrid: Multigrid,
    /// In the order of an iteration.
    kernels: [Kernel; 6],
    floating: Option<Floating>,
    state: Buffer,
    partials: Buffer,
    solution: Buffer,
    direction: Buffer,
    product: Buffer,
}

impl ConjugateGradient {
    pub fn new(gpu: &Gpu, network: &Network) -> Result<Self> {
        let [steps, float] = shaders();
        let entries = ["weigh_residual", "find_beta", "turn", "multiply", "find_alpha", "advance"];
        let [a, b, c, d, e, f] = entries.map(|entry| gpu.kernel(LABEL, &steps, entry));
        let floating = || -> Result<Floating> {
            let ends = network.floating.iter().scan(0, |end, members| {
                *end += members.len() as u32;
                Some(*end)
            });
            let starts = gpu.upload("conductors", &[0].into_iter().chain(ends).collect_vec());
            Ok(Floating {
                kernel: gpu.kernel(LABEL, &float, "equalize")?,
                count: network.floating.len() as u32,
                lists: vec![("starts", starts), ("members", gpu.upload("conductors", &network.floating.concat()))],
            })
        };
        let mut encoder = Encoder::new(gpu);
        let multigrid = Multigrid::new(&mut encoder, network)?;
        encoder.submit();
        let vector = || gpu.zeroed("conjugate gradients", 4 * network.lattice.len());
        Ok(Self {
            multigrid,
            kernels: [a?, b?, c?, d?, e?, f?],
            floating: (!network.floating.is_empty()).then(floating).transpose()?,
            state: gpu.zeroed("conjugate gradients", size_of::<State>() as u64),
            partials: gpu.zeroed("partial sums", 4 * u64::from(PARTIALS)),
            solution: vector(),
            direction: vector(),
            product: vector(),
        })
    }

    /// Starts from zero, and waits for the GPU. It also stops once the error's size is down to `enough`.
    pub fn solve(&self, gpu: &Gpu, charges: &[f32], enough: f64) -> Result<Convergence> {
        gpu.write(&self.multigrid.stages[0].sources, 0, charges);
        gpu.write(&self.state, 0, &[State { tolerance: TOLERANCE, enough: enough.powi(2) as f32, ..State::zeroed() }]);
        let mut encoder = Encoder::new(gpu);
        [&self.solution, &self.direction].into_iter().for_each(|own| encoder.commands().clear_buffer(own, 0, None));
        let mut running = self.batch(encoder);
        for _ in 0..MOST_ITERATIONS / ITERATIONS_A_BATCH {
            // A software adapter would gain nothing from working ahead.
            let next = (!gpu.is_software()).then(|| self.batch(Encoder::new(gpu)));
            running.0.wait(gpu)?;
            let state: State = running.1.take(gpu)?[0];
            if state.has_converged != 0 {
                return Ok(Convergence { size: f64::from(state.first_energy).sqrt(), iterations: state.iterations });
            }
            running = next.unwrap_or_else(|| self.batch(Encoder::new(gpu)));
        }
        Err(unconverged(TOLERANCE.into()))
    }

    /// What the next solve takes for the nodes' charges, and then its solution.
    pub fn buffers(&self) -> [&Buffer; 2] {
        [&self.multigrid.stages[0].sources, &self.solution]
    }

    /// Encodes a solve from zero that stops after so many iterations at the latest, and does not wait for it.
    pub fn encode(&self, encoder: &mut Encoder, iterations: u32) {
        let fresh = encoder.gpu().upload("conjugate gradients", &[State { tolerance: TOLERANCE, ..State::zeroed() }]);
        encoder.commands().copy_buffer_to_buffer(&fresh, 0, &self.state, 0, size_of::<State>() as u64);
        [&self.solution, &self.direction].into_iter().for_each(|own| encoder.commands().clear_buffer(own, 0, None));
        (0..iterations).for_each(|_| self.iterate(encoder));
    }

    pub fn solution(&self, gpu: &Gpu) -> Result<Vec<f32>> {
        let mut encoder = Encoder::new(gpu);
        let readback = encoder.read(&self.solution, 4 * u64::from(self.multigrid.stages[0].level.counts.w));
        encoder.submit().wait(gpu)?;
        readback.take(gpu)
    }

    fn batch(&self, mut encoder: Encoder) -> (Submission, Readback) {
        (0..ITERATIONS_A_BATCH).for_each(|_| self.iterate(&mut encoder));
        let readback = encoder.read(&self.state, size_of::<State>() as u64);
        (encoder.submit(), readback)
    }

    fn iterate(&self, encoder: &mut Encoder) {
        let finest = &self.multigrid.stages[0];
        let [weigh_residual, find_beta, turn, multiply, find_alpha, advance] = &self.kernels;
        let buffers = [
            ("links", &finest.links),
            ("state", &self.state),
            ("partials", &self.partials),
            ("solution", &self.solution),
            ("residual", &finest.sources),
            ("preconditioned", &finest.result),
            ("direction", &self.direction),
            ("product", &self.product),
        ];
        let all = finest.level.counts.w.div_ceil(GROUP).min(PARTIALS);
        let run =
            |encoder: &mut Encoder, kernel, groups| encoder.dispatch(kernel, &finest.level, &buffers, [groups, 1, 1]);
        self.multigrid.cycle(encoder);
        self.equalize(encoder, &finest.result);
        run(encoder, weigh_residual, all);
        run(encoder, find_beta, 1);
        run(encoder, turn, all);
        run(encoder, multiply, all);
        self.equalize(encoder, &self.product);
        run(encoder, find_alpha, 1);
        run(encoder, advance, all);
    }

    fn equalize(&self, encoder: &mut Encoder, values: &Buffer) {
        let Some(Floating { kernel, count, lists }) = &self.floating else { return };
        let buffers = [&lists[..], &bindings(&[("values", values)])].concat();
        encoder.dispatch(kernel, count, &buffers, spread((*count).into()));
    }
}
