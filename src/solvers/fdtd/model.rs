//! An FDTD scene, read and checked.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::component::{Component, Mode};
use super::conductors::{is_wire, wire_stiffness};
use super::electrons::Bunch;
use super::material::{Material, Object, object_at};
use super::schema::{electrons, fdtd, grid, object, scale, source};
use super::source::Source;
use crate::error::{Error, Result};
use crate::formula::{COORDINATES, Formula};
use crate::physics::raster::{Layer, Stack};
use crate::scene::common::time;
use crate::scene::shape::Shape;
use crate::scene::{Boundary, Grid, Param, Settings};
use crate::solvers::choose_time_step;

const SAFE_FRACTION: f64 = 0.9;
/// Radians that an oscillation may turn in a default step, which puts its frequency out by 0.5% at most.
pub const LARGEST_TURN: f64 = 0.25;

/// Which kinds of material the scene has. They follow the keys that are written, not their values,
/// so that moving a slider never compiles a shader.
#[derive(Clone, Copy, PartialEq)]
pub struct Features {
    pub lossy: bool,
    pub plasma: bool,
    pub magnetic: bool,
}

pub struct Model {
    pub grid: Grid,
    pub mode: Mode,
    /// The absorbing cells at the low and high end of each axis.
    pub layers: [[u32; 2]; 3],
    pub objects: Vec<Object>,
    pub sources: Vec<Source>,
    pub initial: Vec<(Component, Formula)>,
    pub features: Features,
    pub time_step: f64,
    pub stability_limit: f64,
    /// Whether the scene leaves the time step to be chosen.
    pub chooses_step: bool,
    pub end: Option<f64>,
    /// The time over which intensity is averaged.
    pub average: f64,
    pub bunches: Vec<Bunch>,
    /// The upper end of the electrons' spectrum, if the scene sets one.
    pub spectrum: Option<f64>,
    /// The unit of length, if the scene has an SI scale.
    pub metres: Option<f64>,
}

impl Model {
    pub fn read(settings: &Settings) -> Result<Self> {
        let (grid_table, own) = (settings.table(&grid::SECTION), settings.table(&fdtd::SECTION));
        let grid = Grid::read(grid_table, &grid::BOUNDARY)?;
        let mode = match (grid.axes, own.word(&fdtd::POLARIZATION)?) {
            (3, _) => Mode::Full,
            (_, fdtd::Polarization::Te) => Mode::Te,
            (_, fdtd::Polarization::Tm) => Mode::Tm,
        };
        let thickness = grid_table.number(&grid::LAYER)? as u32;
        let layers = grid.edges.map(|ends| ends.map(|edge| if edge == Boundary::Pml { thickness } else { 0 }));

        let mut initial = Vec::new();
        for (component, param) in Component::all().zip(fdtd::COMPONENTS) {
            let Some((table, formula)) =
                own.table(&fdtd::INITIAL).and_then(|table| Some((table, table.formula(param).ok()?)))
            else {
                continue;
            };
            match (mode.has(component), *formula == Formula::from(0.0)) {
                (_, true) => {}
                (true, _) => initial.push((component, formula.clone())),
                (false, _) => return Err(table.error(param, mode.lacks(component))),
            }
        }

        let tables = settings.list(&object::SECTION);
        let mut objects = Vec::new();
        for table in tables {
            objects.push(Object::read(table, &grid, &objects)?);
        }
        let written = |param: &Param| tables.iter().any(|table| table.is_written(param));
        let features = Features {
            lossy: written(&object::CONDUCTIVITY),
            plasma: written(&object::PLASMA_FREQUENCY),
            magnetic: written(&object::MU) || objects.iter().any(|object| is_wire(object, &grid, mode)),
        };
        let sources = settings
            .list(&source::SECTION)
            .iter()
            .map(|table| Source::read(table, &grid, mode))
            .collect::<Result<Vec<_>>>()?;

        let limit = stability_limit(&grid, stiffest(&objects, &grid, mode));
        let default = (SAFE_FRACTION * limit).min(LARGEST_TURN / ringing_frequency(&objects, &initial, &grid));
        let time_step = choose_time_step(settings, limit, default)?;
        let slowest = sources.iter().map(|source| source.signal.frequency).min_by(f64::total_cmp);
        let average = own
            .number(&fdtd::AVERAGE)
            .unwrap_or(slowest.map_or(2.0 * grid.size.max_element(), |frequency| 3.0 / frequency));
        let tables = settings.list(&electrons::SECTION);
        let by_default = || tables.iter().filter(|table| table.text(&electrons::NAME) == Ok("electrons"));
        if let Some(unnamed) =
            by_default().find(|table| by_default().count() > 1 && !table.is_written(&electrons::NAME))
        {
            return Err(unnamed.error(&electrons::NAME, "missing; with several bunches, each needs a name"));
        }
        let times = settings.table(&time::SECTION);
        let bunches = tables.iter().map(|table| Bunch::read(table, &grid)).collect::<Result<_>>()?;
        let (spectrum, metres) =
            (own.number(&fdtd::SPECTRUM).ok(), settings.table(&scale::SECTION).number(&scale::LENGTH).ok());
        Ok(Self {
            bunches,
            spectrum,
            metres,
            grid,
            mode,
            layers,
            objects,
            sources,
            initial,
            features,
            time_step,
            stability_limit: limit,
            chooses_step: !times.has(&time::STEP),
            end: times.number(&time::END).ok(),
            average,
        })
    }

    pub fn check_layers(&self) -> Result<()> {
        let Some(axis) = (0..3).find(|&axis| self.layers[axis][0] + self.layers[axis][1] >= self.grid.cells[axis])
        else {
            return Ok(());
        };
        let (thickness, axis) = (self.layers[axis][0].max(self.layers[axis][1]), COORDINATES[axis]);
        let cause = format!("the absorbing layers, {thickness} cells each, fill {axis}; add cells or lower grid.layer");
        Err(Error::at("grid.cells", cause))
    }

    /// That of the slowest source, or else of a wave as long as the box.
    pub fn typical_omega(&self) -> f64 {
        let slowest = self.sources.iter().map(|source| source.signal.frequency).min_by(f64::total_cmp);
        TAU * slowest.unwrap_or(self.grid.size.max_element().recip())
    }

    /// In the material at the source's centre.
    pub fn wavenumber_at(&self, source: &Source) -> f64 {
        let omega = TAU * source.signal.frequency;
        omega * self.material_at(source.center).index(omega).re
    }

    /// α of the complex-frequency-shifted PML, in units of c/Δ. It steadies the layer against near fields, but waves
    /// slower than it come back, so it stays well below the slowest that can reach the layer.
    pub fn layer_shift(&self, axis: usize) -> f64 {
        let of_sources = self.sources.iter().map(|source| TAU * source.signal.lowest_frequency());
        let slowest = of_sources.chain(self.initial.first().map(|_| 0.0)).fold(f64::INFINITY, f64::min);
        (slowest.max(self.cutoff()) * self.grid.spacing()[axis] / 8.0).min(0.02)
    }

    /// Below this angular frequency, conducting walls let nothing travel.
    fn cutoff(&self) -> f64 {
        let widths = (0..self.grid.axes)
            .filter(|&axis| self.grid.edges[axis] == [Boundary::Pec; 2])
            .map(|axis| self.grid.size[axis]);
        let is_hollow = widths.clone().count() == 2 || (self.mode == Mode::Tm && widths.clone().count() == 1);
        if is_hollow { PI / widths.fold(0.0, f64::max) } else { 0.0 }
    }

    pub fn object_at(&self, point: DVec3) -> Option<&Object> {
        object_at(self.objects.iter(), point, 1e-6 * self.grid.finest_spacing())
    }

    pub fn material_at(&self, point: DVec3) -> Material {
        self.object_at(point).map_or(Material::VACUUM, |object| object.material(point))
    }

    /// Whether there is nothing in the box but the fields.
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty() && self.sources.is_empty()
    }

    pub fn absorbs(&self) -> bool {
        self.layers != [[0; 2]; 3]
    }

    /// The corners of the box inside the absorbing layers.
    pub fn interior(&self) -> [DVec3; 2] {
        let depth = |end: usize| DVec3::from_array(self.layers.map(|ends| f64::from(ends[end]))) * self.grid.spacing();
        [self.grid.corner() + depth(0), -self.grid.corner() - depth(1)]
    }
}

/// The largest magnitude of a formula within a shape, or in the whole box.
pub fn peak(formula: &Formula, shape: Option<&Shape>, grid: &Grid) -> f64 {
    let layers = [Layer { shape, formulas: vec![formula] }];
    let extremes = Stack::new(grid, &layers, 0.0).extremes(0, 0);
    extremes.map_or(0.0, |[least, most]| least.value.abs().max(most.value.abs()))
}

/// The highest frequency of the plasmas that a starting field lies in, and so sets oscillating.
fn ringing_frequency(objects: &[Object], initial: &[(Component, Formula)], grid: &Grid) -> f64 {
    let is_struck = |object: &&Object| {
        initial.iter().any(|(_, formula)| peak(formula, Some(&object.shape), grid) > 0.01 * peak(formula, None, grid))
    };
    let plasmas = objects.iter().filter(|object| object.stiffest.plasma_frequency > 0.0).filter(is_struck);
    plasmas.map(|object| object.stiffest.plasma_frequency / object.stiffest.epsilon.sqrt()).fold(0.0, f64::max)
}

fn stiffest(objects: &[Object], grid: &Grid, mode: Mode) -> Material {
    let worst = |worst: Material, other: Material| worst.stiffest(other);
    let bulk = objects.iter().map(|object| object.stiffest).fold(Material::VACUUM, worst);
    let wires =
        objects.iter().filter(|object| is_wire(object, grid, mode)).filter_map(|object| object.shape.wire(grid));
    let factors = wires.map(|wire| wire_stiffness(&wire, grid)).fold(Material::VACUUM, worst);
    Material { epsilon: bulk.epsilon * factors.epsilon, mu: bulk.mu * factors.mu, ..bulk }
}

/// The Courant–Friedrichs–Lewy (CFL) condition, with a plasma's own oscillation.
fn stability_limit(grid: &Grid, stiffest: Material) -> f64 {
    let waves: f64 = (0..grid.axes).map(|axis| grid.spacing()[axis].powi(-2)).sum();
    ((waves / stiffest.mu + 0.25 * stiffest.plasma_frequency.powi(2)) / stiffest.epsilon).sqrt().recip()
}
