//! Fixes what the eigenproblem leaves free: the basis of a degenerate level, and each state's phase. So a mixture looks
//! the same from one solve to the next and in any gauge.

use glam::DVec3;
use num_complex::{Complex32, Complex64};
use rayon::prelude::*;

use super::block::Matrix;
use super::subspace::diagonalise;
use crate::solvers::nlse::model::Model;

/// A state is made real and positive at the first node where its density passes this share of its peak.
const SALIENT: f32 = 0.137;

fn position(model: &Model, row: usize) -> DVec3 {
    model.lattice.position(model.lattice.node(row % model.lattice.len() as usize))
}

/// Turns the states of one level into those of a weight that has no symmetry of its own but mirrors, such as p_x, p_y
/// and p_z. In a magnetic field the weight is round, as the orbits are.
pub fn choose_basis(model: &Model, states: &mut [Vec<Complex32>]) {
    let weight = |row: usize| {
        let place = position(model, row) / model.grid.size.max_element();
        let own = if model.gauge.is_given() { place.length() } else { place.abs().dot(DVec3::new(0.31, 0.62, 1.0)) };
        own + (row / model.lattice.len() as usize) as f64
    };
    let size = states.len();
    let weights: Vec<f64> = (0..states[0].len()).into_par_iter().map(weight).collect();
    let element = |(i, j): (usize, usize)| -> Complex64 {
        let products = states[i].iter().zip(&states[j]).map(|(left, right)| left.conj() * right);
        products
            .zip(&weights)
            .map(|(product, weight)| Complex64::new(product.re.into(), product.im.into()) * weight)
            .sum()
    };
    let elements = (0..size * size).into_par_iter().map(|number| element((number % size, number / size)));
    let (_, turn) = diagonalise(Matrix::from_vec(size, size, elements.collect()));
    let turn = turn.map(|entry| Complex32::new(entry.re as f32, entry.im as f32));
    let turned =
        |j: usize| (0..weights.len()).map(|row| (0..size).map(|i| states[i][row] * turn[(i, j)]).sum()).collect();
    let turned: Vec<Vec<Complex32>> = (0..size).into_par_iter().map(turned).collect();
    states.iter_mut().zip(turned).for_each(|(state, turned)| *state = turned);
}

/// Makes a unit vector a wave function of norm 1, with its Bloch factor and the conventional phase.
pub fn finish(model: &Model, state: &mut [Complex32], bloch: DVec3) {
    let peak = state.iter().map(Complex32::norm_sqr).fold(0.0, f32::max);
    let first = state.iter().position(|value| value.norm_sqr() >= SALIENT * peak).unwrap_or(0);
    let size = (model.lattice.cell_volume().sqrt().recip()) as f32;
    let transport = Complex32::cis(model.gauge.transport(DVec3::ZERO, position(model, first)) as f32);
    let factor = size * transport * state[first].conj() / state[first].norm();
    for (row, value) in state.iter_mut().enumerate() {
        *value *= factor;
        if bloch != DVec3::ZERO {
            *value *= Complex32::cis(bloch.dot(position(model, row)).rem_euclid(std::f64::consts::TAU) as f32);
        }
    }
}
