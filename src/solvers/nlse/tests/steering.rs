//! The default time step follows the running state.

use super::*;
use crate::testing::{assert_close, assert_repeatable, scene, start};

const KICKED: &str = "solver = 'nlse'
    grid = { size = [16], cells = [64] }
    time = { end = 100 }
    nlse = { initial = 'exp(-x^2/2)/pi^0.25', potential = 'x^2/2 + 200*exp(-x^2)*(t > 40)*(t < 42)' }";

const ATTRACTED: &str = "solver = 'nlse'
    grid = { size = [40], cells = [160], boundary = 'periodic' }
    time = { end = 20 }
    nlse = { s = 1, initial = '2.5*sech(x/3)' }";

/// The norm and the energy at the end, each over its first value.
fn kept(toml: &str, changes: &[&str]) -> [f64; 2] {
    let mut simulation = start(toml, changes);
    let before = ["norm", "energy"].map(|name| total(&mut simulation, name));
    simulation.run_to_end().unwrap();
    let after = ["norm", "energy"].map(|name| total(&mut simulation, name));
    println!("{before:?} became {after:?} in {} steps", simulation.step());
    [after[0] / before[0], after[1] / before[1]]
}

#[test]
fn a_fast_packet_keeps_its_norm_on_a_long_run() {
    for (axes, cells, end) in [(1, 200, 100), (2, 40, 6), (3, 20, 3)] {
        let packet = format!(
            "[[imprint]]\nkind = 'packet'\nwidth = {}\nwave_vector = {:?}",
            f64::from(cells) / 50.0,
            vec![5; axes]
        );
        let toml = boxed(axes, &format!("{cells}/5"), cells, "periodic", "") + &packet;
        let [norm, energy] = kept(&toml, &[&format!("time.end={end}")]);
        assert_close(norm, 1.0, 5e-4);
        assert_close(energy, 1.0, 1e-3);
    }
}

#[test]
fn the_step_follows_what_attraction_gathers() {
    let mut simulation = start(ATTRACTED, &[]);
    simulation.run_to_end().unwrap();
    println!("{} steps", simulation.step());
    assert_close(total(&mut simulation, "energy"), -77.43, 0.1);
    assert_close(total(&mut simulation, "norm"), 37.5, 0.02);
}

#[test]
fn a_brief_kick_is_felt_in_full() {
    let mut simulation = start(KICKED, &[]);
    simulation.run_to_end().unwrap();
    println!("energy {} in {} steps", total(&mut simulation, "energy"), simulation.step());
    assert_close(total(&mut simulation, "norm"), 1.0, 1e-3);
    assert_close(total(&mut simulation, "energy"), 21.1, 0.1);
    assert!(simulation.setup().plan.warnings[0].text.contains("too short for the cells"));
}

#[test]
fn a_kick_far_shorter_than_a_step_gives_its_impulse() {
    let kicks = ["1e5*(t > 0.7)*(t < 0.70001)", "100*(abs(t - 0.3) < 0.005)", "exp(-((t - 0.5)/1e-4)^2)/1e-4/sqrt(pi)"];
    for (axes, kick) in (1..=3).zip(kicks) {
        let last = crate::formula::COORDINATES[axes - 1];
        let nlse = format!("initial = 'exp(-{last}^2/2)'\npotential = '-{last}*{kick}'");
        let mut cells = vec![2; axes];
        cells[axes - 1] = 80;
        let mut simulation =
            start(&boxed(axes, "16", 2, "periodic", &nlse), &["time.end=1", &format!("grid.cells={cells:?}")]);
        simulation.run_to_end().unwrap();
        println!("{} steps", simulation.step());
        assert_close(total(&mut simulation, &format!("momentum_{last}")) / total(&mut simulation, "norm"), 1.0, 3e-3);
    }
}

#[test]
fn a_drive_faster_than_the_state_is_resolved() {
    let mut simulation =
        start(&boxed(1, "8", 8, "periodic", "initial = 1\npotential = '3*cos(40*t)'"), &["time.end=5"]);
    simulation.run_to_end().unwrap();
    assert!(largest_error(&mut simulation, "exp(-3*i*sin(40*t)/40)") < 1e-3);
}

#[test]
fn a_rising_potential_is_never_held() {
    let toml = boxed(1, "8", 16, "periodic", "initial = 1\npotential = 't^2'")
        + "[[probe]]\nname = 'V'\nquantity = 'potential'\nat = [0]";
    let mut simulation = start(&toml, &["time.end=1"]);
    simulation.advance(600).unwrap();
    assert!(simulation.time() > 4.0, "{}", simulation.time());
    assert_close(last(&simulation, "V"), simulation.time().powi(2), 1e-4);
    assert!(largest_error(&mut simulation, "exp(-i*t^3/3)") < 1e-3);
}

#[test]
fn the_step_grows_again_once_it_may() {
    let nlse = "initial = 'exp(-x^2/2)'\npotential = 'x^2/2 + 500*(t < 0.05)'";
    let mut simulation = start(&boxed(1, "12", 48, "zero", nlse), &["time.end=2"]);
    simulation.advance(8).unwrap();
    let early = simulation.time_step();
    simulation.run_to_end().unwrap();
    assert!(simulation.time_step() > 50.0 * early);
}

#[test]
fn a_changing_step_depends_on_neither_grouping_nor_resuming_nor_the_end() {
    let early_kick = "nlse.potential='x^2/2 + 20*exp(-x^2)*(t > 0.3)*(t < 0.32)'";
    assert_repeatable(&scene(KICKED, &[early_kick]), 61, 90);
    assert_repeatable(&scene(ATTRACTED, &[]), 43, 70);
    let [short, long] = ["time.end=1", "time.end=1000"].map(|end| {
        let mut simulation = start(KICKED, &[early_kick, end]);
        simulation.advance(150).unwrap();
        psi(&mut simulation)
    });
    assert_eq!(short, long);
}
