//! A moment of a run, copied from the GPU without waiting for it, and the way back to that moment.

use std::sync::Arc;

use super::{Change, History, Pending, Ranges, Simulation};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::scene::Scene;
use crate::snapshot::Snapshot;
use crate::solvers::{Arrays, Data};

const SAMPLES: &str = "_state/samples/";
const EPOCH: &str = "_state/samples/epoch";

/// Makes a run. It is slow, and may be called on any thread.
pub type Build = Box<dyn FnOnce() -> Result<Simulation> + Send>;

#[derive(Clone)]
pub struct Checkpoint {
    pub snapshot: Arc<Snapshot>,
    pub bytes: u64,
    /// The largest magnitude in any field, or infinity if one is not finite.
    pub peak: f32,
    pub context: Context,
}

/// What the simulation knew at that moment, besides the state.
#[derive(Clone)]
pub struct Context {
    pub is_unstable: bool,
    /// How many changes the journal held.
    pub changes: usize,
    epoch: f64,
    probe_names: Vec<String>,
    probes_since: Vec<f64>,
    ranges: Ranges,
}

/// What a run has recorded. Checkpoints share one, each taking the part that lies before it.
pub struct Record {
    pub history: History,
    pub journal: Vec<Change>,
    earlier_journal: String,
}

impl Checkpoint {
    fn new(snapshot: Snapshot, context: Context) -> Self {
        let mut peak = 0;
        for (name, array) in &snapshot.arrays.0 {
            let floats: &[f32] = match &array.data {
                Data::F32(values) => values,
                Data::C32(values) => bytemuck::cast_slice(values),
                _ => &[],
            };
            if !name.starts_with("_state/") {
                // Magnitudes order as their bits do, with NaN above infinity.
                peak = floats.iter().map(|value| value.abs().to_bits()).fold(peak, u32::max);
            }
        }
        let peak = f32::from_bits(peak.min(f32::INFINITY.to_bits()));
        Self { bytes: snapshot.arrays.bytes(), snapshot: Arc::new(snapshot), peak, context }
    }

    pub fn time(&self) -> f64 {
        self.snapshot.clock.time()
    }

    /// The part of the run's `history` that led up to it, as arrays to save beside its snapshot.
    pub fn samples(&self, history: &History) -> Arrays {
        let mut samples = History::new(self.context.probe_names.clone());
        samples.adopt(history, self.snapshot.clock.step);
        samples.since.clone_from(&self.context.probes_since);
        let mut arrays = Arrays::default();
        samples.save(SAMPLES, &mut arrays);
        arrays.insert(EPOCH, &[], vec![self.context.epoch]);
        arrays
    }
}

impl Simulation {
    /// Makes a checkpoint of a snapshot that has just been asked for.
    pub(crate) fn checkpoint(&self, snapshot: Pending<Snapshot>) -> Pending<Checkpoint> {
        let context = Context {
            is_unstable: self.setup.plan.is_unstable(),
            changes: self.journal.len(),
            epoch: self.epoch,
            probe_names: self.history.names.clone(),
            probes_since: self.history.since.clone(),
            ranges: self.ranges.clone(),
        };
        snapshot.map(|snapshot| Checkpoint::new(snapshot, context))
    }

    pub(crate) fn record(&self) -> Arc<Record> {
        let earlier_journal = self.earlier_journal.clone();
        Arc::new(Record { history: self.history.clone(), journal: self.journal.clone(), earlier_journal })
    }

    pub(crate) fn starter(gpu: &Gpu, scene: Scene) -> Build {
        let gpu = gpu.clone();
        Box::new(move || Self::on_any_grid(&gpu, scene))
    }

    pub(crate) fn restarter(&self) -> Build {
        Self::starter(&self.gpu, self.scene().clone())
    }

    /// Makes the run as it was at a checkpoint.
    pub(crate) fn restorer(&self, checkpoint: &Checkpoint, record: Arc<Record>) -> Build {
        let gpu = self.gpu.clone();
        let Checkpoint { snapshot, context, .. } = checkpoint.clone();
        Box::new(move || {
            let mut run = Self::resume(&gpu, &snapshot)?;
            run.recall(&record.history);
            run.history.since = context.probes_since;
            run.journal = record.journal.iter().take(context.changes).cloned().collect();
            run.earlier_journal.clone_from(&record.earlier_journal);
            run.epoch = context.epoch;
            run.ranges = context.ranges;
            Ok(run)
        })
    }

    /// Makes a run that carries on from a snapshot of the present, with the same view, ranges and plots.
    pub(crate) fn copier(&self, snapshot: Pending<Snapshot>) -> Build {
        let gpu = self.gpu.clone();
        let Self { view, epoch, .. } = *self;
        let history = self.history.clone();
        let ranges = self.ranges.clone();
        Box::new(move || Ok(Self { view, epoch, history, ranges, ..Self::resume(&gpu, &snapshot.take()?)? }))
    }

    /// Resumes from a snapshot, with the plots too if [`Checkpoint::samples`] were saved in it.
    pub(crate) fn resume_with_samples(gpu: &Gpu, snapshot: &Snapshot) -> Result<Self> {
        let mut run = Self::resume(gpu, snapshot)?;
        if let Ok(&[epoch]) = snapshot.arrays.get(EPOCH, &[]) {
            let samples = History::restore(run.setup.probe_names(), SAMPLES, &snapshot.arrays)?;
            run.recall(&samples);
            run.history.since = samples.since;
            run.epoch = epoch;
        }
        Ok(run)
    }
}
