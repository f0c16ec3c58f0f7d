//! Opening and saving. Dialogs and writing run on their own threads, so the picture keeps moving.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use egui::Context;
use rfd::AsyncFileDialog;

use super::Action;
use crate::error::{Error, Result};
use crate::export::{Picture, PictureOptions};
use crate::scene::Scene;
use crate::simulation::Simulation;

/// With no dialog to show, rfd answers as if cancelled, but sooner than a person could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

type Job = JoinHandle<Option<Action>>;

pub struct Files {
    pub folder: PathBuf,
    dialog: Option<Job>,
    writing: Option<Job>,
}

/// Where snapshots go.
pub fn default_folder() -> PathBuf {
    dirs::document_dir().or_else(dirs::home_dir).unwrap_or_default().join("Fieldscope")
}

/// A path in `folder`, less its extension, that is free with each of `extensions`.
pub fn unused(folder: &Path, stem: &str, extensions: &[&str]) -> PathBuf {
    let numbered = (2..).map(|number| format!("{stem}-{number}"));
    let mut paths = [stem.to_owned()].into_iter().chain(numbered).map(|name| folder.join(name));
    paths
        .find(|path| extensions.iter().all(|extension| !path.with_added_extension(extension).exists()))
        .unwrap_or_default()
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
        Self { folder, dialog: None, writing: None }
    }

    /// What finished jobs have to say, and any file dropped on the window.
    pub fn finished(&mut self, context: &Context) -> Vec<Action> {
        let jobs =
            [&mut self.dialog, &mut self.writing].into_iter().filter_map(|job| job.take_if(|job| job.is_finished()));
        let dropped = context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        jobs.filter_map(|job| job.join().ok().flatten()).chain(dropped.map(Action::Open)).collect()
    }

    pub fn finish_writing(&mut self) {
        self.writing.take().map(JoinHandle::join);
    }

    pub fn ask_to_open(&mut self, context: &Context) {
        if self.dialog.is_some() {
            return;
        }
        let asked = Instant::now();
        let answer = AsyncFileDialog::new().add_filter("Scenes and snapshots", &["toml", "npz"]).pick_file();
        self.dialog = spawn(context, move || match pollster::block_on(answer) {
            None if asked.elapsed() < QUICKEST_CANCEL => {
                Err(Error::failure("This desktop has no file dialog. Drop the file on the window, or install zenity."))
            }
            file => Ok(file.map(|file| Action::Open(file.path().to_owned()))),
        });
    }

    pub fn ask_to_save(&mut self, context: &Context, scene: &Scene) {
        if self.dialog.is_some() {
            return;
        }
        let (asked, text, stem, folder) = (Instant::now(), scene.to_string(), scene.stem(), self.folder.clone());
        let answer =
            AsyncFileDialog::new().add_filter("Scenes", &["toml"]).set_file_name(format!("{stem}.toml")).save_file();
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

    /// Saves a picture and a snapshot of this very step, under a new name.
    pub fn capture(&mut self, context: &Context, simulation: &mut Simulation, options: PictureOptions) -> Result<()> {
        if self.writing.is_some() {
            return Err(Error::failure("The last snapshot is still being written. Try again in a moment."));
        }
        let (snapshot, picture) = (simulation.request_snapshot()?, Picture::draw(simulation, options)?);
        let stem = format!(
            "{}-step-{}",
            simulation.scene().stem().split("-step-").next().unwrap_or_default(),
            simulation.step()
        );
        let path = unused(&self.folder, &stem, &["png", "npz"]);
        self.writing = spawn(context, move || {
            picture.save(&path.with_added_extension("png"))?;
            snapshot()?.save(path.with_added_extension("npz"))?;
            Ok(Some(Action::Announce(format!("Saved {}.png and .npz", path.display()))))
        });
        Ok(())
    }
}
