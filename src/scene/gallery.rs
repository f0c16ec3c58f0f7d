//! The scenes built into the binary: every file in `assets/scenes`.

use include_dir::{Dir, include_dir};

static SCENES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/scenes");

/// The scene that opens when none is named.
pub const OPENING: &str = "double-slit";

/// All names, in alphabetical order.
pub fn names() -> Vec<&'static str> {
    let mut names: Vec<_> = SCENES.files().filter_map(|file| file.path().to_str()?.strip_suffix(".toml")).collect();
    names.sort_unstable();
    names
}

pub fn text(name: &str) -> Option<&'static str> {
    SCENES.get_file(format!("{}.toml", name.to_lowercase()))?.contents_utf8()
}
