//! A formula of position, with the key to blame for a bad value.

use glam::{DVec2, DVec3};

use super::raster::{Layer, Stack};
use super::sampling::even_points;
use crate::error::{Error, Result};
use crate::formula::{Formula, real};
use crate::scene::shape::Shape;
use crate::scene::{Grid, Param, Table};
use crate::text::significant;

/// Momenta and fields stay far enough below the range of f32 to be squared and summed.
pub const LARGEST: f64 = 1e9;
pub const SAMPLES: usize = 2048;

#[derive(Clone)]
pub struct Profile {
    pub key: String,
    pub formula: Formula,
}

impl Profile {
    pub fn read(table: &Table, param: &Param) -> Result<Self> {
        Ok(Self { key: table.key(param.key), formula: table.formula(param)?.clone() })
    }

    /// One for each of the `params` that a table gives.
    pub fn each<const N: usize>(table: Option<&Table>, params: &[Param]) -> [Option<Self>; N] {
        std::array::from_fn(|index| Self::read(table?, &params[index]).ok())
    }

    pub fn list(table: &Table, param: &Param) -> Vec<Self> {
        let formulas = table.formulas(param).unwrap_or_default();
        formulas.into_iter().map(|formula| Self { key: table.key(param.key), formula: formula.clone() }).collect()
    }

    pub fn varies_along(&self, axis: usize) -> bool {
        self.formula.uses_input(axis)
    }

    pub fn is_zero(&self) -> bool {
        self.formula.constant().is_some_and(|value| value.norm() == 0.0)
    }

    pub fn at(&self, point: DVec2) -> Result<f64> {
        self.within(point, -LARGEST, "a finite real number")
    }

    pub fn density_at(&self, point: DVec2) -> Result<f64> {
        self.within(point, 0.0, "a finite real number, 0 or more and")
    }

    fn within(&self, point: DVec2, least: f64, wanted: &str) -> Result<f64> {
        let value = real(self.formula.at(point.extend(0.0), 0.0));
        value.filter(|value| (least..=LARGEST).contains(value)).ok_or_else(|| {
            let [largest, x, y] = [LARGEST, point.x, point.y].map(|number| significant(number, 4));
            let place = if self.varies_along(1) { format!("x = {x}, y = {y}") } else { format!("x = {x}") };
            Error::at(&self.key, format!("must be {wanted} below {largest} in size, and is not at {place}"))
        })
    }

    /// Its valid values at points spread evenly over the box.
    pub fn samples(&self, grid: &Grid) -> impl Iterator<Item = f64> {
        let count = if self.formula.constant().is_some() { 1 } else { SAMPLES };
        let size = -2.0 * grid.corner().truncate();
        even_points(count).filter_map(move |point| self.at((point - 0.5) * size).ok())
    }

    /// The largest size among its samples.
    pub fn amplitude(&self, grid: &Grid) -> f64 {
        self.samples(grid).map(f64::abs).fold(0.0, f64::max)
    }
}

/// The largest magnitude of a formula within a shape, or in the whole box.
pub fn peak(formula: &Formula, shape: Option<&Shape>, grid: &Grid) -> f64 {
    let layers = [Layer { shape, formulas: vec![formula] }];
    let extremes = Stack::new(grid, &layers, 0.0).extremes(0, 0);
    extremes.map_or(0.0, |[least, most]| least.value.abs().max(most.value.abs()))
}

/// Components that are missing are 0.
pub fn vector(components: &[Profile], point: DVec2) -> Result<DVec3> {
    let mut vector = DVec3::ZERO;
    for (axis, profile) in components.iter().enumerate() {
        vector[axis] = profile.at(point)?;
    }
    Ok(vector)
}
