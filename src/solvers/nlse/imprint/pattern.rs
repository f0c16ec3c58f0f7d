//! What some imprints together do to each node.

use std::f64::consts::TAU;

use glam::{DVec3, UVec3};
use num_complex::Complex64;
use rayon::prelude::*;

use super::Imprint;
use crate::ops::Lattice;
use crate::scene::Grid;
use crate::solvers::nlse::gauge::Gauge;

/// ψ becomes (ψ + addend) × factor.
pub struct Pattern {
    pub addends: Vec<Complex64>,
    pub factors: Vec<Complex64>,
}

impl Pattern {
    pub fn new(imprints: &[&Imprint], grid: &Grid, gauge: &Gauge, healing_length: f64) -> Self {
        let lattice = Lattice::on(grid, [false; 3]);
        // With both ends of each periodic axis, to see how far they disagree.
        let counts = UVec3::from_array([0, 1, 2].map(|axis| grid.cells[axis] + u32::from(axis < grid.axes)));
        // Along a periodic axis they are carved in a period that starts as far from them as can be.
        let carved: Vec<_> = imprints.iter().filter(|imprint| !imprint.adds()).collect();
        let centers: Vec<_> = carved.iter().map(|imprint| lattice.locate(imprint.center)).collect();
        let start = UVec3::from_array([0, 1, 2].map(|axis| seam(&lattice, &centers, axis)));
        let closed = Lattice { counts, origin: lattice.position(start), ..lattice.clone() };
        let in_period = |center: DVec3| {
            let wrapped = closed.origin + (center - closed.origin).rem_euclid(grid.size);
            let wraps = [0, 1, 2].map(|axis| axis < grid.axes && grid.is_periodic(axis));
            DVec3::select(wraps.into(), wrapped, center)
        };
        let carved: Vec<_> = carved.into_iter().map(|imprint| (imprint, in_period(imprint.center))).collect();
        let mut factors = on_nodes(&closed, |node| {
            let point = closed.position(node);
            carved.iter().map(|(imprint, center)| imprint.factor(point - center, healing_length)).product()
        });
        for axis in (0..grid.axes).filter(|&axis| grid.is_periodic(axis)) {
            factors = close_seam(&factors, &closed, axis);
        }
        let addend =
            |node| imprints.iter().map(|imprint| imprint.covariant_addend(grid, gauge, lattice.position(node))).sum();
        let factor = |node| factors[closed.index((node + lattice.counts - start) % lattice.counts)];
        Self { addends: on_nodes(&lattice, addend), factors: on_nodes(&lattice, factor) }
    }
}

/// The node in the middle of the widest gap between these places, which are in nodes; or 0 if the axis has edges.
fn seam(lattice: &Lattice, places: &[DVec3], axis: usize) -> u32 {
    let period = f64::from(lattice.counts[axis]);
    let mut places: Vec<_> = places.iter().map(|place| place[axis].rem_euclid(period)).collect();
    places.sort_by(f64::total_cmp);
    let Some(first) = places.first().copied().filter(|_| lattice.periodic[axis]) else { return 0 };
    places.push(first + period);
    let widest = places.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
    widest.map_or(0, |gap| (0.5 * (gap[0] + gap[1])).round() as u32 % lattice.counts[axis])
}

fn on_nodes(lattice: &Lattice, value: impl Fn(UVec3) -> Complex64 + Sync) -> Vec<Complex64> {
    (0..lattice.len() as usize).into_par_iter().map(|n| value(lattice.node(n))).collect()
}

/// Adds the gentlest flow along a periodic axis that makes the phase at its two ends agree.
fn close_seam(factors: &[Complex64], lattice: &Lattice, axis: usize) -> Vec<Complex64> {
    let cells = lattice.counts[axis] - 1;
    let mut seam = lattice.clone();
    seam.counts[axis] = 1;
    let moved = |mut node: UVec3, to: u32| {
        node[axis] = to;
        node
    };
    let mut jumps: Vec<f64> = Vec::new();
    for node in (0..seam.len() as usize).map(|n| seam.node(n)) {
        let jump = (factors[lattice.index(moved(node, cells))] * factors[lattice.index(node)].conj()).arg();
        // Whole turns are chosen to follow on from a neighbour, or the flow would tear the fluid between them.
        let earlier = (0..3).find(|&along| node[along] > 0).map(|along| jumps[seam.index(node - UVec3::AXES[along])]);
        jumps.push(jump + TAU * ((earlier.unwrap_or(jump) - jump) / TAU).round());
    }
    let whole_turns = TAU * (jumps.iter().sum::<f64>() / jumps.len() as f64 / TAU).round();
    on_nodes(lattice, |node| {
        let jump = jumps[seam.index(moved(node, 0))] - whole_turns;
        factors[lattice.index(node)] * Complex64::cis(jump * (0.5 - f64::from(node[axis]) / f64::from(cells)))
    })
}
