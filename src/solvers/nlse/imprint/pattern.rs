//! What some imprints together do to each node.

use std::f64::consts::TAU;

use glam::UVec3;
use num_complex::Complex64;
use rayon::prelude::*;

use super::Imprint;
use crate::ops::Lattice;
use crate::scene::Grid;

/// ψ becomes (ψ + addend) × factor.
pub struct Pattern {
    pub addends: Vec<Complex64>,
    pub factors: Vec<Complex64>,
}

impl Pattern {
    pub fn new(imprints: &[&Imprint], grid: &Grid, healing_length: f64) -> Self {
        let lattice = Lattice::on(grid, [false; 3]);
        // With both ends of each periodic axis, to see how far they disagree.
        let counts = UVec3::from_array([0, 1, 2].map(|axis| grid.cells[axis] + u32::from(axis < grid.axes)));
        let closed = Lattice { counts, ..lattice.clone() };
        let mut factors = on_nodes(&closed, |node| {
            imprints.iter().map(|imprint| imprint.factor(closed.position(node), healing_length)).product()
        });
        for axis in (0..grid.axes).filter(|&axis| grid.is_periodic(axis)) {
            factors = close_seam(&factors, &closed, axis);
        }
        let addend = |node| imprints.iter().map(|imprint| imprint.addend(grid, lattice.position(node))).sum();
        Self { addends: on_nodes(&lattice, addend), factors: on_nodes(&lattice, |node| factors[index(&closed, node)]) }
    }
}

fn on_nodes(lattice: &Lattice, value: impl Fn(UVec3) -> Complex64 + Sync) -> Vec<Complex64> {
    (0..lattice.len() as usize).into_par_iter().map(|n| value(lattice.node(n))).collect()
}

pub fn index(lattice: &Lattice, node: UVec3) -> usize {
    (node.z as usize * lattice.counts.y as usize + node.y as usize) * lattice.counts.x as usize + node.x as usize
}

/// Adds the gentlest flow along a periodic axis that makes the phase at its two ends agree.
fn close_seam(factors: &[Complex64], lattice: &Lattice, axis: usize) -> Vec<Complex64> {
    let (mut seam, cells) = (lattice.clone(), lattice.counts[axis] - 1);
    seam.counts[axis] = 1;
    let moved = |mut node: UVec3, to: u32| {
        node[axis] = to;
        node
    };
    let mut jumps: Vec<f64> = Vec::new();
    for node in (0..seam.len() as usize).map(|n| seam.node(n)) {
        let jump = (factors[index(lattice, moved(node, cells))] * factors[index(lattice, node)].conj()).arg();
        // Whole turns are chosen to follow on from a neighbour, or the flow would tear the fluid between them.
        let earlier = (0..3).find(|&along| node[along] > 0).map(|along| jumps[index(&seam, node - UVec3::AXES[along])]);
        jumps.push(jump + TAU * ((earlier.unwrap_or(jump) - jump) / TAU).round());
    }
    let whole_turns = TAU * (jumps.iter().sum::<f64>() / jumps.len() as f64 / TAU).round();
    on_nodes(lattice, |node| {
        let jump = jumps[index(&seam, moved(node, 0))] - whole_turns;
        factors[index(lattice, node)] * Complex64::cis(jump * (0.5 - f64::from(node[axis]) / f64::from(cells)))
    })
}
