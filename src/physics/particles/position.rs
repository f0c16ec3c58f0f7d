//! A particle, and its position in fixed point, which is as precise everywhere and lets charge be conserved exactly.

use glam::{DVec3, I64Vec3, IVec3, UVec3, Vec3};
use itertools::iproduct;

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
    axes: usize,
    pub offset_bits: u32,
    /// The offset's leading bits, by which a particle's charge is shared between nodes.
    pub charge_bits: u32,
}

impl FixedPoint {
    /// If `sparse`, no position is [`ABSENT`].
    pub fn new(grid: &Grid, sparse: bool) -> Self {
        // An offset of more than 24 bits would not fit an f32.
        let offset_bits = (grid.cells.max_element() - u32::from(!sparse)).leading_zeros().min(24);
        Self {
            cells: grid.cells,
            nodes: grid.nodes(),
            axes: grid.axes,
            offset_bits,
            charge_bits: offset_bits.min(DEPOSIT_BITS),
        }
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

    /// That of a node, wrapped into the box or held at its walls.
    fn index(self, node: IVec3) -> usize {
        let counts = self.nodes.as_ivec3();
        let along = |axis: usize| match node[axis] {
            own if (0..counts[axis]).contains(&own) => own as usize,
            own if self.nodes[axis] == self.cells[axis] => own.rem_euclid(counts[axis]) as usize,
            own => own.clamp(0, counts[axis] - 1) as usize,
        };
        (along(2) * counts.y as usize + along(1)) * counts.x as usize + along(0)
    }

    /// Cloud-in-cell weighting: the nodes around a place in cells, and their shares of a particle there.
    pub fn shares(self, place: DVec3) -> impl Iterator<Item = (usize, f64)> {
        let place = self.inside(place);
        (0..1 << self.axes).map(move |bits| {
            let corner = IVec3::splat(bits) >> IVec3::new(0, 1, 2) & IVec3::ONE;
            (self.index(place.as_ivec3() + corner), (1.0 - corner.as_dvec3() - place.fract()).abs().element_product())
        })
    }

    pub fn place(self, position: UVec3) -> DVec3 {
        position.as_dvec3() / self.units_per_cell()
    }

    pub fn contains(self, position: UVec3) -> bool {
        (position >> self.offset_bits).cmplt(self.cells).all()
    }

    /// Adds a particle to the nodes around it, as `particles/weigh.wgsl` does.
    pub fn weigh(self, position: UVec3, is_quadratic: bool, tallies: &mut [i64]) {
        let whole = 1 << self.charge_bits;
        let product = |a: i64, b: i64| (((a * b) >> 9) + (whole >> 10)) >> (self.charge_bits - 9);
        let used = I64Vec3::new(1, (self.axes > 1).into(), (self.axes > 2).into());
        let shifted = (position >> (self.offset_bits - self.charge_bits)).as_i64vec3()
            + used * if is_quadratic { whole / 2 } else { 0 };
        let first = ((shifted >> self.charge_bits) - used * i64::from(is_quadratic)).as_ivec3();
        // Along each axis, the share that lies from each node on.
        let [x, y, z] = [0, 1, 2].map(|axis| match shifted[axis] & (whole - 1) {
            past if is_quadratic && axis < self.axes => {
                [whole, whole - product(whole - past, whole - past) / 2, product(past, past) / 2, 0]
            }
            past => [whole, past, 0, 0],
        });
        let counts = (1 + used * (1 + i64::from(is_quadratic))).to_array().map(|count| count as usize);
        for (i, j) in iproduct!(0..counts[0], 0..counts[1]) {
            let [a, b, c, d] = [(i, j), (i + 1, j), (i, j + 1), (i + 1, j + 1)].map(|(i, j)| product(x[i], y[j]));
            let beyond = |k: usize| product(a, z[k]) - product(b, z[k]) - product(c, z[k]) + product(d, z[k]);
            let mut left = a - b - c + d;
            for k in 0..counts[2] {
                let next = if k + 1 < counts[2] { beyond(k + 1) } else { 0 };
                tallies[self.index(first + IVec3::new(i as i32, j as i32, k as i32))] += left - next;
                left = next;
            }
        }
    }
}
