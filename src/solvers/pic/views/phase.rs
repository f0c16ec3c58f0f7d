//! Phase spaces and distributions.

use super::{Pictures, component_of};
use crate::ops::FieldKind;
use crate::physics::particles::Coordinate::{self, *};
use crate::solvers::pic::outputs::{Projection, histogram, particle_field};
use crate::solvers::pic::schema::GridField::{self, *};
use crate::solvers::pic::tags::Tags;
use crate::solvers::{Layer, Panel, Scale, Space, Style, View};

/// Whether both are places, momenta or velocities, and so are drawn to one scale.
fn is_alike(first: Coordinate, second: Coordinate) -> bool {
    first as usize / 3 == second as usize / 3
}

impl Pictures<'_> {
    pub(super) fn points(&self, shown: Projection) -> Panel {
        let layer = |index| Layer {
            field: particle_field(self.plasma, index, FieldKind::Points, shown.shader(self.plasma)),
            style: Style::Points(index),
        };
        let layers = shown.indices().map(layer).chain(Tags::layers(self.plasma, shown)).collect();
        let up = self.axis(shown.up);
        let values =
            Scale { grows: self.momenta.is_none(), quantity: Some(up.quantity), ..Scale::fixed(&up.label, up.range) };
        let space = if is_alike(shown.across, shown.up) { Space::Plane(up) } else { Space::Graph };
        let panel = Panel {
            weight: 3.0,
            x: self.axis(shown.across),
            space,
            ..Panel::graph(self.plasma.grid(), layers, values)
        };
        if self.plasma.is_line() && shown.across == X { self.over_objects(panel) } else { panel }
    }

    fn density(&self, shown: Projection) -> Panel {
        let [across, up] = [shown.across, shown.up].map(|coordinate| self.axis(coordinate));
        let field = histogram(self.plasma, shown, "Density in phase space", &[across.range, up.range]);
        let values = Scale::growing(&field.label, [0.0, 1e-9]);
        let mut panel = Panel { weight: 3.0, ..Panel::map(across, up, field, values) };
        panel.layers.extend(Tags::layers(self.plasma, shown));
        panel
    }

    /// f(v), of the component that the phase space has upward.
    fn distribution(&self) -> Panel {
        let velocity = [Vx, Vy, Vz][component_of(self.chosen.up)];
        let x = self.axis(velocity);
        let curve = |species, label: &str, colour| Layer {
            field: histogram(self.plasma, Projection { across: velocity, up: velocity, species }, label, &[x.range]),
            style: Style::Curve(colour),
        };
        let mut layers: Vec<_> =
            self.chosen.indices().map(|index| curve(1 << index, &self.plasma.species[index].label, index)).collect();
        if layers.len() > 1 {
            let mut sum = curve(self.chosen.species, "Together", self.plasma.species.len());
            // A signed curve is not filled, and so hides none of the others.
            sum.field.kind = FieldKind::Signed;
            layers.push(sum);
        }
        Panel { weight: 2.0, x, ..Panel::graph(self.plasma.grid(), layers, Scale::growing("$f(v)$", [0.0, 1e-9])) }
    }

    pub(super) fn of_particles(&self) -> Vec<View> {
        let chosen = self.chosen;
        let axes = self.plasma.grid().axes;
        let over = |panel: Panel, label: &str, names: &[GridField]| {
            let fields = (axes == 1 && panel.x == self.axis(X)).then(|| self.graph(label, names));
            [panel].into_iter().chain(fields)
        };
        let against_x = |up| self.points(Projection { across: X, up, ..chosen });
        let mut views = vec![
            View::new("phase", "Phase space", over(self.points(chosen), "Electric field", &[Ex])),
            View::new("phase_density", "Phase-space density", over(self.density(chosen), "Electric field", &[Ex])),
            View::new("distribution", "Velocity distribution", [self.points(chosen), self.distribution()]),
        ];
        if axes == 3 {
            views.push(View::new("particles", "Particles", [self.bare(self.in_place(chosen.indices()))]));
        } else if axes == 2 {
            views.push(View::new("particles", "Particles", [self.annotated(against_x(Y))]));
        } else {
            views.push(View::new("phase_y", "Motion along y", over(against_x(Py), "$E$ and $cB$", &[Ey, Bz])));
            views.push(View::new("phase_z", "Motion along z", over(against_x(Pz), "$E$ and $cB$", &[Ez, By])));
        }
        views
    }
}
