//! What a scene says of the fields: the grid and its edges, the objects, the sources and the starting values.

use std::f64::consts::TAU;

use glam::{DVec3, UVec3};

use super::conductors::{is_wire, wire_stiffness};
use super::keys::{LAYER, laser, object, source};
use super::laser::Laser;
use super::material::{Material, Object, object_at};
use super::source::Source;
use super::yee::{Component, Mode};
use crate::error::{Error, Result};
use crate::formula::{COORDINATES, Formula};
use crate::physics::profile::Profile;
use crate::scene::{Boundary, Grid, Param, Settings};

/// Which kinds of material the scene has. They follow the keys that are written, not their values,
/// so that moving a slider never compiles a shader.
#[derive(Clone, Copy, PartialEq)]
pub struct Features {
    pub lossy: bool,
    pub plasma: bool,
    pub magnetic: bool,
}

#[derive(Clone)]
pub struct Model {
    pub grid: Grid,
    pub mode: Mode,
    /// The cells of PML at the low and high end of each axis.
    pub layers: [[u32; 2]; 3],
    pub objects: Vec<Object>,
    pub sources: Vec<Source>,
    pub lasers: Vec<Laser>,
    /// In the order of [`Component::index`].
    pub initial: [Option<Profile>; 6],
    /// A uniform field that particles feel, and a uniform current. Neither is stepped.
    pub background_b: DVec3,
    pub background_current: DVec3,
    pub features: Features,
    pub time_step: f64,
}

impl Model {
    /// Reads whichever of the sections in [`super::keys`] the solver offers. The time step is left for it to choose.
    pub fn read(settings: &Settings, grid: &Grid, mode: Mode, initial: [Option<Profile>; 6]) -> Result<Self> {
        let thickness = settings.grid().number(&LAYER).unwrap_or(0.0) as u32;
        let tables = settings.list(&object::SECTION);
        let mut objects = Vec::new();
        for table in tables {
            objects.push(Object::read(table, grid, &objects)?);
        }
        let written = |param: &Param| tables.iter().any(|table| table.is_written(param));
        let sources = settings.list(&source::SECTION).iter().map(|table| Source::read(table, grid, mode));
        let lasers = settings.list(&laser::SECTION).iter().map(|table| Laser::read(table, grid));
        Ok(Self {
            layers: grid.edges.map(|ends| ends.map(|edge| if edge == Boundary::Pml { thickness } else { 0 })),
            features: Features {
                lossy: written(&object::CONDUCTIVITY),
                plasma: written(&object::PLASMA_FREQUENCY),
                magnetic: written(&object::MU) || objects.iter().any(|object| is_wire(object, grid, mode)),
            },
            sources: sources.collect::<Result<_>>()?,
            lasers: lasers.collect::<Result<_>>()?,
            background_b: DVec3::ZERO,
            background_current: DVec3::ZERO,
            time_step: 0.0,
            objects,
            initial,
            mode,
            grid: grid.clone(),
        })
    }

    /// The CFL limit of its stiffest matter, amid particles of this `plasma_frequency`.
    pub fn stability_limit(&self, plasma_frequency: f64) -> f64 {
        let bulk = self.objects.iter().map(|object| object.stiffest).fold(Material::VACUUM, Material::stiffest);
        let wires = self.objects.iter().filter(|object| is_wire(object, &self.grid, self.mode));
        let factors = wires.filter_map(|object| Some(wire_stiffness(&object.shape.wire(&self.grid)?, &self.grid)));
        let factors = factors.fold(Material::VACUUM, Material::stiffest);
        let plasma_frequency = bulk.plasma_frequency.hypot(plasma_frequency);
        Material { epsilon: bulk.epsilon * factors.epsilon, mu: bulk.mu * factors.mu, plasma_frequency, ..bulk }
            .cfl_limit(&self.grid)
    }

    pub fn initial_formulas(&self) -> impl Iterator<Item = (Component, &Formula)> {
        Component::all().filter_map(|component| Some((component, &self.initial[component.index()].as_ref()?.formula)))
    }

    pub fn source_frequencies(&self) -> impl Iterator<Item = f64> {
        self.sources.iter().map(|source| source.signal.frequency)
    }

    pub fn check_layers(&self) -> Result<()> {
        let Some(axis) = (0..3).find(|&axis| self.layers[axis][0] + self.layers[axis][1] >= self.grid.cells[axis])
        else {
            return Ok(());
        };
        let thickness = self.layers[axis][0].max(self.layers[axis][1]);
        let axis = COORDINATES[axis];
        let cause = format!("the absorbing layers, {thickness} cells each, fill {axis}; add cells or lower grid.layer");
        Err(Error::at("grid.cells", cause))
    }

    /// That of the slowest source, or else of a wave as long as the box.
    pub fn typical_omega(&self) -> f64 {
        TAU * self.source_frequencies().min_by(f64::total_cmp).unwrap_or(self.grid.size.max_element().recip())
    }

    /// In the material at the source's centre.
    pub fn wavenumber_at(&self, source: &Source) -> f64 {
        let omega = TAU * source.signal.frequency;
        omega * self.material_at(source.center).index(omega).re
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

    /// The nodes on the inner faces of the absorbing layers, or on the walls.
    pub fn interior_nodes(&self) -> [UVec3; 2] {
        let depth = |end: usize| UVec3::from(self.layers.map(|ends| ends[end]));
        [depth(0), self.grid.cells - depth(1)]
    }

    /// The corners of the box inside the absorbing layers.
    pub fn interior(&self) -> [DVec3; 2] {
        let depth = |end: usize| DVec3::from_array(self.layers.map(|ends| f64::from(ends[end]))) * self.grid.spacing();
        [self.grid.corner() + depth(0), -self.grid.corner() - depth(1)]
    }
}
