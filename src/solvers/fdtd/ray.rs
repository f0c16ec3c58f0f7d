//! Where the light goes, for the views that follow it: its central ray, the places of ellipses, and the seeds of flow lines.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, UVec3, Vec4};
use itertools::iproduct;

use super::light::Light;
use crate::gpu::layout::gpu_struct;
use crate::ops::{Field, FieldKind, Lattice};
use crate::physics::maxwell::{Kind, Model, Source, tiled};

/// Along the box's longest side.
const ELLIPSES: f64 = 14.0;
const MOST_SEEDS: usize = 40;
/// Of the curve that E's tip traces along the ray, and of the stems under it.
const CURVE_POINTS: u32 = 768;
const STEMS: u32 = 128;

gpu_struct! {
    pub struct Ray {
        /// Where it enters the box, and the length that a field of 1 is drawn with.
        start: Vec4,
        /// From there to where it leaves, and the peak field of its source.
        span: Vec4,
        /// The direction of E whose phase is shown, and its angular frequency.
        polarization: Vec4,
        /// The box's low corner, and its cell.
        corner: Vec4,
        cell: Vec4,
    }
}

/// The handle of the fields that are drawn along the ray.
#[derive(PartialEq)]
pub struct AlongRay;

/// The middle line of the first source's wave within the absorbing layers, and the room that it has to every side.
fn central(model: &Model) -> ([DVec3; 2], f64) {
    let [low, high] = model.interior();
    let (through, direction) = match model.sources.first() {
        Some(Source { kind: Kind::Wave(wave), center, .. }) => {
            (wave.enclosure.map_or(*center, |own| own.center), wave.direction)
        }
        Some(source) => (source.center, DVec3::AXES[source.polarization.abs().min_position()]),
        None => (DVec3::ZERO, DVec3::X),
    };
    let through = through.clamp(low, high.max(low));
    let [to_low, to_high] = [low, high].map(|corner| (corner - through) / direction);
    let is_along = direction.cmpne(DVec3::ZERO);
    let behind = DVec3::select(is_along, to_low.min(to_high), DVec3::NEG_INFINITY).max_element();
    let ahead = DVec3::select(is_along, to_low.max(to_high), DVec3::INFINITY).min_element();
    let across = (0..model.grid.axes).filter(|&axis| axis != direction.abs().max_position());
    let room = across.map(|axis| 0.5 * model.grid.size[axis]).fold(0.25 * (ahead - behind), f64::min);
    ([behind, ahead].map(|along| through + along * direction), room)
}

impl Ray {
    pub fn new(light @ Light { model, .. }: &Light) -> Self {
        let ([start, end], room) = central(model);
        let field = light.incident_field().unwrap_or(1.0);
        let polarization = model.sources.first().map_or(DVec3::Z, |source| source.polarization);
        Self {
            start: start.extend(0.7 * room / field).as_vec4(),
            span: (end - start).extend(field).as_vec4(),
            polarization: polarization.extend(TAU * light.phasor_frequency()).as_vec4(),
            corner: model.grid.corner().extend(0.0).as_vec4(),
            cell: model.grid.spacing().extend(0.0).as_vec4(),
        }
    }
}

/// For E and then for B: the curve that its tip traces, and the stems that join that to the ray.
pub fn fields(model: &Model) -> [[Field; 2]; 2] {
    [("$E$", false), ("$B$", true)].map(|(label, is_magnetic)| {
        let field = |label, counts: [u32; 2], value: String| {
            let lattice = Lattice { axes: 2, counts: UVec3::new(counts[0], counts[1], 1), ..Lattice::list(0) };
            let shader = tiled::shader("fdtd/along_ray", model).structure::<Ray>();
            Field::new("ray", label, FieldKind::Points, lattice, shader).with_value(&value).with_source(AlongRay)
        };
        let opacity = if is_magnetic { 0.6 } else { 1.0 };
        [
            field(
                label,
                [CURVE_POINTS, 1],
                format!("vec4f(tip(f32(node.x) / {CURVE_POINTS}, 1.0, {is_magnetic}), {opacity:?})"),
            ),
            field(
                "",
                [2, STEMS],
                format!("vec4f(tip(f32(node.y) / {STEMS}, f32(node.x), {is_magnetic}), 0.5 * {opacity:?})"),
            ),
        ]
    })
}

/// The middle of each ellipse, and its radius: all over a plane, or along the ray through space.
pub fn sites(model: &Model) -> Vec<Vec4> {
    let [low, high] = model.interior();
    if model.grid.axes == 3 {
        let ([start, end], room) = central(model);
        let site = |number| start.lerp(end, (f64::from(number) + 0.5) / ELLIPSES).extend(0.7 * room).as_vec4();
        return (0..ELLIPSES as u32).map(site).collect();
    }
    let gap = ((high - low).max_element() / ELLIPSES).min((high - low).truncate().min_element());
    // An odd number of rows puts one on the axis.
    let [columns, rows, _] =
        ((high - low) / gap).to_array().map(|count| (0.5 * (count - 1.0) + 1e-9).clamp(0.0, 64.0) as i32);
    let site =
        |(y, x)| (low.midpoint(high) + gap * DVec3::new(f64::from(x), f64::from(y), 0.0)).extend(0.45 * gap).as_vec4();
    iproduct!(-rows..=rows, -columns..=columns).map(site).collect()
}

/// Evenly across each wave, and round each current.
pub fn seeds(model: &Model) -> Vec<DVec3> {
    let lamps: Vec<&Source> = model.sources.chunk_by(|a, b| a.path == b.path).map(|waves| &waves[0]).collect();
    let each = (MOST_SEEDS / lamps.len().max(1)).max(8);
    let grid = &model.grid;
    let of_lamp = |source: &Source, share: f64| {
        let clearance = (0.3 / source.signal.frequency).max(2.0 * grid.finest_spacing());
        let (middle, normal, reach) = match &source.kind {
            Kind::Current { extent, .. } if *extent == DVec3::ZERO => {
                // In space, a spiral covers the sphere evenly.
                let (height, turns) = if grid.axes == 3 { (share, 0.381_966 * each as f64) } else { (0.0, 1.0) };
                let across = (1.0 - height * height).sqrt() * DVec2::from_angle(PI * turns * share);
                return source.center + clearance * across.extend(height);
            }
            Kind::Current { extent, .. } => {
                let side = DVec3::Z.cross(*extent).normalize_or(DVec3::X) * share.signum();
                return source.center + *extent * (share.abs() - 0.5) + clearance * side;
            }
            Kind::Wave(wave) => {
                let of_beam = wave.beam.map(|beam| 1.3 * beam.radius_at_launch(TAU * source.signal.frequency));
                let across = DVec3::Z.cross(wave.direction).abs();
                let of_box = wave.enclosure.map_or(0.5 * grid.size, |own| own.half).dot(across);
                let of_guide = wave.guide.as_ref().map(|_| 0.5 / source.signal.frequency);
                (source.center, model.sheet_normal(source, wave), of_beam.or(of_guide).unwrap_or(of_box))
            }
        };
        middle + 3.0 * normal * grid.spacing() + reach * share * DVec3::Z.cross(normal).normalize_or(DVec3::Y)
    };
    let seeds =
        iproduct!(lamps, 0..each).map(|(source, number)| of_lamp(source, (2 * number + 1) as f64 / each as f64 - 1.0));
    seeds.chain(model.sources.is_empty().then_some(DVec3::ZERO)).collect()
}
