//! A curve that a solver sums over time, such as a spectrum.

use glam::Vec4;

use crate::analysis::Sample;
use crate::ops::{Field, Reading};
use crate::units::Unit;

/// A ratio means nothing where its divisor is below this share of the largest one.
const FAINTEST: f64 = 1e-7;

/// What a monitor is plotted against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Across {
    Frequency,
    /// Its places are frequencies all the same.
    Wavelength,
    Angle,
    Polar,
    /// The bins of a histogram.
    Outcomes(Outcomes),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcomes {
    pub label: &'static str,
    pub unit: Unit,
    /// That of a bin.
    pub width: f64,
    /// Whether nothing lies between the places.
    pub is_discrete: bool,
    /// Whether it is what theory expects of them.
    pub is_forecast: bool,
}

#[derive(Clone)]
pub struct Monitor {
    /// A list with a value for each place. It bears the monitor's name and label.
    pub field: Field,
    /// Its dotted key.
    pub path: String,
    /// Frequencies, angles in degrees, or the middles of bins.
    pub places: Vec<f64>,
    pub across: Across,
    pub is_log: bool,
    pub is_hidden: bool,
    /// Whether a value is its field's `x` over its `y`, or `x` alone; either is multiplied by `factor`.
    pub is_ratio: bool,
    pub factor: f64,
    /// Whether it is a spectrum of separate lines.
    pub is_lines: bool,
    /// What it gives. Monitors of one family share a plot.
    pub family: &'static str,
    pub unit: Unit,
}

impl Monitor {
    pub fn name(&self) -> &str {
        &self.field.name
    }

    pub fn is_angular(&self) -> bool {
        matches!(self.across, Across::Angle | Across::Polar)
    }

    /// The heading of its places in a table.
    pub fn heading(&self) -> &'static str {
        match self.across {
            Across::Frequency | Across::Wavelength => "frequency",
            Across::Angle | Across::Polar => "angle",
            Across::Outcomes(_) => "outcome",
        }
    }

    pub fn reading(&self) -> Reading {
        let count = self.places.len() as u32;
        Reading::Line { from: glam::DVec3::ZERO, to: glam::DVec3::X * f64::from(count.max(1) - 1), count }
    }

    /// NaN where no light has come to take a ratio of.
    pub fn values(&self, slots: &[Vec4]) -> Vec<Sample> {
        let floor = (FAINTEST * slots.iter().map(|slot| f64::from(slot.y)).fold(0.0, f64::max)).max(1e-30);
        let value = |slot: &Vec4| match f64::from(slot.y) {
            _ if !self.is_ratio => f64::from(slot.x),
            divisor if divisor > floor => f64::from(slot.x) / divisor,
            _ => f64::NAN,
        };
        self.places.iter().zip(slots).map(|(place, slot)| [*place, self.factor * value(slot)]).collect()
    }
}
