//! The running average of |E|² at the nodes.

use super::average::{Average, Filters};
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{self, Bindings, Buffer, Encoder, Gpu, Kernel, Shader, bindings};
use crate::physics::maxwell::{Model, tiled};
use crate::solvers::fdtd::light::Light;
use crate::solvers::fdtd::state::{self, Saving};
use crate::solvers::{Arrays, Clock};

pub const NAME: &str = "intensity";
pub const SAVED: &str = "_state/intensity";

gpu_struct! {
    struct Averaging {
        rates: glam::Vec2,
    }
}

pub fn shader(model: &Model) -> Shader {
    tiled::vacuum_shader("fdtd/average", model).structure::<Averaging>()
}

pub fn kernel(gpu: &Gpu, model: &Model) -> Result<Kernel> {
    gpu.kernel("Intensity", &shader(model), "average_intensity")
}

pub struct Intensity {
    buffer: Buffer,
    shape: Vec<usize>,
    kernel: Kernel,
    filters: Filters,
}

impl Intensity {
    pub fn new(gpu: &Gpu, light @ Light { model, .. }: &Light, clock: Clock, saved: Option<&Arrays>) -> Result<Self> {
        let shape: Vec<_> =
            (0..model.grid.axes).rev().map(|axis| model.grid.nodes()[axis] as usize).chain([2]).collect();
        Ok(Self {
            buffer: state::restored(gpu, SAVED, &shape, saved)?,
            kernel: kernel(gpu, model)?,
            filters: Filters::new(SAVED, light, clock, saved),
            shape,
        })
    }
}

impl Average for Intensity {
    fn sample(&mut self, encoder: &mut Encoder, light: &Light, fields: &tiled::Stepper, clock: Clock) {
        let averaging = Averaging { rates: self.filters.rates(light, clock, self.interval(light)) };
        let groups = gpu::spread(light.model.grid.nodes().as_u64vec3().element_product().div_ceil(256));
        encoder.dispatch_on(&self.kernel, bytemuck::bytes_of(&averaging), &self.buffers(), &fields.readable(), groups);
    }

    fn change(&mut self, _: &Gpu, light: &Light, clock: Clock) -> bool {
        self.filters.restart(light, clock);
        true
    }

    fn buffers(&self) -> Bindings {
        bindings(&[("filters", &self.buffer)])
    }

    fn save(&self, saving: &mut Saving) {
        saving.floats(SAVED, &self.buffer, self.shape.clone());
        self.filters.save(saving);
    }
}
