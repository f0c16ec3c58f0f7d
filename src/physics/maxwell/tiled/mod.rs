//! The kernels that are tuned for speed: tiles in 2D and marching sheets in 3D, which take several steps at once.

mod coefficients;
mod constitutive;
mod deposit;
mod incident;
mod initial;
mod matter;
mod scheme;
mod shader;
mod stepper;
mod storage;
mod tables;
mod tape;
mod tiling;

pub use deposit::{Deposit, deposit_shader};
pub use initial::{start, starting_shaders};
pub use matter::Matter;
pub use scheme::{Scheme, shaders};
pub use shader::{shader, vacuum_shader};
pub use stepper::Stepper;
pub use storage::{Slab, Storage};
pub use tape::{Claims, Layout};
pub use tiling::Tiling;
