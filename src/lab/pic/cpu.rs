//! KEMPO1's stages on the CPU's threads. Gathering and scattering are kept apart from the arithmetic, which vectorises.

use rayon::prelude::*;

use super::plasma::{COURANT, GUIDE_FIELD, KICK, Line, Plasma, TIME_STEP, change};
use super::stages::{BFIELD, CURRNT, EFIELD, POSITN, VELCTY};
use crate::error::Result;
use crate::lab::contestant::{Answer, Contestant, Stages, timed};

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
}

impl Answer for Cpu {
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

fn cross(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn add(a: [f32; 3], factor: f32, b: [f32; 3]) -> [f32; 3] {
    [a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]]
}

fn one_plus_square([x, y, z]: [f32; 3]) -> f32 {
    1.0 + x * x + y * y + z * z
}

fn velcty(line: &Line, particles: &mut [u32], fields: &mut [f32]) {
    let [ex, ey, ez, by, bz] = planes(fields).map(|plane| &*plane);
    // What a particle needs from a cell, side by side: three values, then their changes across it.
    let table = |[a, b, c]: [&[f32]; 3]| -> Vec<[[f32; 3]; 2]> {
        let at = |cell: usize| [a[cell], b[cell], c[cell]];
        (0..a.len()).map(|cell| [at(cell), add(at(line.wrapped(cell + 1)), -1.0, at(cell))]).collect()
    };
    let (on_nodes, between) = (table([ey, ez, ez]), table([ex, by, bz]));
    let gather = |table: &[[[f32; 3]; 2]], position: u32| {
        let [value, slope] = table[line.cell(position)];
        add(value, line.offset(position), slope)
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
            let e = [ex[n], ey[n], ez[n]];
            let before = add([f32::from_bits(ux[n]), f32::from_bits(uy[n]), f32::from_bits(uz[n])], KICK, e);
            let turn = KICK / one_plus_square(before).sqrt();
            let t = [turn * GUIDE_FIELD, turn * by[n], turn * bz[n]];
            let turned = add(before, 2.0 / one_plus_square(t), cross(add(before, 1.0, cross(before, t)), t));
            let after = add(turned, KICK, e);
            (ux[n], uy[n], uz[n]) = (after[0].to_bits(), after[1].to_bits(), after[2].to_bits());
        }
    });
}

fn velocity(ux: u32, uy: u32, uz: u32) -> [f32; 3] {
    let u = [f32::from_bits(ux), f32::from_bits(uy), f32::from_bits(uz)];
    let slowing = one_plus_square(u).sqrt().recip();
    [slowing * u[0], slowing * u[1], slowing * u[2]]
}

fn positn(line: &Line, particles: &mut [u32]) {
    let [x, ux, uy, uz] = planes(particles).map(|plane| plane.par_chunks_mut(BLOCK * FEWEST_BLOCKS));
    (x, ux, uy, uz).into_par_iter().for_each(|(x, ux, uy, uz)| {
        let line = *line;
        for (((x, ux), uy), uz) in x.iter_mut().zip(&*ux).zip(&*uy).zip(&*uz) {
            *x = x.wrapping_add_signed(line.travel(velocity(*ux, *uy, *uz)[0]));
        }
    });
}

/// For each cell, the sums of distances in cells, of vy and of vz. Each thread sums into a grid of its own.
pub fn currnt(line: &Line, particles: &mut [u32]) -> Vec<[f32; 3]> {
    let share = (line.count as usize).div_ceil(rayon::current_num_threads()).max(BLOCK * FEWEST_BLOCKS);
    let [x, ux, uy, uz] = planes(particles).map(|plane| plane.par_chunks(share));
    let grids = (x, ux, uy, uz).into_par_iter().map(|(x, ux, uy, uz)| {
        let mut sums = vec![[0.0; 3]; line.cells as usize];
        let [x, ux, uy, uz] = [x, ux, uy, uz].map(|plane| plane.chunks(BLOCK));
        x.zip(ux).zip(uy).zip(uz).for_each(|(((x, ux), uy), uz)| deposit(*line, [x, ux, uy, uz], &mut sums));
        sums
    });
    let sum = |a: Vec<[f32; 3]>, b: Vec<[f32; 3]>| a.into_iter().zip(b).map(|(a, b)| add(a, 1.0, b)).collect();
    grids.reduce_with(sum).unwrap_or_default()
}

fn deposit(line: Line, [x, ux, uy, uz]: [&[u32]; 4], sums: &mut [[f32; 3]]) {
    let count = x.len().min(BLOCK);
    let (x, ux, uy, uz) = (&x[..count], &ux[..count], &uy[..count], &uz[..count]);
    let [mut starts, mut midpoints] = [[0; BLOCK]; 2];
    let [mut within, mut beyond, mut vy, mut vz] = [[0.0; BLOCK]; 4];
    for n in 0..count {
        let v = velocity(ux[n], uy[n], uz[n]);
        let travel = line.travel(v[0]);
        starts[n] = x[n].wrapping_sub(travel as u32);
        midpoints[n] = starts[n].wrapping_add_signed(travel >> 1);
        let (offset, distance) = (line.offset(starts[n]), travel as f32 * line.cells_per_unit);
        within[n] = distance.max(-offset).min(1.0 - offset);
        (beyond[n], vy[n], vz[n]) = (distance - within[n], v[1], v[2]);
    }
    for n in 0..count {
        let cell = line.cell(starts[n]);
        sums[cell][0] += within[n];
        if beyond[n] != 0.0 {
            sums[line.wrapped(cell.wrapping_add_signed(beyond[n].signum() as isize))][0] += beyond[n];
        }
        let (node, right) = (line.cell(midpoints[n]), line.offset(midpoints[n]));
        for (node, share) in [(node, 1.0 - right), (line.wrapped(node + 1), right)] {
            sums[node][1] += share * vy[n];
            sums[node][2] += share * vz[n];
        }
    }
}

/// Adds `factor` times the difference of `other` across each cell to the value `shift` places on.
fn add_slope(field: &mut [f32], factor: f32, other: &[f32], shift: usize) {
    let last = other.len() - 1;
    for ((value, left), right) in field[shift..].iter_mut().zip(other).zip(&other[1..]) {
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

fn efield(line: &Line, fields: &mut [f32], currents: &[[f32; 3]]) {
    let [ex, ey, ez, by, bz] = planes(fields);
    add_slope(ey, -COURANT, bz, 1);
    add_slope(ez, COURANT, by, 1);
    let factor = TIME_STEP * line.weight;
    for (((ex, ey), ez), [jx, jy, jz]) in ex.iter_mut().zip(ey).zip(ez).zip(currents) {
        (*ex, *ey, *ez) = (*ex - factor / COURANT * jx, *ey - factor * jy, *ez - factor * jz);
    }
}
