//! Adds a cue to a lecture's text, keeping the rest as it was typed.

use std::path::Path;

use glam::DVec2;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value, value};

use super::read::FORMAT;
use super::{Cue, Lecture, Subject};
use crate::error::Result;
use crate::scene::{Edit, Scene, Slider, gallery};

/// What the window shows, and what is to be said about it.
pub struct NewCue<'a> {
    pub scene: &'a Scene,
    pub sliders: &'a [Slider],
    /// The sliders' values in a second run beside it.
    pub compare: &'a [Edit],
    pub view: &'a str,
    pub zoom: f64,
    pub focus: DVec2,
    pub speed: f64,
    pub stop: Option<f64>,
    pub caption: &'a str,
    pub question: &'a str,
    pub answer: &'a str,
}

impl Lecture {
    /// A lecture of one cue, to be saved at `path`.
    pub fn beginning_with(cue: &NewCue<'_>, path: &Path) -> Result<Self> {
        let mut document = DocumentMut::new();
        document["format"] = value(FORMAT);
        document["title"] = value("My lecture");
        document["cue"] = Item::ArrayOfTables(ArrayOfTables::from_iter([cue.table()]));
        Self::parse(&path.to_string_lossy(), &document.to_string())
    }

    /// This lecture with one more cue, to be saved at `path`, and the new cue's index.
    /// It goes after cue `after` and those that carry on from that one.
    pub fn with(&self, cue: &NewCue<'_>, after: usize, path: &Path) -> Result<(Self, usize)> {
        let carries_on = |cue: &&Cue| matches!(cue.subject, Subject::Scene { continues: true, .. });
        let index = after + 1 + self.cues[after + 1..].iter().take_while(carries_on).count();
        let mut document = self.file.document.clone();
        if let Some((_, list)) = document.iter_mut().find(|(key, _)| key.eq_ignore_ascii_case("cue")) {
            let mut tables: Vec<Table> = std::mem::take(list).into_array_of_tables().into_iter().flatten().collect();
            tables.insert(index, cue.table());
            *list = Item::ArrayOfTables(tables.into_iter().collect());
        }
        Ok((Self::parse(&path.to_string_lossy(), &document.to_string())?, index))
    }
}

impl NewCue<'_> {
    fn table(&self) -> Table {
        let round = |number: f64| (1e3 * number).round() / 1e3;
        let mut table = Table::new();
        let moved = self.moved_sliders();
        if let Some(moved) = &moved {
            table["scene"] = value(self.scene.origin());
            table.extend((!moved.is_empty()).then(|| ("set", moved.clone())));
        }
        let compare: InlineTable =
            self.compare.iter().filter_map(|edit| Some((&edit.key, edit.value.clone()?))).collect();
        table.extend((!compare.is_empty()).then_some(("compare", compare)));
        table["view"] = value(self.view);
        if self.zoom > 1.0 {
            table["zoom"] = value(round(self.zoom));
            table["focus"] = value(Value::from_iter(self.focus.clamp(DVec2::ZERO, DVec2::ONE).to_array().map(round)));
        }
        table.extend((self.speed != 1.0).then_some(("speed", self.speed)));
        table.extend(self.stop.map(|stop| ("stop", stop)));
        let answer = if self.question.trim().is_empty() { "" } else { self.answer };
        let words = [("caption", self.caption), ("question", self.question), ("answer", answer)];
        table.extend(words.into_iter().map(|(key, text)| (key, text.trim())).filter(|(_, text)| !text.is_empty()));
        table.extend(moved.is_none().then(|| ("scene_text", self.scene.to_string())));
        table
    }

    /// The sliders that differ, if the scene is otherwise the gallery's own. Any other is written out in full,
    /// so that the lecture needs no file beside it.
    fn moved_sliders(&self) -> Option<InlineTable> {
        let mut rebuilt = Scene::parse(self.scene.origin(), gallery::text(self.scene.origin())?).ok()?;
        let mut moved = InlineTable::new();
        for name in self.sliders.iter().map(|slider| &slider.name) {
            let written = |scene: &Scene| scene.document.get("variables")?.get(name)?.get("value")?.as_value().cloned();
            let (now, before) = written(self.scene).zip(written(&rebuilt))?;
            if now.to_string() != before.to_string() {
                rebuilt.apply(&Edit::set(format!("variables.{name}"), now.clone())).ok()?;
                moved.insert(name, now.decorated(" ", ""));
            }
        }
        moved.fmt();
        (rebuilt.to_string() == self.scene.to_string()).then_some(moved)
    }
}
