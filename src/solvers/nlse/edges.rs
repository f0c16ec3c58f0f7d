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

/// Both faces of one axis.
struct Faces {
    axis: usize,
    /// The side, then the other axes from the last to the first.
    shape: Vec<usize>,
    range: Range<usize>,
}

impl Faces {
    fn bounded(lattice: &Lattice) -> impl Iterator<Item = Self> {
        (0..lattice.axes).filter(|&axis| !lattice.periodic[axis]).map(|axis| {
            let others = (0..lattice.axes).rev().filter(|&other| other != axis);
            let shape = [2].into_iter().chain(others.map(|other| lattice.counts[other] as usize)).collect();
            Self { axis, shape, range: count(lattice.counts, axis) as usize..count(lattice.counts, axis + 1) as usize }
        })
    }

    fn name(&self) -> String {
        format!("_state/edge_ratio_{}", COORDINATES[self.axis])
    }
}

/// The ratios that a snapshot holds.
pub fn restore(lattice: &Lattice, arrays: &Arrays) -> Result<Vec<Complex32>> {
    let mut ratios = vec![Complex32::ZERO; count(lattice.counts, lattice.axes) as usize];
    for faces in Faces::bounded(lattice) {
        ratios[faces.range.clone()].copy_from_slice(arrays.get(&faces.name(), &faces.shape)?);
    }
    Ok(ratios)
}

pub fn save(lattice: &Lattice, ratios: &[Complex32], arrays: &mut Arrays) {
    for faces in Faces::bounded(lattice) {
        arrays.insert(faces.name(), &faces.shape, ratios[faces.range].to_vec());
    }
}
