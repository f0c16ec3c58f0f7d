//! Wording shared by messages, tables and labels.

mod markup;

pub use markup::{Segment, plain, segments};

/// The known name that is most like `unknown`, if any is much like it.
pub fn nearest<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = unknown.to_lowercase().chars().take(64).collect();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&typed, &name.to_lowercase());
    known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|name| likeness(name) > 0.5)
}

/// The tail of an "unknown name" message: the nearest known name, or else all of them unless they are too many.
pub fn suggestion<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 48;
    let known: Vec<&str> = known.into_iter().collect();
    match nearest(unknown, known.iter().copied()) {
        Some(name) => format!("; did you mean \"{name}\"?"),
        None if (1..=MOST_LISTED).contains(&known.len()) => format!("; expected one of: {}", known.join(", ")),
        None => String::new(),
    }
}

/// A number to so many significant digits, without trailing zeros.
pub fn significant(value: f64, digits: usize) -> String {
    if value == 0.0 || !value.is_finite() {
        return value.abs().to_string();
    }
    let trim = |text: &str| match text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => text.to_owned(),
    };
    let exponent = value.abs().log10().floor() as i32;
    if (-3..7).contains(&exponent) {
        let decimals = (digits as i32 - 1 - exponent).max(0) as usize;
        return trim(&format!("{value:.decimals$}"));
    }
    let scientific = format!("{value:.*e}", digits - 1);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    format!("{}e{exponent}", trim(mantissa))
}

/// The same for a figure, with a true minus sign and a raised power of ten.
pub fn number(value: f64, digits: usize) -> String {
    let text = significant(value, digits);
    let raised = text
        .split_once('e')
        .and_then(|(mantissa, exponent)| Some(format!("{mantissa}×10{}", superscript(exponent.parse().ok()?))));
    raised.unwrap_or(text).replace('-', "−")
}

pub fn superscript(exponent: i32) -> String {
    let raised =
        |sign: char| sign.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻');
    exponent.to_string().chars().map(raised).collect()
}

/// Coordinates, with commas between them.
pub fn listed(values: &[f64], digits: usize) -> String {
    values.iter().map(|value| significant(*value, digits)).collect::<Vec<_>>().join(", ")
}

/// A count with an SI prefix and a unit, such as `4.51 MB`.
pub fn prefixed(value: f64, unit: &str) -> String {
    let prefixes = ["", "k", "M", "G", "T", "P"];
    let rank = (value.max(1.0).log10() / 3.0).floor().min(5.0);
    let scaled = significant(value / 1000f64.powf(rank), 3);
    format!("{scaled} {}{unit}", prefixes[rank as usize]).trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!(significant(0.342_851, 4), "0.3429");
        assert_eq!(significant(1200.0, 3), "1200");
        assert_eq!(significant(-1.5e-7, 3), "-1.5e-7");
        assert_eq!(number(-1.5e-17, 3), "−1.5×10⁻¹⁷");
        assert_eq!(prefixed(4.512e6, "B"), "4.51 MB");
    }

    #[test]
    fn suggestions_name_the_nearest_or_all() {
        assert_eq!(suggestion("raduis", ["size", "radius"]), "; did you mean \"radius\"?");
        assert_eq!(suggestion("open", ["pml", "pec"]), "; expected one of: pml, pec");
    }
}
