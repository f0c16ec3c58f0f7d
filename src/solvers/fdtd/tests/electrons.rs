//! Test electrons against the exact orbit in a plane wave, and at edges and objects.

use std::f64::consts::TAU;

use glam::Vec4;

use super::*;
use crate::gpu::{Encoder, Shader};
use crate::testing::{assert_close, assert_repeatable, gpu, numbers, scene, start, state};

/// The shader's own Boris push in Ey = Bz = a₀ cos(t − x), from rest. Each row is u, then the phase at u's time.
fn orbit(a0: f64, steps_a_cycle: f64) -> (Vec<Vec4>, f64) {
    let shader = Shader::new("particles/boris").code(
        "@group(0) @binding(0) var<uniform> wave: vec2f;
        @group(1) @binding(0) var<storage, read_write> rows: array<vec4f>;
        @compute @workgroup_size(1) fn orbit() {
            var u = vec3f(0.0);
            var phase = 0.0;
            for (var n = 0u; n < arrayLength(&rows); n++) {
                let kick = -wave.x * cos(phase) * wave.y * select(0.5, 0.25, n == 0u);
                u = boris_push(u, vec3f(0.0, kick, 0.0), vec3f(0.0, 0.0, kick));
                let slip = wave.y * (1.0 - u.x * inverseSqrt(1.0 + dot(u, u)));
                rows[n] = vec4f(u, phase + 0.5 * slip);
                phase += slip;
            }
        }",
    );
    let gpu = gpu();
    let dt = TAU / steps_a_cycle;
    let bytes = 16 * 1400;
    let rows = gpu.zeroed("rows", bytes);
    let mut encoder = Encoder::new(&gpu);
    encoder.dispatch(
        &gpu.kernel("Orbit", &shader, "orbit").unwrap(),
        &[a0 as f32, dt as f32],
        &[("rows", &rows)],
        [1; 3],
    );
    let readback = encoder.read(&rows, bytes);
    encoder.submit();
    let rows: Vec<Vec4> =
        readback.take(&gpu).unwrap().into_iter().take_while(|row: &Vec4| f64::from(row.w) < 10.0 * TAU).collect();
    let drift = 1.0 - f64::from(rows.last().unwrap().w) / ((rows.len() as f64 - 0.5) * dt);
    (rows, drift)
}

fn gamma(row: &Vec4) -> f64 {
    row.truncate().as_dvec3().length().hypot(1.0)
}

#[test]
fn the_push_follows_the_exact_orbit_in_a_wave() {
    let highest = |rows: &[Vec4]| rows.iter().map(gamma).fold(0.0, f64::max);
    let (rows, drift) = orbit(1.0, 100.0);
    for row in &rows {
        assert_close(gamma(row) - f64::from(row.x), 1.0, 5e-4);
        assert_close(row.y.into(), -f64::from(row.w).sin(), 1e-3);
    }
    println!("a0 = 1: {} {drift}", highest(&rows));
    assert_close(highest(&rows), 1.5, 2e-3);
    assert_close(drift, 0.2, 2e-3);
    let (rows, drift) = orbit(0.373_75, 40.0);
    println!("a0 = 0.37375: {} {drift}", highest(&rows));
    assert_close(highest(&rows), 1.069_84, 5e-4);
    assert_close(drift, 0.033_74, 5e-4);
}

#[test]
fn an_electron_in_the_grids_own_wave_does_the_same_in_2d_and_3d() {
    let flat = "solver = 'fdtd'
        grid = { size = ['2*pi', 50], cells = [157, 3], boundary = 'periodic' }
        time = { end = '2.5*2*pi', step = '2*pi/200', sample_every = 2 }
        fdtd = { polarization = 'te', initial = { ey = 'cos(x)', hz = 'cos(x)' } }
        electrons = [{ count = 1 }]
        probe = [{ name = 'energy', quantity = 'electron_energy' }, { name = 'vx', quantity = 'electron_vx' }]";
    let solid = ["grid.size=['2*pi',50,40]", "grid.cells=[157,2,3]", "fdtd.initial={ ez = 'cos(x)', hy = '-cos(x)' }"];
    for assignments in [&[][..], &solid] {
        let simulation = run(flat, assignments);
        assert_close(largest(&simulation, "energy"), 0.5, 2e-3);
        assert_close(analysis::mean(&since(&simulation, "vx", 0.0)).unwrap(), 0.2, 2e-3);
    }
}

#[test]
fn an_electron_circles_at_the_relativistic_rate() {
    let rest = "fdtd = { polarization = 'te', initial.hz = 0.1 }
        electrons = [{ count = 1, momentum = [1, 0, 0] }]
        probe = [{ name = 'y', quantity = 'electron_y' }]";
    let simulation = run(&unit_grid(&[61, 57], "'periodic'", 270.0, rest), &[]);
    assert_close(TAU * analysis::frequency(&since(&simulation, "y", 0.0), None).unwrap(), 0.1 / 2f64.sqrt(), 1e-5);
    assert_close(largest(&simulation, "y"), 20.0, 0.02);
}

const SHOWER: &str = "solver = 'fdtd'
    grid = { size = [40, 20], cells = [80, 50], boundary = 'pec' }
    time = { end = 70, sample_every = 50 }
    object = [{ shape = 'box', center = [10, 10], size = [4, 20], epsilon = 2 }]
    electrons = [{ name = 'beam', count = 1000, center = [-10, 0], size = [0, 16], momentum = [1, 0, 0] }]
    probe = [
        { name = 'absorbed', quantity = 'electrons_absorbed' },
        { name = 'reflections', quantity = 'electron_reflections' },
        { name = 'vx', quantity = 'electron_vx' },
    ]";

#[test]
fn electrons_are_absorbed_or_reflected_and_counted() {
    let counts = |assignments: &[&str]| {
        let simulation = run(SHOWER, &[&["time.end=48", "time.sample_every=10"], assignments].concat());
        ["absorbed", "reflections", "vx"].map(|probe| last(&simulation, probe))
    };
    assert_eq!(counts(&[]), [1000.0, 0.0, 0.0]);
    let [absorbed, reflections, vx] = counts(&["electrons.beam.edges=reflect"]);
    assert_close(absorbed, 500.0, 3.0);
    assert_eq!(reflections, 1000.0 - absorbed);
    assert_close(vx, -0.5f64.sqrt(), 1e-5);
    let [absorbed, reflections, _] = counts(&["electrons.beam.objects=reflect"]);
    assert_close(absorbed, 500.0, 15.0);
    assert_close(reflections, 500.0, 15.0);
    assert_eq!(counts(&["electrons.beam.objects=pass", "grid.boundary=periodic"])[..2], [0.0, 0.0]);
}

#[test]
fn electrons_resume_to_the_same_bits() {
    let stirred = ["electrons.beam.thermal=2", "electrons.beam.edges=reflect", "fdtd.initial.ez=sin(x)*cos(y)"];
    assert_repeatable(&scene(SHOWER, &stirred), 11, 10);
}

#[test]
fn a_million_electrons_keep_their_thermal_spread_and_their_order() {
    let mut simulation = start(
        SHOWER,
        &["electrons.beam.count=1000003", "electrons.beam.momentum=[0,0,0]", "electrons.beam.thermal=0.1"],
    );
    simulation.advance(2).unwrap();
    let arrays = state(&mut simulation);
    let momenta = numbers(&arrays, "beam_momentum");
    assert_close((momenta.iter().map(|u| u * u).sum::<f64>() / momenta.len() as f64).sqrt(), 0.1, 2e-4);
    assert_eq!(arrays.0["beam_position"].shape, [1_000_003, 2]);
    assert_eq!(numbers(&arrays, "beam_id")[1_000_002], 1_000_002.0);
}
