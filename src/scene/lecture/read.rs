//! Reads a lecture's TOML, refusing what does not fit with the key and the cause.

use std::path::Path;

use toml_edit::TableLike;

use super::{Cue, Lecture, Question, Subject};
use crate::error::{Error, Result};
use crate::formula::Scope;
use crate::scene::read::Reader;
use crate::scene::toml::{check_keys, find, list};
use crate::scene::{Arity, Edit, Kind, Param, Scene, Table, gallery};

/// The version of the lecture format that this build reads and writes.
pub const FORMAT: i64 = 1;
const MOST_CUES: usize = 500;

/// No panel shows a lecture's keys, so they need no label or help.
const fn key(key: &'static str, kind: Kind) -> Param {
    Param::new(key, key, kind, "")
}

const VERSION: Param = key("format", Kind::Number).at_least(1.0);
const TITLE: Param = key("title", Kind::Text);
const SUMMARY: Param = key("summary", Kind::Text);
const SCENE: Param = key("scene", Kind::Text);
const SCENE_TEXT: Param = key("scene_text", Kind::Text);
const LAB: Param = key("lab", Kind::Text);
const CAPTION: Param = key("caption", Kind::Text);
const QUESTION: Param = key("question", Kind::Text);
const ANSWER: Param = key("answer", Kind::Text);
const VIEW: Param = key("view", Kind::Text);
const STOP: Param = key("stop", Kind::Number).at_least(0.0);
const SPEED: Param = key("speed", Kind::Number).range(1.0 / 32.0, 32.0).default("1");
const ZOOM: Param = key("zoom", Kind::Number).range(1.0, 1e5).default("1");
const FOCUS: Param = key("focus", Kind::Number).arity(Arity::Exactly(2)).range(0.0, 1.0).default("0.5");
const TIMING: Param = key("timing", Kind::Flag);
const CUE: &[Param] =
    &[SCENE, SCENE_TEXT, LAB, TITLE, CAPTION, QUESTION, ANSWER, STOP, VIEW, SPEED, ZOOM, FOCUS, TIMING];

impl Lecture {
    pub(super) fn read(file: Scene) -> Result<Self> {
        let origin = file.origin().to_owned();
        read(file).map_err(|error| error.in_file(origin))
    }
}

fn read(file: Scene) -> Result<Lecture> {
    let root = file.document.as_table();
    let reader = Reader { scope: &Scope::default(), axes: 2 };
    let heading = reader.slots(root, "", &[VERSION, TITLE, SUMMARY])?;
    match heading.number(&VERSION) {
        Ok(format) if format == FORMAT as f64 => {}
        Ok(format) => return Err(Error::at("format", format!("{format} is newer than {FORMAT}; update Fieldscope"))),
        _ => return Err(Error::at("format", format!("missing; a lecture starts with the line: format = {FORMAT}"))),
    }
    check_keys(root, "", &["format", "title", "summary", "cue"])?;
    let tables = list(root, "cue", MOST_CUES)?;
    if tables.is_empty() {
        return Err(Error::at("cue", "is a list: start each entry with [[cue]]"));
    }
    let known: Vec<_> = CUE.iter().map(|param| param.key).chain(["set", "compare"]).collect();
    let mut cues: Vec<Cue> = Vec::new();
    for (number, written) in (1..).zip(tables) {
        let path = format!("cue.{number}");
        check_keys(written, &path, &known)?;
        let keys = reader.slots(written, &path, CUE)?;
        cues.push(read_cue(&keys, read_subject(&keys, written, &file, cues.last())?)?);
    }
    let title = text(&heading, &TITLE).unwrap_or_else(|| file.stem());
    Ok(Lecture { title, summary: text(&heading, &SUMMARY).unwrap_or_default(), cues, file })
}

fn text(keys: &Table, param: &Param) -> Option<String> {
    keys.text(param).ok().map(|text| text.trim().replace("\r\n", "\n"))
}

fn read_cue(keys: &Table, subject: Subject) -> Result<Cue> {
    if keys.has(&ANSWER) && !keys.has(&QUESTION) {
        return Err(keys.error(&ANSWER, "needs a question"));
    }
    let answer = text(keys, &ANSWER).unwrap_or_default();
    Ok(Cue {
        subject,
        title: text(keys, &TITLE),
        caption: text(keys, &CAPTION).unwrap_or_default(),
        question: text(keys, &QUESTION).map(|text| Question { text, answer }),
        stop: keys.number(&STOP).ok(),
        view: text(keys, &VIEW),
        speed: keys.number(&SPEED)?,
        zoom: keys.number(&ZOOM)?,
        focus: keys.vector(&FOCUS)?.truncate(),
        timing: keys.flag(&TIMING),
    })
}

fn read_subject(keys: &Table, written: &dyn TableLike, file: &Scene, previous: Option<&Cue>) -> Result<Subject> {
    let folder = Path::new(file.origin()).parent().unwrap_or(Path::new(""));
    let opened = match [SCENE, SCENE_TEXT, LAB].map(|param| text(keys, &param)) {
        [None, None, Some(experiment)] => return Ok(Subject::Lab(experiment.to_lowercase())),
        [Some(name), None, None] if gallery::text(&name).is_some() => Scene::open(name),
        // A misspelt gallery name is told the nearest one.
        [Some(name), None, None] if !folder.join(&name).exists() && !name.contains(['.', '/']) => Scene::open(name),
        [Some(path), None, None] => Scene::open(folder.join(path)),
        // Named as if it lay beside the lecture, so that paths in it start from there.
        [None, Some(text), None] => {
            let name = format!("{} {}", file.stem(), keys.path.replace('.', " "));
            Scene::parse(&folder.join(name).to_string_lossy(), &text)
        }
        [None, None, None] => match previous.map(|cue| &cue.subject) {
            Some(Subject::Scene { scene, .. }) => Ok(Scene::clone(scene)),
            _ => return Err(keys.error(&SCENE, "missing, and there is no scene before it to carry on with")),
        },
        _ => return Err(keys.error(&SCENE, "give only one of scene, scene_text and lab")),
    };
    let mut scene = opened.map_err(|error| keys.error(&SCENE, error))?;
    for edit in edits(keys, written, "set")? {
        scene.apply(&edit).map_err(|error| Error::at(keys.key("set"), error))?;
    }
    let continues = !keys.has(&SCENE) && !keys.has(&SCENE_TEXT);
    Ok(Subject::Scene { scene: Box::new(scene), continues, compare: edits(keys, written, "compare")? })
}

/// A table of settings, each as `--set` takes it. Dotted keys may be in quotes or not.
fn edits(keys: &Table, written: &dyn TableLike, key: &str) -> Result<Vec<Edit>> {
    let Some(item) = find(written, key) else { return Ok(Vec::new()) };
    let table = item.as_table_like().ok_or_else(|| Error::at(keys.key(key), "expected a table, as in { gap = 4 }"))?;
    Ok(flatten(table, ""))
}

fn flatten(table: &dyn TableLike, prefix: &str) -> Vec<Edit> {
    // `"object.+" = { … }` adds a whole entry.
    let edits = table.iter().flat_map(|(key, item)| match item.as_table_like().filter(|_| !key.ends_with('+')) {
        Some(inner) => flatten(inner, &format!("{prefix}{key}.")),
        None => item.clone().into_value().into_iter().map(|value| Edit::set(format!("{prefix}{key}"), value)).collect(),
    });
    edits.collect()
}
