//! A probe drawn as a screen: a strip that glows where light falls, with the pattern's curve standing against it.

use egui::{Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, Vec2};

use glam::Vec3;

use super::ink::Ink;
use super::theme::{Theme, opaque};
use crate::render::seen_hue;

/// The strip's thickness, in points.
const STRIP: f32 = 14.0;
/// The height of the curve, as a share of the panel's extent that way.
const DEPTH: f32 = 0.13;
const MOST_POINTS: usize = 500;
/// The eye's response, so that faint fringes show as they would on paper.
const GAMMA: f32 = 0.6;
const GLOW: Color32 = Color32::from_rgb(255, 240, 190);

/// `pattern` runs from 0 to 1, evenly from one end to the other. It has these linear `colors`, if any.
/// `middle` is where the box's centre is.
pub fn draw(painter: &Painter, [from, to]: [Pos2; 2], pattern: &[f64], colors: &[Vec3], middle: Pos2, theme: &Theme) {
    let panel = painter.clip_rect();
    let normal = (to - from).normalized().rot90();
    let outward = if normal.dot(from - middle) < 0.0 { -normal } else { normal };
    let strip = if colors.is_empty() { STRIP } else { 2.0 * STRIP } * outward;
    let depth = DEPTH * panel.size().dot(outward.abs());
    // The curve stands behind the screen if there is room, where it hides nothing that matters.
    let has_room = panel.contains(panel.clamp(from.lerp(to, 0.5)) + (STRIP + depth) * outward);
    let (base, up) = if has_room { (STRIP * outward, depth * outward) } else { (Vec2::ZERO, -depth * outward) };
    let samples = thinned(pattern, [from, to], panel);

    // Colours speak for themselves.
    if colors.is_empty() {
        let plate = [from, to, to + 1.05 * up, from + 1.05 * up].map(|corner| corner + base);
        painter.add(Shape::convex_polygon(plate.into(), theme.backdrop.gamma_multiply(0.72), Stroke::NONE));
        let color = theme.series(4);
        painter.add(band(
            samples.iter().map(|&(at, value)| ([at + base, at + base + value * up], color.gamma_multiply(0.4))),
        ));
        let curve: Vec<Pos2> = samples.iter().map(|&(at, value)| at + base + value * up).collect();
        Ink { painter, color, casing: Color32::TRANSPARENT, width: 2.0 }.line(&curve);
    }
    let glow = |at: Pos2, value: f32| {
        let index = from.distance(at) / from.distance(to) * colors.len().saturating_sub(1) as f32;
        let own = colors.get(index.round() as usize).map_or(GLOW, |linear| opaque(seen_hue(*linear)));
        Color32::BLACK.lerp_to_gamma(own, value.powf(GAMMA))
    };
    painter.add(band(samples.iter().map(|&(at, value)| ([at, at + strip], glow(at, value)))));
    let frame = vec![from, to, to + strip, from + strip];
    painter.add(Shape::closed_line(frame, Stroke::new(1.5, theme.muted)));
}

/// The places and values of the samples near the panel; where they crowd, the brightest of each few.
fn thinned(pattern: &[f64], [from, to]: [Pos2; 2], panel: Rect) -> Vec<(Pos2, f32)> {
    let pattern = if pattern.len() < 2 { &[0.0; 2] } else { pattern };
    let last = (pattern.len() - 1) as f32;
    let near = panel.expand(panel.size().max_elem() + from.distance(to) / last);
    let all = pattern.iter().enumerate().map(|(index, &value)| (from.lerp(to, index as f32 / last), value as f32));
    let shown: Vec<_> = all.filter(|(at, value)| near.contains(*at) && value.is_finite()).collect();
    let groups = shown.chunks(shown.len().div_ceil(MOST_POINTS).max(1));
    groups.filter_map(|group| group.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1))).collect()
}

/// A ribbon through these rungs, each of its own colour.
fn band(rungs: impl Iterator<Item = ([Pos2; 2], Color32)>) -> Mesh {
    let mut mesh = Mesh::default();
    rungs.for_each(|(ends, color)| ends.into_iter().for_each(|end| mesh.colored_vertex(end, color)));
    (2..mesh.vertices.len() as u32).for_each(|last| mesh.add_triangle(last - 2, last - 1, last));
    mesh
}
