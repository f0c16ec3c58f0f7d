//! The convolutional perfectly matched layer (CPML) of Roden and Gedney, with a complex frequency shift.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::charge::Charge;
use super::model::Model;
use super::yee::Mode;
use crate::scene::Boundary;

/// In units of c/Δ.
const DEEPEST_SIGMA: f64 = 3.2;

/// From 0 at the layer's inner face to 1 at the wall.
pub fn depth(model: &Model, axis: usize, place: f64) -> f64 {
    let [low, high] = model.layers[axis].map(f64::from);
    let depth = |inward: f64, thickness: f64| if thickness > 0.0 { 1.0 - inward / thickness } else { 0.0 };
    depth(place, low).max(depth(f64::from(model.grid.cells[axis]) - place, high)).clamp(0.0, 1.0)
}

/// A layer amplifies any wave whose phase and energy cross it in opposite ways. A slanting crystal has such waves, so
/// its couplings yz, zx and xy fade out by these factors before the layer has gathered strength. `place` is in cells.
pub fn crystal_fading(model: &Model, place: DVec3) -> DVec3 {
    let [x, y, z] = [0, 1, 2].map(|axis| (PI * depth(model, axis, place[axis]).min(0.5)).cos().powi(2));
    DVec3::new(y * z, z * x, x * y)
}

/// So has the surface of a medium with poles, whose oscillators there keep only this share of their speed a step.
pub fn surface_damping(model: &Model, place: DVec3) -> f64 {
    let rate = |axis: usize| DEEPEST_SIGMA * depth(model, axis, place[axis]).powi(3) / model.grid.spacing()[axis];
    (-2.0 * model.time_step * (0..3).map(rate).sum::<f64>()).exp()
}

/// b and a of the recursion ψ ← b ψ + a ∂F, at a `place` in cells along an axis. σ grows as the cube of the depth.
pub fn coefficients(model: &Model, axis: usize, place: f64) -> [f32; 2] {
    let depth = depth(model, axis, place);
    let sigma = DEEPEST_SIGMA * depth.powi(3);
    let alpha = frequency_shift(model, axis, depth);
    let decay = (-(sigma + alpha) * model.time_step / model.grid.spacing()[axis]).exp();
    [decay as f32, (sigma * (decay - 1.0) / (sigma + alpha).max(f64::MIN_POSITIVE)) as f32]
}

/// The factor by which the layer lengthens a cell for a steady field, 1 + σ/α, from the very coefficients that it steps with.
pub fn stretch(model: &Model, axis: usize, place: f64) -> f64 {
    let [decay, gain] = coefficients(model, axis, place).map(f64::from);
    if gain == 0.0 { 1.0 } else { (1.0 + gain / (1.0 - decay)).max(1e-7).recip() }
}

/// α, in units of c/Δ. It steadies the layer against near fields, but waves slower than it come back, so it stays well
/// below the slowest that can reach the layer.
fn frequency_shift(model: &Model, axis: usize, depth: f64) -> f64 {
    let shallowness = 1.0 - depth;
    if model.has_steady_field() || model.has_particles {
        // The stretch then grows about threefold from one cell to the next, which a steady field hardly notices.
        let gentle = (5.0 / f64::from(model.layers[axis][0].max(model.layers[axis][1])).powi(3)).clamp(0.002, 0.02);
        // A charge that starts in motion needs the layer to keep up with it, as it does with what is slower than α.
        // The deep cells must still absorb such slow waves, or they would ring on after the charge has left.
        let is_moving = !model.is_static && model.charges.iter().any(Charge::has_path);
        let prompt = (12.0 / f64::from(model.grid.cells.max_element())).min(0.05) * squeezing(model);
        return if is_moving { gentle.max(prompt) * shallowness.powi(3) } else { gentle * shallowness };
    }
    let of_sources = model.sources.iter().map(|source| TAU * source.signal.lowest_frequency());
    let slowest = of_sources.chain(model.initial_formulas().map(|_| 0.0)).fold(f64::INFINITY, f64::min);
    (slowest.max(cutoff(model)) * model.grid.spacing()[axis] / 8.0).min(0.02) * shallowness
}

/// A factor on α for the fastest charge that flies steadily through vacuum, whose squeezed field passes the layer sooner.
/// γ⁸, found by trial, keeps that field within a few per cent.
/// Beyond the most that is given here, the stretched layer would no longer stand for open space.
fn squeezing(model: &Model) -> f64 {
    const MOST: f64 = 100.0;
    let time = 0.5 * model.grid.size.max_element();
    let speed = |charge: &Charge| {
        let start = charge.place(0.0).ok().filter(|start| model.object_at(*start).is_none())?;
        Some(charge.velocity(0.0).ok()?.length().min(charge.place(time).ok()?.distance(start) / time))
    };
    let fastest = model.charges.iter().filter_map(speed).fold(0.0, f64::max);
    (1.0 - fastest * fastest).powi(4).max(MOST.recip()).recip()
}

/// Below this angular frequency, conducting walls let nothing travel.
fn cutoff(Model { grid, mode, .. }: &Model) -> f64 {
    let widths = (0..grid.axes).filter(|&axis| grid.edges[axis] == [Boundary::Pec; 2]).map(|axis| grid.size[axis]);
    let is_hollow = widths.clone().count() == 2 || (*mode == Mode::Tm && widths.clone().count() == 1);
    if is_hollow { PI / widths.fold(0.0, f64::max) } else { 0.0 }
}
