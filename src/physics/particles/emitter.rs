//! An `[[emitter]]`, read and checked.

use glam::DVec3;

use super::keys::emitter::*;
use super::species::Species;
use crate::error::Result;
use crate::formula::real;
use crate::physics::maxwell::Model;
use crate::physics::profile::{LARGEST, Profile};
use crate::scene::{Cuboid, Table};
use crate::text::{significant, suggestion};

/// The times at which its density is looked at before a run.
const TIMES_CHECKED: u32 = 512;

#[derive(Clone)]
pub struct Emitter {
    pub path: String,
    pub species: usize,
    pub object: Option<usize>,
    pub region: Cuboid,
    pub direction: DVec3,
    density: Profile,
    /// The highest density up to the run's end.
    pub peak: f64,
    pub speed: f64,
    pub thermal: f64,
}

impl Emitter {
    pub fn read(table: &Table, all: &[Species], model: &Model, end: f64) -> Result<Self> {
        let species = match table.text(&SPECIES) {
            Ok(name) => Species::find(all, table, &SPECIES, name)?,
            Err(_) => (all.iter().position(|own| own.count.is_none()))
                .ok_or_else(|| table.error(&SPECIES, "there is none to feed; add a species with no \"count\" first"))?,
        };
        if all[species].count.is_some() {
            return Err(table.error(&SPECIES, "has a \"count\", which cannot grow; give it density = 0 instead"));
        }
        let names = || model.objects.iter().map(|object| object.name.as_deref().unwrap_or_default());
        let find = |name: &str| {
            let unknown = || table.error(&OBJECT, format!("unknown object \"{name}\"{}", suggestion(name, names())));
            names().position(|known| known == name).ok_or_else(unknown)
        };
        let center = table.vector(&CENTER)?;
        if !model.grid.contains(center) {
            return Err(table.error(&CENTER, "lies outside the box, which is centred on the origin"));
        }
        let mut own = Self {
            path: table.path.clone(),
            species,
            object: table.text(&OBJECT).ok().map(find).transpose()?,
            region: Cuboid { center, half: 0.5 * table.vector(&SIZE).unwrap_or(2.0 * model.grid.size) },
            direction: table
                .vector(&DIRECTION)?
                .try_normalize()
                .ok_or_else(|| table.error(&DIRECTION, "must not be zero"))?,
            density: Profile::read(table, &DENSITY)?,
            peak: 0.0,
            speed: table.number(&SPEED)?,
            thermal: table.number(&THERMAL).unwrap_or(all[species].thermal.max_element()),
        };
        if own.speed == 0.0 && own.thermal == 0.0 {
            return Err(table.error(&SPEED, "is 0 and so is \"thermal\", so nothing would come out"));
        }
        for number in 0..=TIMES_CHECKED {
            own.peak = own.peak.max(own.density_at(end * f64::from(number) / f64::from(TIMES_CHECKED))?);
        }
        Ok(own)
    }

    pub fn density_at(&self, time: f64) -> Result<f64> {
        let value = real(self.density.formula.at(DVec3::ZERO, time)).filter(|value| (0.0..=LARGEST).contains(value));
        value.ok_or_else(|| {
            self.density
                .error(format!("must be a finite real number, 0 or more, and is not at t = {}", significant(time, 4)))
        })
    }
}
