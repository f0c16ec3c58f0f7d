//! A simulation with what the session keeps of it.

use super::rewind::Rewind;
use crate::simulation::{Measurement, Simulation};

pub struct Run {
    pub simulation: Simulation,
    pub rewind: Rewind,
    /// As last fitted.
    pub measurements: Vec<Measurement>,
}

impl Run {
    pub(super) fn new(simulation: Simulation, rewind_bytes: u64) -> Self {
        Self { simulation, rewind: Rewind::new(rewind_bytes), measurements: Vec::new() }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.simulation.is_busy() || self.rewind.is_busy()
    }
}
