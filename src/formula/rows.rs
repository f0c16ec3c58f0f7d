//! A formula along many rows with the same values of x. What depends on x alone is worked out once for all rows, and
//! what does not depend on it once for each. The values are those of [`Formula::at`], to the bit.

use std::borrow::Cow;

use num_complex::Complex64;

use super::Formula;
use super::functions::Function;
use super::tree::Node;

pub struct Rows<'a> {
    root: Part<'a>,
    length: usize,
}

enum Part<'a> {
    AlongX(Vec<Complex64>),
    AcrossX(&'a Node),
    Mixed(Function, Vec<Part<'a>>),
}

impl<'a> Rows<'a> {
    /// At t = 0.
    pub fn new(formula: &'a Formula, xs: &[f64]) -> Self {
        Self { root: Part::new(&formula.0, xs), length: xs.len() }
    }

    pub fn at(&self, y: f64, z: f64) -> Vec<Complex64> {
        let values = self.root.values(&[0.0, y, z, 0.0], self.length);
        if values.len() == 1 { vec![values[0]; self.length] } else { values.into_owned() }
    }
}

impl<'a> Part<'a> {
    fn new(node: &'a Node, xs: &[f64]) -> Self {
        match node {
            _ if !node.any(&|part| *part == Node::Input(0)) => Self::AcrossX(node),
            Node::Call(function, arguments) if node.any(&|part| matches!(part, Node::Input(1 | 2))) => {
                Self::Mixed(*function, arguments.iter().map(|argument| Self::new(argument, xs)).collect())
            }
            _ => Self::AlongX(xs.iter().map(|&x| node.evaluate(&[x, 0.0, 0.0, 0.0])).collect()),
        }
    }

    /// One for each x, or one for all.
    fn values(&self, inputs: &[f64], length: usize) -> Cow<'_, [Complex64]> {
        match self {
            Self::AlongX(values) => values.into(),
            Self::AcrossX(node) => vec![node.evaluate(inputs)].into(),
            Self::Mixed(function, parts) => {
                let arguments: Vec<_> = parts.iter().map(|part| part.values(inputs, length)).collect();
                (0..length).map(|x| function.apply(|n| arguments[n][x.min(arguments[n].len() - 1)])).collect()
            }
        }
    }
}
