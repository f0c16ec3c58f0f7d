//! The state at time 0: particles, the fixed background, and fields that obey Gauss's law.

use glam::DVec3;
use rayon::prelude::*;

use super::layout::{COMPONENTS, Cell, Particle, id_in_slot};
use super::plasma::Plasma;
use super::sampling::{digit_reversed, normal_quantile, uniform};
use super::state::State;
use crate::error::Result;

const PARTICLES_A_TASK: usize = 1 << 16;

pub fn load(plasma: &Plasma) -> Result<State> {
    let cells = plasma.cells() as usize;
    let (mut background, mut charge) = (vec![0.0; cells], vec![0.0; cells]);
    let mut particles = Vec::new();
    for (index, species) in plasma.species.iter().enumerate() {
        let (loaded, [before, after]) = load_species(plasma, index)?;
        let unit = species.charge * species.weight() * plasma.fixed_point.charge_unit();
        for node in 0..cells {
            background[node] -= unit * before[node] as f64;
            charge[node] += unit * (after[node] as f64 - before[node] as f64);
        }
        particles.push(loaded);
    }
    let background = background.into_iter().map(|density| density as f32).collect();
    Ok(State { grid: fields(plasma, &charge)?, background, particles })
}

/// The particles, and their tallies of charge on each node before and after the displacement.
fn load_species(plasma: &Plasma, index: usize) -> Result<(Vec<Particle>, [Vec<u64>; 2])> {
    let species = &plasma.species[index];
    let empty = || [(); 2].map(|()| vec![0; plasma.cells() as usize]);
    let mut particles: Vec<Particle> = bytemuck::zeroed_vec(plasma.count(species) as usize);
    let tasks = particles.par_chunks_mut(PARTICLES_A_TASK).enumerate().map(|(task, particles)| {
        let [mut before, mut after] = empty();
        for (slot, particle) in ((task * PARTICLES_A_TASK) as u32..).zip(particles) {
            let (place, momentum) = draw(plasma, index, id_in_slot(slot, plasma.cells(), species.per_cell));
            let (x, mut kick) = (plasma.coordinate(place), DVec3::ZERO);
            for (axis, profile) in species.kick.iter().enumerate() {
                kick[axis] = profile.at(x)?;
            }
            let shift = species.displacement.first().map_or(Ok(0.0), |profile| profile.at(x))?;
            let position = plasma.fixed_point.position(place + shift / plasma.spacing());
            *particle = Particle { position, momentum: (momentum + kick).as_vec3() };
            plasma.fixed_point.weigh(plasma.fixed_point.position(place), &mut before);
            plasma.fixed_point.weigh(position, &mut after);
        }
        Ok([before, after])
    });
    let tallies: Result<_> = tasks.try_reduce(empty, |mut sums, more| {
        sums.iter_mut().flatten().zip(more.iter().flatten()).for_each(|(sum, more)| *sum += more);
        Ok(sums)
    });
    Ok((particles, tallies?))
}

/// A particle's place in cells and its momentum, before any displacement or kick.
fn draw(plasma: &Plasma, index: usize, id: u32) -> (f64, DVec3) {
    let species = &plasma.species[index];
    let random = |part: usize| uniform(plasma.seed << 8 | index as u64, 4 * u64::from(id) + part as u64);
    let place = match species.quiet {
        true => (f64::from(id) + 0.5) / f64::from(species.per_cell),
        false => f64::from(id / species.per_cell) + random(3),
    };
    let mut momentum = species.momentum;
    for axis in (0..3).filter(|&axis| species.thermal[axis] > 0.0) {
        // A different prime for each axis keeps the components independent.
        let even = [digit_reversed::<2>, digit_reversed::<3>, digit_reversed::<5>][axis];
        let share = if species.quiet { even(id, plasma.count(species)) } else { random(axis) };
        momentum[axis] += species.thermal[axis] * normal_quantile(share);
    }
    (place, momentum)
}

/// The scene's initial fields, plus the Ex of zero mean whose divergence is `charge`.
fn fields(plasma: &Plasma, charge: &[f64]) -> Result<Vec<Cell>> {
    let integrate = |sum: &mut f64, density: &f64| {
        *sum += density * plasma.spacing();
        Some(*sum)
    };
    let ex: Vec<f64> = charge.iter().scan(0.0, integrate).collect();
    let mean = ex.iter().sum::<f64>() / ex.len() as f64;
    let mut grid = vec![Cell::default(); ex.len()];
    for (n, cell) in grid.iter_mut().enumerate() {
        cell.e.x = (ex[n] - mean) as f32;
        for (component, profile) in COMPONENTS.iter().zip(&plasma.initial) {
            let x = plasma.coordinate(n as f64 + if component.staggered { 0.5 } else { 0.0 });
            *component.of(cell) += profile.as_ref().map_or(Ok(0.0), |profile| profile.at(x))? as f32;
        }
    }
    Ok(grid)
}
