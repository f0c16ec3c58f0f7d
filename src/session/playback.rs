//! Gives the simulation its turn each frame, and moves it through time.

use std::ops::RangeInclusive;

use super::Session;
use super::command::Command;
use super::editing::edits_to_mend;
use super::host::Storage;
use super::rewind::Rewind;
use super::run::Run;
use crate::error::{Error, Result};
use crate::scene::Edit;
use crate::scene::common::time::AtEnd;
use crate::simulation::{Build, Pace, Simulation};
use crate::solvers::{Button, Warning};

/// Each notch doubles the speed, and the last is flat out.
pub const NOTCHES: RangeInclusive<isize> = -5..=5;
/// In seconds. Fitting is cheap but not free, and numbers that change at every frame cannot be read.
const BETWEEN_FITS: f64 = 0.25;
/// How long a loop rests on its last picture, in seconds.
const REST: f64 = 2.5;

pub struct Playback {
    pub is_playing: bool,
    pub notch: isize,
    /// The time at which a cue pauses.
    pub stop: Option<f64>,
    /// The time that a rewound run is being played up to, from the checkpoint before it.
    pub replay: Option<f64>,
    /// By the frames' clock, when a scene that holds or loops came to its end.
    held_since: Option<f64>,
    last_fit: f64,
    /// What was last said to be wrong with the scene.
    objection: Option<String>,
}

impl Default for Playback {
    fn default() -> Self {
        Self { is_playing: true, notch: 0, stop: None, replay: None, held_since: None, last_fit: 0.0, objection: None }
    }
}

impl Playback {
    /// While it plays.
    pub fn pace(&self) -> Pace {
        if self.notch == *NOTCHES.end() { Pace::FlatOut } else { Pace::Natural(self.speed()) }
    }

    /// As a multiple of the scene's natural speed.
    pub(super) fn speed(&self) -> f64 {
        2f64.powi(self.notch as i32)
    }

    /// To the nearest notch.
    pub(super) fn set_speed(&mut self, speed: f64) {
        self.set_notch(speed.log2().round() as isize);
    }

    pub(super) fn set_notch(&mut self, notch: isize) {
        self.notch = notch.clamp(*NOTCHES.start(), *NOTCHES.end());
    }
}

/// The ways out of a wrong result: its own remedy if it has one, any `other`, and going on regardless.
fn offers(warning: &Warning, other: Option<(String, Command)>) -> Vec<(String, Command)> {
    let remedy = warning.remedy.clone().map(|Button { label, edits }| (label, Command::Mend(edits)));
    let on_purpose = ("Show it on purpose".to_owned(), Command::Mend(vec![Edit::set("grid.artefact", true)]));
    remedy.into_iter().chain(other).chain([on_purpose]).collect()
}

impl Session {
    pub fn is_playing(&self) -> bool {
        self.playback.is_playing && self.frame.shows_run && self.slide().is_none()
    }

    pub(super) fn play(&mut self, seconds: f64) {
        self.heed_objection();
        // A lost device is no reason to pause: the window is about to come back on a new one.
        if let Some(error) = self.tick_runs(seconds).err().filter(|_| !self.simulation().gpu().is_lost()) {
            self.stop_for(&error);
        }
        self.heed_the_end();
        let is_time = self.frame.time - self.playback.last_fit > BETWEEN_FITS;
        if is_time || !self.is_playing() || self.runs().any(|run| run.measurements.is_empty()) {
            self.playback.last_fit = self.frame.time;
            self.runs_mut().for_each(|run| run.measurements = run.simulation.measurements());
        }
    }

    /// Pauses once when the scene comes to have an objection. The lecturer may play on, and the picture then says so.
    fn heed_objection(&mut self) {
        let objection = self.run.simulation.setup().objection.as_ref();
        let said = std::mem::replace(&mut self.playback.objection, objection.map(|objection| objection.text.clone()));
        if let Some(objection) = objection.filter(|objection| said.as_ref() != Some(&objection.text)) {
            self.playback.is_playing &= said.is_some();
            self.notices.offer(objection.text.clone(), offers(objection, None));
        }
    }

    /// A one-off event pauses at its end, or rests there and starts again.
    fn heed_the_end(&mut self) {
        if !self.is_at_the_end() {
            self.playback.held_since = None;
        } else if self.is_playing() && !self.has_commands() {
            let since = *self.playback.held_since.get_or_insert(self.frame.time);
            match self.simulation().setup().at_end {
                AtEnd::Loop if self.frame.time - since > REST => self.send(Command::Restart),
                AtEnd::Loop => {}
                _ => self.playback.is_playing = false,
            }
        }
    }

    /// A cue that says where to stop overrules the scene.
    pub(super) fn is_at_the_end(&self) -> bool {
        let is_over = |run: &Run| run.simulation.finale().is_some_and(|time| self.simulation().has_reached(time));
        self.playback.stop.is_none() && self.runs().all(is_over)
    }

    pub(super) fn play_or_pause(&mut self) {
        if !self.playback.is_playing && self.is_at_the_end() {
            self.restart();
            self.then(|session| session.playback.is_playing = true);
        } else {
            self.playback.is_playing ^= true;
        }
    }

    fn tick_runs(&mut self, seconds: f64) -> Result<()> {
        if self.is_playing() {
            self.leave_the_past();
        }
        let pace = match self.playback.replay {
            Some(_) => Pace::FlatOut,
            None if self.is_playing() => self.playback.pace(),
            None => Pace::Paused,
        };
        let finales = self.runs().map(|run| run.simulation.finale()).collect::<Option<Vec<_>>>();
        let finale = finales.and_then(|times| times.into_iter().reduce(f64::max)).filter(|_| self.is_playing());
        let Self { run: Run { simulation, .. }, playback, .. } = self;
        simulation.scheduler.stop = playback.replay.or(playback.stop).or(finale);
        simulation.scheduler.times_each_pass = self.frame.times_each_pass;
        simulation.scheduler.pacer.is_attended = self.frame.is_attended;
        let ticked = match &mut self.fork {
            Some(fork) => simulation.tick_beside(&mut fork.original.simulation, seconds, pace),
            None => simulation.tick(seconds, pace),
        };
        playback.replay.take_if(|time| simulation.has_reached(*time));
        playback.is_playing &= playback.stop.take_if(|time| simulation.has_reached(*time)).is_none();
        let host = self.host.clone();
        ticked.and(self.runs_mut().try_for_each(|run| run.rewind.keep_up(&mut run.simulation, &*host)))
    }

    fn stop_for(&mut self, error: &Error) {
        self.playback.is_playing = false;
        self.playback.replay = None;
        // It may never come to rest, and a command must not wait for that.
        self.runs_mut().for_each(|run| run.rewind.is_urgent = false);
        let label =
            if self.run.rewind.last_good().is_some() { "Go back to the last good state" } else { "Start again" };
        let way_back = (label.to_owned(), Command::LastGoodState);
        let offers = match &self.simulation().fault {
            Some(fault) => offers(fault, Some(way_back)),
            None => self.simulation().has_blown_up.then_some(way_back).into_iter().collect(),
        };
        self.notices.offer(error.to_string(), offers);
    }

    /// A rewound run that plays on or changes gets a new future.
    pub(super) fn leave_the_past(&mut self) {
        self.playback.replay = None;
        self.runs_mut().for_each(|run| run.rewind.branch(&run.simulation));
    }

    /// Builds simulations in the background, to take the places of the run's and of a fork's original in one frame.
    fn replace(&mut self, builds: [Option<Build>; 2], then: impl FnOnce(&mut Self) + 'static) {
        let build = |_: &dyn Storage| builds.into_iter().map(|build| build.map(|build| build()).transpose()).collect();
        self.after(build, |session, built: Vec<Option<Simulation>>| {
            let before = session.simulation().scene().clone();
            for (run, mut simulation) in session.runs_mut().zip(built).filter_map(|(run, new)| Some((run, new?))) {
                simulation.show(&run.simulation.view().name);
                run.simulation = simulation;
            }
            // Settings that this took away are one undo away.
            session.record_change(before);
            session.notices.clear_error();
            then(session);
        });
    }

    pub(super) fn restart(&mut self) {
        self.restart_with(self.simulation().restarter());
    }

    /// `build` starts the run afresh. A fork's original starts again beside it.
    fn restart_with(&mut self, build: Build) {
        let original = self.fork.as_ref().map(|fork| fork.original.simulation.restarter());
        self.replace([Some(build), original], Self::has_started_again);
    }

    /// After the runs have gone back to their beginning.
    pub(super) fn has_started_again(&mut self) {
        self.runs_mut().for_each(|run| run.rewind = Rewind::new(run.rewind.budget));
        self.fork.iter_mut().for_each(|fork| fork.time = 0.0);
        self.recovery.forget_state();
        self.playback.replay = None;
    }

    /// The earliest time that can be wound back to, if there is any.
    pub fn earliest_time(&self) -> Option<f64> {
        let first = self.run.rewind.checkpoints.first()?.time();
        Some(self.fork.as_ref().map_or(first, |fork| fork.time.max(first)))
    }

    /// Whether no checkpoint is on its way.
    pub(super) fn has_saved(&self) -> bool {
        !self.runs().any(|run| run.rewind.is_busy())
    }

    pub(super) fn seek(&mut self, time: f64) {
        let Some(earliest) = self.earliest_time() else { return };
        self.playback.is_playing = false;
        self.playback.replay = None;
        self.runs_mut().for_each(|run| run.rewind.save_tip(&run.simulation));
        self.when(Self::has_saved, move |session| {
            let way = session.run.rewind.seek(&session.run.simulation, time.max(earliest));
            let builds = [way.restore, session.rewind_original(way.from)];
            session.replace(builds, move |session| session.playback.replay = Some(way.until));
        });
    }

    fn rewind_original(&mut self, time: f64) -> Option<Build> {
        let original = &mut self.fork.as_mut()?.original;
        original.rewind.seek(&original.simulation, time).restore
    }

    pub(super) fn seek_back(&mut self) {
        let mut times = self.run.rewind.checkpoints.iter().map(|checkpoint| checkpoint.time());
        if let Some(time) = times.rfind(|time| *time < self.simulation().time()) {
            self.seek(time);
        }
    }

    pub(super) fn go_to_last_good_state(&mut self) -> Result<()> {
        let simulation = self.simulation();
        let Some(good) = self.run.rewind.last_good() else {
            let scene = simulation.setup().edited(&edits_to_mend(&simulation.setup().plan))?;
            self.restart_with(Simulation::starter(simulation.gpu(), scene));
            return Ok(());
        };
        let time = good.time();
        let restore = simulation.restorer(good, simulation.record());
        self.fork.iter_mut().for_each(|fork| fork.original.rewind.save_tip(&fork.original.simulation));
        self.when(Self::has_saved, move |session| {
            let builds = [Some(restore), session.rewind_original(time)];
            session.replace(builds, move |session| session.run.rewind.forget_after(time));
        });
        Ok(())
    }
}
