//! The whole state on the host, and its arrays in a snapshot.

use glam::Vec3;

use super::layout::{COMPONENTS, Cell, Particle, id_in_slot};
use super::plasma::{Plasma, Species};
use crate::error::{Error, Result};
use crate::solvers::Arrays;

const BACKGROUND: &str = "_state/background_charge";

pub struct State {
    pub grid: Vec<Cell>,
    /// The fixed charge density on each node.
    pub background: Vec<f32>,
    /// For each species, in the order of [`id_in_slot`].
    pub particles: Vec<Vec<Particle>>,
}

/// The names of a species' arrays.
struct Names {
    position: String,
    momentum: String,
    id: String,
    exact_position: String,
}

impl Names {
    fn of(Species { name, .. }: &Species) -> Self {
        Self {
            position: format!("{name}_position"),
            momentum: format!("{name}_momentum"),
            id: format!("{name}_id"),
            exact_position: format!("_state/{name}_position"),
        }
    }
}

impl State {
    pub fn restore(plasma: &Plasma, arrays: &Arrays) -> Result<Self> {
        let mut grid = vec![Cell::default(); plasma.cells() as usize];
        for component in &COMPONENTS {
            let values = finite(arrays, component.name, &[grid.len()])?;
            grid.iter_mut().zip(values).for_each(|(cell, value)| *component.of(cell) = *value);
        }
        let background = finite(arrays, BACKGROUND, &[grid.len()])?.to_vec();
        let particles = plasma.species.iter().map(|species| restore_species(plasma, species, arrays));
        Ok(Self { grid, background, particles: particles.collect::<Result<_>>()? })
    }
}

fn restore_species(plasma: &Plasma, species: &Species, arrays: &Arrays) -> Result<Vec<Particle>> {
    let (names, count) = (Names::of(species), plasma.count(species));
    let rows = count as usize;
    let positions = arrays.get::<u32>(&names.exact_position, &[rows, plasma.grid.axes])?;
    if !positions.iter().all(|position| plasma.fixed_point.contains(*position)) {
        return Err(Error::at(names.exact_position, "places a particle outside the box; the snapshot is damaged"));
    }
    if !arrays.get::<u32>(&names.id, &[rows])?.iter().copied().eq(0..count) {
        return Err(Error::at(names.id, "must count up from 0; the snapshot is damaged"));
    }
    let momenta = finite(arrays, &names.momentum, &[rows, 3])?;
    let ids = (0..count).map(|slot| id_in_slot(slot, plasma.cells(), species.per_cell) as usize);
    Ok(ids.map(|id| Particle { position: positions[id], momentum: Vec3::from_slice(&momenta[3 * id..]) }).collect())
}

fn finite<'a>(arrays: &'a Arrays, name: &str, shape: &[usize]) -> Result<&'a [f32]> {
    let values = arrays.get::<f32>(name, shape)?;
    match values.iter().all(|value| value.is_finite()) {
        true => Ok(values),
        false => Err(Error::at(name, "holds a value that is not finite; the snapshot is damaged")),
    }
}

/// `buffers` holds the grid, the background, and then each species' particles and their ids.
pub fn decode(plasma: &Plasma, buffers: &[Vec<u32>]) -> Result<Arrays> {
    let (mut arrays, cells) = (Arrays::default(), plasma.cells() as usize);
    let mut grid: Vec<Cell> = bytemuck::pod_collect_to_vec(&buffers[0]);
    for component in &COMPONENTS {
        let values = grid[..cells].iter_mut().map(|cell| *component.of(cell)).collect();
        arrays.insert_field::<f32>(component.name, &component.lattice(&plasma.grid), values);
    }
    arrays.insert::<f32>(BACKGROUND, &[cells], bytemuck::pod_collect_to_vec(&buffers[1][..cells]));
    for (species, words) in plasma.species.iter().zip(buffers[2..].chunks(2)) {
        let (names, count) = (Names::of(species), plasma.count(species));
        let (rows, axes) = (count as usize, plasma.grid.axes);
        let particles = in_order_of_id(bytemuck::cast_slice(&words[0]), &words[1][..rows])?;
        let positions = || particles.iter().map(|particle| particle.position);
        let coordinates = positions().map(|position| plasma.coordinate(plasma.fixed_point.place(position)));
        arrays.insert::<f64>(names.position, &[rows, axes], coordinates.collect());
        arrays.insert::<u32>(names.exact_position, &[rows, axes], positions().collect());
        let momenta = particles.iter().flat_map(|particle| particle.momentum.to_array());
        arrays.insert::<f32>(names.momentum, &[rows, 3], momenta.collect());
        arrays.insert::<u32>(names.id, &[rows], (0..count).collect());
    }
    Ok(arrays)
}

fn in_order_of_id(particles: &[Particle], ids: &[u32]) -> Result<Vec<Particle>> {
    let (mut ordered, mut seen) = (vec![Particle::default(); ids.len()], vec![false; ids.len()]);
    for (particle, &id) in particles.iter().zip(ids) {
        if seen.get_mut(id as usize).is_none_or(|seen| std::mem::replace(seen, true)) {
            return Err(Error::failure("the particles came back from the GPU with some missing"));
        }
        ordered[id as usize] = *particle;
    }
    Ok(ordered)
}
