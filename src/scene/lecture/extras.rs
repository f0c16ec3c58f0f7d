//! A cue's lists: what it reveals, and its ink.

use glam::Vec2;
use itertools::Itertools;
use toml_edit::{Array, InlineTable, Item, TableLike, Value};

use super::cue::{Nib, Reveal, Stroke};
use crate::scene::Scene;
use crate::scene::toml::{entries, entry_name, find};
use crate::text::suggestion;

const REVEALED: [&str; 3] = ["annotation", "theory", "measure"];
const NIBS: [(&str, Nib); 2] = [("pen", Nib::Pen), ("highlighter", Nib::Highlighter)];

impl Reveal {
    /// All that a scene has to bring out, each with words for it.
    pub fn all(scene: &Scene) -> Vec<(Self, String)> {
        let mut all: Vec<(Self, String)> = Vec::new();
        for list in REVEALED {
            let tables = find(scene.document.as_table(), list).and_then(entries).unwrap_or_default();
            for (number, table) in (1..).zip(tables) {
                let entry = format!("{list}.{number}");
                let own = entry_name(table);
                if let Some((curve, _)) = all.last_mut().filter(|_| list == "theory" && number > 1 && own.is_none()) {
                    curve.entries.push(entry);
                    continue;
                }
                let words = find(table, "text").and_then(Item::as_str).filter(|text| !text.is_empty()).or(own);
                let noun = ["Label", "Curve", "Measure"][REVEALED.iter().position(|known| *known == list).unwrap_or(0)];
                let words = words.map_or(format!("{noun} {number}"), |words| format!("{noun}: {words}"));
                let name = own.map_or(entry.clone(), |own| format!("{list}.{own}"));
                all.push((Self { name, entries: vec![entry] }, words));
            }
        }
        all
    }

    pub(super) fn find(scene: &Scene, name: &str) -> Result<Self, String> {
        let all = Self::all(scene).into_iter().map(|(reveal, _)| reveal).collect_vec();
        let is_meant =
            |reveal: &&Self| [&reveal.name, &reveal.entries[0]].iter().any(|own| own.eq_ignore_ascii_case(name));
        all.iter().find(is_meant).cloned().ok_or_else(|| {
            let hint = suggestion(name, all.iter().map(|reveal| reveal.name.as_str()));
            format!("the scene has no annotation, curve or measure \"{name}\"{hint}")
        })
    }
}

impl Stroke {
    pub(super) fn read(table: &dyn TableLike) -> Result<Self, String> {
        let word = find(table, "nib").map_or(Some("pen"), Item::as_str).unwrap_or_default();
        let nib = NIBS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        let picture =
            find(table, "picture").map_or(Some(1), Item::as_integer).filter(|number| (1..=2).contains(number));
        let number = |value: &Value| value.as_float().or(value.as_integer().map(|whole| whole as f64));
        let point = |pair: &Value| {
            let [x, y] = pair.as_array()?.iter().map(number).collect_array()?;
            Some(Vec2::new(x? as f32, y? as f32)).filter(|point| point.abs().cmple(Vec2::splat(100.0)).all())
        };
        let points = find(table, "points").and_then(Item::as_array).and_then(|list| list.iter().map(point).collect());
        Ok(Self {
            nib: nib.ok_or("a nib is \"pen\" or \"highlighter\"")?.1,
            picture: picture.ok_or("a picture is 1 or 2")? as usize - 1,
            points: points.ok_or("points are shares of the picture, as in [[0.2, 0.5], [0.4, 0.5]]")?,
        })
    }

    /// The value of a cue's `ink`, with a line for each stroke.
    pub fn write(strokes: &[Self]) -> Value {
        let table = |stroke: &Self| {
            let round = |share: f32| (1e3 * f64::from(share)).round() / 1e3;
            let points = stroke.points.iter().map(|point| point.to_array().map(round)).dedup().map(Value::from_iter);
            let mut table = InlineTable::new();
            table.extend(NIBS.iter().filter(|(_, nib)| *nib == stroke.nib).map(|(name, _)| ("nib", *name)));
            table.extend((stroke.picture > 0).then_some(("picture", stroke.picture as i64 + 1)));
            table.insert("points", points.collect());
            Value::from(table).decorated("\n    ", "")
        };
        let mut list = Array::new();
        strokes.iter().for_each(|stroke| list.push_formatted(table(stroke)));
        list.set_trailing("\n");
        list.into()
    }
}
