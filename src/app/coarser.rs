//! Offers a coarser grid when the adapter cannot keep up with the scene.

use crate::simulation::Simulation;
use crate::solvers::{Button, Warning};

/// Below this share of its natural speed, a scene drags.
const TOO_SLOW: f64 = 0.3;

/// Worked out once for each grid, and then left standing, so that it does not flicker.
#[derive(Default)]
pub struct Offer(Option<(u64, Option<Warning>)>);

impl Offer {
    pub fn for_run(&mut self, simulation: &Simulation) -> Option<&Warning> {
        let updates = simulation.setup().plan.updates;
        self.0.take_if(|(known, _)| *known != updates);
        if self.0.is_none()
            && let Some(speed) = simulation.attainable_speed().filter(|speed| *speed < TOO_SLOW)
        {
            let offer = simulation.setup().coarsened(speed).map(|edit| Warning {
                text: format!(
                    "This adapter plays the scene at about {:.0}% of its natural speed. A coarser grid is quicker, \
                     and less accurate.",
                    (100.0 * speed).max(1.0)
                ),
                remedy: Some(Button { label: "Use a coarser grid".to_owned(), edits: vec![edit] }),
            });
            self.0 = Some((updates, offer));
        }
        self.0.as_ref()?.1.as_ref()
    }
}
