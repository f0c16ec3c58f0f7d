//! Holds the electrodes at their voltages, whatever charge they collect. See `maxwell/nodal/battery.wgsl`.

use std::sync::Arc;

use glam::{IVec2, IVec4, Vec4};

use super::cell::{Cell, declare};
use super::electrostatics::Modes;
use super::medium::Rows;
use super::stepper::Stepper;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader};
use crate::ops::{Field, FieldKind, Lattice, Reader, Reading, Weight};
use crate::physics::maxwell::Model;

const LABEL: &str = "Electrodes";

gpu_struct! {
    struct Held {
        targets: Vec4,
        counts: IVec4,
        count: i32,
        spare: i32,
        padding: IVec2,
    }
}

pub struct Battery {
    pub modes: Arc<Modes>,
    /// For each four modes: their fields, and what they are held to.
    groups: Vec<[Buffer; 2]>,
    overlaps: Buffer,
    field: Field,
    reader: Reader,
    restore: Kernel,
}

fn field(model: &Model) -> Field {
    let shader = Shader::new("maxwell/nodal/battery").structure::<Cell>().structure::<Held>().flag("OVERLAPS", true);
    Field::new("", "", FieldKind::Signed, Lattice::on(&model.grid, [false; 3]), Rows::of(model).declare(shader))
}

impl Battery {
    /// Restore, and sum.
    pub fn shaders(model: &Model) -> [Shader; 2] {
        let restore = declare(Shader::new("maxwell/nodal/battery"), &model.grid).structure::<Held>();
        [restore, Reading::Summary(Weight::Plain).shader(&field(model))]
    }

    pub fn new(gpu: &Gpu, model: &Model, modes: Arc<Modes>) -> Result<Self> {
        let group = |four: &[Vec<glam::DVec3>]| {
            let fields =
                (0..four[0].len()).flat_map(|node| four.iter().map(move |own| own[node].as_vec3().extend(0.0)));
            [gpu.upload("electrodes' fields", &fields.collect::<Vec<_>>()), gpu.zeroed("voltages", 0)]
        };
        let mut own = Self {
            groups: modes.fields.chunks(4).map(group).collect(),
            modes,
            overlaps: gpu.zeroed("overlaps", 16 * Reading::Summary(Weight::Plain).slots() as u64),
            field: field(model),
            reader: Reader::new(gpu, LABEL)?,
            restore: gpu.kernel(LABEL, &Self::shaders(model)[0], "restore")?,
        };
        own.set_voltages(gpu, model);
        Ok(own)
    }

    pub fn set_voltages(&mut self, gpu: &Gpu, model: &Model) {
        for ([_, held], targets) in self.groups.iter_mut().zip(self.modes.targets(model).chunks(4)) {
            let own = Held {
                targets: Vec4::from_array(std::array::from_fn(|n| targets.get(n).copied().unwrap_or(0.0) as f32)),
                counts: model.grid.nodes().as_ivec3().extend(0),
                count: targets.len() as i32,
                ..bytemuck::Zeroable::zeroed()
            };
            *held = gpu.upload("voltages", &[own]);
        }
    }

    pub fn hold(&mut self, encoder: &mut Encoder, fields: &Stepper) -> Result<()> {
        for [modes, held] in &self.groups {
            let buffers = fields.bindings(&[("modes", modes), ("held", held), ("overlaps", &self.overlaps)]);
            self.reader.encode(
                encoder,
                (&self.field, &buffers),
                &Reading::Summary(Weight::Plain),
                (&self.overlaps).into(),
            )?;
            encoder.dispatch(&self.restore, &fields.mesh, &buffers, fields.groups);
        }
        Ok(())
    }
}
