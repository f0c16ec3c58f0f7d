//! Benchmarks, and five experiments that race a CPU, plain GPU kernels and Fieldscope's own solvers.
//!
//! The slower methods live here, away from the fast path.

pub mod bench;
mod binning;
mod chart;
mod contestant;
mod experiment;
mod fdtd;
mod fracture;
mod nlse;
mod output;
mod pic;
mod report;
mod runner;
mod running;
mod stream;
#[cfg(test)]
mod tests;

use crate::error::{Error, Result};
use crate::text::suggestion;
pub use chart::show_charts;
pub use experiment::Experiment;
pub use report::Report;
pub use running::Running;

/// What an experiment may take, unless it is told otherwise.
pub const USUAL_SECONDS: f64 = 60.0;

pub static EXPERIMENTS: [Experiment; 5] =
    [fdtd::EXPERIMENT, pic::EXPERIMENT, binning::EXPERIMENT, nlse::EXPERIMENT, fracture::EXPERIMENT];

impl Experiment {
    pub fn find(name: &str) -> Result<&'static Self> {
        EXPERIMENTS.iter().find(|experiment| experiment.name.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let hint = suggestion(name, EXPERIMENTS.iter().map(|experiment| experiment.name));
            Error::input(format!("unknown experiment \"{name}\"{hint}"))
        })
    }
}
