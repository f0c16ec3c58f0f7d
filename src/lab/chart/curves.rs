//! Charts of curves on logarithmic scales.

use egui::{Align2, Pos2, Rangef, Rect, Shape, Stroke, pos2, vec2};
use itertools::Itertools;

use super::Card;
use super::scale::Scale;
use crate::lab::report::Entry;
use crate::text::significant;

/// Large sizes read best as powers.
fn size_text(size: f64) -> String {
    let power = |base: u32, exponent: f64| {
        let raised = |digit: char| digit.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize));
        format!("{base}{}", exponent.round().to_string().chars().filter_map(raised).collect::<String>())
    };
    match size {
        ..=2048.0 => significant(size, 4),
        _ if (size as u64).is_power_of_two() => power(2, size.log2()),
        _ => power(10, size.log10()),
    }
}

impl Card<'_> {
    pub(super) fn curves(&self, room: Rect, axis: &str) {
        let Self { chart, theme, .. } = self;
        let plot = Rect::from_min_max(room.min + vec2(52.0, 4.0), room.max - vec2(4.0, 32.0));
        self.painter.rect_stroke(plot, 0.0, self.rule(), egui::StrokeKind::Middle);
        self.text(pos2(plot.center().x, room.bottom() + 1.0), Align2::CENTER_BOTTOM, axis, theme.muted);
        let Some(up) = Scale::logarithmic(chart.entries.iter().map(|entry| entry.value), [0.2, 0.2]) else {
            return self.say_unmeasured(plot);
        };
        let height = |value| up.place(value, Rangef::new(plot.bottom(), plot.top()));
        for tick in up.ticks(plot.height() / 22.0) {
            self.painter.hline(plot.x_range(), height(tick), self.rule());
            let label = pos2(plot.left() - 6.0, height(tick));
            self.text(label, Align2::RIGHT_CENTER, &chart.quantity.text(tick), theme.muted);
        }
        let color = |name: &str| {
            chart.contestants.iter().position(|known| *known == name).map_or(theme.muted, |index| theme.series(index))
        };
        for level in chart.entries.iter().filter(|entry| entry.x.is_none()) {
            let ends = [plot.left(), plot.right()].map(|x| pos2(x, height(level.value)));
            self.line(ends.into(), color(level.contestant), true);
            self.marker(ends[0], color(level.contestant), true);
        }

        let sizes = chart.entries.iter().filter_map(|entry| entry.x).sorted_by(f64::total_cmp).dedup().collect_vec();
        let Some(across) = Scale::logarithmic(sizes.iter().copied(), [0.08, 0.08]) else { return };
        let mut free_from = f32::MIN;
        for size in sizes {
            let x = across.place(size, plot.x_range());
            let text = size_text(size);
            self.painter.vline(x, plot.y_range(), self.rule());
            if x - self.width_of(&text) / 2.0 > free_from {
                free_from =
                    self.text(pos2(x, plot.bottom() + 3.0), Align2::CENTER_TOP, &text, theme.muted).right() + 4.0;
            }
        }
        let place = |entry: &Entry| Some(pos2(across.place(entry.x?, plot.x_range()), height(entry.value)));
        let mut points: Vec<(&Entry, Pos2)> =
            chart.entries.iter().filter_map(|entry| Some((entry, place(entry)?))).collect();
        let curve_of = |(entry, _): &(&Entry, Pos2)| (!entry.is_published, entry.contestant);
        points.sort_by_key(curve_of);
        for curve in points.chunk_by(|a, b| curve_of(a) == curve_of(b)) {
            let &Entry { contestant, is_published, .. } = curve[0].0;
            self.line(curve.iter().map(|(_, point)| *point).collect(), color(contestant), is_published);
            curve.iter().for_each(|(_, point)| self.marker(*point, color(contestant), is_published));
        }
        self.name_nearest(plot, &points);
    }

    fn line(&self, points: Vec<Pos2>, color: egui::Color32, is_published: bool) {
        match is_published {
            true => self.painter.extend(Shape::dashed_line(&points, Stroke::new(1.2, color), 5.0, 4.0)),
            false => _ = self.painter.line(points, Stroke::new(2.0, color)),
        }
    }

    /// Gives the value of the point under the pointer.
    fn name_nearest(&self, plot: Rect, points: &[(&Entry, Pos2)]) {
        let Some(pointer) = self.pointer else { return };
        let nearest = points.iter().min_by(|a, b| a.1.distance(pointer).total_cmp(&b.1.distance(pointer)));
        let Some((entry, point)) = nearest.filter(|(_, point)| point.distance(pointer) < 24.0) else { return };
        let text = format!("{}: {}, {}", entry.contestant, self.chart.quantity.text(entry.value), entry.source());
        let size = vec2(self.width_of(&text) + 14.0, 22.0);
        let x = point.x.min(plot.right() - size.x / 2.0).max(plot.left() + size.x / 2.0);
        let label = Rect::from_center_size(pos2(x, point.y - 18.0), size);
        self.painter.rect_filled(label, 5.0, self.theme.raised);
        self.text(label.center(), Align2::CENTER_CENTER, &text, self.theme.text);
    }
}
