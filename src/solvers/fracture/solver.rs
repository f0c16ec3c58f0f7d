//! The running fracture solver. One cycle of kernels is one iteration, or one break; the GPU decides which.

use glam::Vec4;

use super::counter::Tracker;
use super::layout::{self, Control, Cycle, PLANES, Site};
use super::model::Model;
use super::{love, state};
use crate::error::Result;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader};
use crate::ops::{Field, roots_of_unity};
use crate::scene::{Attachments, Settings};
use crate::solvers::{Arrays, Capture, Clock, Progress, Report, Request, Solver, Stride};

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

/// The convolutions', the judge's and the one that applies thresholds.
pub fn shaders(model: &Model) -> [Shader; 3] {
    let [convolve, judge] = ["fracture/convolve", "fracture/judge"].map(|file| {
        let shader = layout::shader(file).structure::<Cycle>().constant("TILE_BITS", tile_bits(model));
        shader.constant("PRECONDITIONS", model.preconditions)
    });
    [convolve, judge.constant("MOST_ITERATIONS", most_iterations()), layout::shader("fracture/apply")]
}

/// An iteration's kernels: over rows and columns in turn, and then the judge.
fn iteration(gpu: &Gpu, model: &Model) -> Result<(Vec<Kernel>, Kernel)> {
    let [convolve, judge, _] = shaders(model);
    let passes = [
        ("Search direction", "direction_rows"),
        ("Elastic response", "elastic_columns"),
        ("New forces", "force_rows"),
        ("Preconditioner", "smoothing_columns"),
    ];
    let passes = passes.into_iter().take(3 + usize::from(model.preconditions));
    let passes = passes.map(|(label, entry)| gpu.kernel(label, &convolve, entry)).collect::<Result<_>>()?;
    Ok((passes, gpu.kernel("Choosing the fibre", &judge, "judge")?))
}

/// The planes that an iteration reads or writes, and four trips of the half spectrum for each convolution.
pub fn bytes_an_iteration(model: &Model) -> f64 {
    let (planes, convolutions) = if model.preconditions { (9, 2) } else { (10, 1) };
    let padding = model.padded().x / model.grid.cells.x;
    4.0 * f64::from(planes + 4 * padding * convolutions) * model.count() as f64
}

pub struct Fracture {
    model: Model,
    sample: Vec<f32>,
    bundle: Buffer,
    control: Buffer,
    vectors: Buffer,
    sites: Buffer,
    /// The height of the stack of crack sites whose neighbours are yet to be seen, each column's front, then that stack.
    crack: Buffer,
    wanted: Buffer,
    partials: Buffer,
    roots: Buffer,
    love: Buffer,
    spectrum: Buffer,
    powers: Buffer,
    convolve: Vec<Kernel>,
    judge: Kernel,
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
        let (gpu, model) = (encoder.gpu().clone(), Model::read(settings)?);
        let sample = saved.map_or_else(|| model.draw_sample(), |arrays| state::sample(&model, arrays))?;
        let solver = Self::allocate(&gpu, model, sample)?;
        if let Some(arrays) = saved {
            let restored = state::restore(&solver.model, arrays, clock)?;
            gpu.write(&solver.control, 0, &[restored.control]);
            gpu.write(&solver.vectors, 0, &restored.vectors);
            gpu.write(&solver.sites, 0, &restored.sites);
            gpu.write(&solver.crack, 4, &restored.heights);
        }
        solver.apply_thresholds(encoder, saved.is_none(), saved.is_none());
        Ok(Box::new(solver))
    }

    fn allocate(gpu: &Gpu, model: Model, sample: Vec<f32>) -> Result<Self> {
        let ((convolve, judge), padded, count) = (iteration(gpu, &model)?, model.padded(), model.count() as u64);
        Ok(Self {
            bundle: gpu.upload("bundle", &[layout::bundle(&model)]),
            control: gpu.zeroed("control", size_of::<Control>() as u64),
            vectors: gpu.zeroed("vectors", 4 * PLANES.len() as u64 * count),
            sites: gpu.zeroed("sites", size_of::<Site>() as u64 * count),
            crack: gpu.zeroed("crack", 4 * (1 + u64::from(model.grid.cells.x) + count)),
            wanted: gpu.zeroed("thresholds", 8 * count),
            partials: gpu.zeroed("partial sums", 32 * u64::from(model.grid.cells.y)),
            roots: roots_of_unity(gpu, padded.max_element()),
            love: gpu.upload("Love's kernel", &love::spectrum(padded)),
            spectrum: gpu.zeroed("spectrum", 8 * u64::from(padded.x) * u64::from(model.grid.cells.y / 2)),
            powers: gpu.zeroed("partial powers", 4 * u64::from(padded.x)),
            convolve,
            judge,
            apply: gpu.kernel("Thresholds", &shaders(&model)[2], "apply_thresholds")?,
            tracker: Tracker::default(),
            model,
            sample,
        })
    }

    fn apply_thresholds(&self, encoder: &mut Encoder, at_start: bool, solves_afresh: bool) {
        encoder.gpu().write(&self.wanted, 0, &self.model.thresholds(&self.sample, at_start));
        let buffers = [&self.bundle, &self.control, &self.vectors, &self.sites, &self.crack, &self.wanted];
        encoder.dispatch(&self.apply, &u32::from(solves_afresh), &buffers, [self.model.count() as u32 / 256, 1, 1]);
    }

    fn encode_cycle(&self, encoder: &mut Encoder, cycle: Cycle) {
        let (cells, tile) = (self.model.grid.cells, 1 << tile_bits(&self.model));
        // Rows go in pairs.
        let [rows, columns] =
            [cells.x / 2, self.model.padded().x / 2 + 1].map(|across| [(across * cells.y).div_ceil(tile), 1, 1]);
        let buffers = [
            &self.bundle,
            &self.control,
            &self.vectors,
            &self.partials,
            &self.roots,
            &self.love,
            &self.spectrum,
            &self.powers,
        ];
        for (kernel, groups) in self.convolve.iter().zip([rows, columns, rows, columns]) {
            encoder.dispatch(kernel, &cycle, &buffers, groups);
        }
        encoder.dispatch(
            &self.judge,
            &cycle,
            &[&self.bundle, &self.control, &self.vectors, &self.sites, &self.crack, &self.partials, &self.powers],
            [1; 3],
        );
    }
}

impl Solver for Fracture {
    fn encode(&mut self, encoder: &mut Encoder, clock: Clock, steps: u64) -> Result<u64> {
        Ok(self.stride(encoder, clock, Request { steps, work: 1, pause_every: u64::MAX })?.steps)
    }

    /// One round of cycles.
    fn stride(&mut self, encoder: &mut Encoder, clock: Clock, request: Request) -> Result<Stride> {
        let goal = clock.step.saturating_add(request.steps);
        let cycles = self.tracker.begin_round(goal, request);
        for index in 0..cycles {
            let cycle = Cycle {
                goal: goal.try_into().unwrap_or(u32::MAX),
                pause_every: request.pause_every.try_into().unwrap_or(u32::MAX),
                releases: (index == 0).into(),
                starts_warm: self.model.starts_warm.into(),
            };
            self.encode_cycle(encoder, cycle);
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

    fn change(&mut self, encoder: &mut Encoder, settings: &Settings, _: Clock) -> Result<()> {
        let model = Model::read(settings)?;
        ((self.convolve, self.judge), self.model) = (iteration(encoder.gpu(), &model)?, model);
        encoder.gpu().write(&self.bundle, 0, &[layout::bundle(&self.model)]);
        self.apply_thresholds(encoder, false, true);
        self.tracker.restart_solve();
        Ok(())
    }

    /// The bindings of `fracture/read.wgsl`.
    fn field_buffers(&mut self, _: &mut Encoder, _: &Field) -> Result<crate::gpu::Bindings> {
        #[allow(clippy::redundant_closure_call)]
        (|| -> Result<Vec<Buffer>> {
            Ok([&self.bundle, &self.control, &self.vectors, &self.sites, &self.crack, &self.wanted]
                .map(Buffer::clone)
                .into())
        })()
        .map(crate::gpu::by_position)
    }

    fn capture(&mut self, _: &mut Encoder) -> Result<Capture> {
        let (lattice, sample) = (self.model.lattice(), self.sample.clone());
        let decode = move |words: Vec<Vec<u32>>| Ok(state::save(&lattice, sample, &words[0], &words[1], &words[2]));
        Ok(Capture {
            buffers: [&self.control, &self.vectors, &self.sites].map(Buffer::clone).into(),
            decode: Box::new(decode),
        })
    }

    fn attachments(&self) -> Attachments {
        self.model.attachments(&self.sample)
    }
}
