//! The running average of |E|² at the nodes.

use super::average::Average;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{self, Bindings, Buffer, Encoder, Gpu, Kernel, Shader, bindings};
use crate::physics::maxwell::spectrum::beat_rates;
use crate::physics::maxwell::{Model, tiled};
use crate::solvers::fdtd::light::Light;
use crate::solvers::fdtd::state::{self, Saving};
use crate::solvers::{Arrays, Clock};

pub const NAME: &str = "intensity";
pub const SAVED: &str = "_state/intensity";
const SAVED_ORIGIN: &str = "_state/intensity_origin";

gpu_struct! {
    struct Averaging {
        rates: glam::Vec2,
    }
}

pub fn shader(model: &Model) -> Shader {
    tiled::vacuum_shader("fdtd/average", model).structure::<Averaging>()
}

/// Two first-order filters in a row, each over half the averaging time, leave far less ripple than one.
/// Light that beats is instead averaged over one whole beat after another.
pub struct Intensity {
    buffer: Buffer,
    shape: Vec<usize>,
    kernel: Kernel,
    /// The step from which beats are counted, if the light has them.
    origin: Option<u64>,
}

impl Intensity {
    pub fn new(gpu: &Gpu, light @ Light { model, .. }: &Light, clock: Clock, saved: Option<&Arrays>) -> Result<Self> {
        let shape: Vec<_> =
            (0..model.grid.axes).rev().map(|axis| model.grid.nodes()[axis] as usize).chain([2]).collect();
        let origin = saved.and_then(|arrays| arrays.get::<i64>(SAVED_ORIGIN, &[]).ok()).map(|step| step[0] as u64);
        Ok(Self {
            buffer: state::restored(gpu, SAVED, &shape, saved)?,
            kernel: gpu.kernel("Intensity", &shader(model), "average_intensity")?,
            origin: light.beat.map(|_| origin.unwrap_or(clock.step).min(clock.step)),
            shape,
        })
    }

    /// The shares by which each filter moves toward its input.
    fn rates(&self, light: &Light, clock: Clock) -> [f64; 2] {
        let interval = self.interval(light);
        let between = interval as f64 * clock.time_step;
        let Some((beat, origin)) = light.beat.zip(self.origin) else {
            return [1.0 - (-2.0 * between / light.average).exp(); 2];
        };
        beat_rates(beat / between, (clock.step / interval - origin / interval).saturating_sub(1))
    }
}

impl Average for Intensity {
    fn sample(&mut self, encoder: &mut Encoder, light: &Light, fields: &tiled::Stepper, clock: Clock) {
        let averaging = Averaging { rates: self.rates(light, clock).map(|rate| rate as f32).into() };
        let groups = gpu::spread(light.model.grid.nodes().as_u64vec3().element_product().div_ceil(256));
        encoder.dispatch_on(&self.kernel, bytemuck::bytes_of(&averaging), &self.buffers(), &fields.readable(), groups);
    }

    fn change(&mut self, _: &Gpu, light: &Light, clock: Clock) -> bool {
        self.origin = light.beat.map(|_| clock.step);
        true
    }

    fn buffers(&self) -> Bindings {
        bindings(&[("filters", &self.buffer)])
    }

    fn save(&self, saving: &mut Saving) {
        saving.floats(SAVED, &self.buffer, self.shape.clone());
        self.origin.into_iter().for_each(|step| saving.arrays.insert(SAVED_ORIGIN, &[], vec![step as i64]));
    }
}
