//! What probes can read of a plasma, and its pictures.

use super::layout::{COMPONENTS, Component, shader};
use super::plasma::{Plasma, Species};
use crate::formula::COORDINATES;
use crate::ops::{Field, FieldKind, Lattice, Summary};
use crate::solvers::{Layer, Panel, Scale, Style, Total, View};

const CHARGE_DENSITY: &str = "rho";
/// Starts the name of a field over a species' particles, before the species' index.
const PARTICLES: &str = "particles ";
/// The half-height of a panel of fields, until they outgrow it.
const QUIET_FIELD: f64 = 1e-3;

/// Which buffers a field reads.
pub enum Source {
    Grid,
    Charge,
    Species(usize),
}

impl Source {
    pub fn of(field: &Field) -> Self {
        match field.name.strip_prefix(PARTICLES).and_then(|index| index.parse().ok()) {
            Some(index) => Self::Species(index),
            None if field.name == CHARGE_DENSITY => Self::Charge,
            None => Self::Grid,
        }
    }
}

pub fn fields(plasma: &Plasma) -> Vec<Field> {
    COMPONENTS.iter().map(|component| component_field(plasma, component)).chain([charge_density(plasma)]).collect()
}

fn component_field(plasma: &Plasma, component: &Component) -> Field {
    Field {
        name: component.name.to_owned(),
        label: component.label.to_owned(),
        kind: FieldKind::Signed,
        lattice: component.lattice(&plasma.grid),
        shader: shader("pic/read_grid").constant("VECTOR", component.vector).constant("COMPONENT", component.axis),
    }
}

fn node_field(plasma: &Plasma, name: &str, label: &str, flag: &'static str) -> Field {
    Field {
        name: name.to_owned(),
        label: label.to_owned(),
        kind: FieldKind::Signed,
        lattice: Lattice::on(&plasma.grid, [false; 3]),
        shader: shader("pic/read_grid").flag(flag, true),
    }
}

/// Its second number is the miss in Gauss's law.
fn charge_density(plasma: &Plasma) -> Field {
    node_field(plasma, CHARGE_DENSITY, "Charge density", "CHARGE")
}

/// Each particle as a point of x and one component of u.
fn phase_points(plasma: &Plasma, index: usize, axis: usize) -> Field {
    let species = &plasma.species[index];
    Field {
        name: format!("{PARTICLES}{index}"),
        label: species.label.clone(),
        kind: FieldKind::Points,
        lattice: Lattice::list(plasma.count(species)),
        shader: shader("pic/read_particles").constant("COMPONENT", axis),
    }
}

/// Each particle's γ − 1.
fn particle_energies(plasma: &Plasma, index: usize) -> Field {
    let shader = shader("pic/read_particles").flag("ENERGY", true);
    Field { kind: FieldKind::Magnitude, shader, ..phase_points(plasma, index, 0) }
}

pub fn totals(plasma: &Plasma) -> Vec<Total> {
    // An energy is a sum of terms, each a field with factors for the sums of its first two numbers.
    let energy = |name: &str, label: &str, terms: &[(Field, [f64; 2])]| {
        let (fields, factors): (Vec<_>, Vec<_>) = terms.iter().cloned().unzip();
        let spacing = plasma.spacing();
        Total::new(name, label, fields, move |sums| {
            let term = |(summary, [x, y]): (&Summary, &[f64; 2])| summary.sum.x * x + summary.sum.y * y;
            spacing * sums.iter().zip(&factors).map(term).sum::<f64>()
        })
    };
    let of_fields = |factors| [(node_field(plasma, "field_energy", "Field energy", "ENERGY"), factors)];
    let kinetic: Vec<_> = (plasma.species.iter().enumerate())
        .map(|(index, species)| (particle_energies(plasma, index), [species.mass * species.weight(), 0.0]))
        .collect();
    let ions = plasma.ion_charge_density();
    let mut totals = vec![
        energy("energy", "Total energy", &[&of_fields([1.0, 1.0]), &kinetic[..]].concat()),
        energy("field_energy", "Field energy", &of_fields([1.0, 1.0])),
        energy("electric_energy", "Electric energy", &of_fields([1.0, 0.0])),
        energy("magnetic_energy", "Magnetic energy", &of_fields([0.0, 1.0])),
        energy("kinetic_energy", "Kinetic energy", &kinetic),
        Total::new("gauss_residual", "Error in Gauss's law", vec![charge_density(plasma)], move |sums| {
            sums[0].largest().y / ions
        }),
    ];
    totals.extend(plasma.species.iter().zip(kinetic).map(|(Species { name, label, .. }, term)| {
        energy(&format!("kinetic_energy_{name}"), &format!("Kinetic energy: {label}"), &[term])
    }));
    totals
}

pub fn views(plasma: &Plasma) -> Vec<View> {
    let fields = fields(plasma);
    let curves = |label: &str, names: &[&str]| {
        let shown = fields.iter().filter(|field| names.contains(&field.name.as_str()));
        // The first colours belong to the species.
        let styles = (plasma.species.len()..).map(Style::Curve);
        let layers = shown.zip(styles).map(|(field, style)| Layer { field: field.clone(), style }).collect();
        Panel::graph(&plasma.grid, layers, Scale::growing(label, [-QUIET_FIELD, QUIET_FIELD]))
    };
    let view = |name: &str, label: &str, panels| View { name: name.to_owned(), label: label.to_owned(), panels };
    let mut views = Vec::new();
    if !plasma.species.is_empty() {
        views.extend([
            view("phase", "Phase space", vec![phase_space(plasma, 0), curves("Electric field", &["ex"])]),
            view("phase_y", "Motion along y", vec![phase_space(plasma, 1), curves("Fields", &["ey", "bz"])]),
            view("phase_z", "Motion along z", vec![phase_space(plasma, 2), curves("Fields", &["ez", "by"])]),
        ]);
    }
    let electric = curves("Electric field", &["ex", "ey", "ez"]);
    views.push(view("fields", "Fields", vec![electric, curves("Magnetic field", &["by", "bz"])]));
    let charge = curves("Charge density", &[CHARGE_DENSITY]);
    views.push(view("sources", "Charge and current", vec![charge, curves("Current density", &["jx", "jy", "jz"])]));
    views
}

fn phase_space(plasma: &Plasma, axis: usize) -> Panel {
    let reach = |species: &Species| 1.5 * species.momentum[axis].abs() + 4.5 * species.thermal[axis];
    let reach = plasma.species.iter().map(reach).fold(QUIET_FIELD, f64::max);
    let layer = |index| Layer { field: phase_points(plasma, index, axis), style: Style::Points(index) };
    let values = Scale::growing(&format!("Momentum p{} / mc", COORDINATES[axis]), [-reach, reach]);
    Panel { weight: 3.0, ..Panel::graph(&plasma.grid, (0..plasma.species.len()).map(layer).collect(), values) }
}
