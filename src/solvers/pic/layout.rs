//! How particles and fields lie in GPU memory, and the sizes that the shaders share.

use glam::{DVec2, IVec2, UVec2, Vec2, Vec3, Vec4};

use super::schema::laser;
use crate::gpu::Shader;
use crate::gpu::layout::gpu_struct;
use crate::ops::Lattice;
use crate::scene::{Boundary, Grid};

/// On one axis. It leaves a position 16 bits within its cell.
pub const MOST_CELLS: u32 = 1 << 16;
/// The invocations in a workgroup that takes particles, and in one that takes nodes.
pub const PARTICLE_GROUP: u32 = 256;
pub const CELL_GROUP: u32 = 64;
/// The cells in a bin, on a line.
const LINE_TILE: u32 = 32;
/// A particle deposits at most 2 to this power on one cell.
pub const DEPOSIT_BITS: u32 = 18;
/// The most particles for a workgroup: so few that its i32 sums cannot overflow.
pub const LONGEST_CHUNK: u32 = (1 << (31 - DEPOSIT_BITS)) - PARTICLE_GROUP;
/// Moves of under 2 to this power units of charge are faint.
pub const FAINT_BITS: u32 = 8;
/// In each account of `shaders/pic/traffic.wgsl`, and the accounts.
pub const TRAFFIC_BINS: u32 = 64;
pub const TRAFFIC_ACCOUNTS: [&str; 3] = ["LEFT", "ENTERED", "TURNED_AWAY"];
/// The x of a slot that holds no particle.
pub const ABSENT: u32 = u32::MAX;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Particle {
    /// See [`FixedPoint`].
    pub position: UVec2,
    /// u = γv, half a step behind the position.
    pub momentum: Vec3,
}

impl Particle {
    pub const NONE: Self = Self { position: UVec2::new(ABSENT, 0), momentum: Vec3::ZERO };
}

gpu_struct! {
    /// The fields on one node, and half a cell past it. J is that of the last step.
    /// The fourth numbers are what rounding has dropped from Ex and from Ey, and the fixed charge density.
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
}

pub const COMPONENTS: [Component; 9] = [
    Component { name: "ex", label: "Electric field Ex", vector: 0, axis: 0 },
    Component { name: "ey", label: "Electric field Ey", vector: 0, axis: 1 },
    Component { name: "ez", label: "Electric field Ez", vector: 0, axis: 2 },
    Component { name: "bx", label: "Magnetic field Bx", vector: 1, axis: 0 },
    Component { name: "by", label: "Magnetic field By", vector: 1, axis: 1 },
    Component { name: "bz", label: "Magnetic field Bz", vector: 1, axis: 2 },
    Component { name: "jx", label: "Current Jx", vector: 2, axis: 0 },
    Component { name: "jy", label: "Current Jy", vector: 2, axis: 1 },
    Component { name: "jz", label: "Current Jz", vector: 2, axis: 2 },
];

impl Component {
    pub fn of<'a>(&self, cell: &'a mut Cell) -> &'a mut f32 {
        &mut bytemuck::cast_mut::<Cell, [Vec4; 3]>(cell)[self.vector][self.axis]
    }

    /// E and J sit on the edges of the Yee cell, and B on its faces.
    pub fn lattice(&self, grid: &Grid) -> Lattice {
        Lattice::on(grid, [0, 1, 2].map(|axis| (axis == self.axis) != (self.vector == 1)))
    }

    /// Where each value of its lattice lies among the grid's cells.
    pub fn indices(&self, grid: &Grid) -> impl Iterator<Item = usize> + use<> {
        let (counts, width) = (self.lattice(grid).counts, grid.nodes().x);
        (0..counts.y).flat_map(move |y| (0..counts.x).map(move |x| (y * width + x) as usize))
    }
}

gpu_struct! {
    /// What a shader knows of one species.
    pub struct Population {
        background_b: Vec4,
        cells: IVec2,
        tiles: UVec2,
        spacing: Vec2,
        // How far light goes in a step, in units of position.
        light_travel: Vec2,
        index: i32,
        count: u32,
        // Particles for each workgroup, and workgroups.
        chunk: u32,
        chunks: u32,
        offset_bits: u32,
        charge_bits: u32,
        // The smallest change of position, and of a particle's share of charge.
        cells_per_unit: f32,
        charge_unit: f32,
        // q dt / 2m.
        kick: f32,
        // The number density that one particle gives a cell.
        weight: f32,
        // Within ±½, and evenly spread over the steps.
        dither: f32,
        padding: u32,
    }
}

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
    /// A workgroup's particles, and the node in its window's first slot.
    pub struct Chunk {
        origin: IVec2,
        first: u32,
        end: u32,
    }
}

gpu_struct! {
    pub struct Mesh {
        // For each laser, the complex Ey and Ez on its axis.
        waves: [Vec4; laser::MOST],
        // 1 / radius², the phase's curvature, the x of its nodes, and the y of its axis.
        beams: [Vec4; laser::MOST],
        // What one count of a tally stands for: in Jx, Jy, Jz and ρ.
        tally_units: Vec4,
        background_current: Vec4,
        background_b: Vec4,
        cells: IVec2,
        spacing: Vec2,
        courant: Vec2,
        zero: UVec2,
        // The weight of either neighbour in this pass of the filter.
        filter_side: f32,
        // The charge density that the rounding of positions can hide.
        charge_rounding: f32,
        time_step: f32,
        // The nodes at each end of x whose fixed charge a move of the box has left to be found.
        unsettled: i32,
    }
}

/// A position is a u32 an axis, from the box's low corner: the cell in its high bits, the offset in its low ones.
#[derive(Clone, Copy)]
pub struct FixedPoint {
    cells: UVec2,
    nodes: UVec2,
    pub offset_bits: u32,
    /// The offset's leading bits, by which a particle's charge is shared between nodes.
    pub charge_bits: u32,
}

impl FixedPoint {
    /// If `sparse`, no position is [`ABSENT`].
    pub fn new(grid: &Grid, sparse: bool) -> Self {
        let cells = grid.cells.truncate();
        // An offset of more than 24 bits would not fit an f32.
        let offset_bits = (cells.max_element() - u32::from(!sparse)).leading_zeros().min(24);
        Self { cells, nodes: grid.nodes().truncate(), offset_bits, charge_bits: offset_bits.min(DEPOSIT_BITS) }
    }

    pub fn units_per_cell(self) -> f64 {
        f64::from(1u32 << self.offset_bits)
    }

    pub fn charge_unit(self) -> f64 {
        1.0 / f64::from(1u32 << self.charge_bits)
    }

    /// A place in cells, wrapped into the box or mirrored in its walls.
    fn inside(self, place: DVec2) -> DVec2 {
        DVec2::from([0, 1].map(|axis| {
            let (cells, is_periodic) = (f64::from(self.cells[axis]), self.nodes[axis] == self.cells[axis]);
            match place[axis] {
                place if (0.0..cells).contains(&place) => place,
                place if is_periodic => place.rem_euclid(cells),
                place => cells - (place.rem_euclid(2.0 * cells) - cells).abs(),
            }
        }))
    }

    /// The position nearest to a place in cells.
    pub fn position(self, place: DVec2) -> UVec2 {
        let last = (self.cells.as_u64vec2() << self.offset_bits) - 1;
        (self.inside(place) * self.units_per_cell() + 0.5).as_u64vec2().min(last).as_uvec2()
    }

    /// The nodes around a place in cells, and their bilinear shares of a particle there.
    pub fn shares(self, place: DVec2) -> [(usize, f64); 4] {
        let place = self.inside(place);
        [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| {
            let node = (place.as_uvec2() + corner) % self.nodes;
            let share = (1.0 - corner.as_dvec2() - place.fract()).abs().element_product();
            ((node.y * self.nodes.x + node.x) as usize, share)
        })
    }

    pub fn place(self, position: UVec2) -> DVec2 {
        position.as_dvec2() / self.units_per_cell()
    }

    pub fn contains(self, position: UVec2) -> bool {
        (position >> self.offset_bits).cmplt(self.cells).all()
    }

    /// Adds a particle to the nodes around it, as `shaders/pic/weigh.wgsl` does.
    pub fn weigh(self, position: UVec2, tallies: &mut [i64]) {
        let (cell, whole) = (position >> self.offset_bits, 1 << self.charge_bits);
        let [x, y] = position.to_array().map(|units| i64::from(units >> (self.offset_bits - self.charge_bits)) % whole);
        let corner = (((x * y) >> 9) + (whole >> 10)) >> (self.charge_bits - 9);
        let next = UVec2::select((cell + 1).cmpeq(self.nodes), UVec2::ZERO, cell + 1);
        let mut add = |x: u32, y: u32, share: i64| tallies[(y * self.nodes.x + x) as usize] += share;
        add(cell.x, cell.y, whole - x - y + corner);
        add(next.x, cell.y, x - corner);
        add(cell.x, next.y, y - corner);
        add(next.x, next.y, corner);
    }
}

/// How particles are shared among workgroups.
#[derive(Clone, Copy)]
pub struct Tiling {
    /// The cells along each axis of a bin, and of what a workgroup holds in its own memory.
    pub tile: u32,
    pub window: u32,
    pub is_binned: bool,
    /// Of the tallies. If all workgroups add to the same cells, they would queue for a single copy.
    pub copies: u32,
}

impl Tiling {
    pub fn of(grid: &Grid) -> Self {
        // A plane's window, of six fields and three sums, just fits 16 KiB.
        let (tile, window) = if grid.axes == 2 { (8, 21) } else { (LINE_TILE, PARTICLE_GROUP) };
        // A line that fits one window, with the three cells that particles reach past its ends, is never binned.
        let is_binned = grid.axes == 2 || grid.cells.x + 3 > window;
        Self { tile, window, is_binned, copies: if is_binned { 1 } else { 2 } }
    }
}

/// The id of the particle that starts in a slot of the buffer. Neighbouring slots take different cells of one tile,
/// so that invocations running side by side seldom add to the same sum.
pub fn id_in_slot(slot: u32, cells: u32, per_cell: u32) -> u32 {
    let first_cell = slot / per_cell / LINE_TILE * LINE_TILE;
    let (width, within) = (LINE_TILE.min(cells - first_cell), slot - first_cell * per_cell);
    let row = within / width;
    // Rows start at scattered cells, so that a picture of every so-manyth slot shows no stripes.
    let turn = row.wrapping_mul(0x9e37_79b9) >> 16;
    (first_cell + (within + turn) % width) * per_cell + row
}

/// One of `shaders/pic` that reads only the grid's cells.
pub fn cell_shader(file: &'static str) -> Shader {
    Shader::new(file).structure::<Cell>()
}

/// One of `shaders/pic`, for this kind of grid. If `sparse`, slots may be empty.
pub fn shader(file: &'static str, grid: &Grid, sparse: bool) -> Shader {
    let shader =
        cell_shader(file).structure::<Population>().structure::<Chunk>().structure::<Mesh>().structure::<Scale>();
    let accounts = TRAFFIC_ACCOUNTS.into_iter().enumerate();
    let shader = accounts.fold(shader, |shader, (index, name)| shader.constant(name, index));
    let is_open = grid.has_edge(Boundary::Open);
    let (tiling, is_plane) = (Tiling::of(grid), grid.axes == 2);
    let edges =
        |end: usize, word: Boundary| format!("vec2({}, {})", grid.edges[0][end] == word, grid.edges[1][end] == word);
    let sizes = [
        ("WINDOW", tiling.window),
        ("SLOTS", tiling.window.pow(grid.axes as u32)),
        ("TILE", tiling.tile),
        ("COPIES", tiling.copies),
        ("PARTICLE_GROUP", PARTICLE_GROUP),
        ("CELL_GROUP", CELL_GROUP),
        ("DEPOSIT_BITS", DEPOSIT_BITS),
        ("FAINT_BITS", FAINT_BITS),
        ("TRAFFIC_BINS", TRAFFIC_BINS),
        ("ABSENT", ABSENT),
    ];
    (sizes.into_iter().fold(shader, |shader, (name, value)| shader.constant(name, value)))
        .flag("SPARSE", sparse)
        .flag("WALLS", grid.nodes() != grid.cells)
        .flag("OPEN", is_open)
        .constant("OPEN", is_open)
        .flag("PLANE", is_plane)
        .constant("PLANE", is_plane)
        .constant("BINNED", tiling.is_binned)
        .constant("PERIODIC", edges(0, Boundary::Periodic))
        .constant("OPEN_LOW", edges(0, Boundary::Open))
        .constant("OPEN_HIGH", edges(1, Boundary::Open))
}
