//! A lecture as one file: a ZIP of its text, with every scene written into it, and the files that it reads.

use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::Lecture;
use super::change::Change;
use crate::error::{Error, Result};
use crate::files;
use crate::scene::{Attachments, Scene};

pub const BUNDLE_EXTENSION: &str = "lecture";
const TEXT: &str = "lecture.toml";
const MOST_BYTES: u64 = 1 << 30;

pub fn is_bundle(path: &Path) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(BUNDLE_EXTENSION))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("is not a whole lecture file: {cause}"))
}

/// They are written to the disk when the lecture is edited, so none may name another folder or be a program.
fn is_plain(name: &str) -> bool {
    let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
    ["png", "jpg", "npy"].contains(&extension) && stem.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

pub(super) fn open(path: &Path) -> Result<Scene> {
    let file = File::open(path).map_err(Error::unreadable)?;
    let mut zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    let mut attachments = Attachments::new();
    let mut room = MOST_BYTES;
    for index in 0..zip.len() {
        let entry = zip.by_index(index).map_err(damaged)?;
        let name = entry.name().map_err(damaged)?.into_owned();
        let size = entry.size();
        room =
            room.checked_sub(size).ok_or_else(|| Error::input("is too large: a lecture file holds 1 GiB at most"))?;
        if name != TEXT && !is_plain(&name) {
            return Err(damaged(format!("\"{name}\" does not belong in it")));
        }
        let mut bytes = Vec::new();
        entry.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
        attachments.insert(name, bytes.into());
    }
    let text = attachments.remove(TEXT).ok_or_else(|| damaged(format!("it has no {TEXT}")))?;
    let text = str::from_utf8(&text).map_err(damaged)?;
    Ok(Scene { attachments, ..Scene::parse(&path.to_string_lossy(), text)? })
}

impl Lecture {
    pub fn save_bundle(&self, path: &Path) -> Result<()> {
        let (whole, _) = self.changed(&Change::Gather, self.origin().as_ref())?;
        let text = whole.to_string();
        let attached = whole.file.attachments.iter().filter(|(name, _)| text.contains(name.as_str()));
        let entries =
            [(TEXT, text.as_bytes())].into_iter().chain(attached.map(|(name, bytes)| (&name[..], &bytes[..])));
        files::write(path, |file| {
            let mut zip = ZipWriter::new(file);
            for (name, bytes) in entries {
                zip.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
                zip.write_all(bytes)?;
            }
            Ok(zip.finish().map(drop)?)
        })
    }
}
