//! Monitors, against Mie's series and other exact answers.

use std::f64::consts::{PI, TAU};

use super::{run, spectrum, worst};
use crate::formula::constant;
use crate::testing::{assert_close, assert_measures, assert_repeatable, refusal, scene, start};

const CYLINDER: &str = "solver = 'fdtd'
    grid = { size = [3, 2.8], cells = [141, 120] }
    time = { end = 30, sample_every = 64 }
    object = [{ shape = 'ball', center = [0.03, -0.05], radius = 0.5, index = 1.6 }]
    source = [{ kind = 'plane_wave', center = [-0.9, -0.6], direction = [3, 2], frequency = 0.65, duration = 0.9 }]
    monitor = [{ name = 'width', kind = 'scattering', size = 1.4, frequencies = [0.3, 1], count = 15 }]";

fn mie(function: &str, index: f64, size: f64) -> f64 {
    constant(&format!("{function}({index}, {size})")).unwrap()
}

#[test]
fn a_cylinder_scatters_a_slanting_pulse_as_mies_series_says() {
    for polarization in ["tm", "te"] {
        let simulation = run(CYLINDER, &[&format!("fdtd.polarization={polarization}")]);
        let ratios: Vec<_> = spectrum(&simulation, "width")
            .iter()
            .map(|&[f, width]| [f, width / mie(&format!("mie_{polarization}"), 1.6, PI * f)])
            .collect();
        assert!(worst(&ratios, |_| 1.0) < 0.025);
    }
}

#[test]
fn a_sphere_scatters_as_mies_series_says() {
    let sphere = "solver = 'fdtd'
        grid = { size = [2.4, 2.4, 2.4], cells = [46, 44, 45], layer = 6 }
        time = { end = 16, sample_every = 64 }
        object = [{ shape = 'ball', radius = 0.5, index = 1.5 }]
        source = [{ kind = 'plane_wave', size = 1.25, direction = [1, 0.4, 0.2], frequency = 0.55, duration = 1.1 }]
        monitor = [{ name = 'area', kind = 'scattering', size = 1.55, frequencies = [0.3, 0.75], count = 10 }]";
    let areas = spectrum(&run(sphere, &[]), "area");
    let ratios: Vec<_> =
        areas.iter().map(|&[f, area]| [f, area / (0.25 * PI * mie("mie_sphere", 1.5, PI * f))]).collect();
    assert!(worst(&ratios, |_| 1.0) < 0.04);
}

#[test]
fn a_cylinders_far_field_is_mies_for_a_pulse_and_for_steady_light() {
    let monitor =
        "monitor=[{ name = 'far', kind = 'far_field', center = [0.1, 0], size = [1.5, 1.4], frequencies = 0.65 }]";
    let steady = "source=[{ kind = 'plane_wave', center = [-0.9, -0.6], direction = [3, 2], frequency = 0.65 }]";
    for changes in [&[monitor][..], &[monitor, steady]] {
        let pattern = spectrum(&run(CYLINDER, changes), "far");
        let expected = |angle: f64| {
            constant(&format!("mie_pattern(1.6, pi*0.65, {})", angle.to_radians() - 2f64.atan2(3.0))).unwrap()
        };
        assert!(pattern.len() == 360 && worst(&pattern, expected) < 0.015 * expected(33.7));
    }
}

#[test]
fn a_lobe_that_straddles_the_x_axis_is_fitted_whole() {
    let beam = "solver = 'fdtd'
        grid = { size = [7, 10], cells = [112, 161] }
        time = { end = 16, sample_every = 64 }
        source = [{ kind = 'gaussian_beam', center = [-1, 0], direction = [1, -0.012], waist = 1.5 }]
        monitor = [{ name = 'far', kind = 'far_field', size = [4, 8] }]
        measure = [
            { name = 'a', probe = 'far', fit = 'peak', theory = '-0.012*180/pi', margin = 0.1 },
            { name = 'b', probe = 'far', fit = 'peak', band = [340, 380], theory = '360 - 0.012*180/pi', tolerance = 3e-4 },
            { name = 'c', probe = 'far', fit = 'width', theory = 'sqrt(2*ln(2))/(pi*1.5)*180/pi', tolerance = 0.04 },
            { name = 'd', probe = 'far', fit = 'at', at = -0.7, theory = 'sqrt(2*pi)*2*pi*1.5', tolerance = 0.04 },
        ]";
    assert_measures(&mut start(beam, &[]));
}

#[test]
fn a_dipole_has_its_directivity_and_its_power() {
    let dipole = "solver = 'fdtd'
        grid = { size = [2.2, 2.2, 2.2], cells = [38, 36, 37], layer = 6 }
        time = { end = 14, sample_every = 64 }
        source = [{ kind = 'point', center = [0.03, 0.1, 0], component = 'ey', frequency = 0.7 }]
        monitor = [{ name = 'far', kind = 'far_field', size = 1.2 }, { name = 'power', kind = 'flux', size = [1, 1.1, 1.2] }]";
    let simulation = run(dipole, &[]);
    assert!(worst(&spectrum(&simulation, "far"), |angle| 1.5 * angle.to_radians().cos().powi(2)) < 0.025);
    assert_close(spectrum(&simulation, "power")[0][1] / ((TAU * 0.7).powi(2) / (12.0 * PI)), 1.0, 0.025);
}

const SHEET: &str = "solver = 'fdtd'
    grid = { size = [6, 0.2], cells = [240, 3], boundary = ['pml', 'periodic'] }
    time = { end = 30, sample_every = 64 }
    object = [{ shape = 'box', size = [0.17, 9], index = 1.5 }]
    source = [{ kind = 'plane_wave', center = [-2, 0], amplitude = 2 }]
    monitor = [
        { name = 'back', kind = 'reflection', center = [-1, 0], size = [0, 9], frequencies = [0.5, 1.5] },
        { name = 'force', kind = 'force', center = [0.1, 0], size = [1.3, 9] },
        { name = 'flux', kind = 'flux', center = [2, 0], size = [0, 9] },
    ]";

#[test]
fn light_pushes_a_slab_with_twice_what_it_reflects() {
    for polarization in ["fdtd.polarization=tm", "fdtd.polarization=te", "fdtd.polarization=both"] {
        let simulation = run(SHEET, &[polarization]);
        // Steady light has no spectrum but at its own frequency.
        let lit: Vec<_> = spectrum(&simulation, "back").into_iter().filter(|[_, share]| !share.is_nan()).collect();
        assert!(lit.len() == 1 && lit[0][0] == 1.0);
        assert_close(lit[0][1], 0.148, 0.003);
        assert_close(spectrum(&simulation, "force")[0][1] / (2.0 * lit[0][1] * 2.0 * 0.2), 1.0, 0.01);
        assert_close(spectrum(&simulation, "flux")[0][1] / ((1.0 - lit[0][1]) * 2.0 * 0.2), 1.0, 0.005);
    }
}

#[test]
fn a_small_absorber_is_pushed_along_a_slanting_wave_by_what_it_takes_out() {
    // Its scattering is faint and nearly even, so the force is the power absorbed over c.
    let changes = [
        "object=[{ shape = 'ball', radius = 0.15, conductivity = 0.05 }]",
        "monitor=[
            { name = 'flux', kind = 'flux', size = [0.9, 0.8], frequencies = 0.65 },
            { name = 'x', kind = 'force', size = [0.9, 0.8], frequencies = 0.65 },
            { name = 'y', kind = 'force', size = [0.9, 0.8], frequencies = 0.65, direction = [0, 1] },
        ]",
        "time.end=14",
    ];
    for polarization in ["fdtd.polarization=tm", "fdtd.polarization=te"] {
        let simulation = run(CYLINDER, &[&changes[..], &[polarization]].concat());
        let [flux, x, y] = ["flux", "x", "y"].map(|name| spectrum(&simulation, name)[0][1]);
        assert_close(-x / flux, 3.0 / 13f64.sqrt(), 0.03);
        assert_close(-y / flux, 2.0 / 13f64.sqrt(), 0.03);
    }
}

#[test]
fn a_pulses_flux_adds_up_to_its_energy() {
    let changes =
        ["object=[]", "source.1.duration=1", "time.end=16", "monitor.3.frequencies=[0.01, 2.5]", "monitor.3.count=600"];
    let energy = crate::analysis::integral(&spectrum(&run(SHEET, &changes), "flux"));
    assert_close(energy / (0.2 * 2.0 * (0.5 * PI).sqrt()), 1.0, 0.01);
}

#[test]
fn a_resonance_is_fitted_alike_from_its_line_and_from_its_ringing() {
    // An etalon's third order has f = 3/2nd, and Q = πfnd/ln(1/r).
    let etalon = "solver = 'fdtd'
        variables = { n = 8, d = 0.25, Q = 'pi*0.75*n*d/ln((n + 1)/(n - 1))' }
        grid = { size = [2, 0.1], cells = [400, 2], boundary = ['pml', 'periodic'] }
        time = { end = 70, sample_every = 16 }
        object = [{ shape = 'box', size = ['d', 9], index = 'n' }]
        source = [{ kind = 'plane_wave', center = [-0.7, 0], frequency = 0.75, duration = 2 }]
        probe = [{ name = 'out', quantity = 'ez', at = [0.6, 0] }]
        monitor = [
            { name = 'through', kind = 'transmission', center = [0.6, 0], size = [0, 9], frequencies = [0.63, 0.87] },
            { name = 'back', kind = 'reflection', center = [-0.5, 0], size = [0, 9], frequencies = [0.63, 0.87] },
        ]
        measure = [
            { name = 'a', probe = 'through', fit = 'resonance', theory = 0.75, tolerance = 0.003 },
            { name = 'b', probe = 'through', fit = 'q', theory = 'Q', tolerance = 0.03 },
            { name = 'c', probe = 'back', fit = 'resonance', theory = 0.75, tolerance = 0.003 },
            { name = 'd', probe = 'out', fit = 'resonance', window = [18, 60], band = [0.65, 0.85], theory = 0.75, tolerance = 0.003 },
            { name = 'e', probe = 'out', fit = 'q', window = [18, 60], band = [0.65, 0.85], theory = 'Q', tolerance = 0.03 },
            { name = 'f', probe = 'abs(through + back - 1)', fit = 'max', theory = 0, tolerance = 0.002 },
            { name = 'g', probe = 'through', fit = 'width', theory = '0.75/Q', tolerance = 0.03 },
            { name = 'h', probe = 'through*x', fit = 'at', at = 0.63, theory = '0.63/(1 + ((n - 1/n)/2*sin(2*pi*0.63*n*d))^2)' },
            { name = 'i', probe = 'back', fit = 'trough', band = [0.7, 0.8], theory = 0.75, tolerance = 0.003 },
            { name = 'k', probe = 'through + back', relative_to = '2*x', fit = 'mean', theory = '1/1.5', tolerance = 0.003 },
            { name = 'j', probe = '(through + back)*x^3', fit = 'power', theory = 3, tolerance = 0.003 },
        ]";
    assert_measures(&mut start(etalon, &[]));
}

#[test]
fn after_an_edit_the_spectrum_is_that_of_the_new_scene() {
    let pulsed = ["source.1.duration=0.8", "time.end=16"];
    let mut edited = start(SHEET, &pulsed);
    edited.advance(230).unwrap();
    edited.set("object.1.index=2").unwrap();
    edited.advance((16.0 / edited.time_step()) as u64).unwrap();
    let fresh = spectrum(&run(SHEET, &[&pulsed[..], &["object.1.index=2"]].concat()), "back");
    assert!(worst(&spectrum(&edited, "back"), |f| crate::analysis::value_at(&fresh, f).unwrap()) < 1e-3);

    let mut added = run(SHEET, &["monitor=[]", "time.end=7"]);
    added.set("monitor.+={ name = 'back', kind = 'reflection', center = [-1, 0], size = [0, 9] }").unwrap();
    added.advance(1200).unwrap();
    assert_close(spectrum(&added, "back")[0][1], 0.148, 0.003);
}

#[test]
fn a_pulse_that_repeats_and_white_light_give_the_spectrum_of_one_pulse() {
    let single = spectrum(&run(SHEET, &["source.1.duration=0.5", "time.end=14"]), "back");
    let expected = |f| crate::analysis::value_at(&single, f).unwrap();
    let repeated = run(SHEET, &["source.1.duration=0.5", "source.1.repeat=13", "time.end=32"]);
    assert!(worst(&spectrum(&repeated, "back"), expected) < 1e-3);
    let white = run(
        SHEET,
        &[
            "scale.length='500 nm'",
            "source.1.spectrum=white",
            "monitor=[{ name = 'back', kind = 'reflection', center = [-1, 0], size = [0, 9] }]",
            "time.end=62",
        ],
    );
    assert!(worst(&spectrum(&white, "back"), expected) < 3e-3);
    assert!(refusal(SHEET, &["source.+={ kind = 'point', duration = 1 }"]).contains("all steady"));
}

#[test]
fn cells_are_chosen_for_a_scene_with_monitors() {
    let chosen = start(&CYLINDER.replace(", cells = [141, 120]", ""), &[]);
    assert!(chosen.setup().objection.is_none() && chosen.setup().plan.grid.cells.x > 60);
}

#[test]
fn sums_and_the_reference_run_resume_to_the_bit() {
    assert_repeatable(&scene(SHEET, &["source.1.center=[-1.1, 0]"]), 19, 30);
    assert_repeatable(
        &scene(CYLINDER, &["grid.cells=[47, 41]", "source.1.duration=0.3", "grid.artefact=true"]),
        21,
        17,
    );
}

#[test]
fn a_monitor_that_could_not_work_is_refused_by_name() {
    for (change, cause) in [
        ("monitor.1.size=[0, 1]", "closed box"),
        ("monitor.1.size=0", "one zero at most"),
        ("monitor.1.size=2.9", "absorbing layer"),
        ("monitor.1.frequencies=[2, 1]", "no smaller"),
        ("monitor.1.frequencies=[1, 99]", "highest that these cells"),
        ("monitor.1.name='..'", "must start with a letter"),
        ("monitor=[{ name = 'far', kind = 'far_field', size = 0.8 }]", "cuts through an object"),
        (
            "measure=[{ name = 'a', probe = 'width', fit = 'max', theory = 1, window = [1, 2] }]",
            "does not apply to a monitor",
        ),
        ("object.1.index='mie_tm(2, x)'", "only in measures"),
    ] {
        let error = refusal(CYLINDER, &[change]);
        assert!(error.contains(cause), "{error}");
    }
    assert!(refusal(CYLINDER, &["grid.cells=[3000, 2000]", "monitor.1.count=4000"]).contains("fewer frequencies"));
}
