//! Densities that are thin, that cross a seam, or that lie ahead of a moving window.

use crate::Simulation;
use crate::testing::{assert_close, assert_measures, assert_repeatable, last, numbers, scene, start, state};

const BOX: &str = "solver = 'pic'
    grid = { size = [10], cells = [100] }
    species = [{ name = 'e' }]
    probe = [{ name = 'count', quantity = 'particles' }]";
const PLANE: &str = "grid={ size = [10, 3], cells = [40, 9] }";

/// ∫n over the box, from the particles themselves.
fn integral(simulation: &mut Simulation) -> f64 {
    let arrays = state(simulation);
    numbers(&arrays, "e_id").len() as f64 * numbers(&arrays, "_state/e_weight")[1]
}

#[test]
fn a_cloud_goes_on_across_a_periodic_seam() {
    let mut simulation = start(BOX, &["species.e.center=[5]", "species.e.size=2"]);
    assert_eq!(numbers(&state(&mut simulation), "e_id").len(), 1280);
    assert_close(integral(&mut start(BOX, &[PLANE, "species.e.center=[5, 1.4]", "species.e.size=[2, 1]"])), 2.0, 1e-9);
}

#[test]
fn a_foil_keeps_its_integral_and_its_place_at_any_thickness() {
    let mut random = fastrand::Rng::with_seed(14);
    for round in 0..12 {
        let place = 8.0 * random.f64() - 4.0;
        let width = 10f64.powf(-4.0 * random.f64());
        let is_plane = round % 2 == 1;
        let is_box = round % 4 < 2;
        let keys = match (is_box, is_plane) {
            (true, false) => format!("density = '2/{width}', center = [{place}], size = {width}"),
            (true, true) => format!("density = '2/{width}', center = [{place}, 0], size = [{width}, 3]"),
            (false, _) => format!("density = '2/{width}*(abs(x - {place}) < {width}/2)'"),
        };
        let species = format!("species=[{{ name = 'e', per_cell = 5, {keys} }}]");
        let mut simulation = start(BOX, &[&species, PLANE][..1 + usize::from(is_plane)]);
        assert_close(integral(&mut simulation) / if is_plane { 6.0 } else { 2.0 }, 1.0, 1e-3);
        let positions = numbers(&state(&mut simulation), "e_position");
        let mut along = positions.iter().step_by(1 + usize::from(is_plane));
        assert!(along.all(|x| (x - place).abs() < 0.5 * width + 3e-4), "{keys}: {positions:?}");
    }
}

/// A sheet of ∫n = 2 passes 1/(1 + i) of light of unit frequency. Midway between nodes 0.2 apart it is smeared, and
/// passes 5% less.
#[test]
fn a_foil_thinner_than_a_cell_passes_half_the_power() {
    let foil = "solver = 'pic'
        variables = { place = 0, cells = 60, tolerance = 0.02 }
        grid = { size = [12], cells = ['cells'], boundary = 'open' }
        time = { end = 70, sample_every = 4 }
        species = [{ density = 25, center = ['place'], size = 0.08, per_cell = 20 }]
        laser = [{ amplitude = 0.01, wavelength = '2*pi' }]
        probe = [{ name = 'e', quantity = 'ey', at = [3] }]
        measure = [{ name = 'm', probe = 'e', fit = 'amplitude', window = [45, 70], theory = '0.01/sqrt(2)', tolerance = 'tolerance' }]";
    for assignments in [&[][..], &["place=0.1", "tolerance=0.06"], &["place=0.05", "cells=120", "tolerance=0.03"]] {
        assert_measures(&mut start(foil, assignments));
    }
}

#[test]
fn a_thin_tail_keeps_its_particles_and_their_distribution() {
    let tail = "species=[{ name = 'e', thermal = 0.1, density = '0.01 + (x < -4)' }]";
    let arrays = state(&mut start(BOX, &[tail, "grid.cells=[1000]"]));
    let places = numbers(&arrays, "e_position");
    let momenta = numbers(&arrays, "e_momentum");
    let thin: Vec<f64> = places.iter().zip(momenta.chunks(3)).filter(|(x, _)| **x > -4.0).map(|(_, u)| u[0]).collect();
    assert_close(thin.len() as f64 * numbers(&arrays, "_state/e_weight")[1], 0.09, 2e-4);
    assert_close(thin.iter().sum::<f64>() / thin.len() as f64, 0.0, 2e-3);
    assert_close(thin.iter().map(|u| u * u).sum::<f64>() / thin.len() as f64, 0.01, 3e-4);
}

const WINDOW: &str = "solver = 'pic'
    grid = { size = [2], cells = [16], boundary = 'open' }
    time = { end = 110, sample_every = 200 }
    pic.moving_window = { speed = 1 }
    species = [{ name = 'e', per_cell = 16 }]
    probe = [{ name = 'count', quantity = 'particles' }]";

#[test]
fn a_window_loads_what_lies_far_ahead() {
    for (density, expected) in [("0.1 + 0.4*(x > 100)", 1.0), ("0.5*(x > 100)", 1.0), ("x*(x > 0)/220", 1.0)] {
        let mut simulation = start(WINDOW, &[&format!("species.e.density='{density}'")]);
        simulation.run_to_end().unwrap();
        assert_close(integral(&mut simulation), expected, 5e-3);
    }
    let mut foil = start(WINDOW, &["species.e.density='500*(abs(x - 110.03) < 1e-4)'"]);
    foil.run_to_end().unwrap();
    assert_close(integral(&mut foil), 0.1, 0.1 / 16.0);
    assert_repeatable(&scene(WINDOW, &["species.e.density='0.3 + 0.2*sin(x)'", "species.e.thermal=0.1"]), 21, 20);
}

#[test]
fn a_window_stops_at_plasma_that_it_has_no_particles_for() {
    let mut simulation = start(WINDOW, &["species.e.density='0.01 + (x > 9)'", "time.end=1"]);
    let error = simulation.advance(200).unwrap_err().to_string();
    assert!(error.contains("reached a density of 1.01") && error.contains("time.end"), "{error}");
}

#[test]
fn particles_that_keep_up_with_a_window_displace_no_newcomer() {
    let partly = "species=[{ name = 'e', per_cell = 4, density = 1e-9, kick = ['0.75*(abs(x) < 0.25)', 0, 0] }]";
    let mut simulation = start(WINDOW, &[partly, "pic.moving_window.speed=0.6", "time.end=24"]);
    simulation.advance(200).unwrap();
    assert_eq!(last(&simulation, "count"), 64.0 + 16.0);
}

#[test]
fn a_slow_window_has_room_for_a_warm_plasma() {
    let warm = ["species.e.thermal=0.12", "species.e.per_cell=64", "pic.moving_window.speed=0.4", "time.end=30"];
    start(WINDOW, &[&warm[..], &["grid.size=[8]", "grid.cells=[128]"]].concat()).run_to_end().unwrap();
}
