mod against_twin;
mod audit;
mod behaviour;
mod charges;
mod electrons;
mod lamps;
mod materials;
mod monitors;
mod objects;
mod resolution;
mod sources;
mod statics;
mod strata;
mod symmetries;
mod theory;
mod thin;
mod tilings;

use crate::Simulation;
use crate::analysis::{self, Sample};
use crate::testing::{largest, last};

/// A scene with unit cells and a step of ½, followed by `rest`.
fn unit_grid(cells: &[u32], boundary: &str, end: f64, rest: &str) -> String {
    format!(
        "solver = 'fdtd'
        grid = {{ size = {cells:?}, cells = {cells:?}, boundary = {boundary} }}
        time = {{ step = 0.5, end = {end:?}, sample_every = 4 }}
        {rest}"
    )
}

fn run(toml: &str, assignments: &[&str]) -> Simulation {
    let mut simulation = crate::testing::start(toml, assignments);
    simulation.run_to_end().unwrap();
    simulation
}

fn since(simulation: &Simulation, probe: &str, time: f64) -> Vec<Sample> {
    simulation.probe(probe).unwrap().into_iter().filter(|[t, _]| *t >= time).collect()
}

fn spectrum(simulation: &Simulation, monitor: &str) -> Vec<Sample> {
    simulation.monitor(monitor).unwrap()
}

/// The largest difference of a monitor's values from theory's. NaN counts as the largest of all.
fn worst(samples: &[Sample], theory: impl Fn(f64) -> f64) -> f64 {
    let worst = samples.iter().map(|&[place, value]| (value - theory(place)).abs()).max_by(f64::total_cmp).unwrap();
    println!("at worst {worst:.2e} from theory");
    worst
}

fn amplitude(simulation: &Simulation, probe: &str, from: f64) -> f64 {
    analysis::amplitude(&since(simulation, probe, from)).unwrap()
}
