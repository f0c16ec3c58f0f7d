//! A scene's formula, evaluated and checked on the CPU, with the key to blame for a bad value.

use glam::DVec3;
use num_complex::Complex64;
use rayon::prelude::*;

use super::raster::extremes;
use super::sampling::even_points_in;
use crate::error::{Error, Result};
use crate::formula::{COORDINATES, Formula, real};
use crate::ops::Lattice;
use crate::scene::shape::Shape;
use crate::scene::{Grid, Param, Table};
use crate::text::significant;

/// Momenta and fields stay far enough below the range of f32 to be squared and summed.
pub const LARGEST: f64 = 1e9;
/// |ψ|⁴ must still fit an f32 when summed over the nodes.
pub const LARGEST_PSI: f64 = 1e7;
pub const LARGEST_REAL: f64 = 1e18;
pub const SAMPLES: usize = 2048;

#[derive(Clone)]
pub struct Profile {
    pub key: String,
    pub formula: Formula,
    /// The formula less any terms that the cells are known to resolve.
    pub unproven: Formula,
}

impl Profile {
    fn new(table: &Table, param: &Param, formula: &Formula) -> Self {
        Self { key: table.key(param.key), formula: formula.clone(), unproven: formula.clone() }
    }

    pub fn read(table: &Table, param: &Param) -> Result<Self> {
        Ok(Self::new(table, param, table.formula(param)?))
    }

    /// One for each of the `params` that a table gives.
    pub fn each<const N: usize>(table: Option<&Table>, params: &[Param]) -> [Option<Self>; N] {
        std::array::from_fn(|index| Self::read(table?, &params[index]).ok())
    }

    pub fn list(table: &Table, param: &Param) -> Vec<Self> {
        table.formulas(param).unwrap_or_default().into_iter().map(|formula| Self::new(table, param, formula)).collect()
    }

    pub fn varies_along(&self, axis: usize) -> bool {
        self.formula.uses_input(axis)
    }

    pub fn is_zero(&self) -> bool {
        self.formula.constant().is_some_and(|value| value.norm() == 0.0)
    }

    pub fn at(&self, point: DVec3) -> Result<f64> {
        self.within(point, -LARGEST, "a finite real number")
    }

    pub fn density_at(&self, point: DVec3) -> Result<f64> {
        self.within(point, 0.0, "a finite real number, 0 or more and")
    }

    fn within(&self, point: DVec3, least: f64, wanted: &str) -> Result<f64> {
        let value = real(self.formula.at(point, 0.0));
        value.filter(|value| (least..=LARGEST).contains(value)).ok_or_else(|| {
            let fault = format!("must be {wanted} below {} in size, and is not", significant(LARGEST, 4));
            self.error_at(&fault, 1 + (1..3).rfind(|&axis| self.varies_along(axis)).unwrap_or(0), point, 0.0)
        })
    }

    /// Its valid values at points spread evenly over the box.
    pub fn samples(&self, grid: &Grid) -> impl Iterator<Item = f64> {
        let count = if self.formula.constant().is_some() { 1 } else { SAMPLES };
        even_points_in(grid.cuboid(), count).filter_map(move |point| self.at(point).ok())
    }

    /// The largest size among its samples.
    pub fn amplitude(&self, grid: &Grid) -> f64 {
        self.samples(grid).map(f64::abs).fold(0.0, f64::max)
    }

    /// 1 along each axis that it uses.
    pub fn used_axes(&self, grid: &Grid) -> DVec3 {
        grid.per_axis(|axis| f64::from(self.formula.uses_input(axis)))
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at(&self.key, cause)
    }

    pub fn error_at(&self, fault: &str, axes: usize, point: DVec3, time: f64) -> Error {
        let inputs = (0..axes).chain(self.formula.uses_input(3).then_some(3));
        let place = inputs.map(|n| format!("{} = {}", COORDINATES[n], significant(point.extend(time)[n], 4)));
        self.error(format!("{fault} at {}", place.collect::<Vec<_>>().join(", ")))
    }

    pub fn real_value(&self, lattice: &Lattice, point: DVec3, time: f64) -> Result<f64> {
        let value = finite(self.formula.at(point, time)).and_then(as_real);
        value.map_err(|fault| self.error_at(fault, lattice.axes, point, time))
    }

    /// Its values at every `stride`-th node, which must be real.
    pub fn real_values(&self, lattice: &Lattice, stride: usize, time: f64) -> Result<Vec<f32>> {
        self.sample(lattice, stride, time, |value| as_real(value).map(|value| value as f32))
    }

    /// Its values at every `stride`-th node at t = 0, as a wave function.
    pub fn wave_values(&self, lattice: &Lattice, stride: usize) -> Result<Vec<Complex64>> {
        self.sample(lattice, stride, 0.0, |value| match value.norm_sqr() <= LARGEST_PSI.powi(2) {
            true => Ok(value),
            false => Err("is too large for single precision"),
        })
    }

    fn sample<T: Send>(
        &self,
        lattice: &Lattice,
        stride: usize,
        time: f64,
        accept: impl Fn(Complex64) -> Result<T, &'static str> + Sync,
    ) -> Result<Vec<T>> {
        let position = |index| lattice.position(lattice.node(index));
        let value = |index| finite(self.formula.at(position(index), time)).and_then(&accept);
        let indices = (0..lattice.len() as usize).into_par_iter().step_by(stride);
        indices.clone().map(|index| value(index).ok()).collect::<Option<_>>().ok_or_else(|| {
            // Found afresh, so that the place named does not depend on which thread met one first.
            let first = indices.find_map_first(|index| value(index).err().map(|fault| (position(index), fault)));
            let (point, fault) = first.unwrap_or_default();
            self.error_at(fault, lattice.axes, point, time)
        })
    }
}

fn finite(value: Complex64) -> Result<Complex64, &'static str> {
    if value.is_finite() { Ok(value) } else { Err("is not a finite number") }
}

fn as_real(value: Complex64) -> Result<f64, &'static str> {
    match real(value) {
        Some(value) if value.abs() <= LARGEST_REAL => Ok(value),
        Some(_) => Err("is too large"),
        None => Err("is not real"),
    }
}

/// The largest magnitude of a formula within a shape, or in the whole box.
pub fn peak(formula: &Formula, shape: Option<&Shape>, grid: &Grid) -> f64 {
    extremes(formula, shape, grid).map_or(0.0, |[least, most]| least.value.abs().max(most.value.abs()))
}

/// Components that are missing are 0.
pub fn vector(components: &[Profile], point: DVec3) -> Result<DVec3> {
    let mut vector = DVec3::ZERO;
    for (axis, profile) in components.iter().enumerate() {
        vector[axis] = profile.at(point)?;
    }
    Ok(vector)
}
