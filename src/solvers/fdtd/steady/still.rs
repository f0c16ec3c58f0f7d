//! The solver of a static scene. It solves at every change, and its steps do nothing.

use glam::DVec3;

use super::super::fields::Stepped;
use super::super::light::Light;
use super::super::state::Saving;
use super::readable::Readable;
use crate::error::Result;
use crate::gpu::{Bindings, Encoder, Gpu};
use crate::ops::{Field, Lattice};
use crate::physics::maxwell::Model;
use crate::physics::maxwell::steady::{Addition, Electrodes, SteadyField};
use crate::physics::maxwell::tiled::{Matter, Scheme, Stepper};
use crate::scene::Settings;
use crate::solvers::{Capture, Clock, Mark, Solver, Tables, Tabulate, unpack};

pub struct Static {
    model: Model,
    places: Vec<DVec3>,
    fields: Stepper,
    readable: Readable,
}

impl Static {
    /// It waits for the GPU.
    pub fn solve(gpu: &Gpu, settings: &Settings) -> Result<Self> {
        let model = Light::read(settings)?.model;
        let matter = Matter::new(&model)?;
        let electrodes = Electrodes::new(&matter)?;
        let solution = SteadyField::solve(gpu, &matter, &electrodes, 0.0)?;
        let readable = Readable::new(gpu, &matter, &electrodes, Some(&solution));
        let addition = Addition::new(gpu, &matter, &solution)?;
        let mut encoder = Encoder::new(gpu);
        let fields = Stepper::new(&mut encoder, &model, Scheme::new(gpu, matter)?, None);
        addition.apply(&mut encoder, &fields);
        encoder.submit();
        let places = model.charges.iter().map(|charge| charge.place(0.0)).collect::<Result<_>>()?;
        Ok(Self { model, places, fields, readable })
    }
}

impl Solver for Static {
    fn encode(&mut self, _: &mut Encoder, _: Clock, steps: u64) -> Result<u64> {
        Ok(steps)
    }

    fn tabulator(&self) -> Tabulate {
        Box::new(|gpu, settings, _| Ok(Box::new(Self::solve(gpu, settings)?)))
    }

    fn change(&mut self, _: &mut Encoder, _: &Settings, _: Clock, tables: Tables) -> Result<()> {
        unpack(tables).map(|solved| *self = solved)
    }

    fn field_buffers(&mut self, encoder: &mut Encoder, field: &Field) -> Result<Bindings> {
        match field.source::<Stepped>() {
            Ok(_) => Ok(self.fields.readable()),
            Err(_) => self.readable.field_buffers(encoder, field, &self.model, &self.fields, &self.places),
        }
    }

    fn start_compiling(&self, gpu: &Gpu, field: &Field) -> Result<()> {
        Readable::kernel(gpu, field).map(drop)
    }

    fn marks(&self) -> Vec<Mark> {
        crate::solvers::motions::marks(&self.model, &self.places)
    }

    fn capture(&mut self, _: &mut Encoder) -> Result<Capture> {
        let mut saving = Saving::default();
        saving.components(&self.model, &self.fields);
        let lattice = Lattice::on(&self.model.grid, [false; 3]);
        saving.add(&[self.readable.potential()], move |words, arrays| {
            words[0].truncate(lattice.len() as usize);
            arrays.insert_field::<f32>("potential", &lattice, bytemuck::cast_vec(std::mem::take(&mut words[0])));
        });
        Ok(saving.finish())
    }
}
