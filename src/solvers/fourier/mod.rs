//! Monitors: running Fourier transforms of the fields on a surface, and the spectra and far fields that follow from them.

mod definition;
mod frequencies;
pub mod keys;
mod outputs;
mod sums;
mod surface;

pub use definition::Monitor;
pub use frequencies::is_steady;
pub use outputs::{Output, declared, lobes, marks};
pub use sums::{Sums, shaders};
