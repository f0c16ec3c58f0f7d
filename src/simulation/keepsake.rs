//! A checkpoint with the samples that led up to it, as one file, from which a run comes back with its plots.

use std::path::Path;
use std::sync::Arc;

use super::{Checkpoint, History, Simulation};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::snapshot::Snapshot;
use crate::solvers::Arrays;

const SAMPLES: &str = "_state/samples/";
const EPOCH: &str = "_state/samples/epoch";

pub struct Keepsake {
    snapshot: Arc<Snapshot>,
    samples: History,
    epoch: f64,
    pub bytes: u64,
}

impl Keepsake {
    /// `history` is that of the run which the checkpoint is of.
    pub(super) fn new(checkpoint: &Checkpoint, history: &History) -> Self {
        let mut samples = History::new(checkpoint.context.probe_names.clone());
        samples.adopt(history, checkpoint.snapshot.clock.step);
        samples.since.clone_from(&checkpoint.context.probes_since);
        let bytes = checkpoint.bytes + (8 * samples.times.len() * (2 + samples.columns.len())) as u64;
        Self { snapshot: Arc::clone(&checkpoint.snapshot), samples, epoch: checkpoint.context.epoch, bytes }
    }

    /// The file is a snapshot with more arrays.
    pub fn save(&self, path: &Path) -> Result<()> {
        let mut arrays = Arrays::default();
        self.samples.save(SAMPLES, &mut arrays);
        arrays.insert(EPOCH, &[], vec![self.epoch]);
        crate::files::write(path, |file| self.snapshot.write_with(file, &arrays))
    }

    /// Resumes from a snapshot, with its samples if it was saved as a keepsake.
    pub fn resume(gpu: &Gpu, snapshot: &Snapshot) -> Result<Simulation> {
        let mut run = Simulation::resume(gpu, snapshot)?;
        if let Ok(&[epoch]) = snapshot.arrays.get(EPOCH, &[]) {
            let samples = History::restore(run.setup.probe_names(), SAMPLES, &snapshot.arrays)?;
            run.recall(&samples);
            run.history.since = samples.since;
            run.epoch = epoch;
        }
        Ok(run)
    }
}
