//! The kernels that take one node each, on a line or a plane, with E and B at the same time for particles to feel.

mod cell;
mod exterior;
mod initial;
mod stepper;

pub use cell::{CELL_GROUP, Cell, Mesh, QUANTITIES, Quantity, declare};
pub use exterior::Exterior;
pub use initial::initial_fields;
pub use stepper::{Stepper, shaders};
