//! Fits that turn samples into one number. Samples may be unevenly spaced.

mod frequency;
pub mod profile;
mod resonance;
#[cfg(test)]
mod tests;
mod trend;

use std::f64::consts::PI;

pub use frequency::{frequency, spectrum};
pub use resonance::{Resonance, half_width};
pub use trend::Trend;

/// A place, in time or along a line, and the value there.
pub type Sample = [f64; 2];

/// The mean over time, by the trapezoid rule.
pub fn mean(samples: &[Sample]) -> Option<f64> {
    let span = samples.last()?[0] - samples.first()?[0];
    Some(if span > 0.0 { integral(samples) / span } else { samples[0][1] })
}

/// At each sample, the mean over the `span` of time before it. Samples with less than that behind them are left out.
pub fn running_mean(samples: &[Sample], span: f64) -> Vec<Sample> {
    let mut sums = vec![0.0];
    samples.windows(2).for_each(|pair| sums.push(sums[sums.len() - 1] + integral(pair)));
    let mean_before = |(&[time, _], sum): (&Sample, &f64)| {
        let start = time - span;
        let row = samples.partition_point(|sample| sample[0] <= start).checked_sub(1)?;
        let ([from, low], [to, high]) = (samples[row], *samples.get(row + 1)?);
        let at_start = [start, low + (high - low) * (start - from) / (to - from)];
        Some([time, (sum - sums[row] - integral(&[samples[row], at_start])) / span])
    };
    samples.iter().zip(&sums).filter_map(mean_before).collect()
}

pub fn integral(samples: &[Sample]) -> f64 {
    samples.windows(2).map(|pair| 0.5 * (pair[0][1] + pair[1][1]) * (pair[1][0] - pair[0][0])).sum()
}

/// The value at a place, between the samples to each side. A lone sample stands for every place.
pub fn value_at(samples: &[Sample], place: f64) -> Option<f64> {
    let slack = 1e-9 * place.abs();
    let within = |pair: &[Sample]| {
        let [[from, low], [to, high]] = [pair[0], pair[1]];
        (from - slack..=to + slack).contains(&place).then(|| low + (high - low) * (place - from) / (to - from))
    };
    if let [[_, only]] = samples { Some(*only) } else { samples.windows(2).find_map(within) }
}

/// The least and the greatest of some numbers.
pub fn extent(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    values.into_iter().map(|value| [value; 2]).reduce(|[low, high], [value, _]| [low.min(value), high.max(value)])
}

/// The least-squares slope, Σ (t − t̄)(y − ȳ) / Σ (t − t̄)².
pub fn slope(samples: &[Sample]) -> Option<f64> {
    let [t0, y0] = centroid(samples);
    let spread: f64 = samples.iter().map(|[t, _]| (t - t0).powi(2)).sum();
    (spread > 0.0).then(|| samples.iter().map(|[t, y]| (t - t0) * (y - y0)).sum::<f64>() / spread)
}

fn centroid(samples: &[Sample]) -> Sample {
    [0, 1].map(|part| samples.iter().map(|sample| sample[part]).sum::<f64>() / samples.len() as f64)
}

/// The growth rate γ of |y| ∝ exp(γt), by least squares on ln |y|; negative for decay.
pub fn growth(samples: &[Sample]) -> Option<f64> {
    slope(&logarithms(samples))
}

fn logarithms(samples: &[Sample]) -> Vec<Sample> {
    samples.iter().filter(|[_, y]| *y != 0.0).map(|&[t, y]| [t, y.abs().ln()]).collect()
}

/// The peaks of the magnitude. One counts only if the magnitude falls to half on both sides, so ripples do not.
pub fn peaks(samples: &[Sample]) -> Vec<Sample> {
    let magnitudes: Vec<Sample> = samples.iter().map(|&[t, y]| [t, y.abs()]).collect();
    let mut peaks = Vec::new();
    let mut valley = f64::INFINITY;
    let mut summit = None::<usize>;
    for (index, &[_, y]) in magnitudes.iter().enumerate() {
        match summit {
            None if y > 2.0 * valley => summit = Some(index),
            None => valley = valley.min(y),
            Some(top) if y > magnitudes[top][1] => summit = Some(index),
            Some(top) if 2.0 * y < magnitudes[top][1] => {
                peaks.push(vertex(&magnitudes, top));
                summit = None;
                valley = y;
            }
            Some(_) => {}
        }
    }
    peaks
}

/// Parabolic interpolation: the turning point of the parabola through a sample and its neighbours.
fn vertex(samples: &[Sample], index: usize) -> Sample {
    let Some(&[[t0, y0], [t1, y1], [t2, y2]]) = index.checked_sub(1).and_then(|first| samples.get(first..first + 3))
    else {
        return samples[index];
    };
    let (left, right) = ((y1 - y0) / (t1 - t0), (y2 - y1) / (t2 - t1));
    let curvature = (right - left) / (t2 - t0);
    let tangent = left + curvature * (t1 - t0);
    let shift = -tangent / (2.0 * curvature);
    if shift.is_finite() { [t1 + shift, y1 + 0.5 * tangent * shift] } else { samples[index] }
}

/// The amplitude of the sinusoid that has the same variance, under a Hann window.
pub fn amplitude(samples: &[Sample]) -> Option<f64> {
    let weights = hann_weights(samples)?;
    let weighted = |of: &dyn Fn(f64) -> f64| samples.iter().zip(&weights).map(|([_, y], w)| w * of(*y)).sum::<f64>();
    let mean = weighted(&|y| y);
    Some((2.0 * weighted(&|y| (y - mean).powi(2))).sqrt())
}

/// Weights that sum to one: a Hann window times the time that each sample stands for.
fn hann_weights(samples: &[Sample]) -> Option<Vec<f64>> {
    let (start, end) = (samples.first()?[0], samples.last()?[0]);
    let last = samples.len() - 1;
    let weight = |n: usize| {
        let share = samples[(n + 1).min(last)][0] - samples[n.saturating_sub(1)][0];
        share * (PI * (samples[n][0] - start) / (end - start)).sin().powi(2)
    };
    let weights: Vec<f64> = (0..=last).map(weight).collect();
    let total: f64 = weights.iter().sum();
    (last >= 3 && total > 0.0).then(|| weights.iter().map(|weight| weight / total).collect())
}

/// The largest departure from the first sample, relative to it.
pub fn drift(samples: &[Sample]) -> Option<f64> {
    let first = samples.first()?[1];
    samples.iter().map(|[_, y]| ((y - first) / first).abs()).max_by(f64::total_cmp)
}

/// The first stretch in which the magnitude goes from one level to the other, or as much of it as there is so far.
pub fn passage(samples: &[Sample], [from, to]: [f64; 2]) -> &[Sample] {
    let progress = |sample: &Sample| (sample[1].abs() - from) / (to - from);
    let end = samples.iter().position(|sample| progress(sample) > 1.0).unwrap_or(samples.len());
    let start = samples[..end].iter().rposition(|sample| progress(sample) < 0.0).map_or(0, |before| before + 1);
    &samples[start..end]
}
