//! The fields on the GPU, with the kernels that step them and move them with a window.

use glam::{DVec3, Vec2, Vec4};

use super::cell::{CELL_GROUP, Cell, Mesh, declare};
use super::exterior::Exterior;
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader, bindings, spread};
use crate::physics::maxwell::Model;
use crate::scene::Boundary;

pub struct Stepper {
    pub mesh: Mesh,
    /// Workgroups enough for an invocation a node.
    pub groups: [u32; 3],
    pub grid: Buffer,
    next_grid: Buffer,
    /// As in `maxwell/nodal/flow.wgsl`.
    pub flows: Buffer,
    exterior: Exterior,
    exterior_waves: Buffer,
    advance: Kernel,
    /// Book the first column, shift, and book the last.
    shift: Vec<Kernel>,
    /// For a change of time step: withdraw the energy at the old one, and pay it in at the new.
    rebook: [Kernel; 2],
}

/// Step, shift and rebook. `current` defines `current_at` and `clear_current`.
pub fn shaders(model: &Model, current: &Shader) -> [Shader; 3] {
    let files = ["maxwell/nodal/step", "maxwell/nodal/shift", "maxwell/nodal/rebook"];
    let [step, shift, rebook] = files.map(|file| declare(Shader::new(file), &model.grid));
    // Whether anything but that current can do work on the fields.
    let has_flows = model.grid.has_edge(Boundary::Open) || model.background_current != DVec3::ZERO;
    let step = step.flag("NEIGHBOURS_ONLY", true).flag("FLOWS", has_flows).constant("LASERS", model.lasers.len());
    [step.with(current), shift, rebook]
}

impl Stepper {
    pub fn new(
        gpu: &Gpu,
        model: &Model,
        current: &Shader,
        exterior: Exterior,
        cells: &[Cell],
        flows: &[Vec2],
    ) -> Result<Self> {
        let [step, shift, rebook] = shaders(model, current);
        let shifts = ["book_first_column", "shift", "book_last_column"].into_iter().filter(|_| exterior.can_move);
        Ok(Self {
            mesh: mesh(model),
            groups: spread(cells.len().div_ceil(CELL_GROUP as usize) as u64),
            grid: gpu.upload("fields", cells),
            next_grid: gpu.upload("fields", cells),
            flows: gpu.upload("energy flows", flows),
            advance: gpu.kernel("Fields", &step, "advance")?,
            shift: shifts.map(|entry| gpu.kernel("Moving window", &shift, entry)).collect::<Result<_>>()?,
            rebook: [
                gpu.kernel("Change of step", &rebook, "withdraw")?,
                gpu.kernel("Change of step", &rebook, "pay_in")?,
            ],
            exterior_waves: gpu.upload("exterior", &exterior.waves()),
            exterior,
        })
    }

    pub fn change(&mut self, encoder: &mut Encoder, model: &Model, current: &Shader) -> Result<()> {
        let [step, ..] = shaders(model, current);
        self.advance = encoder.gpu().kernel("Fields", &step, "advance")?;
        let before = std::mem::replace(&mut self.mesh, mesh(model));
        if before.time_step != self.mesh.time_step {
            for (kernel, mesh) in self.rebook.iter().zip([&before, &self.mesh]) {
                encoder.dispatch(kernel, mesh, &self.bindings(&[]), self.groups);
            }
        }
        Ok(())
    }

    pub fn bindings(&self, more: &[(&'static str, &Buffer)]) -> Bindings {
        let own = [("grid", &self.grid), ("next_grid", &self.next_grid), ("flows", &self.flows)];
        bindings(&[&own[..], more].concat())
    }

    /// One step of Maxwell's equations, whose middle is at `time`. A count in the `current` stands for `tally_units`.
    pub fn advance(&mut self, encoder: &mut Encoder, model: &Model, time: f64, tally_units: Vec4, current: Bindings) {
        let spacing = model.grid.spacing().x;
        for (wave, laser) in self.mesh.waves.iter_mut().zip(&model.lasers) {
            *wave = laser.wave(time, self.exterior.moved as f64 * spacing, spacing, model.time_step);
        }
        let mut buffers = self.bindings(&[("exterior", &self.exterior_waves)]);
        buffers.extend(current);
        encoder.dispatch(&self.advance, &Mesh { tally_units, ..self.mesh }, &buffers, self.groups);
        std::mem::swap(&mut self.grid, &mut self.next_grid);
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
        let rows = [model.grid.nodes().y.div_ceil(CELL_GROUP), 1, 1];
        encoder.dispatch(&self.shift[0], &self.mesh, &self.bindings(&[("ahead", &ahead)]), rows);
        encoder.dispatch(&self.shift[1], &self.mesh, &self.bindings(&[("ahead", &ahead)]), self.groups);
        std::mem::swap(&mut self.grid, &mut self.next_grid);
        encoder.dispatch(&self.shift[2], &self.mesh, &self.bindings(&[("ahead", &ahead)]), rows);
        Ok(())
    }
}

fn mesh(model: &Model) -> Mesh {
    let spacing = model.grid.spacing().truncate();
    Mesh {
        beams: std::array::from_fn(|n| model.lasers.get(n).map_or(Vec4::ZERO, |laser| laser.shape(&model.grid))),
        background_current: model.background_current.as_vec3().extend(0.0),
        background_b: model.background_b.as_vec3().extend(0.0),
        cells: model.grid.cells.truncate().as_ivec2(),
        spacing: spacing.as_vec2(),
        courant: (model.time_step / spacing).as_vec2(),
        time_step: model.time_step as f32,
        ..Mesh::default()
    }
}
