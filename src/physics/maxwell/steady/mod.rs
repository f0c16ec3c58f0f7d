//! The steady fields of charges, electrodes, currents and magnets: a static scene's solution, and any other's start.
//!
//! At zero frequency the absorbing layer is a stretch of the coordinates by 1 + σ/α, which reaches thousands of cells
//! beyond the box. Solving on that stretched grid gives open space, and a field that time stepping leaves as it is.

mod addition;
mod boost;
mod electric;
mod electrodes;
mod field;
mod magnetic;

use glam::DVec3;

use super::tiled::Matter;
use super::{Geometry, Model, steady_currents};
use crate::error::{Error, Result};
use crate::gpu::{Gpu, Shader};
use crate::physics::poisson;
use crate::text::significant;
pub use addition::Addition;
pub use boost::{lead_in, outruns_light};
pub use electrodes::{Conductor, Electrodes, join};
pub use field::SteadyField;
pub use steady_currents::check as check_current;

pub fn shaders(model: &Model) -> Vec<Shader> {
    poisson::shaders().into_iter().chain([addition::shader()]).filter(|_| model.has_steady_field()).collect()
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
    model.objects.iter().try_for_each(|object| steady_currents::check(object, grid))
}
