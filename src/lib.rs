//! Live physics on the GPU: light, plasma, condensates and fracture.
//!
//! A [`Scene`] is a TOML file. A [`Simulation`] runs one on a [`Gpu`], and a [`Snapshot`] holds its whole state.
//! `examples/headless.rs` puts them together. A [`Viewer`] plays a scene inside another egui program.

#![warn(missing_docs)]

// A module imports only from those in its own group and below.
mod app;
mod cli;

mod export;
mod lab;

mod figure;

mod simulation;
mod snapshot;

mod render;

mod solvers;

mod analysis;
mod ops;

mod gpu;
mod scene;

mod error;
mod files;
mod formula;
mod text;

#[cfg(test)]
mod gallery_tests;
#[cfg(test)]
mod testing;

pub use cli::main;
pub use error::Error;
pub use figure::Viewer;
pub use gpu::Gpu;
pub use scene::Scene;
pub use simulation::{Measurement, Simulation};
pub use snapshot::Snapshot;
