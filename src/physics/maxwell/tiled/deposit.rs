//! The current of a moving charge, by Esirkepov's method: it moves just the charge that each cell gains or loses.

use glam::{DVec3, IVec4, Vec4};

use super::shader::shader;
use super::stepper::Stepper;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Encoder, Gpu, Kernel, Shader, spread};
use crate::physics::maxwell::{Charge, Model};

gpu_struct! {
    struct Move {
        /// The first of the nodes that it reaches, and how many there are.
        first: IVec4,
        extent: IVec4,
        /// Before and after: the cell that holds its middle, counted from `first`, and the place within that cell.
        cell: [IVec4; 2],
        within: [Vec4; 2],
        half_widths: Vec4,
        /// The charge over the area of each face.
        density: Vec4,
    }
}

pub fn deposit_shader(model: &Model) -> Option<Shader> {
    (!model.charges.is_empty() && !model.is_static).then(|| shader("maxwell/tiled/deposit", model).structure::<Move>())
}

pub struct Deposit(Kernel);

impl Deposit {
    /// `None` if no charge can move.
    pub fn new(gpu: &Gpu, model: &Model) -> Result<Option<Self>> {
        deposit_shader(model).map(|shader| gpu.kernel("Charges", &shader, "deposit").map(Self)).transpose()
    }

    /// Adds to the step just taken the current of a charge that went between two places in it. The margins are left stale.
    pub fn add(&self, encoder: &mut Encoder, model: &Model, stepper: &Stepper, charge: &Charge, places: [DVec3; 2]) {
        let grid = &model.grid;
        let cells = grid.cells.as_dvec3();
        let [from, to] = places.map(|place| (place - grid.corner()) / grid.spacing());
        let half = charge.half_widths(grid);
        let reach = grid.per_axis(|axis| half[axis] + 1.5);
        let wanted = [(from.min(to) - reach).floor(), (from.max(to) + reach).ceil()];
        let [first, last] = wanted.map(|end| DVec3::select(grid.periodic_axes(), end, end.clamp(DVec3::ZERO, cells)));
        if from == to || (0..grid.axes).any(|axis| first[axis] == last[axis]) {
            return;
        }
        let extent = last - first + 1.0;
        let own = Move {
            first: DVec3::select(grid.periodic_axes(), first.rem_euclid(cells), first).as_ivec3().extend(0),
            extent: extent.as_ivec3().extend(0),
            cell: [from, to].map(|place| (place.floor() - first).as_ivec3().extend(0)),
            within: [from, to].map(|place| place.fract_gl().as_vec3().extend(0.0)),
            half_widths: half.as_vec3().extend(0.0),
            density: (charge.amount * grid.spacing() / grid.spacing().element_product()).as_vec3().extend(0.0),
        };
        let groups = spread((extent.min(cells).element_product() as u64).div_ceil(64));
        let tables = stepper.with_tables(&[]);
        encoder.dispatch_on(&self.0, bytemuck::bytes_of(&own), &[("e", &stepper.fields[0])], &tables, groups);
    }
}
