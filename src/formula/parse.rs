//! A recursive-descent parser. From loosest to tightest: comparisons, sums, products, signs, powers.

use super::advice::{self, MINUS_SIGNS, continues_name, starts_name};
use super::functions::{Function, function_names};
use super::tree::{MAX_DEPTH, MAX_NODES, Node};
use crate::text::suggestion;
use crate::units::Si;

const MAX_LENGTH: usize = 4000;

const TIMES_SIGNS: [char; 5] = ['*', '×', '·', '⋅', '∗'];
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
/// Longer spellings first.
const COMPARISONS: [(&str, Function); 6] = [
    ("<=", Function::LessOrEqual),
    ("≤", Function::LessOrEqual),
    (">=", Function::GreaterOrEqual),
    ("≥", Function::GreaterOrEqual),
    ("<", Function::Less),
    (">", Function::Greater),
];
const SUMS: [(&[char], Function); 2] = [(&['+'], Function::Add), (&MINUS_SIGNS, Function::Subtract)];
const PRODUCTS: [(&[char], Function); 2] = [(&TIMES_SIGNS, Function::Multiply), (&['/', '÷'], Function::Divide)];

pub fn too_deep() -> String {
    format!(
        "the formula nests more than {MAX_DEPTH} operations deep, where each + of a sum counts; group its terms in brackets"
    )
}

pub fn too_large() -> String {
    format!("with its variables written out, the formula has more than {MAX_NODES} parts")
}

fn checked(node: Node) -> Result<Node, String> {
    if node.count() > 2 * MAX_NODES {
        return Err(too_large());
    }
    if node.depth() > MAX_DEPTH { Err(too_deep()) } else { Ok(node) }
}

pub fn parse(text: &str) -> Result<Node, String> {
    if text.len() > MAX_LENGTH {
        return Err(format!("the formula is longer than {MAX_LENGTH} characters"));
    }
    let mut parser = Parser { text, rest: text, depth: 0, is_in_exponent: false };
    let node = parser.comparison()?;
    if parser.rest.trim().is_empty() { Ok(node) } else { Err(parser.unexpected()) }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    depth: usize,
    /// The unit of `10^18 cm^-3` is not the exponent's.
    is_in_exponent: bool,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn eat_any(&mut self, signs: &[char]) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(signs).map(|rest| self.rest = rest).is_some()
    }

    /// A chain such as `a < b < c` holds where each of its links does.
    fn comparison(&mut self) -> Result<Node, String> {
        let mut left = self.sum()?;
        let mut chain = None;
        while let Some((_, function)) = COMPARISONS.iter().find(|(token, _)| self.eat(token)) {
            let right = self.sum()?;
            let link = Node::call(*function, [left, right.clone()]);
            chain = Some(checked(match chain {
                Some(earlier) => Node::call(Function::Multiply, [earlier, link]),
                None => link,
            })?);
            left = right;
        }
        Ok(chain.unwrap_or(left))
    }

    fn sum(&mut self) -> Result<Node, String> {
        self.left_to_right(&SUMS, |parser| parser.left_to_right(&PRODUCTS, Self::signed))
    }

    fn left_to_right(
        &mut self,
        operators: &[(&[char], Function)],
        operand: fn(&mut Self) -> Result<Node, String>,
    ) -> Result<Node, String> {
        let mut left = operand(self)?;
        while let Some((_, function)) = operators.iter().find(|(signs, _)| self.eat_any(signs)) {
            left = checked(Node::call(*function, [left, operand(self)?]))?;
        }
        Ok(left)
    }

    fn signed(&mut self) -> Result<Node, String> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let node = if self.eat_any(&MINUS_SIGNS) {
            Node::call(Function::Negate, [self.signed()?])
        } else if self.eat("+") {
            self.signed()?
        } else {
            self.power()?
        };
        self.depth -= 1;
        Ok(node)
    }

    fn power(&mut self) -> Result<Node, String> {
        let is_number = self.rest.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '.');
        let power = self.raised()?;
        let start = self.rest.trim_start();
        match Si::leading(start).filter(|_| is_number && !self.is_in_exponent) {
            // `2/m` divides by a variable.
            Some((_, rest)) if start.starts_with(starts_name) => {
                self.rest = rest;
                let unit = Node::Unit(start[..start.len() - rest.len()].to_owned());
                Ok(Node::call(Function::Multiply, [power, unit]))
            }
            _ => Ok(power),
        }
    }

    fn raised(&mut self) -> Result<Node, String> {
        let base = self.atom()?;
        let exponent = if self.eat("^") || self.eat("**") {
            let outer = std::mem::replace(&mut self.is_in_exponent, true);
            let exponent = self.signed()?;
            self.is_in_exponent = outer;
            exponent
        } else if let Some(exponent) = self.superscript() {
            Node::Constant(exponent.into())
        } else {
            return Ok(base);
        };
        Ok(Node::call(Function::Power, [base, exponent]))
    }

    /// A raised whole number, as in x² and 10⁻³.
    fn superscript(&mut self) -> Option<f64> {
        let sign = if self.rest.starts_with('⁻') { -1.0 } else { 1.0 };
        let unsigned = self.rest.strip_prefix(['⁻', '⁺']).unwrap_or(self.rest);
        let digits = unsigned.chars().map_while(|c| SUPERSCRIPTS.iter().position(|digit| *digit == c));
        let value = digits.map(|digit| digit as f64).reduce(|value, digit| 10.0 * value + digit)?;
        self.rest = unsigned.trim_start_matches(SUPERSCRIPTS);
        Some(sign * value)
    }

    fn atom(&mut self) -> Result<Node, String> {
        if self.eat("(") {
            let inner = self.comparison()?;
            return self.close().map(|()| inner);
        }
        if self.rest.starts_with(starts_name) {
            let name = self.take_while(continues_name);
            return if self.eat("(") { self.call(name) } else { Ok(Node::Name(name.to_owned())) };
        }
        if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return self.number();
        }
        Err(match self.rest.chars().next() {
            None if self.text.trim().is_empty() => "the formula is empty".to_owned(),
            None => format!("\"{}\" ends where a number or a name should follow", self.text.trim()),
            Some(found) => {
                let advice = advice::respelling(self.before(), self.rest);
                format!("\"{found}\" stands where a number or a name should, in \"{}\"{advice}", self.text)
            }
        })
    }

    fn number(&mut self) -> Result<Node, String> {
        let start = self.rest;
        self.take_while(|c| c.is_ascii_digit() || c == '.');
        if let Some(exponent) = self.rest.strip_prefix(['e', 'E']) {
            let digits = exponent.strip_prefix('+').or(exponent.strip_prefix(MINUS_SIGNS)).unwrap_or(exponent);
            if digits.starts_with(|c: char| c.is_ascii_digit()) {
                self.rest = digits;
                self.take_while(|c| c.is_ascii_digit());
            }
        }
        let text = &start[..start.len() - self.rest.len()];
        let value: f64 = text.replace(MINUS_SIGNS, "-").parse().map_err(|_| format!("\"{text}\" is not a number"))?;
        Ok(Node::Constant(value.into()))
    }

    fn call(&mut self, name: &str) -> Result<Node, String> {
        let (function, arity) = Function::named(name).ok_or_else(|| {
            let hint = suggestion(name, function_names());
            let stop = if hint.ends_with('?') { "" } else { "." };
            format!("unknown function \"{name}\"{hint}{stop} To multiply, write {name}*(...)")
        })?;
        let mut arguments = vec![self.comparison()?];
        while self.eat(",") {
            arguments.push(self.comparison()?);
        }
        self.close()?;
        if arguments.len() != arity {
            let plural = if arity == 1 { " (decimals take a point, as in 0.5)" } else { "s" };
            return Err(format!("\"{name}\" takes {arity} argument{plural}, not {}", arguments.len()));
        }
        Ok(Node::Call(function, arguments.into()))
    }

    fn close(&mut self) -> Result<(), String> {
        match (self.eat(")"), self.rest.is_empty()) {
            (true, _) => Ok(()),
            (false, true) => Err(format!("a \")\" is missing in \"{}\"", self.text)),
            (false, false) => Err(self.unexpected()),
        }
    }

    /// What has been read so far.
    fn before(&self) -> &'a str {
        self.text[..self.text.len() - self.rest.len()].trim_end()
    }

    fn unexpected(&self) -> String {
        advice::after_expression(self.text, self.before(), self.rest.trim())
    }
}
