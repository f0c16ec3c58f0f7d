//! A formula's least and greatest value within a shape, by branch and bound.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use glam::{BVec3, DVec3};
use num_complex::Complex64;

use super::stack::{Layer, Patch, Stack};
use crate::formula::{Formula, real};
use crate::scene::shape::Shape;
use crate::scene::{Cuboid, Grid};

/// The search ends once nothing can beat the best value by more than this share of it.
const TOLERANCE: f64 = 0.01;
const MOST_BOXES: usize = 1000;

#[derive(Clone, Copy, Debug)]
pub struct Extreme {
    /// The most extreme value found. It is not a number if the formula is not finite and real there.
    pub value: f64,
    pub at: DVec3,
    /// No value lies beyond this. It is within 1% of `value`, unless the search gave up.
    pub bound: f64,
}

struct Candidate {
    /// How high the formula can come in it.
    bound: f64,
    part: Cuboid,
    /// Whether the shape's surface may pass through it.
    is_cut: bool,
}

impl Ord for Candidate {
    /// Of equally promising boxes the smaller comes first, which homes in on a thin feature.
    fn cmp(&self, other: &Self) -> Ordering {
        self.bound.total_cmp(&other.bound).then(other.part.half.length().total_cmp(&self.part.half.length()))
    }
}

impl PartialOrd for Candidate {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Candidate {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Candidate {}

/// The least and the greatest at t = 0, in a shape or else the whole box. `None` if the shape misses the box.
pub fn extremes(formula: &Formula, shape: Option<&Shape>, grid: &Grid) -> Option<[Extreme; 2]> {
    Some([search(formula, shape, grid, -1.0)?, search(formula, shape, grid, 1.0)?])
}

/// The greatest value of the formula times `sign`.
fn search(formula: &Formula, shape: Option<&Shape>, grid: &Grid, sign: f64) -> Option<Extreme> {
    let layers = [Layer { shape, formulas: Vec::new() }];
    let stack = Stack::new(grid, &layers, 0.0);
    let is_used = BVec3::new(formula.uses_input(0), formula.uses_input(1), formula.uses_input(2));
    let finest = 1e-9 * grid.spacing();
    let candidate = |part: Cuboid| {
        let patches = stack.patches(part);
        let mut shifts: Vec<_> = patches.iter().map(Patch::shift).collect();
        shifts.dedup();
        let range = |shift: DVec3| formula.bounds(Cuboid { center: part.center - shift, ..part }.inputs(0.0)).re;
        let tops = shifts.into_iter().map(range).map(|range| if sign > 0.0 { range.high } else { -range.low });
        Some(Candidate { bound: tops.reduce(f64::max)?, part, is_cut: patches.iter().any(|patch| patch.is_cut) })
    };
    let mut queue = BinaryHeap::from([candidate(grid.cuboid())?]);
    let mut best = None::<(f64, DVec3)>;
    for _ in 0..MOST_BOXES {
        let is_beaten = |bound: f64| best.is_some_and(|(value, _)| bound <= value + TOLERANCE * value.abs());
        let Some(Candidate { part, is_cut, .. }) = queue.pop().filter(|next| !is_beaten(next.bound)) else {
            queue.clear();
            break;
        };
        let mut consider = |point: DVec3, value: Complex64| match real(value).map(|value| sign * value) {
            Some(value) if best.is_some_and(|(best, _)| best >= value || best.is_nan()) => {}
            value => best = Some((value.unwrap_or(f64::NAN), point)),
        };
        // Within a cell, a thin shape is found by cutting it out.
        let is_small = part.half.cmple(grid.spacing()).all();
        stack.dissect(if is_cut && is_small { part } else { Cuboid::point(part.center) }, |piece| {
            piece.layer.into_iter().for_each(|_| consider(piece.point, formula.at(piece.point, 0.0)));
        });
        if let Some((value, at)) = best.filter(|(value, _)| value.is_nan()) {
            return Some(Extreme { value, at, bound: value });
        }
        let axes = if is_cut { part.extends() } else { part.extends() & is_used } & part.half.cmpgt(finest);
        part.halves(axes).filter(|_| axes.any()).filter_map(candidate).for_each(|half| queue.push(half));
    }
    let (value, at) = best?;
    let bound = queue.peek().map_or(value + TOLERANCE * value.abs(), |next| next.bound.max(value));
    Some(Extreme { value: sign * value, at, bound: sign * bound })
}
