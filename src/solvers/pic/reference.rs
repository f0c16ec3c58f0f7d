//! The reference run of a plasma's monitors: the same light, in a box with no particles and no objects.

use glam::{DVec3, Vec2, Vec4};

use super::driving::Driving;
use crate::error::Result;
use crate::gpu::{Buffer, Encoder, Shader};
use crate::physics::maxwell::Model;
use crate::physics::maxwell::nodal::{self, Drives, Exterior, Medium, Stages, Stepper, initial_fields};
use crate::solvers::Clock;

pub struct Reference {
    model: Model,
    pub fields: Stepper,
    drives: Drives,
}

fn emptied(model: &Model) -> Model {
    Model { charges: Vec::new(), background_current: DVec3::ZERO, ..model.emptied() }
}

fn no_current() -> Shader {
    Shader::new("maxwell/nodal/no_current")
}

impl Reference {
    pub fn shaders(model: &Model) -> impl Iterator<Item = Shader> + use<> {
        let model = emptied(model);
        nodal::shaders(&model, &no_current()).into_iter().chain(Stages::settling_shader(&model))
    }

    /// `model` is the plasma's own, at its first time step.
    pub fn new(encoder: &mut Encoder, model: &Model) -> Result<Self> {
        let gpu = &encoder.gpu().clone();
        let model = emptied(model);
        let medium = Medium::new(&model)?;
        let nodes = medium.owners.len();
        let cells = initial_fields(gpu, &model, &medium, [vec![0.0; nodes], vec![0.0; nodes]])?;
        let exterior = Exterior::new(&model, None, &|_| DVec3::ZERO)?;
        let fields = Stepper::new(gpu, (&model, &medium), &no_current(), exterior, &cells, &vec![Vec2::ZERO; nodes])?;
        Ok(Self { drives: Drives::new(gpu, &model)?, fields, model })
    }

    pub fn settle(&self, encoder: &mut Encoder) {
        self.fields.settle(encoder, &self.model);
    }

    /// Goes on from the fields of an earlier one, if it has the same kind of medium.
    pub fn take_over(&mut self, earlier: &Self) {
        if self.fields.memory.size() == earlier.fields.memory.size() {
            self.fields.grid = earlier.fields.grid.clone();
            self.fields.memory = earlier.fields.memory.clone();
        }
    }

    /// All of its state.
    pub fn buffers(&self) -> [Buffer; 2] {
        [self.fields.grid.clone(), self.fields.memory.clone()]
    }

    /// The step from `clock`.
    pub fn step(&mut self, encoder: &mut Encoder, driving: &Driving, clock: Clock) -> Result<()> {
        if self.model.time_step != clock.time_step {
            self.model.time_step = clock.time_step;
            self.fields.change(encoder, &self.model, &no_current())?;
        }
        self.drives.add_sources(encoder, &self.model, &driving.sources, clock.time(), &self.fields.bindings(&[]))?;
        self.fields.advance(encoder, &self.model, (&driving.lasers, clock.time_after(0.5)), Vec4::ZERO, Vec::new());
        Ok(())
    }
}
