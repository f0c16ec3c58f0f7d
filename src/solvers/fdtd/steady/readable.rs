//! The buffers that the fields of steady sources and of meters read, beside the stepped fields.

use std::collections::HashMap;

use glam::{DVec3, Vec2};

use super::super::meter::Quadrature;
use super::super::steady_fields::{Source, baking_shader};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, spread};
use crate::ops::{Field, Gates, Lattice, Uploaded};
use crate::physics::maxwell::steady::{Electrodes, SteadyField};
use crate::physics::maxwell::tiled::{Matter, Stepper};
use crate::physics::maxwell::{Charge, Model};

pub struct Readable {
    buffers: Bindings,
    /// The charges' gates come first, each charge with as many.
    electric_gates: Uploaded,
    gates_a_charge: usize,
    magnetic_gates: Uploaded,
    baked: HashMap<String, Buffer>,
}

/// Lines are sown evenly round the way that a charge moves, or round the line to its nearest neighbour.
fn pole(charge: &Charge, model: &Model) -> DVec3 {
    let start = |own: &Charge| own.place(0.0).unwrap_or_default();
    let times = (1..32).map(|number| f64::from(number) * 0.03 * model.grid.size.length());
    let moves = times.filter_map(|time| Some(charge.place(time).ok()? - start(charge)));
    let course = moves.fold(DVec3::ZERO, |sum, own| sum + own.abs());
    let others =
        model.charges.iter().map(|other| (start(other) - start(charge)).abs()).filter(|own| *own != DVec3::ZERO);
    let toward =
        if course == DVec3::ZERO { others.min_by(|a, b| a.length().total_cmp(&b.length())) } else { Some(course) };
    // A path that circles in a plane has its pole across that.
    let axis = |own: DVec3| {
        if course.cmpgt(DVec3::ZERO).bitmask().count_ones() == 2 { own.min_position() } else { own.max_position() }
    };
    if model.grid.axes == 2 { DVec3::X } else { toward.map_or(DVec3::Z, |own| DVec3::AXES[axis(own)]) }
}

impl Readable {
    pub fn new(gpu: &Gpu, matter: &Matter<'_>, electrodes: &Electrodes, solution: Option<&SteadyField>) -> Self {
        let model = matter.model;
        let lattice = Lattice::on(&model.grid, [false; 3]);
        let mut electric = Gates::default();
        for charge in &model.charges {
            electric.add_ball(lattice.axes, charge.radius + 1.5 * model.grid.widest_spacing(), pole(charge, model));
        }
        let gates_a_charge = electric.len() / model.charges.len().max(1);
        if !electrodes.owners.is_empty() {
            electric.add_around(&lattice, &electrodes.owners.iter().map(|owner| *owner != 0).collect::<Vec<_>>());
        }
        let mut magnetic = Gates::default();
        // H runs from the poles both outward and inward.
        for is_inside in [true, false].into_iter().filter(|_| model.features.magnetized) {
            let is_magnet = |index| (0..3).any(|axis| matter.magnetization(lattice.node(index), axis) != 0.0);
            magnetic.add_around(
                &lattice,
                &(0..lattice.len() as usize).map(|index| is_magnet(index) == is_inside).collect::<Vec<_>>(),
            );
        }
        let energies = solution.map_or(Vec2::ZERO, |own| Vec2::from(own.energies.map(|energy| energy as f32)));
        let potential = solution.filter(|_| model.is_static).map_or(&[][..], |own| &own.potential);
        let whole = if model.is_static { 4 * lattice.len() } else { 0 };
        let buffers = vec![
            ("owners", gpu.upload("conductors", &electrodes.owners)),
            (
                "potential",
                if potential.is_empty() { gpu.zeroed("potential", whole) } else { gpu.upload("potential", potential) },
            ),
            ("energies", gpu.upload("energies", &[energies])),
        ];
        Self {
            buffers,
            electric_gates: electric.upload(gpu),
            gates_a_charge,
            magnetic_gates: magnetic.upload(gpu),
            baked: HashMap::new(),
        }
    }

    pub fn potential(&self) -> &Buffer {
        &self.buffers[1].1
    }

    pub fn serves(field: &Field) -> bool {
        field.source::<Source>().is_ok() || field.source::<Quadrature>().is_ok()
    }

    /// The kernel of its own that a field needs, if any.
    pub fn kernel(gpu: &Gpu, field: &Field) -> Result<Option<Kernel>> {
        baking_shader(field).map(|shader| gpu.kernel("Pictures", &shader, "bake")).transpose()
    }

    /// `places` are those of the charges now.
    pub fn field_buffers(
        &mut self,
        encoder: &mut Encoder,
        field: &Field,
        model: &Model,
        fields: &Stepper,
        places: &[DVec3],
    ) -> Result<Bindings> {
        let gpu = encoder.gpu().clone();
        let mut buffers = [fields.readable(), self.buffers.clone()].concat();
        buffers.extend(field.source::<Quadrature>().map(|own| own.buffer(&gpu)));
        match field.source() {
            Ok(Source::Conductors(bits)) => buffers.push(("chosen", gpu.upload("chosen conductors", bits))),
            Ok(Source::ElectricLines) => {
                let place = |gate: usize| {
                    places.get(gate.checked_div(self.gates_a_charge)?).map(|own| model.grid.wrapped(*own))
                };
                buffers.extend(self.electric_gates.buffers(&gpu, |gate| place(gate).unwrap_or_default()));
            }
            Ok(Source::MagneticLines) => buffers.extend(self.magnetic_gates.buffers(&gpu, |_| DVec3::ZERO)),
            _ => {}
        }
        if let Some(kernel) = Self::kernel(&gpu, field)? {
            let lattice = &field.lattice;
            let values =
                self.baked.entry(field.name.clone()).or_insert_with(|| gpu.zeroed("picture", 16 + 4 * lattice.len()));
            let groups = spread(lattice.len().div_ceil(256));
            encoder.dispatch_on(
                &kernel,
                bytemuck::bytes_of(&lattice.for_gpu()),
                &[("baked", &*values)],
                &buffers,
                groups,
            );
            buffers.push(("baked", values.clone()));
        }
        Ok(buffers)
    }
}
