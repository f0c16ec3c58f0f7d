//! The operators and functions that formulas know.

use num_complex::Complex64;

use super::complex::{bessel_i, power};
use super::mie::{self, Scatterer};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Negate,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Sech,
    Asinh,
    Acosh,
    Atanh,
    Exp,
    Ln,
    Log10,
    Sqrt,
    Abs,
    Arg,
    Re,
    Im,
    Conj,
    Sign,
    Floor,
    Ceil,
    Round,
    Step,
    Atan2,
    Hypot,
    Min,
    Max,
    Mod,
    BesselI,
    MieSphere,
    MieTm,
    MieTe,
    MiePattern,
    Clamp,
    If,
}

use Function::*;

/// Name, function and number of arguments.
#[rustfmt::skip]
const NAMED: &[(&str, Function, usize)] = &[
    ("sin", Sin, 1), ("cos", Cos, 1), ("tan", Tan, 1), ("asin", Asin, 1), ("acos", Acos, 1), ("atan", Atan, 1),
    ("sinh", Sinh, 1), ("cosh", Cosh, 1), ("tanh", Tanh, 1), ("sech", Sech, 1),
    ("asinh", Asinh, 1), ("acosh", Acosh, 1), ("atanh", Atanh, 1),
    ("exp", Exp, 1), ("ln", Ln, 1), ("log", Ln, 1), ("log10", Log10, 1), ("sqrt", Sqrt, 1), ("pow", Power, 2),
    ("abs", Abs, 1), ("arg", Arg, 1), ("re", Re, 1), ("im", Im, 1), ("conj", Conj, 1),
    ("sign", Sign, 1), ("floor", Floor, 1), ("ceil", Ceil, 1), ("round", Round, 1), ("step", Step, 1),
    ("atan2", Atan2, 2), ("hypot", Hypot, 2), ("min", Min, 2), ("max", Max, 2), ("mod", Mod, 2),
    ("besseli", BesselI, 2), ("clamp", Clamp, 3), ("if", If, 3),
    ("mie_sphere", MieSphere, 2), ("mie_tm", MieTm, 2), ("mie_te", MieTe, 2), ("mie_pattern", MiePattern, 3),
];

pub fn function_names() -> impl Iterator<Item = &'static str> {
    NAMED.iter().map(|(name, ..)| *name)
}

impl Function {
    /// The function of that name, and how many arguments it takes.
    pub fn named(name: &str) -> Option<(Function, usize)> {
        let entry = NAMED.iter().find(|(known, ..)| known.eq_ignore_ascii_case(name));
        entry.map(|&(_, function, arity)| (function, arity))
    }

    /// Empty for an operator that has only a sign.
    pub fn name(self) -> &'static str {
        NAMED.iter().find(|(_, function, _)| *function == self).map_or("", |(name, ..)| name)
    }

    pub fn is_series(self) -> bool {
        matches!(self, MieSphere | MieTm | MieTe | MiePattern)
    }

    /// Arguments are asked for by position, so that `if` leaves its other branch alone.
    pub fn apply(self, argument: impl Fn(usize) -> Complex64) -> Complex64 {
        let z = argument(0);
        // Real arguments take the real function, whose complex form can overflow on the way to a finite answer.
        let either = |real: fn(f64) -> f64, complex: fn(Complex64) -> Complex64| {
            let value = if z.im == 0.0 { real(z.re) } else { f64::NAN };
            // Adding zero turns a negative zero positive, which picks the usual side of a branch cut.
            if value.is_nan() { complex(z + Complex64::ZERO) } else { value.into() }
        };
        let truth = |holds: bool| f64::from(u8::from(holds)).into();
        match self {
            Add => z + argument(1),
            Subtract => z - argument(1),
            Multiply => match argument(1) {
                w if z.im == 0.0 && w.im == 0.0 => (z.re * w.re).into(),
                w => z * w,
            },
            Divide => match argument(1) {
                w if z.im == 0.0 && w.im == 0.0 => (z.re / w.re).into(),
                w if w.im == 0.0 => z / w.re,
                w => z / w,
            },
            Power => power(z, argument(1)),
            Negate => Complex64::ZERO - z,
            Less => truth(z.re < argument(1).re),
            LessOrEqual => truth(z.re <= argument(1).re),
            Greater => truth(z.re > argument(1).re),
            GreaterOrEqual => truth(z.re >= argument(1).re),
            Sin => either(f64::sin, Complex64::sin),
            Cos => either(f64::cos, Complex64::cos),
            Tan => either(f64::tan, Complex64::tan),
            Asin => either(f64::asin, Complex64::asin),
            Acos => either(f64::acos, Complex64::acos),
            Atan => either(f64::atan, Complex64::atan),
            Sinh => either(f64::sinh, Complex64::sinh),
            Cosh => either(f64::cosh, Complex64::cosh),
            Tanh => either(f64::tanh, Complex64::tanh),
            Sech => either(|x| x.cosh().recip(), |z| z.cosh().inv()),
            Asinh => either(f64::asinh, Complex64::asinh),
            Acosh => either(f64::acosh, Complex64::acosh),
            Atanh => either(f64::atanh, Complex64::atanh),
            Exp => either(f64::exp, Complex64::exp),
            Ln => either(f64::ln, Complex64::ln),
            Log10 => either(f64::log10, Complex64::log10),
            Sqrt => either(f64::sqrt, Complex64::sqrt),
            Abs => z.norm().into(),
            Arg => z.arg().into(),
            Re => z.re.into(),
            Im => z.im.into(),
            Conj => z.conj(),
            Sign => truth(z.re > 0.0) - truth(z.re < 0.0),
            Floor => z.re.floor().into(),
            Ceil => z.re.ceil().into(),
            Round => z.re.round().into(),
            Step => truth(z.re >= 0.0),
            Atan2 => z.re.atan2(argument(1).re).into(),
            Hypot => z.norm().hypot(argument(1).norm()).into(),
            Min => z.re.min(argument(1).re).into(),
            Max => z.re.max(argument(1).re).into(),
            Mod => z.re.rem_euclid(argument(1).re).into(),
            BesselI => bessel_i(z, argument(1)),
            MieSphere => mie::efficiency(Scatterer::Sphere, z, argument(1).re).into(),
            MieTm => mie::efficiency(Scatterer::CylinderTm, z, argument(1).re).into(),
            MieTe => mie::efficiency(Scatterer::CylinderTe, z, argument(1).re).into(),
            MiePattern => mie::directivity(z, argument(1).re, argument(2).re).into(),
            Clamp => z.re.max(argument(1).re).min(argument(2).re).into(),
            If => argument(if z.re != 0.0 { 1 } else { 2 }),
        }
    }
}
