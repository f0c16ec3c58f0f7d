//! What is remembered from one start to the next, in a small TOML file that may be edited.

use std::io::Write;
use std::path::{Path, PathBuf};

use toml_edit::{Array, DocumentMut, Item, value};

use crate::error::{Error, Result};

const MOST_RECENT: usize = 10;

pub struct Preferences {
    pub is_dark: bool,
    pub rewind_megabytes: u32,
    /// Where exports go, once that has been chosen.
    pub folder: Option<PathBuf>,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    path: PathBuf,
    /// The file as read, so that saving keeps its comments and what a later version added.
    document: DocumentMut,
}

impl Preferences {
    pub fn new(path: PathBuf) -> Self {
        Self {
            is_dark: true,
            rewind_megabytes: 512,
            folder: None,
            recent: Vec::new(),
            path,
            document: DocumentMut::new(),
        }
    }

    /// With no file, or a damaged one, the defaults stay.
    pub fn load(&mut self) -> Result<()> {
        let Ok(text) = std::fs::read_to_string(&self.path) else { return Ok(()) };
        self.document = text.parse().map_err(|error: toml_edit::TomlError| {
            Error::input(format!("{}; the defaults are used instead", error.message().trim()))
                .in_file(self.path.display())
        })?;
        let get = |key: &str| self.document.get(key);
        self.is_dark = !get("theme").and_then(Item::as_str).is_some_and(|theme| theme.eq_ignore_ascii_case("light"));
        let megabytes = get("rewind_megabytes").and_then(Item::as_integer).and_then(|number| number.try_into().ok());
        self.rewind_megabytes = megabytes.unwrap_or(self.rewind_megabytes);
        // It may have been on a stick that is no longer plugged in.
        self.folder = get("folder").and_then(Item::as_str).map(PathBuf::from).filter(|folder| folder.is_dir());
        let recent = get("recent").and_then(Item::as_array).into_iter().flatten();
        self.recent = recent.filter_map(|path| path.as_str().map(PathBuf::from)).take(MOST_RECENT).collect();
        Ok(())
    }

    pub fn save(&mut self) -> Result<()> {
        self.document["theme"] = value(if self.is_dark { "dark" } else { "light" });
        self.document["rewind_megabytes"] = value(i64::from(self.rewind_megabytes));
        if let Some(folder) = self.folder.as_deref().and_then(Path::to_str) {
            self.document["folder"] = value(folder);
        }
        self.document["recent"] = value(self.recent.iter().filter_map(|path| path.to_str()).collect::<Array>());
        crate::files::write(&self.path, |file| write!(file, "{}", self.document))
    }

    pub fn note_recent(&mut self, path: &Path) -> Result<()> {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        self.recent.retain(|known| *known != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
        self.save()
    }

    pub fn rewind_bytes(&self) -> u64 {
        1_000_000 * u64::from(self.rewind_megabytes)
    }
}
