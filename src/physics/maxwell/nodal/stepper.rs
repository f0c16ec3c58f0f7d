//! The fields on the GPU, with the kernels that step them and move them with a window.

use glam::{DVec3, Vec2, Vec4};

use super::cell::{CELL_GROUP, Cell, Mesh, declare, node_groups};
use super::exterior::Exterior;
use super::medium::{Medium, Rows};
use super::stages::Stages;
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader, bindings};
use crate::physics::maxwell::{Model, Timing};
use crate::scene::Boundary;

enum Advance {
    Fused(Vec<Kernel>),
    Staged(Box<Stages>),
}

pub struct Stepper {
    pub mesh: Mesh,
    /// Workgroups enough for an invocation a node.
    pub groups: [u32; 3],
    pub grid: Buffer,
    next_grid: Buffer,
    /// As in `maxwell/nodal/flow.wgsl`.
    pub flows: Buffer,
    /// As in `maxwell/nodal/stages.wgsl`. Each is empty unless the model needs it.
    pub memory: Buffer,
    impressed: Buffer,
    media: Buffer,
    pub kinds: Buffer,
    exterior: Exterior,
    exterior_waves: Buffer,
    advance: Advance,
    /// Book the first column, shift, and book the last.
    shift: Vec<Kernel>,
    /// For a change of time step: withdraw the energy at the old one, and pay it in at the new.
    rebook: [Kernel; 2],
    superpose: Kernel,
}

/// Step, shift, rebook and superpose. `current` defines `current_at` and `clear_current`.
pub fn shaders(model: &Model, current: &Shader) -> [Shader; 4] {
    let files = ["maxwell/nodal/step", "maxwell/nodal/shift", "maxwell/nodal/rebook", "maxwell/nodal/superpose"];
    let [fused, shift, rebook, superpose] = files.map(|file| declare(Shader::new(file), &model.grid));
    let step = if Stages::are_needed(model) { Stages::shader(model) } else { fused };
    // Whether anything but that current can do work on the fields.
    let has_flows =
        model.grid.has_edge(Boundary::Open) || model.background_current != DVec3::ZERO || Stages::are_needed(model);
    let step = step.flag("NEIGHBOURS_ONLY", true).flag("FLOWS", has_flows).constant("LASERS", model.lasers.len());
    [step.with(current), shift, rebook, superpose]
}

impl Advance {
    fn new(gpu: &Gpu, model: &Model, step: &Shader) -> Result<Self> {
        match Stages::are_needed(model) {
            true => Stages::new(gpu, model, step).map(Box::new).map(Self::Staged),
            false => {
                let entries = ["advance"].into_iter().chain((model.grid.axes == 3).then_some("finish"));
                entries.map(|entry| gpu.kernel("Fields", step, entry)).collect::<Result<_>>().map(Self::Fused)
            }
        }
    }
}

fn impressed(gpu: &Gpu, model: &Model, grid: &Buffer) -> Buffer {
    gpu.zeroed("sources' currents", u64::from(Stages::is_driven(model)) * grid.size())
}

impl Stepper {
    pub fn new(
        gpu: &Gpu,
        (model, medium): (&Model, &Medium),
        current: &Shader,
        exterior: Exterior,
        cells: &[Cell],
        flows: &[Vec2],
    ) -> Result<Self> {
        let [step, shift, rebook, superpose] = shaders(model, current);
        let shifts = ["book_first_column", "shift", "book_last_column"].into_iter().filter(|_| exterior.can_move);
        let grid = gpu.upload("fields", cells);
        Ok(Self {
            mesh: Mesh::of(model),
            groups: node_groups(&model.grid),
            next_grid: gpu.zeroed("fields", grid.size()),
            flows: gpu.upload("energy flows", flows),
            memory: gpu.zeroed("layers and oscillators", (16 * Rows::of(model).memory * cells.len()) as u64),
            impressed: impressed(gpu, model, &grid),
            media: gpu.upload("objects", &medium.rows),
            kinds: gpu.upload("kinds of node", &medium.kinds),
            grid,
            advance: Advance::new(gpu, model, &step)?,
            shift: shifts.map(|entry| gpu.kernel("Moving window", &shift, entry)).collect::<Result<_>>()?,
            rebook: [
                gpu.kernel("Change of step", &rebook, "withdraw")?,
                gpu.kernel("Change of step", &rebook, "pay_in")?,
            ],
            superpose: gpu.kernel("Applied fields", &superpose, "superpose")?,
            exterior_waves: gpu.upload("exterior", &exterior.waves()),
            exterior,
        })
    }

    pub fn change(&mut self, encoder: &mut Encoder, model: &Model, current: &Shader) -> Result<()> {
        let [step, ..] = shaders(model, current);
        self.advance = Advance::new(encoder.gpu(), model, &step)?;
        if Stages::is_driven(model) && self.impressed.size() < self.grid.size() {
            self.impressed = impressed(encoder.gpu(), model, &self.grid);
        }
        let before = std::mem::replace(&mut self.mesh, Mesh::of(model));
        if before.time_step != self.mesh.time_step {
            for (kernel, mesh) in self.rebook.iter().zip([&before, &self.mesh]) {
                encoder.dispatch(kernel, mesh, &self.bindings(&[]), self.groups);
            }
        }
        Ok(())
    }

    /// Of two buffers with one name, that in `first` counts.
    pub fn bindings(&self, first: &[(&'static str, &Buffer)]) -> Bindings {
        let own = [
            ("grid", &self.grid),
            ("next_grid", &self.next_grid),
            ("flows", &self.flows),
            ("memory", &self.memory),
            ("impressed", &self.impressed),
            ("media", &self.media),
            ("kinds", &self.kinds),
        ];
        bindings(&[first, &own].concat())
    }

    /// One step of Maxwell's equations, whose middle is at `time`. A count in the `current` stands for `tally_units`.
    pub fn advance(
        &mut self,
        encoder: &mut Encoder,
        model: &Model,
        (lasers, time): (&Timing, f64),
        tally_units: Vec4,
        current: Bindings,
    ) {
        let spacing = model.grid.spacing().x;
        let travelled = self.exterior.moved as f64 * spacing;
        for (n, (wave, laser)) in self.mesh.waves.iter_mut().zip(&model.lasers).enumerate() {
            *wave = laser.wave(lasers.phases[n], time - lasers.starts[n], travelled, spacing, model.time_step);
        }
        let mut buffers = self.bindings(&[("exterior", &self.exterior_waves)]);
        buffers.extend(current);
        let mesh = Mesh { tally_units, ..self.mesh };
        match &self.advance {
            Advance::Staged(stages) => stages.advance(encoder, model, &mesh, buffers),
            Advance::Fused(kernels) => {
                kernels.iter().for_each(|kernel| encoder.dispatch(kernel, &mesh, &buffers, self.groups));
                std::mem::swap(&mut self.grid, &mut self.next_grid);
            }
        }
    }

    /// Brings the absorbing layers to rest in the electric field that there is.
    pub fn settle(&self, encoder: &mut Encoder, model: &Model) {
        if let Advance::Staged(stages) = &self.advance {
            stages.settle(encoder, model, &self.mesh, self.bindings(&[]));
        }
    }

    /// Writes the fields with others added to them.
    pub fn superpose(&self, encoder: &mut Encoder, added: &Buffer, sum: &Buffer) {
        encoder.dispatch(&self.superpose, &self.mesh, &self.bindings(&[("added", added), ("sum", sum)]), self.groups);
    }

    /// Adds a steady field. An absorbing layer must then be at rest in it, and forgets any wave.
    pub fn add(&mut self, encoder: &mut Encoder, model: &Model, added: &Buffer) {
        self.superpose(encoder, added, &self.next_grid);
        std::mem::swap(&mut self.grid, &mut self.next_grid);
        self.settle(encoder, model);
    }

    pub fn cells_moved(&self) -> u64 {
        self.exterior.moved
    }

    /// Moves the box on by one cell.
    pub fn shift(&mut self, encoder: &mut Encoder, model: &Model) -> Result<()> {
        if self.exterior.shift(model)? {
            self.exterior_waves = encoder.gpu().upload("exterior", &self.exterior.waves());
        }
        let ahead = encoder.gpu().upload("fields ahead", &self.exterior.last_column(model)?);
        let rows = [(model.grid.nodes().y * model.grid.nodes().z).div_ceil(CELL_GROUP), 1, 1];
        encoder.dispatch(&self.shift[0], &self.mesh, &self.bindings(&[("ahead", &ahead)]), rows);
        encoder.dispatch(&self.shift[1], &self.mesh, &self.bindings(&[("ahead", &ahead)]), self.groups);
        std::mem::swap(&mut self.grid, &mut self.next_grid);
        encoder.dispatch(&self.shift[2], &self.mesh, &self.bindings(&[("ahead", &ahead)]), rows);
        Ok(())
    }
}
