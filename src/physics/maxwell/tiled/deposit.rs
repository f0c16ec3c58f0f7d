//! The current of a moving charge, by Esirkepov's method: it moves just the charge that each cell gains or loses.

use glam::DVec3;

use super::shader::shader;
use super::stepper::Stepper;
use crate::error::Result;
use crate::gpu::{Encoder, Gpu, Kernel, Shader};
use crate::physics::maxwell::cloud::Move;
use crate::physics::maxwell::{Charge, Model};

pub fn deposit_shader(model: &Model) -> Option<Shader> {
    (!model.charges.is_empty() && !model.is_static).then(|| shader("maxwell/tiled/deposit", model).structure::<Move>())
}

pub struct Deposit(Kernel);

impl Deposit {
    /// `None` if no charge can move.
    pub fn new(gpu: &Gpu, model: &Model) -> Result<Option<Self>> {
        deposit_shader(model).map(|shader| gpu.kernel("Charges", &shader, "deposit").map(Self)).transpose()
    }

    /// Adds to the step just taken the current of a charge that went between two places in it. The margins are left stale.
    pub fn add(&self, encoder: &mut Encoder, model: &Model, stepper: &Stepper, charge: &Charge, places: [DVec3; 2]) {
        let Some((own, groups)) = Move::new(&model.grid, charge, places) else { return };
        let tables = stepper.with_tables(&[]);
        encoder.dispatch_on(&self.0, bytemuck::bytes_of(&own), &[("e", &stepper.fields[0])], &tables, groups);
    }
}
