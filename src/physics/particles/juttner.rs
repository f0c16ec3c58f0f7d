//! The Maxwell–Jüttner distribution, f ∝ exp(−γ/T).

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

/// The magnitudes of u in a gas at rest, as a table of its cumulative share.
pub struct Juttner {
    stride: f64,
    shares: Vec<f64>,
}

impl Juttner {
    pub fn new(temperature: f64) -> Self {
        const ENTRIES: usize = 4096;
        let highest = 30.0 * temperature;
        let stride = (highest * (highest + 2.0)).sqrt() / ENTRIES as f64;
        let mut shares = vec![0.0];
        for n in 0..ENTRIES {
            let squared = ((n as f64 + 0.5) * stride).powi(2);
            shares.push(shares[n] + squared * (-squared / ((1.0 + squared).sqrt() + 1.0) / temperature).exp());
        }
        Self { stride, shares: shares.iter().map(|sum| sum / shares[ENTRIES]).collect() }
    }

    /// By Zenitani's flipping method, a momentum from four uniform numbers, in a frame where the gas moves with u = `drift`.
    pub fn draw(&self, [size, polar, turn, flip]: [f64; 4], drift: DVec3) -> DVec3 {
        let above = self.shares.partition_point(|&share| share < size).max(1);
        let (low, high) = (self.shares[above - 1], self.shares[above]);
        let magnitude = self.stride * (above as f64 - (high - size) / (high - low));
        let cosine = 2.0 * polar - 1.0;
        let u = magnitude * (DVec2::from_angle(TAU * turn) * (1.0 - cosine * cosine).sqrt()).extend(cosine);
        let gamma = magnitude.hypot(1.0);
        let drift_gamma = drift.length().hypot(1.0);
        // A boost crowds the particles that move with it, so some of those that move against it are turned round.
        let u = if -drift.dot(u) > flip * gamma * drift_gamma { -u } else { u };
        u + drift * (gamma + drift.dot(u) / (drift_gamma + 1.0))
    }
}
