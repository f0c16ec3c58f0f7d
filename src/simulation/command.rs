//! Changes to a running simulation. One that is refused leaves it as it was.

use std::rc::Rc;

use super::{Setup, Simulation};
use crate::error::{Error, Result};
use crate::scene::{Edit, Effect, Scene};

/// An edit that acted live, stamped with when.
#[derive(Clone)]
pub struct Change {
    pub step: u64,
    pub time: f64,
    pub what: String,
}

impl Simulation {
    /// Changes a variable or key, written as for [`Scene::set`](crate::Scene::set).
    /// The state is kept where the physics allows; otherwise the run starts again.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        let edits = [Edit::parse(assignment)?];
        self.refuse_coarsening(self.weigh(self.edited(&edits)?)?.0)?;
        self.edit(&edits)
    }

    /// A run that is on too coarse a grid already, as a snapshot's may be, can still be changed.
    fn refuse_coarsening(&self, next: Setup) -> Result<()> {
        if self.setup.objection.is_some() { Ok(()) } else { next.resolved().map(drop) }
    }

    pub(crate) fn edit(&mut self, edits: &[Edit]) -> Result<()> {
        self.change_to(self.edited(edits)?, edits.iter().map(Edit::to_string).collect()).map(drop)
    }

    /// The scene as these edits would leave it.
    pub(crate) fn edited(&self, edits: &[Edit]) -> Result<Scene> {
        let mut scene = self.scene().clone();
        edits.iter().try_for_each(|edit| scene.apply(edit)).map(|()| scene)
    }

    /// Turns into another version of the scene, and says what that took. `what` is for the journal.
    pub(crate) fn change_to(&mut self, scene: Scene, what: Vec<String>) -> Result<Effect> {
        let (setup, effect) = self.weigh(scene)?;
        let effect = effect.map_or(Effect::Display, |(effect, _)| effect);
        match effect {
            Effect::Restart => self.start_again(setup)?,
            _ => self.carry_on(setup, effect == Effect::Live, what)?,
        }
        Ok(effect)
    }

    /// Like `edit`, but refuses what would lose the state.
    pub(crate) fn edit_live(&mut self, edits: &[Edit]) -> Result<()> {
        match self.weigh(self.edited(edits)?)? {
            (_, Some((Effect::Restart, key))) => {
                let cause = "cannot change in a run that is under way; start from the scene instead";
                Err(Error::at(key, cause).in_file(self.scene().origin()))
            }
            (next, _) => self.refuse_coarsening(next).and_then(|()| self.edit(edits)),
        }
    }

    pub(crate) fn restart(&mut self) -> Result<()> {
        self.start_again(Setup::new(self.scene().clone(), &self.gpu.limits())?)
    }

    /// The scene's setup, with the strongest effect of changing to it and a key that has that effect.
    pub(super) fn weigh(&self, scene: Scene) -> Result<(Setup, Option<(Effect, String)>)> {
        let limits = self.gpu.limits();
        let setup = Setup::with_cells(scene, &limits, self.setup.chosen_cells(), false)?;
        let effect = match setup.method.name == self.setup.method.name {
            true => self.setup.settings.effect_of_becoming(&setup.settings),
            false => Some((Effect::Restart, "solver".to_owned())),
        };
        // A run that starts again gets the cells that its scene would get alone.
        let chooses_again = matches!(effect, Some((Effect::Restart, _))) && setup.chosen_cells().is_some();
        Ok((if chooses_again { Setup::new(setup.scene, &limits)? } else { setup }, effect))
    }

    fn start_again(&mut self, setup: Setup) -> Result<()> {
        let view = self.view_after(&setup);
        let earlier = std::mem::replace(self, Self::start(&self.gpu, setup, None)?);
        self.scheduler.times_each_pass = earlier.scheduler.times_each_pass;
        self.show(&view);
        Ok(())
    }

    fn carry_on(&mut self, setup: Setup, physics_changed: bool, what: Vec<String>) -> Result<()> {
        if physics_changed {
            self.scheduler.change(&setup).map_err(|error| error.in_file(setup.scene.origin()))?;
            let clock = self.scheduler.clock;
            self.epoch = clock.time();
            self.journal.extend(what.into_iter().map(|what| Change { step: clock.step, time: clock.time(), what }));
        }
        self.scheduler.needs_sample |=
            self.history.carry_over(&self.setup.probes, &setup.probes, self.scheduler.clock.time());
        self.has_blown_up &= self.fault.take().is_none();
        self.measured.clear();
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
        let lines = self.journal.iter().map(|change| format!("step {}: {}\n", change.step, change.what));
        self.earlier_journal.clone() + &lines.collect::<String>()
    }
}
