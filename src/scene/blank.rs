//! The scenes to start from when building one by hand: every file in `assets/blank`.

use include_dir::{Dir, include_dir};

use super::Scene;
use super::gallery::{names_in, text_in};

static SCENES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/blank");

/// Each with its title, in the order of their names. Their origins start with `new-`.
pub fn all() -> Vec<(String, Scene)> {
    let read = |name| {
        let scene = Scene::parse(&format!("new-{name}"), text_in(&SCENES, name)?).ok()?;
        Some((scene.document.get("title")?.as_str()?.to_owned(), scene))
    };
    names_in(&SCENES).into_iter().filter_map(read).collect()
}
