//! What can be probed and shown of the test electrons.

use std::f64::consts::TAU;

use glam::{DVec4, UVec2, UVec3};

use super::bunch::Bunch;
use super::light::Light;
use crate::gpu::Shader;
use crate::ops::{Field, FieldKind, Lattice, Summary};
use crate::physics::particles::{Coordinate, Histograms, TestParticles};
use crate::solvers::{Axis, Layer, Panel, Scale, Style, Total, Unit};

/// The name by which their fields find the unit of energy.
pub const NAME: &str = "electron";
const TRAILS: u32 = 48;
pub const TRAIL_LENGTH: u32 = 192;
const SPECTRUM_BINS: u32 = 96;

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Bunch(usize),
    Trails(usize),
    Spectrum,
}

/// Every so-manyth electron leaves a trail.
pub fn trail_stride(light: &Light) -> u32 {
    light.electron_count().div_ceil(TRAILS)
}

pub fn trail_count(light: &Light, bunch: &Bunch) -> u32 {
    bunch.species.count.div_ceil(trail_stride(light))
}

fn shader(light: &Light) -> Shader {
    TestParticles::domain(&light.model).declare(Shader::new("fdtd/electrons"))
}

/// For each bunch, a field that calls this function of `fdtd/electrons.wgsl`.
fn of_bunches(light: &Light, kind: FieldKind, function: &str) -> Vec<Field> {
    let field = |(index, bunch): (usize, &Bunch)| {
        Field::new(NAME, "Electrons", kind, Lattice::list(bunch.species.count), shader(light).flag("TEST", true))
            .with_value(&format!("{function}(node.x)"))
            .with_source(Source::Bunch(index))
    };
    light.bunches.iter().enumerate().map(field).collect()
}

/// A little more than the a₀²/2 that the strongest wave gives an electron at rest, on top of what they start with.
fn highest_energy(Light { model, bunches, spectrum, .. }: &Light) -> f64 {
    let a0 =
        model.sources.iter().map(|source| source.amplitude.abs() / (TAU * source.signal.frequency)).fold(0.0, f64::max);
    let start = bunches.iter().map(Bunch::starting_energy).fold(0.0, f64::max);
    spectrum.unwrap_or((1.25 * (start.sqrt() + a0 / 2f64.sqrt()).powi(2)).max(1e-6))
}

pub fn totals(light: &Light) -> Vec<Total> {
    let all = f64::from(light.electron_count());
    let census = || of_bunches(light, FieldKind::Signed, "census");
    let sum = |bunches: &[Summary]| bunches.iter().map(|bunch| bunch.sum).sum::<DVec4>();
    let highest = |bunches: &[Summary]| bunches.iter().map(|bunch| bunch.most.z).fold(0.0, f64::max);
    let mut totals = vec![
        Total::new("electrons_free", "Free electrons", census(), move |each| sum(each).x),
        Total::new("electrons_absorbed", "Absorbed electrons", census(), move |each| all - sum(each).x),
        Total::new("electron_reflections", "Reflections", census(), move |each| sum(each).y),
        Total::new("electron_energy", "Mean electron energy", census(), move |each| sum(each).z / sum(each).x.max(1.0)),
        Total::new("electron_max_energy", "Highest electron energy", census(), highest),
    ];
    for (axis, letter) in ["x", "y", "z"].into_iter().enumerate() {
        let mean = |of: String, function| {
            let value = move |each: &[Summary]| sum(each)[axis] / sum(each).w.max(1.0);
            let fields = of_bunches(light, FieldKind::Signed, function);
            Total::new(&format!("electron_{of}"), &format!("Electrons' mean {of}"), fields, value)
        };
        totals.push(mean(format!("v{letter}"), "free_velocity"));
        totals.extend((axis < light.model.grid.axes).then(|| mean(letter.to_owned(), "free_position")));
    }
    totals
}

/// Puts the electrons and their trails over a panel.
pub fn overlay(light: &Light, panel: &mut Panel) {
    let points = of_bunches(light, FieldKind::Points, "energetic_point");
    panel.layers.extend(points.into_iter().map(|field| Layer { field, style: Style::Particles }));
    for (index, bunch) in light.bunches.iter().enumerate() {
        let counts = UVec3::new(TRAIL_LENGTH, trail_count(light, bunch), 1);
        let shader = shader(light).constant("TRAIL_LENGTH", TRAIL_LENGTH);
        let field =
            Field::new(NAME, "Trails", FieldKind::Points, Lattice { axes: 2, counts, ..Lattice::list(1) }, shader);
        let field = field.with_value("trail_point(node)").with_source(Source::Trails(index));
        panel.layers.push(Layer { field, style: Style::Trails });
    }
    panel.particles = Some(Scale::growing("Electron energy", [0.0, 0.8 * highest_energy(light)]));
}

/// Each electron's energy, for the spectrum.
pub fn energy_points(light: &Light) -> Shader {
    let points = TestParticles::domain(&light.model).phase_space(Coordinate::Energy, Coordinate::Energy);
    points.flag("TEST", true).flag("OVERFLOW_BIN", true)
}

/// With energies multiplied by `factor`.
pub fn spectrum_bins(light: &Light, factor: f64) -> Lattice {
    Histograms::lattice(UVec2::new(SPECTRUM_BINS, 1), &[[0.0, highest_energy(light) * factor]])
}

/// How many electrons have each energy.
pub fn spectrum(light: &Light, unit: Unit) -> Panel {
    let shader = Shader::new("particles/read_table").constant("COLUMNS", 0).flag("LOGARITHM", true);
    let field =
        Field::new("electron_spectrum", "Electrons", FieldKind::Magnitude, spectrum_bins(light, unit.factor), shader);
    let layers = vec![Layer { field: field.with_source(Source::Spectrum), style: Style::Curve(2) }];
    let label = unit.label("Electron energy") + "; the last point counts all above it";
    let x = Axis::new(&label, [0.0, highest_energy(light) * unit.factor]);
    let values = Scale::fixed("log₁₀ count", [0.0, (f64::from(light.electron_count()) + 1.0).log10().ceil()]);
    Panel { x, weight: 0.25, ..Panel::graph(&light.model.grid, layers, values) }
}
