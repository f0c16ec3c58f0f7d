//! What can be probed of an FDTD run.

use glam::DVec4;

use super::averages::{Averaged, color, intensity, phasor};
use super::electron_outputs as electrons;
use super::light::Light;
use super::steady_fields;
use crate::gpu::Shader;
use crate::ops::{Field, FieldKind, Lattice};
use crate::physics::maxwell::{Component, Mode, Model, tiled};
use crate::solvers::Total;

/// The weights that add up the [`energy_parts`].
pub const ALL_ENERGY: DVec4 = DVec4::new(1.0, 1.0, 1.0, 0.0);

/// The handle of the fields that read the present state.
#[derive(PartialEq)]
pub struct Stepped;

/// A field on the nodes, whose value is one call to a function of `maxwell/tiled/derived.wgsl`.
pub fn derived(model: &Model, name: &str, label: &str, kind: FieldKind, value: &str) -> Field {
    let shader = tiled::shader("maxwell/tiled/derived", model);
    Field::new(name, label, kind, Lattice::on(&model.grid, [false; 3]), shader).with_value(value).with_source(Stepped)
}

fn scalar(model: &Model, name: &str, label: &str, kind: FieldKind, value: &str) -> Field {
    derived(model, name, label, kind, &format!("vec4f({value}, 0.0, 0.0, 0.0)"))
}

pub fn component(model: &Model, component: Component) -> Field {
    let value = format!("{}({}, node)", if component.magnetic { "magnetic_now" } else { "electric" }, component.axis);
    let field = scalar(model, component.name(), component.label(), FieldKind::Signed, &value);
    Field { lattice: component.lattice(&model.grid), ..field }
}

/// All that probes may read.
pub fn all(light: &Light) -> Vec<Field> {
    let model = &light.model;
    let color = color::fields(light).map(|[probed, _]| probed);
    let averages = phasor::fields(model).into_iter().chain(color).filter(|_| !model.is_static);
    plain(model).into_iter().chain(averages).chain(steady_fields::probed(model)).collect()
}

/// Those that are shown as they are. The main component comes first, and the last scalar is the energy density.
pub fn plain(model: &Model) -> Vec<Field> {
    let main = model.mode.main();
    let others = model.mode.components().filter(|other| *other != main);
    let mut fields: Vec<Field> = [main].into_iter().chain(others).map(|each| component(model, each)).collect();
    let energy = scalar(model, "energy_density", "Energy density", FieldKind::Magnitude, "energy_density(node)");
    let shader = tiled::vacuum_shader("fdtd/intensity", model);
    let intensity = Field::new(intensity::NAME, "Intensity", FieldKind::Magnitude, energy.lattice.clone(), shader);
    fields.extend((!model.is_static).then(|| intensity.with_source(Averaged::Intensity)));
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

/// 1 once a field has been too strong for a nonlinear medium.
pub fn overdriven() -> Field {
    let shader = Shader::new("fdtd/overdriven");
    Field::new("overdriven", "", FieldKind::Magnitude, Lattice::list(1), shader).with_source(Stepped)
}

pub fn totals(light: &Light) -> Vec<Total> {
    let total = |name, label, parts| Total::integral(name, label, energy_parts(&light.model), parts);
    let energies = vec![
        total("energy", "Energy", ALL_ENERGY),
        total("electric_energy", "Electric energy", DVec4::X),
        total("magnetic_energy", "Magnetic energy", DVec4::Y),
    ];
    let energies = if light.model.is_static { steady_fields::energies() } else { energies };
    let of_electrons = if light.bunches.is_empty() { Vec::new() } else { electrons::totals(light) };
    [energies, of_electrons, steady_fields::totals(&light.model)].concat()
}
