//! The pictures of a condensate.

use std::f64::consts::PI;

use super::fields;
use super::model::Model;
use super::rates::Rates;
use crate::ops::Field;
use crate::solvers::{Layer, Panel, Scale, Style, View};

/// The potential's panel, beside the main one's 1.
const POTENTIAL_WEIGHT: f32 = 0.3;

pub fn all(model: &Model, rates: &Rates) -> Vec<View> {
    let peak = if rates.peak_density > 0.0 { rates.peak_density } else { 1.0 };
    let density = Scale::growing("Density |ψ|²", [0.0, 1.15 * peak]);
    let phase = Scale::fixed("Phase", [-PI, PI]);
    let mut views = vec![
        view(model, rates, ("both", "Density and phase"), vec![fields::psi(model)], density.clone()),
        view(model, rates, ("density", "Density"), vec![fields::density(model)], density),
        view(model, rates, ("phase", "Phase"), vec![fields::phase(model)], phase),
    ];
    if model.grid.axes == 1 {
        let parts = vec![fields::real_part(model), fields::imaginary_part(model)];
        let values = Scale::growing("ψ", [-1.15, 1.15].map(|side| side * peak.sqrt()));
        views.push(view(model, rates, ("parts", "Real and imaginary parts"), parts, values));
    }
    views
}

fn view(model: &Model, rates: &Rates, (name, label): (&str, &str), shown: Vec<Field>, values: Scale) -> View {
    let panels = if model.grid.axes == 1 {
        let curves = shown.into_iter().enumerate().map(|(n, field)| Layer { field, style: Style::Curve(n) });
        [Panel::graph(&model.grid, curves.collect(), values)].into_iter().chain(potential_panel(model, rates)).collect()
    } else {
        shown.into_iter().map(|field| Panel::image(&model.grid, field, values.clone())).collect()
    };
    View { name: name.to_owned(), label: label.to_owned(), panels }
}

/// There even while a slider holds the potential flat, so that the picture does not jump when it moves.
fn potential_panel(model: &Model, rates: &Rates) -> Option<Panel> {
    let [low, high] = [rates.potential_range[0].min(0.0), rates.potential_range[1].max(0.0)];
    let values = Scale::growing("Potential", if low < high { [low, high] } else { [0.0, 1.0] });
    let layers = vec![Layer { field: fields::potential(model), style: Style::Curve(2) }];
    let panel = Panel { weight: POTENTIAL_WEIGHT, ..Panel::graph(&model.grid, layers, values) };
    model.potential.constant().is_none().then_some(panel)
}
