//! The frequency of the strongest line: found by FFT, then sharpened by fitting a sinusoid to the samples themselves.

use std::f64::consts::TAU;

use glam::{DMat3, DVec3};
use num_complex::Complex64;
use rustfft::FftPlanner;

use super::{Sample, hann_weights, mean};

const PADDING: usize = 4;

/// In cycles per unit time, within `band` if given. `None` until the samples span about one cycle.
pub fn frequency(samples: &[Sample], band: Option<[f64; 2]>) -> Option<f64> {
    let weights = hann_weights(samples).filter(|weights| weights.len() >= 8)?;
    let span = samples.last()?[0] - samples[0][0];
    let [low, high] = band.unwrap_or([0.0, f64::INFINITY]);
    let lines = spectrum(samples)?.into_iter().filter(|[frequency, _]| (low..=high).contains(frequency));
    let [rough, _] = lines.max_by(|a, b| a[1].total_cmp(&b[1])).filter(|[_, strength]| *strength > 0.0)?;

    // A dichotomous search for the maximum of the Lomb–Scargle periodogram.
    let (mut below, mut above) = ((rough - 0.5 / span).max(0.25 / span), rough + 0.5 / span);
    for _ in 0..30 {
        let middle = 0.5 * (below + above);
        let nudge = 0.01 * (above - below);
        let rising = explained(samples, &weights, middle + nudge) > explained(samples, &weights, middle - nudge);
        (below, above) = if rising { (middle - nudge, above) } else { (below, middle + nudge) };
    }
    Some(0.5 * (below + above)).filter(|frequency| frequency * span > 0.9)
}

/// Amplitude against frequency, under a Hann window and with the mean taken out.
pub fn spectrum(samples: &[Sample]) -> Option<Vec<Sample>> {
    let even = resample(samples)?;
    let offset = mean(&even)?;
    let mut bins: Vec<Complex64> =
        even.iter().zip(hann_weights(&even)?).map(|([_, y], weight)| (weight * (y - offset)).into()).collect();
    let length = (PADDING * even.len()).next_power_of_two();
    bins.resize(length, Complex64::ZERO);
    FftPlanner::new().plan_fft_forward(length).process(&mut bins);
    let resolution = 1.0 / ((even[1][0] - even[0][0]) * length as f64);
    Some((0..length / 2).map(|bin| [bin as f64 * resolution, 2.0 * bins[bin].norm()]).collect())
}

fn resample(samples: &[Sample]) -> Option<Vec<Sample>> {
    let (start, end) = (samples.first()?[0], samples.get(1..)?.last()?[0]);
    let at = |n: usize| {
        let t = start + (end - start) * n as f64 / (samples.len() - 1) as f64;
        let next = samples.partition_point(|sample| sample[0] < t).clamp(1, samples.len() - 1);
        let ([t0, y0], [t1, y1]) = (samples[next - 1], samples[next]);
        [t, y0 + (y1 - y0) * (t - t0) / (t1 - t0)]
    };
    Some((0..samples.len()).map(at).collect())
}

/// The factors of the cosine, the sine and 1 in the best sinusoid of this frequency, from the first sample's time.
pub fn sinusoid(samples: &[Sample], frequency: f64) -> Option<[f64; 3]> {
    let (parts, _) = project(samples, &hann_weights(samples)?, frequency);
    Some((parts + DVec3::Z * samples[0][1]).into())
}

/// The weighted power that the best sinusoid of this frequency, plus a constant, accounts for.
fn explained(samples: &[Sample], weights: &[f64], frequency: f64) -> f64 {
    let (parts, projection) = project(samples, weights, frequency);
    projection.dot(parts)
}

/// Solves the normal equations AᵀWA c = AᵀW y, with y counted from the first sample. It gives c and AᵀW y.
fn project(samples: &[Sample], weights: &[f64], frequency: f64) -> (DVec3, DVec3) {
    let (mut normal, mut projection) = (DMat3::ZERO, DVec3::ZERO);
    for ([t, y], &weight) in samples.iter().zip(weights) {
        let (sin, cos) = (TAU * frequency * (t - samples[0][0])).sin_cos();
        let basis = DVec3::new(cos, sin, 1.0);
        normal += DMat3::from_cols(basis * cos, basis * sin, basis) * weight;
        projection += basis * (weight * (y - samples[0][1]));
    }
    (normal.inverse() * projection, projection)
}
