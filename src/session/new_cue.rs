//! Makes a cue, or a cue's glide, of what is on the stage.

use glam::DVec2;
use toml_edit::{InlineTable, Value};

use super::editing::tidy;
use super::{Session, event::Event};
use crate::error::{Error, Result};
use crate::scene::Edit;
use crate::scene::lecture::{Change, Passage, Reveal, Shot};
use crate::simulation::{Framing, Gliding, Setup};

/// What a screen knows of a new cue: its words, and how the picture is seen.
#[derive(Clone, Default)]
pub struct CueDraft {
    pub caption: String,
    pub question: String,
    pub answer: String,
    pub stops_here: bool,
    pub framing: Framing,
}

/// The sliders of `changed` that stand elsewhere than in `original`.
fn moved_sliders(original: &Setup, changed: &Setup) -> Vec<Edit> {
    let pairs = original.settings.sliders.iter().zip(&changed.settings.sliders);
    let moved = pairs.filter(|(a, b)| a.name == b.name && a.value != b.value);
    moved.map(|(_, moved)| Edit::set(&moved.name, moved.written(moved.value))).collect()
}

/// The moves of sliders that turn the original into the changed run, if nothing else tells them apart.
fn slider_moves(original: &Setup, changed: &Setup) -> Option<Vec<Edit>> {
    let moves = moved_sliders(original, changed);
    let moved = Setup::without_adapter(original.edited(&moves).ok()?).ok()?;
    (!moves.is_empty() && moved.settings.effect_of_becoming(&changed.settings).is_none()).then_some(moves)
}

fn pair(values: DVec2) -> Value {
    Value::from_iter(((1e3 * values).round() / 1e3).to_array().map(tidy))
}

impl Session {
    /// Also says whether a fork's original had to be left out.
    fn shoot(&self, draft: CueDraft) -> (impl FnOnce() -> Result<Passage> + Send + 'static + use<>, bool) {
        let setups: Vec<_> = self.runs().map(|run| run.simulation.setup().clone()).collect();
        let compare = setups.get(1).and_then(|original| slider_moves(original, &setups[0]));
        let lacks_original = setups.len() > 1 && compare.is_none();
        let view = self.simulation().view().name.clone();
        let speed = self.playback.speed();
        let stop = draft.stops_here.then(|| self.simulation().time());
        let veiled = self.on_stage().into_iter().flat_map(|now| &now.cue().reveals);
        let mut edits: Vec<Edit> = veiled.flat_map(Reveal::edits).collect();
        let shoot = move || {
            let setup = &setups[usize::from(compare.is_some())];
            let Framing { turn, zoom, focus } = draft.framing;
            edits.retain(|edit| setup.edited([edit]).is_ok());
            edits.extend(
                (turn != DVec2::ZERO).then(|| Edit::set("view.camera", pair((setup.look.camera + turn).round()))),
            );
            let CueDraft { caption, question, answer, .. } = &draft;
            let compare = compare.as_deref().unwrap_or_default();
            Shot {
                scene: &setup.edited(&edits)?,
                compare,
                view: &view,
                zoom,
                focus,
                speed,
                stop,
                caption,
                question,
                answer,
            }
            .passage()
        };
        (shoot, lacks_original)
    }

    fn tell_of_cue(&mut self, deed: &'static str, lacks_original: bool) {
        self.then(move |session| {
            let Some(now) = &session.presentation else { return };
            let remark = if lacks_original {
                ". It has only the changed run: a fork is kept when sliders alone differ."
            } else {
                ""
            };
            session.notices.announce(format!("{deed} cue {} of {}{remark}", now.index + 1, now.lecture.origin()));
        });
    }

    pub(super) fn add_cue(&mut self, draft: CueDraft) {
        let (shoot, lacks_original) = self.shoot(draft);
        let place = self.next_place();
        self.change_lecture(true, move |_| Ok(Change::Insert(place, vec![shoot()?])));
        self.then(|session| session.events.push(Event::CueAdded));
        self.tell_of_cue("Added", lacks_original);
    }

    pub(super) fn retake_cue(&mut self, framing: Framing) {
        let Some(index) = self.presentation.as_ref().map(|now| now.index) else { return };
        let (shoot, lacks_original) = self.shoot(CueDraft { framing, ..Default::default() });
        self.change_lecture(true, move |_| Ok(Change::Retake(index, Box::new(shoot()?))));
        self.tell_of_cue("Retook", lacks_original);
    }

    /// Has the present cue glide from its own settings to those on the stage.
    pub(super) fn glide_here(&mut self, framing: Framing) {
        let Some((index, lecture)) = self.on_stage().map(|now| (now.index, now.lecture.clone())) else { return };
        let now = self.simulation().setup().clone();
        self.change_lecture(false, move |_| {
            let cue = &lecture.cues[index];
            let start = Setup::of_cue(cue, Setup::without_adapter)?
                .pop()
                .ok_or_else(|| Error::input("Only a scene can glide."))?;
            let mut glide: InlineTable =
                moved_sliders(&start, &now).into_iter().filter_map(|edit| Some((edit.key, edit.value?))).collect();
            let camera = (now.look.camera + framing.turn).round();
            glide.extend((camera != start.look.camera.round()).then(|| ("view.camera", pair(camera))));
            if (framing.zoom, framing.focus) != (cue.zoom, cue.focus) {
                glide.insert("view.zoom", tidy((1e3 * framing.zoom).round() / 1e3));
                glide.insert("view.focus", pair(framing.focus.clamp(DVec2::ZERO, DVec2::ONE)));
            }
            if glide.is_empty() {
                return Err(Error::input(
                    "First move a slider, or turn or zoom the picture, to where the glide should end.",
                ));
            }
            let change = Change::Set(index, vec![("glide", Some(glide.into()))]);
            Gliding::plan(&lecture.changed(&change, lecture.origin().as_ref())?.0.cues[index], &start)?;
            Ok(change)
        });
    }
}
