//! Text to tree. From loosest to tightest: comparisons, sums, products, signs, powers.

use super::functions::{Function, function_names};
use super::{MAX_DEPTH, Node};
use crate::text::suggestion;

const MAX_LENGTH: usize = 4000;

/// Binary operators by level, longer spellings first. Word processors turn a minus into a dash.
const LEVELS: [&[(&str, Function)]; 3] = [
    &[("<=", Function::LessOrEqual), (">=", Function::GreaterOrEqual), ("<", Function::Less), (">", Function::Greater)],
    &[("+", Function::Add), ("-", Function::Subtract), ("−", Function::Subtract), ("–", Function::Subtract)],
    &[("*", Function::Multiply), ("×", Function::Multiply), ("·", Function::Multiply), ("/", Function::Divide)],
];

pub fn too_deep() -> String {
    format!("the formula nests more than {MAX_DEPTH} operations deep")
}

pub fn parse(text: &str) -> Result<Node, String> {
    if text.len() > MAX_LENGTH {
        return Err(format!("the formula is longer than {MAX_LENGTH} characters"));
    }
    let mut parser = Parser { text, rest: text, depth: 0 };
    let node = parser.binary(0)?;
    if parser.rest.trim().is_empty() { Ok(node) } else { Err(parser.unexpected()) }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    depth: usize,
}

fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

fn continues_name(c: char) -> bool {
    starts_name(c) || c.is_ascii_digit() || ('₀'..='₉').contains(&c)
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

    fn binary(&mut self, level: usize) -> Result<Node, String> {
        let Some(operators) = LEVELS.get(level) else { return self.signed() };
        let mut left = self.binary(level + 1)?;
        while let Some((_, function)) = operators.iter().find(|(token, _)| self.eat(token)) {
            left = Node::Call(*function, vec![left, self.binary(level + 1)?]);
            if left.depth() > MAX_DEPTH {
                return Err(too_deep());
            }
        }
        Ok(left)
    }

    fn signed(&mut self) -> Result<Node, String> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let node = if self.eat("-") || self.eat("−") || self.eat("–") {
            Node::Call(Function::Negate, vec![self.signed()?])
        } else if self.eat("+") {
            self.signed()?
        } else {
            self.power()?
        };
        self.depth -= 1;
        Ok(node)
    }

    fn power(&mut self) -> Result<Node, String> {
        let base = self.atom()?;
        let exponent = if self.eat("^") || self.eat("**") {
            self.signed()?
        } else if self.eat("²") {
            Node::Constant(2.0.into())
        } else if self.eat("³") {
            Node::Constant(3.0.into())
        } else {
            return Ok(base);
        };
        Ok(Node::Call(Function::Power, vec![base, exponent]))
    }

    fn atom(&mut self) -> Result<Node, String> {
        if self.eat("(") {
            let inner = self.binary(0)?;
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
                format!("\"{found}\" stands where a number or a name should, in \"{}\"{}", self.text, respelling(found))
            }
        })
    }

    fn number(&mut self) -> Result<Node, String> {
        let start = self.rest;
        self.take_while(|c| c.is_ascii_digit() || c == '.');
        if let Some(exponent) = self.rest.strip_prefix(['e', 'E']) {
            let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            if digits.starts_with(|c: char| c.is_ascii_digit()) {
                self.rest = digits;
                self.take_while(|c| c.is_ascii_digit());
            }
        }
        let text = &start[..start.len() - self.rest.len()];
        let value: f64 = text.parse().map_err(|_| format!("\"{text}\" is not a number"))?;
        Ok(Node::Constant(value.into()))
    }

    fn call(&mut self, name: &str) -> Result<Node, String> {
        let (function, arity) = Function::named(name).ok_or_else(|| {
            let hint = suggestion(name, function_names());
            let stop = if hint.ends_with('?') { "" } else { "." };
            format!("unknown function \"{name}\"{hint}{stop} To multiply, write {name}*(...)")
        })?;
        let mut arguments = vec![self.binary(0)?];
        while self.eat(",") {
            arguments.push(self.binary(0)?);
        }
        self.close()?;
        if arguments.len() != arity {
            let plural = if arity == 1 { " (decimals take a point, as in 0.5)" } else { "s" };
            return Err(format!("\"{name}\" takes {arity} argument{plural}, not {}", arguments.len()));
        }
        Ok(Node::Call(function, arguments))
    }

    fn close(&mut self) -> Result<(), String> {
        match (self.eat(")"), self.rest.is_empty()) {
            (true, _) => Ok(()),
            (false, true) => Err(format!("a \")\" is missing in \"{}\"", self.text)),
            (false, false) => Err(self.unexpected()),
        }
    }

    /// Explains what stands after a complete expression, with the right spelling where there is one.
    fn unexpected(&self) -> String {
        let before = self.text[..self.text.len() - self.rest.len()].trim_end();
        let after = self.rest.trim();
        let digit = |c: char| c.is_ascii_digit();
        match after.strip_prefix(',') {
            Some(decimals) if before.ends_with(digit) && decimals.starts_with(digit) => {
                format!("decimals take a point, not a comma: write \"{before}.{decimals}\"")
            }
            _ if before.ends_with(digit) && after.starts_with(digit) => {
                format!("two numbers have only a space between them in \"{}\"", self.text)
            }
            _ if after.starts_with(|c| continues_name(c) || c == '(') => match function_that_ends(before) {
                Some(name) => format!("\"{name}\" is a function: write {name}(x), or {name}(x)^2 for its square"),
                None => format!("a * is missing in \"{}\": write \"{before}*{after}\"", self.text),
            },
            _ => {
                let found = after.chars().next().unwrap_or(' ');
                format!("unexpected \"{found}\" in \"{}\"{}", self.text, respelling(found))
            }
        }
    }
}

/// The function at the end of the text, as `sin x` and `sin^2(x)` have one.
fn function_that_ends(text: &str) -> Option<&str> {
    let text = ["^2", "**2", "²"].iter().find_map(|square| text.strip_suffix(square)).unwrap_or(text);
    text.rsplit(|c| !continues_name(c)).next().filter(|name| Function::named(name).is_some())
}

/// The tail of a message about a sign that blackboards or other languages have, and formulas do not.
fn respelling(sign: char) -> &'static str {
    match sign {
        '|' => "; for a magnitude, write abs(x)",
        '√' => "; write sqrt(x)",
        '%' => "; for a remainder, write mod(a, b)",
        '°' => "; leave it out, and multiply by pi/180 where radians are wanted",
        '[' | ']' | '{' | '}' => "; only round brackets group",
        '=' | '!' | '≤' | '≥' => "; the comparisons are <, <=, > and >=",
        '&' => "; multiply two conditions, as in (x > 0)*(y > 0)",
        _ => "",
    }
}
