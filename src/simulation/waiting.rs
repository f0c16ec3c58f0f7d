//! The calls that wait for the GPU, for the command line, the lab and the library. Each is a loop over the scheduler.

use super::Simulation;
use super::capture::Pending;
use super::goal::Goal;
use super::scheduler::{MOST_IN_FLIGHT, Order, Survey};
use crate::error::{Error, Result};
use crate::snapshot::Snapshot;

/// Short enough that no driver's watchdog fires.
const SECONDS_A_BATCH: f64 = 0.1;
/// Short enough that recording one batch overlaps running another.
const LONGEST_RECORDING: f64 = 0.001;

impl Simulation {
    /// Takes `steps` more steps and waits for them. It fails if the values stop being finite, or the audit fails.
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        self.wait_for_batches(0)?;
        self.advance_to(Goal::step(self.step().saturating_add(steps)))?;
        if steps > 0 { self.audit_now() } else { Ok(()) }
    }

    /// Advances to the scene's `time.end`.
    pub fn run_to_end(&mut self) -> Result<()> {
        self.advance_to(self.goal(None)?)?;
        self.audit_now()
    }

    /// Copies the whole state from the GPU.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        if self.preparation().is_some() {
            self.advance(0)?;
        }
        self.rest_and_request_snapshot()?.take()
    }

    /// Waits for a step that is half done, and then starts copying the state.
    pub(crate) fn rest_and_request_snapshot(&mut self) -> Result<Pending<Snapshot>> {
        if self.preparation().is_none() && !self.scheduler.is_at_rest() {
            self.advance(0)?;
        }
        self.request_snapshot()?
            .ok_or_else(|| Error::failure("the scene is still being prepared; try again in a moment"))
    }

    pub(crate) fn advance_to(&mut self, goal: Goal) -> Result<()> {
        // The GPU idles until the first batch is handed over, so they start short.
        let mut encoding_budget = LONGEST_RECORDING / 32.0;
        self.wait_for_batches(0)?;
        while !self.scheduler.has_arrived(goal) {
            if self.scheduler.awaits_results(&self.setup, goal) {
                self.wait_for_batches(self.scheduler.in_flight.len() - 1)?;
                continue;
            }
            let work = self.scheduler.pacer.allowance(SECONDS_A_BATCH);
            let survey = self.scheduler.survey_if_due(Survey::Guard);
            let order = Order { goal, work, encoding_budget, ends_at_audit: true, survey };
            self.scheduler.launch(&self.setup, self.view, order)?;
            encoding_budget = (1.5 * encoding_budget).min(LONGEST_RECORDING);
            self.wait_for_batches(MOST_IN_FLIGHT)?;
        }
        self.survey(Survey::Guard)
    }

    /// Does a bounded part of the work that comes before the first step, and says whether more is left.
    pub(crate) fn prepare_further(&mut self) -> Result<bool> {
        if self.preparation().is_some() {
            self.scheduler.launch(
                &self.setup,
                self.view,
                Order::survey(self.scheduler.survey_if_due(Survey::Guard)),
            )?;
            self.wait_for_batches(MOST_IN_FLIGHT)?;
        }
        Ok(self.preparation().is_some())
    }

    /// Checks the steps since the audit's last reading, as is due at the end of a run. It changes nothing.
    pub(crate) fn audit_now(&mut self) -> Result<()> {
        self.survey(Survey::Audit)
    }

    /// Widens the view's ranges to hold the present state.
    pub(crate) fn grow_ranges(&mut self) -> Result<()> {
        self.advance(0)?;
        self.survey(Survey::Ranges)
    }

    fn survey(&mut self, survey: Survey) -> Result<()> {
        self.scheduler.launch(&self.setup, self.view, Order::survey(survey))?;
        self.wait_for_batches(0)
    }

    /// Takes in every finished batch, waiting until no more than `most_left` are in flight.
    pub(super) fn wait_for_batches(&mut self, most_left: usize) -> Result<()> {
        self.collect()?;
        while self.scheduler.in_flight.len() > most_left {
            self.scheduler.in_flight[0].submission.wait(&self.gpu)?;
            self.collect()?;
        }
        Ok(())
    }
}
