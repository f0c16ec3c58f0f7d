//! What probes and pictures can read of a plasma.

use super::layout::{COMPONENTS, Component, cell_shader};
use super::plasma::Plasma;
use super::species::Species;
use crate::gpu::Shader;
use crate::ops::{Field, FieldKind, Lattice, Summary};
use crate::solvers::Total;

/// Which of a particle's coordinates a picture shows, as places in [`super::schema::phase_space::COORDINATES`],
/// and of which species, as bits.
#[derive(Clone, Copy)]
pub struct Shown {
    pub across: usize,
    pub up: usize,
    pub species: usize,
}

impl Shown {
    pub fn indices(self) -> impl Iterator<Item = usize> {
        (0..usize::BITS as usize).filter(move |index| self.species >> index & 1 == 1)
    }

    /// Reads each particle as a point.
    pub fn shader(self, plasma: &Plasma) -> Shader {
        plasma.shader("pic/read_particles").constant("ACROSS", self.across).constant("UP", self.up)
    }
}

/// Which buffers a field reads. Its name says so.
#[derive(Clone, Copy)]
pub enum Source {
    Grid,
    Charge,
    Audit,
    Species(usize),
    Energies(usize),
    Traffic(usize),
    Histogram(Shown),
    Tags(Shown),
    Trails,
    History,
    Spectrum,
}

impl Source {
    pub fn name(self) -> String {
        match self {
            Self::Grid => "grid".to_owned(),
            Self::Charge => "rho".to_owned(),
            Self::Audit => "audit".to_owned(),
            Self::Energies(index) => format!("energies {index}"),
            Self::Traffic(index) => format!("traffic {index}"),
            Self::Species(index) => format!("species {index}"),
            Self::Histogram(Shown { across, up, species }) => format!("histogram {across} {up} {species}"),
            Self::Tags(Shown { across, up, species }) => format!("tags {across} {up} {species}"),
            Self::Trails => "trails".to_owned(),
            Self::History => "history".to_owned(),
            Self::Spectrum => "spectrum".to_owned(),
        }
    }

    pub fn of(field: &Field) -> Self {
        let mut words = field.name.split(' ');
        let (word, numbers): (_, Vec<usize>) = (words.next(), words.filter_map(|word| word.parse().ok()).collect());
        match (word.unwrap_or_default(), &numbers[..]) {
            ("rho", _) => Self::Charge,
            ("audit", _) => Self::Audit,
            ("energies", &[index]) => Self::Energies(index),
            ("traffic", &[index]) => Self::Traffic(index),
            ("species", &[index]) => Self::Species(index),
            ("histogram", &[across, up, species]) => Self::Histogram(Shown { across, up, species }),
            ("tags", &[across, up, species]) => Self::Tags(Shown { across, up, species }),
            ("trails", _) => Self::Trails,
            ("history", _) => Self::History,
            ("spectrum", _) => Self::Spectrum,
            _ => Self::Grid,
        }
    }

    pub fn field(self, label: &str, kind: FieldKind, lattice: Lattice, shader: Shader) -> Field {
        Field::new(&self.name(), label, kind, lattice, shader)
    }

    /// A field that reads a plain table of numbers.
    pub fn table(self, label: &str, kind: FieldKind, lattice: Lattice) -> Field {
        let shader = Shader::new("pic/read_table").constant("COLUMNS", lattice.counts.x);
        self.field(label, kind, lattice, shader)
    }
}

pub fn fields(plasma: &Plasma) -> Vec<Field> {
    COMPONENTS.iter().map(|component| component_field(plasma, component)).chain([charge_density(plasma)]).collect()
}

fn component_field(plasma: &Plasma, component: &Component) -> Field {
    let shader =
        cell_shader("pic/read_grid").constant("VECTOR", component.vector).constant("COMPONENT", component.axis);
    let field = Source::Grid.field(component.label, FieldKind::Signed, component.lattice(&plasma.grid), shader);
    Field { name: component.name.to_owned(), ..field }
}

fn node_field(plasma: &Plasma, source: Source, label: &str, flag: &'static str) -> Field {
    let periodic = format!("vec2({}, {})", plasma.grid.is_periodic(0), plasma.grid.is_periodic(1));
    let shader = cell_shader("pic/read_grid").flag(flag, true).constant("PERIODIC", periodic);
    source.field(label, FieldKind::Signed, Lattice::on(&plasma.grid, [false; 3]), shader)
}

/// For arrows, to which half a cell is nothing.
pub fn magnetic_field_in_plane(plasma: &Plasma) -> Field {
    let field = node_field(plasma, Source::Grid, "Magnetic field", "IN_PLANE");
    Field { kind: FieldKind::Vector, shader: field.shader.clone().constant("VECTOR", 1), ..field }
}

/// Its second number is the miss in Gauss's law, and its third the squared plasma frequency.
pub fn charge_density(plasma: &Plasma) -> Field {
    node_field(plasma, Source::Charge, "Charge density", "CHARGE")
}

pub fn particle_field(plasma: &Plasma, index: usize, kind: FieldKind, shader: Shader) -> Field {
    let species = &plasma.species[index];
    Source::Species(index).field(&species.label, kind, Lattice::list(plasma.count(species)), shader)
}

/// A sum over fields, each with factors for the sums of its numbers.
fn weighted(name: &str, label: &str, terms: &[(Field, [f64; 4])]) -> Total {
    let (fields, factors): (Vec<_>, Vec<_>) = terms.iter().cloned().unzip();
    let term = |(summary, factors): (&Summary, &[f64; 4])| summary.sum.dot((*factors).into());
    Total::new(name, label, fields, move |sums| sums.iter().zip(&factors).map(term).sum())
}

pub fn totals(plasma: &Plasma) -> Vec<Total> {
    let (cell, ions) = (plasma.spacing().element_product(), plasma.ion_charge_density());
    let of_fields = |e: f64, b: f64| [(node_field(plasma, Source::Grid, "", "ENERGY"), [e * cell, b * cell, 0.0, 0.0])];
    // With ENERGY a particle gives its γ − 1, 1, and γ − 1 times its weight; with PRESSURE, u v times its weight.
    let of_species = |flag, part: usize, factor: &dyn Fn(&Species) -> f64| -> Vec<_> {
        let term = |(index, species)| {
            let shader = plasma.shader("pic/read_particles").flag(flag, true);
            let factors = std::array::from_fn(|n| if n == part { factor(species) } else { 0.0 });
            (particle_field(plasma, index, FieldKind::Magnitude, shader), factors)
        };
        plasma.species.iter().enumerate().map(term).collect()
    };
    let kinetic = of_species("ENERGY", 2, &|species| species.mass * cell);
    let energies = kinetic.iter().map(|(field, _)| field.clone()).collect();
    let mut totals = vec![
        weighted("energy", "Total energy", &[&of_fields(1.0, 1.0), &kinetic[..]].concat()),
        weighted("field_energy", "Field energy", &of_fields(1.0, 1.0)),
        weighted("electric_energy", "Electric energy", &of_fields(1.0, 0.0)),
        weighted("magnetic_energy", "Magnetic energy", &of_fields(0.0, 1.0)),
        weighted("kinetic_energy", "Kinetic energy", &kinetic),
        weighted("particles", "Particles in the box", &of_species("ENERGY", 1, &|_| 1.0)),
        Total::new("highest_gamma", "Highest Lorentz factor", energies, |sums| {
            1.0 + sums.iter().map(|summary| summary.most.x).fold(0.0, f64::max)
        }),
        Total::new("gauss_residual", "Error in Gauss's law", vec![charge_density(plasma)], move |sums| {
            sums[0].largest().y / ions
        }),
    ];
    let cells = plasma.grid.cells.as_dvec3().element_product();
    totals.extend(["x", "y", "z"].into_iter().enumerate().map(|(axis, letter)| {
        let terms = of_species("PRESSURE", axis, &|species| species.mass / cells);
        weighted(&format!("pressure_{letter}"), &format!("Pressure along {letter}"), &terms)
    }));
    totals.extend(plasma.species.iter().zip(kinetic).map(|(Species { name, label, .. }, term)| {
        weighted(&format!("kinetic_energy_{name}"), &format!("Kinetic energy: {label}"), &[term])
    }));
    totals
}
