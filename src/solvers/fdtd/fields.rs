//! What can be probed and shown of an FDTD run.

use glam::DVec3;

use super::electron_outputs as electrons;
use super::light::Light;
use crate::ops::{Field, FieldKind, Lattice};
use crate::physics::maxwell::{self, Component, Kind, Mode, Model, tiled};
use crate::solvers::{Layer, Mark, Panel, Scale, Style, Total, Units, View};

pub const INTENSITY: &str = "intensity";

#[derive(PartialEq)]
pub enum Source {
    Fields,
    Intensity,
}

/// A field on the nodes, whose value is one call to a function of `maxwell/tiled/derived.wgsl`.
fn derived(model: &Model, name: &str, label: &str, kind: FieldKind, value: &str) -> Field {
    let shader = tiled::shader("maxwell/tiled/derived", model);
    Field::new(name, label, kind, Lattice::on(&model.grid, [false; 3]), shader)
        .with_value(value)
        .with_source(Source::Fields)
}

fn scalar(model: &Model, name: &str, label: &str, kind: FieldKind, value: &str) -> Field {
    derived(model, name, label, kind, &format!("vec4f({value}, 0.0, 0.0, 0.0)"))
}

fn component(model: &Model, component: Component) -> Field {
    let value = format!("{}({}, node)", if component.magnetic { "magnetic_now" } else { "electric" }, component.axis);
    Field {
        lattice: component.lattice(&model.grid),
        ..scalar(model, component.name(), component.label(), FieldKind::Signed, &value)
    }
}

/// The main component comes first, and the last scalar is the energy density.
pub fn fields(model: &Model) -> Vec<Field> {
    let main = model.mode.main();
    let others = model.mode.components().filter(|other| *other != main);
    let mut fields: Vec<Field> = [main].into_iter().chain(others).map(|each| component(model, each)).collect();
    let energy = scalar(model, "energy_density", "Energy density", FieldKind::Magnitude, "energy_density(node)");
    let shader = tiled::vacuum_shader("fdtd/intensity", model);
    let intensity = Field::new(INTENSITY, "Intensity", FieldKind::Magnitude, energy.lattice.clone(), shader);
    fields.push(intensity.with_source(Source::Intensity));
    fields.push(energy);
    let vectors = [
        (model.mode != Mode::Tm, "e", "E", "electric_at_node(node)"),
        (model.mode != Mode::Te, "b", "B", "induction_at_node(node)"),
        (true, "poynting", "Poynting", "poynting(node)"),
    ];
    let in_plane = vectors.into_iter().filter(|(present, ..)| *present);
    fields.extend(in_plane.map(|(_, name, label, value)| {
        derived(model, name, label, FieldKind::Vector, &format!("vec4f({value}, 0.0)"))
    }));
    fields
}

/// The electric, magnetic and plasma energy densities, then all that lies in the absorbing layer.
pub fn energy_parts(model: &Model) -> Field {
    derived(model, "energy", "Energy", FieldKind::Signed, "cell_energy(node)")
}

pub fn induction(model: &Model) -> Field {
    scalar(model, "induction", "|B|", FieldKind::Magnitude, "length(induction_at_node(node))")
}

pub fn totals(light: &Light) -> Vec<Total> {
    let parts = energy_parts(&light.model);
    let volume = parts.lattice.cell_volume();
    let total = |name: &str, label: &str, weights: DVec3| {
        Total::new(name, label, vec![parts.clone()], move |sums| volume * sums[0].sum.truncate().dot(weights))
    };
    let mut totals = vec![
        total("energy", "Energy", DVec3::ONE),
        total("electric_energy", "Electric energy", DVec3::X),
        total("magnetic_energy", "Magnetic energy", DVec3::Y),
    ];
    totals.extend((!light.bunches.is_empty()).then(|| electrons::totals(light)).into_iter().flatten());
    totals
}

pub fn views(light: &Light, fields: &[Field], units: &Units) -> Vec<View> {
    let model = &light.model;
    // Far below what any source will bring, and far above rounding noise.
    let least = if model.sources.is_empty() && model.initial_formulas().count() == 0 { 0.05 } else { 1e-9 };
    let faint = model.sources.iter().map(|source| 0.05 * source.amplitude.abs()).fold(least, f64::max);
    let (vectors, scalars): (Vec<&Field>, Vec<&Field>) =
        fields.iter().partition(|field| field.kind == FieldKind::Vector);
    let panel = |field: &Field, style: Style| {
        let start = if field.kind == FieldKind::Signed { [-faint, faint] } else { [0.0, faint * faint] };
        dressed(light, field, style, Scale::growing(&field.label, start))
    };
    let view = |name: String, label: String, panel: Panel| View { name, label, panels: vec![panel] };
    let flat = if model.grid.axes == 3 { Style::Slices } else { Style::Image };
    let mut views = Vec::new();
    for field in &scalars {
        let Field { name, label, .. } = field;
        views.push(view(name.clone(), label.clone(), panel(field, flat)));
        // H costs five times as much to read, too much for every step of every ray.
        let is_electric = model.mode.components().any(|own| !own.magnetic && component(model, own) == **field);
        if model.grid.axes == 3 && (is_electric || field.source() == Ok(&Source::Intensity)) {
            for (word, style) in [("volume", Style::Volume), ("surface", Style::Surface)] {
                views.push(view(format!("{name}_{word}"), format!("{label}, {word}"), panel(field, style)));
            }
        }
    }
    for &vector in &vectors {
        // The Poynting vector comes last, and goes over the energy density.
        let is_flow = Some(&vector) == vectors.last();
        let under = scalars[if is_flow { scalars.len() - 1 } else { 0 }];
        let panel = panel(under, flat).with_arrows(vector.clone(), if is_flow { faint * faint } else { faint });
        views.push(view(format!("{}_arrows", vector.name), format!("{} arrows", vector.label), panel));
    }
    if !light.bunches.is_empty() {
        let mut both =
            View { name: "electron_spectrum".to_owned(), label: "Electron spectrum".to_owned(), ..views[0].clone() };
        both.panels.push(electrons::spectrum(light, units.of(electrons::NAME)));
        views.push(both);
    }
    views
}

/// A field's panel, with the objects and sources over it.
fn dressed(light: &Light, field: &Field, style: Style, values: Scale) -> Panel {
    let model = &light.model;
    let mut panel = match style {
        Style::Image => Panel::image(&model.grid, field.clone(), values),
        _ => Panel::solid(&model.grid, field.clone(), style, values),
    };
    let styles: &[Style] = match style {
        _ if model.objects.is_empty() => &[],
        Style::Image => &[Style::Image],
        Style::Slices => &[Style::Slices, Style::Surface],
        _ => &[Style::Surface],
    };
    let matter = derived(model, "objects", "Objects", FieldKind::Matter, "appearance(node)");
    panel.layers.extend(styles.iter().map(|&style| Layer { field: matter.clone(), style }));
    if !light.bunches.is_empty() {
        electrons::overlay(light, &mut panel);
    }
    let ([low, high], is_flat) = (model.interior(), model.grid.axes == 2);
    let sources = model.sources.iter().filter(|source| is_flat || matches!(source.kind, Kind::Current { .. }));
    panel.marks.extend(sources.map(|source| source_mark(model, source)));
    panel.marks.extend((is_flat && model.absorbs()).then_some(Mark::Interior { low, high }));
    panel
}

fn source_mark(model: &Model, source: &maxwell::Source) -> Mark {
    let half = match &source.kind {
        Kind::Current { extent, .. } => 0.5 * *extent,
        Kind::Wave(wave) => {
            let k = std::f64::consts::TAU * source.signal.frequency;
            let reach = wave.beam.map_or(model.grid.size.length(), |beam| beam.radius_at_launch(k));
            1.5 * reach * DVec3::Z.cross(wave.sheet_normal(&model.grid)).normalize_or(DVec3::Y)
        }
    };
    Mark::Source { from: source.center - half, to: source.center + half }
}
