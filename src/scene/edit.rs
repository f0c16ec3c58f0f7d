//! The edit command: every change to a scene, from a flag, a slider or the panel, is one of these.

use std::fmt;

use toml_edit::{InlineTable, Item, TableLike, Value as Toml};

use super::slider::Slider;
use super::toml::{entries, entry_name, find};
use super::{Scene, common};
use crate::error::{Error, Result};
use crate::text::{significant, suggestion};

/// In place of an entry's name, this adds one: `object.+={ shape = "ball" }`.
const NEW_ENTRY: &str = "+";

/// Lists whose entries say one thing by any of several keys, so that setting one takes out the others.
const ALTERNATIVES: [(&str, &[&str]); 2] =
    [("source", &["wavelength", "frequency", "lines", "spectrum"]), ("object", &["index", "epsilon", "material"])];

#[derive(Clone, Debug)]
pub struct Edit {
    /// A variable's name, or a dotted key. A list's entry goes by its name, or by its number from 1.
    pub key: String,
    /// `None` takes the key out, so that its default holds; or else a variable, or a list's entry.
    pub value: Option<Toml>,
}

impl Edit {
    pub fn set(key: impl Into<String>, value: impl Into<Toml>) -> Self {
        Self { key: key.into(), value: Some(value.into()) }
    }

    pub fn remove(key: impl Into<String>) -> Self {
        Self { key: key.into(), value: None }
    }

    /// Adds an entry to a list.
    pub fn append(list: &str, entry: InlineTable) -> Self {
        Self::set(format!("{list}.{NEW_ENTRY}"), entry)
    }

    /// Reads `KEY=VALUE`.
    pub fn parse(assignment: &str) -> Result<Self> {
        match assignment.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
            Some((key, value)) if !key.is_empty() && !value.is_empty() => Ok(Self::set(key, Self::typed(value))),
            _ => Err(Error::at("--set", format!("expected KEY=VALUE, such as gap=4, not \"{assignment}\""))),
        }
    }

    /// A value as typed in a shell or a text box: TOML, except that words and formulas need no quotes.
    pub fn typed(text: &str) -> Toml {
        typed(text, 0)
    }

    /// Whether both set the value of one key, so that this one leaves no trace of the `earlier`.
    pub fn overwrites(&self, earlier: &Self) -> bool {
        self.key == earlier.key && self.value.is_some() && earlier.value.is_some() && !self.key.ends_with(NEW_ENTRY)
    }

    pub(super) fn apply(&self, root: &mut toml_edit::Table) -> Result<()> {
        let path = self.path(root)?;
        if let ([list, NEW_ENTRY], Some(Toml::InlineTable(entry))) = (&path[..], self.value.clone()) {
            match root.entry(&spelling(root, list)).or_insert(Item::ArrayOfTables(Default::default())) {
                Item::ArrayOfTables(tables) => tables.push(entry.into_table()),
                Item::Value(Toml::Array(inline)) => inline.push(entry),
                _ => return Err(Error::at(&self.key, format!("\"{list}\" is not a list"))),
            }
            return Ok(());
        }
        if let ([list, name], None) = (&path[..], &self.value)
            && let Some(item) = root.get_mut(&spelling(root, list)).filter(|item| !item.is_table_like())
        {
            let index = self.entry_index(item, list, name)?;
            match item {
                Item::ArrayOfTables(tables) => drop(tables.remove(index)),
                Item::Value(Toml::Array(inline)) => drop(inline.remove(index)),
                _ => {}
            }
            return Ok(());
        }
        if path.len() > 1 && find(root, path[0]).is_none() {
            root.insert(path[0], toml_edit::table());
        }
        let (last, mut parents) = path.split_last().unwrap_or((&"", &[]));
        // Only variables' names are case-sensitive.
        let is_variable = |depth: usize| depth == 1 && path[0].eq_ignore_ascii_case("variables");
        let mut table: &mut dyn TableLike = root;
        while let Some((part, rest)) = parents.split_first() {
            let depth = path.len() - 1 - parents.len();
            let key = if is_variable(depth) { (*part).to_owned() } else { spelling(table, part) };
            let item = table.entry(&key).or_insert(toml_edit::value(InlineTable::new()));
            parents = rest;
            table = if item.is_table_like() {
                item.as_table_like_mut()
            } else if entries(item).is_some() {
                let (name, rest) = parents.split_first().unwrap_or((&"", &[]));
                parents = rest;
                item.get_mut(self.entry_index(item, part, name)?).and_then(Item::as_table_like_mut)
            } else {
                None
            }
            .ok_or_else(|| Error::at(&self.key, format!("\"{part}\" is not a table")))?;
        }
        let key = if is_variable(path.len() - 1) { (*last).to_owned() } else { spelling(table, last) };
        for other in alternatives(path[0], last).filter(|_| self.value.is_some()) {
            table.remove(&spelling(table, other));
        }
        match (self.value.clone(), table.get_mut(&key)) {
            (None, _) => drop(table.remove(&key)),
            (Some(mut value), Some(Item::Value(old))) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            (Some(value), _) => drop(table.insert(&key, Item::Value(value))),
        }
        Ok(())
    }

    /// The key's parts, with a variable's name spelt out to where its value stands.
    fn path(&self, root: &dyn TableLike) -> Result<Vec<&str>> {
        let variables = find(root, "variables").and_then(Item::as_table_like);
        let variable = |name: &str| variables.and_then(|table| table.get(name));
        let is_top_level = |key: &str| {
            find(root, key).is_some()
                || matches!(self.value, Some(Toml::Array(_) | Toml::InlineTable(_)))
                || common::HEADING.iter().any(|param| param.key == key)
                || common::SECTIONS.iter().any(|section| section.key == key)
        };
        let parts: Vec<&str> = self.key.split('.').map(str::trim).collect();
        if parts.len() > 8 {
            return Err(Error::at(&self.key, "has too many parts"));
        }
        let name = match parts[..] {
            [key] if variable(key).is_none() && is_top_level(key) => return Ok(parts),
            [name] | ["variables", name] => name,
            _ => return Ok(parts),
        };
        match variable(name) {
            Some(item) if item.is_table_like() && !matches!(self.value, Some(Toml::InlineTable(_)) | None) => {
                Ok(vec!["variables", name, "value"])
            }
            Some(_) => Ok(vec!["variables", name]),
            // A whole table declares a new one. A bare value for an unknown name is more likely a slip.
            None if parts.len() == 2 && matches!(self.value, Some(Toml::InlineTable(_))) => Ok(parts),
            None => {
                let hint = suggestion(name, variables.into_iter().flat_map(|table| table.iter().map(|(name, _)| name)));
                Err(Error::at(&self.key, format!("the scene has no variable \"{name}\"{hint}")))
            }
        }
    }

    fn entry_index(&self, item: &Item, list: &str, name: &str) -> Result<usize> {
        let entries = entries(item).unwrap_or_default();
        if name.is_empty() {
            return Err(Error::at(&self.key, format!("\"{list}\" is a list: write {list}.NAME.KEY")));
        }
        let numbered = name.parse::<usize>().ok().filter(|number| (1..=entries.len()).contains(number));
        let named = || entries.iter().position(|entry| entry_name(*entry) == Some(name));
        numbered.map(|number| number - 1).or_else(named).ok_or_else(|| {
            let hint = suggestion(name, entries.iter().filter_map(|entry| entry_name(*entry)));
            Error::at(&self.key, format!("no {list} is called \"{name}\"{hint}"))
        })
    }
}

impl Scene {
    /// Each variable's name and definition, as written.
    pub(crate) fn variables(&self) -> Vec<(&str, Toml)> {
        let table = find(self.document.as_table(), "variables").and_then(Item::as_table_like);
        let definitions = table.into_iter().flat_map(TableLike::iter);
        definitions.filter_map(|(name, item)| Some((name, item.clone().into_value().ok()?))).collect()
    }
}

impl Slider {
    /// A value as the scene would hold it.
    pub fn written(&self, value: f64) -> Toml {
        Edit::typed(&if self.has_real_unit { self.unit.show(value, 9) } else { significant(value, 9) })
    }

    /// What is typed beside it. A plain number is in the unit that is shown, and anything else is the reader's to judge.
    pub fn typed(&self, text: &str) -> Toml {
        match text.replace('−', "-").parse::<f64>() {
            Ok(number) => self.written(self.notched(number / self.unit.factor)),
            Err(_) => text.into(),
        }
    }

    pub fn set_to(&self, value: Toml) -> Edit {
        Edit::set(format!("variables.{}", self.name), value)
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Some(value) => write!(f, "{} = {}", self.key, value.to_string().trim()),
            None => write!(f, "{} removed", self.key),
        }
    }
}

fn alternatives<'a>(list: &'a str, key: &'a str) -> impl Iterator<Item = &'static str> + 'a {
    let is_key = move |known: &&str| known.eq_ignore_ascii_case(key);
    let own =
        ALTERNATIVES.iter().filter(move |(known, keys)| known.eq_ignore_ascii_case(list) && keys.iter().any(is_key));
    own.flat_map(|(_, keys)| keys.iter().copied()).filter(move |other| !is_key(other))
}

/// The key as the table already spells it, or else as given.
fn spelling(table: &dyn TableLike, key: &str) -> String {
    table.iter().map(|(found, _)| found).find(|found| found.eq_ignore_ascii_case(key)).unwrap_or(key).to_owned()
}

fn typed(text: &str, nesting: usize) -> Toml {
    let text = text.trim();
    if let Ok(value) = text.parse() {
        return value;
    }
    let Some(inside) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).filter(|_| nesting < 3) else {
        return text.into();
    };
    let mut depth = 0;
    let outer_comma = |c: char| {
        depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
        c == ',' && depth == 0
    };
    inside.split(outer_comma).map(|item| typed(item, nesting + 1)).collect()
}
