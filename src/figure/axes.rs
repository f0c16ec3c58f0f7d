//! Scales: their round numbers, all in one style, and their labels.

use std::f64::consts::PI;

use egui::{Align2, FontId, Painter, Rangef, Rect, Stroke, StrokeKind, lerp, pos2, remap, vec2};

use super::Theme;
use super::typeset::Block;
use crate::formula::COORDINATES;
use crate::solvers::Axis;
use crate::text::{number, superscript};
use crate::units::Unit;

const TICK: f32 = 4.0;
pub const TICK_FONT: FontId = FontId::proportional(12.0);
pub const LABEL_FONT: FontId = FontId::proportional(14.0);

/// Room for the numbers beside an upright scale, and for one row of text.
pub const BESIDE: f32 = 44.0;
pub const ROW: f32 = 20.0;
/// Past the end of a horizontal scale: room for half of its last number.
pub const OVERHANG: f32 = 12.0;
/// A range this many times narrower than its distance from zero is numbered from a round value within it.
const NARROW: f64 = 1500.0;

/// A scale to be drawn along one side of a rectangle.
pub struct Ruler {
    /// With the unit, and any offset and power of ten that the numbers share.
    pub label: String,
    /// Whether only whole numbers mean anything on it.
    pub is_whole: bool,
    range: [f64; 2],
    is_log: bool,
}

impl Ruler {
    pub fn new(label: &str, range: [f64; 2], unit: Unit) -> Self {
        let [low, high] = range.map(|end| end * unit.factor);
        let mut label = unit.label(&if COORDINATES.contains(&label) { format!("${label}$") } else { label.to_owned() });
        let mut offset = 0.0;
        if high > low && low.abs().max(high.abs()) > NARROW * (high - low) {
            let decade = 10f64.powf((high - low).log10().ceil());
            offset = (low.midpoint(high) / decade).round() * decade;
            label += &format!(" {} {}", if offset < 0.0 { '+' } else { '−' }, number(offset.abs(), 12));
        }
        let largest = (low - offset).abs().max((high - offset).abs());
        let is_plain = !largest.is_normal() || (0.01..1e4).contains(&largest);
        let exponent = if is_plain { 0 } else { (largest.log10() + 1e-9).floor() as i32 };
        if exponent != 0 {
            label += &format!(", ×10{}", superscript(exponent));
        }
        Self {
            label,
            range: [low, high].map(|end| (end - offset) / 10f64.powi(exponent)),
            is_log: false,
            is_whole: false,
        }
    }

    pub fn along(axis: &Axis, range: [f64; 2]) -> Self {
        Self::new(&axis.label, range, axis.unit)
    }

    /// `range` holds the exponents.
    pub fn logarithmic(label: &str, range: [f64; 2]) -> Self {
        Self { label: label.to_owned(), range, is_log: true, is_whole: true }
    }

    fn is_phase(&self) -> bool {
        self.range == [-PI, PI]
    }

    /// Round values about `gap` points apart, each as its share of the way along and its text.
    pub fn ticks(&self, length: f32, gap: f32) -> Vec<(f32, String)> {
        let [low, high] = self.range;
        if self.is_phase() {
            return [(0.0, "−π"), (0.5, "0"), (1.0, "π")].map(|(along, text)| (along, text.to_owned())).into();
        }
        let count = (length / gap).max(if length > 60.0 { 3.5 } else { 2.0 });
        let finest = f64::from(self.is_whole);
        let of_count = |count: f32| round_values(self.range, ((high - low) / f64::from(count)).max(finest));
        // One number alone gives no scale.
        let (step, values) = of_count(if of_count(count).1.count() < 2 { 2.0 * count } else { count });
        let text = |value: f64| match self.is_log {
            true => format!("10{}", superscript(value.round() as i32)),
            false => to_the_step(value, step),
        };
        values.map(|value| (remap(value, low..=high, 0.0..=1.0) as f32, text(value))).collect()
    }

    /// The numbers at its two ends.
    pub fn ends(&self) -> [String; 2] {
        if self.is_phase() { ["−π", "π"].map(str::to_owned) } else { self.range.map(|end| number(end, 3)) }
    }

    pub fn label_block(&self, context: &egui::Context, theme: &Theme) -> Block {
        Block::line(context, &self.label, LABEL_FONT, theme.text)
    }

    /// Under `rect`, in a `depth` of no, one or two rows. With one, the label takes the place of the last numbers.
    pub fn draw_below(&self, painter: &Painter, rect: Rect, depth: f32, theme: &Theme) {
        let mut free = Rangef::new(painter.clip_rect().left(), rect.right() + OVERHANG);
        let middle = rect.bottom() + TICK + 0.5 * (ROW - TICK);
        if depth > ROW {
            let label = Block::new(painter.ctx(), &self.label, LABEL_FONT, theme.text, rect.width() + 2.0 * OVERHANG);
            label.paint(painter, pos2(rect.center().x, rect.bottom() + ROW - 1.0), Align2::CENTER_TOP);
        } else if depth > 0.0 {
            let label = self.label_block(painter.ctx(), theme);
            free.max = label.paint(painter, pos2(rect.right(), middle), Align2::RIGHT_CENTER).left() - 6.0;
        }
        for (along, text) in self.ticks(rect.width(), 85.0) {
            let x = lerp(rect.x_range(), along);
            let galley = painter.layout_no_wrap(text, TICK_FONT, theme.muted);
            let place = Rect::from_center_size(pos2(x, middle), galley.size());
            if place.right() <= free.max || depth != ROW {
                painter.vline(x, rect.bottom()..=rect.bottom() + TICK, Stroke::new(1.0, theme.muted));
            }
            if depth > 0.0 && free.contains(place.left()) && free.contains(place.right()) {
                painter.galley(place.min, galley, theme.muted);
                free.min = place.right() + 6.0;
            }
        }
    }

    /// To the left of `rect`, with or without the label beside the numbers.
    pub fn draw_beside(&self, painter: &Painter, rect: Rect, is_labelled: bool, theme: &Theme) {
        let mut widest: f32 = 16.0;
        let mut floor = f32::INFINITY;
        for (along, text) in self.ticks(rect.height(), 48.0) {
            let y = lerp(rect.bottom()..=rect.top(), along);
            painter.hline(rect.left() - TICK..=rect.left(), y, Stroke::new(1.0, theme.muted));
            let galley = painter.layout_no_wrap(text, TICK_FONT, theme.muted);
            // The numbers at the ends keep within the scale, clear of the rows above and below.
            let half = 0.5 * galley.size().y - 3.0;
            let y = y.max(rect.top() + half).min(rect.bottom() - half);
            let place = Align2::RIGHT_CENTER.anchor_size(pos2(rect.left() - TICK - 2.0, y), galley.size());
            if place.bottom() <= floor {
                widest = widest.max(place.width());
                floor = place.top() + 2.0;
                painter.galley(place.min, galley, theme.muted);
            }
        }
        if is_labelled {
            let centre = pos2(rect.left() - TICK - widest - 14.0, rect.center().y);
            self.label_block(painter.ctx(), theme).paint_upright(painter, centre);
        }
    }

    /// Faint lines across `rect` at the upright scale's ticks.
    pub fn draw_grid(&self, painter: &Painter, rect: Rect, theme: &Theme) {
        for (along, _) in self.ticks(rect.height(), 48.0) {
            let y = lerp(rect.bottom()..=rect.top(), along);
            painter.hline(rect.x_range(), y, Stroke::new(1.0, theme.rule.gamma_multiply(0.7)));
        }
    }
}

/// With as many decimals as `step` needs, so that all the numbers on a scale have the same.
fn to_the_step(value: f64, step: f64) -> String {
    let decimals = (-(step.log10() + 1e-9).floor()).clamp(0.0, 15.0) as usize;
    let sign = if value < -0.5 * step { "−" } else { "" };
    format!("{sign}{:.decimals$}", value.abs())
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

/// As on a micrograph: a round length in the corner of a plane, in place of its axes. `width` is what `rect` spans.
pub fn draw_scale_bar(painter: &Painter, rect: Rect, width: f64, unit: Unit, theme: &Theme) {
    let width = width * unit.factor;
    let (length, _) = round_values([0.0, width], 0.1 * width);
    let text = format!("{} {}", number(length, 3), unit.symbol);
    let galley = painter.layout_no_wrap(text.trim_end().to_owned(), TICK_FONT, theme.text);
    let bar = rect.width() * (length / width) as f32;
    let size = vec2(bar + galley.size().x + 18.0, galley.size().y + 2.0);
    let plate = Align2::LEFT_BOTTOM.anchor_size(rect.left_bottom() + vec2(4.0, -4.0), size);
    painter.rect_filled(plate, 4.0, theme.backdrop.gamma_multiply(0.8));
    painter.hline(plate.left() + 6.0..=plate.left() + 6.0 + bar, plate.center().y, Stroke::new(2.5, theme.text));
    painter.galley(plate.min + vec2(bar + 12.0, 1.0), galley, theme.text);
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    /// What a reader makes of a tick, from its text and the label alone.
    fn read(label: &str, tick: &str) -> f64 {
        let value = |text: &str| crate::formula::constant(text).unwrap();
        let (label, factor) = label.split_once(", ×").map_or((label, 1.0), |(label, power)| (label, value(power)));
        value(tick) * factor - value(&label.replace('v', "0"))
    }

    #[test]
    fn the_numbers_on_a_scale_are_short_true_and_of_one_style() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..3000 {
            let span = 10f64.powf(30.0 * random.f64() - 15.0);
            let low = span * (random.f64() - 0.5) * 10f64.powf(6.0 * random.f64());
            let ruler = Ruler::new("v", [low, low + span], Unit::NONE);
            let ticks = ruler.ticks(300.0, 60.0);
            let decimals = ticks.iter().map(|(_, text)| text.split_once('.').map_or(0, |(_, tail)| tail.len()));
            assert!(ticks.len() > 1 && decimals.clone().all_equal(), "{ticks:?}");
            for (along, text) in &ticks {
                assert!(text.chars().count() <= 9 && !text.contains(['e', '×']), "{text}");
                let off = read(&ruler.label, text) - (low + span * f64::from(*along));
                assert!(off.abs() < 1e-4 * span, "{}: {text}, from {low} over {span}", ruler.label);
            }
        }
    }
}
