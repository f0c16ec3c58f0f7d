//! Lorentz poles. Each is an oscillator, q″ + γq′ + ω₀²q = E, that adds `weight` × q to the polarisation.

use std::f64::consts::TAU;

use num_complex::Complex64;

use super::keys::object::pole::*;
use crate::error::Result;
use crate::scene::Table;

/// The different oscillators that a scene may hold. Each is stored at every cell.
pub const MOST_POLES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Oscillator {
    /// Both are angular. Free electrons have no resonance.
    pub resonance: f64,
    pub damping: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pole {
    pub oscillator: Oscillator,
    /// The strength times ω₀², which is the square of its plasma frequency.
    pub weight: f64,
}

impl Pole {
    pub fn read(table: &Table) -> Result<Self> {
        let resonance = TAU * table.number(&FREQUENCY)?;
        let oscillator = Oscillator { resonance, damping: TAU * table.number(&DAMPING)? };
        Ok(Self { oscillator, weight: table.number(&STRENGTH)? * resonance * resonance })
    }

    pub fn susceptibility(&self, omega: f64) -> Complex64 {
        let Oscillator { resonance, damping } = self.oscillator;
        // With no damping it would be infinite at the resonance.
        let damping = damping.max(1e-9 * resonance);
        self.weight / Complex64::new(resonance * resonance - omega * omega, -damping * omega)
    }

    /// What it takes from ε at the highest frequency that steps of this length can carry. This bounds the time step.
    pub fn stiffness(&self, time_step: f64) -> f64 {
        let room = 4.0 / (time_step * time_step) - self.oscillator.resonance.powi(2);
        if room > 0.0 { self.weight / room } else { f64::INFINITY }
    }
}

/// Exponential time differencing: with this in place of `inertia`, the centred scheme decays by exp(−2 loss / inertia)
/// a step, and so does not ring however strong the loss.
pub fn relaxing(inertia: f64, loss: f64) -> f64 {
    if loss > 0.0 { loss / (loss / inertia).tanh() } else { inertia }
}

impl Oscillator {
    /// `keep` and `drive` of the leapfrog v ← keep v + drive (E − ω₀²q), q ← q + v.
    pub fn coefficients(&self, time_step: f64) -> [f64; 2] {
        let loss = 0.5 * self.damping * time_step;
        let inertia = relaxing(1.0, loss);
        [(inertia - loss) / (inertia + loss), time_step * time_step / (inertia + loss)]
    }
}
