//! Plain conjugate gradients on the CPU's threads, around either convolution. A step breaks one fibre and solves again.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::convolve::{CHUNK, Convolve};
use crate::error::{Error, Result};
use crate::lab::contestant::Contestant;

/// The residual's mean square on the whole fibres, at which a solve ends.
const TOLERANCE: f64 = 1e-10;
const MOST_ITERATIONS: u32 = 400;

pub struct Bundle<C> {
    block: C,
    thresholds: Vec<f32>,
    /// 1 for a whole fibre, and 0 for a broken one.
    wholeness: Vec<f32>,
    forces: Vec<f32>,
    residual: Vec<f32>,
    direction: Vec<f32>,
    response: Vec<f32>,
    iterations: u64,
}

/// Timing may break a quarter of the fibres, which leaves the bundle far from spent.
pub fn breaks(fibres: usize) -> RangeInclusive<u64> {
    1..=fibres as u64 / 4
}

/// Sums in lanes, so that it vectorises. The lengths are multiples of the lanes.
fn dot(a: &[f32], b: &[f32]) -> f64 {
    let mut lanes = [0.0; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        lanes.iter_mut().zip(a.iter().zip(b)).for_each(|(sum, (a, b))| *sum += a * b);
    }
    lanes.into_iter().map(f64::from).sum()
}

fn add(values: &mut [f32], factor: f32, other: &[f32]) {
    values.iter_mut().zip(other).for_each(|(value, other)| *value += factor * other);
}

impl<C: Convolve> Bundle<C> {
    pub fn new(block: C, thresholds: &[f32], wholeness: &[f32]) -> Result<Self> {
        let [forces, residual, direction, response] = [(); 4].map(|()| vec![0.0; thresholds.len()]);
        let [thresholds, wholeness] = [thresholds, wholeness].map(Vec::from);
        let mut bundle = Self { block, thresholds, wholeness, forces, residual, direction, response, iterations: 0 };
        rayon::scope(|_| bundle.solve()).map(|()| bundle)
    }

    /// The conjugate gradient method on (I + βPgP) f = P·1, from no force at all.
    fn solve(&mut self) -> Result<()> {
        let Self { block, wholeness, forces, residual, direction, response, iterations, .. } = self;
        let [all_forces, residuals, directions] =
            [&mut *forces, residual, direction].map(|values| values.par_chunks_mut(CHUNK));
        let start = |(forces, residual, direction, wholeness): (&mut [f32], &mut [f32], &mut [f32], &[f32])| {
            forces.fill(0.0);
            residual.copy_from_slice(wholeness);
            direction.copy_from_slice(wholeness);
            dot(wholeness, wholeness)
        };
        let whole: f64 =
            (all_forces, residuals, directions, wholeness.par_chunks(CHUNK)).into_par_iter().map(start).sum();
        let mut size = whole;
        for _ in 0..MOST_ITERATIONS {
            block.convolve(direction, response)?;
            let stretches = (response.par_chunks_mut(CHUNK), direction.par_chunks(CHUNK), wholeness.par_chunks(CHUNK));
            let curvatures = stretches.into_par_iter().map(|(response, direction, wholeness)| {
                for (response, (direction, wholeness)) in response.iter_mut().zip(direction.iter().zip(wholeness)) {
                    *response = wholeness * (direction + *response);
                }
                dot(direction, response)
            });
            let length = (size / curvatures.sum::<f64>()) as f32;
            let moved = forces.par_chunks_mut(CHUNK).zip(residual.par_chunks_mut(CHUNK));
            let moves = direction.par_chunks(CHUNK).zip(response.par_chunks(CHUNK));
            let sizes = moved.zip(moves).map(|((forces, residual), (direction, response))| {
                add(forces, length, direction);
                add(residual, -length, response);
                dot(residual, residual)
            });
            let before = std::mem::replace(&mut size, sizes.sum());
            *iterations += 1;
            if size <= TOLERANCE * whole {
                return Ok(());
            }
            let carry = (size / before) as f32;
            direction.par_chunks_mut(CHUNK).zip(residual.par_chunks(CHUNK)).for_each(move |(direction, residual)| {
                direction.iter_mut().zip(residual).for_each(|(p, r)| *p = r + carry * *p);
            });
        }
        Err(Error::failure("conjugate gradients did not converge"))
    }

    /// On a tie, the first.
    fn weakest(&self) -> usize {
        let weaker = |a: (f32, usize), b: (f32, usize)| if b.0 > a.0 { b } else { a };
        let chunks = self.forces.par_chunks(CHUNK).zip(self.thresholds.par_chunks(CHUNK)).enumerate();
        let weakest = chunks.map(|(chunk, (forces, thresholds))| {
            let strains = forces.iter().zip(thresholds).map(|(force, threshold)| force / threshold);
            strains.zip(chunk * CHUNK..).fold((0.0, 0), weaker)
        });
        weakest.reduce(|| (0.0, 0), weaker).1
    }
}

impl<C: Convolve> Contestant for Bundle<C> {
    fn advance(&mut self, steps: u64) -> Result<()> {
        rayon::scope(|_| {
            (0..steps).try_for_each(|_| {
                let weakest = self.weakest();
                self.wholeness[weakest] = 0.0;
                self.solve()
            })
        })
    }

    fn steps(&self) -> RangeInclusive<u64> {
        breaks(self.forces.len())
    }

    fn iterations(&self) -> Option<f64> {
        Some(self.iterations as f64)
    }

    fn answer(&mut self) -> Result<Vec<f32>> {
        Ok(self.forces.clone())
    }
}
