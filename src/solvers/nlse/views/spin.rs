//! The pictures of two components.

use super::Pictures;
use crate::ops::Recording;
use crate::solvers::nlse::outputs::fields::Quantity;
use crate::solvers::nlse::outputs::spin;
use crate::solvers::{Axis, Chart, Layer, Panel, Scale, Space, Style, View};

/// The sphere's panel reaches this far from its centre, which leaves room for the names of the poles.
const SPHERE_ROOM: f64 = 1.35;

impl Pictures<'_> {
    /// `trail` is the recording of the mean spin.
    pub(super) fn of_spinor(&self, trail: Option<&Recording>) -> Vec<View> {
        let Some((second, trail)) = self.model.second.as_deref().zip(trail) else { return Vec::new() };
        let second = Pictures { model: second, ..*self };
        let labelled = |own: &Pictures, label: &str| {
            let mut panel = own.usual();
            panel.values.label = format!("Density of the {label}");
            panel
        };
        let each = [labelled(self, "first"), labelled(&second, "second")];
        let total = self.panel(vec![spin::total_density(self.model)], self.density_scale());
        let pair = || self.over_potential(self.components());
        vec![
            View::new("components", "Both components", [pair()]),
            match self.model.grid.axes {
                1 => View::new("each", "Each component", each),
                2 => View::across("each", "Each component", each),
                _ => View::new("each", "The second component", each.into_iter().skip(1)),
            },
            View::new("total", "Density of both", [self.over_potential(total)]),
            View::new("spin", "Direction of the spin", [self.spin()]),
            View::across("sphere", "Bloch sphere", [Panel { weight: 1.2, ..pair() }, sphere(trail)]),
        ]
    }

    /// Two curves on a line, and elsewhere two colours.
    pub(super) fn components(&self) -> Panel {
        if self.model.grid.axes > 1 {
            let values =
                Scale { label: "The first component in orange, the second in blue".to_owned(), ..self.density_scale() };
            return self.panel(vec![spin::tinted(self.model)], values);
        }
        let curves = self.model.components().zip([("First component", 1), ("Second component", 0)]);
        let curves = curves.map(|(own, (label, color))| {
            let field = crate::ops::Field { label: label.to_owned(), ..Quantity::Density.field(own) };
            Layer { field, style: Style::Curve(color) }
        });
        self.with_dots(Panel::graph(&self.model.grid, curves.collect(), self.density_scale()))
    }

    fn spin(&self) -> Panel {
        let scale = |label: &str| Scale {
            quantity: Some("density"),
            ..Scale::growing(label, [-1.15 * self.peak, 1.15 * self.peak])
        };
        if self.model.grid.axes == 1 {
            return self.panel((0..3).map(|axis| spin::density(self.model, axis)).collect(), scale("Spin density"));
        }
        let upward = spin::density(self.model, 2);
        let panel = self.panel(vec![upward.clone()], scale(&upward.label));
        Panel { colors: ["Spin down", "Spin up"].map(str::to_owned), ..panel }
            .with_arrows(spin::direction(self.model), 0.5 * self.peak)
    }
}

fn sphere(trail: &Recording) -> Panel {
    let axis = Axis::new("", [-SPHERE_ROOM, SPHERE_ROOM]);
    let panel =
        Panel::new(axis.clone(), Space::Plane(axis), spin::sphere(trail), Scale::fixed("Bloch sphere", [0.0, 1.0]));
    Panel { chart: Some(Chart::Sphere), ..panel }
}
