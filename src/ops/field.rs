//! A field: a way to read values straight out of a solver's buffers. Pictures, probes and colour ranges all use it.

use std::any::Any;
use std::sync::Arc;

use glam::{DVec3, IVec3, IVec4, UVec3};

use crate::error::{Error, Result};
use crate::gpu::Shader;
use crate::gpu::layout::gpu_struct;
use crate::scene::Grid;

/// Where a field's values sit.
#[derive(Clone, Debug, PartialEq)]
pub struct Lattice {
    pub axes: usize,
    pub counts: UVec3,
    /// The position of node 0, staggering included.
    pub origin: DVec3,
    pub spacing: DVec3,
    pub periodic: [bool; 3],
}

gpu_struct! {
    pub struct GpuLattice {
        counts: IVec4,
        periodic: IVec4,
    }
}

impl Lattice {
    /// The grid's nodes, moved to the cell's middle on each axis that is `staggered`.
    pub fn on(grid: &Grid, staggered: [bool; 3]) -> Self {
        let mut counts = grid.nodes();
        let mut origin = grid.corner();
        let spacing = grid.spacing();
        for axis in (0..grid.axes).filter(|&axis| staggered[axis]) {
            counts[axis] = grid.cells[axis];
            origin[axis] += 0.5 * spacing[axis];
        }
        Self { axes: grid.axes, counts, origin, spacing, periodic: [0, 1, 2].map(|axis| grid.is_periodic(axis)) }
    }

    /// A plain list, such as of particles.
    pub fn list(count: u32) -> Self {
        Self {
            axes: 1,
            counts: UVec3::new(count, 1, 1),
            origin: DVec3::ZERO,
            spacing: DVec3::ONE,
            periodic: [false; 3],
        }
    }

    pub fn len(&self) -> u64 {
        self.counts.as_u64vec3().element_product()
    }

    pub fn cell_volume(&self) -> f64 {
        self.spacing.element_product()
    }

    /// The node with this index, x running fastest.
    pub fn node(&self, index: usize) -> UVec3 {
        let (nx, ny) = (self.counts.x as usize, self.counts.y as usize);
        UVec3::new((index % nx) as u32, (index / nx % ny) as u32, (index / nx / ny) as u32)
    }

    /// The inverse of [`Self::node`].
    pub fn index(&self, node: UVec3) -> usize {
        (node.z as usize * self.counts.y as usize + node.y as usize) * self.counts.x as usize + node.x as usize
    }

    /// A node brought round the periodic axes, or `None` if it lies beyond an end.
    pub fn wrapped(&self, mut node: IVec3) -> Option<UVec3> {
        for axis in 0..3 {
            let count = self.counts[axis] as i32;
            if !(0..count).contains(&node[axis]) {
                node[axis] = self.periodic[axis].then(|| node[axis].rem_euclid(count))?;
            }
        }
        Some(node.as_uvec3())
    }

    pub fn position(&self, node: UVec3) -> DVec3 {
        self.origin + node.as_dvec3() * self.spacing
    }

    /// A point in units of nodes; zero on unused axes.
    pub fn locate(&self, point: DVec3) -> DVec3 {
        let place = (point - self.origin) / self.spacing;
        DVec3::from_array(std::array::from_fn(|axis| if axis < self.axes { place[axis] } else { 0.0 }))
    }

    pub fn for_gpu(&self) -> GpuLattice {
        let [x, y, z] = self.periodic.map(i32::from);
        GpuLattice { counts: self.counts.as_ivec3().extend(0), periodic: IVec4::new(x, y, z, 0) }
    }
}

/// What a field's four numbers mean, which decides how it is coloured and probed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FieldKind {
    /// `x` takes either sign.
    Signed,
    /// `x` is never negative.
    Magnitude,
    /// `xy` is a complex number, of which the argument is wanted.
    Phase,
    /// `xy` is a complex number and `z` its squared modulus, shown as hue and brightness. A probe reads the modulus.
    Complex,
    /// `xyz` is a point of a panel. A negative `w` hides it; otherwise `w` may colour it.
    Points,
    /// `xyz` is a vector. A probe reads its length, or its flux.
    Vector,
    /// `yzw` is linear red, green and blue, and `x` the largest of them, which is what a probe reads.
    Color,
    /// Objects: an outline runs where `x` crosses ½, `y` is above ½ inside opaque ones, and `z` tints clear ones.
    Matter,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// How a scene knows it.
    pub name: String,
    pub label: String,
    pub kind: FieldKind,
    pub lattice: Lattice,
    /// Defines `fn field_value(node: vec3i) -> vec4f`, with read-only buffers in group 2.
    pub shader: Shader,
    pub handle: Handle,
    /// For a list of points, about the share of its slots that hold one.
    pub occupancy: f32,
}

/// How a solver knows one of its fields: a value of a type of its own.
#[derive(Clone, Debug)]
pub struct Handle {
    source: Arc<dyn Any + Send + Sync>,
    is_same: fn(&dyn Any, &dyn Any) -> bool,
}

impl Handle {
    fn new<T: Any + PartialEq + Send + Sync>(source: T) -> Self {
        Self { source: Arc::new(source), is_same: |a, b| a.downcast_ref::<T>() == b.downcast_ref() }
    }
}

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        (self.is_same)(&*self.source, &*other.source)
    }
}

impl Field {
    pub fn new(name: &str, label: &str, kind: FieldKind, lattice: Lattice, shader: Shader) -> Self {
        Self {
            name: name.to_owned(),
            label: label.to_owned(),
            kind,
            lattice,
            shader,
            handle: Handle::new(()),
            occupancy: 1.0,
        }
    }

    pub fn with_source(self, source: impl Any + PartialEq + Send + Sync) -> Self {
        Self { handle: Handle::new(source), ..self }
    }

    /// What the solver gave to [`Self::with_source`].
    pub fn source<T: Any>(&self) -> Result<&T> {
        let foreign = || Error::failure(format!("{} is another solver's field", self.name));
        self.handle.source.downcast_ref().ok_or_else(foreign)
    }

    /// For a shader with no `field_value` of its own: `value` is an expression in `node` over its functions.
    pub fn with_value(self, value: &str) -> Self {
        Self { shader: self.shader.code(format!("fn field_value(node: vec3i) -> vec4f {{ return {value}; }}")), ..self }
    }

    /// `reader` joined to this field, which it may then call.
    pub fn read_by(&self, reader: Shader) -> Shader {
        let reader = reader.structure::<GpuLattice>().code("alias Lattice = GpuLattice;");
        reader.constant("FIELD_AXES", self.lattice.axes).with(&self.shader)
    }
}
