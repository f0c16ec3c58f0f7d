//! A plasma on the GPU: its buffers, and the dispatches of a step.

use glam::UVec2;
use rayon::prelude::*;

use super::layout::{
    CELL_GROUP, LONGEST_CHUNK, Mesh, Particle, Population, TILE, WINDOW, id_in_slot, is_binned, shader, tally_copies,
};
use super::outputs::Source;
use super::plasma::Plasma;
use super::state::{self, State};
use crate::error::Result;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader, spread};
use crate::ops::{Binner, Field};
use crate::scene::Settings;
use crate::solvers::{Capture, Clock, Solver};

const MOST_STEPS_AT_ONCE: u64 = 32;
/// Particles are binned each time light has crossed this many cells: about the room that a window leaves around a tile.
const CELLS_BETWEEN_BINNINGS: f64 = 96.0;
/// Chunks are shortened until there are this many, to keep a large GPU busy.
const ENOUGH_CHUNKS: u32 = 512;

pub struct Shaders {
    push: Shader,
    maxwell: Shader,
    weigh: Shader,
    charge: Shader,
    tiles: Shader,
}

impl Shaders {
    pub fn new(plasma: &Plasma) -> Self {
        let cells = plasma.cells();
        let tallying = |file| shader(file).flag("BINNED", is_binned(cells)).constant("COPIES", tally_copies(cells));
        Self {
            push: tallying("pic/push"),
            maxwell: tallying("pic/maxwell"),
            weigh: tallying("pic/weigh"),
            charge: tallying("pic/charge"),
            tiles: shader("pic/tiles"),
        }
    }

    pub fn list(self) -> Vec<Shader> {
        vec![self.push, self.maxwell, self.weigh, self.charge, Binner::shader(&self.tiles)]
    }
}

/// One species' buffers.
struct Swarm {
    population: Population,
    /// `population` again, for the shaders whose dispatch belongs to someone else.
    description: Buffer,
    /// The particles, and their ids.
    current: [Buffer; 2],
    /// Where binning moves them.
    spare: [Buffer; 2],
}

impl Swarm {
    fn upload(gpu: &Gpu, plasma: &Plasma, index: usize, particles: &[Particle]) -> Self {
        let (population, per_cell) = (population(plasma, index), plasma.species[index].per_cell);
        let slots = (0..population.count).into_par_iter();
        let ids: Vec<u32> = slots.map(|slot| id_in_slot(slot, plasma.cells(), per_cell)).collect();
        let current = [gpu.upload("particles", particles), gpu.upload("particle ids", &ids)];
        let room = |buffer: &Buffer| if is_binned(plasma.cells()) { buffer.size() } else { 0 };
        let spare = current.each_ref().map(|buffer| gpu.zeroed("binned particles", room(buffer)));
        Self { population, description: gpu.upload("species", &[population]), current, spare }
    }

    fn dispatch(&self, encoder: &mut Encoder, kernel: &Kernel, grid: &Buffer, tallies: &Buffer) {
        let chunks = spread(self.population.count.div_ceil(self.population.chunk).into());
        encoder.dispatch(kernel, &self.population, &[&self.current[0], grid, tallies], chunks);
    }
}

fn population(plasma: &Plasma, index: usize) -> Population {
    let (species, fixed_point) = (&plasma.species[index], plasma.fixed_point);
    let count = plasma.count(species);
    // A chunk that spanned much more than a tile would not stay inside its window.
    let longest = if is_binned(plasma.cells()) { species.per_cell.saturating_mul(2 * TILE) } else { u32::MAX };
    let chunk = (count / ENOUGH_CHUNKS).clamp(4 * WINDOW, LONGEST_CHUNK).next_multiple_of(WINDOW).min(longest);
    Population {
        background_b: plasma.background_b.as_vec3().extend(0.0),
        index: index as i32,
        count,
        chunk,
        cells: plasma.cells() as i32,
        offset_bits: fixed_point.offset_bits,
        charge_bits: fixed_point.charge_bits,
        cells_per_unit: fixed_point.units_per_cell().recip() as f32,
        spacing: plasma.spacing() as f32,
        kick: (0.5 * plasma.time_step * species.charge / species.mass) as f32,
        light_travel: (plasma.time_step / plasma.spacing() * fixed_point.units_per_cell()) as f32,
        padding: UVec2::ZERO,
    }
}

pub struct Pic {
    plasma: Plasma,
    swarms: Vec<Swarm>,
    /// The present fields, and room for the next.
    grids: [Buffer; 2],
    /// The tallies that the next step fills, which are zero, and those that it clears.
    current_tallies: [Buffer; 2],
    weights: Buffer,
    background: Buffer,
    charge_tallies: Buffer,
    charges: Buffer,
    charges_are_fresh: bool,

    push: Kernel,
    maxwell: Kernel,
    binner: Option<Binner>,
    /// Compiled when the charge is first asked for.
    charge_kernels: Option<[Kernel; 2]>,
}

impl Pic {
    pub fn new(encoder: &mut Encoder, plasma: Plasma, state: State) -> Result<Self> {
        let (gpu, shaders, cells) = (encoder.gpu().clone(), Shaders::new(&plasma), plasma.cells());
        let tally_bytes = 8 * u64::from(cells * tally_copies(cells)) * plasma.species.len() as u64;
        let weights: Vec<f32> = plasma.species.iter().map(|s| (s.charge * s.weight()) as f32).collect();
        let upload = |(index, particles): (usize, Vec<Particle>)| Swarm::upload(&gpu, &plasma, index, &particles);
        let binner = || Binner::new(&gpu, "Binning", &shaders.tiles, cells.div_ceil(TILE));
        let mut pic = Self {
            swarms: state.particles.into_iter().enumerate().map(upload).collect(),
            grids: [(); 2].map(|()| gpu.upload("fields", &state.grid)),
            current_tallies: [(); 2].map(|()| gpu.zeroed("current tallies", 3 * tally_bytes)),
            weights: gpu.upload("species weights", &weights),
            background: gpu.upload("background charge", &state.background),
            charge_tallies: gpu.zeroed("charge tallies", tally_bytes),
            charges: gpu.zeroed("charge density", 8 * u64::from(cells)),
            charges_are_fresh: false,
            push: gpu.kernel("Particles and current", &shaders.push, "push")?,
            maxwell: gpu.kernel("Fields", &shaders.maxwell, "advance")?,
            binner: is_binned(cells).then(binner).transpose()?,
            charge_kernels: None,
            plasma,
        };
        pic.bin(encoder);
        Ok(pic)
    }

    fn mesh(&self) -> Mesh {
        let plasma = &self.plasma;
        Mesh {
            cells: plasma.cells(),
            species: plasma.species.len() as u32,
            spacing: plasma.spacing() as f32,
            time_step: plasma.time_step as f32,
            courant: (plasma.time_step / plasma.spacing()) as f32,
            charge_unit: plasma.fixed_point.charge_unit() as f32,
        }
    }

    fn cell_groups(&self) -> [u32; 3] {
        [self.plasma.cells().div_ceil(CELL_GROUP), 1, 1]
    }

    fn step(&mut self, encoder: &mut Encoder) {
        let ([grid, next_grid], [tallies, idle_tallies]) = (&self.grids, &self.current_tallies);
        for swarm in &self.swarms {
            swarm.dispatch(encoder, &self.push, grid, tallies);
        }
        let buffers = [&self.weights, tallies, grid, next_grid, idle_tallies];
        encoder.dispatch(&self.maxwell, &self.mesh(), &buffers, self.cell_groups());
        self.grids.reverse();
        self.current_tallies.reverse();
        self.charges_are_fresh = false;
    }

    fn bin(&mut self, encoder: &mut Encoder) {
        let Some(binner) = &self.binner else { return };
        for swarm in &mut self.swarms {
            let buffers = [std::slice::from_ref(&swarm.description), &swarm.current, &swarm.spare].concat();
            binner.encode(encoder, swarm.population.count, &buffers);
            std::mem::swap(&mut swarm.current, &mut swarm.spare);
        }
    }

    fn refresh_charges(&mut self, encoder: &mut Encoder) -> Result<()> {
        if self.charge_kernels.is_none() {
            let shaders = Shaders::new(&self.plasma);
            let kernel = |shader, entry| encoder.gpu().kernel("Charge density", shader, entry);
            self.charge_kernels = Some([kernel(&shaders.weigh, "weigh")?, kernel(&shaders.charge, "total_charge")?]);
        }
        if let Some([weigh, total]) = self.charge_kernels.as_ref().filter(|_| !self.charges_are_fresh) {
            for swarm in &self.swarms {
                swarm.dispatch(encoder, weigh, &self.grids[0], &self.charge_tallies);
            }
            let buffers = [&self.weights, &self.charge_tallies, &self.grids[0], &self.background, &self.charges];
            encoder.dispatch(total, &self.mesh(), &buffers, self.cell_groups());
            self.charges_are_fresh = true;
        }
        Ok(())
    }
}

impl Solver for Pic {
    fn encode(&mut self, encoder: &mut Encoder, clock: Clock, steps: u64) -> Result<u64> {
        let steps = steps.min(MOST_STEPS_AT_ONCE);
        let between_binnings = (CELLS_BETWEEN_BINNINGS * self.plasma.spacing() / clock.time_step).ceil() as u64;
        for step in clock.step + 1..=clock.step + steps {
            self.step(encoder);
            if step.is_multiple_of(between_binnings) {
                self.bin(encoder);
            }
        }
        Ok(steps)
    }

    fn change(&mut self, encoder: &mut Encoder, settings: &Settings, _: Clock) -> Result<()> {
        self.plasma = Plasma::read(settings)?;
        for (index, swarm) in self.swarms.iter_mut().enumerate() {
            swarm.population = population(&self.plasma, index);
            encoder.gpu().write(&swarm.description, 0, &[swarm.population]);
        }
        Ok(())
    }

    fn field_buffers(&mut self, encoder: &mut Encoder, field: &Field) -> Result<Vec<Buffer>> {
        let grid = self.grids[0].clone();
        Ok(match Source::of(field) {
            Source::Grid => vec![grid],
            Source::Charge => self.refresh_charges(encoder).map(|()| vec![self.charges.clone()])?,
            Source::Species(index) => {
                vec![self.swarms[index].description.clone(), self.swarms[index].current[0].clone(), grid]
            }
        })
    }

    fn capture(&mut self, _: &mut Encoder) -> Result<Capture> {
        let particles = self.swarms.iter().flat_map(|swarm| &swarm.current);
        let buffers = [&self.grids[0], &self.background].into_iter().chain(particles).cloned().collect();
        let plasma = self.plasma.clone();
        Ok(Capture { buffers, decode: Box::new(move |buffers| state::decode(&plasma, &buffers)) })
    }

    fn memory(&self) -> u64 {
        let particles = self.swarms.iter().flat_map(|swarm| swarm.current.iter().chain(&swarm.spare));
        let others = [&self.weights, &self.background, &self.charge_tallies, &self.charges];
        let buffers = particles.chain(&self.grids).chain(&self.current_tallies).chain(others);
        buffers.map(Buffer::size).sum::<u64>() + self.binner.as_ref().map_or(0, Binner::memory)
    }
}
