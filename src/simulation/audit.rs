//! Carries out a solver's audit: takes its readings at fixed steps, steers the time step, and stops a run that drifts.

use std::sync::{Arc, LazyLock};

use glam::Vec4;

use super::{Setup, Simulation};
use crate::error::{Error, Result};
use crate::gpu::Encoder;
use crate::ops::{Reading, Summary, Weight};
use crate::solvers::{Arrays, Audit, Clock, Data, Evidence, Ledger, Schedule, Warning};

const SAVED: &str = "_state/audit";
const SAVED_LEDGERS: [&str; 2] = ["_state/audit_settled/", "_state/audit_latest/"];

#[derive(Clone)]
struct Finding {
    ledger: Ledger,
    is_finite: bool,
    fault: Option<Warning>,
}

type Lazy<T> = LazyLock<T, Box<dyn FnOnce() -> T + Send>>;

/// A reading on its way from the GPU. Whoever needs it first checks it: the run, or the thread that saves a snapshot.
#[derive(Clone)]
pub struct Review {
    clock: Clock,
    finding: Arc<Lazy<Result<Finding>>>,
}

impl Review {
    fn new(clock: Clock, find: impl FnOnce() -> Result<Finding> + Send + 'static) -> Self {
        Self { clock, finding: Arc::new(LazyLock::new(Box::new(find))) }
    }

    fn finding(&self) -> Result<Finding> {
        LazyLock::force(&self.finding).clone()
    }
}

/// Where a run stands in its audit.
#[derive(Clone, Default)]
pub struct Auditing {
    /// The step at which a steered run is next read.
    next: u64,
    /// What steering goes by.
    settled: Ledger,
    latest: Option<Review>,
    is_awaited: bool,
    /// Whether a reading has been taken since the start or the last live change.
    has_baseline: bool,
}

impl Auditing {
    /// Waits for the latest reading.
    pub fn save(&self, arrays: &mut Arrays) -> Result<()> {
        let read_at = self.latest.as_ref().map_or(-1, |review| review.clock.step as i64);
        arrays.insert(SAVED, &[3], vec![self.next as i64, read_at, self.has_baseline.into()]);
        let latest = self.latest.as_ref().map(Review::finding).transpose()?.map(|finding| finding.ledger);
        for (prefix, ledger) in SAVED_LEDGERS.into_iter().zip([&self.settled, &latest.unwrap_or_default()]) {
            ledger.iter().for_each(|(name, value)| arrays.insert(format!("{prefix}{name}"), &[], vec![*value]));
        }
        Ok(())
    }

    pub fn is_saved_in(arrays: &Arrays) -> bool {
        arrays.0.contains_key(SAVED)
    }

    pub fn restore(arrays: &Arrays, clock: Clock) -> Result<Self> {
        if !Self::is_saved_in(arrays) {
            return Ok(Self::default());
        }
        let saved = arrays.get::<i64>(SAVED, &[3])?;
        let [settled, ledger] = SAVED_LEDGERS.map(|prefix| {
            let entries = arrays.0.iter().filter_map(|(name, array)| match &array.data {
                Data::F64(values) => Some((name.strip_prefix(prefix)?.to_owned(), *values.first()?)),
                _ => None,
            });
            entries.collect::<Ledger>()
        });
        let finding = Finding { ledger, is_finite: true, fault: None };
        let latest = u64::try_from(saved[1]).ok().map(|step| Review::new(Clock { step, ..clock }, || Ok(finding)));
        Ok(Self { next: saved[0].max(0) as u64, settled, latest, is_awaited: false, has_baseline: saved[2] != 0 })
    }

    /// The clock and the audit that follow a live change to `setup`.
    pub fn after_change(&self, setup: &Setup, clock: Clock) -> (Clock, Self) {
        let mut audit = Self { has_baseline: false, ..self.clone() };
        let Some(steer) = setup.plan.steer() else { return (clock.with_time_step(setup.plan.time_step), audit) };
        let stretch = steer(&self.settled, clock);
        audit.next = self.next.min(clock.step + stretch.steps.max(1));
        (clock.with_time_step(stretch.time_step), audit)
    }
}

impl Simulation {
    /// Whether no step may be taken until a reading has come back.
    pub(super) fn awaits_audit(&self) -> bool {
        self.audit.is_awaited && self.clock.step >= self.audit.next && self.setup.plan.steer().is_some()
    }

    /// Does what is due before the next step, and returns how many steps may follow.
    pub(super) fn keep_audit(&mut self, encoder: &mut Encoder, reviews: &mut Vec<Review>) -> Result<u64> {
        let (setup, step) = (self.setup.clone(), self.clock.step);
        let Some(audit) = &setup.plan.audit else { return Ok(u64::MAX) };
        let is_read = self.audit.latest.as_ref().is_some_and(|review| review.clock.step == step);
        let (is_due, steps) = match (&audit.schedule, &self.audit.latest) {
            (Schedule::Every(steps), _) => {
                (!self.audit.has_baseline || (step.is_multiple_of(*steps) && !is_read), steps - step % steps)
            }
            (Schedule::Steered(_), None) => (true, 0),
            (Schedule::Steered(_), Some(_)) if step < self.audit.next => (false, self.audit.next - step),
            (Schedule::Steered(_), Some(_)) if self.audit.is_awaited => (false, 0),
            (Schedule::Steered(steer), Some(latest)) => {
                let ledger = latest.finding()?.ledger;
                let stretch = steer(&ledger, self.clock);
                self.set_time_step(encoder, stretch.time_step)?;
                self.audit.settled = ledger;
                self.audit.next = step + stretch.steps.max(1);
                (!is_read, stretch.steps.max(1))
            }
        };
        if is_due {
            let review = self.take_evidence(encoder, audit)?;
            reviews.push(review.clone());
            self.audit.latest = Some(review);
            self.audit.is_awaited = true;
            self.audit.has_baseline = true;
        }
        Ok(steps)
    }

    fn set_time_step(&mut self, encoder: &mut Encoder, time_step: f64) -> Result<()> {
        if !(time_step > 0.0 && self.clock.time() + time_step > self.clock.time() && time_step.is_finite()) {
            return Err(self.blow_up(self.clock.time()));
        }
        let clock = self.clock.with_time_step(time_step);
        if clock != self.clock {
            self.solver.set_time_step(encoder, &self.setup.settings, clock)?;
            self.clock = clock;
        }
        Ok(())
    }

    /// A reading that is checked against the latest, and does not yet replace it.
    pub(super) fn take_evidence(&mut self, encoder: &mut Encoder, audit: &Audit) -> Result<Review> {
        let reading = Reading::Summary(Weight::Plain);
        let (mut slot, mut read, mut places) = (0, Vec::new(), Vec::new());
        for field in audit.totals.iter().flat_map(|total| &total.fields) {
            // Totals may share a field, which is then read once.
            let known = read.iter().position(|other| *other == field);
            places.push(known.unwrap_or(read.len()));
            if known.is_some() {
                continue;
            }
            read.push(field);
            let buffers = self.solver.field_buffers(encoder, field)?;
            self.reader.encode(encoder, (field, &buffers), &reading, (&self.audit_results, slot as u32))?;
            slot += reading.slots();
        }
        let readback = encoder.read(&self.audit_results, 16 * slot as u64);
        let tallies = self.solver.tallies();
        let (gpu, audit, clock, before) = (self.gpu.clone(), audit.clone(), self.clock, self.audit.clone());
        Ok(Review::new(clock, move || {
            let slots: Vec<Vec4> = readback.take(&gpu)?;
            let summaries: Vec<Summary> =
                places.iter().map(|place| Summary::from_slots(&slots[place * reading.slots()..])).collect();
            let mut rest = summaries.as_slice();
            let values = audit.totals.iter().map(|total| {
                let own;
                (own, rest) = rest.split_at(total.fields.len());
                (total.combine)(own)
            });
            let evidence = Evidence { clock, values: values.chain(tallies).collect(), is_first: !before.has_baseline };
            let earlier = before.latest.as_ref().map(Review::finding).transpose()?;
            let mut ledger = earlier.map(|finding| finding.ledger).unwrap_or_default();
            let is_finite =
                summaries.iter().all(Summary::is_finite) && evidence.values.iter().all(|value| value.is_finite());
            let fault = if is_finite { (audit.check)(&evidence, &mut ledger) } else { None };
            Ok(Finding { ledger, is_finite, fault })
        }))
    }

    /// Takes in a batch's readings. `setup` is that under which they were taken.
    pub(super) fn take_in_reviews(&mut self, reviews: &[Review], setup: &Setup) -> Result<()> {
        let is_latest = |review: &Review| {
            self.audit.latest.as_ref().is_some_and(|last| Arc::ptr_eq(&last.finding, &review.finding))
        };
        self.audit.is_awaited &= !reviews.iter().any(is_latest);
        for review in reviews {
            let Finding { is_finite, fault, .. } = review.finding()?;
            if !is_finite {
                return Err(self.blow_up(review.clock.time()));
            }
            // A step that is unstable on purpose is left to blow up.
            let is_meant = self.setup.shows_artefact || setup.plan.is_unstable();
            if let Some(fault) = fault.filter(|_| !is_meant) {
                return Err(self.stop_for(fault, review.clock.time()));
            }
        }
        Ok(())
    }

    fn stop_for(&mut self, fault: Warning, time: f64) -> Error {
        let time = crate::text::significant(time, 4);
        let error = Error::failure(format!("the run was stopped at t = {time}. {}", fault.text));
        self.has_blown_up = true;
        self.fault = Some(fault);
        error.in_file(self.scene().origin())
    }

    /// What the audit stopped the run for, until the scene is changed.
    pub(crate) fn fault(&self) -> Option<&Warning> {
        self.fault.as_ref()
    }
}
