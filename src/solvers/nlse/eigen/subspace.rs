//! Chebyshev-filtered subspace iteration. Each pass damps what lies above the block's own energies, and then the
//! Rayleigh–Ritz method finds the best eigenstates within it. A block needs no special care for degenerate levels.

use itertools::Itertools;
use num_complex::Complex64;

use super::block::{Block, Matrix};
use super::hamiltonian::Hamiltonian;
use crate::error::Result;

/// In a pass the lowest level grows by e to this power against what is damped. More would swamp the others in f32.
const GROWTH: f64 = 10.0;
/// The same for any level that there may be, even one not yet seen, so that nothing overflows.
const MOST_GROWTH: f64 = 30.0;
/// The damped energies start at least this share of its scale above the last wanted level.
const LEAST_GAP: f64 = 0.1;
/// A level has converged when its residual and its change in a pass are below these shares of its scale. Within a
/// crowd of nearly equal levels the residual falls slowly, so after `PATIENCE` passes ten times as much will do.
const RESIDUAL: f64 = 1e-4;
const CHANGE: f64 = 1e-5;
const PATIENCE: u32 = 16;
const MOST_PASSES: u32 = 80;
const MOST_SWEEPS: u64 = 1 << 20;
/// What rounding the vectors to f32 leaves of the residual, as a share of the spectrum's width.
const ROUNDING: f64 = 4e-7;
/// Below this eigenvalue of their overlaps, the vectors are first made orthogonal by themselves.
const WELL_CONDITIONED: f64 = 1e-2;
/// So many columns start from noise even after a warm start, to catch a level that the old vectors have no part of.
pub const FRESH_COLUMNS: u32 = 1;

/// The Ritz values of all of a block's vectors, ascending.
#[derive(Clone)]
pub struct Ritz {
    pub energies: Vec<f64>,
    /// How many of the wanted ones have converged, from the lowest on.
    pub converged: usize,
    floor: f64,
    wanted: usize,
}

impl Ritz {
    /// What a level's error is measured against: its size or the ladder's, but no more than its height above the floor.
    pub fn scale(&self, level: usize) -> f64 {
        let spread = self.energies[self.wanted - 1] - self.energies[0];
        (self.energies[level] - self.floor).min(self.energies[level].abs().max(spread)).max(0.0)
    }
}

/// Leaves the eigenstates in the block, which holds orthonormal vectors if it `is_warm`.
pub fn solve(block: &mut Block, hamiltonian: &Hamiltonian, wanted: usize, is_warm: bool) -> Result<Ritz> {
    let [floor, ceiling] = hamiltonian.bounds;
    let top = ceiling + 0.01 * (ceiling - floor);
    let rows = f64::from(block.shape.rows);
    let rounding = ROUNDING * (ceiling - floor);
    // Enough to bring a wanted level out of the noise.
    let mut owed_growth = 0.5 * rows.ln() + 3.0;
    block.set_operator(hamiltonian);
    block.seed(if is_warm { block.shape.columns - FRESH_COLUMNS } else { 0 }, is_warm.into());
    let mut ritz = Ritz { energies: rayleigh_ritz(block, floor)?, converged: 0, floor, wanted };
    let mut lowest = if is_warm { ritz.energies[0] } else { floor };
    let mut sweeps = 0;
    for pass in 0..MOST_PASSES {
        let last = ritz.energies[wanted - 1];
        let guard = ritz.energies[ritz.energies.len().saturating_sub(3)];
        let cut = guard.max(last + LEAST_GAP * ritz.scale(wanted - 1)).min(floor + 0.9 * (top - floor));
        let rate = |energy: f64| (1.0 + 2.0 * (cut - energy).max(0.0) / (top - cut)).acosh();
        let degree = (GROWTH / rate(lowest)).min(MOST_GROWTH / rate(floor)).ceil().max(1.0) as u64;
        sweeps = degree.saturating_add(sweeps);
        if sweeps > MOST_SWEEPS {
            break;
        }
        block.filter([cut, top], degree)?;
        let energies = rayleigh_ritz(block, ritz.energies[0])?;
        let before = std::mem::replace(&mut ritz.energies, energies);
        owed_growth -= degree as f64 * rate(ritz.energies[wanted - 1]);
        let residuals = block.residuals(&ritz.energies)?;
        lowest = (ritz.energies[0] - residuals[0].min(ritz.scale(0))).max(floor);
        let leeway = if pass < PATIENCE { 1.0 } else { 10.0 };
        let has_converged = |&level: &usize| {
            let energy = ritz.energies[level];
            let noise = ROUNDING * energy.abs();
            residuals[level] <= leeway * RESIDUAL * ritz.scale(level) + rounding + noise
                && (energy - before[level]).abs()
                    <= leeway * CHANGE * ritz.scale(level) + rounding / rows.sqrt() + noise
        };
        ritz.converged = (0..wanted).take_while(has_converged).count();
        if ritz.converged == wanted && (owed_growth <= 0.0 || pass >= PATIENCE) {
            break;
        }
    }
    Ok(ritz)
}

/// The eigenvalues of a Hermitian matrix in ascending order, and its eigenvectors as columns.
pub fn diagonalise(matrix: Matrix) -> (Vec<f64>, Matrix) {
    let size = matrix.nrows();
    // With a value that is not finite, it would never end.
    let Some(found) = matrix.try_symmetric_eigen(f64::EPSILON, 100 * size) else {
        return (vec![f64::NAN; size], Matrix::identity(size, size));
    };
    let order = (0..size).sorted_by(|&i, &j| found.eigenvalues[i].total_cmp(&found.eigenvalues[j])).collect_vec();
    (order.iter().map(|&number| found.eigenvalues[number]).collect(), found.eigenvectors.select_columns(&order))
}

/// Turns the block into its Ritz vectors, and returns their energies. Those near `shift` are the most precise.
fn rayleigh_ritz(block: &mut Block, shift: f64) -> Result<Vec<f64>> {
    let mut tries = 0;
    loop {
        let [overlaps, projected] = block.project(shift)?;
        let size = overlaps.nrows();
        let lengths = overlaps.diagonal().map(|square| square.re.max(1e-36).sqrt());
        let (weights, axes) =
            diagonalise(Matrix::from_fn(size, size, |i, j| overlaps[(i, j)] / (lengths[i] * lengths[j])));
        // Löwdin's canonical orthogonalisation. A direction that is lost in rounding comes back as fresh noise.
        let scaled = |i: usize, j: usize| -> Complex64 { axes[(i, j)] / (lengths[i] * weights[j].max(1e-7).sqrt()) };
        let basis = Matrix::from_fn(size, size, scaled);
        tries += 1;
        if weights[0] < WELL_CONDITIONED && tries < 5 {
            block.rotate(&basis);
            continue;
        }
        let (energies, states) = diagonalise(basis.adjoint() * projected * &basis);
        block.rotate(&(basis * states));
        return Ok(energies.into_iter().map(|energy| energy + shift).collect());
    }
}
