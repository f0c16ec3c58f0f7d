//! Draws a report's charts, for the window and for files. What was measured is solid; what was published is hollow.

mod bars;
mod curves;
mod scale;

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, pos2, vec2};
use itertools::Itertools;

use super::pic::stages::spoken;
use super::report::{Chart, Form, Report};
use crate::figure::Theme;
use crate::figure::theme::semibold;

const GAP: f32 = 10.0;
/// The smallest chart that can be read.
const SMALLEST: Vec2 = vec2(380.0, 170.0);
const TYPE: FontId = FontId::proportional(12.5);

/// Fills the rest of the `Ui`, and more than its height if the charts need that.
pub fn show_charts(ui: &mut Ui, report: &Report, theme: &Theme) {
    let room = ui.available_size();
    let columns = if room.x >= 2.0 * SMALLEST.x + GAP { 2 } else { 1 };
    let counts = vec2(columns as f32, report.charts.len().div_ceil(columns) as f32);
    let size = ((room + Vec2::splat(GAP)) / counts - Vec2::splat(GAP)).max(vec2(0.0, SMALLEST.y));
    let pitch = size + Vec2::splat(GAP);
    let (_, whole) = ui.allocate_space((counts * pitch - Vec2::splat(GAP)).floor());
    for (index, chart) in report.charts.iter().enumerate() {
        let place = vec2((index % columns) as f32, (index / columns) as f32);
        let rect = Rect::from_min_size(whole.min + place * pitch, size);
        let response = ui.interact(rect, ui.scope_id().with(("chart", index)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Label, true, &chart.title));
        Card { painter: ui.painter_at(rect), theme, chart, pointer: response.hover_pos() }.draw(rect);
    }
}

struct Card<'a> {
    painter: Painter,
    theme: &'a Theme,
    chart: &'a Chart,
    pointer: Option<Pos2>,
}

impl Card<'_> {
    fn draw(&self, rect: Rect) {
        let Self { painter, theme, chart, .. } = self;
        painter.rect_filled(rect, 8.0, theme.surface);
        let mut inside = rect.shrink2(vec2(14.0, 10.0));
        let title = painter.layout(chart.title.clone(), semibold(14.5), theme.text, inside.width());
        painter.galley(inside.min, title.clone(), theme.text);
        inside.min.y += title.size().y + 4.0;
        if !chart.finding.is_empty() {
            let finding = painter.layout(format!("Published: {}", chart.finding), TYPE, theme.muted, inside.width());
            inside.max.y -= finding.size().y + 2.0;
            painter.galley(inside.left_bottom() + vec2(0.0, 4.0), finding, theme.muted);
        }
        let cases = self.cases();
        let names = match chart.form {
            Form::Bars if cases.len() > 1 => &cases[..],
            Form::Bars => &["Measured here"],
            Form::Stacks(stages) => stages,
            Form::Curves(_) => &chart.contestants,
        };
        inside.min.y = self.legend(inside, names) + 6.0;
        match chart.form {
            Form::Bars | Form::Stacks(_) => self.bars(inside),
            Form::Curves(axis) => self.curves(inside, axis),
        }
    }

    /// Those that have been measured, in order.
    fn cases(&self) -> Vec<&str> {
        let measured = self.chart.entries.iter().filter(|entry| !entry.is_published);
        measured.map(|entry| entry.case.as_str()).dedup().collect()
    }

    /// The names in their colours, and then a key to the published figures if there are any. Returns where it ends.
    fn legend(&self, room: Rect, names: &[&str]) -> f32 {
        let has_published = self.chart.entries.iter().any(|entry| entry.is_published);
        let mut at = room.min;
        for (index, name) in names.iter().chain(has_published.then_some(&"Published by the study")).enumerate() {
            let name = spoken(name);
            let width = 17.0 + self.width_of(name);
            if at.x > room.left() && at.x + width > room.right() {
                at = pos2(room.left(), at.y + 17.0);
            }
            let swatch = Rect::from_center_size(at + vec2(6.0, 8.0), vec2(12.0, 9.0));
            match self.chart.form {
                _ if index < names.len() => self.block(swatch, self.theme.series(index), false),
                Form::Curves(_) => self.marker(swatch.center(), self.theme.muted, true),
                _ => self.block(swatch, self.theme.muted, true),
            }
            self.text(at + vec2(17.0, 8.0), Align2::LEFT_CENTER, name, self.theme.muted);
            at.x += width + 12.0;
        }
        at.y + 17.0
    }

    fn block(&self, rect: Rect, color: Color32, is_published: bool) {
        match is_published {
            true => self.painter.rect_stroke(rect, 2.0, Stroke::new(1.2, color), StrokeKind::Inside),
            false => self.painter.rect_filled(rect, 2.0, color),
        };
    }

    fn marker(&self, centre: Pos2, color: Color32, is_published: bool) {
        let fill = if is_published { self.theme.surface } else { color };
        self.painter.circle(centre, if is_published { 3.5 } else { 2.8 }, fill, Stroke::new(1.3, color));
    }

    fn text(&self, at: Pos2, anchor: Align2, text: &str, color: Color32) -> Rect {
        self.painter.text(at, anchor, text, TYPE, color)
    }

    fn width_of(&self, text: &str) -> f32 {
        self.painter.layout_no_wrap(text.to_owned(), TYPE, Color32::PLACEHOLDER).size().x
    }

    fn rule(&self) -> Stroke {
        Stroke::new(1.0, self.theme.rule)
    }

    fn say_unmeasured(&self, plot: Rect) {
        self.text(plot.center(), Align2::CENTER_CENTER, "Not measured yet", self.theme.muted);
    }
}
