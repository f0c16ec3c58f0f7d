//! Makes a cue of what is on the stage, and saves it into the lecture.

use glam::DVec2;

use super::editing::tidy;
use super::host::Storage;
use super::{Session, event::Event};
use crate::scene::Edit;
use crate::scene::lecture::{Lecture, NewCue};
use crate::simulation::Setup;

/// What a screen knows of a new cue: its words, and how the picture is seen.
#[derive(Clone, Default)]
pub struct CueDraft {
    pub caption: String,
    pub question: String,
    pub answer: String,
    pub stops_here: bool,
    /// How far the camera has been turned, in degrees.
    pub turn: DVec2,
    pub zoom: f64,
    pub focus: DVec2,
}

/// The moves of sliders that turn the original into the changed run, if nothing else tells them apart.
fn slider_moves(original: &Setup, changed: &Setup) -> Option<Vec<Edit>> {
    let pairs = original.settings.sliders.iter().zip(&changed.settings.sliders);
    let moves: Vec<_> =
        pairs.filter(|(a, b)| a.value != b.value).map(|(_, moved)| Edit::set(&moved.name, tidy(moved.value))).collect();
    let moved = Setup::without_adapter(original.edited(&moves).ok()?).ok()?;
    (!moves.is_empty() && moved.settings.effect_of_becoming(&changed.settings).is_none()).then_some(moves)
}

impl Session {
    pub(super) fn add_cue(&mut self, draft: CueDraft) {
        let setups: Vec<_> = self.runs().map(|run| run.simulation.setup().clone()).collect();
        let view = self.simulation().view().name.clone();
        let speed = self.playback.speed();
        let stop = draft.stops_here.then(|| self.simulation().time());
        let folder = self.preferences.folder().to_owned();
        let open = self.presentation.as_ref().map(|now| (now.lecture.clone(), now.index));
        let write = move |storage: &dyn Storage| {
            let compare = setups.get(1).and_then(|original| slider_moves(original, &setups[0]));
            let setup = &setups[usize::from(compare.is_some())];
            let camera = (setup.look.camera + draft.turn).round().to_array().map(tidy);
            let turned =
                (draft.turn != DVec2::ZERO).then(|| Edit::set("view.camera", toml_edit::Value::from_iter(camera)));
            let cue = NewCue {
                scene: &setup.edited(&turned)?,
                sliders: &setup.settings.sliders,
                compare: compare.as_deref().unwrap_or_default(),
                view: &view,
                zoom: draft.zoom,
                focus: draft.focus,
                speed,
                stop,
                caption: &draft.caption,
                question: &draft.question,
                answer: &draft.answer,
            };
            let (lecture, index) = match open {
                None => (Lecture::beginning_with(&cue, &storage.unused(&folder, "my-lecture"))?, 0),
                Some((old, at)) if old.is_built_in() => old.with(&cue, at, &storage.unused(&folder, old.origin()))?,
                Some((old, at)) => old.with(&cue, at, old.origin().as_ref())?,
            };
            storage.write(lecture.origin().as_ref(), lecture.to_string().as_bytes())?;
            let mut message = format!("Added cue {} to {}", index + 1, lecture.origin());
            if setups.len() > 1 && compare.is_none() {
                message += ". It has only the changed run: a fork is kept when sliders alone differ.";
            }
            Ok((lecture, index, message))
        };
        // Our own writing is no edit to reload.
        let watched = self.watched.lecture.take();
        self.after_trying(write, |session, written| {
            let (lecture, index, message) = written.inspect_err(|_| session.watched.lecture = watched)?;
            session.notices.announce(message);
            session.unsaved.has_work = false;
            session.events.push(Event::CueAdded);
            session.adopt_lecture(lecture, index, true).is_revealed = true;
            Ok(())
        });
    }
}
