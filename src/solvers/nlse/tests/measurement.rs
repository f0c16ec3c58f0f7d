//! Detectors and measurements, against Born's rule. Counts are held to four standard deviations.

use super::total;
use crate::Simulation;
use crate::testing::{assert_close, assert_repeatable, numbers, refusal, scene, start, state};

fn outcomes(simulation: &mut Simulation) -> Vec<f64> {
    numbers(&state(simulation), "outcomes_m")
}

#[track_caller]
fn assert_chance(outcomes: &[f64], is_counted: impl Fn(f64) -> bool, chance: f64) {
    let count = outcomes.len() as f64;
    let found = outcomes.iter().filter(|outcome| is_counted(**outcome)).count() as f64;
    assert!(count >= 300.0, "{count}");
    assert_close(found / count, chance, 4.0 * (chance * (1.0 - chance) / count).sqrt());
}

/// With the mean and the standard deviation of a Gaussian.
#[track_caller]
fn assert_normal(outcomes: &[f64], mean: f64, deviation: f64) {
    for (deviations, chance) in [(-1.0, 0.1587), (0.0, 0.5), (1.0, 0.8413)] {
        assert_chance(outcomes, |outcome| outcome < mean + deviations * deviation, chance);
    }
}

fn press(simulation: &mut Simulation) {
    let edits = simulation.setup().plan.buttons[0].edits.clone();
    simulation.edit(&edits).unwrap();
}

const PACKET: &str = "solver = 'nlse'
    grid = { size = [40], cells = [201] }
    time.step = 0.01
    imprint = [{ kind = 'packet', center = [1], width = 2, wave_vector = [0.8] }]";

#[test]
fn position_and_momentum_are_found_with_their_spread_and_leave_a_narrower_packet() {
    let cases = [
        ("position", 0.4, 1.0, 2_f64.sqrt(), ["center_x", "spread_x"]),
        ("momentum", 0.2, 0.8, 0.125_f64.sqrt(), ["momentum_x", "momentum_spread_x"]),
    ];
    for (observable, resolution, mean, deviation, [center, spread]) in cases {
        let entry = format!(
            "measurement=[{{ name = 'm', observable = '{observable}', resolution = {resolution}, reset = true }}]"
        );
        let mut simulation = start(PACKET, &[&entry]);
        press(&mut simulation);
        // The product of two Gaussians.
        let weight = deviation.powi(2) / (deviation.powi(2) + resolution * resolution);
        let found = total(&mut simulation, "m_last");
        assert_close(total(&mut simulation, center), mean + weight * (found - mean), 2e-3);
        assert_close(total(&mut simulation, spread), resolution * weight.sqrt(), 2e-3);
        assert_close(total(&mut simulation, "norm"), 1.0, 1e-5);

        simulation.set("measurement.m.every=0.02").unwrap();
        simulation.advance(1200).unwrap();
        assert_normal(&outcomes(&mut simulation), mean, deviation.hypot(resolution));
    }
}

#[test]
fn energy_is_found_with_the_shares_and_found_again() {
    let toml = "solver = 'nlse'
        grid = { size = [14], cells = [101] }
        time.step = 0.005
        nlse = { potential = 'x^2/2', initial = 'exp(-(x - 1.6)^2/2)', eigenstates = 2 }
        measurement = [{ name = 'm', observable = 'energy', every = 0.01, reset = true }]";
    let mut simulation = start(toml, &[]);
    simulation.advance(1200).unwrap();
    // A coherent state's shares are Poisson's.
    let none = (-1.28_f64).exp();
    let chances = [none, 1.28 * none, 1.0 - 2.28 * none];
    for (level, [place, expected]) in simulation.monitor("m_expected").unwrap().into_iter().enumerate() {
        assert_close(expected, chances[level], 1e-4);
        assert_chance(&outcomes(&mut simulation), |outcome| outcome == place, chances[level]);
    }
    let firsts = (1..=8).map(|seed| {
        let mut simulation = start(toml, &["measurement.m.reset=false", &format!("measurement.m.seed={seed}")]);
        simulation.advance(20).unwrap();
        let found = outcomes(&mut simulation);
        assert_eq!(found, [found[0]; 10]);
        assert_close(total(&mut simulation, "share_2"), f64::from(found[0] == 2.0), 1e-5);
        found[0] as u32
    });
    assert_eq!(firsts.collect::<std::collections::HashSet<_>>().len(), 3);
    assert_repeatable(&scene(toml, &[]), 7, 12);
}

#[test]
fn spin_is_found_along_any_axis() {
    let entry = "measurement=[{ name = 'm', observable = 'spin', axis = [90, 100], every = 0.02, reset = true }]";
    let mut simulation = start(PACKET, &["nlse.second={}", "imprint.1.spin=[50, 40]", entry]);
    simulation.advance(1201).unwrap();
    let found = outcomes(&mut simulation);
    assert_chance(&found, |outcome| outcome == 1.0, 0.5 + 0.25 * 50_f64.to_radians().sin());
    assert_close(total(&mut simulation, "spin_y"), found[found.len() - 1] * 100_f64.to_radians().sin(), 1e-5);
    assert_close(total(&mut simulation, "m_mean"), found.iter().sum::<f64>() / found.len() as f64, 1e-6);
}

#[test]
fn a_slanted_screen_counts_all_that_passes_and_resumes() {
    let toml = "solver = 'nlse'
        grid = { size = [30, 18], cells = [111, 47], boundary = 'absorbing' }
        time.end = 8.5
        imprint = [{ kind = 'packet', center = [-5, 0.5], width = [1.5, 2], wave_vector = [2.2, 0] }]
        detector = [{ name = 'm', kind = 'screen', from = [-0.3, -8.5], to = [0.55, 8.5], particles = 3000 }]";
    let mut simulation = start(toml, &[]);
    simulation.run_to_end().unwrap();
    assert_close(total(&mut simulation, "m_count"), 3000.0, 30.0);
    let found = outcomes(&mut simulation);
    assert!(found.chunks(2).all(|at| (at[0] - 0.125 - 0.05 * at[1]).abs() < 1e-4));
    // By then the packet has spread to about this width.
    assert_normal(&found.chunks(2).map(|at| at[1]).collect::<Vec<_>>(), 0.5, (2.0 + 2.4_f64.powi(2) / 8.0).sqrt());
    assert_repeatable(&scene(toml, &["imprint.1.center=[-1, 0]"]), 11, 15);
}

#[test]
fn detections_in_space_follow_the_density_on_every_axis() {
    let toml = "solver = 'nlse'
        grid = { size = [9, 10, 12], cells = [21, 19, 23] }
        time.step = 0.001
        imprint = [{ kind = 'packet', center = [0.5, -1, 1], width = [1, 1.2, 1.5] }]
        detector = [{ name = 'm', kind = 'density', rate = 4.5e6, bins = 9 }]";
    let mut simulation = start(toml, &[]);
    simulation.advance(8).unwrap();
    assert_close(total(&mut simulation, "m_count"), 36_000.0, 1.0);
    let found = outcomes(&mut simulation);
    assert_eq!(found.len(), 3 << 15);
    for (axis, (mean, width, cell)) in
        [(0.5, 1.0, 9.0 / 21.0), (-1.0, 1.2, 10.0 / 19.0), (1.0, 1.5, 12.0 / 23.0)].into_iter().enumerate()
    {
        // Each dot is moved by half a cell's noise.
        assert_normal(
            &found.chunks(3).map(|at| at[axis]).collect::<Vec<_>>(),
            mean,
            f64::hypot(width / 2_f64.sqrt(), 0.5 * cell),
        );
    }
    let [found, expected] = ["m", "m_expected"].map(|name| simulation.monitor(name).unwrap());
    assert!(found.iter().zip(&expected).all(|(a, b)| (a[1] - b[1]).abs() < 0.01), "{found:?} against {expected:?}");
    assert_close(expected[4][1], 0.5 * libm::erf(1.0 / (1.0 + 0.5 * (9.0_f64 / 21.0).powi(2)).sqrt()), 0.003);
}

#[test]
fn measurements_that_cannot_be_made_are_refused() {
    for (keys, cause) in [
        ("observable = 'energy'", "needs nlse.eigenstates"),
        ("observable = 'spin'", "needs [nlse.second]"),
        ("observable = 'position', resolution = 0.01", "must be at least 0.299"),
        ("observable = 'position', every = 1e-9", "must be at least the time step"),
        ("observable = 'position', every = 1, at = 2, reset = true", "must be within"),
    ] {
        let message = refusal(PACKET, &[&format!("measurement=[{{ name = 'm', {keys} }}]")]);
        assert!(message.contains(cause), "{message}");
    }
    assert!(refusal(PACKET, &["imprint.1.spin=[90, 0]"]).contains("needs [nlse.second]"));
}

#[test]
fn outcomes_on_a_ring_stay_on_it() {
    let entry = "measurement=[{ name = 'm', observable = 'position', resolution = 0.5, every = 0.02, reset = true }]";
    let mut simulation = start(PACKET, &["grid.boundary='periodic'", "imprint.1.center=[19.5]", entry]);
    simulation.advance(800).unwrap();
    let found = outcomes(&mut simulation);
    assert!(found.iter().all(|outcome| outcome.abs() <= 20.0));
    assert_normal(&found.iter().map(|outcome| outcome.rem_euclid(40.0)).collect::<Vec<_>>(), 19.5, 1.5);
    let expected: f64 = simulation.history().spectra.of("m_expected").iter().map(|[_, density]| density).sum();
    assert_close(expected * 40.0 / 48.0, 1.0, 1e-3);
}

#[test]
fn the_step_follows_the_heat_of_repeated_measurements() {
    let toml = "solver = 'nlse'
        grid = { size = [20], cells = [128] }
        imprint = [{ kind = 'packet' }]
        measurement = [{ name = 'm', observable = 'position', every = 0.1 }]";
    let mut simulation = start(toml, &[]);
    while simulation.time() < 3.0 {
        simulation.advance(64).unwrap();
    }
    assert_close(total(&mut simulation, "norm"), 1.0, 2e-3);
}
