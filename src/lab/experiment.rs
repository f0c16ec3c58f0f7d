//! What each experiment states of itself.

use super::report::{Chart, Report};
use super::runner::Runner;
use crate::error::Result;

/// One study's comparison.
pub struct Experiment {
    pub name: &'static str,
    pub title: &'static str,
    /// What is raced against what.
    pub summary: &'static str,
    /// Whose figures stand beside the measured ones.
    pub study: &'static str,
    /// Its charts, holding only those figures.
    pub(super) charts: fn() -> Vec<Chart>,
    pub(super) run: fn(&mut Runner<'_>) -> Result<()>,
}

impl Experiment {
    /// The report before anything is measured.
    pub fn blank_report(&self) -> Report {
        Report { charts: (self.charts)(), ..Report::default() }
    }
}
