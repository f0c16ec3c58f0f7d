//! Points at which to sum a formula over the box. They do not depend on the cells, and crowd where it changes.

use std::collections::BinaryHeap;

use glam::DVec3;
use num_complex::Complex64;
use ordered_float::OrderedFloat;

use super::sampling::even_point;
use crate::formula::{Formula, Interval};
use crate::scene::{Cuboid, Grid};

/// The box is cut into at most so many parts on a line, in a plane and in space.
const PARTS: [usize; 3] = [64, 192, 384];
/// Shared among the parts by their volume, besides the one that each has.
const SPREAD_POINTS: f64 = 512.0;

/// The Gauss–Legendre rule of five points, from −1 to 1, with weights that add up to 1.
const GAUSS: [(f64, f64); 5] = [
    (-0.906_179_845_938_664, 0.118_463_442_528_094_5),
    (-0.538_469_310_105_683, 0.239_314_335_249_683_2),
    (0.0, 0.284_444_444_444_444_4),
    (0.538_469_310_105_683, 0.239_314_335_249_683_2),
    (0.906_179_845_938_664, 0.118_463_442_528_094_5),
];

/// The points and weights of Gauss–Legendre quadrature for the mean over a box, along the axes on which it extends.
pub fn gauss_legendre(cell: Cuboid) -> Vec<(DVec3, f64)> {
    (0..3).filter(|&axis| cell.half[axis] > 0.0).fold(vec![(cell.center, 1.0)], |points, axis| {
        let reach = cell.half[axis] * DVec3::AXES[axis];
        let spread = |(point, share)| GAUSS.map(|(place, weight)| (point + place * reach, share * weight));
        points.into_iter().flat_map(spread).collect()
    })
}

pub struct Sample {
    pub point: DVec3,
    /// The volume that it stands for.
    pub volume: f64,
    /// At t = 0.
    pub value: Complex64,
}

/// Stratified sampling, with strata found by interval arithmetic, so that no narrow feature is missed.
/// Points at which the formula is not finite are left out.
pub fn samples(formula: &Formula, grid: &Grid) -> Vec<Sample> {
    let mut samples = Vec::new();
    for part in partition(formula, grid) {
        let count = (SPREAD_POINTS * share(part, grid)) as usize + 1;
        let volume = share(part, grid) * grid.size.element_product() / count as f64;
        for _ in 0..count {
            let point = part.low() + even_point(samples.len() as u32 + 1, 3) * 2.0 * part.half;
            samples.push(Sample { point, volume, value: formula.at(point, 0.0) });
        }
    }
    samples.retain(|sample| sample.value.norm_sqr().is_finite());
    samples
}

/// Halves, again and again, the part that leaves ∫|f|² most in doubt.
fn partition(formula: &Formula, grid: &Grid) -> Vec<Cuboid> {
    let used: Vec<usize> = (0..grid.axes).filter(|&axis| formula.uses_input(axis)).collect();
    let doubt = |part: Cuboid| spread(formula, part).powi(2) * share(part, grid);
    let mut parts = vec![grid.cuboid()];
    let mut queue = BinaryHeap::from([(OrderedFloat(doubt(parts[0])), 0)]);
    while parts.len() < PARTS[used.len().saturating_sub(1)] {
        let Some((_, index)) = queue.pop().filter(|(doubt, _)| doubt.0 != 0.0) else { break };
        let cuts = used.iter().map(|&axis| {
            let halves = parts[index].split(axis);
            let doubts = halves.map(doubt);
            // A long side is cut before a short one, unless the short one settles much more.
            ((doubts[0] + doubts[1]) / parts[index].half[axis].powf(0.25), halves, doubts)
        });
        let Some((_, halves, doubts)) = cuts.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        parts[index] = halves[0];
        queue.extend([(OrderedFloat(doubts[0]), index), (OrderedFloat(doubts[1]), parts.len())]);
        parts.push(halves[1]);
    }
    parts
}

/// Of the box's volume.
fn share(part: Cuboid, grid: &Grid) -> f64 {
    (0..grid.axes).map(|axis| 2.0 * part.half[axis] / grid.size[axis]).product()
}

/// How far apart the formula's values may lie. Of two parts with no bound, the larger is then cut first.
fn spread(formula: &Formula, part: Cuboid) -> f64 {
    let [x, y, z] = [0, 1, 2].map(|axis| Interval::new(part.low()[axis], part.high()[axis]));
    let bounds = formula.bounds([x, y, z, Interval::ZERO]);
    bounds.re.width().hypot(bounds.im.width()).min(1e100)
}

/// The least value that all but the share `rest` of the weight lies at or below. Each pair is a value and its weight.
pub fn quantile(mut pairs: Vec<[f64; 2]>, rest: f64) -> f64 {
    pairs.sort_by(|a, b| b[0].total_cmp(&a[0]));
    let mut left = rest * pairs.iter().map(|[_, weight]| weight).sum::<f64>();
    let is_reached = |[_, weight]: &[f64; 2]| {
        left -= weight;
        left < 0.0
    };
    pairs.into_iter().find(is_reached).map_or(0.0, |[value, _]| value)
}
