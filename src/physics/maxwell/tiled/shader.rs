//! What the shaders are told of a model.

use glam::{UVec2, Vec4};

use super::coefficients::CoefficientPlanes;
use super::storage::{Mesh, RECORD_HEAD};
use crate::gpu::Shader;
use crate::gpu::layout::gpu_struct;
use crate::physics::maxwell::{Mode, Model};

/// The steps times the sources that a dispatch can hold.
pub const SIGNALS: usize = 512;

gpu_struct! {
    pub struct Stepping {
        steps: u32,
        sources: u32,
        /// This dispatch's part of the tile list.
        first: u32,
        count: u32,
        is_taping: u32,
        padding: u32,
        more_padding: UVec2,
        /// For each step and source, the signal's two quadratures at the time of E, and half a step later.
        signals: [Vec4; SIGNALS],
    }
}

impl Stepping {
    /// Its bytes, up to the last signal.
    pub fn used(&self) -> &[u8] {
        let signals = size_of::<Vec4>() * (self.steps * self.sources) as usize;
        &bytemuck::bytes_of(self)[..std::mem::offset_of!(Self, signals) + signals]
    }
}

/// A shader that knows the storage layout, and so can read the fields.
pub fn vacuum_shader(file: &'static str, model: &Model) -> Shader {
    let shader = Shader::new(file).structure::<Mesh>().constant("RECORD_HEAD", RECORD_HEAD);
    let shader = shader.constant("TE", model.mode == Mode::Te).constant("FULL", model.mode == Mode::Full);
    shader.constant("AXES", model.grid.axes)
}

/// One that can read the model's kinds of material too.
pub fn shader(file: &'static str, model: &Model) -> Shader {
    let features = model.features;
    let flags = [
        ("LOSSY", features.lossy),
        ("PLASMA", features.plasma),
        ("MAGNETIC", features.magnetic),
        ("MAGNETIZED", features.magnetized),
        ("STEADY", model.has_steady_field() && !model.is_static),
        ("DISPERSIVE", !model.oscillators.is_empty()),
        ("CRYSTAL", features.crystal),
        ("DICHROIC", features.dichroic),
        ("NONLINEAR", features.nonlinear),
    ];
    let shader = CoefficientPlanes::new(model).declare(vacuum_shader(file, model));
    flags
        .into_iter()
        .fold(shader.constant("POLES", model.oscillators.len()), |shader, (name, is_on)| shader.flag(name, is_on))
}
