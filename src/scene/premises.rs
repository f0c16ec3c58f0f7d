//! Withdraws a theory when an edit changes what it describes.
//!
//! A theory is a formula of the scene's variables, so it follows those. Everything else that the scene says about the
//! physics, and about the probes that the theory speaks of, is its premises. An edit to one marks the theory as
//! `withdrawn`, in the scene's own text, so that the mark is saved and undone with the edit. The mark holds a digest of
//! the premises that the theory had, and goes when they are back, or when the theory is written anew.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use toml_edit::{Item, TableLike, Value as Toml};

use super::common::claim::{UNIVERSAL, WITHDRAWN};
use super::common::{NAME, measure, probe, theory};
use super::toml::{entries, entry_name, find};
use super::{Edit, Effect, Kind, Param, Scene, Schema, Section};
use crate::error::Result;
use crate::formula::{COORDINATES, Formula, constant};

/// The keys that say what a probe reads, and those that say where.
const READING: [Param; 4] = [probe::QUANTITY, probe::MODE, probe::SIGNED, probe::TAKE];
const PLACE: [Param; 3] = [probe::AT, probe::FROM, probe::TO];
/// Those that say what a monitor or a meter reads, and where.
const PLACING: [&str; 10] =
    ["kind", "center", "size", "direction", "toward", "radius", "normal", "from", "to", "charge"];
/// The keys in which an entry states its theory, as against those that say how it is compared or drawn.
const STATEMENT: [&str; 5] = [measure::THEORY.key, measure::WHEN.key, theory::VALUE.key, theory::PATH.key, "relation"];

/// Whether a probe is one of the further readings of the meter with this name.
pub fn is_reading_of(meter: &str, probe: &str) -> bool {
    probe.strip_prefix(meter).is_some_and(|suffix| ["_inside", "_x", "_y", "_z"].contains(&suffix))
}

impl Scene {
    /// Withdraws each theory that the edits since the last review have left behind, and restores any that holds again.
    pub(crate) fn review_theory(&mut self, schema: &Schema) -> Result<()> {
        let Some(unedited) = self.unedited.take() else { return Ok(()) };
        let sections =
            schema.all_sections().filter(|section| section.params.iter().any(|param| param.key == WITHDRAWN.key));
        let sections: Vec<_> =
            sections.filter(|section| !tables(self.document.as_table(), section).is_empty()).collect();
        if sections.is_empty() {
            return Ok(());
        }
        let before = Version::new(unedited.as_table(), schema);
        let after = Version::new(self.document.as_table(), schema);
        let mut edits = Vec::new();
        for section in sections {
            let earlier = tables(before.root, section);
            for (number, entry) in (1..).zip(tables(after.root, section)) {
                let is_inherited = earlier.iter().any(|other| statement(*other) == statement(entry));
                let key = format!("{}.{number}.{}", section.key, WITHDRAWN.key);
                edits.extend(review(entry, is_inherited, &before, &after).map(|value| Edit { key, value }));
            }
        }
        edits.iter().try_for_each(|edit| edit.apply(self.document.as_table_mut()))
    }
}

/// The entry's new mark, or lack of one, if that is to change.
fn review(entry: &dyn TableLike, is_inherited: bool, before: &Version, after: &Version) -> Option<Option<Toml>> {
    if let Some(mark) = find(entry, WITHDRAWN.key).and_then(Item::as_str) {
        return (!is_inherited || mark.ends_with(&after.premises(entry).digest())).then_some(None);
    }
    if !is_inherited || find(entry, UNIVERSAL.key).is_some_and(|flag| spelling(flag, str::to_lowercase) == "true") {
        return None;
    }
    let premises = before.premises(entry);
    let cause = premises.difference(&after.premises(entry))?;
    Some(Some(format!("{cause} {}", premises.digest()).into()))
}

fn statement(entry: &dyn TableLike) -> [Option<String>; 5] {
    STATEMENT.map(|key| find(entry, key).map(|item| spelling(item, formula_spelling)))
}

/// Values in one spelling, by a key that numbers its entry, each with the key that names it.
#[derive(Clone, Default)]
struct Premises {
    values: BTreeMap<String, (String, String)>,
    /// The names that their formulas mention.
    mentions: BTreeSet<String>,
}

impl Premises {
    fn add(&mut self, [key, label]: [String; 2], item: &Item) {
        self.mentions.extend(mentions(item));
        self.values.insert(key, (spelling(item, formula_spelling), label));
    }

    fn add_table(&mut self, [key, label]: &[String; 2], table: &dyn TableLike, params: &[Param], all: bool) {
        let is_physical = |param: &&Param| param.effect != Effect::Display && !param.is_incidental;
        for param in params.iter().filter(|param| param.key != NAME.key && (all || is_physical(param))) {
            let names = [key, label].map(|path| format!("{path}.{}", param.key));
            let default = || param.default.and_then(|text| text.parse().ok()).map(Item::Value);
            let Some(item) = find(table, param.key).cloned().or_else(default) else { continue };
            match (param.kind, item.as_table_like()) {
                (Kind::Table(inner), Some(table)) => self.add_table(&names, table, inner, all),
                (Kind::Choice(_) | Kind::Text | Kind::Flag, _) => {
                    let [key, label] = names;
                    self.values.insert(key, (spelling(&item, str::to_lowercase), label));
                }
                _ => self.add(names, &item),
            }
        }
    }

    /// Names something that differs: a key, or else an entry that has come or gone.
    fn difference(&self, other: &Self) -> Option<String> {
        // A constant that has become a slider has not changed.
        let own_only = self.values.iter().filter(|(key, _)| !other.values.contains_key(*key));
        let other_only = other.values.iter().filter(|(key, _)| !self.values.contains_key(*key));
        let unmatched = own_only.chain(other_only).find(|(key, _)| !key.starts_with("variables."));
        let changed =
            self.values.iter().find(|(key, (value, _))| other.values.get(*key).is_some_and(|(now, _)| now != value));
        let entries = |premises: &Self| -> BTreeSet<String> {
            let paths = premises.values.values().filter_map(|(_, label)| label.rsplit_once('.'));
            paths.map(|(path, _)| path.to_owned()).filter(|path| path.contains('.')).collect()
        };
        let (_, (_, label)) = changed.or(unmatched)?;
        let entry = entries(self).symmetric_difference(&entries(other)).next().cloned();
        Some(entry.unwrap_or_else(|| label.clone()).replace('#', ""))
    }

    fn digest(&self) -> String {
        let text: String = self.values.iter().map(|(key, (value, _))| format!("{key}={value}\n")).collect();
        format!("#{:08x}", crc32fast::hash(text.as_bytes()))
    }
}

/// A scene's document, before or after some edits.
struct Version<'a> {
    root: &'a dyn TableLike,
    physics: Premises,
    monitors: Vec<Section>,
}

impl<'a> Version<'a> {
    fn new(root: &'a dyn TableLike, schema: &Schema) -> Self {
        let mut physics = Premises::default();
        let absent = toml_edit::Table::new();
        for section in schema.sections {
            if section.most.is_none() {
                let table = find(root, section.key).and_then(Item::as_table_like).unwrap_or(&absent);
                physics.add_table(&[section.key; 2].map(str::to_owned), table, section.params, false);
            }
            for (number, entry) in (1..).zip(tables(root, section)) {
                let numbered = format!("{}.{number}", section.key);
                let named = entry_name(entry).map_or(numbered.clone(), |name| format!("{}.{name}", section.key));
                physics.add_table(&[numbered, named], entry, section.params, false);
            }
        }
        Self {
            root,
            physics,
            monitors: schema
                .sections
                .iter()
                .filter(|section| ["monitor", "meter"].contains(&section.key))
                .copied()
                .collect(),
        }
    }

    fn premises(&self, claim: &dyn TableLike) -> Premises {
        let mut premises = self.physics.clone();
        let stated =
            STATEMENT.iter().chain([&measure::RESULT.key, &measure::PROBE.key]).filter_map(|key| find(claim, key));
        let followed = self.with_definitions(stated.flat_map(mentions).collect());
        // A curve that is a formula of position follows its probe about.
        let follows_place =
            find(claim, theory::VALUE.key).is_some() && COORDINATES[..3].iter().any(|name| followed.contains(*name));
        let read: Vec<&Item> =
            [measure::PROBE, measure::RELATIVE_TO].iter().filter_map(|param| find(claim, param.key)).collect();
        let is_read = |name: &&str| {
            read.iter().any(|item| item.as_str() == Some(name) || mentions(item).iter().any(|used| used == name))
        };
        let probes =
            tables(self.root, &probe::SECTION).into_iter().filter(|entry| entry_name(*entry).filter(is_read).is_some());
        let quantities =
            probes.map(|entry| find(entry, probe::QUANTITY.key).and_then(Item::as_str).unwrap_or_default());
        // The levels are the same whichever state is loaded.
        if quantities.map(|own| own.starts_with("level_") || own == "bound_states").all_equal_value() == Ok(true) {
            premises.values.retain(|key, _| !key.starts_with("level.") && !key.starts_with("imprint."));
        }
        for entry in tables(self.root, &probe::SECTION) {
            let Some(name) = entry_name(entry).filter(is_read) else { continue };
            let names = [0; 2].map(|_| format!("probe.{name}"));
            premises.add_table(&names, entry, &READING, true);
            premises.add_table(&names, entry, if follows_place { &[] } else { &PLACE }, true);
        }
        for (section, entry) in
            self.monitors.iter().flat_map(|own| tables(self.root, own).into_iter().map(move |entry| (own, entry)))
        {
            let is_used =
                |name: &&str| read.iter().flat_map(|item| mentions(item)).any(|used| is_reading_of(name, &used));
            let Some(name) = entry_name(entry).filter(|name| is_read(name) || is_used(name)) else { continue };
            let placing: Vec<Param> =
                section.params.iter().filter(|param| PLACING.contains(&param.key)).copied().collect();
            premises.add_table(&[0; 2].map(|_| format!("{}.{name}", section.key)), entry, &placing, true);
        }
        for name in self.with_definitions(premises.mentions.clone()).difference(&followed) {
            if let Some(definition) = self.constant(name) {
                premises.add([0; 2].map(|_| format!("variables.{name}")), definition);
            }
        }
        premises
    }

    fn variables(&self) -> Option<&'a dyn TableLike> {
        find(self.root, "variables")?.as_table_like()
    }

    fn definition(&self, name: &str) -> Option<&'a Item> {
        let item = self.variables()?.get(name)?;
        item.as_table_like().map_or(Some(item), |table| find(table, "value"))
    }

    /// The definition of a variable that the scene does not offer to be changed. It offers its sliders; or, if it has
    /// none, every variable.
    fn constant(&self, name: &str) -> Option<&'a Item> {
        let is_slider = |item: &Item| item.as_table_like().is_some_and(|table| find(table, "min").is_some());
        let variables = self.variables().filter(|all| all.iter().any(|(_, item)| is_slider(item)))?;
        self.definition(name).filter(|_| !variables.get(name).is_some_and(is_slider))
    }

    /// The names, and all that their definitions mention in turn.
    fn with_definitions(&self, mut names: BTreeSet<String>) -> BTreeSet<String> {
        let mut unread: Vec<String> = names.iter().cloned().collect();
        while let Some(name) = unread.pop() {
            let mentioned = self.definition(&name).into_iter().flat_map(mentions);
            unread.extend(mentioned.filter(|name| names.insert(name.clone())));
        }
        names
    }
}

fn tables<'a>(root: &'a dyn TableLike, list: &Section) -> Vec<&'a dyn TableLike> {
    find(root, list.key).filter(|_| list.most.is_some()).and_then(entries).unwrap_or_default()
}

fn mentions(item: &Item) -> Vec<String> {
    fn of(value: &Toml) -> Vec<String> {
        value.as_str().map_or_else(|| value.as_array().into_iter().flatten().flat_map(of).collect(), Formula::names_in)
    }
    item.as_value().map(of).unwrap_or_default()
}

/// One text for the ways of writing a value: `2`, `2.0` and `[2, 2]` are alike. `of_text` spells what is in quotes.
fn spelling(item: &Item, of_text: fn(&str) -> String) -> String {
    fn of(value: &Toml, of_text: fn(&str) -> String) -> String {
        match value {
            Toml::Array(list) => {
                let items = || list.iter().map(|item| of(item, of_text));
                items().all_equal_value().unwrap_or_else(|_| format!("[{}]", items().join(",")))
            }
            Toml::String(text) => of_text(text.value()),
            Toml::Integer(whole) => whole.value().to_string(),
            Toml::Float(number) => (number.value() + 0.0).to_string(),
            other => other.clone().decorated("", "").to_string(),
        }
    }
    item.as_value().map(|value| of(value, of_text)).unwrap_or_default()
}

fn formula_spelling(text: &str) -> String {
    match constant(text).filter(|_| Formula::names_in(text).is_empty()) {
        Some(number) => (number + 0.0).to_string(),
        None => text.split_whitespace().collect(),
    }
}
