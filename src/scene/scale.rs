//! The `[scale]` table, which says what the solver's units are in SI.

use toml_edit::{Item, TableLike};

use super::schema::{Param, Scaling, Section};
use super::toml::{find, number};
use crate::error::{Error, Result};
use crate::formula::Scope;
use crate::units::constants::{ATOMIC_MASS, ELECTRON_MASS, PROTON_MASS};
use crate::units::{Dimension, Unit, UnitSystem};

pub const KEY: &str = "scale";

pub const LENGTH: Param = Param::number(
    "length",
    "Unit of length",
    "What a length of 1 is, such as `\"1 µm\"`. Keys then take units, and pictures show them. A bare number is in metres.",
)
.range(1e-15, 1e12)
.unit("length")
.display();
pub const MASS: Param = Param::number(
    "mass",
    "Particle's mass",
    "`electron`, `proton`, `neutron`, `rb87`, `na23`, or a mass such as `\"7 u\"`. Energy is then in ħ²/2amL².",
)
.range(1e-40, 1.0)
.unit("mass")
.display();
pub const DENSITY: Param = Param::number(
    "density",
    "Electron density",
    "What a density of 1 is, such as `\"1e18 cm^-3\"`. Lengths are then in c/ωp. A bare number is per cubic metre.",
)
.range(1e-3, 1e40)
.unit("density")
.display();

pub const OF_LIGHT: Section = Section::table(KEY, "Real units", &[LENGTH]);
pub const OF_PLASMA: Section = Section::table(KEY, "Real units", &[DENSITY]);
pub const OF_MATTER_WAVES: Section = Section::table(KEY, "Real units", &[LENGTH, MASS]);

const PARTICLES: [(&str, f64); 5] = [
    ("electron", ELECTRON_MASS),
    ("proton", PROTON_MASS),
    ("neutron", 1.008_664_916 * ATOMIC_MASS),
    ("rb87", 86.909_180_53 * ATOMIC_MASS),
    ("na23", 22.989_769_28 * ATOMIC_MASS),
];

/// The unit in which a key of the table is shown, unless it is written in another.
pub fn usual_unit(dimension: Dimension) -> Unit {
    let symbol = match dimension {
        Dimension::LENGTH => "µm",
        Dimension::MASS => "u",
        _ => "cm^-3",
    };
    UnitSystem::SI.unit(symbol).unwrap_or_default()
}

/// Adds the particles that `mass` may name, as the scene spells them, to a scope that is in SI.
pub fn name_particles(scope: &mut Scope, root: &dyn TableLike) {
    let typed = written(root, KEY, &MASS).and_then(|mass| mass.as_str()).unwrap_or_default().trim();
    for (name, mass) in PARTICLES {
        let name = if typed.eq_ignore_ascii_case(name) { typed } else { name };
        if !scope.knows(name) {
            scope.define(name, mass.into());
        }
    }
}

fn written<'a>(root: &'a dyn TableLike, table: &str, param: &Param) -> Option<&'a toml_edit::Value> {
    find(find(root, table)?.as_table_like()?, param.key).and_then(Item::as_value)
}

/// Whether a scene of light speaks of charges that make fields, and not of single electrons.
fn is_macroscopic(root: &dyn TableLike) -> bool {
    let has = |key: &str| find(root, key).is_some();
    let says_static = find(root, "fdtd").and_then(Item::as_table_like).is_some_and(|own| find(own, "static").is_some());
    !has("electrons") && (has("charge") || has("meter") || says_static)
}

impl Scaling {
    /// Whether the scale may rest on the scene's variables, which then have to be read in SI first.
    pub fn needs_variables(self, root: &dyn TableLike) -> bool {
        let names = |toml: &toml_edit::Value| toml.as_str().map(crate::formula::Formula::names_in).unwrap_or_default();
        let dispersion = if let Self::MatterWaves(table, a) = self { written(root, table, a) } else { None };
        let own = [LENGTH, MASS, DENSITY].iter().filter_map(|param| written(root, KEY, param)).collect::<Vec<_>>();
        let is_variable = |name: &String| find(root, "variables").is_some_and(|all| all.get(name).is_some());
        !own.is_empty() && own.into_iter().chain(dispersion).flat_map(names).any(|name| is_variable(&name))
    }

    /// `value` gives a key of `[scale]`, and `si` holds the variables in SI.
    pub fn units(self, value: impl Fn(&Param) -> Option<f64>, root: &dyn TableLike, si: &Scope) -> Result<UnitSystem> {
        let unscaled = UnitSystem::unscaled;
        Ok(match (self, value(&LENGTH), value(&MASS)) {
            (Self::None, ..) => UnitSystem::default(),
            (Self::Light, None, _) => unscaled("needs a scale: add [scale] with length = \"1 µm\", or the like"),
            (Self::Light, Some(metres), _) if is_macroscopic(root) => UnitSystem::macroscopic(metres),
            (Self::Light, Some(metres), _) => UnitSystem::electromagnetic(metres),
            (Self::Plasma, ..) => value(&DENSITY).map_or(
                unscaled("needs a scale: add [scale] with density = \"1e18 cm^-3\", or the like"),
                UnitSystem::plasma,
            ),
            (Self::MatterWaves(..), None, _) => {
                unscaled("needs a scale: add [scale] with length = \"1 nm\" and mass = \"electron\", or the like")
            }
            (Self::MatterWaves(..), Some(metres), None) => UnitSystem::quantum(metres, None),
            (Self::MatterWaves(table, param), Some(metres), Some(mass)) => {
                let refuse = |cause| Error::at(format!("{table}.{}", param.key), cause);
                let a = written(root, table, param).map_or(Ok(0.5), |a| number(a, si)).map_err(refuse)?;
                if a <= 0.0 {
                    return Err(refuse("must be above 0".to_owned()));
                }
                // With ħ = 1 the particle's mass is 1/2a of the unit.
                UnitSystem::quantum(metres, Some(2.0 * a * mass))
            }
        })
    }
}
