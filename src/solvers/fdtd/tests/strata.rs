//! Slanting plane waves on flat layers that run out through the absorbing sides, against Fresnel and Airy.

use std::f64::consts::TAU;

use glam::DVec3;
use num_complex::Complex64;

use super::lamps::along;
use super::{run, spectrum, worst};
use crate::Simulation;
use crate::testing::refusal;

/// The wave's sine is 0.6, and the glass lies at x > 0.013.
const SUBSTRATE: &str = "solver = 'fdtd'
    grid = { size = [4.4, 5], cells = [157, 139] }
    time = { end = 26, sample_every = 50 }
    view.show = 'amplitude'
    source = [{ kind = 'plane_wave', center = [-1.2, 0.3], direction = [4, 3], frequency = 0.8 }]
    object = [{ shape = 'box', center = [5.013, 0], size = [10, 20], index = 1.5 }]";

/// The reflected and transmitted Ez, or Hz, of a film between two media. `phase` is its thickness times k in vacuum.
fn airy(is_te: bool, sine: f64, [first, film, last]: [Complex64; 3], phase: f64) -> [Complex64; 2] {
    let normal = |epsilon: Complex64| (epsilon - first * sine * sine).sqrt();
    let admittance = |epsilon: Complex64| if is_te { normal(epsilon) / epsilon } else { normal(epsilon) };
    let fresnel = |from, to| (admittance(from) - admittance(to)) / (admittance(from) + admittance(to));
    let [front, back] = [fresnel(first, film), fresnel(film, last)];
    let crossing = (Complex64::I * phase * normal(film)).exp();
    let echoes = 1.0 + front * back * crossing * crossing;
    [(front + back * crossing * crossing) / echoes, (1.0 + front) * (1.0 + back) * crossing / echoes]
}

/// The largest difference of |E| from `expected`, along a line at this x that spans the box.
fn error_at(simulation: &mut Simulation, x: f64, expected: f64) -> f64 {
    let values = along(simulation, "amplitude", DVec3::new(x, -2.05, 0.0), DVec3::new(x, 2.05, 0.0), 41);
    let error = values.iter().map(|value| (f64::from(value.x) - expected).abs()).fold(0.0, f64::max);
    println!("at x = {x}, {error:.4} from {expected:.4}");
    error
}

#[test]
fn a_substrate_is_lit_to_its_corners_as_fresnel_says() {
    let epsilons = [1.0, 2.25, 2.25].map(Complex64::from);
    for (is_te, changes) in [(false, &[][..]), (true, &["fdtd.polarization=te", "source.1.direction=[4, -3]"])] {
        let mut simulation = run(SUBSTRATE, changes);
        let [reflected, transmitted] = airy(is_te, 0.6, epsilons, 0.0).map(Complex64::norm);
        assert!(error_at(&mut simulation, 1.5, transmitted / if is_te { 1.5 } else { 1.0 }) < 0.01);
        assert!(error_at(&mut simulation, -1.6, reflected) < 0.01);
    }
}

#[test]
fn beyond_the_critical_angle_the_wave_dies_away_all_along_the_surface() {
    let mut simulation = run(SUBSTRATE, &["source.1.center=[1.2, 0]", "source.1.direction=[-3, 4]", "time.end=32"]);
    let [_, transmitted] = airy(false, 0.8, [2.25, 1.0, 1.0].map(Complex64::from), 0.0);
    let decay = TAU * 0.8 * (2.25f64 * 0.64 - 1.0).sqrt();
    assert!(error_at(&mut simulation, -0.287, transmitted.norm() * (-0.3 * decay).exp()) < 0.015);
    assert!(error_at(&mut simulation, 1.6, 1.0) < 0.015);
}

#[test]
fn a_lossy_film_gives_airys_sums_for_each_colour() {
    let film = "object=[
        { shape = 'box', center = [5, 0], size = [10, 20], epsilon = 1.5 },
        { shape = 'box', center = [-0.155, 0], size = [0.31, 20], epsilon = 3, conductivity = 2 },
    ]";
    let lamp = "source=[{ kind = 'plane_wave', center = [-1.2, 0], direction = [4, 3], lines = [2, 1.25] }]";
    let monitors = "monitor=[
        { name = 'on', kind = 'transmission', center = [1.3, 1], size = [0, 2] },
        { name = 'back', kind = 'reflection', center = [-1.6, -1], size = [0, 2] },
    ]";
    for is_te in [false, true] {
        let polarization = if is_te { "fdtd.polarization=te" } else { "fdtd.polarization=tm" };
        let simulation = run(SUBSTRATE, &[film, lamp, monitors, polarization, "time.end=60"]);
        let powers = |frequency: f64| {
            let epsilons = [1.0.into(), Complex64::new(3.0, 2.0 / (TAU * frequency)), 1.5.into()];
            airy(is_te, 0.6, epsilons, TAU * frequency * 0.31).map(|own| own.norm_sqr())
        };
        let admittances = (1.5f64 - 0.36).sqrt() / 0.8 / if is_te { 1.5 } else { 1.0 };
        assert!(worst(&spectrum(&simulation, "back"), |frequency| powers(frequency)[0]) < 0.01);
        assert!(worst(&spectrum(&simulation, "on"), |frequency| admittances * powers(frequency)[1]) < 0.01);
    }
}

#[test]
fn a_short_pulse_is_split_alike_at_every_frequency() {
    let monitor =
        "monitor=[{ name = 'on', kind = 'transmission', center = [1.3, -1], size = [0, 2], frequencies = [0.6, 1] }]";
    let simulation = run(SUBSTRATE, &["source.1.duration=1", monitor]);
    let [reflected, _] = airy(false, 0.6, [1.0, 2.25, 2.25].map(Complex64::from), 0.0);
    assert!(worst(&spectrum(&simulation, "on"), |_| 1.0 - reflected.norm_sqr()) < 0.015);
}

#[test]
fn a_short_pulse_gives_a_films_spectrum_and_is_totally_reflected_at_every_frequency() {
    let monitor = |x: f64| {
        format!(
            "monitor=[{{ name = 'back', kind = 'reflection', center = [{x}, 0], size = [0, 2], frequencies = [0.45, 1.15] }}]"
        )
    };
    let pulse = ["source.1.duration=1.5", "time.end=36"];
    let film = "object=[{ shape = 'box', size = [0.7, 20], index = 1.5 }]";
    let simulation = run(SUBSTRATE, &[&pulse[..], &[film, &monitor(-1.6)]].concat());
    let reflectance =
        |frequency| airy(false, 0.6, [1.0, 2.25, 1.0].map(Complex64::from), TAU * frequency * 0.7)[0].norm_sqr();
    assert!(worst(&spectrum(&simulation, "back"), reflectance) < 0.015);
    let from_glass = ["source.1.center=[1.2, 0]", "source.1.direction=[-3, 4]", &monitor(1.6)];
    assert!(worst(&spectrum(&run(SUBSTRATE, &[&pulse[..], &from_glass].concat()), "back"), |_| 1.0) < 0.03);
    let etalon = "object=[{ shape = 'box', center = [0.5, 0], size = [2, 20], index = 3 }]";
    assert!(refusal(SUBSTRATE, &["source.1.duration=1", etalon]).contains("Lengthen the pulse"));
}

#[test]
fn layers_may_be_a_formula_or_end_within_the_absorbing_layer() {
    let [reflected, _] = airy(false, 0.6, [1.0, 2.25, 2.25].map(Complex64::from), 0.0);
    let monitor = "monitor=[{ name = 'back', kind = 'reflection', center = [-1.6, 0], size = [0, 2] }]";
    for layers in [
        "object=[{ shape = 'box', size = 99, epsilon = 'if(x > 0, 2.25, 1)' }]",
        "object=[{ shape = 'box', center = [1.08, 0], size = [2.16, 20], index = 1.5 }]",
    ] {
        assert!(worst(&spectrum(&run(SUBSTRATE, &[layers, monitor]), "back"), |_| reflected.norm_sqr()) < 0.005);
    }
}

#[test]
fn a_screen_or_a_wall_reflects_it_whole() {
    let screen = "object=[{ shape = 'box', size = [0, 20], conductor = true }]";
    let mut simulation = run(SUBSTRATE, &[screen]);
    assert!(error_at(&mut simulation, -1.6, 1.0) < 0.01);
    assert!(error_at(&mut simulation, 1.0, 0.0) < 1e-3);
    let mut simulation = run(SUBSTRATE, &["object=[]", "grid.boundary=[['pml', 'pec'], 'pml']", "time.end=30"]);
    assert!(error_at(&mut simulation, -1.6, 1.0) < 0.01);
}

#[test]
fn a_knife_edge_casts_the_same_shadow_in_a_wider_box() {
    let edge = "object=[{ shape = 'box', center = [0, 10], size = [0, 20], conductor = true }]";
    for direction in ["source.1.direction=[4, 3]", "source.1.direction=[4, -3]"] {
        let [narrow, wide] = [&[][..], &["grid.size=[4.4, 10]", "grid.cells=[157, 278]"]].map(|changes| {
            let mut simulation = run(SUBSTRATE, &[&[edge, direction, "grid.cells=[157, 140]"], changes].concat());
            along(&mut simulation, "amplitude", DVec3::new(1.5, -2.0, 0.0), DVec3::new(1.5, 2.0, 0.0), 41)
        });
        let error = narrow.iter().zip(&wide).map(|(own, other)| (own.x - other.x).abs()).fold(0.0, f32::max);
        println!("{error}");
        assert!(error < 0.04 && narrow[0].x > 0.7 && narrow[40].x < 0.3, "{error} {narrow:?}");
    }
}

#[test]
fn in_3d_a_skew_elliptical_wave_carries_fresnels_power() {
    let scene = "solver = 'fdtd'
        grid = { size = [2.6, 2.5, 2.6], cells = [37, 34, 51], layer = 6 }
        time.end = 16
        source = [{ kind = 'plane_wave', center = [0, 0, 0.6], direction = [0.48, -0.64, -0.6], polarization = [4, 3, 0], ellipticity = 0.5, frequency = 0.6, ramp = 2 }]
        object = [{ shape = 'box', center = [0, 0, -5], size = [20, 20, 10], index = 1.5 }]
        monitor = [{ name = 'on', kind = 'transmission', center = [-0.4, 0.4, -0.6], size = [0.6, 0.6, 0] }]";
    let [s, p] = [false, true].map(|is_p| airy(is_p, 0.8, [1.0, 2.25, 2.25].map(Complex64::from), 0.0)[0].norm_sqr());
    assert!(worst(&spectrum(&run(scene, &[]), "on"), |_| 1.0 - (s + 0.25 * p) / 1.25) < 0.015);
}

#[test]
fn a_slanting_wave_that_would_leave_a_shadow_is_refused() {
    let tilted = ["object.1.angle=10", "object.1.center=[6, 0]"];
    assert!(refusal(SUBSTRATE, &tilted).contains("of the box in shadow"));
    let beam = ["source.1.kind=gaussian_beam", "source.1.waist=1.3", "source.1.center=[-0.6, 0]"];
    assert!(refusal(SUBSTRATE, &beam).contains("crosses the surface of Object 1"));
}
