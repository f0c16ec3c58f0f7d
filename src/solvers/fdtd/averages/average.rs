//! What each average must do, and the filters that smooth one.

use glam::{DVec2, Vec2};

use crate::error::Result;
use crate::gpu::{Bindings, Encoder, Gpu};
use crate::ops::Field;
use crate::physics::maxwell::Model;
use crate::physics::maxwell::spectrum::beat_rates;
use crate::physics::maxwell::tiled::Stepper;
use crate::solvers::fdtd::light::Light;
use crate::solvers::fdtd::state::Saving;
use crate::solvers::{Arrays, Clock};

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

/// Two first-order filters in a row, each over half the averaging time, leave far less ripple than one.
/// Light that beats is instead averaged over one whole beat after another.
pub struct Filters {
    /// The step from which beats are counted, if the light has them.
    origin: Option<u64>,
    saved_as: String,
}

impl Filters {
    /// For the average that a snapshot keeps in the array `name`.
    pub fn new(name: &str, light: &Light, clock: Clock, saved: Option<&Arrays>) -> Self {
        let saved_as = format!("{name}_origin");
        let origin = saved.and_then(|arrays| arrays.get::<i64>(&saved_as, &[]).ok()).map(|step| step[0] as u64);
        Self { origin: light.beat.map(|_| origin.unwrap_or(clock.step).min(clock.step)), saved_as }
    }

    pub fn restart(&mut self, light: &Light, clock: Clock) {
        self.origin = light.beat.map(|_| clock.step);
    }

    /// The shares by which each moves toward its input.
    pub fn rates(&self, light: &Light, clock: Clock, interval: u64) -> Vec2 {
        let between = interval as f64 * clock.time_step;
        let rates = match light.beat.zip(self.origin) {
            Some((beat, origin)) => {
                beat_rates(beat / between, (clock.step / interval - origin / interval).saturating_sub(1))
            }
            None => [1.0 - (-2.0 * between / light.average).exp(); 2],
        };
        DVec2::from(rates).as_vec2()
    }

    pub fn save(&self, saving: &mut Saving) {
        self.origin.into_iter().for_each(|step| saving.arrays.insert(&self.saved_as, &[], vec![step as i64]));
    }
}
