//! Readings of a solver's fields, gathered in one buffer on their way to the host.

use crate::error::Result;
use crate::gpu::{Buffer, Encoder, Gpu, Readback};
use crate::ops::{Field, Reader, Reading};
use crate::solvers::Solver;

/// A batch takes no more rows of readings than fill this many `vec4f`, unless one row alone is longer.
const BATCH_SLOTS: usize = 5 << 16;
/// Enough for a summary of each layer of a view, or of each field of an audit.
const SUMMARY_SLOTS: usize = 1024;

/// The size of a buffer that holds a batch's readings, with at least one row of so many slots.
pub fn batch_bytes(row_slots: usize) -> u64 {
    16 * BATCH_SLOTS.max(row_slots + SUMMARY_SLOTS) as u64
}

pub struct Readings {
    reader: Reader,
    results: Buffer,
    slots: usize,
}

impl Readings {
    /// With room for summaries only.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let results = gpu.zeroed("readings", 16 * SUMMARY_SLOTS as u64);
        Ok(Self { reader: Reader::new(gpu, "Probes and ranges")?, results, slots: 0 })
    }

    /// Makes room for a batch whose rows fill so many slots each.
    pub fn reserve(&mut self, gpu: &Gpu, row_slots: usize) {
        if self.results.size() < batch_bytes(row_slots) {
            self.results = gpu.zeroed("readings", batch_bytes(row_slots));
        }
    }

    /// Whether so many more slots would still leave room for the summaries.
    pub fn has_room(&self, slots: usize) -> bool {
        16 * (self.slots + slots + SUMMARY_SLOTS) as u64 <= self.results.size()
    }

    /// Starts compiling a reading's kernel, so that it compiles beside the others.
    pub fn compile(&mut self, gpu: &Gpu, field: &Field, reading: &Reading) -> Result<()> {
        self.reader.kernel(gpu, field, reading).map(drop)
    }

    pub fn take(&mut self, encoder: &mut Encoder, solver: &mut dyn Solver, wanted: (&Field, &Reading)) -> Result<()> {
        let (field, reading) = wanted;
        let buffers = solver.field_buffers(encoder, field)?;
        self.reader.encode(encoder, (field, &buffers), reading, (&self.results, self.slots as u32))?;
        self.slots += reading.slots();
        Ok(())
    }

    /// Sends what has been taken to the host, and starts afresh.
    pub fn send(&mut self, encoder: &mut Encoder) -> Readback {
        encoder.read(&self.results, 16 * std::mem::take(&mut self.slots) as u64)
    }
}
