//! A `[[species]]`, read and checked.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::sampling::Juttner;
use super::schema::{LARGEST, species::*};
use crate::error::{Error, Result};
use crate::formula::{COORDINATES, Formula, Scope, real};
use crate::scene::{Grid, Param, Table};
use crate::text::significant;

/// A moving box looks this many of its lengths ahead for the highest density.
const BOXES_AHEAD: u32 = 32;
const MOST_DENSITY_SAMPLES: u32 = 1 << 18;

#[derive(Clone)]
pub struct Species {
    pub name: String,
    pub label: String,
    pub path: String,
    pub charge: f64,
    pub mass: f64,
    /// The highest density, and the formula if it varies.
    pub density: f64,
    pub profile: Option<Profile>,
    pub per_cell: u32,
    /// The drift, as u = γv.
    pub momentum: DVec3,
    /// With `juttner`, only a guide to the spread of u.
    pub thermal: DVec3,
    pub juttner: Option<Arc<Juttner>>,
    pub quiet: bool,
    pub displacement: Vec<Profile>,
    pub kick: Vec<Profile>,
}

/// A formula of position, with the key to blame for a bad value.
#[derive(Clone)]
pub struct Profile {
    pub key: String,
    formula: Formula,
}

impl Profile {
    pub fn read(table: &Table, param: &Param) -> Result<Self> {
        Ok(Self { key: table.key(param.key), formula: table.formula(param)?.clone() })
    }

    /// A species' density, which is zero outside its box if it has one.
    fn density(table: &Table) -> Result<Self> {
        let whole = Self::read(table, &DENSITY)?;
        if !table.has(&SIZE) && !table.has(&CENTER) {
            return Ok(whole);
        }
        let sides = COORDINATES.iter().zip(table.numbers(&CENTER)?).zip(table.numbers(&SIZE)?);
        let inside: Vec<_> =
            sides.map(|((x, center), size)| format!("(abs({x} - ({center:e})) <= {size:e}/2)")).collect();
        let mut scope = Scope::spacetime();
        scope.define("density", whole.formula);
        let formula = Formula::parse(&format!("if({}, density, 0)", inside.join("*")), &scope);
        Ok(Self { formula: formula.map_err(|cause| table.error(&DENSITY, cause))?, key: whole.key })
    }

    fn list(table: &Table, param: &Param) -> Vec<Self> {
        let formulas = table.formulas(param).unwrap_or_default();
        formulas.into_iter().map(|formula| Self { key: table.key(param.key), formula: formula.clone() }).collect()
    }

    pub fn varies_along(&self, axis: usize) -> bool {
        self.formula.uses_input(axis)
    }

    pub fn at(&self, point: DVec2) -> Result<f64> {
        self.within(point, -LARGEST, "a finite real number")
    }

    pub fn density_at(&self, point: DVec2) -> Result<f64> {
        self.within(point, 0.0, "a finite real number, 0 or more and")
    }

    fn within(&self, point: DVec2, least: f64, wanted: &str) -> Result<f64> {
        let value = real(self.formula.at(point.extend(0.0), 0.0));
        value.filter(|value| (least..=LARGEST).contains(value)).ok_or_else(|| {
            let [largest, x, y] = [LARGEST, point.x, point.y].map(|number| significant(number, 4));
            let place = if self.varies_along(1) { format!("x = {x}, y = {y}") } else { format!("x = {x}") };
            Error::at(&self.key, format!("must be {wanted} below {largest} in size, and is not at {place}"))
        })
    }

    /// The highest density in the middles of the cells, over so many lengths of the box.
    fn peak(&self, grid: &Grid, boxes: u32) -> Result<f64> {
        let [columns, rows] = [0, 1].map(|axis| if self.varies_along(axis) { grid.cells[axis] } else { 1 });
        let samples = u64::from(boxes * columns) * u64::from(rows);
        let stride = (samples.div_ceil(MOST_DENSITY_SAMPLES.into()) as usize) | 1;
        let density = |n: usize| {
            let cell = DVec2::new((n / rows as usize) as f64, (n % rows as usize) as f64);
            self.density_at(grid.corner().truncate() + (cell + 0.5) * grid.spacing().truncate())
        };
        (0..samples as usize).into_par_iter().step_by(stride).map(density).try_reduce(|| 0.0, |a, b| Ok(a.max(b)))
    }
}

impl Species {
    pub fn read(table: &Table, earlier: &[Species], grid: &Grid, box_moves: bool) -> Result<Self> {
        let numbered = format!("species{}", earlier.len() + 1);
        let name = table.text(&NAME).unwrap_or(&numbered);
        let is_plain = |c: char| c.is_alphanumeric() || "_-+ ".contains(c);
        if !(1..=64).contains(&name.chars().count()) || !name.chars().all(is_plain) {
            let cause = "names arrays in a snapshot, so it takes 1 to 64 letters, digits, spaces, _, - and +";
            return Err(table.error(&NAME, cause));
        }
        if earlier.iter().any(|other| other.name == name) {
            return Err(table.error(&NAME, format!("two species are called \"{name}\"")));
        }
        let drift = table.vector(&DRIFT)?;
        if drift.length_squared() >= 1.0 {
            let cause = format!("is a speed of {} c, and must be slower than light", significant(drift.length(), 4));
            return Err(table.error(&DRIFT, cause));
        }
        let (thermal, temperature) = (table.vector(&THERMAL)?, table.number(&TEMPERATURE).ok());
        if temperature.is_some() && thermal != DVec3::ZERO {
            return Err(table.error(&TEMPERATURE, "cannot go with \"thermal\""));
        }
        let (label, profile) = (table.text(&LABEL).or(table.text(&NAME)), Profile::density(table)?);
        Ok(Self {
            name: name.to_owned(),
            label: label.map_or_else(|_| format!("Species {}", earlier.len() + 1), str::to_owned),
            path: table.path.clone(),
            charge: table.number(&CHARGE)?,
            mass: table.number(&MASS)?,
            density: profile.peak(grid, if box_moves { 1 + BOXES_AHEAD } else { 1 })?,
            profile: profile.formula.constant().is_none().then_some(profile),
            per_cell: table.number(&PER_CELL)? as u32,
            momentum: drift / (1.0 - drift.length_squared()).sqrt(),
            thermal: temperature.map_or(thermal, |heat| DVec3::splat((heat * (1.0 + 4.0 * heat)).sqrt())),
            juttner: temperature.map(|temperature| Arc::new(Juttner::new(temperature))),
            quiet: table.text(&LOADING)? == "quiet",
            displacement: Profile::list(table, &DISPLACEMENT),
            kick: Profile::list(table, &KICK),
        })
    }

    /// The number density that one particle gives a cell.
    pub fn weight(&self) -> f64 {
        self.density / f64::from(self.per_cell)
    }

    /// Where it is densest.
    pub fn plasma_frequency_squared(&self) -> f64 {
        self.density * self.charge * self.charge / self.mass
    }
}
