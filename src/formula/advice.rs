//! The characters of formulas, and what is said of text that is no formula.
//! A spelling is offered only where it cannot change the meaning.

use super::functions::Function;
use crate::text::significant;

/// The keyboard's, and what word processors and web pages turn it into.
pub const MINUS_SIGNS: [char; 9] = ['-', '−', '–', '—', '‐', '‑', '‒', '﹣', '－'];

pub const MISSING_TIMES: &str = "a * is missing";

pub fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

pub fn continues_name(c: char) -> bool {
    starts_name(c) || c.is_ascii_digit() || ('₀'..='₉').contains(&c)
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// Explains the text `after` the complete expression `before`.
pub fn after_expression(text: &str, before: &str, after: &str) -> String {
    if let Some(message) = number_that_ends(before).and_then(|number| broken_number(text, number, before, after)) {
        return message;
    }
    let word = after.split(|c| !continues_name(c)).next().unwrap_or("");
    match word {
        "and" => format!("\"{text}\" has \"and\"; {AND}"),
        "or" => format!("\"{text}\" has \"or\"; {OR}"),
        "if" => format!("\"{text}\" has \"if\" in the middle; {IF}"),
        "deg" | "degrees" => format!("\"{text}\" has a unit; {DEGREES}"),
        _ if after.starts_with(|c| continues_name(c) || c == '(') => match function_that_ends(before) {
            Some(name) => format!("\"{name}\" is a function: write {name}(x), or {name}(x)^2 for its square"),
            None => format!("{MISSING_TIMES} in \"{text}\": write \"{before}*{after}\"{}", grouping(before)),
        },
        _ => {
            let found = after.chars().next().unwrap_or(' ');
            format!("unexpected \"{found}\" in \"{text}\"{}", respelling(before, after))
        }
    }
}

/// Explains `after`, if it was meant as more of the `number` that ends `before`.
fn broken_number(text: &str, number: &str, before: &str, after: &str) -> Option<String> {
    let mut signs = after.chars();
    let first = signs.next()?;
    let rest = signs.as_str();
    let digits = rest.len() - rest.trim_start_matches(is_digit).len();
    let is_exponent = rest.trim_start_matches(|c| " +^(".contains(c) || MINUS_SIGNS.contains(&c)).starts_with(is_digit);
    let may_be_thousands = digits == 3 && number != "0";
    Some(match first {
        ',' | '_' | '\'' | '’' if digits > 0 && (first != ',' || number.contains('.')) => {
            format!("\"{text}\" has a separator in a number: write the digits together, with a point for decimals")
        }
        ',' if may_be_thousands => {
            format!("\"{text}\" has a comma in a number: leave it out if it marks thousands, or else write a point")
        }
        ',' if digits > 0 => format!("decimals take a point, not a comma: write \"{before}.{rest}\""),
        'e' | 'E' | 'd' | 'D' if is_exponent => format!(
            "\"{text}\" is unclear: a power of ten is written with e and no spaces, as in {number}e-3; \
             and to multiply by {first}, put * before it"
        ),
        '0'..='9' => format!("two numbers have only a space between them in \"{text}\""),
        _ => return None,
    })
}

/// The plain decimal number at the end of the text.
fn number_that_ends(text: &str) -> Option<&str> {
    let start = text.trim_end_matches(|c| is_digit(c) || c == '.');
    Some(&text[start.len()..]).filter(|number| !number.is_empty() && !start.ends_with(starts_name))
}

/// The function at the end of the text, as `sin x` and `sin^2(x)` have one.
fn function_that_ends(text: &str) -> Option<&str> {
    let text = ["^2", "**2", "²"].iter().find_map(|square| text.strip_suffix(square)).unwrap_or(text);
    text.rsplit(|c| !continues_name(c)).next().filter(|name| Function::named(name).is_some())
}

/// `1/2pi` and `e^2x` may mean more than `1/2*pi` and `e^2*x` do.
fn grouping(before: &str) -> &'static str {
    match before.trim_end_matches(|c| continues_name(c) || ". ".contains(c) || MINUS_SIGNS.contains(&c)).chars().last()
    {
        Some('/') => ", with brackets round the product if it is all under the line",
        Some('^') => ", with brackets round the product if it is all in the exponent",
        _ => "",
    }
}

const AND: &str = "multiply two conditions, as in (x > 0)*(y > 0)";
const OR: &str = "take the larger of two conditions, as in max(x > 0, y > 0)";
const IF: &str = "write if(condition, then, otherwise)";
const DEGREES: &str = "leave it out, and multiply by pi/180 where radians are wanted";

/// The tail of a message about the sign that starts `after`: one that blackboards or other languages have.
pub fn respelling(before: &str, after: &str) -> String {
    let mut signs = after.chars();
    let advice = match signs.next().unwrap_or(' ') {
        '%' if signs.as_str().trim_start().starts_with(|c| continues_name(c) || c == '(') => {
            "for a remainder, write mod(a, b)"
        }
        sign @ ('%' | '‰') => {
            let (name, whole) = if sign == '%' { ("percentages", 100.0) } else { ("thousandths", 1000.0) };
            let number = number_that_ends(before).and_then(|number| number.parse().ok()).unwrap_or(10.0);
            return format!(
                "; {name} are written as fractions: {} for {number}{sign}",
                significant(number / whole, 12)
            );
        }
        '|' if after.starts_with("||") => OR,
        '|' => "for a magnitude, write abs(x)",
        '√' => "write sqrt(x)",
        '°' => DEGREES,
        '[' | ']' | '{' | '}' => "only round brackets group",
        '=' if before.is_empty() => "a formula needs no = in front",
        '=' | '!' | '≠' => "the comparisons are <, <=, > and >=",
        '&' => AND,
        '?' => IF,
        '\\' => "names take no backslash: write pi, or sqrt(x)",
        _ => return String::new(),
    };
    format!("; {advice}")
}
