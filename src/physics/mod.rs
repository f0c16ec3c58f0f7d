//! The physics that solvers share.

pub mod bisection;
pub mod images;
pub mod maxwell;
pub mod particles;
pub mod poisson;
pub mod profile;
pub mod quadrature;
pub mod raster;
pub mod sampling;
pub mod wavenumber;
