//! What open edges and a moving window do to a field that was there from the start.

use crate::testing::{assert_repeatable, last, numbers, relative_error, scene, start, state};

const FIELDS: [&str; 6] = ["ex", "ey", "ez", "bx", "by", "bz"];
const LINE: &str = "solver = 'pic'
    grid = { size = [4], cells = [32], boundary = 'open' }
    time = { end = 9, sample_every = 16 }
    pic.initial = { ex = 0.1, ey = -0.2, ez = 0.3, bx = 0.4, by = 0.5, bz = 1 }
    probe = [{ name = 'energy', quantity = 'field_energy' }]";
const PLANE: &str = "grid={ size = [4, 3], cells = [32, 20], boundary = 'open' }";
const WINDOW: &str = "pic.moving_window={ speed = 0.7 }";

/// The fields at the start and at the end.
fn run(assignments: &[&str]) -> [Vec<f64>; 2] {
    let mut simulation = start(LINE, assignments);
    let before = state(&mut simulation);
    simulation.run_to_end().unwrap();
    [before, state(&mut simulation)].map(|arrays| FIELDS.iter().flat_map(|name| numbers(&arrays, name)).collect())
}

#[test]
fn a_static_field_stays_at_open_edges_and_in_a_moving_window() {
    let cusp = "pic.initial={ bx = 'y', by = 'x', ex = '0.3*y', ey = '0.3*x' }";
    let sheet = ["pic.initial={ by = '0.1*x' }", "pic.background_current=[0, 0, 0.1]"];
    for assignments in [&[][..], &[WINDOW], &[PLANE], &[PLANE, WINDOW], &[PLANE, cusp], &sheet] {
        let [before, after] = run(assignments);
        let error = relative_error(&after, &before);
        assert!(error < 1e-5, "{assignments:?}: {error}");
    }
}

#[test]
fn a_window_moves_through_a_field_that_varies() {
    let cusp = [PLANE, WINDOW, "pic.initial={ bx = 'y', by = 'x' }"];
    // By t = 9 it has moved 50 cells.
    let [moved, _] = run(&[PLANE, "pic.initial={ bx = 'y', by = 'x + 50/8' }"]);
    assert!(relative_error(&run(&cusp)[1], &moved) < 1e-5);
    assert_repeatable(&scene(LINE, &cusp), 7, 9);
}

#[test]
fn waves_leave_and_the_static_field_under_them_stays() {
    for wave in ["exp(-4*(x - 1.7)^2)", "cos(pi*x)"] {
        let initial = format!("pic.initial={{ ey = '0.3*{wave}', bz = '1 + 0.3*{wave}' }}");
        let mut simulation = start(LINE, &[&initial, "grid.cells=[128]"]);
        simulation.run_to_end().unwrap();
        assert!((last(&simulation, "energy") - 2.0).abs() < 0.01, "{wave}: {}", last(&simulation, "energy"));
        let left = numbers(&state(&mut simulation), "ey").iter().sum::<f64>() / 129.0;
        assert!(left.abs() < 1e-3, "{wave}: {left}");
    }
}
