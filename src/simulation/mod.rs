//! Owns a solver: takes commands, paces the steps, keeps the probes' history and watches for a blow-up.

mod audit;
mod batch;
mod blow_up;
mod checkpoint;
mod command;
mod counted;
mod fitting;
mod fork;
mod goal;
mod handover;
mod history;
mod inspect;
mod keepsake;
mod measure;
mod pacing;
mod probe;
mod ranges;
mod resolution;
mod rewind;
mod samples;
mod setup;
mod showing;
mod theory;
#[cfg(test)]
mod theory_tests;

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Instant;

use glam::UVec3;

use crate::error::{Error, Result};
use crate::gpu::{Buffer, Encoder, Gpu};
use crate::ops::Reader;
use crate::scene::{Edit, Scene};
use crate::snapshot::{Download, Snapshot};
use crate::solvers::{Clock, Solver, Warning};
use audit::Auditing;
use batch::{Batch, Order, RESULT_SLOTS, Survey};
pub use checkpoint::Checkpoint;
pub use command::Change;
pub use fork::Fork;
pub use goal::Goal;
pub use history::History;
pub use inspect::Inspector;
pub use keepsake::Keepsake;
pub use measure::{Measure, Measurement};
pub use pacing::Pace;
use pacing::Pacer;
pub use probe::Probe;
use ranges::Ranges;
pub use rewind::Rewind;
pub use setup::Setup;
pub use theory::{Over, Theory};

/// Batches that may be on the GPU at once: one running while the next is recorded.
const MOST_IN_FLIGHT: usize = 2;
const SECONDS_BETWEEN_SURVEYS: f64 = 0.1;
/// A snapshot's cells, where its scene gives none.
const SAVED_CELLS: &str = "_state/cells";

/// A scene running on a GPU.
pub struct Simulation {
    gpu: Gpu,
    setup: Rc<Setup>,
    solver: Box<dyn Solver>,
    clock: Clock,
    /// The share done of the work that comes before the first step, until it is all done.
    preparation: Option<f32>,
    journal: Vec<Change>,
    /// The changes made before the snapshot that this run resumed.
    earlier_journal: String,

    reader: Reader,
    results: Buffer,
    in_flight: VecDeque<Batch>,
    pacer: Pacer,
    /// Single steps asked for and not yet sent.
    steps_asked: u64,
    /// The time that ticks do not pass, single steps aside.
    pub(crate) stop: Option<f64>,
    counted: counted::Counted,
    pub(crate) time_each_pass: bool,

    sample_due: bool,
    history: History,
    /// The time from which measures count their windows.
    epoch: f64,
    measured: Vec<Measurement>,

    view: usize,
    ranges: Ranges,
    last_survey: Option<Instant>,
    audit: Auditing,
    audit_results: Buffer,
    fault: Option<Warning>,
    has_blown_up: bool,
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
        if setup.objection.is_some() && !Auditing::is_saved_in(&snapshot.arrays) {
            // It was saved by a release that had no audit, so it goes on as it would have there.
            setup.scene.apply(&Edit::set("grid.artefact", true))?;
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
        let solver = gpu.guard(|| {
            let mut encoder = Encoder::new(gpu);
            let solver =
                (setup.method.build)(&mut encoder, &setup.settings, clock, snapshot.map(|snapshot| &snapshot.arrays))?;
            encoder.submit();
            Ok(solver)
        });
        let simulation = Self {
            gpu: gpu.clone(),
            solver: solver.map_err(|error| error.in_file(setup.scene.origin()))?,
            clock,
            preparation: Some(0.0),
            journal: Vec::new(),
            earlier_journal: snapshot.map(|snapshot| snapshot.journal.clone()).unwrap_or_default(),
            reader: Reader::new(gpu, "Probes and ranges")?,
            results: gpu.zeroed("readings", 16 * RESULT_SLOTS as u64),
            in_flight: VecDeque::new(),
            pacer: Pacer::default(),
            steps_asked: 0,
            stop: None,
            counted: Default::default(),
            time_each_pass: false,
            sample_due: true,
            history: History::new(setup.probe_names()),
            epoch: clock.time(),
            measured: Vec::new(),
            view: setup.opening_view,
            ranges: Ranges::default(),
            last_survey: None,
            audit: snapshot.map_or(Ok(Auditing::default()), |snapshot| Auditing::restore(&snapshot.arrays, clock))?,
            audit_results: gpu.zeroed("audit", 16 * batch::SURVEY_SLOTS as u64),
            fault: None,
            has_blown_up: false,
            setup: Rc::new(setup),
        };
        simulation.with_readers()
    }

    /// Takes `steps` more steps and waits for them. It fails if the values stop being finite, or the audit fails.
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        self.collect(0)?;
        self.advance_to(Goal::step(self.clock.step.saturating_add(steps)))?;
        if steps > 0 { self.audit_now() } else { Ok(()) }
    }

    /// Checks the steps since the audit's last reading, as is due at the end of a run. It changes nothing.
    pub(crate) fn audit_now(&mut self) -> Result<()> {
        self.launch(Order::survey(Survey::Audit))?;
        self.collect(0)
    }

    pub(crate) fn advance_to(&mut self, goal: Goal) -> Result<()> {
        // Short enough that no driver's watchdog fires, and that recording one batch overlaps running another.
        let (budget, longest_recording) = (0.1, 0.001);
        // The GPU idles until the first batch is handed over, so they start short.
        let mut encoding_budget = longest_recording / 32.0;
        self.collect(0)?;
        self.aim_at(self.clock.step.saturating_add(self.steps_to(goal)));
        let is_counted = self.setup.plan.counter.is_some();
        while self.preparation.is_some() || if is_counted { self.is_under_way() } else { self.steps_to(goal) > 0 } {
            let survey = if self.survey_is_due() { Survey::Guard } else { Survey::Skip };
            let left = if is_counted { self.cycles_to_send() } else { goal.step.saturating_sub(self.clock.step) };
            if (self.awaits_audit() || is_counted && left == 0) && !self.in_flight.is_empty() {
                self.collect(self.in_flight.len() - 1)?;
                continue;
            }
            let steps = left.min(self.pacer.allowance(budget));
            self.launch(Order { steps, until: goal.time, encoding_budget, ends_at_audit: true, survey })?;
            encoding_budget = (1.5 * encoding_budget).min(longest_recording);
            self.collect(MOST_IN_FLIGHT)?;
        }
        self.launch(Order::survey(Survey::Guard))?;
        self.collect(0)
    }

    /// Does a bounded part of the work that comes before the first step, and says whether more is left.
    pub(crate) fn prepare_further(&mut self) -> Result<bool> {
        if self.preparation.is_some() {
            self.launch(Order::survey(if self.survey_is_due() { Survey::Guard } else { Survey::Skip }))?;
            self.collect(MOST_IN_FLIGHT)?;
        }
        Ok(self.preparation.is_some())
    }

    /// Widens the view's ranges to hold the present state, and waits for that.
    pub(crate) fn grow_ranges(&mut self) -> Result<()> {
        self.advance(0)?;
        self.launch(Order::survey(Survey::Ranges))?;
        self.collect(0)
    }

    /// Advances to the scene's `time.end`.
    pub fn run_to_end(&mut self) -> Result<()> {
        self.advance_to(self.goal(None)?)?;
        self.audit_now()
    }

    /// One frame's worth of work, `seconds` after the last. It never waits for the GPU.
    pub(crate) fn tick(&mut self, seconds: f64, pace: Pace) -> Result<()> {
        self.collect(usize::MAX)?;
        self.trim_history();
        if self.in_flight.len() >= MOST_IN_FLIGHT {
            return Ok(());
        }
        if self.gpu.is_compiling() {
            // The picture holds still, and the interface goes on.
            return Ok(());
        }
        let wanted = match pace {
            Pace::Paused => 0,
            Pace::Natural(factor) => self.pacer.due(factor * self.setup.natural_speed * seconds / self.clock.time_step),
            Pace::FlatOut => u64::MAX,
        };
        let budget = self.pacer.frame_budget(seconds);
        let room = self.stop.map_or(u64::MAX, |stop| self.clock.steps_until(stop));
        let mut wanted = wanted.min(room).max(self.steps_asked);
        if self.setup.plan.counter.is_some() {
            // The clock lags the GPU by the batches in flight. What a slow adapter cannot take beyond those is dropped.
            let asked = std::mem::take(&mut self.steps_asked);
            let owed = self.counted.goal.saturating_sub(self.clock.step).min(wanted.saturating_mul(3).max(asked + 2));
            self.aim_at(self.clock.step.saturating_add(owed.saturating_add(wanted).min(room.max(owed + asked))));
            wanted = if self.is_under_way() { u64::MAX } else { 0 };
        }
        let steps = wanted.min(self.pacer.allowance(budget));
        if steps > 0 || self.has_work_waiting() {
            let survey = if self.survey_is_due() || pace == Pace::Paused { Survey::Ranges } else { Survey::Skip };
            // Single steps pass the stop.
            let until = self.stop.filter(|_| self.steps_asked == 0).unwrap_or(f64::INFINITY);
            let order = Order { steps, until, encoding_budget: 0.5 * budget, ..Order::survey(survey) };
            let taken = self.launch(order)?;
            self.steps_asked = self.steps_asked.saturating_sub(taken);
        }
        Ok(())
    }

    fn survey_is_due(&self) -> bool {
        self.last_survey.is_none_or(|last| last.elapsed().as_secs_f64() > SECONDS_BETWEEN_SURVEYS)
    }

    fn has_work_waiting(&self) -> bool {
        self.preparation.is_some()
            || self.sample_due
            || self.steps_asked > 0
            || self.is_under_way()
            || self.last_survey.is_none()
    }

    /// Whether more ticks are needed even while paused.
    pub(crate) fn is_busy(&self) -> bool {
        self.has_work_waiting() || !self.in_flight.is_empty()
    }

    /// Whether it has come as far as `time`, or as far as it ever will.
    pub(crate) fn has_reached(&self, time: f64) -> bool {
        self.preparation.is_none() && (self.clock.steps_until(time) == 0 || self.is_finished())
    }

    /// The multiple of the scene's natural speed that this adapter could keep up, once steps have been timed.
    pub(crate) fn attainable_speed(&self) -> Option<f64> {
        let seconds = self.pacer.seconds_a_step()? * self.cycles_a_step();
        Some(self.clock.time_step / (seconds * self.setup.natural_speed))
    }

    /// While someone is at the controls, a slow adapter takes fewer steps a frame so as to answer sooner.
    pub(crate) fn attend(&mut self, is_attended: bool) {
        self.pacer.is_attended = is_attended;
    }

    pub(crate) fn ask_for_step(&mut self) {
        self.steps_asked += 1;
    }

    /// The number of steps taken since time 0.
    pub fn step(&self) -> u64 {
        self.clock.step
    }

    /// The simulated time.
    pub fn time(&self) -> f64 {
        self.clock.time()
    }

    pub(crate) fn time_step(&self) -> f64 {
        self.clock.time_step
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

    /// The scene's measures, fitted to the samples so far.
    pub fn measurements(&mut self) -> Vec<Measurement> {
        let settled = |index: usize| self.measured.get(index).filter(|measurement| measurement.settled).cloned();
        let measures = self.setup.measures.iter().enumerate();
        self.measured = measures
            .map(|(index, measure)| settled(index).unwrap_or_else(|| measure.take(&self.history, self.epoch)))
            .collect();
        self.measured.clone()
    }

    /// Copies the whole state from the GPU.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        if self.preparation.is_some() {
            self.advance(0)?;
        }
        self.request_snapshot()?()
    }

    /// Starts copying the state. The closure, which another thread may call, waits for it.
    pub(crate) fn request_snapshot(&mut self) -> Result<impl FnOnce() -> Result<Snapshot> + Send + use<>> {
        if self.preparation.is_some() {
            return Err(Error::failure("the scene is still being prepared; try again in a moment"));
        }
        if self.setup.plan.counter.is_some() {
            // A step that is half done is no state to save.
            self.advance(0)?;
        }
        let (gpu, scene, clock, journal) = (self.gpu.clone(), self.scene().clone(), self.clock, self.journal_text());
        let (readbacks, decode) = gpu.guard(|| {
            let mut encoder = Encoder::new(&gpu);
            let capture = self.solver.capture(&mut encoder)?;
            let readbacks: Vec<_> =
                capture.buffers.iter().map(|buffer| Download::start(&mut encoder, buffer)).collect();
            encoder.submit();
            Ok((readbacks, capture.decode))
        })?;
        let (audit, cells) = (self.audit.clone(), self.setup.chosen_cells());
        Ok(move || {
            let words = readbacks.into_iter().map(|readback| readback.take(&gpu)).collect::<Result<_>>()?;
            let mut arrays = decode(words)?;
            audit.save(&mut arrays)?;
            if let Some(cells) = cells {
                arrays.insert(SAVED_CELLS, &[3], cells.to_array().into());
            }
            Ok(Snapshot { scene, clock, journal, arrays })
        })
    }
}
