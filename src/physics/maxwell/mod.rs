//! Maxwell's equations on a Yee grid, in one to three dimensions, in units where c = ε₀ = μ₀ = 1.
//!
//! A [`Model`] holds the edges, materials and sources. Two sets of kernels step it: [`tiled`] takes several steps at
//! once, and [`nodal`] takes one, with a current from particles.

mod appearance;
mod beam;
mod charge;
mod cloud;
mod conductors;
mod crystal;
pub mod currents;
mod cut_cells;
pub mod dispersion;
mod enclosing;
mod enclosure;
mod geometry;
mod interior;
pub mod keys;
mod laser;
mod layered_wave;
mod material;
mod media;
mod model;
mod named;
pub mod nodal;
mod object;
mod pml;
mod pole;
mod signal;
mod source;
pub mod spectrum;
pub mod steady;
mod steady_currents;
mod strata;
pub mod tiled;
mod timing;
mod tools;
mod transfer_matrix;
mod waveguide;
mod yee;

pub use beam::GaussianBeam;
pub use charge::{Charge, Motion, USUAL_RADIUS};
pub use enclosing::enclosures;
pub use geometry::Geometry;
pub use material::{MOST_SOFTENING, Material};
pub use media::Media;
pub use model::Model;
pub use object::{Object, object_at};
pub use signal::Signal;
pub use source::{Kind, Source, Wave};
pub use timing::Timing;
pub use yee::{Component, Mode, VectorField, declare_grid};
