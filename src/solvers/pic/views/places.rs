//! Particles where they are, and the orbits of test particles.

use glam::DVec2;

use super::{Pictures, QUIET_FIELD};
use crate::ops::FieldKind;
use crate::physics::particles::Coordinate::*;
use crate::physics::particles::Plasma;
use crate::solvers::pic::orbits;
use crate::solvers::pic::outputs::{particle_field, whole_field};
use crate::solvers::{Layer, Panel, Scale, Seeding, Space, Style, VectorField, View};

/// So many particles are drawn as markers.
const FEW: u32 = 64;

fn has_b_in_plane(plasma: &Plasma) -> bool {
    let is_applied = plasma.external.as_ref().is_some_and(|own| own.parts[3..5].iter().any(Option::is_some));
    let model = &plasma.maxwell;
    is_applied || !plasma.is_frozen || model.is_magnetostatic() || model.background_b.truncate() != DVec2::ZERO
}

impl Pictures<'_> {
    /// The particles where they are. Few are drawn large.
    pub(super) fn in_place(&self, indices: impl Iterator<Item = usize>) -> Vec<Layer> {
        let shader = self.plasma.domain.places();
        let layer = |index: usize| Layer {
            field: particle_field(self.plasma, index, FieldKind::Points, shader.clone()),
            style: if self.plasma.count(&self.plasma.species[index]) <= FEW {
                Style::Dots(index)
            } else {
                Style::Points(index)
            },
        };
        indices.map(layer).collect()
    }

    /// Layers in a box that has no field in it.
    pub(super) fn bare(&self, layers: Vec<Layer>) -> Panel {
        let [x, y, z] = [X, Y, Z].map(|coordinate| self.axis(coordinate));
        let values = Scale { quantity: Some("length"), ..Scale::fixed(&y.label, y.range) };
        let space = if self.plasma.grid().axes == 3 { Space::Solid([y, z]) } else { Space::Plane(y) };
        self.annotated(Panel::new(x, space, layers, values))
    }

    /// Test particles with their trails, and if wanted those of their guiding centres.
    pub(super) fn orbits(&self, with_centers: bool) -> Vec<Layer> {
        let plasma = self.plasma;
        let tests = || (0..plasma.species.len()).filter(|&index| plasma.species[index].is_test);
        let trailing = || tests().filter(|&index| plasma.species[index].trails > 0).enumerate();
        let lines = |kind: usize| {
            trailing().map(move |(number, index)| orbits::layers(plasma, index, number == 0)[kind].clone())
        };
        let (dots, crowds): (Vec<_>, Vec<_>) =
            self.in_place(tests()).into_iter().partition(|own| matches!(own.style, Style::Dots(_)));
        crowds.into_iter().chain(lines(0)).chain(lines(1).filter(|_| with_centers)).chain(dots).collect()
    }

    /// Those alone, and in each field.
    pub(super) fn of_orbits(&self) -> Vec<View> {
        let plasma = self.plasma;
        let [orbits, guided] = [false, true].map(|with_centers| self.orbits(with_centers));
        if orbits.is_empty() {
            return Vec::new();
        }
        let seeding = Seeding { is_faint: true, ..self.seeding() };
        let within = |vector, label: &str, peak: f64| {
            let least = if peak > 0.0 { peak } else { QUIET_FIELD.powi(3) };
            let lines = whole_field(plasma, vector, label, false);
            if plasma.grid().axes == 3 {
                return self.bare(orbits.clone()).with_field_lines(lines, least, seeding);
            }
            let strength = whole_field(plasma, vector, label, true);
            let mut panel = self.annotated(Panel::image(plasma.grid(), strength, Scale::growing(label, [0.0, least])));
            if vector == VectorField::E || has_b_in_plane(plasma) {
                panel = panel.with_field_lines(lines, least, seeding);
            }
            panel.layers.extend_from_slice(if vector == VectorField::B { &guided } else { &orbits });
            panel
        };
        vec![
            View::new("orbits", "Orbits", [self.bare(orbits.clone())]),
            View::new("guiding_centers", "Orbits and guiding centres", [self.bare(guided.clone())]),
            View::new(
                "orbits_b",
                "Orbits in the magnetic field",
                [within(VectorField::B, "Magnetic field", plasma.initial_peaks[1])],
            ),
            View::new(
                "orbits_e",
                "Orbits in the electric field",
                [within(VectorField::E, "Electric field", plasma.initial_peaks[0])],
            ),
        ]
    }
}
