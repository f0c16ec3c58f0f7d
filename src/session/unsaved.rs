//! Scenes that were built on and then left unsaved. They are put by, since a question would hold up a class.

use std::path::{Path, PathBuf};

use super::Session;
use super::host::Storage;
use crate::files::plain_name;
use crate::scene::Edit;

const MOST_KEPT: usize = 20;

pub struct Unsaved {
    folder: PathBuf,
    /// The latest first.
    pub files: Vec<PathBuf>,
    /// Whether the running scene has work in it that no file holds.
    pub(super) has_work: bool,
}

impl Unsaved {
    pub(super) fn new(folder: PathBuf, storage: &dyn Storage) -> Self {
        Self { files: scenes_in(&folder, storage), folder, has_work: false }
    }

    /// Moving a slider or changing the view is play, not work.
    pub(super) fn note(&mut self, edits: &[Edit]) {
        let is_play = |edit: &Edit| match edit.key.split_once('.') {
            Some(("variables", name)) => {
                !name.contains('.') && edit.value.as_ref().is_some_and(|value| !value.is_inline_table())
            }
            Some((section, _)) => section == "view",
            None => false,
        };
        self.has_work |= !edits.iter().all(is_play);
    }

    pub(super) fn holds(&self, path: &Path) -> bool {
        path.starts_with(&self.folder)
    }
}

fn scenes_in(folder: &Path, storage: &dyn Storage) -> Vec<PathBuf> {
    let mut files = storage.list(folder).unwrap_or_default();
    files.retain(|path| path.extension().is_some_and(|found| found == "toml"));
    files.sort_by_cached_key(|path| std::cmp::Reverse(storage.stamp(path)));
    files
}

impl Session {
    /// Call before the running scene is replaced, or the session ends.
    pub(super) fn keep_unsaved_work(&mut self) {
        if !std::mem::take(&mut self.unsaved.has_work) {
            return;
        }
        let title = self.simulation().setup().title();
        let name = Some(plain_name(&title)).filter(|name| !name.is_empty()).unwrap_or_else(|| "scene".to_owned());
        let folder = self.unsaved.folder.clone();
        let scene = self.simulation().scene().clone();
        let keep = move |storage: &dyn Storage| {
            let written = storage.save_scene(&storage.unused(&folder, &name), &scene);
            let mut files = scenes_in(&folder, storage);
            files.drain(MOST_KEPT.min(files.len())..).for_each(|old| _ = storage.remove(&old));
            written.map(|()| files)
        };
        self.after_trying(keep, move |session, kept| {
            let is_in_class = session.frame.is_projecting || session.presentation.is_some();
            let fate = match kept.map(|files| session.unsaved.files = files) {
                Ok(()) if is_in_class => return,
                Ok(()) => "are kept under File, Left unsaved.".to_owned(),
                Err(error) => format!("could not be kept: {error}"),
            };
            session.notices.announce(format!("Your changes to “{title}” {fate}"));
        });
    }
}
