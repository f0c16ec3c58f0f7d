//! How fine a formula is along each axis, found without the grid's cells, on which a fine wave would pass for a coarse one.

use glam::DVec3;
use num_complex::Complex64;

use super::quadrature::{Sample, quantile, samples};
use crate::formula::Formula;
use crate::scene::Grid;

/// The share of the power of its variations that may be finer than the answer.
const FINER_SHARE: f64 = 0.02;
/// Nor does a share this small of the whole power count. Ripples of a hundredth on a background are often meant as noise.
const FAINT_SHARE: f64 = 1e-4;

/// The wavenumber along each axis, in radians a length, that nearly all of a formula's variation at t = 0 stays under.
///
/// It is k for sin(kx) or exp(ikx), about 1.4/w for exp(−x²/2w²), and 0 along an axis that the formula does not use.
/// A jump counts only by the width of what it bounds.
pub fn wavenumber(formula: &Formula, grid: &Grid) -> DVec3 {
    let samples = samples(formula, grid);
    let volume: f64 = samples.iter().map(|sample| sample.volume).sum();
    let mean = samples.iter().map(|sample| sample.value * sample.volume).sum::<Complex64>() / volume;
    let variation = Variation { formula, samples: &samples, mean };
    let power: f64 = samples.iter().map(|sample| variation.power(sample)).sum();
    let rest = FINER_SHARE.max(FAINT_SHARE * mean.norm_sqr() * volume / power);
    let along = |axis: usize| {
        if axis >= grid.axes || !formula.uses_input(axis) || !power.is_normal() || rest >= 1.0 {
            return 0.0;
        }
        let step = variation.difference_step(axis, grid.size[axis], power);
        let local = samples.iter().map(|sample| variation.split(sample, axis, step));
        quantile(local.flatten().collect(), rest).max(variation.by_confinement(axis))
    };
    DVec3::from_array([0, 1, 2].map(along))
}

/// A formula less its mean.
struct Variation<'a> {
    formula: &'a Formula,
    samples: &'a [Sample],
    mean: Complex64,
}

impl Variation<'_> {
    fn power(&self, sample: &Sample) -> f64 {
        (sample.value - self.mean).norm_sqr() * sample.volume
    }

    fn beside(&self, sample: &Sample, axis: usize, distance: f64) -> Complex64 {
        self.formula.at(sample.point + distance * DVec3::AXES[axis], 0.0)
    }

    /// A step far shorter than the waves, and long enough that rounding leaves third differences alone.
    fn difference_step(&self, axis: usize, side: f64, power: f64) -> f64 {
        let nudge = 1e-9 * side;
        let rise = |sample: &Sample| (self.beside(sample, axis, nudge) - sample.value).norm_sqr() * sample.volume;
        let typical =
            (self.samples.iter().map(rise).filter(|rise| rise.is_finite()).sum::<f64>() / power).sqrt() / nudge;
        (3e-3 / typical).min(1e-4 * side)
    }

    /// A sample's power, as a part at its local wavenumber and a part at none. Near a cusp that wavenumber is high, but
    /// the formula hardly changes over it.
    fn split(&self, sample: &Sample, axis: usize, step: f64) -> [[f64; 2]; 2] {
        let wavenumber = self.local(sample, axis, step);
        let changes = [-1.0, 1.0].map(|side| (self.beside(sample, axis, side / wavenumber) - sample.value).norm_sqr());
        // Within a radian of its crest a sinusoid changes by 1 − cos 1.
        let waving = (changes[0].max(changes[1]) * sample.volume / (1.0 - 1f64.cos()).powi(2)).min(self.power(sample));
        [[wavenumber, waving], [0.0, self.power(sample) - waving]]
    }

    /// The ratio of the Teager–Kaiser energies of f′ and f. For a sinusoid it is k² at every phase.
    fn local(&self, sample: &Sample, axis: usize, step: f64) -> f64 {
        let [far_back, back, ahead, far_ahead] = [-2.0, -1.0, 1.0, 2.0].map(|n| self.beside(sample, axis, n * step));
        let first = (0.5 * (ahead - back)).norm();
        let second = (ahead - 2.0 * sample.value + back).norm();
        let third = (0.5 * (far_ahead - far_back) - (ahead - back)).norm();
        let energy = first * first + (sample.value - self.mean).norm() * second;
        let wavenumber = ((second * second + first * third) / energy).sqrt() / step;
        // A stencil that turns so far has met a jump.
        if wavenumber * step < 0.5 { wavenumber } else { 0.0 }
    }

    /// What is confined has wavenumbers of about 1 over its width, however flat its top.
    fn by_confinement(&self, axis: usize) -> f64 {
        let places: Vec<_> = self.samples.iter().map(|sample| [sample.point[axis], self.power(sample)]).collect();
        let width = quantile(places.clone(), 0.1) - quantile(places, 0.9);
        if width > 0.0 { 1.4 / width } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use glam::UVec3;

    use super::*;
    use crate::formula::Scope;

    fn of(text: &str, axes: usize) -> DVec3 {
        let size = DVec3::from_array([0, 1, 2].map(|axis| if axis < axes { 40.0 } else { 1.0 }));
        let grid = Grid { axes, size, cells: UVec3::ONE, edges: [[crate::scene::Boundary::Periodic; 2]; 3] };
        wavenumber(&Formula::parse(text, &Scope::spacetime()).unwrap(), &grid)
    }

    #[test]
    fn waves_and_packets_have_their_wavenumbers() {
        let cases = [
            ("sin(3*x + 1)", 1, [3.0, 0.0, 0.0], 0.02),
            ("1e-9*exp(i*5000*x)", 1, [5000.0, 0.0, 0.0], 0.02),
            ("1 + 0.1*cos(20*y)", 2, [0.0, 20.0, 0.0], 0.05),
            ("cos(2*x - 7*y + z)", 3, [2.0, 7.0, 1.0], 0.05),
            ("exp(-x^2/2)*cos(20*x)", 1, [20.0, 0.0, 0.0], 0.1),
            ("exp(-(x - 9)^2 + i*x) + 0.3*exp(-(x + 9)^2 + 30*i*x)", 1, [30.0, 0.0, 0.0], 0.1),
            ("exp(-((x - 3.3)^2/1e-4 + (y + 1)^2 + z^2/4)/2)", 3, [140.0, 1.4, 0.7], 0.3),
            ("1 + 50*exp(-((x - 7.7)^2 + y^2)/2e-2)", 2, [14.0, 14.0, 0.0], 0.3),
            ("abs(x - 1.234) < 0.005", 1, [175.0, 0.0, 0.0], 0.3),
            ("1 + 1e-3*sin(1e4*x^2)", 1, [0.0; 3], 0.0),
            ("7", 2, [0.0; 3], 0.0),
        ];
        for (text, axes, expected, tolerance) in cases {
            let found = of(text, axes);
            let expected = DVec3::from(expected);
            assert!((found - expected).abs().cmple(tolerance * expected).all(), "{text}: {found}");
        }
    }

    #[test]
    fn jumps_and_cores_do_not_count_as_fine_waves() {
        for text in ["hypot(x, y) < 9", "sqrt(max(1 - (x^2 + y^2)/200, 0))", "(x + i*y)/sqrt(x^2 + y^2 + 2)"] {
            assert!(of(text, 2).max_element() < 3.0, "{text}: {}", of(text, 2));
        }
    }
}
