//! The pictures of an FDTD run.

use super::annotations::annotated;
use super::averages::{color, intensity, phasor};
use super::electron_outputs as electrons;
use super::fields;
use super::light::Light;
use super::sizes::Sizes;
use super::{line_views, ray};
use crate::ops::{Field, FieldKind};
use crate::physics::maxwell::Mode;
use crate::solvers::fourier;
use crate::solvers::{Layer, Panel, Scale, Style, Units, View};

pub fn views(light: &Light, units: &Units) -> Vec<View> {
    let model = &light.model;
    let fields = fields::plain(model);
    // Far below what any source will bring, and far above rounding noise.
    let least = match model.sources.is_empty() && model.initial_formulas().count() == 0 {
        _ if model.is_electrostatic() => 0.05 * Sizes::of(model).electric,
        _ if model.is_magnetostatic() => 0.05 * Sizes::of(model).magnetic,
        true => 0.05,
        false => 1e-9,
    };
    let faint = model.sources.iter().map(|source| 0.05 * source.amplitude.abs()).fold(least, f64::max);
    let (vectors, scalars): (Vec<_>, Vec<_>) = fields.iter().partition(|field| field.kind == FieldKind::Vector);
    let scale = |field: &Field| {
        Scale::growing(
            &field.label,
            if field.kind == FieldKind::Signed { [-faint, faint] } else { [0.0, faint * faint] },
        )
    };
    let image = |field: &Field| annotated(light, Panel::image(&model.grid, field.clone(), scale(field)));
    let mut views = Vec::new();
    for field @ Field { name, label, .. } in scalars.iter().copied() {
        views.push(View::new(name, label, [image(field)]));
        // H costs five times as much to read, too much for every step of every ray.
        let is_electric = model.mode.components().any(|own| !own.magnetic && own.name() == name);
        if model.grid.axes == 3 && (is_electric || name == intensity::NAME) {
            for (word, style) in [("volume", Style::Volume), ("surface", Style::Surface)] {
                let panel = annotated(light, Panel::solid(&model.grid, field.clone(), style, scale(field)));
                views.push(View::new(&format!("{name}_{word}"), &format!("{label}, {word}"), [panel]));
            }
        }
    }
    for &vector in &vectors {
        // The Poynting vector comes last, and goes over the energy density.
        let is_flow = Some(&vector) == vectors.last();
        let under = scalars[if is_flow { scalars.len() - 1 } else { 0 }];
        let panel = image(under).with_arrows(vector.clone(), if is_flow { faint * faint } else { faint });
        views.push(View::new(&format!("{}_arrows", vector.name), &format!("{} arrows", vector.label), [panel]));
        if is_flow {
            let panel = image(under).with_field_lines(vector.clone(), faint * faint, Default::default());
            views.push(View::new("poynting_lines", "Poynting lines", [panel]));
        }
    }
    let lined = line_views::views(light, faint);
    views.splice(if model.has_steady_field() { 0..0 } else { views.len()..views.len() }, lined);
    if model.is_static {
        return views;
    }
    if let Some([_, drawn]) = color::fields(light) {
        views.push(View::new(color::NAME, "True colour", [image(&drawn)]));
    }
    views.extend(phasor_views(light, faint));
    if model.grid.axes == 3 {
        let lines =
            ray::fields(model).into_iter().zip([1, 0]).flat_map(|(fields, color)| fields.map(|field| (field, color)));
        views.push(View::new("ray", "$E$ and $B$ along a ray", [in_space(light, lines)]));
    }
    views.extend(fourier::lobes(&light.monitors, model, |panel| annotated(light, panel)));
    if !light.bunches.is_empty() {
        let panels = [image(scalars[0]), electrons::spectrum(light, units.of(electrons::NAME))];
        views.push(View::new("electron_spectrum", "Electron spectrum", panels));
    }
    views
}

/// Those of the field at one frequency.
fn phasor_views(light @ Light { model, .. }: &Light, faint: f64) -> Vec<View> {
    let fields = phasor::fields(model);
    let image = |field: &Field, scale: Scale| annotated(light, Panel::image(&model.grid, field.clone(), scale));
    let amplitude = || image(&fields[0], Scale::growing(&fields[0].label, [0.0, faint]));
    let under = |field: Field, style: Style| {
        let mut panel = amplitude();
        panel.layers.push(Layer { field, style });
        panel
    };
    let mut views = vec![
        View::new("amplitude", "Amplitude", [amplitude()]),
        View::new(
            "phasor",
            "Amplitude and phase",
            [image(&fields[1], Scale::growing(&fields[1].label, [0.0, faint * faint]))],
        ),
        View::new(
            "wavefronts",
            "Wavefronts",
            [under(Field { label: "Crests".into(), ..fields[1].clone() }, Style::Crests)],
        ),
    ];
    let flow = phasor::flow_lines(model);
    let ellipses = phasor::ellipses(model);
    let [flow, ellipses] = [flow, ellipses].map(|field| match model.grid.axes {
        3 => in_space(light, [(field, 2)]),
        _ => under(field, Style::Lines(None)),
    });
    views.push(View::new(phasor::FLOW, "Energy flow lines", [flow]));
    views.extend((model.mode != Mode::Tm).then(|| View::new(phasor::ELLIPSES, "Polarisation ellipses", [ellipses])));
    views
}

/// Lines among the objects, each with its colour.
fn in_space(light: &Light, lines: impl IntoIterator<Item = (Field, usize)>) -> Panel {
    let layers: Vec<_> =
        lines.into_iter().map(|(field, color)| Layer { field, style: Style::Lines(Some(color)) }).collect();
    let first = Panel::solid(&light.model.grid, layers[0].field.clone(), layers[0].style, Scale::fixed("", [0.0, 1.0]));
    annotated(light, Panel { layers, ..first })
}
