//! Where particles start, and how fast: at time 0, and in each column that a moving box enters.

use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;

use super::placement::{Progress, Quota, follow_density};
use super::plasma::Plasma;
use super::position::{FAINT_BITS, Particle};
use super::species::Species;
use super::tiling::TRAFFIC_WORDS;
use crate::error::{Error, Result};
use crate::physics::maxwell::nodal::Medium;
use crate::physics::profile::vector;
use crate::physics::sampling::{GOLDEN_SECTION, even_point, quiet_share, sub_lattice, uniform};
use crate::text::significant;

const FEWEST_PARTICLES_A_TASK: usize = 1 << 16;
const MOST_TASKS: usize = 64;

/// One species, on the host.
pub struct SpeciesState {
    /// In the order of [`Plasma::ids_in_slots`].
    pub particles: Vec<Particle>,
    pub progress: Progress,
    /// As in `particles/traffic.wgsl`.
    pub traffic: Vec<u32>,
}

/// The particles of the species from the `first` on. Then their charge density with
/// the background that cancels it, and that background.
pub fn load(plasma: &Plasma, medium: &Medium, first: usize) -> Result<(Vec<SpeciesState>, [Vec<f64>; 2])> {
    let [mut background, mut charge] = [(); 2].map(|()| vec![0.0; plasma.nodes()]);
    let mut states = Vec::new();
    for (index, species) in plasma.species.iter().enumerate().skip(first) {
        let mut progress = Progress::new(plasma.rows());
        let loader = Loader::new(plasma, index, 0..plasma.grid().cells.x.into(), &mut progress)?;
        let loader = Loader { medium: Some(medium), ..loader };
        let (particles, [before, after]) = loader.fill_box()?;
        let unit = plasma.domain.fixed_point.charge_unit();
        let moved = loader.faintly_moved()?.unwrap_or_else(|| {
            before.iter().zip(&after).map(|(before, after)| unit * (after - before) as f64).collect()
        });
        for node in 0..plasma.nodes() {
            let loaded = species.charge * species.weight * unit * before[node] as f64;
            background[node] -= if species.is_bare { 0.0 } else { loaded };
            charge[node] += species.charge * species.weight * moved[node] + if species.is_bare { loaded } else { 0.0 };
        }
        states.push(SpeciesState { particles, progress, traffic: vec![0; TRAFFIC_WORDS] });
    }
    Ok((states, [charge, background].map(|density| plasma.filter.smooth(plasma.grid(), density))))
}

/// The first id, and the particles, of the last column of a box that has just moved `moved` cells in all.
pub fn newcomers(plasma: &Plasma, index: usize, moved: u64, progress: &mut Progress) -> Result<(u32, Vec<Particle>)> {
    let species = &plasma.species[index];
    if species.count.is_some() {
        return Ok((0, vec![Particle::NONE]));
    }
    let each = u64::from(plasma.rows() * species.per_cell);
    let column = u64::from(plasma.grid().cells.x) + moved - 1;
    let loader = Loader::new(plasma, index, column..column + 1, progress)?;
    let particles = (column * each..(column + 1) * each).map(|number| {
        Ok(loader.draw(number)?.map_or(Particle::NONE, |(place, momentum)| Particle {
            position: plasma.domain.fixed_point.position(place - DVec3::X * moved as f64),
            momentum: momentum.as_vec3(),
        }))
    });
    let mut particles = particles.collect::<Result<Vec<_>>>()?;
    // Each place in a column of ids gets every kind of particle in turn, so that those which linger fill none of them.
    let turn = (u64::from((column as u32).wrapping_mul(GOLDEN_SECTION)) * each) >> 32;
    particles.rotate_left(turn as usize);
    Ok(((column % plasma.columns_with_ids(species) * each) as u32, particles))
}

/// Draws the particles of some columns. Their numbers run through a cell, then up its column, then along x.
struct Loader<'a> {
    plasma: &'a Plasma,
    medium: Option<&'a Medium>,
    index: usize,
    species: &'a Species,
    first_cell: u64,
    /// Where the density varies: for each cell, the particles loaded before it, and the places of its own within it.
    cells: Vec<(u32, Vec<DVec3>)>,
    /// Quiet momenta cover their distribution once in so many particles.
    period: u32,
}

impl<'a> Loader<'a> {
    fn new(plasma: &'a Plasma, index: usize, columns: Range<u64>, progress: &mut Progress) -> Result<Self> {
        let species = &plasma.species[index];
        let rows = u64::from(plasma.rows());
        let period = plasma.count(species);
        let mut loader =
            Self { plasma, medium: None, index, species, first_cell: columns.start * rows, cells: Vec::new(), period };
        let Some(density) = species.profile.as_ref().filter(|_| !species.is_empty) else { return Ok(loader) };
        let mut quotas = Vec::new();
        for column in columns {
            let means = density.column(column)?;
            let own = progress.next_column(&means, species.quota_weight);
            if own.iter().any(|quota| quota.count > species.per_cell) {
                return Err(loader.too_dense(column, &means));
            }
            quotas.extend(own);
        }
        let cells = quotas.par_iter().enumerate().with_min_len(64).map(|(n, quota)| {
            let cell = loader.first_cell + n as u64;
            let mut places: Vec<_> = (0..quota.count).map(|rank| loader.even_place(cell, rank, Some(quota))).collect();
            follow_density(density, density.cell(cell / rows, (cell % rows) as u32), &mut places)?;
            Ok((quota.earlier, places))
        });
        loader.cells = cells.collect::<Result<_>>()?;
        if plasma.window.is_none() {
            loader.period = progress.loaded;
        }
        Ok(loader)
    }

    fn too_dense(&self, column: u64, means: &[f64]) -> Error {
        let species = self.species;
        let x = self.plasma.coordinates(DVec3::X * column as f64).x;
        let numbers = [x, means.iter().copied().fold(0.0, f64::max), species.weight * f64::from(species.per_cell)];
        let [x, found, most] = numbers.map(|number| significant(number, 4));
        Error::failure(format!(
            "{}.density: the moving window has reached a density of {found} at x = {x}, and has particles for only \
             {most}. They are sized for all that it meets by time.end, so set a later one and start again.",
            species.path
        ))
    }

    fn random(&self, number: u64, part: u64) -> f64 {
        uniform((self.plasma.seed << 8 | self.index as u64) ^ (part / 4) << 7, 4 * number + part % 4)
    }

    /// Where a particle would lie in its cell if the density were even across it.
    fn even_place(&self, cell: u64, rank: u32, quota: Option<&Quota>) -> DVec3 {
        let species = self.species;
        let number = cell * u64::from(species.per_cell) + u64::from(rank);
        let count = quota.map_or(species.per_cell, |quota| quota.count);
        let grid = self.plasma.grid();
        let place = match (species.quiet, self.plasma.is_line(), quota) {
            (true, true, Some(quota)) => DVec3::X * quota.share_before(rank),
            (true, true, None) => DVec3::X * (f64::from(rank) + 0.5) / f64::from(count),
            (true, false, _) => sub_lattice(rank, count, grid.axes),
            (false, ..) => grid.per_axis(|axis| self.random(number, [3, 4, 6][axis])),
        };
        grid.per_axis(|axis| place[axis])
    }

    /// The place in cells of a particle that is counted.
    fn counted_place(&self, number: u64, count: u32) -> DVec3 {
        let Self { species: Species { region, quiet, .. }, plasma, .. } = self;
        let mut shares = even_point(number as u32, 2);
        shares = DVec3::new((number as f64 + 0.5) / f64::from(count), shares.x, shares.y);
        let share = |axis: usize| if *quiet { shares[axis] } else { self.random(number, [3, 4, 6][axis]) };
        (region.low() + 2.0 * region.half * DVec3::from([0, 1, 2].map(share)) - plasma.grid().corner())
            / plasma.spacing()
    }

    /// The place in cells and the momentum of the particle with this number, if the density there calls for it.
    fn draw(&self, number: u64) -> Result<Option<(DVec3, DVec3)>> {
        let Self { plasma, species, .. } = self;
        let per_cell = u64::from(species.per_cell);
        let rows = u64::from(plasma.rows());
        let (cell, rank) = (number / per_cell, (number % per_cell) as u32);
        let row = (cell % rows) as u32;
        let corner = DVec3::new(
            (cell / rows) as f64,
            (row % plasma.grid().cells.y).into(),
            (row / plasma.grid().cells.y).into(),
        );
        // Quiet momenta go by the count of real particles. Slots would give a thin plasma only the slowest.
        let (place, serial) = match (species.count, self.cells.get((cell - self.first_cell) as usize)) {
            _ if species.is_empty => return Ok(None),
            (Some(count), _) => (self.counted_place(number, count), number),
            (None, Some((earlier, places))) => match places.get(rank as usize) {
                Some(place) => (corner + *place, u64::from(earlier.wrapping_add(rank))),
                None => return Ok(None),
            },
            (None, None) => (corner + self.even_place(cell, rank, None), number),
        };
        if self.medium.is_some_and(|medium| medium.is_solid_at(place)) {
            return Ok(None);
        }
        let momentum = species.momentum_at(|part| match species.quiet {
            true => quiet_share(part, (serial % u64::from(self.period)) as u32, self.period),
            false => self.random(number, [0, 1, 2, 5][part]),
        });
        Ok(Some((place, momentum + vector(&species.kick, plasma.coordinates(place))?)))
    }

    /// In cells.
    fn displacement(&self, place: DVec3) -> Result<DVec3> {
        let shift = vector(&self.species.displacement, self.plasma.coordinates(place))?;
        Ok(shift / self.plasma.spacing())
    }

    fn slots_in_box(&self) -> u32 {
        self.species.count.unwrap_or(self.plasma.grid().cells.element_product() * self.species.per_cell)
    }

    /// The particles, and their tallies of charge on each node before and after the displacement.
    fn fill_box(&self) -> Result<(Vec<Particle>, [Vec<i64>; 2])> {
        let Self { plasma, species, .. } = self;
        let fixed_point = plasma.domain.fixed_point;
        let empty = || [(); 2].map(|()| vec![0; plasma.nodes()]);
        let mut particles: Vec<Particle> = bytemuck::zeroed_vec(plasma.count(species) as usize);
        let each = (particles.len() / MOST_TASKS).max(FEWEST_PARTICLES_A_TASK);
        let id_in_slot = plasma.ids_in_slots(species);
        let is_displaced = !species.displacement.is_empty();
        let tasks = particles.par_chunks_mut(each).enumerate().map(|(task, particles)| {
            let [mut before, mut after] = empty();
            for (slot, particle) in ((task * each) as u32..).zip(particles) {
                let id = id_in_slot(slot);
                *particle = Particle::NONE;
                if let Some((place, momentum)) = if id < self.slots_in_box() { self.draw(id.into())? } else { None } {
                    let position = fixed_point.position(place + self.displacement(place)?);
                    *particle = Particle { position, momentum: momentum.as_vec3() };
                    if !species.is_test {
                        fixed_point.weigh(fixed_point.position(place), plasma.is_quadratic, &mut before);
                    }
                    if !species.is_test && is_displaced {
                        fixed_point.weigh(position, plasma.is_quadratic, &mut after);
                    }
                }
            }
            Ok([before, after])
        });
        let tallies: Result<_> = tasks.try_reduce(empty, |mut sums, more| {
            sums.iter_mut().flatten().zip(more.iter().flatten()).for_each(|(sum, more)| *sum += more);
            Ok(sums)
        });
        let [before, after] = tallies?;
        let after = if is_displaced { after } else { before.clone() };
        Ok((particles, [before, after]))
    }

    /// The particles that each node gains by a displacement, if that is too small for positions to resolve.
    fn faintly_moved(&self) -> Result<Option<Vec<f64>>> {
        let Self { plasma, species, .. } = self;
        let in_cells = species.displacement.iter().zip(plasma.spacing().to_array());
        let largest = in_cells.map(|(profile, cell)| profile.amplitude(plasma.grid()) / cell).fold(0.0, f64::max);
        let faint = f64::from(1 << FAINT_BITS) * plasma.domain.fixed_point.charge_unit();
        if !species.is_slow || largest == 0.0 || largest > faint {
            return Ok(None);
        }
        // The charge is linear in so small a move, which is magnified until f64 resolves it.
        let gain = (1e-7 / largest).max(1.0);
        let mut moved = vec![0.0; plasma.nodes()];
        for number in 0..self.slots_in_box() {
            let Some((place, _)) = self.draw(number.into())? else { continue };
            let before = plasma.domain.fixed_point.shares(place);
            let after = plasma.domain.fixed_point.shares(place + gain * self.displacement(place)?);
            before.for_each(|(node, share)| moved[node] -= share / gain);
            after.for_each(|(node, share)| moved[node] += share / gain);
        }
        Ok(Some(moved))
    }
}
