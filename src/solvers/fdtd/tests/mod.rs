mod against_twin;
mod audit;
mod behaviour;
mod electrons;
mod objects;
mod resolution;
mod sources;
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

fn amplitude(simulation: &Simulation, probe: &str, from: f64) -> f64 {
    analysis::amplitude(&since(simulation, probe, from)).unwrap()
}
