//! The `[variables]` table: constants, formulas of one another, and sliders.

use toml_edit::{Item, TableLike, Value as Toml};

use super::seal::unseal;
use super::slider::Slider;
use super::toml::{self, find};
use crate::error::{Error, Result};
use crate::formula::{self, COORDINATES, Dimensional, Formula, Quantity, Scope, real};
use crate::units::{Dimension, Si, Turn, Unit, UnitSystem};

const MOST_VARIABLES: usize = 200;
const SLIDER_KEYS: &[&str] = &["value", "min", "max", "step", "log", "label", "unit"];

pub struct Variables {
    pub scope: Scope,
    pub sliders: Vec<Slider>,
    /// The unit in which each is shown, of those that have one.
    pub units: Vec<(String, Unit)>,
}

pub fn read(item: Option<&Item>, units: UnitSystem) -> Result<Variables> {
    let mut variables = Variables { scope: read_values(item, units)?, sliders: Vec::new(), units: Vec::new() };
    for (name, item) in item.and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter) {
        let variable = Variable { name, item, scope: &variables.scope };
        let (unit, slider) = variable.unit_and_slider()?;
        variables.units.extend((unit != Unit::NONE).then(|| (name.to_owned(), unit)));
        variables.sliders.extend(slider);
    }
    Ok(variables)
}

pub fn read_values(item: Option<&Item>, units: UnitSystem) -> Result<Scope> {
    let mut scope = Scope::spacetime();
    scope.units = units;
    let Some(item) = item else { return Ok(scope) };
    let table = item.as_table_like().ok_or_else(|| Error::at("variables", "must be one table, written [variables]"))?;
    if table.len() > MOST_VARIABLES {
        return Err(Error::at("variables", format!("has {} entries, and {MOST_VARIABLES} is the most", table.len())));
    }
    let definitions =
        table.iter().map(|(name, item)| Ok((name, definition(name, item)?))).collect::<Result<Vec<_>>>()?;
    for (name, toml) in in_order(&definitions)? {
        let variable = Variable { name, item: &item[name], scope: &scope };
        let (formula, dimension) = variable.value(toml).map_err(|cause| Error::at(key(name), cause))?;
        scope.define(name, formula);
        scope.declare(name, dimension);
    }
    Ok(scope)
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

struct Variable<'a> {
    name: &'a str,
    item: &'a Item,
    scope: &'a Scope,
}

impl Variable<'_> {
    fn part(&self, part: &str) -> Option<&Toml> {
        match self.item.as_table_like() {
            Some(table) => find(table, part)?.as_value(),
            None => self.item.as_value().filter(|_| part == "value"),
        }
    }

    fn refuse(&self, part: &str, cause: impl std::fmt::Display) -> Error {
        Error::at(format!("{}.{part}", key(self.name)), cause)
    }

    fn quantity(&self, part: &str) -> Option<Quantity> {
        Quantity::parse(self.part(part)?.as_str()?)
    }

    fn text(&self, part: &str) -> Result<Option<&str>> {
        self.part(part)
            .map(|toml| toml.as_str().ok_or_else(|| self.refuse(part, "expected text in quotes")))
            .transpose()
    }

    /// The `unit` of a slider whose ends are bare numbers only names what they count. It converts nothing.
    fn caption(&self) -> Option<&str> {
        let is_bare = |end: &str| {
            let has_units = |text| self.scope.dimension_of(text).map_or(true, |found| found.has_units);
            self.part(end).is_some_and(|end| !end.as_str().is_some_and(has_units))
        };
        self.part("unit")?.as_str().filter(|unit| !unit.is_empty() && is_bare("min") && is_bare("max"))
    }

    /// One of its numbers or formulas. Within braces, `"0.1 T"` is in teslas even if a variable is called `T`.
    fn read(&self, toml: &Toml) -> Result<(Formula, Dimensional), String> {
        let Some(text) = toml.as_str() else { return Ok((toml::formula(toml, self.scope)?, Dimensional::default())) };
        if let Some(value) = unseal(text) {
            return Ok((value.into(), Dimensional::default()));
        }
        let quantity = if self.item.is_table_like() { Quantity::parse(text) } else { None };
        match (quantity, self.caption()) {
            (Some(Quantity { number, unit, .. }), Some(caption)) => {
                let own = Si::parse(caption).filter(|own| own.dimension == unit.dimension);
                let own = own.ok_or_else(|| format!("\"{text}\" is {}, but this is in {caption}", unit.dimension))?;
                Ok(((number * unit.size / own.size).into(), Dimensional::default()))
            }
            (Some(Quantity { number, symbol, unit }), None) => {
                Ok(((number / self.scope.units.unit(&symbol)?.factor).into(), Dimensional::of(unit)))
            }
            (None, _) => {
                let found = self.scope.dimension_of(text)?;
                let found = if found.has_units { found } else { Dimensional::default() };
                Ok((toml::formula(toml, self.scope)?, found))
            }
        }
    }

    /// A slider has the dimension of its ends, whatever value it is given.
    fn value(&self, toml: &Toml) -> Result<(Formula, Dimensional), String> {
        let end = ["max", "min"].into_iter().find_map(|end| self.quantity(end)).map(|end| Dimensional::of(end.unit));
        let typed = toml.as_str().and_then(Quantity::parse).map(|own| Dimensional::of(own.unit));
        // Before its unit is converted, which a wrong one may not be.
        end.zip(typed).map_or(Ok(()), |(end, typed)| agree(toml, typed, end))?;
        let (formula, found) = self.read(toml)?;
        end.map_or(Ok(()), |end| agree(toml, found, end))?;
        Ok((formula, end.unwrap_or(found)))
    }

    fn number(&self, part: &str, own: Dimensional) -> Result<Option<f64>> {
        let read = |toml: &Toml| {
            let (formula, found) = self.read(toml)?;
            agree(toml, found, own)?;
            formula.constant().and_then(real).map_or_else(|| toml::number(toml, self.scope), Ok)
        };
        self.part(part).map(read).transpose().map_err(|cause| self.refuse(part, cause))
    }

    /// A table with neither end of a range is a plain constant.
    fn unit_and_slider(&self) -> Result<(Unit, Option<Slider>)> {
        let own = self.scope.dimension_of(self.name).unwrap_or_default();
        let [min, max] = match (self.number("min", own)?, self.number("max", own)?) {
            (None, None) => {
                let value = if own.has_units { self.number("value", own).ok().flatten() } else { None };
                return Ok((self.unit(own, value.unwrap_or(0.0))?, None));
            }
            (Some(min), Some(max)) if min < max => [min, max],
            (None, _) => return Err(self.refuse("min", "missing; a slider needs both ends")),
            _ => return Err(self.refuse("max", "a slider needs a max above its min")),
        };
        let step = self.number("step", own)?;
        if step.is_some_and(|step| step <= 0.0) {
            return Err(self.refuse("step", "must be above 0"));
        }
        let is_log = self.part("log").map_or(Some(false), Toml::as_bool);
        let is_log = is_log.ok_or_else(|| self.refuse("log", "expected true or false"))?;
        if is_log && min <= 0.0 {
            return Err(self.refuse("min", "must be above 0 on a logarithmic slider"));
        }
        let value = self.number("value", own)?.unwrap_or(min);
        let unit = self.unit(own, if is_log { value } else { max.abs().max(min.abs()) })?;
        let label = self.text("label")?.unwrap_or(self.name).to_owned();
        let has_real_unit = own.has_units && self.caption().is_none() && unit.is_real();
        let slider = Slider { name: self.name.into(), label, unit, has_real_unit, value, min, max, step, is_log };
        Ok((unit, Some(slider)))
    }

    /// The one that it declares; or else the one that it is written in, with a prefix that suits a `typical` value.
    fn unit(&self, own: Dimensional, typical: f64) -> Result<Unit> {
        let units = &self.scope.units;
        if let Some(symbol) = self.text("unit")?.filter(|symbol| !symbol.is_empty()) {
            return match (Si::parse(symbol), own.sure(), units.unit(symbol)) {
                _ if self.caption().is_some() => Ok(Unit::new(symbol, 1.0)),
                (Some(si), Some(own), _) if si.dimension != own => {
                    Err(self.refuse("unit", format!("\"{symbol}\" measures {}, but this is {own}", si.dimension)))
                }
                (_, None, Err(_)) => Ok(Unit::new(symbol, 1.0)),
                (.., unit) => unit.map_err(|cause| self.refuse("unit", cause)),
            };
        }
        let written = ["max", "min", "value"].into_iter().find_map(|part| self.quantity(part));
        let unit = match (written.and_then(|own| units.unit(&own.symbol).ok()), own.sure(), own.turn) {
            (Some(unit), ..) => unit,
            (_, Some(Dimension::FREQUENCY), Some(Turn::Cycles)) => units.hertz(),
            (_, Some(Dimension::FREQUENCY), Some(Turn::Radians)) => units.angular(),
            (_, dimension, _) => dimension.map_or(Unit::NONE, |dimension| units.usual(dimension)),
        };
        Ok(units.suited(unit, typical))
    }
}

/// Refuses a part of a variable that is not of the variable's `own` dimension.
fn agree(toml: &Toml, part: Dimensional, own: Dimensional) -> Result<(), String> {
    let shown = toml::shown(toml);
    match part.sure().zip(own.sure()) {
        Some((given, wanted)) if given != wanted => Err(format!("{shown} is {given}, but this takes {wanted}")),
        _ if part.turn.zip(own.turn).is_some_and(|(given, wanted)| given != wanted) => {
            Err(format!("{shown} mixes hertz with radians a second; give all its values in one or the other"))
        }
        _ => Ok(()),
    }
}
