//! What is said of a file that is not TOML.

use toml_edit::{TomlError, Value as Toml};

use crate::error::Error;
use crate::formula::MINUS_SIGNS;
use crate::text::significant;

/// A TOML syntax error with its line, and advice for the usual slips.
pub fn error(text: &str, error: &TomlError) -> Error {
    let offset = error.span().map_or(0, |span| span.start);
    let number = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let whole_line = text.lines().nth(number).unwrap_or("");
    let line: String = whole_line.trim().chars().take_while(|&c| c != '\r').take(120).collect();
    let column = offset
        - text.as_bytes()[..offset.min(text.len())].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let advice = advice(whole_line, column).map(|advice| format!("; {advice}")).unwrap_or_default();
    Error::at(format!("line {}", number + 1), format!("{} in `{line}`{advice}", error.message().trim()))
}

/// `column` is the byte of the line at which the parser gave up.
fn advice(line: &str, column: usize) -> Option<String> {
    let value = line.split_once('=').and_then(|(_, value)| value.split('#').next()).unwrap_or("").trim();
    let respelt = with_decimal_points(value);
    Some(if line.trim().contains('\r') {
        "save the file with Unix or Windows line ends".to_owned()
    } else if line.trim().starts_with("```") {
        "take out the lines of backticks that came with the copied text".to_owned()
    } else if line.contains(['“', '”', '„', '‘', '’']) {
        "quotes must be straight, as in \"text\"".to_owned()
    } else if line.contains(['\u{a0}', '\u{202f}', '\u{2009}', '\u{200b}']) {
        "the line has a no-break space or the like, as text copied from a web page may: type its spaces again"
            .to_owned()
    } else if respelt != value && !value.starts_with('[') && respelt.parse::<Toml>().is_ok() {
        format!("decimals take a point: write {respelt}")
    } else if !value.is_empty() && !value.contains(['"', '\'', '[', '{']) && value.parse::<Toml>().is_err() {
        bare_value(value)
    } else {
        bare_value(item_around(line, column)?)
    })
}

/// The value at `column` in a list or an inline table, if it is not in quotes.
fn item_around(line: &str, column: usize) -> Option<&str> {
    let mut depth = 0;
    let is_boundary = |&(_, c): &(usize, char)| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        "[]{}=#".contains(c) || (c == ',' && depth == 0)
    };
    let boundaries: Vec<usize> = line.char_indices().filter(is_boundary).map(|(index, _)| index).collect();
    let next = boundaries.partition_point(|&index| index < column);
    let start = next.checked_sub(1).map_or(0, |last| boundaries[last] + 1);
    let end = boundaries.get(next).copied().unwrap_or(line.len());
    let item = line[start..end].trim();
    let is_key =
        line[end..].starts_with('=') || (line.trim().starts_with('[') && item.starts_with(char::is_alphabetic));
    let is_alone = boundaries.is_empty() && item.starts_with(char::is_alphabetic);
    let is_bare = !item.is_empty() && !item.contains(['"', '\'']) && item.parse::<Toml>().is_err();
    (is_bare && !is_key && !is_alone).then_some(item)
}

/// How to write a value that has no quotes and is no TOML.
fn bare_value(value: &str) -> String {
    let plain = value.replace(MINUS_SIGNS, "-");
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    let are_numbers = |separator: char| plain.split(separator).all(|part| part.is_empty() || number(part).is_some());
    if let Some(number) = number(&plain) {
        let cause = match value.chars().find(|c| *c != '-' && MINUS_SIGNS.contains(c)) {
            Some(dash) => format!("\"{dash}\" is not the keyboard's minus sign"),
            None if plain.trim_start_matches(['+', '-']).starts_with('0') && !plain.contains('.') => {
                "a number has no leading zeros".to_owned()
            }
            None => "a number needs a digit on each side of its point, and no leading zeros".to_owned(),
        };
        format!("{cause}: write {}", if plain.parse::<Toml>().is_ok() { plain } else { format!("{number:?}") })
    } else if let Some(percent) = plain.strip_suffix('%').and_then(number) {
        format!("percentages are written as fractions: {} for {value}", significant(percent / 100.0, 12))
    } else if let Some(degrees) = plain.strip_suffix('°').and_then(number) {
        format!("a number takes no unit: write {degrees}")
    } else if value.to_lowercase().parse::<bool>().is_ok() {
        format!("write {}", value.to_lowercase())
    } else if [',', ';', ' '].into_iter().any(are_numbers) {
        "a list has square brackets and commas, as in [1, 2.5]; one number has neither spaces nor commas".to_owned()
    } else if let Some(inside) = plain.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'))
        && inside.contains(',')
        && inside.split(',').all(|part| number(part).is_some())
    {
        format!("a list has square brackets: write [{inside}]")
    } else {
        format!("words and formulas go in quotes: write \"{value}\"")
    }
}

/// The text with a point for each comma that stands right between two digits.
pub fn with_decimal_points(text: &str) -> String {
    let is_digit = |index: usize| text.as_bytes().get(index).is_some_and(u8::is_ascii_digit);
    let is_decimal = |index: usize| index > 0 && is_digit(index - 1) && is_digit(index + 1);
    text.char_indices().map(|(index, c)| if c == ',' && is_decimal(index) { '.' } else { c }).collect()
}
