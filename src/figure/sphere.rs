//! The Bloch sphere's outline, circles and poles.

use std::f64::consts::TAU;

use egui::{Align2, FontId, Painter, Shape, Stroke};
use glam::DVec3;
use itertools::Itertools;

use super::typeset::Block;
use super::{Placement, Theme};
use crate::solvers::SPHERE_AXES;

/// The names stand this far from the centre.
const NAMES: f64 = 1.17;

pub fn draw(painter: &Painter, placement: &Placement, theme: &Theme) {
    let [right, up] = SPHERE_AXES;
    let screen = |point: DVec3| placement.screen(DVec3::new(point.dot(right), point.dot(up), 0.0));
    let center = screen(DVec3::ZERO);
    painter.circle(
        center,
        screen(right).distance(center),
        theme.muted.gamma_multiply(0.1),
        Stroke::new(1.5, theme.muted),
    );
    for [first, second] in [[DVec3::X, DVec3::Y], [DVec3::Y, DVec3::Z], [DVec3::Z, DVec3::X]] {
        let circle =
            (0..=96).map(|step| f64::from(step) / 96.0 * TAU).map(|angle| angle.cos() * first + angle.sin() * second);
        for (is_in_front, arc) in &circle.chunk_by(|point| point.dot(right.cross(up)) > 0.0) {
            let color = theme.muted.gamma_multiply(if is_in_front { 0.75 } else { 0.25 });
            painter.add(Shape::line(arc.map(screen).collect(), Stroke::new(1.0, color)));
        }
        painter.extend(Shape::dashed_line(&[screen(-first), screen(first)], Stroke::new(1.0, theme.muted), 4.0, 4.0));
    }
    let names = [
        ("First, $\\uparrow$", DVec3::Z),
        ("Second, $\\downarrow$", DVec3::NEG_Z),
        ("$x$", 1.1 * DVec3::X),
        ("$y$", DVec3::Y),
    ];
    for (name, pole) in names {
        Block::line(painter.ctx(), name, FontId::proportional(16.0), theme.text).paint(
            painter,
            screen(NAMES * pole),
            Align2::CENTER_CENTER,
        );
    }
}
