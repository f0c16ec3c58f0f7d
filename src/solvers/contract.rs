//! What a solver is to the rest of the program. It plans, builds and encodes; it never draws, and never waits in a frame.

use std::any::Any;
use std::sync::Arc;

use glam::{DVec2, Vec4};

use super::{
    Arrays, Audit, Button, Clock, Contents, Counter, Ladder, Mark, Meter, Monitor, Need, Progress, Report, Request,
    Schedule, Steer, Stride, Total, Units, View, Warning,
};
use crate::error::{Error, Result};
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Limits, Shader};
use crate::ops::{Field, Reading};
use crate::scene::{Edit, Grid, Schema, Settings, Table};

/// Makes a solver from a scene, or from a scene and the arrays that [`Solver::capture`] saved.
pub type Build = fn(&mut Encoder, &Settings, Clock, Option<&Arrays>) -> Result<Box<dyn Solver>>;

/// A solver's entry in the registry.
pub struct Method {
    /// The scene's `solver` word.
    pub name: &'static str,
    /// Its heading in the manual.
    pub subject: &'static str,
    /// One sentence on the equations and the scheme.
    pub summary: &'static str,
    pub schema: Schema,
    /// The lengths that the grid has to resolve. It never fails for want of cells, and hardly depends on them.
    pub needs: fn(&Settings) -> Result<Vec<Need>>,
    /// Checks a scene against stability and the device's limits. It allocates nothing, and is quick enough for a slider.
    pub plan: fn(&Settings, &Limits) -> Result<Plan>,
    /// Called only for a scene that `plan` accepted.
    pub build: Build,
    /// The edits that let a snapshot from an earlier release go on as it would have there.
    pub migration: fn(&Settings, &Arrays) -> Result<Vec<Edit>>,
}

/// Everything that is known about a run before it starts.
#[derive(Clone)]
pub struct Plan {
    pub grid: Grid,
    /// Where the audit steers the time step, only the first.
    pub time_step: f64,
    /// The longest stable time step, for a scheme that has one.
    pub stability_limit: Option<f64>,
    /// How many cells, points or particles one step updates.
    pub updates: u64,
    /// What is updated, in the singular: `cell`, `point` or `particle`.
    pub update_unit: &'static str,
    /// The least that its kernels move to and from memory for one update. What tiles read twice is left out.
    pub bytes_an_update: f64,
    /// Only for a solver whose steps take an unknown amount of work.
    pub counter: Option<Counter>,
    pub audit: Option<Audit>,
    /// What probes may read at a point, along a line or by mode.
    pub fields: Vec<Field>,
    /// What probes may read over the whole box.
    pub totals: Vec<Total>,
    pub monitors: Vec<Monitor>,
    pub meters: Vec<Meter>,
    /// Whether its state is a solution that no step changes.
    pub is_static: bool,
    pub footing: Footing,
    /// The first opens by default, and its fields are watched for a blow-up.
    pub views: Vec<View>,
    pub warnings: Vec<Warning>,
    /// Offered beside the sliders.
    pub buttons: Vec<Button>,
    pub units: Units,
    /// Settings under which the run would not do what they say, each with its key. They are refused as a coarse grid is.
    pub objections: Vec<(String, Warning)>,
    pub contents: Contents,
    /// Every compute shader that the run may use.
    #[cfg_attr(not(test), expect(dead_code, reason = "tests validate them with no GPU"))]
    pub shaders: Vec<Shader>,
}

/// What a run's starting state rests on, beyond the keys that always restart it. If this changes, so does the run.
#[derive(Clone, Default, PartialEq)]
pub struct Footing {
    pub tables: Vec<Table>,
    pub numbers: Vec<f64>,
}

impl Plan {
    /// How the time step follows the state, if it does.
    pub fn steer(&self) -> Option<&Steer> {
        match &self.audit.as_ref()?.schedule {
            Schedule::Steered(steer) => Some(steer),
            Schedule::Every(_) => None,
        }
    }

    /// The time step as a share of the stability limit.
    pub fn step_over_limit(&self) -> Option<f64> {
        self.stability_limit.map(|limit| self.time_step / limit)
    }

    pub fn is_unstable(&self) -> bool {
        self.step_over_limit().is_some_and(|share| share > 1.0 + 1e-9)
    }
}

/// Turns the buffers' contents, as 32-bit words and in order, into arrays. It may run on another thread.
pub type Decode = Box<dyn FnOnce(Vec<Vec<u32>>) -> Result<Arrays> + Send>;

/// The buffers that hold a solver's whole state.
pub struct Capture {
    pub buffers: Vec<Buffer>,
    pub decode: Decode,
}

/// Works out what a live change needs apart from the state, from the new settings and their planned time step. It may
/// be slow, and runs on another thread while the solver goes on.
pub type Tabulate = Box<dyn Fn(&Gpu, &Settings, f64) -> Result<Tables> + Send>;

/// What a [`Tabulate`] made, in a type that only its solver knows.
pub type Tables = Box<dyn Any + Send>;

pub fn unpack<T: 'static>(tables: Tables) -> Result<T> {
    tables.downcast().map(|own| *own).map_err(|_| Error::failure("the tables are another solver's"))
}

pub trait Solver: Send {
    /// Encodes a bounded piece of whatever must happen before the next step, such as relaxing to a ground state.
    /// Returns the share done so far, or `None` if there was nothing left to do.
    fn prepare(&mut self, _encoder: &mut Encoder) -> Result<Option<f32>> {
        Ok(None)
    }

    /// Encodes a bounded amount of work from `clock` toward `steps` more steps, and returns how many it is
    /// certain to complete.
    /// The state at a step must not depend on how the steps were grouped.
    fn encode(&mut self, encoder: &mut Encoder, clock: Clock, steps: u64) -> Result<u64>;

    /// Tells it what the probes read, before the first stride and after every change. It may then keep what they need,
    /// and stride past samples, which are read back from its fields' past.
    fn watch(&mut self, _gpu: &Gpu, _readings: &[(&Field, &Reading)], _sample_every: u64) {}

    /// Encodes work up to the next point at which the probes may be read.
    /// This and the three that follow need writing only for a solver with a [`Counter`].
    fn stride(&mut self, encoder: &mut Encoder, clock: Clock, request: Request) -> Result<Stride> {
        let steps = self.encode(encoder, clock, request.steps_to_sample(clock))?;
        Ok(Stride { steps, work: steps })
    }

    /// The work, beyond what has been encoded, that it needs to come to rest `steps` past the clock.
    fn work_to(&self, _clock: Clock, steps: u64) -> u64 {
        steps
    }

    /// Takes in the counter that was read after a stride of so much `work`, which left the clock as given.
    fn report(&mut self, clock: Clock, _work: u64, _counter: &[Vec4]) -> Report {
        Report { step: clock.step, is_between_steps: true, idle_work: 0 }
    }

    fn progress(&self, clock: Clock) -> Progress {
        Progress {
            steps_under_way: 0,
            is_at_rest: true,
            is_finished: false,
            has_stalled: false,
            work_per_step: 1.0,
            sweeps: clock.step,
        }
    }

    /// The slow half of [`Self::change`].
    fn tabulator(&self) -> Tabulate;

    /// Takes settings that differ only in live parameters, keeping the state. `clock` has the new time step.
    /// It runs within a frame, so it must be quick. After an error the solver must run on as before.
    fn change(&mut self, encoder: &mut Encoder, settings: &Settings, clock: Clock, tables: Tables) -> Result<()>;

    /// Goes on with the time step of `clock`, which the audit has chosen.
    fn set_time_step(&mut self, encoder: &mut Encoder, settings: &Settings, clock: Clock) -> Result<()> {
        let tables = self.tabulator()(encoder.gpu(), settings, clock.time_step)?;
        self.change(encoder, settings, clock, tables)
    }

    /// The buffers that a field's shader binds now. It may encode work to bring them up to date.
    fn field_buffers(&mut self, encoder: &mut Encoder, field: &Field) -> Result<Bindings>;

    /// Starts compiling any kernels of its own that a field needs, so that no frame has to wait for them.
    fn start_compiling(&self, _gpu: &Gpu, _field: &Field) -> Result<()> {
        Ok(())
    }

    /// For a field that changes only as a stride ends: its buffers as they stood during the last one.
    /// They hold good until [`Self::field_buffers`] is next called.
    fn held_buffers(&self, _field: &Field) -> Option<Bindings> {
        None
    }

    /// What it adds to each picture of the box, as things stand now.
    fn marks(&self) -> Vec<Mark> {
        Vec::new()
    }

    /// The energy levels that it has found.
    fn ladder(&self) -> Option<Arc<Ladder>> {
        None
    }

    /// How many live changes have replaced its whole state, after which the pictures' ranges start afresh.
    fn loadings(&self) -> u64 {
        0
    }

    /// The user has clicked at `centre` on a layer that shows `field`; `radius` is the pointer's reach on each axis.
    fn pick(&mut self, _encoder: &mut Encoder, _field: &Field, _centre: DVec2, _radius: DVec2) -> Result<()> {
        Ok(())
    }

    /// Sums that it keeps on the CPU, for the audit.
    fn tallies(&self) -> Vec<f64> {
        Vec::new()
    }

    fn capture(&mut self, encoder: &mut Encoder) -> Result<Capture>;

    /// The files that the scene reads, as they were read, for a figure to carry.
    fn attachments(&self) -> crate::scene::Attachments {
        Default::default()
    }
}
