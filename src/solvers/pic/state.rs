//! The whole state on the host, and its arrays in a snapshot.

use glam::{UVec2, Vec3};

use super::layout::{ABSENT, COMPONENTS, Cell, Particle, id_in_slot};
use super::plasma::Plasma;
use super::species::Species;
use crate::error::{Error, Result};
use crate::solvers::Arrays;

const BACKGROUND: &str = "_state/background_charge";
const ROUNDING: &str = "_state/rounding";

pub struct State {
    pub grid: Vec<Cell>,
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
        let mut grid = vec![Cell::default(); plasma.nodes()];
        for component in &COMPONENTS {
            let values = finite(component.name, arrays.field(component.name, &component.lattice(&plasma.grid))?)?;
            let indices = component.indices(&plasma.grid);
            indices.zip(values).for_each(|(index, value)| *component.of(&mut grid[index]) = *value);
        }
        let background = finite(BACKGROUND, arrays.get(BACKGROUND, &[grid.len()])?)?;
        grid.iter_mut().zip(background).for_each(|(cell, density)| cell.j.w = *density);
        let rounding = finite(ROUNDING, arrays.get(ROUNDING, &[grid.len(), 2])?)?;
        grid.iter_mut().zip(rounding.chunks(2)).for_each(|(cell, pair)| (cell.e.w, cell.b.w) = (pair[0], pair[1]));
        let particles = plasma.species.iter().map(|species| restore_species(plasma, species, arrays));
        Ok(Self { grid, particles: particles.collect::<Result<_>>()? })
    }
}

fn restore_species(plasma: &Plasma, species: &Species, arrays: &Arrays) -> Result<Vec<Particle>> {
    let (names, count, axes) = (Names::of(species), plasma.count(species), plasma.grid.axes);
    let saved_rows = arrays.0.get(&names.id).and_then(|ids| ids.shape.first().copied());
    let rows = saved_rows.filter(|_| plasma.is_sparse).unwrap_or(count as usize);
    let ids = arrays.get::<u32>(&names.id, &[rows])?;
    if !ids.is_sorted_by(|a, b| a < b) || ids.last().is_some_and(|&id| id >= count) {
        return Err(Error::at(names.id, format!("must count upward, below {count}; the snapshot is damaged")));
    }
    let positions = arrays.get::<u32>(&names.exact_position, &[rows, axes])?;
    let momenta = finite(&names.momentum, arrays.get(&names.momentum, &[rows, 3])?)?;
    let mut by_id = vec![Particle::NONE; count as usize];
    for ((&id, position), momentum) in ids.iter().zip(positions.chunks(axes)).zip(momenta.chunks(3)) {
        let position = UVec2::new(position[0], position.get(1).copied().unwrap_or(0));
        if !plasma.fixed_point.contains(position) {
            return Err(Error::at(names.exact_position, "places a particle outside the box; the snapshot is damaged"));
        }
        by_id[id as usize] = Particle { position, momentum: Vec3::from_slice(momentum) };
    }
    Ok((0..count).map(|slot| by_id[id_in_slot(slot, plasma.cells_with_ids(), species.per_cell) as usize]).collect())
}

pub fn finite<'a>(name: &str, values: &'a [f32]) -> Result<&'a [f32]> {
    match values.iter().all(|value| value.is_finite()) {
        true => Ok(values),
        false => Err(Error::at(name, "holds a value that is not finite; the snapshot is damaged")),
    }
}

/// `buffers` holds the grid, and then each species' particles, heights and ids.
pub fn decode(plasma: &Plasma, buffers: &[Vec<u32>]) -> Result<Arrays> {
    let (mut arrays, nodes) = (Arrays::default(), plasma.nodes());
    let mut grid: Vec<Cell> = bytemuck::pod_collect_to_vec(&buffers[0]);
    for component in &COMPONENTS {
        let values = component.indices(&plasma.grid).map(|index| *component.of(&mut grid[index])).collect();
        arrays.insert_field::<f32>(component.name, &component.lattice(&plasma.grid), values);
    }
    arrays.insert::<f32>(BACKGROUND, &[nodes], grid[..nodes].iter().map(|cell| cell.j.w).collect());
    arrays.insert::<f32>(ROUNDING, &[nodes, 2], grid[..nodes].iter().flat_map(|cell| [cell.e.w, cell.b.w]).collect());
    for (species, words) in plasma.species.iter().zip(buffers[1..].chunks(3)) {
        let (names, axes) = (Names::of(species), plasma.grid.axes);
        let slots = slots_by_id(&words[2][..plasma.count(species) as usize])?;
        let is_present = |&(_, slot): &(u32, usize)| !plasma.is_sparse || words[0][4 * slot] != ABSENT;
        let (ids, slots): (Vec<u32>, Vec<usize>) = (0..).zip(slots).filter(is_present).unzip();
        let position = |&slot: &usize| UVec2::new(words[0][4 * slot], if axes == 2 { words[1][slot] } else { 0 });
        let (positions, rows) = (slots.iter().map(position), ids.len());
        let coordinates = positions.clone().map(|position| plasma.coordinates(plasma.fixed_point.place(position)));
        let coordinates = coordinates.flat_map(|point| point.to_array().into_iter().take(axes));
        arrays.insert::<f64>(names.position, &[rows, axes], coordinates.collect());
        let exact = positions.flat_map(|position| position.to_array().into_iter().take(axes));
        arrays.insert::<u32>(names.exact_position, &[rows, axes], exact.collect());
        let momenta = slots.iter().flat_map(|slot| &words[0][4 * slot + 1..][..3]);
        arrays.insert::<f32>(names.momentum, &[rows, 3], momenta.map(|bits| f32::from_bits(*bits)).collect());
        arrays.insert::<u32>(names.id, &[rows], ids);
    }
    Ok(arrays)
}

fn slots_by_id(ids: &[u32]) -> Result<Vec<usize>> {
    let mut slots = vec![usize::MAX; ids.len()];
    for (slot, &id) in ids.iter().enumerate() {
        if slots.get_mut(id as usize).is_none_or(|found| std::mem::replace(found, slot) != usize::MAX) {
            return Err(Error::failure("the particles came back from the GPU with some missing"));
        }
    }
    Ok(slots)
}
