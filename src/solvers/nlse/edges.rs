//! The modulus-squared Dirichlet (MSD) edge: an edge node keeps its first ratio to its inward neighbour.
//! A zero edge is the same with a ratio of 0.

use std::ops::Range;

use glam::UVec3;
use num_complex::{Complex32, Complex64};

use super::model::Model;
use crate::error::Result;
use crate::formula::COORDINATES;
use crate::ops::Lattice;
use crate::solvers::Arrays;

/// Below this share of the peak density, a neighbour is taken as empty and the edge is held at zero.
const EMPTY: f64 = 1e-6;
/// A larger ratio means that the neighbour starts in a core, and it would outrun the stability limit.
const LARGEST_RATIO: f64 = 2.0;

/// The ratios on the low and the high face of each axis in turn. Periodic axes keep their place, filled with zeros.
#[derive(Clone)]
pub struct Ratios(pub Vec<Complex32>);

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

    fn nodes(&self, lattice: &Lattice) -> impl Iterator<Item = UVec3> {
        let mut face = lattice.clone();
        face.counts[self.axis] = 1;
        let size = face.len() as usize;
        (0..2 * size).map(move |n| {
            let mut node = face.node(n % size);
            node[self.axis] = if n < size { 0 } else { lattice.counts[self.axis] - 1 };
            node
        })
    }
}

impl Ratios {
    fn zeros(lattice: &Lattice) -> Self {
        Self(vec![Complex32::ZERO; count(lattice.counts, lattice.axes) as usize])
    }

    /// Takes the ratios from the initial state, and makes its edge nodes obey them.
    pub fn impose(model: &Model, psi: &mut [Complex64]) -> Self {
        let (grid, lattice) = (&model.grid, &model.lattice);
        let index = |node: UVec3| ((node.z * lattice.counts.y + node.y) * lattice.counts.x + node.x) as usize;
        let rim = UVec3::from_array(lattice.periodic.map(|periodic| u32::from(!periodic)));
        let empty = EMPTY * psi.iter().map(Complex64::norm_sqr).fold(0.0, f64::max);
        let mut ratios = Self::zeros(lattice);
        for faces in Faces::bounded(lattice) {
            for (stored, node) in ratios.0[faces.range.clone()].iter_mut().zip(faces.nodes(lattice)) {
                let neighbour = node.clamp(rim, lattice.counts - 1 - rim);
                let is_wall = |axis: usize| {
                    node[axis] != neighbour[axis] && grid.edges[axis][usize::from(node[axis] > 0)] == "zero"
                };
                let inner = psi[index(neighbour)];
                let ratio = psi[index(node)] / inner;
                let is_kept = !(0..grid.axes).any(is_wall) && inner.norm_sqr() > empty && ratio.norm() <= LARGEST_RATIO;
                match is_kept {
                    true => *stored = single(ratio),
                    false => psi[index(node)] = Complex64::ZERO,
                }
            }
        }
        ratios
    }

    pub fn restore(lattice: &Lattice, arrays: &Arrays) -> Result<Self> {
        let mut ratios = Self::zeros(lattice);
        for faces in Faces::bounded(lattice) {
            ratios.0[faces.range.clone()].copy_from_slice(arrays.get(&faces.name(), &faces.shape)?);
        }
        Ok(ratios)
    }

    pub fn save(&self, lattice: &Lattice, arrays: &mut Arrays) {
        for faces in Faces::bounded(lattice) {
            arrays.insert(faces.name(), &faces.shape, self.0[faces.range].to_vec());
        }
    }
}

pub fn single(value: Complex64) -> Complex32 {
    Complex32::new(value.re as f32, value.im as f32)
}
