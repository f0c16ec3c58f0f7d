mod audit;
mod diagnostics;
mod faces;
mod faults;
mod gauge;
mod imprints;
mod layer;
mod levels;
mod measurement;
mod properties;
mod resolution;
mod scheme;
mod spinor;
mod steering;
mod terms;
mod theory;
mod thin;
mod tilings;

use glam::DVec3;
use num_complex::Complex64;

use super::model::Model;
use crate::Simulation;
use crate::formula::Formula;
use crate::testing::{last, numbers, state, total};

fn model(simulation: &Simulation) -> Model {
    Model::read(&simulation.setup().settings).unwrap()
}

fn psi(simulation: &mut Simulation) -> Vec<Complex64> {
    numbers(&state(simulation), "psi").chunks(2).map(|parts| Complex64::new(parts[0], parts[1])).collect()
}

fn peak_density(simulation: &mut Simulation) -> f64 {
    psi(simulation).iter().map(Complex64::norm_sqr).max_by(f64::total_cmp).unwrap()
}

fn positions(simulation: &Simulation) -> Vec<DVec3> {
    let lattice = model(simulation).lattice;
    (0..lattice.len() as usize).map(|n| lattice.position(lattice.node(n))).collect()
}

/// The largest distance from a formula of the scene's variables, position and time.
fn largest_error(simulation: &mut Simulation, exact: &str) -> f64 {
    let exact = Formula::parse(exact, &simulation.setup().settings.scope).unwrap();
    let time = simulation.time();
    let values = positions(simulation).into_iter().zip(psi(simulation));
    values.map(|(point, value)| (value - exact.at(point, time)).norm()).max_by(f64::total_cmp).unwrap()
}

/// Why a run that was accepted stops before its end.
fn stop(toml: &str, changes: &[&str]) -> String {
    let error = crate::testing::start(toml, changes).run_to_end().expect_err("it ran to its end");
    assert!(!error.is_bad_input(), "{error}");
    error.to_string()
}

/// A scene in a box with equal sides, and these lines under `[nlse]`.
fn boxed(axes: usize, side: &str, cells: u32, boundary: &str, nlse: &str) -> String {
    let size = vec![side; axes];
    let cells = vec![cells; axes];
    format!(
        "solver = 'nlse'\ngrid = {{ size = {size:?}, cells = {cells:?}, boundary = '{boundary}' }}\n[nlse]\n{nlse}\n"
    )
}

/// A repulsive cloud in a harmonic trap.
const GROUND_STATE: &str = r#"
solver = "nlse"
grid = { size = [16], cells = [160], boundary = "zero" }
time = { end = 20 }

[nlse]
a = 0.5
s = -10
potential = "x^2/2"
initial = "exp(-x^2/2)"
scheme = "2shoc"
relax = { time = 10, norm = 1 }

[[probe]]
name = "mu"
quantity = "chemical_potential"

[[probe]]
name = "energy"
quantity = "energy"

[[probe]]
name = "norm"
quantity = "norm"
"#;

const VORTEX_PAIR: &str = r#"
solver = "nlse"
variables = { R = 5, X = 0, upper = "x-X + i*(y-R)", lower = "x-X - i*(y+R)" }
grid = { size = [80, 80], cells = [160, 160], boundary = "msd" }
time = { step = 0.05, sample_every = 20 }
nlse = { a = 1, s = -1, initial = "upper/sqrt(abs(upper)^2 + 2) * lower/sqrt(abs(lower)^2 + 2)" }
probe = [{ name = "vortices", quantity = "vortex_count" }]
"#;
