//! Numbers taken from a field's profile along a line.

use itertools::Itertools;

use super::{Sample, vertex};

/// Where the value is highest, between samples.
pub fn peak(profile: &[Sample]) -> Option<f64> {
    let highest = (0..profile.len()).max_by(|&a, &b| profile[a][1].total_cmp(&profile[b][1]))?;
    Some(vertex(profile, highest)[0])
}

pub fn trough(profile: &[Sample]) -> Option<f64> {
    peak(&profile.iter().map(|&[place, value]| [place, -value]).collect::<Vec<_>>())
}

/// Samples at angles in degrees, in order from half a turn before `middle` to half a turn after it.
pub fn turned(profile: &[Sample], middle: f64) -> Vec<Sample> {
    let near = |&[angle, value]: &Sample| [angle + 360.0 * ((middle - angle) / 360.0).round(), value];
    profile.iter().map(near).sorted_by(|a, b| a[0].total_cmp(&b[0])).collect()
}

/// The mean position, weighted by magnitude.
pub fn center(profile: &[Sample]) -> Option<f64> {
    moment(profile, |place| place)
}

/// Twice the standard deviation of position, weighted by magnitude: a Gaussian beam's radius, from its intensity.
pub fn width(profile: &[Sample]) -> Option<f64> {
    let center = center(profile)?;
    moment(profile, |place| (place - center).powi(2)).map(|variance| 2.0 * variance.sqrt())
}

fn moment(profile: &[Sample], of: impl Fn(f64) -> f64) -> Option<f64> {
    let total: f64 = profile.iter().map(|[_, value]| value.abs()).sum();
    (total > 0.0).then(|| profile.iter().map(|&[place, value]| of(place) * value.abs()).sum::<f64>() / total)
}
