//! What lines a condensate's absorbing edges: stretched cells, an absorbing potential, or on a background both.

use super::background;
use super::schema::{A, BOUNDARY, GRID, LAYER_DENSITY, LAYER_STRENGTH, LAYER_THICKNESS, NLSE, S};
use crate::error::Result;
use crate::scene::{Boundary, Edit, Grid, Settings, Table};
use crate::solvers::{Arrays, Warning};
use crate::text::significant;

/// An absorbing potential's default strength, in a/(h × thickness). More would reflect slow waves, and less let fast ones through.
const RATE: f64 = 24.0;

/// Amid stretched cells, the strength that refills a background, in units of its interaction energy.
const REFILLING: f64 = 15.0;

/// Marks a snapshot whose scene gave no strength, and says whether its layer is stretched.
pub const SAVED: &str = "_state/layer_is_stretched";

#[derive(Default)]
pub struct Layer {
    pub thickness: f64,
    /// Of the absorbing potential. It is 0 if there is none.
    pub strength: f64,
    /// Of the background that it keeps.
    pub density: f64,
    /// Whether it is the super-grid layer of `stretch.rs`.
    pub is_stretched: bool,
    /// Whether its kind was chosen for the scene, which gave no strength.
    pub is_chosen: bool,
    /// If a fluid lies at some absorbing sides and not alike at all, its highest density there.
    pub uneven_density: Option<f64>,
}

impl Layer {
    pub fn read(table: &Table, grid: &Grid) -> Result<Self> {
        let Some(shortest) = lined(grid).map(|axis| grid.size[axis]).min_by(f64::total_cmp) else {
            return Ok(Self { thickness: 1.0, ..Self::default() });
        };
        let thickness = table.number(&LAYER_THICKNESS).unwrap_or(shortest / 8.0);
        if 2.0 * thickness >= shortest {
            return Err(table.error(&LAYER_THICKNESS, "leaves no room inside; it must be under half the box"));
        }
        let given = table.number(&LAYER_DENSITY).ok();
        if let Ok(strength) = table.number(&LAYER_STRENGTH) {
            return Ok(Self { thickness, strength, density: given.unwrap_or(0.0), ..Self::default() });
        }
        let sides = background::sides(table, grid, thickness)?;
        let found = background::common_density(&sides);
        let density = given.or(found).unwrap_or(0.0);
        // Stretched cells cannot carry a steady flow, and are tuned for one repulsive fluid.
        let is_still = sides.iter().all(|side| side.density > 0.0 && !side.flows);
        let is_stretched = density == 0.0 || is_still;
        let strength = match is_stretched {
            true => REFILLING * table.number(&S)?.abs() * density,
            false => suited_strength(table, grid, thickness)?,
        };
        let uneven = sides.iter().map(|side| side.density).reduce(f64::max).filter(|_| given.or(found).is_none());
        Ok(Self { thickness, strength, density, is_stretched, is_chosen: true, uneven_density: uneven })
    }

    pub fn absorbs(&self) -> bool {
        self.is_stretched || self.strength > 0.0
    }
}

/// Sound that reaches the layer from a step in the density brings a flow that never ends, which it cannot carry.
pub fn objection(layer: &Layer, grid: &Grid, [a, s]: [f64; 2], end: Option<f64>) -> Option<(String, Warning)> {
    let sound = (2.0 * a * s.abs() * layer.uneven_density?).sqrt();
    let arrival = lined(grid).map(|axis| 0.5 * grid.size[axis] - layer.thickness).reduce(f64::min)? / sound;
    let text = format!(
        "The fluid is not alike at all the absorbing edges, so it would come to flow through them for ever, which they \
         cannot carry. End the run by t = {}, widen the box, or choose other edges.",
        significant(arrival, 2)
    );
    end.is_none_or(|end| end > 1.05 * arrival).then(|| ("grid.boundary".to_owned(), text.into()))
}

fn lined(grid: &Grid) -> impl Iterator<Item = usize> {
    (0..grid.axes).filter(|&axis| grid.edges[axis].contains(&Boundary::Absorbing))
}

fn suited_strength(table: &Table, grid: &Grid, thickness: f64) -> Result<f64> {
    let spacing = lined(grid).map(|axis| grid.spacing()[axis]).fold(0.0, f64::max);
    Ok(RATE * table.number(&A)? / (spacing * thickness.max(spacing)))
}

/// A state that was saved in an absorbing potential stays in one, since stretched cells would give it another meaning.
pub fn migration(settings: &Settings, arrays: &Arrays) -> Result<Vec<Edit>> {
    let table = settings.table(&NLSE);
    let grid = Grid::read(settings.table(&GRID), &BOUNDARY)?;
    let layer = Layer::read(table, &grid)?;
    let edit = Edit::set(table.key(LAYER_STRENGTH.key), suited_strength(table, &grid, layer.thickness)?);
    Ok((layer.is_chosen && !arrays.0.contains_key(SAVED)).then_some(edit).into_iter().collect())
}
