//! Test particles in applied fields.

use crate::testing::{assert_close, assert_measures, assert_repeatable, last, refusal, scene, start, total};

const ORBIT: &str = "solver = 'pic'
    variables = { b = 0.01 }
    grid = { size = [4, 5], cells = [15, 13] }
    time = { end = 8000, sample_every = 4 }
    pic.external.bz = 'b*(1 + 0.2*x)'
    species = [{ name = 'e', test = true, count = 1, center = [0, 0], drift = [0.001, 0, 0] }]
    probe = [{ name = 'place', quantity = 'guiding_y_e' }, { name = 'mu', quantity = 'magnetic_moment_e' }, { name = 'v', quantity = 'drift_y_e' }]
    measure = [
        { name = 'slope', probe = 'place', fit = 'slope', theory = -1e-5, tolerance = 0.01 },
        { name = 'drift', probe = 'v', fit = 'mean', theory = -1e-5, tolerance = 0.02 },
        { name = 'mu', probe = 'mu', fit = 'mean', theory = 5e-5, tolerance = 0.005 },
    ]";

#[test]
fn a_slow_particle_drifts_across_a_gradient_without_waiting_on_light() {
    let mut simulation = start(ORBIT, &["measure=[]"]);
    assert!(simulation.time_step() > 5.0);
    // Boris's orbit is a polygon, whose corners lie a little outside the circle.
    let corners = 0.1 * (0.005 * simulation.time_step()).hypot(1.0);
    assert_close(total(&mut simulation, "gyroradius_e"), corners, 1e-5);
    assert_close(total(&mut simulation, "guiding_y_e"), 0.1, 2e-4);
    assert_eq!(total(&mut simulation, "field_energy"), 0.0);
    assert_measures(&mut start(ORBIT, &[]));
    assert_repeatable(&scene(ORBIT, &[]), 37, 50);
}

#[test]
fn an_applied_wave_sets_the_step_and_its_work_is_booked() {
    let toml = "solver = 'pic'
        grid = { size = [64], cells = [32] }
        time = { end = 40, sample_every = 2 }
        pic.external.ex = '0.01*sin(3*t)*(1 - exp(-t^2/50))'
        species = [{ per_cell = 4 }]
        probe = [{ name = 'e', quantity = 'ex', at = [0] }]
        measure = [{ name = 'm', probe = 'e', fit = 'amplitude', window = [25, 40], theory = '0.01/8', tolerance = 0.01 }]";
    let mut simulation = start(toml, &[]);
    assert!(simulation.time_step() < 0.05);
    assert_measures(&mut simulation);
}

#[test]
fn an_electron_falls_through_a_voltage_and_circles_in_a_coil() {
    let plates = "solver = 'pic'
        grid = { size = [10], cells = [100], boundary = 'reflecting' }
        time = { end = 3000, sample_every = 1 }
        object = [{ shape = 'box', center = [-4.5], size = [1], voltage = 0 }, { shape = 'box', center = [4.5], size = [1], voltage = 1e-4 }]
        species = [{ name = 'e', test = true, count = 1, center = [-3] }]
        probe = [{ name = 'k', quantity = 'kinetic_energy' }, { name = 'n', quantity = 'particles' }]";
    let mut simulation = start(plates, &[]);
    simulation.advance(80).unwrap();
    assert_close(last(&simulation, "k") / (0.5 * (1e-4 / 8.0 * simulation.time()).powi(2)), 1.0, 1e-3);
    simulation.run_to_end().unwrap();
    assert_eq!(last(&simulation, "n"), 0.0);

    let coil = "solver = 'pic'
        grid = { size = [4, 6], cells = [20, 61], boundary = ['periodic', 'open'] }
        object = [{ shape = 'coil', radius = 1.5, length = 4, thickness = 0.3, current = 0.4 }]
        species = [{ name = 'e', test = true, count = 1, center = [0, 0], drift = [0, 0.02, 0] }]";
    let mut simulation = start(coil, &[]);
    assert_close(total(&mut simulation, "gyroradius_e"), 0.2, 2e-3);
    simulation.advance(5).unwrap();
    simulation.set("object.1.current=0.8").unwrap();
    assert_close(total(&mut simulation, "gyroradius_e"), 0.1, 2e-3);
    assert_eq!(simulation.step(), 5);
}

#[test]
fn orbits_that_cannot_be_followed_are_refused() {
    for (change, cause) in [
        ("species.e.test=false", "is for test particles"),
        ("species.e.center=[3, 0]", "outside the box"),
        ("pic.external.ex='sqrt(x - 1)'", "pic.external.ex: is not real"),
        ("collision=[{ species = ['e'], coulomb = 1 }]", "is a test species"),
    ] {
        let message = refusal(ORBIT, &[change]);
        assert!(message.contains(cause), "{message}");
    }
}
