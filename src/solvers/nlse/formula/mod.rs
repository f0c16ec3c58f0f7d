//! A scene's formulas on the nodes: their means over rough cells, and bounds on what they will do.

pub mod blocks;
pub mod forecast;
pub mod means;
pub mod motion;

use crate::ops::Lattice;

pub fn min_max(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    values.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)])
}

/// A mean over nothing is 0.
pub fn ratio(sum: f64, weight: f64) -> f64 {
    if weight == 0.0 { 0.0 } else { sum / weight }
}

/// A stride that picks about `most` nodes, evenly spread.
pub fn stride_for(lattice: &Lattice, most: usize) -> usize {
    let plane = lattice.counts.to_array()[..lattice.axes - 1].iter().map(|&count| count as usize).product();
    let least = (lattice.len() as usize).div_ceil(most);
    // A stride that shares a factor with a row or a plane would keep to the same few columns.
    (least..).find(|&stride| num_integer::gcd(stride, plane) == 1).unwrap_or(least)
}
