//! The charges of a run that is stepped: where they are, and the currents that they make on the way.

use glam::Vec4;

use crate::error::Result;
use crate::gpu::{Encoder, Gpu};
use crate::physics::maxwell::tiled::{Deposit, Stepper};
use crate::physics::maxwell::{Model, Motion};
use crate::solvers::Arrays;
use crate::solvers::motions::Motions;

/// ∫S² for a cloud of unit half width along one axis.
const CLOUD_NORM: f64 = 0.816;

pub struct Charges {
    pub motions: Motions,
    deposit: Option<Deposit>,
}

impl Charges {
    pub fn new(gpu: &Gpu, model: &Model, saved: Option<&Arrays>) -> Result<Self> {
        Ok(Self { motions: Motions::new(model, saved)?, deposit: Deposit::new(gpu, model)? })
    }

    /// The same charges after a live change, each heading for its new path.
    pub fn aimed(&self, gpu: &Gpu, model: &Model, time: f64) -> Result<Self> {
        Ok(Self { motions: self.motions.aimed(model, time)?, deposit: Deposit::new(gpu, model)? })
    }

    /// Adds their currents to the step just taken. Returns ‖J‖dt, for the audit.
    pub fn move_to(&mut self, encoder: &mut Encoder, model: &Model, fields: &Stepper, next: Motions) -> f64 {
        let Some(deposit) = &self.deposit else { return 0.0 };
        let mut supply = 0.0;
        for ((charge, from), to) in model.charges.iter().zip(&self.motions.0).zip(&next.0) {
            deposit.add(encoder, model, fields, charge, [from.place, to.place]);
            let half = (charge.half_widths(&model.grid) * model.grid.spacing()).min(0.4 * model.grid.size);
            let density: f64 = (0..model.grid.axes).map(|axis| CLOUD_NORM / half[axis]).product();
            supply += charge.amount.abs() * from.place.distance(to.place) * density.sqrt();
        }
        if supply > 0.0 {
            fields.fill_margins(encoder);
        }
        self.motions = next;
        supply
    }

    /// Takes the steps before the start, in which the charges come in straight lines and no source is on.
    pub fn lead_in(&mut self, encoder: &mut Encoder, model: &Model, fields: &mut Stepper, steps: u32) -> Result<()> {
        let mut signals = vec![Vec4::ZERO; model.signal_count()];
        signals
            .last_mut()
            .filter(|_| model.has_steady_drive())
            .into_iter()
            .for_each(|own| *own = Vec4::new(1.0, 0.0, 1.0, 0.0));
        let before = |steps: u32| -> Result<Motions> {
            let lead = f64::from(steps) * model.time_step;
            let each = model
                .charges
                .iter()
                .map(|own| Ok(Motion { place: own.place(0.0)? - lead * own.velocity(0.0)?, ..Motion::default() }));
            each.collect::<Result<_>>().map(Motions)
        };
        self.motions = before(steps)?;
        for left in (0..steps).rev() {
            fields.advance(encoder, 1, &signals, false);
            self.move_to(encoder, model, fields, before(left)?);
        }
        Ok(())
    }
}
