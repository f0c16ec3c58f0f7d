//! Lines and arrows with a casing of another colour, so that they show on any picture.

use egui::{Color32, Painter, Pos2, Shape, Stroke};

/// How far the casing reaches past each side, in points.
const CASING: f32 = 1.2;

#[derive(Clone, Copy)]
pub struct Ink<'a> {
    pub painter: &'a Painter,
    pub color: Color32,
    pub casing: Color32,
    pub width: f32,
}

impl Ink<'_> {
    pub fn line(&self, points: &[Pos2]) {
        for stroke in [Stroke::new(self.width + 2.0 * CASING, self.casing), Stroke::new(self.width, self.color)] {
            self.painter.add(Shape::line(points.to_vec(), stroke));
        }
    }

    /// An arrowhead alone, centred on a point of a line.
    pub fn head(&self, at: Pos2, along: egui::Vec2) {
        let ahead = 3.0 * self.width * along;
        let barb = 0.85 * ahead.rot90();
        let corners = vec![at + ahead, at - ahead + barb, at - ahead - barb];
        self.painter.add(Shape::convex_polygon(corners, self.color, Stroke::new(CASING, self.casing)));
    }

    /// With a head at its second end, and at its first too if it `is_double`.
    pub fn arrow(&self, [from, to]: [Pos2; 2], is_double: bool) {
        let length = from.distance(to);
        if length < 1.0 {
            return;
        }
        let ahead = (to - from) / length * (6.0 * self.width).min(0.4 * length);
        let barb = 0.42 * ahead.rot90();
        let mut heads = vec![vec![to, to - ahead + barb, to - ahead - barb]];
        heads.extend(is_double.then(|| vec![from, from + ahead - barb, from + ahead + barb]));
        for head in &heads {
            self.painter.add(Shape::closed_line(head.clone(), Stroke::new(2.0 * CASING, self.casing)));
        }
        self.line(&[if is_double { from + 0.9 * ahead } else { from }, to - 0.9 * ahead]);
        self.painter.extend(heads.into_iter().map(|head| Shape::convex_polygon(head, self.color, Stroke::NONE)));
    }
}
