//! The box and its cells, as every solver reads them from `[grid]`.

use glam::{BVec3, DVec3, UVec3};

use super::boundary::Boundary;
use super::common::grid::{CELLS, SIZE};
use super::{Cuboid, Param, Table};
use crate::error::{Error, Result};
use crate::formula::COORDINATES;
use crate::text::prefixed;

/// A box centred on the origin. An unused axis has one cell of unit size, and is periodic.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub axes: usize,
    pub size: DVec3,
    pub cells: UVec3,
    /// The low and high edge of each axis.
    pub edges: [[Boundary; 2]; 3],
}

impl Grid {
    /// `boundary` is the solver's own declaration, from [`super::common::grid::boundary`].
    pub fn read(table: &Table, boundary: &Param) -> Result<Self> {
        let size = table.numbers(&SIZE)?;
        let cells = table.numbers(&CELLS)?;
        let padded = |list: &[f64]| DVec3::from_array([0, 1, 2].map(|axis| list.get(axis).copied().unwrap_or(1.0)));
        Ok(Self {
            axes: cells.len(),
            size: padded(&size),
            cells: padded(&cells).as_uvec3(),
            edges: Self::read_edges(table, boundary)?,
        })
    }

    pub fn read_edges(table: &Table, boundary: &Param) -> Result<[[Boundary; 2]; 3]> {
        let mut edges = [[Boundary::Periodic; 2]; 3];
        for ((ends, words), name) in edges.iter_mut().zip(table.words(boundary)?.chunks(2)).zip(COORDINATES) {
            *ends = [words[0], words[1]];
            if words.iter().filter(|word| **word == Boundary::Periodic).count() == 1 {
                return Err(table.error(boundary, format!("both ends of {name} must be periodic, or neither")));
            }
        }
        Ok(edges)
    }

    pub fn spacing(&self) -> DVec3 {
        self.size / self.cells.as_dvec3()
    }

    pub fn finest_spacing(&self) -> f64 {
        (0..self.axes).map(|axis| self.spacing()[axis]).fold(f64::INFINITY, f64::min)
    }

    pub fn widest_spacing(&self) -> f64 {
        self.per_axis(|axis| self.spacing()[axis]).max_element()
    }

    /// The shortest of an offset's periodic images along these axes.
    pub fn nearest_image(&self, mut offset: DVec3, axes: impl Iterator<Item = usize>) -> DVec3 {
        axes.for_each(|axis| offset[axis] -= self.size[axis] * (offset[axis] / self.size[axis]).round());
        offset
    }

    /// A point's periodic image in the box.
    pub fn wrapped(&self, point: DVec3) -> DVec3 {
        self.nearest_image(point, (0..self.axes).filter(|&axis| self.is_periodic(axis)))
    }

    pub fn cell_diagonal(&self) -> f64 {
        (0..self.axes).map(|axis| self.spacing()[axis].powi(2)).sum::<f64>().sqrt()
    }

    /// The low corner; zero on unused axes.
    pub fn corner(&self) -> DVec3 {
        self.per_axis(|axis| -0.5 * self.size[axis])
    }

    /// The point that lies so many `cells` from the low corner.
    pub fn point_at(&self, cells: DVec3) -> DVec3 {
        self.corner() + cells * self.spacing()
    }

    /// The whole box, flat along the unused axes.
    pub fn cuboid(&self) -> Cuboid {
        Cuboid::centred(self.corner().abs())
    }

    /// A cell's worth of space round a point.
    pub fn cell_around(&self, center: DVec3) -> Cuboid {
        Cuboid { center, half: self.corner().abs() / self.cells.as_dvec3() }
    }

    pub fn is_periodic(&self, axis: usize) -> bool {
        self.edges[axis][0] == Boundary::Periodic
    }

    /// Whether a box reaches right round a periodic axis.
    pub fn fills_period(&self, region: Cuboid, axis: usize) -> bool {
        self.is_periodic(axis) && 2.0 * region.half[axis] >= self.size[axis] * (1.0 - 1e-9)
    }

    pub fn periodic_axes(&self) -> BVec3 {
        BVec3::from([0, 1, 2].map(|axis| self.is_periodic(axis)))
    }

    /// A value for each axis that is used, and 0 for the others.
    pub fn per_axis(&self, value: impl Fn(usize) -> f64) -> DVec3 {
        DVec3::from_array([0, 1, 2].map(|axis| if axis < self.axes { value(axis) } else { 0.0 }))
    }

    pub fn has_edge(&self, boundary: Boundary) -> bool {
        self.edges.as_flattened().contains(&boundary)
    }

    /// Nodes on each axis: one more than the cells, unless the axis is periodic.
    pub fn nodes(&self) -> UVec3 {
        UVec3::from_array(std::array::from_fn(|axis| self.cells[axis] + u32::from(!self.is_periodic(axis))))
    }

    pub fn contains(&self, point: DVec3) -> bool {
        (0..self.axes).all(|axis| point[axis].abs() <= 0.5 * self.size[axis] * (1.0 + 1e-9))
    }

    /// Refuses a grid whose largest buffer would pass `limit` bytes, naming one of the same shape that fits.
    pub fn check_fits(&self, limit: u64, largest_buffer: impl Fn(&Grid) -> f64) -> Result<()> {
        let needed = largest_buffer(self);
        if needed <= limit as f64 {
            return Ok(());
        }
        let scaled =
            |factor: f64| Grid { cells: (self.cells.as_dvec3() * factor).as_uvec3().max(UVec3::ONE), ..self.clone() };
        // Bisection on the factor.
        let (mut fits, mut fails) = (0.0, 1.0);
        for _ in 0..40 {
            let middle = 0.5 * (fits + fails);
            *(if largest_buffer(&scaled(middle)) <= limit as f64 { &mut fits } else { &mut fails }) = middle;
        }
        let (needed, limit) = (prefixed(needed, "B"), prefixed(limit as f64, "B"));
        let smaller = &scaled(fits).cells.to_array()[..self.axes];
        let cause = format!("needs a buffer of {needed}, and this adapter allows {limit}; {smaller:?} would fit");
        Err(Error::at("grid.cells", cause))
    }
}
