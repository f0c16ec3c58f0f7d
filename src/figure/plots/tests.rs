use std::f64::consts::TAU;

use super::*;
use crate::testing::{assert_close, refusal, start};

/// A packet swings in a trap: its centre is at 2 cos(ωt), and its shape never changes.
const SWING: &str = "solver = 'nlse'
    variables.omega = { value = 1, min = 0.5, max = 2 }
    grid = { size = [16], cells = [96] }
    time = { end = 9, sample_every = 8 }
    nlse = { potential = 'omega^2*x^2/2', initial = 'exp(-(x - 2)^2/2)' }
    probe = [
        { name = 'centre', quantity = 'density', from = [-8], to = [8], take = 'center' },
        { name = 'shape', quantity = 'density', from = [-8], to = [8], plot = 'profile' },
    ]
    measure = [{ name = 'Swing', probe = 'centre', fit = 'frequency', window = [1, 9], result = '2*pi*value', theory = 'omega' }]";

fn plots_of(simulation: &mut Simulation) -> Vec<Plot> {
    let measurements = simulation.measurements();
    all(simulation, &measurements)
}

#[track_caller]
fn assert_follows(plot: &Plot, origin: Origin, expected: impl Fn(f64) -> f64, tolerance: f64) {
    let points: Vec<_> =
        plot.curves.iter().filter(|curve| curve.origin == origin).flat_map(|curve| &curve.points).collect();
    assert!(points.len() > 1, "{} has no {origin:?}", plot.title);
    points.iter().for_each(|[x, y]| assert_close(*y, expected(*x), tolerance));
}

#[test]
fn fits_and_theory_lie_on_the_samples_and_follow_the_sliders() {
    let curves = "theory=[{ probe = 'centre', value = '2*cos(omega*t)' }, { probe = 'shape', value = 'exp(-(x - 2*cos(t))^2)' }]";
    let mut simulation = start(SWING, &[curves]);
    simulation.run_to_end().unwrap();
    let (plots, now) = (plots_of(&mut simulation), simulation.history().times.last().copied().unwrap());
    for origin in [Origin::Samples, Origin::Fit, Origin::Theory] {
        assert_follows(&plots[0], origin, |t| 2.0 * t.cos(), 0.01);
    }
    assert_close(plots[0].windows[0][0], 1.0, 0.15);
    assert_follows(&plots[1], Origin::Samples, |x| (-(x - 2.0 * now.cos()).powi(2)).exp(), 0.01);
    assert_follows(&plots[1], Origin::Theory, |x| (-(x - 2.0 * simulation.time().cos()).powi(2)).exp(), 1e-9);

    simulation.advance(2 * simulation.step()).unwrap();
    assert_eq!(plots_of(&mut simulation)[0].windows, plots[0].windows);

    simulation.set("omega=1.5").unwrap();
    let plots = plots_of(&mut simulation);
    assert!(plots[0].windows.is_empty() && plots[0].curves.iter().all(|curve| curve.origin != Origin::Fit));
    assert_follows(&plots[0], Origin::Theory, |t| 2.0 * (1.5 * t).cos(), 1e-9);
}

#[test]
fn a_measures_theory_is_drawn_in_the_probes_own_terms() {
    let mut simulation = start(SWING, &["probe.centre.plot=spectrum", "measure.Swing.theory=1.25"]);
    simulation.run_to_end().unwrap();
    let line =
        |plots: &[Plot], origin| plots[0].curves.iter().find(|curve| curve.origin == origin).unwrap().points[0][0];
    let plots = plots_of(&mut simulation);
    assert_close(line(&plots, Origin::Fit), 1.0 / TAU, 1e-3);
    assert_close(line(&plots, Origin::Theory), 1.25 / TAU, 1e-9);

    simulation.set("measure=[{ name = 'Reach', probe = 'abs(centre)', fit = 'max', theory = 2.1 }]").unwrap();
    assert_eq!(plots_of(&mut simulation).len(), 2);
    ["probe.centre.plot=none", "probe.shape.plot=none"].iter().for_each(|change| simulation.set(change).unwrap());
    let own = plots_of(&mut simulation).pop().unwrap();
    assert_follows(&own, Origin::Samples, |t| 2.0 * t.cos().abs(), 0.01);
    assert_follows(&own, Origin::Fit, |_| 2.0, 0.01);
    assert_follows(&own, Origin::Theory, |_| 2.1, 1e-9);
}

#[test]
fn a_misplaced_curve_is_refused_with_the_cause() {
    for (entry, cause) in [
        ("probe = 'center', value = 1", "did you mean \"centre\""),
        ("field = 'densty', value = 1", "did you mean \"density\""),
        ("probe = 'centre'", "theory.1.value"),
        ("value = 1", "just one of"),
        ("path = ['u']", "needs a plane"),
    ] {
        let message = refusal(SWING, &[&format!("theory=[{{ {entry} }}]")]);
        assert!(message.contains(cause), "{message}");
    }
}
