//! Putting particles in order of cell: a hash of chained chunks, bitonic sort, and Fieldscope's counting sort.

mod pairs;
mod sorts;

use super::Experiment;
use super::contestant::{Contestant, Stages};
use super::report::{Chart, Entry, Form, Quantity, counted};
use super::runner::{Rung, Runner};
use super::stream::Stream;
use crate::error::Result;
use crate::gpu::Gpu;
pub use pairs::Pairs;
pub use sorts::CountingSort;
#[cfg(test)]
pub use sorts::shaders;
use sorts::{Bitonic, Hash, Sort};

pub const EXPERIMENT: Experiment = Experiment {
    name: "binning",
    title: "Binning: hash or sort",
    summary: "Particles in no order are grouped by cell on the GPU. The hash assigns them to chained 128-byte chunks, \
        then rearranges each chain. Bitonic sort compares them. The counting sort counts each cell, then moves them.",
    study: "Matsunaga, Mizuno and Inuzuka, on binning by hash",
    charts,
    run,
};

const HASH: &str = "Hash";
const BITONIC: &str = "Bitonic sort";
const COUNTING: &str = "Counting sort";
/// The bits of a cell's number while the particles vary.
const USUAL_BITS: u32 = 12;
/// The most particles while the cells vary, as a power of two. The hash's pool then still fits 128 MiB.
const MOST_WITH_CELLS: u32 = 22;

/// Each has a chart of all three sorts, and two places further on, one of the hash's phases.
#[derive(Clone, Copy)]
pub(super) enum Sweep {
    Particles,
    Cells,
}

fn charts() -> Vec<Chart> {
    let chart = |title, axis, curves: &[&'static str], finding| {
        Chart::new(title, Quantity::Seconds, Form::Curves(axis), curves).with_study(finding, [])
    };
    let all = &[HASH, BITONIC, COUNTING];
    let over_particles = "sorting wins on short inputs, the hash on long ones.";
    vec![
        chart("Time a particle, in 4,096 cells", "Particles", all, over_particles),
        chart("Time a particle, over cells", "Cells", all, "the hash is fastest at a middling number of cells."),
        chart("The hash's phases, in 4,096 cells", "Particles", Hash::PHASES, ""),
        chart("The hash's phases, over cells", "Cells", Hash::PHASES, ""),
    ]
}

fn run(runner: &mut Runner<'_>) -> Result<()> {
    let rung = |size: u32, what: &str, cost| Rung { size, case: format!("{} {what}", counted(1 << size)), cost };
    let counts: Vec<_> = (10..=24).step_by(2).map(|power| rung(power, "particles", f64::from(1 << power))).collect();
    let climbed =
        runner.climb(0.5, 3, &counts, |runner, rung| race(runner, Sweep::Particles, 1 << rung.size, USUAL_BITS))?;

    // There are as many of these sizes as of those, and all cost alike, so they take fewer particles than the last.
    let count: u32 = 1 << counts[climbed.saturating_sub(2)].size.min(MOST_WITH_CELLS);
    let particles = counted(count.into());
    runner.report().charts[1].title = format!("Time a particle, for {particles} particles");
    runner.report().charts[3].title = format!("The hash's phases, for {particles} particles");
    let cells: Vec<_> = (4..=18).step_by(2).map(|bits| rung(bits, "cells", 1.0)).collect();
    runner.climb(1.0, 3, &cells, |runner, rung| race(runner, Sweep::Cells, count, rung.size)).map(drop)
}

pub(super) fn race(runner: &mut Runner<'_>, sweep: Sweep, count: u32, bits: u32) -> Result<()> {
    let gpu = runner.gpu;
    let pairs = &Pairs::random(gpu, count, bits);
    enter(runner, sweep, HASH, Sorting { gpu, pairs, sort: Hash::new(gpu, pairs)? })?;
    enter(runner, sweep, BITONIC, Sorting { gpu, pairs, sort: Bitonic::new(gpu)? })?;
    enter(runner, sweep, COUNTING, Sorting { gpu, pairs, sort: CountingSort::new(gpu, pairs)? })
}

fn enter(runner: &mut Runner<'_>, sweep: Sweep, name: &'static str, mut sorting: Sorting<'_, impl Sort>) -> Result<()> {
    let Sorting { gpu, pairs, .. } = sorting;
    // The last contestant's answer must not pass for this one's.
    Stream::run(gpu, |stream| stream.encoder(0).commands().clear_buffer(&pairs.sorted, 0, None))?;
    sorting.advance(1)?;
    let entry = runner.time(name, &mut sorting, 0.0)?;
    // Checked last, so that what one sort leaves behind for the next is checked too.
    if runner.accepts(name, sorting.answer()?[0].into(), 0.0) {
        let x = match sweep {
            Sweep::Particles => pairs.count,
            Sweep::Cells => pairs.cells(),
        };
        let entry = entry.times(f64::from(pairs.count).recip()).at(x.into());
        for &(contestant, seconds) in &entry.stages {
            runner.add(sweep as usize + 2, Entry { contestant, ..entry.valued(seconds) });
        }
        runner.add(sweep as usize, entry.valued(entry.value));
    }
    Ok(())
}

/// A step is one whole sort.
struct Sorting<'a, S> {
    gpu: &'a Gpu,
    pairs: &'a Pairs,
    sort: S,
}

impl<S: Sort> Contestant for Sorting<'_, S> {
    fn advance(&mut self, steps: u64) -> Result<()> {
        Stream::run(self.gpu, |stream| (0..steps).for_each(|_| self.sort.record(stream, self.pairs, None)))
    }

    /// The share of the pairs that is misplaced.
    fn answer(&mut self) -> Result<Vec<f32>> {
        Ok(vec![self.pairs.misplaced(self.gpu)? as f32])
    }

    fn stages(&mut self) -> Result<Stages> {
        let time = |phase| Stream::time(self.gpu, |stream| self.sort.record(stream, self.pairs, Some(phase)));
        S::PHASES.iter().map(|&phase| Ok((phase, time(phase)?))).collect()
    }
}
