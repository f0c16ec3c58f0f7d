//! A dark soliton: CPU against GPU, f32 against f64, the price of looking, and the order of two Laplacians.

mod cpu;
mod plain;
mod soliton;

use super::Experiment;
use super::contestant::{Contestant, Own, difference};
use super::report::{Chart, Entry, Form, Quantity, counted};
use super::runner::{Check, Rung, Runner, entrant};
use crate::error::Result;
use crate::solvers::Arrays;
use cpu::Cpu;
use plain::Plain;
#[cfg(test)]
pub use plain::shader;
use soliton::{Real, Soliton, parts};

pub const EXPERIMENT: Experiment = Experiment {
    name: "nlse",
    title: "Condensates: size and precision",
    summary: "A moving dark soliton, by RK4 with the fourth-order Laplacian 2SHOC. The plain GPU method takes eight \
        kernels a step, in single or double precision; the tiled one takes eight steps a kernel. Copying ψ back to \
        plot it has a price, and so has a second-order Laplacian, CD2.",
    study: "Caplan (2010), on a GTX 260",
    charts,
    run,
};

const CPU_SINGLE: &str = "CPU, f32";
const CPU_DOUBLE: &str = "CPU, f64";
const GPU_SINGLE: &str = "GPU, f32";
const GPU_DOUBLE: &str = "GPU, f64";
const TILED: &str = "GPU, tiled f32";
/// The published curve, which is not tied to either precision.
const STUDY: &str = "GPU";
const CD2: &str = "CD2, f64";
const SHOC_DOUBLE: &str = "2SHOC, f64";
const SHOC_SINGLE: &str = "2SHOC, f32";

const TIMES: usize = 0;
const SPEED_UP: usize = 1;
const READBACKS: usize = 2;
const ERRORS: usize = 3;

const SPACING: f64 = 0.2;
/// Each size, and the study's speed-up there.
const POINTS: [(usize, f64); 3] = [(10_000, 10.0), (100_000, 25.0), (1_000_000, 75.0)];

/// Rounding adds up to a part in ten million a step. Leaving out 2SHOC's second pass gives a thousand times that.
fn check(steps: u64) -> Check {
    Check { steps, tolerance: 2e-5 + 1e-6 * steps as f64 }
}

fn points_case(points: usize) -> String {
    format!("{} points", counted(points as u64))
}

fn charts() -> Vec<Chart> {
    let curves = |title, quantity, axis, names: &[&'static str]| Chart::new(title, quantity, Form::Curves(axis), names);
    let published = POINTS.map(|(points, factor)| Entry::new(STUDY, &points_case(points), factor).at(points as f64));
    let speed_up = "Speed-up over the CPU at the same precision";
    let copying = "Time a step on 10,000 points, copying ψ back";
    vec![
        curves("Time a step", Quantity::Seconds, "Points", &[GPU_SINGLE, GPU_DOUBLE, TILED, CPU_SINGLE, CPU_DOUBLE]),
        curves(speed_up, Quantity::SpeedUp, "Points", &[GPU_SINGLE, GPU_DOUBLE, TILED]).with_study("", published),
        curves(copying, Quantity::Seconds, "Steps between readbacks", &[GPU_SINGLE]),
        curves("Largest error at t = 10", Quantity::Error, "Spacing", &[CD2, SHOC_DOUBLE, SHOC_SINGLE]),
    ]
}

fn run(runner: &mut Runner<'_>) -> Result<()> {
    let has_doubles = runner.gpu.has_doubles();
    if !has_doubles {
        runner.report().notes.push("This adapter offers no f64, so double precision runs on the CPU alone.".to_owned());
    }
    let spacing = |size: f64| Rung { size, case: format!("Spacing {size}"), cost: size.powi(-3) };
    runner.climb(0.15, 3, &[0.4, 0.2, 0.1, 0.05].map(spacing), measure_errors)?;
    let sizes = POINTS.map(|(size, _)| Rung { size, case: points_case(size), cost: size as f64 });
    runner.climb(0.8, 4 + usize::from(has_doubles), &sizes, |runner, rung| race(runner, rung.size))?;
    let chunk = |size: u64| Rung { size, case: format!("Chunks of {size}"), cost: 8.0 + size as f64 };
    let chunks = [1, 4, 16, 64, 256].map(chunk);
    runner.climb(1.0, 1, &chunks, |runner, rung| time_readbacks(runner, POINTS[0].0, rung.size)).map(drop)
}

pub(super) fn race(runner: &mut Runner<'_>, points: usize) -> Result<()> {
    let gpu = runner.gpu;
    let soliton = Soliton { points, spacing: SPACING };
    let (simulation, _) = Own::start(gpu, &soliton.scene())?;
    let answer = move |arrays: &Arrays| Ok(parts::<f32>(arrays.get("psi", &[points])?));
    let mut own = Own::new(simulation, 8..=u64::MAX, answer);
    let mut entrants = vec![
        entrant(CPU_SINGLE, || Ok(Cpu::<f32>::new(soliton, true))),
        entrant(CPU_DOUBLE, || Ok(Cpu::<f64>::new(soliton, true))),
        entrant(GPU_SINGLE, || Plain::<f32>::new(gpu, soliton, None)),
    ];
    entrants.extend(gpu.has_doubles().then(|| entrant(GPU_DOUBLE, || Plain::<f64>::new(gpu, soliton, None))));
    let mut on_cpu = [None; 2];
    runner.race(check(10), (TILED, &mut own), entrants, |runner, entry| {
        let entry = entry.at(points as f64);
        let on_cpu = &mut on_cpu[usize::from([CPU_DOUBLE, GPU_DOUBLE].contains(&entry.contestant))];
        match entry.contestant {
            CPU_SINGLE | CPU_DOUBLE => *on_cpu = Some(entry.value),
            _ => on_cpu.iter().for_each(|seconds| runner.add(SPEED_UP, entry.valued(seconds / entry.value))),
        }
        runner.add(TIMES, entry);
    })
}

pub(super) fn time_readbacks(runner: &mut Runner<'_>, points: usize, chunk: u64) -> Result<()> {
    let soliton = Soliton { points, spacing: SPACING };
    let check = check(chunk.max(4));
    let mut cpu = Cpu::<f64>::new(soliton, true);
    let mut plain = Plain::<f32>::new(runner.gpu, soliton, Some(chunk))?;
    cpu.advance(check.steps).and_then(|()| plain.advance(check.steps))?;
    let difference = difference(&plain.answer()?, &cpu.answer()?);
    if runner.accepts(GPU_SINGLE, difference, check.tolerance) {
        let entry = runner.time(GPU_SINGLE, &mut plain, difference)?;
        runner.add(READBACKS, entry.at(chunk as f64));
    }
    Ok(())
}

/// On the CPU, since the error belongs to the scheme and the precision, not to what runs them.
pub(super) fn measure_errors(runner: &mut Runner<'_>, rung: &Rung<f64>) -> Result<()> {
    fn measure<T: Real>(runner: &Runner<'_>, rung: &Rung<f64>, name: &'static str) -> Result<()> {
        const PIECES: u64 = 50;
        let soliton = Soliton { points: (60.0 / rung.size).round() as usize + 1, spacing: rung.size };
        let mut cpu = Cpu::<T>::new(soliton, name != CD2);
        let steps = (10.0 / soliton.time_step()).round() as u64;
        (0..PIECES).try_for_each(|_| runner.announce(name).and_then(|()| cpu.advance(steps / PIECES)))?;
        runner.add(ERRORS, Entry::new(name, &rung.case, cpu.error()).at(rung.size));
        Ok(())
    }
    measure::<f64>(runner, rung, CD2)?;
    measure::<f64>(runner, rung, SHOC_DOUBLE)?;
    measure::<f32>(runner, rung, SHOC_SINGLE)
}
