//! Reads a lecture's TOML, refusing what does not fit with the key and the cause.

use std::path::Path;

use glam::DVec2;
use toml_edit::{Item, TableLike};

use super::{Cue, Lecture, Question, Subject};
use crate::error::{Error, Result};
use crate::formula::Scope;
use crate::scene::read::{check_keys, entries, number};
use crate::scene::{Edit, Scene, find, gallery};
use crate::text::significant;

/// The version of the lecture format that this build reads and writes.
pub const FORMAT: i64 = 1;
const MOST_CUES: usize = 500;
const CUE_KEYS: &[&str] = &[
    "scene",
    "scene_text",
    "lab",
    "set",
    "compare",
    "title",
    "caption",
    "question",
    "answer",
    "stop",
    "view",
    "speed",
    "zoom",
    "focus",
    "timing",
];

impl Lecture {
    pub(super) fn read(file: Scene) -> Result<Self> {
        let origin = file.origin().to_owned();
        read(file).map_err(|error| error.in_file(origin))
    }
}

fn read(file: Scene) -> Result<Lecture> {
    let root = Keys { table: file.document.as_table(), path: String::new() };
    match root.number("format", [1.0, f64::MAX])? {
        Some(format) if format == FORMAT as f64 => {}
        Some(format) => return Err(root.error("format", format!("{format} is newer than {FORMAT}; update Fieldscope"))),
        None => return Err(root.error("format", format!("missing; a lecture starts with the line: format = {FORMAT}"))),
    }
    check_keys(root.table, "", &["format", "title", "summary", "cue"])?;
    let tables = find(root.table, "cue").and_then(entries).filter(|tables| !tables.is_empty());
    let tables = tables.ok_or_else(|| root.error("cue", "is a list: start each entry with [[cue]]"))?;
    if tables.len() > MOST_CUES {
        return Err(root.error("cue", format!("has {} entries, and {MOST_CUES} is the most", tables.len())));
    }
    let mut cues: Vec<Cue> = Vec::new();
    for (index, table) in tables.into_iter().enumerate() {
        cues.push(read_cue(&Keys { table, path: format!("cue.{}", index + 1) }, &file, cues.last())?);
    }
    let (title, summary) = (root.text("title")?.unwrap_or_else(|| file.stem()), root.text("summary")?);
    Ok(Lecture { title, summary: summary.unwrap_or_default(), cues, file })
}

fn read_cue(keys: &Keys<'_>, file: &Scene, previous: Option<&Cue>) -> Result<Cue> {
    check_keys(keys.table, &keys.path, CUE_KEYS)?;
    let question = match (keys.text("question")?, keys.text("answer")?) {
        (Some(text), answer) => Some(Question { text, answer: answer.unwrap_or_default() }),
        (None, Some(_)) => return Err(keys.error("answer", "needs a question")),
        (None, None) => None,
    };
    let flag = |item: &Item| item.as_bool().ok_or_else(|| keys.error("timing", "expected true or false"));
    Ok(Cue {
        subject: read_subject(keys, file, previous)?,
        title: keys.text("title")?,
        caption: keys.text("caption")?.unwrap_or_default(),
        question,
        stop: keys.number("stop", [0.0, 1e18])?,
        view: keys.text("view")?,
        speed: keys.number("speed", [1.0 / 32.0, 32.0])?.unwrap_or(1.0),
        zoom: keys.number("zoom", [1.0, 1e5])?.unwrap_or(1.0),
        focus: keys.point("focus")?.unwrap_or(DVec2::splat(0.5)),
        timing: find(keys.table, "timing").map_or(Ok(false), flag)?,
    })
}

fn read_subject(keys: &Keys<'_>, file: &Scene, previous: Option<&Cue>) -> Result<Subject> {
    let folder = Path::new(file.origin()).parent().unwrap_or(Path::new(""));
    let (opened, continues) = match (keys.text("scene")?, keys.text("scene_text")?, keys.text("lab")?) {
        (None, None, Some(experiment)) => return Ok(Subject::Lab(experiment.to_lowercase())),
        (Some(name), None, None) if gallery::text(&name).is_some() => (Scene::open(name), false),
        // A misspelt gallery name is told the nearest one.
        (Some(name), None, None) if !folder.join(&name).exists() && !name.contains(['.', '/']) => {
            (Scene::open(name), false)
        }
        (Some(path), None, None) => (Scene::open(folder.join(path)), false),
        // Named as if it lay beside the lecture, so that paths in it start from there.
        (None, Some(text), None) => {
            let name = format!("{} {}", file.stem(), keys.path.replace('.', " "));
            (Scene::parse(&folder.join(name).to_string_lossy(), &text), false)
        }
        (None, None, None) => match previous.map(|cue| &cue.subject) {
            Some(Subject::Scene { scene, .. }) => (Ok(Scene::clone(scene)), true),
            _ => return Err(keys.error("scene", "missing, and there is no scene before it to carry on with")),
        },
        _ => return Err(keys.error("scene", "give only one of scene, scene_text and lab")),
    };
    let mut scene = opened.map_err(|error| keys.error("scene", error))?;
    for edit in keys.edits("set")? {
        scene.apply(&edit).map_err(|error| keys.error("set", error))?;
    }
    Ok(Subject::Scene { scene: Box::new(scene), continues, compare: keys.edits("compare")? })
}

struct Keys<'a> {
    table: &'a dyn TableLike,
    path: String,
}

impl Keys<'_> {
    fn error(&self, key: &str, cause: impl std::fmt::Display) -> Error {
        Error::at(if self.path.is_empty() { key.to_owned() } else { format!("{}.{key}", self.path) }, cause)
    }

    fn text(&self, key: &str) -> Result<Option<String>> {
        let text = |item: &Item| item.as_str().map(|text| text.trim().replace("\r\n", "\n"));
        let found =
            find(self.table, key).map(|item| text(item).ok_or_else(|| self.error(key, "expected text in quotes")));
        found.transpose()
    }

    fn within(&self, key: &str, value: &toml_edit::Value, [least, most]: [f64; 2]) -> Result<f64> {
        let value = number(value, &Scope::default()).map_err(|cause| self.error(key, cause))?;
        let [shown, least_shown, most_shown] = [value, least, most].map(|value| significant(value, 6));
        match (value < least, value > most) {
            (true, _) => Err(self.error(key, format!("must be {least_shown} or more, not {shown}"))),
            (_, true) => Err(self.error(key, format!("must be at most {most_shown}, not {shown}"))),
            _ => Ok(value),
        }
    }

    fn number(&self, key: &str, range: [f64; 2]) -> Result<Option<f64>> {
        let Some(item) = find(self.table, key) else { return Ok(None) };
        self.within(key, item.as_value().ok_or_else(|| self.error(key, "expected a number"))?, range).map(Some)
    }

    fn point(&self, key: &str) -> Result<Option<DVec2>> {
        let Some(item) = find(self.table, key) else { return Ok(None) };
        let pair = item.as_array().filter(|pair| pair.len() == 2);
        let pair = pair.ok_or_else(|| self.error(key, "expected two numbers, as in [0.5, 0.5]"))?;
        let shares = pair.iter().map(|share| self.within(key, share, [0.0, 1.0])).collect::<Result<Vec<_>>>()?;
        Ok(Some(DVec2::from_slice(&shares)))
    }

    /// A table of settings, each as `--set` takes it. Dotted keys may be in quotes or not.
    fn edits(&self, key: &str) -> Result<Vec<Edit>> {
        let Some(item) = find(self.table, key) else { return Ok(Vec::new()) };
        let table = item.as_table_like().ok_or_else(|| self.error(key, "expected a table, as in { gap = 4 }"))?;
        let mut edits = Vec::new();
        flatten(table, "", &mut edits);
        Ok(edits)
    }
}

fn flatten(table: &dyn TableLike, prefix: &str, edits: &mut Vec<Edit>) {
    for (key, item) in table.iter() {
        let key = format!("{prefix}{key}");
        // `"object.+" = { … }` adds a whole entry.
        match item.as_table_like().filter(|_| !key.ends_with('+')) {
            Some(inner) => flatten(inner, &format!("{key}."), edits),
            None => edits.extend(item.clone().into_value().ok().map(|value| Edit::set(key, value))),
        }
    }
}
