//! Formulas as on a blackboard: parsed once, with the scene's variables put in, then evaluated in f64.

mod advice;
mod bounds;
mod complex;
mod functions;
mod interval;
mod mie;
mod parse;
mod quantity;
mod rows;
#[cfg(test)]
mod tests;
mod tex;
mod tree;
mod wgsl;

use std::collections::BTreeMap;
use std::f64::consts::{E, PI};

use glam::DVec3;
use num_complex::Complex64;

use crate::text::suggestion;
use crate::units::UnitSystem;
pub use advice::MINUS_SIGNS;
pub use bounds::Bounds;
pub use complex::real;
use functions::Function;
pub use interval::Interval;
pub use quantity::{Dimensional, Quantity};
pub use rows::Rows;
pub use tex::{Printer, Tex, before_degrees, is_from_degrees};
use tree::{MAX_DEPTH, MAX_NODES, Node};
pub use wgsl::Wgsl;

/// The inputs of a formula over space and time, in the order that [`Formula::at`] supplies them.
pub const COORDINATES: [&str; 4] = ["x", "y", "z", "t"];

/// The names that a formula may use besides `pi`, `e` and `i`.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    names: BTreeMap<String, Formula>,
    dimensions: BTreeMap<String, Dimensional>,
    /// What a number with a unit is converted to.
    pub units: UnitSystem,
}

impl Scope {
    /// A scope that knows `x`, `y`, `z` and `t`.
    pub fn spacetime() -> Self {
        Self::default().with_inputs(COORDINATES)
    }

    /// Adds names whose values are given, in this order, to [`Formula::evaluate`]. They replace any earlier inputs.
    pub fn with_inputs<'a>(mut self, inputs: impl IntoIterator<Item = &'a str>) -> Self {
        self.names.retain(|_, formula| formula.constant().is_some());
        for (slot, name) in inputs.into_iter().enumerate() {
            self.define(name, Formula(Node::Input(slot)));
        }
        self
    }

    /// Adds inputs that come after the coordinates, and keeps the variables that depend on those.
    pub fn with_further_inputs<'a>(mut self, inputs: impl IntoIterator<Item = &'a str>) -> Self {
        (COORDINATES.len()..).zip(inputs).for_each(|(slot, name)| self.define(name, Formula(Node::Input(slot))));
        self
    }

    pub fn define(&mut self, name: &str, formula: Formula) {
        self.names.insert(name.to_owned(), formula);
        self.dimensions.remove(name);
    }

    /// The variables that are plain real numbers.
    pub fn constants(&self) -> impl Iterator<Item = (&str, f64)> {
        self.names.iter().filter_map(|(name, formula)| Some((name.as_str(), real(formula.constant()?)?)))
    }

    /// Replaces names by their definitions and works out every part that is constant.
    fn bind(&self, node: &Node, room: &mut usize) -> Result<Node, String> {
        let bound = match node {
            Node::Name(name) => self.look_up(name)?,
            Node::Unit(symbol) => Node::Constant(self.size_of(symbol)?.into()),
            Node::Call(function, arguments) => {
                let arguments = arguments.iter().map(|argument| self.bind(argument, room));
                let call = Node::Call(*function, arguments.collect::<Result<_, _>>()?);
                if let (Function::BesselI, [Node::Constant(order), _]) = (function, call.children())
                    && !complex::is_bessel_order(*order)
                {
                    return Err(complex::bad_bessel_order());
                }
                let constant = call.children().iter().all(|child| matches!(child, Node::Constant(_)));
                return Ok(if constant { Node::Constant(call.evaluate(&[])) } else { call });
            }
            leaf => leaf.clone(),
        };
        *room = room.checked_sub(bound.count()).ok_or_else(parse::too_large)?;
        Ok(bound)
    }

    fn look_up(&self, name: &str) -> Result<Node, String> {
        if let Some(formula) = self.names.get(name) {
            return Ok(formula.0.clone());
        }
        match name {
            "pi" | "π" => Ok(Node::Constant(PI.into())),
            "e" => Ok(Node::Constant(E.into())),
            "i" => Ok(Node::Constant(Complex64::I)),
            _ if Function::named(name).is_some() => Err(format!("\"{name}\" is a function: write {name}(...)")),
            _ => {
                let known = self.names.keys().map(String::as_str).chain(["pi", "i"]);
                Err(format!("unknown name \"{name}\"{}", suggestion(name, known)))
            }
        }
    }
}

/// A formula whose variables have their values. Two are equal when they compute the same thing the same way.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula(Node);

impl Formula {
    pub fn parse(text: &str, scope: &Scope) -> Result<Self, String> {
        let explain = |cause: String| match cause.starts_with(advice::MISSING_TIMES) {
            true => scope.unknown_unit_in(text).unwrap_or(cause),
            false => cause,
        };
        let node = scope.bind(&parse::parse(text).map_err(explain)?, &mut { MAX_NODES })?;
        if node.depth() > MAX_DEPTH {
            return Err(parse::too_deep());
        }
        Ok(Self(node))
    }

    /// How many it takes to work out. A constant takes none.
    pub fn operations(&self) -> usize {
        self.0.count() - 1
    }

    /// The names that `text` mentions, for putting definitions in order.
    pub fn names_in(text: &str) -> Vec<String> {
        parse::parse(text).map(|node| node.names()).unwrap_or_default()
    }

    /// The value, if it depends on no input.
    pub fn constant(&self) -> Option<Complex64> {
        if let Node::Constant(value) = self.0 { Some(value) } else { None }
    }

    pub fn squared(&self) -> Self {
        match self.constant() {
            Some(value) => Self(Node::Constant(value * value)),
            None => Self(Node::call(Function::Multiply, [self.0.clone(), self.0.clone()])),
        }
    }

    pub fn uses_input(&self, slot: usize) -> bool {
        self.0.any(&|node| *node == Node::Input(slot))
    }

    /// Whether Mie's series is left in it to be summed, which only the CPU can do.
    pub fn has_series(&self) -> bool {
        self.0.any(&|node| matches!(node, Node::Call(function, _) if function.is_series()))
    }

    /// If it is a sum, only those of its terms that use an input.
    pub fn terms_with_input(&self, slot: usize) -> Self {
        match &self.0 {
            _ if !self.uses_input(slot) => 0.0.into(),
            Node::Call(function @ (Function::Add | Function::Subtract), terms) => Self(Node::Call(
                *function,
                terms.iter().map(|term| Self(term.clone()).terms_with_input(slot).0).collect(),
            )),
            _ => self.clone(),
        }
    }

    pub fn evaluate(&self, inputs: &[f64]) -> Complex64 {
        self.0.evaluate(inputs)
    }

    /// The value at a point and time, for a formula from a [`Scope::spacetime`].
    pub fn at(&self, point: DVec3, time: f64) -> Complex64 {
        self.evaluate(&[point.x, point.y, point.z, time])
    }
}

impl From<f64> for Formula {
    fn from(value: f64) -> Self {
        Self(Node::Constant(value.into()))
    }
}

/// The value of a text that uses no variable, if that is a real number.
pub fn constant(text: &str) -> Option<f64> {
    real(Formula::parse(text, &Scope::default()).ok()?.constant()?)
}

/// Whether a formula could refer to something called `name`.
pub fn is_name(name: &str) -> bool {
    matches!(parse::parse(name), Ok(Node::Name(parsed)) if parsed == name)
}
