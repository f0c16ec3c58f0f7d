//! A fibre bundle over its size: the CPU alone, only the FFT on the GPU, and Fieldscope's solver, all on the GPU.

mod bundle;
mod convolve;

use super::Experiment;
use super::contestant::Own;
use super::report::{Chart, Entry, Form, Quantity};
use super::runner::{Check, Rung, Runner, entrant};
use crate::error::Result;
use crate::solvers::Arrays;
use bundle::{Bundle, breaks};
#[cfg(test)]
pub use convolve::shader;
use convolve::{OnCpu, OnGpu};

pub const EXPERIMENT: Experiment = Experiment {
    name: "fracture",
    title: "Fracture: how much to move",
    summary: "The forces on L×L fibres are solved for after every break, by conjugate gradients with an FFT \
        convolution. Moving only the FFT to the GPU means copying a vector there and back at every iteration. \
        Moving the whole solver means copying nothing.",
    study: "a study of GPUs in physics teaching",
    charts,
    run,
};

const CPU: &str = "CPU alone";
const HYBRID: &str = "Only the FFT on the GPU";
const ALL: &str = "All on the GPU";
const TIMES: usize = 0;
const SPEED_UP: usize = 1;

/// The forces are compared before any break, since on a large bundle rounding may decide between two weak fibres.
/// A solve that stops one iteration sooner than another leaves them up to a part in a thousand apart.
const CHECK: Check = Check { steps: 0, tolerance: 3e-3 };

fn charts() -> Vec<Chart> {
    let against_size = Form::Curves("L, the fibres along a side");
    let published = [(HYBRID, 10.0), (ALL, 100.0)].map(|(contestant, factor)| Entry::new(contestant, "", factor));
    vec![
        Chart::new("Time an iteration", Quantity::Seconds, against_size, &[HYBRID, ALL, CPU]),
        Chart::new("Speed-up over the CPU alone", Quantity::SpeedUp, against_size, &[HYBRID, ALL])
            .with_study("about 10× with the FFT alone, and 100× with the whole solver.", published),
    ]
}

fn run(runner: &mut Runner<'_>) -> Result<()> {
    let rung = |size: usize| Rung { size, case: format!("L = {size}"), cost: (size * size) as f64 };
    let sides: Vec<_> = (5..=11).map(|power| rung(1 << power)).collect();
    runner.climb(1.0, 3, &sides, |runner, rung| race(runner, rung.size, CHECK)).map(drop)
}

pub(super) fn race(runner: &mut Runner<'_>, side: usize, check: Check) -> Result<()> {
    let gpu = runner.gpu;
    let softness = 10.0 / side as f64;
    let shape = [side, side];
    let scene = format!(
        "solver = 'fracture'
        grid = {{ cells = [{side}, {side}], boundary = 'periodic' }}
        time = {{ sample_every = 100000 }}
        fracture = {{ softness = {softness}, preload = 0.3, precondition = false, warm_start = false }}"
    );
    let (simulation, arrays) = Own::start(gpu, &scene)?;
    let thresholds = arrays.get("_state/sample", &shape)?;
    let gains = &convolve::gains(side, softness);
    let wholeness: &Vec<f32> =
        &arrays.get::<u32>("damage", &shape)?.iter().map(|&damage| (damage == 0).into()).collect();
    let answer = move |arrays: &Arrays| arrays.get("force", &shape).map(<[f32]>::to_vec);
    let mut own = Own::new(simulation, breaks(side * side), answer);
    let entrants = vec![
        entrant(CPU, || Bundle::new(OnCpu::new(side, gains), thresholds, wholeness)),
        entrant(HYBRID, || Bundle::new(OnGpu::new(gpu, side, gains)?, thresholds, wholeness)),
    ];
    let mut on_cpu = None;
    runner.race(check, (ALL, &mut own), entrants, |runner, entry| {
        let entry = entry.at(side as f64);
        match entry.contestant {
            CPU => on_cpu = Some(entry.value),
            _ => on_cpu.iter().for_each(|seconds| runner.add(SPEED_UP, entry.valued(seconds / entry.value))),
        }
        runner.add(TIMES, entry);
    })
}
