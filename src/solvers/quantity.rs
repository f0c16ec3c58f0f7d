//! Totals over the whole box, and the units in which quantities are shown.

use std::sync::Arc;

use glam::DVec4;

use super::view::{Role, Space, View};
use crate::ops::{Field, Summary};
use crate::units::{Dimension, Unit, UnitSystem};

/// Units for the screen, by the name of a field or total, or of a kind such as `length`. Files keep the solver's own numbers.
#[derive(Clone, Debug, Default)]
pub struct Units(pub Vec<(String, Unit)>);

impl Units {
    /// Those that every solver has.
    pub fn new(system: &UnitSystem) -> Self {
        let kinds = [
            ("length", system.usual(Dimension::LENGTH)),
            ("time", system.usual(Dimension::TIME)),
            ("speed", system.usual(Dimension::SPEED)),
            ("wave_number", system.usual(Dimension::WAVE_NUMBER)),
            ("rate", system.usual(Dimension::FREQUENCY)),
            ("frequency", system.hertz()),
            ("angular_frequency", system.angular()),
        ];
        Self(kinds.map(|(name, unit)| (name.to_owned(), unit)).into())
    }

    pub fn add(&mut self, names: &[&str], unit: Unit) {
        self.0.extend(names.iter().map(|name| ((*name).to_owned(), unit)));
    }

    /// Gives each axis and scale its unit. A scale that names no quantity has that of its first field.
    pub fn apply(&self, views: &mut [View]) {
        for panel in views.iter_mut().flat_map(|view| &mut view.panels) {
            let others = match &mut panel.space {
                Space::Graph => &mut [],
                Space::Plane(axis) | Space::Map(axis) => std::slice::from_mut(axis),
                Space::Solid(axes) => axes,
            };
            others.iter_mut().chain([&mut panel.x]).for_each(|axis| axis.unit = self.of(axis.quantity));
            let scales =
                [Some(&mut panel.values), panel.particles.as_mut(), panel.arrows.as_mut(), panel.backdrop.as_mut()];
            for (scale, role) in scales.into_iter().zip([Role::Values, Role::Particles, Role::Arrows, Role::Backdrop]) {
                let Some(scale) = scale else { continue };
                let first = panel.layers.iter().find(|layer| layer.style.role() == role);
                scale.unit = self.of(scale.quantity.or(first.map(|layer| &*layer.field.name)).unwrap_or_default());
            }
        }
    }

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
