//! Holds a grid to what its scene needs, and chooses the cells of a scene that gives none.

use glam::{DVec3, UVec3};

use crate::error::Result;
use crate::formula::COORDINATES;
use crate::scene::common::grid::{CELLS, SIZE};
use crate::scene::{Edit, Settings};
use crate::solvers::{Button, Method, Need, Warning};
use crate::text::significant;

/// The cells along the longest side that make a fair picture, on a line, in a plane and in space.
const PICTURE_CELLS: [f64; 3] = [256.0, 128.0, 48.0];
const FEWEST_CELLS: f64 = 4.0;
/// Chosen cells are kept through a live change until they are this many times wider than they would now be chosen.
const LEEWAY: f64 = 1.5;

/// Fills in the cells if the scene gives none, keeping the `earlier` ones if they will do.
pub fn choose_cells(method: &Method, settings: &mut Settings, earlier: Option<UVec3>, must_keep: bool) -> Result<()> {
    if settings.grid().has(&CELLS) {
        return Ok(());
    }
    let size = settings.grid().vector(&SIZE)?;
    if let Some(cells) = earlier {
        settings.set_cells(cells);
        let spacing = size / cells.as_dvec3();
        let will_do = |need: &Need| !is_wider(spacing, need.widest.min(LEEWAY * need.good), settings.axes);
        if must_keep || (method.needs)(settings)?.iter().all(will_do) {
            return Ok(());
        }
    }
    let longest = size.to_array().into_iter().take(settings.axes).fold(0.0, f64::max);
    let mut cells = cells_for(size, DVec3::splat(longest / PICTURE_CELLS[settings.axes - 1]));
    // What a scene needs may show only once the grid is fine enough to see it.
    for _ in 0..2 {
        settings.set_cells(cells);
        cells = (method.needs)(settings)?.iter().fold(cells, |cells, need| cells.max(cells_for(size, need.good)));
    }
    settings.set_cells(cells);
    Ok(())
}

/// Why the grid would give a grossly wrong result, if it would, and the cells that will do.
pub fn coarseness(method: &Method, settings: &Settings) -> Result<Option<Warning>> {
    let needs = (method.needs)(settings)?;
    if needs.is_empty() {
        return Ok(None);
    }
    let size = settings.grid().vector(&SIZE)?;
    let given = settings.grid().vector(&CELLS)?.max(DVec3::ONE);
    let spacing = size / given;
    let pairs = needs.iter().flat_map(|need| (0..settings.axes).map(move |axis| (need, axis)));
    let excess = |&(need, axis): &(&Need, usize)| spacing[axis] / need.widest[axis];
    let unmet: Vec<_> = pairs.filter(|pair| excess(pair) > 1.0 + 1e-9).collect();
    let Some(&(worst, axis)) = unmet.iter().max_by(|a, b| excess(a).total_cmp(&excess(b))) else { return Ok(None) };

    let mut cells = given.as_uvec3();
    for &(need, axis) in &unmet {
        cells[axis] = cells[axis].max(cells_for(size, need.good)[axis]);
    }
    let cells = &cells.to_array()[..settings.axes];
    let text = format!(
        "Cells {} wide along {} are too coarse. {} {cells:?} cells will do.",
        significant(spacing[axis], 3),
        COORDINATES[axis],
        worst.cause
    );
    let list: toml_edit::Value = cells.iter().map(|count| i64::from(*count)).collect();
    let edits = vec![Edit::set("grid.cells", list), Edit::remove("time.step")];
    Ok(Some(Warning { text, remedy: Some(Button { label: "Refine the grid".to_owned(), edits }) }))
}

fn is_wider(spacing: DVec3, limit: DVec3, axes: usize) -> bool {
    (0..axes).any(|axis| spacing[axis] > limit[axis] * (1.0 + 1e-9))
}

/// Even numbers, which put a node on the origin. One too large for any adapter is refused later, with its size.
fn cells_for(size: DVec3, spacing: DVec3) -> UVec3 {
    let even = (0.5 * size / spacing - 1e-9).ceil() * 2.0;
    even.map(|count| if count > FEWEST_CELLS { count.min(CELLS.max) } else { FEWEST_CELLS }).as_uvec3()
}
