//! A plasma scene, read and checked.

use super::schema::{BOUNDARY, GRID, pic};
use super::{faint, time_step};
use crate::error::{Error, Result};
use crate::gpu::{Limits, largest_binding};
use crate::physics::maxwell::nodal::Cell;
use crate::physics::maxwell::{Mode, Model};
use crate::physics::particles::{Domain, Filter, MOST_CELLS, MovingWindow, Plasma, Species, Tiling, keys as species};
use crate::physics::profile::{Profile, SAMPLES};
use crate::physics::sampling::even_points;
use crate::scene::common::grid::CELLS;
use crate::scene::common::time;
use crate::scene::{Boundary, Grid, Settings, Table};
use crate::solvers::choose_time_step;
use crate::text::prefixed;

/// Over all species. They are loaded in the host's memory first, where running out could not be caught.
const MOST_PARTICLES: u64 = 1 << 28;
/// With no `time.end`, a moving box is expected to go this many of its lengths.
const BOXES_AHEAD: u64 = 32;

pub fn plasma(settings: &Settings) -> Result<Plasma> {
    let grid = Grid::read(settings.table(&GRID), &BOUNDARY)?;
    if grid.cells.max_element() > MOST_CELLS {
        let fitting = &grid.cells.to_array().map(|cells| cells.min(MOST_CELLS))[..grid.axes];
        let cause = format!("is too many to place particles precisely; {fitting:?} would fit");
        return Err(settings.table(&GRID).error(&CELLS, cause));
    }
    let table = settings.table(&pic::SECTION);
    let window = moving_window(table, &grid)?;
    let timing = settings.table(&time::SECTION);
    // The columns that the window enters by the run's end, and a box's length more.
    let columns = u64::from(grid.cells.x);
    let reach = window.map(|window| match timing.number(&time::END) {
        Ok(end) => window.cells_moved(&grid, end).saturating_add(columns),
        Err(_) => BOXES_AHEAD * columns,
    });
    let mut list: Vec<Species> = Vec::new();
    for table in settings.list(&species::SECTION) {
        list.push(Species::read(table, &list, &grid, reach)?);
    }
    let is_sparse = grid.has_edge(Boundary::Open) || list.iter().any(|species| species.profile.is_some());
    let mut plasma = Plasma {
        domain: Domain::new(&grid, is_sparse),
        maxwell: Model {
            background_b: table.vector(&pic::BACKGROUND_B)?,
            background_current: table.vector(&pic::BACKGROUND_CURRENT)?,
            ..Model::read(settings, &grid, Mode::Full, initial_fields(table, &grid)?)?
        },
        species: list,
        seed: table.number(&pic::SEED)? as u64,
        filter: Filter::default(),
        window,
        first_step: 0.0,
        is_step_given: timing.has(&time::STEP),
        initial_peaks: [0.0; 2],
    };
    plasma.initial_peaks = initial_peaks(&plasma);
    plasma.filter = match table.number(&pic::SMOOTHING) {
        Ok(passes) => Filter { passes: passes as u32, is_compensated: false },
        Err(_) if plasma.fast_drift_axis().is_some() => Filter::FOR_FAST_DRIFT,
        Err(_) => Filter::default(),
    };
    plasma.first_step = choose_time_step(settings, plasma.stability_limit(), time_step::first_step(&plasma))?;
    plasma.maxwell.time_step = plasma.first_step;
    for index in 0..plasma.species.len() {
        plasma.species[index].is_slow = faint::slow_axes(&plasma, &plasma.species[index]).any();
    }
    Ok(plasma)
}

fn initial_peaks(plasma: &Plasma) -> [f64; 2] {
    let size = -2.0 * plasma.grid().corner().truncate();
    let is_uniform = plasma.maxwell.initial.iter().flatten().all(|profile| profile.formula.constant().is_some());
    let sizes = even_points(if is_uniform { 1 } else { SAMPLES }).map(|even| plasma.initial_sizes((even - 0.5) * size));
    sizes.fold([0.0; 2], |[e, b], [here_e, here_b]| [e.max(here_e), b.max(here_b)])
}

/// Refuses more cells or particles than the device can bind, naming a number that fits.
pub fn check_fits(plasma: &Plasma, limits: &Limits) -> Result<()> {
    let tally_bytes = 24 * plasma.species.len() * Tiling::of(plasma.grid()).copies as usize;
    let node_bytes = tally_bytes.max(size_of::<Cell>()) as f64;
    plasma.grid().check_fits(largest_binding(limits), |grid| grid.nodes().as_dvec3().element_product() * node_bytes)?;

    let cells = u64::from(plasma.cells_with_ids());
    let most = largest_binding(limits) / 16;
    if cells > most.min(MOST_PARTICLES / plasma.species.len().max(1) as u64) {
        return Err(Error::at("grid.cells", "leaves no room for a particle of each species in every cell"));
    }
    for (index, species) in plasma.species.iter().enumerate() {
        let earlier: u64 = plasma.species[..index].iter().map(|other| cells * u64::from(other.per_cell)).sum();
        let kept_for_later = cells * (plasma.species.len() - 1 - index) as u64;
        let room = most.min(MOST_PARTICLES - earlier - kept_for_later);
        let wanted = cells * u64::from(species.per_cell);
        if wanted > room {
            let [wanted, most] = [wanted, room].map(|count| prefixed(count as f64, ""));
            let cause = format!(
                "makes {wanted} particles, and there is room for {most}; {} would fit, or use fewer grid.cells",
                room / cells
            );
            return Err(Error::at(format!("{}.{}", species.path, species::PER_CELL.key), cause));
        }
    }
    Ok(())
}

fn moving_window(pic: &Table, grid: &Grid) -> Result<Option<MovingWindow>> {
    let Some(table) = pic.table(&pic::MOVING_WINDOW) else { return Ok(None) };
    if grid.edges[0] != [Boundary::Open; 2] {
        return Err(pic.error(&pic::MOVING_WINDOW, "needs both ends of x to be \"open\" in grid.boundary"));
    }
    Ok(Some(MovingWindow { speed: table.number(&pic::WINDOW_SPEED)?, start: table.number(&pic::WINDOW_START)? }))
}

fn initial_fields(pic: &Table, grid: &Grid) -> Result<[Option<Profile>; 6]> {
    let initial = Profile::each(pic.table(&pic::INITIAL), pic::COMPONENTS);
    let must_be_uniform = [
        (0, "must be uniform, since Gauss's law sets the rest; displace a species instead"),
        (3, "must be uniform, since a magnetic field has no divergence"),
    ];
    for (index, cause) in must_be_uniform {
        if let Some(profile) = initial[index].as_ref().filter(|profile| grid.axes == 1 && profile.varies_along(0)) {
            return Err(profile.error(cause));
        }
    }
    Ok(initial)
}
