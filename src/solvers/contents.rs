//! What a snapshot's arrays mean, for file formats that carry staggering and units.

use crate::ops::Lattice;
use crate::physics::maxwell::VectorField;
use crate::units::UnitSystem;

#[derive(Clone, Default)]
pub struct Contents {
    /// The unit of length, in a solver where c = ε₀ = 1 and an electron has charge −1 and mass 1.
    /// `None` if the numbers have no dimensions.
    pub metres: Option<f64>,
    /// The units of a solver where ħ = 1, and whose fields are wave functions.
    pub matter_waves: Option<UnitSystem>,
    pub meshes: Vec<Mesh>,
    pub particles: Vec<Particles>,
}

impl Contents {
    /// Fields with no dimensions, all on one lattice and at the snapshot's time.
    pub fn plain(names: &[&'static str], lattice: &Lattice) -> Self {
        let mesh = |&name| Mesh { name, component: None, lattice: lattice.clone(), lag: 0.0 };
        Self { meshes: names.iter().map(mesh).collect(), ..Self::default() }
    }
}

/// An array of values on the grid.
#[derive(Clone)]
pub struct Mesh {
    pub name: &'static str,
    /// The vector field that it belongs to, and its axis.
    pub component: Option<(VectorField, usize)>,
    pub lattice: Lattice,
    /// How many steps before the snapshot's time it stands.
    pub lag: f64,
}

/// The arrays `NAME_position`, `NAME_momentum` and `NAME_id`. The momentum is u = γv, half a step before the position.
#[derive(Clone)]
pub struct Particles {
    pub name: String,
    pub charge: f64,
    pub mass: f64,
    /// The density that one gives a cell, times the cell's volume. `None` for test particles, which stand for one each.
    pub weight: Option<f64>,
    /// Whether the momentum lags even at step 0.
    pub starts_staggered: bool,
}
