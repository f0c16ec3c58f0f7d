//! The kernels that are tuned for speed: tiles that take several steps at once in 2D, and marching sheets in 3D.

mod initial;
mod stepper;
mod storage;
mod tables;

pub use initial::initial_field;
pub use stepper::{Scheme, Stepper, shader, shaders, vacuum_shader};
pub use storage::{HALO, Slab, Storage};
