//! The running FDTD solver.

use super::electrons::Electrons;
use super::fields::{self, INTENSITY};
use super::intensity::{self, Intensity};
use super::light::Light;
use super::state;
use crate::error::Result;
use crate::gpu::{Bindings, Encoder, Gpu};
use crate::ops::Field;
use crate::physics::maxwell::Timing;
use crate::physics::maxwell::tiled::{Scheme, Stepper};
use crate::physics::particles::TestParticles;
use crate::scene::Settings;
use crate::scene::common::{probe, view};
use crate::solvers::{Arrays, Capture, Clock, Solver, Tables, Tabulate, unpack};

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
        let fields = Stepper::new(encoder, scheme, None);
        match saved {
            Some(arrays) => state::load(encoder, &light.model, &fields, arrays, true)?,
            None => state::load(encoder, &light.model, &fields, &state::initial_fields(&light.model)?, false)?,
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
            electrons: Electrons::new(encoder.gpu(), &light, None, saved)?,
            fields,
            light,
        }))
    }

    /// Faraday's and Ampère's laws with the sources' currents, then the Lorentz force on the electrons.
    fn step(&mut self, encoder: &mut Encoder, clock: Clock, steps: u64) -> Result<()> {
        let mut signals = Vec::new();
        for step in 0..steps {
            let [start, middle] = [0.0, 0.5].map(|part| clock.time_after(step as f64 + part));
            signals.extend(self.timing.signals(&self.light.model, start, middle)?);
        }
        self.fields.advance(encoder, steps as u32, &signals);
        self.electrons.push(encoder, &self.light, &self.fields, clock.step);
        for (signal, norm) in signals.iter().zip(self.fields.scheme.source_norms.iter().cycle()) {
            self.supply += f64::from(signal.length()) * norm * clock.time_step;
        }
        Ok(())
    }
}

impl Solver for Fdtd {
    fn encode(&mut self, encoder: &mut Encoder, clock: Clock, steps: u64) -> Result<u64> {
        let interval = self.intensity.as_ref().map(|_| Intensity::interval(&self.light.model));
        let until_average = interval.map_or(u64::MAX, |interval| interval - clock.step % interval);
        // Electrons need the fields of every step.
        let steps =
            steps.min(if self.light.bunches.is_empty() { self.fields.scheme.most_steps } else { 1 }).min(until_average);
        self.step(encoder, clock, steps)?;
        if let Some(intensity) = self.intensity.as_ref().filter(|_| steps == until_average) {
            intensity.accumulate(encoder, &self.light, &self.fields);
        }
        Ok(steps)
    }

    fn tabulator(&self) -> Tabulate {
        |gpu, settings, time_step| Ok(Box::new(tabulate(gpu, settings, time_step)?))
    }

    fn change(&mut self, encoder: &mut Encoder, _: &Settings, clock: Clock, tables: Tables) -> Result<()> {
        let gpu = encoder.gpu().clone();
        let (light, scheme) = unpack(tables)?;
        let fields = gpu.guard(|| Ok(Stepper::new(encoder, scheme, Some(&self.fields))))?;
        self.electrons = gpu.guard(|| Electrons::new(&gpu, &light, Some((&self.electrons, &self.light)), None))?;
        self.timing = self.timing.carried_over(&self.light.model.sources, &light.model.sources, clock.time());
        self.fields = fields;
        self.light = light;
        Ok(())
    }

    fn field_buffers(&mut self, encoder: &mut Encoder, field: &Field) -> Result<Bindings> {
        match field.source() {
            Ok(fields::Source::Fields) => Ok(self.fields.readable()),
            Ok(fields::Source::Intensity) => {
                let intensity = match self.intensity.take() {
                    Some(intensity) => intensity,
                    None => encoder.gpu().guard(|| Intensity::new(encoder.gpu(), &self.light.model, None))?,
                };
                Ok(self.fields.with_tables(&[("filters", &self.intensity.insert(intensity).buffer)]))
            }
            Err(_) => self.electrons.field_buffers(encoder, &self.light, field),
        }
    }

    fn tallies(&self) -> Vec<f64> {
        vec![self.supply]
    }

    fn capture(&mut self, _: &mut Encoder) -> Result<Capture> {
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
