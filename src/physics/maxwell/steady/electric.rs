//! Gauss's law, ∇·εE = ρ, where E is the applied field and that of the charges' motion, less a gradient.

use glam::{DVec3, UVec3};
use itertools::Itertools;
use rayon::prelude::*;

use super::boost::Potentials;
use super::electrodes::Electrodes;
use super::field::{ONE_PASS, SteadyField, charges_on_nodes};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::physics::maxwell::tiled::Matter;
use crate::physics::maxwell::{Component, Geometry, Model};
use crate::physics::poisson::Network;
use crate::scene::{Boundary, Cuboid};

/// Only in three open dimensions can a net charge have a finite potential. In fewer, infinity takes whatever potential
/// leaves it no flux, provided that something else sets the zero.
fn infinity_floats(model: &Model, electrodes: &Electrodes) -> bool {
    let is_held = model.grid.has_edge(Boundary::Pec) || electrodes.conductors.iter().any(|own| own.voltage.is_some());
    is_held && model.grid.periodic_axes().any()
}

fn network(matter: &Matter<'_>, electrodes: &Electrodes, geometry: &Geometry) -> Network {
    let model = matter.model;
    let is_at_infinity = |node| geometry.walls(node).any(|(axis, end)| model.grid.edges[axis][end] == Boundary::Pml);
    let floats = infinity_floats(model, electrodes);
    let mut network = geometry.network(|node, index, axis| {
        let next = geometry.after(node, axis);
        match [index, geometry.lattice.index(next)].map(|end| electrodes.owns(end)) {
            _ if floats && (is_at_infinity(node) || is_at_infinity(next)) => 0.0,
            [true, true] => 1.0,
            [false, false] => matter.permittivity(node, axis),
            _ => matter.permittivity(node, axis) / electrodes.shortened.get(&(index, axis)).unwrap_or(&1.0),
        }
    });
    for conductor in &electrodes.conductors {
        let within = conductor.nodes.iter().copied().filter(|&node| !network.held[node as usize]).collect_vec();
        let reaches_ground = !floats && within.len() < conductor.nodes.len() && model.applied_e == DVec3::ZERO;
        match conductor.voltage.is_some() || reaches_ground {
            true => within.into_iter().for_each(|node| network.held[node as usize] = true),
            false => network.floating.extend((!within.is_empty()).then_some(within)),
        }
    }
    network
}

/// What each conductor's nodes add to the applied field's potential, to bring them to one value: theirs, if they have one.
fn offsets(model: &Model, electrodes: &Electrodes, geometry: &Geometry) -> Vec<f64> {
    let mut offsets = vec![0.0; geometry.lattice.len() as usize];
    let applied = |node: u32| -model.applied_e.dot(geometry.place(geometry.lattice.node(node as usize)));
    for conductor in &electrodes.conductors {
        let potential = conductor.voltage.unwrap_or(applied(conductor.nodes[conductor.nodes.len() / 2]));
        conductor.nodes.iter().for_each(|&node| offsets[node as usize] = potential - applied(node));
    }
    offsets
}

pub fn solve(
    gpu: &Gpu,
    matter: &Matter<'_>,
    electrodes: &Electrodes,
    places: &[DVec3],
    moving: Option<&Potentials>,
    field: &mut SteadyField,
) -> Result<()> {
    let model = matter.model;
    let geometry = &field.geometry;
    let applied = model.applied_e;
    let network = network(matter, electrodes, geometry);
    let mut charges = charges_on_nodes(model, geometry, model.charges.iter().zip(places));
    let total = charges.iter().map(|charge| charge.abs()).sum::<f64>();
    if !network.held.contains(&true) && charges.iter().sum::<f64>().abs() > 1e-6 * total {
        return Err(Error::at(
            "charge",
            "has a net charge in a periodic box, and no conductor at a voltage lies on the grid",
        ));
    }
    // The fall of potential along a link, given the part that is a gradient.
    let fall = |values: &[f64], node: UVec3, from: usize, axis: usize, to: usize| {
        let induced = moving.map_or(0.0, |own| own.induced(electrodes, from, axis, to));
        (applied[axis] + induced) * geometry.lengths[axis][node[axis] as usize] + values[from] - values[to]
    };
    let mut potential = offsets(model, electrodes, geometry);
    // The applied field's own flux is left out, since it comes from beyond the walls.
    let outflow = network.outflow(|node, from, axis, to, conductance| match conductance {
        0.0 => 0.0,
        _ if applied[axis] == 0.0 => conductance * fall(&potential, node, from, axis, to),
        _ => conductance * fall(&potential, node, from, axis, to) - applied[axis] * geometry.areas(node)[axis],
    });
    charges.par_iter_mut().zip(outflow).for_each(|(charge, outflow)| *charge -= outflow);
    let solution = network.solve(gpu, &charges, ONE_PASS)?;
    potential.par_iter_mut().zip(solution).for_each(|(sum, part)| *sum += part);

    let is_finite = applied == DVec3::ZERO && (infinity_floats(model, electrodes) || !model.grid.periodic_axes().any());
    let each = geometry.map(|node, index, _, ahead| {
        let mut along = applied;
        let mut energy = 0.0;
        for axis in (0..3).filter(|&axis| network.links[index][axis] != 0.0) {
            let owned = [index, ahead[axis]].map(|end| electrodes.owns(end));
            let share = if owned[0] == owned[1] { None } else { electrodes.shortened.get(&(index, axis)) };
            let fall = if owned == [true; 2] { 0.0 } else { fall(&potential, node, index, axis, ahead[axis]) };
            along[axis] = fall / (share.unwrap_or(&1.0) * geometry.length(node)[axis]);
            energy += 0.5 * f64::from(network.links[index][axis]) * fall * fall;
        }
        (along.as_vec3(), if is_finite || geometry.is_interior(node) { energy } else { 0.0 })
    });
    let zero = zero_of(model, electrodes, geometry, &potential);
    field.potential =
        geometry.map(|node, index, _, _| (potential[index] - zero - applied.dot(geometry.place(node))) as f32);
    field.energies[0] = each.iter().map(|(_, energy)| energy).sum();
    for axis in 0..model.grid.axes {
        field.add(Component::e(axis), each.par_iter().map(|(along, _)| along[axis]).collect());
    }
    Ok(())
}

/// Where neither a conductor nor infinity sets the potential's zero, the mean over the box's corners does.
fn zero_of(model: &Model, electrodes: &Electrodes, geometry: &Geometry, potential: &[f64]) -> f64 {
    if infinity_floats(model, electrodes) || !model.grid.periodic_axes().any() {
        return 0.0;
    }
    let [low, high] = model.interior_nodes().map(|node| node.min(geometry.lattice.counts - 1).as_dvec3());
    Cuboid::between(low, high).corners().map(|node| potential[geometry.lattice.index(node.as_uvec3())] / 8.0).sum()
}
