//! Objects, sources, charges and absorbing layers in a plasma's box.

use crate::testing::{assert_close, assert_measures, assert_repeatable, largest, last, refusal, scene, start};

const SLAB: &str = "solver = 'pic'
    variables = { n = 1 }
    grid = { size = [8], cells = [401], boundary = 'pml' }
    time = { end = 30, sample_every = 2 }
    source = [{ kind = 'plane_wave', center = [-2], amplitude = 0.01 }]
    probe = [{ name = 'back', quantity = 'ez', at = [-3] }]
    measure = [{ name = 'r', probe = 'back', fit = 'amplitude', window = [24, 30], theory = '0.01*abs((n - 1)/(n + 1))', tolerance = 0.03 }]";

#[test]
fn light_is_reflected_by_fresnel_s_law_from_every_medium_and_from_particles() {
    for (medium, index) in [
        ("epsilon = 4, mu = 1.5", "sqrt(4/1.5)"),
        ("conductivity = 9", "sqrt(1 + 9*i/(2*pi))"),
        ("plasma_frequency = 5, collision_rate = 1", "sqrt(1 - 25/(4*pi^2 + 2*pi*i))"),
        ("poles = [{ frequency = 2, strength = 1.5, damping = 0.1 }]", "sqrt(1 + 6/(3 - 0.1*i))"),
    ] {
        let object = format!("object=[{{ shape = 'box', center = [3], size = [6], {medium} }}]");
        assert_measures(&mut start(&SLAB.replace("n = 1 ", &format!("n = '{index}' ")), &[&object]));
    }
    let dense = SLAB.replace("n = 1 ", "n = 'i' ");
    assert_measures(&mut start(&dense, &["species=[{ density = 90, center = [1], size = [2], per_cell = 8 }]"]));
}

const CROWDED: &str = "solver = 'pic'
    grid = { size = [3.7, 2.9], cells = [37, 25], boundary = ['pml', 'open'], layer = 6 }
    time = { end = 12, sample_every = 10 }
    pic.average = 1
    species = [{ name = 'e', per_cell = 4, thermal = 0.15 }]
    object = [
        { name = 'grid', shape = 'box', center = [0.6, 0], size = [0.01, 1.2], angle = 30, voltage = 0.05 },
        { shape = 'ball', center = [-0.6, 0.6], radius = 0.25, conductor = true },
        { shape = 'ball', center = [0, -0.9], radius = 0.2, epsilon = 3 },
    ]
    emitter = [{ object = 'grid', density = 0.5, thermal = 0.2 }]
    source = [{ kind = 'point', center = [0, 0.8], component = 'ey', amplitude = 0.01, frequency = 0.6 }]
    charge = [{ charge = 0.02, center = ['-0.6 + 0.2*sin(t)', -0.5], radius = 0.3 }]
    probe = [
        { name = 'gauss', quantity = 'gauss_residual' },
        { name = 'held', quantity = 'potential', at = [0.6, 0] },
    ]";

#[test]
fn gauss_s_law_holds_among_electrodes_emitters_charges_and_layers() {
    for shape in ["pic.shape='linear'", "pic.shape='quadratic'"] {
        let mut simulation = start(CROWDED, &[shape]);
        simulation.run_to_end().unwrap();
        assert!(largest(&simulation, "gauss") < 2e-5, "{shape}: {}", largest(&simulation, "gauss"));
        assert_close(last(&simulation, "held"), 0.05, 0.005);
    }
    assert_repeatable(&scene(CROWDED, &[]), 20, 21);
}

#[test]
fn a_wall_floats_where_the_two_fluxes_balance() {
    let toml = "solver = 'pic'
        grid = { size = [2.56], cells = [32], boundary = [['open', 'reflecting']] }
        time = { end = 160, sample_every = 200 }
        pic.average = 10
        species = [
            { density = 'x < 1.12', per_cell = 300, thermal = [0.1, 0, 0] },
            { charge = 1, mass = 100, density = 'x < 1.12', per_cell = 30, drift = [0.012, 0, 0] },
        ]
        object = [{ shape = 'box', center = [1.2], size = [0.16], conductor = true }]
        probe = [{ name = 'wall', quantity = 'potential', at = [1.12] }]
        measure = [{ name = 'm', probe = 'wall', fit = 'mean', window = [80, 160], theory = '0.01*ln(0.12*sqrt(2*pi))', tolerance = 0.05 }]";
    assert_measures(&mut start(toml, &[]));
}

#[test]
fn what_cannot_go_together_is_refused() {
    for (change, cause) in [
        ("pic.smoothing=1", "cannot go with objects"),
        ("object.3.kerr=0.1", "is a crystal or is nonlinear"),
        ("emitter.1.object='gird'", "unknown object"),
        ("object.+={ shape = 'ball', center = [0.6, 0], radius = 0.2, voltage = 0 }", "at another voltage"),
    ] {
        let message = refusal(CROWDED, &["grid.artefact=true", change]);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_laser_is_added_and_retuned_live() {
    let toml = "solver = 'pic'
        grid = { size = [4], cells = [200], boundary = 'open' }
        time = { step = 0.01, sample_every = 1 }
        probe = [{ name = 'e', quantity = 'ey', at = [-1] }]";
    let mut simulation = start(toml, &[]);
    simulation.advance(900).unwrap();
    simulation.set("laser.+={ amplitude = 0.01, wavelength = 1 }").unwrap();
    simulation.advance(150).unwrap();
    assert!(largest(&simulation, "e") < 0.003, "it starts with its ramp");
    simulation.advance(450).unwrap();
    simulation.set("laser.1.wavelength=0.8").unwrap();
    simulation.advance(300).unwrap();
    assert_eq!(simulation.step(), 1800);
    assert_close(largest(&simulation, "e"), 0.01 * std::f64::consts::TAU / 0.8, 0.004);
}
