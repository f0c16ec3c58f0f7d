//! The buffers behind the fields that need more than the state: painted formulas, spectra, overlaps and recordings.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::IVec4;

use super::eigen::overlaps::Overlaps;
use super::model::Model;
use super::outputs::fields::Quantity;
use super::outputs::{sheet, spin};
use super::scheme::Scheme;
use super::source::{ROWS, Source};
use super::spectrum::Spectrum;
use super::step::painter::{Paint, Painter};
use super::step::saving::Saving;
use super::step::state::State;
use crate::error::{Error, Result};
use crate::gpu::{Bindings, Buffer, Encoder, Gpu};
use crate::ops::{Field, Recorder, Recording};
use crate::solvers::{Arrays, Clock};

/// For a line's space-time diagram, and for the trail on the Bloch sphere.
const SAVED_ROWS: [&str; 2] = ["_state/spacetime", "_state/spin_trail"];
/// A row that falls due within this share of the time between rows is taken now.
const ROUNDING: f64 = 1e-6;
/// On a longer line, recording would cost more than stepping.
const MOST_RECORDED_NODES: u64 = 1 << 15;
/// From so many nodes on, summing the spin costs a third of a step, and the trail takes a point only in so many steps.
const DEAR_NODES: u64 = 1 << 18;
const DEAR_STEPS: u32 = 16;

/// Those two, for a run that plans this time step. Rows fall due by time, as the step may change.
pub fn recordings(model: &Model, time_step: f64) -> [Option<Recording>; 2] {
    let has_diagram = model.grid.axes == 1 && model.lattice.len() <= MOST_RECORDED_NODES;
    let sources = [has_diagram.then(|| Quantity::Density.field(model)), model.is_spinor().then(spin::mean)];
    let is_dear = model.grid.axes > 1 && model.lattice.len() >= DEAR_NODES;
    let duration = model.history.max(if is_dear { f64::from(ROWS * DEAR_STEPS) * time_step } else { 0.0 });
    sources.map(|source| Some(Recording::new(source?, ROWS, duration, time_step)))
}

/// Most are made when first asked for.
pub struct Diagnostics {
    recorders: [Option<Recorder>; 2],
    /// Of each component.
    spectra: [Option<Spectrum>; 2],
    /// By the region's number, or `None` for the exact solution.
    painted: HashMap<Option<usize>, (Painter, Buffer)>,
    overlaps: Option<Overlaps>,
    spin: Option<(Field, Buffer)>,
    /// What has been worked out for the present state.
    current: Vec<Source>,
}

impl Diagnostics {
    pub fn new(gpu: &Gpu, scheme: &Scheme, saved: Option<&Arrays>) -> Result<Self> {
        let model = &scheme.model;
        let mut recorders = [None, None];
        for ((recording, name), recorder) in
            recordings(model, scheme.planned_step).into_iter().zip(SAVED_ROWS).zip(&mut recorders)
        {
            let Some(recording) = recording else { continue };
            let rows = saved.map(|arrays| arrays.get(name, &recording.shape())).transpose()?;
            *recorder = Some(Recorder::new(gpu, recording, rows)?);
        }
        Ok(Self {
            recorders,
            spectra: Default::default(),
            painted: HashMap::new(),
            overlaps: None,
            spin: model.is_spinor().then(|| (spin::sums(model), gpu.zeroed("spin sums", 48))),
            current: Vec::new(),
        })
    }

    /// The rows already taken are kept.
    pub fn change(&mut self, scheme: &Scheme) {
        self.outdate();
        self.painted.clear();
        self.overlaps = None;
        for (recorder, recording) in self.recorders.iter_mut().zip(recordings(&scheme.model, scheme.planned_step)) {
            recorder.iter_mut().zip(recording).for_each(|(recorder, recording)| recorder.recording = recording);
        }
    }

    /// The state has changed.
    pub fn outdate(&mut self) {
        self.current.clear();
    }

    /// Whether something has yet to be worked out for the present state. The caller must then do so.
    fn is_due(&mut self, source: Source) -> bool {
        let is_due = !self.current.contains(&source);
        self.current.extend(is_due.then_some(source));
        is_due
    }

    /// The time between rows, which is infinite if nothing is recorded.
    fn interval(&self) -> f64 {
        self.recorders.iter().flatten().next().map_or(f64::INFINITY, |recorder| recorder.recording.interval)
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

    pub fn record(&mut self, encoder: &mut Encoder, state: &mut State, rows: u64) -> Result<()> {
        for _ in 0..rows.min(ROWS.into()) {
            let buffers = [state.bindings(0), self.spin_sums(encoder, state)?].concat();
            self.recorders.iter_mut().flatten().for_each(|recorder| recorder.record(encoder, &buffers));
        }
        Ok(())
    }

    pub fn capture(&self) -> Saving {
        let recorders = self.recorders.iter().zip(SAVED_ROWS).filter_map(|(own, name)| Some((own.as_ref()?, name)));
        let capture = |(recorder, name): (&Recorder, &'static str)| {
            let (ring, in_order) = recorder.capture();
            (ring, (name, recorder.recording.shape(), in_order))
        };
        let (rings, layouts): (Vec<_>, Vec<_>) = recorders.map(capture).unzip();
        let save = move |words: Vec<Vec<u32>>, arrays: &mut Arrays| {
            layouts
                .into_iter()
                .zip(&words)
                .for_each(|((name, shape, in_order), own)| arrays.insert(name, &shape, in_order(own)));
        };
        Saving { buffers: rings, save: Box::new(save) }
    }

    /// Those of a field with this source, brought up to date.
    pub fn buffers(
        &mut self,
        encoder: &mut Encoder,
        scheme: &Scheme,
        state: &mut State,
        source: Source,
        clock: Clock,
    ) -> Result<Bindings> {
        let model = &scheme.model;
        let recorded = |own: &Option<Recorder>| own.iter().flat_map(Recorder::buffers).collect::<Bindings>();
        let (component, own) = match source {
            Source::State(component) => (component, Vec::new()),
            Source::NormSums(component) => (component, state.sum_norm(encoder).map(|()| Vec::new())?),
            Source::Formula(component, which) => (component, self.paint(encoder, model, which, clock.time())?),
            Source::Powers(component) => return scheme.stages.powers(encoder, state, component, clock.time_step),
            Source::Spectrum(component) => (component, self.spectrum(encoder, model, state, component)?),
            Source::Waves => {
                let other = self.spectrum(encoder, model, state, state.components.len() - 1)?;
                let other =
                    other.into_iter().filter(|(name, _)| *name == "waves").map(|(_, waves)| ("other_waves", waves));
                (0, other.chain(self.spectrum(encoder, model, state, 0)?).collect())
            }
            Source::Diagram => (0, recorded(&self.recorders[0])),
            Source::SpinSums => (0, [recorded(&self.recorders[1]), self.spin_sums(encoder, state)?].concat()),
            Source::Levels(level) => (0, self.levels(encoder, scheme, state, level)?),
            Source::Sheet => {
                let [columns, rows, stride] = sheet::tiling(model).map(|number| number as i32);
                let tiling =
                    encoder.gpu().upload("tiling", &[IVec4::new(columns, rows, stride, state.components.len() as i32)]);
                (0, [self.levels(encoder, scheme, state, 0)?, vec![("tiling", tiling)]].concat())
            }
            Source::Tally(_) | Source::Particle => (0, Vec::new()),
        };
        Ok([own, state.bindings(component)].concat())
    }

    fn spin_sums(&mut self, encoder: &mut Encoder, state: &mut State) -> Result<Bindings> {
        let is_due = self.is_due(Source::SpinSums);
        let Some((field, sums)) = &self.spin else { return Ok(Vec::new()) };
        if is_due {
            state.sum(encoder, field, sums)?;
        }
        Ok(vec![("spin_sums", sums.clone())])
    }

    fn spectrum(&mut self, encoder: &mut Encoder, model: &Model, state: &State, component: usize) -> Result<Bindings> {
        let spectrum = self.spectra[component].take().map_or_else(|| Spectrum::new(encoder.gpu(), model), Ok)?;
        if self.is_due(Source::Spectrum(component)) {
            spectrum.encode(encoder, &state.bindings(component))?;
        }
        Ok(self.spectra[component].insert(spectrum).buffers())
    }

    fn levels(&mut self, encoder: &mut Encoder, scheme: &Scheme, state: &State, level: usize) -> Result<Bindings> {
        let eigenstates =
            scheme.eigenstates.as_ref().ok_or_else(|| Error::failure("the scene no longer has levels"))?;
        let overlaps =
            self.overlaps.take().map_or_else(|| Overlaps::new(encoder.gpu(), &scheme.model, eigenstates), Ok)?;
        if self.is_due(Source::Levels(0)) {
            overlaps.encode(encoder, eigenstates, &state.bindings(0));
        }
        Ok(self.overlaps.insert(overlaps).buffers(eigenstates, level))
    }

    /// The values of a region's formula, or else of the exact solution.
    fn paint(&mut self, encoder: &mut Encoder, model: &Model, region: Option<usize>, time: f64) -> Result<Bindings> {
        let (painter, values) = match self.painted.entry(region) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(canvas(encoder.gpu(), model, region)?),
        };
        painter.paint(encoder, &[("painted", values)], time, None)?;
        Ok(vec![("painted", values.clone())])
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
