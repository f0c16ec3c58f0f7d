//! The linear problem at t = 0, with a hard wall at every edge that is not periodic.

use std::sync::Arc;

use glam::{DVec3, DVec4};
use itertools::Itertools;
use num_complex::Complex32;

use super::solution::Solution;
use crate::error::Result;
use crate::solvers::nlse::formula::min_max;
use crate::solvers::nlse::model::{Model, Term};

/// The potential is capped this many times the grid's finest rate above the wanted levels. A taller one would only add
/// rounding and work: ψ is nearly zero there, and [`Hamiltonian::undo_cap`] corrects for the rest.
const HEADROOM: f64 = 30.0;

#[derive(Clone, PartialEq)]
pub struct Hamiltonian {
    /// Of each component.
    pub a: Vec<f64>,
    frame: DVec4,
    fourth_order: bool,
    /// Each component's potential at every node, and then the coupling if there are two.
    pub terms: Vec<f32>,
    /// Those of the periodic part of a Bloch state. There are none in a problem that has no vector potential either.
    pub links: Vec<Complex32>,
    /// No level lies outside these.
    pub bounds: [f64; 2],
    /// The rows of `terms` that are capped, with their true values.
    capped: Arc<[(usize, f32)]>,
}

impl Hamiltonian {
    /// With a Bloch wave vector of zero.
    pub fn new(model: &Model) -> Result<Self> {
        let mut terms = model.components().map(Model::first_potential).collect::<Result<Vec<_>>>()?.concat();
        let coupling = if model.is_spinor() { model.values(Term::Coupling, 1, 0.0)? } else { Vec::new() };
        let reach =
            model.carried_rate() + coupling.iter().map(|&value| 0.5 * f64::from(value.abs())).fold(0.0, f64::max);
        let finest = model.components().map(Model::finest_rate).fold(0.0, f64::max);
        let cap = (f64::from(under_levels(model, &terms)) + HEADROOM * (finest + reach)) as f32;
        let tall = terms.iter_mut().enumerate().filter(|(_, value)| **value > cap);
        let capped = tall.map(|(row, value)| (row, std::mem::replace(value, cap))).collect();
        // A radial equation's potential is deepest on the wall, where there is no ψ.
        let [low, high] = min_max(inner(model, &terms).map(f64::from));
        terms.extend(coupling);
        let own = Self {
            a: model.components().map(|own| own.a).collect(),
            frame: model.frame,
            fourth_order: model.fourth_order,
            terms,
            links: Vec::new(),
            bounds: [low - reach, high + reach + finest],
            capped,
        };
        own.at(model, DVec3::ZERO)
    }

    /// The same with a Bloch wave vector, which acts on the periodic part as a uniform vector potential.
    pub fn at(&self, model: &Model, bloch: DVec3) -> Result<Self> {
        let links = if has_links(model) { model.gauge.links(|_| bloch * model.lattice.spacing)? } else { Vec::new() };
        Ok(Self { links, ..self.clone() })
    }

    /// Perturbation theory in 1/V: under a tall barrier ψ goes as 1/(V − E), and lowers the level by (V − E)|ψ|².
    pub fn undo_cap(&self, solution: &mut Solution) {
        let mut below = f64::NEG_INFINITY;
        for (energy, wave) in solution.energies.iter_mut().zip(&mut solution.waves).filter(|_| !self.capped.is_empty())
        {
            let norm: f64 = wave.iter().map(|value| f64::from(value.norm_sqr())).sum();
            let mut shift = 0.0;
            for &(row, value) in self.capped.iter() {
                let height = f64::from(self.terms[row]) - *energy;
                let ratio = height / (f64::from(value) - *energy);
                shift += height * (1.0 - ratio) * f64::from(wave[row].norm_sqr()) / norm;
                wave[row] *= ratio as f32;
            }
            *energy = below.max(*energy + shift);
            below = *energy;
        }
    }
}

/// The values at the nodes that are not on an edge.
fn inner(model: &Model, potentials: &[f32]) -> impl Iterator<Item = f32> {
    let lattice = &model.lattice;
    let is_inner = |row: usize| {
        let node = lattice.node(row % lattice.len() as usize);
        (0..lattice.axes).all(|axis| lattice.periodic[axis] || (1..lattice.counts[axis] - 1).contains(&node[axis]))
    };
    potentials.iter().enumerate().filter(move |(row, _)| is_inner(*row)).map(|(_, value)| *value)
}

/// The potential at so many of the lowest inner nodes that the wanted levels lie within the finest rate above it.
fn under_levels(model: &Model, potentials: &[f32]) -> f32 {
    let count = model.levels.as_ref().map_or(1, |levels| levels.count);
    inner(model, potentials).k_smallest_by(count + 2, f32::total_cmp).last().unwrap_or(f32::INFINITY)
}

pub fn has_links(model: &Model) -> bool {
    model.gauge.is_given() || model.levels.as_ref().is_some_and(|levels| levels.bloch.is_some())
}

/// Whether the eigenstates can all be real. It goes by the keys and not their values, so that a slider keeps it.
pub fn is_real(model: &Model) -> bool {
    !has_links(model) && !model.may_have_frame
}
