//! Annotations over a picture: sources, probes, the absorbing layer's edge and curves from theory.
//! `screen` places a point of the panel, and `ink` stands out from the picture.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke};
use glam::DVec3;

use super::Theme;
use crate::solvers::Mark;

/// Lines over the picture have a dark edge, so that they show on any colour.
pub const SHADOW: Color32 = Color32::from_black_alpha(110);

pub fn draw(painter: &Painter, marks: &[Mark], screen: impl Fn(DVec3) -> Pos2, ink: Color32, theme: &Theme) {
    let mut curves = 0;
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
                corners
                    .windows(2)
                    .for_each(|side| dashed(painter, [side[0], side[1]], Stroke::new(1.0, ink.gamma_multiply(0.18))));
            }
            Mark::Curve { ref points, .. } => {
                let points: Vec<Pos2> = points.iter().map(|point| screen(point.extend(0.0))).collect();
                draw_curve(painter, &points, curve_color(marks, curves, theme));
                curves += 1;
            }
        }
    }
}

/// Dashed, and broken where it is not finite or lies far outside the panel.
pub fn draw_curve(painter: &Painter, points: &[Pos2], color: Color32) {
    let near = painter.clip_rect().scale_from_center(3.0);
    for run in points.split(|point| !near.contains(*point)).filter(|run| run.len() > 1) {
        for stroke in [Stroke::new(3.2, SHADOW), Stroke::new(1.8, color)] {
            painter.extend(Shape::dashed_line(run, stroke, 7.0, 5.0));
        }
    }
}

/// A curve with no label continues the one before it, in the same colour.
pub fn curve_color(marks: &[Mark], number: usize, theme: &Theme) -> Color32 {
    let labels = marks.iter().filter_map(|mark| if let Mark::Curve { label, .. } = mark { Some(label) } else { None });
    let rank = labels.take(number + 1).filter(|label| !label.is_empty()).count().saturating_sub(1);
    // Cool colours, which no colour map of magnitudes has.
    theme.series([2, 0, 7, 5][rank % 4])
}

pub fn draw_probes(
    painter: &Painter,
    probes: impl Iterator<Item = [DVec3; 2]>,
    screen: impl Fn(DVec3) -> Pos2,
    ink: Color32,
) {
    for [from, to] in probes.map(|ends| ends.map(&screen)) {
        if from == to {
            painter.circle_stroke(from, 4.5, Stroke::new(1.5, ink.gamma_multiply(0.9)));
        } else {
            dashed(painter, [from, to], Stroke::new(1.0, ink.gamma_multiply(0.7)));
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
