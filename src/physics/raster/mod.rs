//! Puts shapes and formulas on a grid, for every solver, keeping the integral of whatever a cell holds.
//!
//! A cell is dissected into pieces, each of one layer and with smooth formulas. Interval arithmetic first finds the
//! formulas' jumps and fine features (`refine.rs`). Each part is then cut along the shapes' surfaces (`cut.rs`).

mod cut;
mod extremes;
mod refine;
mod stack;
#[cfg(test)]
mod tests;

use glam::{DVec3, UVec3};
use num_complex::Complex64;
use rayon::prelude::*;

use crate::formula::Formula;
use crate::ops::Lattice;
use crate::scene::{Cuboid, Grid};
pub use extremes::{Extreme, extremes};
use stack::GENTLE;
pub use stack::{Layer, Piece, Stack};

impl Stack<'_> {
    /// Visits the pieces of a box, which may be flat along any axis, and may cross a periodic edge.
    /// Returns the squared parts of the normal to the surfaces in it, which add up to 1, or are 0 if it has none.
    pub fn dissect(&self, cell: Cuboid, mut visit: impl FnMut(Piece)) -> DVec3 {
        let mut across = DVec3::ZERO;
        for (part, share) in parts_in_box(self.grid, cell) {
            let patches = self.patches(part);
            let variation = refine::variation(&patches, part, self.time);
            let switch = variation.is_infinite().then(|| refine::flat_switch(&patches, part, self.time)).flatten();
            let surface = switch.as_ref().map(|(surface, _)| &**surface);
            let mut dissection =
                cut::Dissection { stack: self, switch: surface, visit: &mut visit, across: DVec3::ZERO };
            let of_formulas = if variation <= GENTLE || switch.is_some() {
                dissection.cut(&patches, part, share, None, 0);
                switch.as_ref().map_or(DVec3::ZERO, |(_, normal)| 0.25 * normal * normal)
            } else {
                refine::refine(self, &patches, part, &mut |part, own_share, sample| {
                    dissection.cut(&patches, part, share * own_share, Some(sample), 0);
                })
            };
            across += dissection.across + share * of_formulas;
        }
        if across == DVec3::ZERO { across } else { across / across.element_sum() }
    }

    /// The mean of `value` over each node's cell, x running fastest. It is given a piece's layer and point.
    pub fn means<const N: usize>(
        &self,
        lattice: &Lattice,
        value: impl Fn(Option<usize>, DVec3) -> [f64; N] + Sync,
    ) -> Vec<[f64; N]> {
        const RUN: u32 = 32;
        let half = DVec3::select(self.grid.cuboid().extends(), 0.5 * lattice.spacing, DVec3::ZERO);
        let span =
            |first: UVec3, last: UVec3| Cuboid::between(lattice.position(first) - half, lattice.position(last) + half);
        let mut means = vec![[0.0; N]; lattice.len() as usize];
        means.par_chunks_mut(lattice.counts.x as usize).enumerate().for_each(|(row, means)| {
            let start = lattice.node(row * lattice.counts.x as usize);
            let in_row = self.within(span(start, start.with_x(lattice.counts.x - 1)));
            means.par_chunks_mut(RUN as usize).enumerate().with_min_len(16).for_each(|(run, means)| {
                let first = start.with_x(run as u32 * RUN);
                let stack = in_row.within(span(first, first + UVec3::X * (means.len() as u32 - 1)));
                if stack.is_uniform() {
                    return means.fill(value(stack.sole_layer(), lattice.position(first)));
                }
                for (node, mean) in (first.x..).map(|x| first.with_x(x)).zip(means) {
                    stack.dissect(span(node, node), |piece| {
                        let own = value(piece.layer, piece.point);
                        mean.iter_mut().zip(own).for_each(|(mean, own)| *mean += piece.share * own);
                    });
                }
            });
        });
        means
    }
}

pub fn has_jumps(formula: &Formula, region: Cuboid) -> bool {
    formula.constant().is_none() && formula.bounds(region.inputs(0.0)).variation.is_infinite()
}

/// A formula's value in the middle of a cell, or its mean over the cell if it may jump there.
pub fn sample(formula: &Formula, grid: &Grid, cell: Cuboid) -> Complex64 {
    if !has_jumps(formula, cell) {
        return formula.at(cell.center, 0.0);
    }
    let layers = [Layer { shape: None, formulas: vec![formula] }];
    let mut mean = Complex64::ZERO;
    Stack::new(grid, &layers, 0.0).dissect(cell, |piece| mean += piece.share * formula.at(piece.point, 0.0));
    mean
}

/// A box cut off at the walls, and cut and wrapped at the periodic edges; each part with its share.
fn parts_in_box(grid: &Grid, cell: Cuboid) -> impl Iterator<Item = (Cuboid, f64)> {
    // Each as its middle, its half width and its share.
    let spans = |axis: usize| {
        let [middle, half, size] = [cell.center, cell.half, grid.size].map(|vector| vector[axis]);
        let edge = 0.5 * size;
        if axis >= grid.axes || middle.abs() + half <= edge * (1.0 + 1e-12) {
            return [Some((middle, half, 1.0)), None];
        }
        let inside = |middle: f64, half: f64| {
            let [low, high] = [middle - half, middle + half].map(|end| end.clamp(-edge, edge));
            (0.5 * (low + high), 0.5 * (high - low))
        };
        if !grid.is_periodic(axis) {
            let (middle, half) = inside(middle, half);
            return [Some((middle, half, 1.0)), None];
        }
        let middle = middle - size * (middle / size).round();
        let half = half.min(edge);
        if half == 0.0 {
            return [Some((middle, 0.0, 1.0)), None];
        }
        let parts = [middle, middle - size.copysign(middle)].map(|middle| inside(middle, half));
        parts.map(|(middle, own)| (own > 1e-12 * half).then_some((middle, own, own / half)))
    };
    let [xs, ys, zs] = [0, 1, 2].map(|axis| spans(axis).into_iter().flatten());
    let rows = zs.flat_map(move |z| ys.clone().map(move |y| (y, z)));
    rows.flat_map(move |(y, z)| {
        let part =
            move |x: (f64, f64, f64)| Cuboid { center: DVec3::new(x.0, y.0, z.0), half: DVec3::new(x.1, y.1, z.1) };
        xs.clone().map(move |x| (part(x), x.2 * y.2 * z.2))
    })
}
