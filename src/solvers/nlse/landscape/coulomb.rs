//! The potential −strength/r, with a core that the grid can carry.
//!
//! Merely rounding it off would raise the ground state by several per cent. So the cusp of that state, exp(−κr), is
//! smoothed in such a way as to keep its norm, and the core is the potential of which the result is an exact
//! eigenstate with the same energy: a norm-conserving pseudopotential.

use std::f64::consts::FRAC_2_SQRT_PI;

use glam::DVec3;

use crate::error::Result;
use crate::physics::bisection::bisect;
use crate::scene::{Grid, Table};
use crate::solvers::nlse::schema::landscape::{CENTER, RADIUS, STRENGTH};

const CORE_CELLS: f64 = 2.0;
/// κ times the radius. Up to the first, the excited levels keep to 0.2%; past the second, the core is only rounded off.
const ACCURATE_CORE: f64 = 0.75;
const WIDEST_CORE: f64 = 4.0;

pub struct Coulomb {
    center: DVec3,
    strength: f64,
    radius: f64,
    a: f64,
    axes: usize,
    /// The weight of the Gaussian that keeps the norm, if there is a ground state to keep.
    bump: Option<f64>,
}

impl Coulomb {
    pub fn read(table: &Table, grid: &Grid, a: f64) -> Result<Self> {
        let radius = table.number(&RADIUS).unwrap_or(CORE_CELLS * grid.widest_spacing());
        let center = table.vector(&CENTER)?;
        let mut own = Self { center, strength: table.number(&STRENGTH)?, radius, a, axes: grid.axes, bump: None };
        let is_bound = own.decay() > 0.0 && own.decay() * radius < WIDEST_CORE;
        own.bump = is_bound.then(|| bisect([-1.0, 2.0], 40, |bump| own.excess_norm(bump) > 0.0)[0]);
        Ok(own)
    }

    /// κ, which in space is one over Bohr's radius. A line has no such state.
    pub fn decay(&self) -> f64 {
        if self.axes == 1 { 0.0 } else { self.strength.max(0.0) / (self.a * (self.axes - 1) as f64) }
    }

    pub fn is_accurate(&self) -> bool {
        self.decay() * self.radius <= ACCURATE_CORE
    }

    /// Of the smoothed state exp(−κu), where u = r erf(r/c) + bump c exp(−r²/c²), over that of the true one.
    fn excess_norm(&self, bump: f64) -> f64 {
        let rate = 2.0 * self.decay() * self.radius;
        let excess = |s: f64| (-rate * (s * libm::erf(s) + bump * (-s * s).exp())).exp() - (-rate * s).exp();
        (0..100).map(|n| 0.04 * (f64::from(n) + 0.5)).map(|s| excess(s) * s.powi(self.axes as i32 - 1)).sum()
    }

    /// On a line, where the bare potential has no ground state, it is −strength/√(x² + radius²).
    pub fn at(&self, grid: &Grid, point: DVec3) -> f64 {
        let offset = grid.nearest_image(point - self.center, (0..grid.axes).filter(|&axis| grid.is_periodic(axis)));
        let r = offset.length().max(1e-6 * self.radius);
        let s = r / self.radius;
        let Some(bump) = self.bump else {
            return -self.strength * if self.axes == 1 { r.hypot(self.radius).recip() } else { libm::erf(s) / r };
        };
        let gaussian = (-s * s).exp();
        let weight = FRAC_2_SQRT_PI - 2.0 * bump;
        let slope = libm::erf(s) + weight * s * gaussian;
        let curvature = (FRAC_2_SQRT_PI + weight * (1.0 - 2.0 * s * s)) * gaussian / self.radius;
        let decay = self.decay();
        self.a * decay * (decay * (slope * slope - 1.0) - curvature - (self.axes - 1) as f64 * slope / r)
    }
}
