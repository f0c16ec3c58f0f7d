//! Files made from a run.

mod picture;
mod table;

pub use picture::{Picture, PictureOptions};
pub use table::ProbeTable;
