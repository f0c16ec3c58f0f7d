//! Waves far below the rounding of positions and currents.

use crate::testing::{assert_measures, assert_repeatable, refusal, scene, start};

const RINGING: &str = "solver = 'pic'
    variables = { v = 1e-7, omega = 1, strength = 1 }
    grid = { size = ['2*pi'], cells = [32] }
    time = { end = 20, sample_every = 2 }
    species = [{ name = 'e', per_cell = 4 }]
    probe = [{ name = 'wave', quantity = 'ex', mode = [1], signed = true }, { name = 'size', quantity = 'ex', mode = [1] }]
    measure = [
        { name = 'omega', probe = 'wave', fit = 'frequency', result = '2*pi*value', theory = 'omega', tolerance = 0.01 },
        { name = 'size', probe = 'size', fit = 'max', result = 'value/v', theory = 'strength', tolerance = 0.02 },
    ]";
const KICK: &str = "species.e.kick=['v*cos(x)', 0, 0]";

#[test]
fn a_cold_plasma_rings_truly_at_any_amplitude() {
    for amplitude in ["v=1e-3", "v=1e-5", "v=1e-7", "v=1e-14"] {
        let across = ["species.e.kick=[0, 'v*cos(x)', 0]", "omega='sqrt(2)'", "strength='sqrt(0.5)'"];
        let probes = ["probe.wave.quantity='ey'", "probe.size.quantity='ey'", amplitude];
        assert_measures(&mut start(RINGING, &[KICK, amplitude]));
        assert_measures(&mut start(RINGING, &["species.e.displacement=['v*cos(x)']", amplitude]));
        assert_measures(&mut start(RINGING, &[&across[..], &probes].concat()));
    }
    assert_repeatable(&scene(RINGING, &[KICK, "v=1e-4"]), 9, 11);
}

#[test]
fn so_does_a_plane() {
    let plane = [
        "grid={ size = ['2*pi', '2*pi'], cells = [32, 36] }",
        "species.e.kick=['v*cos(x + y)', 'v*cos(x + y)', 0]",
        "species.e.per_cell=1",
        "probe.wave.mode=[1, 1]",
        "probe.size.mode=[1, 1]",
    ];
    assert_measures(&mut start(RINGING, &plane));
}

#[test]
fn a_wave_that_rounding_would_hide_is_refused() {
    for (assignment, cause) in [("species.e.drift=[0.2, 0, 0]", "warm or drifting"), ("v=1e-20", "single precision")] {
        let message = refusal(RINGING, &[KICK, assignment]);
        assert!(message.contains("species.e.kick: ") && message.contains(cause), "{message}");
    }
}
