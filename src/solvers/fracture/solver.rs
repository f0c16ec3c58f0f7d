//! The running fracture solver. One cycle of kernels is one conjugate gradient iteration, or one break; the GPU
//! decides which.

use std::sync::Arc;

use glam::Vec4;

use super::counter::Tracker;
use super::layout::{self, Control, Cycle, PLANES, Site};
use super::model::Model;
use super::{love, state};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader, bindings};
use crate::ops::{Field, roots_of_unity};
use crate::scene::{Attachments, Settings};
use crate::solvers::{Arrays, Capture, Clock, Progress, Report, Request, Solver, Stride, Tables, Tabulate, unpack};

/// A workgroup transforms as many whole lines as fill a tile of 2 to this power.
fn tile_bits(model: &Model) -> u32 {
    model.grid.cells.max_element().ilog2().max(9)
}

/// A solve that takes more iterations than this stops the run.
fn most_iterations() -> u32 {
    #[cfg(test)]
    if let Some(lowered) = super::tests::MOST_ITERATIONS.get() {
        return lowered;
    }
    10_000
}

/// The convolutions', the one that ends a cycle, and the one that applies thresholds.
pub fn shaders(model: &Model) -> [Shader; 3] {
    let [convolve, decide] = ["fracture/convolve", "fracture/decide"].map(|file| {
        let shader = layout::shader(file).structure::<Cycle>().constant("TILE_BITS", tile_bits(model));
        shader.constant("PRECONDITIONS", model.preconditions)
    });
    [convolve, decide.constant("MOST_ITERATIONS", most_iterations()), layout::shader("fracture/thresholds")]
}

/// One iteration of preconditioned conjugate gradients on A f = 1, where A = I + β g∗ on the whole fibres and g is the
/// half-space's Green's function. Each kernel comes with its workgroups.
fn cycle(gpu: &Gpu, model: &Model) -> Result<Vec<(Kernel, u32)>> {
    let [convolve, decide, _] = shaders(model);
    let cells = model.grid.cells;
    // Rows go in pairs.
    let [rows, columns] =
        [cells.x / 2, model.padded().x / 2 + 1].map(|across| (across * cells.y).div_ceil(1 << tile_bits(model)));
    let mut kernels = vec![
        // p ← z + (r·z / last r·z) p
        (gpu.kernel("Search direction", &convolve, "direction_rows")?, rows),
        // A p, and p·Ap
        (gpu.kernel("Elastic response", &convolve, "elastic_columns")?, columns),
        // f ← f + α p with α = r·z / p·Ap, and r ← 1 − A f
        (gpu.kernel("New forces", &convolve, "force_rows")?, rows),
    ];
    if model.preconditions {
        // z ← r / (1 + βĝ), in Fourier space
        kernels.push((gpu.kernel("Preconditioner", &convolve, "preconditioner_columns")?, columns));
    }
    // Once r is small enough, the weakest fibre breaks.
    kernels.push((gpu.kernel("Choosing the fibre", &decide, "finish_cycle")?, 1));
    Ok(kernels)
}

/// The planes that an iteration reads or writes, and four trips of the half spectrum for each convolution.
pub fn bytes_an_iteration(model: &Model) -> f64 {
    let (planes, convolutions) = if model.preconditions { (9, 2) } else { (10, 1) };
    let padding = model.padded().x / model.grid.cells.x;
    4.0 * f64::from(planes + 4 * padding * convolutions) * model.count() as f64
}

pub struct Fracture {
    model: Model,
    sample: Arc<[f32]>,
    /// Those that the host writes or saves.
    bundle: Buffer,
    thresholds: Buffer,
    saved: [Buffer; 3],
    /// Every buffer, for every kernel and field.
    buffers: Bindings,
    cycle: Vec<(Kernel, u32)>,
    apply: Kernel,
    tracker: Tracker,
}

impl Fracture {
    pub fn build(
        encoder: &mut Encoder,
        settings: &Settings,
        clock: Clock,
        saved: Option<&Arrays>,
    ) -> Result<Box<dyn Solver>> {
        let gpu = encoder.gpu();
        let model = Model::read(settings)?;
        let sample = saved.map_or_else(|| model.draw_sample(), |arrays| state::sample(&model, arrays))?;
        let [cells, padded] = [model.grid.cells, model.padded()].map(|counts| counts.as_u64vec3());
        let count = model.count() as u64;
        let bundle = gpu.upload("bundle", &[layout::bundle(&model)]);
        let thresholds = gpu.zeroed("thresholds", 8 * count);
        let control = gpu.zeroed("control", size_of::<Control>() as u64);
        let vectors = gpu.zeroed("vectors", 4 * PLANES.len() as u64 * count);
        let sites = gpu.zeroed("sites", size_of::<Site>() as u64 * count);
        let crack = gpu.zeroed("crack", 4 * (1 + cells.x + count));
        if let Some(arrays) = saved {
            state::restore(gpu, &model, arrays, clock, [&control, &vectors, &sites, &crack])?;
        }
        let buffers = bindings(&[
            ("bundle", &bundle),
            ("control", &control),
            ("vectors", &vectors),
            ("partials", &gpu.zeroed("partial sums", 32 * cells.y)),
            ("parseval_sums", &gpu.zeroed("Parseval sums", 4 * padded.x)),
            ("roots", &roots_of_unity(gpu, model.padded().max_element())),
            ("love", &gpu.upload("Green's function", &love::spectrum(model.padded()))),
            ("spectrum", &gpu.zeroed("spectrum", 8 * padded.x * (cells.y / 2))),
            ("sites", &sites),
            ("crack", &crack),
            ("scene_thresholds", &thresholds),
        ]);
        let solver = Self {
            cycle: cycle(gpu, &model)?,
            apply: gpu.kernel("Thresholds", &shaders(&model)[2], "apply_thresholds")?,
            saved: [control, vectors, sites],
            tracker: Tracker::default(),
            model,
            sample: sample.into(),
            bundle,
            thresholds,
            buffers,
        };
        solver.apply_thresholds(encoder, &solver.model.thresholds(&solver.sample, saved.is_none()), saved.is_none());
        Ok(Box::new(solver))
    }

    fn apply_thresholds(&self, encoder: &mut Encoder, thresholds: &[[f32; 2]], solves_afresh: bool) {
        encoder.gpu().write(&self.thresholds, 0, thresholds);
        encoder.dispatch(
            &self.apply,
            &u32::from(solves_afresh),
            &self.buffers,
            [self.model.count() as u32 / 256, 1, 1],
        );
    }
}

impl Solver for Fracture {
    fn encode(&mut self, encoder: &mut Encoder, clock: Clock, steps: u64) -> Result<u64> {
        Ok(self.stride(encoder, clock, Request { steps, work: 1, sample_every: u64::MAX })?.steps)
    }

    /// One round of cycles.
    fn stride(&mut self, encoder: &mut Encoder, clock: Clock, request: Request) -> Result<Stride> {
        let goal = clock.step.saturating_add(request.steps);
        let cycles = self.tracker.begin_round(goal, request);
        let [goal, sample_every] = [goal, request.sample_every].map(|step| step.try_into().unwrap_or(u32::MAX));
        for index in 0..cycles {
            let cycle =
                Cycle { goal, sample_every, releases: (index == 0).into(), starts_warm: self.model.starts_warm.into() };
            self.cycle
                .iter()
                .for_each(|(kernel, groups)| encoder.dispatch(kernel, &cycle, &self.buffers, [*groups, 1, 1]));
        }
        Ok(Stride { steps: 0, work: cycles })
    }

    fn work_to(&self, clock: Clock, steps: u64) -> u64 {
        self.tracker.cycles_to(clock.step, steps)
    }

    fn report(&mut self, _: Clock, work: u64, counter: &[Vec4]) -> Report {
        self.tracker.report(work, counter[0])
    }

    fn progress(&self, clock: Clock) -> Progress {
        self.tracker.progress(clock.step)
    }

    fn tabulator(&self) -> Tabulate {
        let sample = Arc::clone(&self.sample);
        Box::new(move |gpu, settings, _| {
            let model = Model::read(settings)?;
            Ok(Box::new((cycle(gpu, &model)?, model.thresholds(&sample, false), model)))
        })
    }

    fn change(&mut self, encoder: &mut Encoder, _: &Settings, _: Clock, tables: Tables) -> Result<()> {
        let (cycle, thresholds, model): (_, Vec<[f32; 2]>, _) = unpack(tables)?;
        self.cycle = cycle;
        self.model = model;
        encoder.gpu().write(&self.bundle, 0, &[layout::bundle(&self.model)]);
        self.apply_thresholds(encoder, &thresholds, true);
        self.tracker.restart_solve();
        Ok(())
    }

    fn field_buffers(&mut self, _: &mut Encoder, _: &Field) -> Result<Bindings> {
        Ok(self.buffers.clone())
    }

    fn capture(&mut self, _: &mut Encoder) -> Result<Capture> {
        let lattice = self.model.lattice();
        let sample = self.sample.to_vec();
        let decode = move |words: Vec<Vec<u32>>| Ok(state::save(&lattice, sample, &words[0], &words[1], &words[2]));
        Ok(Capture { buffers: self.saved.to_vec(), decode: Box::new(decode) })
    }

    fn attachments(&self) -> Attachments {
        self.model.attachments(&self.sample)
    }
}
