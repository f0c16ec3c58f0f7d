//! Annotations over a picture: sources, probes, the absorbing layer's edge and curves from theory.
//! `screen` places a point of the panel, and `ink` stands out from the picture.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2};
use glam::{DVec2, DVec3};

use super::Theme;
use super::annotations::Caption;
use super::ink::Ink;
use crate::solvers::{Glyph, Mark, Panel, Space};

/// Lines over the picture have a dark edge, so that they show on any colour.
pub const SHADOW: Color32 = Color32::from_black_alpha(110);
/// The length of a source's arrow, in points.
const ARROW: f32 = 52.0;
/// The least and the largest radius of a sign.
const SIGNS: [f32; 2] = [10.0, 20.0];
/// As `render/image.wgsl` has them.
pub const POSITIVE: Color32 = Color32::from_rgb(255, 51, 41);
pub const NEGATIVE: Color32 = Color32::from_rgb(41, 140, 255);
pub const PARTICLE: Color32 = Color32::from_rgb(255, 96, 72);
const COPPER: Color32 = Color32::from_rgb(168, 88, 40);

pub fn draw(
    painter: &Painter,
    panel: &Panel,
    marks: &[Mark],
    screen: impl Fn(DVec3) -> Pos2,
    ink: Color32,
    theme: &Theme,
) {
    let sources = Ink { painter, color: Theme::DARK.series(4), casing: Color32::from_black_alpha(190), width: 3.0 };
    let reach = 0.05 * (panel.x.range[1] - panel.x.range[0]);
    for mark in marks {
        match *mark {
            Mark::Heading { at, direction } => {
                let along = on_screen(&screen, at, direction, reach);
                sources.arrow([screen(at), screen(at) + ARROW * along], false);
            }
            Mark::Current { at, direction } => match on_screen(&screen, at, direction, reach) {
                // It runs through the page.
                along if along == Vec2::ZERO => {
                    painter.circle(screen(at), 5.5, sources.casing, Stroke::new(1.6, sources.color));
                    painter.circle_filled(screen(at), 2.0, sources.color);
                }
                along => sources.arrow([-0.5, 0.5].map(|share| screen(at) + share * ARROW * along), true),
            },
            Mark::Sign { at, radius, glyph } => {
                let size = DVec3::AXES.map(|axis| screen(at + radius * axis).distance(screen(at)));
                draw_sign(painter, screen(at), size.into_iter().fold(SIGNS[0], f32::max).min(SIGNS[1]), glyph);
            }
            Mark::Name { text, at } => {
                Caption::new(painter.ctx(), text, screen(at), Vec2::ZERO, painter.clip_rect(), theme)
                    .paint(painter, theme);
            }
            Mark::Source { from, to } => {
                painter.line_segment([screen(from), screen(to)], Stroke::new(1.5, sources.color.gamma_multiply(0.8)));
            }
            Mark::Monitor { from, to } => {
                for stroke in [Stroke::new(3.4, SHADOW), Stroke::new(1.8, Theme::DARK.series(3))] {
                    painter.line_segment([screen(from), screen(to)], stroke);
                }
            }
            Mark::Interior { low, high } => {
                let rect = Rect::from_two_pos(screen(low), screen(high));
                let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
                let stroke = Stroke::new(1.0, ink.gamma_multiply(0.18));
                (0..4).for_each(|side| dashed(painter, [corners[side], corners[(side + 1) % 4]], stroke));
            }
            Mark::Particle { ref trail, .. } => {
                let points: Vec<Pos2> = trail.iter().map(|point| screen(*point)).collect();
                // It is broken where it has crossed a periodic edge.
                let runs = points.chunk_by(|a, b| a.distance(*b) < 0.25 * painter.clip_rect().size().min_elem());
                runs.for_each(|run| Ink { painter, color: PARTICLE, casing: SHADOW, width: 2.0 }.line(run));
                points.last().into_iter().for_each(|at| draw_particle(painter, *at));
            }
            Mark::Curve { .. } => {}
        }
    }
    for (_, points, color) in curves(marks, theme) {
        draw_curve(painter, panel, &points.iter().map(|point| screen(point.extend(0.0))).collect::<Vec<_>>(), color);
    }
}

pub fn draw_particle(painter: &Painter, at: Pos2) {
    painter.circle(at, 7.5, PARTICLE, Stroke::new(1.8, Color32::WHITE));
}

fn draw_sign(painter: &Painter, at: Pos2, radius: f32, glyph: Glyph) {
    let (fill, arms): (Color32, &[Vec2]) = match glyph {
        Glyph::Plus => (POSITIVE, &[Vec2::X, Vec2::Y]),
        Glyph::Minus => (NEGATIVE, &[Vec2::X]),
        Glyph::Out => (COPPER, &[]),
        Glyph::In => (COPPER, &[Vec2::new(0.7, 0.7), Vec2::new(0.7, -0.7)]),
    };
    painter.circle(at, radius, fill, Stroke::new(1.5, Color32::WHITE));
    for arm in arms {
        painter.line_segment(
            [-0.58, 0.58].map(|side| at + side * radius * *arm),
            Stroke::new(0.22 * radius, Color32::WHITE),
        );
    }
    if arms.is_empty() {
        painter.circle_filled(at, 0.28 * radius, Color32::WHITE);
    }
}

/// The way that a direction points on the screen; zero if it points through it.
fn on_screen(screen: impl Fn(DVec3) -> Pos2, at: DVec3, direction: DVec3, reach: f64) -> Vec2 {
    let step = screen(at + reach * direction) - screen(at);
    if step.length() < 0.5 { Vec2::ZERO } else { step.normalized() }
}

/// Dashed, and broken where it is not finite or lies far outside the panel.
pub fn draw_curve(painter: &Painter, panel: &Panel, points: &[Pos2], color: Color32) {
    // It must stand out from the brightest part of a colour map.
    let casing = if panel.space == Space::Graph { (3.2, SHADOW) } else { (4.4, Color32::from_black_alpha(215)) };
    let near = painter.clip_rect().scale_from_center(3.0);
    for run in points.split(|point| !near.contains(*point)).filter(|run| run.len() > 1) {
        for stroke in [casing.into(), Stroke::new(1.8, color)] {
            painter.extend(Shape::dashed_line(run, stroke, 7.0, 5.0));
        }
    }
}

/// Crosshairs on a point from theory.
pub fn draw_point(painter: &Painter, point: Pos2, color: Color32) {
    for arm in [Vec2::RIGHT, Vec2::LEFT, Vec2::DOWN, Vec2::UP] {
        let ends = [point + 5.0 * arm, point + 13.0 * arm];
        painter.line_segment(ends, (4.0, SHADOW));
        painter.line_segment(ends, (2.0, color));
    }
}

/// Each curve's label, points and colour. One with no label continues the one before it, in the same colour.
pub fn curves<'a>(marks: &'a [Mark], theme: &Theme) -> impl Iterator<Item = (&'a str, &'a [DVec2], Color32)> {
    let mut named = 0_usize;
    marks.iter().filter_map(move |mark| {
        let Mark::Curve { label, points } = mark else { return None };
        named += usize::from(!label.is_empty());
        // Cool colours, which no colour map of magnitudes has.
        Some((&label[..], &points[..], theme.series([2, 0, 7, 5][named.saturating_sub(1) % 4])))
    })
}

/// A probe at a point has both ends there.
pub fn draw_probe(painter: &Painter, [from, to]: [Pos2; 2], ink: Color32) {
    if from == to {
        painter.circle_stroke(from, 4.5, Stroke::new(1.5, ink.gamma_multiply(0.9)));
    } else {
        dashed(painter, [from, to], Stroke::new(1.0, ink.gamma_multiply(0.7)));
    }
}

fn dashed(painter: &Painter, [from, to]: [Pos2; 2], stroke: Stroke) {
    // Zoomed far in, a line is millions of dashes long; only those near the panel are made.
    let direction = (to - from).normalized();
    let nearest = (painter.clip_rect().center() - from).dot(direction);
    let reach = painter.clip_rect().size().length();
    let ends = [nearest - reach, nearest + reach].map(|along| from + direction * along.clamp(0.0, from.distance(to)));
    painter.extend(Shape::dashed_line(&ends, stroke, 5.0, 4.0));
}
