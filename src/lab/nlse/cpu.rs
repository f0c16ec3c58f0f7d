//! Runge–Kutta (RK4) with 2SHOC, or with CD2, on the CPU's threads.

use itertools::izip;
use num_complex::{Complex, Complex64};
use rayon::prelude::*;

use super::soliton::{Real, S, Soliton, parts};
use crate::error::Result;
use crate::lab::contestant::Contestant;

/// Fewer nodes than this are not worth another thread.
const CHUNK: usize = 8192;

pub struct Cpu<T> {
    soliton: Soliton,
    /// The weight of 2SHOC's second pass: 1/12, or 0 for CD2.
    correction: T,
    ratios: [Complex<T>; 2],
    steps: u64,
    psi: Vec<Complex<T>>,
    /// Where the next slope is taken; ψ itself between steps.
    trial: Vec<Complex<T>>,
    slopes: Vec<Complex<T>>,
    /// The first pass: a times the second-order Laplacian.
    laplacian: Vec<Complex<T>>,
}

impl<T: Real> Cpu<T> {
    pub fn new(soliton: Soliton, fourth_order: bool) -> Self {
        let psi = soliton.start();
        let correction = T::of(if fourth_order { 1.0 / 12.0 } else { 0.0 });
        let [trial, slopes, laplacian] = [(); 3].map(|()| psi.clone());
        Self { soliton, correction, ratios: soliton.ratios(), steps: 0, psi, trial, slopes, laplacian }
    }

    /// The largest distance from the exact solution.
    pub fn error(&self) -> f64 {
        let time = self.steps as f64 * self.soliton.time_step();
        let gap =
            |(node, z): (usize, &Complex<T>)| Complex64::new(z.re.as_(), z.im.as_()) - self.soliton.exact(node, time);
        self.trial.iter().enumerate().map(|node| gap(node).norm()).max_by(f64::total_cmp).unwrap_or(f64::NAN)
    }

    fn edges(&self) -> [(usize, usize, Complex<T>); 2] {
        let last = self.soliton.points - 1;
        [(0, 1, self.ratios[0]), (last, last - 1, self.ratios[1])]
    }

    fn first_pass(&mut self) {
        let stiffness = T::of(self.soliton.stiffness());
        let trial = &self.trial;
        self.laplacian[1..trial.len() - 1].par_chunks_mut(CHUNK).enumerate().for_each(move |(chunk, laplacian)| {
            for (first, (_, difference)) in laplacian.iter_mut().zip(differences(&trial[chunk * CHUNK..])) {
                *first = difference * stiffness;
            }
        });
        for (edge, inner, ratio) in self.edges() {
            let mismatch = T::of(S) * (trial[inner].norm_sqr() - trial[edge].norm_sqr());
            self.laplacian[edge] = ratio * self.laplacian[inner] + trial[edge] * mismatch;
        }
    }

    /// `combine` takes a node's change over a whole step at this slope, its ψ and its sum of slopes, and gives the next trial.
    fn stage(&mut self, combine: impl Fn(Complex<T>, &mut Complex<T>, &mut Complex<T>) -> Complex<T> + Sync) {
        self.first_pass();
        let numbers = [self.correction, T::of(self.soliton.time_step())];
        let last = self.soliton.points - 1;
        let [trial, psi, slopes] =
            [&mut self.trial, &mut self.psi, &mut self.slopes].map(|values| values[1..last].par_chunks_mut(CHUNK));
        (trial, psi, slopes).into_par_iter().enumerate().for_each(|(chunk, (trial, psi, slopes))| {
            let [correction, time_step] = numbers;
            let laplacian = differences(&self.laplacian[chunk * CHUNK..]);
            for (trial, psi, slopes, (first, difference)) in izip!(trial, psi, slopes, laplacian) {
                let drive = first - difference * correction + *trial * (T::of(S) * trial.norm_sqr());
                *trial = combine(Complex::new(-drive.im, drive.re) * time_step, psi, slopes);
            }
        });
        for (edge, inner, ratio) in self.edges() {
            self.trial[edge] = ratio * self.trial[inner];
        }
    }

    /// ψ ← ψ + dt (k₁ + 2k₂ + 2k₃ + k₄)/6
    fn step(&mut self) {
        self.stage(|change, psi, slopes| {
            *slopes = change;
            *psi + change * T::of(0.5)
        });
        for share in [0.5, 1.0].map(T::of) {
            self.stage(move |change, psi, slopes| {
                *slopes = *slopes + change + change;
                *psi + change * share
            });
        }
        self.stage(|change, psi, slopes| {
            *psi = *psi + (*slopes + change) * T::of(1.0 / 6.0);
            *psi
        });
        self.steps += 1;
    }
}

/// Each inner value, with its second difference.
fn differences<T: Real>(values: &[Complex<T>]) -> impl Iterator<Item = (Complex<T>, Complex<T>)> {
    izip!(values, &values[1..], &values[2..]).map(|(left, own, right)| (*own, (left - own) + (right - own)))
}

impl<T: Real> Contestant for Cpu<T> {
    fn advance(&mut self, steps: u64) -> Result<()> {
        rayon::scope(|_| (0..steps).for_each(|_| self.step()));
        Ok(())
    }

    fn answer(&mut self) -> Result<Vec<f32>> {
        Ok(parts(&self.trial))
    }
}
