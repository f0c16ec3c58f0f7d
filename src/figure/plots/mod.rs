//! The probes' plots, with fits and theory: as data, for files, and drawn.

mod curves;
mod draw;
mod polar;
mod spectra;
mod stacks;
#[cfg(test)]
mod tests;

use crate::analysis::Sample;
use crate::scene::common::probe::PlotKind;
use crate::simulation::{Measurement, Setup, Simulation};
pub use curves::{all, whole};
pub use draw::Chart;
pub use stacks::{Stack, stacks};

/// One of the runs whose plots lie over each other.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub simulation: &'a Simulation,
    pub measurements: &'a [Measurement],
}

/// All numbers are in the units that the labels state.
#[derive(Clone, Debug, Default)]
pub struct Plot {
    /// That of its first probe, or of its measure.
    pub name: String,
    /// What is plotted upward.
    pub title: String,
    pub x_label: String,
    /// Whether it is drawn on a log scale. The points hold the values themselves.
    pub is_log: bool,
    /// Whether its points are an angle in degrees and a radius.
    pub is_polar: bool,
    /// Whether its samples are those of separate spectral lines, with nothing known between them.
    pub is_dotted: bool,
    /// Whether its samples are the outline of a histogram.
    pub is_filled: bool,
    /// Whether only whole numbers mean anything along its horizontal axis.
    pub is_discrete: bool,
    /// Whether it is of the run as it stands, and so needs none of the history.
    pub is_whole: bool,
    /// The horizontal and the vertical range, unless the samples decide.
    pub ranges: [Option<[f64; 2]>; 2],
    /// Whether a measure will lay its fit over it.
    pub is_fitted: bool,
    pub curves: Vec<Curve>,
    /// The stretches of time that measures fit.
    pub windows: Vec<[f64; 2]>,
}

#[derive(Clone, Debug)]
pub struct Curve {
    /// The pieces of one curve share it.
    pub label: String,
    pub origin: Origin,
    /// Which of the plot's probes, or of its curves from theory.
    pub order: usize,
    pub points: Vec<Sample>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Samples,
    Fit,
    Theory,
}

pub fn has_content(setup: &Setup) -> bool {
    !setup.measures.is_empty()
        || setup.probes.iter().any(|probe| probe.plot != PlotKind::Hidden)
        || setup.plan.monitors.iter().any(|own| !own.is_hidden)
}
