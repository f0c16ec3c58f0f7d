//! A steady field as the CPU holds it, and what its solves share.

use glam::DVec3;

use crate::physics::maxwell::{Charge, Component, Geometry, Model};

/// One pass of the Poisson solver gives this on any grid that fits an adapter.
pub const ONE_PASS: f64 = 1e-2;

pub struct SteadyField {
    pub geometry: Geometry,
    /// In the order of [`Component::index`], each on the lattice of the nodes; empty where it is zero throughout.
    pub components: [Vec<f32>; 6],
    /// What the charges' motion has added to those. The absorbing layer cannot be at rest in that part.
    pub of_motion: [Vec<f32>; 6],
    /// Empty if there is no electric field.
    pub potential: Vec<f32>,
    /// The electric and the magnetic. What lies beyond the box counts too, where that is finite.
    pub energies: [f64; 2],
}

impl SteadyField {
    /// Gives each node of the absorbing layers the value at the place where it is drawn, so that the whole box is true.
    pub(super) fn unstretch(&mut self, model: &Model) {
        let lattices = Component::all().map(|component| component.staggered()).chain([[false; 3]]);
        for (values, staggered) in self.components.iter_mut().chain([&mut self.potential]).zip(lattices) {
            if !values.is_empty() {
                *values = self.geometry.resampled(model, values, staggered);
            }
        }
    }

    pub(super) fn add(&mut self, component: Component, values: Vec<f32>) {
        match &mut self.components[component.index()] {
            own if own.is_empty() => *own = values,
            own => own.iter_mut().zip(values).for_each(|(sum, value)| *sum += value),
        }
    }
}

/// The charge in each node's cell.
pub fn charges_on_nodes<'a>(
    model: &Model,
    geometry: &Geometry,
    charges: impl IntoIterator<Item = (&'a Charge, &'a DVec3)>,
) -> Vec<f64> {
    let mut on_nodes = vec![0.0; geometry.lattice.len() as usize];
    for (node, share) in charges.into_iter().flat_map(|(charge, place)| charge.shares(&model.grid, *place)) {
        on_nodes[geometry.lattice.index(node.as_uvec3())] += share;
    }
    on_nodes
}
