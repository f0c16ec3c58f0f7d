//! The fields at the start.

use glam::IVec3;
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::formula::real;
use crate::ops::Lattice;
use crate::physics::maxwell::conductors::Conductors;
use crate::physics::maxwell::{Component, Media, Model};
use crate::physics::profile::Profile;
use crate::physics::raster::{has_jumps, sample};
use crate::scene::Cuboid;
use crate::text::listed;

/// A component on its own lattice, unless it starts at zero.
/// H is taken back half a step, to where the scheme keeps it, by the curl of the `electric` components.
pub fn initial_field(model: &Model, component: Component, electric: [Option<&[f32]>; 3]) -> Result<Option<Vec<f32>>> {
    let grid = &model.grid;
    let profile = model.initial[component.index()].as_ref();
    if profile.is_none() && !(component.magnetic && electric.iter().any(Option::is_some)) {
        return Ok(None);
    }
    let media = Media::new(model);
    let stack = media.stack();
    let counts = [0, 1, 2].map(|axis| Component::e(axis).lattice(grid).counts.as_usizevec3());
    let electric_at = |other: Component, node: IVec3| {
        let node = other.free_node(grid, node)?.as_usizevec3();
        let counts = counts[other.axis];
        Some(f64::from(electric[other.axis]?[(node.z * counts.y + node.y) * counts.x + node.x]))
    };
    let lattice = component.lattice(grid);
    let has_jumps = profile.is_some_and(|profile| has_jumps(&profile.formula, grid.cuboid()));
    let value = |index: usize| {
        let Some(node) = component.free_node(grid, lattice.node(index).as_ivec3()) else { return Ok(0.0) };
        let point = component.position(grid, node);
        let cell = grid.cell_around(point);
        let mut value = 0.0;
        if let Some(Profile { key, formula, .. }) = profile {
            let given = real(if has_jumps { sample(formula, grid, cell) } else { formula.at(point, 0.0) });
            let cause = || format!("is not a finite real number at ({})", listed(&point.to_array()[..grid.axes], 4));
            value = given.filter(|value| value.abs() < 1e18).ok_or_else(|| Error::at(key, cause()))?;
        }
        if component.magnetic {
            let terms = component.curl(grid, node);
            let rate: f64 = terms.filter_map(|(other, node, weight)| Some(weight * electric_at(other, node)?)).sum();
            let mu = if model.features.magnetic { media.average(&stack, cell, component.axis)?.mu } else { 1.0 };
            value -= 0.5 * model.time_step * rate / mu;
        }
        Ok(value as f32)
    };
    let mut values = (0..lattice.len() as usize).into_par_iter().map(value).collect::<Result<Vec<f32>>>()?;
    if !component.magnetic && model.objects.iter().any(|object| object.conductor) {
        clear_conductors(&mut values, component, &lattice, model);
    }
    Ok(Some(values))
}

/// E is zero in a perfect conductor from the start.
fn clear_conductors(values: &mut [f32], component: Component, lattice: &Lattice, model: &Model) {
    let metal = Conductors::new(&model.objects, &model.grid, model.mode);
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
