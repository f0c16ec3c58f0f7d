//! Dimensions, and what they are called.

use std::fmt;
use std::ops::{Div, Mul};

use itertools::Itertools;

/// Powers of length, mass, time and current. A temperature counts as the energy kT.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimension(pub [i32; 4]);

impl Dimension {
    pub const NONE: Self = Self([0, 0, 0, 0]);
    pub const LENGTH: Self = Self([1, 0, 0, 0]);
    pub const MASS: Self = Self([0, 1, 0, 0]);
    pub const TIME: Self = Self([0, 0, 1, 0]);
    pub const CURRENT: Self = Self([0, 0, 0, 1]);
    pub const FREQUENCY: Self = Self([0, 0, -1, 0]);
    pub const WAVE_NUMBER: Self = Self([-1, 0, 0, 0]);
    pub const DENSITY: Self = Self([-3, 0, 0, 0]);
    pub const SPEED: Self = Self([1, 0, -1, 0]);
    pub const MOMENTUM: Self = Self([1, 1, -1, 0]);
    pub const ENERGY: Self = Self([2, 1, -2, 0]);
    pub const ACTION: Self = Self([2, 1, -1, 0]);
    pub const POWER: Self = Self([2, 1, -3, 0]);
    pub const PRESSURE: Self = Self([-1, 1, -2, 0]);
    pub const INTENSITY: Self = Self([0, 1, -3, 0]);
    pub const CHARGE: Self = Self([0, 0, 1, 1]);
    pub const VOLTAGE: Self = Self([2, 1, -3, -1]);
    pub const ELECTRIC_FIELD: Self = Self([1, 1, -3, -1]);
    pub const MAGNETIC_FIELD: Self = Self([0, 1, -2, -1]);
    pub const FIELD_STRENGTH: Self = Self([-1, 0, 0, 1]);
    pub const CHARGE_DENSITY: Self = Self([-3, 0, 1, 1]);
    pub const CURRENT_DENSITY: Self = Self([-2, 0, 0, 1]);
    pub const CAPACITANCE: Self = Self([-2, -1, 4, 2]);
    pub const FORCE: Self = Self([1, 1, -2, 0]);
    pub const PERMITTIVITY: Self = Self([-3, -1, 4, 2]);
    pub const PERMEABILITY: Self = Self([1, 1, -2, -2]);
    pub const CONDUCTANCE: Self = Self([-2, -1, 3, 2]);
    pub const CONDUCTIVITY: Self = Self([-3, -1, 3, 2]);

    /// Each with its name, and a value as it would be typed.
    const NAMED: &[(Self, &str, &str)] = &[
        (Self::NONE, "a plain number", "1.5"),
        (Self::LENGTH, "a length", "633 nm"),
        (Self::MASS, "a mass", "87 u"),
        (Self::TIME, "a time", "200 fs"),
        (Self::CURRENT, "a current", "1 A"),
        (Self::FREQUENCY, "a frequency", "2.4 GHz"),
        (Self::WAVE_NUMBER, "an inverse length", "5 nm^-1"),
        (Self::DENSITY, "a density", "1e18 cm^-3"),
        (Self::SPEED, "a speed", "3 km/s"),
        (Self::MOMENTUM, "a momentum", "1 MeV/c"),
        (Self::ENERGY, "an energy", "1.5 eV"),
        (Self::ACTION, "an action", "1 hbar"),
        (Self::POWER, "a power", "1 mW"),
        (Self::PRESSURE, "a pressure", "1 Pa"),
        (Self::INTENSITY, "an intensity", "1e18 W/cm^2"),
        (Self::CHARGE, "a charge", "-1 q_e"),
        (Self([-1, 0, 1, 1]), "a charge per length", "1 nC/m"),
        (Self::CAPACITANCE, "a capacitance", "10 pF"),
        (Self::FORCE, "a force", "1 mN"),
        (Self::VOLTAGE, "a voltage", "5 V"),
        (Self::ELECTRIC_FIELD, "an electric field", "1 GV/m"),
        (Self::MAGNETIC_FIELD, "a magnetic field", "0.1 T"),
        (Self::FIELD_STRENGTH, "a magnetic field strength", "1 kA/m"),
        (Self::CHARGE_DENSITY, "a charge density", "1 C/m^3"),
        (Self::CURRENT_DENSITY, "a current density", "1 A/m^2"),
        (Self::CONDUCTIVITY, "a conductivity", "4 S/m"),
    ];

    pub fn powi(self, power: i32) -> Self {
        Self(self.0.map(|own| own.saturating_mul(power)))
    }

    pub fn example(self) -> Option<&'static str> {
        Self::NAMED.iter().find(|(known, ..)| *known == self).map(|(.., example)| *example)
    }

    /// In SI's base units, such as `m^2 s^-1`.
    pub fn base_units(self) -> String {
        let powers = ["m", "kg", "s", "A"].into_iter().zip(self.0).filter(|(_, power)| *power != 0);
        powers.map(|(base, power)| if power == 1 { base.to_owned() } else { format!("{base}^{power}") }).join(" ")
    }
}

impl fmt::Display for Dimension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Self::NAMED.iter().find(|(known, ..)| known == self) {
            Some((_, name, _)) => f.write_str(name),
            None => write!(f, "a quantity in {}", self.base_units()),
        }
    }
}

impl Mul for Dimension {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(std::array::from_fn(|base| self.0[base].saturating_add(other.0[base])))
    }
}

impl Div for Dimension {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        self.mul(other.powi(-1))
    }
}
