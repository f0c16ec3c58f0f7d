//! The scale of the potential that stands behind a graph, and the line at the wave's energy.

use egui::{Align2, Color32, Painter, Shape, Stroke, Vec2, lerp, pos2, remap, vec2};

use super::annotations::Caption;
use super::axes::{Ruler, TICK_FONT};
use super::typeset::Block;
use super::{Placement, Theme, ladder, marks};
use crate::simulation::Simulation;
use crate::solvers::{Mark, Role};

pub fn color(theme: &Theme) -> Color32 {
    theme.series(7)
}

/// A classical particle rides at its energy, or along the foot of a graph that has no potential.
pub fn draw_particles(painter: &Painter, simulation: &Simulation, placed: &Placement, theme: &Theme) {
    let rect = placed.rect;
    let [low, high] = simulation.range(placed.index, Role::Backdrop);
    let has_backdrop = simulation.view().panels[placed.index].backdrop.is_some();
    for mark in simulation.marks() {
        let Mark::Particle { trail, energy } = mark else { continue };
        let share = if has_backdrop { remap(energy, low..=high, 0.0..=1.0) as f32 } else { 0.0 };
        let height = lerp(rect.bottom()..=rect.top(), share).max(rect.top() + 10.0).min(rect.bottom() - 10.0);
        if let Some(x) = trail.last().map(|at| placed.screen(*at).x) {
            painter.vline(x, height..=rect.bottom(), Stroke::new(1.0, theme.muted));
            marks::draw_particle(painter, pos2(x, height));
        }
    }
}

/// The scale is inside the panel's right edge, since a colour bar may stand outside it.
pub fn draw(painter: &Painter, simulation: &Simulation, &Placement { index, rect, .. }: &Placement, theme: &Theme) {
    let range @ [low, high] = simulation.range(index, Role::Backdrop);
    let unit = simulation.view().panels[index].scale(Role::Backdrop).unit;
    let chart = simulation.view().panels[index].chart;
    // A chart has this scale as its own axis.
    let ticks = if chart.is_some() { Vec::new() } else { Ruler::new("", range, unit).ticks(rect.height(), 70.0) };
    let mut widest: f32 = 0.0;
    for (share, text) in ticks {
        let foot = pos2(rect.right(), lerp(rect.bottom()..=rect.top(), share));
        let number = Block::line(painter.ctx(), &text, TICK_FONT, color(theme));
        if rect.shrink2(vec2(0.0, 0.5 * number.size.y)).y_range().contains(foot.y) {
            painter.hline(foot.x - 5.0..=foot.x, foot.y, Stroke::new(1.0, color(theme)));
            widest = widest.max(number.paint(painter, foot - vec2(8.0, 0.0), Align2::RIGHT_CENTER).width());
        }
    }
    let Some(level) = simulation.level(index).filter(|level| (low..=high).contains(level)) else { return };
    // It would hide the rung of a state that has one energy.
    if chart.is_some() && ladder::is_one_level(simulation) {
        return;
    }
    let y = lerp(rect.bottom()..=rect.top(), remap(level, low..=high, 0.0..=1.0) as f32);
    let ends = [pos2(rect.left(), y), pos2(rect.right() - widest - 12.0, y)];
    painter.extend(Shape::dashed_line(&ends, Stroke::new(2.0, theme.warning), 9.0, 6.0));
    if chart.is_some() {
        return;
    }
    let text = format!("Energy $E$ = {}", unit.typeset(level, 3));
    let mut tinted = *theme;
    tinted.text = theme.warning;
    Caption::new(painter.ctx(), &text, ends[0], Vec2::UP, rect, &tinted).paint(painter, theme);
}
