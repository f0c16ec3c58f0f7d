//! The eigenstates of a plane side by side, as one field.

use glam::{DVec3, UVec3};

use crate::ops::{Field, FieldKind, Lattice};
use crate::solvers::nlse::eigen::hamiltonian;
use crate::solvers::nlse::model::Model;
use crate::solvers::nlse::source::Source;
use crate::solvers::nlse::step::equation;

/// The sheet's width over its height, as nearly as the tiles allow.
const ASPECT: f64 = 1.7;
/// No screen shows more along a side.
const MOST_NODES: u32 = 2048;

/// The tiles across and down, and the stride from one node that is shown to the next.
pub fn tiling(model: &Model) -> [u32; 3] {
    let count = model.levels.as_ref().map_or(1, |levels| levels.count as u32);
    let size = model.grid.size;
    let tile_width =
        |&columns: &u32| (ASPECT / f64::from(columns)).min(size.x / size.y / f64::from(count.div_ceil(columns)));
    let columns = (1..=count).rev().max_by(|a, b| tile_width(a).total_cmp(&tile_width(b))).unwrap_or(1);
    let tiles = UVec3::new(columns, count.div_ceil(columns), 1);
    [tiles.x, tiles.y, (tiles * model.lattice.counts).max_element().div_ceil(MOST_NODES)]
}

/// It starts at the origin, and each tile is as large as the box.
pub fn field(model: &Model) -> Field {
    let [columns, rows, stride] = tiling(model);
    let each = model.lattice.counts.map(|count| count.div_ceil(stride));
    let spacing = model.grid.size / each.as_dvec3();
    let origin = spacing * DVec3::new(0.5, 0.5, 0.0);
    let lattice =
        Lattice { axes: 2, counts: each * UVec3::new(columns, rows, 1), origin, spacing, periodic: [false; 3] };
    let kind = if hamiltonian::is_real(model) { FieldKind::Signed } else { FieldKind::Complex };
    Field::new("eigenstates", "ψ over its peak", kind, lattice, equation::shader("nlse/sheet"))
        .with_source(Source::Sheet)
}
