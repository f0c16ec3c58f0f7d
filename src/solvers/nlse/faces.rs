//! Puts the face of a tall step in the potential at its true place between the nodes.
//!
//! ψ dies out within a cell of such a step, so the cell's mean would move the face by up to half a cell.
//! The nodes beside it take instead the values that give the stencil the step's exact scattering length.

use glam::{DVec3, IVec3};
use itertools::Itertools;
use num_complex::Complex64;
use rayon::prelude::*;

use super::formula::means::CellMean;
use crate::formula::Formula;
use crate::ops::Lattice;
use crate::scene::{Cuboid, Grid};

/// In a/h². The cell's mean puts a lower step within a fortieth of a cell of its place.
const LOWEST: f64 = 0.04;
/// Faces are looked for within so many cells along each axis, and those within `NEAR` bear on the node.
const REACH: i32 = 3;
const NEAR: f64 = 1.5;
const BISECTIONS: usize = 14;
/// A barrier must be this many decay lengths thick, and two cells. A thinner one keeps its integral.
const OPAQUE: f64 = 1.5;
/// Each side of a face must be level to this share of the step.
const LEVEL: f64 = 0.25;

#[derive(Clone)]
pub struct Faces {
    grid: Grid,
    lattice: Lattice,
    a: f64,
    fourth_order: bool,
}

/// Where a line along one axis from a node meets a face.
struct Crossing {
    axis: usize,
    cells: f64,
    /// The potential beyond the face, less that before it.
    jump: f64,
    /// Whether the barrier is opaque and the space before it open.
    is_plain: bool,
}

impl Faces {
    pub fn new(grid: &Grid, a: f64, fourth_order: bool) -> Self {
        Self { grid: grid.clone(), lattice: Lattice::on(grid, [false; 3]), a, fourth_order }
    }

    /// The same `means` of a formula, with the values of the nodes beside its faces put in.
    pub fn among_means(&self, means: Vec<CellMean>, formula: &Formula) -> Vec<CellMean> {
        let rough = means.iter().map(|mean| mean.index as usize);
        let nodes =
            rough.flat_map(|index| self.neighbours(index).chain([index])).sorted_unstable().dedup().collect_vec();
        let placed = |&index: &usize| {
            let value = self.value(index, &|point| formula.at(point, 0.0).re)?;
            Some(CellMean { index: index as u32, value: value as f32, points: 0 })
        };
        let placed: Vec<_> = nodes.par_iter().filter_map(placed).collect();
        placed.into_iter().merge_join_by(means, |a, b| a.index.cmp(&b.index)).map(|either| either.into_left()).collect()
    }

    /// Whether the cells' means change enough beside a node for a face to be there.
    pub fn is_beside_step(&self, index: usize, mean: impl Fn(usize) -> f64) -> bool {
        self.neighbours(index).any(|other| (mean(other) - mean(index)).abs() > 0.25 * self.lowest())
    }

    /// All that [`Self::value`] looks at for a node.
    pub fn surroundings(&self, index: usize) -> Cuboid {
        let center = self.lattice.position(self.lattice.node(index));
        let reach =
            |axis| f64::from(REACH + 2) * self.lattice.spacing[axis] + OPAQUE * self.decay_length(self.lowest());
        Cuboid { center, half: self.grid.per_axis(reach) }
    }

    /// The value for a node that lies beside the face of an opaque barrier.
    pub fn value(&self, index: usize, potential: &dyn Fn(DVec3) -> f64) -> Option<f64> {
        let center = self.lattice.position(self.lattice.node(index));
        let found = (0..self.grid.axes).filter_map(|axis| self.crossing(center, axis, potential)).collect_vec();
        let nearest = found.iter().min_by(|a, b| a.cells.total_cmp(&b.cells)).filter(|own| own.cells < NEAR)?;
        let belongs = |own: &&Crossing| own.is_plain && (own.jump / nearest.jump - 1.0).abs() < LEVEL;
        if !found.iter().all(|own| own.cells >= NEAR || belongs(&own)) {
            return None;
        }
        // Each axis takes the share n² of the step, for a plane face with the normal n.
        let closeness = |own: &Crossing| (own.cells * self.lattice.spacing[own.axis]).powi(-2);
        let total: f64 = found.iter().filter(belongs).map(closeness).sum();
        let along_axis = |own: &Crossing| {
            let stiffness = self.a / self.lattice.spacing[own.axis].powi(2);
            let height = nearest.jump.abs() * closeness(own) / total / stiffness;
            stiffness * self.beside_step(own.cells * nearest.jump.signum(), height)
        };
        let value =
            potential(center) + nearest.jump.min(0.0) + found.iter().filter(belongs).map(along_axis).sum::<f64>();
        value.is_finite().then_some(value)
    }

    fn lowest(&self) -> f64 {
        LOWEST * self.a / self.grid.widest_spacing().powi(2)
    }

    fn decay_length(&self, height: f64) -> f64 {
        (self.a / height).sqrt()
    }

    fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> {
        let node = self.lattice.node(index).as_ivec3();
        let steps = (0..self.grid.axes).flat_map(|axis| [IVec3::AXES[axis], -IVec3::AXES[axis]]);
        steps.filter_map(move |step| self.lattice.wrapped(node + step)).map(|other| self.lattice.index(other))
    }

    /// The nearest on either side.
    fn crossing(&self, center: DVec3, axis: usize, potential: &dyn Fn(DVec3) -> f64) -> Option<Crossing> {
        let spacing = self.lattice.spacing[axis];
        let size = self.grid.size[axis];
        let at = |cells: f64| {
            let mut point = center;
            let from_edge = center[axis] + cells * spacing + 0.5 * size;
            let inside =
                if self.grid.is_periodic(axis) { from_edge.rem_euclid(size) } else { from_edge.clamp(0.0, size) };
            point[axis] = if cells == 0.0 { center[axis] } else { inside - 0.5 * size };
            potential(point)
        };
        let on_link = |link: i32, side: f64| {
            let (place, [before, beyond]) = self.jump_within([link, link + 1].map(|end| side * f64::from(end)), at)?;
            let jump = beyond - before;
            let upward = side * jump.signum();
            let thickness = (OPAQUE * self.decay_length(jump.abs()) / spacing).max(2.0);
            let is_level = |cells: f64, level: f64| (at(place + upward * cells) - level).abs() < LEVEL * jump.abs();
            let is_opaque = [0.5, 1.0].into_iter().all(|share| is_level(share * thickness, before.max(beyond)));
            Some(Crossing { axis, cells: place.abs(), jump, is_plain: is_opaque && is_level(-1.0, before.min(beyond)) })
        };
        (0..REACH).find_map(|link| {
            [-1.0, 1.0].into_iter().filter_map(|side| on_link(link, side)).min_by(|a, b| a.cells.total_cmp(&b.cells))
        })
    }

    /// The place of a tall jump between two `ends`, and the values on its sides, by bisection.
    fn jump_within(&self, mut ends: [f64; 2], at: impl Fn(f64) -> f64) -> Option<(f64, [f64; 2])> {
        let mut values = ends.map(&at);
        let is_tall = |values: [f64; 2]| (values[1] - values[0]).abs() >= self.lowest();
        for _ in 0..BISECTIONS {
            if !is_tall(values) {
                return None;
            }
            let middle = ends[0].midpoint(ends[1]);
            let value = at(middle);
            let level_end = usize::from((value - values[0]).abs() > (value - values[1]).abs());
            ends[level_end] = middle;
            values[level_end] = value;
        }
        is_tall(values).then_some((ends[0].midpoint(ends[1]), values))
    }

    /// On a line, in units of h and a/h²: the value of a node that lies at this `distance` before a step, if all nodes
    /// before it have 0 and all after it the `height`. At zero energy, ψ then extrapolates to zero where it should.
    fn beside_step(&self, distance: f64, height: f64) -> f64 {
        // The root under 1 of r + 1/r − 2 = y.
        let root = |y: Complex64| (1.0 + 0.5 * y + 0.5 * y * (1.0 + 4.0 / y).sqrt()).inv();
        let line = distance + height.sqrt().recip();
        let (psi, second_difference) = if self.fourth_order {
            // Two modes die out into the step, and one ripple dies out away from it.
            let split = Complex64::from(36.0 - 12.0 * height).sqrt();
            let modes = [root(12.0 * height / (6.0 + split)), root(6.0 + split)];
            let sum = (modes[0] + modes[1]).re;
            let product = (modes[0] * modes[1]).re;
            let ratio = root(12.0.into()).re;
            let ripple = (sum * line - product * (line + 1.0) - (line - 1.0)) / (ratio.recip() - sum + product * ratio);
            let psi = |node: i32| line - f64::from(node) + ripple * ratio.powi(-node);
            let far = psi(-2) + sum * psi(1) - product * psi(0);
            (psi(0), (16.0 * (psi(-1) + psi(1)) - 30.0 * psi(0) - far) / 12.0)
        } else {
            (line, 1.0 - line + root(height.into()).re * line)
        };
        if psi > 0.0 { (second_difference / psi).clamp(0.0, height) } else { height }
    }
}
