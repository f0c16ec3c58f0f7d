//! The pictures with field lines.

use super::annotations::annotated;
use super::light::Light;
use super::sizes::Sizes;
use super::{fields, steady_fields};
use crate::ops::{Field, FieldKind};
use crate::physics::maxwell::{Charge, Component, Kind, Mode, Model};
use crate::scene::Cuboid;
use crate::solvers::{Layer, Panel, Scale, Seeding, Style, View};

/// The lines of the largest charge, in a plane and in space.
const LINES_A_CHARGE: [f64; 2] = [16.0, 48.0];

struct Pictures<'a> {
    light: &'a Light,
    model: &'a Model,
    sizes: Sizes,
    /// The least that a range of waves reaches.
    faint: f64,
}

/// The first is the one that suits a scene with steady sources best.
pub fn views(light: &Light, faint: f64) -> Vec<View> {
    let model = &light.model;
    let pictures = Pictures { light, model, sizes: Sizes::of(model), faint };
    let mut views = [pictures.electric(), pictures.magnetic()];
    if model.is_magnetostatic() && !model.is_electrostatic() {
        views.reverse();
    }
    views.concat()
}

impl Pictures<'_> {
    fn least(&self, size: f64) -> f64 {
        if self.model.has_steady_field() { 0.1 * size } else { self.faint }
    }

    fn image(&self, field: Field, least: f64) -> Panel {
        let scale = Scale::growing(&field.label, [if field.kind == FieldKind::Signed { -least } else { 0.0 }, least]);
        Panel::image(&self.model.grid, field, scale)
    }

    /// In space, lines stand alone among the objects.
    fn lined(&self, under: Option<Panel>, lines: Field, size: f64, flux: Option<f64>) -> Panel {
        let alone = || Panel::solid(&self.model.grid, lines.clone(), Style::FieldLines, Scale::fixed("", [0.0, 1.0]));
        let mut panel = annotated(self.light, under.unwrap_or_else(alone));
        panel.layers.retain(|layer| layer.style != Style::FieldLines);
        let source = self.model.sources.iter().find(|source| matches!(source.kind, Kind::Current { .. }));
        let [low, high] = self.model.interior();
        let seeding = Seeding {
            flux,
            focus: source.map_or(self.model.middle_of_magnets(), |source| source.center),
            radiates: source.is_some() || self.model.charges.iter().any(Charge::has_path),
            bounds: (!self.model.is_static).then_some(Cuboid::between(low, high)),
            is_faint: false,
        };
        let mut panel = panel.with_field_lines(lines, self.least(size), seeding);
        if panel.values.label.is_empty() {
            panel.layers.rotate_right(1);
        }
        panel
    }

    fn filings(&self, under: Panel, vector: Field, size: f64) -> Panel {
        let mut panel =
            annotated(self.light, under).with_arrows(Field { label: String::new(), ..vector }, self.least(size));
        panel.layers.last_mut().into_iter().for_each(|layer| layer.style = Style::Filings);
        panel
    }

    /// The component across the plane, which a wave in it has.
    fn across(&self, magnetic: bool) -> Panel {
        self.image(fields::component(self.model, Component { magnetic, axis: 2 }), self.faint)
    }

    fn electric(&self) -> Vec<View> {
        let Self { model, sizes, .. } = *self;
        if model.mode == Mode::Tm {
            return Vec::new();
        }
        let is_flat = model.grid.axes == 2;
        let largest = model.charges.iter().map(|charge| charge.amount.abs()).reduce(f64::max).filter(|own| *own > 0.0);
        let flux = largest.map(|charge| charge / LINES_A_CHARGE[model.grid.axes - 2]);
        let lines = steady_fields::electric_lines(model);
        let lined = |under: Option<Panel>| self.lined(under, lines.clone(), sizes.electric, flux);
        let strength = || {
            self.image(steady_fields::size(model, ["e_size", "$|E|$"], "electric_at_node"), self.least(sizes.electric))
        };
        let potential = || {
            let mut panel = self.image(steady_fields::potential(model), self.least(sizes.voltage));
            let field = Field { label: "Equipotentials".to_owned(), ..panel.layers[0].field.clone() };
            panel.layers.push(Layer { field, style: Style::Contours });
            panel
        };
        let charged = |mut panel: Panel| {
            if model.is_electrostatic() && model.objects.iter().any(|own| own.conducts() || own.is_dielectric()) {
                let least = 0.02 * sizes.electric;
                panel.overlay = Some(Scale::growing("", [-least, least]));
                panel.layers.push(Layer { field: steady_fields::surface_charge(model), style: Style::Charge });
            }
            panel
        };
        let main = match (is_flat, model.is_static) {
            (false, _) => lined(None),
            (true, true) => charged(lined(Some(potential()))),
            (true, false) => charged(lined(Some(self.across(true)))),
        };
        let mut views = vec![View::new("e_lines", "Electric field lines", [main])];
        if model.is_static {
            let panel = if is_flat { annotated(self.light, potential()) } else { lined(Some(potential())) };
            views.push(View::new("potential", "Potential", [charged(panel)]));
        }
        if model.has_steady_field() {
            views.push(View::new("e_size", "Strength of $E$", [lined(Some(strength()))]));
            views.push(View::new(
                "e_filings",
                "Grass seeds in $E$",
                [self.filings(strength(), lines.clone(), sizes.electric)],
            ));
        }
        views
    }

    fn magnetic(&self) -> Vec<View> {
        let Self { model, sizes, .. } = *self;
        if model.mode == Mode::Te {
            return Vec::new();
        }
        let is_flat = model.grid.axes == 2;
        let strength =
            |names, vector| self.image(steady_fields::size(model, names, vector), self.least(sizes.magnetic));
        let of_b = || strength(["b_size", "$|B|$"], "induction_at_node");
        let lines = steady_fields::induction_lines(model);
        let lined = |under: Option<Panel>, lines: &Field| self.lined(under, lines.clone(), sizes.magnetic, None);
        let under = is_flat.then(|| if model.is_static { of_b() } else { self.across(false) });
        let mut views = vec![View::new("b_lines", "Magnetic field lines", [lined(under, &lines)])];
        if model.is_magnetostatic() {
            views.push(View::new("b_size", "Strength of $B$", [lined(Some(of_b()), &lines)]));
            views.push(View::new("b_filings", "Iron filings", [self.filings(of_b(), lines.clone(), sizes.magnetic)]));
        }
        if model.features.magnetized {
            let of_h = lined(
                is_flat.then(|| strength(["h_size", "$|H|$"], "magnetic_at_node")),
                &steady_fields::magnetic_lines(model),
            );
            views.push(View::new("h_lines", "Lines of $H$", [of_h.clone()]));
            views.extend(is_flat.then(|| View::new("b_and_h", "$B$ beside $H$", [lined(Some(of_b()), &lines), of_h])));
        }
        views
    }
}
