//! A plasma stage by stage: the CPU alone, a hybrid, the GPU alone, and Fieldscope's fused kernel.

mod cpu;
mod plasma;
mod staged;
pub mod stages;

use super::Experiment;
use super::contestant::{Contestant, Own};
use super::report::{Chart, Entry, Form, Quantity, counted};
use super::runner::{Check, Entrant, Rung, Runner, entrant};
use crate::error::Result;
use crate::gpu::Gpu;
use cpu::Cpu;
use plasma::Plasma;
#[cfg(test)]
pub use staged::shaders;
use staged::{Deposit, Staged};
use stages::*;

pub const EXPERIMENT: Experiment = Experiment {
    name: "pic",
    title: "Plasma: stage by stage",
    summary: "A step of a particle-in-cell code advances the magnetic field (BFIELD), the velocities (VELCTY), the \
        positions (POSITN), the current (CURRNT) and the electric field (EFIELD). The hybrid leaves the current on the \
        CPU, and copies every step. The fused kernel reads each particle once.",
    study: "Suzuki, Shimazu, Fukazawa and Den (2011), a Tesla C1060 against four CPU cores",
    charts,
    run,
};

const CPU: &str = "CPU alone";
const HYBRID: &str = "Hybrid";
const GLOBAL: &str = "GPU, global atomics";
const ALONE: &str = "GPU alone";
const FUSED: &str = "GPU, fused";
/// Parts of the work of the GPU alone.
const PUSH: &str = "Its push";
const DEPOSIT: &str = "Its current";
const BY_ATOMICS: &str = "Global atomics";
const BY_TILES: &str = "Workgroup tiles";

/// Currents rounded to integers, and positions to 19 bits, leave about one part in ten thousand.
const CHECK: Check = Check { steps: 6, tolerance: 2e-3 };
const STUDY_PER_CELL: u32 = 10_000;
/// The cells, and the most particles in each. The study's 82 million would not fit every adapter.
const CASES: [(u32, u32); 2] = [(128, STUDY_PER_CELL), (8192, 500)];
/// These follow the cases' own charts.
const SPEED_UP: usize = CASES.len();
const DEPOSITS: usize = SPEED_UP + 1;

fn charts() -> Vec<Chart> {
    let stages = Form::Stacks(&[BFIELD, VELCTY, POSITN, CURRNT, EFIELD, COPYING, REGROUPING]);
    let steps = CASES.map(|(cells, _)| {
        let title = format!("A step on {} cells", counted(cells.into()));
        Chart::new(title, Quantity::Seconds, stages, &[CPU, HYBRID, ALONE, GLOBAL, FUSED])
    });
    let published = [(ALONE, 2.0), (PUSH, 5.0), (DEPOSIT, 1.5)].map(|(what, factor)| Entry::new(what, "", factor));
    let faster = [HYBRID, ALONE, PUSH, DEPOSIT, FUSED];
    let speed_up = Chart::new("Speed-up over the CPU alone", Quantity::SpeedUp, Form::Bars, &faster)
        .with_study("the hybrid gains nothing, since copying eats it.", published);
    let deposits = Chart::new("The current: time a particle", Quantity::Seconds, Form::Bars, &[BY_ATOMICS, BY_TILES]);
    steps.into_iter().chain([speed_up, deposits]).collect()
}

fn run(runner: &mut Runner<'_>) -> Result<()> {
    // Setting up and checking both cases may take a third of the time.
    let affordable = runner.seconds_left() / 6.0 / seconds_a_particle(runner)?;
    let rung = |(index, (cells, most)): (usize, (u32, u32))| {
        let fits = |per_cell: &u32| *per_cell <= most && f64::from(cells * per_cell) <= affordable;
        let per_cell = [10_000, 5000, 2000, 1000, 500, 200, 100, 50, 20].into_iter().find(fits).unwrap_or(10);
        let case = format!("{} cells", counted(cells.into()));
        let each = counted(per_cell.into());
        runner.report().charts[index].title += &format!(", {each} particles each");
        if per_cell < STUDY_PER_CELL {
            runner.report().notes.push(format!("On {case} there are {each} particles a cell; the study had 10,000."));
        }
        Rung { size: (index, per_cell), case, cost: f64::from(cells * per_cell) }
    };
    let rungs: Vec<_> = CASES.into_iter().enumerate().map(rung).collect();
    runner.climb(1.0, 5, &rungs, |runner, rung| race(runner, rung.size.0, rung.size.1)).map(drop)
}

/// What setting up and checking cost, from a small rehearsal.
fn seconds_a_particle(runner: &Runner<'_>) -> Result<f64> {
    let began = runner.elapsed();
    let cells = 128;
    let per_cell = if runner.seconds_left() > 2.0 { 1000 } else { 10 };
    runner.announce("Rehearsing")?;
    runner.gpu.guard(|| {
        let (mut own, plasma) = start(runner.gpu, cells, per_cell)?;
        own.advance(CHECK.steps).and_then(|()| own.answer())?;
        entrants(runner.gpu, &plasma).into_iter().try_for_each(|(_, make)| {
            runner.carry_on()?;
            make()?.advance(CHECK.steps)
        })
    })?;
    Ok((runner.elapsed() - began) / f64::from(cells * per_cell))
}

fn start(gpu: &Gpu, cells: u32, per_cell: u32) -> Result<(Own, Plasma)> {
    let (simulation, arrays) = Own::start(gpu, &plasma::scene(cells, per_cell))?;
    let plasma = Plasma::of(cells, per_cell, &arrays)?;
    let fields = plasma.fields.clone();
    let answer = move |arrays: &_| Ok(plasma::change(&plasma::fields(cells, arrays)?, &fields));
    Ok((Own::new(simulation, 1..=u64::MAX, answer), plasma))
}

fn entrants<'a>(gpu: &'a Gpu, plasma: &'a Plasma) -> Vec<Entrant<'a>> {
    let staged = [(HYBRID, Deposit::OnCpu), (ALONE, Deposit::Tiles), (GLOBAL, Deposit::Global)];
    let staged = staged.map(|(name, deposit)| entrant(name, move || Staged::new(gpu, plasma, deposit)));
    [entrant(CPU, || Ok(Cpu::new(plasma)))].into_iter().chain(staged).collect()
}

pub(super) fn race(runner: &mut Runner<'_>, case: usize, per_cell: u32) -> Result<()> {
    let gpu = runner.gpu;
    let (mut own, plasma) = start(gpu, CASES[case].0, per_cell)?;
    let mut cpu: Option<[f64; 3]> = None;
    runner.race(CHECK, (FUSED, &mut own), entrants(gpu, &plasma), |runner, entry| {
        let add = |chart, contestant, value| runner.add(chart, Entry { contestant, ..entry.valued(value) });
        let (push, current) = (entry.part(&[VELCTY, POSITN]), entry.part(&[CURRNT, REGROUPING]));
        match (entry.contestant, cpu) {
            (CPU, _) => cpu = Some([entry.value, push, current]),
            (GLOBAL, _) | (_, None) => {}
            (name, Some([whole, ..])) => add(SPEED_UP, name, whole / entry.value),
        }
        if let (ALONE, Some([_, cpu_push, cpu_current])) = (entry.contestant, cpu) {
            add(SPEED_UP, PUSH, cpu_push / push);
            add(SPEED_UP, DEPOSIT, cpu_current / current);
        }
        for (_, way) in [(GLOBAL, BY_ATOMICS), (ALONE, BY_TILES)].iter().filter(|(name, _)| *name == entry.contestant) {
            add(DEPOSITS, way, current / f64::from(plasma.line.count));
        }
        runner.add(case, entry.clone());
    })
}
