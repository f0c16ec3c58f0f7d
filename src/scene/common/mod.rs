//! The keys that scenes share, whatever their solver.

pub mod claim;
pub mod grid;
pub mod measure;
pub mod probe;
pub mod theory;
pub mod time;
pub mod view;

use glam::UVec3;

use super::schema::{ANY_UNIT, Arity, Choice, Handle, Icon, Kind, Param, Schema, Section, Tool, Word, words};
use super::settings::{Settings, Table, Value};

/// A key that changes only what is shown or recorded, as nearly all of these do.
const fn shown(key: &'static str, label: &'static str, kind: Kind, help: &'static str) -> Param {
    Param::new(key, label, kind, help).display()
}

pub const TITLE: Param = shown("title", "Title", Kind::Text, "Shown above the picture and in the gallery.");
pub const NOTE: Param = shown("note", "Note", Kind::Text, "What to watch for, and what to try.");
pub const EQUATION: Param = shown("equation", "Equation", Kind::Text, "The governing equation, in TeX.");
pub const COURSE: Param = shown("course", "Course", Kind::Text, "The gallery's shelf, such as `optics`.");
pub const TAGS: Param =
    shown("tags", "Tags", Kind::Text, "Words that the gallery's search finds it by.").arity(Arity::Any);
pub const EXERCISE: Param = shown(
    "exercise",
    "Exercise",
    Kind::Flag,
    "The window then changes only the sliders, the view, probes, meters and annotations, and shows no settings.",
);
/// The keys above the first table, besides `format` and `solver`.
pub const HEADING: &[Param] = &[TITLE, NOTE, EQUATION, COURSE, TAGS, EXERCISE];

pub const SECTIONS: &[Section] =
    &[time::SECTION, view::SECTION, probe::SECTION, measure::SECTION, theory::SECTION, super::annotation::SECTION];

/// The name of a list's entry.
pub const NAME: Param = shown("name", "Name", Kind::Text, "Names the entry on screen and in `--set`.");

pub use super::annotation::HIDDEN;

impl Schema {
    pub fn all_sections(&self) -> impl Iterator<Item = &'static Section> {
        self.sections.iter().chain(SECTIONS)
    }
}

impl Settings {
    /// For a scene that gives no cells of its own.
    pub fn set_cells(&mut self, cells: UVec3) {
        let counts = (0..self.axes).map(|axis| Value::Number(cells[axis].into())).collect();
        let tables = self.sections.iter_mut().filter(|(section, _)| section.key == "grid");
        let mut slots = tables.flat_map(|(_, tables)| tables).flat_map(|table| &mut table.slots);
        if let Some(slot) = slots.find(|slot| slot.param.key == grid::CELLS.key) {
            slot.value = Some(Value::List(counts));
        }
    }

    pub fn title(&self) -> Option<&str> {
        self.heading.text(&TITLE).ok().filter(|title| !title.trim().is_empty())
    }
}
