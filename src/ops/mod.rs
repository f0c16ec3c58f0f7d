//! GPU operations that serve any solver.

mod bin;
mod fft;
mod field;
mod gates;
mod reading;
mod recorder;
mod streamlines;
#[cfg(test)]
mod tests;

pub use bin::Binner;
pub use fft::{Fft, roots_of_unity};
pub use field::{Field, FieldKind, GpuLattice, Handle, Lattice};
pub use gates::{Gate, GateSample, Gates, Uploaded};
pub use reading::{Destination, Moments, Reader, Reading, Summary, Weight};
pub use recorder::{Recorder, Recording};
pub use streamlines::Streamlines;
