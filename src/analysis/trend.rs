//! The curve that a fit stands for, to be drawn over the samples.

use std::f64::consts::TAU;

use super::{Sample, centroid, frequency::sinusoid, logarithms, mean};

const POINTS: usize = 48;
const POINTS_A_CYCLE: f64 = 24.0;
/// More than this would only blot out the samples.
const MOST_CYCLES: f64 = 40.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trend {
    Level(f64),
    Line {
        through: Sample,
        slope: f64,
    },
    Exponential {
        through: Sample,
        rate: f64,
    },
    /// The two levels between which an oscillation swings.
    Swing {
        middle: f64,
        amplitude: f64,
    },
    /// `parts` multiply the cosine, the sine and 1, with time counted from `start`.
    Sinusoid {
        frequency: f64,
        start: f64,
        parts: [f64; 3],
    },
}

impl Trend {
    pub fn line(samples: &[Sample], slope: f64) -> Self {
        Self::Line { through: centroid(samples), slope }
    }

    pub fn exponential(samples: &[Sample], rate: f64) -> Self {
        let [time, logarithm] = centroid(&logarithms(samples));
        Self::Exponential { through: [time, logarithm.exp()], rate }
    }

    pub fn swing(samples: &[Sample], amplitude: f64) -> Option<Self> {
        Some(Self::Swing { middle: mean(samples)?, amplitude })
    }

    pub fn sinusoid(samples: &[Sample], frequency: f64) -> Option<Self> {
        Some(Self::Sinusoid { frequency, start: samples.first()?[0], parts: sinusoid(samples, frequency)? })
    }

    /// The same curve, had the fit given `value`.
    pub fn with_value(self, value: f64) -> Self {
        match self {
            Self::Level(_) => Self::Level(value),
            Self::Line { through, .. } => Self::Line { through, slope: value },
            Self::Exponential { through, .. } => Self::Exponential { through, rate: value },
            Self::Swing { middle, .. } => Self::Swing { middle, amplitude: value },
            Self::Sinusoid { start, parts, .. } => Self::Sinusoid { frequency: value, start, parts },
        }
    }

    /// Its unbroken pieces between two times.
    pub fn pieces(&self, [from, to]: [f64; 2]) -> Vec<Vec<Sample>> {
        let trace = |steps: usize, value: &dyn Fn(f64) -> f64| {
            (0..=steps).map(|n| from + (to - from) * n as f64 / steps as f64).map(|t| [t, value(t)]).collect()
        };
        match *self {
            Self::Level(level) => vec![trace(1, &|_| level)],
            Self::Line { through: [t0, y0], slope } => vec![trace(POINTS, &|t| y0 + slope * (t - t0))],
            Self::Exponential { through: [t0, y0], rate } => vec![trace(POINTS, &|t| y0 * (rate * (t - t0)).exp())],
            Self::Swing { middle, amplitude } => {
                [-1.0, 1.0].map(|side| trace(1, &|_| middle + side * amplitude)).into()
            }
            Self::Sinusoid { frequency, .. } if frequency * (to - from) > MOST_CYCLES => Vec::new(),
            Self::Sinusoid { frequency, start, parts: [of_cosine, of_sine, middle] } => {
                let value = |t: f64| {
                    let (sin, cos) = (TAU * frequency * (t - start)).sin_cos();
                    of_cosine * cos + of_sine * sin + middle
                };
                vec![trace(POINTS + (POINTS_A_CYCLE * frequency * (to - from)) as usize, &value)]
            }
        }
    }
}
