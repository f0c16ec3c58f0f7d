//! The units that light is shown in. The unit of length fixes all the others: time by c, and fields by mc²/e.

use super::averages::{color, intensity};
use super::light::Light;
use super::sizes::Sizes;
use crate::solvers::Units;
use crate::units::{Dimension, Unit, UnitSystem};

const ELECTRIC: &[&str] = &["ex", "ey", "ez", "e", "amplitude"];
const MAGNETIC: &[&str] = &["hx", "hy", "hz"];

pub fn units(light: &Light, system: &UnitSystem, has_meters: bool) -> Units {
    let mut units = Units::new(system);
    if !light.bunches.is_empty() {
        add_absolute(&mut units, system);
    } else if light.model.has_steady_field() || has_meters {
        Sizes::of(&light.model).add_units(&mut units, system, &light.model);
    } else if let Some(field) = light.incident_field() {
        // The equations are linear, so only ratios to what the source sends mean anything.
        units.add(ELECTRIC, Unit { symbol: "E₀", factor: field.recip() });
        units.add(MAGNETIC, Unit { symbol: "H₀", factor: field.recip() });
        units.add(&[intensity::NAME, color::NAME], Unit { symbol: "I₀", factor: 2.0 / (field * field) });
    }
    units
}

fn add_absolute(units: &mut Units, system: &UnitSystem) {
    let energy = system.unit("keV").unwrap_or(Unit { symbol: "mc²", factor: 1.0 });
    units.add(&["electron", "electron_energy", "electron_max_energy"], energy);
    units.add(&["electron_x", "electron_y", "electron_z"], system.usual(Dimension::LENGTH));
    units.add(&["electron_vx", "electron_vy", "electron_vz"], system.usual(Dimension::SPEED));
    units.add(ELECTRIC, system.unit("V/m").map_or(Unit::NONE, |unit| system.suited(unit, 10.0)));
    units.add(MAGNETIC, system.usual(Dimension::FIELD_STRENGTH));
    units.add(&["b"], system.usual(Dimension::MAGNETIC_FIELD));
    units.add(&[intensity::NAME, "poynting", "mean_poynting"], system.usual(Dimension::INTENSITY));
    units.add(&["energy_density"], system.unit("J/m^3").unwrap_or_default());
}
