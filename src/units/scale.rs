//! What a solver's own units are in SI, and which real unit suits each dimension.

use super::constants::*;
use super::dimension::Dimension;
use super::names::{self, PREFIXES, Si, unknown_unit};
use super::shown::Unit;

/// With ε₀ = 1 these count all the electrons in a unit volume, where charge and mass are those of one.
const COLLECTIVE: [Dimension; 9] = [
    Dimension::CURRENT,
    Dimension::PERMITTIVITY,
    Dimension::DENSITY,
    Dimension::CHARGE_DENSITY,
    Dimension::CURRENT_DENSITY,
    Dimension::FIELD_STRENGTH,
    Dimension::INTENSITY,
    Dimension::PRESSURE,
    Dimension::CONDUCTIVITY,
];

/// The sizes in SI of a solver's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnitSystem {
    /// Of length, mass, time and current, as far as the scene fixes them.
    bases: [Option<f64>; 4],
    /// In a unit volume, at the density 1. Only where c = ε₀ = 1.
    electrons: Option<f64>,
    /// Ends the message about a unit that it cannot convert.
    lack: &'static str,
}

impl Default for UnitSystem {
    fn default() -> Self {
        Self::unscaled("cannot be used here, where numbers have no units")
    }
}

impl UnitSystem {
    pub const SI: Self = Self { bases: [Some(1.0); 4], electrons: None, lack: "" };

    pub const fn unscaled(lack: &'static str) -> Self {
        Self { bases: [None; 4], electrons: None, lack }
    }

    /// c = ε₀ = 1, and an electron has charge −1 and mass 1.
    pub fn electromagnetic(metres: f64) -> Self {
        let seconds = metres / LIGHT_SPEED;
        let electrons = VACUUM_PERMITTIVITY * ELECTRON_MASS * (LIGHT_SPEED / ELEMENTARY_CHARGE).powi(2) * metres;
        let bases = [metres, ELECTRON_MASS, seconds, ELEMENTARY_CHARGE / seconds].map(Some);
        Self { bases, electrons: Some(electrons), lack: "" }
    }

    /// The same fields, but charge and mass are those of the electrons that make them, so that every formula holds.
    pub fn macroscopic(metres: f64) -> Self {
        let Self { bases: [length, mass, time, current], electrons, lack } = Self::electromagnetic(metres);
        let of_all = |unit: Option<f64>| Some(unit? * electrons?);
        Self { bases: [length, of_all(mass), time, of_all(current)], electrons: Some(1.0), lack }
    }

    /// As `electromagnetic`, with lengths in the skin depth c/ωp of so many electrons in a cubic metre.
    pub fn plasma(density: f64) -> Self {
        let plasma_frequency = ELEMENTARY_CHARGE * (density / (VACUUM_PERMITTIVITY * ELECTRON_MASS)).sqrt();
        Self::electromagnetic(LIGHT_SPEED / plasma_frequency)
    }

    /// ħ = 1, with this unit of mass if there is one. The unit of charge is then e.
    pub fn quantum(metres: f64, kilograms: Option<f64>) -> Self {
        let seconds = kilograms.map(|mass| mass * metres * metres / REDUCED_PLANCK);
        let bases = [Some(metres), kilograms, seconds, seconds.map(|seconds| ELEMENTARY_CHARGE / seconds)];
        Self {
            bases,
            electrons: None,
            lack: "needs the particle's mass: add mass = \"electron\", or the like, to [scale]",
        }
    }

    /// The solver's unit of this dimension, in SI.
    pub fn size_of(&self, dimension: Dimension) -> Option<f64> {
        let used = self.bases.iter().zip(dimension.0).filter(|(_, power)| *power != 0);
        let size: Option<f64> = used.map(|(base, power)| Some((*base)?.powi(power))).product();
        if dimension == Dimension::PERMEABILITY {
            return Some(size? / self.electrons.unwrap_or(1.0));
        }
        Some(size? * self.electrons.filter(|_| COLLECTIVE.contains(&dimension)).unwrap_or(1.0))
    }

    /// The unit with this symbol.
    pub fn unit(&self, symbol: &str) -> Result<Unit, String> {
        let si = Si::parse(symbol).ok_or_else(|| unknown_unit(symbol))?;
        let size = self.size_of(si.dimension).ok_or_else(|| format!("the unit \"{symbol}\" {}", self.lack))?;
        let symbol = if symbol.starts_with('/') { format!("1{symbol}") } else { symbol.to_owned() };
        Ok(Unit::new(&names::typeset(&symbol), size / si.size))
    }

    /// The unit itself if `value` reads well in it, and otherwise with the prefix that puts it between 1 and 1000.
    pub fn suited(&self, unit: Unit, value: f64) -> Unit {
        let reads_well = value == 0.0 || (0.1..1e4).contains(&(1.001 * value.abs() * unit.factor));
        if reads_well { unit } else { self.prefixed(unit.symbol, value).unwrap_or(unit) }
    }

    /// With the largest prefix under which `value` is about 1 or more.
    fn prefixed(&self, symbol: &str, value: f64) -> Option<Unit> {
        let base = names::unprefixed(symbol)?;
        let shown = 1.001 * value.abs() * self.unit(&base).ok()?.factor;
        let fitting = PREFIXES.iter().chain(&[("", 1.0)]).filter(|(_, size)| (1.0..1e3).contains(&(shown / size)));
        self.unit(&format!("{}{base}", fitting.map(|(prefix, _)| prefix).next()?)).ok()
    }

    /// The unit for axes and readouts, which hold up to some tens of the solver's. It is none without a scale.
    pub fn usual(&self, dimension: Dimension) -> Unit {
        self.find_usual(dimension).unwrap_or_default()
    }

    fn find_usual(&self, dimension: Dimension) -> Option<Unit> {
        let named = |symbol: &str| self.unit(symbol).ok();
        let prefixed = |symbol: &str, value: f64| self.prefixed(symbol, value).or_else(|| named(symbol));
        let is_relativistic = self.electrons.is_some();
        match dimension {
            Dimension::NONE => None,
            Dimension::LENGTH => prefixed("m", 10.0),
            Dimension::TIME => prefixed("s", 10.0),
            Dimension::FREQUENCY => named(&format!("{}^-1", self.find_usual(Dimension::TIME)?.symbol)),
            Dimension::SPEED if is_relativistic => named("c"),
            Dimension::SPEED => prefixed("m/s", 1.0),
            Dimension::MOMENTUM if is_relativistic => named("MeV/c"),
            Dimension::ENERGY if is_relativistic => named("keV"),
            // Cold atoms' energies are given as temperatures.
            Dimension::ENERGY if named("µeV")?.factor < 1.0 => prefixed("K", 1.0),
            Dimension::ENERGY => prefixed("eV", 10.0),
            Dimension::MASS if is_relativistic => None,
            Dimension::CHARGE => None,
            Dimension::DENSITY if is_relativistic => named("cm^-3"),
            Dimension::VOLTAGE => named("V"),
            Dimension::CURRENT => named("A"),
            Dimension::ELECTRIC_FIELD => prefixed("V/m", 1.0),
            Dimension::MAGNETIC_FIELD => prefixed("T", 1.0),
            Dimension::FIELD_STRENGTH => prefixed("A/m", 1.0),
            Dimension::CHARGE_DENSITY => prefixed("C/m^3", 1.0),
            Dimension::CURRENT_DENSITY => prefixed("A/m^2", 1.0),
            Dimension::CONDUCTIVITY => prefixed("S/m", 1.0),
            Dimension::PRESSURE => prefixed("Pa", 1.0),
            Dimension::INTENSITY => named("W/cm^2"),
            Dimension([power, 0, 0, 0]) => named(&format!("{}^{power}", self.find_usual(Dimension::LENGTH)?.symbol)),
            _ => named(&dimension.base_units()),
        }
    }

    /// For cycles in a unit of time. Light's are read in terahertz, however many.
    pub fn hertz(&self) -> Unit {
        let terahertz = self.unit("THz").ok().filter(|unit| unit.factor >= 1.0);
        terahertz.or_else(|| self.prefixed("Hz", 1.0)).unwrap_or_default()
    }

    /// For radians in a unit of time.
    pub fn angular(&self) -> Unit {
        self.unit(&format!("rad/{}", self.usual(Dimension::TIME).symbol)).unwrap_or_default()
    }
}
