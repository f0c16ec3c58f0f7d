//! Interval arithmetic on real numbers.

use std::f64::consts::{PI, TAU};
use std::ops::{Add, Mul, Neg, Sub};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub const ZERO: Self = Self::point(0.0);
    pub const ALL: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };

    pub const fn point(value: f64) -> Self {
        Self { low: value, high: value }
    }

    /// From one end to the other, in either order. An end that is not a number could be anything.
    pub fn new(a: f64, b: f64) -> Self {
        if a.is_nan() || b.is_nan() { Self::ALL } else { Self { low: a.min(b), high: a.max(b) } }
    }

    pub fn is_point(self) -> bool {
        self.low == self.high
    }

    pub fn width(self) -> f64 {
        if self.is_point() { 0.0 } else { self.high - self.low }
    }

    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The image under a function that only rises or only falls.
    pub fn map(self, monotone: impl Fn(f64) -> f64) -> Self {
        Self::new(monotone(self.low), monotone(self.high))
    }

    pub fn abs(self) -> Self {
        let ends = self.map(f64::abs);
        if self.contains(0.0) { Self { low: 0.0, ..ends } } else { ends }
    }

    pub fn min(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.min(other.high) }
    }

    pub fn max(self, other: Self) -> Self {
        -(-self).min(-other)
    }

    pub fn recip(self) -> Self {
        match self {
            Self { low: 0.0, high } if high > 0.0 => Self { low: high.recip(), high: f64::INFINITY },
            _ if self.contains(0.0) => Self::ALL,
            _ => self.map(f64::recip),
        }
    }

    pub fn powi(self, exponent: i32) -> Self {
        let base = if exponent % 2 == 0 { self.abs() } else { self };
        let power = base.map(|value| value.powi(exponent.abs()));
        if exponent < 0 { power.recip() } else { power }
    }

    pub fn cos(self) -> Self {
        let reaches = |phase: f64| ((self.low - phase) / TAU).ceil() * TAU + phase <= self.high;
        let ends = self.map(f64::cos);
        Self { low: if reaches(PI) { -1.0 } else { ends.low }, high: if reaches(0.0) { 1.0 } else { ends.high } }
    }

    pub fn sin(self) -> Self {
        if self.is_point() { self.map(f64::sin) } else { (self - Self::point(0.5 * PI)).cos() }
    }

    /// The logarithm of its largest magnitude over its least.
    pub fn log_ratio(self) -> f64 {
        if self.is_point() { 0.0 } else { self.abs().map(f64::ln).width() }
    }
}

impl Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }
}

impl Neg for Interval {
    type Output = Self;

    fn neg(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }
}

impl Sub for Interval {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Interval {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let product = |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
        self.map(|end| product(end, other.low)).hull(self.map(|end| product(end, other.high)))
    }
}
