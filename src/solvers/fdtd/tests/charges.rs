//! Steady fields that are stepped, and charges that move.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::statics::assert_reads;
use super::{run, since};
use crate::Simulation;
use crate::solvers::Mark;
use crate::testing::{assert_close, assert_repeatable, largest, last, numbers, relative_error, scene, start, state};

fn arrays(simulation: &mut Simulation, names: &[&str]) -> Vec<f64> {
    let arrays = state(simulation);
    names.iter().flat_map(|name| numbers(&arrays, name)).collect()
}

const EVERYTHING: &str = "solver = 'fdtd'
grid = { size = [6.1, 5], cells = [67, 53] }
charge = [{ charge = 2, center = [0.31, 1.1], radius = 0.3 }]
object = [{ shape = 'ball', center = [-1, 0], radius = 0.5, voltage = 1 },
    { shape = 'box', center = [1, -0.8], size = [1, 0.01], angle = 20, conductor = true },
    { shape = 'ball', center = [1.2, 0.6], radius = 0.4, epsilon = 3, mu = 20 },
    { shape = 'ball', center = [-1, 1.1], radius = 0.2, current = 2 },
    { shape = 'box', center = [-0.5, -1.1], size = [0.8, 0.3], angle = 10, magnetization = [3, 0] }]";

#[test]
fn a_steady_field_stays_still_when_it_is_stepped() {
    let in_space = "solver = 'fdtd'
        grid = { size = [4, 4.2, 3], cells = [30, 33, 19], layer = 6, boundary = ['pml', ['pec', 'pml'], 'periodic'] }
        charge = [{ center = [0.3, 0.4, 1.4] }]
        object = [{ shape = 'coil', radius = 0.6, current = 1, angle = 20 }, { shape = 'ball', center = [0, -1, 0], radius = 0.4, voltage = 1 }]";
    let lossy =
        ["object.3.poles=[{ frequency = 0.4, strength = 2 }]", "object.2.conductor=false", "object.2.conductivity=3"];
    let applied = ["fdtd.applied={ e = [0.2, 0.1], b = [0.3, 0] }"];
    for (toml, assignments, tolerance) in
        [(EVERYTHING, &[][..], 1e-4), (EVERYTHING, &lossy, 1e-4), (EVERYTHING, &applied, 1e-4), (in_space, &[], 3e-4)]
    {
        let mut simulation = start(toml, assignments);
        let names = ["ex", "ey", "ez", "hx", "hy", "hz"];
        let first = arrays(&mut simulation, &names);
        simulation.advance(1200).unwrap();
        let moved = relative_error(&arrays(&mut simulation, &names), &first);
        println!("moved by {moved:.1e}");
        assert!(moved < tolerance, "{assignments:?}: {moved}");
    }
}

#[test]
fn releasing_a_static_scene_keeps_its_field() {
    let probed = format!(
        "{EVERYTHING}
        fdtd.static = true
        view.show = 'potential'
        probe = [{{ name = 'v', quantity = 'potential', at = [0, 0] }}, {{ name = 'b', quantity = 'b', at = [0.2, 0] }}]
        measure = [{{ name = 'v', probe = '2*v', fit = 'last', theory = 1 }}]
        meter = [{{ name = 'fall', kind = 'voltmeter', from = [0.2, 0.3], to = [0.2, 0.7] }}]"
    );
    let mut simulation = run(&probed, &[]);
    let before = ["b", "fall"].map(|probe| last(&simulation, probe));
    simulation.edit(&simulation.setup().plan.buttons[0].edits.clone()).unwrap();
    simulation.advance(50).unwrap();
    assert!(!simulation.setup().plan.is_static && simulation.probe("v").is_none());
    assert_reads(&simulation, "b", before[0], 0.01);
    assert_reads(&simulation, "fall", before[1], 0.05);
}

/// In a periodic box, ∇·E is the charges' density to rounding, wherever they have been.
#[test]
fn moving_charges_conserve_charge_and_leave_nothing_behind() {
    let toml = "solver = 'fdtd'
        grid = { size = [4.1, 3], cells = [43, 29], boundary = 'periodic' }
        charge = [{ charge = 1.5, center = ['0.7*t', '0.5*sin(t)'], radius = 0.33 }, { charge = -1.5, center = ['1 - 0.2*t', 1.4], radius = 0.4 }]
        object = [{ shape = 'ball', radius = 0.8, epsilon = 1.5 }]
        meter = [{ name = 'first', kind = 'gauss', center = [-0.5, -0.2], radius = 0.8 }, { name = 'start', kind = 'gauss', center = [0.8, 0.3], radius = 0.5 }]
        time.end = 11";
    let simulation = run(toml, &[]);
    assert_close(last(&simulation, "first_inside"), 1.5, 2e-5);
    assert_close(last(&simulation, "start_inside"), 0.0, 2e-5);
    assert_repeatable(&scene(toml, &[]), 7, 9);

    let in_space = "solver = 'fdtd'
        grid = { size = [3, 3.2, 3], cells = [25, 27, 22], boundary = ['pec', 'pec', 'periodic'] }
        charge = [{ center = ['0.6 - 0.3*t', '0.2*t - 0.4', '0.75*t'], radius = 0.35 }]
        meter = [{ name = 'end', kind = 'gauss', center = [-0.6, 0.4, 0], radius = 0.7 }, { name = 'start', kind = 'gauss', center = [0.6, -0.4, 0], radius = 0.6 }]
        time = { end = 4, sample_every = 2, step = 0.05 }";
    let simulation = run(in_space, &[]);
    assert_close(last(&simulation, "end_inside"), 1.0, 2e-5);
    assert_close(last(&simulation, "start_inside"), 0.0, 2e-5);
}

#[test]
fn a_moving_charge_starts_with_its_true_field() {
    for heading in [0.0, 0.6_f64] {
        let along = DVec3::new(heading.cos(), heading.sin(), 0.0);
        let velocity = 0.8 * along;
        let abreast = DVec3::Z.cross(along);
        let toml = format!(
            "solver = 'fdtd'
            grid = {{ size = [12, 10], cells = [193, 171] }}
            charge = [{{ center = ['{}*(t - 2)', '{}*(t - 2)'], radius = 0.3 }}]
            probe = [{{ name = 'e', quantity = 'e', at = [{2}, {3}] }}, {{ name = 'h', quantity = 'hz', at = [{2}, {3}] }},
                {{ name = 'far', quantity = 'e', at = ['3.5*{2}', '3.5*{3}'] }}]
            time.end = 5",
            velocity.x, velocity.y, abreast.x, abreast.y
        );
        let simulation = run(&toml, &[]);
        let gamma = 1.0 / 0.6;
        let error = |probe: &str, theory: &dyn Fn(f64) -> f64| {
            let samples = since(&simulation, probe, 0.0);
            samples.iter().map(|&[t, value]| (value - theory(0.8 * (t - 2.0))).abs()).fold(0.0, f64::max) / theory(0.0)
        };
        let across = |x: f64| gamma / (TAU * (1.0 + (gamma * x).powi(2)));
        let errors = [
            error("e", &|x| x.hypot(1.0) * across(x)),
            error("h", &|x| 0.8 * across(x)),
            error("far", &|x| (x / 3.5).hypot(1.0) * across(x / 3.5) / 3.5),
        ];
        println!("{errors:?}");
        // The cloud's size accounts for half of the first two. The last is beside the absorbing layer, which has no past.
        assert!(errors[0] < 0.03 && errors[1] < 0.03 && errors[2] < 0.045, "{errors:?}");
    }
}

#[test]
fn a_fast_charge_keeps_its_field_once_the_edges_have_had_time_to_tell() {
    let toml = "solver = 'fdtd'
        grid = { size = [16, 10], cells = [163, 101] }
        charge = [{ center = ['0.9*(t - 6.5)', 0] }]
        probe = [{ name = 'ahead', quantity = 'e', at = [0.65, 0] }]
        time.end = 5";
    let simulation = run(toml, &[]);
    let distance = 0.65 - 0.9 * (simulation.time() - 6.5);
    let heaviside = 0.19_f64.sqrt() / (TAU * distance);
    // A layer that is tuned for a charge at rest leaves it a fifth too high.
    assert_close(last(&simulation, "ahead"), heaviside, 0.06 * heaviside);
}

#[test]
fn a_charge_that_leaves_takes_its_field_with_it() {
    let toml = "solver = 'fdtd'
        grid = { size = [6, 5], cells = [72, 60] }
        charge = [{ center = ['0.5*t', '0.35*t'] }]
        meter = [{ name = 'all', kind = 'gauss', radius = 1.6 }]
        probe = [{ name = 'e', quantity = 'e', at = [1, 0] }]
        time = { end = 120, sample_every = 20 }";
    let simulation = run(toml, &[]);
    println!("left: {:.1e}", last(&simulation, "e") * TAU);
    assert!(last(&simulation, "all_inside").abs() < 1e-5);
    // Its own field there would be 1/73 of what it was.
    assert!(last(&simulation, "e") * TAU < 0.03);
}

#[test]
fn a_charge_follows_the_hand_slower_than_light_and_other_edits_start_again() {
    let toml = "solver = 'fdtd'
        grid = { size = [8, 6], cells = [81, 63] }
        charge = [{ center = [-2, 0] }]
        meter = [{ name = 'there', kind = 'gauss', center = [2, 0.5], radius = 0.8 }]
        probe = [{ name = 'h', quantity = 'hz', at = [0, 1.5] }]";
    let mut simulation = start(toml, &[]);
    simulation.advance(10).unwrap();
    assert!(largest(&simulation, "h") < 1e-6);
    simulation.set("charge.1.center=[2, 0.5]").unwrap();
    let place =
        |simulation: &Simulation| if let [Mark::Sign { at, .. }] = simulation.marks()[..] { at } else { panic!() };
    let mut fastest = 0.0_f64;
    for _ in 0..150 {
        let before = place(&simulation);
        simulation.advance(2).unwrap();
        fastest = fastest.max(place(&simulation).distance(before) / (2.0 * simulation.time_step()));
    }
    assert!((0.8..=0.9 + 1e-9).contains(&fastest), "{fastest}");
    assert_eq!(simulation.step(), 310);
    assert_eq!(place(&simulation), DVec3::new(2.0, 0.5, 0.0));
    assert_close(last(&simulation, "there_inside"), 1.0, 1e-4);
    assert!(largest(&simulation, "h") > 0.01);
    simulation.set("charge.1.charge=2").unwrap();
    assert_eq!(simulation.step(), 0);

    // A path may pass the speed of light after the end that it was checked to.
    let mut late = start(toml, &["charge.1.center=['0.1*t^2 - 2', 0]", "time.end=2"]);
    assert!(late.advance(400).unwrap_err().to_string().contains("slower than light"));
}

#[test]
fn a_magnet_that_is_moved_induces_a_field_and_settles_to_its_own() {
    let toml = "solver = 'fdtd'
        grid = { size = [6, 5], cells = [61, 53] }
        object = [{ shape = 'ball', center = [-0.5, 0], radius = 0.5, magnetization = [0, 2] }]
        probe = [{ name = 'b', quantity = 'b', at = [0.6, 0] }, { name = 'e', quantity = 'ez', at = [0, 1] }]
        time.sample_every = 4";
    let mut simulation = start(toml, &[]);
    simulation.advance(4).unwrap();
    simulation.set("object.1.center=[0.6, 0]").unwrap();
    simulation.advance(1600).unwrap();
    assert!(simulation.step() == 1604 && largest(&simulation, "e") > 0.02);
    assert_reads(&simulation, "b", 1.0, 0.02);
}

#[test]
fn a_charge_that_outruns_light_starts_with_its_cone() {
    let toml = "solver = 'fdtd'
        grid = { size = [12, 10], cells = [192, 160] }
        object = [{ shape = 'box', size = 99, index = 2 }]
        charge = [{ center = ['3 + 0.8*t', 0], radius = 0.7 }]
        probe = [{ name = 'front', quantity = 'hz', from = [-4, 2], to = [5, 2], take = 'peak' },
            { name = 'ahead', quantity = 'e', at = [3, 2] }, { name = 'cone', quantity = 'e', at = [0.5, 2] }]";
    let mut simulation = start(toml, &[]);
    simulation.advance(0).unwrap();
    assert_close(last(&simulation, "front"), 3.0 - 2.0 * 1.56_f64.sqrt(), 0.05);
    assert!(last(&simulation, "ahead") < 0.01 * last(&simulation, "cone"));
}

#[test]
fn a_shaken_charge_radiates_larmors_power() {
    let toml = "solver = 'fdtd'
        grid = { size = [5.2, 5.2, 5.2], cells = [44, 44, 44], layer = 7 }
        charge = [{ center = [0, 0, '0.04*sin(2*t)*(1 - exp(-t^2))'], radius = 0.3 }]
        probe = [{ name = 'side', quantity = 'poynting', from = [1.3, -1.3, -1.3], to = [1.3, 1.3, 1.3], take = 'flux' },
            { name = 'top', quantity = 'poynting', from = [-1.3, -1.3, 1.3], to = [1.3, 1.3, 1.3], take = 'flux' }]
        time = { end = 11.3, sample_every = 2 }";
    let simulation = run(toml, &[]);
    let mean = |probe| crate::analysis::mean(&since(&simulation, probe, 11.3 - TAU)).unwrap();
    let larmor = 0.5 * 0.16_f64.powi(2) / (6.0 * PI);
    println!("{}", (4.0 * mean("side") + 2.0 * mean("top")) / larmor);
    assert_close(4.0 * mean("side") + 2.0 * mean("top"), larmor, 0.06 * larmor);
}
