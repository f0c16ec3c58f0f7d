//! Carries out a solver's audit: takes its readings at fixed steps, checks them, and steers the time step.

use std::sync::{Arc, LazyLock};

use glam::Vec4;

use super::readings::Readings;
use crate::error::Result;
use crate::gpu::Encoder;
use crate::ops::{Reading, Summary, Weight};
use crate::solvers::{Arrays, Audit, Clock, Data, Evidence, Ledger, Plan, Schedule, Solver, Stretch, Warning};

/// How each field of an audit is read.
pub const TOTAL: Reading = Reading::Summary(Weight::Plain);
const SAVED: &str = "_state/audit";
const SAVED_LEDGERS: [&str; 2] = ["_state/audit_settled/", "_state/audit_latest/"];

#[derive(Clone)]
pub struct Finding {
    ledger: Ledger,
    pub is_finite: bool,
    pub fault: Option<Warning>,
}

type Lazy<T> = LazyLock<T, Box<dyn FnOnce() -> T + Send>>;

/// A reading on its way from the GPU. Whoever needs it first checks it: the run, or the thread that saves a snapshot.
#[derive(Clone)]
pub struct Review {
    pub clock: Clock,
    finding: Arc<Lazy<Result<Finding>>>,
}

impl Review {
    fn new(clock: Clock, find: impl FnOnce() -> Result<Finding> + Send + 'static) -> Self {
        Self { clock, finding: Arc::new(LazyLock::new(Box::new(find))) }
    }

    /// One that needs no reading to tell that the run has blown up.
    pub fn blown_up(clock: Clock) -> Self {
        Self::new(clock, || Ok(Finding { ledger: Ledger::new(), is_finite: false, fault: None }))
    }

    pub fn finding(&self) -> Result<Finding> {
        LazyLock::force(&self.finding).clone()
    }
}

/// Where a run stands in its audit.
#[derive(Clone, Default)]
pub struct Auditor {
    /// The step at which a steered run is next read.
    next: u64,
    /// What steering goes by.
    settled: Ledger,
    latest: Option<Review>,
    is_awaited: bool,
    /// Whether a reading has been taken since the start or the last live change.
    has_baseline: bool,
}

impl Auditor {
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

    /// The clock and the audit that follow a live change to `plan`.
    pub fn after_change(&self, plan: &Plan, clock: Clock) -> (Clock, Self) {
        let mut audit = Self { has_baseline: false, ..self.clone() };
        let Some(steer) = plan.steer() else { return (clock.with_time_step(plan.time_step), audit) };
        let stretch = steer(&self.settled, clock);
        audit.next = self.next.min(clock.step + stretch.steps.max(1));
        (clock.with_time_step(stretch.time_step), audit)
    }

    /// Whether a steered run may take no step from this one until a reading has come back.
    pub fn is_awaited_at(&self, plan: &Plan, step: u64) -> bool {
        self.is_awaited && step >= self.next && plan.steer().is_some()
    }

    /// The steps that may follow the clock's, and whether a reading is due before them.
    pub fn next_stretch(&mut self, schedule: &Schedule, clock: Clock) -> Result<(Stretch, bool)> {
        let Clock { step, time_step, .. } = clock;
        let is_read = self.latest.as_ref().is_some_and(|review| review.clock.step == step);
        let unchanged = |steps| Stretch { time_step, steps };
        Ok(match (schedule, &self.latest) {
            (Schedule::Every(steps), _) => {
                (unchanged(steps - step % steps), !self.has_baseline || (step.is_multiple_of(*steps) && !is_read))
            }
            (Schedule::Steered(_), None) => (unchanged(0), true),
            (Schedule::Steered(_), Some(_)) if step < self.next || self.is_awaited => {
                (unchanged(self.next.saturating_sub(step)), false)
            }
            (Schedule::Steered(steer), Some(latest)) => {
                let ledger = latest.finding()?.ledger;
                let Stretch { time_step, steps } = steer(&ledger, clock);
                // A step that leads nowhere is a blow-up, and is asked for again if the run is made to go on.
                if clock.can_step_by(time_step) {
                    self.settled = ledger;
                    self.next = step + steps.max(1);
                }
                (Stretch { time_step, steps: steps.max(1) }, !is_read)
            }
        })
    }

    /// Makes a reading the latest, which the next is checked against.
    pub fn await_review(&mut self, review: &Review) {
        self.latest = Some(review.clone());
        self.is_awaited = true;
        self.has_baseline = true;
    }

    pub fn has_received(&mut self, reviews: &[Review]) {
        let Some(latest) = &self.latest else { return };
        self.is_awaited &= !reviews.iter().any(|review| Arc::ptr_eq(&latest.finding, &review.finding));
    }

    /// A reading that is checked against the latest, and does not yet replace it.
    pub fn read(
        &self,
        encoder: &mut Encoder,
        solver: &mut dyn Solver,
        readings: &mut Readings,
        audit: &Audit,
        clock: Clock,
    ) -> Result<Review> {
        let mut read = Vec::new();
        let mut places = Vec::new();
        for field in audit.totals.iter().flat_map(|total| &total.fields) {
            // Totals may share a field, which is then read once.
            let known = read.iter().position(|other| *other == field);
            places.push(known.unwrap_or(read.len()));
            if known.is_none() {
                read.push(field);
                readings.take(encoder, solver, (field, &TOTAL))?;
            }
        }
        let readback = readings.send(encoder);
        let tallies = solver.tallies();
        let gpu = encoder.gpu().clone();
        let audit = audit.clone();
        let before = self.clone();
        Ok(Review::new(clock, move || {
            let slots: Vec<Vec4> = readback.take(&gpu)?;
            let summaries: Vec<Summary> =
                places.iter().map(|place| Summary::from_slots(&slots[place * TOTAL.slots()..])).collect();
            let mut rest = summaries.as_slice();
            let values = (audit.totals.iter())
                .map(|total| (total.combine)(rest.split_off(..total.fields.len()).unwrap_or_default()));
            let evidence = Evidence { clock, values: values.chain(tallies).collect(), is_first: !before.has_baseline };
            let earlier = before.latest.as_ref().map(Review::finding).transpose()?;
            let mut ledger = earlier.map(|finding| finding.ledger).unwrap_or_default();
            let is_finite =
                summaries.iter().all(Summary::is_finite) && evidence.values.iter().all(|value| value.is_finite());
            let fault = if is_finite { (audit.check)(&evidence, &mut ledger) } else { None };
            Ok(Finding { ledger, is_finite, fault })
        }))
    }
}
