//! Poles, crystals, nonlinear media and named materials, against transfer matrices and other exact answers.

use std::f64::consts::TAU;

use num_complex::Complex64;

use super::{amplitude, run, spectrum, worst};
use crate::testing::{assert_close, assert_repeatable, last, refusal, scene, start};

/// A pulse meets a slab 0.63 thick whose faces lie between nodes, on oblong cells.
const SLAB: &str = "solver = 'fdtd'
    grid = { size = [6, 0.1], cells = [480, 3], boundary = ['pml', 'periodic'] }
    time = { end = 40, sample_every = 64 }
    object = [{ shape = 'box', center = [0.207, 0], size = [0.63, 9] }]
    source = [{ kind = 'plane_wave', center = [-2, 0], frequency = 0.9, duration = 0.7 }]
    monitor = [
        { name = 'through', kind = 'transmission', center = [2, 0], size = [0, 9], frequencies = [0.4, 1.4], count = 41 },
        { name = 'back', kind = 'reflection', center = [-1, 0], size = [0, 9], frequencies = [0.4, 1.4], count = 41 },
        { name = 'behind', kind = 'reflection', center = [-2.5, 0], size = [0, 9], frequencies = [0.4, 1.4], count = 41 },
    ]";
const THICKNESS: f64 = 0.63;
const POLES: [[f64; 3]; 4] = [[0.7, 0.15, 0.12], [1.1, 0.1, 0.15], [3.0, 0.8, 0.0], [0.1, 2.0, 0.3]];

fn poles() -> String {
    let each = POLES.map(|[f, s, d]| format!("{{ frequency = {f}, strength = {s}, damping = {d} }}"));
    format!("object.1.poles=[{}]", each.join(", "))
}

fn lorentz(epsilon: f64, f: f64) -> Complex64 {
    POLES.iter().map(|[f0, s, d]| s * f0 * f0 / Complex64::new(f0 * f0 - f * f, -d * f)).sum::<Complex64>() + epsilon
}

/// The amplitudes that a slab passes and reflects, from its transfer matrix.
fn slab(epsilon: Complex64, f: f64) -> [Complex64; 2] {
    let n = epsilon.sqrt();
    let phase = TAU * f * THICKNESS * n;
    let passed = (phase.cos() - 0.5 * Complex64::I * (n + n.inv()) * phase.sin()).inv();
    [passed, 0.5 * Complex64::I * (n - n.inv()) * phase.sin() * passed]
}

#[test]
fn a_slab_with_four_poles_meets_its_transfer_matrix() {
    let in_space = [
        "grid={ size = [6, 0.1, 0.1], cells = [480, 2, 3], boundary = ['pml', 'periodic', 'periodic'] }",
        "object.1.center=[0.207, 0, 0]",
        "object.1.size=[0.63, 9, 9]",
        "source.1.center=[-2, 0, 0]",
        "monitor=[{ name = 'through', kind = 'transmission', center = [2, 0, 0], size = [0, 9, 9], frequencies = [0.4, 1.4] }]",
    ];
    for changes in [&["fdtd.polarization=tm"][..], &["fdtd.polarization=te"], &in_space] {
        let simulation = run(SLAB, &[changes, &[&poles(), "object.1.epsilon=1.4"]].concat());
        for (name, which) in
            [("through", 0), ("back", 1), ("behind", 1)].into_iter().take(if changes.len() > 1 { 1 } else { 3 })
        {
            assert!(worst(&spectrum(&simulation, name), |f| slab(lorentz(1.4, f), f)[which].norm_sqr()) < 0.005);
        }
    }
}

#[test]
fn a_birefringent_slab_meets_its_transfer_matrices() {
    let along_z = |[ordinary, other]: [f64; 2], share: f64| {
        move |f| (1.0 - share) * slab(ordinary.into(), f)[0].norm_sqr() + share * slab(other.into(), f)[0].norm_sqr()
    };
    let both = ["fdtd.polarization=both", "object.1.epsilon=2"];
    let plate = run(SLAB, &[&both[..], &["object.1.crystal={ epsilon = 3.1, axis = [0, 3, 4] }"]].concat());
    assert!(worst(&spectrum(&plate, "through"), along_z([2.0, 3.1], 0.64)) < 0.005);
    // With the axis also toward the beam, the extraordinary wave has 1/n² = cos²θ/ε + sin²θ/ε′.
    let slanting = run(SLAB, &[&both[..], &["object.1.crystal={ epsilon = 3.1, axis = [5, 3, 4] }"]].concat());
    assert!(worst(&spectrum(&slanting, "through"), along_z([2.0, 1.0 / (0.5 / 2.0 + 0.5 / 3.1)], 0.64)) < 0.005);

    let dispersive =
        run(SLAB, &[&both[..], &[&poles(), "object.1.crystal={ epsilon = 1.2, axis = [0, 1, 1] }"]].concat());
    let expected = |f| [2.0, 1.2].map(|epsilon| 0.5 * slab(lorentz(epsilon, f), f)[0].norm_sqr()).iter().sum();
    assert!(worst(&spectrum(&dispersive, "through"), expected) < 0.005);

    let polarizer = run(SLAB, &["fdtd.polarization=both", "object.1.crystal={ conductivity = 7, axis = [0, 4, 3] }"]);
    let expected = |f| 0.64 + 0.36 * slab(Complex64::new(1.0, 7.0 / (TAU * f)), f)[0].norm_sqr();
    assert!(worst(&spectrum(&polarizer, "through"), expected) < 0.005);
}

#[test]
fn a_dispersive_half_space_runs_into_the_layer_and_reflects_as_fresnel_says() {
    let simulation =
        run(SLAB, &[&poles(), "fdtd.polarization=te", "object.1.size=[9, 9]", "object.1.center=[4.707, 0]"]);
    let fresnel = |f| ((lorentz(1.0, f).sqrt() - 1.0) / (lorentz(1.0, f).sqrt() + 1.0)).norm_sqr();
    assert!(worst(&spectrum(&simulation, "back"), fresnel) < 0.002);
}

#[test]
fn named_materials_have_their_tabulated_indices() {
    let bench = "solver = 'fdtd'
        scale.length = '1 µm'
        grid = { size = [1, 1], cells = [200, 200] }
        object = [{ shape = 'box', size = 9, material = 'bk7' }]
        source = [{ kind = 'point', wavelength = 0.5893 }]";
    let index = |changes: &[&str]| {
        let setup = crate::simulation::Setup::without_adapter(scene(bench, changes)).unwrap();
        let model = super::super::light::Light::read(&setup.settings).unwrap().model;
        model.index_at(&model.sources[0], TAU * model.sources[0].signal.frequency)
    };
    for (name, expected) in
        [("bk7", 1.5167), ("silica", 1.4584), ("water", 1.3333), ("diamond", 2.4173), ("calcite", 1.4862)]
    {
        assert_close(index(&[&format!("object.1.material={name}")]).re, expected, 4e-4);
    }
    assert_close(index(&["object.1.material=calcite", "object.1.crystal.axis=[1, 0, 0]"]).re, 1.6584, 4e-4);
    assert_close(
        index(&["source.1.wavelength=0.48613"]).re - index(&["source.1.wavelength=0.65627"]).re,
        0.00805,
        2e-5,
    );
    assert_close(index(&["object.1.material=silicon", "source.1.wavelength=1.55"]).re, 3.4777, 2e-3);
    let reflectance = |metal: &str, wavelength: f64| {
        let n = index(&[&format!("object.1.material={metal}"), &format!("source.1.wavelength={wavelength}")]);
        ((n - 1.0) / (n + 1.0)).norm_sqr()
    };
    // Gold is yellow, and silver white.
    assert!(reflectance("gold", 0.45) < 0.45 && reflectance("gold", 0.7) > 0.9 && reflectance("silver", 0.45) > 0.88);
    assert!(refusal(bench, &["object.1.material=silicon"]).contains("from 1.357 to 11.04 µm"));
    assert!(refusal(&bench.replace("scale.length = '1 µm'", ""), &[]).contains("needs a scale"));
}

#[test]
fn a_film_of_gold_passes_what_its_constants_say() {
    let film = ["scale.length='0.5 µm'", "object.1.material=gold", "object.1.size=[0.063, 9]", "time.end=14"];
    let simulation = run(SLAB, &film);
    let model = super::super::light::Light::read(&simulation.setup().settings).unwrap().model;
    let epsilon = |f: f64| model.objects[0].index(glam::DVec3::ZERO, TAU * f, glam::DVec3::Z).powi(2);
    assert!(worst(&spectrum(&simulation, "through"), |f| slab(epsilon(f), 0.1 * f)[0].norm_sqr()) < 0.005);
}

const NONLINEAR: &str = "solver = 'fdtd'
    grid = { size = [8, 0.1], cells = [640, 2], boundary = ['pml', 'periodic'] }
    time = { end = 26, sample_every = 8 }
    object = [{ shape = 'box', size = [4, 9] }]
    source = [{ kind = 'plane_wave', center = [-3, 0] }]
    probe = [{ name = 'phase', quantity = 'phase', at = [3, 0] }]
    monitor = [{ name = 'out', kind = 'flux', center = [3, 0], size = [0, 9] }]";

#[test]
fn a_kerr_medium_delays_linear_and_circular_light_as_its_intensity_says() {
    let phase = |changes: &[&str]| {
        last(&run(NONLINEAR, &[&["fdtd.polarization=both", "time.step=0.008"], changes].concat()), "phase")
    };
    let linear = phase(&["object.1.kerr=0"]);
    let delay = |changes: &[&str]| (phase(changes) - linear) / (TAU * 4.0);
    assert_close(delay(&["object.1.kerr=0.01"]), 3.0 * 0.01 / 8.0, 8e-5);
    assert_close(delay(&["object.1.kerr=-0.01", "source.1.polarization=[0, 1, 1]"]), -3.0 * 0.01 / 8.0, 8e-5);
    assert_close(delay(&["object.1.kerr=0.01", "source.1.ellipticity=1"]), 0.01 / 4.0, 5e-5);
}

#[test]
fn a_second_harmonic_grows_as_the_square_of_the_length() {
    for polarization in ["fdtd.polarization=tm", "fdtd.polarization=te"] {
        let lines = spectrum(&run(NONLINEAR, &["object.1.chi2=0.004", polarization]), "out");
        assert_eq!([lines[0][0], lines[1][0]], [1.0, 2.0]);
        assert_close(lines[1][1] / lines[0][1] / (0.5 * 0.004 * TAU * 4.0).powi(2), 1.0, 0.02);
    }
}

#[test]
fn what_would_be_unstable_or_unresolved_shortens_the_step_or_is_refused() {
    let step = |changes: &[&str]| start(SLAB, changes).time_step();
    assert!(step(&["object.1.poles=[{ frequency = 200, strength = 3 }]"]) < 1.0 / (TAU * 200.0));
    assert!(step(&["object.1.crystal={ epsilon = 0.25 }"]) < 0.51 * step(&[]));
    assert!(step(&["fdtd.polarization=both", "object.1.crystal={ conductivity = 500, axis = [0, 1, 1] }"]) < 1e-3);
    let many: Vec<_> = (1..=25).map(|n| format!("{{ frequency = {n}, strength = 0.1 }}")).collect();
    for (change, cause) in [
        ("object.1.chi2=0.4", "can bear a field of 0.625"),
        ("object.1.kerr=-0.2", "object.1.kerr"),
        ("object.1.crystal={ epsilon = 2, axis = [0, 1, 1] }", "\"both\""),
        ("object.1.crystal={ epsilon = 2, axis = [0, 0, 0] }", "must not be zero"),
        ("object.1.poles=[{ frequency = 1, strength = -1 }]", "object.1.poles.1.strength"),
        (&format!("object.1.poles=[{}]", many.join(", ")), "at most 24 poles"),
        ("object.1.poles=[{ frequency = 2, strength = 300 }]", "wavelength"),
    ] {
        let error = refusal(NONLINEAR, &[change]);
        assert!(error.contains(cause), "{error}");
    }
    assert!(
        refusal(NONLINEAR, &["object.1.chi2=0.01", "grid.cells=[64, 2]", "monitor=[]"]).contains("second harmonic")
    );
    let by_point = ["object.1.chi2=0.1", "source=[{ kind = 'point', amplitude = 1 }]"];
    assert!(
        start(NONLINEAR, &by_point).run_to_end().unwrap_err().to_string().contains("half of a nonlinear medium's ε")
    );
}

/// Rough fields in a small box.
const ROUGH: &str = "solver = 'fdtd'
    grid = { size = [36, 30], cells = [36, 27], boundary = 'pec', layer = 8, artefact = true }
    time.sample_every = 200
    fdtd = { polarization = 'both', initial = { hz = 'sin(x*y)*exp(-(x^2 + y^2)/60)', ez = 'cos(x*x + y)*exp(-(x^2 + y^2)/60)' } }
    probe = [{ name = 'energy', quantity = 'energy' }]";

/// The highest energy in the last quarter of a run, over that in the first.
fn growth(changes: &[&str], steps: u64) -> f64 {
    let mut simulation = start(ROUGH, changes);
    simulation.advance(steps).unwrap();
    let samples = simulation.probe("energy").unwrap();
    let most = |part: &[[f64; 2]]| part.iter().map(|[_, energy]| *energy).fold(0.0, f64::max);
    most(&samples[3 * samples.len() / 4..]) / most(&samples[..samples.len() / 4])
}

#[test]
fn crystals_are_stable_at_their_surfaces_and_poles_keep_energy() {
    let crystals = "object=[
        { shape = 'ball', center = [3.3, 1.2], radius = 8.3, epsilon = 12, crystal = { epsilon = 1, axis = [1, 0.7, 0.4] } },
        { shape = 'box', center = [-6, 3], size = [0.4, 40], angle = 20, crystal = { epsilon = 9, axis = [1, 1, 1] } },
        { shape = 'ball', center = [9, 5], radius = 2.4, conductor = true },
    ]";
    assert_close(growth(&[crystals], 8000), 1.0, 0.1);
    let poles = "object=[
        { shape = 'ball', radius = 8.3, poles = [{ frequency = 0.1, strength = 2 }, { frequency = 0.6, strength = 1 }] },
        { shape = 'prism', side = 14, center = [7, 0], epsilon = 3, poles = { frequency = 0.3, strength = 0.5 } },
    ]";
    assert_close(growth(&[poles], 4000), 1.0, 1e-3);
}

#[test]
fn crystals_and_surfaces_with_poles_are_stable_in_the_absorbing_layer() {
    for object in [
        "{ shape = 'box', size = 99, epsilon = 2.75, crystal = { epsilon = 2.2, axis = [1, 1, 0] } }",
        "{ shape = 'box', size = [99, 11.3], epsilon = 4, crystal = { epsilon = 1.5, axis = [1, 0.6, 0.5] } }",
        "{ shape = 'box', size = [99, 3], poles = { frequency = 0.06, strength = 3 } }",
        "{ shape = 'box', size = [99, 9.4], poles = { frequency = 0.04, strength = 2 } }",
        "{ shape = 'box', center = [0, -20], size = [99, 40.6], poles = { frequency = 0.2, strength = 1.2 } }",
    ] {
        let growth = growth(&["grid.boundary=pml", &format!("object=[{object}]")], 8000);
        assert!(growth < 1.0, "{object}: {growth}");
    }
}

#[test]
fn glass_that_is_dragged_through_a_wave_does_not_ring() {
    let dragged =
        ["scale.length='0.5 µm'", "object.1.material=bk7", "monitor=[]", "object.1.size=[1, 9]", "time.end=8"];
    let mut simulation = run(
        NONLINEAR,
        &[&dragged[..], &["probe=[{ name = 'e', quantity = 'ez', at = [1, 0] }]", "time.sample_every=1"]].concat(),
    );
    for step in 1..=10 {
        simulation.set(&format!("object.1.center=[{}, 0]", 0.1 * f64::from(step))).unwrap();
        simulation.advance(7).unwrap();
    }
    simulation.advance(1500).unwrap();
    let settled = simulation.time() - 4.0;
    let strongest = crate::analysis::spectrum(&super::since(&simulation, "e", settled)).unwrap();
    let ultraviolet = strongest.iter().filter(|[f, _]| *f > 2.5).map(|[_, size]| *size).fold(0.0, f64::max);
    assert!(ultraviolet < 0.02 * amplitude(&simulation, "e", settled), "{ultraviolet}");
}

#[test]
fn every_material_resumes_and_groups_to_the_bit() {
    let poles = "poles = [{ frequency = 0.1, strength = 2, damping = 0.02 }, { frequency = 0.3, strength = 1 }]";
    let plain =
        format!("object=[{{ shape = 'ball', center = [12, 9], radius = 8.3, plasma_frequency = 0.2, {poles} }}]");
    let coupled = plain.replace(
        "plasma_frequency",
        "kerr = 0.1, chi2 = 0.02, crystal = { epsilon = 2, conductivity = 0.1, axis = [1, 2, 3] }, conductivity",
    );
    for object in [plain, coupled] {
        assert_repeatable(&scene(ROUGH, &[&object, "grid.boundary=['pml', 'periodic']"]), 11, 14);
    }
}
