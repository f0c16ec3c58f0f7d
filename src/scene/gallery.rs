//! The scenes built into the binary: every file in `assets/scenes`.

use include_dir::{Dir, include_dir};

static SCENES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/scenes");

/// The scene that opens when none is named.
pub const OPENING: &str = "double-slit";

pub fn names() -> Vec<&'static str> {
    names_in(&SCENES)
}

pub fn text(name: &str) -> Option<&'static str> {
    text_in(&SCENES, name)
}

/// The names of a built-in folder's TOML files, in alphabetical order.
pub fn names_in(folder: &Dir<'static>) -> Vec<&'static str> {
    let mut names: Vec<_> = folder.files().filter_map(|file| file.path().to_str()?.strip_suffix(".toml")).collect();
    names.sort_unstable();
    names
}

pub fn text_in(folder: &Dir<'static>, name: &str) -> Option<&'static str> {
    folder.get_file(format!("{}.toml", name.to_lowercase()))?.contents_utf8()
}
