//! egui's shapes as paths, gradients and text.

use egui::emath::Rot2;
use egui::epaint::{BandShape, ColorMode, PathStroke, RectShape};
use egui::{Color32, FontDefinitions, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, pos2, vec2};

use super::drawing::{Element, Path, Segment, polyline};
use super::mesh;
use super::text::Shaper;
use crate::error::Result;

/// How far along its tangents a cubic's control points lie, for it to follow a quarter of the unit circle.
const KAPPA: f32 = 0.552_284_8;

pub fn flatten(shape: Shape) -> Vec<Shape> {
    match shape {
        Shape::Noop => Vec::new(),
        Shape::Vec(shapes) => shapes.into_iter().flat_map(flatten).collect(),
        shape => vec![shape],
    }
}

pub struct Converter {
    shaper: Shaper,
}

impl Converter {
    pub fn new(fonts: FontDefinitions) -> Self {
        Self { shaper: Shaper::new(fonts) }
    }

    /// `None` if only the GPU can draw the shape.
    pub fn convert(&mut self, shape: &Shape) -> Result<Option<Vec<Element>>> {
        Ok(match shape {
            Shape::Text(text) => Some(self.shaper.convert(text)?),
            Shape::Mesh(mesh) => mesh::convert(mesh),
            _ => paths(shape).map(|paths| paths.into_iter().filter(is_visible).map(Element::Path).collect()),
        })
    }
}

fn is_visible(path: &Path) -> bool {
    !path.segments.is_empty() && (path.fill != Color32::TRANSPARENT || !path.stroke.is_empty())
}

fn paths(shape: &Shape) -> Option<Vec<Path>> {
    let one = |segments, fill, stroke| Some(vec![Path { segments, fill, stroke }]);
    match shape {
        Shape::LineSegment { points, stroke } => one(polyline(points, false), Color32::TRANSPARENT, *stroke),
        Shape::Path(path) => one(polyline(&path.points, path.closed), path.fill, solid(&path.stroke)?),
        Shape::CubicBezier(curve) => one(cubic(curve.points, curve.closed), curve.fill, solid(&curve.stroke)?),
        Shape::QuadraticBezier(curve) => {
            let [from, control, to] = curve.points;
            let points = [from, from.lerp(control, 2.0 / 3.0), to.lerp(control, 2.0 / 3.0), to];
            one(cubic(points, curve.closed), curve.fill, solid(&curve.stroke)?)
        }
        Shape::Circle(circle) => Some(oval(circle.center, Vec2::splat(circle.radius), 0.0, circle.fill, circle.stroke)),
        Shape::Ellipse(shape) => Some(oval(shape.center, shape.radius, shape.angle, shape.fill, shape.stroke)),
        Shape::Rect(rect) if rect.brush.is_none() && rect.blur_width == 0.0 => Some(rectangle(rect)),
        Shape::Band(band) => one(band_outline(band), band.fill, band.stroke),
        _ => None,
    }
}

fn solid(stroke: &PathStroke) -> Option<Stroke> {
    match stroke.color {
        ColorMode::Solid(color) => Some(Stroke::new(stroke.width, color)),
        ColorMode::UV(_) => None,
    }
}

fn cubic([from, rest @ ..]: [Pos2; 4], is_closed: bool) -> Vec<Segment> {
    [Segment::Move(from), Segment::Cubic(rest)].into_iter().chain(is_closed.then_some(Segment::Close)).collect()
}

fn band_outline(band: &BandShape) -> Vec<Segment> {
    let turned = |x, y| (Rot2::from_angle(band.angle) * vec2(x, y)).to_pos2();
    let outline = |run: &[egui::epaint::BandPoint]| {
        let low = run.iter().map(|point| turned(point.x, point.y.min));
        let high = run.iter().rev().map(|point| turned(point.x, point.y.max));
        polyline(&low.chain(high).collect::<Vec<_>>(), true)
    };
    band.points.split(|point| !point.is_finite()).flat_map(outline).collect()
}

/// egui strokes a circle or an ellipse on its outside.
fn oval(centre: Pos2, radius: Vec2, angle: f32, fill: Color32, stroke: Stroke) -> Vec<Path> {
    let outline = |growth: f32| {
        let radius = radius + Vec2::splat(growth);
        rounded(Rect::from_center_size(centre, 2.0 * radius), [radius; 4], angle)
    };
    fill_and_stroke(outline, fill, stroke, StrokeKind::Outside)
}

fn rectangle(shape: &RectShape) -> Vec<Path> {
    let corners = shape.corner_radius;
    let outline = |growth: f32| {
        let rect = shape.rect.expand(growth);
        let radius = |radius: u8| match radius {
            0 => Vec2::ZERO,
            _ => Vec2::splat((f32::from(radius) + growth).min(0.5 * rect.size().min_elem()).max(0.0)),
        };
        rounded(rect, [corners.nw, corners.ne, corners.se, corners.sw].map(radius), shape.angle)
    };
    fill_and_stroke(outline, shape.fill, shape.stroke, shape.stroke_kind)
}

/// PDF and SVG centre a stroke on its path, so one that lies to a side takes a path of its own.
fn fill_and_stroke(
    outline: impl Fn(f32) -> Vec<Segment>,
    fill: Color32,
    stroke: Stroke,
    kind: StrokeKind,
) -> Vec<Path> {
    let growth = match kind {
        StrokeKind::Inside => -0.5 * stroke.width,
        StrokeKind::Middle => 0.0,
        StrokeKind::Outside => 0.5 * stroke.width,
    };
    vec![
        Path { segments: outline(0.0), fill, stroke: Stroke::NONE },
        Path { segments: outline(growth), fill: Color32::TRANSPARENT, stroke },
    ]
}

/// `radii` go clockwise from the top left corner. It is turned about its centre.
fn rounded(rect: Rect, radii: [Vec2; 4], angle: f32) -> Vec<Segment> {
    if !rect.is_finite() || rect.is_negative() {
        return Vec::new();
    }
    let corners = [rect.min, pos2(rect.max.x, rect.min.y), rect.max, pos2(rect.min.x, rect.max.y)];
    let headings = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT];
    let mut segments = Vec::new();
    for (index, (corner, radius)) in corners.into_iter().zip(radii).enumerate() {
        let before = corner - headings[index] * radius;
        let after = corner + headings[(index + 1) % 4] * radius;
        segments.push(if index == 0 { Segment::Move(before) } else { Segment::Line(before) });
        if before != after {
            segments.push(Segment::Cubic([before.lerp(corner, KAPPA), after.lerp(corner, KAPPA), after]));
        }
    }
    segments.push(Segment::Close);
    let turn = |point: Pos2| rect.center() + Rot2::from_angle(angle) * (point - rect.center());
    segments.into_iter().map(|segment| segment.map(turn)).collect()
}
