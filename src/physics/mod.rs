//! What more than one solver needs of the physics.

pub mod raster;
