//! Which part of a view is on show, and how the pointer moves it.

use egui::{PointerButton, Rect, Response};
use glam::DVec2;

use crate::simulation::Framing;

const DEEPEST: f64 = 1e-5;
const DEGREES_A_POINT: f64 = 0.35;
const LEAST_DETAIL: f32 = 0.25;
/// Frames slower than the first lower a solid's resolution; frames quicker than the second raise it.
const FRAME_SECONDS: [f32; 2] = [0.045, 0.022];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// On the unit square, which stands for all that a panel can show.
    pub centre: DVec2,
    /// The share of the whole that would fill the panel.
    pub span: f64,
    /// Degrees by which the camera has been turned from the scene's own angles.
    pub turn: DVec2,
    /// Whether curves from theory are left off the picture, as while a class is to predict it.
    pub hides_theory: bool,
    /// Whether what only helps to build a scene is left off, as in a figure: probes, and the absorbing layer's edge.
    pub hides_editing_marks: bool,
    /// The share of the full resolution that a moving solid can afford.
    affordable: f32,
    is_moving: bool,
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self {
            centre: DVec2::splat(0.5),
            span: 1.0,
            turn: DVec2::ZERO,
            hides_theory: false,
            hides_editing_marks: false,
            affordable: 1.0,
            is_moving: false,
        }
    }
}

impl Viewpoint {
    pub fn frame(&mut self, Framing { turn, zoom, focus }: Framing) {
        *self = Self { centre: focus, span: zoom.recip().clamp(DEEPEST, 1.0), turn, ..*self };
    }

    pub fn framing(&self) -> Framing {
        Framing { turn: self.turn, zoom: self.span.recip(), focus: self.centre }
    }

    /// The window's corners, when it covers this share of each axis.
    pub fn window(&self, shown: DVec2) -> [DVec2; 2] {
        let centre = self.centre.max(0.5 * shown).min(1.0 - 0.5 * shown);
        [centre - 0.5 * shown, centre + 0.5 * shown]
    }

    /// The shares of a graph's width at which what is on show starts and ends, if it is zoomed.
    pub fn stretch(&self) -> Option<[f64; 2]> {
        (self.span < 1.0).then(|| self.window(DVec2::splat(self.span)).map(|corner| corner.x))
    }

    /// A drag pans, the wheel or a pinch zooms about the pointer, and a double click shows everything.
    /// Given a camera's own elevation, a plain drag turns that instead, and Shift or another button pans.
    /// Unless the main button `is_free`, it is left to a tool, and the second button does its work.
    pub fn follow(&mut self, response: &Response, rect: Rect, shown: DVec2, elevation: Option<f64>, is_free: bool) {
        let wide = |vector: egui::Vec2| DVec2::new(vector.x.into(), -f64::from(vector.y));
        let per_point = shown / wide(rect.size()).abs();
        let [low, high] = self.window(shown);
        let factor = response.ctx.input(|input| input.zoom_delta() * (0.004 * input.smooth_scroll_delta.y).exp());
        let shift = response.ctx.input(|input| input.modifiers.shift);
        let main = if is_free { PointerButton::Primary } else { PointerButton::Secondary };
        if let Some(elevation) = elevation.filter(|_| response.dragged_by(main) && !shift) {
            self.turn -= DEGREES_A_POINT * wide(response.drag_delta());
            self.turn.y = self.turn.y.clamp(-90.0 - elevation, 90.0 - elevation);
        } else if response.dragged() && (is_free || !response.dragged_by(PointerButton::Primary)) {
            self.centre = low.midpoint(high) - per_point * wide(response.drag_delta());
        }
        if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
            let before = self.span;
            self.zoom(factor.into());
            self.centre = low.midpoint(high) + per_point * wide(pointer - rect.center()) * (1.0 - self.span / before);
        }
        if is_free && response.double_clicked() {
            self.reset();
        }
    }

    pub fn zoom(&mut self, factor: f64) {
        self.span = (self.span / factor).clamp(DEEPEST, 1.0);
    }

    pub fn reset(&mut self) {
        *self = Self { affordable: self.affordable, ..Self::default() };
    }

    /// Takes note of how long a frame took while the picture moved, or that it is at rest.
    pub fn pace(&mut self, moving_frame: Option<f32>) {
        self.is_moving = moving_frame.is_some();
        let factor = match moving_frame {
            Some(seconds) if seconds > FRAME_SECONDS[0] => 0.85,
            Some(seconds) if seconds < FRAME_SECONDS[1] => 1.01,
            _ => 1.0,
        };
        self.affordable = (self.affordable * factor).clamp(LEAST_DETAIL, 1.0);
    }

    /// The same view, with nothing left of how fast its frames were.
    pub fn at_rest(self) -> Self {
        Self { affordable: 1.0, is_moving: false, ..self }
    }

    /// In eighths, so that textures are not made anew at every frame.
    pub fn detail(&self) -> f32 {
        if self.is_moving { (8.0 * self.affordable).round() / 8.0 } else { 1.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_frames_lower_the_detail_only_while_moving() {
        let mut viewpoint = Viewpoint::default();
        (0..20).for_each(|_| viewpoint.pace(Some(0.2)));
        assert_eq!(viewpoint.detail(), LEAST_DETAIL);
        viewpoint.pace(None);
        assert_eq!(viewpoint.detail(), 1.0);
        (0..200).for_each(|_| viewpoint.pace(Some(0.016)));
        assert_eq!(viewpoint.detail(), 1.0);
    }
}
