//! The frame of a polar plot.

use egui::{Align2, Painter, Pos2, Rect, Stroke, Vec2};

use crate::analysis::Sample;
use crate::figure::Theme;
use crate::figure::axes::{Ruler, TICK_FONT};

/// Room for the angles round the rim, beside it and above it.
const LABELS: Vec2 = Vec2::new(36.0, 16.0);

pub struct Polar {
    center: Pos2,
    radius: f32,
    /// The value on the rim.
    most: f64,
}

impl Polar {
    pub fn new(room: Rect, most: f64) -> Self {
        Self { center: room.center(), radius: (0.5 * room.size() - LABELS).min_elem().max(1.0), most }
    }

    /// For an angle in degrees, anticlockwise from the right.
    pub fn screen(&self, [angle, value]: Sample) -> Pos2 {
        self.center
            + self.radius * (value / self.most).clamp(0.0, 1.0) as f32 * Vec2::angled(-angle.to_radians() as f32)
    }

    /// `values` runs from the middle to the rim.
    pub fn draw(&self, painter: &Painter, values: &Ruler, theme: &Theme) {
        let rule = Stroke::new(1.0, theme.rule);
        for angle in (0..360).step_by(30) {
            painter.line_segment([self.center, self.screen([angle.into(), self.most])], rule);
        }
        let anchors = [Align2::LEFT_CENTER, Align2::CENTER_BOTTOM, Align2::RIGHT_CENTER, Align2::CENTER_TOP];
        for (angle, anchor) in (0..).step_by(90).zip(anchors) {
            let rim = self.screen([angle.into(), self.most]);
            painter.text(
                rim + 2.0 * (rim - self.center).normalized(),
                anchor,
                format!("{angle}°"),
                TICK_FONT,
                theme.muted,
            );
        }
        painter.circle_stroke(self.center, self.radius, Stroke::new(1.0, theme.muted));
        for (share, text) in values.ticks(self.radius, 36.0).into_iter().filter(|(share, _)| *share > 0.0) {
            painter.circle_stroke(self.center, share * self.radius, rule);
            let place = self.screen([255.0, f64::from(share) * self.most]);
            painter.text(place, Align2::CENTER_BOTTOM, text, TICK_FONT, theme.muted);
        }
    }
}
