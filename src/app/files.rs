//! Opening and saving. Dialogs and writing run on their own threads, so the picture keeps moving.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use egui::Context;
use rfd::AsyncFileDialog;

use super::Action;
use super::exports::Request;
use crate::error::{Error, Result};
pub use crate::files::unused;
use crate::scene::Scene;

/// With no dialog to show, rfd answers as if cancelled, but sooner than a person could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

type Job = JoinHandle<Option<Action>>;

pub struct Files {
    pub folder: PathBuf,
    dialog: Option<Job>,
}

/// Where exports go.
pub fn default_folder() -> PathBuf {
    dirs::document_dir().or_else(dirs::home_dir).unwrap_or_default().join("Fieldscope")
}

fn spawn(context: &Context, work: impl FnOnce() -> Result<Option<Action>> + Send + 'static) -> Option<Job> {
    let context = context.clone();
    Some(std::thread::spawn(move || {
        let outcome = work().unwrap_or_else(|error| Some(Action::Complain(error)));
        context.request_repaint_after_secs(0.02);
        outcome
    }))
}

impl Files {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, dialog: None }
    }

    /// What a closed dialog has to say, and any file dropped on the window.
    pub fn finished(&mut self, context: &Context) -> Vec<Action> {
        let answered = self.dialog.take_if(|job| job.is_finished()).and_then(|job| job.join().ok().flatten());
        let dropped = context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        answered.into_iter().chain(dropped.map(Action::Open)).collect()
    }

    pub fn ask_to_open(&mut self, context: &Context) {
        if self.dialog.is_some() {
            return;
        }
        let asked = Instant::now();
        let answer = AsyncFileDialog::new()
            .add_filter("Scenes, lectures, snapshots and figures", &["toml", "npz", "png"])
            .pick_file();
        self.dialog = spawn(context, move || match pollster::block_on(answer) {
            None if asked.elapsed() < QUICKEST_CANCEL => {
                Err(Error::failure("This desktop has no file dialog. Drop the file on the window, or install zenity."))
            }
            file => Ok(file.map(|file| Action::Open(file.path().to_owned()))),
        });
    }

    pub fn ask_to_save(&mut self, context: &Context, scene: &Scene, own_file: Option<&Path>) {
        if self.dialog.is_some() {
            return;
        }
        let (asked, text, stem, folder) = (Instant::now(), scene.to_string(), scene.stem(), self.folder.clone());
        let offered = own_file.and_then(|path| std::path::absolute(path).ok());
        let offered = offered.unwrap_or_else(|| folder.join(format!("{stem}.toml")));
        let mut dialog = AsyncFileDialog::new().add_filter("Scenes", &["toml"]);
        if let Some(parent) = offered.parent().filter(|parent| parent.is_dir()) {
            dialog = dialog.set_directory(parent);
        }
        let answer = dialog.set_file_name(offered.file_name().unwrap_or_default().to_string_lossy()).save_file();
        self.dialog = spawn(context, move || {
            let path = match pollster::block_on(answer) {
                Some(file) => file.path().to_owned(),
                None if asked.elapsed() < QUICKEST_CANCEL => {
                    unused(&folder, &stem, &["toml"]).with_added_extension("toml")
                }
                None => return Ok(None),
            };
            crate::files::write(&path, |file| file.write_all(text.as_bytes()))?;
            Ok(Some(Action::Saved(path)))
        });
    }

    pub fn ask_for_folder(&mut self, context: &Context) {
        if self.dialog.is_some() {
            return;
        }
        let (asked, folder) = (Instant::now(), self.folder.clone());
        let answer = AsyncFileDialog::new().set_directory(&folder).pick_folder();
        self.dialog = spawn(context, move || match pollster::block_on(answer) {
            None if asked.elapsed() < QUICKEST_CANCEL => Err(Error::failure(format!(
                "This desktop has no file dialog, so exports go to {}. Installing zenity brings one.",
                folder.display()
            ))),
            chosen => Ok(chosen.map(|chosen| Action::Export(Request::UseFolder(chosen.path().to_owned())))),
        });
    }
}
