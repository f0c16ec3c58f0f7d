//! Formulas in TeX, as they would be written on a blackboard.

use itertools::Itertools;

use super::functions::Function::{self, *};
use super::parse;
use super::tree::Node;
use crate::text::significant;
use crate::units;

const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi \
    chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega hbar ell";

/// How tightly a piece holds together, from loosest to tightest.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Binding {
    Relation,
    Sum,
    Product,
    /// Also a function with its argument.
    Power,
    Atom,
}

/// A piece of a formula.
#[derive(Clone, Debug)]
pub struct Tex {
    pub text: String,
    binding: Binding,
}

impl Tex {
    fn new(text: impl Into<String>, binding: Binding) -> Self {
        Self { text: text.into(), binding }
    }

    /// A symbol that the user gave in TeX.
    pub fn given(tex: &str) -> Self {
        let is_letter = |part: &str| {
            part.chars().count() == 1
                || part.strip_prefix('\\').is_some_and(|name| name.chars().all(char::is_alphabetic))
        };
        let (base, index) = tex.split_once('_').unwrap_or((tex, "0"));
        let binding = match tex {
            _ if is_letter(base) && (is_letter(index) || index.ends_with('}')) => Binding::Atom,
            _ if tex.ends_with(')') => Binding::Power,
            _ if tex.contains(['+', '-', '=']) => Binding::Sum,
            _ => Binding::Product,
        };
        Self::new(format!("{{{tex}}}"), binding)
    }

    /// `omega_p` is ωₚ, `a0` is a₀, and a whole word stands upright.
    pub fn symbol(name: &str) -> Self {
        let is_letter = |word: &str| word.chars().count() == 1 || GREEK.split(' ').contains(&word);
        let word = |word: &str| match word {
            _ if GREEK.split(' ').contains(&word) => format!("\\{word}"),
            _ if is_letter(word) || word.chars().all(|c| c.is_ascii_digit()) => word.to_owned(),
            _ => format!("\\text{{{}}}", word.replace('_', " ")),
        };
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let (base, index) =
            name.split_once('_').filter(|(base, _)| is_letter(base)).unwrap_or(name.split_at(stem.len()));
        let index = if index.is_empty() { String::new() } else { format!("_{{{}}}", word(index)) };
        Self::new(format!("{{{}{index}}}", word(base)), Binding::Atom)
    }

    /// A number to so many significant digits, with its unit if `unit` is not empty.
    pub fn quantity(value: f64, digits: usize, unit: &str) -> Self {
        let text = significant(value, digits).replace("inf", r"\infty");
        let mut number = match text.split_once('e') {
            Some(("1", exponent)) => Self::new(format!("10^{{{exponent}}}"), Binding::Power),
            Some((mantissa, exponent)) => {
                Self::new(format!(r"{mantissa}{{\times}}10^{{{exponent}}}"), Binding::Product)
            }
            None => Self::new(text, Binding::Atom),
        };
        if !unit.is_empty() {
            let suffix = if unit == "°" { r"{}^\circ".to_owned() } else { format!(r"\,{}", upright(unit)) };
            number = Self::new(number.text + &suffix, Binding::Product);
        }
        if value < 0.0 { Self { binding: Binding::Sum, ..number } } else { number }
    }
}

/// Any text, as text.
fn upright(text: &str) -> String {
    let escaped = text
        .chars()
        .filter(|c| !r"\^~".contains(*c))
        .map(|c| if "{}$%&#_".contains(c) { format!("\\{c}") } else { c.to_string() });
    format!("\\text{{{}}}", escaped.format(""))
}

/// What is scaled, if `node` is something times `above` over `below`.
fn scaled<'a>(node: &'a Node, above: &str, below: &str) -> Option<&'a Node> {
    let is = |node: &Node, text: &str| parse::parse(text).is_ok_and(|own| own == *node);
    let Node::Call(Divide, ratio) = node else { return None };
    let Node::Call(Multiply, product) = &ratio[0] else { return None };
    (is(&product[1], above) && is(&ratio[1], below)).then(|| &product[0])
}

/// The angle itself, of a formula that ends by turning it into degrees.
pub fn before_degrees(text: &str) -> Option<&str> {
    scaled(&parse::parse(text).ok()?, "180", "pi")?;
    text.rsplit_once('*').map(|(angle, _)| angle.trim())
}

/// Whether a formula ends by turning degrees into radians.
pub fn is_from_degrees(text: &str) -> bool {
    parse::parse(text).is_ok_and(|node| scaled(&node, "pi", "180").is_some())
}

pub struct Printer<'a> {
    /// What stands for a name: its symbol, or its value.
    pub name: &'a dyn Fn(&str) -> Tex,
    /// Such a variable is an angle as it stands, so the π/180 beside it is left out.
    pub is_in_degrees: &'a dyn Fn(&str) -> bool,
    /// Whether it does without fractions, roots and tall brackets, so that a line may break anywhere.
    pub is_flat: bool,
}

impl Printer<'_> {
    /// `None` if `text` is no formula.
    pub fn print(&self, text: &str) -> Option<String> {
        // A space before the closing dollar would make it prose.
        Some(self.node(&parse::parse(text).ok()?).text.trim_end().to_owned())
    }

    fn node(&self, node: &Node) -> Tex {
        match scaled(node, "pi", "180") {
            Some(Node::Constant(angle)) => return Tex::quantity(angle.re, 7, "°"),
            Some(Node::Name(name)) if (self.is_in_degrees)(name) => return (self.name)(name),
            _ => {}
        }
        match node {
            Node::Constant(value) => Tex::quantity(value.re, 7, ""),
            Node::Name(name) => (self.name)(name),
            Node::Unit(symbol) => Tex::new(upright(&units::typeset(symbol)), Binding::Atom),
            Node::Input(_) => Tex::symbol("x"),
            Node::Call(function, arguments) => self.call(*function, arguments),
        }
    }

    fn fenced(&self, [open, close]: [&str; 2], inside: &str) -> String {
        if self.is_flat { format!("{open}{inside}{close}") } else { format!(r"\left{open}{inside}\right{close}") }
    }

    /// In brackets unless it binds at least so tightly.
    fn at_least(&self, binding: Binding, node: &Node) -> String {
        let tex = self.node(node);
        if tex.binding >= binding { tex.text } else { self.fenced(["(", ")"], &tex.text) }
    }

    /// Nothing breaks within an exponent, and a fraction there is too small to read.
    fn raised(&self, base: String, exponent: &Node) -> Tex {
        Tex::new(format!("{base}^{{{}}}", Printer { is_flat: true, ..*self }.node(exponent).text), Binding::Power)
    }

    fn root(&self, inside: &str) -> Tex {
        let text = if self.is_flat { format!("({inside})^{{1/2}}") } else { format!(r"\sqrt{{{inside}}}") };
        Tex::new(text, Binding::Power)
    }

    fn call(&self, function: Function, arguments: &[Node]) -> Tex {
        let whole = |index: usize| self.node(&arguments[index]).text;
        let term = |index: usize| self.at_least(Binding::Sum, &arguments[index]);
        let factor = |index: usize| self.at_least(Binding::Product, &arguments[index]);
        let atom = |index: usize| self.at_least(Binding::Atom, &arguments[index]);
        let relation = |sign: &str| Tex::new(format!("{} {sign} {}", term(0), term(1)), Binding::Relation);
        let fenced = |ends| Tex::new(self.fenced(ends, &whole(0)), Binding::Atom);
        match function {
            Add if term(1).starts_with('-') => Tex::new(format!("{} + {}", term(0), factor(1)), Binding::Sum),
            Add => Tex::new(format!("{} + {}", term(0), term(1)), Binding::Sum),
            Subtract => Tex::new(format!("{} - {}", term(0), factor(1)), Binding::Sum),
            Negate => Tex::new(format!("-{}", factor(0)), Binding::Sum),
            Multiply => self.product(&arguments[0], &arguments[1]),
            Divide if self.is_flat => {
                Tex::new(format!("{}/{}", factor(0), self.at_least(Binding::Power, &arguments[1])), Binding::Product)
            }
            Divide => Tex::new(format!(r"\frac{{{}}}{{{}}}", whole(0), whole(1)), Binding::Power),
            Power => self.raised(atom(0), &arguments[1]),
            Sqrt => self.root(&whole(0)),
            Hypot => self.root(&format!("{}^2 + {}^2", atom(0), atom(1))),
            Less => relation("<"),
            LessOrEqual => relation(r"\le"),
            Greater => relation(">"),
            GreaterOrEqual => relation(r"\ge"),
            Abs => fenced([r"\lvert ", r"\rvert "]),
            Floor => fenced([r"\lfloor ", r"\rfloor "]),
            Ceil => fenced([r"\lceil ", r"\rceil "]),
            Conj => Tex::new(format!("{}^*", atom(0)), Binding::Power),
            MieSphere | MieTm | MieTe | MiePattern => {
                let letter = if function == MiePattern { "D" } else { "Q" };
                let inside = (0..arguments.len()).map(whole).join(", ");
                Tex::new(format!(r"{letter}_\mathrm{{Mie}}{}", self.fenced(["(", ")"], &inside)), Binding::Power)
            }
            BesselI => Tex::new(format!("I_{{{}}}{}", whole(0), self.fenced(["(", ")"], &whole(1))), Binding::Power),
            _ => {
                let name = match function.name() {
                    inverse @ ("asin" | "acos" | "atan") => format!("arc{}", &inverse[1..]),
                    "re" => "Re".to_owned(),
                    "im" => "Im".to_owned(),
                    name => name.to_owned(),
                };
                let inside = (0..arguments.len()).map(whole).join(", ");
                Tex::new(format!(r"\mathrm{{{name}}}{}", self.fenced(["(", ")"], &inside)), Binding::Power)
            }
        }
    }

    /// Factors stand side by side, unless that would run two numbers or words together, or extend a divisor.
    fn product(&self, left: &Node, right: &Node) -> Tex {
        if let (Node::Constant(value), Node::Unit(symbol)) = (left, right) {
            return Tex::quantity(value.re, 7, &units::typeset(symbol));
        }
        let is_a_ratio = self.is_flat && matches!(left, Node::Call(Divide, _));
        let [left, right] = [left, right].map(|factor| self.at_least(Binding::Product, factor));
        let follows_a_slash = is_a_ratio || left.rsplit('{').next().is_some_and(|last| last.contains('/'));
        let start = right.trim_start_matches('{');
        let is_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
        let is_numeric =
            is_number(start) || start.starts_with(r"\frac") && left.ends_with(|c: char| c.is_ascii_digit());
        let ends_with_a_unit = left.rsplit(r"\,").next().is_some_and(|last| last.starts_with(r"\text"));
        let is_wordy = ends_with_a_unit || start.starts_with(r"\text") && !left.ends_with(|c: char| c.is_ascii_digit());
        let sign = if is_numeric || is_wordy || follows_a_slash {
            r" \cdot "
        } else if self.is_flat {
            r"\,\allowbreak "
        } else {
            r"\,"
        };
        Tex::new(format!("{left}{sign}{right}"), Binding::Product)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::constant;

    fn printed(text: &str) -> String {
        Printer { name: &Tex::symbol, is_in_degrees: &|name| name == "theta", is_flat: false }
            .print(text)
            .unwrap()
            .replace(['{', '}'], "")
            .replace(r"\,", " ")
    }

    #[test]
    fn it_reads_as_on_a_blackboard() {
        assert_eq!(printed("sqrt(omega_p^2 + k^2)"), r"\sqrt\omega_p^2 + k^2");
        assert_eq!(printed("2*pi*a0*(1 - x)"), r"2 \pi a_0 \left(1 - x\right)");
        assert_eq!(printed("a - (b + c) + -d"), r"a - \left(b + c\right) + \left(-d\right)");
        assert_eq!(printed("2*3*focal_length"), r"2 \cdot 3 \textfocal length");
        assert_eq!(printed("(a/b)^2"), r"\left(\fracab\right)^2");
        assert_eq!(printed("theta*pi/180 + a*pi/180"), r"\theta + \fraca \pi180");
        assert_eq!(printed("b/(633 nm)"), r"\fracb633 \textnm");
        assert_eq!([before_degrees("(a + b)*180/pi"), before_degrees("a + b*180/pi")], [Some("(a + b)"), None]);
    }

    /// Turns the TeX back into a formula, by the rules that a reader would use.
    fn read_back(tex: &str) -> String {
        let spellings = [
            (r"\left", ""),
            (r"\right", ""),
            (r"\allowbreak", ""),
            (r"\cdot", "*"),
            (r"\,", "*"),
            ("}{", ")/("),
            (r"\frac", ""),
        ];
        let text = spellings.iter().fold(tex.to_owned(), |text, (from, to)| text.replace(from, to));
        text.replace(r"\sqrt", "sqrt").replace(r"\mathrm{cos}", "cos").replace('{', "(").replace('}', ")")
    }

    fn random_formula(random: &mut fastrand::Rng, depth: usize) -> String {
        if depth == 0 {
            return ["a", "b", "2", "0.5"][random.usize(..4)].to_owned();
        }
        let [left, right] = [0, 1].map(|_| random.usize(..depth)).map(|depth| random_formula(random, depth));
        match random.usize(..9) {
            operator @ ..5 => format!("(({left}){}({right}))", ["+", "-", "*", "/", "*"][operator]),
            5 => format!("-({left})"),
            6 => format!("({left})^2"),
            7 => format!("hypot({left}, {right})"),
            _ => format!("cos({left})"),
        }
    }

    #[test]
    fn what_is_printed_has_the_value_of_what_is_evaluated() {
        let mut random = fastrand::Rng::with_seed(11);
        let name = |name: &str| Tex::quantity(if name == "a" { -1.25 } else { 3.5 }, 4, "");
        for _ in 0..3000 {
            let text = random_formula(&mut random, 4);
            let Some(value) =
                constant(&text.replace('a', "(-1.25)").replace('b', "3.5")).filter(|value| value.abs() < 1e6)
            else {
                continue;
            };
            for is_flat in [false, true] {
                let tex = Printer { name: &name, is_in_degrees: &|_| false, is_flat }.print(&text).unwrap();
                let read = constant(&read_back(&tex)).unwrap_or(f64::NAN);
                assert!((read - value).abs() <= 1e-9 * (1.0 + value.abs()), "{text} as {tex}");
            }
        }
    }
}
