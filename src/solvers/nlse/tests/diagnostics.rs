//! Totals and derived pictures of states for which they are known.

use std::f64::consts::PI;

use glam::Vec4;

use super::*;
use crate::ops::{Reading, Summary, Weight};
use crate::testing::{assert_close, start};

/// A reading of one layer, counted from the last, of a view.
fn read(simulation: &mut Simulation, view: &str, from_last: usize, reading: Reading) -> Vec<Vec4> {
    simulation.advance(0).unwrap();
    simulation.show(view);
    assert_eq!(simulation.view().name, view);
    let field =
        simulation.view().panels.iter().flat_map(|panel| &panel.layers).nth_back(from_last).unwrap().field.clone();
    crate::testing::read(simulation, &field, reading)
}

fn at(point: DVec3) -> Reading {
    Reading::Line { from: point, to: point, count: 1 }
}

#[test]
fn a_gaussian_has_its_energies_and_probabilities() {
    let nlse = "initial = 'exp(-x^2/2 + 2*i*x)/pi^0.25'\npotential = '3*x^2'\ns = -5";
    let toml = boxed(1, "15", 301, "zero", nlse)
        + "[[region]]\nname = 'right'\ninside = 'x > 0'\n[[region]]\nname = 'spread'\ninside = 'x^2'";
    let mut simulation = start(&toml, &[]);
    let interaction = 2.5 / (2.0 * PI).sqrt();
    let parts = [("kinetic_energy", 2.25), ("potential_energy", 1.5), ("interaction_energy", interaction)];
    for (name, expected) in parts.into_iter().chain([("energy", 3.75 + interaction), ("right", 0.5), ("spread", 0.5)]) {
        assert_close(total(&mut simulation, name), expected, 1e-4);
    }
}

#[test]
fn the_error_on_the_gpu_is_the_one_on_the_cpu() {
    let exact = "sech(x - t) * exp(i*x)";
    let nlse = format!("initial = 'sech(x)*exp(i*x)'\ns = 1\nscheme = 'cd2'\nexact = '{exact}'");
    let mut simulation = start(&boxed(1, "40", 207, "zero", &nlse), &[]);
    simulation.advance(77).unwrap();
    let expected = largest_error(&mut simulation, exact);
    assert!(expected > 1e-3);
    assert_close(total(&mut simulation, "largest_error"), expected, 1e-5);
}

#[test]
fn the_momentum_distribution_of_a_gaussian_is_a_gaussian() {
    for (axes, rest) in [(1, "0"), (2, "y^2"), (3, "y^2 + z^2")] {
        // The transform's modes are 0.25 or 0.5 apart, so k = −1 and −2 are among them.
        let nlse = format!("initial = 'exp(-(x^2 + {rest})/2 - i*x)/pi^({axes}/4)'");
        let mut simulation = start(&boxed(axes, "4*pi*27/32", 27, "zero", &nlse), &[]);
        let peak = PI.powf(-0.5 * axes.min(2) as f64);
        for (k, expected) in [(-1.0, peak), (-2.0, peak / 1f64.exp())] {
            assert_close(read(&mut simulation, "momentum", 0, at(DVec3::X * k))[0].x.into(), expected, 1e-4);
        }
    }
}

#[test]
fn a_wave_on_any_periodic_box_has_one_momentum() {
    let mut simulation = start(&boxed(2, "2*pi", 45, "periodic", "initial = 'exp(i*(3*x - 2*y))'"), &[]);
    for (k, expected) in [([3.0, -2.0, 0.0], 4.0 * PI * PI), ([4.0, -2.0, 0.0], 0.0), ([3.0, 2.0, 0.0], 0.0)] {
        assert_close(read(&mut simulation, "momentum", 0, at(k.into()))[0].x.into(), expected, 0.1);
    }
}

#[test]
fn a_fine_wave_keeps_its_height_in_the_momentum_distribution() {
    let mut simulation = start(&boxed(1, "2*pi", 45, "periodic", "initial = 'exp(7*i*x)'"), &[]);
    assert_close(read(&mut simulation, "momentum", 0, at(DVec3::X * 7.0))[0].x.into(), 2.0 * PI, 2e-3);
}

#[test]
fn arrows_show_the_current_in_the_frame() {
    let nlse = "initial = '2*exp(i*(0.6*x - 0.8*y))'\na = 1.5\nframe_velocity = [1, 0]";
    let current = read(&mut start(&boxed(2, "5", 33, "msd", nlse), &[]), "flow", 0, at(DVec3::X))[0];
    assert!(current.abs_diff_eq(Vec4::new(4.0 * (1.8 - 1.0), 4.0 * -2.4, 0.0, 0.0), 1e-3), "{current}");
}

#[test]
fn the_space_time_diagram_holds_the_past() {
    let toml = boxed(1, "30", 301, "zero", "initial = 'sech(x)*exp(i*x)'\ns = 1\nhistory = 2.56");
    let mut simulation = start(&toml, &["time.step=0.002", "time.end=2"]);
    simulation.run_to_end().unwrap();
    for (x, ago, expected) in [(2.0, 0.0, 1.0), (0.5, 1.5, 1.0), (1.0, 2.0, 1f64.cosh().powi(-2)), (0.0, 2.3, 0.0)] {
        assert_close(read(&mut simulation, "spacetime", 0, at(DVec3::new(x, -ago, 0.0)))[0].x.into(), expected, 5e-3);
    }
}

#[test]
fn each_sign_of_vortex_has_its_own_markers() {
    let mut simulation = start(VORTEX_PAIR, &["R=5.2", "grid.size=[30, 30]", "grid.cells=[60, 60]"]);
    for (from_last, y) in [(1, 5.2), (0, -5.2)] {
        let summary =
            Summary::from_slots(&read(&mut simulation, "vortices", from_last, Reading::Summary(Weight::Plain)));
        assert!(summary.most.w > 0.0);
        let node = DVec3::new(-0.5, (y * 2.0f64).floor() / 2.0, 0.0);
        let cells = [node, node + DVec3::X * 0.5].map(|node| read(&mut simulation, "vortices", from_last, at(node))[0]);
        let shown: Vec<_> = cells.iter().filter(|marker| marker.w > 0.0).collect();
        assert!(shown.len() == 1 && shown[0].truncate().as_dvec3().distance(DVec3::Y * y) < 0.02, "{cells:?}");
    }
}
