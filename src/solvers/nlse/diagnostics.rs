//! The buffers behind the fields that need more than the state: painted formulas, the spectrum and the space-time rows.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::fields;
use super::model::Model;
use super::painter::{Paint, Painter};
use super::spectrum::{self, Spectrum};
use super::state::State;
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Encoder, Gpu};
use crate::ops::{Field, Recorder, Recording};
use crate::solvers::{Arrays, Clock};

pub const DIAGRAM: &str = "spacetime";
pub const SAVED_ROWS: &str = "_state/spacetime";
const ROWS: u32 = 256;
/// A row that falls due within this share of the time between rows is taken now.
const ROUNDING: f64 = 1e-6;
/// On a longer line, recording would cost more than stepping.
const MOST_RECORDED_NODES: u64 = 1 << 15;

/// A line's space-time diagram, for a run that plans this time step. Rows fall due by time, as the step may change.
pub fn recording(model: &Model, time_step: f64) -> Option<Recording> {
    let is_recorded = model.grid.axes == 1 && model.lattice.len() <= MOST_RECORDED_NODES;
    is_recorded.then(|| Recording::new(fields::density(model), ROWS, model.history, time_step))
}

fn rows_by(time: f64, interval: f64) -> f64 {
    (time / interval + ROUNDING).floor()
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

    /// How many steps may be taken at once without passing a row.
    pub fn steps_to_row(&self, clock: Clock) -> u64 {
        let Some(interval) = self.recorder.as_ref().map(|recorder| recorder.recording.interval) else {
            return u64::MAX;
        };
        let next = (rows_by(clock.time(), interval) + 1.0 - 2.0 * ROUNDING) * interval;
        ((next - clock.time()) / clock.time_step).ceil().max(1.0) as u64
    }

    pub fn record_first(&mut self, encoder: &mut Encoder, state: &State) {
        self.recorder.iter_mut().for_each(|recorder| recorder.record(encoder, &state.buffers()));
    }

    /// Takes the rows that fell due in the steps from `clock`.
    pub fn record_due(&mut self, encoder: &mut Encoder, state: &State, clock: Clock, steps: u64) {
        let Some(recorder) = &mut self.recorder else { return };
        let [before, after] =
            [0, steps].map(|steps| rows_by(clock.time_after(steps as f64), recorder.recording.interval));
        (0..((after - before) as u32).min(ROWS)).for_each(|_| recorder.record(encoder, &state.buffers()));
    }

    pub fn field_buffers(
        &mut self,
        encoder: &mut Encoder,
        field: &Field,
        (model, state, time): (&Model, &mut State, f64),
    ) -> Result<Vec<Buffer>> {
        let (mut buffers, name) = (state.buffers(), field.name.as_str());
        if let Some(recorder) = self.recorder.as_ref().filter(|_| name == DIAGRAM) {
            return Ok(recorder.buffers().into_iter().map(|(_, buffer)| buffer).collect());
        }
        if name == spectrum::NAME {
            let spectrum = self.spectrum.take().map_or_else(|| Spectrum::new(encoder.gpu(), model), Ok)?;
            return self.spectrum.insert(spectrum).encode(encoder, &buffers);
        }
        let region = name.strip_prefix(fields::REGION).and_then(|number| number.parse().ok());
        if name.starts_with(fields::SUMMED) {
            state.sum_norm(encoder)?;
            buffers.push(state.sums.clone());
        } else if name == fields::WALLS {
            buffers.push(state.potential.walls.clone());
        } else if name == fields::PEAKS {
            buffers.push(state.potential.fault.clone());
        } else if region.is_some() || name.starts_with(fields::EXACT) {
            let (painter, values) = match self.painted.entry(region) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(Self::canvas(encoder.gpu(), model, region)?),
            };
            painter.paint(encoder, &state.medium, &[values], time)?;
            buffers.push(values.clone());
        }
        Ok(buffers)
    }

    fn canvas(gpu: &Gpu, model: &Model, region: Option<usize>) -> Result<(Painter, Buffer)> {
        let (landscape, paint) = match region {
            Some(number) => (model.regions.get(number), Paint::Weight),
            None => (model.exact.as_ref(), Paint::Wave),
        };
        let landscape = landscape.ok_or_else(|| Error::failure("the scene no longer has the formula to be shown"))?;
        Ok((Painter::new(gpu, model, landscape, paint)?, gpu.zeroed("formula", 8 * model.lattice.len())))
    }
}
