//! A scene's formula over the nodes, evaluated and checked on the CPU.

use glam::DVec3;
use num_complex::Complex64;
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::formula::{COORDINATES, Formula, real};
use crate::ops::Lattice;
use crate::scene::{Grid, Param, Table};
use crate::text::significant;

/// |ψ|⁴ must still fit an f32 when summed over the nodes.
pub const LARGEST_PSI: f64 = 1e7;
pub const LARGEST_REAL: f64 = 1e18;

#[derive(Clone, PartialEq)]
pub struct SceneFormula {
    key: String,
    pub formula: Formula,
    /// The formula less any terms that the cells are known to resolve.
    pub unproven: Formula,
}

impl SceneFormula {
    pub fn read(table: &Table, param: &Param) -> Result<Self> {
        let formula = table.formula(param)?.clone();
        Ok(Self { key: table.key(param.key), unproven: formula.clone(), formula })
    }

    /// 1 along each axis that it uses.
    pub fn used_axes(&self, grid: &Grid) -> DVec3 {
        grid.per_axis(|axis| f64::from(self.formula.uses_input(axis)))
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at(&self.key, cause)
    }

    pub fn error_at(&self, fault: &str, lattice: &Lattice, point: DVec3, time: f64) -> Error {
        let inputs = (0..lattice.axes).chain(self.formula.uses_input(3).then_some(3));
        let place = inputs.map(|n| format!("{} = {}", COORDINATES[n], significant(point.extend(time)[n], 4)));
        self.error(format!("{fault} at {}", place.collect::<Vec<_>>().join(", ")))
    }

    pub fn real_value(&self, lattice: &Lattice, point: DVec3, time: f64) -> Result<f64> {
        let value = finite(self.formula.at(point, time)).and_then(as_real);
        value.map_err(|fault| self.error_at(fault, lattice, point, time))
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
            self.error_at(fault, lattice, point, time)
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

/// The least and the most.
pub fn extremes(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    values.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)])
}

/// A stride that picks about `most` nodes, evenly spread.
pub fn stride_for(lattice: &Lattice, most: usize) -> usize {
    let plane = lattice.counts.to_array()[..lattice.axes - 1].iter().map(|&count| count as usize).product();
    let least = (lattice.len() as usize).div_ceil(most);
    // A stride that shares a factor with a row or a plane would keep to the same few columns.
    (least..).find(|&stride| common_factor(stride, plane) == 1).unwrap_or(least)
}

fn common_factor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { common_factor(b, a % b) }
}
