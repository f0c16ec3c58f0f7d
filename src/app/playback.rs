//! Gives the simulation its turn each frame, and moves it through time.

use std::time::{Duration, Instant};

use super::{Action, App, Page, objection, stability};
use crate::error::Result;
use crate::simulation::Pace;

/// Fitting is cheap but not free, and numbers that change at every frame cannot be read.
const BETWEEN_FITS: Duration = Duration::from_millis(250);
/// After a key or a move of the pointer, more is expected for this long.
const ATTENDED_SECONDS: f64 = 0.7;

impl App {
    pub(super) fn tick(&mut self, context: &egui::Context) {
        let now = context.input(|input| input.time);
        // After a pause or a hiccup the run carries on; it does not race to catch up.
        let seconds = (now - std::mem::replace(&mut self.last_tick, now)).clamp(0.0, 0.25);
        self.heed_objection();
        let is_playing = self.transport.is_playing && self.page == Page::Stage;
        if context.input(|input| !input.events.is_empty() || input.pointer.any_down()) {
            self.last_input = now;
        }
        self.simulation.attend(now - self.last_input < ATTENDED_SECONDS);
        // A lost device is no reason to pause: the window is about to come back on a new one.
        if let Some(error) = self.advance(seconds, is_playing).err().filter(|_| !self.simulation.gpu().is_lost()) {
            (self.transport.is_playing, self.transport.replay) = (false, None);
            let way_back = self.way_back_from_blow_up();
            match (self.simulation.fault(), self.simulation.has_blown_up()) {
                (Some(fault), _) => {
                    let mut offers = objection::offers(fault);
                    offers.insert(offers.len() - 1, (way_back.to_owned(), Action::LastGoodState));
                    self.notices.choose(error.to_string(), offers);
                }
                (None, true) => self.notices.offer(error.to_string(), way_back, Action::LastGoodState),
                (None, false) => self.notices.error(&error),
            }
        }
        if !is_playing || self.measurements.0.elapsed() > BETWEEN_FITS || self.measurements.1.is_empty() {
            self.measurements = (Instant::now(), self.simulation.measurements());
            self.fork.iter_mut().for_each(|comparison| comparison.measure());
        }
        let is_handled = context.input(|input| input.pointer.is_decidedly_dragging() || input.is_scrolling());
        let is_moving = is_playing || is_handled || self.transport.replay.is_some();
        self.viewpoint.pace(is_moving.then_some(seconds as f32));
        if is_moving || self.is_busy() {
            context.request_repaint();
        }
    }

    /// Whether more frames are needed even while paused.
    pub(super) fn is_busy(&self) -> bool {
        let is_following = self.fork.as_ref().is_some_and(|comparison| comparison.fork.is_busy(&self.simulation));
        self.simulation.is_busy() || self.rewind.is_busy() || is_following || self.transport.replay.is_some()
    }

    fn advance(&mut self, seconds: f64, is_playing: bool) -> Result<()> {
        if is_playing {
            self.leave_the_past();
        }
        let (run, transport) = (&mut self.simulation, &mut self.transport);
        let pace = match transport.replay {
            Some(_) => Pace::FlatOut,
            None => transport.pace(is_playing),
        };
        run.scheduler.stop = transport.replay.or(transport.stop);
        run.scheduler.times_each_pass = self.timing.is_open;
        match &mut self.fork {
            Some(comparison) => comparison.fork.tick(run, seconds, pace)?,
            None => run.tick(seconds, pace)?,
        }
        transport.replay.take_if(|time| run.has_reached(*time));
        transport.is_playing &= transport.stop.take_if(|time| run.has_reached(*time)).is_none();
        self.rewind.keep_up(run)
    }

    /// A rewound run that plays on or changes gets a new future.
    pub(super) fn leave_the_past(&mut self) {
        self.transport.replay = None;
        self.rewind.branch(&self.simulation);
        if let Some(comparison) = &mut self.fork {
            comparison.fork.rewind.branch(&comparison.fork.original);
        }
    }

    /// After the run has gone back to its beginning.
    pub(super) fn has_started_again(&mut self) -> Result<()> {
        self.rewind.clear();
        self.recovery.forget_state();
        self.transport.replay = None;
        self.notices.clear_error();
        self.fork.as_mut().map_or(Ok(()), |comparison| comparison.fork.restart())
    }

    /// The earliest time that can be wound back to, if there is any.
    pub(super) fn earliest_time(&self) -> Option<f64> {
        let first = self.rewind.checkpoints().first()?.time();
        Some(self.fork.as_ref().map_or(first, |comparison| comparison.fork.time.max(first)))
    }

    pub(super) fn seek(&mut self, time: f64) -> Result<()> {
        let Some(earliest) = self.earliest_time() else { return Ok(()) };
        self.transport.is_playing = false;
        let before = self.simulation.scene().clone();
        self.transport.replay = Some(self.rewind.seek(&mut self.simulation, time.max(earliest))?);
        self.has_gone_back(before)
    }

    pub(super) fn seek_back(&mut self) -> Result<()> {
        let mut times = self.rewind.checkpoints().iter().map(|checkpoint| checkpoint.time());
        times.rfind(|time| *time < self.simulation.time()).map_or(Ok(()), |time| self.seek(time))
    }

    fn has_gone_back(&mut self, before: crate::scene::Scene) -> Result<()> {
        // Settings made since that moment are one undo away.
        self.undo.record(before, self.simulation.scene());
        self.notices.clear_error();
        let Some(comparison) = &mut self.fork else { return Ok(()) };
        comparison.fork.rewind.seek(&mut comparison.fork.original, self.simulation.time()).map(drop)
    }

    fn way_back_from_blow_up(&self) -> &'static str {
        if self.rewind.last_good().is_some() { "Go back to the last good state" } else { "Start again" }
    }

    pub(super) fn go_to_last_good_state(&mut self) -> Result<()> {
        let before = self.simulation.scene().clone();
        if self.rewind.recover(&mut self.simulation)? {
            return self.has_gone_back(before);
        }
        let scene = self.simulation.edited(&stability::edits_to_mend(&self.simulation.setup().plan))?;
        self.simulation = crate::simulation::Simulation::on_any_grid(self.simulation.gpu(), scene)?;
        self.has_started_again()
    }
}
