//! The eigenstates as a figure draws them.

use glam::DVec2;
use num_complex::Complex32;

use super::hamiltonian::Hamiltonian;
use super::solution::Solution;
use super::zone;
use crate::solvers::nlse::formula::min_max;
use crate::solvers::nlse::levels;
use crate::solvers::nlse::model::Model;
use crate::solvers::{Bands, Ladder, Rung};

/// A rung runs as far as the state's density is over this share of its peak.
const FAINTEST: f32 = 2e-4;
const MOST_POINTS: usize = 1024;
/// The range on show is kept while the levels fill this share of it, so that a slider is seen to move them.
const LEAST_FILLED: f64 = 0.4;

pub fn of(model: &Model, hamiltonian: &Hamiltonian, solution: &Solution, shown: Option<[f64; 2]>) -> Ladder {
    let [lowest, highest] = min_max(solution.energies.iter().chain(solution.bands.iter().flatten()).copied());
    let depth = lowest - hamiltonian.bounds[0];
    let least = model.a / model.grid.size.max_element().powi(2);
    let spread = (highest - lowest).max(depth.min(lowest.abs())).max(least);
    let margin = spread * (0.08 + 0.6 / (solution.energies.len() + 1) as f64);
    let fitted =
        [lowest - (depth + 0.05 * spread).min(0.6 * spread).max(0.6 * margin).max(0.1 * spread), highest + margin];
    let will_do = |&[low, high]: &[f64; 2]| {
        low <= lowest - 0.3 * margin
            && high >= highest + 0.5 * margin
            && fitted[1] - fitted[0] > LEAST_FILLED * (high - low)
    };
    let bands = model.levels.as_ref().and_then(|levels| levels.bloch).map(|bloch| {
        let path = zone::Path::new(&model.grid);
        let points = path.points();
        let band = |level: usize| {
            points.iter().zip(&solution.bands).map(|((place, _), all)| DVec2::new(*place, all[level])).collect()
        };
        Bands {
            curves: (0..solution.energies.len()).map(band).collect(),
            corners: path.corners.iter().map(|&(name, place, _)| (name, place)).collect(),
            chosen: path.place_of(&model.grid, bloch),
        }
    });
    Ladder {
        rungs: solution.energies.iter().zip(&solution.waves).map(|(energy, wave)| rung(model, *energy, wave)).collect(),
        range: shown.filter(will_do).unwrap_or(fitted),
        bands,
        loading: levels::loading,
    }
}

fn rung(model: &Model, energy: f64, wave: &[Complex32]) -> Rung {
    let columns = model.lattice.counts.x as usize;
    let mut peaks = vec![0_f32; columns];
    for row in wave.chunks(columns) {
        peaks.iter_mut().zip(row).for_each(|(peak, value)| *peak = peak.max(value.norm_sqr()));
    }
    let highest = peaks.iter().copied().fold(0.0, f32::max);
    let is_lit = |peak: &f32| *peak >= FAINTEST * highest;
    let first = peaks.iter().position(is_lit).unwrap_or(0).saturating_sub(1);
    let last = (peaks.iter().rposition(is_lit).unwrap_or(0) + 1).min(columns - 1);
    let x = |node: usize| model.lattice.origin.x + node as f64 * model.lattice.spacing.x;
    let outline = |values: &[Complex32]| {
        let nodes = (first..=last).step_by(columns.div_ceil(MOST_POINTS));
        nodes.map(|node| DVec2::new(x(node), (values[node].re / highest.sqrt()).into())).collect()
    };
    let outlines = if model.grid.axes == 1 { wave.chunks(columns).map(outline).collect() } else { Vec::new() };
    Rung { energy, span: [x(first), x(last)], outlines }
}
