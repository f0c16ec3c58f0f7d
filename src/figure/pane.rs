//! A panel in its place on the screen, and the way between its coordinates and the screen's.

use egui::{Pos2, Rect, Response, vec2};
use glam::{DVec2, DVec3};

use crate::render::Projection;

#[derive(Clone, Copy)]
pub struct Placement {
    /// Which of the view's panels.
    pub index: usize,
    pub rect: Rect,
    pub projection: Projection,
    /// The share of each axis that is on show.
    pub(super) shown: DVec2,
}

/// A panel that has been drawn, with what the pointer does on it.
pub struct Pane {
    pub placement: Placement,
    pub response: Response,
}

impl Placement {
    pub fn screen(&self, point: DVec3) -> Pos2 {
        let share = match self.projection {
            Projection::Flat([low, high]) => (point.truncate() - low) / (high - low),
            Projection::Solid(camera) => 0.5 + 0.5 * camera.matrix().project_point3(point).truncate(),
        };
        self.rect.lerp_inside(vec2(share.x as f32, 1.0 - share.y as f32))
    }

    /// A point that appears at `position`, and the direction of the line of sight through it.
    pub fn sight(&self, position: Pos2) -> [DVec3; 2] {
        let share = (position - self.rect.min) / self.rect.size();
        let share = DVec2::new(share.x.into(), 1.0 - f64::from(share.y));
        match self.projection {
            Projection::Flat([low, high]) => [(low + share * (high - low)).extend(0.0), DVec3::NEG_Z],
            Projection::Solid(camera) => {
                let ahead = camera.matrix().inverse().project_point3((2.0 * share - 1.0).extend(0.5));
                [camera.eye(), (ahead - camera.eye()).normalize()]
            }
        }
    }
}
