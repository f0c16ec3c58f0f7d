//! What can be probed and shown of an FDTD run.

use glam::{DVec3, DVec4};

use super::electron_outputs as electrons;
use super::light::Light;
use crate::ops::{Field, FieldKind, Lattice};
use crate::physics::maxwell::{self, Component, Kind, Mode, Model, tiled};
use crate::solvers::{Mark, Panel, Scale, Style, Total, Units, View};

pub const INTENSITY: &str = "intensity";
/// The weights that add up the [`energy_parts`].
pub const ALL_ENERGY: DVec4 = DVec4::new(1.0, 1.0, 1.0, 0.0);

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
    let field = scalar(model, component.name(), component.label(), FieldKind::Signed, &value);
    Field { lattice: component.lattice(&model.grid), ..field }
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
        (model.mode != Mode::Tm, "e", "$E$", "electric_at_node(node)"),
        (model.mode != Mode::Te, "b", "$B$", "induction_at_node(node)"),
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
    let total = |name, label, parts| Total::integral(name, label, energy_parts(&light.model), parts);
    let energies = vec![
        total("energy", "Energy", ALL_ENERGY),
        total("electric_energy", "Electric energy", DVec4::X),
        total("magnetic_energy", "Magnetic energy", DVec4::Y),
    ];
    if light.bunches.is_empty() { energies } else { [energies, electrons::totals(light)].concat() }
}

pub fn views(light: &Light, fields: &[Field], units: &Units) -> Vec<View> {
    let model = &light.model;
    // Far below what any source will bring, and far above rounding noise.
    let least = if model.sources.is_empty() && model.initial_formulas().count() == 0 { 0.05 } else { 1e-9 };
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
        let is_electric = model.mode.components().any(|own| !own.magnetic && component(model, own) == *field);
        if model.grid.axes == 3 && (is_electric || field.source() == Ok(&Source::Intensity)) {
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
    }
    if !light.bunches.is_empty() {
        let panels = [image(scalars[0]), electrons::spectrum(light, units.of(electrons::NAME))];
        views.push(View::new("electron_spectrum", "Electron spectrum", panels));
    }
    views
}

/// A field's panel, with the objects and sources over it.
fn annotated(light @ Light { model, .. }: &Light, panel: Panel) -> Panel {
    let matter = || derived(model, "objects", "Objects", FieldKind::Matter, "appearance(node)");
    let shown = model.mode.components().find(|own| own.name() == panel.layers[0].field.name);
    let panel = match shown {
        Some(Component { magnetic, axis }) => panel.showing_component(if magnetic { "$H$" } else { "$E$" }, axis),
        None => panel,
    };
    let mut panel = panel.with_matter((!model.objects.is_empty()).then(matter));
    if !light.bunches.is_empty() {
        electrons::overlay(light, &mut panel);
    }
    let [low, high] = model.interior();
    let is_flat = model.grid.axes == 2;
    panel.marks.extend(model.sources.iter().flat_map(|source| source_marks(model, source)));
    panel.marks.extend((is_flat && model.absorbs()).then_some(Mark::Interior { low, high }));
    panel
}

/// The line along which it lies, if it has one, and its arrow.
fn source_marks(model: &Model, source: &maxwell::Source) -> Vec<Mark> {
    let at = source.center;
    let (half, arrow) = match &source.kind {
        Kind::Current { extent, .. } => (0.5 * *extent, Mark::Current { at, direction: source.polarization }),
        Kind::Wave(wave) => {
            let k = std::f64::consts::TAU * source.signal.frequency;
            let reach = wave.beam.map_or(model.grid.size.length(), |beam| beam.radius_at_launch(k));
            let half = 1.5 * reach * DVec3::Z.cross(wave.sheet_normal(&model.grid)).normalize_or(DVec3::Y);
            (if model.grid.axes == 2 { half } else { DVec3::ZERO }, Mark::Heading { at, direction: wave.direction })
        }
    };
    let line = (half != DVec3::ZERO).then_some(Mark::Source { from: at - half, to: at + half });
    line.into_iter().chain([arrow]).collect()
}
