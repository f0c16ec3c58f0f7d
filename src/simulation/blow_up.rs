//! What is said when a run's values stop being finite.

use super::Simulation;
use crate::error::Error;
use crate::text::significant;

impl Simulation {
    pub(super) fn blow_up(&mut self, time: f64) -> Error {
        self.has_blown_up = true;
        let cause = format!("the run blew up before t = {}. {}", significant(time, 4), self.likely_cause());
        Error::failure(cause).in_file(self.scene().origin())
    }

    pub(crate) fn has_blown_up(&self) -> bool {
        self.has_blown_up
    }

    fn likely_cause(&self) -> String {
        let plan = &self.setup.plan;
        if let Some(share) = plan.step_over_limit().filter(|_| plan.is_unstable()) {
            let share = significant(100.0 * share, 4);
            return format!(
                "The time step is {share}% of the stability limit, so the shortest waves grow at every step."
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
