//! Constants in SI units, from CODATA 2022.

pub const LIGHT_SPEED: f64 = 299_792_458.0;
pub const ELEMENTARY_CHARGE: f64 = 1.602_176_634e-19;
pub const ELECTRON_MASS: f64 = 9.109_383_713_9e-31;
pub const VACUUM_PERMITTIVITY: f64 = 8.854_187_818_8e-12;
pub const PROTON_MASS: f64 = 1.672_621_925_95e-27;
pub const ATOMIC_MASS: f64 = 1.660_539_068_92e-27;
pub const BOLTZMANN: f64 = 1.380_649e-23;
/// ħ.
pub const REDUCED_PLANCK: f64 = 6.626_070_15e-34 / std::f64::consts::TAU;
