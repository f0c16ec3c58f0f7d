//! The method of images for grounded walls, on a line or a plane.

use glam::IVec2;

use crate::scene::Grid;

/// The grid's nodes, continued past a wall by the image of opposite charge, which makes every axis periodic.
pub struct Nodes {
    pub cells: IVec2,
    pub counts: IVec2,
    period: IVec2,
}

impl Nodes {
    pub fn of(grid: &Grid) -> Self {
        let [cells, counts] = [grid.cells, grid.nodes()].map(|counts| counts.truncate().as_ivec2());
        Self { cells, counts, period: cells * (counts - cells + 1) }
    }

    pub fn all(counts: IVec2) -> impl Iterator<Item = IVec2> {
        (0..counts.y).flat_map(move |y| (0..counts.x).map(move |x| IVec2::new(x, y)))
    }

    /// The index of a node, or of the one that it mirrors; and the sign that a charge has there.
    pub fn find(&self, node: IVec2) -> (usize, f64) {
        let mut node = node.rem_euclid(self.period);
        let mut sign = 1.0;
        for axis in (0..2).filter(|&axis| self.counts[axis] > self.cells[axis]) {
            sign *= f64::from((self.cells[axis] - node[axis]).signum() * node[axis].signum());
            node[axis] = node[axis].min(self.period[axis] - node[axis]);
        }
        ((node.y * self.counts.x + node.x) as usize, sign)
    }

    pub fn at(&self, values: &[f64], node: IVec2) -> f64 {
        let (index, sign) = self.find(node);
        sign * values[index]
    }
}
