//! The linear problem at t = 0, with a hard wall at every edge that is not periodic.

use glam::{DVec3, DVec4};
use num_complex::Complex32;

use crate::error::Result;
use crate::solvers::nlse::formula::min_max;
use crate::solvers::nlse::model::{Model, Term};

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
}

impl Hamiltonian {
    /// With a Bloch wave vector of zero.
    pub fn new(model: &Model) -> Result<Self> {
        let mut terms = model.components().map(Model::first_potential).collect::<Result<Vec<_>>>()?.concat();
        let [low, high] = min_max(terms.iter().map(|&value| value.into()));
        let coupling = if model.is_spinor() { model.values(Term::Coupling, 1, 0.0)? } else { Vec::new() };
        let reach =
            model.carried_rate() + coupling.iter().map(|&value| 0.5 * f64::from(value.abs())).fold(0.0, f64::max);
        terms.extend(coupling);
        let finest = model.components().map(Model::finest_rate).fold(0.0, f64::max);
        let own = Self {
            a: model.components().map(|own| own.a).collect(),
            frame: model.frame,
            fourth_order: model.fourth_order,
            terms,
            links: Vec::new(),
            bounds: [low - reach, high + reach + finest],
        };
        own.at(model, DVec3::ZERO)
    }

    /// The same with a Bloch wave vector, which acts on the periodic part as a uniform vector potential.
    pub fn at(&self, model: &Model, bloch: DVec3) -> Result<Self> {
        let links = if has_links(model) { model.gauge.links(|_| bloch * model.lattice.spacing)? } else { Vec::new() };
        Ok(Self { links, ..self.clone() })
    }
}

pub fn has_links(model: &Model) -> bool {
    model.gauge.is_given() || model.levels.as_ref().is_some_and(|levels| levels.bloch.is_some())
}

/// Whether the eigenstates can all be real. It goes by the keys and not their values, so that a slider keeps it.
pub fn is_real(model: &Model) -> bool {
    !has_links(model) && !model.may_have_frame
}
