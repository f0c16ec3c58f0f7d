//! Offers a coarser grid when the adapter cannot keep up with the scene.

use super::host::{Host, Job};
use crate::simulation::Simulation;
use crate::solvers::{Button, Warning};

/// Below this share of its natural speed, a scene drags.
const TOO_SLOW: f64 = 0.3;

/// Worked out once for each grid, and then left standing, so that it does not flicker.
#[derive(Default)]
pub struct Offer {
    pub warning: Option<Warning>,
    /// The updates in a step of the grid that it is for.
    updates: Option<u64>,
    job: Option<Job<Option<Warning>>>,
}

impl Offer {
    pub(super) fn keep_up(&mut self, simulation: &Simulation, host: &dyn Host) {
        let setup = simulation.setup().clone();
        if self.updates.is_some_and(|known| known != setup.plan.updates) {
            *self = Self::default();
        }
        if let Some(Ok(warning)) = Job::take(&mut self.job) {
            self.warning = warning;
        }
        let speed = simulation.attainable_speed().filter(|speed| *speed < TOO_SLOW);
        let Some(speed) = speed.filter(|_| self.updates.is_none()) else { return };
        let text = format!(
            "This adapter plays the scene at about {:.0}% of its natural speed. A coarser grid is quicker, \
             and less accurate.",
            (100.0 * speed).max(1.0)
        );
        let offer =
            |edit| Warning { text, remedy: Some(Button { label: "Use a coarser grid".into(), edits: vec![edit] }) };
        self.updates = Some(setup.plan.updates);
        self.job = Some(Job::start(host, move |_| Ok(setup.coarsened(speed).map(offer))));
    }
}
