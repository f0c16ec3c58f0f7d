//! Brackets that show the spread of position and of wave number, and the product that Heisenberg bounds.

use egui::{Painter, Vec2, pos2, vec2};
use glam::DVec3;

use super::annotations::Caption;
use super::ink::Ink;
use super::{Placement, SHADOW, Theme};
use crate::simulation::Simulation;
use crate::solvers::Style;

/// How far down the panel a bracket lies, in points.
const DEPTH: f32 = 48.0;

pub fn draw(painter: &Painter, simulation: &Simulation, placement: &Placement, theme: &Theme) {
    let panel = &simulation.view().panels[placement.index];
    let layer = panel.layers.iter().find(|layer| layer.style == Style::Spread);
    let Some((layer, [mean, deviation])) = layer.zip(simulation.spread(placement.index)) else { return };
    let rect = placement.rect;
    let ends = [mean - deviation, mean + deviation].map(|x| pos2(placement.screen(DVec3::X * x).x, rect.top() + DEPTH));
    let ink = Ink { painter, color: theme.series(4), casing: SHADOW, width: 2.4 };
    ink.line(&ends);
    ends.iter().for_each(|end| ink.line(&[*end - vec2(0.0, 7.0), *end + vec2(0.0, 7.0)]));
    let caption = |text: &str, at, away| Caption::new(painter.ctx(), text, at, away, rect, theme).paint(painter, theme);
    let text = format!("$\\Delta {}$ = {}", layer.field.label, panel.x.unit.typeset(deviation, 3));
    caption(&text, ends[0].lerp(ends[1], 0.5) - vec2(0.0, 4.0), Vec2::UP);
    if let Some([_, other]) = placement.index.checked_sub(1).and_then(|before| simulation.spread(before)) {
        caption(
            &format!("$\\Delta x\\,\\Delta p$ = {:.2} $\\hbar$", deviation * other),
            rect.lerp_inside(vec2(0.0, 0.25)),
            Vec2::RIGHT,
        );
    }
}
