//! The box as particles know it, and what all of their shaders share.

use glam::{IVec4, UVec3, UVec4, Vec4};

use super::position::{ABSENT, FixedPoint};
use crate::gpu::Shader;
use crate::gpu::layout::gpu_struct;
use crate::physics::maxwell::{Model, declare_grid};
use crate::physics::sampling::GOLDEN_SECTION;
use crate::scene::{Boundary, Grid, words};

/// The invocations in a workgroup that takes particles.
pub const PARTICLE_GROUP: u32 = 256;

words! {
    /// In the order of `particles/read.wgsl`.
    pub enum Coordinate {
        X = "x" => "x",
        Y = "y" => "y",
        Z = "z" => "z",
        Px = "px" => "Momentum $p_x/mc$",
        Py = "py" => "Momentum $p_y/mc$",
        Pz = "pz" => "Momentum $p_z/mc$",
        Vx = "vx" => "Velocity $v_x/c$",
        Vy = "vy" => "Velocity $v_y/c$",
        Vz = "vz" => "Velocity $v_z/c$",
        Energy = "energy" => "Energy / $mc^2$",
    }
}

gpu_struct! {
    /// What a shader knows of one species.
    #[derive(Default)]
    pub struct Population {
        background_b: Vec4,
        cells: IVec4,
        spacing: Vec4,
        // How far light goes in a step, in units of position.
        light_travel: Vec4,
        // For the low ends and the high: the nodes at which particles meet the edges, and whether those absorb them.
        walls: [IVec4; 2],
        absorbs: [IVec4; 2],
        // Along each axis, and in all.
        tiles: UVec4,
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
        at_objects: u32,
        // The number of the first step to take. Test particles take so many `steps`, from so far back on the tape.
        step: u32,
        steps: u32,
        steps_back: u32,
        time_step: f32,
        padding: u32,
    }
}

#[derive(Clone)]
pub struct Domain {
    pub grid: Grid,
    pub fixed_point: FixedPoint,
    /// Whether some slots may hold no particle.
    pub is_sparse: bool,
}

impl Domain {
    pub fn new(grid: &Grid, is_sparse: bool) -> Self {
        Self { grid: grid.clone(), fixed_point: FixedPoint::new(grid, is_sparse), is_sparse }
    }

    /// One for each axis of the grid.
    pub fn coordinates(&self, position: UVec3) -> impl Iterator<Item = f64> + use<> {
        self.grid.point_at(self.fixed_point.place(position)).to_array().into_iter().take(self.grid.axes)
    }

    /// Particles in the model's fields, which leave through its open edges and bounce off the others.
    pub fn population(&self, model: &Model, count: u32, charge_over_mass: f64) -> Population {
        let units = self.fixed_point.units_per_cell();
        let is_open =
            |end: usize| self.grid.edges.map(|ends| i32::from(matches!(ends[end], Boundary::Open | Boundary::Pml)));
        Population {
            background_b: model.background_b.as_vec3().extend(0.0),
            cells: self.grid.cells.as_ivec3().extend(0),
            spacing: self.grid.spacing().as_vec3().extend(0.0),
            light_travel: (model.time_step / self.grid.spacing() * units).as_vec3().extend(0.0),
            walls: model.interior_nodes().map(|nodes| nodes.as_ivec3().extend(0)),
            absorbs: [0, 1].map(is_open).map(|[x, y, z]| IVec4::new(x, y, z, 0)),
            count,
            offset_bits: self.fixed_point.offset_bits,
            charge_bits: self.fixed_point.charge_bits,
            cells_per_unit: units.recip() as f32,
            charge_unit: self.fixed_point.charge_unit() as f32,
            kick: (0.5 * model.time_step * charge_over_mass) as f32,
            time_step: model.time_step as f32,
            ..Population::default()
        }
    }

    /// Adds what `particles/particle.wgsl` needs.
    pub fn declare(&self, shader: Shader) -> Shader {
        (declare_grid(shader, &self.grid).structure::<Population>())
            .constant("PARTICLE_GROUP", PARTICLE_GROUP)
            .constant("ABSENT", ABSENT)
            .constant("GOLDEN_SECTION", GOLDEN_SECTION)
            .flag("SPARSE", self.is_sparse)
            .flag("HAS_Y", self.grid.axes > 1)
            .flag("HAS_Z", self.grid.axes > 2)
    }

    /// Reads each particle as a point in space.
    pub fn places(&self) -> Shader {
        self.declare(Shader::new("particles/read"))
            .code("fn field_value(node: vec3i) -> vec4f { return energetic_point(node.x); }")
    }

    /// Reads each particle as a point in two of its coordinates.
    pub fn phase_space(&self, across: Coordinate, up: Coordinate) -> Shader {
        let shader = self.declare(Shader::new("particles/read")).flag("PHASE_SPACE", true);
        shader.constant("ACROSS", across as u32).constant("UP", up as u32)
    }
}
