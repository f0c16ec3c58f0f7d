//! Changes to a running simulation. One that is refused leaves it as it was.

use std::sync::Arc;

use super::{Setup, Simulation};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::scene::{Edit, Effect, Scene};
use crate::solvers::{Tables, Tabulate};

/// An edit that acted live, stamped with when.
#[derive(Clone)]
pub struct Change {
    pub step: u64,
    pub time: f64,
    pub what: String,
}

/// Another version of a run's scene, with the slow work of changing to it done.
pub enum Revision {
    /// Only what is shown or measured differs.
    Display(Arc<Setup>),
    Live(Arc<Setup>, Tables),
    Restart(Box<Simulation>),
}

/// Plans revisions of a run on any thread, while the run goes on.
pub struct Planner {
    gpu: Gpu,
    setup: Arc<Setup>,
    tabulate: Tabulate,
}

impl Planner {
    pub fn plan(&self, scene: Scene) -> Result<Revision> {
        Ok(match self.weigh(scene)? {
            (setup, Some((Effect::Restart, _))) => Revision::Restart(Simulation::start(&self.gpu, setup, None)?.into()),
            (setup, Some((Effect::Live, _))) => {
                let tables = self.gpu.guard(|| (self.tabulate)(&self.gpu, &setup.settings, setup.plan.time_step));
                let tables = tables.map_err(|error| error.in_file(setup.scene.origin()))?;
                Revision::Live(Arc::new(setup), tables)
            }
            (setup, _) => Revision::Display(Arc::new(setup)),
        })
    }

    /// `None` unless the scene is good, and differs only in what is shown or measured.
    pub fn plan_display(&self, scene: Scene) -> Option<Revision> {
        let (setup, effect) = self.weigh(scene).ok()?;
        effect.is_none_or(|(effect, _)| effect == Effect::Display).then(|| Revision::Display(Arc::new(setup)))
    }

    /// The scene's setup, with the strongest effect of changing to it and a key that has that effect.
    fn weigh(&self, scene: Scene) -> Result<(Setup, Option<(Effect, String)>)> {
        let limits = self.gpu.limits();
        let setup = Setup::with_cells(scene, &limits, self.setup.chosen_cells(), false)?;
        let effect = match setup.method.name == self.setup.method.name {
            true if setup.plan.footing != self.setup.plan.footing => {
                self.setup.settings.effect_of_becoming(&setup.settings).map(|(_, key)| (Effect::Restart, key))
            }
            true => self.setup.settings.effect_of_becoming(&setup.settings),
            false => Some((Effect::Restart, "solver".to_owned())),
        };
        // A run that starts again gets the cells that its scene would get alone.
        let chooses_again = matches!(effect, Some((Effect::Restart, _))) && setup.chosen_cells().is_some();
        Ok((if chooses_again { Setup::new(setup.scene, &limits)? } else { setup }, effect))
    }
}

impl Simulation {
    /// Changes a variable or key, written as for [`Scene::set`](crate::Scene::set).
    /// The state is kept where the physics allows; otherwise the run starts again.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        let edits = [Edit::parse(assignment)?];
        self.refuse_coarsening(self.planner().weigh(self.setup.edited(&edits)?)?.0)?;
        self.edit(&edits)
    }

    /// A run that is on too coarse a grid already, as a snapshot's may be, can still be changed.
    fn refuse_coarsening(&self, next: Setup) -> Result<()> {
        if self.setup.objection.is_some() { Ok(()) } else { next.resolved().map(drop) }
    }

    pub(crate) fn edit(&mut self, edits: &[Edit]) -> Result<()> {
        self.change_to(self.setup.edited(edits)?, edits.iter().map(Edit::to_string).collect())
    }

    /// Turns into another version of the scene. `what` is for the journal.
    pub(crate) fn change_to(&mut self, scene: Scene, what: Vec<String>) -> Result<()> {
        self.revise(self.planner().plan(scene)?, what)
    }

    pub(crate) fn planner(&self) -> Planner {
        Planner { gpu: self.gpu.clone(), setup: Arc::clone(&self.setup), tabulate: self.scheduler.solver.tabulator() }
    }

    /// Takes a revision that was planned for the run's present scene. It is quick enough for a frame.
    pub(crate) fn revise(&mut self, revision: Revision, what: Vec<String>) -> Result<()> {
        match revision {
            Revision::Display(setup) => self.adopt(setup),
            Revision::Live(setup, tables) => {
                let loadings = self.scheduler.solver.loadings();
                self.scheduler.change(&setup, tables).map_err(|error| error.in_file(setup.scene.origin()))?;
                if self.scheduler.solver.loadings() != loadings {
                    self.ranges.are_outdated = true;
                    self.scheduler.ignore_ranges_in_flight();
                }
                self.scheduler.needs_sample |= setup.plan.is_static;
                let clock = self.scheduler.clock;
                self.epoch = clock.time();
                self.journal.extend(what.into_iter().map(|what| Change { step: clock.step, time: clock.time(), what }));
                self.adopt(setup);
            }
            Revision::Restart(run) => {
                let view = self.view_after(&run.setup);
                *self = *run;
                self.show(&view);
            }
        }
        Ok(())
    }

    /// Like `edit`, but refuses what would lose the state.
    pub(crate) fn edit_live(&mut self, edits: &[Edit]) -> Result<()> {
        match self.planner().weigh(self.setup.edited(edits)?)? {
            (_, Some((Effect::Restart, key))) => {
                let cause = "cannot change in a run that is under way; start from the scene instead";
                Err(Error::at(key, cause).in_file(self.scene().origin()))
            }
            (next, _) => self.refuse_coarsening(next).and_then(|()| self.edit(edits)),
        }
    }

    fn adopt(&mut self, setup: Arc<Setup>) {
        self.scheduler.needs_sample |=
            self.history.carry_over(&self.setup.probes, &setup.probes, self.scheduler.clock.time());
        self.has_blown_up &= self.fault.take().is_none();
        self.measured.clear();
        let view = self.view_after(&setup);
        self.setup = setup;
        self.show(&view);
    }

    /// The view stays as the user left it, unless the edit chose another.
    fn view_after(&self, next: &Setup) -> String {
        let opening = |setup: &Setup| setup.plan.views[setup.opening_view].name.clone();
        if opening(next) == opening(&self.setup) { self.view().name.clone() } else { opening(next) }
    }

    pub(crate) fn journal(&self) -> &[Change] {
        &self.journal
    }
}
