//! What can be probed and shown of a fracture run.

use glam::{DVec2, DVec3, DVec4, UVec3};

use super::layout::{self, OCTAVES};
use super::model::{Model, Sample};
use crate::ops::{Field, FieldKind, Lattice, Summary};
use crate::scene::Grid;
use crate::solvers::{Axis, Layer, Mark, Panel, Scale, Space, Style, Total, View};

/// Pictures are read this many times a fibre on each axis, so that fibres show as squares and not as a blur.
const SHARPNESS: u32 = 6;
/// The top of the colour bar, in mean forces.
const MOST_FORCE: f64 = 3.0;
/// The 3D view's height, as a share of the bundle's longer side.
const BLOCK_HEIGHT: f64 = 0.3;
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

/// A number for each fibre, from a function of `fracture/read.wgsl`, on a lattice that is `sharpness` times finer.
fn magnitude(model: &Model, [name, label, function]: [&str; 3], sharpness: u32) -> Field {
    let value = format!("vec4f({function}(node / {sharpness}), vec3f())");
    field(name, label, FieldKind::Magnitude, finer(model, sharpness), &value)
}

fn finer(model: &Model, sharpness: u32) -> Lattice {
    let cells = model.grid.cells * UVec3::new(sharpness, sharpness, 1);
    Lattice::on(&Grid { cells, ..model.grid.clone() }, [true; 3])
}

const FORCE: [&str; 3] = ["force", "Force over the mean", "relative_force"];
const DAMAGE: [&str; 3] = ["damage", "When it broke", "damage"];
const SURFACE: [&str; 3] = ["surface", "Surface displacement", "surface"];

pub fn fields(model: &Model) -> Vec<Field> {
    [["force", "Force", "force"], DAMAGE, SURFACE].map(|quantity| magnitude(model, quantity, 1)).into()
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
        let [weight, x, y, _] = sums[0].sum.to_array();
        let [xx, xy, ..] = sums[1].sum.to_array();
        let spread = weight * xx - x * x;
        if spread > 1e-4 * weight * weight { (weight * xy - x * y) / spread } else { 0.0 }
    })
}

pub fn totals(model: &Model) -> Vec<Total> {
    let latest = list(1, FieldKind::Signed, "Latest", "latest()");
    let heights = list(model.grid.cells.x, FieldKind::Signed, "Front", "height_moments(node)");
    let balance = field("balance", "Balance", FieldKind::Signed, model.lattice(), "balance(node)");
    // `value` is given the summary, and the means of the field's four numbers.
    let total = |name, label, field: &Field, value: fn(&Summary, DVec4) -> f64| {
        let count = field.lattice.len() as f64;
        Total::of(name, label, field.clone(), move |all| value(all, all.sum / count))
    };
    vec![
        total("stress", "Stress", &latest, |_, mean| mean.x),
        total("displacement", "Displacement", &latest, |_, mean| mean.y),
        total("peak_stress", "Peak stress", &latest, |_, mean| mean.z),
        total("iterations", "Iterations for each solve", &latest, |_, mean| mean.w),
        total("front_mean", "Height of the front", &heights, |_, mean| mean.x),
        total("front_width", "Width of the front", &heights, |_, mean| (mean.z - mean.y.powi(2)).max(0.0).sqrt()),
        total("stiffness", "Stiffness", &balance, |_, mean| mean.x),
        total("residual", "Largest residual", &balance, |summary, _| summary.largest().y),
        total("convolution_error", "FFT against a direct sum", &balance, |summary, _| summary.sum.z.abs()),
        fitted_slope("avalanche_exponent", "Avalanche exponent", OCTAVES as u32, "avalanche_point"),
        fitted_slope("roughness", "Roughness exponent", lags(model), "correlation_point"),
    ]
}

pub fn views(model: &Model) -> Vec<View> {
    let sharpness = (1024 / model.grid.cells.max_element()).clamp(1, SHARPNESS);
    let front = format!("front_and_toughness(node, {sharpness})");
    let front = field("front", "Front", FieldKind::Matter, finer(model, sharpness), &front);
    let picture = |quantity: [&str; 3], scale: fn(&str, [f64; 2]) -> Scale, top: f64| {
        let values = scale(quantity[1], [0.0, top]);
        Panel::image(&model.grid, magnitude(model, quantity, sharpness), values).with_matter(Some(front.clone()))
    };
    let named = |panel: Panel, colors: [&str; 2]| Panel { colors: colors.map(str::to_owned), ..panel };
    let force = named(picture(FORCE, Scale::fixed, MOST_FORCE), ["Broken", "Heavily loaded"]);
    let damage = named(picture(DAMAGE, Scale::fixed, 1.0), ["Whole", "Just broken"]);
    let surface = picture(SURFACE, Scale::growing, (0.5 * stiffening(model)).clamp(1e-9, 0.5));
    let beside = |panel: Panel| [damage.clone(), Panel { weight: 1.3, ..panel }];
    vec![
        View::new("force", "Force", [force]),
        View::new("block", "Fibres and block in 3D", [block(model)]),
        View::new("damage", "Damage", [damage.clone()]),
        View::new("surface", "Surface", [surface]),
        View::across("stress", "Stress curve", beside(stress_curve(model))),
        View::across("avalanches", "Avalanches", beside(avalanches(model))),
        View::across("roughness", "Roughness", beside(correlation(model))),
    ]
}

/// The fibres between the rigid plate and the block, which sags where they have let go of it. Heights are not to scale.
fn block(model: &Model) -> Panel {
    let layer = |name, label, style, value| Layer {
        field: field(name, label, FieldKind::Magnitude, model.lattice(), value),
        style,
    };
    let layers = vec![
        layer(FORCE[0], FORCE[1], Style::Fibres, "strand(node)"),
        layer("opening", "Opening", Style::Relief, "block_top(node)"),
    ];
    let half = (0.5 * model.grid.size).with_z(0.5 * BLOCK_HEIGHT * model.grid.size.max_element());
    let name = |text, share: [f64; 3]| Mark::Name { text, at: half * DVec3::from(share) };
    Panel {
        space: Space::Solid([Axis::of(&model.grid, 1), Axis::new("", [-half.z, half.z])]),
        backdrop: Some(Scale::growing("Opening", [0.0, 2.0])),
        colors: ["", "Heavily loaded fibres"].map(str::to_owned),
        marks: vec![
            name("Fibres hang from a rigid plate", [0.0, 1.0, 1.25]),
            name("Elastic block", [0.0, -1.0, -0.82]),
        ],
        ..Panel::graph(&model.grid, layers, Scale::fixed(FORCE[1], [0.0, MOST_FORCE]))
    }
}

/// How much more the block gives than the fibres do, under a uniform load.
fn stiffening(model: &Model) -> f64 {
    model.softness * KERNEL_SUM * model.grid.size.x.max(model.grid.size.y)
}

fn graph(model: &Model, label: &str, reach: f64, field: Field, style: Style, values: Scale) -> Panel {
    Panel {
        x: Axis::new(label, [-0.03 * reach, reach]),
        ..Panel::graph(&model.grid, vec![Layer { field, style }], values)
    }
}

fn stress_curve(model: &Model) -> Panel {
    // With a share s of the fibres gone, the next to go has about s of the highest threshold.
    let highest = model.gradient * model.grid.size.y + if matches!(model.sample, Sample::Uniform) { 1.0 } else { 1.6 };
    let displacement = |share: f64| share * highest * (1.0 + stiffening(model) * (1.0 - share));
    let reach = 1.05 * (0..=20).map(|n| displacement(f64::from(n) / 20.0)).fold(0.0, f64::max);
    let breaks = field("breaks", "Each break", FieldKind::Points, model.lattice(), "break_point(node)");
    let mut panel = graph(model, "Displacement", reach, breaks, Style::Points(1), Scale::growing("Stress", [0.0, 0.3]));
    if matches!(model.sample, Sample::Uniform) && model.is_plain() {
        let shares = (0..=60).map(|n| f64::from(n) / 60.0);
        let points = shares.map(|share| DVec2::new(displacement(share), share * (1.0 - share))).collect();
        panel.marks.push(Mark::Curve { label: "Equal load sharing".to_owned(), points });
    }
    panel
}

fn avalanches(model: &Model) -> Panel {
    let counts = list(OCTAVES as u32, FieldKind::Points, "Avalanches", "avalanche_point(node)");
    let decades = (model.count() as f64).log10();
    let values = Scale::fixed("log₁₀ number of each size", [-3.0, decades.ceil()]);
    let mut panel = graph(model, "log₁₀ size", 0.7 * decades, counts, Style::Dots(1), values);
    let points = [0.0, 0.7 * decades].map(|size| DVec2::new(size, decades - 0.65 - 2.5 * size)).into();
    panel.marks.extend(model.controls_load.then_some(Mark::Curve { label: "Slope −5/2".to_owned(), points }));
    panel
}

fn correlation(model: &Model) -> Panel {
    let points = list(lags(model), FieldKind::Points, "Height difference", "correlation_point(node)");
    let values = Scale::growing("log₁₀ r.m.s. difference", [-0.5, 1.0]);
    let reach = (0.3 * model.grid.size.x).log10();
    graph(model, "log₁₀ separation along the front", reach, points, Style::Dots(1), values)
}
