//! Where each value lives on the GPU.
//!
//! E and H have a buffer each: first the PML's auxiliary field ψ, kept only for the cells where it is not zero,
//! then a plane for each component, and in E's buffer a plane for each component of the plasma's current,
//! and of each pole's displacement and speed.
//! Planes have a margin all round, which stays zero at a wall and mirrors the far side of a periodic axis.

use glam::{DVec4, IVec3, IVec4, UVec3, Vec4};

use crate::gpu::layout::gpu_struct;
use crate::ops::Lattice;
use crate::physics::maxwell::pole::{MOST_POLES, Oscillator};
use crate::physics::maxwell::{Component, Mode, Model};
use crate::scene::Grid;

/// In 2D: the most steps that a dispatch can take across a periodic edge.
pub const PLANE_MARGIN: u32 = 8;
/// Materials and sources are stored for blocks of this many cells a side; along x that is one `vec4f`, a quad.
pub const BLOCK: u32 = 4;
/// The quads before the fields in a record of the tape.
pub const RECORD_HEAD: usize = 2;
/// Readers take differences at nodes one cell outside the box.
const READ_REACH: u32 = 2;

gpu_struct! {
    /// Positions are in stored cells, margin included. Offsets are in quads.
    pub struct Mesh {
        size: IVec4,
        margin: IVec4,
        cells: IVec4,
        /// Where the walls are; far outside on a periodic axis.
        low_wall: IVec4,
        high_wall: IVec4,
        /// The first node within the absorbing layers' inner faces, and the first past them.
        interior: [IVec4; 2],
        /// ψ covers the cells below `pml_end`, and those from `pml_end + pml_gap` on.
        pml_end: IVec4,
        pml_gap: IVec4,
        psi_offset: IVec4,
        /// Where each axis's absorption profile starts in the tables.
        profile_offset: IVec4,
        /// dt/Δ for each axis, then dt.
        courant: Vec4,
        spacing: Vec4,
        first_plane: i32,
        plane_quads: i32,
        first_pole_plane: i32,
        padding: i32,
        /// Each oscillator's `keep`, `drive` and ω₀², and whether it follows the light.
        poles: [Vec4; MOST_POLES],
    }
}

/// One stored array.
#[derive(Clone, Copy)]
pub struct Slab {
    /// In floats from the buffer's start.
    pub offset: usize,
    pub size: UVec3,
    /// The axis on which only the cells in the PML are kept.
    pml_axis: Option<usize>,
}

impl Slab {
    pub fn len(&self) -> usize {
        self.size.as_usizevec3().element_product()
    }
}

#[derive(Clone)]
pub struct Storage {
    pub size: UVec3,
    pub margin: UVec3,
    pml_end: UVec3,
    pml_gap: UVec3,
    mode: Mode,
    plasma: bool,
    poles: usize,
}

impl Storage {
    /// For `grid` in place of the model's own, so that other sizes can be tried.
    pub fn new(model: &Model, grid: &Grid) -> Self {
        // Rows start on a 32-byte boundary, the unit in which memory is written. The PML's edge falls between the cells
        // that one invocation steps together.
        let (margin, unit, together) = match grid.axes {
            2 => (UVec3::new(PLANE_MARGIN, PLANE_MARGIN, 0), UVec3::new(2 * BLOCK, BLOCK, 1), UVec3::splat(BLOCK)),
            _ => (
                UVec3::new(2 * BLOCK, READ_REACH, READ_REACH),
                UVec3::new(2 * BLOCK, BLOCK, BLOCK),
                UVec3::new(BLOCK, 1, 1),
            ),
        };
        let size = (grid.cells + 2 * margin + unit - 1) / unit * unit;
        let mut pml_end = UVec3::ZERO;
        let mut pml_gap = size;
        for (axis, [low, high]) in model.layers.into_iter().enumerate() {
            let unit = together[axis];
            pml_end[axis] = if low > 0 { (margin[axis] + low).next_multiple_of(unit).min(size[axis]) } else { 0 };
            let resumes = if high > 0 {
                (margin[axis] + grid.cells[axis]).saturating_sub(high) / unit * unit
            } else {
                size[axis]
            };
            pml_gap[axis] = resumes.saturating_sub(pml_end[axis]);
        }
        Self {
            size,
            margin,
            pml_end,
            pml_gap,
            mode: model.mode,
            plasma: model.features.plasma,
            poles: model.oscillators.len(),
        }
    }

    /// Each axis's layers keep one array for each component across it: one a field for one polarisation, and otherwise two.
    pub fn psi_per_axis(&self) -> usize {
        if self.mode == Mode::Full { 2 } else { 1 }
    }

    fn psi_size(&self, axis: usize) -> UVec3 {
        self.size - UVec3::AXES[axis] * self.pml_gap
    }

    fn psi_offset(&self, axis: usize) -> usize {
        (0..axis).map(|earlier| self.psi_per_axis() * self.psi_size(earlier).as_usizevec3().element_product()).sum()
    }

    pub fn psi(&self, axis: usize, slot: usize) -> Slab {
        let first = Slab { offset: self.psi_offset(axis), size: self.psi_size(axis), pml_axis: Some(axis) };
        Slab { offset: first.offset + slot * first.len(), ..first }
    }

    /// The ψ of a component's difference along `axis`.
    pub fn psi_of(&self, component: Component, axis: usize) -> Slab {
        self.psi(axis, usize::from(self.mode == Mode::Full && component.axis == (axis + 2) % 3))
    }

    pub fn plane(&self, index: usize) -> Slab {
        let first = Slab { offset: self.psi_offset(3), size: self.size, pml_axis: None };
        Slab { offset: first.offset + index * first.len(), ..first }
    }

    pub fn field(&self, component: Component) -> Slab {
        self.plane(self.mode.plane(component))
    }

    pub fn plasma_current(&self, component: Component) -> Slab {
        self.plane(self.mode.count(false) + self.mode.plane(component))
    }

    /// The planes of a pole's displacement start here, and those of its speed follow.
    pub fn pole_plane(&self, pole: usize) -> usize {
        self.mode.count(false) * (1 + usize::from(self.plasma) + 2 * pole)
    }

    pub fn pole(&self, pole: usize, is_speed: bool, component: Component) -> Slab {
        self.plane(self.pole_plane(pole) + usize::from(is_speed) * self.mode.count(false) + self.mode.plane(component))
    }

    pub fn planes(&self, magnetic: bool) -> usize {
        if magnetic { self.mode.count(true) } else { self.pole_plane(self.poles) }
    }

    pub fn floats(&self, magnetic: bool) -> usize {
        self.plane(self.planes(magnetic)).offset
    }

    /// The size of the larger buffer, safe from overflow.
    pub fn largest_buffer(&self) -> f64 {
        let floats = |size: UVec3| size.as_dvec3().element_product();
        let psi: f64 = (0..3).map(|axis| floats(self.psi_size(axis))).sum();
        4.0 * (psi * self.psi_per_axis() as f64 + floats(self.size) * self.planes(false).max(self.planes(true)) as f64)
    }

    /// The float that holds a slab's value for a node of the grid.
    pub fn index(&self, slab: &Slab, node: UVec3) -> usize {
        let mut cell = node + self.margin;
        if let Some(axis) = slab.pml_axis.filter(|&axis| cell[axis] >= self.pml_end[axis]) {
            cell[axis] -= self.pml_gap[axis];
        }
        slab.offset
            + (cell.z as usize * slab.size.y as usize + cell.y as usize) * slab.size.x as usize
            + cell.x as usize
    }

    /// The node that a cell of a slab holds, which lies outside the box for a cell of the margin.
    pub fn node_of(&self, slab: &Slab, mut cell: UVec3) -> IVec3 {
        if let Some(axis) = slab.pml_axis.filter(|&axis| cell[axis] >= self.pml_end[axis]) {
            cell[axis] += self.pml_gap[axis];
        }
        cell.as_ivec3() - self.margin.as_ivec3()
    }

    pub fn is_in_pml(&self, axis: usize, cell: u32) -> bool {
        cell < self.pml_end[axis] || cell >= self.pml_end[axis] + self.pml_gap[axis]
    }

    /// The number of the block that holds a stored cell.
    pub fn block_of(&self, cell: UVec3) -> usize {
        Lattice { counts: self.blocks(), ..Lattice::list(0) }.index(cell / BLOCK)
    }

    pub fn block_size(&self) -> UVec3 {
        UVec3::splat(BLOCK).min(self.size)
    }

    pub fn blocks(&self) -> UVec3 {
        self.size / self.block_size()
    }

    /// Four quads for every four cells of an axis: the PML's b and a, for E and then for H.
    pub fn profile_offset(&self, axis: usize) -> u32 {
        self.size.to_array()[..axis].iter().map(|cells| cells.next_multiple_of(BLOCK)).sum()
    }

    pub fn mesh(&self, model: &Model) -> Mesh {
        let grid = &model.grid;
        let wide = |vector: UVec3| vector.as_ivec3().extend(0);
        let [low, high] = model.interior_nodes();
        let wall = |at: UVec3| IVec3::select(grid.periodic_axes(), IVec3::splat(-100), at.as_ivec3()).extend(0);
        let coefficients = |oscillator: &Oscillator| {
            let [keep, drive] = oscillator.coefficients(model.time_step);
            DVec4::new(keep, drive, oscillator.resonance.powi(2), model.follows_light(oscillator).into()).as_vec4()
        };
        // In a static scene, H does not lag behind E.
        let lag = if model.is_static { 0.0 } else { model.time_step };
        Mesh {
            size: wide(self.size),
            margin: wide(self.margin),
            cells: wide(grid.cells),
            low_wall: wall(self.margin),
            high_wall: wall(self.margin + grid.cells),
            interior: [low, high + grid.nodes() - grid.cells].map(wide),
            pml_end: wide(self.pml_end),
            pml_gap: wide(self.pml_gap),
            psi_offset: wide([0, 1, 2].map(|axis| (self.psi_offset(axis) / 4) as u32).into()),
            profile_offset: wide([0, 1, 2].map(|axis| self.profile_offset(axis)).into()),
            courant: (lag / grid.spacing()).extend(model.time_step).as_vec4(),
            spacing: grid.spacing().extend(0.0).as_vec4(),
            first_plane: (self.plane(0).offset / 4) as i32,
            plane_quads: (self.plane(0).len() / 4) as i32,
            first_pole_plane: self.pole_plane(0) as i32,
            padding: 0,
            poles: std::array::from_fn(|pole| model.oscillators.get(pole).map_or(Vec4::ZERO, coefficients)),
        }
    }
}
