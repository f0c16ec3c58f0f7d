//! What the pictures show, and the warnings.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, DVec4, Vec4};

use super::PLANE;
use crate::Simulation;
use crate::ops::{Reading, Summary, Weight};
use crate::solvers::Mark;
use crate::testing::{assert_close, numbers, start, state};

const WARM: &str = r#"solver = "pic"
    grid = { size = [6.4], cells = [64] }
    species = [{ name = "e", density = 2, per_cell = 500, thermal = [0.05, 0, 0], drift = [0.02, 0, 0] }]"#;

/// A reading of one layer of one panel of a view.
fn read(simulation: &mut Simulation, (view, panel, layer): (&str, usize, usize), reading: Reading) -> Vec<Vec4> {
    simulation.show(view);
    let field = simulation.view().panels[panel].layers[layer].field.clone();
    crate::testing::read(simulation, &field, reading)
}

fn value_at(simulation: &mut Simulation, layer: (&str, usize, usize), [x, y]: [f64; 2]) -> DVec4 {
    let point = DVec3::new(x, y, 0.0);
    read(simulation, layer, Reading::Line { from: point, to: point, count: 1 })[0].as_dvec4()
}

#[test]
fn histograms_show_the_distribution_in_its_own_units() {
    let mut simulation = start(WARM, &[]);
    let peak = 2.0 / (0.05 * TAU.sqrt());
    assert_close(value_at(&mut simulation, ("distribution", 1, 0), [0.02, 0.0]).x / peak, 1.0, 0.01);
    assert_close(value_at(&mut simulation, ("distribution", 1, 0), [-0.03, 0.0]).x / peak, (-0.5f64).exp(), 0.01);
    let row = Reading::Line { from: DVec3::new(-3.0, 0.07, 0.0), to: DVec3::new(3.0, 0.07, 0.0), count: 100 };
    let mean = read(&mut simulation, ("phase_density", 0, 0), row).iter().map(|value| value.x).sum::<f32>() / 100.0;
    assert_close(f64::from(mean) / peak, (-0.5f64).exp(), 0.02);

    // On any pair of axes, and after the particles have moved, the density still adds up to the species' own.
    let mut simulation = start(PLANE, &["phase_space={ across = 'vy', up = 'vz', range = [-99, 99] }"]);
    for _ in 0..2 {
        let sum =
            Summary::from_slots(&read(&mut simulation, ("phase_density", 0, 0), Reading::Summary(Weight::Plain))).sum.x;
        assert_close(sum * simulation.view().panels[0].layers[0].field.lattice.cell_volume(), 1.3, 1e-5);
        simulation.advance(3).unwrap();
    }
}

#[test]
fn a_travelling_wave_lights_one_spot_of_the_spectrum_under_its_curve() {
    let light = r#"solver = "pic"
        variables = { w = "sqrt(5)" }
        grid = { size = ["4*pi"], cells = [150] }
        time = { end = 60 }
        pic.initial = { ey = "0.01*cos(2*x)", bz = "0.01*2/w*cos(2*x)" }
        species = [{ per_cell = 2, kick = [0, "0.01/w*sin(2*x)", 0] }]
        history = { field = "ey", duration = 60, wave_numbers = [-4, 4], frequency = 5 }
        curve = [{ name = "Light", relation = "(omega^2 - 1 - k^2)/(omega - 0.77)" }]"#;
    let mut simulation = start(light, &[]);
    simulation.run_to_end().unwrap();
    let spectrum = ("spectrum", 0, 0);
    let omega = 5f64.sqrt();
    assert!(value_at(&mut simulation, spectrum, [2.0, omega]).x > -2.0);
    for elsewhere in [[-2.0, omega], [2.5, omega], [2.0, omega + 0.5], [2.0, omega - 0.5]] {
        assert!(value_at(&mut simulation, spectrum, elsewhere).x < -25.0, "{elsewhere:?}");
    }
    let Mark::Curve { points, .. } = &simulation.view().panels[0].marks[0] else { panic!("no curve") };
    assert!(points.len() > 100 && points.iter().all(|point| (point.y - point.x.hypot(1.0)).abs() < 1e-3));
    let time = simulation.time() - 50.0;
    let then = value_at(&mut simulation, ("space_time", 0, 0), [1.0, -50.0]).x;
    assert_close(then, 0.01 * (2.0 - omega * time).cos(), 5e-4);
}

#[test]
fn a_tagged_particle_is_followed_through_binning() {
    let mut simulation = start(PLANE, &[]);
    let place =
        |simulation: &mut Simulation| DVec2::from_slice(&numbers(&state(simulation), "ions_position")[2 * 77..]);
    let marker = |simulation: &mut Simulation, tag| value_at(simulation, ("particles", 0, 3), [tag, 0.0]);
    assert!(marker(&mut simulation, 0.0).w < 0.0);
    let start = place(&mut simulation);
    simulation.pick(0, start + 1e-4, DVec2::splat(0.3)).unwrap();
    simulation.pick(0, DVec2::splat(50.0), DVec2::splat(0.3)).unwrap();
    simulation.advance(25).unwrap();
    assert!(marker(&mut simulation, 0.0).truncate().truncate().distance(place(&mut simulation)) < 1e-5);
    assert!(marker(&mut simulation, 1.0).w < 0.0, "nothing was in reach");
    let trails = Summary::from_slots(&read(&mut simulation, ("particles", 0, 2), Reading::Summary(Weight::Plain)));
    assert!(trails.most.w == 0.0 && trails.sum.x != 0.0);
}

#[test]
fn each_unresolved_scale_gets_a_warning_whose_remedy_works() {
    assert!(start(WARM, &[]).setup().plan.warnings.is_empty());
    for (assignments, words) in [
        (&["species.e.thermal=0.005", "species.e.density=1"][..], "20 Debye lengths wide, so expect grid heating"),
        (&["species.e.thermal=1e-5"], "grid heating"),
        (&["species.e.density=9", "species.e.thermal=0.2", "time.step=0.09"], "plasma period"),
        (&["pic.background_b=[0, 0, 20]", "time.step=0.05"], "gyration"),
    ] {
        let mut simulation = start(WARM, assignments);
        let warnings = simulation.setup().plan.warnings.clone();
        assert!(warnings.len() == 1 && warnings[0].text.contains(words), "{warnings:?}");
        simulation.edit(&warnings[0].remedy.as_ref().unwrap().edits).unwrap();
        assert!(simulation.setup().plan.warnings.is_empty());
    }
}
