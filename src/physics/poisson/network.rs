//! The equation on a lattice.

use glam::{UVec3, Vec3, Vec4};
use rayon::prelude::*;

use crate::ops::Lattice;

/// The preconditioner sees a floating conductor as a medium whose ε is this many times that round it.
const FLOATING_CONTRAST: f32 = 100.0;

/// At each node, what flows out along its links, Σ c (u − u′), equals the node's charge.
pub struct Network {
    pub lattice: Lattice,
    /// The width of each node's cell along each axis. Only the order in which the multigrid merges cells hangs on it.
    pub widths: [Vec<f64>; 3],
    /// The conductance from each node to the next along each axis. Past an end it is zero, unless the axis is periodic.
    pub links: Vec<Vec3>,
    /// The nodes at which u is zero.
    pub held: Vec<bool>,
    /// Sets of nodes that share one u, and whose charges count together.
    pub floating: Vec<Vec<u32>>,
}

impl Network {
    /// The bytes in the largest buffer of a solve on so many nodes.
    pub fn largest_buffer(nodes: f64) -> f64 {
        size_of::<Vec4>() as f64 * nodes
    }

    /// For each node, `value` of it, its index, and the indices of its neighbours behind and ahead on each axis.
    pub fn map_nodes<T: Send>(
        lattice: &Lattice,
        value: impl Fn(UVec3, usize, [usize; 3], [usize; 3]) -> T + Sync,
    ) -> Vec<T> {
        let counts = lattice.counts;
        let strides = [1, counts.x as usize, (counts.x * counts.y) as usize];
        let at_node = |index: usize| {
            let row = index as u32 / counts.x;
            let node = UVec3::new(index as u32 - row * counts.x, row % counts.y, row / counts.y);
            let mut behind = [0; 3];
            let mut ahead = [0; 3];
            for axis in 0..3 {
                let round = strides[axis] * (counts[axis] as usize - 1);
                behind[axis] = if node[axis] == 0 { index + round } else { index - strides[axis] };
                ahead[axis] = if node[axis] + 1 == counts[axis] { index - round } else { index + strides[axis] };
            }
            value(node, index, behind, ahead)
        };
        (0..lattice.len() as usize).into_par_iter().with_min_len(4096).map(at_node).collect()
    }

    /// What flows out of each node. `flow` takes a link's first node, its index, the axis, the other end's index, and
    /// the conductance.
    pub fn outflow(&self, flow: impl Fn(UVec3, usize, usize, usize, f64) -> f64 + Sync) -> Vec<f64> {
        let flows = Self::map_nodes(&self.lattice, |node, index, _, ahead| {
            [0, 1, 2].map(|axis| match axis < self.lattice.axes {
                true => flow(node, index, axis, ahead[axis], self.links[index][axis].into()),
                false => 0.0,
            })
        });
        Self::map_nodes(&self.lattice, |_, index, behind, _| {
            (0..3).map(|axis| flows[index][axis] - flows[behind[axis]][axis]).sum()
        })
    }

    /// Without what the solution cannot answer to.
    pub(super) fn projected(&self, mut charges: Vec<f64>) -> Vec<f64> {
        charges.par_iter_mut().zip(&self.held).filter(|(_, held)| **held).for_each(|(charge, _)| *charge = 0.0);
        if !self.held.contains(&true) {
            let mean = charges.iter().sum::<f64>() / charges.len() as f64;
            charges.iter_mut().for_each(|charge| *charge -= mean);
        }
        for members in &self.floating {
            let mean = members.iter().map(|&node| charges[node as usize]).sum::<f64>() / members.len() as f64;
            members.iter().for_each(|&node| charges[node as usize] = mean);
        }
        charges
    }

    /// As `poisson/coarsen.wgsl` takes them.
    pub(super) fn gpu_links(&self) -> Vec<Vec4> {
        let mut conductor = vec![0; self.links.len()];
        for (number, members) in (1_u32..).zip(&self.floating) {
            members.iter().for_each(|&node| conductor[node as usize] = number);
        }
        // With nothing held, any constant may be added, and the iteration would stall on that. So one node is.
        let pinned = conductor.iter().position(|own| *own == 0).filter(|_| !self.held.contains(&true));
        Self::map_nodes(&self.lattice, |_, index, _, ahead| {
            let factor = |other: usize| match conductor[index] {
                _ if other == index => 0.0,
                own if own != 0 && own == conductor[other] => FLOATING_CONTRAST,
                _ => 1.0,
            };
            (self.links[index] * Vec3::from(ahead.map(factor)))
                .extend((self.held[index] || pinned == Some(index)).into())
        })
    }
}
