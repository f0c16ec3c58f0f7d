//! The convolutional perfectly matched layer (CPML) of Roden and Gedney, with a complex frequency shift.

use std::f64::consts::{PI, TAU};

use super::model::Model;
use super::yee::Mode;
use crate::scene::Boundary;

/// b and a of the recursion ψ ← b ψ + a ∂F, at a `place` in cells along an axis. σ grows as the cube of the depth.
pub fn coefficients(model: &Model, axis: usize, place: f64) -> [f32; 2] {
    let [low, high] = model.layers[axis].map(f64::from);
    let depth = |inward: f64, thickness: f64| if thickness > 0.0 { 1.0 - inward / thickness } else { 0.0 };
    let depth = depth(place, low).max(depth(f64::from(model.grid.cells[axis]) - place, high)).clamp(0.0, 1.0);
    let sigma = 3.2 * depth.powi(3);
    let alpha = frequency_shift(model, axis) * (1.0 - depth);
    let decay = (-(sigma + alpha) * model.time_step / model.grid.spacing()[axis]).exp();
    [decay as f32, (sigma * (decay - 1.0) / (sigma + alpha).max(f64::MIN_POSITIVE)) as f32]
}

/// α, in units of c/Δ. It steadies the layer against near fields, but waves slower than it come back, so it stays well
/// below the slowest that can reach the layer.
fn frequency_shift(model: &Model, axis: usize) -> f64 {
    let of_sources = model.sources.iter().map(|source| TAU * source.signal.lowest_frequency());
    let slowest = of_sources.chain(model.initial_formulas().map(|_| 0.0)).fold(f64::INFINITY, f64::min);
    (slowest.max(cutoff(model)) * model.grid.spacing()[axis] / 8.0).min(0.02)
}

/// Below this angular frequency, conducting walls let nothing travel.
fn cutoff(Model { grid, mode, .. }: &Model) -> f64 {
    let widths = (0..grid.axes).filter(|&axis| grid.edges[axis] == [Boundary::Pec; 2]).map(|axis| grid.size[axis]);
    let is_hollow = widths.clone().count() == 2 || (*mode == Mode::Tm && widths.clone().count() == 1);
    if is_hollow { PI / widths.fold(0.0, f64::max) } else { 0.0 }
}
