//! A species' density where it varies: how much of it each cell holds, in the box and ahead of a moving one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use glam::{DVec3, UVec3};
use ordered_float::OrderedFloat;
use rayon::prelude::*;

use super::keys::{CENTER, DENSITY, SIZE};
use crate::error::{Error, Result};
use crate::physics::profile::Profile;
use crate::physics::raster::{Layer, Piece, Stack, extremes};
use crate::scene::shape::Shape;
use crate::scene::{Cuboid, Grid, Table};

/// No window moves further than this many columns: it takes a step for each.
pub const FARTHEST: u64 = 1 << 29;
/// The search for the densest cell ends once nothing can beat the best by more than this share.
const TOLERANCE: f64 = 0.01;
/// After cutting up so many cells, or bounding so many spans, it settles for its bound.
const MOST_CELLS_SEARCHED: usize = 4096;
const MOST_SPANS: usize = 4096;
const MOST_MEANS: u64 = 1 << 26;

pub struct Density {
    pub profile: Profile,
    /// The species' box, and the x that it spans.
    shape: Option<(Shape, [f64; 2])>,
    grid: Grid,
    /// The grid, with x going on as far as the box may move.
    world: Grid,
    /// The mean over each cell of the box, with y running fastest and then z. An axis along which it is uniform has one.
    means: Vec<f64>,
    counts: UVec3,
}

impl Density {
    /// `None` if it is the same everywhere.
    pub fn read(table: &Table, grid: &Grid, box_moves: bool) -> Result<Option<Self>> {
        let profile = Profile::read(table, &DENSITY)?;
        let has_box = table.has(&SIZE) || table.has(&CENTER);
        if !has_box && profile.formula.constant().is_some() {
            return Ok(None);
        }
        let mut shape = None;
        if has_box {
            let center = table.numbers(&CENTER).and_then(|_| table.vector(&CENTER))?;
            let size = table.numbers(&SIZE).and_then(|_| table.vector(&SIZE))?;
            shape = Some((Shape::cuboid(center, size, grid), [center.x - 0.5 * size.x, center.x + 0.5 * size.x]));
        }
        let mut world = grid.clone();
        if box_moves {
            world.cells.x = 4 * FARTHEST as u32;
            world.size.x = f64::from(world.cells.x) * grid.spacing().x;
        }
        let count = |axis: usize| if has_box || profile.varies_along(axis) { grid.cells[axis] } else { 1 };
        let counts = UVec3::new(count(0), count(1), count(2));
        if counts.as_u64vec3().element_product() > MOST_MEANS {
            return Err(Error::at("grid.cells", "is too many for a density that varies; 67 million would fit"));
        }
        let mut density = Self { profile, shape, grid: grid.clone(), world, means: Vec::new(), counts };
        let columns = (0..counts.x).into_par_iter().map(|column| density.cut_column(column.into()));
        // In order, so that the same bad value is always the one reported.
        density.means = columns.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>>>()?.concat();
        Ok(Some(density))
    }

    pub fn varies_along(&self, axis: usize) -> bool {
        self.shape.is_some() || self.profile.varies_along(axis)
    }

    fn layers(&self) -> [Layer<'_>; 1] {
        [Layer { shape: self.shape.as_ref().map(|(shape, _)| shape), formulas: vec![&self.profile.formula] }]
    }

    /// These columns, counted from the box's first corner, between the y and z of two nodes.
    fn span(&self, columns: Range<u64>, from: UVec3, to: UVec3) -> Cuboid {
        let corner = |column: u64, node: UVec3| {
            self.grid.point_at(self.grid.per_axis(|axis| node[axis].into()).with_x(column as f64))
        };
        Cuboid::between(corner(columns.start, from), corner(columns.end, to))
    }

    /// Rows run along x, and are numbered along y and then z.
    pub fn cell(&self, column: u64, row: u32) -> Cuboid {
        let node = UVec3::new(0, row % self.grid.cells.y, row / self.grid.cells.y);
        self.span(column..column + 1, node, node + 1)
    }

    /// Those of `means`.
    fn rows(&self) -> usize {
        (self.counts.y * self.counts.z) as usize
    }

    /// The parts of a region that hold plasma, each with its share of the region times its density.
    pub fn pieces(&self, region: Cuboid) -> Result<Vec<Piece>> {
        let mut pieces = Vec::new();
        Stack::new(&self.world, &self.layers(), 0.0).dissect(region, |piece| pieces.extend(piece.layer.map(|_| piece)));
        for piece in &mut pieces {
            piece.share *= self.profile.density_at(piece.point)?;
        }
        Ok(pieces)
    }

    pub fn mean(&self, region: Cuboid) -> Result<f64> {
        Ok(self.pieces(region)?.iter().map(|piece| piece.share).sum())
    }

    pub fn at(&self, point: DVec3) -> Result<f64> {
        self.mean(Cuboid::point(point))
    }

    /// Whether it changes so gently across a region that a slope describes it.
    pub fn is_gentle(&self, region: Cuboid) -> bool {
        let layers = self.layers();
        let mut point = region.center;
        let stack = Stack::new(&self.world, &layers, 0.0).within(region);
        // Across a periodic edge, the formula is taken beyond it.
        stack.dissect(Cuboid::point(region.center), |piece| point = piece.layer.map_or(point, |_| piece.point));
        let bounds = self.profile.formula.bounds(Cuboid { center: point, ..region }.inputs(0.0));
        stack.sole_layer().is_some() && bounds.variation <= 1.0
    }

    fn cut_column(&self, column: u64) -> Result<Vec<f64>> {
        let rows = itertools::iproduct!(0..self.counts.z, 0..self.counts.y);
        rows.map(|(z, y)| self.mean(self.cell(column, z * self.grid.cells.y + y))).collect()
    }

    /// The mean over each cell of a column, in the box or ahead of it.
    pub fn column(&self, column: u64) -> Result<Vec<f64>> {
        let rows = self.rows();
        let means = match column < self.grid.cells.x.into() || !self.varies_along(0) {
            true => self.means[(column % u64::from(self.counts.x)) as usize * rows..][..rows].to_vec(),
            false => self.cut_column(column)?,
        };
        let all = itertools::iproduct!(0..self.grid.cells.z, 0..self.grid.cells.y);
        Ok(all.map(|(z, y)| means[(z % self.counts.z * self.counts.y + y % self.counts.y) as usize]).collect())
    }

    /// The highest mean over a cell of the box.
    pub fn peak(&self) -> f64 {
        self.means.iter().copied().fold(0.0, f64::max)
    }

    /// The sum of the means over the box's cells.
    pub fn total(&self) -> f64 {
        self.means.iter().sum::<f64>() * self.grid.cells.as_dvec3().element_product() / self.means.len() as f64
    }

    /// The highest value at any point of the box, and along each axis the thickness of a slab that dense which holds
    /// as much as any line of cells does.
    pub fn slab(&self) -> (f64, DVec3) {
        let extremes = extremes(&self.profile.formula, self.shape.as_ref().map(|(shape, _)| shape), &self.grid);
        let highest = extremes.map_or(0.0, |[_, most]| most.value).max(self.peak());
        let counts = self.counts.to_array().map(|count| count as usize);
        let strides = [self.rows(), 1, counts[1]];
        let thickness = |axis: usize| {
            let starts = (0..self.means.len()).filter(|index| (index / strides[axis]).is_multiple_of(counts[axis]));
            let sums = starts.map(|start| self.means[start..].iter().step_by(strides[axis]).take(counts[axis]).sum());
            sums.fold(0.0, f64::max) * self.grid.size[axis] / counts[axis] as f64 / highest
        };
        (highest, DVec3::select(self.counts.cmpgt(UVec3::ONE), [0, 1, 2].map(thickness).into(), DVec3::INFINITY))
    }

    /// A bound on the mean over any cell of these columns, by branch and bound. It is seldom 1% above the highest.
    pub fn peak_among(&self, columns: Range<u64>) -> f64 {
        let bound = |columns: &Range<u64>| {
            let region = self.span(columns.clone(), UVec3::ZERO, self.grid.cells);
            let [from, to] = self.shape.as_ref().map_or([f64::MIN, f64::MAX], |(_, extent)| *extent);
            let (low, high) = (region.low().x.max(from), region.high().x.min(to));
            let inside = Cuboid::between(region.low().with_x(low), region.high().with_x(high));
            if low < high { self.profile.formula.bounds(inside.inputs(0.0)).re.high.max(0.0) } else { 0.0 }
        };
        // Of equal bounds, the shortest span comes first.
        let entry = |span: Range<u64>| (OrderedFloat(bound(&span)), Reverse([span.end - span.start, span.start]));
        let mut spans = BinaryHeap::from_iter((!columns.is_empty()).then(|| entry(columns)));
        let mut best = 0.0f64;
        let mut cells = 0;
        let mut visits = 0;
        while let Some((OrderedFloat(highest), Reverse([length, start]))) = spans.pop() {
            let is_spent = visits > MOST_SPANS || cells > MOST_CELLS_SEARCHED;
            if highest <= best * (1.0 + TOLERANCE) || (is_spent && highest <= 2.0 * best) {
                return highest.max(best);
            } else if is_spent {
                // The bound says little. Loading stops the run if it meets a denser cell.
                return 1.25 * best;
            }
            visits += 1;
            // A bad value is reported if its column is ever loaded.
            if length == 1 || visits % 16 == 0 {
                best = self.cut_column(start + length / 2).unwrap_or_default().into_iter().fold(best, f64::max);
                cells += self.rows();
            }
            if length > 1 {
                spans.extend([start..start + length / 2, start + length / 2..start + length].map(entry));
            }
        }
        best
    }
}
