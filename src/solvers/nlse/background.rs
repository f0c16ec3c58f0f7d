//! A repulsive fluid that reaches the absorbing edges, and so is meant to go on beyond them.

use glam::DVec3;
use itertools::{Itertools, iproduct};

use super::schema::*;
use crate::error::Result;
use crate::scene::{Boundary, Grid, Table};

/// What differs by less than this share is level.
const LEVEL: f64 = 0.05;
/// In radians across a layer: a phase that turns by more is a flow.
const STILL: f64 = 0.1;

/// The first state at the middle of one absorbing side.
pub struct Side {
    /// It is 0 unless a level fluid is there.
    pub density: f64,
    pub flows: bool,
}

/// Of each absorbing side, for layers of this `thickness`.
pub fn sides(table: &Table, grid: &Grid, thickness: f64) -> Result<Vec<Side>> {
    let initial = table.formula(&INITIAL)?;
    let potential = table.formula(&POTENTIAL)?;
    let repulsion = -table.number(&S)?;
    let is_damped = table.number(&DAMPING)? > 0.0;
    let is_rescaled = table.table(&RELAX).is_some_and(|relax| relax.has(&RELAX_NORM));
    let may_be_fluid = repulsion > 0.0 && !is_rescaled && table.table(&second::TABLE).is_none();
    let side = |(axis, end): (usize, usize)| {
        let outward = (2.0 * end as f64 - 1.0) * DVec3::AXES[axis];
        let point = |depth: f64| (0.5 * grid.size[axis] - thickness * (1.0 - depth)) * outward;
        let [face, wall] = [0.0, 1.0].map(|depth| initial.at(point(depth), 0.0));
        let [at_face, at_wall] = [0.0, 1.0].map(|depth| potential.at(point(depth), 0.0).re);
        let density = wall.norm_sqr();
        let interaction = repulsion * density;
        // Damping takes a fluid to the density at which its chemical potential is zero.
        let is_level = (face.norm_sqr() - density).abs() < LEVEL * density
            && (at_face - at_wall).abs() < LEVEL * interaction
            && (!is_damped || (at_wall + interaction).abs() < LEVEL * interaction);
        let turn = (initial.at(point(1e-3), 0.0) * face.conj()).arg() / 1e-3;
        Side { density: if may_be_fluid && is_level { density } else { 0.0 }, flows: turn.abs() > STILL }
    };
    let lined = iproduct!(0..grid.axes, 0..2).filter(|&(axis, end)| grid.edges[axis][end] == Boundary::Absorbing);
    Ok(lined.map(side).collect())
}

/// The density that they all share, if they do.
pub fn common_density(sides: &[Side]) -> Option<f64> {
    let (least, most) = sides.iter().map(|side| side.density).minmax().into_option()?;
    (most - least <= 2.0 * LEVEL * most).then(|| least.midpoint(most))
}
