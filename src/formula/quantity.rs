//! Numbers with units in formulas, and the dimension that a formula has.
//!
//! A bare number is in the solver's units, where c or ħ is 1, so it may stand for any dimension. A formula's dimension
//! is therefore known only where that cannot matter: in sums, multiples and products of quantities.

use super::functions::Function;
use super::tree::Node;
use super::{Scope, parse, real};
use crate::units::{Dimension, Si, Turn, unknown_unit};

/// A number and a unit, and nothing else.
#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    pub number: f64,
    /// As it was typed.
    pub symbol: String,
    pub unit: Si,
}

impl Quantity {
    pub fn parse(text: &str) -> Option<Self> {
        Self::of(&parse::parse(text).ok()?)
    }

    fn of(node: &Node) -> Option<Self> {
        let times = |factor: f64, node| Self::of(node).map(|inner| Self { number: factor * inner.number, ..inner });
        match (node, node.children()) {
            (Node::Unit(symbol), _) => Some(Self { number: 1.0, symbol: symbol.clone(), unit: Si::parse(symbol)? }),
            (Node::Call(Function::Negate, _), [inner]) => times(-1.0, inner),
            (Node::Call(Function::Multiply, _), [factor, inner]) => {
                times(real(factor.evaluate(&[])).filter(|factor| factor.is_finite())?, inner)
            }
            _ => None,
        }
    }
}

/// What is known of a formula's dimension.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Dimensional {
    /// `NONE` for a mere factor.
    pub known: Option<Dimension>,
    /// Whether there is a unit anywhere in it or in its variables.
    pub has_units: bool,
    /// What its frequencies count, unless it has a π that may turn one into the other.
    pub turn: Option<Turn>,
}

impl Dimensional {
    pub fn of(unit: Si) -> Self {
        Self { known: Some(unit.dimension), has_units: true, turn: unit.turn }
    }

    /// The dimension, if it surely has one.
    pub fn sure(&self) -> Option<Dimension> {
        self.known.filter(|dimension| *dimension != Dimension::NONE)
    }
}

impl Scope {
    /// Nothing is known of a text that is no formula.
    pub fn dimension_of(&self, text: &str) -> Result<Dimensional, String> {
        let Ok(node) = parse::parse(text) else { return Ok(Dimensional::default()) };
        let found = self.infer(&node).map_err(|cause| format!("in \"{text}\", {cause}"))?;
        let has_pi = node.any(&|node| matches!(node, Node::Name(name) if name == "pi" || name == "π"));
        Ok(Dimensional { turn: found.turn.filter(|_| !has_pi), ..found })
    }

    pub fn declare(&mut self, name: &str, dimension: Dimensional) {
        self.dimensions.insert(name.to_owned(), dimension);
    }

    pub fn knows(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }

    fn infer(&self, node: &Node) -> Result<Dimensional, String> {
        let factor = Dimensional { known: Some(Dimension::NONE), ..Dimensional::default() };
        let (function, arguments) = match node {
            Node::Name(name) if self.knows(name) => return Ok(self.dimensions.get(name).copied().unwrap_or_default()),
            Node::Unit(symbol) => {
                self.refuse_shadowed(symbol)?;
                return Ok(Si::parse(symbol).map(Dimensional::of).unwrap_or_default());
            }
            Node::Call(function, arguments) => (*function, arguments),
            _ => return Ok(factor),
        };
        let parts = arguments.iter().map(|argument| self.infer(argument)).collect::<Result<Vec<_>, _>>()?;
        use Function::*;
        let known = match function {
            Add | Subtract | Negate | Abs | Min | Max | Hypot | Mod | Clamp => common(&parts)?,
            If => common(&parts[1..])?,
            Less | LessOrEqual | Greater | GreaterOrEqual => common(&parts).map(|_| factor.known)?,
            Multiply => parts[0].known.zip(parts[1].known).map(|(left, right)| left * right),
            // The 1 of 1/wavelength may be the speed of light.
            Divide if parts[0].sure().is_none() && parts[1].sure().is_some() => None,
            Divide => parts[0].known.zip(parts[1].known).map(|(above, below)| above / below),
            _ => factor.known.filter(|_| parts.iter().all(|part| part.known == factor.known)),
        };
        let has_units = parts.iter().any(|part| part.has_units);
        // A ratio of frequencies counts nothing.
        let turn = parts.iter().find_map(|part| part.turn).filter(|_| known != factor.known);
        Ok(Dimensional { known, has_units, turn })
    }

    /// The unit's size in the solver's units.
    pub(super) fn size_of(&self, symbol: &str) -> Result<f64, String> {
        self.refuse_shadowed(symbol)?;
        self.units.unit(symbol).map(|unit| unit.factor.recip())
    }

    /// `2 m` and `5 nm/m` could as well mean a variable `m`.
    fn refuse_shadowed(&self, symbol: &str) -> Result<(), String> {
        let is_shadowed = |name: &&str| {
            let Some(variable) = self.names.get(*name) else { return false };
            let value = variable.constant().and_then(real);
            let ratio = value.zip(self.units.unit(name).ok()).map(|(value, unit)| value * unit.factor);
            ratio.is_none_or(|ratio| (ratio - 1.0).abs() > 1e-9)
        };
        let mut parts = symbol.split('/').map(|part| part.split(|c: char| !c.is_alphabetic() && c != '_').next());
        let first = parts.next().flatten().filter(|_| !symbol.contains(['/', ' ', '·']));
        match first.into_iter().chain(parts.flatten()).find(is_shadowed) {
            Some(name) => Err(format!(
                "\"{name}\" is both a variable and a unit. For the variable a * is missing, or a space after the /; \
                 for the unit, give it a prefix or its full name"
            )),
            None => Ok(()),
        }
    }

    /// What to say of a number that is followed by a word which is no unit, no variable and no function.
    pub(super) fn unknown_unit_in(&self, text: &str) -> Option<String> {
        let text = text.trim();
        let start = text.char_indices().rev().find(|&(end, _)| text[..end].trim().parse::<f64>().is_ok())?.0;
        let symbol = text[start..].trim();
        let name = symbol.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
        let is_unknown = name.starts_with(char::is_alphabetic) && self.look_up(name).is_err();
        (is_unknown && Function::named(name).is_none()).then(|| unknown_unit(symbol))
    }
}

/// The dimension that the terms of a sum share.
fn common(terms: &[Dimensional]) -> Result<Option<Dimension>, String> {
    let mut sure = terms.iter().filter_map(Dimensional::sure);
    let Some(first) = sure.next() else {
        return Ok(Some(Dimension::NONE).filter(|_| terms.iter().all(|term| term.known.is_some())));
    };
    match sure.find(|other| *other != first) {
        Some(other) => Err(format!("{first} cannot be added to or compared with {other}")),
        None => Ok(Some(first)),
    }
}
