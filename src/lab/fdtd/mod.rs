//! Light in an empty conducting box: slabs on the CPU, an invocation a cell on the GPU, and Fieldscope's tiles.

mod fields;
mod plain;
mod slabs;

use super::Experiment;
use super::contestant::Own;
use super::report::{Chart, Entry, Form, Quantity};
use super::runner::{Check, Rung, Runner, entrant};
use crate::error::Result;
use fields::{COURANT, Fields};
use plain::Plain;
#[cfg(test)]
pub use plain::shader;
use slabs::Slabs;

pub const EXPERIMENT: Experiment = Experiment {
    name: "fdtd",
    title: "Light: slabs, cells and tiles",
    summary: "Maxwell's equations on three grids. The CPU cuts the box into slabs, with threads in place of the \
        study's MPI processes. The plain GPU kernel gives each cell a thread; the tiled one keeps a tile on the chip \
        for eight steps or more.",
    study: "a study of FDTD with CUDA, on a GTX Titan Black",
    charts,
    run,
};

/// Times are given for this many steps, as the study's are.
const STEPS: f64 = 10_000.0;
/// More than one of the tiled kernel's dispatches. Rounding leaves a few parts in ten million.
const CHECK: Check = Check { steps: 14, tolerance: 2e-5 };

const SLABS: [(&str, usize); 4] = [("CPU, 1 slab", 1), ("CPU, 2 slabs", 2), ("CPU, 4 slabs", 4), ("CPU, 8 slabs", 8)];
const PLAIN: &str = "GPU, plain";
const TILED: &str = "GPU, tiled";

/// Each grid's name and cells, and the study's seconds for each number of slabs and then for its GPU.
const GRIDS: [(&str, [usize; 2], [f64; 5]); 3] = [
    ("Grid A", [2000, 250], [570.0, 444.0, 307.0, 266.0, 5.2]),
    ("Grid B", [4000, 500], [2213.0, 1549.0, 1256.0, 1062.0, 15.3]),
    ("Grid C", [6000, 750], [7366.0, 3525.0, 2814.0, 2414.0, 34.6]),
];
/// It follows the grids' own charts.
const SCALING: usize = GRIDS.len();

fn charts() -> Vec<Chart> {
    let contestants = [&SLABS.map(|(name, _)| name)[..], &[PLAIN, TILED]].concat();
    let times = GRIDS.map(|(grid, [nx, ny], published)| {
        let figures = contestants.iter().zip(published).map(|(name, seconds)| Entry::new(name, grid, seconds));
        Chart::new(format!("{grid}, {nx}×{ny}: time for 10,000 steps"), Quantity::Seconds, Form::Bars, &contestants)
            .with_study("", figures)
    });
    let gains = GRIDS.into_iter().flat_map(|(grid, _, published)| {
        SLABS.into_iter().zip(published).map(move |((_, slabs), seconds)| gain(grid, slabs, published[0] / seconds))
    });
    let grids = GRIDS.map(|(grid, ..)| grid);
    let scaling =
        Chart::new("What more slabs buy: speed-up over one", Quantity::SpeedUp, Form::Curves("Slabs"), &grids);
    times.into_iter().chain([scaling.with_study("", gains)]).collect()
}

fn gain(grid: &'static str, slabs: usize, factor: f64) -> Entry {
    Entry::new(grid, &format!("{slabs} slab{}", if slabs > 1 { "s" } else { "" }), factor).at(slabs as f64)
}

fn run(runner: &mut Runner<'_>) -> Result<()> {
    let rung = |(size, (grid, [nx, ny], _)): (usize, (&str, [usize; 2], _))| Rung {
        size,
        case: grid.to_owned(),
        cost: (nx * ny) as f64,
    };
    let rungs: Vec<_> = GRIDS.into_iter().enumerate().map(rung).collect();
    runner.climb(1.0, SLABS.len() + 2, &rungs, |runner, rung| race(runner, rung.size, GRIDS[rung.size].1)).map(drop)
}

pub(super) fn race(runner: &mut Runner<'_>, grid: usize, cells: [usize; 2]) -> Result<()> {
    let gpu = runner.gpu;
    let (simulation, arrays) = Own::start(gpu, &scene(cells))?;
    let start = &Fields::of(cells, &arrays)?;
    drop(arrays);
    let mut own = Own::new(simulation, 8..=u64::MAX, move |arrays| Ok(Fields::of(cells, arrays)?.all()));
    let on_cpu = SLABS.map(|(name, slabs)| entrant(name, move || Slabs::new(start.clone(), slabs)));
    let entrants = on_cpu.into_iter().chain([entrant(PLAIN, || Plain::new(gpu, start))]).collect();
    let mut alone = None;
    runner.race(CHECK, (TILED, &mut own), entrants, |runner, entry| {
        if let Some((_, slabs)) = SLABS.into_iter().find(|(name, _)| *name == entry.contestant) {
            alone = if slabs == 1 { Some(entry.value) } else { alone };
            alone.iter().for_each(|alone| runner.add(SCALING, gain(GRIDS[grid].0, slabs, alone / entry.value)));
        }
        runner.add(grid, entry.times(STEPS));
    })
}

/// A standing wave fills the box, since the denormal numbers in a beam's tails would slow a CPU unfairly.
fn scene([nx, ny]: [usize; 2]) -> String {
    format!(
        "solver = 'fdtd'
        variables = {{ p = 'pi*round({nx}/30)/{nx}', q = 'pi*round({ny}/20)/{ny}' }}
        grid = {{ size = [{nx}, {ny}], cells = [{nx}, {ny}], boundary = 'pec' }}
        time = {{ step = {COURANT}, sample_every = 100000 }}
        [fdtd]
        polarization = 'te'
        initial = {{ ey = 'sin(p*(x + {nx}/2))*cos(q*(y + {ny}/2))' }}"
    )
}
