//! What stops a run, and what is then said: values that are not finite, a failed audit, or a solve that gives up.

use super::Simulation;
use super::audit::{Finding, Review};
use crate::error::{Error, Result};
use crate::solvers::Plan;
use crate::text::significant;

impl Simulation {
    pub(super) fn blow_up(&mut self, time: f64) -> Error {
        self.stop_for(format!("the run blew up before t = {}. {}", significant(time, 4), self.likely_cause()))
    }

    /// `plan` is that under which the readings were taken.
    pub(super) fn require_audit_passed(&mut self, reviews: &[Review], plan: &Plan) -> Result<()> {
        for review in reviews {
            let Finding { is_finite, fault, .. } = review.finding()?;
            let time = review.clock.time();
            if !is_finite {
                return Err(self.blow_up(time));
            }
            // A step that is unstable on purpose is left to blow up.
            if let Some(fault) = fault.filter(|_| !self.setup.shows_artefact && !plan.is_unstable()) {
                let cause = format!("the run was stopped at t = {}. {}", significant(time, 4), fault.text);
                self.fault = Some(fault);
                return Err(self.stop_for(cause));
            }
        }
        Ok(())
    }

    /// Fails if a step's solve has given up, since going on from its result would be wrong.
    pub(super) fn require_convergence(&mut self) -> Result<()> {
        if !self.scheduler.progress().has_stalled {
            return Ok(());
        }
        Err(self.stop_for(format!("the run was stopped after step {}: the next solve did not converge", self.step())))
    }

    fn stop_for(&mut self, cause: String) -> Error {
        self.has_blown_up = true;
        Error::failure(cause).in_file(self.scene().origin())
    }

    fn likely_cause(&self) -> String {
        let plan = &self.setup.plan;
        if let Some(share) = plan.step_over_limit().filter(|_| plan.is_unstable()) {
            let percent = significant(100.0 * share, 4);
            return format!(
                "The time step is {percent}% of the stability limit, so the shortest waves grow at every step."
            );
        }
        let suspect = match (self.setup.objection.as_ref().or(plan.warnings.first()), self.journal.last()) {
            (Some(warning), _) => warning.text.clone(),
            (None, Some(change)) => {
                format!("The last change, at t = {}, was {}.", significant(change.time, 4), change.what)
            }
            (None, None) => "The field grew until it changed faster than the time step could follow.".to_owned(),
        };
        format!("{suspect} Try a smaller time.step.")
    }
}
