//! KEMPO1's stages on the CPU's threads. Gathering and scattering are kept apart from the arithmetic, which vectorises.

use glam::Vec3;
use itertools::izip;
use rayon::prelude::*;

use super::plasma::{COURANT, GUIDE_FIELD, KICK, Line, Plasma, TIME_STEP, change};
use super::stages::{BFIELD, CURRNT, EFIELD, POSITN, VELCTY};
use crate::error::Result;
use crate::lab::contestant::{Contestant, Stages, timed};

/// Particles whose fields or velocities are held at once, within the nearest cache.
const BLOCK: usize = 256;
/// Fewer blocks than this are not worth another thread.
const FEWEST_BLOCKS: usize = 16;

pub struct Cpu {
    plasma: Plasma,
    start: Vec<f32>,
}

impl Cpu {
    pub fn new(plasma: &Plasma) -> Self {
        Self { plasma: plasma.clone(), start: plasma.fields.clone() }
    }

    fn step(&mut self) -> Stages {
        let Plasma { line, particles, fields } = &mut self.plasma;
        let mut currents = Vec::new();
        vec![
            timed(VELCTY, || velcty(line, particles, fields)),
            timed(POSITN, || positn(line, particles)),
            timed(CURRNT, || currents = currnt(line, particles)),
            timed(BFIELD, || bfield(fields)),
            timed(EFIELD, || efield(line, fields, &currents)),
            timed(BFIELD, || bfield(fields)),
        ]
    }
}

impl Contestant for Cpu {
    fn advance(&mut self, steps: u64) -> Result<()> {
        rayon::scope(|_| (0..steps).for_each(|_| drop(self.step())));
        Ok(())
    }

    fn stages(&mut self) -> Result<Stages> {
        Ok(rayon::scope(|_| self.step()))
    }

    fn answer(&mut self) -> Result<Vec<f32>> {
        Ok(change(&self.plasma.fields, &self.start))
    }
}

impl Line {
    fn cell(&self, position: u32) -> usize {
        (position >> self.offset_bits) as usize
    }

    fn wrapped(&self, cell: usize) -> usize {
        cell & (self.cells as usize - 1)
    }

    fn offset(&self, position: u32) -> f32 {
        (position & ((1 << self.offset_bits) - 1)) as i32 as f32 * self.cells_per_unit
    }

    fn travel(&self, speed: f32) -> i32 {
        (speed * self.light_travel + 0.5f32.copysign(speed)) as i32
    }
}

fn planes<T, const N: usize>(values: &mut [T]) -> [&mut [T]; N] {
    let mut planes = values.chunks_exact_mut(values.len() / N);
    std::array::from_fn(|_| planes.next().unwrap_or_default())
}

fn momentum(ux: u32, uy: u32, uz: u32) -> Vec3 {
    Vec3::new(f32::from_bits(ux), f32::from_bits(uy), f32::from_bits(uz))
}

/// The Boris push: half of E's kick, a rotation about B, and the other half.
fn velcty(line: &Line, particles: &mut [u32], fields: &mut [f32]) {
    let [ex, ey, ez, by, bz] = planes(fields).map(|plane| &*plane);
    // What a particle needs from a cell, side by side: three values, then their changes across it.
    let table = |[a, b, c]: [&[f32]; 3]| -> Vec<[Vec3; 2]> {
        let at = |cell: usize| Vec3::new(a[cell], b[cell], c[cell]);
        (0..a.len()).map(|cell| [at(cell), at(line.wrapped(cell + 1)) - at(cell)]).collect()
    };
    let (on_nodes, between) = (table([ey, ez, ez]), table([ex, by, bz]));
    let gather = |table: &[[Vec3; 2]], position: u32| {
        let [value, slope] = table[line.cell(position)];
        (value + line.offset(position) * slope).to_array()
    };
    let [x, ux, uy, uz] = planes(particles).map(|plane| plane.par_chunks_mut(BLOCK));
    (x, ux, uy, uz).into_par_iter().with_min_len(FEWEST_BLOCKS).for_each(|(x, ux, uy, uz)| {
        let count = x.len().min(BLOCK);
        let (x, ux, uy, uz) = (&x[..count], &mut ux[..count], &mut uy[..count], &mut uz[..count]);
        let [mut ex, mut ey, mut ez, mut by, mut bz] = [[0.0; BLOCK]; 5];
        for n in 0..count {
            [ey[n], ez[n], _] = gather(&on_nodes, x[n]);
            [ex[n], by[n], bz[n]] = gather(&between, x[n].wrapping_sub(1 << (line.offset_bits - 1)));
        }
        for n in 0..count {
            let kick = KICK * Vec3::new(ex[n], ey[n], ez[n]);
            let before = momentum(ux[n], uy[n], uz[n]) + kick;
            let t = KICK / (1.0 + before.length_squared()).sqrt() * Vec3::new(GUIDE_FIELD, by[n], bz[n]);
            let after = before + 2.0 / (1.0 + t.length_squared()) * (before + before.cross(t)).cross(t) + kick;
            (ux[n], uy[n], uz[n]) = (after.x.to_bits(), after.y.to_bits(), after.z.to_bits());
        }
    });
}

fn velocity(ux: u32, uy: u32, uz: u32) -> Vec3 {
    let u = momentum(ux, uy, uz);
    u * (1.0 + u.length_squared()).sqrt().recip()
}

fn positn(line: &Line, particles: &mut [u32]) {
    let [x, ux, uy, uz] = planes(particles).map(|plane| plane.par_chunks_mut(BLOCK * FEWEST_BLOCKS));
    (x, ux, uy, uz).into_par_iter().for_each(|(x, ux, uy, uz)| {
        let line = *line;
        for (x, ux, uy, uz) in izip!(x, ux, uy, uz) {
            *x = x.wrapping_add_signed(line.travel(velocity(*ux, *uy, *uz).x));
        }
    });
}

/// For each cell, the sums of distances in cells, of vy and of vz. Each thread sums into a grid of its own.
pub fn currnt(line: &Line, particles: &mut [u32]) -> Vec<Vec3> {
    let share = (line.count as usize).div_ceil(rayon::current_num_threads()).max(BLOCK * FEWEST_BLOCKS);
    let [x, ux, uy, uz] = planes(particles).map(|plane| plane.par_chunks(share));
    let grids = (x, ux, uy, uz).into_par_iter().map(|(x, ux, uy, uz)| {
        let mut sums = vec![Vec3::ZERO; line.cells as usize];
        let [x, ux, uy, uz] = [x, ux, uy, uz].map(|plane| plane.chunks(BLOCK));
        izip!(x, ux, uy, uz).for_each(|block| deposit(*line, block.into(), &mut sums));
        sums
    });
    let sum = |a: Vec<Vec3>, b: Vec<Vec3>| a.into_iter().zip(b).map(|(a, b)| a + b).collect();
    grids.reduce_with(sum).unwrap_or_default()
}

fn deposit(line: Line, [x, ux, uy, uz]: [&[u32]; 4], sums: &mut [Vec3]) {
    let count = x.len().min(BLOCK);
    let (x, ux, uy, uz) = (&x[..count], &ux[..count], &uy[..count], &uz[..count]);
    let [mut starts, mut midpoints] = [[0; BLOCK]; 2];
    let [mut within, mut beyond, mut vy, mut vz] = [[0.0; BLOCK]; 4];
    for n in 0..count {
        let v = velocity(ux[n], uy[n], uz[n]);
        let travel = line.travel(v.x);
        starts[n] = x[n].wrapping_sub(travel as u32);
        midpoints[n] = starts[n].wrapping_add_signed(travel >> 1);
        let offset = line.offset(starts[n]);
        let distance = travel as f32 * line.cells_per_unit;
        within[n] = distance.max(-offset).min(1.0 - offset);
        beyond[n] = distance - within[n];
        (vy[n], vz[n]) = (v.y, v.z);
    }
    for n in 0..count {
        let cell = line.cell(starts[n]);
        sums[cell].x += within[n];
        if beyond[n] != 0.0 {
            sums[line.wrapped(cell.wrapping_add_signed(beyond[n].signum() as isize))].x += beyond[n];
        }
        let (node, right) = (line.cell(midpoints[n]), line.offset(midpoints[n]));
        for (node, share) in [(node, 1.0 - right), (line.wrapped(node + 1), right)] {
            sums[node].y += share * vy[n];
            sums[node].z += share * vz[n];
        }
    }
}

/// Adds `factor` times the difference of `other` across each cell to the value `shift` places on.
fn add_slope(field: &mut [f32], factor: f32, other: &[f32], shift: usize) {
    let last = other.len() - 1;
    for (value, left, right) in izip!(&mut field[shift..], other, &other[1..]) {
        *value += factor * (right - left);
    }
    field[(last + shift) % other.len()] += factor * (other[0] - other[last]);
}

/// Half a step.
fn bfield(fields: &mut [f32]) {
    let [_, ey, ez, by, bz] = planes(fields);
    add_slope(by, 0.5 * COURANT, ez, 0);
    add_slope(bz, -0.5 * COURANT, ey, 0);
}

fn efield(line: &Line, fields: &mut [f32], currents: &[Vec3]) {
    let [ex, ey, ez, by, bz] = planes(fields);
    add_slope(ey, -COURANT, bz, 1);
    add_slope(ez, COURANT, by, 1);
    let factor = TIME_STEP * line.weight;
    for (ex, ey, ez, j) in izip!(ex, ey, ez, currents) {
        (*ex, *ey, *ez) = (*ex - factor / COURANT * j.x, *ey - factor * j.y, *ez - factor * j.z);
    }
}
