//! Ticks, labels and colour bars.

use std::f32::consts::FRAC_PI_2;
use std::f64::consts::PI;

use egui::epaint::TextShape;
use egui::{Align2, Color32, FontId, Mesh, Painter, Rect, Stroke, StrokeKind, lerp, pos2, remap, vec2};
use glam::Vec3;

use super::Theme;
use crate::solvers::Unit;
use crate::text::significant;

const TICK: f32 = 4.0;
pub const TICK_FONT: FontId = FontId::proportional(12.5);
pub const LABEL_FONT: FontId = FontId::proportional(14.0);

/// Room for ticks and a label beside a vertical scale, and under a horizontal one.
pub const BESIDE: f32 = 74.0;
pub const BELOW: f32 = 40.0;
pub const BAR_WIDTH: f32 = 12.0;

/// A scale to be drawn along one side of a rectangle.
pub struct Ruler {
    pub label: String,
    range: [f64; 2],
}

impl Ruler {
    pub fn new(label: &str, range: [f64; 2], unit: Unit) -> Self {
        Self { label: unit.label(label), range: range.map(|end| end * unit.factor) }
    }

    /// Round values about `gap` points apart, each as its share of the way along and its text.
    pub fn ticks(&self, length: f32, gap: f32) -> Vec<(f32, String)> {
        let [low, high] = self.range;
        if self.range == [-PI, PI] {
            return [(0.0, "−π"), (0.5, "0"), (1.0, "π")].map(|(along, text)| (along, text.to_owned())).into();
        }
        let count = (length / gap).max(if length > 50.0 { 3.5 } else { 2.0 });
        let (_, values) = round_values(self.range, (high - low) / f64::from(count));
        values.map(|value| (remap(value, low..=high, 0.0..=1.0) as f32, typeset(value, 9))).collect()
    }

    /// Under `rect`; with `numbered` off, only the ticks.
    pub fn draw_below(&self, painter: &Painter, rect: Rect, numbered: bool, theme: &Theme) {
        for (along, text) in self.ticks(rect.width(), 85.0) {
            let x = lerp(rect.x_range(), along);
            painter.vline(x, rect.bottom()..=rect.bottom() + TICK, Stroke::new(1.0, theme.muted));
            if numbered {
                painter.text(pos2(x, rect.bottom() + TICK + 2.0), Align2::CENTER_TOP, text, TICK_FONT, theme.muted);
            }
        }
        if numbered {
            let foot = rect.center_bottom() + vec2(0.0, BELOW - 1.0);
            painter.text(foot, Align2::CENTER_BOTTOM, &self.label, LABEL_FONT, theme.text);
        }
    }

    /// To the left of `rect` if `side` is −1, to the right if it is 1.
    pub fn draw_beside(&self, painter: &Painter, rect: Rect, side: f32, theme: &Theme) {
        let edge = rect.center().x + 0.5 * side * rect.width();
        let anchor = if side < 0.0 { Align2::RIGHT_CENTER } else { Align2::LEFT_CENTER };
        let mut widest: f32 = 22.0;
        for (along, text) in self.ticks(rect.height(), 48.0) {
            let y = lerp(rect.bottom()..=rect.top(), along);
            painter.line_segment([pos2(edge, y), pos2(edge + side * TICK, y)], Stroke::new(1.0, theme.muted));
            widest = widest
                .max(painter.text(pos2(edge + side * (TICK + 3.0), y), anchor, text, TICK_FONT, theme.muted).width());
        }
        let mut label = painter.layout_no_wrap(self.label.clone(), LABEL_FONT, theme.text);
        if label.size().x > rect.height() + 16.0 {
            let size = (LABEL_FONT.size * (rect.height() + 16.0) / label.size().x).max(9.0).floor();
            label = painter.layout_no_wrap(self.label.clone(), FontId::proportional(size), theme.text);
        }
        let centre = pos2(edge + side * (TICK + widest + 16.0), rect.center().y);
        let corner = centre + 0.5 * vec2(-label.size().y, label.size().x);
        painter.add(TextShape::new(corner, label, theme.text).with_angle(-FRAC_PI_2));
    }

    /// A colour bar in `rect`, numbered on its right.
    pub fn draw_bar(&self, painter: &Painter, rect: Rect, color: impl Fn(f32) -> Vec3, theme: &Theme) {
        const BANDS: u32 = 200;
        let mut mesh = Mesh::default();
        for band in 0..=BANDS {
            let along = band as f32 / BANDS as f32;
            let [r, g, b] = (color(along) * 255.0).round().to_array().map(|channel| channel as u8);
            for x in [rect.left(), rect.right()] {
                mesh.colored_vertex(pos2(x, lerp(rect.bottom()..=rect.top(), along)), Color32::from_rgb(r, g, b));
            }
        }
        (0..2 * BANDS).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
        painter.add(mesh);
        outline(painter, rect, theme);
        self.draw_beside(painter, rect, 1.0, theme);
    }

    /// Faint lines across `rect` at the vertical scale's ticks.
    pub fn draw_grid(&self, painter: &Painter, rect: Rect, theme: &Theme) {
        for (along, _) in self.ticks(rect.height(), 48.0) {
            let y = lerp(rect.bottom()..=rect.top(), along);
            painter.hline(rect.x_range(), y, Stroke::new(1.0, theme.rule.gamma_multiply(0.55)));
        }
    }
}

/// A number with a true minus sign.
pub fn typeset(value: f64, digits: usize) -> String {
    significant(value, digits).replace('-', "−")
}

/// A round step near `rough`, and its multiples within the range.
pub fn round_values([low, high]: [f64; 2], rough: f64) -> (f64, impl Iterator<Item = f64>) {
    let decade = 10f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().find(|step| step * decade >= 0.85 * rough).unwrap_or(10.0) * decade;
    let first = (low / step - 1e-6).ceil();
    (step, (0..64).map(move |n| (first + f64::from(n)) * step).take_while(move |value| *value <= high + 1e-6 * step))
}

pub fn outline(painter: &Painter, rect: Rect, theme: &Theme) {
    painter.rect_stroke(rect, 0.0, Stroke::new(1.0, theme.rule), StrokeKind::Outside);
}

/// Names and colours in a row, above the right end of `rect`.
pub fn legend(painter: &Painter, rect: Rect, entries: &[(String, Color32)], theme: &Theme) {
    let mut right = rect.right_top() - vec2(0.0, 11.0);
    for (label, color) in entries.iter().rev() {
        let place = painter.text(right, Align2::RIGHT_CENTER, label, TICK_FONT, theme.text);
        painter.circle_filled(place.left_center() - vec2(9.0, 0.0), 4.0, *color);
        right.x = place.left() - 28.0;
    }
}
