//! Totals over the whole box, and the units in which quantities are shown.

use std::sync::Arc;

use glam::DVec4;

use crate::ops::{Field, Summary};

/// How a number reads on screen: times `factor`, followed by `symbol`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    pub symbol: &'static str,
    pub factor: f64,
}

impl Unit {
    pub const NONE: Self = Self { symbol: "", factor: 1.0 };

    pub fn label(&self, quantity: &str) -> String {
        if self.symbol.is_empty() { quantity.to_owned() } else { format!("{quantity} ({})", self.symbol) }
    }
}

/// Units for the screen, by the name of a field or total, or `length` or `time`. Files keep the solver's own numbers.
#[derive(Clone, Debug, Default)]
pub struct Units(pub Vec<(String, Unit)>);

impl Units {
    pub fn of(&self, name: &str) -> Unit {
        self.0.iter().find(|(known, _)| known == name).map_or(Unit::NONE, |(_, unit)| *unit)
    }
}

/// Turns the plain sums and extremes of a total's fields, in order, into its value.
pub type Combine = Arc<dyn Fn(&[Summary]) -> f64 + Send + Sync>;

#[derive(Clone)]
pub struct Total {
    pub name: String,
    pub label: String,
    pub fields: Vec<Field>,
    pub combine: Combine,
}

impl Total {
    pub fn new(
        name: &str,
        label: &str,
        fields: Vec<Field>,
        combine: impl Fn(&[Summary]) -> f64 + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.to_owned(), label: label.to_owned(), fields, combine: Arc::new(combine) }
    }

    /// The integral over the box of a field's four numbers, each with its weight.
    pub fn integral(name: &str, label: &str, density: Field, weights: DVec4) -> Self {
        let volume = density.lattice.cell_volume();
        Self::of(name, label, density, move |all| all.sum.dot(weights) * volume)
    }

    /// One that needs a single field.
    pub fn of(name: &str, label: &str, field: Field, value: impl Fn(&Summary) -> f64 + Send + Sync + 'static) -> Self {
        Self::new(name, label, vec![field], move |sums| value(&sums[0]))
    }
}
