//! The box around a 3D view, and its three axes.

use egui::{Align2, Painter, Pos2, Shape, Stroke};
use glam::DVec3;
use itertools::iproduct;

use super::Theme;
use super::axes::{Ruler, TICK_FONT};
use crate::render::Camera;
use crate::scene::Cuboid;

struct Edge {
    axis: usize,
    ends: [DVec3; 2],
    /// How many of its two faces the camera sees from outside.
    faces_seen: usize,
}

fn edges(camera: &Camera) -> impl Iterator<Item = Edge> {
    let eye = camera.eye();
    let half = camera.half;
    let pairs = (0..3).flat_map(move |axis| Cuboid::centred(half).corners().map(move |corner| (axis, corner)));
    pairs.filter(|(axis, start)| start[*axis] < 0.0).map(move |(axis, start)| {
        let faces_seen =
            (0..3).filter(|&other| other != axis && eye[other] * start[other].signum() > half[other]).count();
        Edge { axis, ends: [start, start + 2.0 * half * DVec3::AXES[axis]], faces_seen }
    })
}

/// The floor and the far walls, each in a shade of its own as if lit from above, so that the box reads as a room.
fn draw_walls(painter: &Painter, camera: &Camera, screen: impl Fn(DVec3) -> Pos2, theme: &Theme) {
    let half = camera.half;
    let shades = if theme.dark { [0.09, 0.13, 0.22] } else { [0.11, 0.06, 0.17] };
    for (axis, side) in iproduct!(0..3, [-1.0, 1.0]).filter(|&(axis, side)| side * camera.eye()[axis] < half[axis]) {
        let centre = side * half * DVec3::AXES[axis];
        let [u, v] = [1, 2].map(|turn| half * DVec3::AXES[(axis + turn) % 3]);
        let corners = [u + v, u - v, -u - v, v - u].map(|corner| screen(centre + corner));
        painter.add(Shape::convex_polygon(corners.into(), theme.muted.gamma_multiply(shades[axis]), Stroke::NONE));
        for ((along, across), share) in iproduct!([(u, v), (v, u)], [-0.5, 0.0, 0.5]) {
            let ends = [along, -along].map(|end| screen(centre + share * across + end));
            painter.line_segment(ends, Stroke::new(1.0, theme.muted.gamma_multiply(0.1)));
        }
    }
}

/// The walls and edges that lie behind the picture, or the edges in front of it.
pub fn draw_edges(painter: &Painter, camera: &Camera, screen: impl Fn(DVec3) -> Pos2, in_front: bool, theme: &Theme) {
    if !in_front {
        draw_walls(painter, camera, &screen, theme);
    }
    for edge in edges(camera).filter(|edge| (edge.faces_seen > 0) == in_front) {
        let strength = if edge.faces_seen == 1 { 0.7 } else { 0.28 };
        painter.line_segment(edge.ends.map(&screen), Stroke::new(1.0, theme.muted.gamma_multiply(strength)));
    }
}

/// Numbers each axis along an edge of the box's outline: x and y low down, z to the left.
pub fn draw_axes(
    painter: &Painter,
    camera: &Camera,
    screen: impl Fn(DVec3) -> Pos2,
    rulers: &[Ruler; 3],
    theme: &Theme,
) {
    let centre = screen(DVec3::ZERO);
    for (axis, ruler) in rulers.iter().enumerate().filter(|(_, ruler)| !ruler.label.is_empty()) {
        let preference = |edge: &Edge| {
            let middle = screen(edge.ends[0].midpoint(edge.ends[1]));
            if axis == 2 { -middle.x } else { middle.y + 1e-3 * middle.x }
        };
        let outline = edges(camera).filter(|edge| edge.axis == axis && edge.faces_seen == 1);
        let Some(Edge { ends: [from, to], .. }) = outline.max_by(|a, b| preference(a).total_cmp(&preference(b))) else {
            continue;
        };
        let along = screen(to) - screen(from);
        let middle = screen(from.midpoint(to));
        let room = painter.clip_rect();
        // A magnified box has edges out of sight.
        if along.length() < 40.0 || !room.contains(middle) {
            continue;
        }
        let sideways = along.normalized().rot90();
        let outward = sideways * sideways.dot(middle - centre).signum();
        let label = ruler.label_block(painter.ctx(), theme);
        let size = if axis == 2 { label.size.yx() } else { label.size };
        let gap = if axis == 2 { 42.0 } else { 38.0 + 0.5 * size.x * outward.x.abs() };
        let label_place = room.shrink2(0.5 * size.min(0.99 * room.size())).clamp(middle + gap * outward);
        if axis == 2 {
            label.paint_upright(painter, label_place);
        } else {
            label.paint(painter, label_place, Align2::CENTER_CENTER);
        }
        // Near the panel's side, the label is pushed onto the numbers.
        let taken = egui::Rect::from_center_size(label_place, size).shrink(3.0);
        for (share, text) in
            ruler.ticks(along.length(), 75.0).into_iter().filter(|(share, _)| (0.04..0.96).contains(share))
        {
            let foot = screen(from.lerp(to, share.into()));
            painter.line_segment([foot, foot + 4.0 * outward], Stroke::new(1.0, theme.muted));
            let number = painter.layout_no_wrap(text, TICK_FONT, theme.muted);
            let place = egui::Rect::from_center_size(foot + 17.0 * outward, number.size());
            if room.contains_rect(place) && !place.intersects(taken) {
                painter.galley(place.min, number, theme.muted);
            }
        }
    }
}
