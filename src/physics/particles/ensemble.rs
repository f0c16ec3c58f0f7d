//! A plasma's macroparticles on the GPU, and the kernels that push, weigh, bin and shift them.

use glam::UVec2;
use rayon::prelude::*;

use super::deposit::Deposit;
use super::domain::{PARTICLE_GROUP, Population};
use super::loading::{SpeciesState, newcomers};
use super::placement::Progress;
use super::plasma::Plasma;
use super::position::{ABSENT, Particle};
use super::store::Store;
use super::tiling::{Chunk, LONGEST_CHUNK, Tiling, id_in_slot};
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Limits, Shader, largest_workgroup, spread};
use crate::ops::Binner;
use crate::physics::maxwell::nodal::CELL_GROUP;

/// On a line, chunks are shortened until they employ this many invocations, to keep a large GPU busy.
const ENOUGH_INVOCATIONS: u32 = 1 << 17;

/// The invocations that share a chunk. Where every workgroup fills and empties a copy of the whole grid, fewer and
/// larger ones do less of that. So they do where a plane's tiles have particles enough for them.
fn chunk_group(plasma: &Plasma, limits: &Limits) -> u32 {
    let is_crowded = plasma.is_plane() && plasma.species.iter().all(|species| species.per_cell >= 64);
    let is_wide =
        (is_crowded || !Tiling::of(plasma.grid()).is_binned) && largest_workgroup(limits) >= 2 * PARTICLE_GROUP;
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
pub struct Macroparticles {
    pub store: Store,
    pub ids: Buffer,
    /// Where binning moves the particles, their y and their ids. Between binnings the last lists the kinetic energies.
    spare: [Buffer; 3],
    chunks: Buffer,
    pub traffic: Buffer,
    pub progress: Progress,
}

impl Macroparticles {
    fn upload(gpu: &Gpu, plasma: &Plasma, index: usize, state: SpeciesState) -> Self {
        let population = population(plasma, index, &gpu.limits());
        let id = |slot| id_in_slot(slot, plasma.cells_with_ids(), plasma.species[index].per_cell);
        let ids = gpu.upload("particle ids", &(0..population.count).into_par_iter().map(id).collect::<Vec<_>>());
        let store = Store::upload(gpu, population, &state.particles, plasma.grid().axes);
        let if_binned = |buffer: &Buffer| u64::from(Tiling::of(plasma.grid()).is_binned) * buffer.size();
        let room = [if_binned(&store.particles), if_binned(&store.transverse), ids.size()];
        let listed = if plasma.is_plane() { population.chunks } else { 0 };
        Self {
            store,
            ids,
            spare: room.map(|bytes| gpu.zeroed("binned particles", bytes)),
            chunks: gpu.zeroed("chunks", u64::from(listed) * size_of::<Chunk>() as u64),
            traffic: gpu.upload("traffic", &state.traffic),
            progress: state.progress,
        }
    }

    pub fn bindings(&self, more: &[(&'static str, &Buffer)]) -> Bindings {
        self.store
            .bindings(&[more, &[("ids", &self.ids), ("chunks", &self.chunks), ("traffic", &self.traffic)]].concat())
    }

    /// Runs a kernel of `particles/survey.wgsl`.
    fn survey(&self, encoder: &mut Encoder, kernel: &Kernel, more: &[(&'static str, &Buffer)]) {
        encoder.dispatch(kernel, &self.store.population, &self.bindings(more), self.store.groups());
    }
}

fn tiles(plasma: &Plasma) -> UVec2 {
    plasma.grid().cells.truncate().map(|cells| cells.div_ceil(Tiling::of(plasma.grid()).tile))
}

/// One for each tile, and one for empty slots.
fn bins(plasma: &Plasma) -> u32 {
    tiles(plasma).element_product() + 1
}

fn population(plasma: &Plasma, index: usize, limits: &Limits) -> Population {
    let species = &plasma.species[index];
    let tiling = Tiling::of(plasma.grid());
    let count = plasma.count(species);
    let (chunk, chunks) = if plasma.is_plane() {
        (LONGEST_CHUNK, bins(plasma) + count / LONGEST_CHUNK)
    } else {
        // A chunk that spanned much more than a tile would not stay inside its patch.
        let longest = if tiling.is_binned { species.per_cell.saturating_mul(2 * tiling.tile) } else { u32::MAX };
        let rounds = count.div_ceil(ENOUGH_INVOCATIONS).clamp(4, 16);
        let chunk = (rounds * chunk_group(plasma, limits)).min(longest).min(LONGEST_CHUNK);
        (chunk, count.div_ceil(chunk))
    };
    let moving = plasma.domain.population(&plasma.maxwell, count, species.charge / species.mass);
    Population { tiles: tiles(plasma), index: index as i32, chunk, chunks, weight: species.weight as f32, ..moving }
}

fn survey_shader(plasma: &Plasma, task: &'static str) -> Shader {
    plasma.shader("particles/survey").flag(task, true)
}

/// All the species.
pub struct Ensemble {
    pub each: Vec<Macroparticles>,
    push: Kernel,
    binner: Option<Binner>,
    cut: Option<Kernel>,
    /// Shift, and admit the newcomers.
    shift: Vec<Kernel>,
    weigh: Kernel,
    energies: Kernel,
    restagger: Kernel,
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
            choose: gpu.kernel("Faint currents", &plasma.shader("particles/gains"), "choose")?,
            reaches: gpu.zeroed("reaches", 12 * plasma.species.len() as u64),
        }))
    }
}

impl Ensemble {
    /// Push, weigh, tiles, chunks and shift.
    fn recipes(plasma: &Plasma, limits: &Limits) -> [Shader; 5] {
        let [push, weigh, tiles, chunks, shift] =
            ["particles/push_and_deposit", "particles/weigh", "particles/tiles", "particles/chunks", "particles/shift"]
                .map(|file| plasma.shader(file));
        let [push, weigh] = [push, weigh].map(|shader| shader.constant("CHUNK_GROUP", chunk_group(plasma, limits)));
        let push = push.flag("PUSH", true).flag("FAINT", plasma.has_slow_species());
        [push, weigh, tiles, chunks, shift.structure::<Arrival>()]
    }

    pub fn shaders(plasma: &Plasma, limits: &Limits) -> Vec<Shader> {
        let [push, weigh, tiles, chunks, shift] = Self::recipes(plasma, limits);
        let surveys = ["REACH", "ENERGY", "RESTAGGER"].map(|task| survey_shader(plasma, task));
        [push, weigh, Binner::shader(&tiles, limits), chunks, shift, plasma.shader("particles/gains")]
            .into_iter()
            .chain(surveys)
            .collect()
    }

    pub fn new(encoder: &mut Encoder, plasma: &Plasma, states: Vec<SpeciesState>) -> Result<Self> {
        let gpu = encoder.gpu().clone();
        let [push, weigh, tiles, chunks, shift] = Self::recipes(plasma, &gpu.limits());
        let upload = |(index, state)| Macroparticles::upload(&gpu, plasma, index, state);
        let shifts = ["shift", "admit"].into_iter().filter(|_| plasma.window.is_some());
        let binner = || Binner::new(&gpu, "Binning", &tiles, bins(plasma));
        let mut ensemble = Self {
            each: states.into_iter().enumerate().map(upload).collect(),
            push: gpu.kernel("Particles and current", &push, "push")?,
            binner: Tiling::of(plasma.grid()).is_binned.then(binner).transpose()?,
            cut: plasma.is_plane().then(|| gpu.kernel("Binning", &chunks, "cut")).transpose()?,
            weigh: gpu.kernel("Charge density", &weigh, "weigh")?,
            energies: gpu.kernel("Audit", &survey_shader(plasma, "ENERGY"), "survey")?,
            restagger: gpu.kernel("Change of step", &survey_shader(plasma, "RESTAGGER"), "survey")?,
            gains: Gains::new(&gpu, plasma)?,
            shift: shifts.map(|entry| gpu.kernel("Moving window", &shift, entry)).collect::<Result<_>>()?,
        };
        ensemble.bin(encoder);
        Ok(ensemble)
    }

    pub fn change(&mut self, gpu: &Gpu, plasma: &Plasma) -> Result<()> {
        self.push = gpu.kernel("Particles and current", &Self::recipes(plasma, &gpu.limits())[0], "push")?;
        self.gains = Gains::new(gpu, plasma)?;
        for (index, own) in self.each.iter_mut().enumerate() {
            own.store = own.store.described_by(gpu, population(plasma, index, &gpu.limits()));
        }
        Ok(())
    }

    /// Moves the momenta from half the present step behind the positions to half of `time_step` behind.
    pub fn restagger(&self, encoder: &mut Encoder, plasma: &Plasma, grid: &Buffer, time_step: f64) {
        for own in &self.each {
            let mut population = own.store.population;
            population.kick *= (0.5 * (1.0 - time_step / plasma.maxwell.time_step)) as f32;
            encoder.dispatch(&self.restagger, &population, &own.bindings(&[("grid", grid)]), own.store.groups());
        }
    }

    /// A species' kinetic energies over mass, by id.
    pub fn energies(&self, encoder: &mut Encoder, index: usize, grid: &Buffer) -> &Buffer {
        let own = &self.each[index];
        own.survey(encoder, &self.energies, &[("grid", grid), ("energies", &own.spare[2])]);
        &own.spare[2]
    }

    /// The steps between binnings: about as long as the faster particles take to leave their patch.
    pub fn binning_interval(plasma: &Plasma) -> u64 {
        let (cells, speed) = if plasma.is_plane() {
            let momenta = plasma.species.iter().map(|s| s.momentum.truncate().length() + 2.5 * s.thermal.max_element());
            let is_driven = !plasma.maxwell.lasers.is_empty() || plasma.window.is_some();
            (5.0, if is_driven { 1.0 } else { momenta.fold(0.0, f64::max).clamp(0.1, 1.0) })
        } else {
            (96.0, 1.0)
        };
        (cells * plasma.grid().finest_spacing() / (speed * plasma.maxwell.time_step)).ceil() as u64
    }

    /// Gathers the fields, pushes every particle through the step with this number, and deposits the current.
    pub fn push(&self, encoder: &mut Encoder, plasma: &Plasma, grid: &Buffer, deposit: &Deposit, step: u64) {
        let buffers = [("grid", grid), ("tallies", &deposit.current_tallies[0]), ("scales", &deposit.scales)];
        if let Some(Gains { survey, choose, reaches }) = &self.gains {
            for (own, _) in self.each.iter().zip(&plasma.species).filter(|(_, species)| species.is_slow) {
                own.survey(encoder, survey, &[("grid", grid), ("reaches", reaches)]);
            }
            let buffers = [("reaches", reaches), ("scales", &deposit.scales)];
            encoder.dispatch(choose, &0u32, &buffers, [self.each.len() as u32, 1, 1]);
        }
        for own in &self.each {
            let population = Population { step: step as u32, ..own.store.population };
            encoder.dispatch(&self.push, &population, &own.bindings(&buffers), spread(population.chunks.into()));
        }
    }

    /// Deposits the charge.
    pub fn weigh(&self, encoder: &mut Encoder, grid: &Buffer, deposit: &Deposit) {
        for own in &self.each {
            let buffers = own.bindings(&[("grid", grid), ("tallies", &deposit.charge_tallies)]);
            encoder.dispatch(&self.weigh, &own.store.population, &buffers, spread(own.store.population.chunks.into()));
        }
    }

    pub fn bin(&mut self, encoder: &mut Encoder) {
        let Some(binner) = &self.binner else { return };
        for own in &mut self.each {
            let [particles, transverse, ids] = &own.spare;
            let binned = [("binned_particles", particles), ("binned_transverse", transverse), ("binned_ids", ids)];
            binner.encode(encoder, own.store.population.count, &own.bindings(&binned));
            let current = [&mut own.store.particles, &mut own.store.transverse, &mut own.ids];
            current.into_iter().zip(&mut own.spare).for_each(|(current, spare)| std::mem::swap(current, spare));
            if let Some(cut) = &self.cut {
                let groups = [(own.store.population.tiles.element_product() + 1).div_ceil(CELL_GROUP), 1, 1];
                encoder.dispatch(cut, &own.store.population, &own.bindings(&[("bin_ends", binner.ends())]), groups);
            }
        }
    }

    /// Moves the box on by one cell, to `moved` in all.
    pub fn shift(&mut self, encoder: &mut Encoder, plasma: &Plasma, moved: u64) -> Result<()> {
        for (index, own) in self.each.iter_mut().enumerate() {
            let (first_id, particles) = newcomers(plasma, index, moved, &mut own.progress)?;
            let Population { count: slots, offset_bits, .. } = own.store.population;
            let arrival = Arrival { slots, cell: 1 << offset_bits, first_id, count: particles.len() as u32 };
            let newcomers = particles.into_iter().map(|particle| Newcomer { particle, claim: ABSENT });
            let newcomers = encoder.gpu().upload("new particles", &newcomers.collect::<Vec<_>>());
            for kernel in &self.shift {
                encoder.dispatch(kernel, &arrival, &own.bindings(&[("newcomers", &newcomers)]), own.store.groups());
            }
        }
        Ok(())
    }
}
