//! GPU operations that serve any solver.

mod field;
mod reading;
#[cfg(test)]
mod tests;

pub use field::{Field, FieldKind, GpuLattice, Lattice};
pub use reading::{Reader, Reading, Summary, Weight};
