//! Benchmarks. A workload is a scene in `assets/workloads`, run as any other and held to its own measures.

mod binning;
mod copier;
mod copy;
mod outcome;
mod poisson;

use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::scene::{Edit, Scene, gallery};
use crate::simulation::Simulation;
use crate::text::suggestion;
pub use copy::CopyMeter;
pub use outcome::Outcome;
use outcome::{TIMED_RUNS, time_runs};

static WORKLOADS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/workloads");

pub fn names() -> Vec<&'static str> {
    let mut names = gallery::names_in(&WORKLOADS);
    names.push(copy::NAME);
    names.extend(binning::WORKLOADS.map(|(name, _)| name));
    names.extend(poisson::WORKLOADS.map(|(name, ..)| name));
    names.sort_unstable();
    names
}

/// A workload's own name, or else that of a gallery scene or the path of a scene file, which must open.
pub fn find(name: &str) -> Result<&str> {
    let known = [names(), gallery::names()].concat();
    match known.iter().find(|known| known.eq_ignore_ascii_case(name)) {
        Some(found) => Ok(found),
        None if name.contains(['.', '/', '\\']) || Path::new(name).is_file() => Scene::open(name).map(|_| name),
        None => Err(Error::input(format!("unknown workload \"{name}\"{}", suggestion(name, known)))),
    }
}

/// A workload's scene. Each has a variable `quick`, which shrinks it when set to 1.
pub fn scene(name: &str, quick: bool) -> Option<Result<Scene>> {
    let scene = Scene::parse(name, gallery::text_in(&WORKLOADS, name)?);
    Some(scene.and_then(|mut scene| scene.apply(&Edit::set("quick", i64::from(quick))).map(|()| scene)))
}

/// Cuts the workload's time into a warm-up and five timed runs. A wrong result is an error, and gives no rate.
pub fn run(gpu: &Gpu, name: &str, quick: bool, edits: &[Edit]) -> Result<Outcome> {
    if let Some((_, bits)) = binning::WORKLOADS.into_iter().find(|(known, _)| *known == name) {
        return binning::run(gpu, bits, quick);
    }
    if let Some((_, axes, sides)) = poisson::WORKLOADS.into_iter().find(|(known, ..)| *known == name) {
        return poisson::run(gpu, axes, sides[usize::from(quick)]);
    }
    if name == copy::NAME {
        return copy::run(gpu, quick);
    }
    let mut scene = scene(name, quick).unwrap_or_else(|| Scene::open(name))?;
    edits.iter().try_for_each(|edit| scene.apply(edit))?;
    let mut simulation = Simulation::new(gpu, scene)?;
    let end = simulation.goal(None)?;
    simulation.scheduler.times_each_pass = true;
    let warm = simulation.part_way(end, 1.0 / (TIMED_RUNS + 1) as f64);
    simulation.advance_to(simulation.part_way(warm, 0.5))?;
    // Timing each pass changes the batches, so the rest of the warm-up goes as the timed runs will.
    simulation.scheduler.times_each_pass = false;
    simulation.advance_to(warm)?;
    let timed: f64 = simulation.pass_seconds().values().sum();
    let shares = simulation.pass_seconds().iter().map(|(label, seconds)| (*label, seconds / timed));
    let passes = shares.filter(|_| timed > 0.0).collect();

    let setup = simulation.setup().clone();
    let (first_step, mut runs_left) = (simulation.step(), TIMED_RUNS);
    let rates = time_runs(gpu, || {
        let (before, goal) = (simulation.updates(), simulation.part_way(end, 1.0 / runs_left as f64));
        runs_left -= 1;
        simulation.advance_to(goal).map(|()| simulation.updates() - before)
    })?;
    let steps = (simulation.step() - first_step) / TIMED_RUNS;
    simulation.audit_now()?;
    let measurements = simulation.measurements();
    let wrong = measurements.iter().filter(|measurement| !measurement.agrees());
    let wrong: Vec<_> = wrong.map(|off| format!("{} is {:?}, not {}", off.name, off.measured, off.theory)).collect();
    if !wrong.is_empty() {
        return Err(Error::failure(format!("the result is wrong: {}", wrong.join("; "))));
    }
    let unit = match setup.plan.update_unit {
        "cell" => "cell-updates/s".to_owned(),
        "cg-iteration" => "cg-iterations/s".to_owned(),
        other => format!("{other}-steps/s"),
    };
    Ok(Outcome { rates, unit, steps, memory: simulation.memory(), passes })
}
