//! The fibre bundle on the CPU, written from the equations, with the convolution as a plain sum.
//!
//! At unit displacement the whole fibres' forces obey f + β g∗f = 1, where g is the half-space's Green's function.
//! Broken ones carry none.
//! The fibre with the largest f/t breaks next, at displacement t/f.

use num_traits::Float;

use super::love;

pub struct Twin<T> {
    /// β g between each pair of fibres.
    coupling: Vec<Vec<T>>,
    pub thresholds: Vec<T>,
    pub is_whole: Vec<bool>,
    pub forces: Vec<T>,
}

fn dot<T: Float>(a: &[T], b: &[T]) -> T {
    a.iter().zip(b).fold(T::zero(), |sum, (a, b)| sum + *a * *b)
}

impl<T: Float> Twin<T> {
    pub fn new(cells: [usize; 2], periodic: [bool; 2], softness: f64, thresholds: Vec<T>) -> Self {
        let count = thresholds.len();
        let apart = |axis: usize, a: usize, b: usize| {
            a.abs_diff(b).min(if periodic[axis] { cells[axis] - a.abs_diff(b) } else { usize::MAX }) as f64
        };
        let couple = |i: usize, j: usize| {
            love::kernel(apart(0, i % cells[0], j % cells[0]), apart(1, i / cells[0], j / cells[0]))
        };
        let coupling =
            (0..count).map(|i| (0..count).map(|j| T::from(softness * couple(i, j)).unwrap()).collect()).collect();
        Self { coupling, thresholds, is_whole: vec![true; count], forces: vec![T::zero(); count] }
    }

    fn on_whole(&self, value: impl Fn(usize) -> T) -> Vec<T> {
        self.is_whole.iter().enumerate().map(|(i, &is_whole)| if is_whole { value(i) } else { T::zero() }).collect()
    }

    fn stretch(&self, forces: &[T]) -> Vec<T> {
        self.on_whole(|i| forces[i] + dot(&self.coupling[i], forces))
    }

    /// The conjugate gradient method, from the last forces.
    pub fn solve(&mut self) {
        let mut forces = self.on_whole(|i| self.forces[i]);
        let stretched = self.stretch(&forces);
        let mut residual = self.on_whole(|i| T::one() - stretched[i]);
        let mut direction = residual.clone();
        let mut size = dot(&residual, &residual);
        while size > T::from(1e4).unwrap() * T::epsilon().powi(2) {
            let image = self.stretch(&direction);
            let length = size / dot(&direction, &image);
            forces = self.on_whole(|i| forces[i] + length * direction[i]);
            residual = self.on_whole(|i| residual[i] - length * image[i]);
            let before = std::mem::replace(&mut size, dot(&residual, &residual));
            direction = self.on_whole(|i| residual[i] + size / before * direction[i]);
        }
        self.forces = forces;
    }

    /// Breaks one fibre, and returns it with the stress at which it went.
    pub fn step(&mut self) -> (usize, T) {
        let strain = |i: usize| self.forces[i] / self.thresholds[i];
        let weakest = (0..self.forces.len()).fold(0, |best, i| if strain(i) > strain(best) { i } else { best });
        let total = self.forces.iter().fold(T::zero(), |sum, force| sum + *force);
        let stress = total / strain(weakest) / T::from(self.forces.len()).unwrap();
        self.is_whole[weakest] = false;
        self.solve();
        (weakest, stress)
    }
}
