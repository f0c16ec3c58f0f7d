//! The units that a condensate is shown in. |ψ|² is a density: of particles, or of one particle's probability.

use crate::solvers::Units;
use crate::units::{Dimension, UnitSystem};

pub fn all(system: &UnitSystem, axes: usize) -> Units {
    let mut units = Units::new(system);
    let energies = ["energy", "kinetic_energy", "potential_energy", "interaction_energy", "chemical_potential"];
    units.add(&energies, system.usual(Dimension::ENERGY));
    units.add(&["potential"], system.usual(Dimension::ENERGY));
    units.add(&["density", "exact", "hollows", "spacetime"], system.usual(Dimension::LENGTH.powi(-(axes as i32))));
    units.add(&["center_x", "center_y", "center_z"], system.usual(Dimension::LENGTH));
    units.add(&["vortex_x", "vortex_y", "vortex_z", "vortex_radius", "vortex_length"], system.usual(Dimension::LENGTH));
    units.add(&["angular_momentum"], system.unit("hbar").unwrap_or_default());
    units
}
