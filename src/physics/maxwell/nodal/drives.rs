//! The currents of sources and moving charges.

use glam::{DVec3, IVec3, Vec2, Vec4Swizzles};

use super::cell::{CELL_GROUP, declare};
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader, bindings, spread};
use crate::ops::Lattice;
use crate::physics::maxwell::cloud::Move;
use crate::physics::maxwell::{Charge, Model, Timing, currents};

gpu_struct! {
    struct NodeDrive {
        /// Of the source's two quadratures.
        weights: Vec2,
        node: u32,
        source_and_component: u32,
    }
}

pub struct Drives {
    /// With their count.
    list: (Buffer, u32),
    /// The nodes at the ends of the sources' currents, where charge gathers.
    pub ends: Vec<u32>,
    of_sources: Option<Kernel>,
    of_charges: Option<Kernel>,
}

impl Drives {
    /// Of sources, and of charges.
    pub fn shaders(model: &Model) -> [Option<Shader>; 2] {
        let shader = || declare(Shader::new("maxwell/nodal/drive"), &model.grid);
        [
            (!model.sources.is_empty()).then(|| shader().structure::<NodeDrive>()),
            (!model.charges.is_empty()).then(|| shader().structure::<Move>().flag("CHARGE", true)),
        ]
    }

    pub fn new(gpu: &Gpu, model: &Model) -> Result<Self> {
        let lattice = Lattice::on(&model.grid, [false; 3]);
        let mut list = Vec::new();
        let mut ends = Vec::new();
        for (number, source) in model.sources.iter().enumerate() {
            let drives = currents::drives(source, None, model)?;
            for drive in drives.iter().filter(|own| !own.component.magnetic && own.component.axis < lattice.axes) {
                let nodes = [drive.node, drive.node + IVec3::AXES[drive.component.axis]];
                ends.extend(
                    nodes.into_iter().filter_map(|node| lattice.wrapped(node)).map(|node| lattice.index(node) as u32),
                );
            }
            list.extend(drives.into_iter().map(|drive| NodeDrive {
                weights: Vec2::new(drive.rate.re as f32, -drive.rate.im as f32),
                node: lattice.index(drive.node.as_uvec3()) as u32,
                source_and_component: (8 * number + drive.component.index()) as u32,
            }));
        }
        list.sort_by_key(|drive| drive.node);
        let kernel = |shader: Option<Shader>| shader.map(|shader| gpu.kernel("Sources", &shader, "drive")).transpose();
        let [of_sources, of_charges] = Self::shaders(model).map(kernel);
        Ok(Self {
            list: (gpu.upload("sources", &list), list.len() as u32),
            ends,
            of_sources: of_sources?,
            of_charges: of_charges?,
        })
    }

    /// For the step that starts at `time`.
    pub fn add_sources(
        &self,
        encoder: &mut Encoder,
        model: &Model,
        timing: &Timing,
        time: f64,
        fields: &Bindings,
    ) -> Result<()> {
        let Some(kernel) = &self.of_sources else { return Ok(()) };
        let [start, end] =
            [time, time + model.time_step].map(|edge| timing.signals(model, edge, time + 0.5 * model.time_step));
        let signals: Vec<_> =
            start?.into_iter().zip(end?).map(|(start, end)| [start.zw(), start.xy(), end.xy()]).collect();
        let (list, count) = &self.list;
        let own = bindings(&[("drives", list), ("signals", &encoder.gpu().upload("signals", &signals))]);
        encoder.dispatch(kernel, count, &[&own[..], fields].concat(), spread(count.div_ceil(CELL_GROUP).into()));
        Ok(())
    }

    /// For the step in which it goes between two places.
    pub fn add_charge(
        &self,
        encoder: &mut Encoder,
        model: &Model,
        charge: &Charge,
        places: [DVec3; 2],
        fields: &Bindings,
    ) {
        if let Some((kernel, (mut own, groups))) = self.of_charges.as_ref().zip(Move::new(&model.grid, charge, places))
        {
            own.density = (own.density.xyz() / model.time_step as f32).extend(own.density.w);
            encoder.dispatch(kernel, &own, fields, groups);
        }
    }
}
