//! The buffers behind the fields that need more than the state: painted formulas, the spectrum and the space-time rows.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::fields::Quantity;
use super::spectrum::Spectrum;
use crate::error::{Error, Result};
use crate::gpu::{Bindings, Buffer, Encoder, Gpu};
use crate::ops::{Recorder, Recording};
use crate::solvers::nlse::model::Model;
use crate::solvers::nlse::step::painter::{Paint, Painter};
use crate::solvers::nlse::step::state::State;
use crate::solvers::{Arrays, Clock};

pub const SAVED_ROWS: &str = "_state/spacetime";
const ROWS: u32 = 256;
/// A row that falls due within this share of the time between rows is taken now.
const ROUNDING: f64 = 1e-6;
/// On a longer line, recording would cost more than stepping.
const MOST_RECORDED_NODES: u64 = 1 << 15;

/// A line's space-time diagram, for a run that plans this time step. Rows fall due by time, as the step may change.
pub fn recording(model: &Model, time_step: f64) -> Option<Recording> {
    let is_recorded = model.grid.axes == 1 && model.lattice.len() <= MOST_RECORDED_NODES;
    is_recorded.then(|| Recording::new(Quantity::Density.field(model), ROWS, model.history, time_step))
}

/// All but the recorder are made when first asked for.
pub struct Diagnostics {
    pub recorder: Option<Recorder>,
    spectrum: Option<Spectrum>,
    /// By the region's number, or `None` for the exact solution.
    painted: HashMap<Option<usize>, (Painter, Buffer)>,
}

impl Diagnostics {
    pub fn new(gpu: &Gpu, model: &Model, time_step: f64, saved: Option<&Arrays>) -> Result<Self> {
        let recorder = recording(model, time_step).map(|recording| {
            let rows = saved.map(|arrays| arrays.get(SAVED_ROWS, &recording.shape())).transpose()?;
            Recorder::new(gpu, recording, rows)
        });
        Ok(Self { recorder: recorder.transpose()?, spectrum: None, painted: HashMap::new() })
    }

    /// The rows already taken are kept.
    pub fn change(&mut self, model: &Model, time_step: f64) {
        self.painted.clear();
        if let Some((recorder, recording)) = self.recorder.as_mut().zip(recording(model, time_step)) {
            recorder.recording = recording;
        }
    }

    /// The time between rows, which is infinite if there is no diagram.
    fn interval(&self) -> f64 {
        self.recorder.as_ref().map_or(f64::INFINITY, |recorder| recorder.recording.interval)
    }

    /// The rows that have fallen due.
    pub fn rows_by(&self, clock: Clock) -> u64 {
        (clock.time() / self.interval() + ROUNDING) as u64
    }

    /// How many steps may be taken at once without passing a row.
    pub fn steps_to_row(&self, clock: Clock) -> u64 {
        let next = (self.rows_by(clock) as f64 + 1.0 - 2.0 * ROUNDING) * self.interval();
        ((next - clock.time()) / clock.time_step).ceil().max(1.0) as u64
    }

    pub fn record(&mut self, encoder: &mut Encoder, state: &State, rows: u64) {
        let Some(recorder) = &mut self.recorder else { return };
        (0..rows.min(ROWS.into())).for_each(|_| recorder.record(encoder, &state.bindings()));
    }

    pub fn spectrum(&mut self, encoder: &mut Encoder, model: &Model, state: &State) -> Result<Bindings> {
        let spectrum = self.spectrum.take().map_or_else(|| Spectrum::new(encoder.gpu(), model), Ok)?;
        self.spectrum.insert(spectrum).encode(encoder, &state.bindings())
    }

    /// The state's buffers, and the values of a region's formula or else of the exact solution.
    pub fn paint(
        &mut self,
        encoder: &mut Encoder,
        model: &Model,
        state: &State,
        region: Option<usize>,
        time: f64,
    ) -> Result<Bindings> {
        let (painter, values) = match self.painted.entry(region) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(canvas(encoder.gpu(), model, region)?),
        };
        painter.paint(encoder, &[("painted", values)], time, None)?;
        Ok([state.bindings(), vec![("painted", values.clone())]].concat())
    }
}

fn canvas(gpu: &Gpu, model: &Model, region: Option<usize>) -> Result<(Painter, Buffer)> {
    let (function, paint) = match region {
        Some(number) => (model.regions.get(number), Paint::Weight),
        None => (model.exact.as_ref(), Paint::Wave),
    };
    let function = function.ok_or_else(|| Error::failure("the scene no longer has the formula to be shown"))?;
    Ok((Painter::new(gpu, model, function, paint)?, gpu.zeroed("formula", 8 * model.lattice.len())))
}
