//! A repulsive fluid that reaches the absorbing edges, and so is meant to go on beyond them.

use glam::DVec3;
use itertools::{Itertools, iproduct};

use super::schema::*;
use crate::error::Result;
use crate::formula::Formula;
use crate::physics::quadrature::quantile;
use crate::physics::sampling::even_point;
use crate::scene::{Boundary, Grid, Table};

/// What differs by less than this share is level.
const LEVEL: f64 = 0.05;
/// A fluid that is out of balance over this share of the box will send a lasting flow through the sides.
const UNBALANCED: f64 = 0.3;
/// Sides whose densities differ by less than this share hold one fluid, with sound on it.
const ALIKE: f64 = 0.2;
/// Under this share of the peak density, it is only a cloud's tail.
const FAINT: f64 = 0.01;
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
    /// It fills only a part of them, as in a channel or where a dark soliton crosses one. This is its highest density there.
    Partial(f64),
    /// It is far from balance between the sides, and so will flow. This is its highest density there.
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

struct Survey<'a> {
    grid: &'a Grid,
    initial: &'a Formula,
    potential: &'a Potential<'a>,
    repulsion: f64,
    /// For each absorbing side.
    sides: Vec<Vec<Column>>,
    /// The highest density at any of them, and the potential there.
    density: f64,
    floor: f64,
}

/// For layers of this `thickness`.
pub fn find(table: &Table, grid: &Grid, thickness: f64, potential: &Potential<'_>) -> Result<Background> {
    let repulsion = -table.number(&S)?;
    if repulsion <= 0.0 || table.table(&second::TABLE).is_some() {
        return Ok(Background::Empty);
    }
    let Some(survey) = Survey::new(grid, table.formula(&INITIAL)?, potential, repulsion, thickness) else {
        return Ok(Background::Empty);
    };
    // Relaxing gathers a fluid into any trap, and damping takes it to where its chemical potential is zero.
    let relax = table.table(&RELAX);
    let relaxes = relax.is_some() || table.word::<Motion>(&MOTION)? == Motion::Imaginary;
    let is_damped = table.number(&DAMPING)? > 0.0;
    let is_gathered = relaxes && (survey.has_trap() || relax.is_some_and(|relax| relax.has(&RELAX_NORM)));
    Ok(match () {
        () if is_gathered || is_damped && !survey.is_flat(-survey.interaction()) => Background::Empty,
        () if !(relaxes || is_damped) && survey.will_flow() => Background::Uneven(survey.density),
        () if !survey.fills_sides() => Background::Partial(survey.density),
        () => survey.level(),
    })
}

fn places(grid: &Grid) -> impl Iterator<Item = DVec3> {
    (0..POINTS).map(|index| grid.corner() * (1.0 - 2.0 * even_point(index, grid.axes)))
}

fn lined(grid: &Grid) -> impl Iterator<Item = (usize, usize)> {
    iproduct!(0..grid.axes, 0..2).filter(|&(axis, end)| grid.edges[axis][end] == Boundary::Absorbing)
}

fn densest<'a>(columns: impl IntoIterator<Item = &'a Column>) -> Option<&'a Column> {
    columns.into_iter().max_by(|a, b| a.density.total_cmp(&b.density))
}

impl<'a> Survey<'a> {
    /// There is none if no fluid to speak of lies at any side.
    fn new(
        grid: &'a Grid,
        initial: &'a Formula,
        potential: &'a Potential<'a>,
        repulsion: f64,
        thickness: f64,
    ) -> Option<Self> {
        let column = |mut place: DVec3, axis: usize, end: usize| {
            let mut point = |depth: f64| {
                place[axis] = (2.0 * end as f64 - 1.0) * (0.5 * grid.size[axis] - thickness * (1.0 - depth));
                place
            };
            let [face, beside, wall] = [0.0, 1e-3, 1.0].map(|depth| initial.at(point(depth), 0.0));
            let is_level = (face.norm_sqr() - wall.norm_sqr()).abs() < LEVEL * wall.norm_sqr();
            Column {
                density: if is_level { wall.norm_sqr() } else { 0.0 },
                // The second is at no simple share of the layer, lest a lattice look level.
                potentials: [0.0, 0.62].map(|depth| (potential.without_obstacles)(point(depth))),
                flows: (beside * face.conj()).arg().abs() > 1e-3 * STILL,
            }
        };
        let side = |(axis, end)| places(grid).map(|place| column(place, axis, end)).collect_vec();
        let sides = lined(grid).map(side).collect_vec();
        let &Column { density, potentials: [floor, _], .. } = densest(sides.iter().flatten())?;
        let peak = places(grid).map(|place| initial.at(place, 0.0).norm_sqr()).fold(0.0, f64::max);
        (density > FAINT * peak).then_some(Self { grid, initial, potential, repulsion, sides, density, floor })
    }

    fn interaction(&self) -> f64 {
        self.repulsion * self.density
    }

    fn is_flat(&self, potential: f64) -> bool {
        (potential - self.floor).abs() < LEVEL * self.interaction()
    }

    fn share_of_box(&self, holds: impl Fn(DVec3) -> bool) -> f64 {
        places(self.grid).filter(|place| holds(*place)).count() as f64 / f64::from(POINTS)
    }

    fn has_trap(&self) -> bool {
        self.share_of_box(|place| !self.is_flat((self.potential.whole)(place))) > LEVEL
    }

    /// Whether a place has another chemical potential than the densest side, unless a barrier keeps it empty.
    fn is_unbalanced(&self, density: f64, potential: f64) -> bool {
        let excess = (potential + self.repulsion * density - self.floor) / self.interaction() - 1.0;
        excess < -ALIKE || excess > ALIKE && density > LEVEL * self.density
    }

    fn will_flow(&self) -> bool {
        let at =
            |place: DVec3| self.is_unbalanced(self.initial.at(place, 0.0).norm_sqr(), (self.potential.whole)(place));
        let mut peaks = self.sides.iter().filter_map(densest);
        peaks.any(|own| self.is_unbalanced(own.density, own.potentials[0]))
            || self.fills_sides() && self.share_of_box(at) > UNBALANCED
    }

    /// A hard wall that meets a side empties a strip of it.
    fn fills_sides(&self) -> bool {
        let grid = self.grid;
        let meets_wall =
            |axis: usize| (0..grid.axes).any(|other| other != axis && grid.edges[other].contains(&Boundary::Zero));
        let is_filled = |own: &Column| {
            own.density >= (1.0 - ALIKE) * self.density && own.potentials.into_iter().all(|own| self.is_flat(own))
        };
        self.sides.iter().flatten().all(is_filled) && !lined(grid).any(|(axis, _)| meets_wall(axis))
    }

    fn level(&self) -> Background {
        let median = |side: &Vec<Column>| quantile(side.iter().map(|own| [own.density, 1.0]).collect(), 0.5);
        // Round a vortex, the flow turns along a side from outward to inward, and its middle has none.
        let flows = self.sides.iter().any(|side| side.iter().all(|own| own.flows));
        Background::Level { density: self.sides.iter().map(median).fold(f64::INFINITY, f64::min), flows }
    }
}
