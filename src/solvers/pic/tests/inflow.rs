//! Particles that come in through edges and from emitters.

use crate::testing::{assert_close, assert_repeatable, largest, last, scene, start, total};

const STREAM: &str = "solver = 'pic'
    grid = { size = [3.1, 1.3], cells = [31, 11], boundary = 'open' }
    time = { end = 25, sample_every = 20 }
    species = [{ name = 'e', density = 1e-4, per_cell = 16, drift = [0.2, -0.05, 0], thermal = 0.1 }]
    probe = [{ name = 'n', quantity = 'particles' }, { name = 'gauss', quantity = 'gauss_residual' }]";

#[test]
fn a_drifting_plasma_keeps_its_density_and_its_temperature() {
    let mut simulation = start(STREAM, &[]);
    let [heat, drift] = ["mean_temperature_e", "velocity_x_e"].map(|name| total(&mut start(STREAM, &[]), name));
    simulation.run_to_end().unwrap();
    assert_close(last(&simulation, "n") / (31.0 * 11.0 * 16.0), 1.0, 0.04);
    assert!(largest(&simulation, "gauss") < 1e-5);
    assert_close(total(&mut simulation, "mean_temperature_e") / heat, 1.0, 0.05);
    assert_close(total(&mut simulation, "velocity_x_e"), drift, 0.006);
    assert_repeatable(&scene(STREAM, &[]), 50, 40);
}

#[test]
fn a_full_buffer_stops_the_run() {
    let changes =
        ["grid.boundary=[['open', 'reflecting'], 'periodic']", "species.e.room=1", "species.e.drift=[0.4, 0, 0]"];
    let stopped = start(STREAM, &changes).run_to_end().unwrap_err().to_string();
    assert!(stopped.contains("Raise species.e.room"), "{stopped}");
}

#[test]
fn a_slanted_gun_in_free_space_gives_its_flux_and_can_be_moved() {
    let changes = [
        "species.e.density=0",
        "emitter=[{ center = [-1, 0], size = 0.5, direction = [4, 1], density = 1e-4, speed = 0.5, thermal = 0.001 }]",
        "time={ end = 2, step = 0.05 }",
    ];
    let mut simulation = start(STREAM, &changes);
    simulation.run_to_end().unwrap();
    let cosine = 4.0 / 17_f64.sqrt();
    assert_close(last(&simulation, "n"), 0.5 * 0.5 * cosine * 2.0 * 16.0 / (0.1 * 1.3 / 11.0), 2.0);
    simulation.set("emitter.1.center=[0, 0.3]").unwrap();
    simulation.advance(20).unwrap();
    assert!(simulation.step() == 60 && largest(&simulation, "gauss") < 1e-5);
    assert_close(total(&mut simulation, "velocity_y_e"), 0.125 * cosine, 1e-3);
    assert_repeatable(&scene(STREAM, &changes), 10, 10);
}

#[test]
fn a_strong_gun_in_free_space_does_not_charge_up() {
    let gun =
        "emitter=[{ center = [1, 0], direction = [-1, 0], size = 0.3, density = 0.05, speed = 0.3, thermal = 0.01 }]";
    let mut simulation = start(STREAM, &["species=[{ name = 'e', density = 0, per_cell = 4 }]", gun, "time.end=30"]);
    simulation.run_to_end().unwrap();
    assert!(largest(&simulation, "gauss") < 1e-5);
    assert_close(total(&mut simulation, "velocity_x_e"), -0.3, 0.02);
}

#[test]
fn space_charge_limits_a_diode_s_current() {
    let toml = "solver = 'pic'
        variables = { child = '-4/9*sqrt(2)*0.02^1.5/100', langmuir = '1 + 2.66*0.003/sqrt(0.02)' }
        grid = { size = [10.4], cells = [104], boundary = 'reflecting' }
        time = { end = 550, sample_every = 20 }
        species = [{ name = 'e', density = 0, per_cell = 100 }]
        object = [{ name = 'k', shape = 'box', center = [-5.1], size = [0.2], voltage = 0 }, { shape = 'box', center = [5.1], size = [0.2], voltage = 0.02 }]
        emitter = [{ object = 'k', density = 0.03, thermal = 0.003 }]
        probe = [{ name = 'j', quantity = 'jx', from = [-4], to = [4] }, { name = 'gauss', quantity = 'gauss_residual' }]
        measure = [{ name = 'm', probe = 'j', fit = 'mean', window = [300, 550], theory = 'child*langmuir', tolerance = 0.03 }]";
    let mut simulation = start(toml, &[]);
    crate::testing::assert_measures(&mut simulation);
    assert!(largest(&simulation, "gauss") < 1e-5);
    simulation.set("probe.+={ name = 'v', quantity = 'potential', at = [5.1] }").unwrap();
    simulation.advance(1).unwrap();
    assert_close(last(&simulation, "v"), 0.02, 1e-6);
}
