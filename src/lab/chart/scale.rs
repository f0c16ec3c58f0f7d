//! From values to places along an axis.

use egui::{Rangef, remap};

use crate::analysis::extent;
use crate::figure::round_values;

pub struct Scale {
    range: [f64; 2],
    is_logarithmic: bool,
}

fn extremes(values: impl Iterator<Item = f64>) -> Option<[f64; 2]> {
    extent(values.filter(|value| value.is_finite() && *value > 0.0))
}

impl Scale {
    /// From zero.
    pub fn linear(values: impl Iterator<Item = f64>) -> Option<Self> {
        extremes(values).map(|[_, most]| Self { range: [0.0, most], is_logarithmic: false })
    }

    /// With so many decades to spare below the values and above them, and never less than one in all.
    pub fn logarithmic(values: impl Iterator<Item = f64>, spare: [f64; 2]) -> Option<Self> {
        let [low, high] = extremes(values)?.map(f64::log10);
        let short = (1.0 - (high - low)).max(0.0) / 2.0;
        Some(Self { range: [low - spare[0].max(short), high + spare[1].max(short)], is_logarithmic: true })
    }

    pub fn place(&self, value: f64, along: Rangef) -> f32 {
        let value = if self.is_logarithmic { value.log10().max(self.range[0]) } else { value };
        remap(value, self.range[0]..=self.range[1], along.min.into()..=along.max.into()) as f32
    }

    /// Round values, no more than about `most`.
    pub fn ticks(&self, most: f32) -> Vec<f64> {
        let [low, high] = self.range;
        let rough = (high - low) / f64::from(most).max(2.0);
        if !self.is_logarithmic {
            return round_values(self.range, rough).1.collect();
        }
        let within: &[f64] = if rough <= 0.25 || high - low < 1.8 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let decades = (low.floor() as i32..=high as i32).filter(|decade| decade % rough.ceil() as i32 == 0);
        let ticks = decades.flat_map(|decade| within.iter().map(move |factor| factor * 10f64.powi(decade)));
        ticks.filter(|tick| (low..=high).contains(&tick.log10())).collect()
    }
}
