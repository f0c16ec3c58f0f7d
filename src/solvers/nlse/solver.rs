//! A condensate on the GPU.

use num_complex::{Complex32, Complex64};

use super::formula::stride_for;
use super::imprint::{Imprint, Pattern};
use super::model::Model;
use super::outputs::diagnostics::{Diagnostics, SAVED_ROWS};
use super::outputs::fields::Source;
use super::stability::rates::Rates;
use super::stability::steering::Steering;
use super::step::equation::Equation;
use super::step::stages::Stages;
use super::step::state::{State, single};
use super::step::tiles::Tiles;
use super::step::{Potential, edges};
use crate::error::{Error, Result};
use crate::gpu::{Bindings, Encoder, Gpu};
use crate::ops::Field;
use crate::scene::Settings;
use crate::solvers::{Arrays, Capture, Clock, Solver, Tables, Tabulate, unpack};
use crate::text::significant;

/// One piece of relaxation updates about this many nodes, in at most so many steps.
const RELAXATION_NODES: u64 = 1 << 23;
const RELAXATION_STEPS: u64 = 256;
/// A live change checks the potential at about this many nodes at most, so that the picture does not pause.
const MOST_CHECKED_LIVE: usize = 1 << 17;
const SAVED_NORM: &str = "_state/held_norm";

struct Condensate {
    scheme: Scheme,
    state: State,
    diagnostics: Diagnostics,
    clock: Clock,
    /// The imaginary time that is left of the preparation.
    relaxing: Option<f64>,
}

/// The equation and its kernels: all that a live change replaces.
struct Scheme {
    model: Model,
    rates: Rates,
    planned_step: f64,
    stages: Stages,
    /// The faster kernel, if the equation allows it.
    tiles: Option<Tiles>,
}

impl Scheme {
    /// Planning a large grid may miss a spike in the potential, so this looks again, at up to `most_checked` nodes.
    fn new(gpu: &Gpu, settings: &Settings, most_checked: usize) -> Result<Self> {
        let model = Model::read(settings)?;
        let mut rates = Rates::estimate(&model)?;
        let planned_step = model.given_step.unwrap_or_else(|| Steering { model: &model, rates: &rates }.first_step());
        // The plan lets an unstable step through only if it is meant.
        let must_be_stable = model.given_step.is_some() && rates.is_stable(planned_step);
        rates.allow_for(&model, &model.potential_values(stride_for(&model.lattice, most_checked), 0.0)?);
        if must_be_stable && !rates.is_stable(planned_step) {
            let limit = significant(rates.stability_limit(), 4);
            return Err(Error::at("time.step", format!("must be below {limit}, for the potential has a narrow peak")));
        }
        let tiles = Tiles::can_advance(&model).then(|| Tiles::new(gpu, &model)).transpose()?;
        Ok(Self { stages: Stages::new(gpu, &model)?, tiles, model, rates, planned_step })
    }

    fn pattern<'a>(&self, imprints: impl Iterator<Item = &'a Imprint>) -> Option<Pattern> {
        let imprints: Vec<_> = imprints.collect();
        (!imprints.is_empty())
            .then(|| Pattern::new(&imprints, &self.model.grid, self.rates.healing_length(&self.model)))
    }
}

pub fn build(
    encoder: &mut Encoder,
    settings: &Settings,
    clock: Clock,
    saved: Option<&Arrays>,
) -> Result<Box<dyn Solver>> {
    let scheme = Scheme::new(encoder.gpu(), settings, usize::MAX)?;
    let model = &scheme.model;
    let state = match saved {
        Some(arrays) => restore(encoder.gpu(), model, arrays)?,
        None => start(encoder, model)?,
    };
    state.potential.start(encoder, clock.time())?;
    let diagnostics = Diagnostics::new(encoder.gpu(), model, scheme.planned_step, saved)?;
    let relaxing = model.relaxation.filter(|_| saved.is_none()).map(|relaxation| relaxation.time);
    let mut condensate = Condensate { scheme, state, diagnostics, clock, relaxing };
    if saved.is_none() && relaxing.is_none() {
        condensate.finish_preparing(encoder)?;
    }
    Ok(Box::new(condensate))
}

fn start(encoder: &mut Encoder, model: &Model) -> Result<State> {
    let mut psi = model.initial.wave_values(&model.lattice, 1)?;
    let norm_sum = model.relaxation.map(|relaxation| normalise(model, relaxation.norm, &mut psi)).transpose()?;
    let mut state = State::new(encoder.gpu(), model, &single(&psi))?;
    if let Some(norm_sum) = norm_sum {
        encoder.gpu().write(&state.held_norm, 0, &[norm_sum]);
        state.take_ratios(encoder)?;
    }
    Ok(state)
}

/// Scales `psi` to the norm in f64, so that its own scale cannot matter, and returns the sum of |ψ|² over the nodes.
fn normalise(model: &Model, norm: Option<f64>, psi: &mut [Complex64]) -> Result<f32> {
    let mut sum = 0.0;
    for (index, value) in psi.iter_mut().enumerate() {
        let share = model.share(model.lattice.node(index));
        *value *= f64::from(share > 0.0);
        sum += value.norm_sqr() * share;
    }
    let norm_sum = norm.map_or(sum, |norm| norm / model.lattice.cell_volume());
    if !(sum.is_normal() && (norm_sum as f32).is_normal()) {
        return Err(model.initial.error("is zero everywhere inside the box, so there is nothing to relax"));
    }
    let scale = norm_sum.sqrt() / sum.sqrt();
    psi.iter_mut().for_each(|value| *value *= scale);
    Ok(norm_sum as f32)
}

fn restore(gpu: &Gpu, model: &Model, arrays: &Arrays) -> Result<State> {
    let state = State::new(gpu, model, arrays.field("psi", &model.lattice)?)?;
    gpu.write(&state.ratios, 0, &edges::restore(&model.lattice, arrays)?);
    if model.is_imaginary {
        gpu.write(&state.held_norm, 0, arrays.get::<f32>(SAVED_NORM, &[])?);
    }
    Ok(state)
}

impl Condensate {
    /// Imprints come after relaxing, which would smooth them away.
    fn finish_preparing(&mut self, encoder: &mut Encoder) -> Result<()> {
        self.state.imprint(encoder, self.scheme.pattern(self.scheme.model.imprints.iter()))?;
        self.diagnostics.record(encoder, &self.state, 1);
        Ok(())
    }
}

impl Solver for Condensate {
    /// Relaxes toward the ground state by imaginary-time propagation.
    fn prepare(&mut self, encoder: &mut Encoder) -> Result<Option<f32>> {
        let Some((mut left, relaxation)) = self.relaxing.zip(self.scheme.model.relaxation) else { return Ok(None) };
        for _ in 0..(RELAXATION_NODES / self.scheme.model.lattice.len()).clamp(1, RELAXATION_STEPS) {
            let step = self.scheme.rates.relaxation_step().min(left);
            self.scheme.stages.imaginary_time_step(encoder, &mut self.state, step)?;
            left -= step;
            if left == 0.0 {
                self.finish_preparing(encoder)?;
                break;
            }
        }
        self.relaxing = (left > 0.0).then_some(left);
        Ok(Some((1.0 - left / relaxation.time) as f32))
    }

    fn encode(&mut self, encoder: &mut Encoder, clock: Clock, steps: u64) -> Result<u64> {
        let Self { scheme: Scheme { model, stages, tiles, .. }, state, diagnostics, .. } = self;
        let mut taken = 1;
        if let Some(tiles) = tiles {
            taken = tiles.runge_kutta_steps(encoder, state, clock, steps.min(diagnostics.steps_to_row(clock)))?;
        } else if model.is_imaginary {
            stages.imaginary_time_step(encoder, state, clock.time_step)?;
            state.potential.step(encoder, clock)?;
        } else {
            stages.runge_kutta_step(encoder, state, clock)?;
        }
        self.clock = Clock { step: clock.step + taken, ..clock };
        diagnostics.record(encoder, state, diagnostics.rows_by(self.clock) - diagnostics.rows_by(clock));
        Ok(taken)
    }

    fn tabulator(&self) -> Tabulate {
        Box::new(|gpu, settings, _| Ok(Box::new(Scheme::new(gpu, settings, MOST_CHECKED_LIVE)?)))
    }

    fn change(&mut self, encoder: &mut Encoder, _: &Settings, clock: Clock, tables: Tables) -> Result<()> {
        let scheme: Scheme = unpack(tables)?;
        let potential = Potential::new(encoder.gpu(), &scheme.model, Some(&self.state.potential))?;
        // The last thing that can refuse the change. It has encoded nothing if it does.
        potential.start(encoder, clock.time())?;
        self.state.potential = potential;
        self.clock = clock;
        let old = std::mem::replace(&mut self.scheme, scheme).model;
        let new = &self.scheme.model;
        encoder.gpu().write(&self.state.equation, 0, &[Equation::of(new)]);
        self.diagnostics.change(new, self.scheme.planned_step);

        // Taking a button away moves the others up, which is no press.
        let buttons = new.buttons.iter().zip(&old.buttons).filter(|_| new.buttons.len() == old.buttons.len());
        let pressed = buttons.filter(|(new, old)| new.presses > old.presses).map(|(button, _)| &button.imprint);
        // While it is still relaxing, all imprints are yet to come.
        let added = new.imprints.iter().skip(old.imprints.len()).filter(|_| self.relaxing.is_none());
        match self.scheme.pattern(pressed.chain(added)) {
            None if new.is_imaginary && !old.is_imaginary && self.relaxing.is_none() => self.state.hold_norm(encoder),
            None => Ok(()),
            pattern => self.state.imprint(encoder, pattern),
        }
    }

    fn set_time_step(&mut self, _encoder: &mut Encoder, _settings: &Settings, clock: Clock) -> Result<()> {
        self.clock = clock;
        Ok(())
    }

    fn field_buffers(&mut self, encoder: &mut Encoder, field: &Field) -> Result<Bindings> {
        let Self { scheme: Scheme { model, stages, .. }, state, diagnostics, clock, .. } = self;
        match *field.source()? {
            Source::State => Ok(state.bindings()),
            Source::NormSums => state.sum_norm(encoder).map(|()| state.bindings()),
            Source::Formula(which) => diagnostics.paint(encoder, model, state, which, clock.time()),
            Source::Powers => stages.powers(encoder, state, clock.time_step),
            Source::Spectrum => diagnostics.spectrum(encoder, model, state),
            Source::Diagram => Ok(diagnostics.recorder.iter().flat_map(|recorder| recorder.buffers()).collect()),
        }
    }

    fn capture(&mut self, _encoder: &mut Encoder) -> Result<Capture> {
        let lattice = self.scheme.model.lattice.clone();
        let is_imaginary = self.scheme.model.is_imaginary;
        let mut buffers = vec![self.state.psi[0].clone(), self.state.ratios.clone(), self.state.held_norm.clone()];
        let diagram = self.diagnostics.recorder.as_ref().map(|recorder| {
            let (ring, in_order) = recorder.capture();
            buffers.push(ring);
            (recorder.recording.shape(), in_order)
        });
        let decode = move |mut words: Vec<Vec<u32>>| {
            let mut arrays = Arrays::default();
            let mut psi: Vec<Complex32> = bytemuck::cast_vec(std::mem::take(&mut words[0]));
            psi.truncate(lattice.len() as usize);
            arrays.insert_field("psi", &lattice, psi);
            edges::save(&lattice, bytemuck::cast_slice(&words[1]), &mut arrays);
            if is_imaginary {
                arrays.insert(SAVED_NORM, &[], vec![f32::from_bits(words[2][0])]);
            }
            if let Some((shape, in_order)) = diagram {
                arrays.insert(SAVED_ROWS, &shape, in_order(&words[3]));
            }
            Ok(arrays)
        };
        Ok(Capture { buffers, decode: Box::new(decode) })
    }
}
