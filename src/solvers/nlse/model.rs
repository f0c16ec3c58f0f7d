//! The equation that a scene describes, and its formulas' values on the nodes.

use glam::{DVec3, UVec3, Vec4};
use num_complex::Complex64;
use rayon::prelude::*;

use super::keys::*;
use crate::error::{Error, Result};
use crate::formula::{COORDINATES, Formula, real};
use crate::gpu::layout::gpu_struct;
use crate::ops::{GpuLattice, Lattice};
use crate::scene::common::grid::CELLS;
use crate::scene::{Grid, Param, Settings};
use crate::text::significant;

/// |ψ|⁴ must still fit an f32 when summed over the nodes.
const LARGEST_PSI: f64 = 1e7;
const LARGEST_POTENTIAL: f64 = 1e18;

gpu_struct! {
    /// The equation's constants, as the shaders take them.
    pub struct Medium {
        lattice: GpuLattice,
        /// a/h² on each axis.
        stiffness: Vec4,
        s: f32,
        /// The weight of the fourth difference in the Laplacian.
        correction: f32,
        padding: glam::Vec2,
    }
}

#[derive(Clone, Copy)]
pub struct Relaxation {
    pub time: f64,
    pub norm: Option<f64>,
}

pub struct Model {
    pub grid: Grid,
    pub lattice: Lattice,
    pub a: f64,
    pub s: f64,
    pub potential: Formula,
    pub initial: Formula,
    /// 2SHOC, or else CD2.
    pub fourth_order: bool,
    pub relaxation: Option<Relaxation>,
}

impl Model {
    pub fn read(settings: &Settings) -> Result<Self> {
        let (grid_table, table) = (settings.table(&GRID), settings.table(&NLSE));
        let grid = Grid::read(grid_table, &BOUNDARY)?;
        if let Some(axis) = (0..grid.axes).find(|&axis| !grid.is_periodic(axis) && grid.cells[axis] < 2) {
            let cause = format!("one cell along {} leaves no node between the edges; use 2 or more", COORDINATES[axis]);
            return Err(grid_table.error(&CELLS, cause));
        }
        let relaxation = table.table(&RELAX).map(|relax| {
            relax.number(&RELAX_TIME).map(|time| Relaxation { time, norm: relax.number(&RELAX_NORM).ok() })
        });
        Ok(Self {
            lattice: Lattice::on(&grid, [false; 3]),
            grid,
            a: table.number(&A)?,
            s: table.number(&S)?,
            potential: table.formula(&POTENTIAL)?.clone(),
            initial: table.formula(&INITIAL)?.clone(),
            fourth_order: table.text(&SCHEME)? == "2shoc",
            relaxation: relaxation.transpose()?,
        })
    }

    /// a/h² on each axis; zero on unused ones.
    pub fn stiffness(&self) -> DVec3 {
        let along = |axis| if axis < self.grid.axes { self.a / self.lattice.spacing[axis].powi(2) } else { 0.0 };
        DVec3::from_array(std::array::from_fn(along))
    }

    pub fn medium(&self) -> Medium {
        Medium {
            lattice: self.lattice.for_gpu(),
            stiffness: self.stiffness().as_vec3().extend(0.0),
            s: self.s as f32,
            correction: if self.fourth_order { 1.0 / 12.0 } else { 0.0 },
            padding: glam::Vec2::ZERO,
        }
    }

    /// The part of a cell's volume that a node stands for, by the trapezoid rule.
    pub fn share(&self, node: UVec3) -> f64 {
        let on_edge = |&axis: &usize| !self.grid.is_periodic(axis) && [0, self.grid.cells[axis]].contains(&node[axis]);
        (0..self.grid.axes).filter(on_edge).map(|_| 0.5).product()
    }

    /// The potential at every `stride`-th node.
    pub fn potential_values(&self, stride: usize) -> Result<Vec<f32>> {
        self.sample(&POTENTIAL, &self.potential, stride, |value| match real(value) {
            Some(value) if value.abs() <= LARGEST_POTENTIAL => Ok(value as f32),
            Some(_) => Err("is too large"),
            None => Err("is not real"),
        })
    }

    /// The initial state at every `stride`-th node.
    pub fn initial_values(&self, stride: usize) -> Result<Vec<Complex64>> {
        self.sample(&INITIAL, &self.initial, stride, |value| match value.norm_sqr() <= LARGEST_PSI.powi(2) {
            true => Ok(value),
            false => Err("is too large for single precision"),
        })
    }

    fn sample<T: Send>(
        &self,
        param: &Param,
        formula: &Formula,
        stride: usize,
        accept: impl Fn(Complex64) -> Result<T, &'static str> + Sync,
    ) -> Result<Vec<T>> {
        let position = |index| self.lattice.position(self.lattice.node(index));
        let value = |index| match formula.at(position(index), 0.0) {
            value if value.is_finite() => accept(value),
            _ => Err("is not a finite number"),
        };
        let indices = (0..self.lattice.len() as usize).into_par_iter().step_by(stride);
        indices.clone().map(|index| value(index).ok()).collect::<Option<_>>().ok_or_else(|| {
            // Found afresh, so that the place named does not depend on which thread met one first.
            let first = indices.find_map_first(|index| value(index).err().map(|fault| (position(index), fault)));
            let (point, fault) = first.unwrap_or_default();
            let place =
                (0..self.grid.axes).map(|axis| format!("{} = {}", COORDINATES[axis], significant(point[axis], 4)));
            error(param, format!("{fault} at {}", place.collect::<Vec<_>>().join(", ")))
        })
    }
}

/// Bad input under a key of `[nlse]`.
pub fn error(param: &Param, cause: impl std::fmt::Display) -> Error {
    Error::at(format!("{}.{}", NLSE.key, param.key), cause)
}
