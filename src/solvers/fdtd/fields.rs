//! What can be probed and shown of an FDTD run.

use glam::DVec3;

use super::component::{Component, Mode};
use super::electrons::outputs as electrons;
use super::model::Model;
use super::source::{Kind, Source};
use super::stepper;
use crate::ops::{Field, FieldKind, Lattice};
use crate::solvers::{Layer, Mark, Panel, Scale, Style, Total, Units, View};

pub const INTENSITY: &str = "intensity";

/// A field on the nodes, whose value is an expression in `node` over the functions of `fdtd/derived.wgsl`.
fn derived(model: &Model, name: &str, label: &str, kind: FieldKind, value: &str) -> Field {
    let (lattice, shader) = (Lattice::on(&model.grid, [false; 3]), stepper::shader("fdtd/derived", model));
    Field::new(name, label, kind, lattice, shader).with_value(value)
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

/// The main component first.
pub fn fields(model: &Model) -> Vec<Field> {
    let main = model.mode.main();
    let others = model.mode.components().filter(|other| *other != main);
    let mut fields: Vec<Field> = [main].into_iter().chain(others).map(|each| component(model, each)).collect();
    let energy = scalar(model, "energy_density", "Energy density", FieldKind::Magnitude, "energy_density(node)");
    let shader = stepper::vacuum_shader("fdtd/intensity", model);
    fields.push(Field { name: INTENSITY.to_owned(), label: "Intensity".to_owned(), shader, ..energy.clone() });
    fields.push(energy);
    let vectors = [
        (model.mode != Mode::Tm, "e", "E", "electric_at_node(node)"),
        (model.mode != Mode::Te, "b", "B", "induction_at_node(node)"),
        (true, "poynting", "Poynting", "cross(electric_at_node(node), magnetic_at_node(node))"),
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

pub fn totals(model: &Model) -> Vec<Total> {
    let parts = energy_parts(model);
    let volume = parts.lattice.cell_volume();
    let total = |name: &str, label: &str, weights: DVec3| {
        Total::new(name, label, vec![parts.clone()], move |sums| volume * sums[0].sum.truncate().dot(weights))
    };
    let mut totals = vec![
        total("energy", "Energy", DVec3::ONE),
        total("electric_energy", "Electric energy", DVec3::X),
        total("magnetic_energy", "Magnetic energy", DVec3::Y),
    ];
    totals.extend((!model.bunches.is_empty()).then(|| electrons::totals(model)).into_iter().flatten());
    totals
}

pub fn views(model: &Model, fields: &[Field], units: &Units) -> Vec<View> {
    // Far below what any source will bring, and far above rounding noise.
    let least = if model.sources.is_empty() && model.initial.is_empty() { 0.05 } else { 1e-9 };
    let faint = model.sources.iter().map(|source| 0.05 * source.amplitude.abs()).fold(least, f64::max);
    let (vectors, scalars): (Vec<&Field>, Vec<&Field>) =
        fields.iter().partition(|field| field.kind == FieldKind::Vector);
    let panel = |field: &Field, style: Style| {
        let start = if field.kind == FieldKind::Signed { [-faint, faint] } else { [0.0, faint * faint] };
        dressed(model, field, style, Scale::growing(&field.label, start))
    };
    let view = |name: String, label: String, panel: Panel| View { name, label, panels: vec![panel] };
    let flat = if model.grid.axes == 3 { Style::Slices } else { Style::Image };
    let mut views = Vec::new();
    for field in &scalars {
        let Field { name, label, .. } = field;
        views.push(view(name.clone(), label.clone(), panel(field, flat)));
        // H costs five times as much to read, too much for every step of every ray.
        if model.grid.axes == 3 && ["ex", "ey", "ez", INTENSITY].contains(&name.as_str()) {
            for (word, style) in [("volume", Style::Volume), ("surface", Style::Surface)] {
                views.push(view(format!("{name}_{word}"), format!("{label}, {word}"), panel(field, style)));
            }
        }
    }
    for vector in vectors {
        let is_flow = vector.name == "poynting";
        let under = scalars.iter().find(|field| is_flow && field.name == "energy_density").unwrap_or(&scalars[0]);
        let panel = panel(under, flat).with_arrows(vector.clone(), if is_flow { faint * faint } else { faint });
        views.push(view(format!("{}_arrows", vector.name), format!("{} arrows", vector.label), panel));
    }
    if !model.bunches.is_empty() {
        let mut both =
            View { name: "electron_spectrum".to_owned(), label: "Electron spectrum".to_owned(), ..views[0].clone() };
        both.panels.push(electrons::spectrum(model, units.of(electrons::PREFIX)));
        views.push(both);
    }
    views
}

/// A field's panel, with the objects and sources over it.
fn dressed(model: &Model, field: &Field, style: Style, values: Scale) -> Panel {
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
    let matter = derived(model, "objects", "Objects", FieldKind::Matter, "look(node)");
    panel.layers.extend(styles.iter().map(|&style| Layer { field: matter.clone(), style }));
    if !model.bunches.is_empty() {
        electrons::overlay(model, &mut panel);
    }
    let ([low, high], is_flat) = (model.interior(), model.grid.axes == 2);
    let sources = model.sources.iter().filter(|source| is_flat || matches!(source.kind, Kind::Current { .. }));
    panel.marks.extend(sources.map(|source| source_mark(model, source)));
    panel.marks.extend((is_flat && model.absorbs()).then_some(Mark::Interior { low, high }));
    panel
}

fn source_mark(model: &Model, source: &Source) -> Mark {
    let half = match &source.kind {
        Kind::Current { extent, .. } => 0.5 * *extent,
        Kind::Wave(wave) => {
            let reach = wave.beam.map_or(model.grid.size.length(), |(waist, focus)| {
                waist.hypot(focus / (std::f64::consts::PI * waist * source.signal.frequency))
            });
            1.5 * reach * DVec3::Z.cross(wave.sheet_normal(&model.grid)).normalize_or(DVec3::Y)
        }
    };
    Mark::Source { from: source.center - half, to: source.center + half }
}
