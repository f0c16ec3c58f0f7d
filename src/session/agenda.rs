//! Commands wait their turn here. Each is carried out in steps, and a step that is not ready is tried again next frame.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::mem::take;
use std::sync::Arc;

use super::Session;
use super::command::Command;
use super::host::{Job, Storage};
use crate::error::Result;
use crate::scene::Edit;
use crate::simulation::Setup;

/// It returns `None` until it is ready.
type Step = Box<dyn FnMut(&mut Session) -> Option<Result<()>>>;

/// What a step returns: a result, or nothing if it cannot fail.
pub trait Outcome: Sized {
    fn into_result(self) -> Result<()> {
        Ok(())
    }
}

impl Outcome for () {}

impl Outcome for Result<()> {
    fn into_result(self) -> Self {
        self
    }
}

#[derive(Default)]
pub struct Agenda {
    /// With the gesture that each was part of.
    waiting: RefCell<VecDeque<(Command, u64)>>,
    current: Option<Command>,
    /// The time of the frame in which it began.
    began: f64,
    /// What is left of the current command.
    steps: VecDeque<Step>,
    gesture: u64,
    /// What [`Session::setup`] last found.
    draft: RefCell<Option<Arc<Setup>>>,
}

impl Agenda {
    /// Drops the waiting edits, once the run that they were meant for has left the stage.
    pub fn forget_edits(&mut self) {
        self.waiting.get_mut().retain(|(command, _)| command.edits().is_empty());
        self.draft.take();
    }
}

impl Session {
    /// Commands are carried out in order. One that makes the one before it pointless takes its place.
    pub fn send(&self, command: Command) {
        let mut waiting = self.agenda.waiting.borrow_mut();
        waiting.pop_back_if(|(earlier, _)| command.supersedes(earlier));
        waiting.push_back((command, self.agenda.gesture));
        self.agenda.draft.take();
    }

    pub fn send_if(&self, is_asked_for: bool, command: Command) {
        if is_asked_for {
            self.send(command);
        }
    }

    pub fn send_edits(&self, edits: Vec<Edit>) {
        self.send_if(!edits.is_empty(), Command::Edit(edits));
    }

    /// The commands since this was last called are undone together.
    pub fn end_gesture(&mut self) {
        self.agenda.gesture += 1;
    }

    pub fn has_commands(&self) -> bool {
        !self.agenda.steps.is_empty() || !self.agenda.waiting.borrow().is_empty()
    }

    /// Whether the command in hand has taken long enough to be noticed.
    pub fn is_kept_waiting(&self) -> bool {
        self.agenda.current.is_some() && self.frame.time - self.agenda.began > 0.3
    }

    /// The setup for controls to show. It has the settings of edits that are yet to land, so that none jumps back.
    pub fn setup(&self) -> Arc<Setup> {
        let running = self.simulation().setup();
        let waiting = self.agenda.waiting.borrow();
        let commands = self.agenda.current.iter().chain(waiting.iter().map(|(command, _)| command));
        let mut edits = commands.flat_map(Command::edits).peekable();
        if edits.peek().is_none() {
            return Arc::clone(running);
        }
        let draft = || running.draft(edits).map_or_else(|_| Arc::clone(running), Arc::new);
        Arc::clone(self.agenda.draft.borrow_mut().get_or_insert_with(draft))
    }

    /// Goes as far through the commands as it can without waiting. `tick` does so too.
    pub fn carry_out(&mut self) {
        loop {
            let outcome = self.take_steps();
            if !self.agenda.steps.is_empty() {
                return;
            }
            let outcome = self.finish_cue(outcome);
            self.report(outcome);
            self.agenda.current = None;
            self.agenda.draft.take();
            let Some((command, gesture)) = self.agenda.waiting.get_mut().pop_front() else { return };
            self.undo.gesture = gesture;
            self.agenda.began = self.frame.time;
            self.agenda.current = Some(command.clone());
            self.then(|session| session.perform(command));
        }
    }

    /// The steps that a step adds come straight after it. A failure drops the rest.
    fn take_steps(&mut self) -> Result<()> {
        while let Some(mut step) = self.agenda.steps.pop_front() {
            let later = take(&mut self.agenda.steps);
            let outcome = step(self).transpose().inspect_err(|_| self.agenda.steps.clear())?;
            self.agenda.steps.extend(later);
            if outcome.is_none() {
                self.agenda.steps.push_front(step);
                break;
            }
        }
        Ok(())
    }

    /// Adds a step that goes on with what `poll` gives, once it gives anything.
    fn once<T, O: Outcome>(
        &mut self,
        mut poll: impl FnMut(&Self) -> Option<T> + 'static,
        step: impl FnOnce(&mut Self, T) -> O + 'static,
    ) {
        let mut step = Some(step);
        self.agenda.steps.push_back(Box::new(move |session| {
            let value = poll(session)?;
            Some(step.take()?(session, value).into_result())
        }));
    }

    pub(super) fn when<O: Outcome>(&mut self, test: fn(&Self) -> bool, step: impl FnOnce(&mut Self) -> O + 'static) {
        self.once(move |session| test(session).then_some(()), |session, ()| step(session));
    }

    pub(super) fn then<O: Outcome>(&mut self, step: impl FnOnce(&mut Self) -> O + 'static) {
        self.when(|_| true, step);
    }

    /// Starts `work` in the background now, and adds a step that takes its result once its kernels have compiled.
    pub(super) fn after<T: Send + 'static, O: Outcome>(
        &mut self,
        work: impl FnOnce(&dyn Storage) -> Result<T> + Send + 'static,
        step: impl FnOnce(&mut Self, T) -> O + 'static,
    ) {
        self.after_trying(work, |session, result| step(session, result?).into_result());
    }

    /// Like `after`, but the step is taken even if the work fails.
    pub(super) fn after_trying<T: Send + 'static, O: Outcome>(
        &mut self,
        work: impl FnOnce(&dyn Storage) -> Result<T> + Send + 'static,
        step: impl FnOnce(&mut Self, Result<T>) -> O + 'static,
    ) {
        self.after_job(Job::start(&*self.host, work), step);
    }

    /// Like `after_trying`, for work that has begun already.
    pub(super) fn after_job<T: Send + 'static, O: Outcome>(
        &mut self,
        job: Job<T>,
        step: impl FnOnce(&mut Self, Result<T>) -> O + 'static,
    ) {
        let mut result = None;
        let poll = move |session: &Self| {
            result = result.take().or_else(|| job.poll());
            result.take_if(|_| !session.simulation().gpu().is_compiling())
        };
        self.once(poll, step);
    }
}
