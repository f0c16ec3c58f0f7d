//! The whole state on the host, and its arrays in a snapshot.

use std::mem::take;

use glam::{DVec3, UVec3, Vec2, Vec3};

use crate::error::{Error, Result};
use crate::physics::maxwell::nodal::{Cell, Medium, QUANTITIES, Quantity, Rows, initial_fields};
use crate::physics::particles::{
    self, ABSENT, Filter, Particle, Plasma, Progress, Species, SpeciesState, TRAFFIC_WORDS,
};
use crate::solvers::arrays::{damaged, field_shape};
use crate::solvers::{Arrays, Contents, Mesh, Particles, VectorField};

const BACKGROUND: &str = "_state/background_charge";
const ROUNDING: &str = "_state/rounding";
const FLOWS: &str = "_state/energy_flows";
const COMPENSATED: &str = "_state/filter_is_compensated";
/// Whether the filter is mutual, and whether particles are quadratic. A run that predates those has neither.
const CHOICES: &str = "_state/scheme";
const MEMORY: &str = "_state/layers_and_oscillators";

pub struct State {
    pub grid: Vec<Cell>,
    /// As in `maxwell/nodal/flow.wgsl`.
    pub flows: Vec<Vec2>,
    pub species: Vec<SpeciesState>,
    /// The stepper's, if it has any and is not just starting.
    pub memory: Option<Vec<f32>>,
}

/// The name of one of a species' arrays that are there for users to read.
fn public(species: &Species, part: &str) -> String {
    format!("{}_{part}", species.name)
}

/// The name of one that only resuming needs.
fn private(species: &Species, part: &str) -> String {
    format!("_state/{}", public(species, part))
}

impl State {
    pub fn load(gpu: &crate::gpu::Gpu, plasma: &Plasma, medium: &Medium) -> Result<Self> {
        let (species, charges) = particles::load(plasma, medium, 0)?;
        let grid = initial_fields(gpu, &plasma.maxwell, medium, charges)?;
        Ok(Self { flows: vec![Vec2::ZERO; grid.len()], grid, species, memory: None })
    }

    pub fn restore(plasma: &Plasma, arrays: &Arrays) -> Result<Self> {
        let mut grid = vec![Cell::default(); plasma.nodes()];
        for quantity in &QUANTITIES {
            let values = arrays.finite(quantity.name, &field_shape(&quantity.component().lattice(plasma.grid())))?;
            quantity
                .indices(plasma.grid())
                .zip(values)
                .for_each(|(index, value)| *quantity.of(&mut grid[index]) = *value);
        }
        let background = arrays.finite(BACKGROUND, &[grid.len()])?;
        let rounding = arrays.finite(ROUNDING, &[grid.len(), 2])?;
        for ((cell, density), pair) in grid.iter_mut().zip(background).zip(rounding.chunks(2)) {
            cell.j.w = *density;
            [cell.e.w, cell.b.w] = [pair[0], pair[1]];
        }
        let flows = match is_first_release(arrays) {
            true => vec![Vec2::ZERO; grid.len()],
            false => arrays.finite(FLOWS, &[grid.len(), 2])?.chunks(2).map(Vec2::from_slice).collect(),
        };
        let species = plasma.species.iter().map(|species| restore_species(plasma, species, arrays));
        let memory = memory_shape(plasma).map(|shape| arrays.finite(MEMORY, &shape).map(<[f32]>::to_vec));
        Ok(Self { grid, flows, species: species.collect::<Result<_>>()?, memory: memory.transpose()? })
    }
}

fn memory_shape(plasma: &Plasma) -> Option<[usize; 3]> {
    Some([plasma.nodes(), Rows::of(&plasma.maxwell).memory, 4]).filter(|[_, rows, _]| *rows > 0)
}

/// The first release kept no accounts of energy or loading, so its snapshots open them afresh.
fn is_first_release(arrays: &Arrays) -> bool {
    !arrays.0.contains_key(FLOWS)
}

/// Takes from a snapshot what was chosen when its run began, and must hold for as long as it goes on.
pub fn recall_choices(plasma: &mut Plasma, arrays: &Arrays) -> Result<()> {
    // A fast species that was added live has not changed the filter.
    let was_compensated = !is_first_release(arrays) && arrays.get::<u32>(COMPENSATED, &[])?[0] != 0;
    if plasma.filter.is_compensated != was_compensated {
        plasma.filter = if was_compensated { Filter::FOR_FAST_DRIFT } else { Filter::default() };
    }
    let choices = if arrays.0.contains_key(CHOICES) { arrays.get::<u32>(CHOICES, &[2])? } else { &[0; 2] };
    plasma.filter.is_mutual &= choices[0] != 0;
    plasma.is_quadratic = choices[1] != 0;
    for index in 0..plasma.species.len() {
        let name = private(&plasma.species[index], "weight");
        let weight = match is_first_release(arrays) {
            true => midpoint_weight(plasma, &plasma.species[index]),
            false => arrays.get::<f64>(&name, &[2])?[0],
        };
        if !(0.0..f64::INFINITY).contains(&weight) {
            return Err(damaged(name, "is no weight"));
        }
        // A run from before there was any inflow goes on without it.
        let inflow = private(&plasma.species[index], "inflow");
        plasma.species[index].flows_in &= arrays.0.contains_key(&inflow) && arrays.get::<u32>(&inflow, &[])?[0] != 0;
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
    let middle = |n: usize| DVec3::new((n / count(1)) as f64 + 0.5, (n % count(1)) as f64 + 0.5, 0.0);
    let picked = (0..samples).step_by(samples.div_ceil(1 << 18) | 1);
    let densities = picked.filter_map(|n| density.at(plasma.coordinates(middle(n))).ok());
    densities.fold(0.0, f64::max) / f64::from(species.per_cell)
}

fn restore_species(plasma: &Plasma, species: &Species, arrays: &Arrays) -> Result<SpeciesState> {
    let count = plasma.count(species);
    let axes = plasma.grid().axes;
    let rows = arrays.rows(&public(species, "id")).filter(|_| plasma.domain.is_sparse).unwrap_or(count as usize);
    let ids = arrays.get::<u32>(&public(species, "id"), &[rows])?;
    if !ids.is_sorted_by(|a, b| a < b) || ids.last().is_some_and(|&id| id >= count) {
        return Err(damaged(public(species, "id"), &format!("must count upward, below {count}")));
    }
    let positions = arrays.get::<u32>(&private(species, "position"), &[rows, axes])?;
    let momenta = arrays.finite(&public(species, "momentum"), &[rows, 3])?;
    let mut by_id = vec![Particle::NONE; count as usize];
    for ((&id, position), momentum) in ids.iter().zip(positions.chunks(axes)).zip(momenta.chunks(3)) {
        let position = padded(position);
        if !plasma.domain.fixed_point.contains(position) {
            return Err(damaged(private(species, "position"), "places a particle outside the box"));
        }
        by_id[id as usize] = Particle { position, momentum: Vec3::from_slice(momentum) };
    }
    let particles = (0..count).map(plasma.ids_in_slots(species)).map(|id| by_id[id as usize]);
    let mut progress = Progress::new(plasma.rows());
    let mut traffic = vec![0; TRAFFIC_WORDS];
    if !is_first_release(arrays) {
        let saved = arrays.get::<u32>(&private(species, "loading"), &[1 + progress.remainders.len()])?;
        progress = Progress { loaded: saved[0], remainders: saved[1..].to_vec() };
        traffic = arrays.get(&private(species, "traffic"), &[TRAFFIC_WORDS])?.to_vec();
    }
    Ok(SpeciesState { particles: particles.collect(), progress, traffic })
}

fn padded(position: &[u32]) -> UVec3 {
    UVec3::from([0, 1, 2].map(|axis| position.get(axis).copied().unwrap_or(0)))
}

pub fn contents(plasma: &Plasma) -> Contents {
    let mesh = |quantity: &Quantity| {
        let lag = if quantity.vector == VectorField::J { 0.5 } else { 0.0 };
        let lattice = quantity.component().lattice(plasma.grid());
        Mesh { name: quantity.name, component: Some((quantity.vector, quantity.axis)), lattice, lag }
    };
    let particles = plasma.species.iter().map(|species| Particles {
        name: species.name.clone(),
        charge: species.charge,
        mass: species.mass,
        weight: Some(species.weight * plasma.grid().spacing().element_product()),
        starts_staggered: true,
    });
    Contents {
        metres: Some(1.0),
        meshes: QUANTITIES.iter().map(mesh).collect(),
        particles: particles.collect(),
        matter_waves: None,
    }
}

/// `buffers` holds the grid, the flows and the memory, and then each species' particles, their y and z, ids and traffic.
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
    arrays.insert::<u32>(CHOICES, &[2], vec![plasma.filter.is_mutual.into(), plasma.is_quadratic.into()]);
    if let Some(shape) = memory_shape(plasma) {
        arrays.insert::<f32>(
            MEMORY,
            &shape,
            bytemuck::pod_collect_to_vec(&take(&mut buffers[2])[..shape.iter().product()]),
        );
    }
    for ((species, progress), words) in plasma.species.iter().zip(progress).zip(buffers[3..].chunks_mut(4)) {
        let axes = plasma.grid().axes;
        let progress = [&[progress.loaded], &progress.remainders[..]].concat();
        arrays.insert::<u32>(private(species, "loading"), &[progress.len()], progress);
        arrays.insert::<u32>(private(species, "traffic"), &[TRAFFIC_WORDS], take(&mut words[3]));
        arrays.insert::<u32>(private(species, "inflow"), &[], vec![species.flows_in.into()]);
        let per_particle = species.weight * plasma.grid().spacing().element_product();
        arrays.insert(private(species, "weight"), &[2], vec![species.weight, per_particle]);
        let mut slots = slots_by_id(&take(&mut words[2])[..plasma.count(species) as usize])?;
        let [particles, transverse] = [0, 1].map(|index| take(&mut words[index]));
        let is_present = |slot: u32| !plasma.domain.is_sparse || particles[4 * slot as usize] != ABSENT;
        let ids: Vec<u32> = (0..).zip(&slots).filter(|(_, slot)| is_present(**slot)).map(|(id, _)| id).collect();
        slots.retain(|&slot| is_present(slot));
        let rows = ids.len();
        let each = || slots.iter().map(|&slot| Particle::in_slot(slot as usize, &particles, &transverse, axes));
        let exact: Vec<u32> = each().flat_map(|particle| particle.position.to_array().into_iter().take(axes)).collect();
        arrays.insert(
            public(species, "momentum"),
            &[rows, 3],
            each().flat_map(|particle| particle.momentum.to_array()).collect(),
        );
        drop((particles, transverse, slots));
        let coordinates = exact.chunks(axes).flat_map(|position| plasma.domain.coordinates(padded(position)));
        arrays.insert::<f64>(public(species, "position"), &[rows, axes], coordinates.collect());
        arrays.insert::<u32>(private(species, "position"), &[rows, axes], exact);
        arrays.insert::<u32>(public(species, "id"), &[rows], ids);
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
