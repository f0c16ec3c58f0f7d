//! Whole runs against linear theory and conservation laws.

use crate::testing::{assert_measures, start};

/// `rest` continues a scene of 64 cells that hold one wavelength, stepped at half the speed limit.
fn check(k: f64, end: f64, rest: &str, assignments: &[&str]) {
    let scene = format!(
        r#"solver = "pic"
        variables = {{ k = {k}, cells = 64, courant = 0.5 }}
        grid = {{ size = ["2*pi/k"], cells = ["cells"] }}
        time = {{ end = {end}, step = "courant*2*pi/k/cells", sample_every = 4 }}
        {rest}"#
    );
    assert_measures(&mut start(&scene, assignments));
}

/// The wave number of a box of this length.
fn fitting(length: f64) -> f64 {
    std::f64::consts::TAU / length
}

const OSCILLATION: &str = r#"
    species = [{ name = "electrons", kick = ["0.01*sin(k*x)", 0, 0] }]
    probe = [{ name = "ex", quantity = "ex", at = ["pi/2/k"] }, { name = "gauss", quantity = "gauss_residual" }]
    measure = [
        { name = "frequency", probe = "ex", fit = "frequency", result = "2*pi*value", theory = 1, tolerance = 0.01 },
        { name = "gauss", probe = "gauss", fit = "max", theory = 0, tolerance = 1e-5 },
    ]"#;

#[test]
fn a_cold_plasma_rings_at_the_plasma_frequency() {
    check(fitting(6.4), 100.0, OSCILLATION, &[]);
}

#[test]
fn ten_thousand_particles_a_cell_do_not_overflow() {
    let dense =
        ["cells=16", "species.electrons.per_cell=10000", "measure.frequency.tolerance=0.02", "time.sample_every=10"];
    check(fitting(1.6), 20.0, OSCILLATION, &dense);
}

#[test]
fn two_streams_grow_at_the_cold_rate() {
    let rest = r#"
        species = [
            { density = 0.5, drift = [0.2, 0, 0], displacement = ["1e-5*sin(k*x)"] },
            { density = 0.5, drift = [-0.2, 0, 0] },
        ]
        probe = [{ name = "ex", quantity = "ex", mode = [1] }]
        measure = [{ name = "growth", probe = "ex", fit = "growth", levels = [3e-4, 1e-2], theory = 0.34285, tolerance = 0.02 }]"#;
    check(3.0, 35.0, rest, &[]);
}

#[test]
fn a_langmuir_wave_is_landau_damped() {
    let rest = r#"
        species = [{ per_cell = 4096, thermal = [0.05, 0, 0], displacement = ["0.02/k*sin(k*x)"] }]
        probe = [{ name = "wave", quantity = "ex", mode = [1] }, { name = "ex", quantity = "ex", at = ["pi/2/k"] }]
        [[measure]]
        name = "frequency"
        probe = "ex"
        fit = "frequency"
        window = [2, 13]
        result = "2*pi*value"
        theory = 1.4157
        tolerance = 0.02
        [[measure]]
        name = "damping"
        probe = "wave"
        fit = "peak_growth"
        window = [2, 13]
        theory = -0.1534
        tolerance = 0.08"#;
    check(10.0, 13.0, rest, &["cells=32", "courant=0.9"]);
}

#[test]
fn crossing_beams_break_into_filaments() {
    let rest = r#"
        species = [
            { density = 0.5, drift = [0, 0.5, 0], kick = ["1e-4*sin(k*x)", 0, 0] },
            { density = 0.5, drift = [0, -0.5, 0], kick = ["-1e-4*sin(k*x)", 0, 0] },
        ]
        probe = [{ name = "bz", quantity = "bz", mode = [1] }]
        measure = [{ name = "growth", probe = "bz", fit = "growth", levels = [1e-3, 1e-2], theory = 0.42349, tolerance = 0.02 }]"#;
    check(2.0, 20.0, rest, &[]);
}

#[test]
fn waves_along_a_magnetic_field_split_in_three() {
    let measures = [("whistler", 0.24243), ("L", 1.31310), ("R", 1.57067)].map(|(name, theory)| {
        format!(
            r#"{{ name = "{name}", probe = "ey", fit = "frequency", result = "2*pi*value", theory = {theory},
            tolerance = 0.005, band = ["({theory} - 0.12)/(2*pi)", "({theory} + 0.12)/(2*pi)"] }}"#
        )
    });
    let rest = format!(
        r#"pic = {{ background_b = [0.5, 0, 0], initial = {{ ey = "1e-3*cos(k*x)" }} }}
        species = [{{ per_cell = 16 }}]
        probe = [{{ name = "ey", quantity = "ey", at = [0] }}]
        measure = [{}]"#,
        measures.join(", ")
    );
    check(1.0, 400.0, &rest, &[]);
}

#[test]
fn a_warm_plasma_keeps_its_energy_and_gausss_law() {
    let rest = r#"
        species = [{ per_cell = 256, thermal = 0.1, loading = "random" }]
        probe = [{ name = "energy", quantity = "energy" }, { name = "gauss", quantity = "gauss_residual" }]
        measure = [
            { name = "gauss", probe = "gauss", fit = "max", theory = 0, tolerance = 1e-5 },
            { name = "drift", probe = "energy", fit = "drift", theory = 0, tolerance = 1e-3 },
            { name = "energy", probe = "energy", fit = "mean", theory = "6.4*(3/2*0.1^2 - 15/8*0.1^4)", tolerance = 0.02 },
        ]"#;
    check(fitting(6.4), 100.0, rest, &["time.sample_every=20"]);
}

#[test]
fn beams_out_of_a_plane_break_into_filaments() {
    let scene = r#"solver = "pic"
        variables = { L = 4.443, push = "1e-4/sqrt(2)*sin(2*pi*(x + y)/L)" }
        grid = { size = ["L", "L"], cells = [32, 32] }
        time = { end = 18, step = "L/64", sample_every = 4 }
        species = [
            { density = 0.5, per_cell = 9, drift = [0, 0, 0.5], kick = ["push", "push", 0] },
            { density = 0.5, per_cell = 9, drift = [0, 0, -0.5], kick = ["-push", "-push", 0] },
        ]
        probe = [{ name = "bx", quantity = "bx", mode = [1, 1] }]
        [[measure]]
        name = "growth"
        probe = "sqrt(2)*bx"
        fit = "growth"
        levels = [1e-3, 1e-2]
        theory = 0.42349
        tolerance = 0.03"#;
    assert_measures(&mut start(scene, &[]));
}

#[test]
fn a_warm_plane_keeps_its_energy_and_gausss_law() {
    let scene = r#"solver = "pic"
        grid = { size = [1.6, 1.6], cells = [16, 16] }
        time = { end = 100, step = 0.05, sample_every = 40 }
        species = [{ per_cell = 64, thermal = 0.1, loading = "random" }]
        probe = [{ name = "energy", quantity = "energy" }, { name = "gauss", quantity = "gauss_residual" }]
        measure = [
            { name = "gauss", probe = "gauss", fit = "max", theory = 0, tolerance = 5e-5 },
            { name = "drift", probe = "energy", fit = "drift", theory = 0, tolerance = 5e-3 },
        ]"#;
    assert_measures(&mut start(scene, &[]));
}

#[test]
fn a_background_current_lets_a_lone_beam_flow() {
    let rest = r#"
        pic.background_current = [0.2, 0, 0]
        species = [{ per_cell = 4, drift = [0.2, 0, 0] }]
        probe = [{ name = "ex", quantity = "ex", mode = [0] }]
        measure = [{ name = "sway", probe = "ex", fit = "max", theory = 0, tolerance = 1e-5 }]"#;
    check(1.0, 5.0, rest, &[]);
}
