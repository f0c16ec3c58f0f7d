//! How the fields lie in GPU memory, and what their shaders share.

use glam::{IVec2, UVec2, UVec3, Vec2, Vec4};

use crate::gpu::Shader;
use crate::gpu::layout::gpu_struct;
use crate::physics::maxwell::keys::laser;
use crate::physics::maxwell::{Component, VectorField, declare_grid};
use crate::scene::{Boundary, Grid};

/// The invocations in a workgroup that takes nodes.
pub const CELL_GROUP: u32 = 64;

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

gpu_struct! {
    #[derive(Default)]
    pub struct Mesh {
        // For each laser, the complex Ey and Ez on its axis.
        waves: [Vec4; laser::MOST],
        // Their shapes.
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

/// One number of a [`Cell`].
pub struct Quantity {
    pub name: &'static str,
    pub label: &'static str,
    pub vector: VectorField,
    pub axis: usize,
}

pub const QUANTITIES: [Quantity; 9] = [
    Quantity { name: "ex", label: "Electric field $E_x$", vector: VectorField::E, axis: 0 },
    Quantity { name: "ey", label: "Electric field $E_y$", vector: VectorField::E, axis: 1 },
    Quantity { name: "ez", label: "Electric field $E_z$", vector: VectorField::E, axis: 2 },
    Quantity { name: "bx", label: "Magnetic field $B_x$", vector: VectorField::B, axis: 0 },
    Quantity { name: "by", label: "Magnetic field $B_y$", vector: VectorField::B, axis: 1 },
    Quantity { name: "bz", label: "Magnetic field $B_z$", vector: VectorField::B, axis: 2 },
    Quantity { name: "jx", label: "Current $J_x$", vector: VectorField::J, axis: 0 },
    Quantity { name: "jy", label: "Current $J_y$", vector: VectorField::J, axis: 1 },
    Quantity { name: "jz", label: "Current $J_z$", vector: VectorField::J, axis: 2 },
];

impl Quantity {
    pub fn of<'a>(&self, cell: &'a mut Cell) -> &'a mut f32 {
        &mut bytemuck::cast_mut::<Cell, [Vec4; 3]>(cell)[self.vector as usize][self.axis]
    }

    /// Its place on the Yee cell, where J goes with E.
    pub fn component(&self) -> Component {
        Component { magnetic: self.vector == VectorField::B, axis: self.axis }
    }

    /// Where each value of its lattice lies among the grid's cells.
    pub fn indices(&self, grid: &Grid) -> impl Iterator<Item = usize> + use<> {
        let counts = self.component().lattice(grid).counts;
        let width = grid.nodes().x;
        (0..counts.y).flat_map(move |y| (0..counts.x).map(move |x| (y * width + x) as usize))
    }

    /// Whether this is a component of E along a conducting wall.
    pub fn is_shorted(&self, grid: &Grid, node: UVec3) -> bool {
        let is_conductor = |axis: usize, end: usize| grid.edges[axis][end] != Boundary::Open && !grid.is_periodic(axis);
        let wall = |axis: usize, end: usize| is_conductor(axis, end) && node[axis] == end as u32 * grid.cells[axis];
        self.vector == VectorField::E && (0..2).any(|axis| axis != self.axis && (wall(axis, 0) || wall(axis, 1)))
    }
}

/// Adds what `maxwell/nodal/nodes.wgsl` needs, for this kind of grid.
pub fn declare(shader: Shader, grid: &Grid) -> Shader {
    let is_open = |end: usize| [0, 1].map(|axis| grid.edges[axis][end] == Boundary::Open);
    (declare_grid(shader, grid).structure::<Cell>().structure::<Mesh>())
        .constant("CELL_GROUP", CELL_GROUP)
        .flag("WALLS", grid.nodes() != grid.cells)
        .flag("OPEN", grid.has_edge(Boundary::Open))
        .flag("PLANE", grid.axes == 2)
        .constant("PLANE", grid.axes == 2)
        .mask("OPEN_LOW", is_open(0))
        .mask("OPEN_HIGH", is_open(1))
}
