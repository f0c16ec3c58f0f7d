//! The running FDTD solver.

use super::electrons::Electrons;
use super::fields::{self, INTENSITY};
use super::intensity::{self, Intensity};
use super::light::Light;
use super::state;
use crate::error::Result;
use crate::gpu::{Bindings, Encoder, Gpu};
use crate::ops::{Field, Reading};
use crate::physics::maxwell::Timing;
use crate::physics::maxwell::tiled::{self, Layout, Scheme, Stepper};
use crate::physics::particles::TestParticles;
use crate::scene::Settings;
use crate::scene::common::{probe, view};
use crate::solvers::{Arrays, Capture, Clock, Request, Solver, Stride, Tables, Tabulate, unpack};

const SAVED_PHASES: &str = "_state/source_phase";
const SAVED_SUPPLY: &str = "_state/source_supply";
const SAVED_STARTS: &str = "_state/source_start";

pub struct Fdtd {
    light: Light,
    fields: Stepper,
    timing: Timing,
    /// ∫‖J‖dt over all sources so far, which bounds what they can have added to √(2 energy).
    supply: f64,
    /// Kept from the first time that anything asks for it.
    intensity: Option<Intensity>,
    /// The present fields join the intensity only once the samples before them have been read.
    owes_average: bool,
    electrons: Electrons,
}

fn tabulate(gpu: &Gpu, settings: &Settings, time_step: f64) -> Result<(Light, Scheme)> {
    let mut light = Light::read(settings)?;
    light.model.time_step = time_step;
    let scheme = Scheme::new(gpu, &light.model)?;
    Ok((light, scheme))
}

impl Fdtd {
    pub fn build(
        encoder: &mut Encoder,
        settings: &Settings,
        clock: Clock,
        saved: Option<&Arrays>,
    ) -> Result<Box<dyn Solver>> {
        let (light, scheme) = tabulate(encoder.gpu(), settings, clock.time_step)?;
        let mut fields = Stepper::new(encoder, &light.model, scheme, None);
        match saved {
            Some(arrays) => state::load(encoder, &light.model, &fields, arrays)?,
            None => tiled::start(encoder, &light.model, &mut fields)?,
        }
        let count = light.model.sources.len();
        let of_sources =
            |name| saved.map_or(Ok(vec![0.0; count]), |arrays| arrays.get(name, &[count]).map(<[f64]>::to_vec));
        let probed = settings.list(&probe::SECTION).iter().filter_map(|table| table.text(&probe::QUANTITY).ok());
        let is_wanted = probed
            .chain(settings.table(&view::SECTION).text(&view::SHOW))
            .any(|name| name.to_lowercase().starts_with(INTENSITY));
        let was_kept = saved.is_some_and(|arrays| arrays.0.contains_key(intensity::SAVED));
        Ok(Box::new(Self {
            timing: Timing { phases: of_sources(SAVED_PHASES)?, starts: of_sources(SAVED_STARTS)? },
            supply: saved.and_then(|arrays| arrays.get(SAVED_SUPPLY, &[]).ok()).map_or(0.0, |supply| supply[0]),
            intensity: (is_wanted || was_kept)
                .then(|| Intensity::new(encoder.gpu(), &light.model, saved))
                .transpose()?,
            owes_average: false,
            electrons: Electrons::new(encoder.gpu(), &light, None, saved)?,
            fields,
            light,
        }))
    }

    /// Faraday's and Ampère's laws with the sources' currents, then the Lorentz force on the electrons.
    fn step(&mut self, encoder: &mut Encoder, clock: Clock, steps: u64, is_taping: bool) -> Result<()> {
        let mut signals = Vec::new();
        for step in 0..steps {
            let [start, middle] = [0.0, 0.5].map(|part| clock.time_after(step as f64 + part));
            signals.extend(self.timing.signals(&self.light.model, start, middle)?);
        }
        self.electrons.claim(encoder, &self.light, &self.fields);
        self.fields.advance(encoder, steps as u32, &signals, is_taping || self.electrons.tape.is_some());
        self.electrons.push(encoder, &self.light, &self.fields, clock.step..clock.step + steps);
        for (signal, norm) in signals.iter().zip(self.fields.scheme.source_norms.iter().cycle()) {
            self.supply += f64::from(signal.length()) * norm * clock.time_step;
        }
        Ok(())
    }

    /// The most steps of one dispatch. Electrons need the fields of every step.
    fn most_steps(&self) -> u32 {
        let for_electrons = self.electrons.tape.as_ref().map_or(1, |tape| tape.steps);
        self.fields.scheme.most_steps().min(if self.light.bunches.is_empty() { u32::MAX } else { for_electrons })
    }

    fn average(&mut self, encoder: &mut Encoder) {
        if let Some(intensity) = self.intensity.as_ref().filter(|_| std::mem::take(&mut self.owes_average)) {
            intensity.accumulate(encoder, &self.light, &self.fields);
        }
    }

    /// Takes what one dispatch can of so many steps. The tape runs if a multiple of `sample_every` falls within them.
    fn advance(&mut self, encoder: &mut Encoder, clock: Clock, steps: u64, sample_every: u64) -> Result<u64> {
        self.average(encoder);
        let interval = self.intensity.as_ref().map(|_| Intensity::interval(&self.light.model));
        let until_average = interval.map_or(u64::MAX, |interval| interval - clock.step % interval);
        let steps = steps.min(self.most_steps().into()).min(until_average);
        self.step(encoder, clock, steps, sample_every - clock.step % sample_every < steps)?;
        self.owes_average = steps == until_average;
        Ok(steps)
    }
}

impl Solver for Fdtd {
    fn encode(&mut self, encoder: &mut Encoder, clock: Clock, steps: u64) -> Result<u64> {
        self.advance(encoder, clock, steps, u64::MAX)
    }

    fn watch(&mut self, gpu: &Gpu, readings: &[(&Field, &Reading)], sample_every: u64) {
        let most_steps = u64::from(self.most_steps());
        // Otherwise, stopping for each sample costs little.
        let cuts_dispatches = !sample_every.is_multiple_of(most_steps) && sample_every < 4 * most_steps;
        let model = &self.light.model;
        let unwatched = self.electrons.tape.clone().unwrap_or(Layout { steps: self.most_steps(), ..Layout::default() });
        let is_of_light = |field: &Field| field.source::<fields::Source>().is_ok();
        let points = |(field, reading): &(&Field, &Reading)| reading.points().filter(|_| is_of_light(field));
        let points = readings.iter().map(points).collect::<Option<Vec<_>>>().filter(|_| cuts_dispatches);
        let watched =
            points.and_then(|each| unwatched.watching(model, &self.fields.scheme.storage, each.into_iter().flatten()));
        self.fields.lay_out_tape(gpu, model, watched.unwrap_or(unwatched));
    }

    fn stride(&mut self, encoder: &mut Encoder, clock: Clock, request: Request) -> Result<Stride> {
        let is_watching = !self.fields.tape.layout.watched.is_empty();
        let steps = if is_watching { request.steps.min(request.work) } else { request.steps_to_sample(clock) };
        let steps = self.advance(encoder, clock, steps, request.sample_every)?;
        Ok(Stride { steps, work: steps })
    }

    fn tabulator(&self) -> Tabulate {
        Box::new(|gpu, settings, time_step| Ok(Box::new(tabulate(gpu, settings, time_step)?)))
    }

    fn change(&mut self, encoder: &mut Encoder, _: &Settings, clock: Clock, tables: Tables) -> Result<()> {
        let gpu = encoder.gpu().clone();
        let (light, scheme): (Light, Scheme) = unpack(tables)?;
        let fields = gpu.guard(|| Ok(Stepper::new(encoder, &light.model, scheme, Some(&self.fields))))?;
        let electrons = gpu.guard(|| Electrons::new(&gpu, &light, Some((&self.electrons, &self.light)), None))?;
        self.average(encoder);
        let taped_before = std::mem::replace(&mut self.electrons, electrons).tape;
        self.timing = self.timing.carried_over(&self.light.model.sources, &light.model.sources, clock.time());
        self.fields = fields;
        self.light = light;
        if self.electrons.tape != taped_before {
            self.watch(&gpu, &[], 1);
        }
        Ok(())
    }

    fn field_buffers(&mut self, encoder: &mut Encoder, field: &Field) -> Result<Bindings> {
        match field.source() {
            Ok(fields::Source::Fields) => Ok(self.fields.readable()),
            Ok(fields::Source::Intensity) => {
                self.average(encoder);
                let intensity = match self.intensity.take() {
                    Some(intensity) => intensity,
                    None => encoder.gpu().guard(|| Intensity::new(encoder.gpu(), &self.light.model, None))?,
                };
                Ok(self.fields.with_tables(&[("filters", &self.intensity.insert(intensity).buffer)]))
            }
            Err(_) => self.electrons.field_buffers(encoder, &self.light, field),
        }
    }

    fn held_buffers(&self, field: &Field) -> Option<Bindings> {
        let intensity = self.intensity.as_ref().filter(|_| field.source() == Ok(&fields::Source::Intensity))?;
        Some(self.fields.with_tables(&[("filters", &intensity.buffer)]))
    }

    fn tallies(&self) -> Vec<f64> {
        vec![self.supply]
    }

    fn capture(&mut self, encoder: &mut Encoder) -> Result<Capture> {
        self.average(encoder);
        let Light { model, bunches, .. } = &self.light;
        let electrons =
            self.electrons.each.iter().flat_map(|own| [&own.store.particles, &own.store.transverse, &own.fates]);
        let averaged = self.intensity.as_ref().map(|intensity| &intensity.buffer);
        let buffers = self.fields.fields.iter().chain(electrons).chain(averaged).cloned().collect();
        let mut arrays = Arrays::default();
        arrays.insert(SAVED_PHASES, &[model.sources.len()], self.timing.phases.clone());
        arrays.insert(SAVED_STARTS, &[model.sources.len()], self.timing.starts.clone());
        arrays.insert(SAVED_SUPPLY, &[], vec![self.supply]);
        let averaged_shape = averaged.map(|_| Intensity::shape(model));
        let storage = self.fields.scheme.storage.clone();
        let parts = state::parts(model, &storage);
        let domain = TestParticles::domain(model);
        let bunches = bunches.clone();
        let decode = move |mut words: Vec<Vec<u32>>| {
            state::save(parts, &storage, &mut words, &mut arrays);
            for (bunch, words) in bunches.iter().zip(words[2..].chunks(3)) {
                bunch.save(&domain, words, &mut arrays);
            }
            if let Some((shape, mut averaged)) = averaged_shape.zip(words.pop()) {
                averaged.truncate(shape.iter().product());
                arrays.insert::<f32>(intensity::SAVED, &shape, bytemuck::cast_vec(averaged));
            }
            Ok(arrays)
        };
        Ok(Capture { buffers, decode: Box::new(decode) })
    }
}
