//! What a scene says of the fields: the grid and its edges, the objects, the sources and the starting values.

use std::f64::consts::TAU;

use glam::DVec3;
use itertools::Itertools;
use num_complex::Complex64;

use super::charge::Charge;
use super::conductors::{is_wire, wire_stiffness};
use super::enclosure::{Enclosure, Strata};
use super::keys::{LAYER, charge, laser, object, source};
use super::laser::Laser;
use super::material::{Material, Mixture};
use super::object::{Lighting, Object, object_at};
use super::pole::{MOST_POLES, Oscillator, Pole};
use super::signal::Signal;
use super::source::{Kind, Source, Wave};
use super::spectrum::{self, Emission};
use super::yee::{Component, Mode};
use crate::error::{Error, Result};
use crate::formula::Formula;
use crate::physics::bisection::bisect;
use crate::physics::profile::Profile;
use crate::physics::raster::{Layer, Stack};
use crate::physics::wavenumber::wavenumber;
use crate::scene::{Boundary, Cuboid, Grid, Param, Settings};
use crate::units::Dimension;

/// Which kinds of material the scene has. They follow the keys that are written, not their values,
/// so that moving a slider never compiles a shader.
#[derive(Clone, Copy, PartialEq)]
pub struct Features {
    pub lossy: bool,
    pub plasma: bool,
    pub magnetic: bool,
    pub magnetized: bool,
    pub crystal: bool,
    /// Whether a crystal has a conductivity of its own along its axis.
    pub dichroic: bool,
    pub nonlinear: bool,
    pub plane_waves: bool,
}

impl Features {
    /// Whether some component of E depends on the others.
    pub fn is_coupled(self) -> bool {
        self.crystal || self.nonlinear
    }
}

#[derive(Clone)]
pub struct Model {
    pub grid: Grid,
    pub mode: Mode,
    /// The cells of PML at the low and high end of each axis.
    pub layers: [[u32; 2]; 3],
    pub objects: Vec<Object>,
    /// Those of all the objects' poles.
    pub oscillators: Vec<Oscillator>,
    /// If set, all matter is as it is on this axis at this node.
    pub extrusion: Option<(usize, i32)>,
    pub sources: Vec<Source>,
    /// The time after which the beats of white or incoherent light repeat.
    pub beat: Option<f64>,
    pub is_white: bool,
    pub enclosures: Vec<Enclosure>,
    /// The highest angular frequency of a source or a starting field. It is found only if there are poles.
    pub highest_omega: f64,
    pub lasers: Vec<Laser>,
    pub charges: Vec<Charge>,
    /// Uniform fields whose sources lie far away. Matter bends them, as it does any other.
    pub applied_e: DVec3,
    pub applied_b: DVec3,
    /// Whether the scene writes each of those, even as zero.
    pub is_applied: [bool; 2],
    /// Whether only its steady field is wanted.
    pub is_static: bool,
    /// Whether particles act on it, whose charge may stay anywhere.
    pub has_particles: bool,
    /// In the order of [`Component::index`].
    pub initial: [Option<Profile>; 6],
    /// A uniform field that particles feel, and a uniform current. Neither is stepped.
    pub background_b: DVec3,
    pub background_current: DVec3,
    pub features: Features,
    pub time_step: f64,
}

fn oscillators(objects: &[Object]) -> Result<Vec<Oscillator>> {
    let mut found = Vec::new();
    for object in objects {
        for pole in &object.poles {
            found.extend((!found.contains(&pole.oscillator)).then_some(pole.oscillator));
            if found.len() > MOST_POLES {
                let cause = format!("a scene holds at most {MOST_POLES} poles of different frequency or damping");
                return Err(Error::at(format!("{}.poles", object.path), cause));
            }
        }
    }
    Ok(found)
}

impl Model {
    /// Reads whichever of the sections in [`super::keys`] the solver offers. The time step and any enclosures are left for it to choose.
    pub fn read(settings: &Settings, grid: &Grid, mode: Mode, initial: [Option<Profile>; 6]) -> Result<Self> {
        let thickness = settings.grid().number(&LAYER).unwrap_or(0.0) as u32;
        let metres = settings.units().size_of(Dimension::LENGTH);
        let Emission { sources, beat, is_white } = spectrum::read(settings.list(&source::SECTION), grid, mode, metres)?;
        let omegas = sources.iter().map(|source| TAU * source.signal.frequency).minmax().into_option();
        let lighting = Lighting { metres, omega: omegas.map(|(least, most)| least.midpoint(most)) };
        let tables = settings.list(&object::SECTION);
        let mut objects = Vec::new();
        for table in tables {
            let object = Object::read(table, grid, &objects, lighting)?;
            if mode != Mode::Full && object.crystal.is_some_and(|crystal| crystal.mixes_polarizations()) {
                let cause = "its axis slants out of the plane, which needs fdtd.polarization = \"both\"";
                return Err(table.error(&object::CRYSTAL, cause));
            }
            objects.push(object);
        }
        let written = |param: &Param| tables.iter().any(|table| table.is_written(param));
        let dichroic = objects.iter().any(|object| object.crystal.is_some_and(|own| own.conductivity.is_some()));
        let magnetized = objects.iter().any(|object| object.magnetization.is_some());
        let charges = settings.list(&charge::SECTION).iter().map(|table| Charge::read(table, grid));
        let lasers = settings.list(&laser::SECTION).iter().map(|table| Laser::read(table, grid));
        let mut model = Self {
            layers: grid.edges.map(|ends| ends.map(|edge| if edge == Boundary::Pml { thickness } else { 0 })),
            features: Features {
                lossy: written(&object::CONDUCTIVITY) || dichroic,
                plasma: written(&object::PLASMA_FREQUENCY),
                magnetized,
                magnetic: magnetized
                    || written(&object::MU)
                    || objects.iter().any(|object| is_wire(object, grid, mode)),
                crystal: objects.iter().any(|object| object.crystal.is_some()),
                nonlinear: written(&object::KERR) || written(&object::CHI2),
                plane_waves: sources.iter().any(Source::is_plane_wave),
                dichroic,
            },
            oscillators: oscillators(&objects)?,
            extrusion: None,
            enclosures: Vec::new(),
            highest_omega: omegas.map_or(0.0, |(_, most)| most),
            lasers: lasers.collect::<Result<_>>()?,
            charges: charges.collect::<Result<_>>()?,
            applied_e: DVec3::ZERO,
            applied_b: DVec3::ZERO,
            is_applied: [false; 2],
            is_static: false,
            has_particles: false,
            background_b: DVec3::ZERO,
            background_current: DVec3::ZERO,
            time_step: 0.0,
            sources,
            beat,
            is_white,
            objects,
            initial,
            mode,
            grid: grid.clone(),
        };
        let starting = model.initial_formulas().filter(|_| !model.oscillators.is_empty());
        model.highest_omega =
            starting.map(|(_, field)| wavenumber(field, grid).length()).fold(model.highest_omega, f64::max);
        Ok(model)
    }

    /// The normal of the sheet from which a source launches its `wave`.
    pub fn sheet_normal(&self, source: &Source, wave: &Wave) -> DVec3 {
        let strata = self.enclosure_of(source).and_then(|own| own.strata.as_ref());
        strata.map_or_else(|| wave.sheet_normal(&self.grid), Strata::normal)
    }

    /// The first that carries a wave of this `[[source]]`.
    pub fn enclosure_of(&self, source: &Source) -> Option<&Enclosure> {
        self.enclosures.iter().find(|own| self.sources[own.sources.start].path == source.path)
    }

    /// The same sources with nothing in their way. The guide or the medium in which they lie goes on for ever.
    pub fn emptied(&self) -> Self {
        let guided = self.sources.iter().find_map(|source| match &source.kind {
            Kind::Wave(wave) => wave.guide.as_ref().map(|guide| (guide.axis, source.center)),
            Kind::Current { .. } => None,
        });
        if let Some((axis, center)) = guided {
            let section = ((center - self.grid.corner()) / self.grid.spacing())[axis].round() as i32;
            return Self { extrusion: Some((axis, section)), ..self.clone() };
        }
        let medium = self.sources.first().and_then(|source| {
            let object = self.object_at(source.center).filter(|own| !own.conductor)?;
            Some(object.everywhere(source.center, &self.grid))
        });
        let objects: Vec<_> = medium.into_iter().collect();
        let is_filled = !objects.is_empty();
        let bare = Features {
            lossy: false,
            plasma: false,
            magnetic: false,
            magnetized: false,
            crystal: false,
            dichroic: false,
            nonlinear: false,
            ..self.features
        };
        Self {
            features: if is_filled { self.features } else { bare },
            oscillators: if is_filled { self.oscillators.clone() } else { Vec::new() },
            objects,
            ..self.clone()
        }
    }

    /// The CFL limit of its stiffest matter, amid particles of this `plasma_frequency`.
    pub fn stability_limit(&self, plasma_frequency: f64) -> f64 {
        let bulk = self.objects.iter().map(|object| object.stiffest).fold(Material::VACUUM, Material::stiffest);
        let wires = self.objects.iter().filter(|object| is_wire(object, &self.grid, self.mode));
        let factors = wires.filter_map(|object| Some(wire_stiffness(&object.shape.wire(&self.grid)?, &self.grid)));
        let factors = factors.fold(Material::VACUUM, Material::stiffest);
        let plasma_frequency = bulk.plasma_frequency.hypot(plasma_frequency);
        let crystals = || {
            let each = self.objects.iter().filter_map(|object| Some((object.crystal?, object)));
            each.flat_map(|(crystal, object)| {
                [object.stiffest, object.material(object.densest_at[0])].map(|own| (crystal, own))
            })
        };
        let stiffening = crystals().map(|(crystal, across)| crystal.stiffening(&across)).fold(1.0, f64::max);
        let limit_for = |time_step: f64| {
            let softest = self.objects.iter().map(|object| object.softest_epsilon(time_step)).fold(1.0, f64::min);
            let epsilon = softest.max(0.0) * factors.epsilon / stiffening;
            Material { epsilon, mu: bulk.mu * factors.mu, plasma_frequency, ..bulk }.cfl_limit(&self.grid)
        };
        // Poles stiffen as the step grows.
        let halvings = if self.oscillators.is_empty() { 0 } else { 100 };
        let [_, limit] = bisect([0.0, limit_for(0.0)], halvings, |time_step| time_step < limit_for(time_step));
        crystals().map(|(crystal, across)| crystal.longest_step(&across)).fold(limit, f64::min)
    }

    /// The place of a pole's oscillator among the model's.
    pub fn slot_of(&self, pole: &Pole) -> usize {
        self.oscillators.iter().position(|own| *own == pole.oscillator).unwrap_or_default()
    }

    /// Whether it is so much faster than the light that it only adds to ε, as the ultraviolet poles of glass do.
    pub fn follows_light(&self, oscillator: &Oscillator) -> bool {
        oscillator.resonance > 2.0 * self.highest_omega.max(oscillator.damping)
    }

    pub fn index_of(&self, mixture: &Mixture, omega: f64) -> Complex64 {
        let poles =
            self.oscillators.iter().zip(&mixture.weights).map(|(&oscillator, &weight)| Pole { oscillator, weight });
        mixture.material.index(omega, poles.map(|pole| pole.susceptibility(omega)).sum())
    }

    /// The complex refractive index that a source's wave meets where it sets out.
    pub fn index_at(&self, source: &Source, omega: f64) -> Complex64 {
        self.object_at(source.center)
            .map_or(Complex64::ONE, |object| object.index(source.center, omega, source.polarization))
    }

    /// Whether all the faces of a box lie in the one medium that is at `point`, with a cell to spare.
    pub fn is_clear_round(&self, region: Cuboid, point: DVec3) -> bool {
        let grid = &self.grid;
        let layers: Vec<_> = self.objects.iter().map(|object| Layer::plain(&object.outline)).collect();
        let stack = Stack::new(grid, &layers, 0.0);
        let medium = self.objects.iter().rposition(|object| object.outline.distance(point) < 0.0);
        let faces = (0..grid.axes).filter(|&axis| !grid.fills_period(region, axis)).cartesian_product([-1.0, 1.0]);
        faces.into_iter().all(|(axis, side)| {
            let mut face = Cuboid { half: region.half.min(grid.cuboid().half), ..region };
            face.center[axis] += side * region.half[axis];
            face.half[axis] = grid.spacing()[axis];
            stack.holds_only(face, medium)
        })
    }

    pub fn initial_formulas(&self) -> impl Iterator<Item = (Component, &Formula)> {
        Component::all().filter_map(|component| Some((component, &self.initial[component.index()].as_ref()?.formula)))
    }

    /// Those of the sources and the lasers.
    pub fn signals(&self) -> impl Iterator<Item = &Signal> {
        self.sources.iter().map(|source| &source.signal).chain(self.lasers.iter().map(|laser| &laser.signal))
    }

    pub fn source_frequencies(&self) -> impl Iterator<Item = f64> {
        self.sources.iter().map(|source| source.signal.frequency)
    }

    /// That of the slowest source, or else of a wave as long as the box.
    pub fn typical_omega(&self) -> f64 {
        TAU * self.source_frequencies().min_by(f64::total_cmp).unwrap_or(self.grid.size.max_element().recip())
    }

    /// In the material at the source's centre.
    pub fn wavenumber_at(&self, source: &Source) -> f64 {
        let omega = TAU * source.signal.frequency;
        omega * self.index_at(source, omega).re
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

    pub fn has_voltages(&self) -> bool {
        self.objects.iter().any(|object| object.voltage.is_some())
    }

    pub fn has_currents(&self) -> bool {
        self.objects.iter().any(|object| object.current.is_some())
    }

    /// Whether a constant signal drives it: that of the currents, or that which keeps up an applied E at the walls.
    pub fn has_steady_drive(&self) -> bool {
        self.has_currents() || self.is_applied[0]
    }

    pub fn is_electrostatic(&self) -> bool {
        !self.charges.is_empty() || self.has_voltages() || self.is_applied[0]
    }

    pub fn is_magnetostatic(&self) -> bool {
        self.features.magnetized || self.has_currents() || self.is_applied[1]
    }

    /// Of the coils and the magnets; or the origin.
    pub fn middle_of_magnets(&self) -> DVec3 {
        let places = self.objects.iter().filter(|own| own.current.is_some() || own.magnetization.is_some());
        places.clone().map(|own| own.shape.center).sum::<DVec3>() / places.count().max(1) as f64
    }

    pub fn has_steady_field(&self) -> bool {
        self.is_static || self.is_electrostatic() || self.is_magnetostatic()
    }

    /// How many signals drive each step: see [`super::Timing::signals`].
    pub fn signal_count(&self) -> usize {
        self.sources.len() + self.enclosures.len() + usize::from(self.has_steady_drive())
    }
}
