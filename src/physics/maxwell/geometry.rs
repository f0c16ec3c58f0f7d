//! The grid as a steady field sees it, stretched within the absorbing layers.

use glam::{DVec3, UVec3};

use super::model::Model;
use super::pml;
use crate::ops::Lattice;
use crate::physics::poisson::Network;

pub struct Geometry {
    pub lattice: Lattice,
    /// Along each axis: the length of the link from each node to the next, and the width of each node's cell.
    pub lengths: [Vec<f64>; 3],
    pub widths: [Vec<f64>; 3],
    places: [Vec<f64>; 3],
    interior: [UVec3; 2],
}

impl Geometry {
    pub fn new(model: &Model) -> Self {
        let grid = &model.grid;
        let lattice = Lattice::on(grid, [false; 3]);
        let stretched = |axis: usize, offset: f64| -> Vec<f64> {
            // The stretch is endless on the wall itself.
            let inside = |node: u32| (f64::from(node) + offset).clamp(0.5, f64::from(grid.cells[axis]) - 0.5);
            (0..lattice.counts[axis])
                .map(|node| grid.spacing()[axis] * pml::stretch(model, axis, inside(node)))
                .collect()
        };
        let lengths = [0, 1, 2].map(|axis| stretched(axis, 0.5));
        let interior = model.interior_nodes();
        let places = [0, 1, 2].map(|axis| {
            let first = model.interior()[0][axis] - lengths[axis][..interior[0][axis] as usize].iter().sum::<f64>();
            lengths[axis].iter().scan(first, |place, length| Some(std::mem::replace(place, *place + length))).collect()
        });
        Self { widths: [0, 1, 2].map(|axis| stretched(axis, 0.0)), lattice, lengths, places, interior }
    }

    fn of(lists: &[Vec<f64>; 3], node: UVec3) -> DVec3 {
        DVec3::from([0, 1, 2].map(|axis| lists[axis][node[axis] as usize]))
    }

    pub fn length(&self, node: UVec3) -> DVec3 {
        Self::of(&self.lengths, node)
    }

    pub fn width(&self, node: UVec3) -> DVec3 {
        Self::of(&self.widths, node)
    }

    pub fn place(&self, node: UVec3) -> DVec3 {
        Self::of(&self.places, node)
    }

    /// Of the faces that the links from a node cross.
    pub fn areas(&self, node: UVec3) -> DVec3 {
        self.width(node).element_product() / self.width(node)
    }

    pub fn has_link(&self, node: UVec3, axis: usize) -> bool {
        axis < self.lattice.axes && (self.lattice.periodic[axis] || node[axis] + 1 < self.lattice.counts[axis])
    }

    /// The next node along an axis; past the end it is the first.
    pub fn after(&self, mut node: UVec3, axis: usize) -> UVec3 {
        node[axis] = if node[axis] + 1 == self.lattice.counts[axis] { 0 } else { node[axis] + 1 };
        node
    }

    /// The walls that a node lies on, each as its axis and its end.
    pub fn walls(&self, node: UVec3) -> impl Iterator<Item = (usize, usize)> {
        let end = move |axis: usize| [0, self.lattice.counts[axis] - 1].iter().position(|end| *end == node[axis]);
        (0..self.lattice.axes)
            .filter(|&axis| !self.lattice.periodic[axis])
            .filter_map(move |axis| Some((axis, end(axis)?)))
    }

    pub fn is_on_wall(&self, node: UVec3) -> bool {
        self.walls(node).next().is_some()
    }

    /// Whether the links from a node lie clear of the absorbing layers.
    pub fn is_interior(&self, node: UVec3) -> bool {
        node.cmpge(self.interior[0]).all() && node.cmplt(self.interior[1]).all()
    }

    /// For each node, `value` of it, its index, and the indices of its neighbours behind and ahead.
    pub fn map<T: Send>(&self, value: impl Fn(UVec3, usize, [usize; 3], [usize; 3]) -> T + Sync) -> Vec<T> {
        Network::map_nodes(&self.lattice, value)
    }

    /// Values that lie on the stretched grid, `staggered` or not on each axis, interpolated to where the even grid has them.
    pub fn resampled(&self, model: &Model, values: &[f32], staggered: [bool; 3]) -> Vec<f32> {
        // For each node of each axis: the stretched node before it, and its share of the way to the next.
        let sources = [0, 1, 2].map(|axis| {
            let offset = if staggered[axis] { 0.5 } else { 0.0 };
            let stretched: Vec<f64> = self.places[axis]
                .iter()
                .zip(&self.lengths[axis])
                .map(|(place, length)| place + offset * length)
                .collect();
            let source = |node: u32| {
                let place = self.lattice.origin[axis] + (f64::from(node) + offset) * self.lattice.spacing[axis];
                let is_in_layer =
                    [node < self.interior[0][axis], node >= self.interior[1][axis] && model.layers[axis][1] > 0];
                let before = stretched.partition_point(|own| *own <= place).clamp(1, stretched.len().max(2) - 1) - 1;
                is_in_layer
                    .contains(&true)
                    .then(|| (before as u32, (place - stretched[before]) / (stretched[before + 1] - stretched[before])))
            };
            (0..self.lattice.counts[axis]).map(|node| source(node).unwrap_or((node, 0.0))).collect::<Vec<_>>()
        });
        self.map(|node, index, _, _| {
            let own = [0, 1, 2].map(|axis| sources[axis][node[axis] as usize]);
            let first = UVec3::from(own.map(|(before, _)| before));
            let shares = DVec3::from(own.map(|(_, share)| share));
            if first == node && shares == DVec3::ZERO {
                return values[index];
            }
            let corner = |bits: u32| {
                let side = UVec3::new(bits & 1, bits >> 1 & 1, bits >> 2);
                let weight = DVec3::select(side.cmpeq(UVec3::ONE), shares, 1.0 - shares).element_product();
                if weight == 0.0 { 0.0 } else { weight * f64::from(values[self.lattice.index(first + side)]) }
            };
            (0..8).map(corner).sum::<f64>() as f32
        })
    }

    /// A network on the nodes, held at the walls. `permittivity` is that of the link from a node along an axis.
    pub fn network(&self, permittivity: impl Fn(UVec3, usize, usize) -> f64 + Sync) -> Network {
        let links = |node, index, _, _| {
            let each =
                [0, 1, 2].map(|axis| if self.has_link(node, axis) { permittivity(node, index, axis) } else { 0.0 });
            (DVec3::from(each) * self.areas(node) / self.length(node)).as_vec3()
        };
        Network {
            lattice: self.lattice.clone(),
            widths: self.widths.clone(),
            links: self.map(links),
            held: self.map(|node, _, _, _| self.is_on_wall(node)),
            floating: Vec::new(),
        }
    }
}
