//! Annotations over an image: sources, probes and the absorbing layer's edge.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke};
use glam::DVec3;

use crate::solvers::Mark;

/// `screen` places a point of the scene; `ink` stands out from the image.
pub fn draw(painter: &Painter, marks: &[Mark], probes: &[[DVec3; 2]], screen: impl Fn(DVec3) -> Pos2, ink: Color32) {
    let thin = |strength: f32| Stroke::new(1.0, ink.gamma_multiply(strength));
    for mark in marks {
        match *mark {
            Mark::Source { from, to } if from == to => {
                painter.circle(screen(from), 3.5, ink, Stroke::new(1.0, Color32::GRAY));
            }
            Mark::Source { from, to } => {
                painter.line_segment([screen(from), screen(to)], Stroke::new(1.5, ink.gamma_multiply(0.6)));
            }
            Mark::Interior { low, high } => {
                let rect = Rect::from_two_pos(screen(low), screen(high));
                let corners =
                    [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
                corners.windows(2).for_each(|side| dashed(painter, [side[0], side[1]], thin(0.18)));
            }
        }
    }
    for ends in probes {
        let [from, to] = ends.map(&screen);
        if from == to {
            painter.circle_stroke(from, 4.5, Stroke::new(1.5, ink.gamma_multiply(0.9)));
        } else {
            dashed(painter, [from, to], thin(0.7));
        }
    }
}

fn dashed(painter: &Painter, [from, to]: [Pos2; 2], stroke: Stroke) {
    // Zoomed far in, a line is millions of dashes long; only those near the panel are made.
    let (centre, reach) = (painter.clip_rect().center(), painter.clip_rect().size().length());
    let (direction, length) = ((to - from).normalized(), from.distance(to));
    let nearest = (centre - from).dot(direction);
    let ends = [nearest - reach, nearest + reach].map(|along| from + direction * along.clamp(0.0, length));
    painter.extend(Shape::dashed_line(&ends, stroke, 5.0, 4.0));
}
