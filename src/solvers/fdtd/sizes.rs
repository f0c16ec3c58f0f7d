//! The rough size of a scene's steady fields. Ranges start from it, and units are chosen to suit it.

use std::f64::consts::{PI, TAU};

use itertools::Itertools;

use crate::physics::maxwell::Model;
use crate::solvers::Units;
use crate::units::UnitSystem;

#[derive(Clone, Copy)]
pub struct Sizes {
    /// At a quarter of the box from the sources.
    pub electric: f64,
    pub magnetic: f64,
    pub charge: f64,
    pub voltage: f64,
    pub current: f64,
}

fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().map(f64::abs).fold(0.0, f64::max)
}

impl Sizes {
    pub fn of(model: &Model) -> Self {
        let grid = &model.grid;
        let reach = 0.25 * grid.size.to_array()[..grid.axes].iter().copied().fold(f64::INFINITY, f64::min);
        let area = if grid.axes == 3 { 4.0 * PI * reach * reach } else { TAU * reach };
        let objects = || model.objects.iter();
        let electric = largest([
            largest(model.charges.iter().map(|charge| charge.amount)) / area,
            largest(objects().filter_map(|object| object.voltage)) / reach,
            model.applied_e.length(),
        ]);
        let magnetic = largest([
            largest(objects().filter_map(|object| object.current)) / (TAU * reach),
            largest(objects().filter_map(|object| object.magnetization.map(|own| own.length()))) / 8.0,
            model.applied_b.length(),
        ]);
        let of_waves = 0.1 * largest(model.sources.iter().map(|source| source.amplitude));
        let either =
            [electric.max(magnetic), of_waves, 1.0].into_iter().find_or_last(|size| *size > 0.0).unwrap_or(1.0);
        let [electric, magnetic] = [electric, magnetic].map(|own| if own > 0.0 { own } else { either });
        Self { electric, magnetic, charge: electric * area, voltage: electric * reach, current: magnetic * TAU * reach }
    }

    /// In a plane, charge, energy and force are those of a unit length along z.
    pub fn add_units(self, units: &mut Units, system: &UnitSystem, model: &Model) {
        let per_length = if model.grid.axes == 2 { "/m" } else { "" };
        let energy = 0.5 * self.charge * self.voltage;
        let conductors = super::steady_fields::named_conductors(model).map(|(_, name)| name).collect_vec();
        let charges = conductors.iter().map(String::as_str).chain(["charge"]).collect_vec();
        let each: [(&[&str], String, f64); 13] = [
            (&["ex", "ey", "ez", "e", "e_size"], "V/m".to_owned(), self.electric),
            (&["hx", "hy", "hz", "h", "h_size"], "A/m".to_owned(), self.magnetic),
            (&["b", "b_size"], "T".to_owned(), self.magnetic),
            (&["d"], "C/m^2".to_owned(), self.electric),
            (&["potential"], "V".to_owned(), self.voltage),
            (&["current"], "A".to_owned(), self.current),
            (&charges, format!("C{per_length}"), self.charge),
            (&["capacitance"], format!("F{per_length}"), self.charge / self.voltage),
            (&["energy", "electric_energy", "magnetic_energy"], format!("J{per_length}"), energy),
            (&["poynting", "mean_poynting"], "W/m^2".to_owned(), self.electric * self.magnetic),
            (&["poynting_flux", "mean_poynting_flux"], format!("W{per_length}"), self.voltage * self.current),
            (&["force"], format!("N{per_length}"), self.charge * self.electric),
            (&["charge_density"], "C/m^3".to_owned(), self.electric / model.grid.finest_spacing()),
        ];
        for (names, symbol, size) in each {
            system.unit(&symbol).into_iter().for_each(|unit| units.add(names, system.suited(unit, size)));
        }
    }
}
