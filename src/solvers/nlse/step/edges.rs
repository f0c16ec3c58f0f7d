//! The modulus-squared Dirichlet (MSD) edge: an edge node keeps its first ratio to its inward neighbour.
//! A zero edge is the same with a ratio of 0. The ratios run over the low and the high face of each axis in turn, and
//! periodic axes keep their place.

use std::ops::Range;

use glam::UVec3;
use num_complex::Complex32;

use crate::error::Result;
use crate::formula::COORDINATES;
use crate::ops::Lattice;
use crate::solvers::Arrays;

/// How many ratios a grid of so many nodes has.
pub fn count(nodes: UVec3, axes: usize) -> f64 {
    (0..axes).map(|axis| 2.0 * nodes.as_dvec3().element_product() / f64::from(nodes[axis])).sum()
}

/// For each axis that has edges, the name and shape of its array, and its place among the ratios.
/// The shape is the side, then the other axes from the last to the first.
fn faces(lattice: &Lattice, suffix: &str) -> impl Iterator<Item = (String, Vec<usize>, Range<usize>)> {
    (0..lattice.axes).filter(|&axis| !lattice.periodic[axis]).map(move |axis| {
        let others = (0..lattice.axes).rev().filter(|&other| other != axis);
        let shape = [2].into_iter().chain(others.map(|other| lattice.counts[other] as usize)).collect();
        let range = count(lattice.counts, axis) as usize..count(lattice.counts, axis + 1) as usize;
        (format!("_state/edge_ratio_{}{suffix}", COORDINATES[axis]), shape, range)
    })
}

/// The ratios that a snapshot holds, for the component with this `suffix`.
pub fn restore(lattice: &Lattice, suffix: &str, arrays: &Arrays) -> Result<Vec<Complex32>> {
    let mut ratios = vec![Complex32::ZERO; count(lattice.counts, lattice.axes) as usize];
    for (name, shape, range) in faces(lattice, suffix) {
        ratios[range].copy_from_slice(arrays.get(&name, &shape)?);
    }
    Ok(ratios)
}

pub fn save(lattice: &Lattice, suffix: &str, ratios: &[Complex32], arrays: &mut Arrays) {
    faces(lattice, suffix).for_each(|(name, shape, range)| arrays.insert(name, &shape, ratios[range].to_vec()));
}
