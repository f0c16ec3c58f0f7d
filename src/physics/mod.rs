//! What more than one solver needs of the physics.

pub mod quadrature;
pub mod raster;
pub mod wavenumber;
