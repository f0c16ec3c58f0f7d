//! A plasma scene, read and checked.

use super::schema::{BOUNDARY, GRID, pic};
use super::{faint, objections, time_step};
use crate::error::{Error, Result};
use crate::gpu::{Limits, largest_binding};
use crate::physics::maxwell::nodal::{Cell, Rows};
use crate::physics::maxwell::{Charge, Mode, Model};
use crate::physics::particles::keys::{self as species, collision, emitter};
use crate::physics::particles::{
    Collision, Domain, Emitter, External, Filter, MOST_BINS, MOST_CELLS, MovingWindow, Plasma, Species, copies, is_fed,
};
use crate::physics::profile::{Profile, SAMPLES};
use crate::physics::sampling::even_points_in;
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
    // How far ahead formulas of time are looked at.
    let end = timing.number(&time::END).unwrap_or(BOXES_AHEAD as f64 * grid.size.max_element());
    let mut list: Vec<Species> = Vec::new();
    for own in settings.list(&species::SECTION) {
        let species = Species::read(own, &list, &grid, reach)?;
        list.push(Species { is_bare: species.is_bare || !table.flag(&pic::NEUTRALIZE), ..species });
    }
    let maxwell = Model {
        background_b: table.vector(&pic::BACKGROUND_B)?,
        background_current: table.vector(&pic::BACKGROUND_CURRENT)?,
        has_particles: true,
        ..Model::read(settings, &grid, Mode::Full, initial_fields(table, &grid)?)?
    };
    let emitters = settings.list(&emitter::SECTION).iter().map(|own| Emitter::read(own, &list, &maxwell, end));
    let collisions = settings.list(&collision::SECTION).iter().map(|own| Collision::read(own, &list));
    let applied = Profile::each::<6>(table.table(&pic::EXTERNAL), pic::APPLIED);
    let mut plasma = Plasma {
        domain: Domain::new(&grid, true),
        emitters: emitters.collect::<Result<_>>()?,
        collisions: collisions.collect::<Result<Vec<_>>>()?.concat(),
        external: applied.iter().any(Option::is_some).then(|| External::new(applied).into()),
        is_quadratic: false,
        is_frozen: is_frozen(&maxwell, &list) && window.is_none(),
        maxwell,
        species: list,
        seed: table.number(&pic::SEED)? as u64,
        filter: Filter::default(),
        window,
        first_step: 0.0,
        is_step_given: timing.has(&time::STEP),
        initial_peaks: [0.0; 2],
    };
    note_feeding(&mut plasma);
    let is_sparse = plasma.has_traffic() || plasma.species.iter().any(|own| own.profile.is_some() || own.is_empty);
    plasma.domain = Domain::new(&grid, is_sparse);
    plasma.initial_peaks = initial_peaks(&plasma, end)?;
    let is_fast = plasma.fast_drift_axis().is_some() && !table.has(&pic::SMOOTHING);
    plasma.is_quadratic = table.word(&pic::SHAPE).map_or(is_fast, |shape: pic::Shape| shape == pic::Shape::Quadratic);
    plasma.filter = match table.number(&pic::SMOOTHING) {
        Ok(passes) => Filter { passes: passes as u32, ..Filter::default() },
        Err(_) if is_fast && !plasma.has_solids() && plasma.emitters.is_empty() => Filter::FOR_FAST_DRIFT,
        Err(_) => Filter::default(),
    };
    objections::check(&plasma, end)?;
    plasma.first_step = choose_time_step(settings, plasma.stability_limit(), time_step::first_step(&plasma, end))?;
    plasma.maxwell.time_step = plasma.first_step;
    note_slow_species(&mut plasma);
    Ok(plasma)
}

pub fn note_slow_species(plasma: &mut Plasma) {
    for index in 0..plasma.species.len() {
        plasma.species[index].is_slow = faint::slow_axes(plasma, &plasma.species[index]).any();
    }
}

/// A species that starts empty takes its density, and so its weight, from its densest emitter.
fn note_feeding(plasma: &mut Plasma) {
    for index in 0..plasma.species.len() {
        plasma.species[index].is_fed = is_fed(plasma, index);
        let densest = plasma.emitters.iter().filter(|own| own.species == index).map(|own| own.peak).reduce(f64::max);
        let species = &mut plasma.species[index];
        if let Some(density) = densest.filter(|_| species.is_empty) {
            species.density = density;
            species.weight = if density > 0.0 { density } else { 1.0 } / f64::from(species.per_cell);
            species.profile = None;
        }
    }
}

fn is_frozen(model: &Model, species: &[Species]) -> bool {
    let is_uniform = |profile: &Profile| profile.formula.constant().is_some();
    // At a wall or an object, even a uniform field starts a wave.
    let is_still = model.grid.periodic_axes().all() && model.objects.is_empty();
    (!species.is_empty() && species.iter().all(|own| own.is_test))
        && (model.lasers.is_empty() && model.sources.is_empty() && !model.charges.iter().any(Charge::has_path))
        && model.initial.iter().flatten().all(|profile| is_still && is_uniform(profile))
        && model.objects.iter().all(|own| own.conductor || !own.conducts() && own.poles.is_empty())
        && model.background_current == glam::DVec3::ZERO
}

/// Applied fields count only where the particles start.
fn initial_peaks(plasma: &Plasma, end: f64) -> Result<[f64; 2]> {
    let highest = |[e, b]: [f64; 2], [other_e, other_b]: [f64; 2]| [e.max(other_e), b.max(other_b)];
    let is_uniform = plasma.maxwell.initial.iter().flatten().all(|profile| profile.formula.constant().is_some());
    let points = even_points_in(plasma.grid().cuboid(), if is_uniform { 1 } else { SAMPLES });
    let [e, b] = points.map(|point| plasma.initial_sizes(point)).fold([0.0; 2], highest);
    let mut applied = [0.0; 2];
    for (external, species) in itertools::iproduct!(&plasma.external, &plasma.species) {
        applied = highest(applied, external.peaks(plasma.grid(), species.region, end)?);
    }
    Ok([e + applied[0], b + applied[1]])
}

/// Refuses more cells or particles than the device can bind, naming a number that fits.
pub fn check_fits(plasma: &Plasma, limits: &Limits) -> Result<()> {
    let rows = Rows::of(&plasma.maxwell);
    let tally_bytes = 24 * plasma.species.len() * copies(plasma.grid()) as usize;
    let matter_bytes = 16 * rows.memory.max(rows.medium * usize::from(plasma.has_solids()));
    let most_nodes = largest_binding(limits) as f64 / f64::from(MOST_BINS);
    let node_bytes = (tally_bytes.max(matter_bytes).max(size_of::<Cell>()) as f64).max(most_nodes);
    plasma.grid().check_fits(largest_binding(limits), |grid| grid.nodes().as_dvec3().element_product() * node_bytes)?;

    let most = largest_binding(limits) / 16;
    // Those that there must be room for, if each cell had one.
    let least = |own: &Species| own.count.map_or(plasma.cells_with_ids(own), |_| 1);
    let wanted = |own: &Species| own.count.map_or(least(own).saturating_mul(own.per_cell.into()), u64::from);
    if plasma.species.iter().any(|own| least(own) > most.min(MOST_PARTICLES / plasma.species.len() as u64)) {
        return Err(Error::at("grid.cells", "leaves no room for a particle of each species in every cell"));
    }
    for (index, species) in plasma.species.iter().enumerate() {
        let earlier: u64 = plasma.species[..index].iter().map(wanted).sum();
        let kept_for_later: u64 = plasma.species[index + 1..].iter().map(least).sum();
        let room = most.min(MOST_PARTICLES - earlier - kept_for_later);
        if wanted(species) > room {
            let [wanted, most] = [wanted(species), room].map(|count| prefixed(count as f64, ""));
            let (key, remedy) = match species.count {
                Some(_) => (species::COUNT.key, ""),
                None => (species::PER_CELL.key, ", or use fewer grid.cells"),
            };
            let cause = format!(
                "makes {wanted} particles, and there is room for {most}; {} would fit{remedy}",
                room / least(species)
            );
            return Err(Error::at(format!("{}.{key}", species.path), cause));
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
