//! The names of units, and reading products of them such as `W/cm^2`.

use super::constants::*;
use super::dimension::Dimension;

/// The first of each size is the one that is shown.
#[rustfmt::skip]
pub const PREFIXES: &[(&str, f64)] = &[
    ("a", 1e-18), ("f", 1e-15), ("p", 1e-12), ("n", 1e-9), ("µ", 1e-6), ("μ", 1e-6), ("u", 1e-6), ("m", 1e-3),
    ("k", 1e3), ("M", 1e6), ("G", 1e9), ("T", 1e12), ("P", 1e15),
];

/// Those that take a prefix.
const PREFIXED: &[(&str, f64, Dimension)] = &[
    ("m", 1.0, Dimension::LENGTH),
    ("s", 1.0, Dimension::TIME),
    ("g", 1e-3, Dimension::MASS),
    ("Hz", 1.0, Dimension::FREQUENCY),
    ("rad", 1.0, Dimension::NONE),
    ("eV", ELEMENTARY_CHARGE, Dimension::ENERGY),
    ("J", 1.0, Dimension::ENERGY),
    ("K", BOLTZMANN, Dimension::ENERGY),
    ("W", 1.0, Dimension::POWER),
    ("Pa", 1.0, Dimension::PRESSURE),
    ("V", 1.0, Dimension::VOLTAGE),
    ("A", 1.0, Dimension::CURRENT),
    ("C", 1.0, Dimension::CHARGE),
    ("F", 1.0, Dimension::CAPACITANCE),
    ("N", 1.0, Dimension::FORCE),
    ("S", 1.0, Dimension::CONDUCTANCE),
    ("T", 1.0, Dimension::MAGNETIC_FIELD),
    ("G", 1e-4, Dimension::MAGNETIC_FIELD),
];

const OTHERS: &[(&[&str], f64, Dimension)] = &[
    (&["cm"], 1e-2, Dimension::LENGTH),
    (&["Å", "\u{212b}", "angstrom"], 1e-10, Dimension::LENGTH),
    (&["micron", "microns"], 1e-6, Dimension::LENGTH),
    // For a scene in which the symbol is a variable's name.
    (&["metre", "metres", "meter", "meters"], 1.0, Dimension::LENGTH),
    (&["second", "seconds"], 1.0, Dimension::TIME),
    (&["tesla"], 1.0, Dimension::MAGNETIC_FIELD),
    (&["gauss"], 1e-4, Dimension::MAGNETIC_FIELD),
    (&["kelvin"], BOLTZMANN, Dimension::ENERGY),
    (&["volt", "volts"], 1.0, Dimension::VOLTAGE),
    (&["c"], LIGHT_SPEED, Dimension::SPEED),
    (&["eps0"], VACUUM_PERMITTIVITY, Dimension::PERMITTIVITY),
    (&["mu0"], 1.0 / (VACUUM_PERMITTIVITY * LIGHT_SPEED * LIGHT_SPEED), Dimension::PERMEABILITY),
    (&["hbar", "ħ", "ℏ"], REDUCED_PLANCK, Dimension::ACTION),
    (&["m_e", "mₑ"], ELECTRON_MASS, Dimension::MASS),
    (&["m_p"], PROTON_MASS, Dimension::MASS),
    (&["u", "amu", "Da"], ATOMIC_MASS, Dimension::MASS),
    (&["q_e", "qₑ"], ELEMENTARY_CHARGE, Dimension::CHARGE),
];

const RAISED_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// What a frequency counts. The two have one dimension, and differ by 2π.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    Cycles,
    Radians,
}

/// A unit's size in SI.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Si {
    pub size: f64,
    pub dimension: Dimension,
    pub turn: Option<Turn>,
}

impl Si {
    /// The whole of `text` as a unit.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let text = text.strip_prefix('1').filter(|rest| rest.starts_with('/')).unwrap_or(text);
        Self::leading(text).filter(|(_, rest)| rest.is_empty()).map(|(unit, _)| unit)
    }

    /// The unit that `text` starts with, and what follows it. Names are joined by a space, `·` or `/`.
    pub fn leading(text: &str) -> Option<(Self, &str)> {
        let mut unit = Self { size: 1.0, dimension: Dimension::NONE, turn: None };
        let mut rest = text;
        loop {
            let is_first = rest.len() == text.len();
            let (sign, start) = match (rest.strip_prefix('/'), rest.strip_prefix([' ', '·', '⋅'])) {
                (Some(start), _) => (-1, start),
                (_, Some(start)) => (1, start),
                _ if is_first => (1, rest),
                _ => break,
            };
            let (name, after) = split_name(start);
            let Some(factor) = Self::named(name).filter(|_| !after.starts_with('(')) else { break };
            let (power, after) = exponent(after).unwrap_or((1, after));
            unit.size *= factor.size.powi(sign * power);
            unit.dimension = unit.dimension * factor.dimension.powi(sign * power);
            unit.turn = unit.turn.or(factor.turn);
            rest = after;
        }
        (rest.len() < text.len()).then_some((unit, rest))
    }

    fn named(name: &str) -> Option<Self> {
        if let Some(&(_, size, dimension)) = OTHERS.iter().find(|(names, ..)| names.contains(&name)) {
            return Some(Self { size, dimension, turn: None });
        }
        let (prefix, &(base, size, dimension)) = split_prefix(name)?;
        let turn = match base {
            "Hz" => Some(Turn::Cycles),
            "rad" => Some(Turn::Radians),
            _ => None,
        };
        Some(Self { size: prefix * size, dimension, turn })
    }
}

fn split_name(text: &str) -> (&str, &str) {
    let is_in_name = |c: char| c.is_alphabetic() || c.is_ascii_digit() || c == '_';
    text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()))
}

fn split_prefix(name: &str) -> Option<(f64, &'static (&'static str, f64, Dimension))> {
    [("", 1.0)].iter().chain(PREFIXES).find_map(|&(prefix, size)| {
        let base = name.strip_prefix(prefix)?;
        Some((size, PREFIXED.iter().find(|(known, ..)| *known == base)?))
    })
}

/// The unit without the prefix of its first name, if another prefix could go there: `V/m` for `kV/m`.
pub fn unprefixed(symbol: &str) -> Option<String> {
    let (name, rest) = split_name(symbol);
    let (_, (base, ..)) = split_prefix(name).filter(|_| exponent(rest).is_none())?;
    (!["rad", "g"].contains(base)).then(|| format!("{base}{rest}"))
}

/// A power of one digit, as in `^-3`, `^(-3)` and `⁻³`.
fn exponent(text: &str) -> Option<(i32, &str)> {
    let rest = text.strip_prefix("^(").or(text.strip_prefix('^')).unwrap_or(text);
    let is_raised = rest.len() == text.len();
    let unsigned = if is_raised { rest.strip_prefix('⁻') } else { rest.strip_prefix(['-', '−']) };
    let mut signs = unsigned.unwrap_or(rest).chars();
    let digit = signs.next()?;
    let power =
        if is_raised { RAISED_DIGITS.iter().position(|own| *own == digit)? as i32 } else { digit.to_digit(10)? as i32 };
    let after = if text.starts_with("^(") { signs.as_str().strip_prefix(')')? } else { signs.as_str() };
    Some((if unsigned.is_some() { -power } else { power }, after))
}

/// The symbol with its powers raised: `cm⁻³` for `cm^-3`, and `µm` for `um`.
pub fn typeset(symbol: &str) -> String {
    let mut shown = String::new();
    let mut rest = symbol.trim();
    while let Some(first) = rest.chars().next() {
        let (name, after) = split_name(rest);
        if let Some((power, after)) = exponent(rest) {
            shown.extend((power < 0).then_some('⁻'));
            shown.push(RAISED_DIGITS[power.unsigned_abs() as usize]);
            rest = after;
        } else if name.is_empty() {
            shown.push(first);
            rest = &rest[first.len_utf8()..];
        } else {
            match name.strip_prefix(['u', 'μ']).filter(|_| split_prefix(name).is_some()) {
                Some(base) => shown.extend(["µ", base]),
                None => shown.push_str(match name {
                    "hbar" => "ħ",
                    "m_e" => "mₑ",
                    "q_e" => "qₑ",
                    _ => name,
                }),
            }
            rest = after;
        }
    }
    shown
}

/// What is said of a text that is no unit.
pub fn unknown_unit(text: &str) -> String {
    let prefixes = [""].into_iter().chain(PREFIXES.iter().map(|(prefix, _)| *prefix));
    let prefixed = prefixes.flat_map(|prefix| PREFIXED.iter().map(move |(base, ..)| format!("{prefix}{base}")));
    let others = OTHERS.iter().flat_map(|(names, ..)| names.iter().map(|name| (*name).to_owned()));
    let alike: Vec<String> = prefixed.chain(others).filter(|name| name.eq_ignore_ascii_case(text.trim())).collect();
    match alike.is_empty() {
        true => format!("unknown unit \"{text}\"; units are written as in nm, fs, GHz, keV, mT, V/m and cm^-3"),
        false => format!("unknown unit \"{text}\"; did you mean \"{}\"?", alike.join("\" or \"")),
    }
}
