//! Files that appear whole or not at all.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// The temporary names in use, for when the process must end without dropping them.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the process at once, leaving no draft behind.
pub fn abandon_drafts_and_exit(status: i32) -> ! {
    // Held to the end, so that no other thread starts a new one.
    let drafts = unfinished();
    drafts.iter().for_each(|draft| _ = std::fs::remove_file(draft));
    std::process::exit(status)
}

/// A file being written under a temporary name. Dropping it leaves nothing behind.
pub struct Draft {
    path: PathBuf,
    pub writer: BufWriter<NamedTempFile>,
    temporary: Listed,
}

struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        unfinished().retain(|draft| *draft != self.0);
    }
}

impl Draft {
    /// Creates the folder too, if need be.
    pub fn new(path: &Path) -> Result<Self> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let (create, mut drafts) = (|path: &Path| std::fs::File::create_new(path), unfinished());
        let file = std::fs::create_dir_all(folder)
            .and_then(|()| tempfile::Builder::new().prefix(".draft").make_in(folder, create))
            .map_err(|error| match error.kind() {
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => write_error(path, error),
                _ => Error::input(format!("cannot be written: {}", cause(&error))).in_file(path.display()),
            })?;
        drafts.push(file.path().to_owned());
        Ok(Self { path: path.to_owned(), temporary: Listed(file.path().to_owned()), writer: BufWriter::new(file) })
    }

    /// For another program to write to.
    pub fn temporary_path(&self) -> &Path {
        &self.temporary.0
    }

    /// Puts the file in place, replacing any other.
    pub fn finish(self) -> Result<()> {
        let path = self.path.clone();
        self.finish_as(&path)
    }

    /// The same, under another name in its folder.
    pub fn finish_as(mut self, path: &Path) -> Result<()> {
        let failed = |error| write_error(path, error);
        self.writer.flush().map_err(failed)?;
        let (file, _) = self.writer.into_parts();
        file.as_file().sync_all().map_err(failed)?;
        file.persist(path).map(drop).map_err(|error| failed(error.error))
    }
}

/// In plain words, and without the draft's name.
fn cause(error: &io::Error) -> String {
    use io::ErrorKind::*;
    match error.kind() {
        StorageFull | QuotaExceeded => "the disk is full".to_owned(),
        PermissionDenied | ReadOnlyFilesystem => "the folder is read-only".to_owned(),
        FileTooLarge => "this disk takes no file so large".to_owned(),
        AlreadyExists | NotADirectory => "a file stands where its folder should".to_owned(),
        NotFound => "its folder is not there".to_owned(),
        _ => error.to_string(),
    }
}

pub fn write_error(path: &Path, error: io::Error) -> Error {
    Error::failure(format!("could not be written: {}", cause(&error))).in_file(path.display())
}

pub fn write(path: &Path, fill: impl FnOnce(&mut BufWriter<NamedTempFile>) -> io::Result<()>) -> Result<()> {
    let mut draft = Draft::new(path)?;
    fill(&mut draft.writer).map_err(|error| write_error(path, error))?;
    draft.finish()
}

/// A path in `folder`, less its extension, that is free with each of `extensions`. An empty one stands for a folder.
pub fn unused(folder: &Path, stem: &str, extensions: &[&str]) -> PathBuf {
    let numbered = (2..).map(|number| format!("{stem}-{number}"));
    let mut paths = [stem.to_owned()].into_iter().chain(numbered).map(|name| folder.join(name));
    paths
        .find(|path| extensions.iter().all(|extension| !path.with_added_extension(extension).exists()))
        .unwrap_or_default()
}

/// Any text as part of a file's name, on any system.
pub fn plain_name(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").chars().take(48).collect()
}
