//! How depositing particles are shared among workgroups, and what their shaders need for that.

use glam::{IVec4, UVec2, Vec4};

use super::domain::{Domain, PARTICLE_GROUP};
use super::position::{DEPOSIT_BITS, FAINT_BITS};
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Limits, Shader};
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
        origin: IVec4,
        first: u32,
        end: u32,
        padding: UVec2,
    }
}

/// Whether it is never binned, since it fits one patch with the cells that particles reach past its ends.
fn is_short_line(grid: &Grid, reach: u32) -> bool {
    grid.axes == 1 && grid.cells.x + 2 * reach < PARTICLE_GROUP
}

/// Of the tallies. If all workgroups add to the same cells, they would queue for a single copy.
pub fn copies(grid: &Grid) -> u32 {
    1 + u32::from(is_short_line(grid, 1))
}

#[derive(Clone, Copy)]
pub struct Tiling {
    /// The cells along each axis of a bin, and of what a workgroup holds in its own memory.
    pub tile: u32,
    pub patch: u32,
    /// How many slots back from its own a particle reaches. It reaches one more on.
    reach: u32,
    pub is_binned: bool,
}

impl Tiling {
    pub fn of(grid: &Grid, is_quadratic: bool, limits: &Limits) -> Self {
        let reach = 1 + u32::from(is_quadratic);
        // A slot has three sums, and with a linear shape six fields.
        let slots = limits.max_compute_workgroup_storage_size / if is_quadratic { 12 } else { 36 };
        let (tile, patch) = match grid.axes {
            1 => (LINE_TILE, PARTICLE_GROUP),
            2 => (8, 21),
            _ if slots >= 11 * 11 * 11 => (8 - 2 * reach, 11),
            _ if slots >= 9 * 9 * 9 => (4, 9),
            _ => (3, 7),
        };
        Self { tile, patch, reach, is_binned: !is_short_line(grid, reach) }
    }

    /// About how many cells a particle may go from its tile before it leaves the patch.
    pub fn margin(self, grid: &Grid) -> f64 {
        if grid.axes == 1 { 96.0 } else { 0.5 * f64::from(self.patch - self.tile - 2 * self.reach - 1) }
    }

    pub fn declare(self, shader: Shader, grid: &Grid) -> Shader {
        let sizes = [
            ("PATCH", self.patch),
            ("SLOTS", self.patch.pow(grid.axes as u32)),
            ("TILE", self.tile),
            ("REACH", self.reach),
        ];
        sizes
            .into_iter()
            .fold(shader.constant("BINNED", self.is_binned), |shader, (name, size)| shader.constant(name, size))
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
    let shader = nodal::declare(domain.declare(Shader::new(file)), &domain.grid);
    let shader = shader.structure::<Chunk>().structure::<Scale>();
    let sizes = [
        ("COPIES", copies(&domain.grid)),
        ("DEPOSIT_BITS", DEPOSIT_BITS),
        ("FAINT_BITS", FAINT_BITS),
        ("TRAFFIC_BINS", TRAFFIC_BINS),
    ];
    let constants = sizes.into_iter().chain(TRAFFIC_ACCOUNTS.into_iter().zip(0..));
    constants.fold(shader, |shader, (name, value)| shader.constant(name, value))
}
