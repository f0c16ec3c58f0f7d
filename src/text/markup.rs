//! Text with `$TeX$` in it: where the mathematics is, and how it reads where it cannot be typeset.

use std::iter::Peekable;
use std::str::Chars;

#[derive(Debug, PartialEq)]
pub enum Segment<'a> {
    Prose(&'a str),
    /// TeX, and whether it stood between double dollars.
    Math(&'a str, bool),
}

/// By Pandoc's rule a formula hugs its dollars and no digit follows it, so that "$5 or $10" is prose. `\$` is a dollar.
pub fn segments(text: &str) -> Vec<Segment<'_>> {
    let mut found = Vec::new();
    let mut start = 0;
    for (at, _) in text.match_indices('$') {
        if at < start {
            continue;
        }
        if let Some(before) = text[start..at].strip_suffix('\\') {
            found.push(Segment::Prose(before));
            start = at;
        } else if let Some((math, length)) = formula_at(&text[at..]) {
            found.extend([Segment::Prose(&text[start..at]), math]);
            start = at + length;
        }
    }
    found.push(Segment::Prose(&text[start..]));
    found.retain(|segment| *segment != Segment::Prose(""));
    found
}

/// The formula that `text` starts with, and its length with its dollars.
fn formula_at(text: &str) -> Option<(Segment<'_>, usize)> {
    if let Some(rest) = text.strip_prefix("$$") {
        let tex = rest.split_once("$$").map(|(tex, _)| tex).filter(|tex| !tex.trim().is_empty())?;
        return Some((Segment::Math(tex, true), tex.len() + 4));
    }
    let rest = &text[1..];
    let (end, _) = rest.match_indices('$').find(|(at, _)| !rest[..*at].ends_with('\\'))?;
    let tex = &rest[..end];
    let is_a_price = rest[end + 1..].starts_with(|next: char| next.is_ascii_digit());
    (tex.trim() == tex && !is_a_price).then_some((Segment::Math(tex, false), end + 2))
}

/// For terminals, files and screen readers: `$\omega_p^2$` reads ω_p².
pub fn plain(text: &str) -> String {
    let spell = |segment| match segment {
        Segment::Prose(prose) => prose.to_owned(),
        Segment::Math(tex, _) => group(&mut tex.chars().peekable(), 0).trim().to_owned(),
    };
    segments(text).into_iter().map(spell).collect()
}

/// Braces that nest deeper than this are spelt as they stand.
const DEEPEST: usize = 40;

fn group(tex: &mut Peekable<Chars<'_>>, depth: usize) -> String {
    let mut text = String::new();
    while tex.peek().is_some() && tex.next_if_eq(&'}').is_none_or(|_| depth == 0) {
        text += &atom(tex, depth + 1);
    }
    text
}

fn atom(tex: &mut Peekable<Chars<'_>>, depth: usize) -> String {
    match tex.next() {
        None => String::new(),
        Some(other) if depth > DEEPEST => other.to_string(),
        Some('{') => group(tex, depth),
        Some('\\') => command(tex, depth + 1),
        Some('~') => " ".to_owned(),
        Some('^') => match &atom(tex, depth + 1)[..] {
            "2" => "²".to_owned(),
            "3" => "³".to_owned(),
            "∘" => "°".to_owned(),
            power => format!("^{}", bracketed(power)),
        },
        Some('_') => match &atom(tex, depth + 1)[..] {
            "0" => "₀".to_owned(),
            index => format!("_{index}"),
        },
        Some(other) => other.to_string(),
    }
}

fn command(tex: &mut Peekable<Chars<'_>>, depth: usize) -> String {
    let mut name: String = std::iter::from_fn(|| tex.next_if(char::is_ascii_alphabetic)).collect();
    if name.is_empty() {
        name.extend(tex.next());
    }
    let mut argument = || bracketed(&atom(tex, depth));
    match &name[..] {
        "frac" | "tfrac" | "dfrac" => format!("{}/{}", argument(), argument()),
        "sqrt" => format!("√{}", argument()),
        "," | ";" | ":" | " " | "\\" | "quad" | "qquad" => " ".to_owned(),
        "!" | "left" | "right" | "vec" | "hat" | "bar" | "boldsymbol" | "operatorname" => String::new(),
        style if style.starts_with("math") || style.starts_with("text") || style.ends_with("style") => String::new(),
        _ => {
            let symbol = ratex_font::get_math_symbol(&format!("\\{name}")).and_then(|symbol| symbol.codepoint);
            symbol.map_or(name, String::from)
        }
    }
}

fn bracketed(text: &str) -> String {
    if text.chars().all(char::is_alphanumeric) { text.to_owned() } else { format!("({text})") }
}

#[cfg(test)]
mod tests {
    use super::Segment::{Math, Prose};
    use super::*;

    #[test]
    fn prices_stay_prose() {
        assert_eq!(segments("($H_z$) $$a$$"), [Prose("("), Math("H_z", false), Prose(") "), Math("a", true)]);
        for text in ["$5 or $10", "from $5-$10", "a lone $", "$ x $", "$$", "é$"] {
            assert_eq!(segments(text), [Prose(text)]);
        }
        assert_eq!(plain(r"\$x\$ and $\$$"), "$x$ and $");
    }

    #[test]
    fn mathematics_is_spelt_for_a_terminal() {
        assert_eq!(plain(r"Density $|\psi|^2$"), "Density |ψ|²");
        assert_eq!(plain(r"$\frac{\omega_{p}}{2\pi}\,\sqrt{1+x}$, $E/E_0$"), "(ω_p)/2π √(1+x), E/E₀");
        assert_eq!(plain(&format!("${}x}}y$", "{".repeat(50_000))).chars().last(), Some('y'));
    }
}
