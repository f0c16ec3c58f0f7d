//! One move of a charge's cloud, as `maxwell/cloud.wgsl` takes it.

use glam::{DVec3, IVec4, Vec4};

use super::charge::Charge;
use crate::gpu::layout::gpu_struct;
use crate::gpu::spread;
use crate::scene::Grid;

gpu_struct! {
    pub struct Move {
        cells: IVec4,
        /// The first of the nodes that it reaches, and how many there are.
        first: IVec4,
        extent: IVec4,
        /// Before and after: the cell that holds its middle, counted from `first`, and the place within that cell.
        cell: [IVec4; 2],
        within: [Vec4; 2],
        half_widths: Vec4,
        /// The charge over the area of each face, and over the volume of a cell.
        density: Vec4,
    }
}

impl Move {
    /// With the workgroups of 64 that it needs. `None` if no charge moves within the box.
    pub fn new(grid: &Grid, charge: &Charge, places: [DVec3; 2]) -> Option<(Self, [u32; 3])> {
        let cells = grid.cells.as_dvec3();
        let [from, to] = places.map(|place| (place - grid.corner()) / grid.spacing());
        let half = charge.half_widths(grid);
        let reach = grid.per_axis(|axis| half[axis] + 1.5);
        let wanted = [(from.min(to) - reach).floor(), (from.max(to) + reach).ceil()];
        let [first, last] = wanted.map(|end| DVec3::select(grid.periodic_axes(), end, end.clamp(DVec3::ZERO, cells)));
        if from == to || (0..grid.axes).any(|axis| first[axis] == last[axis]) {
            return None;
        }
        let extent = last - first + 1.0;
        let own = Self {
            cells: grid.cells.as_ivec3().extend(0),
            first: DVec3::select(grid.periodic_axes(), first.rem_euclid(cells), first).as_ivec3().extend(0),
            extent: extent.as_ivec3().extend(0),
            cell: [from, to].map(|place| (place.floor() - first).as_ivec3().extend(0)),
            within: [from, to].map(|place| place.fract_gl().as_vec3().extend(0.0)),
            half_widths: half.as_vec3().extend(0.0),
            density: (charge.amount * grid.spacing().extend(1.0) / grid.spacing().element_product()).as_vec4(),
        };
        Some((own, spread((extent.min(grid.nodes().as_dvec3()).element_product() as u64).div_ceil(64))))
    }
}
