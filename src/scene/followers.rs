//! Annotations that follow another entry: where that entry is, and what becomes of them when it is renamed or removed.

use glam::DVec3;
use toml_edit::TableLike;

use super::annotation::{FOLLOWS, SECTION};
use super::toml::{entries, entry_name, entry_path, find};
use super::{Edit, Handle, Settings, Table, Value};
use crate::error::Result;
use crate::text::suggestion;

impl Table {
    /// A key's numbers; of one that moves, those at this time.
    pub fn numbers_at(&self, key: &str, time: f64) -> Option<Vec<f64>> {
        let number = |value: &Value| match value {
            Value::Formula(formula) => Some(formula.at(DVec3::ZERO, time).re).filter(|number| number.is_finite()),
            _ => value.number(),
        };
        match self.get(key)? {
            Value::List(list) => list.iter().map(number).collect(),
            value => Some(vec![number(value)?]),
        }
    }

    fn point_at(&self, key: &str, time: f64) -> Option<DVec3> {
        let numbers = self.numbers_at(key, time)?;
        Some(DVec3::from_array([0, 1, 2].map(|axis| numbers.get(axis).copied().unwrap_or(0.0))))
    }
}

impl Settings {
    /// Every entry that can be followed, with its centre at this time. That is NaN while its formula has no value.
    pub fn places(&self, time: f64) -> impl Iterator<Item = (&str, DVec3)> {
        let lists = self.sections.iter().filter(|(section, _)| section.key != SECTION.key);
        lists.flat_map(move |(section, tables)| {
            tables.iter().filter_map(move |table| {
                let ends = section.handles.iter().find_map(|handle| match *handle {
                    Handle::Place(key) => table.get(key).map(|_| [key, key]),
                    Handle::Ends(first, second) => table.get(first).map(|_| [first, second]),
                    _ => None,
                })?;
                let [from, to] = ends.map(|key| table.point_at(key, time).unwrap_or(DVec3::NAN));
                Some((table.path.as_str(), from.midpoint(to)))
            })
        })
    }

    /// The point from which an entry's coordinates count.
    pub fn origin_of(&self, entry: &Table, time: f64) -> Result<DVec3> {
        let Ok(followed) = entry.text(&FOLLOWS) else { return Ok(DVec3::ZERO) };
        self.places(time).find(|(path, _)| *path == followed).map(|(_, place)| place).ok_or_else(|| {
            let hint = suggestion(followed, self.places(time).map(|(path, _)| path));
            entry.error(&FOLLOWS, format!("nothing with a place is called \"{followed}\"{hint}"))
        })
    }
}

/// The edits that keep each annotation with the entry that it followed `before`, or remove it with that entry.
pub(super) fn amendments(before: &dyn TableLike, after: &dyn TableLike) -> Vec<Edit> {
    let earlier = list(before, SECTION.key);
    let annotations = list(after, SECTION.key).into_iter().enumerate();
    let amendment = |(index, annotation): (usize, &dyn TableLike)| {
        // What the edit itself wrote is meant as it stands.
        let is_inherited = |path: &&str| earlier.iter().any(|other| followed(*other) == Some(path));
        let path = followed(annotation).filter(is_inherited)?;
        let (key, _) = path.split_once('.')?;
        let [old, new] = [before, after].map(|root| list(root, key));
        let was = (0..old.len()).find(|&index| entry_path(key, index, old[index]) == path)?;
        let own = format!("{}.{}", SECTION.key, index + 1);
        match successor(&old, &new, was).map(|index| entry_path(key, index, new[index])) {
            Some(now) => (now != path).then(|| Edit::set(format!("{own}.{}", FOLLOWS.key), now)),
            None => Some(Edit::remove(own)),
        }
    };
    // From the end, so that the others keep their numbers.
    annotations.rev().filter_map(amendment).collect()
}

pub(super) fn has_followers(root: &dyn TableLike) -> bool {
    list(root, SECTION.key).into_iter().any(|annotation| followed(annotation).is_some())
}

fn list<'a>(root: &'a dyn TableLike, key: &str) -> Vec<&'a dyn TableLike> {
    find(root, key).and_then(entries).unwrap_or_default()
}

fn followed(annotation: &dyn TableLike) -> Option<&str> {
    find(annotation, FOLLOWS.key)?.as_str()
}

/// Where the entry that `was` at an index of the old list is in the new one.
fn successor(old: &[&dyn TableLike], new: &[&dyn TableLike], was: usize) -> Option<usize> {
    if new.len() >= old.len() && new.get(was).is_some_and(|entry| entry_name(*entry) == entry_name(old[was])) {
        return Some(was);
    }
    let text = |entry: &dyn TableLike| entry.iter().map(|(key, item)| format!("{key}={item}")).collect::<Vec<_>>();
    let same = match entry_name(old[was]) {
        Some(name) => new.iter().position(|entry| entry_name(*entry) == Some(name)),
        None => new.iter().position(|entry| text(*entry) == text(old[was])),
    };
    same.or((new.len() == old.len()).then_some(was))
}
