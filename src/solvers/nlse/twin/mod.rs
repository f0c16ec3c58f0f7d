//! The scheme on the CPU, straight from the equations, with 2SHOC in its two passes. The tests' oracle.

pub mod spinor;

use num_complex::Complex;
use num_traits::Float;

/// An unused axis has one periodic node.
pub struct Twin<T> {
    pub counts: [usize; 3],
    pub spacing: [T; 3],
    /// The low and high edge of each axis: `periodic`, `msd` or `zero`.
    pub edges: [[&'static str; 2]; 3],
    pub a: T,
    pub s: T,
    pub fourth_order: bool,
    pub potential: Vec<T>,
    pub psi: Vec<Complex<T>>,
}

/// An edge node, its inward neighbour, and the ratio that they keep.
type Link<T> = (usize, usize, Complex<T>);

fn number<T: Float>(value: f64) -> T {
    T::from(value).unwrap()
}

impl<T: Float> Twin<T> {
    /// Takes classical Runge–Kutta (RK4) steps, with the edge ratios of the state that it starts from.
    pub fn run(&mut self, time_step: T, steps: u64) {
        let links = self.links();
        let moved = |from: &[Complex<T>], by: f64, slope: &[Complex<T>]| {
            let mut to: Vec<_> = from.iter().zip(slope).map(|(z, k)| z + k * (time_step * number(by))).collect();
            links.iter().for_each(|&(edge, inner, ratio)| to[edge] = ratio * to[inner]);
            to
        };
        self.psi = moved(&self.psi, 0.0, &self.psi);
        for _ in 0..steps {
            let k1 = self.slope(&self.psi, &links);
            let k2 = self.slope(&moved(&self.psi, 0.5, &k1), &links);
            let k3 = self.slope(&moved(&self.psi, 0.5, &k2), &links);
            let k4 = self.slope(&moved(&self.psi, 1.0, &k3), &links);
            let sum: Vec<_> = (0..k1.len()).map(|n| k1[n] + (k2[n] + k3[n]) * number::<T>(2.0) + k4[n]).collect();
            self.psi = moved(&self.psi, 1.0 / 6.0, &sum);
        }
    }

    fn links(&self) -> Vec<Link<T>> {
        let link = |n: usize| {
            let node = self.node(n);
            let mut inward = [0; 3];
            let mut is_wall = false;
            for axis in (0..3).filter(|&axis| self.edges[axis][0] != "periodic") {
                if let Some(side) = [0, self.counts[axis] - 1].iter().position(|&end| end == node[axis]) {
                    inward[axis] = [1, -1][side];
                    is_wall |= self.edges[axis][side] == "zero";
                }
            }
            let inner = self.shifted(n, inward);
            (inner != n).then(|| (n, inner, if is_wall { T::zero().into() } else { self.psi[n] / self.psi[inner] }))
        };
        (0..self.psi.len()).filter_map(link).collect()
    }

    fn node(&self, n: usize) -> [usize; 3] {
        let [nx, ny, _] = self.counts;
        [n % nx, n / nx % ny, n / nx / ny]
    }

    fn shifted(&self, n: usize, by: [isize; 3]) -> usize {
        let node = self.node(n);
        let [x, y, z] = [0, 1, 2].map(|axis| (node[axis] as isize + by[axis]).rem_euclid(self.counts[axis] as isize));
        (z as usize * self.counts[1] + y as usize) * self.counts[0] + x as usize
    }

    /// The second differences along each axis.
    fn second_differences(&self, values: &[Complex<T>]) -> [Vec<Complex<T>>; 3] {
        [0, 1, 2].map(|axis| {
            let step = |by: isize| [0, 1, 2].map(|along| if along == axis { by } else { 0 });
            let difference = |n: usize, by| values[self.shifted(n, step(by))] - values[n];
            (0..values.len()).map(|n| difference(n, -1) + difference(n, 1)).collect()
        })
    }

    /// The Gross–Pitaevskii equation, ψ_t = i (a ∇²ψ + N ψ). Its values on edge nodes mean nothing.
    fn slope(&self, psi: &[Complex<T>], links: &[Link<T>]) -> Vec<Complex<T>> {
        let nodes = 0..psi.len();
        let rate = |n: usize| self.s * psi[n].norm_sqr() - self.potential[n];
        let [xx, yy, zz] = self.spacing.map(|h| (h * h).recip());
        let [x, y, z] = self.second_differences(psi);
        let mut laplacian: Vec<_> = nodes.clone().map(|n| x[n] * xx + y[n] * yy + z[n] * zz).collect();
        if self.fourth_order {
            for &(edge, inner, ratio) in links {
                laplacian[edge] = ratio * laplacian[inner] + psi[edge] * ((rate(inner) - rate(edge)) / self.a);
            }
            let [second, [_, xy, xz], [_, _, yz]] = [&laplacian, &x, &y].map(|values| self.second_differences(values));
            for n in nodes.clone() {
                let diagonals = xy[n] * (xx + yy) + xz[n] * (xx + zz) + yz[n] * (yy + zz);
                laplacian[n] =
                    laplacian[n] + (diagonals - second[0][n] - second[1][n] - second[2][n]) / number::<T>(12.0);
            }
        }
        nodes.map(|n| Complex::<T>::i() * (laplacian[n] * self.a + psi[n] * rate(n))).collect()
    }
}
