//! Where a model's charges are, in a run that is stepped.

use glam::DVec3;

use super::arrays::Arrays;
use super::clock::Clock;
use super::view::{Glyph, Mark};
use crate::error::Result;
use crate::physics::maxwell::{Charge, Model, Motion};

const SAVED: &str = "_state/charge_motion";

#[derive(Clone)]
pub struct Motions(pub Vec<Motion>);

impl Motions {
    pub fn new(model: &Model, saved: Option<&Arrays>) -> Result<Self> {
        let count = model.charges.len();
        let Some(arrays) = saved.filter(|_| count > 0) else {
            let at_start = |charge: &Charge| Ok(Motion { place: charge.place(0.0)?, ..Motion::default() });
            return model.charges.iter().map(at_start).collect::<Result<_>>().map(Self);
        };
        let each = arrays.get::<f64>(SAVED, &[count, 3, 3])?.chunks(9);
        let vectors = each.map(|own| [0, 3, 6].map(|first| DVec3::from_slice(&own[first..])));
        Ok(Self(vectors.map(|[place, lag, drift]| Motion { place, lag, drift }).collect()))
    }

    /// The same after a live change, each heading for its new path.
    pub fn aimed(&self, model: &Model, time: f64) -> Result<Self> {
        let mut motions = self.0.clone();
        motions.iter_mut().zip(&model.charges).try_for_each(|(motion, charge)| motion.aim(charge, time))?;
        Ok(Self(motions))
    }

    pub fn places(&self) -> Vec<DVec3> {
        self.0.iter().map(|motion| motion.place).collect()
    }

    pub fn are_still(&self, model: &Model) -> bool {
        self.0.iter().zip(&model.charges).all(|(motion, charge)| motion.is_still(charge))
    }

    /// Where they will be after the clock's step. A path that has reached the speed of light is refused.
    pub fn next(&self, model: &Model, clock: Clock) -> Result<Self> {
        let mut motions = self.0.clone();
        let mut moving = motions.iter_mut().zip(&model.charges).filter(|(motion, charge)| !motion.is_still(charge));
        moving.try_for_each(|(motion, charge)| motion.advance(charge, clock.time(), clock.time_step))?;
        Ok(Self(motions))
    }

    pub fn save(&self, arrays: &mut Arrays) {
        let numbers = self.0.iter().flat_map(|own| [own.place, own.lag, own.drift]).flat_map(|own| own.to_array());
        if !self.0.is_empty() {
            arrays.insert(SAVED, &[self.0.len(), 3, 3], numbers.collect::<Vec<f64>>());
        }
    }
}

/// Each charge that is in the box, with its sign.
pub fn marks(model: &Model, places: &[DVec3]) -> Vec<Mark> {
    let each = model.charges.iter().zip(places).map(|(charge, place)| (charge, model.grid.wrapped(*place)));
    let shown = each.filter(|(charge, at)| charge.amount != 0.0 && model.grid.contains(*at));
    let glyph = |charge: &Charge| if charge.amount > 0.0 { Glyph::Plus } else { Glyph::Minus };
    shown.map(|(charge, at)| Mark::Sign { at, radius: charge.radius, glyph: glyph(charge) }).collect()
}
