//! Readings of a solver's fields, gathered in one buffer on their way to the host.

use crate::error::Result;
use crate::gpu::{Buffer, Encoder, Gpu, Readback};
use crate::ops::{Destination, Field, Moments, Reader, Reading};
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

    /// Makes room for a batch whose rows fill so many slots each. It does not count as the solver's memory.
    pub fn reserve(&mut self, gpu: &Gpu, row_slots: usize) {
        if self.results.size() < batch_bytes(row_slots) {
            self.results = gpu.with_own_account().zeroed("readings", batch_bytes(row_slots));
        }
    }

    /// How many more rows of so many slots would still leave room for the summaries.
    pub fn room_for(&self, row_slots: usize) -> u64 {
        let free = (self.results.size() as usize / 16).saturating_sub(self.slots + SUMMARY_SLOTS);
        free.checked_div(row_slots).map_or(u64::MAX, |rows| rows as u64)
    }

    /// Starts compiling a reading's kernel, so that it compiles beside the others.
    pub fn compile(&mut self, gpu: &Gpu, field: &Field, reading: &Reading) -> Result<()> {
        self.reader.kernel(gpu, field, reading).map(drop)
    }

    pub fn take(&mut self, encoder: &mut Encoder, solver: &mut dyn Solver, wanted: (&Field, &Reading)) -> Result<()> {
        self.take_rows(encoder, solver, &[wanted], Moments::NOW)
    }

    /// A row of readings for each of the `moments`.
    pub fn take_rows(
        &mut self,
        encoder: &mut Encoder,
        solver: &mut dyn Solver,
        row: &[(&Field, &Reading)],
        moments: Moments,
    ) -> Result<()> {
        let row_slots: usize = row.iter().map(|(_, reading)| reading.slots()).sum();
        let moments = Moments { slots_between: row_slots as u32, ..moments };
        let past = moments.past();
        let mut slot = self.slots as u32;
        let mut later = Vec::new();
        for &(field, reading) in row {
            let mut destination = Destination { results: &self.results, slot, moments };
            if let Some(buffers) = solver.held_buffers(field).filter(|_| past.count > 0) {
                self.reader.encode(
                    encoder,
                    (field, &buffers),
                    reading,
                    Destination { moments: past, ..destination },
                )?;
                destination.slot += past.count * moments.slots_between;
                destination.moments = Moments { count: moments.count - past.count, ..Moments::NOW };
            }
            later.push((field, reading, destination));
            slot += reading.slots() as u32;
        }
        for (field, reading, destination) in later {
            let buffers = solver.field_buffers(encoder, field)?;
            self.reader.encode(encoder, (field, &buffers), reading, destination)?;
        }
        self.slots += moments.count as usize * row_slots;
        Ok(())
    }

    /// Sends what has been taken to the host, and starts afresh.
    pub fn send(&mut self, encoder: &mut Encoder) -> Readback {
        encoder.read(&self.results, 16 * std::mem::take(&mut self.slots) as u64)
    }
}
