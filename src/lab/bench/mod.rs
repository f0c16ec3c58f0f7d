//! Benchmarks. A workload is a scene in `assets/workloads`, run as any other and held to its own measures.

mod binning;
mod copy;

use std::time::Instant;

use include_dir::{Dir, include_dir};

use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::scene::{Edit, Scene, gallery};
use crate::simulation::Simulation;
use crate::text::suggestion;
pub use copy::CopyMeter;

static WORKLOADS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/workloads");

const TIMED_RUNS: u64 = 5;

pub struct Outcome {
    /// The median, then the lowest and the highest, of the timed runs.
    pub rates: [f64; 3],
    pub unit: String,
    /// Steps in each timed run.
    pub steps: u64,
    pub memory: u64,
    /// Each kernel's share of the GPU time.
    pub passes: Vec<(&'static str, f64)>,
}

pub fn names() -> Vec<&'static str> {
    let mut names: Vec<_> = WORKLOADS.files().filter_map(|file| file.path().to_str()?.strip_suffix(".toml")).collect();
    names.push(copy::NAME);
    names.extend(binning::WORKLOADS.map(|(name, _)| name));
    names.sort_unstable();
    names
}

/// A workload, or a gallery scene to be timed as one.
pub fn find(name: &str) -> Result<&'static str> {
    let known = [names(), gallery::names()].concat();
    let found = known.iter().copied().find(|known| known.eq_ignore_ascii_case(name));
    found.ok_or_else(|| Error::input(format!("unknown workload \"{name}\"{}", suggestion(name, known))))
}

/// A workload's scene. Each has a variable `quick`, which shrinks it when set to 1.
pub fn scene(name: &str, quick: bool) -> Option<Result<Scene>> {
    let text = WORKLOADS.get_file(format!("{name}.toml"))?.contents_utf8()?;
    Some(
        Scene::parse(name, text)
            .and_then(|mut scene| scene.apply(&Edit::set("quick", i64::from(quick))).map(|()| scene)),
    )
}

/// Cuts the workload's time into a warm-up and five timed runs. A wrong result is an error, and gives no rate.
pub fn run(gpu: &Gpu, name: &str, quick: bool, edits: &[Edit]) -> Result<Outcome> {
    if let Some((_, bits)) = binning::WORKLOADS.into_iter().find(|(known, _)| *known == name) {
        return binning::run(gpu, bits, quick);
    }
    if name == copy::NAME {
        return copy::run(gpu, quick);
    }
    let mut scene = scene(name, quick).unwrap_or_else(|| Scene::open(name))?;
    edits.iter().try_for_each(|edit| scene.apply(edit))?;
    let mut simulation = Simulation::new(gpu, scene)?;
    let end = simulation.goal(None)?;
    simulation.scheduler.times_each_pass = true;
    simulation.advance_to(simulation.part_way(end, 1.0 / (TIMED_RUNS + 1) as f64))?;
    simulation.scheduler.times_each_pass = false;
    let timed: f64 = simulation.pass_seconds().values().sum();
    let passes = simulation
        .pass_seconds()
        .iter()
        .filter(|_| timed > 0.0)
        .map(|(label, seconds)| (*label, seconds / timed))
        .collect();

    let setup = simulation.setup().clone();
    let (first_step, mut runs_left) = (simulation.step(), TIMED_RUNS);
    let rates = time_runs(|| {
        let (before, goal) = (simulation.updates(), simulation.part_way(end, 1.0 / runs_left as f64));
        runs_left -= 1;
        simulation.advance_to(goal).map(|()| simulation.updates() - before)
    })?;
    let steps = (simulation.step() - first_step) / TIMED_RUNS;
    simulation.audit_now()?;
    let measurements = simulation.measurements();
    if measurements.is_empty() || !measurements.iter().all(|measurement| measurement.agrees()) {
        let wrong = measurements.iter().filter(|measurement| !measurement.agrees());
        let wrong: Vec<_> =
            wrong.map(|wrong| format!("{} is {:?}, not {}", wrong.name, wrong.measured, wrong.theory)).collect();
        return Err(Error::failure(format!("the result is wrong: {}", wrong.join("; "))));
    }
    let unit = match setup.plan.update_unit {
        "cell" => "cell-updates/s".to_owned(),
        "cg-iteration" => "cg-iterations/s".to_owned(),
        other => format!("{other}-steps/s"),
    };
    Ok(Outcome { rates, unit, steps, memory: simulation.memory(), passes })
}

/// By the wall clock, encoding and submitting included. `run` returns the work that it did.
fn time_runs(mut run: impl FnMut() -> Result<f64>) -> Result<[f64; 3]> {
    let mut rates = [0.0; TIMED_RUNS as usize];
    for rate in &mut rates {
        let started = Instant::now();
        *rate = run()? / started.elapsed().as_secs_f64();
    }
    rates.sort_by(f64::total_cmp);
    Ok([rates[rates.len() / 2], rates[0], rates[rates.len() - 1]])
}
