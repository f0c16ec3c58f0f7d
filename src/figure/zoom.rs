//! Which part of a view is on show, and how the pointer moves it.

use egui::{Rect, Response};
use glam::DVec2;

const DEEPEST: f64 = 1e-5;

/// A window on the unit square, which stands for all that a panel can show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zoom {
    centre: DVec2,
    /// The share of the whole that would fill the panel.
    pub span: f64,
}

impl Default for Zoom {
    fn default() -> Self {
        Self { centre: DVec2::splat(0.5), span: 1.0 }
    }
}

impl Zoom {
    /// The window's corners, when it covers this share of each axis.
    pub fn window(&self, shown: DVec2) -> [DVec2; 2] {
        let centre = self.centre.max(0.5 * shown).min(1.0 - 0.5 * shown);
        [centre - 0.5 * shown, centre + 0.5 * shown]
    }

    /// A drag pans, the wheel or a pinch zooms about the pointer, and a double click shows everything.
    pub fn follow(&mut self, response: &Response, rect: Rect, shown: DVec2) {
        let per_point = shown / DVec2::new(rect.width().into(), (-rect.height()).into());
        let in_window = |vector: egui::Vec2| DVec2::new(vector.x.into(), vector.y.into()) * per_point;
        let [low, high] = self.window(shown);
        if response.dragged() {
            self.centre = low.midpoint(high) - in_window(response.drag_delta());
        }
        let factor = response.ctx.input(|input| input.zoom_delta() * (0.004 * input.smooth_scroll_delta.y).exp());
        if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
            let before = self.span;
            self.scale(factor.into());
            self.centre = low.midpoint(high) + in_window(pointer - rect.center()) * (1.0 - self.span / before);
        }
        if response.double_clicked() {
            *self = Self::default();
        }
    }

    pub fn scale(&mut self, factor: f64) {
        self.span = (self.span / factor).clamp(DEEPEST, 1.0);
    }
}
