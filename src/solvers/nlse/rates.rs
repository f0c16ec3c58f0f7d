//! How fast ψ can turn, and the time steps that follow. They rest on the scene alone, never on the running state.

use std::f64::consts::SQRT_2;

use num_complex::Complex64;

use super::model::Model;
use crate::error::Result;

/// Planning looks at about this many nodes at most, to stay quick under a slider.
const MOST_SAMPLES: usize = 1 << 15;
const SAFETY: f64 = 0.8;
/// Radians that the bulk of ψ may turn in a default step. RK4 loses θ⁶/72 of the norm a step: here, less than rounding.
const LARGEST_TURN: f64 = 0.1;
/// In a plane, attraction beats dispersion once s ∫|ψ|² / a passes the norm of the Townes soliton.
const TOWNES_NORM: f64 = 11.7;

pub struct Rates {
    /// The largest eigenvalue of −a∇² on the grid.
    dispersion: f64,
    pub potential_range: [f64; 2],
    /// The mean of |potential| over the initial density.
    felt_potential: f64,
    /// At t = 0; after relaxing, an estimate.
    pub peak_density: f64,
    /// |s| times the peak density.
    interaction: f64,
    collapses: bool,
}

impl Rates {
    /// From all nodes of a small grid, and an even spread of those of a large one.
    pub fn estimate(model: &Model) -> Result<Self> {
        let row = if model.grid.axes > 1 { model.lattice.counts.x as usize } else { 1 };
        let least = (model.lattice.len() as usize).div_ceil(MOST_SAMPLES);
        // A stride that shares a factor with the row would keep to the same few columns.
        let stride = (least..).find(|&stride| common_factor(stride, row) == 1).unwrap_or(least);
        Ok(Self::of(model, &model.potential_values(stride)?, &model.initial_values(stride)?))
    }

    fn of(model: &Model, potential: &[f32], initial: &[Complex64]) -> Self {
        let densities = || initial.iter().map(Complex64::norm_sqr);
        let total = densities().sum::<f64>().max(f64::MIN_POSITIVE);
        let felt: f64 = densities().zip(potential).map(|(density, &value)| density * f64::from(value.abs())).sum();
        let volume = model.lattice.len() as f64 * model.lattice.cell_volume();
        let initial_norm = (total / initial.len() as f64 * volume).max(f64::MIN_POSITIVE);
        let norm = model.relaxation.and_then(|relaxation| relaxation.norm).unwrap_or(initial_norm);
        let mut peak_density = densities().fold(0.0, f64::max) / initial_norm * norm;

        let attraction = model.s.max(0.0) * norm / model.a;
        let collapses = model.grid.axes == 2 && attraction > TOWNES_NORM;
        if model.relaxation.is_some() {
            // Attraction gathers the whole norm into one bright soliton or, in a collapse, onto one node.
            let on_one_node = norm / model.lattice.cell_volume();
            let gathered = match model.grid.axes {
                1 => on_one_node.min(attraction * norm / 8.0),
                _ if collapses => on_one_node,
                _ => 0.0,
            };
            peak_density = peak_density.max(gathered);
        }
        Self {
            dispersion: model.stiffness().element_sum() * if model.fourth_order { 16.0 / 3.0 } else { 4.0 },
            potential_range: range(potential),
            felt_potential: felt / total,
            peak_density,
            interaction: model.s.abs() * peak_density,
            collapses,
        }
    }

    /// The same with the potential known at every node.
    pub fn with_potential_range(self, potential_range: [f64; 2]) -> Self {
        Self { potential_range, ..self }
    }

    fn fastest(&self) -> f64 {
        self.dispersion + self.potential_range[1].max(-self.potential_range[0]) + self.interaction
    }

    pub fn stability_limit(&self) -> f64 {
        2.0 * SQRT_2 / self.fastest()
    }

    pub fn default_step(&self) -> f64 {
        (SAFETY * self.stability_limit()).min(LARGEST_TURN / (self.interaction + self.felt_potential))
    }

    /// Half of Euler's limit, so that the finest ripples die fastest. A ripple feels three times the interaction.
    pub fn relaxation_step(&self) -> f64 {
        (self.fastest() + 2.0 * self.interaction).recip()
    }

    pub fn warnings(&self, model: &Model) -> Vec<String> {
        let coarsest = model.stiffness().to_array().into_iter().take(model.grid.axes).fold(f64::INFINITY, f64::min);
        let doubts = [
            (
                self.interaction > coarsest,
                "The healing length is shorter than a cell, so solitons and vortices are not resolved. \
                 Use more cells, or a weaker nonlinearity.",
            ),
            (
                self.collapses,
                "The attraction is strong enough to collapse the cloud to a point, which no grid can follow. \
                 To prevent that, weaken the nonlinearity or thin the cloud.",
            ),
        ];
        doubts.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned()).collect()
    }
}

pub fn range(values: &[f32]) -> [f64; 2] {
    let widen = |[low, high]: [f32; 2], &value: &f32| [low.min(value), high.max(value)];
    values.iter().fold([f32::INFINITY, f32::NEG_INFINITY], widen).map(f64::from)
}

fn common_factor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { common_factor(b, a % b) }
}
