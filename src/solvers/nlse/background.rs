//! A repulsive fluid that reaches the absorbing edges, and so is meant to go on beyond them.

use glam::DVec3;
use itertools::{Itertools, iproduct};

use super::schema::*;
use crate::error::Result;
use crate::physics::quadrature::quantile;
use crate::physics::sampling::even_point;
use crate::scene::{Boundary, Grid, Table};

/// What differs by less than this share is level.
const LEVEL: f64 = 0.05;
/// This share of a side may hold the cores of solitons.
const STRAY: f64 = 0.15;
/// Sides whose densities differ by less than this share hold one fluid, with sound on it.
const ALIKE: f64 = 0.2;
/// In radians across a layer: a phase that turns by more is a flow.
const STILL: f64 = 0.1;
/// Each side, and the box, is looked at in so many places.
const POINTS: u32 = 128;

/// What the first state holds at the absorbing sides.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Background {
    #[default]
    Empty,
    /// One fluid, of this density, fills them all from edge to edge.
    Level { density: f64, flows: bool },
    /// It fills only a part of them, as in a channel. This is its highest density there.
    Partial(f64),
    /// It is much denser at one side than at another, and so will flow. This is the higher density.
    Uneven(f64),
}

/// The first state at one place on a side, from the layer's face to its wall.
struct Column {
    /// It is 0 unless the fluid is level across the layer.
    density: f64,
    potentials: [f64; 2],
    flows: bool,
}

/// The potential at t = 0, walls and all.
pub struct Potential<'a> {
    pub whole: &'a dyn Fn(DVec3) -> f64,
    /// An obstacle may pass through a layer and leave its background as it was.
    pub without_obstacles: &'a dyn Fn(DVec3) -> f64,
}

/// For layers of this `thickness`.
pub fn find(table: &Table, grid: &Grid, thickness: f64, potential: &Potential<'_>) -> Result<Background> {
    let initial = table.formula(&INITIAL)?;
    let repulsion = -table.number(&S)?;
    if repulsion <= 0.0 || table.table(&second::TABLE).is_some() {
        return Ok(Background::Empty);
    }
    let places = (0..POINTS).map(|index| grid.corner() * (1.0 - 2.0 * even_point(index, grid.axes)));
    let column = |mut place: DVec3, axis: usize, end: usize| {
        let mut point = |depth: f64| {
            place[axis] = (2.0 * end as f64 - 1.0) * (0.5 * grid.size[axis] - thickness * (1.0 - depth));
            place
        };
        let [face, beside, wall] = [0.0, 1e-3, 1.0].map(|depth| initial.at(point(depth), 0.0));
        let is_level = (face.norm_sqr() - wall.norm_sqr()).abs() < LEVEL * wall.norm_sqr();
        Column {
            density: if is_level { wall.norm_sqr() } else { 0.0 },
            potentials: [0.0, 0.62].map(|depth| (potential.without_obstacles)(point(depth))),
            flows: (beside * face.conj()).arg().abs() > 1e-3 * STILL,
        }
    };
    let lined = iproduct!(0..grid.axes, 0..2).filter(|&(axis, end)| grid.edges[axis][end] == Boundary::Absorbing);
    let sides = lined.clone().map(|(axis, end)| places.clone().map(|place| column(place, axis, end)).collect_vec());
    let sides = sides.collect_vec();
    let densities = |side: &[Column], share: f64| quantile(side.iter().map(|own| [own.density, 1.0]).collect(), share);
    let peaks = sides.iter().map(|side| side.iter().map(|own| own.density).fold(0.0, f64::max));
    let Some((least, most)) = peaks.minmax().into_option().filter(|(_, most)| *most > 0.0) else {
        return Ok(Background::Empty);
    };

    let floor = sides[0][0].potentials[0];
    let is_flat = |value: f64| (value - floor).abs() < LEVEL * repulsion * most;
    // Relaxing gathers a fluid into any trap, and damping takes it to where its chemical potential is zero.
    let relax = table.table(&RELAX);
    let relaxes = relax.is_some() || table.word::<Motion>(&MOTION)? == Motion::Imaginary;
    let is_trapped =
        places.filter(|place| !is_flat((potential.whole)(*place))).count() as f64 > LEVEL * f64::from(POINTS);
    let settles_elsewhere = relaxes && (is_trapped || relax.is_some_and(|relax| relax.has(&RELAX_NORM)))
        || table.number(&DAMPING)? > 0.0 && (floor + repulsion * most).abs() > LEVEL * repulsion * most;
    let is_walled =
        |axis: usize| (0..grid.axes).any(|other| other != axis && grid.edges[other].contains(&Boundary::Zero));
    let is_filled = sides.iter().all(|side| {
        let [low, high] = [STRAY, 1.0 - STRAY].map(|share| densities(side, share));
        (high - low).abs() <= ALIKE * most && side.iter().flat_map(|own| own.potentials).all(is_flat)
    });
    Ok(match () {
        () if settles_elsewhere => Background::Empty,
        () if most - least > ALIKE * most => Background::Uneven(most),
        () if !is_filled || lined.into_iter().any(|(axis, _)| is_walled(axis)) => Background::Partial(most),
        () => {
            let flowing = |side: &Vec<Column>| side.iter().filter(|own| own.flows).count() as f64;
            let density = sides.iter().map(|side| densities(side, 0.5)).fold(f64::INFINITY, f64::min);
            // Round a vortex, the flow turns along a side from outward to inward, and its middle has none.
            Background::Level { density, flows: sides.iter().any(|side| flowing(side) > 0.98 * f64::from(POINTS)) }
        }
    })
}
