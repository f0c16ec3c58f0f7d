//! Changes to a running simulation. One that is refused leaves it as it was.

use std::rc::Rc;

use super::{History, Setup, Simulation};
use crate::error::{Error, Result};
use crate::gpu::Encoder;
use crate::scene::{Edit, Effect};

const MOST_REMEMBERED: usize = 10_000;

/// An edit that acted live, stamped with when.
pub struct Change {
    pub step: u64,
    pub time: f64,
    pub edit: Edit,
}

impl Simulation {
    /// Changes a variable or key, written as for [`Scene::set`](crate::Scene::set).
    /// The state is kept where the physics allows; otherwise the run starts again.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        self.edit(&[Edit::parse(assignment)?])
    }

    pub(crate) fn edit(&mut self, edits: &[Edit]) -> Result<()> {
        match self.weigh(edits)? {
            (setup, Some((Effect::Restart, _))) => self.start_again(setup),
            (setup, effect) => self.carry_on(setup, effect.is_some_and(|(effect, _)| effect == Effect::Live), edits),
        }
    }

    /// Like `edit`, but refuses what would lose the state.
    pub(crate) fn edit_live(&mut self, edits: &[Edit]) -> Result<()> {
        match self.weigh(edits)? {
            (_, Some((Effect::Restart, key))) => {
                let cause = "cannot change in a run that is under way; start from the scene instead";
                Err(Error::at(key, cause).in_file(self.scene().origin()))
            }
            _ => self.edit(edits),
        }
    }

    pub(crate) fn restart(&mut self) -> Result<()> {
        self.start_again(Setup::new(self.scene().clone(), &self.gpu.limits())?)
    }

    /// The setup that the edits lead to, with their strongest effect and a key that has it.
    fn weigh(&self, edits: &[Edit]) -> Result<(Setup, Option<(Effect, String)>)> {
        let mut scene = self.scene().clone();
        edits.iter().try_for_each(|edit| scene.apply(edit))?;
        let setup = Setup::new(scene, &self.gpu.limits())?;
        let effect = match setup.method.name == self.setup.method.name {
            true => self.setup.settings.effect_of_becoming(&setup.settings),
            false => Some((Effect::Restart, "solver".to_owned())),
        };
        Ok((setup, effect))
    }

    fn start_again(&mut self, setup: Setup) -> Result<()> {
        let view = self.view_after(&setup);
        *self = Self { time_each_pass: self.time_each_pass, ..Self::start(&self.gpu, setup, None)? };
        self.show(&view);
        Ok(())
    }

    fn carry_on(&mut self, setup: Setup, physics_changed: bool, edits: &[Edit]) -> Result<()> {
        if physics_changed {
            let clock = self.clock.with_time_step(setup.plan.time_step);
            let changed = self.gpu.guard(|| {
                let mut encoder = Encoder::new(&self.gpu);
                self.solver.change(&mut encoder, &setup.settings, clock).map(|()| drop(encoder.submit()))
            });
            changed.map_err(|error| error.in_file(setup.scene.origin()))?;
            (self.clock, self.epoch, self.watch) = (clock, clock.time(), Default::default());
            self.journal.extend(edits.iter().map(|edit| Change {
                step: clock.step,
                time: clock.time(),
                edit: edit.clone(),
            }));
            self.journal.drain(..self.journal.len().saturating_sub(MOST_REMEMBERED));
        }
        if setup.probe_names() != self.history.names {
            (self.history, self.sample_due, self.epoch) = (History::new(setup.probe_names()), true, self.clock.time());
        }
        self.measured.clear();
        self.counted.is_at_rest = false;
        let view = self.view_after(&setup);
        self.setup = Rc::new(setup);
        self.show(&view);
        Ok(())
    }

    /// The view stays as the user left it, unless the edit chose another.
    fn view_after(&self, next: &Setup) -> String {
        let opening = |setup: &Setup| setup.plan.views[setup.opening_view].name.clone();
        if opening(next) == opening(&self.setup) { self.view().name.clone() } else { opening(next) }
    }

    pub(crate) fn journal(&self) -> &[Change] {
        &self.journal
    }

    pub(super) fn journal_text(&self) -> String {
        let lines = self.journal.iter().map(|change| format!("step {}: {}\n", change.step, change.edit));
        self.earlier_journal.clone() + &lines.collect::<String>()
    }
}
