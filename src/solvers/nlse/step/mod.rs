//! The state on the GPU, and the kernels that advance it.

pub mod edges;
pub mod equation;
pub mod painter;
mod potential;
pub mod stages;
pub mod state;
pub mod tiles;

pub use potential::Potential;
