//! Grids that are refused, and grids that are chosen.

use super::*;
use crate::testing::{assert_close, gpu, refusal, scene, start};

const FAST_PACKET: &str = "solver = 'nlse'
    grid = { size = [40], boundary = 'periodic' }
    time = { end = 0.4 }
    imprint = [{ kind = 'packet', wave_vector = [20] }]";

#[test]
fn a_packet_that_would_alias_is_refused_and_runs_on_the_cells_that_are_chosen() {
    let message = refusal(FAST_PACKET, &["grid.cells=[200]"]);
    assert!(message.contains("imprint.1") && message.contains("de Broglie wavelength of 0.313"), "{message}");
    let mut simulation = start(FAST_PACKET, &[]);
    simulation.run_to_end().unwrap();
    assert_close(total(&mut simulation, "center_x"), 8.0, 0.02);
    assert_close(total(&mut simulation, "norm"), 1.0, 1e-3);
}

#[test]
fn each_length_is_held_to_the_axis_that_it_concerns() {
    let trap = "initial = 'exp(-x^2/18 - (y - 7)^2/2)'\npotential = 'y^2/2'";
    let cases = [
        ("initial = 'exp(-x^2/18 - y^2/2 + 2*pi*i*y/0.5)'", "nlse.initial"),
        ("initial = 'exp(-x^2/18 - (y - 0.25)^2/0.005)'", "nlse.initial"),
        ("initial = 1\n[[button]]\nlabel = 'Go'\nkind = 'packet'\nwidth = 3\nwave_vector = [0, 6]", "button.1"),
        ("[[imprint]]\nkind = 'packet'\nwidth = [3, 0.1]", "imprint.1"),
        ("initial = 1\ns = -30\n[[imprint]]\nkind = 'dark_soliton'\ndirection = [0, 1]", "healing length"),
        ("initial = 'tanh(6*y)'\ns = -36", "too coarse"),
        ("initial = 'sech(y/2)'\ns = 20", "healing length"),
        (trap, "Pushed by the potential"),
        ("initial = 1\npotential = '200*y^2'\nrelax = { time = 0.01 }", "ground state"),
        ("initial = 1\npotential = 'exp(-y^2)'\nframe_velocity = [0, 5]", "frame"),
    ];
    for (nlse, cause) in cases {
        let toml = boxed(2, "20", 40, "periodic", nlse);
        let message = refusal(&toml, &[]);
        assert!(message.contains(cause) && message.contains("along y"), "{nlse}: {message}");
        let fine_along_y = scene(&toml, &["grid.cells=[16, 600]"]);
        assert!(Simulation::new(&gpu(), fine_along_y).is_ok(), "{nlse}");
    }
    // The packet is still slow when this run ends.
    assert!(Simulation::new(&gpu(), scene(&boxed(2, "20", 40, "periodic", trap), &["time.end=0.2"])).is_ok());
}

#[test]
fn what_a_coarse_grid_gets_right_is_not_refused() {
    let cases = [
        "initial = '1 + 0.01*cos(pi*x/10)'\ns = -100",
        "initial = 'sqrt(max(1 - x^2/64, 0))'\ns = -32\npotential = 'x^2/2'",
        "initial = 'exp(-x^2/8)'\npotential = '-1e3*(abs(x - 0.1) < 2e-4)'\nrelax = { time = 0.01 }",
        "initial = 'exp(-(x + 4)^2/4 + i*x)'\npotential = '1e3*(abs(x) < 5e-4) + 50*(x > 8)'",
    ];
    for nlse in cases {
        let accepted = Simulation::new(&gpu(), scene(&boxed(1, "20", 40, "periodic", nlse), &[]));
        assert!(accepted.is_ok(), "{nlse}: {}", accepted.err().unwrap());
    }
}

#[test]
fn the_ground_state_of_hydrogen_needs_only_its_radius_resolved() {
    let nlse = "initial = 'exp(-hypot(x, hypot(y, z)))'\npotential = '-1/hypot(x, hypot(y, z))'\nrelax = { time = 2 }";
    let mut simulation = Simulation::new(&gpu(), scene(&boxed(3, "10", 25, "zero", nlse), &[])).unwrap();
    assert_close(total(&mut simulation, "chemical_potential"), -0.5, 0.03);
}

#[test]
fn chosen_cells_carry_a_packet_through_the_bottom_of_a_trap() {
    let toml =
        "solver = 'nlse'\ngrid = { size = [60] }\nnlse = { initial = 'exp(-(x - 15)^2/2)', potential = 'x^2/2' }";
    let mut simulation = start(toml, &["time.end=2"]);
    simulation.run_to_end().unwrap();
    assert_close(total(&mut simulation, "center_x"), 15.0 * simulation.time().cos(), 0.03);
}

fn finished(toml: &str, changes: &[&str], probe: &str) -> f64 {
    let mut simulation = start(toml, changes);
    simulation.run_to_end().unwrap();
    crate::testing::last(&simulation, probe)
}

#[test]
fn the_chosen_cells_carry_what_bounces_off_a_moving_barrier() {
    let struck = "solver = 'nlse'
        grid = { size = [70] }
        time = { end = 6, sample_every = 500 }
        imprint = [{ kind = 'packet', center = [-5], width = 2 }]
        probe = [{ name = 'p', quantity = 'momentum_x' }]";
    let barriers = [
        "obstacle=[{ center = ['-14 + 3*t'], radius = 1, height = 50 }]",
        "nlse.potential='50*exp(-(x + 14 - 3*t)^2)'",
        "nlse.potential='100*(x < -14 + 3*t)'",
    ];
    for barrier in barriers {
        assert_close(finished(struck, &[barrier], "p"), 6.0, 0.12);
    }
    assert!(refusal(struck, &[barriers[2], "grid.cells=[300]"]).contains("a sharp edge 100 high that moves"));
    start(struck, &["nlse.potential='100*(x < -14)*(sin(9*t) > 0)'", "grid.cells=[300]"]);
}

#[test]
fn the_chosen_cells_give_a_thin_well_its_level() {
    let well = "solver = 'nlse'
        grid = { size = [20] }
        time.end = 1e-3
        nlse.eigenstates = 1
        probe = [{ name = 'e', quantity = 'level_1' }]";
    // k tan(k w/2) = κ, with k² + κ² = depth/a.
    let level = |depth: f64, width: f64| {
        let excess = |decay: f64| {
            let k = (2.0 * depth - decay * decay).sqrt();
            k * (0.5 * k * width).tan() > decay
        };
        -0.5 * crate::physics::bisection::bisect([0.0, (2.0 * depth).sqrt()], 50, excess)[0].powi(2)
    };
    for (change, expected) in [
        ("wall=[{ shape = 'box', size = [0.1], height = -20 }]", level(20.0, 0.1)),
        ("wall=[{ shape = 'box', size = [0.02], height = -50 }]", level(50.0, 0.02)),
        ("nlse.potential='-10*(abs(x - 0.013) < 0.05)'", level(10.0, 0.1)),
    ] {
        assert_close(finished(well, &[change], "e"), expected, -0.01 * expected);
    }
}
