//! A plasma's monitors. They take a sample in every step, since its noise holds every frequency.

use super::driving::Driving;
use super::reference::Reference;
use crate::error::{Error, Result};
use crate::gpu::{Bindings, Buffer, Encoder, Shader};
use crate::physics::maxwell::Model;
use crate::physics::maxwell::nodal::Stepper;
use crate::physics::particles::{Plasma, Species};
use crate::scene::{Cuboid, Settings};
use crate::solvers::fourier::keys::{self, Reads};
use crate::solvers::fourier::{self, Monitor, Output, Sums};
use crate::solvers::{Arrays, Clock};

type Words = Vec<u32>;

const SAVED_SAMPLES: &str = "_state/monitor_samples";

fn saved_name(number: usize) -> String {
    format!("_state/monitoring_{number}")
}

/// They take their frequencies from the first time step, which is the longest.
fn at_first_step(plasma: &Plasma) -> Model {
    Model { time_step: plasma.first_step, ..plasma.maxwell.clone() }
}

pub fn read(settings: &Settings, plasma: &Plasma) -> Result<Vec<Monitor>> {
    let model = at_first_step(plasma);
    let checked = |table| {
        let monitor = Monitor::read(table, &model)?;
        let refuse = |key: &str, cause: &str| Err(Error::at(format!("{}.{key}", monitor.path), cause));
        if plasma.window.is_some() {
            return Err(Error::at(
                "pic.moving_window",
                format!("cannot go with {}, which it would leave behind", monitor.path),
            ));
        }
        if monitor.has_reference && model.emptied().extrusion.is_some() {
            return refuse(keys::KIND.key, "cannot be a share of a guided wave in a plasma; use \"flux\"");
        }
        if matches!(monitor.kind, Reads::FarField | Reads::Force) && is_in_plasma(&monitor, plasma) {
            return refuse(keys::SIZE.key, "cuts through the plasma; the faces of its box must lie in a vacuum");
        }
        Ok(monitor)
    };
    settings.list(&keys::SECTION).iter().map(checked).collect()
}

fn is_in_plasma(monitor: &Monitor, plasma: &Plasma) -> bool {
    let cell = plasma.grid().cell_around(glam::DVec3::ZERO).half;
    let faces: Vec<_> =
        monitor.surface.faces().map(|([low, high], ..)| Cuboid::between(low - cell, high + cell)).collect();
    let fills = |own: &Species, face: &Cuboid| match &own.profile {
        Some(density) => density.mean(*face).is_ok_and(|mean| mean > 1e-3 * own.density),
        None => !own.is_empty,
    };
    plasma.charged_species().any(|own| faces.iter().any(|face| fills(own, face)))
}

/// A pulse's spectrum is of the whole run, so that starts again when these change. Steady light has none.
pub fn footing(monitors: &[Monitor], model: &Model) -> Vec<f64> {
    let lasting = monitors.iter().filter(|_| !fourier::is_steady(model));
    lasting.flat_map(Monitor::signature).collect()
}

pub fn shaders(plasma: &Plasma, monitors: &[Monitor]) -> Vec<Shader> {
    let mut shaders = fourier::shaders(&plasma.maxwell, monitors);
    if monitors.iter().any(|own| own.has_reference) {
        shaders.extend(Reference::shaders(&plasma.maxwell));
    }
    shaders
}

pub struct Monitors {
    each: Vec<(Monitor, Sums)>,
    samples: u64,
    reference: Option<Reference>,
}

impl Monitors {
    pub fn new(encoder: &mut Encoder, settings: &Settings, plasma: &Plasma, saved: Option<&Arrays>) -> Result<Self> {
        let gpu = &encoder.gpu().clone();
        let model = at_first_step(plasma);
        let monitors = read(settings, plasma)?;
        let reference = monitors.iter().any(|own| own.has_reference).then(|| Reference::new(encoder, &model));
        let with_sums = |monitor| Sums::new(gpu, &monitor, &model).map(|sums| (monitor, sums));
        let mut own = Self {
            each: monitors.into_iter().map(with_sums).collect::<Result<_>>()?,
            samples: 0,
            reference: reference.transpose()?,
        };
        match saved.filter(|_| !own.each.is_empty()) {
            Some(arrays) => {
                own.samples = arrays.get::<i64>(SAVED_SAMPLES, &[])?[0].max(0) as u64;
                for (number, buffer) in own.buffers().iter().enumerate() {
                    gpu.write(buffer, 0, arrays.finite(&saved_name(number), &[buffer.size() as usize / 4])?);
                }
            }
            None => own.reference.iter().for_each(|reference| reference.settle(encoder)),
        }
        Ok(own)
    }

    /// After a live change. The sums of steady light start afresh, and any others go on.
    pub fn take_over(&mut self, earlier: &Self, model: &Model) {
        if let Some((own, theirs)) = self.reference.as_mut().zip(earlier.reference.as_ref()) {
            own.take_over(theirs);
        }
        if !fourier::is_steady(model) {
            self.each
                .iter_mut()
                .zip(&earlier.each)
                .for_each(|((_, own), (_, theirs))| own.buffers = theirs.buffers.clone());
            self.samples = earlier.samples;
        }
    }

    /// After the step from `clock`.
    pub fn sample(
        &mut self,
        encoder: &mut Encoder,
        (model, fields): (&Model, &Stepper),
        driving: &Driving,
        clock: Clock,
    ) -> Result<()> {
        if self.each.is_empty() {
            return Ok(());
        }
        self.reference.iter_mut().try_for_each(|reference| reference.step(encoder, driving, clock))?;
        let mesh = encoder.gpu().upload("mesh", &[fields.mesh]);
        let mut runs = vec![fields.bindings(&[("mesh", &mesh)])];
        runs.extend(self.reference.iter().map(|own| own.fields.bindings(&[("mesh", &mesh)])));
        self.samples += 1;
        for (monitor, sums) in &self.each {
            sums.add(encoder, monitor, model, &runs, Clock { step: clock.step + 1, ..clock }, self.samples);
        }
        Ok(())
    }

    pub fn field_buffers(&self, encoder: &mut Encoder, output: Output) -> Bindings {
        let (monitor, sums) = &self.each[output.monitor];
        sums.field_buffers(encoder, monitor, output.is_lobe)
    }

    fn buffers(&self) -> Vec<Buffer> {
        let sums = self.each.iter().flat_map(|(_, sums)| sums.buffers.clone()).map(|(buffer, _)| buffer);
        sums.chain(self.reference.iter().flat_map(Reference::buffers)).collect()
    }

    /// The buffers to capture, and what adds their words to a snapshot's arrays.
    pub fn capture(&self) -> (Vec<Buffer>, impl FnOnce(&[Words], &mut Arrays) + Send + use<>) {
        let samples = self.samples as i64;
        (self.buffers(), move |words: &[Words], arrays: &mut Arrays| {
            for (number, words) in words.iter().enumerate() {
                arrays.insert::<f32>(saved_name(number), &[words.len()], bytemuck::pod_collect_to_vec(words));
                arrays.insert(SAVED_SAMPLES, &[], vec![samples]);
            }
        })
    }
}
