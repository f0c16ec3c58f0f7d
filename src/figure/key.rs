//! The key above a panel: what it shows, its colour bars and its legend.

use std::f64::consts::PI;

use egui::{Align2, Color32, Context};
use glam::Vec3;

use super::Figure;
use super::axes::{LABEL_FONT, Ruler, TICK_FONT};
use super::flow::{Flow, Part};
use super::theme::opaque;
use super::typeset::Block;
use super::{backdrop, ladder, marks};
use crate::ops::FieldKind;
use crate::render::{BRIGHTNESS_POWER, ColorMap};
use crate::solvers::{Chart, Mark, Panel, Role, Space, Style};
use crate::units::Unit;

const BANDS: usize = 96;
/// Of the number at each end of a bar.
const NUMBER_WIDTH: f32 = 24.0;

/// A fork's pictures have the same colours, so the first has the colour bars and the second the legend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyPart {
    Whole,
    Bars,
    Legend,
}

/// What each bar stands for. `Complex` is the brightness that goes with a phase.
fn bars(panel: &Panel) -> Vec<FieldKind> {
    let mut bars = match panel.layers.first().map(|layer| (layer.field.kind, layer.style)) {
        // Its colours are themselves, or it is only a shape.
        Some((FieldKind::Color, _)) => Vec::new(),
        _ if panel.values.label.is_empty() => Vec::new(),
        Some((FieldKind::Complex, Style::Image | Style::Slices)) => vec![FieldKind::Complex, FieldKind::Phase],
        Some((FieldKind::Complex, _)) => vec![FieldKind::Phase],
        Some((kind, Style::Image | Style::Slices | Style::Volume | Style::Surface | Style::Fibres)) => vec![kind],
        _ => Vec::new(),
    };
    bars.extend(panel.layers.iter().any(|layer| layer.style.role() == Role::Particles).then_some(FieldKind::Points));
    bars
}

impl Figure<'_> {
    /// No text in it is wider than `width`.
    pub(super) fn key(&self, context: &Context, index: usize, panel: &Panel, width: f32, part: KeyPart) -> Flow {
        let theme = &self.theme;
        let title = |ruler: &Ruler| Part::Text(Block::new(context, &ruler.label, LABEL_FONT, theme.text, width));
        let ruler =
            |role| Ruler::new(&panel.scale(role).label, self.simulation.range(index, role), panel.scale(role).unit);
        let mut key = Flow::default();
        match &panel.space {
            Space::Graph => key.push([title(&ruler(panel.vertical()))]),
            Space::Map(y) => key.push([title(&Ruler::along(y, y.range))]),
            _ if panel.layers[0].field.kind == FieldKind::Color || panel.chart == Some(Chart::Sphere) => {
                key.push([Part::Text(Block::new(context, &panel.values.label, LABEL_FONT, theme.text, width))]);
            }
            _ => {}
        }
        for kind in bars(panel).into_iter().filter(|_| part != KeyPart::Legend) {
            let role = if kind == FieldKind::Points { Role::Particles } else { Role::Values };
            let ruler = match kind {
                FieldKind::Phase => Ruler::new("Phase", [-PI, PI], Unit::NONE),
                _ => ruler(role),
            };
            let [low, high] = ruler.ends().map(|end| Block::line(context, &end, TICK_FONT, theme.muted));
            let low = Part::Cell(low, if kind == FieldKind::Signed { NUMBER_WIDTH } else { 0.0 }, Align2::RIGHT_CENTER);
            let bar =
                [low, Part::Ramp(self.colors(kind), theme.rule), Part::Cell(high, NUMBER_WIDTH, Align2::LEFT_CENTER)];
            key.push_together([title(&ruler)], bar, width);
        }
        for (label, color) in self.legend(panel).into_iter().filter(|_| part != KeyPart::Bars) {
            key.push([Part::Dot(color), Part::Text(Block::new(context, &label, TICK_FONT, theme.text, width - 16.0))]);
        }
        key
    }

    fn colors(&self, kind: FieldKind) -> Vec<Color32> {
        let map = ColorMap::for_field(kind, self.theme.dark);
        let color = |band: usize| {
            let along = band as f32 / BANDS as f32;
            opaque(match kind {
                FieldKind::Complex => Vec3::splat(along.powf(BRIGHTNESS_POWER)),
                _ => map.color(map.bend(along, self.simulation.setup().look.boost)),
            })
        };
        (0..=BANDS).map(color).collect()
    }

    /// What the scene says that the two ends of the colour bar mean.
    fn color_words(&self, panel: &Panel) -> Vec<(String, Color32)> {
        let Some(field) = panel.colored_field() else { return Vec::new() };
        let map = ColorMap::for_field(field.kind, self.theme.dark);
        // The ends of the map are nearly white or black, and it is the hue beside them that is seen.
        let places = if field.kind == FieldKind::Signed { [0.2, 0.8] } else { [0.08, 0.9] };
        panel.colors.iter().zip(places).rev().map(|(words, place)| (words.clone(), opaque(map.color(place)))).collect()
    }

    /// Empty if the axis or the colour bar already names the only thing there.
    fn legend(&self, panel: &Panel) -> Vec<(String, Color32)> {
        let named = panel.layers.iter().filter(|layer| {
            layer.style.palette().is_some()
                || matches!(
                    layer.style,
                    Style::Arrows | Style::Hits | Style::Lines(_) | Style::Crests | Style::FieldLines | Style::Contours
                )
        });
        // Beside the title "Electric field", a curve need only be called by its symbol.
        let title = format!("{} ", panel.values.label);
        let short =
            |label: &str| label.strip_prefix(&title).filter(|rest| rest.starts_with('$')).unwrap_or(label).to_owned();
        let layers = named.map(|layer| (short(&layer.field.label), self.color(panel, layer)));
        let curves = marks::curves(&panel.marks, &self.theme).map(|(label, _, color)| (label.to_owned(), color));
        let mut entries: Vec<_> = layers.chain(curves).filter(|(label, _)| !label.is_empty()).collect();
        if entries.len() == 1 && panel.space == Space::Graph {
            entries.clear();
        }
        if panel.layers.iter().any(|layer| layer.style == Style::Charge) {
            entries.extend(
                [("Positive charge", marks::POSITIVE), ("Negative charge", marks::NEGATIVE)]
                    .map(|(label, color)| (label.to_owned(), color)),
            );
        }
        entries.extend(self.color_words(panel));
        entries.extend(ladder::legend(self.simulation, panel, &self.theme));
        let has_particle = self.simulation.marks().iter().any(|mark| matches!(mark, Mark::Particle { .. }));
        if has_particle && panel.shows_box(&self.simulation.setup().plan.grid) {
            entries.push(("Classical particle".to_owned(), marks::PARTICLE));
        }
        if let Some(scale) = panel.backdrop_scale().filter(|_| panel.chart.is_none()) {
            entries.push((scale.unit.label(&scale.label) + ", right-hand scale", backdrop::color(&self.theme)));
        }
        entries.extend(self.theories(panel).into_iter().map(|(theory, color)| (theory.label.clone(), color)));
        entries.retain(|(label, _)| !label.is_empty());
        entries
    }
}
