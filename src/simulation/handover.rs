//! A copy of a run for another thread, which carries on from here while this one goes its own way.

use super::Simulation;
use crate::error::Result;

impl Simulation {
    /// Starts copying the state. The closure waits for it, and gives a run with the same view, ranges and plots.
    pub(crate) fn request_copy(&mut self) -> Result<impl FnOnce() -> Result<Self> + Send + use<>> {
        let (snapshot, gpu, view) = (self.rest_and_request_snapshot()?, self.gpu.clone(), self.view().name.clone());
        let record = (self.history.clone(), self.ranges.clone(), self.epoch, self.measured.clone());
        Ok(move || {
            let mut copy = Self::resume(&gpu, &snapshot.take()?)?;
            (copy.history, copy.ranges, copy.epoch, copy.measured) = record;
            copy.show(&view);
            Ok(copy)
        })
    }
}
