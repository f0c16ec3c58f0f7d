//! What lines a condensate's absorbing edges: stretched cells, or else an absorbing potential.

use super::schema::{A, BOUNDARY, GRID, LAYER_DENSITY, LAYER_STRENGTH, LAYER_THICKNESS, NLSE};
use crate::error::Result;
use crate::scene::{Boundary, Edit, Grid, Settings, Table};
use crate::solvers::Arrays;

/// An absorbing potential's default strength, in a/(h × thickness). More would reflect slow waves, and less let fast ones through.
const RATE: f64 = 24.0;

/// Marks a snapshot whose layer is stretched.
pub const SAVED: &str = "_state/layer_is_stretched";

pub struct Layer {
    pub thickness: f64,
    /// Of the absorbing potential. It is 0 if there is none.
    pub strength: f64,
    pub density: f64,
    /// Whether it is the super-grid layer of `stretch.rs`.
    pub is_stretched: bool,
}

impl Layer {
    pub fn read(table: &Table, grid: &Grid) -> Result<Self> {
        let Some(shortest) = lined(grid).map(|axis| grid.size[axis]).min_by(f64::total_cmp) else {
            return Ok(Self { thickness: 1.0, strength: 0.0, density: 0.0, is_stretched: false });
        };
        let thickness = table.number(&LAYER_THICKNESS).unwrap_or(shortest / 8.0);
        if 2.0 * thickness >= shortest {
            return Err(table.error(&LAYER_THICKNESS, "leaves no room inside; it must be under half the box"));
        }
        let density = table.number(&LAYER_DENSITY)?;
        let suited = (density > 0.0).then_some(suited_strength(table, grid, thickness)?);
        let strength = table.number(&LAYER_STRENGTH).ok().or(suited);
        Ok(Self { thickness, strength: strength.unwrap_or(0.0), density, is_stretched: strength.is_none() })
    }

    pub fn absorbs(&self) -> bool {
        self.is_stretched || self.strength > 0.0
    }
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
    Ok((layer.is_stretched && !arrays.0.contains_key(SAVED)).then_some(edit).into_iter().collect())
}
