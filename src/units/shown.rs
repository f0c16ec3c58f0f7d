//! The unit in which a number is shown.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use super::names::Si;
use crate::text::{number, significant};

/// How a number in the solver's units reads on screen: times `factor`, followed by `symbol`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    /// Plain text, such as `µm` or `cm⁻³`.
    pub symbol: &'static str,
    /// How many of it make one of the solver's.
    pub factor: f64,
}

impl Default for Unit {
    fn default() -> Self {
        Self::NONE
    }
}

impl Unit {
    pub(crate) const NONE: Self = Self { symbol: "", factor: 1.0 };

    /// Each symbol is stored once, for good, so that a unit can be copied as a number is.
    pub(crate) fn new(symbol: &str, factor: f64) -> Self {
        static SYMBOLS: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
        let mut symbols = SYMBOLS.lock().unwrap_or_else(PoisonError::into_inner);
        let symbol = symbols.get(symbol).copied().unwrap_or_else(|| String::leak(symbol.to_owned()));
        symbols.insert(symbol);
        Self { symbol, factor }
    }

    /// The name of an axis. A unit such as the source's field E₀ reads as the ratio E/E₀.
    pub fn label(&self, quantity: &str) -> String {
        match (self.symbol, self.symbol.strip_suffix('₀'), quantity.strip_suffix('$')) {
            ("", ..) => quantity.to_owned(),
            (_, Some(own), Some(start)) if start.contains(&format!("${own}")) => format!("{start}/{own}_0$"),
            (_, Some(own), _) => format!("{quantity} (${own}/{own}_0$)"),
            (symbol, None, _) => format!("{quantity} ({symbol})"),
        }
    }

    /// Whether a number can be typed with it, which a mere caption such as `λ` cannot.
    pub(crate) fn is_real(&self) -> bool {
        Si::parse(self.symbol).is_some()
    }

    /// The symbol, as it follows a number.
    pub fn suffix(&self) -> String {
        if matches!(self.symbol, "" | "°") { self.symbol.to_owned() } else { format!(" {}", self.symbol) }
    }

    /// A value in the solver's units, to so many significant digits and with the symbol.
    pub fn show(&self, value: f64, digits: usize) -> String {
        significant(value * self.factor, digits) + &self.suffix()
    }

    /// The same as in print, with a true minus sign and power of ten.
    pub(crate) fn typeset(&self, value: f64, digits: usize) -> String {
        number(value * self.factor, digits) + &self.suffix()
    }
}
