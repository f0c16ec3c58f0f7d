//! A particle, and its position in fixed point, which is as precise everywhere and lets charge be conserved exactly.

use glam::{DVec2, DVec3, UVec2, UVec3, Vec3};

use crate::scene::Grid;

/// On one axis. It leaves a position 16 bits within its cell.
pub const MOST_CELLS: u32 = 1 << 16;
/// A particle deposits at most 2 to this power on one cell.
pub const DEPOSIT_BITS: u32 = 18;
/// Moves of under 2 to this power units of charge are faint.
pub const FAINT_BITS: u32 = 8;
/// The x of a slot that holds no particle.
pub const ABSENT: u32 = u32::MAX;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Particle {
    /// See [`FixedPoint`].
    pub position: UVec3,
    /// u = γv, half a step behind the position.
    pub momentum: Vec3,
}

impl Particle {
    pub const NONE: Self = Self { position: UVec3::new(ABSENT, 0, 0), momentum: Vec3::ZERO };

    /// From the words of the buffers that `particles/particle.wgsl` describes.
    pub fn in_slot(slot: usize, particles: &[u32], transverse: &[u32], axes: usize) -> Self {
        let mut position = [particles[4 * slot], 0, 0];
        position[1..axes].copy_from_slice(&transverse[(axes - 1) * slot..][..axes - 1]);
        Self { position: position.into(), momentum: Vec3::from_slice(bytemuck::cast_slice(&particles[4 * slot + 1..])) }
    }
}

/// A position is a u32 an axis, from the box's low corner: the cell in its high bits, the offset in its low ones.
#[derive(Clone, Copy)]
pub struct FixedPoint {
    cells: UVec3,
    nodes: UVec3,
    pub offset_bits: u32,
    /// The offset's leading bits, by which a particle's charge is shared between nodes.
    pub charge_bits: u32,
}

impl FixedPoint {
    /// If `sparse`, no position is [`ABSENT`].
    pub fn new(grid: &Grid, sparse: bool) -> Self {
        // An offset of more than 24 bits would not fit an f32.
        let offset_bits = (grid.cells.max_element() - u32::from(!sparse)).leading_zeros().min(24);
        Self { cells: grid.cells, nodes: grid.nodes(), offset_bits, charge_bits: offset_bits.min(DEPOSIT_BITS) }
    }

    pub fn units_per_cell(self) -> f64 {
        f64::from(1u32 << self.offset_bits)
    }

    pub fn charge_unit(self) -> f64 {
        1.0 / f64::from(1u32 << self.charge_bits)
    }

    /// A place in cells, wrapped into the box or mirrored in its walls.
    fn inside(self, place: DVec3) -> DVec3 {
        DVec3::from([0, 1, 2].map(|axis| {
            let cells = f64::from(self.cells[axis]);
            match place[axis] {
                place if (0.0..cells).contains(&place) => place,
                place if self.nodes[axis] == self.cells[axis] => place.rem_euclid(cells),
                place => cells - (place.rem_euclid(2.0 * cells) - cells).abs(),
            }
        }))
    }

    /// The position nearest to a place in cells.
    pub fn position(self, place: DVec3) -> UVec3 {
        let last = (self.cells.as_u64vec3() << self.offset_bits) - 1;
        (self.inside(place) * self.units_per_cell() + 0.5).as_u64vec3().min(last).as_uvec3()
    }

    /// Cloud-in-cell weighting: the nodes around a place in cells, and their bilinear shares of a particle there.
    pub fn shares(self, place: DVec2) -> [(usize, f64); 4] {
        let place = self.inside(place.extend(0.0)).truncate();
        [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| {
            let node = (place.as_uvec2() + corner) % self.nodes.truncate();
            let share = (1.0 - corner.as_dvec2() - place.fract()).abs().element_product();
            ((node.y * self.nodes.x + node.x) as usize, share)
        })
    }

    pub fn place(self, position: UVec3) -> DVec3 {
        position.as_dvec3() / self.units_per_cell()
    }

    pub fn contains(self, position: UVec3) -> bool {
        (position >> self.offset_bits).cmplt(self.cells).all()
    }

    /// Adds a particle to the nodes around it, as `particles/weigh.wgsl` does.
    pub fn weigh(self, position: UVec3, tallies: &mut [i64]) {
        let cell = position >> self.offset_bits;
        let whole = 1 << self.charge_bits;
        let [x, y, _] =
            position.to_array().map(|units| i64::from(units >> (self.offset_bits - self.charge_bits)) % whole);
        let corner = (((x * y) >> 9) + (whole >> 10)) >> (self.charge_bits - 9);
        let next = UVec3::select((cell + 1).cmpeq(self.nodes), UVec3::ZERO, cell + 1);
        let mut add = |x: u32, y: u32, share: i64| tallies[(y * self.nodes.x + x) as usize] += share;
        add(cell.x, cell.y, whole - x - y + corner);
        add(next.x, cell.y, x - corner);
        add(cell.x, next.y, y - corner);
        add(next.x, next.y, corner);
    }
}
