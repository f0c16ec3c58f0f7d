//! One run of a scene: takes commands, keeps the probes' history and watches for a blow-up. Its scheduler steps it.

mod annotation;
mod audit;
mod capture;
mod checkpoint;
mod command;
mod failure;
mod fitting;
mod fork;
mod glide;
mod goal;
mod history;
mod inspect;
mod measure;
mod measure_unit;
mod probe;
mod ranges;
mod readings;
mod resolution;
mod samples;
mod scheduler;
mod series;
mod setup;
mod showing;
mod spectra;
mod theory;
#[cfg(test)]
mod theory_tests;
#[cfg(test)]
mod unit_tests;
mod waiting;
mod weight;
mod working;

use std::sync::Arc;

use glam::UVec3;

use crate::error::Result;
use crate::gpu::Gpu;
use crate::ops::Summary;
use crate::scene::{Edit, Scene};
use crate::snapshot::Snapshot;
use crate::solvers::{Clock, Style, Warning};
pub use annotation::Annotation;
use audit::Auditor;
pub use capture::Pending;
use capture::SAVED_CELLS;
pub use checkpoint::{Build, Checkpoint, Record};
pub use command::{Change, Revision};
pub use glide::{Framing, Gliding};
pub use goal::Goal;
pub use history::History;
pub use inspect::Inspector;
pub use measure::{Measure, Measurement};
pub use probe::Probe;
use ranges::Ranges;
pub use scheduler::Pace;
use scheduler::{Order, Scheduler, Survey};
pub use setup::Setup;
pub use theory::{Over, Theory};

/// A scene running on a GPU.
pub struct Simulation {
    gpu: Gpu,
    setup: Arc<Setup>,
    pub(crate) scheduler: Scheduler,
    journal: Vec<Change>,
    /// The changes made before the snapshot that this run resumed.
    earlier_journal: String,

    history: History,
    /// The time from which measures count their windows.
    epoch: f64,
    measured: Vec<Measurement>,

    view: usize,
    ranges: Ranges,
    /// What the audit stopped the run for, until the scene is changed.
    pub(crate) fault: Option<Warning>,
    pub(crate) has_blown_up: bool,
}

impl Simulation {
    /// Checks the scene and sets it up at step 0. A grid too coarse for its physics is refused.
    pub fn new(gpu: &Gpu, scene: Scene) -> Result<Self> {
        Self::start(gpu, Setup::new(scene, &gpu.limits())?.resolved()?, None)
    }

    /// Like `new`, but on any grid: the window shows such a scene, and offers the remedy.
    pub(crate) fn on_any_grid(gpu: &Gpu, scene: Scene) -> Result<Self> {
        Self::start(gpu, Setup::new(scene, &gpu.limits())?, None)
    }

    /// Carries on from a snapshot, to the same result as the run that was never stopped.
    pub fn resume(gpu: &Gpu, snapshot: &Snapshot) -> Result<Self> {
        let cells = snapshot.arrays.get::<u32>(SAVED_CELLS, &[3]).ok().map(UVec3::from_slice);
        let read = |scene| Setup::with_cells(scene, &gpu.limits(), cells.map(|cells| cells.max(UVec3::ONE)), true);
        let mut setup = read(snapshot.scene.clone())?;
        let mut edits = (setup.method.migration)(&setup.settings, &snapshot.arrays)?;
        if setup.objection.is_some() && !Auditor::is_saved_in(&snapshot.arrays) {
            // It was saved by a release that had no audit, so it goes on as it would have there.
            edits.push(Edit::set("grid.artefact", true));
        }
        if !edits.is_empty() {
            edits.iter().try_for_each(|edit| setup.scene.apply(edit))?;
            setup = read(setup.scene)?;
        }
        Self::start(gpu, setup, Some(snapshot))
    }

    fn start(gpu: &Gpu, setup: Setup, snapshot: Option<&Snapshot>) -> Result<Self> {
        let gpu = &gpu.with_own_account();
        let clock = match snapshot {
            Some(snapshot) if setup.plan.steer().is_some() => snapshot.clock,
            Some(snapshot) => snapshot.clock.with_time_step(setup.plan.time_step),
            None => Clock::new(setup.plan.time_step),
        };
        Ok(Self {
            gpu: gpu.clone(),
            scheduler: Scheduler::new(gpu, &setup, clock, snapshot.map(|snapshot| &snapshot.arrays))?,
            journal: Vec::new(),
            earlier_journal: snapshot.map(|snapshot| snapshot.journal.clone()).unwrap_or_default(),
            history: History::new(setup.probe_names()),
            epoch: clock.time(),
            measured: Vec::new(),
            view: setup.opening_view,
            ranges: Ranges::default(),
            fault: None,
            has_blown_up: false,
            setup: Arc::new(setup),
        })
    }

    /// One frame's worth of work, `seconds` after the last. It never waits for the GPU.
    pub(crate) fn tick(&mut self, seconds: f64, pace: Pace) -> Result<()> {
        self.collect()?;
        self.trim_history();
        if self.scheduler.last_survey.is_none() {
            // The view or the probes are new, and the frame must not wait for their kernels.
            self.scheduler.prepare_readings(&self.setup, self.view)?;
        }
        // A bracket follows the wave, and would jerk at the usual rate of surveys.
        let has_brackets = self.view().panels.iter().flat_map(|own| &own.layers).any(|own| own.style == Style::Spread);
        let order = self.scheduler.order_for_frame(&self.setup, seconds, pace);
        let order = order.map(|order| if has_brackets { Order { survey: Survey::Ranges, ..order } } else { order });
        order.map_or(Ok(()), |order| self.scheduler.launch(&self.setup, self.view, order))
    }

    /// Takes in the results of every batch that has finished.
    fn collect(&mut self) -> Result<()> {
        self.gpu.poll();
        while let Some(batch) = self.scheduler.next_finished()? {
            self.history.record(&batch.setup.probes, &batch.clocks, &batch.samples);
            if let Some(spectra) = batch.spectra {
                self.history.spectra = spectra;
            }
            self.require_convergence()?;
            self.require_audit_passed(&batch.reviews, &batch.setup.plan)?;
            if !batch.summaries.iter().all(Summary::is_finite) {
                return Err(self.blow_up(batch.end.time()));
            }
            if let Some(view) = batch.view_to_fit {
                self.ranges.grow(&batch.setup.plan.views[view], &batch.summaries, batch.stretch);
                self.ranges.grow_screens(&self.setup.probes, &self.history.profiles);
            }
        }
        self.gpu.check()
    }

    /// Whether more ticks are needed even while paused.
    pub(crate) fn is_busy(&self) -> bool {
        self.scheduler.is_busy()
    }

    /// Whether the run has come to an end of its own, such as a bundle that has failed.
    pub fn is_finished(&self) -> bool {
        self.scheduler.progress().is_finished
    }

    /// The cell, point or particle updates, or the iterations, made so far.
    pub(crate) fn updates(&self) -> f64 {
        self.scheduler.progress().sweeps as f64 * self.setup.plan.updates as f64
    }

    /// Whether it has come as far as `time`, or as far as it ever will.
    pub(crate) fn has_reached(&self, time: f64) -> bool {
        self.preparation().is_none() && (self.steps_to(Goal::time(time)) == 0 || self.is_finished())
    }

    /// The multiple of the scene's natural speed that this adapter could keep up, once steps have been timed.
    pub(crate) fn attainable_speed(&self) -> Option<f64> {
        Some(self.time_step() / (self.scheduler.seconds_per_step()? * self.setup.natural_speed))
    }

    /// The number of steps taken since time 0.
    pub fn step(&self) -> u64 {
        self.scheduler.clock.step
    }

    /// The simulated time.
    pub fn time(&self) -> f64 {
        self.scheduler.clock.time()
    }

    pub(crate) fn time_step(&self) -> f64 {
        self.scheduler.clock.time_step
    }

    /// The scene, with every change made so far.
    pub fn scene(&self) -> &Scene {
        &self.setup.scene
    }

    /// A probe's samples as `[time, value]`, or `None` if the scene has no such probe.
    pub fn probe(&self, name: &str) -> Option<Vec<[f64; 2]>> {
        let column = self.history.names.iter().position(|known| known == name)?;
        let rows = self.history.times.iter().zip(&self.history.columns[column]);
        let is_born = |(time, value): &(&f64, &f64)| **time >= self.history.since[column] || !value.is_nan();
        Some(rows.filter(is_born).map(|(&time, &value)| [time, value]).collect())
    }

    /// A monitor's values as `[frequency, value]`, or as `[angle, value]` in degrees; `None` if the scene has no such
    /// monitor. A value is NaN where no light has come to take a ratio of.
    pub fn monitor(&self, name: &str) -> Option<Vec<[f64; 2]>> {
        self.setup.plan.monitors.iter().any(|own| own.name() == name).then(|| self.history.spectra.of(name).to_vec())
    }

    /// The scene's measures, fitted to the samples so far.
    pub fn measurements(&mut self) -> Vec<Measurement> {
        let settled = |index: usize| self.measured.get(index).filter(|measurement| measurement.settled).cloned();
        let measures = self.setup.measures.iter().enumerate();
        self.measured = measures
            .map(|(index, measure)| settled(index).unwrap_or_else(|| measure.take(&self.history, self.epoch)))
            .collect();
        self.measured.clone()
    }
}
