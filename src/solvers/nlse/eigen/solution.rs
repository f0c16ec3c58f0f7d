//! What the eigensolver finds, and a snapshot saves.

use num_complex::Complex32;

#[derive(Clone)]
pub struct Solution {
    pub energies: Vec<f64>,
    /// For each level, the lowest that it is degenerate with.
    pub groups: Vec<u32>,
    /// Each has norm 1, and holds one component after the other.
    pub waves: Vec<Vec<Complex32>>,
    /// The energies at each point of the zone's path. There are none without `bloch`.
    pub bands: Vec<Vec<f64>>,
}
