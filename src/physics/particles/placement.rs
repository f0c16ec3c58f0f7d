//! How many particles of equal weight each cell of a density gets, and where in the cell they go.
//!
//! Along each row the density is summed, and a particle is placed wherever the sum passes a whole number. So a row
//! holds its integral to within one particle, however thin its tails.

use glam::DVec3;

use super::density::Density;
use crate::error::Result;
use crate::physics::sampling::GOLDEN_SECTION;
use crate::scene::Cuboid;

/// One particle, in the fixed-point numbers in which rows are summed.
const WHOLE: f64 = (1u64 << 32) as f64;
/// A cell is halved this often along each axis to find the plasma in it.
const HALVINGS: usize = 10;

/// How far the loading of a species has come.
#[derive(Clone)]
pub struct Progress {
    /// For each row, the part of a particle that its sum has left over.
    pub remainders: Vec<u32>,
    /// The particles so far, which numbers their momenta.
    pub loaded: u32,
}

/// What falls to one cell.
#[derive(Clone, Copy)]
pub struct Quota {
    pub count: u32,
    /// The particles loaded before its own.
    pub earlier: u32,
    /// The row's remainder on entering the cell, and what the cell adds to it.
    remainder: f64,
    amount: f64,
}

impl Progress {
    /// Rows start out of step, so that a thin plasma forms no lines.
    pub fn new(rows: u32) -> Self {
        Self { remainders: (0..rows).map(|row| row.wrapping_mul(GOLDEN_SECTION) ^ 1 << 31).collect(), loaded: 0 }
    }

    /// The quotas of the next column, whose cells have these densities.
    pub fn next_column(&mut self, means: &[f64], weight: f64) -> Vec<Quota> {
        let quota = |(remainder, mean): (&mut u32, &f64)| {
            let amount = if *mean > 0.0 { mean / weight } else { 0.0 };
            // A full cell must not spill over by rounding.
            let amount = if (amount - amount.round()).abs() < 1e-7 * amount { amount.round() } else { amount };
            let sum = u64::from(*remainder).saturating_add((amount * WHOLE).round() as u64);
            let count = (sum >> 32) as u32;
            let quota = Quota { count, earlier: self.loaded, remainder: f64::from(*remainder) / WHOLE, amount };
            *remainder = sum as u32;
            self.loaded = self.loaded.wrapping_add(count);
            quota
        };
        self.remainders.iter_mut().zip(means).map(quota).collect()
    }
}

impl Quota {
    /// The share of the cell's plasma that lies before the sum reaches this particle.
    pub fn share_before(&self, rank: u32) -> f64 {
        (f64::from(rank) + 1.0 - self.remainder) / self.amount
    }
}

/// Turns points that are even over the unit cube into ones that follow the density over `region`, in the same units.
pub fn follow_density(density: &Density, region: Cuboid, points: &mut [DVec3]) -> Result<()> {
    place(density, region, &mut points.iter_mut().collect::<Vec<_>>(), 0)
}

/// Inverse transform sampling, by halving along each axis in turn.
fn place(density: &Density, region: Cuboid, points: &mut [&mut DVec3], depth: usize) -> Result<()> {
    let axes = region.extends().bitmask().count_ones() as usize;
    if points.is_empty() {
        return Ok(());
    }
    if density.is_gentle(region) {
        for axis in 0..axes {
            let [low, high] = region.split(axis).map(|half| density.at(half.center));
            let slope = relative_slope(low?, high?);
            points.iter_mut().for_each(|point| point[axis] = linear_quantile(point[axis], slope));
        }
        return Ok(());
    }
    if depth == axes * HALVINGS {
        let heaviest = density.pieces(region)?.into_iter().max_by(|a, b| a.share.total_cmp(&b.share));
        for axis in 0..axes {
            let share = heaviest.map(|piece| 0.5 + 0.5 * (piece.point - region.center)[axis] / region.half[axis]);
            let share = share.filter(|share| (0.0..1.0).contains(share)).unwrap_or(0.5);
            points.iter_mut().for_each(|point| point[axis] = share);
        }
        return Ok(());
    }
    let axis = depth % axes;
    let halves = region.split(axis);
    let (low, high) = (density.mean(halves[0])?, density.mean(halves[1])?);
    let border = if low + high > 0.0 { low / (low + high) } else { 0.5 };
    points.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
    let (first, second) = points.split_at_mut(points.partition_point(|point| point[axis] < border || border == 1.0));
    for (side, (points, [from, to])) in [(first, [0.0, border]), (second, [border, 1.0])].into_iter().enumerate() {
        points.iter_mut().for_each(|point| point[axis] = (point[axis] - from) / (to - from));
        place(density, halves[side], points, depth + 1)?;
        points.iter_mut().for_each(|point| point[axis] = 0.5 * (side as f64 + point[axis]));
    }
    Ok(())
}

/// The s of a density 1 + s (2x − 1) on (0, 1) with these values at ¼ and ¾. No steeper one is positive throughout.
fn relative_slope(low: f64, high: f64) -> f64 {
    if low + high > 0.0 { (2.0 * (high - low) / (low + high)).clamp(-1.0, 1.0) } else { 0.0 }
}

/// The x below which this share of that density lies.
fn linear_quantile(share: f64, slope: f64) -> f64 {
    let start = 1.0 - slope;
    if share > 0.0 { 2.0 * share / (start + (start * start + 4.0 * slope * share).abs().sqrt()) } else { 0.0 }
}
