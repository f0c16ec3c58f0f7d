//! The weights that each instrument draws from, and the histograms, totals and dots that it gives.

use glam::{DVec3, UVec3, Vec4};

use super::tally::{self, MOST_DOTS, Outcomes};
use crate::gpu::layout::gpu_struct;
use crate::ops::{Field, FieldKind, Lattice};
use crate::solvers::nlse::eigen::overlaps;
use crate::solvers::nlse::instrument::{Form, Instrument, Screen};
use crate::solvers::nlse::model::Model;
use crate::solvers::nlse::schema::measurement::Observable;
use crate::solvers::nlse::source::Source;
use crate::solvers::nlse::spectrum;
use crate::solvers::nlse::step::equation;
use crate::solvers::{Across, Layer, Monitor, Style, Total, Unit, Units};

/// The noise that keeps dots from lining up on the nodes, in cells.
const JITTER: f64 = 0.5;
/// In a plane, a screen's dots are spread over a strip behind it, this share of the box wide.
const STRIP: f64 = 0.1;

gpu_struct! {
    pub struct Geometry {
        /// A screen's first sample and the strides to the next, in nodes.
        first: Vec4,
        strides: [Vec4; 2],
        /// Its normal times the area of a sample; or the axis of a spin.
        normal: Vec4,
        /// How far a dot may be drawn from where it was found.
        scatter: Vec4,
    }
}

impl Screen {
    /// About one sample a cell along each side. The second side lies along z of the list.
    fn samples(&self, model: &Model) -> (UVec3, Outcomes) {
        let [first, second] = self.sides.map(|side| (side / model.lattice.spacing).length().ceil().max(1.0));
        let strides = [self.sides[0] / first, DVec3::ZERO, self.sides[1] / second];
        let origin = self.corner + 0.5 * (strides[0] + strides[2]);
        let counts = UVec3::new(first as u32, 1, second as u32);
        let span = -counts.as_dvec3();
        (counts, Outcomes { origin, strides, blur: DVec3::splat(JITTER), start: -0.5, span, along: self.along() })
    }
}

pub fn geometry(model: &Model, instrument: &Instrument) -> Geometry {
    let wide = |vector: DVec3| vector.as_vec3().extend(0.0);
    let mut geometry: Geometry = bytemuck::Zeroable::zeroed();
    match &instrument.form {
        Form::Screen(screen) => {
            let (_, Outcomes { origin, strides: [along, _, across], .. }) = screen.samples(model);
            let is_flat = model.grid.axes == 2;
            let normal = screen.normal();
            let room = (0.5 * model.grid.size).dot(normal.abs()) - (screen.corner + 0.5 * screen.sides[0]).dot(normal);
            let strip = STRIP * model.grid.size.dot(normal.abs());
            geometry.first = wide(model.lattice.locate(origin));
            geometry.strides = [along, across].map(|stride| wide(stride / model.lattice.spacing));
            geometry.normal = wide(normal * along.length() * if is_flat { 1.0 } else { across.length() });
            geometry.scatter =
                wide(normal * f64::from(is_flat) * if room > 0.3 * strip { strip.min(room) } else { -strip });
        }
        Form::Measurement(own) => geometry.normal = wide(own.axis),
        Form::Density(_) => {}
    }
    geometry
}

/// The field that an instrument draws from.
pub fn weights(model: &Model, instrument: &Instrument) -> (Field, Outcomes) {
    let of = |lattice: &Lattice, value: &str, source| {
        let shader = equation::covariant_shader("nlse/weights", model).structure::<Geometry>();
        let shader = shader.flag("SPINOR", model.is_spinor()).flag("SUMMED", source == Source::SpinSums);
        Field::new("weights", "", FieldKind::Magnitude, lattice.clone(), shader).with_value(value).with_source(source)
    };
    let on = |lattice: &Lattice, blur: DVec3| Outcomes {
        origin: lattice.origin,
        strides: DVec3::AXES.map(|axis| axis * lattice.spacing),
        blur: blur * model.grid.per_axis(|_| 1.0),
        start: 0.0,
        span: DVec3::ZERO,
        along: DVec3::X,
    };
    let listed = |first: f64, stride: f64| Outcomes {
        origin: first * DVec3::X,
        strides: [stride * DVec3::X, DVec3::ZERO, DVec3::ZERO],
        blur: DVec3::ZERO,
        start: 0.0,
        span: DVec3::ZERO,
        along: DVec3::X,
    };
    // A measurement's error may carry its outcome past a wall, but a dot's jitter may not.
    let in_box = |blur: DVec3, at_walls: f64| {
        let span =
            |axis: usize| f64::from(model.grid.cells[axis]) * if model.grid.is_periodic(axis) { 1.0 } else { at_walls };
        Outcomes { span: model.grid.per_axis(span), ..on(&model.lattice, blur) }
    };
    let density = || of(&model.lattice, "position_weight(node)", Source::State(0));
    match &instrument.form {
        Form::Screen(screen) => {
            let (counts, outcomes) = screen.samples(model);
            (of(&Lattice { counts, ..model.lattice.clone() }, "flux_weight(node)", Source::State(0)), outcomes)
        }
        Form::Density(_) => (density(), in_box(DVec3::splat(JITTER), -1.0)),
        Form::Measurement(own) => match own.observable {
            Observable::Position => (density(), in_box(own.resolution / model.lattice.spacing, 0.0)),
            Observable::Momentum => {
                let field = spectrum::weights(model);
                let outcomes = on(&field.lattice, own.resolution / field.lattice.spacing);
                (field, outcomes)
            }
            Observable::Energy => (overlaps::shares("weights", instrument.bins as usize - 1), listed(1.0, 1.0)),
            Observable::Spin => (of(&Lattice::list(2), "spin_weight(node)", Source::SpinSums), listed(-1.0, 2.0)),
        },
    }
}

/// A field over a list of so many items, in terms of `tallied.wgsl`.
fn tallied(number: usize, name: &str, label: &str, (kind, items): (FieldKind, u32), value: &str) -> Field {
    let shader = tally::shader("nlse/tallied").structure::<Geometry>();
    Field::new(name, label, kind, Lattice::list(items), shader).with_value(value).with_source(Source::Tally(number))
}

fn unit_of(instrument: &Instrument, units: &Units) -> Unit {
    match instrument.observable() {
        Observable::Position => units.of("length"),
        Observable::Momentum => units.of("wave_number"),
        _ => Unit::NONE,
    }
}

/// Each instrument's histogram, and that which Born's rule expects. Either adds up to 1, by sum or by integral.
pub fn monitors(model: &Model, units: &Units) -> Vec<Monitor> {
    let pair = |(number, own): (usize, &Instrument)| {
        let [low, high] = own.range;
        let width = (high - low) / f64::from(own.bins);
        let unit = unit_of(own, units);
        let (label, is_discrete) = match (own.observable(), &own.form) {
            (_, Form::Screen(_)) => ("Position", false),
            (Observable::Position, _) => ("Position", false),
            (Observable::Momentum, _) => ("Wave number", false),
            (Observable::Energy, _) => ("Level", true),
            (Observable::Spin, _) => ("Spin, in ħ/2", true),
        };
        let monitor = |name: &str, title: &str, value: &str, is_forecast| Monitor {
            field: tallied(number, name, title, (FieldKind::Signed, own.bins), value),
            path: own.path.clone(),
            places: (0..own.bins).map(|bin| low + (f64::from(bin) + 0.5) * width).collect(),
            across: Across::Outcomes(crate::solvers::Outcomes { label, unit, width, is_discrete, is_forecast }),
            is_log: false,
            is_hidden: own.is_hidden,
            is_ratio: true,
            factor: if is_discrete { 1.0 } else { width.recip() },
            is_lines: false,
            family: if is_discrete { "Probability" } else { "Probability density" },
            unit: match own.observable() {
                _ if unit == Unit::NONE => unit,
                Observable::Momentum => units.of("length"),
                _ => units.of("wave_number"),
            },
        };
        [
            monitor(&own.name, "Found", "found_in(node.x)", false),
            monitor(&format!("{}_expected", own.name), "Born's rule", "expected_in(node.x)", true),
        ]
    };
    model.instruments.iter().enumerate().flat_map(pair).collect()
}

/// Each instrument's count, last outcome and mean outcome, of which two are NaN until there is one. It adds their units.
pub fn totals(model: &Model, units: &mut Units) -> Vec<Total> {
    let mut all = Vec::new();
    for (number, own) in model.instruments.iter().enumerate() {
        let [low, high] = own.range;
        let width = (high - low) / f64::from(own.bins);
        let along = if let Form::Screen(screen) = own.form { screen.along() } else { DVec3::X };
        let [count, last, mean] = ["count", "last", "mean"].map(|what| format!("{}_{what}", own.name));
        let head = || tallied(number, "tally", "", (FieldKind::Signed, 1), "latest()");
        let bins = tallied(number, "tally", "", (FieldKind::Signed, own.bins), "moments_in(node.x)");
        units.add(&[&last, &mean], unit_of(own, units));
        all.push(Total::of(&count, "Count", head(), |all| all.sum.w));
        all.push(Total::of(&last, "Last outcome", head(), move |all| {
            if all.sum.w > 0.0 { all.sum.truncate().dot(along) } else { f64::NAN }
        }));
        all.push(Total::of(&mean, "Mean outcome", bins, move |all| low + width * all.sum.y / all.sum.x));
    }
    all
}

/// The detectors' dots. On a line they fill the area under the density.
pub fn dots(model: &Model) -> Vec<Layer> {
    let value = if model.grid.axes == 1 { "dot_under_curve(node.x)" } else { "dot_in_place(node.x)" };
    let detectors = model.instruments.iter().enumerate().filter(|(_, own)| own.measurement().is_none());
    let layer = |(number, _)| Layer {
        field: tallied(number, "detections", "Detections", (FieldKind::Points, MOST_DOTS), value),
        style: Style::Hits,
    };
    detectors.map(layer).collect()
}
