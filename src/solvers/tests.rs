//! Runs that take more workgroups than the 65,535 of one axis of a dispatch.

use glam::DVec2;

use crate::Simulation;
use crate::gpu::LOWERED_LIMIT;
use crate::ops::{Reading, Summary, Weight};
use crate::solvers::Arrays;
use crate::testing::{assert_close, assert_same_state, numbers, read, relative_error, start, state};

/// Between them they use every kernel whose workgroups can pass the limit. Each has the views that add one.
/// The largest fibre bundle takes only 16,384.
const SCENES: [(&str, &[&str]); 7] = [
    (
        "solver = 'fdtd'
        grid = { size = [25, 23], cells = [250, 230], boundary = ['pml', 'periodic'] }
        fdtd.initial.ez = 'sin(x*y)'
        view.show = 'intensity'
        electrons = [{ count = 2500, size = 20, thermal = 0.1 }]",
        &[],
    ),
    (
        "solver = 'fdtd'
        grid = { size = [7, 3, 3], cells = [70, 30, 33], boundary = ['pec', 'periodic', 'pec'] }
        fdtd.initial.ex = 'sin(x*y + z)'",
        &[],
    ),
    (
        "solver = 'pic'
        grid = { size = [70], cells = [700], boundary = 'open' }
        pic = { smoothing = 1, moving_window = { speed = 0.9 } }
        species = [{ per_cell = 19, thermal = 0.3, loading = 'random' }]",
        &["distribution", "sources"],
    ),
    (
        "solver = 'pic'
        grid = { size = [4.3, 3.7], cells = [43, 37] }
        species = [{ per_cell = 9, thermal = 0.3, loading = 'random' }]",
        &["rho", "particles"],
    ),
    (
        "solver = 'nlse'
        grid = { size = [900], cells = [9000], boundary = 'periodic' }
        nlse = { s = -1, initial = 'exp(i*sin(x))', potential = 'cos(x)' }",
        &["momentum"],
    ),
    (
        "solver = 'nlse'
        grid = { size = [50, 40], cells = [101, 83], boundary = 'msd' }
        nlse = { s = -1, initial = 1, potential = 'sin(x + y)' }
        imprint = [{ kind = 'vortex' }]",
        &["momentum"],
    ),
    (
        "solver = 'nlse'
        grid = { size = [17, 10, 9], cells = [35, 19, 19], boundary = 'periodic' }
        nlse = { s = -1, initial = 'exp(i*sin(x + y*z))', potential = 'sin(x + t)', relax.time = 0.02 }",
        &[],
    ),
];

/// The state after a click and a few steps, and the sum of the squares of each layer of the views.
fn outcome(toml: &str, views: &[&str]) -> (Arrays, Vec<f64>) {
    let mut simulation = start(toml, &[]);
    for view in views {
        simulation.show(view);
        simulation.pick(0, DVec2::new(1.5, 1.5), DVec2::splat(0.3)).unwrap();
    }
    simulation.advance(9).unwrap();
    let sums = views.iter().flat_map(|view| sums_of_view(&mut simulation, view)).collect();
    (state(&mut simulation), sums)
}

fn sums_of_view(simulation: &mut Simulation, name: &str) -> Vec<f64> {
    simulation.show(name);
    let view = simulation.view().clone();
    assert_eq!(view.name, name);
    let fields = view.panels.iter().flat_map(|panel| &panel.layers).map(|layer| &layer.field);
    let sum = |field| Summary::from_slots(&read(simulation, field, Reading::Summary(Weight::Squares))).sum;
    fields.map(sum).map(|sum| sum.element_sum()).collect()
}

#[test]
fn a_lower_limit_on_workgroups_changes_nothing() {
    for (toml, views) in SCENES {
        let (arrays, sums) = outcome(toml, views);
        // Different limits leave different numbers of workgroups idle in the last row.
        for most in [2, 3, 5] {
            LOWERED_LIMIT.set(Some(most));
            let (spread_arrays, spread_sums) = outcome(toml, views);
            LOWERED_LIMIT.set(None);
            assert_same_state(&spread_arrays, &arrays);
            // Sums over binned particles depend on their order, in the last digits.
            spread_sums.iter().zip(&sums).for_each(|(spread, sum)| assert_close(*spread, *sum, 1e-5 * sum.abs()));
        }
    }
}

#[test]
fn a_line_of_more_than_65535_workgroups_moves_as_a_short_one_does() {
    // With damping a workgroup takes 64 nodes, and this wave repeats every 64.
    let psi = |groups: u32| {
        let cells = 64 * groups;
        let toml = format!(
            "solver = 'nlse'
            grid = {{ size = [{cells}], cells = [{cells}], boundary = 'periodic' }}
            nlse = {{ initial = 'mod(x, 64)/64', damping = 0.1 }}
            time.step = 0.1"
        );
        let mut simulation = start(&toml, &[]);
        simulation.advance(1).unwrap();
        numbers(&state(&mut simulation), "psi")
    };
    let short = psi(2);
    let long = psi(65_538);
    assert!(short.chunks(2).any(|value| value[1].abs() > 0.01), "the step has turned the phase");
    assert!(long.chunks(short.len()).all(|period| relative_error(period, &short) < 1e-6));
}
