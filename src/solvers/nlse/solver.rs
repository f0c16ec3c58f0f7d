//! A condensate on the GPU.

use num_complex::{Complex32, Complex64};

use super::diagnostics::{Diagnostics, SAVED_ROWS};
use super::imprint::{Imprint, Pattern};
use super::landscape::stride_for;
use super::medium::Medium;
use super::model::Model;
use super::potential::Potential;
use super::rates::Rates;
use super::stages::Stages;
use super::state::{State, single};
use super::steering::Steering;
use super::tiles::Tiles;
use super::{edges, fields};
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Encoder, Gpu};
use crate::ops::Field;
use crate::scene::Settings;
use crate::scene::common::time;
use crate::solvers::{Arrays, Capture, Clock, Solver};
use crate::text::significant;

/// One piece of relaxation updates about this many nodes, in at most so many steps.
const RELAXATION_NODES: u64 = 1 << 23;
const RELAXATION_STEPS: u64 = 256;
/// A live change checks the potential at about this many nodes at most, so that the picture does not pause.
const MOST_CHECKED_LIVE: usize = 1 << 17;
const SAVED_NORM: &str = "_state/held_norm";

struct Condensate {
    model: Model,
    rates: Rates,
    state: State,
    stages: Stages,
    /// The faster kernel, if the equation allows it.
    tiles: Option<Tiles>,
    diagnostics: Diagnostics,
    time: f64,
    time_step: f64,
    /// The buffers of the powers of the Hamiltonian, until the state next changes.
    powers: Option<Vec<Buffer>>,
    /// The imaginary time that is left of the preparation.
    relaxing: Option<f64>,
}

pub fn build(
    encoder: &mut Encoder,
    settings: &Settings,
    clock: Clock,
    saved: Option<&Arrays>,
) -> Result<Box<dyn Solver>> {
    let (gpu, model) = (encoder.gpu().clone(), Model::read(settings)?);
    let (rates, planned_step) = checked_rates(&model, settings, 1)?;
    let potential = Potential::new(&gpu, &model, None)?;
    let state = match saved {
        Some(arrays) => restore(&gpu, &model, potential, arrays)?,
        None => start(encoder, &model, potential)?,
    };
    state.potential.start(encoder, &state.medium, clock.time())?;
    let mut condensate = Condensate {
        stages: Stages::new(&gpu, &model)?,
        tiles: Tiles::can_advance(&model).then(|| Tiles::new(&gpu, &model)).transpose()?,
        diagnostics: Diagnostics::new(&gpu, &model, planned_step, saved)?,
        time: clock.time(),
        time_step: clock.time_step,
        powers: None,
        relaxing: model.relaxation.filter(|_| saved.is_none()).map(|relaxation| relaxation.time),
        model,
        rates,
        state,
    };
    if saved.is_none() && condensate.relaxing.is_none() {
        condensate.finish_preparing(encoder)?;
    }
    Ok(Box::new(condensate))
}

/// Planning a large grid may miss a spike in the potential, so this looks again at every `stride`-th node.
/// The time step that was planned comes with them.
fn checked_rates(model: &Model, settings: &Settings, stride: usize) -> Result<(Rates, f64)> {
    let mut rates = Rates::estimate(model)?;
    let given = settings.table(&time::SECTION).number(&time::STEP).ok();
    let planned = given.unwrap_or_else(|| Steering { model, rates: &rates }.first_step());
    let is_too_long = |rates: &Rates| given.is_some_and(|step| step > rates.stability_limit() * (1.0 + 1e-9));
    // The plan lets such a step through only if it is meant.
    let is_meant = is_too_long(&rates);
    rates.allow_for(model, &model.potential_values(stride, 0.0)?);
    if is_too_long(&rates) && !is_meant {
        let limit = significant(rates.stability_limit(), 4);
        return Err(Error::at("time.step", format!("must be below {limit}, for the potential has a narrow peak")));
    }
    Ok((rates, planned))
}

fn start(encoder: &mut Encoder, model: &Model, potential: Potential) -> Result<State> {
    let mut psi = model.initial.wave_values(&model.lattice, 1)?;
    let norm_sum = model.relaxation.map(|relaxation| normalise(model, relaxation.norm, &mut psi)).transpose()?;
    let mut state = State::new(encoder.gpu(), model, &single(&psi), potential)?;
    if let Some(norm_sum) = norm_sum {
        encoder.gpu().write(&state.held_norm, 0, &[norm_sum]);
        state.take_ratios(encoder)?;
    }
    Ok(state)
}

/// Scales `psi` to the norm in f64, so that its own scale cannot matter, and returns the sum of |ψ|² over the nodes.
fn normalise(model: &Model, norm: Option<f64>, psi: &mut [Complex64]) -> Result<f32> {
    let shares = (0..psi.len()).map(|n| model.share(model.lattice.node(n)));
    let sum: f64 = psi
        .iter_mut()
        .zip(shares)
        .map(|(value, share)| {
            *value *= f64::from(u8::from(share > 0.0));
            value.norm_sqr() * share
        })
        .sum();
    let norm_sum = norm.map_or(sum, |norm| norm / model.lattice.cell_volume());
    if !(sum.is_normal() && (norm_sum as f32).is_normal()) {
        return Err(model.initial.error("is zero everywhere inside the box, so there is nothing to relax"));
    }
    let scale = norm_sum.sqrt() / sum.sqrt();
    psi.iter_mut().for_each(|value| *value *= scale);
    Ok(norm_sum as f32)
}

fn restore(gpu: &Gpu, model: &Model, potential: Potential, arrays: &Arrays) -> Result<State> {
    let state = State::new(gpu, model, arrays.field("psi", &model.lattice)?, potential)?;
    gpu.write(&state.ratios, 0, &edges::restore(&model.lattice, arrays)?);
    if model.is_imaginary {
        gpu.write(&state.held_norm, 0, arrays.get::<f32>(SAVED_NORM, &[])?);
    }
    Ok(state)
}

fn pattern<'a>(model: &Model, rates: &Rates, imprints: impl Iterator<Item = &'a Imprint>) -> Option<Pattern> {
    let imprints: Vec<_> = imprints.collect();
    (!imprints.is_empty()).then(|| Pattern::new(&imprints, &model.grid, rates.healing_length(model)))
}

impl Condensate {
    /// Imprints come after relaxing, which would smooth them away.
    fn finish_preparing(&mut self, encoder: &mut Encoder) -> Result<()> {
        if let Some(pattern) = pattern(&self.model, &self.rates, self.model.imprints.iter()) {
            self.state.imprint(encoder, &pattern);
        }
        self.state.settle(encoder)?;
        self.diagnostics.record_first(encoder, &self.state);
        Ok(())
    }

    /// The buffers of [`fields::powers`]. Each power is scaled by the time step, which keeps it in range.
    fn powers(&mut self, encoder: &mut Encoder) -> Result<Vec<Buffer>> {
        if let Some(buffers) = &self.powers {
            return Ok(buffers.clone());
        }
        let [second, third] = self.stages.powers(encoder, &self.model, &mut self.state, self.time_step)?;
        let interval = encoder.gpu().upload("interval", &[self.time_step as f32]);
        Ok(self.powers.insert(vec![self.state.medium.clone(), second, third, interval]).clone())
    }
}

impl Solver for Condensate {
    fn prepare(&mut self, encoder: &mut Encoder) -> Result<Option<f32>> {
        let Some((mut left, relaxation)) = self.relaxing.zip(self.model.relaxation) else { return Ok(None) };
        for _ in 0..(RELAXATION_NODES / self.model.lattice.len()).clamp(1, RELAXATION_STEPS) {
            let step = self.rates.relaxation_step().min(left);
            self.stages.sink(encoder, &mut self.state, step)?;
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
        self.powers = None;
        let (state, mut taken) = (&mut self.state, 1);
        if let Some(tiles) = &self.tiles {
            taken = tiles.encode(encoder, state, clock.time_step, steps.min(self.diagnostics.steps_to_row(clock)));
        } else if self.model.is_imaginary {
            self.stages.sink(encoder, state, clock.time_step)?;
            state.potential.step(encoder, &state.medium, clock)?;
        } else {
            self.stages.advance(encoder, state, clock)?;
        }
        self.diagnostics.record_due(encoder, state, clock, taken);
        self.time = clock.time_after(taken as f64);
        Ok(taken)
    }

    fn change(&mut self, encoder: &mut Encoder, settings: &Settings, clock: Clock) -> Result<()> {
        let (gpu, model) = (encoder.gpu().clone(), Model::read(settings)?);
        let (rates, planned_step) = checked_rates(&model, settings, stride_for(&model.lattice, MOST_CHECKED_LIVE))?;
        let potential = Potential::new(&gpu, &model, Some(&self.state.potential))?;
        let tiles = Tiles::can_advance(&model).then(|| Tiles::new(&gpu, &model)).transpose()?;
        let stages = Stages::new(&gpu, &model)?;
        // The last thing that can refuse the change. It has encoded nothing if it does.
        potential.start(encoder, &self.state.medium, clock.time())?;
        self.stages = stages;
        self.tiles = tiles;
        self.state.potential = potential;
        self.time_step = clock.time_step;
        self.powers = None;

        gpu.write(&self.state.medium, 0, &[Medium::of(&model)]);
        self.diagnostics.change(&model, planned_step);
        // Taking a button away moves the others up, which is no press.
        let is_same_list = model.buttons.len() == self.model.buttons.len();
        let pressed = model
            .buttons
            .iter()
            .zip(&self.model.buttons)
            .filter(|(new, old)| is_same_list && new.presses > old.presses);
        // While it is still relaxing, all imprints are yet to come.
        let added = model.imprints.iter().skip(self.model.imprints.len()).filter(|_| self.relaxing.is_none());
        if let Some(pattern) = pattern(&model, &rates, pressed.map(|(button, _)| &button.imprint).chain(added)) {
            self.state.imprint(encoder, &pattern);
            self.state.settle(encoder)?;
        } else if model.is_imaginary && !self.model.is_imaginary && self.relaxing.is_none() {
            self.state.hold_norm(encoder)?;
        }
        (self.model, self.rates) = (model, rates);
        Ok(())
    }

    fn set_time_step(&mut self, _encoder: &mut Encoder, _settings: &Settings, clock: Clock) -> Result<()> {
        self.time_step = clock.time_step;
        self.powers = None;
        Ok(())
    }

    fn field_buffers(&mut self, encoder: &mut Encoder, field: &Field) -> Result<crate::gpu::Bindings> {
        #[allow(clippy::redundant_closure_call)]
        (|| -> Result<Vec<Buffer>> {
            if field.name == fields::POWERS {
                return self.powers(encoder);
            }
            self.diagnostics.field_buffers(encoder, field, (&self.model, &mut self.state, self.time))
        })()
        .map(crate::gpu::by_position)
    }

    fn capture(&mut self, _encoder: &mut Encoder) -> Result<Capture> {
        let (lattice, is_imaginary) = (self.model.lattice.clone(), self.model.is_imaginary);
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
