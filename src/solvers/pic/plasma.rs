//! A plasma scene, read and checked.

use glam::{DVec2, DVec3};

use super::laser::Laser;
use super::layout::{Cell, FixedPoint, MOST_CELLS, Tiling, shader};
use super::profile::{Profile, SAMPLES, even_points};
use super::schema::{BOUNDARY, GRID, laser, pic, species};
use super::species::Species;
use super::{faint, time_step};
use crate::error::{Error, Result};
use crate::gpu::{Limits, Shader, largest_binding};
use crate::scene::common::grid::CELLS;
use crate::scene::common::time;
use crate::scene::{Boundary, Grid, Param, Settings, Table};
use crate::solvers::choose_time_step;
use crate::text::prefixed;

/// Over all species. They are loaded in the host's memory first, where running out could not be caught.
const MOST_PARTICLES: u64 = 1 << 28;
/// With no `time.end`, a moving box is expected to go this many of its lengths.
const BOXES_AHEAD: u64 = 32;
/// A species with this share of the squared plasma frequency sets lengths that the grid must resolve.
const MAJOR_SHARE: f64 = 0.2;

#[derive(Clone)]
pub struct Plasma {
    pub grid: Grid,
    pub fixed_point: FixedPoint,
    /// Whether some slots may hold no particle.
    pub is_sparse: bool,
    /// The step in use, and that with which the run began.
    pub time_step: f64,
    pub first_step: f64,
    pub is_step_given: bool,
    pub stability_limit: f64,
    pub background_b: DVec3,
    pub background_current: DVec3,
    /// The components of E, then of B.
    pub initial: Vec<Option<Profile>>,
    /// About the largest |E| and |B| of those, B with its background.
    pub initial_peaks: [f64; 2],
    pub seed: u64,
    pub filter: Filter,
    pub motion: Option<Motion>,
    pub species: Vec<Species>,
    pub lasers: Vec<Laser>,
}

/// The smoothing of current and charge: passes of a 1-2-1 filter.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Filter {
    pub passes: u32,
    /// Whether one more pass undoes their effect on long waves, to second order in k.
    pub is_compensated: bool,
}

impl Filter {
    /// It removes the short waves in which numerical Cherenkov radiation grows.
    pub const FOR_FAST_DRIFT: Self = Self { passes: 4, is_compensated: true };

    /// For each pass, the weight of either neighbour.
    pub fn sides(self) -> impl Iterator<Item = f64> {
        let compensator = self.is_compensated.then_some(-0.25 * f64::from(self.passes));
        std::iter::repeat_n(0.25, self.passes as usize).chain(compensator)
    }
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
        let timing = settings.table(&time::SECTION);
        let reach = motion.map(|motion| motion.reach(&grid, timing.number(&time::END).ok()));
        let mut list: Vec<Species> = Vec::new();
        for table in settings.list(&species::SECTION) {
            list.push(Species::read(table, &list, &grid, reach)?);
        }
        let is_sparse = grid.has_edge(Boundary::Open) || list.iter().any(|s| s.profile.is_some());
        let lasers = settings.list(&laser::SECTION).iter().map(|table| Laser::read(table, &grid));
        let mut plasma = Self {
            fixed_point: FixedPoint::new(&grid, is_sparse),
            is_sparse,
            time_step: 0.0,
            first_step: 0.0,
            is_step_given: timing.has(&time::STEP),
            initial_peaks: [0.0; 2],
            stability_limit: 0.0,
            background_b: table.vector(&pic::BACKGROUND_B)?,
            background_current: table.vector(&pic::BACKGROUND_CURRENT)?,
            initial: pic::COMPONENTS.iter().map(|param| initial_field(table, param, &grid)).collect::<Result<_>>()?,
            seed: table.number(&pic::SEED)? as u64,
            filter: Filter::default(),
            motion,
            species: list,
            lasers: lasers.collect::<Result<_>>()?,
            grid,
        };
        plasma.initial_peaks = plasma.find_initial_peaks();
        plasma.filter = match table.number(&pic::SMOOTHING) {
            Ok(passes) => Filter { passes: passes as u32, is_compensated: false },
            Err(_) if plasma.fast_drift_axis().is_some() => Filter::FOR_FAST_DRIFT,
            Err(_) => Filter::default(),
        };
        plasma.stability_limit = time_step::stability_limit(&plasma);
        plasma.first_step = choose_time_step(settings, plasma.stability_limit, time_step::first_step(&plasma))?;
        plasma.time_step = plasma.first_step;
        for index in 0..plasma.species.len() {
            plasma.species[index].is_slow = faint::slow_axes(&plasma, &plasma.species[index]).any();
        }
        Ok(plasma)
    }

    fn find_initial_peaks(&self) -> [f64; 2] {
        let size = -2.0 * self.grid.corner().truncate();
        let is_uniform = self.initial.iter().flatten().all(|profile| profile.formula.constant().is_some());
        let sizes =
            even_points(if is_uniform { 1 } else { SAMPLES }).map(|even| self.initial_sizes((even - 0.5) * size));
        sizes.fold([0.0; 2], |[e, b], [here_e, here_b]| [e.max(here_e), b.max(here_b)])
    }

    /// |E| and |B| by the initial formulas, B with its background. Bad values are reported when the fields are loaded.
    pub fn initial_sizes(&self, point: DVec2) -> [f64; 2] {
        let at = |n: usize| self.initial[n].as_ref().and_then(|profile| profile.at(point).ok()).unwrap_or(0.0);
        [DVec3::from([0, 1, 2].map(at)).length(), (DVec3::from([3, 4, 5].map(at)) + self.background_b).length()]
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

    pub fn is_open(&self) -> bool {
        self.grid.has_edge(Boundary::Open)
    }

    pub fn has_slow_species(&self) -> bool {
        self.species.iter().any(|species| species.is_slow)
    }

    pub fn widest_spacing(&self) -> f64 {
        self.spacing().to_array()[..self.grid.axes].iter().copied().fold(0.0, f64::max)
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
        columns + self.motion.map_or(0, |_| columns / 2 + 16)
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

    /// The fastest, in the initial and the background field.
    pub fn gyrofrequency(&self) -> f64 {
        self.charge_over_mass() * self.initial_peaks[1]
    }

    /// The largest of any species that has particles.
    pub fn charge_over_mass(&self) -> f64 {
        let present = self.species.iter().filter(|species| species.density > 0.0);
        present.map(Species::charge_over_mass).fold(0.0, f64::max)
    }

    /// The field of all the lasers at their peaks.
    pub fn laser_field(&self) -> f64 {
        self.lasers.iter().map(|laser| laser.amplitude * laser.frequency()).sum::<f64>().abs()
    }

    pub fn is_major(&self, species: &Species) -> bool {
        let own = species.plasma_frequency_squared();
        let densest = self.species.iter().map(Species::plasma_frequency_squared).fold(0.0, f64::max);
        own > 0.0 && own >= MAJOR_SHARE * densest
    }

    /// On a plane, the axis along which the strongest fast species chiefly drifts.
    pub fn fast_drift_axis(&self) -> Option<usize> {
        let fast = self.species.iter().filter(|species| self.is_plane() && species.is_fast());
        let strongest = fast.max_by(|a, b| a.plasma_frequency_squared().total_cmp(&b.plasma_frequency_squared()))?;
        Some(strongest.momentum.truncate().abs().max_position())
    }

    /// The factor by which the species' drifts lower the plasma frequency.
    pub fn drift_slowing(&self) -> f64 {
        let squares = self.species.iter().map(|species| species.plasma_frequency_squared() / species.drift_gamma());
        squares.sum::<f64>().sqrt() / self.plasma_frequency()
    }

    /// The density of all the positive charge, background included; 1 in a vacuum.
    pub fn ion_charge_density(&self) -> f64 {
        let of_sign = |sign: f64| self.species.iter().map(|s| (sign * s.charge).max(0.0) * s.density).sum::<f64>();
        Some(of_sign(1.0).max(of_sign(-1.0))).filter(|density| *density > 0.0).unwrap_or(1.0)
    }
}

impl Motion {
    /// The columns that it enters by the run's end, and a box's length more.
    fn reach(self, grid: &Grid, end: Option<f64>) -> u64 {
        let columns = u64::from(grid.cells.x);
        let by = |end: f64| (self.speed * (end - self.start) / grid.spacing().x) as u64;
        end.map_or(BOXES_AHEAD * columns, |end| by(end).saturating_add(columns))
    }

    fn read(pic: &Table, grid: &Grid) -> Result<Option<Self>> {
        let Some(table) = pic.table(&pic::MOVING_WINDOW) else { return Ok(None) };
        if grid.edges[0] != [Boundary::Open; 2] {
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
