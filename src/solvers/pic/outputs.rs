//! What probes and pictures can read of a plasma.

use glam::UVec2;

use crate::gpu::Shader;
use crate::ops::{Field, FieldKind, Lattice, Summary};
use crate::physics::maxwell::declare_grid;
use crate::physics::maxwell::nodal::{Cell, METAL, Mesh, QUANTITIES, Quantity, Rows, SOLID};
use crate::physics::particles::{Coordinate, Ensemble, Histograms, Plasma, Species, Tally};
use crate::solvers::{Total, Units, VectorField};
use crate::units::{Dimension, UnitSystem};

const MOST_BINS: UVec2 = UVec2::new(640, 400);
/// Bins widen until they would hold about this many particles each, so that the picture is not all noise.
const PARTICLES_A_BIN: f64 = 12.0;
const LINE_BINS: u32 = 160;

/// Which of a particle's coordinates a picture shows, and of which species, as bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    pub across: Coordinate,
    pub up: Coordinate,
    pub species: usize,
}

impl Projection {
    pub fn indices(self) -> impl Iterator<Item = usize> {
        (0..usize::BITS as usize).filter(move |index| self.species >> index & 1 == 1)
    }

    pub fn shader(self, plasma: &Plasma) -> Shader {
        plasma.domain.phase_space(self.across, self.up)
    }
}

/// Which buffers a field reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Grid,
    Charge,
    Audit,
    Species(usize),
    Energies(usize),
    Histogram(Projection),
    Tags(Projection),
    Trails,
    History,
    Spectrum,
    /// The fields as particles feel them.
    Felt,
    /// The same, with the gates at which its lines are sown.
    ElectricLines,
    Objects,
    Orbits(usize),
    Average(usize, u32),
    Moment(usize, Moment),
    Potential,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    Flow(usize),
    Density,
    Temperature,
}

impl Source {
    /// A field that no scene names.
    pub fn field(self, label: &str, kind: FieldKind, lattice: Lattice, shader: Shader) -> Field {
        Field::new(&format!("{self:?}"), label, kind, lattice, shader).with_source(self)
    }

    /// One that reads a plain table of numbers.
    pub fn table(self, label: &str, kind: FieldKind, lattice: Lattice) -> Field {
        let shader = Shader::new("particles/read_table").constant("COLUMNS", lattice.counts.x);
        self.field(label, kind, lattice, shader)
    }
}

/// Particles in a unit of each coordinate in `ranges`, averaged over the space that is not among them.
pub fn histogram(plasma: &Plasma, shown: Projection, label: &str, ranges: &[[f64; 2]]) -> Field {
    let particles: f64 = shown.indices().map(|index| f64::from(plasma.count(&plasma.species[index]))).sum();
    let coarsening = (particles / PARTICLES_A_BIN / f64::from(MOST_BINS.element_product())).sqrt().clamp(0.1, 1.0);
    let counts =
        if ranges.len() == 1 { UVec2::new(LINE_BINS, 1) } else { (MOST_BINS.as_dvec2() * coarsening).as_uvec2() };
    Source::Histogram(shown).table(label, FieldKind::Magnitude, Histograms::lattice(counts, ranges))
}

/// Each species' part in such a histogram.
pub fn tallies(plasma: &Plasma, particles: &Ensemble, shown: Projection, bins: &Lattice) -> Vec<Tally> {
    let spanned = (0..3).filter(|&axis| [shown.across as usize, shown.up as usize].contains(&axis));
    let lengths: f64 = spanned.map(|axis| plasma.grid().size[axis]).product();
    let share = lengths / plasma.grid().cells.as_dvec3().element_product() / bins.cell_volume();
    let tally = |index: usize| Tally {
        buffers: particles.each[index].bindings(&[]),
        count: plasma.count(&plasma.species[index]),
        weight: plasma.species[index].weight * share,
    };
    shown.indices().map(tally).collect()
}

/// In the order of `GridField`.
pub fn fields(plasma: &Plasma) -> Vec<Field> {
    let of_quantity = |quantity: &Quantity| {
        let shader = grid_shader().constant("VECTOR", quantity.vector as u32).constant("COMPONENT", quantity.axis);
        let lattice = quantity.component().lattice(plasma.grid());
        Field::new(quantity.name, quantity.label, FieldKind::Signed, lattice, shader).with_source(Source::Grid)
    };
    QUANTITIES.iter().map(of_quantity).chain([charge_density(plasma)]).collect()
}

/// Fields are read in the unit that suits a hundredth of the wave-breaking field, as most waves are that weak.
/// Slow particles may take far longer than a plasma period to reach the `end`.
pub fn units(system: &UnitSystem, plasma: &Plasma, end: f64) -> Units {
    let mut units = Units::default();
    units.add(&["time"], system.suited(system.usual(Dimension::TIME), end.max(10.0)));
    let voltages = plasma.maxwell.objects.iter().filter_map(|own| own.voltage).map(f64::abs);
    let voltage = voltages.reduce(f64::max).filter(|most| *most > 0.0).unwrap_or(0.01);
    units.add(&["potential"], system.suited(system.usual(Dimension::VOLTAGE), 5.0 * voltage));
    units.0.extend(Units::new(system).0);
    for (names, dimension) in [
        (&["ex", "ey", "ez"][..], Dimension::ELECTRIC_FIELD),
        (&["bx", "by", "bz"], Dimension::MAGNETIC_FIELD),
        (&["jx", "jy", "jz"], Dimension::CURRENT_DENSITY),
        (&["rho"], Dimension::CHARGE_DENSITY),
        (&["pressure_x", "pressure_y", "pressure_z"], Dimension::PRESSURE),
    ] {
        units.add(names, system.suited(system.usual(dimension), 0.01));
    }
    units
}

/// On a line, it is 1 within them and 0 elsewhere, at points so close that their faces are upright.
pub fn objects(plasma: &Plasma) -> Option<Field> {
    const POINTS_A_CELL: u32 = 16;
    let shader = Rows::of(&plasma.maxwell).declare(Shader::new("pic/read_objects"));
    let mut lattice = Lattice::on(plasma.grid(), [false; 3]);
    if !plasma.is_line() {
        return plasma.has_solids().then(|| Source::Objects.field("Objects", FieldKind::Matter, lattice, shader));
    }
    lattice.counts.x += (POINTS_A_CELL - 1) * plasma.grid().cells.x;
    lattice.spacing.x /= f64::from(POINTS_A_CELL);
    let shader = shader.flag("LINE", true).constant("SOLID", SOLID).constant("POINTS_A_CELL", POINTS_A_CELL);
    plasma.has_solids().then(|| Source::Objects.field("Objects", FieldKind::Signed, lattice, shader))
}

fn grid_shader() -> Shader {
    Shader::new("pic/read_grid").structure::<Cell>()
}

fn node_field(plasma: &Plasma, source: Source, label: &str, flag: &'static str) -> Field {
    let shader = declare_grid(grid_shader().flag(flag, true), plasma.grid());
    source.field(label, FieldKind::Signed, Lattice::on(plasma.grid(), [false; 3]), shader)
}

/// With all that is applied. It is a vector along the grid's axes for arrows and field lines, or else the `strength` of all of it.
pub fn whole_field(plasma: &Plasma, vector: VectorField, label: &str, strength: bool) -> Field {
    let source = if vector == VectorField::E && !strength { Source::ElectricLines } else { Source::Felt };
    let field = node_field(plasma, source, label, "WHOLE");
    let shader = field
        .shader
        .clone()
        .structure::<Mesh>()
        .constant("VECTOR", vector as u32)
        .flag("READS", true)
        .flag("STRENGTH", strength)
        .flag("METAL", vector == VectorField::E && plasma.has_solids())
        .constant("METAL", METAL);
    let shader = plasma.external.iter().fold(shader, |shader, external| external.declare(shader));
    let name = QUANTITIES[3 * vector as usize].name.to_owned();
    Field { name, kind: if strength { FieldKind::Magnitude } else { FieldKind::Vector }, shader, ..field }
}

/// Its second number is the miss in Gauss's law, and its third the squared plasma frequency.
pub fn charge_density(plasma: &Plasma) -> Field {
    Field { name: "rho".to_owned(), ..node_field(plasma, Source::Charge, "Charge density", "CHARGE") }
}

pub fn particle_field(plasma: &Plasma, index: usize, kind: FieldKind, shader: Shader) -> Field {
    let species = &plasma.species[index];
    let field = Source::Species(index).field(&species.label, kind, Lattice::list(plasma.count(species)), shader);
    Field { occupancy: plasma.occupancy(species) as f32, ..field }
}

/// What each particle adds to a total. `flag` is one of those in `pic/read_moments.wgsl`.
pub fn of_particles(plasma: &Plasma, index: usize, flag: &'static str) -> Field {
    particle_field(
        plasma,
        index,
        FieldKind::Magnitude,
        plasma.feeling("pic/read_moments").flag("READS", true).flag(flag, true),
    )
}

/// A sum over fields, each with factors for the sums of its numbers.
fn weighted(name: &str, label: &str, terms: &[(Field, [f64; 4])]) -> Total {
    let (fields, factors): (Vec<_>, Vec<_>) = terms.iter().cloned().unzip();
    let term = |(summary, factors): (&Summary, &[f64; 4])| summary.sum.dot((*factors).into());
    Total::new(name, label, fields, move |sums| sums.iter().zip(&factors).map(term).sum())
}

pub fn totals(plasma: &Plasma) -> Vec<Total> {
    let cell = plasma.spacing().element_product();
    let ions = plasma.ion_charge_density();
    let of_fields = |e: f64, b: f64| [(node_field(plasma, Source::Grid, "", "ENERGY"), [e * cell, b * cell, 0.0, 0.0])];
    // With ENERGY a particle gives its γ − 1, 1, and γ − 1 times its weight; with PRESSURE, u v times its weight.
    let of_species = |flag, part: usize, factor: &dyn Fn(&Species) -> f64| -> Vec<_> {
        let term = |(index, species)| {
            let factors = std::array::from_fn(|n| if n == part { factor(species) } else { 0.0 });
            (of_particles(plasma, index, flag), factors)
        };
        plasma.species.iter().enumerate().map(term).collect()
    };
    // Test particles count only where there are no others.
    let mass =
        |own: &Species| if own.is_test && plasma.species.iter().any(|other| !other.is_test) { 0.0 } else { own.mass };
    let kinetic = of_species("ENERGY", 2, &|species| mass(species) * cell);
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
        Total::of("gauss_residual", "Error in Gauss's law", charge_density(plasma), move |all| all.largest().y / ions),
    ];
    let cells = plasma.grid().cells.as_dvec3().element_product();
    totals.extend(["x", "y", "z"].into_iter().enumerate().map(|(axis, letter)| {
        let terms = of_species("PRESSURE", axis, &|species| mass(species) / cells);
        weighted(&format!("pressure_{letter}"), &format!("Pressure along {letter}"), &terms)
    }));
    let each = of_species("ENERGY", 2, &|species| species.mass * cell);
    totals.extend(plasma.species.iter().zip(each).map(|(Species { name, label, .. }, term)| {
        weighted(&format!("kinetic_energy_{name}"), &format!("Kinetic energy: {label}"), &[term])
    }));
    totals
}
