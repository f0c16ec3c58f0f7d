//! How depositing particles are shared among workgroups, and what their shaders need for that.

use glam::{IVec2, UVec2, Vec4};

use super::domain::{Domain, PARTICLE_GROUP};
use super::position::{DEPOSIT_BITS, FAINT_BITS};
use crate::gpu::Shader;
use crate::gpu::layout::gpu_struct;
use crate::physics::maxwell::nodal;
use crate::physics::sampling::GOLDEN_SECTION;
use crate::scene::Grid;

/// The cells in a bin, on a line.
const LINE_TILE: u32 = 32;
/// The most particles for a workgroup: so few that its i32 sums cannot overflow.
pub const LONGEST_CHUNK: u32 = (1 << (31 - DEPOSIT_BITS)) - PARTICLE_GROUP;
/// In each account of `particles/traffic.wgsl`, and the accounts.
pub const TRAFFIC_BINS: u32 = 64;
const TRAFFIC_ACCOUNTS: [&str; 3] = ["LEFT", "ENTERED", "TURNED_AWAY"];
pub const TRAFFIC_WORDS: usize = 2 * TRAFFIC_ACCOUNTS.len() * TRAFFIC_BINS as usize;

gpu_struct! {
    /// What one species' tallies stand for.
    pub struct Scale {
        // By which each component of the last step's current was magnified.
        gains: Vec4,
        // The charge density, and the squared plasma frequency, that one particle gives a cell.
        charge: f32,
        stiffness: f32,
        padding: UVec2,
    }
}

gpu_struct! {
    /// A workgroup's particles, and the node in its patch's first slot.
    pub struct Chunk {
        origin: IVec2,
        first: u32,
        end: u32,
    }
}

#[derive(Clone, Copy)]
pub struct Tiling {
    /// The cells along each axis of a bin, and of what a workgroup holds in its own memory.
    pub tile: u32,
    pub patch: u32,
    pub is_binned: bool,
    /// Of the tallies. If all workgroups add to the same cells, they would queue for a single copy.
    pub copies: u32,
}

impl Tiling {
    pub fn of(grid: &Grid) -> Self {
        // A plane's patch, of six fields and three sums, just fits 16 KiB.
        let (tile, patch) = if grid.axes == 2 { (8, 21) } else { (LINE_TILE, PARTICLE_GROUP) };
        // A line that fits one patch, with the three cells that particles reach past its ends, is never binned.
        let is_binned = grid.axes == 2 || grid.cells.x + 3 > patch;
        Self { tile, patch, is_binned, copies: if is_binned { 1 } else { 2 } }
    }
}

/// The id of the particle that starts in a slot of the buffer. Neighbouring slots take different cells of one tile,
/// so that invocations running side by side seldom add to the same sum.
pub fn id_in_slot(slot: u32, cells: u32, per_cell: u32) -> u32 {
    let first_cell = slot / per_cell / LINE_TILE * LINE_TILE;
    let width = LINE_TILE.min(cells - first_cell);
    let within = slot - first_cell * per_cell;
    let row = within / width;
    // Rows start at scattered cells, so that a picture of every so-manyth slot shows no stripes.
    let turn = row.wrapping_mul(GOLDEN_SECTION) >> 16;
    (first_cell + (within + turn) % width) * per_cell + row
}

/// A shader for particles that deposit on the nodal grid.
pub fn shader(file: &'static str, domain: &Domain) -> Shader {
    let tiling = Tiling::of(&domain.grid);
    let shader = nodal::declare(domain.declare(Shader::new(file)), &domain.grid);
    let shader = shader.structure::<Chunk>().structure::<Scale>().constant("BINNED", tiling.is_binned);
    let sizes = [
        ("PATCH", tiling.patch),
        ("SLOTS", tiling.patch.pow(domain.grid.axes as u32)),
        ("TILE", tiling.tile),
        ("COPIES", tiling.copies),
        ("DEPOSIT_BITS", DEPOSIT_BITS),
        ("FAINT_BITS", FAINT_BITS),
        ("TRAFFIC_BINS", TRAFFIC_BINS),
    ];
    let constants = sizes.into_iter().chain(TRAFFIC_ACCOUNTS.into_iter().zip(0..));
    constants.fold(shader, |shader, (name, value)| shader.constant(name, value))
}
