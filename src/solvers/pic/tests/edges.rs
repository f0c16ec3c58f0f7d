//! Walls, open edges, lasers, smoothing and the moving window.

use std::f64::consts::{PI, TAU};

use super::{MIXTURE, PLANE};
use crate::testing::{assert_close, assert_measures, assert_repeatable, largest, last, numbers, scene, start, state};

const LASER: &str = "laser=[{ amplitude = 0.1, wavelength = 1, polarization = 'circular' }]";

#[test]
fn gausss_law_and_every_bit_survive_each_kind_of_edge() {
    let moving = "pic.moving_window={ speed = 0.9, start = 0.3 }";
    let smooth = "pic.smoothing=2";
    for (toml, assignments) in [
        (MIXTURE, &["grid.boundary='reflecting'", smooth][..]),
        (MIXTURE, &["grid.boundary=[['open', 'reflecting']]", "cells=300", LASER, "history.duration=9"]),
        (MIXTURE, &["grid.boundary='open'", moving]),
        (PLANE, &["grid.boundary='reflecting'"]),
        (PLANE, &["grid.boundary=['periodic', ['reflecting', 'open']]", smooth]),
        (PLANE, &["grid.boundary='open'", moving, smooth, LASER, "species.electrons.density='1 + sin(x + y)'"]),
    ] {
        let mut simulation = start(toml, assignments);
        simulation.advance(100).unwrap();
        assert!(largest(&simulation, "gauss") < 1e-5, "{assignments:?}: {}", largest(&simulation, "gauss"));
        assert_repeatable(&scene(toml, assignments), 17, 14);
    }
}

fn assert_gausss_law_lasts(grid: &str) {
    let warm = format!(
        r#"solver = "pic"
        grid = {grid}
        time = {{ step = 0.05, end = 5000, sample_every = 2000 }}
        species = [{{ per_cell = 8, thermal = 0.1, loading = "random" }}]
        probe = [{{ name = "gauss", quantity = "gauss_residual" }}]"#
    );
    // So few particles heat the plasma in this time.
    let mut simulation = start(&warm, &["grid.artefact=true"]);
    simulation.run_to_end().unwrap();
    let residual = largest(&simulation, "gauss");
    let arrays = state(&mut simulation);
    let field = ["ex", "ey"].iter().flat_map(|name| numbers(&arrays, name)).fold(0.0, |most, e| e.abs().max(most));
    // Each step's change of E is rounded, so the divergence may take a random walk, but must not drift.
    let walk = f64::from(f32::EPSILON) * field / 0.1 * 1e5f64.sqrt();
    println!("{grid}: Gauss's law misses by {residual}; a random walk would give {walk}");
    assert!(residual < walk);
}

#[test]
fn gausss_law_lasts_a_hundred_thousand_steps_on_a_line_and_in_a_plane() {
    assert_gausss_law_lasts("{ size = [0.9, 0.7], cells = [9, 7], boundary = ['periodic', ['open', 'reflecting']] }");
    assert_gausss_law_lasts("{ size = [2.4], cells = [24], boundary = [['open', 'reflecting']] }");
}

#[test]
#[ignore = "takes minutes without a GPU"]
fn gausss_law_lasts_a_hundred_thousand_steps_with_every_edge() {
    for edge in ["periodic", "reflecting", "open"] {
        assert_gausss_law_lasts(&format!("{{ size = [2.4], cells = [24], boundary = '{edge}' }}"));
        assert_gausss_law_lasts(&format!("{{ size = [1.3, 1.1], cells = [13, 11], boundary = '{edge}' }}"));
    }
}

#[test]
fn walls_turn_particles_back_and_open_edges_take_them() {
    let beam = r#"solver = "pic"
        grid = { size = [2, 2], cells = [20, 20], boundary = "reflecting" }
        time = { end = 2, step = 0.05 }
        species = [{ name = "e", density = 1e-9, per_cell = 1, drift = [0.5, -0.25, 0.1] }]"#;
    let mut simulation = start(beam, &[]);
    let before = state(&mut simulation);
    simulation.run_to_end().unwrap();
    let after = numbers(&state(&mut simulation), "e_position");
    for (n, (start, end)) in numbers(&before, "e_position").into_iter().zip(after).enumerate() {
        let free = start + [1.0, -0.5][n % 2];
        assert_close(end, if free.abs() > 1.0 { 2.0 * free.signum() - free } else { free }, 1e-5);
    }
    let mut simulation = start(beam, &["grid.boundary='open'", "species.e.inflow=false"]);
    simulation.run_to_end().unwrap();
    assert_eq!(numbers(&state(&mut simulation), "e_id").len(), 10 * 15);
}

#[test]
fn a_plasma_between_conductors_rings_as_a_cavity() {
    let cavity = r#"solver = "pic"
        grid = { size = [3, 2], cells = [30, 20], boundary = "reflecting" }
        time = { end = 20, sample_every = 2 }
        pic.initial = { ez = "0.01*cos(pi*x/3)*cos(pi*y/2)", ey = "0.01*cos(pi*x/3)" }
        species = [{ per_cell = 4 }]
        probe = [{ name = "ez", quantity = "ez", at = [0, 0] }, { name = "ey", quantity = "ey", at = [0, 0] }]
        measure = [
            { name = "tm", probe = "ez", fit = "frequency", theory = "sqrt(1 + pi^2/9 + pi^2/4)/(2*pi)", tolerance = 2e-3 },
            { name = "te", probe = "ey", fit = "frequency", theory = "sqrt(1 + pi^2/9)/(2*pi)", tolerance = 2e-3 },
        ]"#;
    assert_measures(&mut start(cavity, &[]));
}

const PULSE: &str = r#"solver = "pic"
    grid = { size = [16], cells = [640], boundary = "open" }
    time = { end = 14, sample_every = 10 }
    species = []
    laser = [{ name = "a", amplitude = 0.01, wavelength = 1, duration = 1.5, polarization = "circular" }]
    probe = [
        { name = "energy", quantity = "field_energy" },
        { name = "place", quantity = "ey", from = [-8], to = [8], take = "center" },
    ]"#;

#[test]
fn a_laser_pulse_enters_with_its_energy_and_leaves_without_trace() {
    let energy = (0.01 * TAU).powi(2) * 1.5 * (PI / 2.0).sqrt();
    for side in ["laser.a.side='left'", "laser.a.side='right'"] {
        let mut simulation = start(PULSE, &[side]);
        simulation.run_to_end().unwrap();
        assert_close(last(&simulation, "energy") / energy, 1.0, 0.01);
        simulation.advance(700).unwrap();
        assert!(last(&simulation, "energy") < 1e-5 * energy);
    }
}

/// The electrons' own current is all that slows the pulse, or turns it back.
#[test]
fn a_plasma_acts_back_on_a_laser() {
    let speed = |density: f64| {
        let slab = format!("species=[{{ per_cell = 4, density = '{density}*(x > -7)' }}]");
        let mut simulation = start(PULSE, &[&slab, "time.end=17"]);
        simulation.run_to_end().unwrap();
        (
            crate::analysis::slope(&simulation.probe("place").unwrap()[60..]).unwrap(),
            numbers(&state(&mut simulation), "ey"),
        )
    };
    assert_close(speed(0.1 * TAU * TAU).0, 0.9f64.sqrt(), 0.02);
    let beyond = speed(4.0 * TAU * TAU).1[200..].iter().fold(0.0, |most, field| field.abs().max(most));
    println!("{beyond} gets through a plasma above the critical density");
    assert!(beyond < 0.01 * (0.01 * TAU));
}

#[test]
fn a_gaussian_beam_comes_to_its_focus() {
    let beam = r#"solver = "pic"
        grid = { size = [12, 12], cells = [192, 72], boundary = "open" }
        time = { end = 22, sample_every = 2 }
        laser = [{ amplitude = 0.1, wavelength = 1, waist = 1.5, focus = [1, 0.5], polarization = "z" }]
        probe = [{ name = "axis", quantity = "ez", at = [1, 0.5] }, { name = "side", quantity = "ez", at = [1, 2] }]
        measure = [
            { name = "peak", probe = "axis", fit = "amplitude", window = [14, 22], theory = "0.2*pi", tolerance = 0.03 },
            { name = "waist", probe = "side", fit = "amplitude", window = [14, 22], theory = "0.2*pi/e", tolerance = 0.05 },
        ]"#;
    assert_measures(&mut start(beam, &[]));
}

#[test]
fn a_moving_window_sees_what_a_long_box_sees() {
    let wake = r#"solver = "pic"
        variables = { length = 12 }
        grid = { size = ["length"], cells = ["20*length"], boundary = "open" }
        time = { end = 34, step = 0.045 }
        laser = [{ amplitude = 0.5, wavelength = 1, duration = 1 }]
        species = [{ per_cell = 4, density = "x > 2 - length/2" }]"#;
    let run = |assignment| {
        let mut simulation = start(wake, &[assignment]);
        simulation.run_to_end().unwrap();
        numbers(&state(&mut simulation), "ex")
    };
    // By the end, at 34.02, the window has moved 440 cells, and so has used each id more than once.
    let window = run("pic.moving_window={ start = 12 }");
    let long = run("length=36");
    let error = crate::testing::relative_error(&window[20..], &long[460..680]);
    assert!(error < 0.01, "{error}");
}

#[test]
fn smoothing_weakens_a_short_wave_as_its_filter_says() {
    let ringing = r#"solver = "pic"
        variables = { passes = 0 }
        grid = { size = [0.8], cells = [8] }
        time = { end = 40, step = 0.05, sample_every = 4 }
        pic.smoothing = "passes"
        species = [{ kick = ["1e-3*sin(2*pi*x/0.8)", 0, 0] }]
        probe = [{ name = "ex", quantity = "ex", at = [0.2] }]"#;
    let [plain, smoothed] = ["passes=0", "passes=3"].map(|passes| {
        let mut simulation = start(ringing, &[passes]);
        simulation.run_to_end().unwrap();
        crate::analysis::frequency(&simulation.probe("ex").unwrap(), None).unwrap()
    });
    assert_close(smoothed / plain, (PI / 8.0).cos().powi(3), 2e-3);
}

#[test]
fn open_ends_are_not_wired_together() {
    let slab = "solver = 'pic'
        grid = { size = [10], cells = [200], boundary = 'open' }
        time.end = 0.01
        species = [{ name = 'e', center = [0], size = [4], displacement = [0.1] }]
        probe = [{ name = 'inside', quantity = 'ex', at = [0] }, { name = 'outside', quantity = 'ex', at = [3.5] }]";
    for edges in ["grid.boundary=open", "grid.boundary=[[open, reflecting]]"] {
        let mut simulation = start(slab, &[edges]);
        simulation.run_to_end().unwrap();
        assert_close(largest(&simulation, "inside"), 0.1, 1e-3);
        assert!(largest(&simulation, "outside") < 1e-4);
    }
}
