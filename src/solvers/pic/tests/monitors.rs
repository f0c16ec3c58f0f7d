//! Spectra, shares and forces, with particles in the light's way.

use crate::testing::{assert_measures, assert_repeatable, refusal, scene, start};

/// Airy's formula for a slab of cold plasma, whose frequency is 0.8 in cycles.
const SLAB: &str = "solver = 'pic'
    variables = { f = 1.1, n = 'sqrt(1 - (0.8/f)^2)', through = '1/(1 + ((1 - n^2)/(2*n)*sin(2*pi*f*n*0.7))^2)' }
    grid = { size = [6], cells = [301], boundary = 'open' }
    time = { end = 40, sample_every = 50 }
    species = [{ density = '(1.6*pi)^2', center = [0.113], size = [0.7], per_cell = 8 }]
    laser = [{ amplitude = 0.001, wavelength = 1, duration = 1 }]
    monitor = [
        { name = 'on', kind = 'transmission', center = [2], size = [0], frequencies = [0.9, 1.3], count = 5 },
        { name = 'back', kind = 'reflection', center = [-2], size = [0], frequencies = [0.9, 1.3], count = 5 },
    ]
    measure = [
        { name = 'a', probe = 'on', fit = 'at', at = 'f', theory = 'through', tolerance = 0.005 },
        { name = 'b', probe = 'back', fit = 'at', at = 'f', theory = '1 - through', tolerance = 0.04 },
    ]";

#[test]
fn a_slab_of_particles_shares_out_a_laser_s_pulse_by_airy_s_formula() {
    assert_measures(&mut start(SLAB, &[]));
    assert_repeatable(&scene(SLAB, &[]), 300, 301);
}

#[test]
fn steady_light_presses_on_a_dense_slab_with_twice_its_flux() {
    let toml = "solver = 'pic'
        grid = { size = [6, 0.3], cells = [241, 5], boundary = ['pml', 'periodic'] }
        time = { end = 40, sample_every = 50 }
        species = [{ density = 150, center = [1, 0], size = [1, 0.3], per_cell = 4 }]
        source = [{ kind = 'plane_wave', center = [-2, 0], amplitude = 0.001 }]
        monitor = [
            { name = 'push', kind = 'force', center = [1, 0], size = [2, 0.3] },
            { name = 'back', kind = 'reflection', center = [-1, 0], size = [0, 0.3] },
        ]
        measure = [
            { name = 'a', probe = 'push', fit = 'at', at = 1, theory = '0.3*0.001^2', tolerance = 0.02 },
            { name = 'b', probe = 'back', fit = 'at', at = 1, theory = 1, tolerance = 0.01 },
        ]";
    assert_measures(&mut start(toml, &[]));
    assert!(refusal(toml, &["monitor.push.center=[0.2, 0]"]).contains("cuts through the plasma"));
    assert!(refusal(SLAB, &["monitor.on.kind='far_field'", "monitor.on.size=[1]"]).contains("two axes or three"));
}
