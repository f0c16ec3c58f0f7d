//! Frequencies, reflection, diffraction and absorption against their known values.

use std::f64::consts::TAU;

use super::*;
use crate::testing::assert_close;

fn cavity_frequency(cells: &[u32], steps: u32, fdtd: &str, quantity: &str, rest: &str) -> f64 {
    let at = &[-3.0, 2.0, 1.5][..cells.len()];
    let rest = format!("fdtd = {fdtd}\nprobe = [{{ name = 'p', quantity = '{quantity}', at = {at:?} }}]\n{rest}");
    let simulation = run(&unit_grid(cells, "'pec'", f64::from(steps) / 2.0, &rest), &["time.sample_every=3"]);
    let frequency = TAU * analysis::frequency(&since(&simulation, "p", 0.0), None).unwrap();
    println!("{fdtd}: {frequency}");
    frequency
}

const TM_MODE: &str = "{ initial = { ez = 'sin(2*pi*(x+20)/40) * sin(pi*(y+15)/30)' } }";

#[test]
fn cavities_ring_at_the_schemes_frequencies() {
    let te = "{ polarization = 'te', initial = { hz = 'cos(pi*(x+20)/40)' } }";
    let plasma = "object = [{ shape = 'box', size = 100, plasma_frequency = 0.3 }]";
    for (measured, expected) in [
        (cavity_frequency(&[40, 30], 4000, TM_MODE, "ez", ""), 0.188_695_3),
        (cavity_frequency(&[40, 30], 4000, te, "hz", ""), 0.078_524_7),
        (cavity_frequency(&[40, 30], 4000, TM_MODE, "ez", plasma), 0.354_837),
    ] {
        assert_close(measured, expected, 2e-5 * expected);
    }
}

#[test]
fn a_3d_cavity_rings_at_the_schemes_frequency() {
    // Weighted by the grid's own wavenumbers, so that the mode has no divergence.
    let mode = "{ initial = { ex = 'sin(pi/24) * cos(pi*(x+8)/16) * sin(pi*(y+6)/12) * sin(pi*(z+5)/10)', \
        ey = '-sin(pi/32) * sin(pi*(x+8)/16) * cos(pi*(y+6)/12) * sin(pi*(z+5)/10)' } }";
    assert_close(cavity_frequency(&[16, 12, 10], 2000, mode, "ex", ""), 0.453_146_4, 2e-5 * 0.453_146_4);
}

#[test]
fn short_waves_travel_at_the_schemes_phase_speed() {
    for (across, expected) in [(0.0, 0.987_588), (8.0, 0.991_632)] {
        let mode = format!(
            "{{ polarization = 'te', initial = {{ hz = 'cos(8*pi*(x+20)/40) * cos({across}*pi*(y+20)/40)' }} }}"
        );
        let wavenumber = 0.5 * TAU * f64::hypot(8.0, across) / 40.0;
        assert_close(cavity_frequency(&[40, 40], 2000, &mode, "hz", "") / wavenumber, expected, 5e-5);
    }
}

/// A line source at node 30 of 241, facing a material that starts at node 140.
fn line_scene(rows: u32, wavelength: f64, periods: f64, material: &str) -> String {
    let rest = format!(
        "fdtd.polarization = 'tm'
        source = [{{ kind = 'line', center = [-90, 0], frequency = '1/{wavelength}', ramp = 10 }}]
        object = [{{ shape = 'box', center = [90, 0], size = [140, 1000], {material} }}]
        probe = [{{ name = 'p', quantity = 'ez', at = [-40, 0] }}, {{ name = 'q', quantity = 'ez', at = [40, 0] }}]"
    );
    unit_grid(&[240, rows], "['pml', 'periodic']", periods * wavelength, &rest)
}

fn reflectance(rows: u32, wavelength: f64, epsilon: f64, assignments: &[&str]) -> f64 {
    let series = |epsilon: f64| {
        let scene = line_scene(rows, wavelength, 40.0, &format!("epsilon = {epsilon}"));
        since(&run(&scene, &[assignments, &["time.sample_every=8"]].concat()), "p", 30.0 * wavelength)
    };
    let total = series(epsilon);
    let incident = series(1.0);
    let reflected: Vec<Sample> =
        total.iter().zip(&incident).map(|([t, total], [_, incident])| [*t, total - incident]).collect();
    let reflectance = (analysis::amplitude(&reflected).unwrap() / analysis::amplitude(&incident).unwrap()).powi(2);
    println!("ε = {epsilon} {assignments:?}: R = {reflectance}");
    reflectance
}

#[test]
fn reflection_follows_fresnel() {
    assert_close(reflectance(3, 40.0, 4.0, &[]), 1.0 / 9.0, 0.005);
    let oblique = "source.1.profile=cos(2*pi*y/48)";
    assert_close(reflectance(48, 39.938, 2.25, &[oblique]), 0.1479, 0.005);
    let te = [oblique, "fdtd.polarization=te", "probe.1.quantity=hz", "probe.2.quantity=hz"];
    assert_close(reflectance(48, 39.938, 2.25, &te), 0.0, 1e-3);
}

#[test]
fn a_wave_below_the_plasma_frequency_dies_away() {
    let scene = line_scene(3, 40.0, 70.0, "plasma_frequency = 0.3");
    let simulation = run(&scene, &["source.1.ramp=20", "probe.1.at=[25,0]", "time.sample_every=8"]);
    let decay = (amplitude(&simulation, "p", 2400.0) / amplitude(&simulation, "q", 2400.0)).ln() / 15.0;
    println!("decay {decay}");
    assert_close(decay, 0.254_92, 0.005 * 0.254_92);
}

#[test]
fn a_beam_spreads_as_diffraction_says() {
    let rest = "source = [{ kind = 'line', center = [-135, 0], frequency = 0.05, profile = 'exp(-y^2/40^2)' }]
        probe = [
            { name = 'radius', quantity = 'intensity', from = [115, -150], to = [115, 150], take = 'width' },
            { name = 'far', quantity = 'intensity', at = [115, 0] },
            { name = 'near', quantity = 'intensity', at = [-135, 0] },
        ]";
    let simulation = run(&unit_grid(&[310, 320], "'pml'", 560.0, rest), &["time.sample_every=160"]);
    let radius = last(&simulation, "radius");
    let axial = last(&simulation, "far") / last(&simulation, "near");
    println!("radius {radius}, axial intensity {axial}");
    assert_close(radius, 56.42, 0.03 * 56.42);
    assert_close(axial, 0.709, 0.03);
}

#[test]
fn the_absorbing_layer_reflects_less_than_minus_70_decibels() {
    let rest = "source = [{ kind = 'point', frequency = 0.03, waveform = '(t-40)/8 * exp(-((t-40)/8)^2)' }]
        probe = [{ name = 'side', quantity = 'ez', at = [18, 0] }, { name = 'corner', quantity = 'ez', at = [18, 18] }]";
    let [small, large] = [60, 380].map(|cells| run(&unit_grid(&[cells, cells], "'pml'", 300.0, rest), &[]));
    for probe in ["side", "corner"] {
        let pairs = since(&small, probe, 0.0).into_iter().zip(since(&large, probe, 0.0));
        let echo = pairs.map(|([_, small], [_, large])| (small - large).abs()).fold(0.0, f64::max);
        let decibels = 20.0 * (echo / largest(&large, probe)).log10();
        println!("{probe}: {decibels} dB");
        assert!(decibels < -70.0);
    }
}

#[test]
fn energy_is_conserved_in_a_closed_box_of_glass_and_plasma() {
    let rest = "fdtd = { polarization = 'te', initial = { hz = 'exp(-((x+9)^2 + y^2)/30)' } }
        object = [{ shape = 'ball', center = [8, 3], radius = 9, epsilon = 3, mu = 1.5 }, { shape = 'box', center = [-9, -14], size = 9, plasma_frequency = 0.4 }]
        probe = [{ name = 'energy', quantity = 'energy' }]";
    let simulation = run(&unit_grid(&[53, 41], "['pec', 'periodic']", 300.0, rest), &["time.sample_every=40"]);
    let energy = since(&simulation, "energy", 0.0);
    assert!(analysis::drift(&energy).unwrap() < 1e-5, "{energy:?}");
    assert_close(energy[0][1], 0.25 * TAU * 15.0, 0.02 * 0.25 * TAU * 15.0);
}
