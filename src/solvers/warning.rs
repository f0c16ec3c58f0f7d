//! What a solver has to say about a scene, and the edits that it offers.

use crate::scene::Edit;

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
