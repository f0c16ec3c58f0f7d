//! What each average must do.

use crate::error::Result;
use crate::gpu::{Bindings, Encoder, Gpu};
use crate::ops::Field;
use crate::physics::maxwell::Model;
use crate::physics::maxwell::tiled::Stepper;
use crate::solvers::Clock;
use crate::solvers::fdtd::light::Light;
use crate::solvers::fdtd::state::Saving;

/// Fewer samples than this a period would beat against the wave's square.
const SAMPLES_A_PERIOD: f64 = 5.0;

/// The handle of the fields that read each.
#[derive(Clone, Copy, PartialEq)]
pub enum Averaged {
    Intensity,
    Phasor,
    Color,
}

pub trait Average: Send {
    /// It is sampled at steps that are multiples of this.
    fn interval(&self, light: &Light) -> u64 {
        let Model { features, time_step, .. } = light.model;
        let fastest = light.model.source_frequencies().fold(0.0, f64::max) * if features.nonlinear { 3.0 } else { 1.0 };
        let fastest = fastest.max(light.tuned.unwrap_or(0.0));
        let longest = if fastest > 0.0 { 1.0 / (SAMPLES_A_PERIOD * fastest * time_step) } else { 4.0 };
        1 << (longest as u64).clamp(1, 8).ilog2()
    }

    fn sample(&mut self, encoder: &mut Encoder, light: &Light, fields: &Stepper, clock: Clock);

    /// Takes in a live change, and says whether it can go on. If not, it is made afresh.
    fn change(&mut self, gpu: &Gpu, light: &Light, clock: Clock) -> bool;

    /// Its own buffers as they stand.
    fn buffers(&self) -> Bindings;

    /// Brings up to date whatever is worked out only for this field's picture.
    fn refresh(&mut self, _encoder: &mut Encoder, _light: &Light, _field: &Field, _fields: &Stepper) -> Result<()> {
        Ok(())
    }

    fn save(&self, saving: &mut Saving);
}
