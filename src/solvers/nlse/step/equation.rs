//! The equation's constants, as the shaders take them.

use glam::{DVec3, IVec4, UVec3, UVec4, Vec4};

use crate::gpu::layout::gpu_struct;
use crate::gpu::{Shader, spread};
use crate::ops::GpuLattice;
use crate::scene::Boundary;
use crate::solvers::nlse::model::Model;
use crate::solvers::nlse::stretch;

/// `NODE_GROUP` in `nodes.wgsl`.
const NODE_GROUP: u64 = 256;

gpu_struct! {
    pub struct Equation {
        lattice: GpuLattice,
        /// a/h² on each axis.
        stiffness: Vec4,
        spacing: Vec4,
        /// The origin, in nodes.
        middle: Vec4,
        /// The frame's velocity, then its rate of turning.
        frame: Vec4,
        interior_low: Vec4,
        interior_high: Vec4,
        /// On each axis, bit 0 is set if the low edge is held at zero, and bit 1 if the high one is.
        walls: UVec4,
        /// The same for edges that keep their value.
        fixed: UVec4,
        /// As [`stretch::Rows`] has them.
        first_plain: IVec4,
        last_plain: IVec4,
        first_row: IVec4,
        a: f32,
        s: f32,
        /// The weight of the fourth difference in the Laplacian.
        correction: f32,
        layer_thickness: f32,
        layer_strength: f32,
        layer_density: f32,
        outline: f32,
        /// All bits, or none if the potential is level. Its first value then serves every node, which spares the memory.
        potential_mask: i32,
        cross: f32,
        axes: i32,
        /// 1 if the absorbing potential only refills the background amid stretched cells.
        layer_refills: u32,
        padding: f32,
    }
}

impl Equation {
    pub fn of(model: &Model) -> Self {
        let wide = |vector: DVec3| vector.as_vec3().extend(0.0);
        let edges_where = |holds: &dyn Fn(usize, usize) -> bool| {
            UVec3::from_array([0, 1, 2].map(|axis| u32::from(holds(axis, 0)) | u32::from(holds(axis, 1)) << 1))
                .extend(0)
        };
        let [low, high] = model.interior();
        let rows = stretch::rows(model);
        Self {
            lattice: model.lattice.for_gpu(),
            stiffness: wide(model.stiffness()),
            spacing: wide(model.lattice.spacing),
            middle: wide(model.lattice.locate(DVec3::ZERO)),
            frame: model.frame.as_vec4(),
            interior_low: wide(low),
            interior_high: wide(high),
            walls: edges_where(&|axis, side| model.is_wall(axis, side)),
            fixed: edges_where(&|axis, side| model.grid.edges[axis][side] == Boundary::Fixed),
            first_plain: rows.first_plain.extend(0),
            last_plain: rows.last_plain.extend(0),
            first_row: rows.first_row.extend(0),
            a: model.a as f32,
            s: model.s as f32,
            correction: if model.fourth_order { 1.0 / 12.0 } else { 0.0 },
            layer_thickness: model.layer.thickness as f32,
            layer_strength: model.layer.strength as f32,
            layer_density: model.layer.density as f32,
            outline: model.outline.unwrap_or(1.0) as f32,
            potential_mask: -i32::from(model.potential.formula.constant().is_none() || !model.walls.is_empty()),
            cross: model.cross as f32,
            axes: model.grid.axes as i32,
            layer_refills: model.layer.is_stretched.into(),
            padding: 0.0,
        }
    }
}

/// A shader that knows [`Equation`].
pub fn shader(file: &'static str) -> Shader {
    Shader::new(file).structure::<GpuLattice>().structure::<Equation>()
}

/// One that also takes differences of ψ, and so must know of a vector potential.
pub fn covariant_shader(file: &'static str, model: &Model) -> Shader {
    shader(file).flag("GAUGE", model.has_links())
}

/// The workgroups of a kernel that takes one node an invocation.
pub fn node_groups(nodes: u64) -> [u32; 3] {
    spread(nodes.div_ceil(NODE_GROUP))
}
