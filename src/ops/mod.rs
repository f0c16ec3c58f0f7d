//! GPU operations that serve any solver.

mod bin;
mod field;
mod reading;
#[cfg(test)]
mod tests;

pub use bin::Binner;
pub use field::{Field, FieldKind, GpuLattice, Lattice};
pub use reading::{Reader, Reading, Summary, Weight};
