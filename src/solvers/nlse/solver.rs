//! A condensate on the GPU.

use std::sync::Arc;

use num_complex::Complex64;

use super::classical::Particle;
use super::diagnostics::Diagnostics;
use super::imprint::Imprint;
use super::measurement::laboratory::{Event, Laboratory};
use super::model::Model;
use super::scheme::{Origin, Scheme};
use super::source::Source;
use super::step::equation::Equation;
use super::step::state::{State, single};
use super::step::{Potential, saving};
use crate::error::{Error, Result};
use crate::gpu::{Bindings, Encoder};
use crate::ops::Field;
use crate::scene::Settings;
use crate::solvers::{Arrays, Capture, Clock, Ladder, Mark, Solver, Tables, Tabulate, unpack};

/// One piece of relaxation updates about this many nodes, in at most so many steps.
const RELAXATION_NODES: u64 = 1 << 23;
const RELAXATION_STEPS: u64 = 256;

struct Condensate {
    scheme: Scheme,
    state: State,
    diagnostics: Diagnostics,
    laboratory: Laboratory,
    particle: Option<Particle>,
    clock: Clock,
    /// The imaginary time that is left of the preparation.
    relaxing: Option<f64>,
    /// How many times a live change has replaced the state.
    loadings: u64,
}

pub fn build(
    encoder: &mut Encoder,
    settings: &Settings,
    clock: Clock,
    saved: Option<&Arrays>,
) -> Result<Box<dyn Solver>> {
    let gpu = &encoder.gpu().clone();
    let scheme = Scheme::new(gpu, settings, saved.map_or(Origin::Start, Origin::Snapshot))?;
    let model = &scheme.model;
    let laboratory = Laboratory::new(gpu, model, &Laboratory::default())?;
    let (state, particle) = match saved {
        Some(arrays) => {
            laboratory.restore(gpu, arrays)?;
            let particle = model.has_particle.then(|| Particle::restore(arrays)).transpose()?;
            (saving::restore(gpu, model, &scheme.links, arrays)?, particle)
        }
        None => start(encoder, &scheme)?,
    };
    state.components.iter().try_for_each(|own| own.potential.start(encoder, clock.time()))?;
    let diagnostics = Diagnostics::new(gpu, &scheme, saved)?;
    let relaxing = model.relaxation.filter(|_| saved.is_none()).map(|relaxation| relaxation.time);
    let mut condensate = Condensate { scheme, state, diagnostics, laboratory, particle, clock, relaxing, loadings: 0 };
    if saved.is_none() && relaxing.is_none() {
        condensate.finish_preparing(encoder)?;
    }
    Ok(Box::new(condensate))
}

fn start(encoder: &mut Encoder, scheme: &Scheme) -> Result<(State, Option<Particle>)> {
    let model = &scheme.model;
    let mut waves = scheme.first_waves()?;
    let norm_sums = model.relaxation.map(|relaxation| normalise(model, relaxation.norm, &mut waves)).transpose()?;
    let values: Vec<_> = waves.iter().map(|psi| single(psi)).collect();
    let mut state = State::new(encoder.gpu(), model, &values, &scheme.links)?;
    if let Some(norm_sums) = norm_sums {
        state.components.iter().zip(norm_sums).for_each(|(own, sum)| encoder.gpu().write(&own.held_norm, 0, &[sum]));
        state.take_ratios(encoder)?;
    }
    Ok((state, first_particle(model, &waves[0])?))
}

fn first_particle(model: &Model, psi: &[Complex64]) -> Result<Option<Particle>> {
    let start = || Particle::of_packet(model.imprints.iter().rev()).map_or_else(|| Particle::of_wave(model, psi), Ok);
    model.has_particle.then(start).transpose()
}

/// Scales the components to the norm together in f64, so that their own scale cannot matter, and returns each one's sum
/// of |ψ|² over the nodes.
fn normalise(model: &Model, norm: Option<f64>, waves: &mut [Vec<Complex64>]) -> Result<Vec<f32>> {
    let mut sums = vec![0.0; waves.len()];
    for (psi, sum) in waves.iter_mut().zip(&mut sums) {
        for (index, value) in psi.iter_mut().enumerate() {
            let share = model.share(model.lattice.node(index));
            *value *= f64::from(share > 0.0);
            *sum += value.norm_sqr() * share;
        }
    }
    let sum: f64 = sums.iter().sum();
    let norm_sum = norm.map_or(sum, |norm| norm / model.lattice.cell_volume());
    if !(sum.is_normal() && (norm_sum as f32).is_normal()) {
        return Err(model.initial.error("is zero everywhere inside the box, so there is nothing to relax"));
    }
    let scale = norm_sum.sqrt() / sum.sqrt();
    waves.iter_mut().flatten().for_each(|value| *value *= scale);
    Ok(sums.into_iter().map(|own| (own / sum * norm_sum) as f32).collect())
}

/// What a change from the `old` model adds to one component: the buttons pressed, and if it `takes_new`, new imprints.
fn added<'a>(new: &'a Model, old: &Model, takes_new: bool) -> Vec<&'a Imprint> {
    // Taking a button away moves the others up, which is no press.
    let buttons = new.buttons.iter().zip(&old.buttons).filter(|_| new.buttons.len() == old.buttons.len());
    let pressed = buttons.filter(|(new, old)| new.presses > old.presses).map(|(button, _)| &button.imprint);
    pressed.chain(new.imprints.iter().skip(old.imprints.len()).filter(|_| takes_new)).collect()
}

/// Whether the state has to be mixed afresh from the levels.
fn needs_loading(new: &Scheme, old: &Scheme) -> bool {
    let Some(levels) = new.model.levels.as_ref().filter(|_| new.model.is_mixed()) else { return false };
    let is_same_mix = old.model.levels.as_ref().is_some_and(|old| (&old.mix, old.bloch) == (&levels.mix, levels.bloch));
    let are_same_states =
        new.eigenstates.as_ref().zip(old.eigenstates.as_ref()).is_some_and(|(a, b)| Arc::ptr_eq(a, b));
    !(is_same_mix && (are_same_states || levels.keeps_state))
}

impl Condensate {
    /// Imprints come after relaxing, which would smooth them away.
    fn finish_preparing(&mut self, encoder: &mut Encoder) -> Result<()> {
        self.state.imprint(encoder, self.scheme.patterns(|own| own.imprints.iter().collect()))?;
        self.state.remember(encoder, self.laboratory.resets());
        self.diagnostics.outdate();
        self.diagnostics.record(encoder, &mut self.state, 1)
    }

    fn load(&mut self, encoder: &mut Encoder) -> Result<()> {
        let waves = self.scheme.first_waves()?;
        self.state
            .components
            .iter()
            .zip(&waves)
            .for_each(|(own, psi)| encoder.gpu().write(&own.psi[0], 0, &single(psi)));
        self.particle = first_particle(&self.scheme.model, &waves[0])?;
        self.loadings += 1;
        if self.relaxing.is_some() { self.state.imprint(encoder, Vec::new()) } else { self.finish_preparing(encoder) }
    }

    fn carry_out(&mut self, encoder: &mut Encoder, events: Vec<Event>) -> Result<()> {
        for event in events {
            match event {
                Event::Reset => self.state.recall(encoder)?,
                Event::Draw(number) => {
                    let weights = self.field_buffers(encoder, &self.laboratory.stations[number].weights.clone())?;
                    self.laboratory.stations[number].act(encoder, &mut self.state, weights, self.clock.time_step)?;
                }
            }
            self.diagnostics.outdate();
        }
        Ok(())
    }
}

impl Solver for Condensate {
    /// Relaxes toward the ground state by imaginary-time propagation.
    fn prepare(&mut self, encoder: &mut Encoder) -> Result<Option<f32>> {
        let Some((mut left, relaxation)) = self.relaxing.zip(self.scheme.model.relaxation) else { return Ok(None) };
        self.diagnostics.outdate();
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
        let steps = steps.min(self.diagnostics.steps_to_row(clock)).min(self.laboratory.steps_to_event(clock));
        let taken = self.scheme.advance(encoder, &mut self.state, clock, steps)?;
        self.clock = Clock { step: clock.step + taken, ..clock };
        self.diagnostics.outdate();
        if let Some(particle) = &mut self.particle {
            (clock.step..self.clock.step)
                .for_each(|step| particle.step(&self.scheme.terrain(), Clock { step, ..clock }));
        }
        self.carry_out(encoder, self.laboratory.events(clock, self.clock))?;
        let rows = self.diagnostics.rows_by(self.clock) - self.diagnostics.rows_by(clock);
        self.diagnostics.record(encoder, &mut self.state, rows)?;
        Ok(taken)
    }

    fn tabulator(&self) -> Tabulate {
        let earlier = self.scheme.eigenstates.clone();
        Box::new(move |gpu, settings, _| Ok(Box::new(Scheme::new(gpu, settings, Origin::Live(earlier.as_ref()))?)))
    }

    fn change(&mut self, encoder: &mut Encoder, _: &Settings, clock: Clock, tables: Tables) -> Result<()> {
        let gpu = &encoder.gpu().clone();
        let scheme: Scheme = unpack(tables)?;
        let laboratory = Laboratory::new(gpu, &scheme.model, &self.laboratory)?;
        let pairs = scheme.model.components().zip(&self.state.components);
        let potentials = pairs.map(|(model, own)| Potential::new(gpu, model, Some(&own.potential)));
        let potentials = potentials.collect::<Result<Vec<_>>>()?;
        // The last thing that can refuse the change. What it has encoded is dropped if it does.
        potentials.iter().try_for_each(|potential| potential.start(encoder, clock.time()))?;
        for ((own, model), potential) in self.state.components.iter_mut().zip(scheme.model.components()).zip(potentials)
        {
            own.potential = potential;
            gpu.write(&own.equation, 0, &[Equation::of(model)]);
        }
        self.state.links = scheme.links.clone();
        self.clock = clock;
        self.diagnostics.change(&scheme);
        let presses = laboratory.presses(&self.laboratory);
        if laboratory.resets() != self.laboratory.resets() {
            self.state.remember(encoder, laboratory.resets());
        }
        self.laboratory = laboratory;
        let old = std::mem::replace(&mut self.scheme, scheme);
        if needs_loading(&self.scheme, &old) {
            return self.load(encoder);
        }

        // While it is still relaxing, all imprints are yet to come.
        let is_prepared = self.relaxing.is_none();
        let new = &self.scheme.model;
        let earlier: Vec<_> = old.model.components().collect();
        let patterns = self.scheme.patterns(|own| added(own, earlier[own.component], is_prepared));
        let launched = Particle::of_packet(added(new, &old.model, is_prepared).into_iter());
        self.particle = self.particle.take().map(|particle| launched.unwrap_or(particle));
        if patterns.iter().any(Option::is_some) {
            self.state.imprint(encoder, patterns)?;
        } else if new.is_imaginary && is_prepared && (!old.model.is_imaginary || old.model.is_coupled()) {
            self.state.hold_norm(encoder)?;
        }
        self.carry_out(encoder, if is_prepared { presses } else { Vec::new() })
    }

    fn set_time_step(&mut self, _encoder: &mut Encoder, _settings: &Settings, clock: Clock) -> Result<()> {
        self.clock = clock;
        Ok(())
    }

    fn field_buffers(&mut self, encoder: &mut Encoder, field: &Field) -> Result<Bindings> {
        match *field.source()? {
            Source::Tally(number) => {
                let gone = || Error::failure("the scene no longer has the instrument to be shown");
                Ok(self.laboratory.stations.get(number).ok_or_else(gone)?.buffers())
            }
            Source::Particle => {
                let position = self.particle.as_ref().map(|own| own.position).unwrap_or_default();
                Ok(vec![("particle", encoder.gpu().upload("particle", &[position.as_vec3().extend(0.0)]))])
            }
            source => self.diagnostics.buffers(encoder, &self.scheme, &mut self.state, source, self.clock),
        }
    }

    fn marks(&self) -> Vec<Mark> {
        self.particle.iter().filter_map(|own| own.mark(&self.scheme.terrain(), self.clock.time())).collect()
    }

    fn ladder(&self) -> Option<Arc<Ladder>> {
        self.scheme.eigenstates.as_ref().map(|own| Arc::clone(&own.ladder))
    }

    fn loadings(&self) -> u64 {
        self.loadings
    }

    fn capture(&mut self, _encoder: &mut Encoder) -> Result<Capture> {
        let model = &self.scheme.model;
        let parts =
            [saving::capture(&self.state, model), self.diagnostics.capture(), self.laboratory.capture(model.grid.axes)];
        let buffers = parts.iter().flat_map(|part| part.buffers.clone()).collect();
        let saves = parts.map(|part| (part.buffers.len(), part.save));
        let grid = model.grid.clone();
        let eigenstates = self.scheme.eigenstates.clone();
        let particle = self.particle.clone();
        let decode = move |mut words: Vec<Vec<u32>>| {
            let mut arrays = Arrays::default();
            saves.into_iter().for_each(|(count, save)| save(words.drain(..count).collect(), &mut arrays));
            eigenstates.iter().for_each(|own| own.save(&grid, &mut arrays));
            particle.iter().for_each(|own| own.save(&mut arrays));
            Ok(arrays)
        };
        Ok(Capture { buffers, decode: Box::new(decode) })
    }
}
