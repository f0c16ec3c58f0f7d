//! The units that light is shown in. The unit of length fixes all the others: time by c, and fields by mc²/e.

use super::fields::INTENSITY;
use super::light::Light;
use crate::physics::maxwell::{Kind, Source};
use crate::solvers::Units;
use crate::units::{Dimension, Unit, UnitSystem};

const ELECTRIC: &[&str] = &["ex", "ey", "ez", "e"];
const MAGNETIC: &[&str] = &["hx", "hy", "hz"];

pub fn units(light: &Light, system: &UnitSystem) -> Units {
    let mut units = Units::new(system);
    if !light.bunches.is_empty() {
        add_absolute(&mut units, system);
    } else if let Some(field) = incident_field(light) {
        // The equations are linear, so only ratios to what the source sends mean anything.
        units.add(ELECTRIC, Unit { symbol: "E₀", factor: field.recip() });
        units.add(MAGNETIC, Unit { symbol: "H₀", factor: field.recip() });
        units.add(&[INTENSITY], Unit { symbol: "I₀", factor: 2.0 / (field * field) });
    }
    units
}

/// The peak field of the strongest source that sends a wave of a stated amplitude. A point's amplitude is a current.
fn incident_field(Light { model, .. }: &Light) -> Option<f64> {
    let states_field = |source: &&Source| match &source.kind {
        Kind::Wave(_) => true,
        Kind::Current { extent, .. } => model.grid.axes == 2 && extent.length() > 0.0,
    };
    let amplitudes = model.sources.iter().filter(states_field).map(|source| source.amplitude.abs());
    amplitudes.max_by(f64::total_cmp).filter(|field| *field > 0.0)
}

fn add_absolute(units: &mut Units, system: &UnitSystem) {
    let energy = system.unit("keV").unwrap_or(Unit { symbol: "mc²", factor: 1.0 });
    units.add(&["electron", "electron_energy", "electron_max_energy"], energy);
    units.add(&["electron_x", "electron_y", "electron_z"], system.usual(Dimension::LENGTH));
    units.add(&["electron_vx", "electron_vy", "electron_vz"], system.usual(Dimension::SPEED));
    units.add(ELECTRIC, system.unit("V/m").map_or(Unit::NONE, |unit| system.suited(unit, 10.0)));
    units.add(MAGNETIC, system.usual(Dimension::FIELD_STRENGTH));
    units.add(&["b"], system.usual(Dimension::MAGNETIC_FIELD));
    units.add(&[INTENSITY, "poynting"], system.usual(Dimension::INTENSITY));
    units.add(&["energy_density"], system.unit("J/m^3").unwrap_or_default());
}
