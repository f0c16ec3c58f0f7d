//! The equation that a scene describes.

use std::sync::OnceLock;

use glam::{DVec3, DVec4, UVec3};

use super::formula::means::{self, CellMean, Effort};
use super::imprint::{self, Button, Imprint};
use super::schema::*;
use super::walls::Walls;
use crate::error::Result;
use crate::formula::{COORDINATES, Formula, Scope};
use crate::ops::Lattice;
use crate::physics::profile::Profile;
use crate::scene::common::grid::CELLS;
use crate::scene::common::time;
use crate::scene::{Boundary, Grid, Settings, Table};

/// The default layer's strength, in a/(h × thickness). More would reflect slow waves, and less let fast ones through.
const LAYER_RATE: f64 = 24.0;
/// In cells. The nodes alone keep the integral of a Gaussian this wide, to a part in a billion.
const RESOLVED_RADIUS: f64 = 1.5;

#[derive(Clone, Copy)]
pub struct Relaxation {
    pub time: f64,
    pub norm: Option<f64>,
}

/// What lines the absorbing edges. Without any, its strength is 0.
pub struct Layer {
    pub thickness: f64,
    pub strength: f64,
    pub density: f64,
}

pub struct Model {
    pub grid: Grid,
    pub lattice: Lattice,
    pub a: f64,
    pub s: f64,
    /// With the obstacles.
    pub potential: Profile,
    /// Added to the potential.
    pub walls: Walls,
    first_means: OnceLock<Result<Vec<CellMean>>>,
    /// Without one, the time step follows the state.
    pub given_step: Option<f64>,
    /// `time.end`. It bears on what is refused, and never on the steps that are taken.
    pub end: Option<f64>,
    pub initial: Profile,
    pub imprints: Vec<Imprint>,
    pub buttons: Vec<Button>,
    /// 2SHOC, or else CD2.
    pub fourth_order: bool,
    pub is_imaginary: bool,
    /// Whether damping and a frame have keys. Their values do not count, so that a slider compiles nothing.
    pub may_damp: bool,
    pub may_have_frame: bool,
    pub damping: f64,
    /// The frame's velocity, then its rate of turning.
    pub frame: DVec4,
    pub layer: Layer,
    pub relaxation: Option<Relaxation>,
    pub exact: Option<Profile>,
    pub regions: Vec<Profile>,
    pub outline: Option<f64>,
    pub history: f64,
}

impl Model {
    pub fn read(settings: &Settings) -> Result<Self> {
        let table = settings.table(&NLSE);
        let times = settings.table(&time::SECTION);
        let grid = Grid::read(settings.table(&GRID), &BOUNDARY)?;
        if let Some(axis) = (0..grid.axes).find(|&axis| !grid.is_periodic(axis) && grid.cells[axis] < 2) {
            let cause = format!("one cell along {} leaves no node between the edges; use 2 or more", COORDINATES[axis]);
            return Err(settings.table(&GRID).error(&CELLS, cause));
        }
        let relaxation = table.table(&RELAX).map(|relax| {
            relax.number(&RELAX_TIME).map(|time| Relaxation { time, norm: relax.number(&RELAX_NORM).ok() })
        });
        let (imprints, buttons) = imprint::read_all(settings, &grid, table.number(&A)?, table.number(&S)?)?;
        if !table.is_written(&INITIAL) && !imprints.iter().any(Imprint::adds) {
            return Err(table.error(&INITIAL, "missing; give ψ as a formula, or a packet or bright soliton to imprint"));
        }
        let mut potential = Profile::read(table, &POTENTIAL)?;
        for obstacle in settings.list(&obstacle::SECTION) {
            potential.formula = with_obstacle(potential.formula, obstacle, &grid)?;
            if obstacle.number(&obstacle::RADIUS)? < RESOLVED_RADIUS * grid.widest_spacing() {
                potential.unproven = with_obstacle(potential.unproven, obstacle, &grid)?;
            }
        }
        let regions = settings.list(&region::SECTION).iter().map(|region| Profile::read(region, &region::INSIDE));
        Ok(Self {
            lattice: Lattice::on(&grid, [false; 3]),
            a: table.number(&A)?,
            s: table.number(&S)?,
            potential,
            walls: Walls::read(settings, &grid)?,
            first_means: OnceLock::new(),
            may_damp: table.is_written(&DAMPING),
            may_have_frame: table.is_written(&ROTATION) || table.is_written(&FRAME_VELOCITY),
            given_step: times.number(&time::STEP).ok(),
            end: times.number(&time::END).ok(),
            initial: Profile::read(table, &INITIAL)?,
            imprints,
            buttons,
            fourth_order: table.word::<Laplacian>(&SCHEME)? == Laplacian::FourthOrder,
            is_imaginary: table.word::<Motion>(&MOTION)? == Motion::Imaginary,
            damping: table.number(&DAMPING)?,
            frame: read_frame(table, &grid)?,
            layer: read_layer(table, &grid)?,
            relaxation: relaxation.transpose()?,
            exact: Profile::read(table, &EXACT).ok(),
            regions: regions.collect::<Result<_>>()?,
            outline: table.number(&OUTLINE).ok(),
            history: table.number(&HISTORY)?,
            grid,
        })
    }

    /// a/h² on each axis; zero on unused ones.
    pub fn stiffness(&self) -> DVec3 {
        self.grid.per_axis(|axis| self.a / self.lattice.spacing[axis].powi(2))
    }

    /// a/h² on the coarsest axis: about the most kinetic energy that a resolved wave has.
    pub fn cell_energy(&self) -> f64 {
        self.a / self.grid.widest_spacing().powi(2)
    }

    /// The means that the potential takes at t = 0, in the cells where it is rough.
    pub fn first_means(&self) -> Result<&[CellMean]> {
        self.first_means.get_or_init(|| self.means(0.0)).as_deref().map_err(Clone::clone)
    }

    fn means(&self, time: f64) -> Result<Vec<CellMean>> {
        means::find(&self.potential, &self.grid, time, self.cell_energy(), Effort::Exact)
    }

    /// What the solver takes for the potential's formula at every `stride`-th node, and then in its other rough cells.
    pub fn potential_values(&self, stride: usize, time: f64) -> Result<Vec<f32>> {
        let mut values = self.potential.real_values(&self.lattice, stride, time)?;
        let is_first = time == 0.0 || !self.potential_moves();
        for mean in if is_first { self.first_means()?.to_vec() } else { self.means(time)? } {
            match (mean.index as usize).is_multiple_of(stride) {
                true => values[mean.index as usize / stride] = mean.value,
                false => values.push(mean.value),
            }
        }
        Ok(values)
    }

    pub fn potential_moves(&self) -> bool {
        self.potential.formula.uses_input(3)
    }

    pub fn is_lossless(&self) -> bool {
        self.damping == 0.0 && self.layer.strength == 0.0
    }

    /// Whether nothing passes its edges.
    pub fn is_closed(&self) -> bool {
        (0..3).all(|axis| self.grid.is_periodic(axis) || (self.is_wall(axis, 0) && self.is_wall(axis, 1)))
    }

    pub fn keeps_norm(&self) -> bool {
        self.is_closed() && (self.is_imaginary || self.is_lossless())
    }

    /// Whether it goes through imaginary time, before the run or during it.
    pub fn relaxes(&self) -> bool {
        self.relaxation.is_some() || self.is_imaginary
    }

    /// Whether anything takes it toward a ground state.
    pub fn settles(&self) -> bool {
        self.relaxes() || self.damping > 0.0
    }

    /// Those of the start, and those that buttons may add.
    pub fn possible_imprints(&self) -> impl Iterator<Item = &Imprint> {
        self.imprints.iter().chain(self.buttons.iter().map(|button| &button.imprint))
    }

    /// How many nodes evolve by the equation, along each axis.
    pub fn inner_nodes(&self) -> UVec3 {
        self.lattice.counts - UVec3::from_array(self.lattice.periodic.map(|periodic| if periodic { 0 } else { 2 }))
    }

    /// Whether an edge is held at zero. Behind a layer that keeps a background, the background goes on.
    pub fn is_wall(&self, axis: usize, side: usize) -> bool {
        let edge = self.grid.edges[axis][side];
        edge == Boundary::Zero || (edge == Boundary::Absorbing && self.layer.density == 0.0)
    }

    /// The corners of the box less its absorbing layers.
    pub fn interior(&self) -> [DVec3; 2] {
        let is_lined = |side: usize| self.grid.edges.map(|edges| f64::from(edges[side] == Boundary::Absorbing));
        let inset = |side| self.grid.corner() + self.layer.thickness * DVec3::from_array(is_lined(side));
        [inset(0), -inset(1)]
    }

    /// The part of a cell's volume that a node stands for, by the trapezoid rule. A wall holds nothing.
    pub fn share(&self, node: UVec3) -> f64 {
        let on_edge = |&axis: &usize| !self.grid.is_periodic(axis) && [0, self.grid.cells[axis]].contains(&node[axis]);
        let share = |axis: usize| if self.is_wall(axis, usize::from(node[axis] > 0)) { 0.0 } else { 0.5 };
        (0..self.grid.axes).filter(on_edge).map(share).product()
    }
}

fn read_frame(table: &Table, grid: &Grid) -> Result<DVec4> {
    let velocity = table.vector(&FRAME_VELOCITY)?;
    let rotation = table.number(&ROTATION)?;
    match (grid.axes, grid.is_periodic(0)) {
        (1, true) => Ok((velocity + DVec3::X * rotation * grid.size.x / std::f64::consts::TAU).extend(0.0)),
        (1, false) if rotation != 0.0 => {
            Err(table.error(&ROTATION, "a line can turn only as a ring: make it periodic"))
        }
        _ => Ok(velocity.extend(rotation)),
    }
}

fn read_layer(table: &Table, grid: &Grid) -> Result<Layer> {
    let lined = || (0..grid.axes).filter(|&axis| grid.edges[axis].contains(&Boundary::Absorbing));
    let Some(shortest) = lined().map(|axis| grid.size[axis]).min_by(f64::total_cmp) else {
        return Ok(Layer { thickness: 1.0, strength: 0.0, density: 0.0 });
    };
    let thickness = table.number(&LAYER_THICKNESS).unwrap_or(shortest / 8.0);
    if 2.0 * thickness >= shortest {
        return Err(table.error(&LAYER_THICKNESS, "leaves no room inside; it must be under half the box"));
    }
    let spacing = lined().map(|axis| grid.spacing()[axis]).fold(0.0, f64::max);
    let suited = LAYER_RATE * table.number(&A)? / (spacing * thickness.max(spacing));
    let strength = table.number(&LAYER_STRENGTH).unwrap_or(suited);
    Ok(Layer { thickness, strength, density: table.number(&LAYER_DENSITY)? })
}

/// Adds a Gaussian bump, which goes on across periodic edges.
fn with_obstacle(potential: Formula, table: &Table, grid: &Grid) -> Result<Formula> {
    let mut scope = Scope::spacetime();
    let mut squares = Vec::new();
    scope.define("rest", potential);
    scope.define("height", table.formula(&obstacle::HEIGHT)?.clone());
    scope.define("radius", table.number(&obstacle::RADIUS)?.into());
    for (axis, center) in table.formulas(&obstacle::CENTER)?.into_iter().enumerate() {
        let x = COORDINATES[axis];
        let length = grid.size[axis];
        scope.define(&format!("{x}0"), center.clone());
        squares.push(match grid.is_periodic(axis) {
            true => {
                // The nearest of three images. Unlike a remainder of x, that has no jump for the cells to look into.
                let offset = format!("{x} - (mod({x}0 + {length:e}/2, {length:e}) - {length:e}/2)");
                format!("min(min(({offset})^2, ({offset} - {length:e})^2), ({offset} + {length:e})^2)")
            }
            false => format!("({x} - {x}0)^2"),
        });
    }
    let text = format!("rest + height*exp(-({})/radius^2)", squares.join(" + "));
    Formula::parse(&text, &scope).map_err(|cause| table.error(&obstacle::CENTER, cause))
}
