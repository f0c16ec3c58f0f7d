//! What a solver has to say about a scene, and the edits that it offers.

use crate::scene::{Edit, Grid};

/// A doubt about a scene that still runs, in plain words and with what to do about it.
#[derive(Clone, Debug)]
pub struct Warning {
    pub text: String,
    pub remedy: Option<Button>,
}

impl From<String> for Warning {
    fn from(text: String) -> Self {
        Self { text, remedy: None }
    }
}

/// Edits that one click makes.
#[derive(Clone, Debug)]
pub struct Button {
    pub label: String,
    pub edits: Vec<Edit>,
}

impl Button {
    /// Leaves the time step to be chosen.
    pub fn freeing_step(label: &str) -> Self {
        Self { label: label.to_owned(), edits: vec![Edit::remove("time.step")] }
    }

    /// Gives each axis so many `cells`, with a time step to suit.
    pub fn refining(grid: &Grid, cells: impl Fn(usize) -> u32) -> Self {
        let cells: toml_edit::Array = (0..grid.axes).map(|axis| i64::from(cells(axis))).collect();
        let edits = vec![Edit::set("grid.cells", cells), Edit::remove("time.step")];
        Self { label: "Refine the grid".to_owned(), edits }
    }
}

pub fn called(path: &str) -> String {
    match path.split_once('.') {
        Some((list, number)) if number.parse::<u32>().is_ok() => {
            format!("{}{} {number}", list[..1].to_uppercase(), &list[1..])
        }
        Some((list, name)) => format!("The {list} \"{name}\""),
        None => path.to_owned(),
    }
}

/// The same, in the middle of a sentence.
pub fn mentioned(path: &str) -> String {
    called(path).replacen("The", "the", 1)
}
