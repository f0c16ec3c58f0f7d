//! A formula's least and greatest value within a shape, by branch and bound.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use glam::{BVec3, DVec3};
use num_complex::Complex64;

use super::stack::{Layer, Stack};
use crate::formula::real;
use crate::scene::Cuboid;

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

struct Candidate(f64, Cuboid);

impl Ord for Candidate {
    /// Of equally promising boxes the smaller comes first, which homes in on a thin feature.
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0).then(other.1.half.length().total_cmp(&self.1.half.length()))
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

impl Stack<'_> {
    /// The least and the greatest of one of a layer's formulas, covered or not; `None` if the layer misses the box.
    pub fn extremes(&self, layer: usize, formula: usize) -> Option<[Extreme; 2]> {
        let Layer { shape, formulas } = self.entries.iter().find(|entry| entry.index == layer)?.layer;
        let alone = [Layer { shape: *shape, formulas: vec![formulas[formula]] }];
        let stack = Stack::new(self.grid, &alone, self.time);
        Some([stack.search(-1.0)?, stack.search(1.0)?])
    }

    /// The greatest value of the only formula, times `sign`.
    fn search(&self, sign: f64) -> Option<Extreme> {
        let (layer, whole) = (self.entries[0].layer, self.grid.cuboid());
        let formula = layer.formulas[0];
        let is_used = BVec3::new(formula.uses_input(0), formula.uses_input(1), formula.uses_input(2));
        let finest = 1e-9 * self.grid.spacing();
        // How high it can come in a box, and whether the shape's surface may pass through.
        let promise = |part: Cuboid| {
            let (mut highest, mut is_cut, mut shifts) = (None::<f64>, false, Vec::new());
            for patch in self.patches(part) {
                is_cut |= patch.is_cut;
                if !shifts.contains(&patch.shift()) {
                    shifts.push(patch.shift());
                    let range =
                        formula.bounds(Cuboid { center: part.center - patch.shift(), ..part }.inputs(self.time)).re;
                    let own = if sign > 0.0 { range.high } else { -range.low };
                    highest = Some(highest.map_or(own, |highest| highest.max(own)));
                }
            }
            highest.map(|highest| (highest, is_cut))
        };
        let mut heap = BinaryHeap::from([Candidate(promise(whole)?.0, whole)]);
        let mut best = None::<(f64, DVec3)>;
        for _ in 0..MOST_BOXES {
            let is_beaten = |bound: f64| best.is_some_and(|(value, _)| bound <= value + TOLERANCE * value.abs());
            let Some(Candidate(_, part)) = heap.pop().filter(|Candidate(bound, _)| !is_beaten(*bound)) else {
                heap.clear();
                break;
            };
            let is_cut = promise(part).is_some_and(|(_, is_cut)| is_cut);
            let mut consider = |point: DVec3, value: Complex64| match real(value).map(|value| sign * value) {
                Some(value) if best.is_some_and(|(best, _)| best >= value || best.is_nan()) => {}
                value => best = Some((value.unwrap_or(f64::NAN), point)),
            };
            // Within a cell, a thin shape is found by cutting it out.
            let is_small = part.half.cmple(self.grid.spacing()).all();
            let shapes = [Layer { shape: layer.shape, formulas: Vec::new() }];
            Stack::new(self.grid, &shapes, self.time).dissect(
                if is_cut && is_small { part } else { Cuboid::point(part.center) },
                |piece| {
                    piece.layer.into_iter().for_each(|_| consider(piece.point, formula.at(piece.point, self.time)));
                },
            );
            if let Some((value, at)) = best.filter(|(value, _)| value.is_nan()) {
                return Some(Extreme { value, at, bound: value });
            }
            let axes = if is_cut { part.extends() } else { part.extends() & is_used } & part.half.cmpgt(finest);
            for half in part.halves(axes).filter(|_| axes.any()) {
                heap.extend(promise(half).map(|(bound, _)| Candidate(bound, half)));
            }
        }
        let (value, at) = best?;
        let bound = heap.peek().map_or(value + TOLERANCE * value.abs(), |next| next.0.max(value));
        Some(Extreme { value: sign * value, at, bound: sign * bound })
    }
}
