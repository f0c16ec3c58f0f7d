//! Three dimensions, quadratic shapes and bare charge.

use super::scheme::assert_follows_twin;
use super::{MIXTURE, PLANE};
use crate::testing::{assert_close, assert_measures, assert_repeatable, largest, last, scene, start, total};

/// Oblong cells, on sizes that divide into no tile.
const SPACE: &str = r#"
    solver = "pic"
    variables = { k = "2*pi/1.1", q = "2*pi/0.91", w = "2*pi/0.6" }
    grid = { size = [1.1, 0.91, 0.6], cells = [11, 7, 5] }
    probe = [{ name = "gauss", quantity = "gauss_residual" }]
    time = { sample_every = 5 }
    [pic]
    background_b = [0.3, -0.2, 0.5]
    smoothing = 0
    initial = { ex = "0.02*sin(k*x + w*z)", ez = "0.03*cos(k*x - q*y)", bx = "0.1*cos(w*z)", bz = "0.02*sin(k*x)" }
    [[species]]
    name = "electrons"
    per_cell = 3
    density = "1 + 0.5*sin(w*z)*cos(q*y)"
    thermal = [0.8, 0.6, 0.5]
    loading = "random"
    displacement = ["0.03*sin(k*x)", 0, "0.02*cos(q*y + w*z)"]
    [[species]]
    name = "ions"
    charge = 2
    mass = 7
    density = 0.3
    per_cell = 2
    drift = [-0.5, 0.55, 0.6]
"#;

#[test]
fn the_gpu_follows_the_twin_in_space() {
    let mut simulation = start(SPACE, &[]);
    assert_follows_twin::<f64>(&mut simulation, 20, 1e-4);
    assert!(largest(&simulation, "gauss") < 1e-5);
    assert_repeatable(&scene(SPACE, &[]), 7, 9);
}

#[test]
fn quadratic_particles_follow_the_twin() {
    for toml in [MIXTURE, PLANE, SPACE] {
        let mut simulation = start(toml, &["pic.shape='quadratic'"]);
        assert_follows_twin::<f64>(&mut simulation, 20, 1e-4);
        assert!(largest(&simulation, "gauss") < 1e-5);
    }
}

#[test]
fn gauss_s_law_holds_in_space_with_every_wall_a_filter_and_a_moving_window() {
    let walls = "grid.boundary=['open', 'reflecting', 'open']";
    let quadratic = "pic.shape='quadratic'";
    for changes in [&[walls, quadratic][..], &[walls, quadratic, "pic.smoothing=1", "pic.moving_window.speed=0.8"]] {
        let mut simulation = start(SPACE, changes);
        simulation.advance(40).unwrap();
        assert!(largest(&simulation, "gauss") < 2e-5, "{changes:?}: {}", largest(&simulation, "gauss"));
    }
}

#[test]
fn a_laser_comes_to_its_focus_in_space() {
    let toml = "solver = 'pic'
        grid = { size = [3, 6, 5.5], cells = [48, 24, 20], boundary = 'open' }
        time = { end = 10, sample_every = 1 }
        laser = [{ amplitude = 0.01, wavelength = 1, waist = 1.3, focus = [0, 0.25, -0.275] }]
        probe = [{ name = 'e', quantity = 'ey', at = [0, 0.25, -0.275] }]
        measure = [{ name = 'm', probe = 'e', fit = 'amplitude', window = [7, 10], theory = '0.02*pi', tolerance = 0.04 }]";
    assert_measures(&mut start(toml, &[]));
}

#[test]
fn a_bare_cloud_shows_its_field_at_once_even_if_it_is_added_live() {
    let toml = "solver = 'pic'
        grid = { size = [10], cells = [101], boundary = 'reflecting' }
        pic.neutralize = false
        species = [{ name = 'ions', charge = 1, mass = 1e9, density = 0.1, center = [0], size = [2], per_cell = 8 }]
        probe = [
            { name = 'e', quantity = 'ex', at = [3] },
            { name = 'phi', quantity = 'potential', at = [0] },
            { name = 'n', quantity = 'density_ions', at = [0.1] },
            { name = 'gauss', quantity = 'gauss_residual' },
        ]";
    let mut simulation = start(toml, &[]);
    simulation.advance(3).unwrap();
    assert_close(last(&simulation, "e"), 0.1, 1e-5);
    assert_close(last(&simulation, "phi"), 0.45, 5e-4);
    assert_close(last(&simulation, "n"), 0.1, 2e-3);
    simulation
        .set("species.+={ name = 'e', mass = 1e9, density = 0.3, center = [0], size = [1], per_cell = 8 }")
        .unwrap();
    simulation.advance(3).unwrap();
    assert_eq!(simulation.step(), 6);
    assert_close(last(&simulation, "e"), -0.05, 1e-5);
    assert!(total(&mut simulation, "gauss_residual") < 1e-5);
}

#[test]
fn a_fast_drift_runs_to_its_end() {
    let toml = "solver = 'pic'
        grid = { size = [4, 2], cells = [16, 8] }
        time = { end = 150, sample_every = 50 }
        species = [
            { temperature = 0.01, drift = [0.98, 0, 0], per_cell = 8, density = 0.5, loading = 'random' },
            { charge = 1, temperature = 0.01, drift = [0.98, 0, 0], per_cell = 8, density = 0.5, loading = 'random' },
        ]
        probe = [{ name = 'field', quantity = 'field_energy' }, { name = 'all', quantity = 'energy' }]";
    let mut simulation = start(toml, &[]);
    simulation.run_to_end().unwrap();
    assert!(largest(&simulation, "field") < 0.005 * last(&simulation, "all"));
}
