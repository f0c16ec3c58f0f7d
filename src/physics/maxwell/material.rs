//! What matter does at one point, poles and crystals aside.

use num_complex::Complex64;

use crate::scene::Grid;

/// The share of its ε that a nonlinearity may take from a medium. The time step allows for this much.
pub const MOST_SOFTENING: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    pub epsilon: f64,
    pub mu: f64,
    pub conductivity: f64,
    pub plasma_frequency: f64,
    pub collision_rate: f64,
    /// D = (ε + kerr |E|²) E, and each component gains chi2 times its own square.
    pub kerr: f64,
    pub chi2: f64,
}

/// What one component meets over its cell.
pub struct Mixture {
    pub material: Material,
    /// Of each of the model's oscillators.
    pub weights: Vec<f64>,
    /// Along the component.
    pub magnetization: f64,
}

impl Material {
    pub const VACUUM: Self = Self::from_array([1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0]);

    pub(super) const fn from_array(values: [f64; 7]) -> Self {
        let [epsilon, mu, conductivity, plasma_frequency, collision_rate, kerr, chi2] = values;
        Self { epsilon, mu, conductivity, plasma_frequency, collision_rate, kerr, chi2 }
    }

    /// Whichever of each property asks for the shorter time step.
    pub fn stiffest(self, other: Self) -> Self {
        let plasma_frequency = self.plasma_frequency.max(other.plasma_frequency);
        Self { epsilon: self.epsilon.min(other.epsilon), mu: self.mu.min(other.mu), plasma_frequency, ..self }
    }

    /// The Courant–Friedrichs–Lewy (CFL) limit on the time step: dt² (Σ 1/μΔ² + ωp²/4) ≤ ε.
    pub fn cfl_limit(&self, grid: &Grid) -> f64 {
        let waves: f64 = (0..grid.axes).map(|axis| grid.spacing()[axis].powi(-2)).sum();
        ((waves / self.mu + 0.25 * self.plasma_frequency.powi(2)) / self.epsilon).sqrt().recip()
    }

    /// The complex refractive index, from ε(ω) = ε + iσ/ω − ωp²/(ω² + iνω) and the `susceptibility` of any poles.
    pub fn index(&self, omega: f64, susceptibility: Complex64) -> Complex64 {
        let drude = self.plasma_frequency.powi(2) / Complex64::new(omega * omega, self.collision_rate * omega);
        let epsilon = Complex64::new(self.epsilon, self.conductivity / omega) - drude + susceptibility;
        let index = (self.mu * epsilon).sqrt();
        Complex64::new(index.re, index.im.abs())
    }

    /// The share by which a field of this strength may lower dD/dE.
    pub fn softening(&self, field: f64) -> f64 {
        (2.0 * self.chi2.abs() * field - 3.0 * self.kerr.min(0.0) * field * field) / self.epsilon
    }
}
