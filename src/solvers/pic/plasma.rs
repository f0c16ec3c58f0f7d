//! A plasma scene, read and checked.

use glam::DVec3;

use super::layout::{FixedPoint, MOST_CELLS, Particle};
use super::schema::{BOUNDARY, GRID, LARGEST, pic, species};
use crate::error::{Error, Result};
use crate::formula::{Formula, real};
use crate::gpu::{Limits, largest_binding};
use crate::scene::common::grid::CELLS;
use crate::scene::{Grid, Param, Settings, Table};
use crate::solvers::choose_time_step;
use crate::text::{prefixed, significant};

/// Over all species. They are loaded in the host's memory first, where running out could not be caught.
const MOST_PARTICLES: u64 = 1 << 28;
/// The default step turns the fastest plasma oscillation or gyration by at most this angle.
const RADIANS_A_STEP: f64 = 0.1;

#[derive(Clone)]
pub struct Plasma {
    pub grid: Grid,
    pub fixed_point: FixedPoint,
    pub time_step: f64,
    pub background_b: DVec3,
    /// The components of E, then of B.
    pub initial: Vec<Option<Profile>>,
    pub seed: u64,
    pub species: Vec<Species>,
}

#[derive(Clone)]
pub struct Species {
    pub name: String,
    pub label: String,
    path: String,
    pub charge: f64,
    pub mass: f64,
    pub density: f64,
    pub per_cell: u32,
    /// The drift, as u = γv.
    pub momentum: DVec3,
    pub thermal: DVec3,
    pub quiet: bool,
    pub displacement: Vec<Profile>,
    pub kick: Vec<Profile>,
}

/// A formula of position, with the key to blame for a bad value.
#[derive(Clone)]
pub struct Profile {
    key: String,
    formula: Formula,
}

impl Profile {
    fn list(table: &Table, param: &Param) -> Vec<Self> {
        let formulas = table.formulas(param).unwrap_or_default();
        formulas.into_iter().map(|formula| Self { key: table.key(param.key), formula: formula.clone() }).collect()
    }

    pub fn at(&self, x: f64) -> Result<f64> {
        real(self.formula.at(DVec3::new(x, 0.0, 0.0), 0.0)).filter(|value| value.abs() <= LARGEST).ok_or_else(|| {
            let (largest, x) = (significant(LARGEST, 1), significant(x, 4));
            Error::at(&self.key, format!("must be a finite real number below {largest} in size, and is not at x = {x}"))
        })
    }
}

impl Plasma {
    pub fn read(settings: &Settings) -> Result<Self> {
        let grid = Grid::read(settings.table(&GRID), &BOUNDARY)?;
        if grid.cells.x > MOST_CELLS {
            let cause = format!("is too many to place particles precisely; [{MOST_CELLS}] would fit");
            return Err(settings.table(&GRID).error(&CELLS, cause));
        }
        let mut list: Vec<Species> = Vec::new();
        for table in settings.list(&species::SECTION) {
            list.push(Species::read(table, &list)?);
        }
        let table = settings.table(&pic::SECTION);
        let background_b = table.vector(&pic::BACKGROUND_B)?;
        Ok(Self {
            fixed_point: FixedPoint::new(grid.cells.x),
            time_step: time_step(settings, &grid, &list, background_b)?,
            background_b,
            initial: pic::COMPONENTS.iter().map(|param| initial_field(table, param)).collect::<Result<_>>()?,
            seed: table.number(&pic::SEED)? as u64,
            species: list,
            grid,
        })
    }

    /// Refuses more particles than the device can bind, naming a number that fits.
    pub fn check_fits(&self, limits: &Limits) -> Result<()> {
        let (cells, bytes) = (u64::from(self.cells()), size_of::<Particle>() as u64);
        for (index, species) in self.species.iter().enumerate() {
            let earlier: u64 = self.species[..index].iter().map(|other| cells * u64::from(other.per_cell)).sum();
            let kept_for_later = cells * (self.species.len() - 1 - index) as u64;
            let room = (largest_binding(limits) / bytes).min(MOST_PARTICLES - earlier - kept_for_later);
            let wanted = cells * u64::from(species.per_cell);
            if wanted > room {
                let (wanted, most) = (prefixed(wanted as f64, ""), prefixed(room as f64, ""));
                let cause = format!(
                    "makes {wanted} particles, and there is room for {most}; {} would fit, or use fewer grid.cells",
                    room / cells
                );
                return Err(Error::at(format!("{}.{}", species.path, species::PER_CELL.key), cause));
            }
        }
        Ok(())
    }

    pub fn cells(&self) -> u32 {
        self.grid.cells.x
    }

    pub fn spacing(&self) -> f64 {
        self.grid.spacing().x
    }

    /// The coordinate of a place given in cells from the box's left end.
    pub fn coordinate(&self, place: f64) -> f64 {
        self.grid.corner().x + place * self.spacing()
    }

    pub fn count(&self, species: &Species) -> u32 {
        self.cells() * species.per_cell
    }

    /// The density of all the positive charge, background included; 1 in a vacuum.
    pub fn ion_charge_density(&self) -> f64 {
        let of_sign = |sign: f64| self.species.iter().map(|s| (sign * s.charge).max(0.0) * s.density).sum::<f64>();
        Some(of_sign(1.0).max(of_sign(-1.0))).filter(|density| *density > 0.0).unwrap_or(1.0)
    }
}

impl Species {
    fn read(table: &Table, earlier: &[Species]) -> Result<Self> {
        let numbered = format!("species{}", earlier.len() + 1);
        let name = table.text(&species::NAME).unwrap_or(&numbered);
        let is_plain = |c: char| c.is_alphanumeric() || "_-+ ".contains(c);
        if !(1..=64).contains(&name.chars().count()) || !name.chars().all(is_plain) {
            let cause = "names arrays in a snapshot, so it takes 1 to 64 letters, digits, spaces, _, - and +";
            return Err(table.error(&species::NAME, cause));
        }
        if earlier.iter().any(|other| other.name == name) {
            return Err(table.error(&species::NAME, format!("two species are called \"{name}\"")));
        }
        let drift = table.vector(&species::DRIFT)?;
        if drift.length_squared() >= 1.0 {
            let cause = format!("is a speed of {} c, and must be slower than light", significant(drift.length(), 4));
            return Err(table.error(&species::DRIFT, cause));
        }
        let label = table.text(&species::LABEL).or(table.text(&species::NAME));
        Ok(Self {
            name: name.to_owned(),
            label: label.map_or_else(|_| format!("Species {}", earlier.len() + 1), str::to_owned),
            path: table.path.clone(),
            charge: table.number(&species::CHARGE)?,
            mass: table.number(&species::MASS)?,
            density: table.number(&species::DENSITY)?,
            per_cell: table.number(&species::PER_CELL)? as u32,
            momentum: drift / (1.0 - drift.length_squared()).sqrt(),
            thermal: table.vector(&species::THERMAL)?,
            quiet: table.text(&species::LOADING)? == "quiet",
            displacement: Profile::list(table, &species::DISPLACEMENT),
            kick: Profile::list(table, &species::KICK),
        })
    }

    /// The number density that one particle gives a cell.
    pub fn weight(&self) -> f64 {
        self.density / f64::from(self.per_cell)
    }
}

fn initial_field(pic: &Table, component: &Param) -> Result<Option<Profile>> {
    let Some(table) = pic.table(&pic::INITIAL).filter(|table| table.has(component)) else { return Ok(None) };
    let formula = table.formula(component)?.clone();
    match (component.key, formula.constant()) {
        ("ex", None) => {
            Err(table.error(component, "must be uniform, since Gauss's law sets the rest; displace a species instead"))
        }
        ("bx", None) => Err(table.error(component, "must be uniform, since a magnetic field has no divergence")),
        _ => Ok(Some(Profile { key: table.key(component.key), formula })),
    }
}

fn time_step(settings: &Settings, grid: &Grid, species: &[Species], background_b: DVec3) -> Result<f64> {
    let plasma_frequency = species.iter().map(|s| s.density * s.charge * s.charge / s.mass).sum::<f64>().sqrt();
    let gyrofrequencies = species.iter().map(|s| (s.charge / s.mass).abs() * background_b.length());
    let limit = 1.0 / (1.0 / grid.spacing().x).hypot(0.5 * plasma_frequency);
    choose_time_step(
        settings,
        limit,
        (0.9 * limit).min(RADIANS_A_STEP / gyrofrequencies.fold(plasma_frequency, f64::max)),
    )
}
