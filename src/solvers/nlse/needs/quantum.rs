//! The wavenumbers of the eigenstates that are asked for, and of the orbits in a magnetic field.

use std::f64::consts::PI;

use glam::DVec3;

use crate::physics::bisection::bisect;
use crate::physics::quadrature::{Sample, quantile};
use crate::solvers::nlse::eigen::limits::states_within;
use crate::solvers::nlse::model::Model;

/// Walls are taken to leave the states this share of the box's width.
const WITHIN_WALLS: f64 = 0.7;
/// The deepest part of the potential that is left out, by volume, since a state hardly feels a narrow spike.
const SPIKE: f64 = 0.05;
/// A Coulomb centre's cusp counts as a wave of so many times its κ.
const CUSP: f64 = 1.5;

/// A very tall wall counts as a wave of no more radians than this across a line, a plane and a space.
const FINEST_WAVES: [f64; 3] = [800.0, 160.0, 40.0];

/// That of the highest of so many levels, by Weyl's law. `potential` holds samples of the potential.
pub fn of_levels(model: &Model, potential: &[Sample], count: usize) -> DVec3 {
    let wavenumber = |energy: f64, height: f64| ((energy - height) / model.a).max(0.0).sqrt();
    let states = |energy: f64| -> f64 {
        potential.iter().map(|own| own.volume * states_within(wavenumber(energy, own.value.re), model.grid.axes)).sum()
    };
    let floor = potential.iter().map(|own| own.value.re).fold(f64::INFINITY, f64::min);
    // Two more, for what the walls and the zero-point energy add.
    let exponent = bisect([-60.0, 60.0], 24, |exponent| states(floor + exponent.exp()) < count as f64 + 2.0)[1];
    let allowed = potential.iter().map(|own| [wavenumber(floor + exponent.exp(), own.value.re), own.volume]);
    let highest = quantile(allowed.filter(|[own, _]| *own > 0.0).collect(), SPIKE);
    let highest = if model.walls.has_shapes() { highest / WITHIN_WALLS } else { highest };
    model.grid.per_axis(|axis| highest.max(PI / model.grid.size[axis]))
}

/// That of the decay into a sharp wall, whose place the cells keep only if they resolve it. `height` is the tallest's.
pub fn of_steps(model: &Model, height: f64) -> DVec3 {
    let decay = (height / model.a).sqrt();
    model.grid.per_axis(|axis| decay.min(FINEST_WAVES[model.grid.axes - 1] / model.grid.size[axis]))
}

pub fn of_centers(model: &Model) -> DVec3 {
    model.grid.per_axis(|_| model.walls.centers.iter().map(|center| CUSP * center.decay()).fold(0.0, f64::max))
}

/// That of the second Landau level, in the field round each of these places.
pub fn of_orbits(model: &Model, places: impl Iterator<Item = DVec3>) -> DVec3 {
    let fields = places.map(|place| model.gauge.field(place).length()).filter(|field| field.is_finite());
    let typical = quantile(fields.map(|field| [field, 1.0]).collect(), SPIKE);
    model.grid.per_axis(|_| (3.0 * typical).sqrt())
}
