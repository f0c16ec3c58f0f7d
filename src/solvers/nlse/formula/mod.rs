//! A scene's formulas on the nodes: their values, their means over rough cells, and bounds on what they will do.

mod blocks;
pub mod forecast;
pub mod means;
mod sampled;

pub use sampled::{LARGEST_PSI, SceneFormula, extremes, stride_for};
