//! Files that appear whole or not at all.

use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// A file being written under a temporary name. Dropping it leaves nothing behind.
pub struct Draft {
    path: PathBuf,
    pub writer: BufWriter<NamedTempFile>,
}

impl Draft {
    /// Creates the folder too, if need be.
    pub fn new(path: &Path) -> Result<Self> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let create = |path: &Path| std::fs::File::create_new(path);
        let file = std::fs::create_dir_all(folder)
            .and_then(|()| tempfile::Builder::new().prefix(".draft").make_in(folder, create));
        let file =
            file.map_err(|error| Error::input(format!("cannot be written: {}", error.kind())).in_file(path.display()))?;
        Ok(Self { path: path.to_owned(), writer: BufWriter::new(file) })
    }

    /// Puts the file in place, replacing any other.
    pub fn finish(self) -> Result<()> {
        let file = self.writer.into_inner().map_err(|error| write_error(&self.path, error.into_error()))?;
        file.as_file().sync_all().map_err(|error| write_error(&self.path, error))?;
        file.persist(&self.path).map(drop).map_err(|error| write_error(&self.path, error.error))
    }
}

pub fn write_error(path: &Path, error: impl std::fmt::Display) -> Error {
    Error::failure(format!("could not be written: {error}")).in_file(path.display())
}

pub fn write(path: &Path, fill: impl FnOnce(&mut BufWriter<NamedTempFile>) -> io::Result<()>) -> Result<()> {
    let mut draft = Draft::new(path)?;
    fill(&mut draft.writer).map_err(|error| write_error(path, error))?;
    draft.finish()
}
