//! Lays a steady field out as the stepping keeps it, with the absorbing layer and the poles at rest in it.

use glam::{IVec3, UVec3};
use rayon::prelude::*;

use super::field::SteadyField;
use crate::error::Result;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader, spread};
use crate::physics::maxwell::Component;
use crate::physics::maxwell::tiled::{Matter, Slab, Stepper};

pub fn shader() -> Shader {
    Shader::new("maxwell/tiled/superpose")
}

/// What a steady field adds to E's buffer and to H's.
pub struct Addition {
    buffers: [Buffer; 2],
    kernel: Kernel,
}

impl Addition {
    pub fn new(gpu: &Gpu, matter: &Matter<'_>, field: &SteadyField) -> Result<Self> {
        let kernel = gpu.kernel("Steady field", &shader(), "superpose")?;
        Ok(Self {
            buffers: [false, true].map(|magnetic| gpu.upload("steady field", &laid_out(matter, field, magnetic))),
            kernel,
        })
    }

    pub fn apply(&self, encoder: &mut Encoder, stepper: &Stepper) {
        for (added, fields) in self.buffers.iter().zip(&stepper.fields) {
            encoder.dispatch(
                &self.kernel,
                &0,
                &[("added", added), ("fields", fields)],
                spread(added.size().div_ceil(16 * 256)),
            );
        }
        stepper.fill_margins(encoder);
    }
}

fn laid_out(matter @ Matter { model, storage, .. }: &Matter<'_>, field: &SteadyField, magnetic: bool) -> Vec<f32> {
    let grid = &model.grid;
    let lattice = &field.geometry.lattice;
    let part = |of: &[Vec<f32>; 6], component: Component, node: IVec3| {
        let free = component.free_node(grid, node).map(|node| lattice.index(node.as_uvec3()));
        free.and_then(|index| of[component.index()].get(index)).copied().unwrap_or(0.0)
    };
    let value = |component, node| part(&field.components, component, node);
    let at_rest = |component, node| value(component, node) - part(&field.of_motion, component, node);
    let mut floats = vec![0.0; storage.floats(magnetic)];
    let mut fill = |slab: Slab, value: &(dyn Fn(UVec3) -> f32 + Sync)| {
        let rows = floats[slab.offset..][..slab.len()].par_chunks_mut(slab.size.x as usize);
        rows.enumerate().for_each(|(row, floats)| {
            for (x, float) in (0..).zip(floats) {
                let node = storage.node_of(&slab, UVec3::new(x, row as u32 % slab.size.y, row as u32 / slab.size.y));
                if node.cmpge(IVec3::ZERO).all() && node.as_uvec3().cmplt(lattice.counts).all() {
                    *float = value(node.as_uvec3());
                }
            }
        });
    };
    for component in model.mode.components().filter(|component| component.magnetic == magnetic) {
        let axis = component.axis;
        if let own @ [_, ..] = &field.components[component.index()][..] {
            // The flux of an applied field passes through the walls.
            let is_kept = |node: UVec3| match magnetic {
                true => (0..3).all(|other| other == axis || node[other] < grid.cells[other]),
                false if model.is_static => node[axis] < grid.cells[axis],
                false => component.free_node(grid, node.as_ivec3()).is_some(),
            };
            fill(storage.field(component), &|node| if is_kept(node) { own[lattice.index(node)] } else { 0.0 });
        }
        for (pole, oscillator) in
            model.oscillators.iter().enumerate().filter(|(_, own)| !magnetic && own.resonance > 0.0)
        {
            let moved = |node: UVec3| value(component, node.as_ivec3()) / oscillator.resonance.powi(2) as f32;
            let is_there = |node: UVec3| matter.pole_weight(pole, node, axis) > 0.0;
            fill(storage.pole(pole, false, component), &|node| if is_there(node) { moved(node) } else { 0.0 });
        }
        for along in (0..3).filter(|&along| along != axis && model.layers[along] != [0, 0] && !model.is_static) {
            // At rest, a difference and its ψ add up to the difference over the stretch.
            let other = Component { magnetic: !magnetic, axis: 3 - axis - along };
            let sizes = if magnetic { &field.geometry.lengths } else { &field.geometry.widths };
            fill(storage.psi_of(component, along), &|node| {
                let ahead = node.as_ivec3() + IVec3::AXES[along] * i32::from(magnetic);
                let difference = at_rest(other, ahead) - at_rest(other, ahead - IVec3::AXES[along]);
                let is_free = component.free_node(grid, node.as_ivec3()).is_some();
                (grid.spacing()[along] / sizes[along][node[along] as usize] - 1.0) as f32
                    * difference
                    * f32::from(is_free)
            });
        }
    }
    floats
}
