//! Moves the state between the GPU's padded layout and a snapshot's plain arrays, and works out the starting state.

use glam::{IVec3, UVec3};
use rayon::prelude::*;

use super::component::Component;
use super::conductors::Conductors;
use super::medium::Media;
use super::model::Model;
use super::storage::{Slab, Storage};
use crate::error::{Error, Result};
use crate::formula::{COORDINATES, real};
use crate::ops::Lattice;
use crate::physics::raster::{has_jumps, sample};
use crate::scene::Cuboid;
use crate::solvers::{Arrays, Contents, Mesh, Particles, VectorField, shed};
use crate::text::listed;

/// One array of the state.
pub struct Part {
    name: String,
    magnetic: bool,
    slab: Slab,
    lattice: Lattice,
    /// The nodes that it keeps on each axis.
    nodes: [Vec<u32>; 3],
}

impl Part {
    fn is_field(&self) -> bool {
        !self.name.starts_with('_')
    }

    fn shape(&self) -> Vec<usize> {
        self.nodes[..self.lattice.axes].iter().rev().map(Vec::len).collect()
    }

    fn indices<'a>(&'a self, storage: &'a Storage) -> impl Iterator<Item = usize> + 'a {
        let [xs, ys, zs] = &self.nodes;
        let rows = zs.iter().flat_map(move |&z| ys.iter().map(move |&y| (y, z)));
        rows.flat_map(move |(y, z)| xs.iter().map(move |&x| storage.index(&self.slab, UVec3::new(x, y, z))))
    }
}

pub fn parts(model: &Model, storage: &Storage) -> Vec<Part> {
    let mut parts = Vec::new();
    for component in model.mode.components() {
        let (name, lattice) = (component.name(), component.lattice(&model.grid));
        let all: [Vec<u32>; 3] = lattice.counts.to_array().map(|count| (0..count).collect());
        let mut add = |name, slab, nodes| {
            parts.push(Part { name, magnetic: component.magnetic, slab, lattice: lattice.clone(), nodes })
        };
        add(name.to_owned(), storage.field(component), all.clone());
        if model.features.plasma && !component.magnetic {
            add(format!("_state/plasma_{name}"), storage.plasma_current(component), all.clone());
        }
        for axis in (0..3).filter(|&axis| axis != component.axis && model.layers[axis] != [0, 0]) {
            let ([low, high], mut nodes) = (model.layers[axis], all.clone());
            nodes[axis].retain(|&node| node < low || (high > 0 && node >= model.grid.cells[axis] - high));
            add(format!("_state/layer_{name}_{}", COORDINATES[axis]), storage.layer(component, axis), nodes);
        }
    }
    parts
}

pub fn contents(model: &Model) -> Contents {
    let mesh = |component: Component| Mesh {
        name: component.name(),
        component: Some((if component.magnetic { VectorField::H } else { VectorField::E }, component.axis)),
        lattice: component.lattice(&model.grid),
        lag: if component.magnetic { 0.5 } else { 0.0 },
    };
    let electrons = model.bunches.iter().map(|bunch| Particles {
        name: bunch.name.clone(),
        charge: -1.0,
        mass: 1.0,
        weight: None,
        starts_staggered: false,
    });
    Contents {
        metres: Some(model.metres.unwrap_or(1.0)),
        meshes: model.mode.components().map(mesh).collect(),
        particles: electrons.collect(),
    }
}

/// `buffers` holds the words of E's buffer and of H's. They are used up from the end, to make room for the arrays.
pub fn save(mut parts: Vec<Part>, storage: &Storage, buffers: &mut [Vec<u32>], arrays: &mut Arrays) {
    parts.sort_by_key(|part| part.slab.offset);
    for part in parts.iter().rev() {
        let (words, [xs, ys, zs]) = (&mut buffers[usize::from(part.magnetic)], &part.nodes);
        let mut values = vec![0.0; xs.len() * ys.len() * zs.len()];
        for (number, row) in values.chunks_mut(xs.len().max(1)).enumerate().rev() {
            let index = |x| storage.index(&part.slab, UVec3::new(x, ys[number % ys.len()], zs[number / ys.len()]));
            row.iter_mut().zip(xs).for_each(|(value, &x)| *value = f32::from_bits(words[index(x)]));
            shed(words, index(xs[0]));
        }
        match part.is_field() {
            true => arrays.insert_field(&part.name, &part.lattice, values),
            false => arrays.insert(&part.name, &part.shape(), values),
        }
    }
}

/// The contents of E's buffer or of H's, or `None` if they are all zero.
pub fn buffer(
    model: &Model,
    storage: &Storage,
    magnetic: bool,
    arrays: &Arrays,
    complete: bool,
) -> Result<Option<Vec<f32>>> {
    let mut floats = None;
    for part in parts(model, storage)
        .iter()
        .filter(|part| part.magnetic == magnetic && (complete || arrays.0.contains_key(&part.name)))
    {
        let values = arrays.get::<f32>(&part.name, &part.shape())?;
        let floats = floats.get_or_insert_with(|| vec![0.0; storage.floats(magnetic)]);
        part.indices(storage).zip(values).for_each(|(index, value)| floats[index] = *value);
    }
    Ok(floats)
}

/// E is zero in a perfect conductor from the start.
fn clear_conductors(
    values: &mut [f32],
    component: Component,
    lattice: &Lattice,
    model: &Model,
    metal: &Conductors<'_>,
) {
    let length = lattice.counts.x as usize;
    values.par_chunks_mut(length).enumerate().for_each(|(row, values)| {
        let [first, last] =
            [0, length - 1].map(|x| model.grid.cell_around(lattice.position(lattice.node(row * length + x))));
        let stack =
            metal.stack().within(Cuboid::between(first.low() - 2.0 * first.half, last.high() + 2.0 * last.half));
        for (index, value) in (row * length..).zip(values) {
            *value *= f32::from(!metal.holds(&stack, component, lattice.node(index).as_ivec3()));
        }
    });
}

/// The components that do not start at zero. H is taken back half a step, to where the scheme keeps it.
pub fn starting_fields(model: &Model) -> Result<Arrays> {
    let (grid, mut arrays) = (&model.grid, Arrays::default());
    let media = Media::new(model);
    let stack = media.stack();
    let conductors = Conductors::new(&model.objects, grid, model.mode);
    let has_electric = model.initial.iter().any(|(component, _)| !component.magnetic);
    for component in model.mode.components() {
        let formula = model.initial.iter().find(|(given, _)| *given == component).map(|(_, formula)| formula);
        if formula.is_none() && !(component.magnetic && has_electric) {
            continue;
        }
        let lattices: Vec<Lattice> = Component::all().map(|other| other.lattice(grid)).collect();
        let electric: Vec<_> = Component::all()
            .zip(&lattices)
            .map(|(other, lattice)| arrays.field::<f32>(other.name(), lattice).ok())
            .collect();
        let electric_at = |other: Component, node: IVec3| {
            let (node, counts) =
                (other.free_node(grid, node)?.as_usizevec3(), lattices[other.index()].counts.as_usizevec3());
            Some(f64::from(electric[other.index()]?[(node.z * counts.y + node.y) * counts.x + node.x]))
        };
        let lattice = &lattices[component.index()];
        let has_jumps = formula.is_some_and(|formula| has_jumps(formula, grid.cuboid()));
        let value = |index: usize| {
            let Some(node) = component.free_node(grid, lattice.node(index).as_ivec3()) else { return Ok(0.0) };
            let point = component.position(grid, node);
            let cell = grid.cell_around(point);
            let given =
                formula.map(|formula| if has_jumps { sample(formula, grid, cell) } else { formula.at(point, 0.0) });
            let given = given.map_or(Some(0.0), real).filter(|value| value.abs() < 1e18);
            let mut value = given.ok_or_else(|| {
                let place = listed(&point.to_array()[..grid.axes], 4);
                Error::at(
                    format!("fdtd.initial.{}", component.name()),
                    format!("is not a finite real number at ({place})"),
                )
            })?;
            if component.magnetic {
                let rate: f64 = component
                    .curl(grid, node)
                    .filter_map(|(other, node, weight)| Some(weight * electric_at(other, node)?))
                    .sum();
                let mu = if model.features.magnetic { media.average(&stack, cell, component.axis)?.mu } else { 1.0 };
                value -= 0.5 * model.time_step * rate / mu;
            }
            Ok(value as f32)
        };
        let mut values = (0..lattice.len() as usize).into_par_iter().map(value).collect::<Result<Vec<f32>>>()?;
        if !component.magnetic && model.objects.iter().any(|object| object.conductor) {
            clear_conductors(&mut values, component, lattice, model, &conductors);
        }
        arrays.insert_field(component.name(), lattice, values);
    }
    Ok(arrays)
}
