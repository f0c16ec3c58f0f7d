//! The steady fields of charges, electrodes, currents and magnets: a static scene's solution, and any other's start.
//!
//! At zero frequency the absorbing layer is a stretch of the coordinates by 1 + σ/α, which reaches thousands of cells
//! beyond the box. Solving on that stretched grid gives open space, and a field that time stepping leaves as it is.

mod boost;
mod currents;
mod electric;
mod electrodes;
mod geometry;
mod magnetic;

use glam::DVec3;

use super::currents::Drive;
use super::tiled::Matter;
use super::{Component, Model};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::text::significant;
pub use boost::{lead_in, outruns_light};
use currents::Currents;
pub use electrodes::Electrodes;
pub use geometry::Geometry;

/// One pass of the Poisson solver gives this on any grid that fits an adapter.
const ONE_PASS: f64 = 1e-2;

pub struct SteadyField {
    pub geometry: Geometry,
    /// In the order of [`Component::index`], each on the lattice of the nodes; empty where it is zero throughout.
    pub components: [Vec<f32>; 6],
    /// What the charges' motion has added to those. The absorbing layer cannot be at rest in that part.
    pub of_motion: [Vec<f32>; 6],
    /// Empty if there is no electric field.
    pub potential: Vec<f32>,
    /// The electric and the magnetic. What lies beyond the box counts too, where that is finite.
    pub energies: [f64; 2],
}

impl SteadyField {
    /// The charges are where their first velocities would have had them `lead` before the start.
    pub fn solve(gpu: &Gpu, matter: &Matter<'_>, electrodes: &Electrodes, lead: f64) -> Result<Self> {
        let model = matter.model;
        let geometry = Geometry::new(model);
        let mut field = Self {
            geometry,
            components: Default::default(),
            of_motion: Default::default(),
            potential: Vec::new(),
            energies: [0.0; 2],
        };
        let mut moving = None;
        if model.is_electrostatic() {
            let places = model.charges.iter().map(|own| Ok(own.place(0.0)? - lead * own.velocity(0.0)?));
            let places = places.collect::<Result<Vec<DVec3>>>()?;
            moving = boost::Potentials::solve(gpu, model, &field.geometry, &places)?;
            electric::solve(gpu, matter, electrodes, &places, moving.as_ref(), &mut field)?;
        }
        if model.is_magnetostatic() {
            magnetic::solve(gpu, matter, &mut field)?;
        }
        moving.into_iter().for_each(|potentials| potentials.add_to(matter, electrodes, &mut field));
        if model.is_static && model.absorbs() {
            field.unstretch(model);
        }
        Ok(field)
    }

    /// Gives each node of the absorbing layers the value at the place where it is drawn, so that the whole box is true.
    fn unstretch(&mut self, model: &Model) {
        let lattices = Component::all().map(|component| component.staggered()).chain([[false; 3]]);
        for (values, staggered) in self.components.iter_mut().chain([&mut self.potential]).zip(lattices) {
            if !values.is_empty() {
                *values = self.geometry.resampled(model, values, staggered);
            }
        }
    }

    fn add(&mut self, component: Component, values: Vec<f32>) {
        match &mut self.components[component.index()] {
            own if own.is_empty() => *own = values,
            own => own.iter_mut().zip(values).for_each(|(sum, value)| *sum += value),
        }
    }
}

/// What must be fed to a stepped field at every step to keep it steady.
pub fn drives(model: &Model) -> Result<Vec<Drive>> {
    let geometry = Geometry::new(model);
    Ok(Currents::new(model, &geometry)?
        .drives(model, &geometry)
        .into_iter()
        .chain(electric::wall_drives(model, &geometry))
        .collect())
}

/// Refuses what has no steady field, as far as can be told without putting it on the grid.
pub fn check(model: &Model) -> Result<()> {
    let grid = &model.grid;
    let net: f64 = model.charges.iter().map(|charge| charge.amount).sum();
    let all: f64 = model.charges.iter().map(|charge| charge.amount.abs()).sum();
    if grid.periodic_axes().all() && !model.has_voltages() && net.abs() > 1e-9 * all {
        let cause = format!(
            "the net charge is {}, and in a periodic box its flux has nowhere to go; \
             add the opposite charge or a conductor at a voltage, or open an edge",
            significant(net, 4)
        );
        return Err(Error::at("charge", cause));
    }
    if let Some(object) = model.objects.iter().find(|own| model.is_electrostatic() && own.couples_components()) {
        return Err(Error::at(&object.path, "is a crystal or is nonlinear, and cannot go with charges or voltages"));
    }
    let is_open = |axis: usize| model.layers[axis].iter().all(|cells| *cells > 0);
    let fits = |axis: usize| is_open(axis) || grid.is_periodic(axis) && model.applied_e[axis] == 0.0;
    if model.applied_e != DVec3::ZERO && !(0..grid.axes).all(fits) {
        return Err(Error::at(
            "fdtd.applied.e",
            "needs absorbing edges along it, and absorbing or periodic ones across it",
        ));
    }
    model.objects.iter().try_for_each(|object| currents::check(object, grid))
}
