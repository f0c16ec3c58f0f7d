//! A panel's colour bars, stacked to its right.

use std::f64::consts::PI;

use egui::{Painter, Rect, pos2, vec2};
use glam::Vec3;

use super::Theme;
use super::axes::{BAR_WIDTH, BESIDE, Ruler};
use crate::ops::{Field, FieldKind};
use crate::render::{BRIGHTNESS_POWER, ColorMap};
use crate::simulation::{Setup, Simulation};
use crate::solvers::{Panel, Role, Style, Unit};

const GAP: f32 = 14.0;
const BETWEEN: f32 = 28.0;
/// The room that they take.
pub const WIDTH: f32 = GAP + BAR_WIDTH + BESIDE;

/// What each bar stands for, and the field that it belongs to. `Complex` is the brightness that goes with a phase.
pub fn of(panel: &Panel) -> Vec<(FieldKind, &Field)> {
    let mut bars = match panel.layers.first().map(|layer| (layer.field.kind, layer.style, &layer.field)) {
        Some((FieldKind::Complex, Style::Image | Style::Slices, field)) => {
            vec![(FieldKind::Phase, field), (FieldKind::Complex, field)]
        }
        Some((FieldKind::Complex, _, field)) => vec![(FieldKind::Phase, field)],
        Some((kind, Style::Image | Style::Slices | Style::Volume | Style::Surface, field)) => vec![(kind, field)],
        _ => Vec::new(),
    };
    let particles = panel.layers.iter().find(|layer| layer.style.role() == Role::Particles);
    bars.extend(particles.map(|layer| (FieldKind::Points, &layer.field)));
    bars
}

pub fn draw(painter: &Painter, simulation: &Simulation, index: usize, rect: Rect, theme: &Theme) {
    let panel = &simulation.view().panels[index];
    let Setup { plan, look, .. } = &**simulation.setup();
    let bars = of(panel);
    let height = (rect.height() + BETWEEN) / bars.len() as f32;
    for (number, (kind, field)) in bars.into_iter().enumerate() {
        let corner = pos2(rect.right() + GAP, rect.top() + height * number as f32);
        let role = if kind == FieldKind::Points { Role::Particles } else { Role::Values };
        let ruler = match kind {
            FieldKind::Phase => Ruler::new("Phase", [-PI, PI], Unit::NONE),
            _ => Ruler::new(&panel.scale(role).label, simulation.range(index, role), plan.units.of(&field.name)),
        };
        let map = ColorMap::for_field(kind, theme.dark);
        let color = |along: f32| match kind {
            FieldKind::Complex => Vec3::splat(along.powf(BRIGHTNESS_POWER)),
            _ => map.color(map.bend(along, look.boost)),
        };
        let bar = Rect::from_min_size(corner, vec2(BAR_WIDTH, (height - BETWEEN).max(1.0)));
        ruler.draw_bar(painter, bar, color, theme);
    }
}
