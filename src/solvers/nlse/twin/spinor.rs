//! Two components in a vector potential, between hard or periodic edges, straight from the equations.

use glam::{DVec3, IVec3};
use nalgebra::DMatrix;
use num_complex::Complex64;

use crate::ops::Lattice;

/// Both components at every node, the first and then the second.
pub type Pair = Vec<Complex64>;

pub struct Spinor {
    pub lattice: Lattice,
    pub a: [f64; 2],
    pub s: [f64; 2],
    pub cross: f64,
    /// The two potentials and the coupling, at a place and a time.
    pub terms: fn(DVec3, f64) -> [f64; 3],
    /// It must be linear, so that its integral along a line is its value at the middle, and the same across a period.
    pub vector_potential: fn(DVec3) -> DVec3,
}

impl Spinor {
    fn is_on_wall(&self, node: IVec3) -> bool {
        (0..3)
            .any(|axis| !self.lattice.periodic[axis] && [0, self.lattice.counts[axis] as i32 - 1].contains(&node[axis]))
    }

    /// The value so many nodes along an axis, carried back. Beyond a wall, ψ is its own mirror image with the other sign.
    fn carried(&self, psi: &[Complex64], index: usize, axis: usize, steps: i32) -> Complex64 {
        let lattice = &self.lattice;
        let node = lattice.node(index);
        let Some(other) = lattice.wrapped(node.as_ivec3() + steps * IVec3::AXES[axis]) else { return -psi[index] };
        let span = f64::from(steps) * lattice.spacing * DVec3::AXES[axis];
        psi[lattice.index(other)]
            * Complex64::cis(-span.dot((self.vector_potential)(lattice.position(node) + 0.5 * span)))
    }

    /// Hψ, with the interaction if it `interacts`.
    fn applied(&self, pair: &[Complex64], time: f64, interacts: bool) -> Pair {
        let lattice = &self.lattice;
        let nodes = lattice.len() as usize;
        let row = |row: usize| {
            let [component, index] = [row / nodes, row % nodes];
            if self.is_on_wall(lattice.node(index).as_ivec3()) {
                return Complex64::ZERO;
            }
            let psi = &pair[component * nodes..][..nodes];
            let other = pair[(1 - component) * nodes + index];
            let second_derivative = |axis: usize| {
                let [near, far] =
                    [1, 2].map(|steps| self.carried(psi, index, axis, steps) + self.carried(psi, index, axis, -steps));
                (16.0 * near - far - 30.0 * psi[index]) / (12.0 * lattice.spacing[axis].powi(2))
            };
            let terms = (self.terms)(lattice.position(lattice.node(index)), time);
            let interaction = self.s[component] * psi[index].norm_sqr() + self.cross * other.norm_sqr();
            let laplacian: Complex64 = (0..lattice.axes).map(second_derivative).sum();
            (terms[component] - f64::from(interacts) * interaction) * psi[index] - self.a[component] * laplacian
                + 0.5 * terms[2] * other
        };
        (0..2 * nodes).map(row).collect()
    }

    /// Classical Runge–Kutta (RK4) steps from t = 0.
    pub fn run(&self, mut pair: Pair, time_step: f64, steps: u32) -> Pair {
        for step in 0..steps {
            let slope = |by: f64, along: &[Complex64]| {
                let trial: Pair = pair.iter().zip(along).map(|(z, k)| z + k * by * time_step).collect();
                let applied = self.applied(&trial, (f64::from(step) + by) * time_step, true);
                applied.into_iter().map(|value| -Complex64::I * value).collect::<Pair>()
            };
            let k1 = slope(0.0, &pair);
            let k2 = slope(0.5, &k1);
            let k3 = slope(0.5, &k2);
            let k4 = slope(1.0, &k3);
            pair =
                (0..pair.len()).map(|n| pair[n] + (k1[n] + 2.0 * (k2[n] + k3[n]) + k4[n]) * time_step / 6.0).collect();
        }
        pair
    }

    /// Every level at t = 0, from the whole matrix.
    pub fn levels(&self) -> Vec<f64> {
        let nodes = self.lattice.len() as usize;
        let rows: Vec<usize> =
            (0..2 * nodes).filter(|row| !self.is_on_wall(self.lattice.node(row % nodes).as_ivec3())).collect();
        let column = |&row: &usize| {
            let applied =
                self.applied(&(0..2 * nodes).map(|other| f64::from(other == row).into()).collect::<Pair>(), 0.0, false);
            rows.iter().map(move |&row| applied[row])
        };
        let matrix = DMatrix::from_iterator(rows.len(), rows.len(), rows.iter().flat_map(column));
        let mut levels: Vec<f64> = matrix.symmetric_eigenvalues().iter().copied().collect();
        levels.sort_by(f64::total_cmp);
        levels
    }
}
