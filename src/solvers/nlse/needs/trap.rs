//! How tightly the potential holds its ground state.

use glam::DVec3;

use crate::physics::quadrature::Sample;
use crate::solvers::nlse::model::Model;

/// Distances from the bottom of the trap grow by this factor, from this share of the box.
const GROWTH: f64 = 1.15;
const NEAREST: f64 = 1e-7;

/// Along each axis, 1.4/δ for the least distance δ within which the potential's mean depth pays for the kinetic energy
/// a/δ², and for the repulsion. That is about the oscillator's length in a trap, and the decay length round a thin well.
pub fn wavenumber(model: &Model, potential: &[Sample], peak_density: f64) -> DVec3 {
    let Some(bottom) = potential.iter().min_by(|a, b| a.value.re.total_cmp(&b.value.re)) else { return DVec3::ZERO };
    let repulsion = (-model.s * peak_density).max(0.0);
    // The mean is that over a ball, in as many dimensions as the potential varies in.
    let dimensions = model.potential.used_axes(&model.grid).element_sum().max(1.0);
    let volume = |radius: f64| radius.powf(dimensions);
    model.grid.per_axis(|axis| {
        let level = |distance: f64| model.potential.formula.at(bottom.point + distance * DVec3::AXES[axis], 0.0).re;
        let mut distance = NEAREST * model.grid.size[axis];
        let mut integral = bottom.value.re * volume(distance);
        while distance < 0.5 * model.grid.size[axis] {
            let further = GROWTH * distance;
            let sides = [level(-further), level(further)];
            integral += 0.5 * (sides[0] + sides[1]) * (volume(further) - volume(distance));
            distance = further;
            if sides[0].min(sides[1]) - integral / volume(distance) > model.a / distance.powi(2) + repulsion {
                return 1.4 / distance;
            }
        }
        0.0
    })
}
