//! The default absorbing layer, a super-grid layer. Its cells stand for ever longer distances, so a wave of any length
//! comes to span only a few of them, and a fourth difference damps it there.
//!
//! With cell lengths s and Lψ = δ(δψ/s), h²∇²ψ = (L − L (s/12) L) ψ/s, and the loss goes as L (s depth) Lψ/s.
//! Both are symmetric, so no state can grow.

use glam::{IVec3, UVec3};
use num_complex::{Complex32, Complex64};
use rayon::prelude::*;

use super::model::Model;
use crate::scene::{Boundary, Grid};

/// The weight of the loss. With the profile in [`Axis::length`], it reflects least over all wavelengths up to
/// 40 thicknesses, by a numerical search.
const DISSIPATION: f64 = 1.4;
/// A background needs a gentler layer, in which the phase that a soliton leaves behind can slip. These are its loss, and
/// the length of its last cell in thicknesses, which reflect least of solitons and sound together.
const ON_A_BACKGROUND: [f64; 2] = [0.3, 2.0];
/// The pairs of numbers in a row of `stretch.wgsl`.
const ROW: u32 = 5;

/// Where the shaders find each axis's weights.
#[derive(Default)]
pub struct Rows {
    /// The nodes from the first to the last have the plain stencil.
    pub first_plain: IVec3,
    pub last_plain: IVec3,
    pub first_row: IVec3,
}

/// Places along it are counted in nodes.
struct Axis {
    last: u32,
    is_lined: [bool; 2],
    /// The layer's thickness, in cells.
    cells: f64,
    has_background: bool,
}

impl Axis {
    fn of(model: &Model, axis: usize) -> Self {
        Self {
            last: model.lattice.counts[axis] - 1,
            is_lined: model.grid.edges[axis].map(|edge| edge == Boundary::Absorbing && model.layer.is_stretched),
            cells: model.layer.thickness / model.lattice.spacing[axis],
            has_background: model.layer.density > 0.0,
        }
    }

    /// From 0 at the layer's face to 1 at the wall.
    fn depth(&self, place: f64) -> f64 {
        let sides = self.is_lined.into_iter().zip([place, f64::from(self.last) - place]);
        sides
            .filter(|(is_lined, _)| *is_lined)
            .map(|(_, from_wall)| 1.0 - from_wall.abs() / self.cells)
            .fold(0.0, f64::max)
    }

    /// In ordinary cells.
    fn length(&self, place: f64) -> f64 {
        let cells = self.cells.max(1.0);
        if self.has_background {
            return (ON_A_BACKGROUND[1] * cells).powf(self.depth(place).powf(1.5));
        }
        let power = (1.13 + cells / 58.0).min(1.5);
        ((3.96 + cells.ln()) * self.depth(place).powf(power)).exp()
    }

    /// The first and the last node whose stencil reaches no layer. If there is none, they are past the end and at it.
    fn plain(&self) -> [u32; 2] {
        let [low, high] = self.is_lined.map(|is_lined| if is_lined { (self.cells + 1.5).ceil() as u32 } else { 0 });
        if low + high <= self.last { [low, self.last - high] } else { [self.last + 1, self.last] }
    }

    /// The nodes that have a row of weights.
    fn listed(&self) -> impl Iterator<Item = u32> + use<> {
        let [low, high] = self.plain();
        (0..=low.min(self.last)).chain(high + 1..=self.last)
    }

    /// `correction` is the weight of the fourth difference in the Laplacian.
    fn row(&self, node: u32, correction: f64) -> impl Iterator<Item = Complex32> + use<> {
        let middle = f64::from(node);
        let is_inner =
            |place: f64| (!self.is_lined[0] || place > 0.0) && (!self.is_lined[1] || place < f64::from(self.last));
        let difference = |values: &dyn Fn(f64) -> f64, place: f64| -> f64 {
            [-1.0, 1.0]
                .map(|side| (values(place + side) - values(place)) / self.length(place + 0.5 * side))
                .iter()
                .sum()
        };
        let dissipation = if self.has_background { ON_A_BACKGROUND[0] } else { DISSIPATION };
        // A wall adds no fourth difference, so that nothing beyond it matters.
        let weights = |offset: f64| {
            let unit = |place: f64| f64::from(place == middle + offset);
            let bend = |place: f64| if is_inner(place) { self.length(place) * difference(&unit, place) } else { 0.0 };
            let second = difference(&unit, middle) - correction * difference(&bend, middle);
            let loss = dissipation * difference(&|place| self.depth(place) * bend(place), middle);
            [second, loss].map(|weight| if is_inner(middle) { (weight / self.length(middle)) as f32 } else { 0.0 })
        };
        let [a, b, c, d] = [-2.0, -1.0, 1.0, 2.0].map(weights);
        let shortening = self.length(middle).recip() as f32;
        [[a[0], b[0]], [c[0], d[0]], [a[1], b[1]], [c[1], d[1]], [shortening, 0.0]]
            .into_iter()
            .map(|[re, im]| Complex32::new(re, im))
    }

    /// For each node, how far the place that it stands for lies from it, in ordinary cells.
    fn shifts(&self) -> Vec<f64> {
        let onward = |shift: &mut f64, node: u32| {
            Some(std::mem::replace(shift, *shift + self.length(f64::from(node) + 0.5) - 1.0))
        };
        let shifts: Vec<f64> = (0..=self.last).scan(0.0, onward).collect();
        shifts.iter().map(|shift| shift - shifts[shifts.len() / 2]).collect()
    }
}

/// Those of [`weights`], which follow the gauge's links.
pub fn rows(model: &Model) -> Rows {
    let mut rows = Rows::default();
    let mut next = if model.has_links() { model.lattice.len() as u32 * model.grid.axes as u32 } else { 0 };
    for number in 0..3 {
        let axis = Axis::of(model, number);
        [rows.first_plain[number], rows.last_plain[number]] = axis.plain().map(|node| node as i32);
        rows.first_row[number] = next as i32;
        next += ROW * axis.listed().count() as u32;
    }
    rows
}

/// A bound on how many [`weights`] the same layer would have on another grid.
pub fn most_weights(model: &Model, grid: &Grid) -> f64 {
    let rows = grid.per_axis(|axis| 2.0 * model.layer.thickness / grid.spacing()[axis]) + 7.0;
    if model.layer.is_stretched { f64::from(ROW) * rows.element_sum() } else { 0.0 }
}

pub fn weights(model: &Model) -> Vec<Complex32> {
    let correction = if model.fourth_order { 1.0 / 12.0 } else { 0.0 };
    let of_axis = |number: usize| {
        let axis = Axis::of(model, number);
        let nodes: Vec<u32> = axis.listed().collect();
        nodes.into_par_iter().flat_map_iter(|node| axis.row(node, correction)).collect::<Vec<_>>()
    };
    (0..3).filter(|_| model.layer.is_stretched).flat_map(of_axis).collect()
}

/// Turns a wave's values on the nodes into what stretched cells must hold. Its phase and its decay run on over their true length, and
/// it fades out where they are too long to carry it. Otherwise its tail would linger there as a large, slow wave.
pub fn carry(model: &Model, psi: &mut [Complex64]) {
    let lattice = &model.lattice;
    let given = if model.layer.is_stretched { psi.to_vec() } else { return };
    for number in 0..lattice.axes {
        let axis = Axis::of(model, number);
        let shifts = axis.shifts();
        let stride = lattice.index(UVec3::AXES[number]);
        psi.par_iter_mut().enumerate().for_each(|(index, value)| {
            let node = lattice.node(index)[number];
            if axis.depth(node.into()) == 0.0 || node == 0 || node == axis.last {
                return;
            }
            let [behind, ahead] = [index - stride, index + stride].map(|other| given[other].fdiv(given[index]));
            let slope = 0.5 * (ahead - behind);
            let roughness =
                (slope.norm_sqr() + (ahead + behind - 2.0).norm()) * (axis.length(node.into()) - 1.0).powi(2);
            let turn = slope.im.clamp(-1.0, 1.0).asin() * shifts[node as usize];
            let decay = (slope.re * shifts[node as usize]).min(0.0);
            // A repulsive fluid that thinned out would spread into the space beyond.
            let decay = if model.s < 0.0 { 0.0 } else { decay };
            let factor = Complex64::new(decay - roughness.powi(2), turn).exp();
            *value = if factor.is_finite() { *value * factor } else { Complex64::ZERO };
        });
    }
}
