use std::f64::consts::TAU;

use super::*;
use crate::testing::assert_close;

/// Unevenly spaced samples over `0..span`.
fn sampled(span: f64, count: usize, signal: impl Fn(f64) -> f64) -> Vec<Sample> {
    let mut random = fastrand::Rng::with_seed(7);
    (0..count).map(|n| span * (n as f64 + 0.5 * random.f64()) / count as f64).map(|t| [t, signal(t)]).collect()
}

#[test]
fn frequency_is_sharp_for_any_phase_offset_and_length() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..40 {
        let (cycles, phase, offset) = (1.5 + 40.0 * random.f64(), TAU * random.f64(), 10.0 * random.f64());
        let samples = sampled(1.0, 400, |t| offset + (TAU * cycles * t + phase).sin());
        assert_close(frequency(&samples, None).unwrap(), cycles, 1e-6 * cycles);
        assert!(cycles < 4.0 || (amplitude(&samples).unwrap() - 1.0).abs() < 0.01);
    }
}

#[test]
fn a_band_picks_a_weaker_line() {
    let samples = sampled(100.0, 2000, |t| (TAU * 0.3 * t).sin() + 0.1 * (TAU * 0.7 * t).cos());
    assert_close(frequency(&samples, None).unwrap(), 0.3, 1e-5);
    assert_close(frequency(&samples, Some([0.5, 1.0])).unwrap(), 0.7, 1e-4);
}

#[test]
fn too_little_gives_no_number() {
    assert_eq!(frequency(&sampled(1.0, 100, |_| 2.0), None), None);
    assert_eq!(frequency(&sampled(1.0, 100, |t| t.sin()), None), None);
    assert_eq!((mean(&[]), slope(&[[0.0, 1.0]]), amplitude(&[[0.0, 1.0]])), (None, None, None));
}

#[test]
fn growth_is_fitted_between_levels_and_on_peaks() {
    let saturating = sampled(60.0, 600, |t| (1e-6 * (0.35 * t).exp()).clamp(1e-5, 0.1));
    assert_close(growth(passage(&saturating, [1e-4, 1e-2])).unwrap(), 0.35, 1e-9);
    let damped = sampled(13.0, 900, |t| (-0.15 * t).exp() * (1.4 * t).cos());
    assert_eq!(peaks(&damped).len(), 5);
    assert_close(growth(&peaks(&damped)).unwrap(), -0.15, 1e-4);
}

#[test]
fn a_profile_gives_its_place_and_width() {
    let beam: Vec<Sample> =
        (0..200).map(|n| f64::from(n) / 10.0).map(|x| [x, (-2.0 * (x - 9.03).powi(2) / 4.0).exp()]).collect();
    assert_close(profile::peak(&beam).unwrap(), 9.03, 1e-3);
    assert_close(profile::center(&beam).unwrap(), 9.03, 1e-9);
    assert_close(profile::width(&beam).unwrap(), 2.0, 1e-9);
}

#[test]
fn a_running_mean_over_a_period_leaves_the_trend() {
    let wave = |time: f64| [time, time + (std::f64::consts::TAU * time / 0.77).sin()];
    let samples: Vec<Sample> = (0..90).map(|row| wave(0.05 * f64::from(row))).collect();
    let means = running_mean(&samples, 0.77);
    assert_eq!(means.len(), 90 - 16);
    assert!(means.iter().all(|[time, mean]| (mean - (time - 0.385)).abs() < 1e-3));
}
