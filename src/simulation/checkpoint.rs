//! A moment of a run, copied from the GPU without waiting for it, and the way back to that moment.

use std::sync::Arc;
use std::thread::JoinHandle;

use super::{Change, History, PendingSnapshot, Ranges, Simulation};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::snapshot::Snapshot;
use crate::solvers::Data;

#[derive(Clone)]
pub struct Checkpoint {
    pub snapshot: Arc<Snapshot>,
    pub bytes: u64,
    /// The largest magnitude in any field, or infinity if one is not finite.
    pub(super) peak: f32,
    pub(super) context: Context,
}

/// What the simulation knew at that moment, besides the state.
#[derive(Clone)]
pub(super) struct Context {
    pub is_unstable: bool,
    /// How many changes the journal held.
    pub changes: usize,
    pub epoch: f64,
    pub probe_names: Vec<String>,
    pub probes_since: Vec<f64>,
    ranges: Ranges,
}

/// What a run has recorded. Checkpoints share one, each taking the part that lies before it.
#[derive(Clone)]
pub(super) struct Record {
    pub history: History,
    pub journal: Vec<Change>,
    earlier_journal: String,
}

/// A checkpoint on its way.
pub(super) enum Pending {
    /// Waiting on the GPU from another thread would hold up the next frame's submission.
    Copying(PendingSnapshot, Context),
    Decoding(JoinHandle<Result<Checkpoint>>),
}

impl Pending {
    /// Moves on to decoding once the copy is done, and says whether `finish` would return at once.
    pub fn advance(self, gpu: &Gpu) -> (Self, bool) {
        match self {
            Self::Copying(copy, context) if copy.is_ready() || gpu.is_lost() => {
                (Self::Decoding(std::thread::spawn(move || Ok(Checkpoint::new(copy.take()?, context)))), false)
            }
            Self::Decoding(thread) if thread.is_finished() => (Self::Decoding(thread), true),
            waiting => (waiting, false),
        }
    }

    pub fn finish(self) -> Result<Checkpoint> {
        match self {
            Self::Copying(copy, context) => Ok(Checkpoint::new(copy.take()?, context)),
            Self::Decoding(thread) => thread.join().map_err(|_| Error::failure("a checkpoint could not be read"))?,
        }
    }
}

impl Checkpoint {
    fn new(snapshot: Snapshot, context: Context) -> Self {
        let (mut bytes, mut peak) = (0, 0);
        for (name, array) in &snapshot.arrays.0 {
            let (floats, width): (&[f32], usize) = match &array.data {
                Data::F32(values) => (values, 4),
                Data::C32(values) => (bytemuck::cast_slice(values), 8),
                Data::I32(_) | Data::U32(_) => (&[], 4),
                Data::F64(_) | Data::I64(_) => (&[], 8),
            };
            bytes += (width * array.shape.iter().product::<usize>()) as u64;
            if !name.starts_with("_state/") {
                // Magnitudes order as their bits do, with NaN above infinity.
                peak = floats.iter().map(|value| value.abs().to_bits()).fold(peak, u32::max);
            }
        }
        let peak = f32::from_bits(peak.min(f32::INFINITY.to_bits()));
        Self { snapshot: Arc::new(snapshot), bytes, peak, context }
    }

    pub fn time(&self) -> f64 {
        self.snapshot.clock.time()
    }
}

impl Simulation {
    /// `copy` is of the state as it stands.
    pub(super) fn checkpoint_from(&self, copy: PendingSnapshot) -> Pending {
        let context = Context {
            is_unstable: self.setup.plan.is_unstable(),
            changes: self.journal.len(),
            epoch: self.epoch,
            probe_names: self.history.names.clone(),
            probes_since: self.history.since.clone(),
            ranges: self.ranges.clone(),
        };
        Pending::Copying(copy, context)
    }

    /// Waits for the batches in flight, and then for the copy.
    pub(super) fn checkpoint(&mut self) -> Result<Checkpoint> {
        self.wait_for_batches(0)?;
        let copy = self.rest_and_request_snapshot()?;
        self.checkpoint_from(copy).finish()
    }

    pub(super) fn record(&self) -> Record {
        let (history, journal) = (self.history.clone(), self.journal.clone());
        Record { history, journal, earlier_journal: self.earlier_journal.clone() }
    }

    /// The run as it was at a checkpoint, showing this one's view.
    pub(super) fn restored(&self, checkpoint: &Checkpoint, record: &Record) -> Result<Self> {
        let (mut run, context) = (Self::resume(&self.gpu, &checkpoint.snapshot)?, &checkpoint.context);
        run.recall(&record.history);
        run.history.since.clone_from(&context.probes_since);
        run.journal = record.journal.iter().take(context.changes).cloned().collect();
        run.earlier_journal.clone_from(&record.earlier_journal);
        run.epoch = context.epoch;
        run.ranges = context.ranges.clone();
        run.scheduler.times_each_pass = self.scheduler.times_each_pass;
        run.show(&self.view().name);
        Ok(run)
    }
}
