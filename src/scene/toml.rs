//! Finding keys, entries and numbers in TOML as people type it.

use toml_edit::{Item, TableLike, Value as Toml};

use crate::error::{Error, Result};
use crate::formula::{COORDINATES, Formula, Scope, real};
use crate::text::suggestion;

/// Keys are matched in any letter case.
pub fn find<'a>(table: &'a dyn TableLike, key: &str) -> Option<&'a Item> {
    table.iter().find(|(found, _)| found.eq_ignore_ascii_case(key)).map(|(_, item)| item)
}

/// The entries of a list, whether written as `[[list]]` or inline.
pub fn entries(item: &Item) -> Option<Vec<&dyn TableLike>> {
    match item {
        Item::ArrayOfTables(tables) => Some(tables.iter().map(|table| table as &dyn TableLike).collect()),
        _ => item.as_array()?.iter().map(|value| Some(value.as_inline_table()? as &dyn TableLike)).collect(),
    }
}

/// The entries of the list `key`, which may be left out.
pub fn list<'a>(root: &'a dyn TableLike, key: &str, most: usize) -> Result<Vec<&'a dyn TableLike>> {
    match find(root, key).map_or(Some(Vec::new()), entries) {
        Some(list) if list.len() <= most => Ok(list),
        Some(list) => Err(Error::at(key, format!("has {} entries, and {most} is the most", list.len()))),
        None => Err(Error::at(key, format!("is a list: start each entry with [[{key}]]"))),
    }
}

pub fn entry_name(entry: &dyn TableLike) -> Option<&str> {
    find(entry, "name")?.as_str()
}

/// An entry's dotted key: by its name, or by its number if a key could not hold that.
pub fn entry_path(list: &str, index: usize, entry: &dyn TableLike) -> String {
    let addressable = |name: &&str| !name.is_empty() && !name.contains(['.', '=']) && name.parse::<usize>().is_err();
    format!("{list}.{}", entry_name(entry).filter(addressable).map_or((index + 1).to_string(), str::to_owned))
}

pub fn dotted(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}

pub fn check_keys(table: &dyn TableLike, path: &str, known: &[&str]) -> Result<()> {
    let mut seen = Vec::new();
    for (key, _) in table.iter() {
        let place = dotted(path, key);
        let Some(canonical) = known.iter().find(|known| known.eq_ignore_ascii_case(key)) else {
            return Err(Error::at(place, format!("unknown key \"{key}\"{}", suggestion(key, known.iter().copied()))));
        };
        if seen.contains(&canonical) {
            return Err(Error::at(place, "is given twice, in different letter cases"));
        }
        seen.push(canonical);
    }
    Ok(())
}

/// A number, or a formula in quotes.
pub fn formula(toml: &Toml, scope: &Scope) -> Result<Formula, String> {
    match toml {
        Toml::Integer(whole) => Ok((*whole.value() as f64).into()),
        Toml::Float(number) => Ok((*number.value()).into()),
        Toml::String(text) => Formula::parse(text.value(), scope),
        other => Err(format!("expected a number or a formula in quotes, not {}", shown(other))),
    }
}

/// A number, or a formula that comes to one.
pub fn number(toml: &Toml, scope: &Scope) -> Result<f64, String> {
    let formula = formula(toml, scope)?;
    let Some(value) = formula.constant() else {
        let name = (0..4).find(|&slot| formula.uses_input(slot)).map_or("x", |slot| COORDINATES[slot]);
        return Err(format!("must be one number, so it cannot depend on \"{name}\""));
    };
    real(value).ok_or_else(|| format!("{} is not a finite real number", shown(toml)))
}

pub fn shown(toml: &Toml) -> String {
    toml.clone().decorated("", "").to_string().chars().take(80).collect()
}
