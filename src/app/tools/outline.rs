//! Traces the edge of a shape, by marching squares on its signed distance.

use std::f64::consts::TAU;

use egui::{Pos2, pos2};
use glam::{DVec2, DVec3, UVec3};

use super::sheet::{Sheet, Spot};
use crate::scene::shape::Shape;

/// In points: the squares' side, and how far outside the edge the outline runs, so that the thinnest wall has one.
const SQUARE: f64 = 4.0;
const HALO: f64 = 2.5;

/// In 3D, on planes through its centre.
pub fn trace(shape: &Shape, sheet: &Sheet) -> Vec<[Pos2; 2]> {
    let [side, halo] = [SQUARE, HALO].map(|points| points * sheet.grain());
    let [low, high] = sheet.window();
    let is_inside = |point: DVec3| shape.distance(point) < halo;
    let crossing = |ends: [DVec3; 2]| {
        let [mut inner, mut outer] = if is_inside(ends[0]) { ends } else { [ends[1], ends[0]] };
        for _ in 0..5 {
            let middle = inner.midpoint(outer);
            *(if is_inside(middle) { &mut inner } else { &mut outer }) = middle;
        }
        inner.midpoint(outer)
    };
    let mut lines = Vec::new();
    for across in if sheet.grid.axes == 3 { 0..3 } else { 2..3 } {
        let [u, v] = [1, 2].map(|turn| side * DVec3::AXES[(across + turn) % 3]);
        let mut first = low;
        first[across] = shape.center[across];
        let mut counts = ((high - low) / side).as_uvec3().clamp(UVec3::ONE, UVec3::splat(2048));
        counts[across] = 1;
        let corner = |node: UVec3| first + side * node.as_dvec3();
        shape.cover([UVec3::ZERO, counts], &corner, halo + 1.5 * side, &mut |node, distance| {
            if distance.is_finite() && distance < -1.5 * side {
                return;
            }
            let corners = [DVec3::ZERO, u, u + v, v].map(|offset| corner(node) + offset);
            let inside = corners.map(is_inside);
            let cut = (0..4).filter(|&n| inside[n] != inside[(n + 1) % 4]);
            let mut crossings = cut.map(|n| crossing([corners[n], corners[(n + 1) % 4]]));
            if sheet.grid.axes == 1 {
                return lines.extend(crossings.next().filter(|_| inside[0] != inside[1]).map(|at| upright(sheet, at)));
            }
            while let Some(ends) = crossings.next().zip(crossings.next()) {
                lines.push([ends.0, ends.1].map(|end| sheet.screen(end)));
            }
        });
    }
    lines
}

/// On a line, a place is a rule from the top of the panel to the bottom.
pub fn upright(sheet: &Sheet, place: DVec3) -> [Pos2; 2] {
    [sheet.rect().top(), sheet.rect().bottom()].map(|y| pos2(sheet.screen(place).x, y))
}

/// A circle about the origin, in the plane across an axis. It ends where it begins.
pub fn circle(radius: f64, across: usize) -> [DVec3; 49] {
    let [u, v] = [1, 2].map(|turn| radius * DVec3::AXES[(across + turn) % 3]);
    std::array::from_fn(|n| DVec2::from_angle(TAU * n as f64 / 48.0)).map(|unit: DVec2| u * unit.x + v * unit.y)
}

/// The rim of a disc that lies in the spot's plane.
pub fn disc(sheet: &Sheet, Spot { point, across }: Spot, radius: f64) -> Vec<[Pos2; 2]> {
    match sheet.grid.axes {
        1 => [-radius, radius].map(|x| upright(sheet, point + x * DVec3::X)).into(),
        _ => circle(radius, across).map(|rim| sheet.screen(point + rim)).array_windows().copied().collect(),
    }
}
