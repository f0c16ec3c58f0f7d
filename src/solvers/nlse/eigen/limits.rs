//! How many eigenstates a grid resolves, and how many fit in memory.

use std::f64::consts::PI;

use super::block::Shape;
use crate::error::{Error, Result};
use crate::gpu::{Limits, largest_binding};
use crate::solvers::nlse::model::Model;
use crate::solvers::nlse::schema::eigen::EIGENSTATES;

/// The dense algebra on the CPU grows as the cube of this.
pub const MOST_LEVELS: usize = 256;
/// The solver holds four buffers, each of at most this size.
const MOST_BYTES: u64 = 2 << 30;
/// A level is resolved if the grid shifts it by less than this share of its scale.
pub const ACCURACY: f64 = 2e-3;
/// Radians a cell, for CD2 and 2SHOC: that which is sure to be within the accuracy, and that which cannot be.
const SAFE_TURN: [f64; 2] = [0.12, 0.5];
const HOPELESS_TURN: [f64; 2] = [0.4, 1.3];
/// The volume of a unit ball over (2π)ᵈ.
const WEYL: [f64; 3] = [1.0 / PI, 0.25 / PI, 1.0 / (6.0 * PI * PI)];

/// Weyl's law: the states in a unit of volume that have up to this wavenumber.
pub fn states_within(wavenumber: f64, axes: usize) -> f64 {
    WEYL[axes - 1] * wavenumber.powi(axes as i32)
}

fn unknowns(model: &Model) -> usize {
    model.inner_nodes().as_u64vec3().element_product() as usize * model.components().count()
}

/// The wanted vectors, and some more that guard them. A magnetic field needs more, for its crowded levels.
pub fn block_shape(model: &Model, count: usize) -> Shape {
    let guards = (count / 3).max(if model.gauge.is_given() { 16 } else { 8 });
    Shape::new(model, (count + guards).min(unknowns(model) & !1))
}

/// The most that the grid might resolve; or, if the scene `accepts_artefacts`, that it has the nodes for.
pub fn carried(model: &Model, accepts_artefacts: bool) -> usize {
    let turn = HOPELESS_TURN[usize::from(model.fourth_order)];
    let finest = (0..model.grid.axes).map(|axis| 1.0 + f64::from(model.grid.cells[axis]) * turn / PI);
    let hopeless = finest.product::<f64>() * model.components().count() as f64;
    (unknowns(model) / 3).min(if accepts_artefacts { usize::MAX } else { hopeless as usize })
}

/// Refuses a count that cannot be met, unless a solve would say better how many the grid resolves.
pub fn check(model: &Model, count: usize, limits: &Limits, accepts_artefacts: bool) -> Result<()> {
    let bytes = largest_binding(limits).min(MOST_BYTES);
    let rows = model.lattice.len() * model.components().count() as u64;
    let fits = |count: &usize| 8 * rows * u64::from(block_shape(model, *count).columns).max(*count as u64) <= bytes;
    let held = (1..=MOST_LEVELS).take_while(fits).count();
    let carried = carried(model, accepts_artefacts);
    if count <= held && (count <= carried || (carried > 0 && !accepts_artefacts)) {
        return Ok(());
    }
    let turn = SAFE_TURN[usize::from(model.fourth_order)];
    let resolved = if accepts_artefacts { carried } else { surely_resolved(model, turn)?.min(carried) };
    Err(match () {
        () if resolved <= held && accepts_artefacts => {
            refusal(format!("the grid has room for {resolved}, one for three nodes, not {count}; raise grid.cells"))
        }
        () if resolved <= held => unresolved(count, resolved),
        () if held == MOST_LEVELS => refusal(format!("at most {MOST_LEVELS} can be found")),
        () => refusal(format!(
            "the adapter's memory holds {held} on this grid, not {count}; ask for fewer, or lower grid.cells"
        )),
    })
}

fn surely_resolved(model: &Model, turn: f64) -> Result<usize> {
    let mut count = 0.0;
    for own in model.components() {
        let potential = own.first_potential()?;
        let floor = potential.iter().copied().fold(f32::INFINITY, f32::min);
        let squared = |value: &f32| (turn / own.grid.widest_spacing()).powi(2) - f64::from(value - floor) / own.a;
        let states = potential.iter().map(|value| states_within(squared(value).max(0.0).sqrt(), own.grid.axes));
        count += states.sum::<f64>() * own.lattice.cell_volume();
    }
    Ok(count as usize)
}

pub fn refusal(cause: String) -> Error {
    Error::at(format!("nlse.{}", EIGENSTATES.key), cause)
}

pub fn unresolved(count: usize, resolved: usize) -> Error {
    let percent = 100.0 * ACCURACY;
    refusal(match resolved {
        0 => format!("the grid is too coarse to find even the lowest level to within {percent}%; raise grid.cells"),
        _ => format!(
            "the grid resolves {resolved} to within {percent}%, not {count}; ask for fewer, or raise grid.cells"
        ),
    })
}

/// For a count that ends within the degenerate states from `first` up to `end`.
pub fn splitting(count: usize, first: usize, end: usize) -> Error {
    let fewer = if first > 0 { format!("{first} or ") } else { String::new() };
    refusal(format!(
        "{count} would split a degenerate level, which measuring the energy cannot do; ask for {fewer}{end}"
    ))
}
