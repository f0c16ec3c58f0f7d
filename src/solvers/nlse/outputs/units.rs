//! The units that a condensate is shown in. |ψ|² is a density: of particles, or of one particle's probability.

use crate::formula::COORDINATES;
use crate::solvers::Units;
use crate::solvers::nlse::model::{Model, SUFFIXES};
use crate::units::{Dimension, UnitSystem};

pub fn all(system: &UnitSystem, model: &Model) -> Units {
    let mut units = Units::new(system);
    let mut add = |names: &[&str], unit| {
        for suffix in &SUFFIXES[..model.components().count()] {
            names.iter().for_each(|name| units.add(&[&format!("{name}{suffix}")], unit));
        }
    };
    let density = system.usual(Dimension::LENGTH.powi(-(model.grid.axes as i32)));
    let action = system.unit("hbar").unwrap_or_default();
    let energies = ["energy", "kinetic_energy", "potential_energy", "interaction_energy", "chemical_potential"];
    add(&energies, system.usual(Dimension::ENERGY));
    add(&["potential", "total_energy"], system.usual(Dimension::ENERGY));
    add(&["density", "total_density", "exact", "hollows", "spacetime"], density);
    add(&["vortex_radius", "vortex_length"], system.usual(Dimension::LENGTH));
    add(&["angular_momentum"], action);
    for x in &COORDINATES[..3] {
        let [center, vortex, spread, classical] =
            ["center", "vortex", "spread", "classical"].map(|stem| format!("{stem}_{x}"));
        add(&[&center, &vortex, &spread, &classical], system.usual(Dimension::LENGTH));
        add(&[&format!("uncertainty_{x}")], action);
        add(&[&format!("spin_density_{x}")], density);
    }
    units
}
