//! The equation that a scene describes.

use std::sync::{Arc, OnceLock};

use glam::{DVec3, DVec4, UVec3};
use num_complex::Complex32;

use super::background::Potential;
use super::faces::Faces;
use super::formula::means::{self, CellMean, Effort};
use super::gauge::Gauge;
use super::imprint::{self, Button, Imprint};
use super::instrument::{Apparatus, Instrument, Measurement};
use super::landscape;
use super::layer::{Layer, Setting};
use super::levels::Levels;
use super::schema::*;
use super::walls::Walls;
use crate::error::Result;
use crate::formula::{COORDINATES, Formula, Scope};
use crate::ops::Lattice;
use crate::physics::profile::Profile;
use crate::scene::common::grid::CELLS;
use crate::scene::common::time;
use crate::scene::{Boundary, Grid, Settings, Table};

/// In cells. The nodes alone keep the integral of a Gaussian this wide, to a part in a billion.
const RESOLVED_RADIUS: f64 = 1.5;

/// What the names of each component's arrays and quantities end in.
pub const SUFFIXES: [&str; 2] = ["", "_2"];

#[derive(Clone, Copy)]
pub struct Relaxation {
    pub time: f64,
    pub norm: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Term {
    Potential,
    Coupling,
}

/// One component's equation. The first's also holds the second's, and all that concerns the state as a whole.
pub struct Model {
    pub grid: Grid,
    pub lattice: Lattice,
    /// 0 or 1.
    pub component: usize,
    pub second: Option<Box<Model>>,
    pub a: f64,
    pub s: f64,
    pub cross: f64,
    /// Whenever there are two components.
    pub coupling: Option<Profile>,
    /// With the obstacles and the smooth landscapes.
    pub potential: Profile,
    /// Added to the potential.
    pub walls: Arc<Walls>,
    pub gauge: Arc<Gauge>,
    /// The wave vector by which ψ turns across periodic edges, if it is made of Bloch states.
    pub twist: Option<DVec3>,
    /// For each [`Term`].
    first_means: [OnceLock<Result<Vec<CellMean>>>; 2],
    /// Without one, the time step follows the state.
    pub given_step: Option<f64>,
    /// `time.end`. It bears on what is refused, and never on the steps that are taken.
    pub end: Option<f64>,
    pub initial: Profile,
    pub imprints: Vec<Imprint>,
    pub buttons: Vec<Button>,
    pub levels: Option<Levels>,
    pub instruments: Vec<Instrument>,
    /// Whether a classical particle runs beside the wave.
    pub has_particle: bool,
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
        let grid = Grid::read(settings.table(&GRID), &BOUNDARY)?;
        if let Some(axis) = (0..grid.axes).find(|&axis| !grid.is_periodic(axis) && grid.cells[axis] < 2) {
            let cause = format!("one cell along {} leaves no node between the edges; use 2 or more", COORDINATES[axis]);
            return Err(settings.table(&GRID).error(&CELLS, cause));
        }
        let walls = Arc::new(Walls::read(settings, &grid, table.number(&A)?, is_fourth_order(table)?)?);
        let gauge = Arc::new(Gauge::read(table, &grid));
        let of_component = |component, own| Self::of_component(settings, &grid, (component, own), &walls, &gauge);
        let mut model = of_component(0, table)?;
        model.second = table.table(&second::TABLE).map(|own| of_component(1, own).map(Box::new)).transpose()?;

        let is_given = [table].into_iter().chain(table.table(&second::TABLE)).any(|own| own.is_written(&INITIAL));
        let has_state = is_given || model.imprints.iter().any(Imprint::adds);
        model.levels = Levels::read(settings, table, &grid, has_state)?;
        if !has_state && model.levels.is_none() {
            return Err(table.error(&INITIAL, "missing; give ψ as a formula, or a packet or bright soliton to imprint"));
        }
        let twist = model.levels.as_ref().filter(|levels| !levels.mix.is_empty()).and_then(|levels| levels.bloch);
        model.twist = twist;
        model.second.iter_mut().for_each(|second| second.twist = twist);
        model.instruments = Instrument::read_all(settings, &model.apparatus())?;
        Ok(model)
    }

    /// `own` holds the keys in which the components differ.
    fn of_component(
        settings: &Settings,
        grid: &Grid,
        (component, own): (usize, &Table),
        walls: &Arc<Walls>,
        gauge: &Arc<Gauge>,
    ) -> Result<Self> {
        let table = settings.table(&NLSE);
        let times = settings.table(&time::SECTION);
        let pair = table.table(&second::TABLE);
        let a = own.number(&A).or(table.number(&A))?;
        let s = own.number(&S).or(table.number(&S))?;
        let relaxation = table.table(&RELAX).map(|relax| {
            relax.number(&RELAX_TIME).map(|time| Relaxation { time, norm: relax.number(&RELAX_NORM).ok() })
        });
        let (imprints, buttons) = imprint::read_all(settings, grid, component, [a, s])?;
        let regions = settings.list(&region::SECTION).iter().map(|region| Profile::read(region, &region::INSIDE));
        let mut bare = Profile::read(own, &POTENTIAL)?;
        bare.formula = landscape::add_to(bare.formula, settings, grid, table.number(&A)?)?;
        let potential = with_obstacles(bare.clone(), settings, grid)?;
        let [whole, without_obstacles] =
            [&potential, &bare].map(|own| |point: DVec3| own.formula.at(point, 0.0).re + walls.height_at(point));
        let first = Potential { whole: &whole, without_obstacles: &without_obstacles };
        let setting = Setting {
            is_step_given: times.has(&time::STEP),
            is_cut: imprints.iter().any(|imprint| imprint.cuts_an_absorbing_side(grid)),
            flows: table.is_written(&FRAME_VELOCITY) || imprints.iter().any(Imprint::has_vortices),
        };
        let layer = Layer::read(table, grid, setting, &first)?;
        Ok(Self {
            grid: grid.clone(),
            lattice: Lattice::on(grid, [false; 3]),
            component,
            second: None,
            a,
            s,
            cross: pair.map_or(Ok(0.0), |pair| pair.number(&second::CROSS))?,
            coupling: pair.map(|pair| Profile::read(pair, &second::COUPLING)).transpose()?,
            potential,
            walls: Arc::clone(walls),
            gauge: Arc::clone(gauge),
            twist: None,
            first_means: Default::default(),
            may_damp: table.is_written(&DAMPING),
            may_have_frame: table.is_written(&ROTATION) || table.is_written(&FRAME_VELOCITY),
            given_step: times.number(&time::STEP).ok(),
            end: times.number(&time::END).ok(),
            initial: Profile::read(own, &INITIAL)?,
            imprints,
            buttons,
            levels: None,
            instruments: Vec::new(),
            has_particle: table.flag(&CLASSICAL),
            fourth_order: is_fourth_order(table)?,
            is_imaginary: table.word::<Motion>(&MOTION)? == Motion::Imaginary,
            damping: table.number(&DAMPING)?,
            frame: read_frame(table, grid)?,
            layer,
            relaxation: relaxation.transpose()?,
            exact: Profile::read(own, &EXACT).ok(),
            regions: regions.collect::<Result<_>>()?,
            outline: table.number(&OUTLINE).ok(),
            history: table.number(&HISTORY)?,
        })
    }

    fn apparatus(&self) -> Apparatus<'_> {
        Apparatus {
            grid: &self.grid,
            levels: self.levels.as_ref().map(|levels| levels.count),
            is_spinor: self.is_spinor(),
            has_links: self.has_links(),
        }
    }

    /// This one, and the second if it has one.
    pub fn components(&self) -> impl Iterator<Item = &Self> + Clone {
        [self].into_iter().chain(self.second.as_deref())
    }

    pub fn is_spinor(&self) -> bool {
        self.coupling.is_some()
    }

    /// Whether the coupling moves atoms between the components.
    pub fn is_coupled(&self) -> bool {
        self.coupling.as_ref().is_some_and(|coupling| !coupling.is_zero())
    }

    /// Whether ψ changes its phase on the way from node to node.
    pub fn has_links(&self) -> bool {
        self.gauge.is_given() || self.twist.is_some()
    }

    /// Those of the running state.
    pub fn links(&self) -> Result<Vec<Complex32>> {
        let turn = self.twist.unwrap_or_default() * self.grid.size;
        let at_seams = |node: UVec3| DVec3::select((node + 1).cmpeq(self.lattice.counts), turn, DVec3::ZERO);
        if self.has_links() { self.gauge.links(at_seams) } else { Ok(Vec::new()) }
    }

    /// The most that a unit of density adds to any rate.
    pub fn nonlinearity(&self) -> f64 {
        self.components().map(|own| own.s.abs()).fold(0.0, f64::max) + self.cross.abs()
    }

    pub fn attracts(&self) -> bool {
        self.cross > 0.0 || self.components().any(|own| own.s > 0.0)
    }

    /// The potentials and the coupling.
    pub fn terms(&self) -> impl Iterator<Item = &Profile> {
        self.components().map(|own| &own.potential).chain(&self.coupling)
    }

    pub fn is_level(&self) -> bool {
        self.terms().all(|term| term.formula.constant().is_some())
    }

    /// Whether it starts as a mixture of eigenstates.
    pub fn is_mixed(&self) -> bool {
        self.levels.as_ref().is_some_and(|levels| !levels.mix.is_empty())
    }

    pub fn measurements(&self) -> impl Iterator<Item = &Measurement> {
        self.instruments.iter().filter_map(Instrument::measurement)
    }

    /// Whether the clock sets off a measurement.
    pub fn is_interrupted(&self) -> bool {
        self.measurements().any(|own| own.first.is_some())
    }

    /// This component's name for an array or a quantity.
    pub fn named(&self, stem: &str) -> String {
        format!("{stem}{}", SUFFIXES[self.component])
    }

    /// The kinetic energy of the finest ripple.
    pub fn finest_rate(&self) -> f64 {
        self.stiffness().element_sum() * if self.fourth_order { 16.0 / 3.0 } else { 4.0 }
    }

    /// The most that the frame adds to any rate.
    pub fn carried_rate(&self) -> f64 {
        let swept = self.frame.w.abs() * 0.5 * DVec3::new(self.grid.size.y, self.grid.size.x, 0.0);
        ((self.frame.truncate().abs() + swept) / self.lattice.spacing).element_sum()
            * if self.fourth_order { 1.373 } else { 1.0 }
    }

    /// How many nodes the stencil reaches to each side.
    pub fn reach(&self) -> u32 {
        if self.fourth_order || self.layer.is_stretched { 2 } else { 1 }
    }

    /// a/h² on each axis; zero on unused ones.
    pub fn stiffness(&self) -> DVec3 {
        self.grid.per_axis(|axis| self.a / self.lattice.spacing[axis].powi(2))
    }

    /// a/h² on the coarsest axis: about the most kinetic energy that a resolved wave has.
    pub fn cell_energy(&self) -> f64 {
        self.a / self.grid.widest_spacing().powi(2)
    }

    /// This component's potential, or the coupling.
    pub fn term(&self, term: Term) -> &Profile {
        self.coupling.as_ref().filter(|_| term == Term::Coupling).unwrap_or(&self.potential)
    }

    /// The means that a term takes at t = 0, in the cells where it is rough.
    pub fn first_means(&self, term: Term) -> Result<&[CellMean]> {
        self.first_means[term as usize].get_or_init(|| self.means(term, 0.0)).as_deref().map_err(Clone::clone)
    }

    fn means(&self, term: Term, time: f64) -> Result<Vec<CellMean>> {
        let formula = &self.term(term).formula;
        let means = means::find(self.term(term), &self.grid, time, self.cell_energy(), Effort::Exact)?;
        if term == Term::Coupling || formula.uses_input(3) {
            return Ok(means);
        }
        Ok(Faces::new(&self.grid, self.a, self.fourth_order).among_means(means, formula))
    }

    /// What the solver takes for a term's formula at every `stride`-th node, and then in its other rough cells.
    pub fn values(&self, term: Term, stride: usize, time: f64) -> Result<Vec<f32>> {
        let mut values = self.term(term).real_values(&self.lattice, stride, time)?;
        let is_first = time == 0.0 || !self.term(term).formula.uses_input(3);
        for mean in if is_first { self.first_means(term)?.to_vec() } else { self.means(term, time)? } {
            match (mean.index as usize).is_multiple_of(stride) {
                true => values[mean.index as usize / stride] = mean.value,
                false => values.push(mean.value),
            }
        }
        Ok(values)
    }

    /// The whole potential at every node at t = 0, walls and all.
    pub fn first_potential(&self) -> Result<Vec<f32>> {
        let values = self.values(Term::Potential, 1, 0.0)?.into_iter().enumerate();
        Ok(values.map(|(index, value)| self.walls.total(index, value)).collect())
    }

    /// Whether any of its [`Self::terms`] does.
    pub fn potential_moves(&self) -> bool {
        self.terms().any(|term| term.formula.uses_input(3))
    }

    pub fn is_lossless(&self) -> bool {
        self.damping == 0.0 && !self.layer.absorbs()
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

fn is_fourth_order(table: &Table) -> Result<bool> {
    Ok(table.word::<Laplacian>(&SCHEME)? == Laplacian::FourthOrder)
}

fn with_obstacles(mut potential: Profile, settings: &Settings, grid: &Grid) -> Result<Profile> {
    potential.unproven = potential.formula.clone();
    for obstacle in settings.list(&obstacle::SECTION) {
        potential.formula = with_obstacle(potential.formula, obstacle, grid)?;
        if obstacle.number(&obstacle::RADIUS)? < RESOLVED_RADIUS * grid.widest_spacing() {
            potential.unproven = with_obstacle(potential.unproven, obstacle, grid)?;
        }
    }
    Ok(potential)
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
