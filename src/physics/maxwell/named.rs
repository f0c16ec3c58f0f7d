//! Real materials, from published fits to their measured optical constants.

use std::f64::consts::TAU;

use super::keys::object::Substance;
use super::pole::{Oscillator, Pole};

/// hc/e, in micrometre electronvolts.
const MICROMETRE_VOLTS: f64 = 1.239_841_98;

/// Sellmeier's equation, n² = A + Σ B λ²/(λ² − C), with λ in micrometres: A, then each B and C.
type Sellmeier = (f64, &'static [[f64; 2]]);

enum Fit {
    Transparent(Sellmeier),
    /// For the ordinary wave, and for the extraordinary one.
    Uniaxial(Sellmeier, Sellmeier),
    /// The Lorentz–Drude model: the plasma energy, then each oscillator's strength, width and energy, in eV.
    Metal(f64, &'static [[f64; 3]]),
}

/// A substance in a scene whose unit of length is so many `micrometres`.
#[derive(Clone, Copy, PartialEq)]
pub struct Named {
    pub substance: Substance,
    pub micrometres: f64,
}

/// Its constants, and the wavelengths in micrometres between which they hold.
#[rustfmt::skip]
fn published(substance: Substance) -> (Fit, [f64; 2]) {
    use Fit::*;
    match substance {
        // Schott's data sheet for N-BK7.
        Substance::Bk7 => (
            Transparent((1.0, &[[1.039_612_12, 0.006_000_698_67], [0.231_792_344, 0.020_017_914_4], [1.010_469_45, 103.560_653]])),
            [0.3, 2.5],
        ),
        // Malitson (1965).
        Substance::Silica => (
            Transparent((1.0, &[[0.696_166_3, 0.004_679_148_26], [0.407_942_6, 0.013_512_063_1], [0.897_479_4, 97.934_002_5]])),
            [0.21, 3.71],
        ),
        // Daimon and Masumura (2007), at 20 °C.
        Substance::Water => (
            Transparent((1.0, &[
                [0.568_402_756_5, 0.005_101_829_712], [0.172_617_739_1, 0.018_211_539_36],
                [0.020_861_895_78, 0.026_207_222_93], [0.113_074_868_8, 10.697_927_21],
            ])),
            [0.182, 1.129],
        ),
        // Peter (1923).
        Substance::Diamond => (Transparent((1.0, &[[0.3306, 0.030_625], [4.3356, 0.011_236]])), [0.226, 0.76]),
        // Ghosh (1999).
        Substance::Calcite => (
            Uniaxial(
                (1.733_587_49, &[[0.964_643_45, 0.019_432_520_3], [1.828_314_54, 120.0]]),
                (1.358_596_95, &[[0.824_278_3, 0.010_668_954_3], [0.144_291_28, 120.0]]),
            ),
            [0.204, 2.172],
        ),
        // Tatian's fit (1984) to Salzberg and Villa (1957).
        Substance::Silicon => (
            Transparent((1.0, &[[10.668_429_3, 0.090_912_190_7], [0.003_043_474_8, 1.287_660_17], [1.541_334_08, 1_218_816.0]])),
            [1.357, 11.04],
        ),
        // Rakić, Djurišić, Elazar and Majewski (1998), for both metals.
        Substance::Silver => (
            Metal(9.01, &[
                [0.845, 0.048, 0.0], [0.065, 3.886, 0.816], [0.124, 0.452, 4.481],
                [0.011, 0.065, 8.185], [0.840, 0.916, 9.083], [5.646, 2.419, 20.29],
            ]),
            [0.248, 12.4],
        ),
        Substance::Gold => (
            Metal(9.03, &[
                [0.760, 0.053, 0.0], [0.024, 0.241, 0.415], [0.010, 0.345, 0.830],
                [0.071, 0.870, 2.969], [0.601, 2.494, 4.304], [4.384, 2.214, 13.32],
            ]),
            [0.248, 6.2],
        ),
    }
}

impl Named {
    /// The wavelengths between which its constants hold, in the scene's units.
    pub fn wavelengths(self) -> [f64; 2] {
        published(self.substance).1.map(|end| end / self.micrometres)
    }

    /// The angular frequency of sodium's D line, at which indices are quoted.
    pub fn sodium_line(self) -> f64 {
        TAU * self.micrometres / 0.5893
    }

    /// ε far above every pole, and the poles. For a crystal they are the ordinary wave's.
    pub fn dispersion(self) -> (f64, Vec<Pole>) {
        match published(self.substance).0 {
            Fit::Transparent(fit) | Fit::Uniaxial(fit, _) => self.sellmeier(fit),
            Fit::Metal(plasma, oscillators) => {
                let angular = |volts: f64| TAU * volts * self.micrometres / MICROMETRE_VOLTS;
                let pole = |&[strength, width, energy]: &[f64; 3]| Pole {
                    oscillator: Oscillator { resonance: angular(energy), damping: angular(width) },
                    weight: strength * angular(plasma).powi(2),
                };
                (1.0, oscillators.iter().map(pole).collect())
            }
        }
    }

    /// For a crystal, ε along its axis less ε across it, at an angular frequency.
    pub fn birefringence(self, omega: f64) -> Option<f64> {
        let Fit::Uniaxial(ordinary, extraordinary) = published(self.substance).0 else { return None };
        let [shortest, longest] = self.wavelengths();
        // Light outside the range is objected to elsewhere.
        let omega = omega.clamp(TAU / longest, TAU / shortest);
        let [across, along] = [ordinary, extraordinary].map(|fit| {
            let (epsilon, poles) = self.sellmeier(fit);
            epsilon + poles.iter().map(|pole| pole.susceptibility(omega).re).sum::<f64>()
        });
        Some(along - across)
    }

    fn sellmeier(self, (epsilon, terms): Sellmeier) -> (f64, Vec<Pole>) {
        let pole = |&[strength, square]: &[f64; 2]| {
            let resonance = TAU * self.micrometres / square.sqrt();
            Pole { oscillator: Oscillator { resonance, damping: 0.0 }, weight: strength * resonance * resonance }
        };
        (epsilon, terms.iter().map(pole).collect())
    }
}
