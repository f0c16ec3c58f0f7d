//! The wavenumbers that the state gains from the potential, found by following classical particles.

use glam::DVec3;
use rayon::prelude::*;

use super::cloud::{Cloud, psi};
use crate::formula::Interval;
use crate::physics::quadrature::quantile;
use crate::solvers::nlse::formula::min_max;
use crate::solvers::nlse::model::Model;

/// A particle makes so many hops, each of this share of the box.
const HOPS: usize = 128;
const HOP_SHARE: f64 = 1.0 / 64.0;
/// How far ahead a moving potential is looked at, in a scene with no end.
pub const DEFAULT_HORIZON: f64 = 10.0;

#[derive(Default)]
pub struct Fall {
    /// What half of the norm reaches before the scene ends.
    pub by_the_end: DVec3,
    /// What any of it reaches.
    pub at_most: DVec3,
}

/// In the potential of t = 0, with the repulsion of the first state, which holds up a cloud that is at rest in a trap.
pub fn fall(model: &Model, cloud: &Cloud) -> Fall {
    if model.potential.formula.constant().is_some() && model.s >= 0.0 {
        return Fall::default();
    }
    let falls: Vec<Fall> = cloud.particles.par_iter().map(|&start| follow(model, start)).collect();
    let median = |axis: usize| quantile(falls.iter().map(|fall| [fall.by_the_end[axis], 1.0]).collect(), 0.5);
    Fall {
        by_the_end: DVec3::from_array([0, 1, 2].map(median)),
        at_most: falls.iter().fold(DVec3::ZERO, |most, fall| most.max(fall.at_most)),
    }
}

/// The force steers the particle, and conservation of energy sets its speed, so a steep wall cannot fling it.
fn follow(model: &Model, mut point: DVec3) -> Fall {
    let a = model.a;
    let level = |point: DVec3| {
        let repulsion = if model.s < 0.0 { -model.s * psi(model, point).norm_sqr() } else { 0.0 };
        model.potential.formula.at(point, 0.0).re + repulsion
    };
    let gradient =
        |of: &dyn Fn(DVec3) -> f64, step: f64| model.grid.per_axis(|axis| of(step * DVec3::AXES[axis]) / step);
    let hop = HOP_SHARE * (-2.0 * model.grid.corner()).max_element();
    let [low, high] = model.interior();
    let start = psi(model, point);
    let mut wave = gradient(&|shift| (psi(model, point + shift) * start.conj()).arg(), 1e-7 * hop);
    let mut here = level(point);
    let energy = here + a * wave.length_squared();
    let mut time = 0.0;
    let mut fall = Fall::default();
    for _ in 0..HOPS {
        let force = gradient(&|shift| here - level(point + shift), 1e-3 * hop);
        let interval = hop / (2.0 * a * wave.length()).max((a * force.length() * hop).sqrt());
        let next = point + 2.0 * a * interval * (wave + 0.5 * interval * force);
        if !next.is_finite() || next.cmplt(low).any() || next.cmpgt(high).any() {
            break;
        }
        time += interval;
        let there = level(next);
        if there > energy {
            wave = -wave;
            continue;
        }
        let after = (wave + interval * force).normalize_or_zero() * ((energy - there) / a).sqrt();
        // A well that it crosses in one hop is too narrow to hold a wave.
        let held = wave.abs().min(after.abs());
        fall.at_most = fall.at_most.max(held);
        if model.end.is_none_or(|end| time <= end) {
            fall.by_the_end = fall.at_most;
        }
        point = next;
        wave = after;
        here = there;
    }
    fall
}

/// From how much more a moving potential changes under one part of the state than under another.
pub fn kicked(model: &Model, cloud: &Cloud) -> DVec3 {
    if !model.potential_moves() || cloud.particles.is_empty() {
        return DVec3::ZERO;
    }
    let times = Interval::new(0.0, model.end.unwrap_or(DEFAULT_HORIZON));
    let change = |point: &DVec3| {
        let [x, y, z] = point.to_array().map(Interval::point);
        model.potential.formula.bounds([x, y, z, times]).re.width()
    };
    let [least, most] = min_max(cloud.particles.iter().map(change).filter(|change| change.is_finite()));
    model.potential.used_axes(&model.grid) * ((most - least).max(0.0) / model.a).sqrt()
}
