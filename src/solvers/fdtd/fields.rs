//! What can be probed and shown of an FDTD run.

use glam::DVec3;

use super::component::Component;
use super::model::Model;
use super::source::{Kind, Source};
use super::stepper;
use crate::ops::{Field, FieldKind, Lattice};
use crate::solvers::{Layer, Mark, Panel, Scale, Style, Total, View};

pub const INTENSITY: &str = "intensity";

/// A field on the nodes, whose value is an expression in `node` over the functions of `fdtd/derived.wgsl`.
fn derived(model: &Model, name: &str, label: &str, kind: FieldKind, value: &str) -> Field {
    let shader = stepper::shader("fdtd/derived", model)
        .code(format!("fn field_value(node: vec3i) -> vec4f {{ return {value}; }}"));
    Field {
        name: name.to_owned(),
        label: label.to_owned(),
        kind,
        lattice: Lattice::on(&model.grid, [false; 3]),
        shader,
    }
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
    fields
}

pub fn totals(model: &Model) -> Vec<Total> {
    let parts = derived(model, "energy", "Energy", FieldKind::Signed, "vec4f(cell_energy(node), 0.0)");
    let volume = parts.lattice.cell_volume();
    let total = |name: &str, label: &str, weights: DVec3| {
        Total::new(name, label, vec![parts.clone()], move |sums| volume * sums[0].sum.truncate().dot(weights))
    };
    vec![
        total("energy", "Energy", DVec3::ONE),
        total("electric_energy", "Electric energy", DVec3::X),
        total("magnetic_energy", "Magnetic energy", DVec3::Y),
    ]
}

pub fn views(model: &Model, fields: &[Field]) -> Vec<View> {
    let matter =
        (!model.objects.is_empty()).then(|| derived(model, "objects", "Objects", FieldKind::Matter, "look(node)"));
    let [low, high] = model.interior();
    let marks = model
        .sources
        .iter()
        .map(|source| source_mark(model, source))
        .chain(model.absorbs().then_some(Mark::Interior { low, high }));
    let marks: Vec<Mark> = marks.collect();
    // Far below what any source will bring, and far above rounding noise.
    let faint = model.sources.iter().map(|source| 0.05 * source.amplitude.abs()).fold(1e-9, f64::max);
    let view = |field: &Field| {
        let start = if field.kind == FieldKind::Signed { [-faint, faint] } else { [0.0, faint * faint] };
        let mut panel = Panel::image(&model.grid, field.clone(), Scale::growing(&field.label, start));
        panel.layers.extend(matter.clone().map(|field| Layer { field, style: Style::Image }));
        panel.marks.clone_from(&marks);
        View { name: field.name.clone(), label: field.label.clone(), panels: vec![panel] }
    };
    fields.iter().map(view).collect()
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
