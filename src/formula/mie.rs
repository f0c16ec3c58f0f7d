//! Mie's series for a sphere, and its kin for a cylinder across which the light travels.
//! `m` is the relative refractive index, and `x` the size parameter 2πa/λ.

use std::cell::RefCell;

use num_complex::Complex64;

/// Beyond this |m|x the series takes too long for a formula.
const LARGEST: f64 = 2000.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Scatterer {
    Sphere,
    /// With E along the axis, and with H along it.
    CylinderTm,
    CylinderTe,
}

/// Wiscombe's number of terms, or `None` if the arguments make no sense.
fn terms(m: Complex64, x: f64) -> Option<usize> {
    (x > 0.0 && m.norm() > 0.0 && x * m.norm().max(1.0) <= LARGEST).then(|| (x + 4.0 * x.cbrt() + 2.0) as usize)
}

/// f′/f at z for each order, by downward recurrence: of J_n, or with `shift` 1 of the Riccati–Bessel function ψ_n.
fn logarithmic_derivatives(z: Complex64, terms: usize, shift: f64) -> Vec<Complex64> {
    let start = terms.max(z.norm() as usize) + 16 + (4.0 * z.norm().cbrt()) as usize;
    let mut derivatives = vec![Complex64::ZERO; start + 1];
    for n in (1..=start).rev() {
        derivatives[n - 1] = (n as f64 - 1.0 + shift) / z - (derivatives[n] + n as f64 / z).inv();
    }
    derivatives
}

/// The scattered wave's coefficient, from the outgoing function at this order and at the one below.
fn coefficient(inner: Complex64, order: f64, x: f64, [below, own]: [Complex64; 2]) -> Complex64 {
    let factor = inner + order / x;
    (factor * own.re - below.re) / (factor * own - below)
}

fn cylinder(scatterer: Scatterer, m: Complex64, x: f64, terms: usize) -> impl Iterator<Item = Complex64> {
    let derivatives = logarithmic_derivatives(m * x, terms, 0.0);
    let hankel = move |n: i32| Complex64::new(libm::jn(n, x), libm::yn(n, x));
    let contrast = if scatterer == Scatterer::CylinderTm { m } else { m.inv() };
    (0..=terms as i32)
        .map(move |n| coefficient(contrast * derivatives[n as usize], n.into(), x, [hankel(n - 1), hankel(n)]))
}

/// The scattering cross-section over the geometric one, which is πa² for a sphere and 2a for a cylinder.
pub fn efficiency(scatterer: Scatterer, m: Complex64, x: f64) -> f64 {
    let Some(terms) = terms(m, x) else { return f64::NAN };
    if scatterer != Scatterer::Sphere {
        let powers = cylinder(scatterer, m, x, terms)
            .enumerate()
            .map(|(n, own)| own.norm_sqr() * if n == 0 { 1.0 } else { 2.0 });
        return 2.0 / x * powers.sum::<f64>();
    }
    let derivatives = logarithmic_derivatives(m * x, terms, 1.0);
    // The Riccati–Hankel function ξ_n, from orders −1 and 0.
    let mut outgoing = [Complex64::cis(x), -Complex64::I * Complex64::cis(x)];
    let mut sum = 0.0;
    for (n, derivative) in derivatives.iter().enumerate().take(terms + 1).skip(1) {
        let order = n as f64;
        outgoing = [outgoing[1], (2.0 * order - 1.0) / x * outgoing[1] - outgoing[0]];
        let powers = [derivative / m, derivative * m].map(|inner| coefficient(inner, order, x, outgoing).norm_sqr());
        sum += (2.0 * order + 1.0) * (powers[0] + powers[1]);
    }
    2.0 * sum / (x * x)
}

thread_local! {
    /// `m` and `x`, with their coefficients. A curve asks for the same ones at every angle, in every frame.
    static LAST_CYLINDER: RefCell<((Complex64, f64), Vec<Complex64>)> = RefCell::default();
}

/// The directivity of what a cylinder scatters with E along its axis, at an angle in radians from straight ahead.
pub fn directivity(m: Complex64, x: f64, angle: f64) -> f64 {
    let Some(terms) = terms(m, x) else { return f64::NAN };
    LAST_CYLINDER.with_borrow_mut(|(arguments, coefficients)| {
        if *arguments != (m, x) {
            *arguments = (m, x);
            *coefficients = cylinder(Scatterer::CylinderTm, m, x, terms).collect();
        }
        let mut field = Complex64::ZERO;
        let mut power = 0.0;
        for (n, own) in coefficients.iter().enumerate() {
            let weight = if n == 0 { 1.0 } else { 2.0 };
            field += weight * own * (n as f64 * angle).cos();
            power += weight * own.norm_sqr();
        }
        field.norm_sqr() / power
    })
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{PI, TAU};

    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn the_series_meet_their_limits_and_a_published_value() {
        let glass = Complex64::from(1.5);
        let small = 0.01f64;
        let contrast = 1.25f64;
        assert_close(
            efficiency(Scatterer::Sphere, glass, small) / small.powi(4),
            8.0 / 3.0 * (contrast / 4.25).powi(2),
            1e-4,
        );
        assert_close(
            efficiency(Scatterer::CylinderTm, glass, small) / small.powi(3),
            PI * PI / 8.0 * contrast.powi(2),
            2e-3,
        );
        assert_close(
            efficiency(Scatterer::CylinderTe, glass, small) / small.powi(3),
            PI * PI / 4.0 * (contrast / 3.25).powi(2),
            1e-3,
        );
        // The example in Bohren and Huffman's appendix A.
        assert_close(efficiency(Scatterer::Sphere, 1.55.into(), TAU * 0.525 / 0.6328), 3.10543, 1e-4);
        // A large absorber scatters only what it diffracts, and the tenth that its surface reflects.
        assert_close(efficiency(Scatterer::CylinderTm, Complex64::new(1.33, 0.01), 900.0), 1.1, 0.05);
        assert_close(
            (0..720).map(|half| directivity(glass, 20.0, f64::from(half) * TAU / 720.0)).sum::<f64>() / 720.0,
            1.0,
            1e-9,
        );
        assert_close(directivity(glass, small, 1.0), 1.0, 1e-3);
        assert!(efficiency(Scatterer::Sphere, glass, 1e9).is_nan() && directivity(glass, -1.0, 0.0).is_nan());
    }
}
