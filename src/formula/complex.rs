//! Functions of complex numbers that keep real values real.

use std::f64::consts::PI;

use num_complex::Complex64;

/// Beyond this the series' first term underflows while its sum does not. `common/formula.wgsl` has the same limit.
const HIGHEST_ORDER: f64 = 1000.0;

/// The value as a finite real number, if it is one to rounding.
pub fn real(value: Complex64) -> Option<f64> {
    (value.is_finite() && value.im.abs() <= 1e-12 * value.re.abs().max(1e-3)).then_some(value.re)
}

pub fn power(base: Complex64, exponent: Complex64) -> Complex64 {
    let small_whole = exponent.im == 0.0 && exponent.re.fract() == 0.0 && exponent.re.abs() <= 64.0;
    let real = base.im == 0.0 && exponent.im == 0.0 && (base.re >= 0.0 || exponent.re.fract() == 0.0);
    match (real, small_whole) {
        (true, true) => base.re.powi(exponent.re as i32).into(),
        (true, false) => base.re.powf(exponent.re).into(),
        (false, true) => base.powi(exponent.re as i32),
        (false, false) => base.powc(exponent),
    }
}

pub fn is_bessel_order(order: Complex64) -> bool {
    real(order).is_some_and(|order| order.abs() <= HIGHEST_ORDER && (order > -1.0 || order.fract() == 0.0))
}

pub fn bad_bessel_order() -> String {
    format!("the order of besseli must be whole or above -1, and at most {HIGHEST_ORDER} in size")
}

/// The modified Bessel function of the first kind, by its power series.
/// I_ν(x) = Σ (x/2)^(2k + ν) / (k! Γ(k + ν + 1)). It is NaN for a complex x, where the series would cancel.
pub fn bessel_i(order: Complex64, x: Complex64) -> Complex64 {
    let Some(x) = real(x).filter(|_| is_bessel_order(order)) else { return f64::NAN.into() };
    let is_whole = order.re.fract() == 0.0;
    let order = if is_whole { order.re.abs() } else { order.re };
    let ln_power = if order == 0.0 { 0.0 } else { order * (0.5 * x.abs()).ln() };
    let mut term = (ln_power - libm::lgamma(order + 1.0)).exp();
    let mut sum = term;
    let mut k = 0.0;
    while term > 1e-16 * sum {
        k += 1.0;
        term *= 0.25 * x * x / (k * (k + order));
        sum += term;
    }
    match (x < 0.0, is_whole) {
        (false, _) => sum.into(),
        (true, true) => (if order % 2.0 == 0.0 { sum } else { -sum }).into(),
        (true, false) => Complex64::from_polar(sum, PI * order),
    }
}
