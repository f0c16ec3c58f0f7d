//! Two components, against their twin and against theory.

use glam::DVec3;
use num_complex::Complex64;

use super::super::step::march::Strip;
use super::super::step::tiles::WITHOUT_TILES;
use super::super::twin::spinor::Spinor;
use super::{model, total};
use crate::Simulation;
use crate::gpu::{FORCED_VARIANT, Gpu};
use crate::testing::{
    assert_close, assert_repeatable, assert_same_state, numbers, relative_error, scene, start, state,
};

/// Every term differs between the components. The cells are oblong.
pub fn pair(cells: &[u32], boundary: &str) -> String {
    let size: Vec<f64> = cells.iter().zip([0.5, 0.6, 0.7]).map(|(count, width)| f64::from(*count) * width).collect();
    let across = ["0", "y", "y + z"][cells.len() - 1];
    format!(
        "solver = 'nlse'
        grid = {{ size = {size:?}, cells = {cells:?}, boundary = {boundary}, artefact = true }}
        time.step = 0.02
        [nlse]
        s = -0.7
        potential = '0.3*sin(0.2*x)'
        initial = 'exp(i*sin(0.7*x + {across}))'
        second = {{ a = 0.3, s = 0.4, cross = -0.5, potential = '0.2', coupling = '1 + 0.5*cos(0.2*x)', initial = 'cos(x - ({across}))' }}"
    )
}

pub fn twin(simulation: &Simulation) -> Spinor {
    Spinor {
        lattice: model(simulation).lattice,
        a: [0.5, 0.3],
        s: [-0.7, 0.4],
        cross: -0.5,
        terms: |at, _| [0.3 * (0.2 * at.x).sin(), 0.2, 1.0 + 0.5 * (0.2 * at.x).cos()],
        vector_potential: |_| DVec3::ZERO,
    }
}

fn both(simulation: &mut Simulation) -> Vec<f64> {
    let arrays = state(simulation);
    [numbers(&arrays, "psi"), numbers(&arrays, "psi_2")].concat()
}

fn assert_follows(simulation: &mut Simulation, twin: &Spinor) {
    let first = both(simulation).chunks(2).map(|parts| Complex64::new(parts[0], parts[1])).collect();
    simulation.advance(20).unwrap();
    let error = relative_error(&both(simulation), bytemuck::cast_slice(&twin.run(first, 0.02, 20)));
    assert!(error < 2e-6, "{}: {error}", twin.lattice.counts);
}

#[test]
fn the_march_follows_the_twin_across_strips_and_edges() {
    for (cells, boundary) in [([119, 13], "'zero'"), ([7, 133], "['zero', 'zero']"), ([2, 5], "['zero', 'periodic']")] {
        let mut simulation = start(&pair(&cells, boundary), &[]);
        let twin = twin(&simulation);
        assert_follows(&mut simulation, &twin);
    }
}

#[test]
fn the_stages_follow_the_twin_with_a_moving_coupling_in_a_field() {
    let changes = ["nlse.second.coupling=1 + sin(3*t)*cos(0.2*x)", "nlse.vector_potential=['0.3*z', '0.4*x', '0.2']"];
    let mut simulation = start(&pair(&[11, 9, 19], "['zero', 'periodic', 'zero']"), &changes);
    let twin = Spinor {
        terms: |at, t| [0.3 * (0.2 * at.x).sin(), 0.2, 1.0 + (3.0 * t).sin() * (0.2 * at.x).cos()],
        vector_potential: |at| DVec3::new(0.3 * at.z, 0.4 * at.x, 0.2),
        ..twin(&simulation)
    };
    assert_follows(&mut simulation, &twin);
}

#[test]
fn the_march_agrees_with_the_stages_under_damping_and_a_layer() {
    let toml = pair(&[37, 29], "['absorbing', 'periodic']");
    for layer in ["nlse.layer_density=0", "nlse.layer_strength=2"] {
        let [marched, staged] = [false, true].map(|is_staged| {
            WITHOUT_TILES.set(is_staged);
            let mut simulation = start(&toml, &["nlse.damping=0.03", "nlse.scheme=cd2", layer]);
            simulation.advance(30).unwrap();
            both(&mut simulation)
        });
        WITHOUT_TILES.set(false);
        let error = relative_error(&marched, &staged);
        assert!(0.0 < error && error < 2e-6, "{layer}: {error}");
    }
}

#[test]
fn every_strip_gives_the_same_bits() {
    let gpu = Gpu::new().unwrap();
    let of_variant = |variant| {
        FORCED_VARIANT.set(Some(variant));
        let mut simulation = Simulation::on_any_grid(&gpu, scene(&pair(&[251, 75], "'zero'"), &[])).unwrap();
        simulation.advance(3).unwrap();
        simulation
    };
    let mut first = of_variant(0);
    // A software adapter compiles each one slowly, and takes only the first.
    let count = if gpu.is_software() { 3 } else { Strip::candidates(&model(&first), &gpu.limits()).len() };
    for variant in 1..count {
        assert_same_state(&state(&mut of_variant(variant)), &state(&mut first));
    }
    FORCED_VARIANT.set(None);
}

const RABI: &str = "solver = 'nlse'
    grid = { size = [30], cells = [151], boundary = 'msd' }
    nlse = { s = -1, initial = 'tanh(x)', history = 1, second = { cross = -1, coupling = 1.2, potential = 0.9 } }";

/// With equal interactions the spin turns as a whole, and leaves the soliton and its open edges as they were.
#[test]
fn a_dark_soliton_swings_between_the_components_as_rabi_says() {
    let mut simulation = start(RABI, &["time.end=1.7"]);
    let energy = total(&mut simulation, "total_energy");
    simulation.run_to_end().unwrap();
    let turn = 1.5 * simulation.time();
    let share = 0.64 * (0.5 * turn).sin().powi(2);
    assert_close(total(&mut simulation, "norm_2") / total(&mut simulation, "total_norm"), share, 1e-5);
    assert_close(total(&mut simulation, "spin_z"), 1.0 - 2.0 * share, 1e-5);
    assert_close(total(&mut simulation, "spin_y"), -0.8 * turn.sin(), 1e-5);
    assert_close(total(&mut simulation, "spin_x"), -0.48 * (1.0 - turn.cos()), 1e-5);
    assert_close(total(&mut simulation, "total_energy"), energy, 1e-4);
    let values = both(&mut simulation);
    let (first, second) = values.split_at(values.len() / 2);
    for ((point, a), b) in super::positions(&simulation).into_iter().zip(first.chunks(2)).zip(second.chunks(2)) {
        assert_close(a.iter().chain(b).map(|part| part * part).sum(), point.x.tanh().powi(2), 3e-4);
    }
    assert_repeatable(&scene(RABI, &[]), 13, 20);
}

#[test]
fn imaginary_time_holds_each_norm_unless_they_are_coupled() {
    let toml = "solver = 'nlse'
        grid = { size = [10], cells = [51], boundary = 'msd' }
        [nlse]
        potential = 'x^2/2'
        initial = 'exp(-x^2)'
        relax = { time = 5, norm = 5 }
        second = { potential = 'x^2/2', initial = '2*exp(-x^2)' }";
    let mut apart = start(toml, &[]);
    assert_close(total(&mut apart, "norm"), 1.0, 1e-4);
    assert_close(total(&mut apart, "norm_2"), 4.0, 1e-4);
    let mut coupled = start(toml, &["nlse.second.coupling=-3"]);
    assert_close(total(&mut coupled, "norm_2"), 2.5, 1e-3);
    assert_close(total(&mut coupled, "total_energy"), 5.0 * (0.5 - 1.5), 1e-3);
}
