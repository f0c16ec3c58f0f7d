//! The particles on the GPU: their buffers, and the kernels that push, weigh, bin and shift them.

use glam::UVec2;
use rayon::prelude::*;

use super::layout::{
    ABSENT, CELL_GROUP, Chunk, LONGEST_CHUNK, PARTICLE_GROUP, Particle, Population, Tiling, id_in_slot,
};
use super::loading::newcomers;
use super::maxwell::Maxwell;
use super::placement::{Progress, STAGGER};
use super::plasma::Plasma;
use super::state::SpeciesState;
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

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Newcomer {
    particle: Particle,
    claim: u32,
}

/// One species' buffers.
pub struct Swarm {
    pub population: Population,
    /// `population` again, for the shaders whose dispatch belongs to someone else.
    pub description: Buffer,
    /// The particles, their heights on a plane, and their ids.
    pub current: [Buffer; 3],
    /// Where binning moves them. Between binnings the last serves to list the kinetic energies.
    spare: [Buffer; 3],
    chunks: Buffer,
    /// As in `shaders/pic/traffic.wgsl`.
    pub traffic: Buffer,
    pub progress: Progress,
}

impl Swarm {
    fn upload(gpu: &Gpu, plasma: &Plasma, index: usize, state: SpeciesState) -> Self {
        let SpeciesState { particles, progress, traffic } = state;
        let (population, per_cell) = (population(plasma, index, &gpu.limits()), plasma.species[index].per_cell);
        let slots = (0..population.count).into_par_iter();
        let ids: Vec<u32> = slots.map(|slot| id_in_slot(slot, plasma.cells_with_ids(), per_cell)).collect();
        let words = |particle: &Particle| {
            let [x, y, z] = particle.momentum.to_array().map(f32::to_bits);
            [particle.position.x, x, y, z]
        };
        let on_plane = if plasma.is_plane() { &particles[..] } else { &[] };
        let current = [
            gpu.upload("particles", &particles.par_iter().map(words).collect::<Vec<_>>()),
            gpu.upload("heights", &on_plane.par_iter().map(|particle| particle.position.y).collect::<Vec<_>>()),
            gpu.upload("particle ids", &ids),
        ];
        let room = |n: usize| if Tiling::of(&plasma.grid).is_binned || n == 2 { current[n].size() } else { 0 };
        let spare = [0, 1, 2].map(|n| gpu.zeroed("binned particles", room(n)));
        let listed = if plasma.is_plane() { population.chunks } else { 0 };
        let chunks = gpu.zeroed("chunks", u64::from(listed) * size_of::<Chunk>() as u64);
        let (description, traffic) = (gpu.upload("species", &[population]), gpu.upload("traffic", &traffic));
        Self { population, description, current, spare, chunks, traffic, progress }
    }

    /// Runs a kernel of `shaders/pic/survey.wgsl`. `more` is the grid, and the kernel's own buffer if it has one.
    fn survey(&self, encoder: &mut Encoder, kernel: &Kernel, population: &Population, more: &[&Buffer]) {
        encoder.dispatch(kernel, population, &[&self.current.each_ref(), more].concat(), self.groups());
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
        weight: species.weight as f32,
        dither: 0.0,
        padding: 0,
    }
}

fn survey_shader(plasma: &Plasma, task: &'static str) -> Shader {
    plasma.shader("pic/survey").flag(task, true)
}

/// All the species.
pub struct Swarms {
    pub each: Vec<Swarm>,
    push: Kernel,
    binner: Option<Binner>,
    cut: Option<Kernel>,
    /// Shift, and admit the newcomers.
    shift: Vec<Kernel>,
    weigh: Kernel,
    energies: Kernel,
    gains: Option<Gains>,
}

/// What chooses the gains of slow species.
struct Gains {
    survey: Kernel,
    choose: Kernel,
    reaches: Buffer,
}

impl Gains {
    fn new(gpu: &Gpu, plasma: &Plasma) -> Result<Option<Self>> {
        if !plasma.has_slow_species() {
            return Ok(None);
        }
        Ok(Some(Self {
            survey: gpu.kernel("Faint currents", &survey_shader(plasma, "REACH"), "survey")?,
            choose: gpu.kernel("Faint currents", &plasma.shader("pic/gains"), "choose")?,
            reaches: gpu.zeroed("reaches", 12 * plasma.species.len() as u64),
        }))
    }
}

impl Swarms {
    /// Push, weigh, tiles, chunks and shift.
    fn recipes(plasma: &Plasma, limits: &Limits) -> [Shader; 5] {
        let [push, weigh, tiles, chunks, shift] =
            ["pic/push", "pic/weigh", "pic/tiles", "pic/chunks", "pic/shift_particles"].map(|file| plasma.shader(file));
        let [push, weigh] = [push, weigh].map(|shader| shader.constant("CHUNK_GROUP", chunk_group(plasma, limits)));
        [
            push.flag("PUSH", true).flag("FAINT", plasma.has_slow_species()),
            weigh,
            tiles,
            chunks,
            shift.structure::<Arrival>(),
        ]
    }

    pub fn shaders(plasma: &Plasma, limits: &Limits) -> Vec<Shader> {
        let [push, weigh, tiles, chunks, shift] = Self::recipes(plasma, limits);
        let surveys = ["REACH", "ENERGY", "RESTAGGER"].map(|task| survey_shader(plasma, task));
        [push, weigh, Binner::shader(&tiles), chunks, shift, plasma.shader("pic/gains")]
            .into_iter()
            .chain(surveys)
            .collect()
    }

    pub fn new(encoder: &mut Encoder, plasma: &Plasma, states: Vec<SpeciesState>) -> Result<Self> {
        let (gpu, [push, weigh, tiles, chunks, shift]) =
            (encoder.gpu().clone(), Self::recipes(plasma, &encoder.gpu().limits()));
        let upload = |(index, state)| Swarm::upload(&gpu, plasma, index, state);
        let shifts = ["shift", "admit"].into_iter().filter(|_| plasma.motion.is_some());
        let binner = || Binner::new(&gpu, "Binning", &tiles, bins(plasma));
        let mut swarms = Self {
            each: states.into_iter().enumerate().map(upload).collect(),
            push: gpu.kernel("Particles and current", &push, "push")?,
            binner: Tiling::of(&plasma.grid).is_binned.then(binner).transpose()?,
            cut: plasma.is_plane().then(|| gpu.kernel("Binning", &chunks, "cut")).transpose()?,
            weigh: gpu.kernel("Charge density", &weigh, "weigh")?,
            energies: gpu.kernel("Audit", &survey_shader(plasma, "ENERGY"), "survey")?,
            gains: Gains::new(&gpu, plasma)?,
            shift: shifts.map(|entry| gpu.kernel("Moving window", &shift, entry)).collect::<Result<_>>()?,
        };
        swarms.bin(encoder);
        Ok(swarms)
    }

    pub fn change(&mut self, gpu: &Gpu, plasma: &Plasma) -> Result<()> {
        self.push = gpu.kernel("Particles and current", &Self::recipes(plasma, &gpu.limits())[0], "push")?;
        self.gains = Gains::new(gpu, plasma)?;
        for (index, swarm) in self.each.iter_mut().enumerate() {
            swarm.population = population(plasma, index, &gpu.limits());
            // A new buffer, since readings that are already encoded need the old one.
            swarm.description = gpu.upload("species", &[swarm.population]);
        }
        Ok(())
    }

    /// Moves the momenta from half the present step behind the positions to half of `time_step` behind.
    pub fn restagger(&self, encoder: &mut Encoder, plasma: &Plasma, grid: &Buffer, time_step: f64) -> Result<()> {
        let kernel = encoder.gpu().kernel("Change of step", &survey_shader(plasma, "RESTAGGER"), "survey")?;
        for swarm in &self.each {
            let kick = swarm.population.kick * (0.5 * (1.0 - time_step / plasma.time_step)) as f32;
            swarm.survey(encoder, &kernel, &Population { kick, ..swarm.population }, &[grid]);
        }
        Ok(())
    }

    /// A species' kinetic energies over mass, by id.
    pub fn energies(&self, encoder: &mut Encoder, index: usize, grid: &Buffer) -> Buffer {
        let swarm = &self.each[index];
        swarm.survey(encoder, &self.energies, &swarm.population, &[grid, &swarm.spare[2]]);
        swarm.spare[2].clone()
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

    /// The buffers of `shaders/pic/window.wgsl`.
    fn window_buffers<'a>(&self, swarm: &'a Swarm, grid: &'a Buffer, tallies: &'a Buffer) -> Vec<&'a Buffer> {
        // Only a plane needs the last two, and on a small grid each binding's cost shows.
        let buffers = [&swarm.current[0], grid, tallies, &swarm.current[1], &swarm.chunks];
        buffers[..if self.cut.is_some() { 5 } else { 3 }].to_vec()
    }

    /// Moves every particle through the step with this number, and tallies the current.
    pub fn push(&self, encoder: &mut Encoder, plasma: &Plasma, maxwell: &Maxwell, step: u64) {
        let grid = &maxwell.grids[0];
        if let Some(Gains { survey, choose, reaches }) = &self.gains {
            for (swarm, _) in self.each.iter().zip(&plasma.species).filter(|(_, species)| species.is_slow) {
                swarm.survey(encoder, survey, &swarm.population, &[grid, reaches]);
            }
            encoder.dispatch(choose, &0u32, &[reaches, &maxwell.scales], [self.each.len() as u32, 1, 1]);
        }
        // Steps of the golden section.
        let dither = ((step as u32).wrapping_mul(STAGGER) as i32 >> 9) as f32 / (1 << 23) as f32;
        for swarm in &self.each {
            let mut buffers = self.window_buffers(swarm, grid, &maxwell.current_tallies[0]);
            buffers.extend(plasma.is_open().then_some(&swarm.traffic));
            buffers.extend(self.gains.as_ref().map(|_| &maxwell.scales));
            let population = Population { dither, ..swarm.population };
            encoder.dispatch(&self.push, &population, &buffers, spread(population.chunks.into()));
        }
    }

    /// Tallies the charge.
    pub fn weigh(&self, encoder: &mut Encoder, grid: &Buffer, tallies: &Buffer) {
        for swarm in &self.each {
            let buffers = self.window_buffers(swarm, grid, tallies);
            encoder.dispatch(&self.weigh, &swarm.population, &buffers, spread(swarm.population.chunks.into()));
        }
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
    pub fn shift(&mut self, encoder: &mut Encoder, plasma: &Plasma, moved: u64) -> Result<()> {
        for (index, swarm) in self.each.iter_mut().enumerate() {
            let (first_id, particles) = newcomers(plasma, index, moved, &mut swarm.progress)?;
            let (slots, cell) = (swarm.population.count, 1 << swarm.population.offset_bits);
            let arrival = Arrival { slots, cell, first_id, count: particles.len() as u32 };
            let newcomers: Vec<_> =
                particles.into_iter().map(|particle| Newcomer { particle, claim: ABSENT }).collect();
            let newcomers = encoder.gpu().upload("new particles", &newcomers);
            let [words, heights, ids] = &swarm.current;
            for kernel in &self.shift {
                encoder.dispatch(kernel, &arrival, &[words, heights, ids, &newcomers, &swarm.traffic], swarm.groups());
            }
        }
        Ok(())
    }
}
