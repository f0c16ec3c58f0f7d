//! The state on the GPU, and the kernels that advance it.

pub mod edges;
pub mod equation;
pub mod march;
pub mod painter;
mod potential;
pub mod saving;
pub mod stages;
pub mod state;
pub mod tiles;

pub use potential::Potential;
