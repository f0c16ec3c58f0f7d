//! The system's dialogs for opening and saving. Each is waited for in the background, so the picture keeps moving.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rfd::{AsyncFileDialog, FileHandle};

use crate::error::{Error, Result};
use crate::scene::lecture::BUNDLE_EXTENSION;
use crate::session::{Command, Job, Session, Storage};

/// With no dialog to show, rfd answers as if cancelled, but sooner than a person could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

const PICTURES: [&str; 3] = ["png", "jpg", "jpeg"];

#[derive(Default)]
pub struct FileDialogs {
    /// The window that they belong to, and stay in front of.
    pub parent: Option<Arc<winit::window::Window>>,
    open: Option<Job<Option<Command>>>,
}

impl FileDialogs {
    /// Passes on what a closed dialog has to say, and any file dropped on the window.
    /// While a lecture `is_being_edited`, a picture is taken for a slide's.
    pub fn keep_up(&mut self, context: &egui::Context, session: &mut Session, is_being_edited: bool) {
        if let Some(answer) = Job::take(&mut self.open) {
            session.report(answer.map(|command| command.into_iter().for_each(|command| session.send(command))));
        }
        if let Some(path) = context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            let is_picture = is_being_edited && PICTURES.iter().any(|own| extension == *own);
            session.send(if is_picture { Command::Illustrate(path) } else { Command::Open(path) });
        }
    }

    fn dialog(&self) -> AsyncFileDialog {
        self.parent.iter().fold(AsyncFileDialog::new(), |dialog, window| dialog.set_parent(&**window))
    }

    /// `without` stands in for the answer on a desktop that has no dialog.
    fn ask<Answer: Future<Output = Option<FileHandle>> + Send + 'static>(
        &mut self,
        session: &Session,
        show: impl FnOnce() -> Answer,
        command: fn(PathBuf) -> Command,
        without: impl FnOnce(&dyn Storage) -> Result<PathBuf> + Send + 'static,
    ) {
        self.open.get_or_insert_with(|| {
            let asked = Instant::now();
            let answer = show();
            Job::start(&*session.host, move |storage| match pollster::block_on(answer) {
                None if asked.elapsed() < QUICKEST_CANCEL => without(storage).map(command).map(Some),
                file => Ok(file.map(|file| command(file.path().to_owned()))),
            })
        });
    }

    pub fn ask_to_open(&mut self, session: &Session) {
        let dialog = self
            .dialog()
            .add_filter("Scenes, lectures, snapshots and figures", &["toml", BUNDLE_EXTENSION, "npz", "png"]);
        self.pick(session, dialog, Command::Open);
    }

    pub fn ask_for_picture(&mut self, session: &Session) {
        self.pick(session, self.dialog().add_filter("Pictures", &PICTURES), Command::Illustrate);
    }

    pub fn ask_to_borrow(&mut self, session: &Session) {
        self.pick(session, self.dialog().add_filter("Lectures", &["toml", BUNDLE_EXTENSION]), Command::Borrow);
    }

    fn pick(&mut self, session: &Session, dialog: AsyncFileDialog, command: fn(PathBuf) -> Command) {
        let lack = Error::failure("This desktop has no file dialog. Drop the file on the window, or install zenity.");
        self.ask(session, || dialog.pick_file(), command, |_| Err(lack));
    }

    /// Offers the scene's own file, if it has one.
    pub fn ask_to_save(&mut self, session: &Session) {
        let stem = session.simulation().scene().stem();
        let folder = session.preferences.folder().to_owned();
        let offered = session.own_file().and_then(|path| std::path::absolute(path).ok());
        let offered = offered.unwrap_or_else(|| folder.join(format!("{stem}.toml")));
        let mut dialog = self.dialog().add_filter("Scenes", &["toml"]);
        if let Some(parent) = offered.parent().filter(|parent| parent.is_dir()) {
            dialog = dialog.set_directory(parent);
        }
        let dialog = dialog.set_file_name(offered.file_name().unwrap_or_default().to_string_lossy());
        self.ask(session, || dialog.save_file(), Command::SaveScene, move |storage| Ok(storage.unused(&folder, &stem)));
    }

    pub fn ask_for_folder(&mut self, session: &Session) {
        let folder = session.preferences.folder();
        let lack = Error::failure(format!(
            "This desktop has no file dialog, so exports go to {}. Installing zenity brings one.",
            folder.display()
        ));
        let dialog = self.dialog().set_directory(folder);
        self.ask(session, || dialog.pick_folder(), Command::PreferFolder, |_| Err(lack));
    }
}
