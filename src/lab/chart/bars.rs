//! Charts of level bars, a row for each contestant.

use egui::{Align2, Color32, FontId, Rangef, Rect, pos2};

use super::scale::Scale;
use super::{Card, TYPE};
use crate::lab::report::{Entry, Form};

impl Card<'_> {
    pub(super) fn bars(&self, room: Rect) {
        let Self { chart, theme, .. } = self;
        let cases = self.cases();
        let names = chart.contestants.iter().map(|name| self.width_of(name)).fold(0.0, f32::max);
        // The longest bar leaves room for its number.
        let plot = Rect::from_min_max(room.min + egui::vec2(names + 10.0, 0.0), room.max - egui::vec2(62.0, 17.0));
        let row_height = plot.height() / chart.contestants.len() as f32;
        let middle = |row: usize| plot.top() + (row as f32 + 0.5) * row_height;
        for (row, name) in chart.contestants.iter().enumerate() {
            self.text(pos2(plot.left() - 10.0, middle(row)), Align2::RIGHT_CENTER, name, theme.text);
        }
        let values = chart.entries.iter().map(|entry| entry.value);
        let scale =
            if chart.form == Form::Bars { Scale::logarithmic(values, [0.5, 0.0]) } else { Scale::linear(values) };
        let Some(scale) = scale else { return self.say_unmeasured(plot) };
        for tick in scale.ticks(plot.width() / 62.0) {
            let x = scale.place(tick, plot.x_range());
            self.painter.vline(x, plot.y_range(), self.rule());
            self.text(pos2(x, plot.bottom() + 3.0), Align2::CENTER_TOP, &chart.quantity.text(tick), theme.muted);
        }

        // A row has a slot for each case, and one for the published figure if it has one.
        let measured = cases.len().max(1);
        let slots = |name: &str| {
            measured + usize::from(chart.entries.iter().any(|entry| entry.is_published && entry.contestant == name))
        };
        let most_slots = chart.contestants.iter().map(|name| slots(name)).max().unwrap_or(1);
        let pitch = (0.84 * row_height / most_slots as f32).min(26.0);
        for entry in &chart.entries {
            let row = chart.contestants.iter().position(|name| *name == entry.contestant).unwrap_or(0);
            let slot = cases.iter().position(|case| *case == entry.case && !entry.is_published).unwrap_or(measured);
            let y = middle(row) + (slot as f32 + 0.5 - slots(entry.contestant) as f32 / 2.0) * pitch;
            let end = scale.place(entry.value, plot.x_range()).max(plot.left() + 2.0);
            let bar = Rect::from_x_y_ranges(plot.left()..=end, Rangef::point(y).expand(0.42 * pitch));
            self.bar(bar, entry, if entry.is_published { theme.muted } else { theme.series(slot) });
            let font = FontId::proportional((pitch + 1.0).clamp(9.0, TYPE.size));
            let ink = if entry.is_published { theme.muted } else { theme.text };
            self.painter.text(pos2(end + 5.0, y), Align2::LEFT_CENTER, chart.quantity.text(entry.value), font, ink);
        }
    }

    fn bar(&self, bar: Rect, entry: &Entry, color: Color32) {
        let Form::Stacks(stages) = self.chart.form else { return self.block(bar, color, entry.is_published) };
        if entry.stages.is_empty() {
            self.painter.rect_filled(bar, 0.0, self.theme.text);
        }
        let mut left = bar.left();
        for (index, stage) in stages.iter().enumerate() {
            let seconds = entry.part(&[stage]);
            let part = bar.with_min_x(left).with_max_x(left + bar.width() * (seconds / entry.value) as f32);
            self.painter.rect_filled(part, 0.0, self.theme.series(index));
            let text = self.chart.quantity.text(seconds);
            if self.width_of(&text) + 8.0 < part.width() && part.height() > TYPE.size {
                self.text(part.center(), Align2::CENTER_CENTER, &text, self.theme.backdrop);
            }
            left = part.right();
        }
    }
}
