//! What the gallery says of one scene or lecture. It is read from the heading alone, so listing many is quick.

use std::path::Path;

use super::syllabus::{text, texts};
use crate::error::Error;
use crate::scene::common::{COURSE, EQUATION, NOTE, TAGS, TITLE};
use crate::scene::lecture::{Document, Lecture};
use crate::scene::toml::find;
use crate::scene::{Scene, gallery};

/// Any text but the name and the title may be empty.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// The built-in name or the path, which opens it.
    pub name: String,
    pub title: String,
    pub note: String,
    /// In TeX.
    pub equation: String,
    pub course: String,
    pub tags: Vec<String>,
    /// The titles of a lecture's cues.
    pub cues: Vec<String>,
    /// The built-in scene whose thumbnail stands for it.
    pub picture: Option<String>,
    pub is_lecture: bool,
    pub is_own: bool,
    /// Whether the file could not be read. The note then says why.
    pub is_damaged: bool,
}

impl Entry {
    /// `None` for a TOML file that is some other program's.
    pub fn of(document: &Document) -> Option<Self> {
        match document {
            Document::Lecture(lecture) => Some(Self::of_lecture(lecture)),
            Document::Scene(scene) => find(scene.document.as_table(), "solver").map(|_| Self::of_scene(scene)),
        }
    }

    pub fn damaged(path: &Path, cause: &Error) -> Self {
        let name = path.to_string_lossy().into_owned();
        let title = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let cause = cause.to_string();
        let note = cause.strip_prefix(&name).unwrap_or(&cause).trim_start_matches([':', ' ']).to_owned();
        Self { name, title, note, is_damaged: true, ..Self::default() }
    }

    pub(super) fn of_scene(scene: &Scene) -> Self {
        let root = scene.document.as_table();
        Self {
            name: scene.origin().to_owned(),
            title: Some(text(root, TITLE.key)).filter(|title| !title.is_empty()).unwrap_or_else(|| scene.stem()),
            note: text(root, NOTE.key),
            equation: text(root, EQUATION.key),
            course: text(root, COURSE.key),
            tags: texts(root, TAGS.key),
            picture: picture(scene),
            ..Self::default()
        }
    }

    /// It borrows the picture of its first built-in scene.
    pub(super) fn of_lecture(lecture: &Lecture) -> Self {
        let picture = lecture.cues.iter().find_map(|cue| picture(cue.scene()?));
        Self {
            name: lecture.origin().to_owned(),
            title: format!("Lecture: {}", lecture.title),
            note: lecture.summary.clone(),
            cues: lecture.cues.iter().map(|cue| cue.title.clone().unwrap_or_default()).collect(),
            picture,
            is_lecture: true,
            ..Self::default()
        }
    }

    /// The name, without a file's folders.
    pub fn short_name(&self) -> String {
        Path::new(&self.name).file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

fn picture(scene: &Scene) -> Option<String> {
    gallery::text(scene.origin()).map(|_| scene.origin().to_lowercase())
}
