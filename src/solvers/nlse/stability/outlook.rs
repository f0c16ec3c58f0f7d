//! The forecasts of all of an equation's terms, taken together.

use crate::error::Error;
use crate::solvers::nlse::formula::forecast::{self, Forecast, Span};
use crate::solvers::nlse::model::Model;

pub struct Outlook<'a> {
    /// The potentials', and then the coupling's.
    pub forecasts: Vec<Forecast<'a>>,
    model: &'a Model,
}

impl<'a> Outlook<'a> {
    /// For any times within the `span`.
    pub fn new(model: &'a Model, span: Span) -> Self {
        Self { forecasts: model.terms().map(|term| Forecast::new(term, &model.lattice, span)).collect(), model }
    }

    /// The larger of what the potentials add to a rate, and what the coupling adds to that.
    fn combined(&self, of: impl Fn(&Forecast) -> f64) -> f64 {
        let (potentials, coupling) = self.forecasts.split_at(self.model.components().count());
        potentials.iter().map(&of).fold(0.0, f64::max) + coupling.iter().map(|own| 0.5 * of(own)).sum::<f64>()
    }

    /// With the walls.
    pub fn peak(&self, span: Span) -> f64 {
        self.combined(|own| own.peak(span)) + self.model.walls.peak()
    }

    pub fn change(&self, span: Span) -> f64 {
        self.combined(|own| own.change(span))
    }

    pub fn jump(&self, span: Span, time_step: f64) -> f64 {
        self.combined(|own| own.jump(span, time_step))
    }
}

/// The first place within the span at which a moving term stops being a finite real number.
pub fn first_fault(model: &Model, span: Span) -> Option<Error> {
    model
        .terms()
        .filter(|term| term.formula.uses_input(3))
        .find_map(|term| forecast::first_fault(term, &model.lattice, span))
}
