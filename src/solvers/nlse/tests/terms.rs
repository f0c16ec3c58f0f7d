//! Damping, frames, absorbing edges, moving potentials and imaginary time, against theory.

use super::*;
use crate::testing::{assert_close, start};

#[test]
fn damping_drains_a_wave_at_gamma_times_its_frequency() {
    for (axes, wave) in [(1, "x"), (2, "x + y"), (3, "x - y + z")] {
        let toml = boxed(axes, "2*pi", 17, "periodic", &format!("initial = 'exp(i*({wave}))'\ndamping = 0.3"));
        let mut simulation = start(&toml, &["time.end=1"]);
        simulation.run_to_end().unwrap();
        assert!(largest_error(&mut simulation, &format!("exp(i*({wave}) - (i + 0.3)*{axes}*t/2)")) < 5e-4);
    }
}

#[test]
fn heavy_damping_fills_a_well_to_its_chemical_potential() {
    let toml = boxed(1, "9", 30, "periodic", "initial = '0.01*(2 + sin(x))'\ns = -2\npotential = -50\ndamping = 3");
    let mut simulation = start(&toml, &["time.end=2"]);
    simulation.run_to_end().unwrap();
    assert_close(total(&mut simulation, "norm"), 9.0 * 25.0, 0.01);
}

#[test]
fn a_turning_frame_sees_a_swinging_cloud_turn_backward() {
    for (axes, squared) in [(2, "y^2"), (3, "y^2 + z^2")] {
        let nlse =
            format!("initial = 'exp(-((x - 1)^2 + {squared})/2)'\npotential = '(x^2 + {squared})/2'\nrotation = 0.6");
        let mut simulation = start(&boxed(axes, "9", 26, "zero", &nlse), &["time.end=0.8"]);
        simulation.run_to_end().unwrap();
        let expected = simulation.time().cos() * Complex64::cis(-0.6 * simulation.time());
        assert_close(total(&mut simulation, "center_x"), expected.re, 3e-3);
        assert_close(total(&mut simulation, "center_y"), expected.im, 3e-3);
    }
}

#[test]
fn a_frame_lowers_the_energy_of_what_goes_with_it() {
    let nlse = "initial = '(x + i*y)*exp(-(x^2 + y^2)/2)'\npotential = '(x^2 + y^2)/2'\nrotation = 0.4";
    let mut vortex = start(&boxed(2, "10", 61, "zero", nlse), &[]);
    assert_close(total(&mut vortex, "angular_momentum") / total(&mut vortex, "norm"), 1.0, 1e-3);
    assert_close(total(&mut vortex, "chemical_potential"), 2.0 - 0.4, 1e-3);

    let mut ring = start(&boxed(1, "4*pi", 90, "periodic", "initial = 'exp(i*x)'\nrotation = 0.4"), &["time.end=2"]);
    ring.run_to_end().unwrap();
    assert!(largest_error(&mut ring, "exp(i*(x - (0.5 - 2*0.4)*t))") < 1e-4);
}

#[test]
fn a_fast_frame_between_walls_never_gains_norm() {
    let nlse = "initial = 'sin(7*x + y^2) + i*cos(5*y - x^2)'\nrotation = 3\nframe_velocity = [4, -2]";
    let mut simulation = start(&boxed(2, "6", 15, "zero", nlse), &["grid.artefact=true"]);
    let before = total(&mut simulation, "norm");
    simulation.advance(1000).unwrap();
    assert!(total(&mut simulation, "norm") <= before);
}

#[test]
fn a_fixed_edge_keeps_its_value_and_the_scheme_its_order() {
    // The second part dies out at the edges, and the first stands still, with a Laplacian that is not zero there.
    for (axes, bump) in [(1, "cos(x)"), (2, "cos(x)*cos(y)"), (3, "cos(x)*cos(y)*cos(z)")] {
        let nlse = format!("initial = 'exp(x/2) + {bump}'\npotential = '1/8'");
        let mut simulation = start(&boxed(axes, "pi", 17, "fixed", &nlse), &["time.end=0.5"]);
        simulation.run_to_end().unwrap();
        let error = largest_error(&mut simulation, &format!("exp(x/2) + {bump}*exp(-i*({axes}/2 + 1/8)*t)"));
        assert!(error < 3e-5, "{axes}: {error}");
    }
}

#[test]
fn a_moving_potential_is_read_at_each_stage() {
    for axes in 1..=3 {
        let mut simulation =
            start(&boxed(axes, "9", 3, "periodic", "initial = 1\npotential = '2*cos(5*t)'"), &["time.step=0.02"]);
        simulation.advance(100).unwrap();
        assert!(largest_error(&mut simulation, "exp(-0.4*i*sin(5*t))") < 1e-5);
    }
}

#[test]
fn a_shaken_trap_drives_the_cloud_as_it_would_a_particle() {
    let nlse = "initial = 'exp(-x^2/2)'\ns = -2\npotential = 'x^2/2 - x*cos(2*t)'";
    let mut simulation = start(&boxed(1, "14", 141, "zero", nlse), &["time.end=3"]);
    simulation.run_to_end().unwrap();
    let time = simulation.time();
    assert_close(total(&mut simulation, "center_x"), (time.cos() - (2.0 * time).cos()) / 3.0, 1e-3);
}

#[test]
fn an_obstacle_moves_and_goes_on_across_a_periodic_edge() {
    let toml = boxed(2, "10", 20, "periodic", "initial = 1")
        + "[[obstacle]]\ncenter = ['4 + 10*t', 1]\nradius = 2\nheight = '3*t'
        [[probe]]\nname = 'height'\nquantity = 'potential'\nat = [-3, 0]";
    let mut simulation = start(&toml, &["time.step=0.02"]);
    simulation.advance(10).unwrap();
    assert_close(last(&simulation, "height"), 0.6 * (-0.5f64).exp(), 1e-5);
}

#[test]
fn imaginary_time_can_be_watched_and_switched() {
    let toml = GROUND_STATE.replace("relax = { time = 10, norm = 1 }", "");
    let mut simulation = start(&toml, &["nlse.initial='exp(-(x - 1)^2/2)/pi^0.25'", "time.sample_every=100"]);
    simulation.advance(100).unwrap();
    simulation.set("nlse.motion='imaginary'").unwrap();
    simulation.advance(4000).unwrap();
    let energies = simulation.probe("energy").unwrap();
    assert!(energies[1..].windows(2).all(|pair| pair[1][1] < pair[0][1] + 1e-5) && energies[1][1] > 2.5);
    assert_close(last(&simulation, "mu"), 3.10724, 3e-4);
    assert_close(last(&simulation, "norm"), 1.0, 1e-5);
}

#[test]
fn a_volume_relaxes_to_the_oscillator_ground_state() {
    let nlse = "initial = 'exp(-x^2 - y^2 - z^2)'\npotential = '(x^2 + y^2 + z^2)/2'\nrelax = { time = 2, norm = 2 }";
    let mut simulation = start(&boxed(3, "7.5", 21, "zero", nlse), &[]);
    assert_close(total(&mut simulation, "chemical_potential"), 1.5, 2e-3);
    assert_close(total(&mut simulation, "norm"), 2.0, 1e-5);
}

#[test]
fn a_fixed_edge_warns_of_a_state_whose_phase_turns_there() {
    let warnings = |nlse: &str| start(&boxed(1, "20", 80, "fixed", nlse), &[]).setup().plan.warnings.clone();
    assert!(warnings("initial = 1\ns = -1")[0].text.contains("Subtract its energy there, 1,"));
    assert!(warnings("initial = 'exp(2*i*x)'")[0].text.contains("Subtract its energy there, 2,"));
    for steady in
        ["initial = 1\ns = -1\npotential = -1", "initial = 'exp(2*i*x)'\npotential = -2", "initial = 'sech(x)'"]
    {
        assert!(warnings(steady).is_empty(), "{steady}");
    }
}
