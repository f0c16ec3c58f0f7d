//! The `[variables]` table: constants, formulas of one another, and sliders.

use toml_edit::{Item, TableLike, Value as Toml};

use super::toml::{self, find};
use crate::error::{Error, Result};
use crate::formula::{self, COORDINATES, Formula, Scope};

const MOST_VARIABLES: usize = 200;
const SLIDER_KEYS: &[&str] = &["value", "min", "max", "step", "label", "unit"];

#[derive(Clone, Debug, PartialEq)]
pub struct Slider {
    pub name: String,
    pub label: String,
    pub unit: String,
    pub value: f64,
    pub min: f64,
    pub max: f64,
    pub step: Option<f64>,
}

impl Slider {
    /// Its unit, as it follows a number.
    pub fn suffix(&self) -> String {
        if self.unit.is_empty() || self.unit == "°" { self.unit.clone() } else { format!(" {}", self.unit) }
    }
}

pub fn read(item: Option<&Item>) -> Result<(Scope, Vec<Slider>)> {
    let mut scope = Scope::spacetime();
    let Some(item) = item else { return Ok((scope, Vec::new())) };
    let table = item.as_table_like().ok_or_else(|| Error::at("variables", "must be one table, written [variables]"))?;
    if table.len() > MOST_VARIABLES {
        return Err(Error::at("variables", format!("has {} entries, and {MOST_VARIABLES} is the most", table.len())));
    }
    let definitions =
        table.iter().map(|(name, item)| Ok((name, definition(name, item)?))).collect::<Result<Vec<_>>>()?;
    for (name, toml) in in_order(&definitions)? {
        let formula = toml::formula(toml, &scope).map_err(|cause| Error::at(key(name), cause))?;
        scope.define(name, formula);
    }
    let tables = table.iter().filter_map(|(name, item)| Some((name, item.as_table_like()?)));
    let sliders = tables.filter_map(|(name, table)| slider(name, table, &scope).transpose()).collect::<Result<_>>()?;
    Ok((scope, sliders))
}

fn key(name: &str) -> String {
    format!("variables.{name}")
}

fn definition<'a>(name: &str, item: &'a Item) -> Result<&'a Toml> {
    if !formula::is_name(name) {
        return Err(Error::at(key(name), "a name holds only letters, digits and _, and starts with a letter"));
    }
    if COORDINATES.contains(&name) || ["pi", "π", "i"].contains(&name) {
        return Err(Error::at(key(name), format!("\"{name}\" already has a meaning in formulas; choose another name")));
    }
    let value = match item.as_table_like() {
        Some(table) => toml::check_keys(table, &key(name), SLIDER_KEYS).map(|()| find(table, "value"))?,
        None => Some(item),
    };
    value.and_then(Item::as_value).ok_or_else(|| Error::at(key(name) + ".value", "missing; give a number or a formula"))
}

/// The definitions, each after those that it mentions.
fn in_order<'a>(definitions: &[(&'a str, &'a Toml)]) -> Result<Vec<(&'a str, &'a Toml)>> {
    let needs = |toml: &Toml| toml.as_str().map(Formula::names_in).unwrap_or_default();
    let mut waiting: Vec<_> = definitions.iter().map(|&(name, toml)| (name, toml, needs(toml))).collect();
    let mut ordered = Vec::new();
    while let Some(&(first, ..)) = waiting.first() {
        let is_waiting = |name: &String| waiting.iter().any(|(other, ..)| other == name);
        let ready = waiting.iter().position(|(.., needs)| !needs.iter().any(is_waiting));
        let ready = ready.ok_or_else(|| {
            match waiting.iter().find(|(name, _, needs)| needs.iter().any(|need| need == name)) {
                Some((name, ..)) => Error::at(key(name), "is defined in terms of itself"),
                None => Error::at(key(first), "rests on variables that are defined by each other"),
            }
        })?;
        let (name, toml, _) = waiting.remove(ready);
        ordered.push((name, toml));
    }
    Ok(ordered)
}

/// A table with neither end of a range is a plain constant.
fn slider(name: &str, table: &dyn TableLike, scope: &Scope) -> Result<Option<Slider>> {
    let refuse = |part: &str, cause: &str| Error::at(format!("{}.{part}", key(name)), cause);
    let number = |part: &str| {
        let toml = find(table, part).and_then(Item::as_value);
        toml.map(|toml| toml::number(toml, scope).map_err(|cause| refuse(part, &cause))).transpose()
    };
    let text = |part: &str, default: &str| {
        let text = find(table, part).map_or(Some(default), Item::as_str);
        text.map(str::to_owned).ok_or_else(|| refuse(part, "expected text in quotes"))
    };
    let (min, max) = match (number("min")?, number("max")?) {
        (None, None) => return Ok(None),
        (Some(min), Some(max)) if min < max => (min, max),
        (None, _) => return Err(refuse("min", "missing; a slider needs both ends")),
        _ => return Err(refuse("max", "a slider needs a max above its min")),
    };
    let step = number("step")?;
    if step.is_some_and(|step| step <= 0.0) {
        return Err(refuse("step", "must be above 0"));
    }
    let value = number("value")?.unwrap_or(min);
    Ok(Some(Slider { name: name.into(), label: text("label", name)?, unit: text("unit", "")?, value, min, max, step }))
}
