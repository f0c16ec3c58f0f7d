//! Tall walls act at their true places, wherever the nodes are.

use std::f64::consts::PI;

use super::*;
use crate::physics::bisection::bisect;
use crate::testing::start;

/// These grids are coarser than the eigensolver would accept. How far, in cells, the walls of a well seem to lie from where they should, by its lowest level.
fn displacement(toml: &str, radius: f64, spacing: f64, level: f64) -> f64 {
    let found = total(&mut start(toml, &["grid.artefact=true"]), "level_1");
    ((level / found).sqrt() - 1.0) * radius / spacing
}

#[test]
fn a_square_well_has_its_true_width_at_any_height_and_offset() {
    for height in [20.0, 200.0, 2e3, 1e7] {
        for (number, half) in [2.0, 2.013, 2.047, 2.05, 2.071, 2.097].into_iter().enumerate() {
            let depth = f64::sqrt(2.0 * height);
            let k = bisect([0.0, PI], 50, |k| k * half + (k / depth).asin() < 0.5 * PI)[0];
            let typed = format!("potential = '{height}*(abs(x - 0.1) > {half})'");
            let drawn = format!(
                "wall = [{{ shape = 'box', size = [9], height = {height} }}, \
                 {{ shape = 'box', center = [0.1], size = [{}], height = 0 }}]",
                2.0 * half
            );
            let scheme = ["2shoc", "cd2"][number % 2];
            for [nlse, walls] in [[&*typed, ""], ["", &drawn]] {
                let nlse = format!("eigenstates = 1\nscheme = '{scheme}'\n{nlse}");
                let toml = format!("{walls}\n{}", boxed(1, "8", 80, "zero", &nlse));
                let error = displacement(&toml, half, 0.1, 0.5 * k * k);
                assert!(error.abs() < 0.01, "{toml}: {error}");
            }
        }
    }
}

#[test]
fn round_and_slanted_wells_have_their_true_size() {
    const BESSEL_ZERO: f64 = 2.404_825_557_7;
    // Each with its wavenumber times its radius, which the decay length adds to.
    let square = "max(abs(0.8*x + 0.6*y), abs(0.6*x - 0.8*y))";
    let wells = [
        (2, 47, "hypot(x - 0.03, y)", BESSEL_ZERO),
        (2, 52, square, PI / 2_f64.sqrt()),
        (3, 25, "hypot(x, hypot(y, z))", PI),
    ];
    for (axes, cells, distance, turn) in wells {
        for height in [100.0, 1e3, 1e7] {
            let nlse = format!("eigenstates = 1\npotential = '{height}*({distance} > 2.5)'");
            let level = 0.5 * (turn / (2.5 + f64::sqrt(0.5 / height))).powi(2);
            let error = displacement(&boxed(axes, "8", cells, "zero", &nlse), 2.5, 8.0 / f64::from(cells), level);
            assert!(error.abs() < 0.01, "{distance}, {height}: {error}");
        }
    }
}
