//! The steady field of coils, wires and magnets. Particles feel it, but it is not stepped.

use glam::{DVec3, UVec3};

use super::cell::Cell;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::ops::Lattice;
use crate::physics::maxwell::steady::{Electrodes, SteadyField};
use crate::physics::maxwell::tiled::Matter;
use crate::physics::maxwell::{Component, Model};
use crate::scene::Boundary;

/// The cells that stand for open space beyond each wall.
const LAYER: u32 = 8;

/// It passes through the walls, as a field that has long been there does.
pub fn magnetic_field(gpu: &Gpu, model: &Model) -> Result<Vec<Cell>> {
    let mut open = Model { is_static: true, charges: Vec::new(), sources: Vec::new(), ..model.clone() };
    open.objects.iter_mut().for_each(|object| object.voltage = None);
    let margin = UVec3::select(model.grid.periodic_axes(), UVec3::ZERO, UVec3::splat(LAYER));
    open.grid.cells += 2 * margin;
    open.grid.size += 2.0 * margin.as_dvec3() * model.grid.spacing();
    for axis in (0..3).filter(|&axis| margin[axis] > 0) {
        open.grid.edges[axis] = [Boundary::Pml; 2];
        open.layers[axis] = [LAYER; 2];
    }
    let matter = Matter::new(&open)?;
    let field = SteadyField::solve(gpu, &matter, &Electrodes::default(), 0.0)?;
    let lattice = Lattice::on(&model.grid, [false; 3]);
    let cell = |index: usize| {
        let node = lattice.node(index) + margin;
        let b = DVec3::from([0, 1, 2].map(|axis| {
            let h = field.components[Component::h(axis).index()][field.geometry.lattice.index(node)];
            matter.permeability(node, axis) * f64::from(h) + matter.magnetization(node, axis)
        }));
        Cell { b: b.as_vec3().extend(0.0), ..Cell::default() }
    };
    Ok((0..lattice.len() as usize).map(cell).collect())
}
