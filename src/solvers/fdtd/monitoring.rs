//! All of a run's monitors, with the reference run that steps beside it in an empty box.

use glam::Vec4;

use super::state::{self, Saving};
use crate::error::Result;
use crate::gpu::{Bindings, Encoder, Gpu};
use crate::physics::maxwell::Model;
use crate::physics::maxwell::tiled::{self, Matter, Scheme, Stepper};
use crate::solvers::fourier::{Monitor, Output, Sums};
use crate::solvers::{Arrays, Clock};

const REFERENCE: &str = "_state/reference/";
const SAVED_SAMPLES: &str = "_state/monitor_samples";

/// The slow part of making them.
pub struct Prepared {
    sums: Vec<Sums>,
    reference: Option<(Model, Scheme)>,
}

impl Prepared {
    pub fn new(gpu: &Gpu, monitors: &[Monitor], model: &Model) -> Result<Self> {
        let emptied = monitors.iter().any(|monitor| monitor.has_reference).then(|| model.emptied());
        Ok(Self {
            sums: monitors.iter().map(|monitor| Sums::new(gpu, monitor, model)).collect::<Result<_>>()?,
            reference: emptied
                .map(|model| {
                    Ok((Scheme::new(gpu, Matter::new(&model)?)?, model)).map(|(scheme, model)| (model, scheme))
                })
                .transpose()?,
        })
    }
}

pub struct Monitors {
    sums: Vec<Sums>,
    /// How many each has taken.
    samples: Vec<i64>,
    reference: Option<(Model, Stepper)>,
}

fn saved_sums(monitor: usize, run: usize) -> String {
    format!("_state/{}monitor_{monitor}", ["", "reference/"][run])
}

impl Monitors {
    /// The sums start afresh. The reference run goes on from an `earlier` one, if there is one.
    pub fn new(encoder: &mut Encoder, prepared: Prepared, earlier: Option<&Self>) -> Result<Self> {
        let earlier = earlier.and_then(|earlier| earlier.reference.as_ref()).map(|(_, stepper)| stepper);
        let reference = prepared.reference.map(|(model, scheme)| {
            let mut stepper = Stepper::new(encoder, &model, scheme, earlier);
            if earlier.is_none() {
                tiled::start(encoder, &model, &mut stepper)?;
            }
            Ok((model, stepper))
        });
        Ok(Self { samples: vec![0; prepared.sums.len()], sums: prepared.sums, reference: reference.transpose()? })
    }

    pub fn resume(encoder: &mut Encoder, prepared: Prepared, arrays: &Arrays) -> Result<Self> {
        let Prepared { sums, reference } = prepared;
        for (monitor, own) in sums.iter().enumerate() {
            for (run, (buffer, floats)) in own.buffers.iter().enumerate() {
                encoder.gpu().write(buffer, 0, arrays.get::<f32>(&saved_sums(monitor, run), &[*floats])?);
            }
        }
        let reference = reference.map(|(model, scheme)| {
            let stepper = Stepper::new(encoder, &model, scheme, None);
            state::load(encoder, &model, &stepper, arrays, REFERENCE).map(|()| (model, stepper))
        });
        let samples = if sums.is_empty() { &[] } else { arrays.get(SAVED_SAMPLES, &[sums.len()])? };
        Ok(Self { sums, samples: samples.to_vec(), reference: reference.transpose()? })
    }

    /// Takes over the sums of the same monitors, from before the time step was changed.
    pub fn carry_on(&mut self, earlier: &Self) {
        for (own, theirs) in self.sums.iter_mut().zip(&earlier.sums) {
            own.buffers = theirs.buffers.clone();
        }
        self.samples.clone_from(&earlier.samples);
    }

    /// The most steps that may be taken at once from this one.
    pub fn most_steps(&self, monitors: &[Monitor], step: u64) -> u64 {
        let of_reference = self.reference.as_ref().map_or(u64::MAX, |(_, stepper)| stepper.scheme.most_steps().into());
        monitors.iter().map(|monitor| monitor.interval() - step % monitor.interval()).fold(of_reference, u64::min)
    }

    pub fn step_reference(&mut self, encoder: &mut Encoder, steps: u32, signals: &[Vec4]) {
        self.reference.iter_mut().for_each(|(_, stepper)| stepper.advance(encoder, steps, signals, false));
    }

    /// Adds the fields to the sums of each monitor that is due.
    pub fn sample(
        &mut self,
        encoder: &mut Encoder,
        monitors: &[Monitor],
        model: &Model,
        fields: &Stepper,
        clock: Clock,
    ) {
        if monitors.is_empty() {
            return;
        }
        let runs = [fields].into_iter().chain(self.reference.iter().map(|(_, stepper)| stepper));
        let runs: Vec<_> = runs.map(Stepper::readable).collect();
        for ((monitor, sums), samples) in monitors.iter().zip(&self.sums).zip(&mut self.samples) {
            if clock.step.is_multiple_of(monitor.interval()) {
                *samples += 1;
                sums.add(encoder, monitor, model, &runs, clock, *samples as u64);
            }
        }
    }

    pub fn field_buffers(&self, encoder: &mut Encoder, monitors: &[Monitor], output: Output) -> Bindings {
        self.sums[output.monitor].field_buffers(encoder, &monitors[output.monitor], output.is_lobe)
    }

    pub fn save(&self, saving: &mut Saving) {
        for (monitor, own) in self.sums.iter().enumerate() {
            for (run, (buffer, floats)) in own.buffers.iter().enumerate() {
                saving.floats(&saved_sums(monitor, run), buffer, vec![*floats]);
            }
        }
        if !self.samples.is_empty() {
            saving.arrays.insert(SAVED_SAMPLES, &[self.samples.len()], self.samples.clone());
        }
        self.reference.iter().for_each(|(model, stepper)| saving.fields(model, stepper, REFERENCE));
    }
}
