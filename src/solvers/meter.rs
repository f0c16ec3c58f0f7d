//! An instrument that stands on the picture with its readings beside it. Each reading is sampled as a probe is.

use glam::DVec3;

use super::{Total, Unit};

#[derive(Clone)]
pub struct Meter {
    /// Its key in the scene, and all that its readings depend on.
    pub path: String,
    pub setting: String,
    pub form: MeterForm,
    pub readouts: Vec<Readout>,
    pub is_plotted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MeterForm {
    /// A circle, or a sphere.
    Surface { center: DVec3, radius: f64 },
    /// A circle that runs anticlockwise round an axis.
    Loop { center: DVec3, radius: f64, axis: usize },
    /// From the black lead to the red one.
    Leads([DVec3; 2]),
    /// An arrow for the readouts that follow the first. It has the usual length when the first reads `usual`.
    Force { at: DVec3, usual: f64 },
}

#[derive(Clone)]
pub struct Readout {
    pub total: Total,
    /// What the caption calls it. With none, it is left out of that.
    pub symbol: &'static str,
    pub unit: Unit,
    /// The caption gives no digits finer than this, which are rounding.
    pub resolution: f64,
}
