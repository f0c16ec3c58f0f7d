//! What is gathered from the fields over time: the intensity, the phasors at one frequency, and the colour.
//! Each is kept from the first time that anything asks for it.

mod average;
pub mod color;
pub mod intensity;
pub mod phasor;

use super::light::Light;
use super::state::Saving;
use crate::error::Result;
use crate::gpu::{Bindings, Encoder, Gpu, Shader};
use crate::ops::Field;
use crate::physics::maxwell::tiled::Stepper;
use crate::scene::Settings;
use crate::scene::common::{probe, view};
use crate::solvers::{Arrays, Clock};
use average::Average;
pub use average::Averaged;

impl Averaged {
    const ALL: [Self; 3] = [Self::Intensity, Self::Phasor, Self::Color];

    /// How the names of its fields and views begin, and its array in a snapshot.
    fn names(self) -> (&'static [&'static str], &'static str) {
        match self {
            Self::Intensity => (&[intensity::NAME], intensity::SAVED),
            Self::Phasor => (phasor::NAMES, phasor::SAVED),
            Self::Color => (&[color::NAME], color::SAVED),
        }
    }

    pub fn start_compiling(self, gpu: &Gpu, Light { model, .. }: &Light, field: &Field) -> Result<()> {
        match self {
            Self::Intensity => intensity::kernel(gpu, model).map(drop),
            Self::Phasor => phasor::start_compiling(gpu, model, field),
            Self::Color => color::kernels(gpu, model).map(drop),
        }
    }

    fn make(self, gpu: &Gpu, light: &Light, clock: Clock, saved: Option<&Arrays>) -> Result<Box<dyn Average>> {
        let saved = saved.filter(|arrays| arrays.0.contains_key(self.names().1));
        gpu.guard(|| -> Result<Box<dyn Average>> {
            Ok(match self {
                Self::Intensity => Box::new(intensity::Intensity::new(gpu, light, clock, saved)?),
                Self::Phasor => Box::new(phasor::Phasor::new(gpu, light, clock, saved)?),
                Self::Color => Box::new(color::Color::new(gpu, light, saved)?),
            })
        })
    }
}

pub fn shaders(light: &Light) -> Vec<Shader> {
    [vec![intensity::shader(&light.model)], phasor::shaders(light), color::shaders(light)].concat()
}

pub struct Averages {
    kept: [Option<Box<dyn Average>>; 3],
    /// That of the present fields.
    clock: Clock,
    /// The present fields join the averages only once the samples before them have been read.
    is_owed: bool,
}

impl Averages {
    /// Those that a probe or the opening view reads, or that a snapshot holds.
    pub fn new(gpu: &Gpu, settings: &Settings, light: &Light, clock: Clock, saved: Option<&Arrays>) -> Result<Self> {
        let probed = settings.list(&probe::SECTION).iter().filter_map(|table| table.text(&probe::QUANTITY).ok());
        let wanted: Vec<_> =
            probed.chain(settings.table(&view::SECTION).text(&view::SHOW)).map(str::to_lowercase).collect();
        let mut kept = [None, None, None];
        for (kind, own) in Averaged::ALL.into_iter().zip(&mut kept) {
            let (names, array) = kind.names();
            let is_wanted = wanted.iter().any(|wanted| names.iter().any(|name| wanted.starts_with(name)));
            if is_wanted || saved.is_some_and(|arrays| arrays.0.contains_key(array)) {
                *own = Some(kind.make(gpu, light, clock, saved)?);
            }
        }
        Ok(Self { kept, clock, is_owed: false })
    }

    /// The steps until one is next due.
    pub fn most_steps(&self, light: &Light, step: u64) -> u64 {
        let intervals = self.kept.iter().flatten().map(|own| own.interval(light));
        intervals.map(|interval| interval - step % interval).min().unwrap_or(u64::MAX)
    }

    /// The fields have been stepped to `clock`.
    pub fn owe(&mut self, clock: Clock) {
        self.clock = clock;
        self.is_owed = true;
    }

    pub fn catch_up(&mut self, encoder: &mut Encoder, light: &Light, fields: &Stepper) {
        let is_owed = std::mem::take(&mut self.is_owed);
        for own in
            self.kept.iter_mut().flatten().filter(|own| is_owed && self.clock.step.is_multiple_of(own.interval(light)))
        {
            own.sample(encoder, light, fields, self.clock);
        }
    }

    pub fn change(&mut self, gpu: &Gpu, light: &Light, clock: Clock) {
        self.clock = clock;
        for (kind, own) in Averaged::ALL.into_iter().zip(&mut self.kept) {
            if own.as_mut().is_some_and(|own| !own.change(gpu, light, clock)) {
                // If it cannot be made, whatever reads it next says why.
                *own = kind.make(gpu, light, clock, None).ok();
            }
        }
    }

    pub fn held_buffers(&self, kind: Averaged, fields: &Stepper) -> Option<Bindings> {
        Some([self.kept[kind as usize].as_ref()?.buffers(), fields.readable()].concat())
    }

    pub fn field_buffers(
        &mut self,
        encoder: &mut Encoder,
        light: &Light,
        field: &Field,
        fields: &Stepper,
    ) -> Result<Bindings> {
        self.catch_up(encoder, light, fields);
        let kind: Averaged = *field.source()?;
        let own = match &mut self.kept[kind as usize] {
            Some(own) => own,
            unmade => unmade.insert(kind.make(encoder.gpu(), light, self.clock, None)?),
        };
        own.refresh(encoder, light, field, fields)?;
        Ok([own.buffers(), fields.readable()].concat())
    }

    pub fn save(&self, saving: &mut Saving) {
        self.kept.iter().flatten().for_each(|own| own.save(saving));
    }
}
