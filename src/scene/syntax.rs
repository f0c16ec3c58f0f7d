//! What is said of a file that is not TOML.

use toml_edit::{TomlError, Value as Toml};

use crate::error::Error;

/// A TOML syntax error with its line, and advice for the usual slips.
pub fn error(text: &str, error: &TomlError) -> Error {
    let offset = error.span().map_or(0, |span| span.start);
    let number = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let whole_line = text.lines().nth(number).unwrap_or("");
    let line: String = whole_line.trim().chars().take_while(|&c| c != '\r').take(120).collect();
    let advice = advice(whole_line).map(|advice| format!("; {advice}")).unwrap_or_default();
    Error::at(format!("line {}", number + 1), format!("{} in `{line}`{advice}", error.message().trim()))
}

fn advice(line: &str) -> Option<String> {
    let value = line.split_once('=').and_then(|(_, value)| value.split('#').next()).unwrap_or("").trim();
    let is_bare = !value.is_empty() && !value.contains(['"', '\'', '[', '{']) && value.parse::<Toml>().is_err();
    let respelt = with_decimal_points(value);
    Some(if line.trim().contains('\r') {
        "save the file with Unix or Windows line ends".to_owned()
    } else if line.trim().starts_with("```") {
        "take out the lines of backticks that came with the copied text".to_owned()
    } else if line.contains(['“', '”', '‘', '’']) {
        "quotes must be straight, as in \"text\"".to_owned()
    } else if line.contains(['\u{a0}', '\u{202f}']) {
        "the line has a no-break space, as text copied from a web page may: type its spaces again".to_owned()
    } else if respelt != value && respelt.parse::<Toml>().is_ok() {
        format!("decimals take a point: write {respelt}")
    } else if is_bare && value.to_lowercase().parse::<bool>().is_ok() {
        format!("write {}", value.to_lowercase())
    } else if is_bare {
        format!("words and formulas go in quotes: write \"{value}\"")
    } else {
        return None;
    })
}

/// The text with a point for each comma that stands right between two digits.
pub fn with_decimal_points(text: &str) -> String {
    let is_digit = |index: usize| text.as_bytes().get(index).is_some_and(u8::is_ascii_digit);
    let is_decimal = |index: usize| index > 0 && is_digit(index - 1) && is_digit(index + 1);
    text.char_indices().map(|(index, c)| if c == ',' && is_decimal(index) { '.' } else { c }).collect()
}
