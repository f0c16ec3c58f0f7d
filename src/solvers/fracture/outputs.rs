//! What can be probed and shown of a fracture run.

use glam::{DVec2, DVec3, UVec3};

use super::layout::{self, OCTAVES};
use super::model::{Model, Sample};
use crate::ops::{Field, FieldKind, Lattice, Summary};
use crate::solvers::{Axis, Layer, Mark, Panel, Scale, Style, Total, View};

/// Pictures are read this many times a fibre on each axis, so that fibres show as squares and not as a blur.
const SHARPNESS: u32 = 6;
/// The sum of Love's kernel over a periodic square, over its side.
const KERNEL_SUM: f64 = 3.5255;

/// `value` is an expression in `node` over the functions of `fracture/read.wgsl`.
fn field(name: &str, label: &str, kind: FieldKind, lattice: Lattice, value: &str) -> Field {
    Field::new(name, label, kind, lattice, layout::shader("fracture/read")).with_value(value)
}

fn list(count: u32, kind: FieldKind, label: &str, value: &str) -> Field {
    field("list", label, kind, Lattice::list(count), value)
}

pub fn counter() -> Field {
    list(1, FieldKind::Signed, "Progress", "progress()")
}

const PICTURES: [(&str, &str, &str); 3] = [
    ("force", "Force over the mean", "relative_force"),
    ("damage", "When it broke", "damage"),
    ("surface", "Surface displacement", "surface"),
];

pub fn fields(model: &Model) -> Vec<Field> {
    let plain = [("force", "Force", "force"), PICTURES[1], PICTURES[2]];
    let each = |(name, label, function)| {
        field(name, label, FieldKind::Magnitude, model.lattice(), &format!("vec4f({function}(node), 0.0, 0.0, 0.0)"))
    };
    plain.map(each).into()
}

/// The separations at which heights are compared: 1, 2, 4 and so on to a quarter of the width.
fn lags(model: &Model) -> u32 {
    model.grid.cells.x.ilog2() - 1
}

/// The weighted least-squares slope through a list of points.
fn fitted_slope(name: &str, label: &str, count: u32, function: &str) -> Total {
    let fields = ["first_moments", "second_moments"]
        .map(|moments| list(count, FieldKind::Signed, label, &format!("{moments}({function}(node))")));
    Total::new(name, label, fields.into(), |sums| {
        let ([weight, x, y, _], [xx, xy, ..]) = (sums[0].sum.to_array(), sums[1].sum.to_array());
        let spread = weight * xx - x * x;
        if spread > 1e-4 * weight * weight { (weight * xy - x * y) / spread } else { 0.0 }
    })
}

pub fn totals(model: &Model) -> Vec<Total> {
    let (width, count) = (model.grid.cells.x, model.count() as f64);
    let total = |name, label, field: &Field, value: Box<dyn Fn(&Summary) -> f64 + Send + Sync>| {
        Total::new(name, label, vec![field.clone()], move |sums| value(&sums[0]))
    };
    let (latest, heights) = (
        list(1, FieldKind::Signed, "Latest", "latest()"),
        list(width, FieldKind::Signed, "Front", "height_moments(node)"),
    );
    let balance = field("balance", "Balance", FieldKind::Signed, model.lattice(), "balance(node)");
    let mean = move |sum: f64| sum / f64::from(width);
    vec![
        total("stress", "Stress", &latest, Box::new(|summary| summary.sum.x)),
        total("displacement", "Displacement", &latest, Box::new(|summary| summary.sum.y)),
        total("peak_stress", "Peak stress", &latest, Box::new(|summary| summary.sum.z)),
        total("iterations", "Iterations for each solve", &latest, Box::new(|summary| summary.sum.w)),
        total("front_mean", "Height of the front", &heights, Box::new(move |summary| mean(summary.sum.x))),
        total(
            "front_width",
            "Width of the front",
            &heights,
            Box::new(move |summary| (mean(summary.sum.z) - mean(summary.sum.y).powi(2)).max(0.0).sqrt()),
        ),
        total("stiffness", "Stiffness", &balance, Box::new(move |summary| summary.sum.x / count)),
        total("residual", "Largest residual", &balance, Box::new(|summary| summary.largest().y)),
        total("convolution_error", "FFT against a direct sum", &balance, Box::new(|summary| summary.sum.z.abs())),
        fitted_slope("avalanche_exponent", "Avalanche exponent", OCTAVES as u32, "avalanche_point"),
        fitted_slope("roughness", "Roughness exponent", lags(model), "correlation_point"),
    ]
}

pub fn views(model: &Model) -> Vec<View> {
    let mut fine = model.lattice();
    let sharpness = (1024 / model.grid.cells.max_element()).clamp(1, SHARPNESS);
    let factor = UVec3::new(sharpness, sharpness, 1);
    (fine.counts, fine.spacing) = (fine.counts * factor, fine.spacing / factor.as_dvec3());
    fine.origin = model.grid.corner() + 0.5 * fine.spacing * DVec3::new(1.0, 1.0, 0.0);
    let fibre = format!("node / vec3i({sharpness}, {sharpness}, 1)");
    let front = field(
        "front",
        "Front",
        FieldKind::Matter,
        fine.clone(),
        &format!("front_and_toughness({fibre}, (vec2f(node.xy) + 0.5) / {sharpness}.0)"),
    );
    let picture = |(name, label, function): (&str, &str, &str)| {
        let values = match name {
            "force" => Scale::fixed(label, [0.0, 3.0]),
            "damage" => Scale::fixed(label, [0.0, 1.0]),
            _ => Scale::growing(label, [0.0, (0.5 * stiffening(model)).clamp(1e-9, 0.5)]),
        };
        let image = field(
            name,
            label,
            FieldKind::Magnitude,
            fine.clone(),
            &format!("vec4f({function}({fibre}), 0.0, 0.0, 0.0)"),
        );
        let mut panel = Panel::image(&model.grid, image, values);
        panel.layers.push(Layer { field: front.clone(), style: Style::Image });
        panel
    };
    let view = |name: &str, label: &str, panels| View { name: name.to_owned(), label: label.to_owned(), panels };
    let under = |panel: Panel| vec![picture(PICTURES[1]), Panel { weight: 0.8, ..panel }];
    vec![
        view("force", "Force", vec![picture(PICTURES[0])]),
        view("damage", "Damage", vec![picture(PICTURES[1])]),
        view("surface", "Surface", vec![picture(PICTURES[2])]),
        view("stress", "Stress curve", under(stress_curve(model))),
        view("avalanches", "Avalanches", under(avalanches(model))),
        view("roughness", "Roughness", under(correlation(model))),
    ]
}

/// How much more the block gives than the fibres do, under a uniform load.
fn stiffening(model: &Model) -> f64 {
    model.softness * KERNEL_SUM * model.grid.size.x.max(model.grid.size.y)
}

fn graph(model: &Model, x: (&str, f64), field: Field, style: Style, values: Scale) -> Panel {
    Panel {
        x: Axis { label: x.0.to_owned(), range: [-0.03 * x.1, x.1] },
        ..Panel::graph(&model.grid, vec![Layer { field, style }], values)
    }
}

fn stress_curve(model: &Model) -> Panel {
    // With a share s of the fibres gone, the next to go has about s of the highest threshold.
    let highest = model.gradient * model.grid.size.y + if matches!(model.sample, Sample::Uniform) { 1.0 } else { 1.6 };
    let displacement = |share: f64| share * highest * (1.0 + stiffening(model) * (1.0 - share));
    let reach = 1.05 * (0..=20).map(|n| displacement(f64::from(n) / 20.0)).fold(0.0, f64::max);
    let breaks = field("breaks", "Each break", FieldKind::Points, model.lattice(), "break_point(node)");
    let mut panel =
        graph(model, ("Displacement", reach), breaks, Style::Points(1), Scale::growing("Stress", [0.0, 0.3]));
    if matches!(model.sample, Sample::Uniform) && model.is_plain() {
        let points = (0..=60)
            .map(|n| f64::from(n) / 60.0)
            .map(|share| DVec2::new(displacement(share), share * (1.0 - share)))
            .collect();
        panel.marks.push(Mark::Curve { label: "Equal load sharing".to_owned(), points });
    }
    panel
}

fn avalanches(model: &Model) -> Panel {
    let (counts, decades) = (
        list(OCTAVES as u32, FieldKind::Points, "Avalanches", "avalanche_point(node)"),
        (model.count() as f64).log10(),
    );
    let values = Scale::fixed("log₁₀ number of each size", [-3.0, decades.ceil()]);
    let mut panel = graph(model, ("log₁₀ size", 0.7 * decades), counts, Style::Dots(1), values);
    let points = [0.0, 0.7 * decades].map(|size| DVec2::new(size, decades - 0.65 - 2.5 * size)).into();
    panel.marks.extend(model.controls_load.then_some(Mark::Curve { label: "Slope −5/2".to_owned(), points }));
    panel
}

fn correlation(model: &Model) -> Panel {
    let points = list(lags(model), FieldKind::Points, "Height difference", "correlation_point(node)");
    let values = Scale::growing("log₁₀ r.m.s. difference", [-0.5, 1.0]);
    graph(
        model,
        ("log₁₀ separation along the front", (0.3 * model.grid.size.x).log10()),
        points,
        Style::Dots(1),
        values,
    )
}
