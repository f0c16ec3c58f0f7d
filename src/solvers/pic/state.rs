//! The whole state on the host, and its arrays in a snapshot.

use std::mem::take;

use glam::{DVec2, UVec3, Vec2, Vec3};

use crate::error::{Error, Result};
use crate::physics::maxwell::nodal::{Cell, QUANTITIES, Quantity, Vector};
use crate::physics::particles::{
    self, ABSENT, Filter, Particle, Plasma, Progress, Species, SpeciesState, TRAFFIC_WORDS, id_in_slot,
};
use crate::solvers::{Arrays, Contents, Mesh, Particles, VectorField};

const BACKGROUND: &str = "_state/background_charge";
const ROUNDING: &str = "_state/rounding";
const FLOWS: &str = "_state/energy_flows";
const COMPENSATED: &str = "_state/filter_is_compensated";

pub struct State {
    pub grid: Vec<Cell>,
    /// As in `maxwell/nodal/flow.wgsl`.
    pub flows: Vec<Vec2>,
    pub species: Vec<SpeciesState>,
}

/// The names of a species' arrays.
struct Names {
    position: String,
    momentum: String,
    id: String,
    exact_position: String,
    weight: String,
    progress: String,
    traffic: String,
}

impl Names {
    fn of(Species { name, .. }: &Species) -> Self {
        Self {
            position: format!("{name}_position"),
            momentum: format!("{name}_momentum"),
            id: format!("{name}_id"),
            exact_position: format!("_state/{name}_position"),
            weight: format!("_state/{name}_weight"),
            progress: format!("_state/{name}_loading"),
            traffic: format!("_state/{name}_traffic"),
        }
    }
}

impl State {
    pub fn load(plasma: &Plasma) -> Result<Self> {
        let (species, grid) = particles::load(plasma)?;
        Ok(Self { flows: vec![Vec2::ZERO; grid.len()], grid, species })
    }

    pub fn restore(plasma: &Plasma, arrays: &Arrays) -> Result<Self> {
        let mut grid = vec![Cell::default(); plasma.nodes()];
        for quantity in &QUANTITIES {
            let values =
                finite(quantity.name, arrays.field(quantity.name, &quantity.component().lattice(plasma.grid()))?)?;
            let indices = quantity.indices(plasma.grid());
            indices.zip(values).for_each(|(index, value)| *quantity.of(&mut grid[index]) = *value);
        }
        let background = finite(BACKGROUND, arrays.get(BACKGROUND, &[grid.len()])?)?;
        grid.iter_mut().zip(background).for_each(|(cell, density)| cell.j.w = *density);
        let rounding = finite(ROUNDING, arrays.get(ROUNDING, &[grid.len(), 2])?)?;
        for (cell, pair) in grid.iter_mut().zip(rounding.chunks(2)) {
            [cell.e.w, cell.b.w] = [pair[0], pair[1]];
        }
        let rows = plasma.grid().cells.y;
        let mut state = Self { flows: vec![Vec2::ZERO; grid.len()], grid, species: Vec::new() };
        for species in &plasma.species {
            let particles = restore_species(plasma, species, arrays)?;
            state.species.push(SpeciesState {
                particles,
                progress: Progress::new(rows),
                traffic: vec![0; TRAFFIC_WORDS],
            });
        }
        // The first release kept no accounts, so its snapshots open them afresh.
        if arrays.0.contains_key(FLOWS) {
            state.flows =
                finite(FLOWS, arrays.get(FLOWS, &[plasma.nodes(), 2])?)?.chunks(2).map(Vec2::from_slice).collect();
            for (names, own) in plasma.species.iter().map(Names::of).zip(&mut state.species) {
                let progress = arrays.get::<u32>(&names.progress, &[1 + rows as usize])?;
                own.progress = Progress { loaded: progress[0], remainders: progress[1..].to_vec() };
                own.traffic = arrays.get(&names.traffic, &[TRAFFIC_WORDS])?.to_vec();
            }
        }
        Ok(state)
    }
}

/// Takes from a snapshot what was chosen when its run began, and must hold for as long as it goes on.
pub fn recall_choices(plasma: &mut Plasma, arrays: &Arrays) -> Result<()> {
    let is_first_release = !arrays.0.contains_key(FLOWS);
    if plasma.filter.is_compensated && (is_first_release || arrays.get::<u32>(COMPENSATED, &[])?[0] == 0) {
        plasma.filter = Filter::default();
    }
    for index in 0..plasma.species.len() {
        let name = Names::of(&plasma.species[index]).weight;
        let weight = match is_first_release {
            true => midpoint_weight(plasma, &plasma.species[index]),
            false => arrays.get::<f64>(&name, &[2])?[0],
        };
        if !(0.0..f64::INFINITY).contains(&weight) {
            return Err(Error::at(name, "is no weight; the snapshot is damaged"));
        }
        plasma.species[index].weight = weight;
        plasma.species[index].quota_weight = weight;
    }
    Ok(())
}

/// The first release saved no weights. It went by the middles of evenly picked cells, up to 32 boxes ahead.
fn midpoint_weight(plasma: &Plasma, species: &Species) -> f64 {
    let Some(density) = &species.profile else { return species.weight };
    let count = |axis: usize| if density.varies_along(axis) { plasma.grid().cells[axis] as usize } else { 1 };
    let samples = count(0) * count(1) * if plasma.window.is_some() { 33 } else { 1 };
    let middle = |n: usize| DVec2::new((n / count(1)) as f64, (n % count(1)) as f64) + 0.5;
    let picked = (0..samples).step_by(samples.div_ceil(1 << 18) | 1);
    let densities = picked.filter_map(|n| density.at(plasma.coordinates(middle(n))).ok());
    densities.fold(0.0, f64::max) / f64::from(species.per_cell)
}

fn restore_species(plasma: &Plasma, species: &Species, arrays: &Arrays) -> Result<Vec<Particle>> {
    let names = Names::of(species);
    let count = plasma.count(species);
    let axes = plasma.grid().axes;
    let saved_rows = arrays.0.get(&names.id).and_then(|ids| ids.shape.first().copied());
    let rows = saved_rows.filter(|_| plasma.domain.is_sparse).unwrap_or(count as usize);
    let ids = arrays.get::<u32>(&names.id, &[rows])?;
    if !ids.is_sorted_by(|a, b| a < b) || ids.last().is_some_and(|&id| id >= count) {
        return Err(Error::at(names.id, format!("must count upward, below {count}; the snapshot is damaged")));
    }
    let positions = arrays.get::<u32>(&names.exact_position, &[rows, axes])?;
    let momenta = finite(&names.momentum, arrays.get(&names.momentum, &[rows, 3])?)?;
    let mut by_id = vec![Particle::NONE; count as usize];
    for ((&id, position), momentum) in ids.iter().zip(positions.chunks(axes)).zip(momenta.chunks(3)) {
        let position = padded(position);
        if !plasma.domain.fixed_point.contains(position) {
            return Err(Error::at(names.exact_position, "places a particle outside the box; the snapshot is damaged"));
        }
        by_id[id as usize] = Particle { position, momentum: Vec3::from_slice(momentum) };
    }
    Ok((0..count).map(|slot| by_id[id_in_slot(slot, plasma.cells_with_ids(), species.per_cell) as usize]).collect())
}

fn padded(position: &[u32]) -> UVec3 {
    UVec3::from([0, 1, 2].map(|axis| position.get(axis).copied().unwrap_or(0)))
}

pub fn finite<'a>(name: &str, values: &'a [f32]) -> Result<&'a [f32]> {
    match values.iter().all(|value| value.is_finite()) {
        true => Ok(values),
        false => Err(Error::at(name, "holds a value that is not finite; the snapshot is damaged")),
    }
}

pub fn contents(plasma: &Plasma) -> Contents {
    let mesh = |quantity: &Quantity| {
        let vector = [VectorField::E, VectorField::B, VectorField::J][quantity.vector as usize];
        let lag = if quantity.vector == Vector::J { 0.5 } else { 0.0 };
        let lattice = quantity.component().lattice(plasma.grid());
        Mesh { name: quantity.name, component: Some((vector, quantity.axis)), lattice, lag }
    };
    let particles = plasma.species.iter().map(|species| Particles {
        name: species.name.clone(),
        charge: species.charge,
        mass: species.mass,
        weight: Some(species.weight * plasma.grid().spacing().element_product()),
        starts_staggered: true,
    });
    Contents { metres: Some(1.0), meshes: QUANTITIES.iter().map(mesh).collect(), particles: particles.collect() }
}

/// `buffers` holds the grid and the flows, and then each species' particles, their y, ids and traffic.
/// Each is freed once it is read.
pub fn decode(plasma: &Plasma, progress: &[Progress], buffers: &mut [Vec<u32>]) -> Result<Arrays> {
    let mut arrays = Arrays::default();
    let nodes = plasma.nodes();
    let mut grid: Vec<Cell> = bytemuck::pod_collect_to_vec(&take(&mut buffers[0]));
    for quantity in &QUANTITIES {
        let values = quantity.indices(plasma.grid()).map(|index| *quantity.of(&mut grid[index])).collect();
        arrays.insert_field::<f32>(quantity.name, &quantity.component().lattice(plasma.grid()), values);
    }
    arrays.insert::<f32>(BACKGROUND, &[nodes], grid[..nodes].iter().map(|cell| cell.j.w).collect());
    arrays.insert::<f32>(ROUNDING, &[nodes, 2], grid[..nodes].iter().flat_map(|cell| [cell.e.w, cell.b.w]).collect());
    drop(grid);
    arrays.insert::<f32>(FLOWS, &[nodes, 2], bytemuck::pod_collect_to_vec(&take(&mut buffers[1])[..2 * nodes]));
    arrays.insert::<u32>(COMPENSATED, &[], vec![plasma.filter.is_compensated.into()]);
    for ((species, progress), words) in plasma.species.iter().zip(progress).zip(buffers[2..].chunks_mut(4)) {
        let names = Names::of(species);
        let axes = plasma.grid().axes;
        let progress = [&[progress.loaded], &progress.remainders[..]].concat();
        arrays.insert::<u32>(names.progress, &[progress.len()], progress);
        arrays.insert::<u32>(names.traffic, &[TRAFFIC_WORDS], take(&mut words[3]));
        arrays.insert::<f64>(
            names.weight,
            &[2],
            vec![species.weight, species.weight * plasma.grid().spacing().element_product()],
        );
        let mut slots = slots_by_id(&take(&mut words[2])[..plasma.count(species) as usize])?;
        let [particles, transverse] = [0, 1].map(|index| take(&mut words[index]));
        let is_present = |slot: u32| !plasma.domain.is_sparse || particles[4 * slot as usize] != ABSENT;
        let ids: Vec<u32> = (0..).zip(&slots).filter(|(_, slot)| is_present(**slot)).map(|(id, _)| id).collect();
        slots.retain(|&slot| is_present(slot));
        let rows = ids.len();
        let each = || slots.iter().map(|&slot| Particle::in_slot(slot as usize, &particles, &transverse, axes));
        let exact: Vec<u32> = each().flat_map(|particle| particle.position.to_array().into_iter().take(axes)).collect();
        arrays.insert(names.momentum, &[rows, 3], each().flat_map(|particle| particle.momentum.to_array()).collect());
        drop((particles, transverse, slots));
        let coordinates = exact.chunks(axes).flat_map(|position| plasma.domain.coordinates(padded(position)));
        arrays.insert::<f64>(names.position, &[rows, axes], coordinates.collect());
        arrays.insert::<u32>(names.exact_position, &[rows, axes], exact);
        arrays.insert::<u32>(names.id, &[rows], ids);
    }
    Ok(arrays)
}

fn slots_by_id(ids: &[u32]) -> Result<Vec<u32>> {
    let mut slots = vec![u32::MAX; ids.len()];
    for (slot, &id) in (0..).zip(ids) {
        if slots.get_mut(id as usize).is_none_or(|found| std::mem::replace(found, slot) != u32::MAX) {
            return Err(Error::failure("the particles came back from the GPU with some missing"));
        }
    }
    Ok(slots)
}
