//! How particles and fields lie in GPU memory, and the sizes that the shaders share.

use glam::{Vec3, Vec4};

use crate::gpu::Shader;
use crate::gpu::layout::gpu_struct;
use crate::ops::Lattice;
use crate::scene::Grid;

/// Leaves a position 16 bits within its cell.
pub const MOST_CELLS: u32 = 1 << 16;
/// The cells that a workgroup holds in its own memory, and its invocations.
pub const WINDOW: u32 = 256;
/// The cells in a bin.
pub const TILE: u32 = 32;
pub const CELL_GROUP: u32 = 64;
/// A particle deposits at most 2 to this power on one cell.
const DEPOSIT_BITS: u32 = 18;
/// The most particles for a workgroup: so few that its i32 sums cannot overflow.
pub const LONGEST_CHUNK: u32 = 1 << (30 - DEPOSIT_BITS);

#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Particle {
    /// See [`FixedPoint`].
    pub position: u32,
    /// u = γv, half a step behind the position.
    pub momentum: Vec3,
}

gpu_struct! {
    /// The fields on one node, and in the middle of the cell to its right. J is that of the last step.
    #[derive(Default)]
    pub struct Cell {
        e: Vec4,
        b: Vec4,
        j: Vec4,
    }
}

/// One number of a [`Cell`].
pub struct Component {
    pub name: &'static str,
    pub label: &'static str,
    /// 0 for E, 1 for B and 2 for J.
    pub vector: usize,
    pub axis: usize,
    /// Whether it sits in the cell's middle.
    pub staggered: bool,
}

pub const COMPONENTS: [Component; 9] = [
    Component { name: "ex", label: "Electric field Ex", vector: 0, axis: 0, staggered: true },
    Component { name: "ey", label: "Electric field Ey", vector: 0, axis: 1, staggered: false },
    Component { name: "ez", label: "Electric field Ez", vector: 0, axis: 2, staggered: false },
    Component { name: "bx", label: "Magnetic field Bx", vector: 1, axis: 0, staggered: false },
    Component { name: "by", label: "Magnetic field By", vector: 1, axis: 1, staggered: true },
    Component { name: "bz", label: "Magnetic field Bz", vector: 1, axis: 2, staggered: true },
    Component { name: "jx", label: "Current Jx", vector: 2, axis: 0, staggered: true },
    Component { name: "jy", label: "Current Jy", vector: 2, axis: 1, staggered: false },
    Component { name: "jz", label: "Current Jz", vector: 2, axis: 2, staggered: false },
];

impl Component {
    pub fn of<'a>(&self, cell: &'a mut Cell) -> &'a mut f32 {
        &mut bytemuck::cast_mut::<Cell, [Vec4; 3]>(cell)[self.vector][self.axis]
    }

    pub fn lattice(&self, grid: &Grid) -> Lattice {
        Lattice::on(grid, [self.staggered, false, false])
    }
}

gpu_struct! {
    /// What a shader knows of one species.
    pub struct Population {
        background_b: Vec4,
        index: i32,
        count: u32,
        // Particles for each workgroup.
        chunk: u32,
        cells: i32,
        offset_bits: u32,
        charge_bits: u32,
        // The smallest change of position.
        cells_per_unit: f32,
        spacing: f32,
        // q dt / 2m.
        kick: f32,
        // How far light goes in a step, in units of position.
        light_travel: f32,
        padding: glam::UVec2,
    }
}

gpu_struct! {
    pub struct Mesh {
        cells: u32,
        species: u32,
        spacing: f32,
        time_step: f32,
        courant: f32,
        // The share of a particle that one count of a tally of charge stands for.
        charge_unit: f32,
    }
}

/// A position is a u32 that counts from the box's left end: the cell in its high bits, the offset in its low ones.
#[derive(Clone, Copy)]
pub struct FixedPoint {
    cells: u32,
    pub offset_bits: u32,
    /// The offset's leading bits, by which a particle's charge is shared between two nodes.
    pub charge_bits: u32,
}

impl FixedPoint {
    pub fn new(cells: u32) -> Self {
        // An offset of more than 24 bits would not fit an f32.
        let offset_bits = (cells - 1).leading_zeros().min(24);
        Self { cells, offset_bits, charge_bits: offset_bits.min(DEPOSIT_BITS) }
    }

    pub fn units_per_cell(self) -> f64 {
        f64::from(1u32 << self.offset_bits)
    }

    pub fn charge_unit(self) -> f64 {
        1.0 / f64::from(1u32 << self.charge_bits)
    }

    /// The position nearest to a place in cells, wrapped into the box.
    pub fn position(self, place: f64) -> u32 {
        let cells = f64::from(self.cells);
        let inside = if (0.0..cells).contains(&place) { place } else { place.rem_euclid(cells) };
        let units = (inside * self.units_per_cell() + 0.5) as u64;
        if units >> self.offset_bits < self.cells.into() { units as u32 } else { 0 }
    }

    pub fn place(self, position: u32) -> f64 {
        f64::from(position) / self.units_per_cell()
    }

    pub fn contains(self, position: u32) -> bool {
        position >> self.offset_bits < self.cells
    }

    /// Adds a particle to the nodes on either side of it, as `shaders/pic/weigh.wgsl` does.
    pub fn weigh(self, position: u32, tallies: &mut [u64]) {
        let cell = (position >> self.offset_bits) as usize;
        let right = u64::from(position >> (self.offset_bits - self.charge_bits)) & ((1 << self.charge_bits) - 1);
        tallies[cell] += (1 << self.charge_bits) - right;
        tallies[if cell + 1 == tallies.len() { 0 } else { cell + 1 }] += right;
    }
}

/// A grid that fits one window, with the three cells that particles reach past its ends, is never binned.
pub fn is_binned(cells: u32) -> bool {
    cells + 3 > WINDOW
}

/// On a grid that is not binned all workgroups add to the same cells, and would queue for a single copy of the tallies.
pub fn tally_copies(cells: u32) -> u32 {
    if is_binned(cells) { 1 } else { 2 }
}

/// The id of the particle that starts in a slot of the buffer. Neighbouring slots take different cells of one tile,
/// so that invocations running side by side seldom add to the same sum.
pub fn id_in_slot(slot: u32, cells: u32, per_cell: u32) -> u32 {
    let first_cell = slot / per_cell / TILE * TILE;
    let (width, within) = (TILE.min(cells - first_cell), slot - first_cell * per_cell);
    let row = within / width;
    // Rows start at scattered cells, so that a picture of every so-manyth slot shows no stripes.
    let turn = row.wrapping_mul(0x9e37_79b9) >> 16;
    (first_cell + (within + turn) % width) * per_cell + row
}

/// One of `shaders/pic`, with the declarations that they share.
pub fn shader(file: &'static str) -> Shader {
    let shader = Shader::new(file).structure::<Cell>().structure::<Population>().structure::<Mesh>();
    let sizes = [("WINDOW", WINDOW), ("TILE", TILE), ("CELL_GROUP", CELL_GROUP), ("DEPOSIT_BITS", DEPOSIT_BITS)];
    sizes.into_iter().fold(shader, |shader, (name, value)| shader.constant(name, value))
}
