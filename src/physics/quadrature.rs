//! Points at which to sum a formula over the box. They do not depend on the cells, and crowd where it changes.

use std::collections::BinaryHeap;

use glam::DVec3;
use num_complex::Complex64;

use crate::formula::{Formula, Interval};
use crate::scene::{Cuboid, Grid};

/// The box is cut into at most so many parts on a line, in a plane and in space.
const PARTS: [usize; 3] = [64, 192, 384];
/// Shared among the parts by their volume, besides the one that each has.
const SPREAD_POINTS: f64 = 512.0;
/// Steps of Roberts's sequence, which spreads points evenly and never falls in step with a wave.
const STRIDES: DVec3 = DVec3::new(0.819_172_513_396_164_4, 0.671_043_606_703_789_2, 0.549_700_477_901_970_3);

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
    let whole = Part { low: grid.corner(), high: -grid.corner() };
    let parts = partition(formula, whole, grid.axes);
    let mut samples = Vec::new();
    let mut place = DVec3::splat(0.5);
    for part in parts {
        let volume = part.volume(grid.axes);
        let count = (SPREAD_POINTS * volume / whole.volume(grid.axes)) as usize + 1;
        for _ in 0..count {
            place = (place + STRIDES).fract();
            let point = part.low + place * (part.high - part.low);
            samples.push(Sample { point, volume: volume / count as f64, value: formula.at(point, 0.0) });
        }
    }
    samples.retain(|sample| sample.value.norm_sqr().is_finite());
    samples
}

/// Halves, again and again, the part that leaves ∫|f|² most in doubt.
fn partition(formula: &Formula, whole: Part, axes: usize) -> Vec<Part> {
    let used: Vec<usize> = (0..axes).filter(|&axis| formula.uses_input(axis)).collect();
    let doubt = |part: &Part| part.spread(formula).powi(2) * (part.volume(axes) / whole.volume(axes));
    let mut parts = vec![whole];
    // The bits of positive numbers are in their order.
    let mut queue = BinaryHeap::from([(doubt(&whole).to_bits(), 0)]);
    while parts.len() < PARTS[used.len().saturating_sub(1)] {
        let Some((_, index)) = queue.pop().filter(|&(bits, _)| bits > 0) else { break };
        let part = parts[index];
        let cuts = used.iter().map(|&axis| {
            let halves = part.halves(axis);
            let doubts = halves.each_ref().map(doubt);
            // A long side is cut before a short one, unless the short one settles much more.
            let cost = (doubts[0] + doubts[1]) / (part.high[axis] - part.low[axis]).powf(0.25);
            (cost, halves, doubts)
        });
        let Some((_, halves, doubts)) = cuts.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        parts[index] = halves[0];
        queue.extend([(doubts[0].to_bits(), index), (doubts[1].to_bits(), parts.len())]);
        parts.push(halves[1]);
    }
    parts
}

#[derive(Clone, Copy)]
struct Part {
    low: DVec3,
    high: DVec3,
}

impl Part {
    fn volume(&self, axes: usize) -> f64 {
        (0..axes).map(|axis| self.high[axis] - self.low[axis]).product()
    }

    fn halves(&self, axis: usize) -> [Self; 2] {
        let mut halves = [*self; 2];
        halves[0].high[axis] = 0.5 * (self.low[axis] + self.high[axis]);
        halves[1].low[axis] = halves[0].high[axis];
        halves
    }

    /// How far apart the formula's values may lie in it. Of two parts with no bound, the larger is then cut first.
    fn spread(&self, formula: &Formula) -> f64 {
        let [x, y, z] = [0, 1, 2].map(|axis| Interval::new(self.low[axis], self.high[axis]));
        let bounds = formula.bounds([x, y, z, Interval::new(0.0, 0.0)]);
        bounds.re.width().hypot(bounds.im.width()).min(1e100)
    }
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
