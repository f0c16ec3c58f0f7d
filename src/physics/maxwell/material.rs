//! Objects, and what they are made of.

use glam::DVec3;
use num_complex::Complex64;

use super::keys::object::*;
use crate::error::{Error, Result};
use crate::formula::{Formula, real};
use crate::physics::raster::{Extreme, Layer, extremes};
use crate::scene::shape::{Shape, keys};
use crate::scene::{Grid, Param, Table};
use crate::text::{listed, significant};

/// In cells: a conductor of no thickness is given this much, so that there is something to cross.
const THINNEST_CONDUCTOR: f64 = 1e-3;
const LARGEST_VALUE: f64 = 1e12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    pub epsilon: f64,
    pub mu: f64,
    pub conductivity: f64,
    pub plasma_frequency: f64,
    pub collision_rate: f64,
}

impl Material {
    pub const VACUUM: Self = Self::from_array([1.0, 1.0, 0.0, 0.0, 0.0]);

    const fn from_array([epsilon, mu, conductivity, plasma_frequency, collision_rate]: [f64; 5]) -> Self {
        Self { epsilon, mu, conductivity, plasma_frequency, collision_rate }
    }

    /// Whichever of each property asks for the shorter time step.
    pub fn stiffest(self, other: Self) -> Self {
        let plasma_frequency = self.plasma_frequency.max(other.plasma_frequency);
        Self { epsilon: self.epsilon.min(other.epsilon), mu: self.mu.min(other.mu), plasma_frequency, ..self }
    }

    /// The Courant–Friedrichs–Lewy (CFL) limit on the time step: dt² (Σ 1/μΔ² + ωp²/4) ≤ ε.
    pub fn cfl_limit(&self, grid: &Grid) -> f64 {
        let waves: f64 = (0..grid.axes).map(|axis| grid.spacing()[axis].powi(-2)).sum();
        ((waves / self.mu + 0.25 * self.plasma_frequency.powi(2)) / self.epsilon).sqrt().recip()
    }

    /// The complex refractive index of the Drude model: ε(ω) = ε + iσ/ω − ωp²/(ω² + iνω).
    pub fn index(&self, omega: f64) -> Complex64 {
        let drude = self.plasma_frequency.powi(2) / Complex64::new(omega * omega, self.collision_rate * omega);
        let index = (self.mu * (Complex64::new(self.epsilon, self.conductivity / omega) - drude)).sqrt();
        Complex64::new(index.re, index.im.abs())
    }
}

#[derive(Clone)]
pub struct Object {
    pub path: String,
    pub shape: Shape,
    /// The same, but at least a cell thick, as it is drawn and as electrons meet it.
    pub outline: Shape,
    pub conductor: bool,
    properties: [Formula; 5],
    /// Bounds on its material, for the time step.
    pub stiffest: Material,
    /// Where its ε is highest, and where its μ is.
    pub densest_at: [DVec3; 2],
    /// The first number of its appearance. It differs from that of what lies beneath, which draws an outline between them.
    pub side: bool,
}

/// ε, or the square of the refractive index.
fn permittivity(table: &Table) -> Result<Formula> {
    let Ok(index) = table.formula(&INDEX) else { return table.formula(&EPSILON).cloned() };
    if let Some(rival) = [&EPSILON, &MU].into_iter().find(|param| table.is_written(param)) {
        return Err(table.error(&INDEX, format!("cannot go with \"{}\"; give \"epsilon\" in its place", rival.key)));
    }
    match index.constant().map(real) {
        Some(None) => Err(table.error(&INDEX, "must be real; for loss, give \"conductivity\"")),
        Some(Some(index)) if !(1e-3..=1e6).contains(&index) => {
            Err(table.error(&INDEX, format!("must be from 0.001 to 1e6, not {}", significant(index, 6))))
        }
        _ => Ok(index.squared()),
    }
}

impl Object {
    pub fn read(table: &Table, grid: &Grid, earlier: &[Object]) -> Result<Self> {
        let has_material = table.has(&INDEX) || PROPERTIES.iter().any(|param| table.is_written(param));
        let metal_by_default = ["mirror", "parabola", "slits"].contains(&table.text(&keys::SHAPE)?) && !has_material;
        let conductor = if table.has(&CONDUCTOR) { table.flag(&CONDUCTOR) } else { metal_by_default };
        let is_turned = table.number(&keys::ANGLE)? % 90.0 != 0.0;
        let shape = Shape::read(table, grid, if conductor { THINNEST_CONDUCTOR * grid.finest_spacing() } else { 0.0 })?;
        let outline = Shape::read(table, grid, if is_turned { grid.cell_diagonal() } else { grid.finest_spacing() })?;
        let [_, b, c, d, e] = PROPERTIES.map(|param| table.formula(param).cloned());
        let mut object = Self {
            path: table.path.clone(),
            densest_at: [shape.center; 2],
            shape,
            outline,
            conductor,
            properties: [permittivity(table)?, b?, c?, d?, e?],
            stiffest: Material::VACUUM,
            side: false,
        };
        object.find_extremes(table, grid)?;

        let is_vacuum = !object.is_graded() && object.material(DVec3::ZERO) == Material::VACUUM;
        // More of the same material merges with it.
        let beneath = object_at(earlier.iter(), object.shape.center, 0.0);
        object.side =
            !is_vacuum && beneath.is_none_or(|beneath| beneath.side == (beneath.properties == object.properties));
        Ok(object)
    }

    pub fn is_graded(&self) -> bool {
        self.properties.iter().any(|formula| formula.constant().is_none())
    }

    pub fn varies_along(&self, axis: usize) -> bool {
        self.properties.iter().any(|formula| formula.uses_input(axis))
    }

    pub fn layer(&self) -> Layer<'_> {
        Layer { shape: Some(&self.shape), formulas: self.properties.iter().collect() }
    }

    /// Checks each property's range over the object, and notes those ends that matter.
    fn find_extremes(&mut self, table: &Table, grid: &Grid) -> Result<()> {
        let mut stiffest = [1.0, 1.0, 0.0, 0.0, 0.0];
        for (index, (formula, param)) in self.properties.iter().zip(PROPERTIES).enumerate() {
            if let Some(value) = formula.constant() {
                stiffest[index] = real(value).unwrap_or(f64::NAN);
                check_value(stiffest[index], param).map_err(|cause| table.error(param, cause))?;
                continue;
            }
            if [CONDUCTIVITY.key, COLLISION_RATE.key].contains(&param.key) {
                // Losses do not bear on the time step, and are checked cell by cell.
                continue;
            }
            let Some([least, most]) = extremes(formula, Some(&self.shape), grid) else { continue };
            for Extreme { value, at, .. } in [least, most] {
                let place = listed(&at.to_array()[..grid.axes], 4);
                check_value(value, param).map_err(|cause| table.error(param, format!("at ({place}), {cause}")))?;
            }
            let Extreme { value, bound, .. } = if index < 2 { least } else { most };
            // A bound that is far from anything found comes from the arithmetic, not from the material.
            stiffest[index] = if (0.02..0.5).contains(&(bound / value - 1.0).abs()) { bound } else { value };
            self.densest_at.get_mut(index).into_iter().for_each(|place| *place = most.at);
        }
        self.stiffest = Material::VACUUM.stiffest(Material::from_array(stiffest));
        Ok(())
    }

    pub fn material(&self, point: DVec3) -> Material {
        Material::from_array(self.properties.each_ref().map(|formula| formula.at(point, 0.0).re))
    }

    /// The material at a point, which must lie within the bounds that the time step allows for.
    pub fn checked_material(&self, point: DVec3, grid: &Grid) -> Result<Material> {
        let material = self.material(point);
        let stiffest = self.stiffest;
        let least = [0.97 * stiffest.epsilon, 0.97 * stiffest.mu, -1e-9, -1e-9, -1e-9];
        let most =
            [LARGEST_VALUE, LARGEST_VALUE, LARGEST_VALUE, 1.03 * stiffest.plasma_frequency + 1e-9, LARGEST_VALUE];
        let values =
            [material.epsilon, material.mu, material.conductivity, material.plasma_frequency, material.collision_rate];
        let Some(index) = (0..5).find(|&index| !(least[index]..=most[index]).contains(&values[index])) else {
            return Ok(material);
        };
        let cause = check_value(values[index], PROPERTIES[index]).err().unwrap_or_else(|| {
            format!("it comes to {}, in a peak too sharp to choose a time step for", significant(values[index], 4))
        });
        let place = listed(&point.to_array()[..grid.axes], 4);
        Err(Error::at(format!("{}.{}", self.path, PROPERTIES[index].key), format!("at ({place}), {cause}")))
    }
}

fn check_value(value: f64, param: &Param) -> Result<(), String> {
    let shown = if value < 0.0 { format!("-{}", significant(-value, 4)) } else { significant(value, 4) };
    match param.key {
        _ if value.is_nan() || value.abs() > LARGEST_VALUE => {
            Err("must be real, and at most 1e12; for loss, use conductivity".to_owned())
        }
        key if key == EPSILON.key && value < 1e-6 => {
            Err(format!("must be above 0, not {shown}; for a metal or plasma, use plasma_frequency"))
        }
        key if key == MU.key && value < 1e-6 => Err(format!("must be above 0, not {shown}")),
        _ if value < -1e-9 => Err(format!("must be 0 or more, not {shown}")),
        _ => Ok(()),
    }
}

/// The topmost object at a point. A conductor owns its surface, to within `slack`; any other object does not.
pub fn object_at<'a>(
    objects: impl DoubleEndedIterator<Item = &'a Object>,
    point: DVec3,
    slack: f64,
) -> Option<&'a Object> {
    objects.rev().find(|object| object.shape.distance(point) < if object.conductor { slack } else { -slack })
}
