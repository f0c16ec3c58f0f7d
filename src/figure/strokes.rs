//! The lecturer's ink, over a picture or a slide.

use egui::{Color32, Painter, Pos2, Rect, Shape, vec2};
use glam::Vec2;
use itertools::Itertools;

use super::ink::Ink;
use crate::scene::lecture::{Nib, Stroke};

const PEN: Color32 = Color32::from_rgb(60, 230, 110);
const HIGHLIGHTER: Color32 = Color32::from_rgba_premultiplied(102, 92, 0, 102);

/// `share` counts from the lower left corner.
pub fn on_screen(frame: Rect, share: Vec2) -> Pos2 {
    frame.lerp_inside(vec2(share.x, 1.0 - share.y))
}

pub fn share_of(frame: Rect, position: Pos2) -> Vec2 {
    Vec2::new(position.x - frame.left(), frame.bottom() - position.y) / Vec2::new(frame.width(), frame.height())
}

/// `frames` holds the one picture, or a fork's two.
pub fn draw<'a>(painter: &Painter, strokes: impl IntoIterator<Item = &'a Stroke>, frames: &[Rect]) {
    for stroke in strokes {
        let Some(frame) = frames.get(stroke.picture) else { continue };
        let size = frame.size().max_elem();
        let width = size * if stroke.nib == Nib::Pen { 0.0045 } else { 0.03 };
        // Points much closer than the line is wide would make spikes at the joins.
        let merge =
            |last: Pos2, next: Pos2| if last.distance(next) < 0.6 * width { Ok(last) } else { Err((last, next)) };
        let points = stroke.points.iter().map(|share| on_screen(*frame, *share)).coalesce(merge).collect_vec();
        match (stroke.nib, &points[..]) {
            (_, []) => {}
            (Nib::Pen, [dot]) => _ = painter.circle_filled(*dot, width, PEN),
            (Nib::Pen, _) => Ink { painter, color: PEN, casing: Color32::from_black_alpha(170), width }.line(&points),
            (Nib::Highlighter, [dot]) => _ = painter.circle_filled(*dot, 0.5 * width, HIGHLIGHTER),
            (Nib::Highlighter, _) => _ = painter.add(Shape::line(points, (width, HIGHLIGHTER))),
        }
    }
}
