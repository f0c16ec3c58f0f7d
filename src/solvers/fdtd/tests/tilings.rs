//! However the grid is tiled and the steps are grouped, the state and the samples have the same bits.

use crate::Simulation;
use crate::gpu::{FORCED_VARIANT, Gpu};
use crate::physics::maxwell::tiled::Tiling;
use crate::solvers::fdtd::light::Light;
use crate::testing::{assert_same_state, scene, state};

/// Rough fields, matter of every kind in one corner, two sources, and probes on and between nodes and at the edges.
fn crowded(cells: &[u32], boundary: &str, polarization: &str) -> String {
    let at = |shares: [f64; 3]| {
        format!("{:?}", cells.iter().zip(shares).map(|(&cells, share)| share * f64::from(cells)).collect::<Vec<_>>())
    };
    let z = if cells.len() == 3 { "z" } else { "0" };
    let (electric, magnetic) = if polarization == "tm" { ("ez", "hx") } else { ("ey", "hz") };
    let probes = [
        (electric, [0.5; 3]),
        (magnetic, [-0.5; 3]),
        ("poynting", [0.275, 0.3, 0.29]),
        ("intensity", [0.1, -0.2, 0.0]),
    ];
    let probe = |(quantity, shares)| format!("{{ name = '{quantity}', quantity = '{quantity}', at = {} }}", at(shares));
    format!(
        "solver = 'fdtd'
        grid = {{ size = {cells:?}, cells = {cells:?}, boundary = {boundary}, layer = 5, artefact = true }}
        time.step = 0.4
        fdtd = {{ polarization = '{polarization}', initial = {{ {electric} = 'sin(x*y + {z})', {magnetic} = 'cos(x - y*{z})' }} }}
        object = [
            {{ shape = 'box', center = {corner}, size = 9, epsilon = 2, mu = 1.5, conductivity = 0.1, plasma_frequency = 0.3, poles = {{ frequency = 0.1, strength = 1 }} }},
            {{ shape = 'ball', center = {corner}, radius = 2.2, conductor = true }},
        ]
        source = [
            {{ kind = 'point', component = '{electric}', center = {source}, frequency = 0.05, ramp = 0 }},
            {{ kind = 'point', component = '{magnetic}', center = {source}, frequency = 0.03, ramp = 0 }},
        ]
        probe = [{}]",
        probes.map(probe).join(", "),
        corner = at([0.3; 3]),
        source = at([0.1, -0.2, 0.0]),
    )
}

/// The first tiling, a step at a time, against each tiling in one go. The box is moved half way.
fn assert_same_for_all_tilings(toml: &str, changes: &[&str], moved: &str) {
    let gpu = Gpu::new().unwrap();
    let run = |variant: usize, groups: &[u64]| {
        FORCED_VARIANT.set(Some(variant));
        let mut simulation = Simulation::on_any_grid(&gpu, scene(toml, changes)).unwrap();
        groups.iter().for_each(|&steps| simulation.advance(steps).unwrap());
        simulation.set(moved).unwrap();
        groups.iter().for_each(|&steps| simulation.advance(steps).unwrap());
        simulation
    };
    let mut singly = run(0, &[1; 19]);
    let model = Light::read(&singly.setup().settings).unwrap().model;
    let count = Tiling::candidates(&model, &gpu.limits()).len();
    // A software adapter is slow to compile them, and runs only the first. There each scene tries one other.
    let other = 1 + crc32fast::hash(format!("{toml}{changes:?}").as_bytes()) as usize % (count - 1).max(1);
    for variant in (0..count).filter(|variant| !gpu.is_software() || [0, other].contains(variant)) {
        let mut grouped = run(variant, &[19]);
        assert_same_state(&state(&mut grouped), &state(&mut singly));
        for probe in &singly.setup().probes {
            let samples = singly.probe(&probe.name).unwrap();
            assert!(samples.len() > 2 && samples[1][1] != samples[samples.len() - 1][1], "{}", probe.name);
            assert_eq!(grouped.probe(&probe.name).unwrap(), samples, "{} with tiling {variant}", probe.name);
        }
    }
    FORCED_VARIANT.set(None);
}

#[test]
fn in_a_plane() {
    let moved = "object.1.center=[-90, -40]";
    assert_same_for_all_tilings(
        &crowded(&[435, 333], "['pml', ['pec', 'pml']]", "te"),
        &["probe.1.at=[100, 100]"],
        moved,
    );
    assert_same_for_all_tilings(&crowded(&[217, 203], "'periodic'", "tm"), &["time.sample_every=3"], moved);
}

#[test]
fn with_tiles_that_a_dispersive_glass_fills() {
    let glass = "object.+={ name = 'glass', shape = 'box', center = [-100, 0], size = [300, 999], poles = { frequency = 0.2, strength = 1, damping = 0.01 } }";
    let changes = ["probe.1.at=[-100, 20]", glass];
    assert_same_for_all_tilings(&crowded(&[435, 233], "'pml'", "te"), &changes, "object.glass.center=[-90, 0]");
}

#[test]
fn with_both_polarisations_and_an_enclosed_wave() {
    let wave = "source.+={ kind = 'plane_wave', center = [-30, -20], size = [130, 110], direction = [2, -1], ellipticity = 0.5, frequency = 0.1, ramp = 0 }";
    let changes = [wave, "probe.1.at=[50, 50]", "probe.2.at=[-50, -50]"];
    assert_same_for_all_tilings(&crowded(&[235, 203], "'pml'", "both"), &changes, "object.1.center=[-30, -40]");
}

#[test]
fn in_space() {
    let changes = ["probe.1.at=[30, 9, 8]", "probe.2.at=[-40, -9, -18.5]"];
    assert_same_for_all_tilings(
        &crowded(&[133, 47, 37], "['pml', ['pec', 'pml'], 'periodic']", "te"),
        &changes,
        "object.1.center=[-30, 0, 0]",
    );
}

#[test]
fn with_electrons_that_cross_periodic_edges() {
    let bunch = "electrons=[{ count = 12, center = [106, 99], size = 4, thermal = 2, objects = 'reflect' }]";
    let toml = crowded(&[217, 203], "'periodic'", "te");
    assert_same_for_all_tilings(&toml, &[bunch], "object.1.center=[-90, -40]");
}

#[test]
fn point_probes_and_a_few_electrons_do_not_stop_the_kernel_at_every_step() {
    let dispatches = |changes: &[&str]| {
        FORCED_VARIANT.set(Some(0));
        let mut simulation = crate::testing::start(&crowded(&[217, 203], "'pec'", "te"), changes);
        simulation.advance(0).unwrap();
        let mut encoder = crate::gpu::Encoder::new(simulation.gpu());
        let request = crate::solvers::Request { steps: 100, work: 100, sample_every: 1 };
        let clock = simulation.scheduler.clock;
        simulation.scheduler.solver.stride(&mut encoder, clock, request).unwrap().steps
    };
    assert_eq!(dispatches(&[]), 8);
    assert_eq!(dispatches(&["electrons=[{ count = 10, size = 20 }]"]), 8);
    assert_eq!(dispatches(&["probe=[{ name = 'energy', quantity = 'energy' }]"]), 1);
    FORCED_VARIANT.set(None);
}
