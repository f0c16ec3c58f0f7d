//! Scenes that were built on and then left unsaved. They are put by, since a question would hold up a class.

use std::io::Write;
use std::path::{Path, PathBuf};

use egui::Ui;

use super::{Action, App};
use crate::error::Result;
use crate::files::{plain_name, unused};
use crate::scene::Edit;

const MOST_KEPT: usize = 20;

pub struct Unsaved {
    folder: PathBuf,
    /// Whether the running scene has work in it that no file holds.
    pub has_work: bool,
}

impl Unsaved {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, has_work: false }
    }

    /// Moving a slider or changing the view is play, not work.
    pub fn note(&mut self, edits: &[Edit]) {
        let is_play = |edit: &Edit| match edit.key.split_once('.') {
            Some(("variables", name)) => {
                !name.contains('.') && edit.value.as_ref().is_some_and(|value| !value.is_inline_table())
            }
            Some((section, _)) => section == "view",
            None => false,
        };
        self.has_work |= !edits.iter().all(is_play);
    }

    pub fn holds(&self, path: &Path) -> bool {
        path.starts_with(&self.folder)
    }

    /// The latest first.
    fn files(&self) -> Vec<PathBuf> {
        let paths = std::fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut files: Vec<_> = paths.filter(|path| path.extension().is_some_and(|found| found == "toml")).collect();
        files.sort_by_cached_key(|path| std::cmp::Reverse(path.metadata().and_then(|about| about.modified()).ok()));
        files
    }

    fn keep(&self, title: &str, text: &str) -> Result<()> {
        let name = Some(plain_name(title)).filter(|name| !name.is_empty()).unwrap_or_else(|| "scene".to_owned());
        let path = unused(&self.folder, &name, &["toml"]).with_added_extension("toml");
        crate::files::write(&path, |file| file.write_all(text.as_bytes()))?;
        self.files().iter().skip(MOST_KEPT).for_each(|old| _ = std::fs::remove_file(old));
        Ok(())
    }

    pub fn menu(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let files = self.files();
        if files.is_empty() {
            return;
        }
        ui.menu_button("Left unsaved", |ui| {
            for path in files {
                let is_chosen = ui.button(path.file_stem().unwrap_or_default().to_string_lossy()).clicked();
                actions.extend(is_chosen.then_some(Action::Open(path)));
            }
        });
    }
}

impl App {
    /// Call before the running scene is replaced, or the window closes.
    pub(super) fn keep_unsaved_work(&mut self) {
        if !std::mem::take(&mut self.unsaved.has_work) {
            return;
        }
        let title = self.simulation.setup().title();
        match self.unsaved.keep(&title, &self.simulation.scene().to_string()) {
            Ok(()) if self.is_projecting() || self.presentation.is_some() => {}
            Ok(()) => self.notices.announce(format!("Your changes to “{title}” are kept under File, Left unsaved.")),
            Err(error) => self.notices.announce(format!("Your changes to “{title}” could not be kept: {error}")),
        }
    }
}
