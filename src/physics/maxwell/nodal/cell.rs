//! How the fields lie in GPU memory, and what their shaders share.

use glam::{IVec4, UVec3, UVec4, Vec4};

use crate::gpu::layout::gpu_struct;
use crate::gpu::{Shader, spread};
use crate::ops::Lattice;
use crate::physics::maxwell::keys::laser;
use crate::physics::maxwell::{Component, Model, VectorField, declare_grid};
use crate::scene::{Boundary, Grid};

/// The invocations in a workgroup that takes nodes.
pub const CELL_GROUP: u32 = 64;

gpu_struct! {
    /// The fields on one node, and half a cell past it. J is that of the last step.
    /// The fourth numbers are what rounding has dropped from E, as `rounding.wgsl` has it, and the fixed charge density.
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
        // The z of their axes.
        beam_depths: Vec4,
        // What one count of a tally stands for: in Jx, Jy, Jz and ρ.
        tally_units: Vec4,
        background_current: Vec4,
        background_b: Vec4,
        cells: IVec4,
        spacing: Vec4,
        courant: Vec4,
        zero: UVec4,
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

impl Mesh {
    pub fn of(model: &Model) -> Self {
        let spacing = model.grid.spacing();
        let depth = |n: usize| model.lasers.get(n).map_or(0.0, |laser| laser.axis.y as f32);
        Self {
            beams: std::array::from_fn(|n| model.lasers.get(n).map_or(Vec4::ZERO, |laser| laser.shape(&model.grid))),
            beam_depths: Vec4::from_array(std::array::from_fn(depth)),
            background_current: model.background_current.as_vec3().extend(0.0),
            background_b: model.background_b.as_vec3().extend(0.0),
            cells: model.grid.cells.as_ivec3().extend(0),
            spacing: spacing.as_vec3().extend(0.0),
            courant: (model.time_step / spacing).as_vec3().extend(0.0),
            time_step: model.time_step as f32,
            ..Self::default()
        }
    }
}

/// Workgroups enough for an invocation a node.
pub fn node_groups(grid: &Grid) -> [u32; 3] {
    spread(grid.nodes().as_u64vec3().element_product().div_ceil(CELL_GROUP.into()))
}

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
        let [own, nodes] = [self.component().lattice(grid), Lattice::on(grid, [false; 3])];
        (0..own.len() as usize).map(move |index| nodes.index(own.node(index)))
    }

    /// Whether this is a component of E along a conducting wall.
    pub fn is_shorted(&self, grid: &Grid, node: UVec3) -> bool {
        let is_conductor = |axis: usize, end: usize| grid.edges[axis][end] != Boundary::Open && !grid.is_periodic(axis);
        let wall = |axis: usize, end: usize| is_conductor(axis, end) && node[axis] == end as u32 * grid.cells[axis];
        self.vector == VectorField::E && (0..3).any(|axis| axis != self.axis && (wall(axis, 0) || wall(axis, 1)))
    }
}

/// Adds what `maxwell/nodal/nodes.wgsl` needs, for this kind of grid.
pub fn declare(shader: Shader, grid: &Grid) -> Shader {
    let is_open = |end: usize| [0, 1, 2].map(|axis| grid.edges[axis][end] == Boundary::Open);
    (declare_grid(shader, grid).structure::<Cell>().structure::<Mesh>())
        .constant("CELL_GROUP", CELL_GROUP)
        .flag("WALLS", grid.nodes() != grid.cells)
        .flag("OPEN", grid.has_edge(Boundary::Open))
        .flag("PLANE", grid.axes == 2)
        .flag("HAS_Y", grid.axes > 1)
        .flag("HAS_Z", grid.axes > 2)
        .mask("OPEN_LOW", is_open(0))
        .mask("OPEN_HIGH", is_open(1))
}
