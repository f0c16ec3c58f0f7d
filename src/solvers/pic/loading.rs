//! Where particles start, and how fast: at time 0, and in each column that a moving box enters.

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::electrostatics::initial_fields;
use super::layout::{Particle, id_in_slot};
use super::plasma::Plasma;
use super::sampling::{digit_reversed, normal_quantile, sub_lattice, uniform};
use super::species::Profile;
use super::state::State;
use crate::error::Result;

const FEWEST_PARTICLES_A_TASK: usize = 1 << 16;
const MOST_TASKS: usize = 64;
/// Steps along x and y of a sequence that covers (0, 1) evenly, from the plastic number.
const DITHER: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);

pub fn load(plasma: &Plasma) -> Result<State> {
    let (mut background, mut charge) = (vec![0.0; plasma.nodes()], vec![0.0; plasma.nodes()]);
    let mut particles = Vec::new();
    for (index, species) in plasma.species.iter().enumerate() {
        let (loaded, [before, after]) = load_species(plasma, index)?;
        let unit = species.charge * species.weight() * plasma.fixed_point.charge_unit();
        for node in 0..plasma.nodes() {
            background[node] -= unit * before[node] as f64;
            charge[node] += unit * (after[node] - before[node]) as f64;
        }
        particles.push(loaded);
    }
    Ok(State { grid: initial_fields(plasma, charge, background)?, particles })
}

/// The particles, and their tallies of charge on each node before and after the displacement.
fn load_species(plasma: &Plasma, index: usize) -> Result<(Vec<Particle>, [Vec<i64>; 2])> {
    let (species, fixed_point) = (&plasma.species[index], plasma.fixed_point);
    let empty = || [(); 2].map(|()| vec![0; plasma.nodes()]);
    let mut particles: Vec<Particle> = bytemuck::zeroed_vec(plasma.count(species) as usize);
    let each = (particles.len() / MOST_TASKS).max(FEWEST_PARTICLES_A_TASK);
    let in_box = plasma.grid.cells.element_product() * species.per_cell;
    let tasks = particles.par_chunks_mut(each).enumerate().map(|(task, particles)| {
        let [mut before, mut after] = empty();
        for (slot, particle) in ((task * each) as u32..).zip(particles) {
            let id = id_in_slot(slot, plasma.cells_with_ids(), species.per_cell);
            *particle = Particle::NONE;
            if let Some((place, momentum)) = if id < in_box { draw(plasma, index, id.into())? } else { None } {
                let shift = vector(&species.displacement, plasma.coordinates(place))?.truncate();
                let position = fixed_point.position(place + shift / plasma.spacing());
                *particle = Particle { position, momentum: momentum.as_vec3() };
                fixed_point.weigh(fixed_point.position(place), &mut before);
                fixed_point.weigh(position, &mut after);
            }
        }
        Ok([before, after])
    });
    let tallies: Result<_> = tasks.try_reduce(empty, |mut sums, more| {
        sums.iter_mut().flatten().zip(more.iter().flatten()).for_each(|(sum, more)| *sum += more);
        Ok(sums)
    });
    Ok((particles, tallies?))
}

/// The first id, and the particles, of the last column of a box that has just moved `moved` cells in all.
pub fn newcomers(plasma: &Plasma, index: usize, moved: u64) -> Result<(u32, Vec<Particle>)> {
    let each = u64::from(plasma.grid.cells.y * plasma.species[index].per_cell);
    let column = u64::from(plasma.grid.cells.x) + moved - 1;
    let particles = (column * each..(column + 1) * each).map(|number| {
        Ok(draw(plasma, index, number)?.map_or(Particle::NONE, |(place, momentum)| Particle {
            position: plasma.fixed_point.position(place - DVec2::X * moved as f64),
            momentum: momentum.as_vec3(),
        }))
    });
    Ok(((column % u64::from(plasma.columns_with_ids()) * each) as u32, particles.collect::<Result<_>>()?))
}

/// The place in cells and the momentum of the particle with this number, if the density there calls for it.
/// Numbers run through a cell, then up its column, then along x.
fn draw(plasma: &Plasma, index: usize, number: u64) -> Result<Option<(DVec2, DVec3)>> {
    let species = &plasma.species[index];
    let (per_cell, rows) = (u64::from(species.per_cell), u64::from(plasma.grid.cells.y));
    let (cell, rank) = (number / per_cell, (number % per_cell) as u32);
    let corner = DVec2::new((cell / rows) as f64, (cell % rows) as f64);
    let mut filled = species.per_cell;
    if let Some(profile) = &species.profile {
        let share = profile.density_at(plasma.coordinates(corner + 0.5))? / species.density;
        filled = filled.min((share * per_cell as f64 + (0.5 + corner.dot(DITHER)).fract()) as u32);
    }
    if rank >= filled {
        return Ok(None);
    }
    let stream = |second: u64| (plasma.seed << 8 | index as u64) ^ second << 7;
    let random = |part: usize| uniform(stream(part as u64 / 4), 4 * number + part as u64 % 4);
    let within = match (species.quiet, plasma.is_plane()) {
        (true, false) => DVec2::X * (f64::from(rank) + 0.5) / f64::from(filled),
        (true, true) => sub_lattice(rank, filled),
        (false, is_plane) => DVec2::new(random(3), if is_plane { random(4) } else { 0.0 }),
    };
    let count = plasma.count(species);
    // A different prime for each part keeps them independent.
    let even = [digit_reversed::<2>, digit_reversed::<3>, digit_reversed::<5>, digit_reversed::<7>];
    let share = |part: usize| match species.quiet {
        true => even[part]((number % u64::from(count)) as u32, count),
        false => random([0, 1, 2, 5][part]),
    };
    let momentum = match &species.juttner {
        Some(juttner) => juttner.draw([0, 1, 2, 3].map(share), species.momentum),
        None => {
            let deviate = |axis| if species.thermal[axis] > 0.0 { normal_quantile(share(axis)) } else { 0.0 };
            species.momentum + species.thermal * DVec3::from([0, 1, 2].map(deviate))
        }
    };
    let place = corner + within;
    Ok(Some((place, momentum + vector(&species.kick, plasma.coordinates(place))?)))
}

fn vector(components: &[Profile], point: DVec2) -> Result<DVec3> {
    let mut vector = DVec3::ZERO;
    for (axis, profile) in components.iter().enumerate() {
        vector[axis] = profile.at(point)?;
    }
    Ok(vector)
}
