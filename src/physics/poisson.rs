//! Poisson's equation on a line or a plane, by FFT, with the method of images for grounded walls.

use std::f64::consts::PI;

use glam::{DVec2, IVec2};
use num_complex::Complex64;
use rustfft::{FftDirection, FftPlanner};

use crate::scene::Grid;

/// The grid's nodes, continued past a wall by the image of opposite charge, which makes every axis periodic.
pub struct Nodes {
    pub cells: IVec2,
    pub counts: IVec2,
    period: IVec2,
}

impl Nodes {
    pub fn of(grid: &Grid) -> Self {
        let [cells, counts] = [grid.cells, grid.nodes()].map(|counts| counts.truncate().as_ivec2());
        Self { cells, counts, period: cells * (counts - cells + 1) }
    }

    pub fn all(counts: IVec2) -> impl Iterator<Item = IVec2> {
        (0..counts.y).flat_map(move |y| (0..counts.x).map(move |x| IVec2::new(x, y)))
    }

    /// The index of a node, or of the one that it mirrors; and the sign that a charge has there.
    pub fn find(&self, node: IVec2) -> (usize, f64) {
        let mut node = node.rem_euclid(self.period);
        let mut sign = 1.0;
        for axis in (0..2).filter(|&axis| self.counts[axis] > self.cells[axis]) {
            sign *= f64::from((self.cells[axis] - node[axis]).signum() * node[axis].signum());
            node[axis] = node[axis].min(self.period[axis] - node[axis]);
        }
        ((node.y * self.counts.x + node.x) as usize, sign)
    }

    pub fn at(&self, values: &[f64], node: IVec2) -> f64 {
        let (index, sign) = self.find(node);
        sign * values[index]
    }

    /// The φ with −∇²φ = `charge`, which is zero on the walls.
    pub fn potential(&self, charge: &[f64], spacing: DVec2) -> Vec<f64> {
        let [width, height] = self.period.as_usizevec2().to_array();
        let mut waves: Vec<Complex64> = Self::all(self.period).map(|node| self.at(charge, node).into()).collect();
        // Each call transforms the rows and then transposes, so two make a whole transform.
        let mut planner = FftPlanner::new();
        let mut transform = |waves: &mut Vec<Complex64>, direction: FftDirection| {
            for (length, lines) in [(width, height), (height, width)] {
                planner.plan_fft(length, direction).process(waves);
                *waves = (0..waves.len()).map(|n| waves[n % lines * length + n / lines]).collect();
            }
        };
        transform(&mut waves, FftDirection::Forward);
        for (wave, mode) in waves.iter_mut().zip(Self::all(self.period)) {
            let k = 2.0 * (PI * mode.as_dvec2() / self.period.as_dvec2()).map(f64::sin) / spacing;
            *wave *= if mode == IVec2::ZERO { 0.0 } else { (k.length_squared() * (width * height) as f64).recip() };
        }
        transform(&mut waves, FftDirection::Inverse);
        Self::all(self.counts).map(|node| waves[node.y as usize * width + node.x as usize].re).collect()
    }
}
