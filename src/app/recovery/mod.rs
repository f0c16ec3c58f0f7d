//! Coming back to the same scene and cue, after a lost device, a crash or a plain quit.

mod store;

use std::time::Duration;

use egui::Context;
use serde_json::{Value, json};

use super::{Action, App, Page};
use crate::error::{Error, Result};
use crate::scene::Scene;
use crate::scene::lecture::{Lecture, Subject};
use crate::simulation::{Fork, Keepsake, Simulation};
use crate::snapshot::Snapshot;
pub use store::Recovery;

/// How often, in seconds, the session is compared with what was written.
const BETWEEN_LOOKS: f64 = 0.5;

impl App {
    fn session(&self, has_quit: bool) -> Value {
        let scene = self.simulation.scene();
        let fork = self.fork.as_ref().map(|comparison| &comparison.fork);
        let lecture = self.presentation.as_ref().map(|now| {
            json!({
                "origin": absolute(now.lecture.origin()),
                "text": now.lecture.to_string(),
                "cue": now.index,
                "revealed": now.is_revealed,
                "on_stage": now.is_on_stage,
            })
        });
        json!({
            "origin": absolute(scene.origin()),
            "text": scene.to_string(),
            "title": self.cue_title().unwrap_or_else(|| self.simulation.setup().title()),
            "view": self.simulation.view().name,
            "playing": self.transport.is_playing,
            "speed": self.transport.speed(),
            "stop": self.transport.stop,
            "projecting": self.is_projecting(),
            "lecture": lecture,
            "fork": fork.map(|fork| json!({ "text": fork.original.scene().to_string(), "time": fork.time })),
            "quit": has_quit,
        })
    }

    pub(super) fn save_session(&mut self, context: &Context) {
        let is_behind = self.rewind.last_good().is_some_and(|checkpoint| self.recovery.lacks(checkpoint));
        let is_time = self.last_tick - self.recovery.last_look >= BETWEEN_LOOKS && !self.recovery.is_writing();
        if is_behind || !is_time {
            context.request_repaint_after(Duration::from_secs_f64(1.2 * BETWEEN_LOOKS));
        }
        if is_time {
            self.recovery.last_look = self.last_tick;
            let outcome = self.recovery.finish();
            self.report(
                outcome.map_err(|error| Error::failure(format!("Nothing is being kept against a crash: {error}"))),
            );
            self.write_session(false, false);
        }
    }

    fn write_session(&mut self, has_quit: bool, is_urgent: bool) {
        let fork = self.fork.as_ref().map(|comparison| &comparison.fork);
        self.recovery.write(self.session(has_quit), (&self.simulation, &self.rewind, fork), is_urgent);
    }

    /// As the process ends, with no one left to tell of a failure.
    pub(super) fn save_session_now(&mut self, has_quit: bool) {
        let _ = self.recovery.finish();
        self.write_session(has_quit, true);
        let _ = self.recovery.finish();
    }

    /// What to do at the start about the last session. `is_free` says that no scene was asked for.
    pub(super) fn greet(&mut self, context: &Context, relaunches: u32, is_free: bool) {
        let Some(previous) = &self.recovery.previous else { return };
        let has_crashed = previous["quit"] != true && self.recovery.is_recent;
        if relaunches > 0 || (is_free && has_crashed) {
            // A second crash straight away may be the saved state's doing.
            match self.resume_session(context, relaunches < 2) {
                Ok(()) => self.notices.announce("Fieldscope had to start again, and is back where it was.".to_owned()),
                Err(error) => self.notices.error(&error),
            }
        } else if has_crashed {
            let text = format!("Fieldscope stopped unexpectedly during “{}”.", self.last_title().unwrap_or_default());
            self.notices.offer(text, "Go back there", Action::Resume);
        } else if is_free && previous["text"] != self.simulation.scene().to_string() {
            let text = format!("The window last closed on “{}”.", self.last_title().unwrap_or_default());
            self.notices.suggest(text, "Carry on there", Action::Resume);
        }
    }

    /// What was on the stage when the window last closed.
    pub(super) fn last_title(&self) -> Option<&str> {
        self.recovery.previous.as_ref()?["title"].as_str()
    }

    pub(super) fn resume_session(&mut self, context: &Context, with_state: bool) -> Result<()> {
        let Some(session) = self.recovery.previous.clone() else { return Ok(()) };
        let text = |part: &Value, key: &str| part[key].as_str().unwrap_or_default().to_owned();
        let (origin, lecture) = (text(&session, "origin"), &session["lecture"]);
        let scene = Scene::parse(&origin, &text(&session, "text"))?;
        let state = self.recovery.read_state(&session).filter(|_| with_state);
        let has_state = state.is_some();
        self.take_over(self.come_back(state, scene)?);
        if has_state {
            self.recovery.keep_state_of(&session);
        }
        if let Some(time) = session["fork"]["time"].as_f64() {
            // Up to the parting, the run's own state is the original's too.
            let shared =
                || self.recovery.read_state(&session).filter(|state| state.clock.time() <= time * (1.0 + 1e-12));
            let state = has_state.then(|| self.recovery.read_original(&session, time).or_else(shared)).flatten();
            let original = self.come_back(state, Scene::parse(&origin, &text(&session["fork"], "text"))?)?;
            let fork = Fork::of(original, time.min(self.simulation.time()), &mut self.rewind);
            self.compare_with(fork);
        }
        self.note_scene_file();
        self.simulation.show(&text(&session, "view"));
        self.transport.set_speed(session["speed"].as_f64().unwrap_or(1.0));
        (self.transport.is_playing, self.transport.stop) = (session["playing"] == true, session["stop"].as_f64());
        if session["projecting"] == true {
            self.projector.switch(context, true);
        }
        if let Some(index) = lecture["cue"].as_u64() {
            self.adopt_lecture(Lecture::parse(&text(lecture, "origin"), &text(lecture, "text"))?, index as usize);
            self.return_to_cue(lecture["on_stage"] == true, lecture["revealed"] == true)?;
        }
        Ok(())
    }

    /// A run of `scene`, from a saved state if there is one.
    fn come_back(&self, state: Option<Snapshot>, scene: Scene) -> Result<Simulation> {
        let Some(mut snapshot) = state else { return Simulation::on_any_grid(self.simulation.gpu(), scene) };
        snapshot.scene = Scene::parse(scene.origin(), &snapshot.scene.to_string())?;
        let mut simulation = Keepsake::resume(self.simulation.gpu(), &snapshot)?;
        simulation.change_to(scene, vec!["the settings made since the checkpoint".to_owned()])?;
        Ok(simulation)
    }

    fn return_to_cue(&mut self, is_on_stage: bool, is_revealed: bool) -> Result<()> {
        // The lab keeps no state, so it begins again.
        let restarted =
            self.presentation.as_ref().filter(|now| is_on_stage && matches!(now.cue().subject, Subject::Lab(_)));
        if let Some(index) = restarted.map(|now| now.index) {
            self.go_to_cue(index, false)?;
            self.transport.is_playing |= is_revealed && self.page == Page::Stage;
        }
        self.presentation.iter_mut().for_each(|now| (now.is_on_stage, now.is_revealed) = (is_on_stage, is_revealed));
        Ok(())
    }
}

/// A file's origin in a form that holds from any working folder. A built-in name stays as it is.
fn absolute(origin: &str) -> String {
    let path = std::path::Path::new(origin);
    let file = std::path::absolute(path).ok().filter(|_| path.extension().is_some());
    file.map_or_else(|| origin.to_owned(), |file| file.display().to_string())
}
