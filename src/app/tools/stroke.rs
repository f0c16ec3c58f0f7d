//! A stroke of the brush: one entry of a list of shapes, which grows while the button is down.

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use toml_edit::{InlineTable, Value as Toml};

use super::sheet::{Sheet, Spot};
use crate::app::entries::coordinates;
use crate::scene::common::NAME;
use crate::scene::shape::keys::{ANGLE, AXIS, CENTER, POINTS, RADIUS, SHAPE};
use crate::scene::shape::{MOST_CORNERS, segment_distance};
use crate::scene::{Edit, Section};
use crate::session::tidy;

/// For a plane across each axis, the turn that lays a shape's own xy in it.
const TURNS: [([i64; 3], f64); 3] = [([1, 1, 1], 120.0), ([1, 0, 0], 90.0), ([0, 0, 1], 0.0)];
/// How far the stored line may stray from the pointer's, in points.
const TOLERANCE: f64 = 0.9;

pub struct Stroke {
    /// The dotted key of its points.
    pub key: String,
    start: Spot,
    points: Vec<DVec2>,
}

impl Stroke {
    /// A dab, made of `entry`'s material.
    pub fn begin(section: &Section, material: InlineTable, start: Spot, radius: f64, sheet: &Sheet) -> (Self, Edit) {
        let name = material.get(NAME.key).and_then(Toml::as_str).unwrap_or_default();
        let key = format!("{}.{name}.{}", section.key, POINTS.key);
        let stroke = Self { key, start, points: vec![DVec2::ZERO] };
        let mut entry = material;
        entry.insert(SHAPE.key, "stroke".into());
        entry.insert(CENTER.key, coordinates(start.point, sheet.grid.axes, sheet.grain()));
        entry.insert(RADIUS.key, tidy(radius));
        entry.insert(POINTS.key, stroke.written(sheet.grain()));
        if let (axis, angle @ 1.0..) = TURNS[start.across] {
            entry.extend([(AXIS.key, axis.into_iter().collect()), (ANGLE.key, tidy(angle))]);
        }
        (stroke, Edit::append(section.key, entry))
    }

    /// Goes on to the pointer, or with `is_straight` in one line from the start.
    pub fn extend(&mut self, position: egui::Pos2, is_straight: bool, sheet: &Sheet) -> Option<Edit> {
        let (axis, angle) = TURNS[self.start.across];
        let to_own =
            DQuat::from_axis_angle(DVec3::from_array(axis.map(|part| part as f64)).normalize(), -angle.to_radians());
        let point = (to_own * (sheet.follow(position, self.start)? - self.start.point)).xy();
        if self.points.last()?.distance(point) < 2.0 * sheet.grain() {
            return None;
        }
        self.points.truncate(if is_straight { 1 } else { usize::MAX });
        self.points.push(point);
        Some(Edit::set(&self.key, self.written(sheet.grain())))
    }

    /// A long scribble is kept less exactly, so that it still fits one entry.
    fn written(&self, grain: f64) -> Toml {
        let mut attempts = (0..).map(|doublings| simplified(&self.points, TOLERANCE * grain * 2f64.powi(doublings)));
        let points = attempts.find(|points| points.len() <= MOST_CORNERS).unwrap_or_default();
        points.into_iter().map(|point| coordinates(point.extend(0.0), 2, grain)).collect()
    }
}

/// The Ramer–Douglas–Peucker algorithm: keeps the point furthest from the chord, and does the same on each side.
pub fn simplified(points: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    let &[first, .., last] = points else { return points.to_vec() };
    let stray = |n: usize| segment_distance([first, last], points[n]);
    match (0..points.len()).max_by(|&a, &b| stray(a).total_cmp(&stray(b))).filter(|&n| stray(n) > tolerance) {
        Some(n) => [&simplified(&points[..=n], tolerance), &simplified(&points[n..], tolerance)[1..]].concat(),
        None => vec![first, last],
    }
}
