//! The default time step follows the state.

use crate::testing::{assert_close, assert_measures, assert_repeatable, numbers, scene, start, state};

const GYRATION: &str = "solver = 'pic'
    grid = { size = [16], cells = [16] }
    time = { end = 10, sample_every = 2 }
    species = [{ name = 'e', per_cell = 2, density = 1e-4, kick = [0.01, 0, 0] }]
    probe = [{ name = 'j', quantity = 'jy', at = [0] }]
    measure = [{ name = 'm', probe = 'j', fit = 'frequency', result = '2*pi*value', theory = 3, tolerance = 3e-3 }]";

#[test]
fn electrons_gyrate_at_the_frequency_of_the_whole_field() {
    for field in ["pic={ initial.bz = 3 }", "pic={ initial.bz = 1, background_b = [0, 0, 2] }"] {
        assert_measures(&mut start(GYRATION, &[field]));
    }
}

#[test]
fn the_step_follows_the_density_that_the_particles_have() {
    let bunched = "solver = 'pic'
        grid = { size = [640], cells = [64], boundary = 'reflecting' }
        species = [{ per_cell = 8, density = 1e-4, displacement = ['-0.9*x'] }]";
    let mut simulation = start(bunched, &[]);
    simulation.advance(8).unwrap();
    assert!(simulation.setup().plan.time_step > 8.0 && simulation.time_step() * 1e-3f64.sqrt() <= 0.1);
}

/// The background current builds up E = −t, and that grows without end.
#[test]
fn a_growing_field_shortens_the_step_and_the_momenta_keep_time() {
    let rising = "solver = 'pic'
        grid = { size = [8], cells = [8] }
        pic.background_current = [0, 0.002, 0]
        history = { duration = 100 }
        species = [{ name = 'e', per_cell = 1, density = 1e-12 }]";
    let mut simulation = start(rising, &[]);
    simulation.advance(8192).unwrap();
    let time = simulation.time();
    let step = simulation.time_step();
    assert!(step < 0.5 * simulation.setup().plan.time_step && 0.002 * time * step < 1.5, "{step} at {time}");
    let momentum = numbers(&state(&mut simulation), "e_momentum")[1];
    assert_close(momentum / (0.001 * (time - 0.5 * step).powi(2)), 1.0, 5e-5);
    assert_repeatable(&scene(rising, &["pic.background_current=[0, 0.2, 0]", "pic.initial.ey=-0.4"]), 70, 130);
}

#[test]
fn a_change_of_step_keeps_the_momenta_half_a_step_behind() {
    let pushed = "solver = 'pic'
        grid = { size = [8], cells = [8] }
        time = { step = 0.5 }
        pic.initial.ez = -0.01
        species = [{ name = 'e', per_cell = 1, density = 1e-12 }]";
    let mut simulation = start(pushed, &[]);
    simulation.advance(4).unwrap();
    simulation.set("time.step=0.1").unwrap();
    simulation.advance(10).unwrap();
    // It was at rest at t = −0.25, and its momentum is now that of t = 2.95.
    assert_close(numbers(&state(&mut simulation), "e_momentum")[2], 0.032, 1e-7);
}

#[test]
fn the_step_shortens_before_a_window_reaches_denser_plasma() {
    let window = "solver = 'pic'
        grid = { size = [8], cells = [16], boundary = 'open' }
        time = { end = 1100 }
        pic.moving_window = { speed = 1 }
        species = [{ per_cell = 4, density = '4*(x > 1090)' }]";
    let mut simulation = start(window, &[]);
    simulation.advance(1).unwrap();
    assert!(simulation.time_step() > 0.4);
    simulation.advance(2100).unwrap();
    assert!(simulation.time() < 1086.0 && simulation.time_step() <= 0.05, "{}", simulation.time_step());
}
