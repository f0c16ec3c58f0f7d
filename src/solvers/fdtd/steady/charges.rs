//! The charges of a run that is stepped: where they are, and the currents that they make on the way.

use glam::{DVec3, Vec4};

use crate::error::Result;
use crate::gpu::{Encoder, Gpu};
use crate::physics::maxwell::tiled::{Deposit, Stepper};
use crate::physics::maxwell::{Model, Motion};
use crate::solvers::{Arrays, Clock};

const SAVED: &str = "_state/charge_motion";
/// ∫S² for a cloud of unit half width along one axis.
const CLOUD_NORM: f64 = 0.816;

pub struct Charges {
    motions: Vec<Motion>,
    deposit: Option<Deposit>,
}

impl Charges {
    pub fn new(gpu: &Gpu, model: &Model, saved: Option<&Arrays>) -> Result<Self> {
        let count = model.charges.len();
        let motions = match saved.filter(|_| count > 0) {
            Some(arrays) => {
                let each = arrays.get::<f64>(SAVED, &[count, 3, 3])?.chunks(9);
                let vectors = each.map(|own| [0, 3, 6].map(|first| DVec3::from_slice(&own[first..])));
                vectors.map(|[place, lag, drift]| Motion { place, lag, drift }).collect()
            }
            None => {
                let at_start = |charge: &crate::physics::maxwell::Charge| {
                    Ok(Motion { place: charge.place(0.0)?, ..Motion::default() })
                };
                model.charges.iter().map(at_start).collect::<Result<_>>()?
            }
        };
        Ok(Self { motions, deposit: Deposit::new(gpu, model)? })
    }

    /// The same charges after a live change, each heading for its new path.
    pub fn aimed(&self, gpu: &Gpu, model: &Model, time: f64) -> Result<Self> {
        let mut motions = self.motions.clone();
        motions.iter_mut().zip(&model.charges).try_for_each(|(motion, charge)| motion.aim(charge, time))?;
        Ok(Self { motions, deposit: Deposit::new(gpu, model)? })
    }

    pub fn places(&self) -> Vec<DVec3> {
        self.motions.iter().map(|motion| motion.place).collect()
    }

    pub fn are_still(&self, model: &Model) -> bool {
        self.motions.iter().zip(&model.charges).all(|(motion, charge)| motion.is_still(charge))
    }

    /// Where they will be after the clock's step. A path that has reached the speed of light is refused.
    pub fn next(&self, model: &Model, clock: Clock) -> Result<Vec<Motion>> {
        let mut motions = self.motions.clone();
        let moving = motions.iter_mut().zip(&model.charges).filter(|(motion, charge)| !motion.is_still(charge));
        moving.into_iter().try_for_each(|(motion, charge)| motion.advance(charge, clock.time(), clock.time_step))?;
        Ok(motions)
    }

    /// Adds their currents to the step just taken. Returns ‖J‖dt, for the audit.
    pub fn move_to(&mut self, encoder: &mut Encoder, model: &Model, fields: &Stepper, next: Vec<Motion>) -> f64 {
        let Some(deposit) = &self.deposit else { return 0.0 };
        let mut supply = 0.0;
        for ((charge, from), to) in model.charges.iter().zip(&self.motions).zip(&next) {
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
        let before = |steps: u32| -> Result<Vec<Motion>> {
            let lead = f64::from(steps) * model.time_step;
            let each = model
                .charges
                .iter()
                .map(|own| Ok(Motion { place: own.place(0.0)? - lead * own.velocity(0.0)?, ..Motion::default() }));
            each.collect()
        };
        self.motions = before(steps)?;
        for left in (0..steps).rev() {
            fields.advance(encoder, 1, &signals, false);
            self.move_to(encoder, model, fields, before(left)?);
        }
        Ok(())
    }

    pub fn save(&self, arrays: &mut Arrays) {
        let numbers =
            self.motions.iter().flat_map(|own| [own.place, own.lag, own.drift]).flat_map(|own| own.to_array());
        if !self.motions.is_empty() {
            arrays.insert(SAVED, &[self.motions.len(), 3, 3], numbers.collect::<Vec<f64>>());
        }
    }
}
