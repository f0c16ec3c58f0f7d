//! Giving a lecture: which cue is up, and what moving to another does.

mod banner;
mod composer;

use std::path::Path;

use super::opening::File;
use super::{App, Page};
use crate::error::{Error, Result};
use crate::figure::Viewpoint;
use crate::scene::lecture::{Cue, Lecture, Subject};
use crate::simulation::Setup;
pub use composer::Composer;

pub struct Presentation {
    pub lecture: Lecture,
    pub index: usize,
    pub is_revealed: bool,
    /// False while the lecturer has left the cue for some other scene.
    pub is_on_stage: bool,
}

impl Presentation {
    pub fn cue(&self) -> &Cue {
        &self.lecture.cues[self.index]
    }
}

impl App {
    /// Opens a lecture at its first cue. A faulty cue is reported, and the others can still be given.
    pub(super) fn present(&mut self, lecture: Lecture) -> Result<()> {
        self.adopt_lecture(lecture, 0);
        self.go_to_cue(0, false)?;
        self.check_cues()
    }

    /// Makes it the open lecture, leaving the stage as it is.
    pub(super) fn adopt_lecture(&mut self, lecture: Lecture, index: usize) {
        let path = Some(Path::new(lecture.origin())).filter(|_| !lecture.is_built_in());
        self.watched.lecture = path.and_then(File::watch);
        path.into_iter().for_each(|path| self.note_recent(path));
        let index = index.min(lecture.cues.len() - 1);
        self.presentation = Some(Presentation { lecture, index, is_revealed: false, is_on_stage: true });
    }

    /// After its file was edited: stays at the same cue, and shows it afresh.
    pub(super) fn replace_lecture(&mut self, lecture: Lecture) -> Result<()> {
        let Some(old) = self.presentation.take() else { return Ok(()) };
        let index = old.index.min(lecture.cues.len() - 1);
        self.notices.announce(format!("Reloaded {}", lecture.origin()));
        self.presentation = Some(Presentation { lecture, index, ..old });
        if old.is_on_stage {
            self.go_to_cue(index, false)?;
        }
        self.check_cues()
    }

    fn check_cues(&self) -> Result<()> {
        let Some(Presentation { lecture, .. }) = &self.presentation else { return Ok(()) };
        let limits = self.simulation.gpu().limits();
        lecture.cues.iter().enumerate().try_for_each(|(index, cue)| {
            Setup::of_cue(cue, |scene| Setup::new(scene, &limits)).map(drop).map_err(|error| in_cue(index, error))
        })
    }

    pub(super) fn close_lecture(&mut self) {
        (self.presentation, self.watched.lecture, self.transport.stop) = (None, None, None);
    }

    /// Whether a question stands unanswered. Measures and plots would give it away.
    pub(super) fn is_asking(&self) -> bool {
        self.presentation
            .as_ref()
            .is_some_and(|now| now.is_on_stage && !now.is_revealed && now.cue().question.is_some())
    }

    pub(super) fn go_forward(&mut self) -> Result<()> {
        let is_asking = self.is_asking();
        let Some(now) = &mut self.presentation else {
            self.notices.announce("No lecture is open. The gallery (G) has some.".to_owned());
            return Ok(());
        };
        let (index, is_on_stage) = (now.index, now.is_on_stage);
        if is_asking {
            (now.is_revealed, self.transport.stop, self.transport.is_playing) = (true, None, true);
        } else if index + 1 < now.lecture.cues.len() {
            self.go_to_cue(index + 1, is_on_stage)?;
        } else {
            self.notices.announce("That was the last cue.".to_owned());
        }
        Ok(())
    }

    /// From a detour, this goes back to the cue that was left.
    pub(super) fn go_to_previous_cue(&mut self) -> Result<()> {
        let Some(now) = &self.presentation else { return self.go_forward() };
        self.go_to_cue(now.index.saturating_sub(usize::from(now.is_on_stage)), false)
    }

    /// `follows` says that the cue before it is on the stage, for it to carry on with.
    pub(super) fn go_to_cue(&mut self, index: usize, follows: bool) -> Result<()> {
        let Some(cue) = self.presentation.as_ref().and_then(|now| now.lecture.cues.get(index)).cloned() else {
            return Ok(());
        };
        let staged = self.put_on_stage(&cue, follows);
        // Even a cue that fails is moved to, or the clicker could not get past it.
        if let Some(now) = &mut self.presentation {
            (now.index, now.is_revealed, now.is_on_stage) = (index, false, staged.is_ok());
        }
        staged.map_err(|error| in_cue(index, error))
    }

    fn put_on_stage(&mut self, cue: &Cue, follows: bool) -> Result<()> {
        let (scene, continues, compare) = match &cue.subject {
            Subject::Scene { scene, continues, compare } => (crate::scene::Scene::clone(scene), *continues, compare),
            Subject::Lab(experiment) => {
                self.lab.choose(experiment)?;
                self.page = Page::Lab;
                return Ok(());
            }
        };
        if continues && follows {
            self.end_fork(true);
            self.change_scene(scene, vec!["the next cue's settings".to_owned()])?;
        } else {
            self.start(scene)?;
        }
        if let Some(view) = &cue.view {
            self.simulation.show(&view.to_lowercase());
        }
        if !compare.is_empty() {
            self.begin_fork()?;
            self.edit(compare)?;
        }
        self.viewpoint = Viewpoint::zoomed(cue.zoom, cue.focus);
        self.transport.set_speed(cue.speed);
        self.transport.stop = cue.stop.map(|stop| self.simulation.time() + stop);
        self.transport.is_playing = cue.question.is_none() || cue.stop.is_some();
        (self.page, self.timing.is_open) = (Page::Stage, cue.timing);
        Ok(())
    }
}

fn in_cue(index: usize, error: Error) -> Error {
    Error::at(format!("Cue {}", index + 1), error)
}
