//! What can be probed and shown of the electrons.

use std::f64::consts::TAU;

use glam::{DVec3, UVec3};

use super::super::model::Model;
use super::{Bunch, SPECTRUM_BINS, TRACK_POINTS, count, declare, track_stride};
use crate::gpu::Shader;
use crate::ops::{Field, FieldKind, Lattice, Summary};
use crate::solvers::{Axis, Layer, Panel, Scale, Style, Total, Unit};

/// Every field of the electrons has a name that starts so.
pub const PREFIX: &str = "electron";
pub const SPECTRUM: &str = "electron_spectrum";

fn field(name: &str, label: &str, kind: FieldKind, lattice: Lattice, function: &str) -> Field {
    let shader = declare(Shader::new("fdtd/electrons/read"));
    Field::new(name, label, kind, lattice, shader).with_value(&format!("{function}(node)"))
}

/// A little more than the a₀²/2 that the strongest wave gives an electron at rest, on top of what they start with.
pub fn highest_energy(model: &Model) -> f64 {
    let a0 =
        model.sources.iter().map(|source| source.amplitude.abs() / (TAU * source.signal.frequency)).fold(0.0, f64::max);
    let start = model.bunches.iter().map(Bunch::starting_energy).fold(0.0, f64::max);
    model.spectrum.unwrap_or((1.25 * (start.sqrt() + a0 / 2f64.sqrt()).powi(2)).max(1e-6))
}

pub fn totals(model: &Model) -> Vec<Total> {
    let list = |function| field(PREFIX, "Electrons", FieldKind::Signed, Lattice::list(count(model)), function);
    let (tally, place, velocity) = (list("tally"), list("free_position"), list("free_velocity"));
    let all = f64::from(count(model));
    let tallied = |name, label, value: fn(&Summary, f64) -> f64| {
        Total::new(name, label, vec![tally.clone()], move |sums| value(&sums[0], all))
    };
    let mut totals = vec![
        tallied("electrons_free", "Free electrons", |tally, _| tally.sum.x),
        tallied("electrons_absorbed", "Absorbed electrons", |tally, all| all - tally.sum.x),
        tallied("electron_reflections", "Reflections", |tally, _| tally.sum.y),
        tallied("electron_energy", "Mean electron energy", |tally, _| tally.sum.z / tally.sum.x.max(1.0)),
        tallied("electron_max_energy", "Highest electron energy", |tally, _| tally.most.z),
    ];
    for (axis, letter) in ["x", "y", "z"].into_iter().enumerate() {
        let mean = move |sums: &[Summary]| sums[0].sum[axis] / sums[0].sum.w.max(1.0);
        totals.push(Total::new(
            &format!("electron_v{letter}"),
            &format!("Electrons' mean v{letter}"),
            vec![velocity.clone()],
            mean,
        ));
        let position =
            Total::new(&format!("electron_{letter}"), &format!("Electrons' mean {letter}"), vec![place.clone()], mean);
        totals.extend((axis < model.grid.axes).then_some(position));
    }
    totals
}

/// Puts the electrons and their trails over a panel.
pub fn overlay(model: &Model, panel: &mut Panel) {
    let tracks = UVec3::new(TRACK_POINTS, count(model).div_ceil(track_stride(model)), 1);
    let trails = field(
        PREFIX,
        "Trails",
        FieldKind::Points,
        Lattice { axes: 2, counts: tracks, ..Lattice::list(1) },
        "track_point",
    );
    let points = field(PREFIX, "Electrons", FieldKind::Points, Lattice::list(count(model)), "point");
    panel
        .layers
        .extend([Layer { field: points, style: Style::Particles }, Layer { field: trails, style: Style::Trails }]);
    panel.particles = Some(Scale::growing("Electron energy", [0.0, 0.8 * highest_energy(model)]));
}

/// How many electrons have each energy.
pub fn spectrum(model: &Model, unit: Unit) -> Panel {
    let highest = highest_energy(model) * unit.factor;
    let width = highest / f64::from(SPECTRUM_BINS);
    let lattice =
        Lattice { origin: DVec3::X * 0.5 * width, spacing: DVec3::ONE.with_x(width), ..Lattice::list(SPECTRUM_BINS) };
    let layers = vec![Layer {
        field: field(SPECTRUM, "Electrons", FieldKind::Magnitude, lattice, "spectrum_bin"),
        style: Style::Curve(2),
    }];
    let x =
        Axis { label: unit.label("Electron energy") + "; the last point counts all above it", range: [0.0, highest] };
    let values = Scale::fixed("log₁₀ count", [0.0, (f64::from(count(model)) + 1.0).log10().ceil()]);
    Panel { x, weight: 0.25, ..Panel::graph(&model.grid, layers, values) }
}
