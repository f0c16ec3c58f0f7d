//! A plasma's macroparticles on the GPU, and the kernels that push, weigh, bin and shift them.

use glam::{IVec4, UVec3};
use rayon::prelude::*;

use super::deposit::Deposit;
use super::domain::{PARTICLE_GROUP, Population};
use super::loading::{SpeciesState, newcomers};
use super::placement::Progress;
use super::plasma::Plasma;
use super::position::{ABSENT, Particle};
use super::species::Species;
use super::store::Store;
use super::tiling::{Chunk, LONGEST_CHUNK, Tiling};
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Limits, Shader, largest_workgroup, spread};
use crate::ops::Binner;
use crate::physics::maxwell::nodal::CELL_GROUP;

/// On a line, chunks are shortened until they employ this many invocations, to keep a large GPU busy.
const ENOUGH_INVOCATIONS: u32 = 1 << 17;
/// A full tile in space is then about four rounds of work at 16 particles a cell.
const SPACE_GROUP: u32 = 896;
/// The cells that a test particle may cross in a step.
pub const FARTHEST_MOVE: u32 = 32;

fn tiling(plasma: &Plasma, limits: &Limits) -> Tiling {
    Tiling::of(plasma.grid(), plasma.is_quadratic, limits)
}

/// The invocations that share a chunk. Where every workgroup fills and empties a copy of the whole grid, fewer and
/// larger ones do less of that. So they do where a plane's tiles have particles enough for them.
fn chunk_group(plasma: &Plasma, limits: &Limits) -> u32 {
    let tiling = tiling(plasma, limits);
    let wanted = match plasma.grid().axes {
        _ if !tiling.is_binned => 2 * PARTICLE_GROUP,
        2 if plasma.species.iter().all(|species| species.is_test || species.per_cell >= 64) => 2 * PARTICLE_GROUP,
        3 if tiling.tile > 4 => SPACE_GROUP,
        _ => PARTICLE_GROUP,
    };
    if largest_workgroup(limits) >= wanted { wanted } else { PARTICLE_GROUP }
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
    /// For a species that is fed, the slot of each id.
    slots: Buffer,
    pub traffic: Buffer,
    pub progress: Progress,
}

impl Macroparticles {
    fn upload(gpu: &Gpu, plasma: &Plasma, index: usize, state: SpeciesState) -> Self {
        let population = population(plasma, index, &gpu.limits());
        let species = &plasma.species[index];
        let id = plasma.ids_in_slots(species);
        let ids = gpu.upload("particle ids", &(0..population.count).into_par_iter().map(&id).collect::<Vec<_>>());
        let store = Store::upload(gpu, population, &state.particles, plasma.grid().axes);
        let is_binned = tiling(plasma, &gpu.limits()).is_binned && !species.is_test;
        let if_binned = |buffer: &Buffer| u64::from(is_binned) * buffer.size();
        let room = [if_binned(&store.particles), if_binned(&store.transverse), ids.size()];
        let listed = if plasma.is_line() { 0 } else { population.chunks };
        Self {
            store,
            slots: gpu.zeroed("slots by id", u64::from(species.is_fed) * ids.size()),
            ids,
            spare: room.map(|bytes| gpu.zeroed("binned particles", bytes)),
            chunks: gpu.zeroed("chunks", u64::from(listed) * size_of::<Chunk>() as u64),
            traffic: gpu.upload("traffic", &state.traffic),
            progress: state.progress,
        }
    }

    pub fn bindings(&self, more: &[(&'static str, &Buffer)]) -> Bindings {
        let own = [("ids", &self.ids), ("chunks", &self.chunks), ("traffic", &self.traffic), ("slots", &self.slots)];
        self.store.bindings(&[more, &own].concat())
    }

    /// With the buffers of the fields that it feels.
    pub fn feeling(&self, felt: &Bindings, more: &[(&'static str, &Buffer)]) -> Bindings {
        let mut buffers = self.bindings(more);
        buffers.extend_from_slice(felt);
        buffers
    }

    /// Runs a kernel of `particles/survey.wgsl`.
    fn survey(&self, encoder: &mut Encoder, kernel: &Kernel, buffers: &Bindings) {
        encoder.dispatch(kernel, &self.store.population, buffers, self.store.groups());
    }
}

fn tiles(plasma: &Plasma, limits: &Limits) -> UVec3 {
    plasma.grid().cells.map(|cells| cells.div_ceil(tiling(plasma, limits).tile))
}

/// One for each tile, and one for empty slots.
fn bins(plasma: &Plasma, limits: &Limits) -> u32 {
    tiles(plasma, limits).element_product() + 1
}

fn population(plasma: &Plasma, index: usize, limits: &Limits) -> Population {
    let species = &plasma.species[index];
    let tiling = tiling(plasma, limits);
    let count = plasma.count(species);
    let (chunk, chunks) = if !plasma.is_line() {
        (LONGEST_CHUNK, bins(plasma, limits) + count / LONGEST_CHUNK)
    } else {
        // A chunk that spanned much more than a tile would not stay inside its patch.
        let longest = if tiling.is_binned { species.per_cell.saturating_mul(2 * tiling.tile) } else { u32::MAX };
        let rounds = count.div_ceil(ENOUGH_INVOCATIONS).clamp(4, 16);
        let chunk = (rounds * chunk_group(plasma, limits)).min(longest).min(LONGEST_CHUNK);
        (chunk, count.div_ceil(chunk))
    };
    let moving = plasma.domain.population(&plasma.maxwell, count, species.charge / species.mass);
    Population {
        // They go on through an absorbing layer, which takes their field with them.
        walls: [IVec4::ZERO, moving.cells],
        tiles: tiles(plasma, limits).extend(bins(plasma, limits) - 1),
        index: index as i32,
        chunk,
        chunks,
        weight: species.weight as f32,
        ..moving
    }
}

fn survey_shader(plasma: &Plasma, task: &'static str) -> Shader {
    let file = "particles/survey";
    if task == "INDEX" { plasma.shader(file) } else { plasma.feeling(file) }.flag(task, true)
}

/// All the species.
pub struct Ensemble {
    pub each: Vec<Macroparticles>,
    binner: Option<Binner>,
    kernels: Kernels,
}

/// Those that are optional are compiled only if some species needs them.
struct Kernels {
    push: Option<Kernel>,
    push_free: Option<Kernel>,
    weigh: Option<Kernel>,
    cut: Option<Kernel>,
    index: Option<Kernel>,
    /// Shift, and admit the newcomers.
    shift: Vec<Kernel>,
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

/// Push, push with no deposit, weigh, tiles, chunks and shift.
fn recipes(plasma: &Plasma, limits: &Limits) -> [Shader; 6] {
    let tiled = |shader| tiling(plasma, limits).declare(shader, plasma.grid());
    let chunked = |shader| tiled(shader).constant("CHUNK_GROUP", chunk_group(plasma, limits));
    let pushing = |file| plasma.feeling(file).flag("SOLIDS", plasma.has_solids());
    let push = pushing("particles/push_and_deposit").flag("PUSH", true).flag("TRAFFIC", plasma.has_traffic());
    [
        chunked(push.flag("FAINT", plasma.has_slow_species())),
        pushing("particles/push_free").flag("FAR", true).constant("FARTHEST_MOVE", FARTHEST_MOVE),
        chunked(plasma.shader("particles/weigh").flag("QUADRATIC", plasma.is_quadratic)),
        tiled(plasma.shader("particles/tiles")),
        tiled(plasma.shader("particles/chunks")),
        plasma.shader("particles/shift").structure::<Arrival>(),
    ]
}

impl Kernels {
    fn new(gpu: &Gpu, plasma: &Plasma) -> Result<Self> {
        let [push, push_free, weigh, _, chunks, shift] = recipes(plasma, &gpu.limits());
        let kernel = |is_needed: bool, label, shader: &Shader, entry| {
            is_needed.then(|| gpu.kernel(label, shader, entry)).transpose()
        };
        let [deposits, is_free] = [false, true].map(|is_test| plasma.species.iter().any(|own| own.is_test == is_test));
        let shifts = ["shift", "admit"].into_iter().filter(|_| plasma.window.is_some());
        Ok(Self {
            push: kernel(deposits, "Particles and current", &push, "push")?,
            push_free: kernel(is_free, "Test particles", &push_free, "push")?,
            weigh: kernel(deposits, "Charge density", &weigh, "weigh")?,
            cut: kernel(deposits && !plasma.is_line(), "Binning", &chunks, "cut")?,
            index: kernel(
                plasma.species.iter().any(|own| own.is_fed),
                "Binning",
                &survey_shader(plasma, "INDEX"),
                "survey",
            )?,
            energies: gpu.kernel("Audit", &survey_shader(plasma, "ENERGY"), "survey")?,
            restagger: gpu.kernel("Change of step", &survey_shader(plasma, "RESTAGGER"), "survey")?,
            gains: Gains::new(gpu, plasma)?,
            shift: shifts.map(|entry| gpu.kernel("Moving window", &shift, entry)).collect::<Result<_>>()?,
        })
    }
}

impl Ensemble {
    pub fn shaders(plasma: &Plasma, limits: &Limits) -> Vec<Shader> {
        let [push, push_free, weigh, tiles, chunks, shift] = recipes(plasma, limits);
        let surveys = ["REACH", "ENERGY", "RESTAGGER", "INDEX", "COARSEN"].map(|task| survey_shader(plasma, task));
        let others =
            [push, push_free, weigh, Binner::shader(&tiles, limits), chunks, shift, plasma.shader("particles/gains")];
        others.into_iter().chain(surveys).collect()
    }

    pub fn new(encoder: &mut Encoder, plasma: &Plasma, states: Vec<SpeciesState>) -> Result<Self> {
        let mut ensemble = Self { each: Vec::new(), binner: None, kernels: Kernels::new(encoder.gpu(), plasma)? };
        ensemble.change(encoder, plasma, states)?;
        Ok(ensemble)
    }

    /// `added` holds the species that are new.
    pub fn change(&mut self, encoder: &mut Encoder, plasma: &Plasma, added: Vec<SpeciesState>) -> Result<()> {
        let gpu = &encoder.gpu().clone();
        let limits = &gpu.limits();
        self.kernels = Kernels::new(gpu, plasma)?;
        for (index, own) in self.each.iter_mut().enumerate() {
            // Empty slots take a value that a position had.
            if own.store.population.offset_bits > plasma.domain.fixed_point.offset_bits {
                let kernel = gpu.kernel("Binning", &survey_shader(plasma, "COARSEN"), "survey")?;
                own.survey(encoder, &kernel, &own.bindings(&[]));
            }
            own.store = own.store.described_by(gpu, population(plasma, index, limits));
        }
        if added.is_empty() {
            return Ok(());
        }
        let first = self.each.len();
        self.each.extend((first..).zip(added).map(|(index, state)| Macroparticles::upload(gpu, plasma, index, state)));
        let is_binned = tiling(plasma, limits).is_binned && self.kernels.push.is_some();
        let binner = || Binner::new(gpu, "Binning", &recipes(plasma, limits)[3], bins(plasma, limits));
        self.binner = is_binned.then(binner).transpose()?;
        self.bin(encoder, plasma);
        Ok(())
    }

    /// Moves a species' momenta on in time, by this share of half a step.
    pub fn restagger(&self, encoder: &mut Encoder, index: usize, felt: &Bindings, share: f64) {
        let own = &self.each[index];
        let mut population = own.store.population;
        population.kick *= (0.5 * share) as f32;
        encoder.dispatch(&self.kernels.restagger, &population, &own.feeling(felt, &[]), own.store.groups());
    }

    /// A species' kinetic energies over mass, by id.
    pub fn energies(&self, encoder: &mut Encoder, index: usize, felt: &Bindings) -> &Buffer {
        let own = &self.each[index];
        own.survey(encoder, &self.kernels.energies, &own.feeling(felt, &[("energies", &own.spare[2])]));
        &own.spare[2]
    }

    /// The steps between binnings: about as long as the faster particles take to leave their patch.
    pub fn binning_interval(plasma: &Plasma, limits: &Limits) -> u64 {
        let grid = plasma.grid();
        // In space a stray particle holds up a whole multiprocessor.
        let spreads = if grid.axes == 3 { 3.5 } else { 2.5 };
        let reach =
            |own: &Species| grid.per_axis(|axis| own.momentum[axis]).length() + spreads * own.thermal.max_element();
        let is_driven = plasma.is_line() || !plasma.maxwell.lasers.is_empty() || plasma.window.is_some();
        let speed =
            if is_driven { 1.0 } else { plasma.charged_species().map(reach).fold(0.0, f64::max).clamp(0.1, 1.0) };
        let steps = tiling(plasma, limits).margin(grid) * grid.finest_spacing() / (speed * plasma.maxwell.time_step);
        // A newcomer lies in no patch until it is binned.
        let is_fed = plasma.species.iter().any(|own| own.is_fed);
        steps.ceil().clamp(4.0, if is_fed { 64.0 } else { f64::MAX }) as u64
    }

    /// Gathers the fields, pushes every particle through the step with this number, and deposits the current.
    pub fn push(&self, encoder: &mut Encoder, plasma: &Plasma, felt: &Bindings, deposit: &Deposit, step: u64) {
        let buffers = [("tallies", &deposit.current_tallies[0]), ("scales", &deposit.scales)];
        if let Some(Gains { survey, choose, reaches }) = &self.kernels.gains {
            for (own, _) in self.each.iter().zip(&plasma.species).filter(|(_, species)| species.is_slow) {
                own.survey(encoder, survey, &own.feeling(felt, &[("reaches", reaches)]));
            }
            let buffers = [("reaches", reaches), ("scales", &deposit.scales)];
            encoder.dispatch(choose, &0u32, &buffers, [self.each.len() as u32, 1, 1]);
        }
        for (own, species) in self.each.iter().zip(&plasma.species) {
            let population = Population { step: step as u32, ..own.store.population };
            let (kernel, groups) = match species.is_test {
                true => (&self.kernels.push_free, own.store.groups()),
                false => (&self.kernels.push, spread(population.chunks.into())),
            };
            kernel
                .iter()
                .for_each(|kernel| encoder.dispatch(kernel, &population, &own.feeling(felt, &buffers), groups));
        }
    }

    /// Deposits the charge.
    pub fn weigh(&self, encoder: &mut Encoder, plasma: &Plasma, deposit: &Deposit) {
        let Some(weigh) = &self.kernels.weigh else { return };
        for (own, _) in self.each.iter().zip(&plasma.species).filter(|(_, species)| !species.is_test) {
            let buffers = own.bindings(&[("tallies", &deposit.charge_tallies)]);
            encoder.dispatch(weigh, &own.store.population, &buffers, spread(own.store.population.chunks.into()));
        }
    }

    /// Test particles keep their slots.
    pub fn bin(&mut self, encoder: &mut Encoder, plasma: &Plasma) {
        for (own, species) in self.each.iter_mut().zip(&plasma.species) {
            if let Some(binner) = self.binner.as_ref().filter(|_| !species.is_test) {
                let [particles, transverse, ids] = &own.spare;
                let binned = [("binned_particles", particles), ("binned_transverse", transverse), ("binned_ids", ids)];
                binner.encode(encoder, own.store.population.count, &own.bindings(&binned));
                let current = [&mut own.store.particles, &mut own.store.transverse, &mut own.ids];
                current.into_iter().zip(&mut own.spare).for_each(|(current, spare)| std::mem::swap(current, spare));
                if let Some(cut) = &self.kernels.cut {
                    let groups = [(own.store.population.tiles.w + 1).div_ceil(CELL_GROUP), 1, 1];
                    encoder.dispatch(cut, &own.store.population, &own.bindings(&[("bin_ends", binner.ends())]), groups);
                }
            }
            if let Some(index) = self.kernels.index.as_ref().filter(|_| species.is_fed) {
                own.survey(encoder, index, &own.bindings(&[]));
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
            for kernel in &self.kernels.shift {
                encoder.dispatch(kernel, &arrival, &own.bindings(&[("newcomers", &newcomers)]), own.store.groups());
            }
        }
        Ok(())
    }
}
