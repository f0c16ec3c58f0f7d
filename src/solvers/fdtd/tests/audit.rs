//! The audit: it stops a layer that amplifies, lets sound runs be, and shortens the step for electrons.

use std::f64::consts::TAU;

use super::*;
use crate::testing::{UNSTABLE_LAYER, assert_close, assert_repeatable, scene, start};

const PULSES: &str = "source=[{ kind = 'point', center = [0, 3], frequency = 0.08, duration = 10, repeat = 500 }]";
const STEADY: &str = "source=[{ kind = 'point', center = [0, 3], frequency = 0.08 }]";

#[test]
fn an_unstable_layer_is_stopped_long_before_it_overflows() {
    for assignments in [&[][..], &[PULSES, "fdtd.initial={}"], &[STEADY, "fdtd.initial={}"]] {
        let mut simulation = start(UNSTABLE_LAYER, assignments);
        let error = (0..60).find_map(|_| simulation.advance(200).err()).unwrap();
        assert!(!error.is_bad_input() && error.to_string().contains("absorbing layer has turned unstable"), "{error}");
        let energies = simulation.probe("energy").unwrap();
        let early = energies.iter().take(4).map(|[_, energy]| *energy).fold(0.0, f64::max);
        assert!(last(&simulation, "energy") < 1e3 * early, "{assignments:?}: {energies:?}");
    }
}

#[test]
fn sound_runs_go_on() {
    let glass = "object=[{ shape = 'box', size = [100, 3], epsilon = 4 }]";
    let resonant = "source=[{ kind = 'point', center = [5, 3], frequency = 0.025 }]";
    let cases = [
        &[glass][..],
        &[glass, STEADY],
        &[glass, PULSES],
        &["object=[]", "grid.boundary=pec", resonant],
        &["grid.boundary=pec"],
    ];
    for assignments in cases {
        start(UNSTABLE_LAYER, assignments).advance(3000).unwrap();
    }
}

#[test]
fn electrons_gyrate_at_the_right_rate_in_a_strong_field() {
    let toml = "solver = 'fdtd'
        grid = { size = [8, 8], cells = [8, 8], boundary = 'periodic' }
        time.end = 20
        fdtd = { polarization = 'te', initial.hz = 3 }
        electrons = [{ count = 1, momentum = [0.01, 0, 0] }]
        probe = [{ name = 'v', quantity = 'electron_vx' }]";
    assert_close(TAU * analysis::frequency(&since(&run(toml, &[]), "v", 0.0), None).unwrap(), 3.0, 0.03);

    // A current builds up a field that the scene does not state.
    let driven = ["fdtd.initial={}", "source=[{ kind = 'point', waveform = 0.7 }]", "probe=[]"];
    let mut simulation = start(toml, &driven);
    let first = simulation.time_step();
    simulation.advance(400).unwrap();
    assert!(simulation.time_step() < 0.6 * first);
    assert_repeatable(&scene(toml, &driven), 200, 100);
}

#[test]
fn matter_that_is_faster_than_the_grid_keeps_its_own_rate() {
    let toml = "solver = 'fdtd'
        grid = { size = [4, 4], cells = [4, 4], boundary = 'periodic' }
        time.end = 6
        fdtd.initial.ez = 1
        object = [{ shape = 'box', size = 9, plasma_frequency = 10 }]
        probe = [{ name = 'e', quantity = 'ez', at = [0, 0] }]";
    assert_close(TAU * analysis::frequency(&since(&run(toml, &[]), "e", 0.0), None).unwrap(), 10.0, 0.05);
    for conductivity in [0.5, 1e6] {
        let simulation =
            run(toml, &[&format!("object=[{{ shape = 'box', size = 9, conductivity = {conductivity} }}]")]);
        assert_close(last(&simulation, "e"), (-conductivity * simulation.time()).exp(), 1e-6);
    }
}
