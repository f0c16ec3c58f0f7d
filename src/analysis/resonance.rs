//! A resonance's frequency and quality factor, from its line in a spectrum or from its ringing.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DVec3};
use num_complex::Complex64;

use super::{Sample, extent, frequency, hann_weights};

#[derive(Clone, Copy, Debug)]
pub struct Resonance {
    pub frequency: f64,
    /// The full width of its power at half the height.
    pub width: f64,
}

impl Resonance {
    pub fn quality(self) -> f64 {
        self.frequency / self.width
    }

    /// Fits a Lorentzian to the upper half of the strongest peak or dip. Its reciprocal is a parabola.
    pub fn of_line(spectrum: &[Sample]) -> Option<Self> {
        let line = upright(spectrum)?;
        let top = (0..line.len()).max_by(|&a, &b| line[a][1].total_cmp(&line[b][1]))?;
        let [middle, height] = line[top];
        let is_low = |sample: &Sample| sample[1] < 0.5 * height;
        let [first, last] = [line[..top].iter().rposition(is_low)?, top + line[top..].iter().position(is_low)?];
        let span = line[last][0] - line[first][0];
        let mut normal = DMat3::ZERO;
        let mut projection = DVec3::ZERO;
        for &[place, value] in &line[first..=last] {
            let offset = (place - middle) / span;
            // Weighted so that errors count as they do in the values themselves.
            let basis = DVec3::new(1.0, offset, offset * offset) * (value / height).powi(2);
            normal += DMat3::from_cols(basis * basis.x, basis * basis.y, basis * basis.z);
            projection += basis * value / height;
        }
        let [constant, slope, curvature] = (normal.inverse() * projection).to_array();
        let shift = -slope / (2.0 * curvature);
        let width = 2.0 * span * (constant / curvature - shift * shift).sqrt();
        (width > 0.0).then_some(Self { frequency: middle + span * shift, width })
    }

    /// The strongest line within `band`, whose decay comes from its amplitudes in an earlier and a later stretch.
    pub fn of_ringing(samples: &[Sample], band: Option<[f64; 2]>) -> Option<Self> {
        let frequency = frequency(samples, band)?;
        let length = 2 * samples.len() / 3;
        let stretches = [&samples[..length], &samples[samples.len() - length..]];
        let amplitude = |stretch: &[Sample]| {
            let terms = stretch.iter().zip(hann_weights(stretch)?);
            Some(
                terms
                    .map(|([time, value], weight)| weight * value * Complex64::cis(TAU * frequency * time))
                    .sum::<Complex64>()
                    .norm(),
            )
        };
        let rate =
            (amplitude(stretches[0])? / amplitude(stretches[1])?).ln() / (stretches[1][0][0] - stretches[0][0][0]);
        Some(Self { frequency, width: rate / PI })
    }
}

/// A spectrum as it is; or, if both its ends are high and so it has a dip, its depth below its top.
fn upright(spectrum: &[Sample]) -> Option<Vec<Sample>> {
    let [least, most] = extent(spectrum.iter().map(|[_, value]| *value))?;
    let middle = least.midpoint(most);
    let has_dip = [spectrum.first()?, spectrum.last()?].iter().all(|[_, value]| *value > middle);
    Some(spectrum.iter().map(|&[place, value]| [place, if has_dip { most - value } else { value }]).collect())
}

/// The distance between the places, to each side of the strongest peak or dip, at which it has half its height.
pub fn half_width(samples: &[Sample]) -> Option<f64> {
    let line = upright(samples)?;
    let top = (0..line.len()).max_by(|&a, &b| line[a][1].total_cmp(&line[b][1]))?;
    let half = 0.5 * line[top][1];
    let crossing = |pair: &[Sample]| {
        let share = (half - pair[0][1]) / (pair[1][1] - pair[0][1]);
        (0.0..=1.0).contains(&share).then(|| pair[0][0] + share * (pair[1][0] - pair[0][0]))
    };
    Some(line[top..].windows(2).find_map(crossing)? - line[..=top].windows(2).rev().find_map(crossing)?)
}
