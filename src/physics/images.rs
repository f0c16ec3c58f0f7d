//! The method of images for grounded walls.

use glam::IVec3;

use crate::scene::Grid;

/// The grid's nodes, continued past a wall by the image of opposite charge, which makes every axis periodic.
pub struct Nodes {
    pub cells: IVec3,
    pub counts: IVec3,
    period: IVec3,
}

impl Nodes {
    pub fn of(grid: &Grid) -> Self {
        let [cells, counts] = [grid.cells, grid.nodes()].map(|counts| counts.as_ivec3());
        Self { cells, counts, period: cells * (counts - cells + 1) }
    }

    pub fn all(counts: IVec3) -> impl Iterator<Item = IVec3> {
        (0..counts.z)
            .flat_map(move |z| (0..counts.y).flat_map(move |y| (0..counts.x).map(move |x| IVec3::new(x, y, z))))
    }

    /// The index of a node, or of the one that it mirrors; and the sign that a charge has there.
    pub fn find(&self, node: IVec3) -> (usize, f64) {
        let mut node = node.rem_euclid(self.period);
        let mut sign = 1.0;
        for axis in (0..3).filter(|&axis| self.counts[axis] > self.cells[axis]) {
            sign *= f64::from((self.cells[axis] - node[axis]).signum() * node[axis].signum());
            node[axis] = node[axis].min(self.period[axis] - node[axis]);
        }
        (((node.z * self.counts.y + node.y) * self.counts.x + node.x) as usize, sign)
    }

    pub fn at(&self, values: &[f64], node: IVec3) -> f64 {
        let (index, sign) = self.find(node);
        sign * values[index]
    }
}
