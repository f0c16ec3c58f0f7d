//! A plasma scene, read and checked.

use glam::{DVec2, DVec3};

use super::laser::Laser;
use super::layout::{Cell, FixedPoint, MOST_CELLS, Tiling, shader};
use super::schema::{BOUNDARY, GRID, laser, pic, species};
use super::species::{Profile, Species};
use crate::error::{Error, Result};
use crate::gpu::{Limits, Shader, largest_binding};
use crate::scene::common::grid::CELLS;
use crate::scene::{Grid, Param, Settings, Table};
use crate::solvers::choose_time_step;
use crate::text::prefixed;

/// Over all species. They are loaded in the host's memory first, where running out could not be caught.
const MOST_PARTICLES: u64 = 1 << 28;
/// The default step turns the fastest plasma oscillation or gyration by at most this angle.
const RADIANS_A_STEP: f64 = 0.1;

#[derive(Clone)]
pub struct Plasma {
    pub grid: Grid,
    pub fixed_point: FixedPoint,
    /// Whether some slots may hold no particle.
    pub is_sparse: bool,
    pub time_step: f64,
    pub stability_limit: f64,
    pub background_b: DVec3,
    pub background_current: DVec3,
    /// The components of E, then of B.
    pub initial: Vec<Option<Profile>>,
    pub seed: u64,
    pub smoothing: u32,
    pub motion: Option<Motion>,
    pub species: Vec<Species>,
    pub lasers: Vec<Laser>,
}

/// How the box moves along x.
#[derive(Clone, Copy)]
pub struct Motion {
    speed: f64,
    start: f64,
}

impl Plasma {
    pub fn read(settings: &Settings) -> Result<Self> {
        let grid = Grid::read(settings.table(&GRID), &BOUNDARY)?;
        if grid.cells.max_element() > MOST_CELLS {
            let fitting = &grid.cells.to_array().map(|cells| cells.min(MOST_CELLS))[..grid.axes];
            let cause = format!("is too many to place particles precisely; {fitting:?} would fit");
            return Err(settings.table(&GRID).error(&CELLS, cause));
        }
        let table = settings.table(&pic::SECTION);
        let motion = Motion::read(table, &grid)?;
        let mut list: Vec<Species> = Vec::new();
        for table in settings.list(&species::SECTION) {
            list.push(Species::read(table, &list, &grid, motion.is_some())?);
        }
        let is_sparse = grid.edges.as_flattened().contains(&"open") || list.iter().any(|s| s.profile.is_some());
        let lasers = settings.list(&laser::SECTION).iter().map(|table| Laser::read(table, &grid));
        let mut plasma = Self {
            fixed_point: FixedPoint::new(&grid, is_sparse),
            is_sparse,
            time_step: 0.0,
            stability_limit: 0.0,
            background_b: table.vector(&pic::BACKGROUND_B)?,
            background_current: table.vector(&pic::BACKGROUND_CURRENT)?,
            initial: pic::COMPONENTS.iter().map(|param| initial_field(table, param, &grid)).collect::<Result<_>>()?,
            seed: table.number(&pic::SEED)? as u64,
            smoothing: table.number(&pic::SMOOTHING)? as u32,
            motion,
            species: list,
            lasers: lasers.collect::<Result<_>>()?,
            grid,
        };
        let (frequency, spacing) = (plasma.plasma_frequency(), plasma.grid.spacing().to_array());
        let limit =
            spacing[..plasma.grid.axes].iter().fold(0.5 * frequency, |sum, step| sum.hypot(step.recip())).recip();
        let accurate = RADIANS_A_STEP / frequency.max(plasma.gyrofrequency());
        plasma.stability_limit = limit;
        plasma.time_step = choose_time_step(settings, limit, (0.9 * limit).min(accurate))?;
        Ok(plasma)
    }

    /// Refuses more cells or particles than the device can bind, naming a number that fits.
    pub fn check_fits(&self, limits: &Limits) -> Result<()> {
        let tally_bytes = 24 * self.species.len() * Tiling::of(&self.grid).copies as usize;
        let node_bytes = tally_bytes.max(size_of::<Cell>()) as f64;
        self.grid.check_fits(largest_binding(limits), |grid| grid.nodes().as_dvec3().element_product() * node_bytes)?;

        let cells = u64::from(self.cells_with_ids());
        let most = largest_binding(limits) / 16;
        if cells > most.min(MOST_PARTICLES / self.species.len().max(1) as u64) {
            return Err(Error::at("grid.cells", "leaves no room for a particle of each species in every cell"));
        }
        for (index, species) in self.species.iter().enumerate() {
            let earlier: u64 = self.species[..index].iter().map(|other| cells * u64::from(other.per_cell)).sum();
            let kept_for_later = cells * (self.species.len() - 1 - index) as u64;
            let room = most.min(MOST_PARTICLES - earlier - kept_for_later);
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

    pub fn shader(&self, file: &'static str) -> Shader {
        shader(file, &self.grid, self.is_sparse)
    }

    pub fn is_plane(&self) -> bool {
        self.grid.axes == 2
    }

    pub fn nodes(&self) -> usize {
        self.grid.nodes().element_product() as usize
    }

    pub fn spacing(&self) -> DVec2 {
        self.grid.spacing().truncate()
    }

    /// The coordinates of a place given in cells from the box's low corner.
    pub fn coordinates(&self, place: DVec2) -> DVec2 {
        self.grid.corner().truncate() + place * self.spacing()
    }

    /// Each column of cells has its own ids. A moving box has spare columns, and takes them all in turn.
    pub fn columns_with_ids(&self) -> u32 {
        let columns = self.grid.cells.x;
        columns + self.motion.map_or(0, |_| columns / 4 + 8)
    }

    pub fn cells_with_ids(&self) -> u32 {
        self.columns_with_ids() * self.grid.cells.y
    }

    /// A species' slots, of which some may be empty.
    pub fn count(&self, species: &Species) -> u32 {
        self.cells_with_ids() * species.per_cell
    }

    /// How many cells the box has moved by this time.
    pub fn cells_moved(&self, time: f64) -> u64 {
        self.motion.map_or(0, |Motion { speed, start }| (speed * (time - start) / self.spacing().x) as u64)
    }

    pub fn plasma_frequency(&self) -> f64 {
        self.species.iter().map(Species::plasma_frequency_squared).sum::<f64>().abs().sqrt()
    }

    /// The fastest, in the background field.
    pub fn gyrofrequency(&self) -> f64 {
        self.species.iter().map(|s| (s.charge / s.mass).abs() * self.background_b.length()).fold(0.0, f64::max)
    }

    /// The density of all the positive charge, background included; 1 in a vacuum.
    pub fn ion_charge_density(&self) -> f64 {
        let of_sign = |sign: f64| self.species.iter().map(|s| (sign * s.charge).max(0.0) * s.density).sum::<f64>();
        Some(of_sign(1.0).max(of_sign(-1.0))).filter(|density| *density > 0.0).unwrap_or(1.0)
    }
}

impl Motion {
    fn read(pic: &Table, grid: &Grid) -> Result<Option<Self>> {
        let Some(table) = pic.table(&pic::MOVING_WINDOW) else { return Ok(None) };
        if grid.edges[0] != ["open"; 2] {
            return Err(pic.error(&pic::MOVING_WINDOW, "needs both ends of x to be \"open\" in grid.boundary"));
        }
        Ok(Some(Self { speed: table.number(&pic::WINDOW_SPEED)?, start: table.number(&pic::WINDOW_START)? }))
    }
}

fn initial_field(pic: &Table, component: &Param, grid: &Grid) -> Result<Option<Profile>> {
    let Some(table) = pic.table(&pic::INITIAL).filter(|table| table.has(component)) else { return Ok(None) };
    let profile = Profile::read(table, component)?;
    match (component.key, grid.axes == 1 && profile.varies_along(0)) {
        ("ex", true) => {
            Err(table.error(component, "must be uniform, since Gauss's law sets the rest; displace a species instead"))
        }
        ("bx", true) => Err(table.error(component, "must be uniform, since a magnetic field has no divergence")),
        _ => Ok(Some(profile)),
    }
}
