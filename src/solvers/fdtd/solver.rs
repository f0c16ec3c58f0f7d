//! The running FDTD solver.

use glam::Vec4;

use super::electrons::{self, Electrons};
use super::fields::INTENSITY;
use super::intensity::{self, Intensity};
use super::model::Model;
use super::source::Source;
use super::state;
use super::stepper::Stepper;
use super::storage::Storage;
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Encoder, Gpu};
use crate::ops::Field;
use crate::scene::Settings;
use crate::scene::common::{probe, view};
use crate::solvers::{Arrays, Capture, Clock, Solver};
use crate::text::significant;

const SAVED_PHASES: &str = "_state/source_phase";
const SAVED_SUPPLY: &str = "_state/source_supply";
const SAVED_STARTS: &str = "_state/source_start";

pub struct Fdtd {
    model: Model,
    storage: Storage,
    stepper: Stepper,
    /// E's buffer and H's, and the pair that the next dispatch writes.
    fields: [Buffer; 2],
    spare: [Buffer; 2],
    /// For each source, the cycles by which changes of frequency have shifted its phase.
    phases: Vec<f64>,
    /// For each source, when it was added. Its ramp or its pulse counts from then.
    starts: Vec<f64>,
    /// ∫‖J‖dt over all sources so far, which bounds what they can have added to √(2 energy).
    supply: f64,
    /// Kept from the first time that anything asks for it.
    intensity: Option<Intensity>,
    electrons: Option<Electrons>,
}

fn field_buffers(gpu: &Gpu, storage: &Storage) -> [Buffer; 2] {
    [("E", false), ("H", true)].map(|(label, magnetic)| gpu.zeroed(label, 4 * storage.floats(magnetic) as u64))
}

impl Fdtd {
    pub fn build(
        encoder: &mut Encoder,
        settings: &Settings,
        clock: Clock,
        saved: Option<&Arrays>,
    ) -> Result<Box<dyn Solver>> {
        let (gpu, model) = (encoder.gpu().clone(), Model { time_step: clock.time_step, ..Model::read(settings)? });
        let storage = Storage::new(&model, &model.grid);
        let stepper = Stepper::new(&gpu, &model, &storage)?;
        let starting = if saved.is_none() { state::starting_fields(&model)? } else { Arrays::default() };
        let (fields, spare) = (field_buffers(&gpu, &storage), field_buffers(&gpu, &storage));
        for (magnetic, buffer) in [false, true].into_iter().zip(&fields) {
            if let Some(floats) =
                state::buffer(&model, &storage, magnetic, saved.unwrap_or(&starting), saved.is_some())?
            {
                gpu.write(buffer, 0, &floats);
            }
        }
        stepper.fill_margins(encoder, &fields);

        let count = model.sources.len();
        let of_sources =
            |name| saved.map_or(Ok(vec![0.0; count]), |arrays| arrays.get(name, &[count]).map(<[f64]>::to_vec));
        let (phases, starts) = (of_sources(SAVED_PHASES)?, of_sources(SAVED_STARTS)?);
        let probed = settings.list(&probe::SECTION).iter().filter_map(|table| table.text(&probe::QUANTITY).ok());
        let is_wanted = probed
            .chain(settings.table(&view::SECTION).text(&view::SHOW))
            .any(|name| name.to_lowercase().starts_with(INTENSITY));
        let was_kept = saved.is_some_and(|arrays| arrays.0.contains_key(intensity::SAVED));
        let intensity = (is_wanted || was_kept).then(|| Intensity::new(&gpu, &model, saved)).transpose()?;
        let electrons = (!model.bunches.is_empty()).then(|| Electrons::new(&gpu, &model, saved)).transpose()?;
        let supply = saved.and_then(|arrays| arrays.get(SAVED_SUPPLY, &[]).ok()).map_or(0.0, |supply| supply[0]);
        Ok(Box::new(Self { electrons, model, storage, stepper, fields, spare, phases, starts, supply, intensity }))
    }

    /// The bindings of `fdtd/read.wgsl`.
    fn readable(&self) -> Vec<Buffer> {
        [&self.stepper.mesh, &self.stepper.blocks, &self.stepper.tables, &self.fields[0], &self.fields[1]]
            .map(Buffer::clone)
            .into()
    }

    /// For each step and source.
    fn signals(&self, clock: Clock, steps: u64) -> Result<Vec<Vec4>> {
        let of_step = |step: u64| {
            self.model.sources.iter().zip(&self.phases).zip(&self.starts).map(move |((source, &phase), start)| {
                let own_time = |part: f64| clock.time_after(step as f64 + part) - start;
                let at = |part: f64| source.signal.quadratures(phase, own_time(part), clock.time_step).as_vec2();
                Some(Vec4::from((at(0.0), at(0.5)))).filter(|signal| signal.is_finite()).ok_or_else(|| {
                    let time = significant(own_time(0.5), 4);
                    Error::failure(format!("{}.waveform is not a finite real number near t = {time}", source.path))
                })
            })
        };
        (0..steps).flat_map(of_step).collect()
    }
}

impl Solver for Fdtd {
    fn encode(&mut self, encoder: &mut Encoder, clock: Clock, steps: u64) -> Result<u64> {
        let interval = self.intensity.as_ref().map(|_| Intensity::interval(&self.model));
        let until_average = interval.map_or(u64::MAX, |interval| interval - clock.step % interval);
        // Electrons need the fields of every step.
        let steps = steps.min(if self.electrons.is_some() { 1 } else { self.stepper.most_steps }).min(until_average);
        let signals = self.signals(clock, steps)?;
        for (signal, norm) in signals.iter().zip(self.stepper.source_norms.iter().cycle()) {
            self.supply += f64::from(signal.length()) * norm * clock.time_step;
        }
        self.stepper.encode(encoder, &self.fields, &self.spare, steps as u32, &signals);
        if let Some(electrons) = &self.electrons {
            electrons.encode(encoder, &self.model, clock.step, &self.readable(), &self.spare[1]);
        }
        std::mem::swap(&mut self.fields, &mut self.spare);
        if let Some(intensity) = self.intensity.as_ref().filter(|_| steps == until_average) {
            intensity.encode(encoder, &self.model, &self.readable());
        }
        Ok(steps)
    }

    fn change(&mut self, encoder: &mut Encoder, settings: &Settings, clock: Clock) -> Result<()> {
        let (gpu, model) = (encoder.gpu().clone(), Model { time_step: clock.time_step, ..Model::read(settings)? });
        let storage = Storage::new(&model, &model.grid);
        let stepper = gpu.guard(|| Stepper::new(&gpu, &model, &storage))?;
        let earlier = self.electrons.as_ref().map(|electrons| (electrons, &self.model));
        let electrons = gpu.guard(|| Electrons::carried_over(encoder, &model, earlier))?;
        if storage.floats(false) != self.storage.floats(false) {
            // A plasma has come or gone. Its planes are last in the buffer, so all else keeps its place.
            let (fields, spare) = gpu.guard(|| Ok((field_buffers(&gpu, &storage), field_buffers(&gpu, &storage))))?;
            for (old, new) in self.fields.iter().zip(&fields) {
                encoder.commands().copy_buffer_to_buffer(old, 0, new, 0, old.size().min(new.size()));
            }
            (self.fields, self.spare) = (fields, spare);
        }
        let old = &self.model.sources;
        let carried = model.sources.iter().enumerate().map(|(number, new)| {
            // When sources come or go, the others are known by their places.
            let is_same = |other: &Source| (other.center, other.signal.frequency) == (new.center, new.signal.frequency);
            let before = if old.len() == model.sources.len() { Some(number) } else { old.iter().position(is_same) };
            let Some(before) = before.filter(|_| number < old.len()) else {
                return (new.signal.in_step_from(clock.time()), clock.time());
            };
            let start = self.starts[before];
            (old[before].signal.hand_over(&new.signal, self.phases[before], clock.time() - start), start)
        });
        (self.phases, self.starts) = carried.unzip();
        (self.model, self.storage, self.stepper, self.electrons) = (model, storage, stepper, electrons);
        Ok(())
    }

    fn field_buffers(&mut self, encoder: &mut Encoder, field: &Field) -> Result<crate::gpu::Bindings> {
        #[allow(clippy::redundant_closure_call)]
        (|| -> Result<Vec<Buffer>> {
            if let Some(electrons) =
                self.electrons.as_ref().filter(|_| field.name.starts_with(electrons::outputs::PREFIX))
            {
                return Ok(electrons.readable(encoder, &self.model, &field.name));
            }
            if field.name != INTENSITY {
                return Ok(self.readable());
            }
            let intensity = match self.intensity.take() {
                Some(intensity) => intensity,
                None => encoder.gpu().guard(|| Intensity::new(encoder.gpu(), &self.model, None))?,
            };
            Ok(vec![self.stepper.mesh.clone(), self.intensity.insert(intensity).buffer.clone()])
        })()
        .map(crate::gpu::by_position)
    }

    fn tallies(&self) -> Vec<f64> {
        vec![self.supply]
    }

    fn capture(&mut self, _: &mut Encoder) -> Result<Capture> {
        let averaged = self.intensity.as_ref().map(|intensity| (&intensity.buffer, Intensity::shape(&self.model)));
        let extras = averaged
            .iter()
            .map(|(buffer, _)| *buffer)
            .chain(self.electrons.as_ref().map(|electrons| &electrons.electrons));
        let buffers = self.fields.iter().chain(extras).cloned().collect();
        let (storage, phases, averaged) = (self.storage.clone(), self.phases.clone(), averaged.map(|(_, shape)| shape));
        let (parts, bunches, grid) =
            (state::parts(&self.model, &storage), self.model.bunches.clone(), self.model.grid.clone());
        let (starts, supply) = (self.starts.clone(), self.supply);
        let decode = move |mut words: Vec<Vec<u32>>| {
            let mut arrays = Arrays::default();
            state::save(parts, &storage, &mut words, &mut arrays);
            arrays.insert(SAVED_PHASES, &[phases.len()], phases);
            arrays.insert(SAVED_STARTS, &[starts.len()], starts);
            arrays.insert(SAVED_SUPPLY, &[], vec![supply]);
            if let Some(shape) = averaged {
                words[2].truncate(shape.iter().product());
                arrays.insert::<f32>(intensity::SAVED, &shape, bytemuck::cast_vec(std::mem::take(&mut words[2])));
            }
            electrons::save(&bunches, &grid, &words[words.len() - 1], &mut arrays);
            Ok(arrays)
        };
        Ok(Capture { buffers, decode: Box::new(decode) })
    }
}
