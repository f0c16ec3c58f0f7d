//! Runs that cannot be right stop, and say why.

use super::*;
use crate::testing::{refusal, start};

#[track_caller]
fn assert_says(message: &str, words: &[&str]) {
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[test]
fn a_potential_that_fails_later_is_named_with_its_time() {
    let cases = [
        ("sqrt(2 - t)*(1 + x^2)", "not real", "t = 2", 100),
        ("1/(t - 1.5)^2", "nlse.potential", "t = 1.5", 20_000),
        ("ln(3 - t*(x > 3.9))", "x = 4", "t = 3", 2000),
    ];
    for (potential, fault, time, steps) in cases {
        let toml = boxed(1, "8", 32, "zero", &format!("initial = 'exp(-x^2)'\npotential = '{potential}'"));
        let mut simulation = start(&toml, &["time.end=1"]);
        assert_says(&simulation.advance(steps).unwrap_err().to_string(), &["nlse.potential", fault, time]);
        start(&toml, &["time.end=1"]).run_to_end().unwrap();
        assert_says(&refusal(&toml, &["time.end=5"]), &["nlse.potential", fault, time]);
    }
}

#[test]
fn a_potential_that_overflows_on_the_gpu_is_named() {
    let toml = boxed(1, "20", 64, "zero", "initial = 'exp(-x^2)'\npotential = 'exp(x + 90)/(1e39 + exp(x + 90))'");
    assert_says(&stop(&toml, &["time.end=0.1"]), &["nlse.potential", "finite"]);
}

#[test]
fn a_given_step_that_the_state_outgrows_stops_the_run() {
    let packet = "initial = 'exp(-x^2/8 + 5*i*x)'";
    for boundary in ["periodic", "fixed", "msd"] {
        let message = stop(&boxed(1, "40", 200, boundary, packet), &["time.end=100", "time.step=0.03"]);
        assert_says(&message, &["time.step", "too long"]);
    }
    let gathering = boxed(1, "40", 160, "periodic", "s = 1\ninitial = '2.5*sech(x/3)'");
    assert_says(&stop(&gathering, &["time.end=20", "time.step=0.016"]), &["time.step", "too long"]);
}

#[test]
fn a_given_step_is_held_to_what_the_potential_will_do() {
    for kick in ["200*exp(-x^2)*(t > 40)*(t < 42)", "20*(t > 40)*(t < 40.001)"] {
        let toml = boxed(1, "16", 64, "zero", &format!("initial = 'exp(-x^2/2)'\npotential = '{kick}'"));
        assert_says(&refusal(&toml, &["time.end=100", "time.step=0.03"]), &["time.step", "nlse.potential"]);
        let past_the_end = start(&toml, &["time.end=1", "time.step=0.03"]).advance(2000).unwrap_err();
        assert_says(&past_the_end.to_string(), &["time.step", "nlse.potential"]);
    }
}

#[test]
fn a_collapse_finer_than_the_grid_stops_the_run() {
    for (axes, cells, squared, s) in [(2, 64, "x^2 + y^2", 4), (3, 28, "x^2 + y^2 + z^2", 5)] {
        let toml = boxed(axes, "8", cells, "zero", &format!("initial = 'exp(-({squared})/2)'\ns = {s}"));
        assert_says(&stop(&toml, &["time.end=3"]), &["collapse finer than the grid"]);
    }
    let subcritical = boxed(2, "8", 48, "zero", "initial = 'exp(-(x^2 + y^2)/2)'\ns = 1.5");
    start(&subcritical, &["time.end=1.5"]).run_to_end().unwrap();
}

#[test]
fn a_packet_pushed_past_the_grid_stops_the_run_unless_that_is_meant() {
    for potential in ["-2*x", "-x*t"] {
        let toml = boxed(1, "80", 160, "zero", &format!("initial = 'exp(-(x + 20)^2/18)'\npotential = '{potential}'"));
        assert_says(&stop(&toml, &["time.end=8"]), &["alias", "along x", "grid.cells"]);
        start(&toml, &["time.end=8", "grid.artefact=true"]).run_to_end().unwrap();
    }
}
