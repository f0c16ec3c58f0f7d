//! The buffers behind the fields that need more than the state: painted formulas, the spectrum and the space-time rows.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::fields;
use super::landscape::{Landscape, Painter};
use super::model::Model;
use super::spectrum::{self, Spectrum};
use super::state::State;
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Encoder, Gpu};
use crate::ops::{Field, Recorder, Recording};
use crate::solvers::Arrays;

pub const DIAGRAM: &str = "spacetime";
pub const SAVED_ROWS: &str = "_state/spacetime";
const ROWS: u32 = 256;
/// On a longer line, recording would cost more than stepping.
const MOST_RECORDED_NODES: u64 = 1 << 15;

/// A line's space-time diagram.
pub fn recording(model: &Model, time_step: f64) -> Option<Recording> {
    let is_recorded = model.grid.axes == 1 && model.lattice.len() <= MOST_RECORDED_NODES;
    is_recorded.then(|| Recording::new(fields::density(model), ROWS, model.history, time_step))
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

    /// How many steps may pass after `step` before a row is due.
    pub fn steps_to_row(&self, step: u64) -> u64 {
        self.recorder.as_ref().map_or(u64::MAX, |recorder| recorder.recording.every - step % recorder.recording.every)
    }

    pub fn record_if_due(&mut self, encoder: &mut Encoder, state: &State, step: u64) {
        if let Some(recorder) = self.recorder.as_mut().filter(|recorder| step.is_multiple_of(recorder.recording.every))
        {
            recorder.record(encoder, &state.buffers());
        }
    }

    pub fn field_buffers(
        &mut self,
        encoder: &mut Encoder,
        field: &Field,
        (model, state, time): (&Model, &mut State, f64),
    ) -> Result<Vec<Buffer>> {
        let (mut buffers, name) = (state.buffers(), field.name.as_str());
        if let Some(recorder) = self.recorder.as_ref().filter(|_| name == DIAGRAM) {
            return Ok(recorder.buffers());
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
        } else if region.is_some() || name.starts_with(fields::EXACT) {
            let (painter, values) = match self.painted.entry(region) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let landscape = region.map_or(model.exact.as_ref(), |number| model.regions.get(number));
                    entry.insert(Self::canvas(encoder.gpu(), model, landscape)?)
                }
            };
            painter.paint(encoder, &state.medium, &[values], time);
            buffers.push(values.clone());
        }
        Ok(buffers)
    }

    fn canvas(gpu: &Gpu, model: &Model, landscape: Option<&Landscape>) -> Result<(Painter, Buffer)> {
        let landscape = landscape.ok_or_else(|| Error::failure("the scene no longer has the formula to be shown"))?;
        Ok((Painter::new(gpu, landscape, &model.lattice, None)?, gpu.zeroed("formula", 8 * model.lattice.len())))
    }

    pub fn memory(&self) -> u64 {
        let painted: u64 = self.painted.values().map(|(_, values)| values.size()).sum();
        painted
            + self.recorder.as_ref().map_or(0, Recorder::memory)
            + self.spectrum.as_ref().map_or(0, Spectrum::memory)
    }
}
