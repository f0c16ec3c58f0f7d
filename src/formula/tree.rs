//! The syntax tree of a formula.

use std::sync::Arc;

use num_complex::Complex64;

use super::functions::Function;

pub const MAX_DEPTH: usize = 200;
/// Variables that are formulas are written out in place, which could otherwise grow without bound.
pub const MAX_NODES: usize = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Constant(Complex64),
    Name(String),
    /// A unit's symbol, as a factor of the number before it.
    Unit(String),
    Input(usize),
    /// Every use of one variable shares its arguments, so that a shader can work them out once.
    Call(Function, Arc<[Node]>),
}

impl Node {
    pub fn call<const N: usize>(function: Function, arguments: [Node; N]) -> Self {
        Node::Call(function, arguments.into())
    }

    pub fn evaluate(&self, inputs: &[f64]) -> Complex64 {
        match self {
            Node::Constant(value) => *value,
            Node::Input(slot) => inputs[*slot].into(),
            Node::Name(_) | Node::Unit(_) => f64::NAN.into(),
            Node::Call(function, arguments) => function.apply(|n| arguments[n].evaluate(inputs)),
        }
    }

    pub fn children(&self) -> &[Node] {
        match self {
            Node::Call(_, arguments) => arguments,
            _ => &[],
        }
    }

    pub fn any(&self, test: &impl Fn(&Node) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.any(test))
    }

    pub fn names(&self) -> Vec<String> {
        match self {
            Node::Name(name) => vec![name.clone()],
            _ => self.children().iter().flat_map(Node::names).collect(),
        }
    }

    pub fn count(&self) -> usize {
        1 + self.children().iter().map(Node::count).sum::<usize>()
    }

    pub fn depth(&self) -> usize {
        1 + self.children().iter().map(Node::depth).max().unwrap_or(0)
    }
}
