//! What lines a condensate's absorbing edges: stretched cells, an absorbing potential, or on a background both.

use super::background::{self, Background, Potential};
use super::schema::{A, LAYER_DENSITY, LAYER_STRENGTH, LAYER_THICKNESS, S};
use crate::error::Result;
use crate::scene::{Boundary, Grid, Table};
use crate::solvers::Warning;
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
    /// What a chosen layer finds at the sides, unless the scene gives a density.
    pub background: Background,
}

/// What else in the scene bears on the choice of layer.
#[derive(Clone, Copy)]
pub struct Setting {
    pub is_step_given: bool,
    /// Whether an imprinted dark soliton runs through a layer, where refilling would break it.
    pub is_cut: bool,
    /// Whether a moving frame or imprinted vortices drive a flow through the edges.
    pub flows: bool,
}

impl Layer {
    pub fn read(table: &Table, grid: &Grid, setting: Setting, potential: &Potential<'_>) -> Result<Self> {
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
        let found = match background::find(table, grid, thickness, potential)? {
            Background::Level { density, .. } if setting.is_cut => Background::Partial(density),
            Background::Level { density, .. } if setting.flows => Background::Level { density, flows: true },
            found => found,
        };
        let density = given.unwrap_or(if let Background::Level { density, .. } = found { density } else { 0.0 });
        // Stretched cells cannot carry a steady flow, and are tuned for one repulsive fluid.
        let is_stretched = density == 0.0 || matches!(found, Background::Level { flows: false, .. });
        let suited = suited_strength(table, grid, thickness)?;
        let refilling = REFILLING * table.number(&S)?.abs() * density;
        let strength = match is_stretched {
            // A step that suits an absorbing potential then suits this layer too.
            true if setting.is_step_given => refilling.min(suited),
            true => refilling,
            false => suited,
        };
        let background = if given.is_some() { Background::Empty } else { found };
        Ok(Self { thickness, strength, density, is_stretched, is_chosen: true, background })
    }

    /// A flow that never ends cannot pass stretched cells, and nor can the step in phase of a soliton or a vortex, unless
    /// they keep a background. `speed` gives that of sound at a density.
    pub fn objection(
        &self,
        grid: &Grid,
        speed: impl Fn(f64) -> f64,
        is_carved: bool,
        end: Option<f64>,
    ) -> Option<(String, Warning)> {
        let (density, cause) = match self.background {
            Background::Uneven(density) => (density, "is far from balance between the absorbing edges"),
            Background::Partial(density) if is_carved => {
                (density, "fills only a part of the absorbing edges, or has a soliton across one, and holds an imprint")
            }
            _ => return None,
        };
        let width = lined(grid).map(|axis| grid.size[axis] - 2.0 * self.thickness).reduce(f64::min)?;
        let latest = width / speed(density);
        let text = format!(
            "The fluid {cause}, so in time it would drain through them. End the run by t = {}, before sound can return \
             from them, or widen the box, or choose other edges.",
            significant(latest, 2)
        );
        end.is_none_or(|end| end > 1.05 * latest).then(|| ("grid.boundary".to_owned(), text.into()))
    }

    pub fn absorbs(&self) -> bool {
        self.is_stretched || self.strength > 0.0
    }
}

fn lined(grid: &Grid) -> impl Iterator<Item = usize> {
    (0..grid.axes).filter(|&axis| grid.edges[axis].contains(&Boundary::Absorbing))
}

pub fn suited_strength(table: &Table, grid: &Grid, thickness: f64) -> Result<f64> {
    let spacing = lined(grid).map(|axis| grid.spacing()[axis]).fold(0.0, f64::max);
    Ok(RATE * table.number(&A)? / (spacing * thickness.max(spacing)))
}
