//! Maxwell's equations on a Yee grid, in one to three dimensions, in units where c = ε₀ = μ₀ = 1.
//!
//! A [`Model`] holds the edges, materials and sources. Two sets of kernels step it: [`tiled`] takes several steps at
//! once, and [`nodal`] takes one, with a current from particles.

mod appearance;
mod beam;
mod conductors;
pub mod currents;
pub mod keys;
mod laser;
mod material;
mod media;
mod model;
pub mod nodal;
mod pml;
mod signal;
mod source;
pub mod tiled;
mod timing;
mod tools;
mod yee;

pub use beam::GaussianBeam;
pub use material::{Object, object_at};
pub use media::Media;
pub use model::Model;
pub use source::{Kind, Source, Wave};
pub use timing::Timing;
pub use yee::{Component, Mode, VectorField, declare_grid};
