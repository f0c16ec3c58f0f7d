//! What a row's text means as a value, and how a value reads as a row's text.

use toml_edit::Value as Toml;

use crate::app::entries::leaves;
use crate::formula::Quantity;
use crate::scene::{Arity, Edit, Kind, Param, Slot};
use crate::session::tidy;
use crate::units::Unit;

/// A list needs no brackets, and a plain number is in the row's `unit`.
pub fn value(param: &Param, text: &str, unit: Unit) -> Toml {
    if let Some(main) = param.main_key().filter(|_| !text.starts_with('{')) {
        return param.as_table(&value(main, text, unit)).unwrap_or_default().into();
    }
    let bracketed = || Edit::typed(&format!("[{text}]"));
    let typed = match (param.kind, param.arity, Edit::typed(text)) {
        (Kind::Text, Arity::One, _) => return text.into(),
        (_, Arity::One, typed) => typed,
        (_, Arity::Pairs, _) if !text.replace(' ', "").starts_with("[[") => bracketed(),
        (.., Toml::Array(list)) => list.into(),
        (_, Arity::Any, _) => bracketed(),
        (.., typed) => Some(bracketed()).filter(|list| leaves(list).len() > 1).unwrap_or(typed),
    };
    match param.kind {
        Kind::Text => map_leaves(&typed, &|leaf| as_typed(leaf).into()),
        _ => map_leaves(&typed, &|leaf| in_unit(leaf, unit)),
    }
}

/// A value in the solver's units. It is written with the row's unit, so that the scene's text says what the row showed.
pub fn written(value: f64, unit: Unit) -> Toml {
    if unit == Unit::NONE { tidy(value) } else { unit.show(value, 9).into() }
}

/// One of a row's values as it was typed.
pub fn in_unit(typed: &Toml, unit: Unit) -> Toml {
    let signed = typed.as_str().and_then(|text| text.replace('−', "-").parse().ok());
    match bare(typed).or(signed).filter(|number| number.is_finite()) {
        Some(number) => written(number / unit.factor, unit),
        None => typed.clone().decorated("", ""),
    }
}

/// A row's text, with each bare number in the row's unit.
pub fn shown(toml: &Toml, unit: Unit) -> String {
    let converted = |leaf: &Toml| match bare(leaf).filter(|_| unit != Unit::NONE) {
        Some(number) => unit.show(number, 6).into(),
        None => leaf.clone(),
    };
    as_typed(&map_leaves(toml, &converted))
}

/// A value as it would be typed, with no quotes round words and formulas.
pub fn as_typed(toml: &Toml) -> String {
    match toml {
        Toml::String(text) => text.value().clone(),
        Toml::Array(list) => format!("[{}]", list.iter().map(as_typed).collect::<Vec<_>>().join(", ")),
        other => other.clone().decorated("", "").to_string(),
    }
}

/// Whether it holds only numbers, with or without units.
pub fn is_literal(slot: &Slot) -> bool {
    slot.written.iter().flat_map(leaves).filter_map(Toml::as_str).all(|text| Quantity::parse(text).is_some())
}

fn bare(toml: &Toml) -> Option<f64> {
    toml.as_float().or(toml.as_integer().map(|whole| whole as f64))
}

fn map_leaves(toml: &Toml, change: &dyn Fn(&Toml) -> Toml) -> Toml {
    match toml.as_array() {
        Some(list) => list.iter().map(|item| map_leaves(item, change)).collect(),
        None => change(toml),
    }
}
