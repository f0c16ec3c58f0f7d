//! The particles on the GPU: their buffers, and the kernels that push, weigh, bin and shift them.

use glam::UVec2;
use rayon::prelude::*;

use super::layout::{CELL_GROUP, Chunk, LONGEST_CHUNK, PARTICLE_GROUP, Particle, Population, Tiling, id_in_slot};
use super::loading::newcomers;
use super::plasma::Plasma;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Limits, Shader, largest_workgroup, spread};
use crate::ops::Binner;

/// On a line, chunks are shortened until they employ this many invocations, to keep a large GPU busy.
const ENOUGH_INVOCATIONS: u32 = 1 << 17;

/// The invocations that share a chunk. Where every workgroup fills and empties a copy of the whole grid, fewer and
/// larger ones do less of that.
fn chunk_group(plasma: &Plasma, limits: &Limits) -> u32 {
    let is_wide = !Tiling::of(&plasma.grid).is_binned && largest_workgroup(limits) >= 2 * PARTICLE_GROUP;
    if is_wide { 2 * PARTICLE_GROUP } else { PARTICLE_GROUP }
}

gpu_struct! {
    struct Arrival {
        slots: u32,
        // One cell, in units of position.
        cell: u32,
        first_id: u32,
        count: u32,
    }
}

/// One species' buffers.
pub struct Swarm {
    pub population: Population,
    /// `population` again, for the shaders whose dispatch belongs to someone else.
    pub description: Buffer,
    /// The particles, their heights on a plane, and their ids.
    pub current: [Buffer; 3],
    /// Where binning moves them.
    spare: [Buffer; 3],
    chunks: Buffer,
}

impl Swarm {
    fn upload(gpu: &Gpu, plasma: &Plasma, index: usize, particles: &[Particle]) -> Self {
        let (population, per_cell) = (population(plasma, index, &gpu.limits()), plasma.species[index].per_cell);
        let slots = (0..population.count).into_par_iter();
        let ids: Vec<u32> = slots.map(|slot| id_in_slot(slot, plasma.cells_with_ids(), per_cell)).collect();
        let words = |particle: &Particle| {
            let [x, y, z] = particle.momentum.to_array().map(f32::to_bits);
            [particle.position.x, x, y, z]
        };
        let on_plane = if plasma.is_plane() { particles } else { &[] };
        let current = [
            gpu.upload("particles", &particles.par_iter().map(words).collect::<Vec<_>>()),
            gpu.upload("heights", &on_plane.par_iter().map(|particle| particle.position.y).collect::<Vec<_>>()),
            gpu.upload("particle ids", &ids),
        ];
        let room = |buffer: &Buffer| if Tiling::of(&plasma.grid).is_binned { buffer.size() } else { 0 };
        let spare = current.each_ref().map(|buffer| gpu.zeroed("binned particles", room(buffer)));
        let listed = if plasma.is_plane() { population.chunks } else { 0 };
        let chunks = gpu.zeroed("chunks", u64::from(listed) * size_of::<Chunk>() as u64);
        Self { population, description: gpu.upload("species", &[population]), current, spare, chunks }
    }

    /// The buffers of a field over its particles.
    pub fn field_buffers(&self, grid: &Buffer) -> Vec<Buffer> {
        [&self.description, &self.current[0], &self.current[1], grid].map(Buffer::clone).into()
    }

    /// Workgroups enough for an invocation a slot.
    pub fn groups(&self) -> [u32; 3] {
        spread(self.population.count.div_ceil(PARTICLE_GROUP).into())
    }
}

fn tiles(plasma: &Plasma) -> UVec2 {
    plasma.grid.cells.truncate().map(|cells| cells.div_ceil(Tiling::of(&plasma.grid).tile))
}

/// One for each tile, and one for empty slots.
fn bins(plasma: &Plasma) -> u32 {
    tiles(plasma).element_product() + 1
}

fn population(plasma: &Plasma, index: usize, limits: &Limits) -> Population {
    let (species, fixed_point, tiling) = (&plasma.species[index], plasma.fixed_point, Tiling::of(&plasma.grid));
    let count = plasma.count(species);
    let (chunk, chunks) = if plasma.is_plane() {
        (LONGEST_CHUNK, bins(plasma) + count / LONGEST_CHUNK)
    } else {
        // A chunk that spanned much more than a tile would not stay inside its window.
        let longest = if tiling.is_binned { species.per_cell.saturating_mul(2 * tiling.tile) } else { u32::MAX };
        let rounds = count.div_ceil(ENOUGH_INVOCATIONS).clamp(4, 16);
        let chunk = (rounds * chunk_group(plasma, limits)).min(longest).min(LONGEST_CHUNK);
        (chunk, count.div_ceil(chunk))
    };
    Population {
        background_b: plasma.background_b.as_vec3().extend(0.0),
        cells: plasma.grid.cells.truncate().as_ivec2(),
        tiles: tiles(plasma),
        spacing: plasma.spacing().as_vec2(),
        light_travel: (plasma.time_step / plasma.spacing() * fixed_point.units_per_cell()).as_vec2(),
        index: index as i32,
        count,
        chunk,
        chunks,
        offset_bits: fixed_point.offset_bits,
        charge_bits: fixed_point.charge_bits,
        cells_per_unit: fixed_point.units_per_cell().recip() as f32,
        charge_unit: fixed_point.charge_unit() as f32,
        kick: (0.5 * plasma.time_step * species.charge / species.mass) as f32,
        padding: 0,
        more_padding: UVec2::ZERO,
    }
}

/// All the species.
pub struct Swarms {
    pub each: Vec<Swarm>,
    push: Kernel,
    binner: Option<Binner>,
    cut: Option<Kernel>,
    shift: Option<Kernel>,
    /// Compiled when the charge is first asked for.
    weigh: Option<Kernel>,
}

impl Swarms {
    /// Push, weigh, tiles, chunks and shift.
    fn recipes(plasma: &Plasma, limits: &Limits) -> [Shader; 5] {
        let [push, weigh, tiles, chunks, shift] =
            ["pic/push", "pic/weigh", "pic/tiles", "pic/chunks", "pic/shift_particles"].map(|file| plasma.shader(file));
        let [push, weigh] = [push, weigh].map(|shader| shader.constant("CHUNK_GROUP", chunk_group(plasma, limits)));
        [push.flag("PUSH", true), weigh, tiles, chunks, shift.structure::<Arrival>()]
    }

    pub fn shaders(plasma: &Plasma, limits: &Limits) -> [Shader; 5] {
        let [push, weigh, tiles, chunks, shift] = Self::recipes(plasma, limits);
        [push, weigh, Binner::shader(&tiles), chunks, shift]
    }

    pub fn new(encoder: &mut Encoder, plasma: &Plasma, particles: Vec<Vec<Particle>>) -> Result<Self> {
        let (gpu, [push, _, tiles, chunks, shift]) =
            (encoder.gpu().clone(), Self::recipes(plasma, &encoder.gpu().limits()));
        let upload = |(index, particles): (usize, Vec<Particle>)| Swarm::upload(&gpu, plasma, index, &particles);
        let binner = || Binner::new(&gpu, "Binning", &tiles, bins(plasma));
        let mut swarms = Self {
            each: particles.into_iter().enumerate().map(upload).collect(),
            push: gpu.kernel("Particles and current", &push, "push")?,
            binner: Tiling::of(&plasma.grid).is_binned.then(binner).transpose()?,
            cut: plasma.is_plane().then(|| gpu.kernel("Binning", &chunks, "cut")).transpose()?,
            weigh: None,
            shift: plasma.motion.map(|_| gpu.kernel("Moving window", &shift, "shift")).transpose()?,
        };
        swarms.bin(encoder);
        Ok(swarms)
    }

    pub fn change(&mut self, gpu: &Gpu, plasma: &Plasma) {
        for (index, swarm) in self.each.iter_mut().enumerate() {
            swarm.population = population(plasma, index, &gpu.limits());
            gpu.write(&swarm.description, 0, &[swarm.population]);
        }
    }

    /// The steps between binnings: about as long as the faster particles take to leave their window.
    pub fn binning_interval(plasma: &Plasma) -> u64 {
        let (cells, speed) = if plasma.is_plane() {
            let momenta = plasma.species.iter().map(|s| s.momentum.truncate().length() + 2.5 * s.thermal.max_element());
            let is_driven = !plasma.lasers.is_empty() || plasma.motion.is_some();
            (5.0, if is_driven { 1.0 } else { momenta.fold(0.0, f64::max).clamp(0.1, 1.0) })
        } else {
            (96.0, 1.0)
        };
        (cells * plasma.grid.finest_spacing() / (speed * plasma.time_step)).ceil() as u64
    }

    fn deposit(&self, encoder: &mut Encoder, kernel: &Kernel, grid: &Buffer, tallies: &Buffer) {
        for Swarm { population, current, chunks, .. } in &self.each {
            // Only a plane needs the last two, and on a small grid each binding's cost shows.
            let buffers = [&current[0], grid, tallies, &current[1], chunks];
            let buffers = if self.cut.is_some() { &buffers } else { &buffers[..3] };
            encoder.dispatch(kernel, population, buffers, spread(population.chunks.into()));
        }
    }

    /// Moves every particle one step, and tallies the current.
    pub fn push(&self, encoder: &mut Encoder, grid: &Buffer, tallies: &Buffer) {
        self.deposit(encoder, &self.push, grid, tallies);
    }

    /// Tallies the charge.
    pub fn weigh(&mut self, encoder: &mut Encoder, plasma: &Plasma, grid: &Buffer, tallies: &Buffer) -> Result<()> {
        let kernel = match self.weigh.take() {
            Some(kernel) => kernel,
            None => {
                encoder.gpu().kernel("Charge density", &Self::recipes(plasma, &encoder.gpu().limits())[1], "weigh")?
            }
        };
        self.deposit(encoder, &kernel, grid, tallies);
        self.weigh = Some(kernel);
        Ok(())
    }

    pub fn bin(&mut self, encoder: &mut Encoder) {
        let Some(binner) = &self.binner else { return };
        for swarm in &mut self.each {
            let buffers = [std::slice::from_ref(&swarm.description), &swarm.current, &swarm.spare].concat();
            binner.encode(encoder, swarm.population.count, &buffers);
            std::mem::swap(&mut swarm.current, &mut swarm.spare);
            if let Some(cut) = &self.cut {
                let groups = (swarm.population.tiles.element_product() + 1).div_ceil(CELL_GROUP);
                encoder.dispatch(cut, &swarm.population, &[binner.ends(), &swarm.chunks], [groups, 1, 1]);
            }
        }
    }

    /// Moves the box on by one cell, to `moved` in all.
    pub fn shift(&self, encoder: &mut Encoder, plasma: &Plasma, moved: u64) -> Result<()> {
        let Some(kernel) = &self.shift else { return Ok(()) };
        for (index, swarm) in self.each.iter().enumerate() {
            let (first_id, particles) = newcomers(plasma, index, moved)?;
            let (slots, cell) = (swarm.population.count, 1 << swarm.population.offset_bits);
            let arrival = Arrival { slots, cell, first_id, count: particles.len() as u32 };
            let ([words, heights, ids], newcomers) =
                (&swarm.current, encoder.gpu().upload("new particles", &particles));
            encoder.dispatch(kernel, &arrival, &[words, heights, ids, &newcomers], swarm.groups());
        }
        Ok(())
    }

    pub fn memory(&self) -> u64 {
        let buffers =
            self.each.iter().flat_map(|swarm| swarm.current.iter().chain(&swarm.spare).chain([&swarm.chunks]));
        buffers.map(Buffer::size).sum::<u64>() + self.binner.as_ref().map_or(0, Binner::memory)
    }
}
