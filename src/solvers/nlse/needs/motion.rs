//! The wavenumbers that a moving potential asks for.

use glam::DVec3;
use itertools::{Itertools, iproduct};

use super::cloud::Cloud;
use super::trajectories::DEFAULT_HORIZON;
use crate::error::Result;
use crate::formula::{Formula, Interval};
use crate::physics::sampling::even_point;
use crate::scene::Settings;
use crate::solvers::nlse::formula::min_max;
use crate::solvers::nlse::model::Model;
use crate::solvers::nlse::schema::obstacle;

/// The run is looked at in so many stretches, and the box at so many points.
const STRETCHES: u32 = 64;
const POINTS: u32 = 96;
/// An edge that passes different points in so many stretches is moving, and not being switched on and off.
const PASSAGES: usize = 3;

fn stretches(model: &Model) -> impl Iterator<Item = Interval> + Clone {
    let length = model.end.unwrap_or(DEFAULT_HORIZON) / f64::from(STRETCHES);
    (0..STRETCHES).map(move |number| Interval::new(f64::from(number) * length, f64::from(number + 1) * length))
}

/// What bounces off a barrier of this `height` takes twice its speed, unless the barrier is too low to turn it.
fn after_bounce(model: &Model, speed: f64, height: f64) -> f64 {
    (speed / model.a).min(2.0 * (height / model.a).sqrt())
}

/// From the fastest `[[obstacle]]`.
pub fn of_obstacles(settings: &Settings, model: &Model) -> Result<DVec3> {
    let mut wavenumber: f64 = 0.0;
    for table in settings.list(&obstacle::SECTION) {
        let center = table.formulas(&obstacle::CENTER)?;
        let height = table.formula(&obstacle::HEIGHT)?;
        for span in stretches(model) {
            let time = span.low.midpoint(span.high);
            let nudge = 1e-6 * span.width();
            let rate = |own: &Formula| (own.at(DVec3::ZERO, time + nudge) - own.at(DVec3::ZERO, time)).re / nudge;
            let speed = center.iter().map(|own| rate(own).powi(2)).sum::<f64>().sqrt();
            wavenumber = wavenumber.max(after_bounce(model, speed, height.at(DVec3::ZERO, time).norm()));
        }
    }
    Ok(model.grid.per_axis(|_| wavenumber))
}

/// From whatever sweeps over the first state. Its speed is that which best fits ∂V/∂t = −v·∇V, as in optical flow.
pub fn of_sweep(model: &Model, cloud: &Cloud) -> DVec3 {
    if !model.potential_moves() {
        return DVec3::ZERO;
    }
    let formula = &model.potential.formula;
    let change = |point: DVec3, time: f64| (formula.at(point, time) - formula.at(point, 0.0)).re;
    let step = 1e-6 * model.grid.size.max_element();
    let [mut products, mut squares, mut height] = [0.0_f64; 3];
    for span in stretches(model) {
        let time = span.low.midpoint(span.high);
        let nudge = 1e-6 * span.width();
        let [least, most] = min_max(cloud.particles.iter().map(|point| change(*point, time)));
        height = height.max(most - least);
        for &point in &cloud.particles {
            let here = change(point, time);
            let slope =
                model.grid.per_axis(|axis| change(point + step * DVec3::AXES[axis], time) - here).length() / step;
            products += slope * (change(point, time + nudge) - here).abs() / nudge;
            squares += slope * slope;
        }
    }
    let speed = products / squares;
    model.potential.used_axes(&model.grid) * if speed.is_finite() { after_bounce(model, speed, height) } else { 0.0 }
}

/// The height of the tallest sharp edge that moves, if one does.
pub fn sharp_edge(model: &Model) -> Option<f64> {
    let formula = &model.potential.formula;
    let [x, y, z, _] = model.grid.cuboid().inputs(0.0);
    let run = Interval::new(0.0, model.end.unwrap_or(DEFAULT_HORIZON));
    if !formula.uses_input(3) || formula.bounds([x, y, z, run]).variation.is_finite() {
        return None;
    }
    let jump = |(span, number): (Interval, u32)| {
        let point = model.grid.corner() * (1.0 - 2.0 * even_point(number, model.grid.axes));
        let [x, y, z] = point.to_array().map(Interval::point);
        let is_sharp = |span: &Interval| formula.bounds([x, y, z, *span]).variation.is_infinite();
        let halve = |span: &Interval| {
            let middle = span.low.midpoint(span.high);
            [Interval::new(span.low, middle), Interval::new(middle, span.high)].into_iter().find(is_sharp)
        };
        let moment = std::iter::successors(Some(span).filter(is_sharp), halve).nth(16)?;
        let height = (formula.at(point, moment.high) - formula.at(point, moment.low)).norm();
        (height > 0.0 && height.is_finite()).then_some((number, moment.low, height))
    };
    let jumps = iproduct!(stretches(model), 0..POINTS).filter_map(jump).collect_vec();
    let first_passages = jumps.iter().unique_by(|(number, ..)| *number).map(|(_, time, _)| time.to_bits());
    (first_passages.unique().count() >= PASSAGES).then(|| jumps.iter().map(|(.., height)| *height).fold(0.0, f64::max))
}
