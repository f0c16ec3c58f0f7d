//! Blocks of nodes, over which a formula is bounded as a whole.

use glam::{DVec3, UVec3};

use crate::formula::{Bounds, Formula, Interval};
use crate::ops::Lattice;

/// From the first node to the last, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    pub first: UVec3,
    pub last: UVec3,
}

impl Block {
    pub fn all(lattice: &Lattice) -> Self {
        Self { first: UVec3::ZERO, last: lattice.counts - 1 }
    }

    pub fn at(node: UVec3) -> Self {
        Self { first: node, last: node }
    }

    pub fn middle(&self) -> UVec3 {
        (self.first + self.last) / 2
    }

    /// Of the axes that the formula uses, the one with the most nodes, and how many.
    pub fn longest_side(&self, formula: &Formula) -> (usize, u32) {
        let sides = (0..3).filter(|&axis| formula.uses_input(axis));
        let sides = sides.map(|axis| (axis, self.last[axis] - self.first[axis] + 1));
        sides.max_by_key(|&(_, nodes)| nodes).unwrap_or((0, 1))
    }

    /// `None` once the formula has only one value on its nodes.
    pub fn halves(&self, formula: &Formula) -> Option<[Self; 2]> {
        let (axis, nodes) = self.longest_side(formula);
        let mut halves = [*self; 2];
        halves[0].last[axis] = self.middle()[axis];
        halves[1].first[axis] = self.middle()[axis] + 1;
        (nodes > 1).then_some(halves)
    }

    pub fn nodes(self) -> impl Iterator<Item = UVec3> {
        let along = move |axis: usize| self.first[axis]..=self.last[axis];
        along(2).flat_map(move |z| along(1).flat_map(move |y| along(0).map(move |x| UVec3::new(x, y, z))))
    }

    /// Over its nodes and `margin` cells round them, as far as the box goes, and over these times.
    pub fn bounds(&self, formula: &Formula, lattice: &Lattice, margin: f64, [from, to]: [f64; 2]) -> Bounds {
        let reach: DVec3 = margin * lattice.spacing;
        let low = (lattice.position(self.first) - reach).max(lattice.origin);
        let high = (lattice.position(self.last) + reach).min(-lattice.origin).max(low);
        let [x, y, z] = [0, 1, 2].map(|axis| Interval::new(low[axis], high[axis]));
        formula.bounds([x, y, z, Interval::new(from, to)])
    }
}
