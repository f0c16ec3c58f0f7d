//! The running average of |E|² at the nodes.

use super::light::Light;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{self, Buffer, Encoder, Gpu, Kernel, Shader};
use crate::physics::maxwell::{Model, tiled};
use crate::solvers::Arrays;

/// The array that a snapshot keeps it in.
pub const SAVED: &str = "_state/intensity";
/// Fewer samples than this a period would beat against the wave.
const SAMPLES_A_PERIOD: f64 = 5.0;

gpu_struct! {
    struct Averaging {
        rate: f32,
    }
}

pub fn shader(model: &Model) -> Shader {
    tiled::vacuum_shader("fdtd/average", model).structure::<Averaging>()
}

/// Two first-order filters in a row, each over half the averaging time, leave far less ripple than one.
pub struct Intensity {
    pub buffer: Buffer,
    kernel: Kernel,
}

impl Intensity {
    pub fn new(gpu: &Gpu, model: &Model, saved: Option<&Arrays>) -> Result<Self> {
        let shape = Self::shape(model);
        let buffer = match saved.filter(|arrays| arrays.0.contains_key(SAVED)) {
            Some(arrays) => gpu.upload("intensity", arrays.get::<f32>(SAVED, &shape)?),
            None => gpu.zeroed("intensity", 4 * shape.iter().product::<usize>() as u64),
        };
        Ok(Self { buffer, kernel: gpu.kernel("Intensity", &shader(model), "average_intensity")? })
    }

    pub fn shape(model: &Model) -> Vec<usize> {
        (0..model.grid.axes).rev().map(|axis| model.grid.nodes()[axis] as usize).chain([2]).collect()
    }

    /// It is sampled at steps that are multiples of this.
    pub fn interval(model: &Model) -> u64 {
        let fastest = model.source_frequencies().fold(0.0, f64::max);
        let longest = if fastest > 0.0 { 1.0 / (SAMPLES_A_PERIOD * fastest * model.time_step) } else { 4.0 };
        1 << (longest as u64).clamp(1, 8).ilog2()
    }

    pub fn accumulate(&self, encoder: &mut Encoder, Light { model, average, .. }: &Light, fields: &tiled::Stepper) {
        let rate = 1.0 - (-2.0 * Self::interval(model) as f64 * model.time_step / average).exp();
        let averaging = Averaging { rate: rate as f32 };
        let groups = gpu::spread(model.grid.nodes().as_u64vec3().element_product().div_ceil(256));
        let own = [("filters", &self.buffer)];
        encoder.dispatch_on(&self.kernel, bytemuck::bytes_of(&averaging), &own, &fields.readable(), groups);
    }
}
