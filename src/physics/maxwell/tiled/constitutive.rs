//! Crystals and nonlinear media, in which a component of E depends on the others.
//!
//! The stepping kernels treat them as plain matter. After each step, two small passes over the blocks that hold them
//! correct the change in E. They keep no state.

use glam::{IVec3, IVec4};

use super::shader::shader;
use super::storage::Storage;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{self, Bindings, Buffer, Encoder, Gpu, Kernel, Shader};
use crate::physics::maxwell::{MOST_SOFTENING, Model};

gpu_struct! {
    struct Coupling {
        blocks: u32,
    }
}

pub fn constitutive_shader(model: &Model) -> Shader {
    shader("maxwell/tiled/constitutive", model).structure::<Coupling>().constant("MOST_SOFTENING", MOST_SOFTENING)
}

pub struct Constitutive {
    kernels: [Kernel; 2],
    /// Each block's first node.
    listed: Buffer,
    /// The change in E that the step would make in matter with no coupling, laid out as E's planes are.
    changes: Buffer,
    /// Set to 1 if a field is too strong for a nonlinear medium.
    pub overdriven: Buffer,
    coupling: Coupling,
    groups: [u32; 3],
}

impl Constitutive {
    pub fn new(gpu: &Gpu, model: &Model, storage: &Storage, blocks: &[IVec3]) -> Result<Self> {
        let kernel = |entry| gpu.kernel("Crystals and nonlinear media", &constitutive_shader(model), entry);
        let listed: Vec<IVec4> = blocks.iter().map(|first| first.extend(0)).collect();
        let cells = blocks.len() as u64 * u64::from(storage.block_size().element_product());
        Ok(Self {
            kernels: [kernel("find_changes")?, kernel("couple_changes")?],
            listed: gpu.upload("coupled blocks", &listed),
            changes: gpu.zeroed("changes of E", 4 * (model.mode.count(false) * storage.plane(0).len()) as u64),
            overdriven: gpu.zeroed("overdriven", 4),
            coupling: Coupling { blocks: blocks.len() as u32 },
            groups: gpu::spread(cells.div_ceil(256)),
        })
    }

    /// `before` reads the fields as they were before the step that made `new_e`.
    pub fn correct(&self, encoder: &mut Encoder, before: &Bindings, new_e: &Buffer) {
        let own =
            [("listed", &self.listed), ("changes", &self.changes), ("new_e", new_e), ("overdriven", &self.overdriven)];
        for kernel in &self.kernels {
            encoder.dispatch_on(kernel, bytemuck::bytes_of(&self.coupling), &own, before, self.groups);
        }
    }
}
