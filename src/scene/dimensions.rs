//! The dimension that each key takes, and the unit in which it is shown.

use std::f64::consts::TAU;

use toml_edit::Value as Toml;

use super::schema::{ANY_UNIT, Param};
use super::settings::{Settings, Slot, Table, Value};
use crate::formula::{Formula, Quantity, Scope};
use crate::units::{Dimension, Si, Turn, Unit, UnitSystem};

/// The `unit` of a temperature, which is stored over its species' rest energy.
const OWN_ENERGY: &str = "own mc²";

impl Param {
    /// `None` if it takes any.
    pub fn dimension(&self) -> Option<Dimension> {
        Some(match self.unit {
            ANY_UNIT => return None,
            "length" => Dimension::LENGTH,
            "time" | "time a second" => Dimension::TIME,
            "1/length" => Dimension::WAVE_NUMBER,
            "1/time" | "radians/time" | "cycles per unit time" => Dimension::FREQUENCY,
            "length/time" | "c" => Dimension::SPEED,
            "mc" => Dimension::MOMENTUM,
            "energy" | "mc²" | OWN_ENERGY => Dimension::ENERGY,
            "mass" => Dimension::MASS,
            "charge" => Dimension::CHARGE,
            "voltage" => Dimension::VOLTAGE,
            "current" => Dimension::CURRENT,
            "density" => Dimension::DENSITY,
            "electric field" => Dimension::ELECTRIC_FIELD,
            "magnetic field" => Dimension::MAGNETIC_FIELD,
            "field strength" => Dimension::FIELD_STRENGTH,
            "current density" => Dimension::CURRENT_DENSITY,
            "conductivity" => Dimension::CONDUCTIVITY,
            _ => Dimension::NONE,
        })
    }

    fn turn(&self) -> Option<Turn> {
        match self.unit {
            "radians/time" => Some(Turn::Radians),
            "cycles per unit time" => Some(Turn::Cycles),
            _ => None,
        }
    }

    /// What a value in a unit that counts `turn` is multiplied by, besides the unit's size. `table` is its own.
    fn conversion(&self, turn: Option<Turn>, table: &Table) -> f64 {
        match (turn, self.turn()) {
            (Some(Turn::Cycles), Some(Turn::Radians)) => TAU,
            (Some(Turn::Radians), Some(Turn::Cycles)) => TAU.recip(),
            _ if self.unit == OWN_ENERGY => table.get("mass").and_then(Value::number).map_or(1.0, f64::recip),
            _ => 1.0,
        }
    }

    /// Refuses a text of the wrong dimension, and gives the factor that its value needs.
    pub(super) fn check_dimension(&self, text: &str, scope: &Scope, table: &Table) -> Result<f64, String> {
        let found = scope.dimension_of(text)?;
        let Some(wanted) = self.dimension().filter(|_| found.has_units) else { return Ok(1.0) };
        if let Some(given) = found.sure().filter(|given| *given != wanted) {
            let example = wanted.example().filter(|_| wanted != Dimension::NONE);
            let example = example.map(|example| format!(", such as \"{example}\"")).unwrap_or_default();
            return Err(format!("\"{text}\" is {given}, but this takes {wanted}{example}"));
        }
        let is_mixed = found.turn.zip(self.turn()).is_some_and(|(given, wanted)| given != wanted);
        match (is_mixed && Quantity::parse(text).is_none(), self.turn()) {
            (true, Some(Turn::Radians)) => Err(format!("is angular, and \"{text}\" is in hertz: write 2*pi*({text})")),
            (true, _) => Err(format!("counts cycles, and \"{text}\" is angular: write ({text})/(2*pi)")),
            _ => Ok(self.conversion(found.turn, table)),
        }
    }
}

impl Settings {
    /// What the solver's units are in SI, as far as the scene says.
    pub fn units(&self) -> &UnitSystem {
        &self.scope.units
    }

    /// The unit in which a variable is shown.
    pub fn unit_of(&self, variable: &str) -> Unit {
        self.variable_units.iter().find(|(name, _)| name == variable).map_or(Unit::NONE, |(_, unit)| *unit)
    }

    /// The unit in which a key's numbers are shown and edited: the one that it is written in, or else the usual one.
    pub fn unit_for(&self, table: &Table, slot: &Slot) -> Unit {
        let param = slot.param.main_key().unwrap_or(slot.param);
        let is_scale = table.path == super::scale::KEY;
        let units = if is_scale { &UnitSystem::SI } else { self.units() };
        let written = slot.written.as_ref().and_then(first_quantity);
        let unit = match (written.and_then(|own| units.unit(&own.symbol).ok()), param.dimension(), param.turn()) {
            (Some(unit), ..) => unit,
            (_, Some(dimension), _) if is_scale => super::scale::usual_unit(dimension),
            (_, _, Some(Turn::Cycles)) => units.hertz(),
            (_, _, Some(Turn::Radians)) => units.angular(),
            (_, Some(dimension), _) => units.usual(dimension),
            _ => Unit::NONE,
        };
        // A variable may have taken the unit's name.
        let is_free = |_: &Si| Formula::parse(&format!("1 {}", unit.symbol), &self.scope).is_ok();
        let Some(si) = Si::parse(unit.symbol).filter(|si| is_scale || is_free(si)) else { return Unit::NONE };
        Unit { factor: unit.factor / param.conversion(si.turn, table), ..unit }
    }
}

fn first_quantity(toml: &Toml) -> Option<Quantity> {
    match toml.as_array() {
        Some(list) => list.iter().find_map(first_quantity),
        None => Quantity::parse(toml.as_str()?),
    }
}
