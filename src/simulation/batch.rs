//! Sends steps and readings to the GPU in batches, and takes in their results.

use std::rc::Rc;
use std::time::Instant;

use glam::Vec4;

use super::audit::Review;
use super::{Probe, Setup, Simulation};
use crate::error::Result;
use crate::gpu::{Encoder, Readback, Submission};
use crate::ops::{Field, Reading, Summary, Weight};
use crate::solvers::Clock;

/// A batch takes no more rows of readings than fill this many `vec4f`, unless one row alone is longer.
pub const RESULT_SLOTS: usize = 5 << 16;
/// Left free for the survey of a view.
pub const SURVEY_SLOTS: usize = 1024;

/// The size of a buffer that holds a batch's readings, with at least one row of them and a solver's counter.
pub fn result_bytes(probes: &[Probe]) -> u64 {
    let row_slots: usize = probes.iter().map(Probe::slots).sum();
    16 * RESULT_SLOTS.max(row_slots + 1 + SURVEY_SLOTS) as u64
}

/// What to put in a batch.
pub struct Order {
    /// Or cycles, for a solver that counts its own steps.
    pub steps: u64,
    /// The time that it does not pass.
    pub until: f64,
    /// The batch closes early once recording it has taken this many seconds.
    pub encoding_budget: f64,
    /// Whether it closes after a reading that steers, which then comes back while the next batch runs.
    pub ends_at_audit: bool,
    pub survey: Survey,
}

impl Order {
    /// For a batch with no steps.
    pub fn survey(survey: Survey) -> Self {
        Self { steps: 0, until: f64::INFINITY, encoding_budget: 0.0, ends_at_audit: false, survey }
    }
}

/// Whether a batch ends by summarising the fields in view.
#[derive(Clone, Copy, PartialEq)]
pub enum Survey {
    Skip,
    /// Only to notice a blow-up.
    Guard,
    /// To audit the steps since the last reading as well.
    Audit,
    /// To grow the ranges as well.
    Ranges,
}

pub struct Batch {
    submission: Submission,
    results: Readback,
    /// The setup may have been replaced by the time the results arrive.
    setup: Rc<Setup>,
    steps: u64,
    rows: Vec<Clock>,
    /// In place of rows, for a solver that counts its own steps.
    rounds: usize,
    pub(super) cycles: u64,
    reviews: Vec<Review>,
    survey: Survey,
    view: usize,
    end: Clock,
}

/// A survey's readings: one of each layer of the view.
fn surveyed(setup: &Setup, view: usize) -> impl Iterator<Item = (&Field, &Reading)> {
    let layers = setup.plan.views[view].panels.iter().flat_map(|panel| &panel.layers);
    layers.map(|layer| (&layer.field, &Reading::Summary(Weight::Squares)))
}

/// What has been recorded into a batch so far.
#[derive(Default)]
struct Contents {
    rows: Vec<Clock>,
    reviews: Vec<Review>,
    slot: usize,
}

impl Simulation {
    /// Starts compiling all that the first batch will read with.
    pub(super) fn with_readers(mut self) -> Result<Self> {
        let probes =
            self.setup.probes.iter().flat_map(|probe| &probe.readings).map(|(field, reading)| (field, reading));
        let audited = self.setup.plan.audit.iter().flat_map(|audit| &audit.totals).flat_map(|total| &total.fields);
        let audited = audited.map(|field| (field, &Reading::Summary(Weight::Plain)));
        for (field, reading) in probes.chain(surveyed(&self.setup, self.view)).chain(audited) {
            self.reader.kernel(&self.gpu, field, reading)?;
        }
        Ok(self)
    }

    /// Submits one batch, and returns the steps in it.
    pub(super) fn launch(&mut self, order: Order) -> Result<u64> {
        let (setup, started, first) = (Rc::clone(&self.setup), Instant::now(), self.clock.step);
        let mut encoder = Encoder::timed(&self.gpu, self.time_each_pass);
        let mut contents = Contents::default();
        if self.results.size() < result_bytes(&setup.probes) {
            self.results = self.gpu.zeroed("readings", result_bytes(&setup.probes));
        }
        if self.preparation.is_some() {
            self.preparation = self.solver.prepare(&mut encoder)?;
        }
        let counter = setup.plan.counter.as_ref().filter(|_| order.steps > 0 && self.preparation.is_none());
        let (rounds, cycles) = counter
            .map_or(Ok((0, 0)), |counter| self.encode_rounds(&mut encoder, counter, &order, &mut contents.slot))?;
        let is_stepping = self.preparation.is_none() && setup.plan.counter.is_none();
        let stepped = if is_stepping { self.encode_run(&mut encoder, &order, &mut contents) } else { Ok(()) };
        // The clock has counted the steps before a failure, so they are submitted all the same.
        let surveyed = self.encode_survey(&mut encoder, order.survey, &mut contents);
        if order.survey != Survey::Skip {
            self.last_survey = Some(started);
        }
        let results = encoder.read(&self.results, 16 * contents.slot as u64);
        let (submission, steps) = (encoder.submit(), self.clock.step - first);
        self.in_flight.push_back(Batch {
            submission,
            results,
            setup,
            steps,
            rows: contents.rows,
            rounds,
            cycles,
            reviews: contents.reviews,
            survey: if surveyed.is_ok() { order.survey } else { Survey::Skip },
            view: self.view,
            end: self.clock,
        });
        stepped.and(surveyed).map(|()| steps)
    }

    /// The steps of an order, with the samples and the audits that fall among them.
    fn encode_run(&mut self, encoder: &mut Encoder, order: &Order, contents: &mut Contents) -> Result<()> {
        let (setup, started, first) = (Rc::clone(&self.setup), Instant::now(), self.clock.step);
        let row_slots: usize = setup.probes.iter().map(|probe| probe.slots()).sum();
        loop {
            if std::mem::take(&mut self.sample_due) {
                let mut slot = contents.slot;
                for (field, reading) in setup.probes.iter().flat_map(|probe| &probe.readings) {
                    self.take_reading(encoder, field, reading, &mut slot)?;
                }
                contents.rows.push(self.clock);
                contents.slot = slot;
            }
            let left = order.steps - (self.clock.step - first);
            let is_there = left == 0 || self.clock.steps_until(order.until) == 0;
            let out_of_time = self.clock.step > first && started.elapsed().as_secs_f64() > order.encoding_budget;
            if is_there || out_of_time || !self.has_room(contents.slot + row_slots) {
                return Ok(());
            }
            let readings = contents.reviews.len();
            let allowed = self.keep_audit(encoder, &mut contents.reviews)?;
            let steers_later = contents.reviews.len() > readings && setup.plan.steer().is_some();
            if allowed == 0 || (steers_later && order.ends_at_audit) {
                return Ok(());
            }
            let steps = left.min(allowed).min(self.clock.steps_until(order.until).max(1));
            self.encode_steps(encoder, steps, &mut contents.rows)?;
        }
    }

    fn encode_survey(&mut self, encoder: &mut Encoder, survey: Survey, contents: &mut Contents) -> Result<()> {
        let setup = Rc::clone(&self.setup);
        for (field, reading) in surveyed(&setup, self.view).filter(|_| survey != Survey::Skip) {
            self.take_reading(encoder, field, reading, &mut contents.slot)?;
        }
        if let Some(audit) = setup.plan.audit.as_ref().filter(|_| survey == Survey::Audit) {
            contents.reviews.push(self.take_evidence(encoder, audit)?);
        }
        Ok(())
    }

    fn encode_steps(&mut self, encoder: &mut Encoder, most: u64, rows: &mut Vec<Clock>) -> Result<()> {
        let (before, every) = (self.clock, self.setup.sample_every);
        let until_sample = every - before.step % every;
        // With no probes a sample is only a step and a time, so the solver need not stop for it.
        let stops = !self.setup.probes.is_empty();
        self.clock.step += self.solver.encode(encoder, before, if stops { most.min(until_sample) } else { most })?;
        let due = (before.step + until_sample..=self.clock.step).step_by(every as usize);
        match stops {
            true => self.sample_due = due.count() > 0,
            false => rows.extend(due.map(|step| Clock { step, ..before })),
        }
        Ok(())
    }

    /// Whether the readings of a batch may fill so many slots.
    pub(super) fn has_room(&self, slots: usize) -> bool {
        16 * (slots + SURVEY_SLOTS) as u64 <= self.results.size()
    }

    pub(super) fn take_reading(
        &mut self,
        encoder: &mut Encoder,
        field: &Field,
        reading: &Reading,
        slot: &mut usize,
    ) -> Result<()> {
        let buffers = self.solver.field_buffers(encoder, field)?;
        self.reader.encode(encoder, (field, &buffers), reading, (&self.results, *slot as u32))?;
        *slot += reading.slots();
        Ok(())
    }

    /// Takes in every finished batch, waiting until no more than `most_left` are unfinished.
    pub(super) fn collect(&mut self, most_left: usize) -> Result<()> {
        self.gpu.poll();
        while let Some(batch) = self.in_flight.front() {
            if self.in_flight.len() > most_left {
                batch.submission.wait(&self.gpu)?;
            } else if !(batch.submission.is_done() && batch.results.is_ready()) {
                break;
            }
            if let Some(batch) = self.in_flight.pop_front() {
                self.take_in(batch)?;
            }
        }
        self.gpu.check()
    }

    fn take_in(&mut self, batch: Batch) -> Result<()> {
        let slots: Vec<Vec4> = batch.results.take(&self.gpu)?;
        let row_slots: usize = batch.setup.probes.iter().map(|probe| probe.slots()).sum();
        let (samples, survey) = slots.split_at(batch.rows.len() * row_slots + batch.rounds * (row_slots + 1));
        let mut work = batch.steps;
        if batch.rounds > 0 {
            work = self.take_in_rounds(&batch.setup, samples, batch.rounds, Rc::ptr_eq(&batch.setup, &self.setup));
            self.require_convergence()?;
        } else {
            self.history.record(&batch.setup.probes, &batch.rows, samples);
        }
        self.pacer.record(work, batch.submission.timing());
        self.take_in_reviews(&batch.reviews, &batch.setup)?;
        let summaries: Vec<Summary> = survey.chunks(3).map(Summary::from_slots).collect();
        if !summaries.iter().all(Summary::is_finite) {
            return Err(self.blow_up(batch.end.time()));
        }
        if batch.survey == Survey::Ranges {
            self.ranges.grow(&batch.setup.plan.views[batch.view], &summaries);
        }
        Ok(())
    }
}
