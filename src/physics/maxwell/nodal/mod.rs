//! The kernels that take one node each, with E and B at the same time for particles to feel.

mod battery;
mod cell;
mod convolution;
mod drives;
mod electrostatics;
mod exterior;
mod initial;
mod magnets;
mod medium;
mod stages;
mod stepper;

pub use battery::Battery;
pub use cell::{CELL_GROUP, Cell, Mesh, QUANTITIES, Quantity, declare};
pub use convolution::Convolution;
pub use drives::Drives;
pub use electrostatics::Electrostatics;
pub use exterior::Exterior;
pub use initial::{field_of_charge, initial_fields};
pub use magnets::magnetic_field;
pub use medium::{METAL, Medium, Rows, SOLID};
pub use stages::Stages;
pub use stepper::{Stepper, shaders};
