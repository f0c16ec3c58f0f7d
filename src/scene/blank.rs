//! The scenes to start from when building one by hand: every file in `assets/blank`.

use include_dir::{Dir, include_dir};

use super::Scene;

static SCENES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/blank");

/// Each with its title, in the order of their names. Their origins start with `new-`.
pub fn all() -> Vec<(String, Scene)> {
    let mut files: Vec<_> = SCENES.files().collect();
    files.sort_by_key(|file| file.path());
    let read = |file: &include_dir::File<'_>| {
        let scene = Scene::parse(&format!("new-{}", file.path().file_stem()?.to_str()?), file.contents_utf8()?).ok()?;
        Some((scene.document.get("title")?.as_str()?.to_owned(), scene))
    };
    files.into_iter().filter_map(read).collect()
}
