//! Opening scenes, lectures and snapshots, and opening them again when their files are edited.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::{App, Page};
use crate::error::Result;
use crate::scene::lecture::Document;
use crate::scene::{Scene, gallery};
use crate::simulation::{Rewind, Simulation};
use crate::snapshot::Snapshot;

const BETWEEN_LOOKS: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Watched {
    scene: Option<File>,
    pub lecture: Option<File>,
    last_look: Option<Instant>,
}

pub struct File {
    path: PathBuf,
    /// Its time and length when last read.
    stamp: (SystemTime, u64),
}

impl File {
    pub fn watch(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
        Some(Self { path: path.to_owned(), stamp: (metadata.modified().ok()?, metadata.len()) })
    }

    /// Its path, once after each edit. An editor may remove or empty it for a moment while saving.
    fn edited(&mut self) -> Option<PathBuf> {
        *self = Self::watch(&self.path).filter(|now| now.stamp != self.stamp && now.stamp.1 > 0)?;
        Some(self.path.clone())
    }
}

impl App {
    pub(super) fn open(&mut self, path: &Path) -> Result<()> {
        if Snapshot::is_named_by(path) {
            self.take_over(Simulation::resume(self.simulation.gpu(), &Snapshot::open(path)?)?);
        } else {
            match Document::open(path)? {
                Document::Scene(scene) => self.start(scene)?,
                Document::Lecture(lecture) => return self.present(lecture),
            }
        }
        self.note_scene_file();
        Ok(())
    }

    pub(super) fn start(&mut self, scene: Scene) -> Result<()> {
        self.take_over(Simulation::on_any_grid(self.simulation.gpu(), scene)?);
        Ok(())
    }

    /// Puts another run on the stage. A lecture stays open, to be come back to.
    pub(super) fn take_over(&mut self, simulation: Simulation) {
        self.keep_unsaved_work();
        (self.simulation, self.page, self.fork, self.watched.scene) = (simulation, Page::Stage, None, None);
        (self.viewpoint, self.transport, self.tools, self.undo, self.coarser) = Default::default();
        self.rewind = Rewind::new(self.preferences.rewind_bytes());
        self.presentation.iter_mut().for_each(|presentation| presentation.is_on_stage = false);
        self.recovery.forget_state();
        self.measurements.1.clear();
        self.objection = None;
        self.notices.clear_error();
    }

    /// If the running scene came from a file, watches that and lists it as recent.
    pub(super) fn note_scene_file(&mut self) {
        let origin = self.simulation.scene().origin().to_owned();
        if gallery::text(&origin).is_none() {
            self.watch_scene_file(Path::new(&origin));
        }
    }

    pub(super) fn watch_scene_file(&mut self, path: &Path) {
        self.watched.scene = File::watch(path).filter(|_| !Snapshot::is_named_by(path));
        self.note_recent(path);
    }

    /// Offers the scene's own file, if it has one.
    pub(super) fn ask_to_save(&mut self, context: &egui::Context) {
        let is_own = |path: &&Path| path.extension().is_some_and(|found| found == "toml") && !self.unsaved.holds(path);
        let own = self.watched.scene.as_ref().map(|file| file.path.as_path()).filter(is_own);
        self.files.ask_to_save(context, self.simulation.scene(), own);
    }

    pub(super) fn note_saved(&mut self, path: &Path) {
        // The scene may have been changed while the dialog was open.
        let is_current = std::fs::read_to_string(path).is_ok_and(|text| text == self.simulation.scene().to_string());
        self.unsaved.has_work &= !is_current;
        self.watch_scene_file(path);
        self.notices.announce(format!("Saved the scene as {}", path.display()));
    }

    pub(super) fn note_recent(&mut self, path: &Path) {
        if path.is_file() && !self.unsaved.holds(path) {
            // The list is a convenience, and no reason to interrupt a class.
            let _ = self.preferences.note_recent(path);
        }
    }

    pub(super) fn reload_edited_files(&mut self, context: &egui::Context) -> Result<()> {
        let watched = &mut self.watched;
        if watched.scene.is_some() || watched.lecture.is_some() {
            context.request_repaint_after(BETWEEN_LOOKS);
        }
        if watched.last_look.is_some_and(|last| last.elapsed() < BETWEEN_LOOKS / 2) {
            return Ok(());
        }
        watched.last_look = Some(Instant::now());
        if let Some(path) = watched.scene.as_mut().and_then(File::edited) {
            self.change_scene(Scene::open(&path)?, vec!["an edit to the scene's file".to_owned()])?;
            self.notices.announce(format!("Reloaded {}", path.display()));
        } else if let Some(path) = watched.lecture.as_mut().and_then(File::edited)
            && let Document::Lecture(lecture) = Document::open(&path)?
        {
            self.replace_lecture(lecture)?;
        }
        Ok(())
    }
}
