//! The modified Bessel function of the first kind, by its power series.

use std::f64::consts::PI;

use num_complex::Complex64;

use super::real;

/// Beyond this the series' first term underflows while its sum does not. `common/formula.wgsl` has the same limit.
const HIGHEST_ORDER: f64 = 1000.0;

pub fn is_allowed(order: Complex64) -> bool {
    real(order).is_some_and(|order| order.abs() <= HIGHEST_ORDER && (order > -1.0 || order.fract() == 0.0))
}

pub fn bad_order() -> String {
    format!("the order of besseli must be whole or above -1, and at most {HIGHEST_ORDER} in size")
}

/// I_ν(x) = Σ (x/2)^(2k + ν) / (k! Γ(k + ν + 1)). It is NaN for a complex x, where the series would cancel.
pub fn first_kind(order: Complex64, x: Complex64) -> Complex64 {
    let Some(x) = real(x).filter(|_| is_allowed(order)) else { return f64::NAN.into() };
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
