//! The problem: the study's moving dark soliton, in the middle of a line with MSD edges.

use bytemuck::Pod;
use num_complex::{Complex, Complex64};
use num_traits::{AsPrimitive, Float};
use rayon::prelude::*;

const A: f64 = 1.1;
pub const S: f64 = -1.1;
const OMEGA: f64 = -2.31;
const SPEED: f64 = 0.5;

/// f32 or f64.
pub trait Real: Float + Pod + Send + Sync + AsPrimitive<f32> + AsPrimitive<f64> {
    const WGSL: &str;
    fn of(value: f64) -> Self;
}

impl Real for f32 {
    const WGSL: &str = "f32";
    fn of(value: f64) -> Self {
        value as f32
    }
}

impl Real for f64 {
    const WGSL: &str = "f64";
    fn of(value: f64) -> Self {
        value
    }
}

#[derive(Clone, Copy)]
pub struct Soliton {
    pub points: usize,
    pub spacing: f64,
}

impl Soliton {
    pub fn time_step(&self) -> f64 {
        self.spacing * self.spacing / 4.0
    }

    /// a / h².
    pub fn stiffness(&self) -> f64 {
        A / (self.spacing * self.spacing)
    }

    pub fn exact(&self, node: usize, time: f64) -> Complex64 {
        let x = (node as f64 - (self.points - 1) as f64 / 2.0) * self.spacing;
        let envelope = (OMEGA / S).sqrt() * ((-OMEGA / (2.0 * A)).sqrt() * (x - SPEED * time)).tanh();
        envelope * Complex64::cis(SPEED * x / (2.0 * A) + (OMEGA - SPEED * SPEED / (4.0 * A)) * time)
    }

    pub fn start<T: Real>(&self) -> Vec<Complex<T>> {
        (0..self.points).into_par_iter().map(|node| narrowed(self.exact(node, 0.0))).collect()
    }

    /// Each edge's ψ over its neighbour's.
    pub fn ratios<T: Real>(&self) -> [Complex<T>; 2] {
        let ends = [(0, 1), (self.points - 1, self.points - 2)];
        ends.map(|(edge, inner)| narrowed(self.exact(edge, 0.0) / self.exact(inner, 0.0)))
    }

    pub fn scene(&self) -> String {
        let cells = self.points - 1;
        let [spacing, time_step] = [self.spacing, self.time_step()];
        format!(
            "solver = 'nlse'
            variables = {{ a = {A}, s = {S}, W = {OMEGA}, c = {SPEED} }}
            grid = {{ size = ['{spacing}*{cells}'], cells = [{cells}], boundary = 'msd' }}
            time = {{ step = {time_step}, sample_every = 100000 }}
            nlse = {{ a = 'a', s = 's', initial = 'sqrt(W/s) * tanh(sqrt(-W/(2*a))*x) * exp(i*c*x/(2*a))' }}"
        )
    }
}

fn narrowed<T: Real>(z: Complex64) -> Complex<T> {
    Complex::new(T::of(z.re), T::of(z.im))
}

/// ψ as an answer to compare.
pub fn parts<T: Real>(psi: &[Complex<T>]) -> Vec<f32> {
    psi.iter().flat_map(|z| [z.re.as_(), z.im.as_()]).collect()
}
