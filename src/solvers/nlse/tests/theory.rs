//! Runs against exact solutions and known values.

use std::f64::consts::{PI, TAU};

use glam::DVec2;
use num_complex::Complex32;

use super::*;
use crate::analysis;
use crate::testing::{assert_close, gpu, refusal, scene, start};

/// The moving dark soliton of Caplan's study.
const DARK_SOLITON: &str = r#"
solver = "nlse"
variables = { a = 1.1, s = -1.1, W = -2.31, c = 0.5, h = 0.2, L = 60 }
grid = { size = ["L"], cells = ["round(L/h)"], boundary = "msd" }
time = { end = 10, step = "h^2/4" }
nlse = { a = "a", s = "s", initial = "sqrt(W/s) * tanh(sqrt(-W/(2*a))*x) * exp(i*c*x/(2*a))" }
"#;

#[test]
fn the_dark_soliton_has_the_known_errors() {
    let exact = "sqrt(W/s) * tanh(sqrt(-W/(2*a))*(x - c*t)) * exp(i*(c*x/(2*a) + (W - c^2/(4*a))*t))";
    let error = |scheme: &str, h: f64| {
        let mut simulation = start(DARK_SOLITON, &[&format!("nlse.scheme='{scheme}'"), &format!("h={h}")]);
        simulation.run_to_end().unwrap();
        let error = largest_error(&mut simulation, exact);
        println!("dark soliton, {scheme}, h = {h}: {error:.3e}");
        error
    };
    let known = [
        ("cd2", 0.4, 4.11e-2),
        ("cd2", 0.2, 9.75e-3),
        ("cd2", 0.1, 2.42e-3),
        ("2shoc", 0.4, 2.88e-3),
        ("2shoc", 0.2, 1.73e-4),
    ];
    for (scheme, h, expected) in known {
        assert_close(error(scheme, h), expected, 0.1 * expected);
    }
    assert!(error("2shoc", 0.1) < 5e-5);
}

#[test]
fn a_dark_soliton_leaves_through_an_msd_edge() {
    let mut simulation = start(DARK_SOLITON, &["L=20", "time.end=40"]);
    simulation.run_to_end().unwrap();
    let peak = peak_density(&mut simulation);
    println!("density after the exit: {peak}");
    assert!(peak < 3.0);
}

/// A free periodic box, 2π on each side.
fn free_box(cells: &[u32], scheme: &str, initial: &str) -> String {
    let size = vec![TAU; cells.len()];
    format!(
        "solver = 'nlse'
        grid = {{ size = {size:?}, cells = {cells:?}, boundary = 'periodic' }}
        nlse = {{ a = 1, scheme = '{scheme}', initial = '{initial}' }}"
    )
}

#[test]
fn the_laplacians_have_their_orders() {
    for (scheme, expected) in [("cd2", 2.0), ("2shoc", 4.0)] {
        for (cells, wave, rate) in [(&[16][..], "x", 1), (&[16, 20], "x + y", 2), (&[12, 13, 14], "x + y - z", 3)] {
            let [coarse, fine] = [1, 2].map(|factor| {
                let cells: Vec<u32> = cells.iter().map(|cells| cells * factor).collect();
                let toml = free_box(&cells, scheme, &format!("exp(i*({wave}))"));
                let mut simulation =
                    start(&toml, &["time.step=0.005", if cells.len() == 3 { "time.end=0.5" } else { "time.end=4" }]);
                simulation.run_to_end().unwrap();
                largest_error(&mut simulation, &format!("exp(i*({wave} - {rate}*t))"))
            });
            let order = (coarse / fine).log2();
            println!("order of {scheme} on {cells:?}: {order:.3}");
            assert_close(order, expected, 0.05);
        }
    }
}

#[test]
fn rk4_is_stable_just_below_its_limit_and_not_above() {
    use super::super::METHOD;
    use crate::gpu::Encoder;
    use crate::solvers::Clock;

    let limits = [
        ("cd2", &[32][..], 0.707),
        ("cd2", &[32, 32], 0.354),
        ("2shoc", &[32], 0.530),
        ("2shoc", &[32, 32], 0.265),
        ("cd2", &[8, 8, 8], 0.236),
        ("2shoc", &[8, 8, 8], 0.177),
    ];
    for (scheme, cells, limit) in limits {
        let finest = format!("cos({}*({}))", cells[0] / 2, ["x", "y", "z"][..cells.len()].join(" + "));
        let toml = free_box(cells, scheme, &format!("1 + 0.001*{finest}"));
        let limit = limit * (TAU / f64::from(cells[0])).powi(2);
        assert!(refusal(&toml, &[&format!("time.step={}", 1.01 * limit)]).contains("time.step"));

        // No scene may ask for an unstable step, so this drives the solver itself.
        let settings = start(&toml, &[&format!("time.step={}", 0.99 * limit)]).setup().settings.clone();
        let [below, above] = [0.97, 1.05].map(|factor| {
            let gpu = gpu();
            let mut left = 60;
            let mut encoder = Encoder::new(&gpu);
            let mut solver = (METHOD.build)(&mut encoder, &settings, Clock::new(0.99 * limit), None).unwrap();
            while left > 0 {
                left -= solver.encode(&mut encoder, Clock::new(factor * limit), left).unwrap();
            }
            let psi = &solver.capture(&mut encoder).unwrap().buffers[0];
            let readback = encoder.read(psi, psi.size());
            encoder.submit();
            readback.take::<f32>(&gpu).unwrap().into_iter().map(f32::abs).fold(0.0, f32::max)
        });
        assert!(below < 1.002 && above > 1e3, "{scheme} {cells:?}: {below}, {above}");
    }
}

#[test]
fn a_bright_soliton_keeps_its_shape_and_norm() {
    let toml = r#"
        solver = "nlse"
        grid = { size = [50], cells = [500], boundary = "zero" }
        time = { end = 10, step = 0.005, sample_every = 2000 }
        nlse = { a = 0.5, s = 1, initial = "sech(x) * exp(i*x)" }
        probe = [{ name = "norm", quantity = "norm" }, { name = "energy", quantity = "energy" }]"#;
    let mut simulation = start(toml, &[]);
    simulation.run_to_end().unwrap();
    let error = largest_error(&mut simulation, "sech(x - t) * exp(i*x)");
    let norm = last(&simulation, "norm");
    println!("bright soliton: error {error:.2e}, norm {norm}");
    assert!(error < 1e-3);
    assert_close(norm, 2.0, 1e-4);
    assert_close(last(&simulation, "energy"), 2.0 / 3.0, 1e-4);
}

#[test]
fn the_ground_state_has_its_energy_and_sloshes_at_the_trap_frequency() {
    let mut simulation = start(GROUND_STATE, &["time.step=0.005", "time.sample_every=20"]);
    let mut snapshot = simulation.snapshot().unwrap();
    let [mu, energy, norm] = ["mu", "energy", "norm"].map(|name| last(&simulation, name));
    println!("ground state: mu {mu}, energy {energy}");
    assert_close(mu, 3.10724, 3e-4);
    assert_close(energy, 1.94713, 3e-4);
    assert_close(norm, 1.0, 1e-6);

    let lattice = model(&simulation).lattice;
    let mut shifted = snapshot.arrays.field::<Complex32>("psi", &lattice).unwrap().to_vec();
    shifted.rotate_right(10);
    snapshot.arrays.insert_field("psi", &lattice, shifted);
    let centre = "probe = [{ name = 'centre', quantity = 'density', from = [-8], to = [8], take = 'center' }]";
    let without_probes = GROUND_STATE.split("[[probe]]").next().unwrap();
    snapshot.scene = scene(&format!("{centre}{without_probes}"), &["time.step=0.005", "time.sample_every=20"]);
    let mut sloshing = Simulation::resume(&gpu(), &snapshot).unwrap();
    sloshing.run_to_end().unwrap();
    let frequency = TAU * analysis::frequency(&sloshing.probe("centre").unwrap(), None).unwrap();
    println!("Kohn frequency: {frequency}");
    assert_close(frequency, 1.0, 1e-3);
}

#[test]
fn a_plane_relaxes_to_the_oscillator_ground_state() {
    let plane = ["grid.size=[10, 8]", "grid.cells=[50, 50]", "nlse.s=0", "nlse.relax.time=4", "nlse.relax.norm=3"];
    let trap = ["nlse.potential='(x^2 + 4*y^2)/2'", "nlse.initial='exp(-x^2 - y^2/3)'"];
    let mut simulation = start(GROUND_STATE, &[&plane[..], &trap].concat());
    simulation.advance(0).unwrap();
    assert_close(last(&simulation, "mu"), 1.5, 3e-4);
    assert_close(last(&simulation, "energy"), 4.5, 1e-3);
}

#[test]
fn probes_read_a_plane_wave() {
    let toml = r#"
        solver = "nlse"
        grid = { size = [4, 3], cells = [80, 40], boundary = "msd" }
        nlse = { a = 0.5, s = -3, potential = 0.25, initial = "2*exp(i*(0.6*x + 0.8*y))" }
        probe = [
            { name = "density", quantity = "density", at = [1, 0] },
            { name = "phase", quantity = "phase", at = [1, 0] },
            { name = "psi", quantity = "psi", at = [1, 0] },
            { name = "real", quantity = "real", at = [1, 0] },
            { name = "imaginary", quantity = "imaginary", at = [1, 0] },
            { name = "norm", quantity = "norm" },
            { name = "energy", quantity = "energy" },
            { name = "mu", quantity = "chemical_potential" },
        ]"#;
    let mut simulation = start(toml, &[]);
    simulation.advance(0).unwrap();
    let at_point = [
        ("density", 4.0),
        ("phase", 0.6),
        ("psi", 2.0),
        ("real", 2.0 * 0.6f64.cos()),
        ("imaginary", 2.0 * 0.6f64.sin()),
    ];
    for (name, expected) in at_point.into_iter().chain([("norm", 48.0), ("energy", 48.0 * 6.75), ("mu", 12.75)]) {
        assert_close(last(&simulation, name), expected, 1e-5 * expected);
    }
}

/// The zero of the bilinear interpolant, in the cell of the upper half-plane round which the phase winds.
fn upper_core(simulation: &mut Simulation) -> DVec2 {
    let psi = psi(simulation);
    let lattice = model(simulation).lattice;
    let row = lattice.counts.x as usize;
    let corners = |n: usize| [psi[n], psi[n + 1], psi[n + row + 1], psi[n + row]];
    let winds = |z: [Complex64; 4]| (0..4).map(|k| (z[(k + 1) % 4] / z[k]).arg()).sum::<f64>().abs() > PI;
    let cell = (psi.len() / 2..psi.len() - row - 1).find(|&n| winds(corners(n))).unwrap();
    let [a, b, c, d] = corners(cell);
    let mut place = DVec2::splat(0.5);
    for _ in 0..10 {
        let along_x = b - a + (a - b + c - d) * place.y;
        let along_y = d - a + (a - b + c - d) * place.x;
        let value = a + (d - a) * place.y + along_x * place.x;
        let jacobian = glam::DMat2::from_cols_array(&[along_x.re, along_x.im, along_y.re, along_y.im]);
        place -= jacobian.inverse() * DVec2::new(value.re, value.im);
    }
    lattice.position(lattice.node(cell)).truncate() + place * lattice.spacing.truncate()
}

#[test]
fn a_vortex_pair_moves_at_a_over_r() {
    let mut simulation = start(VORTEX_PAIR, &[]);
    let mut along = Vec::new();
    let mut across = Vec::new();
    for step in (200..=1000).step_by(20) {
        simulation.advance(step - simulation.step()).unwrap();
        let core = upper_core(&mut simulation);
        along.push([simulation.time(), core.x]);
        across.push([simulation.time(), core.y]);
    }
    let speed = analysis::slope(&along).unwrap().abs();
    let radius = analysis::mean(&across).unwrap();
    println!("vortex pair: speed {speed} at R = {radius}");
    assert_close(speed, 1.0 / radius, 0.04 / radius);
    assert_close(radius, 4.84, 0.05);
    assert!(simulation.probe("vortices").unwrap().iter().all(|&[_, count]| count == 2.0));
}

#[test]
fn a_vortex_ring_moves_as_theory_says() {
    let probes = "probe = [{ name = 'x', quantity = 'vortex_x' }, { name = 'radius', quantity = 'vortex_radius' }]";
    let toml = format!("{}{probes}", VORTEX_PAIR.split("probe =").next().unwrap());
    let grid = ["grid.size=[48, 48, 48]", "grid.cells=[64, 64, 64]", "time.step=0.075", "time.end=18"];
    let ring = ["R=5.9", "upper='x + i*(hypot(y, z) - R)'", "lower='x - i*(hypot(y, z) + R)'"];
    let mut simulation = start(&toml, &[&grid[..], &ring].concat());
    simulation.run_to_end().unwrap();
    let [along, across] = ["x", "radius"].map(|name| simulation.probe(name).unwrap().split_off(4));
    let speed = analysis::slope(&along).unwrap();
    let radius = analysis::mean(&across).unwrap();
    let expected = ((8.0 * radius).ln() - 0.615) / radius;
    println!("vortex ring: speed {speed} at R = {radius}, expected {expected}");
    assert_close(speed, expected, 0.06 * expected);
    assert_close(radius, 5.82, 0.05);
}

#[test]
fn vortices_are_counted_only_in_the_fluid() {
    let count = |initial: &str| {
        let initial = format!("nlse.initial='{initial}'");
        let mut simulation = start(VORTEX_PAIR, &["grid.size=[40, 40]", "grid.cells=[80, 80]", &initial]);
        simulation.advance(0).unwrap();
        last(&simulation, "vortices")
    };
    let speckle = "0.01*(sin(3*x + y^2) + i*cos(2*y - x^2))";
    assert_eq!(count(&format!("(x + i*y)/sqrt(x^2 + y^2 + 2) * exp(-((x^2 + y^2)/100)^3) + {speckle}")), 1.0);
    assert_eq!(count("tanh(x + 0.37*y) * exp(0.3*i)"), 0.0);
    assert_eq!(count("0"), 0.0);
}
