//! The kernels that are tuned for speed: tiles in 2D and marching sheets in 3D, which take several steps at once.

mod initial;
mod stepper;
mod storage;
mod tables;
mod tape;
mod tiling;

pub use initial::{start, starting_shaders};
pub use stepper::{Scheme, Stepper, shader, shaders, vacuum_shader};
pub use storage::{Slab, Storage};
pub use tape::{Claims, Layout};
pub use tiling::Tiling;
