//! Giving a lecture: which cue is up, and what moving to another does.

use super::host::{Job, Storage};
use super::{Session, event::Event};
use crate::error::{Error, Result};
use crate::lab::Experiment;
use crate::scene::lecture::{Cue, Lecture, Subject};
use crate::scene::{Edit, Scene};
use crate::simulation::{Setup, Simulation};

pub struct Presentation {
    pub lecture: Lecture,
    pub index: usize,
    pub is_revealed: bool,
    /// False while the lecturer has left the cue for some other scene.
    pub is_on_stage: bool,
    /// The cue that the command in hand is putting on the stage.
    arriving: Option<usize>,
    /// It fails if a cue is faulty.
    pub(super) check: Option<Job<()>>,
}

impl Presentation {
    pub fn cue(&self) -> &Cue {
        &self.lecture.cues[self.index]
    }

    fn move_to(&mut self, index: usize, is_on_stage: bool) {
        self.index = index;
        self.is_revealed = false;
        self.is_on_stage = is_on_stage;
    }
}

impl Session {
    /// Opens a lecture at its first cue. A faulty cue is reported, and the others can still be given.
    pub(super) fn present(&mut self, lecture: Lecture) {
        self.adopt_lecture(lecture, 0, false);
        self.then(|session| session.go_to_cue(0, false));
        self.then(Self::check_cues);
    }

    /// Makes it the open lecture, leaving the stage as it is.
    pub(super) fn adopt_lecture(&mut self, lecture: Lecture, index: usize, is_on_stage: bool) -> &mut Presentation {
        self.watched.lecture = None;
        if !lecture.is_built_in() {
            self.watch(lecture.origin().into(), |watched| &mut watched.lecture);
        }
        let index = index.min(lecture.cues.len() - 1);
        let now = Presentation { lecture, index, is_revealed: false, is_on_stage, arriving: None, check: None };
        self.presentation.insert(now)
    }

    /// After its file was edited: stays at the same cue, and shows it afresh.
    pub(super) fn replace_lecture(&mut self, lecture: Lecture) {
        let Some(now) = &mut self.presentation else { return };
        now.index = now.index.min(lecture.cues.len() - 1);
        now.lecture = lecture;
        if let Some(&Presentation { index, .. }) = self.on_stage() {
            self.then(move |session| session.go_to_cue(index, false));
        }
        self.then(Self::check_cues);
    }

    /// The clicker does not wait for this.
    fn check_cues(&mut self) {
        let Some(now) = &mut self.presentation else { return };
        let cues = now.lecture.cues.clone();
        let limits = self.run.simulation.gpu().limits();
        let check = move |(index, cue)| {
            Setup::of_cue(&cue, |scene| Setup::new(scene, &limits)).map(drop).map_err(|error| in_cue(index, error))
        };
        now.check = Some(Job::start(&*self.host, move |_| cues.into_iter().enumerate().try_for_each(check)));
    }

    pub(super) fn close_lecture(&mut self) {
        self.presentation = None;
        self.watched.lecture = None;
        self.playback.stop = None;
    }

    /// The lecture, unless the lecturer has left its cue for some other scene.
    pub fn on_stage(&self) -> Option<&Presentation> {
        self.presentation.as_ref().filter(|now| now.is_on_stage)
    }

    /// Whether a question stands unanswered. Measures and plots would give it away.
    pub fn is_asking(&self) -> bool {
        self.on_stage().is_some_and(|now| !now.is_revealed && now.cue().question.is_some())
    }

    pub(super) fn go_forward(&mut self) -> Result<()> {
        let is_asking = self.is_asking();
        match &mut self.presentation {
            None => self.notices.announce("No lecture is open. The gallery (G) has some.".to_owned()),
            Some(now) if is_asking => {
                now.is_revealed = true;
                self.playback.stop = None;
                self.playback.is_playing = true;
            }
            Some(now) if now.index + 1 == now.lecture.cues.len() => {
                self.notices.announce("That was the last cue.".to_owned())
            }
            &mut Some(Presentation { index, is_on_stage, .. }) => self.go_to_cue(index + 1, is_on_stage)?,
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
        let Some(now) = self.presentation.as_mut().filter(|now| index < now.lecture.cues.len()) else { return Ok(()) };
        now.arriving = Some(index);
        let cue = now.lecture.cues[index].clone();
        match cue.subject.clone() {
            Subject::Lab(experiment) => Experiment::find(&experiment).map(|_| self.show_cue(index, &cue))?,
            Subject::Scene { scene, continues: true, compare } if follows => self.carry_on(index, cue, *scene, compare),
            Subject::Scene { scene, compare, .. } => self.begin_cue(index, cue, *scene, compare),
        }
        Ok(())
    }

    fn begin_cue(&mut self, index: usize, cue: Cue, scene: Scene, compare: Vec<Edit>) {
        let gpu = self.simulation().gpu().clone();
        let build = move |_: &dyn Storage| {
            let mut run = Simulation::on_any_grid(&gpu, scene)?;
            let original = (!compare.is_empty()).then(|| run.restarter()()).transpose()?;
            original.iter().try_for_each(|_| run.edit(&compare))?;
            Ok((run, original))
        };
        self.after(build, move |session, (run, original)| {
            session.take_over(run);
            if let Some(original) = original {
                session.record_change(original.scene().clone());
                session.compare_with(original, 0.0, None);
            }
            session.show_cue(index, &cue);
            session.play_cue(&cue);
        });
    }

    fn carry_on(&mut self, index: usize, cue: Cue, scene: Scene, compare: Vec<Edit>) {
        self.end_fork(true);
        self.change_scene(scene, "the next cue's settings");
        self.then(move |session| {
            session.show_cue(index, &cue);
            if !compare.is_empty() {
                // The two must part at the very step where the cue begins.
                session.playback.is_playing = false;
                session.begin_fork();
                session.then(move |session| session.edit(&compare));
            }
            session.then(move |session| session.play_cue(&cue));
        });
    }

    fn show_cue(&mut self, index: usize, cue: &Cue) {
        self.presentation.iter_mut().for_each(|now| now.move_to(index, true));
        if let (Some(view), Subject::Scene { .. }) = (&cue.view, &cue.subject) {
            self.run.simulation.show(&view.to_lowercase());
        }
        self.events.push(Event::Cue(Box::new(cue.clone())));
    }

    fn play_cue(&mut self, cue: &Cue) {
        self.playback.set_speed(cue.speed);
        self.playback.stop = cue.stop.map(|stop| self.simulation().time() + stop);
        self.playback.is_playing = cue.question.is_none() || cue.stop.is_some();
    }

    /// Call as each command ends. Even a cue that fails is moved to, or the clicker could not get past it.
    pub(super) fn finish_cue(&mut self, outcome: Result<()>) -> Result<()> {
        let Some(now) = &mut self.presentation else { return outcome };
        let Some(index) = now.arriving.take() else { return outcome };
        outcome.inspect_err(|_| now.move_to(index, false)).map_err(|error| in_cue(index, error))
    }
}

fn in_cue(index: usize, error: Error) -> Error {
    Error::at(format!("Cue {}", index + 1), error)
}
