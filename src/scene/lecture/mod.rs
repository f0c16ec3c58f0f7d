//! Lectures: a TOML file of cues, each a scene with its settings, its view and its words.

mod read;
#[cfg(test)]
mod tests;
mod write;

use std::path::Path;

use glam::DVec2;
use include_dir::{Dir, include_dir};

use super::gallery::{self, names_in, text_in};
use super::toml::find;
use super::{Edit, Scene};
use crate::error::Result;
pub use write::NewCue;

static LECTURES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/lectures");

#[derive(Clone, Debug)]
pub struct Lecture {
    /// The text as typed, and where it came from. It is read like a scene's, but is none.
    file: Scene,
    pub title: String,
    pub summary: String,
    /// At least one.
    pub cues: Vec<Cue>,
}

#[derive(Clone, Debug)]
pub struct Cue {
    pub subject: Subject,
    pub title: Option<String>,
    pub caption: String,
    pub question: Option<Question>,
    /// The simulated time after which the cue pauses, counted from its start.
    pub stop: Option<f64>,
    pub view: Option<String>,
    /// A multiple of the scene's natural speed.
    pub speed: f64,
    pub zoom: f64,
    /// The point to zoom in on, as shares of the picture's width and height from its lower left corner.
    pub focus: DVec2,
    /// Whether the timing panel is open.
    pub timing: bool,
}

#[derive(Clone, Debug)]
pub enum Subject {
    Scene {
        /// With the cue's settings made.
        scene: Box<Scene>,
        /// Whether it is the previous cue's run, changed as it goes.
        continues: bool,
        /// Further settings, for a second run beside the first.
        compare: Vec<Edit>,
    },
    /// One of the lab's experiments, by name.
    Lab(String),
}

#[derive(Clone, Debug)]
pub struct Question {
    pub text: String,
    pub answer: String,
}

/// What a name on the command line, or a file, turns out to hold.
pub enum Document {
    Scene(Scene),
    Lecture(Lecture),
}

impl Document {
    /// The gallery's scenes, and then its lectures.
    pub fn built_in_names() -> Vec<&'static str> {
        [gallery::names(), names_in(&LECTURES)].concat()
    }

    /// Opens a built-in lecture or scene by name, or else a file of either kind.
    pub fn open(name: &Path) -> Result<Self> {
        let file = match text_in(&LECTURES, &name.to_string_lossy()) {
            Some(text) => Scene::parse(&name.to_string_lossy().to_lowercase(), text)?,
            None => Scene::open_among(name, &Self::built_in_names())?,
        };
        let root = file.document.as_table();
        match find(root, "cue").is_some() && find(root, "solver").is_none() {
            true => Lecture::read(file).map(Self::Lecture),
            false => Ok(Self::Scene(file)),
        }
    }
}

impl Lecture {
    pub fn parse(origin: &str, text: &str) -> Result<Self> {
        Self::read(Scene::parse(origin, text)?)
    }

    /// Every lecture built into the binary, by name.
    pub fn built_in() -> Result<Vec<Self>> {
        let read = |name| Self::parse(name, text_in(&LECTURES, name).unwrap_or_default());
        names_in(&LECTURES).into_iter().map(read).collect()
    }

    /// The built-in name, or the path.
    pub fn origin(&self) -> &str {
        self.file.origin()
    }

    pub fn is_built_in(&self) -> bool {
        text_in(&LECTURES, self.origin()).is_some()
    }
}

impl std::fmt::Display for Lecture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.file.fmt(f)
    }
}
