//! Where a view's panels go within a figure's room.

use std::ops::Range;

use egui::{Rect, Vec2, vec2};
use glam::{DVec2, DVec3};

use super::axes::{BESIDE, OVERHANG, ROW};
use super::flow::Flow;
use super::key::KeyPart;
use crate::render::Camera;
use crate::solvers::{Axis, Panel, Space};

/// A box longer than this for its width is stretched, or it would be a hairline.
const MOST_ELONGATED: f64 = 10.0;
/// Between a key and its panel, and between one panel and the next one's key.
pub const GAP: f32 = 3.0;
/// The width over the height of the room that a box is given, which must still serve when it is turned.
const SOLID_ASPECTS: [f64; 2] = [1.15, 2.0];

/// How much room goes to what surrounds the panels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trim {
    Full,
    /// A horizontal axis has its label in the row of its numbers.
    Tight,
    /// And a plane has a scale bar in place of its axes.
    Bare,
}

/// Where a figure goes.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub area: Rect,
    pub trim: Trim,
    pub key: KeyPart,
}

impl From<Rect> for Place {
    fn from(area: Rect) -> Self {
        Self { area, trim: Trim::Full, key: KeyPart::Whole }
    }
}

/// The part of a figure's width that each panel has, as shares from the left.
pub fn columns(panels: &[Panel], is_across: bool) -> Vec<[f32; 2]> {
    let whole: f32 = panels.iter().map(|panel| panel.weight).sum();
    let column = |left: &mut f32, panel: &Panel| {
        let start = std::mem::replace(left, *left + panel.weight / whole);
        Some(if is_across { [start, *left] } else { [0.0, 1.0] })
    };
    panels.iter().scan(0.0, column).collect()
}

/// A view's panels, each with the key that stands above it.
pub struct Blueprint {
    pub panels: Vec<Panel>,
    /// For each panel, its whole key, or the two parts that a fork's pictures share it in.
    pub(super) keys: Vec<Vec<Flow>>,
    pub(super) is_across: bool,
    /// The share of the box that the viewer has zoomed in to.
    pub(super) span: f64,
    /// The angles that the scene shows a box from.
    pub(super) camera: DVec2,
}

impl Trim {
    pub(super) fn has_axes(self, panel: &Panel) -> bool {
        match panel.space {
            Space::Solid(_) => false,
            Space::Plane(_) if panel.chart.is_some() => false,
            Space::Plane(_) => self != Trim::Bare,
            _ => true,
        }
    }
}

impl Blueprint {
    /// The room under a panel for its horizontal axis. It has none if the next panel shares that axis.
    pub(super) fn depth(&self, index: usize, trim: Trim) -> f32 {
        let panel = &self.panels[index];
        let below = self.panels.get(index + 1).filter(|_| !self.is_across);
        let is_shared = below.is_some_and(|next| next.x == panel.x && trim.has_axes(next));
        match trim {
            _ if is_shared || !trim.has_axes(panel) => 0.0,
            Trim::Full => 2.0 * ROW,
            _ => ROW,
        }
    }

    /// For each panel, the part of the figure that it stands in, alone or with those above and below it.
    pub(super) fn columns(&self, area: Rect) -> Vec<Rect> {
        let column = |[from, to]: [f32; 2]| {
            let left = area.left() + from * area.width() + if from > 0.0 { 2.0 * GAP } else { 0.0 };
            area.with_min_x(left).with_max_x(area.left() + to * area.width())
        };
        columns(&self.panels, self.is_across).into_iter().map(column).collect()
    }

    fn key_height(&self, index: usize, width: f32) -> f32 {
        self.keys[index].iter().map(|key| key.size(width).y).fold(0.0, f32::max)
    }

    /// The most that each panel may cover.
    pub(super) fn rooms(&self, Place { area, trim, .. }: Place) -> Vec<Rect> {
        if !self.is_across {
            return self.stack(0..self.panels.len(), area, trim, 0.0);
        }
        let columns = self.columns(area);
        // The panels' tops are level, whatever their keys.
        let tallest =
            columns.iter().enumerate().map(|(index, own)| self.key_height(index, own.width())).fold(0.0, f32::max);
        columns
            .into_iter()
            .enumerate()
            .flat_map(|(index, own)| self.stack(index..index + 1, own, trim, tallest))
            .collect()
    }

    /// The rooms of panels that stand one above another. Each key has at least so much `headroom`.
    fn stack(&self, indices: Range<usize>, area: Rect, trim: Trim, headroom: f32) -> Vec<Rect> {
        let panels = &self.panels[indices.clone()];
        let with_axes = || panels.iter().filter(|panel| trim.has_axes(panel));
        let beside = |panel: &Panel| BESIDE + if matches!(panel.space, Space::Plane(_)) { ROW - 6.0 } else { 0.0 };
        let left = area.left() + with_axes().map(beside).fold(1.0, f32::max);
        let right = area.right() - if trim == Trim::Full && with_axes().count() > 0 { OVERHANG } else { 1.0 };
        let above = |index: usize| self.key_height(index, area.width()).max(headroom) + GAP;
        let below = |index: usize| self.depth(index, trim) + if index + 1 < indices.end { 2.0 * GAP } else { 1.0 };
        let around: f32 = indices.clone().map(|index| above(index) + below(index)).sum();
        let height = (area.height() - around) / panels.iter().map(|panel| panel.weight).sum::<f32>();
        let mut top = area.top();
        let room = |(index, panel): (usize, &Panel)| {
            let start = top + above(index);
            top = start + height * panel.weight + below(index);
            Rect::from_x_y_ranges(left..=right, start..=start + height * panel.weight)
        };
        indices.clone().zip(panels).map(room).collect()
    }

    /// The empty height above the first panel's key, where a wide picture is centred in a tall room.
    pub(super) fn slack(&self, place: Place) -> f32 {
        let first = self.panels.iter().zip(self.rooms(place)).take(if self.is_across { usize::MAX } else { 1 });
        let above = first.map(|(panel, room)| fit(panel, room, self.span).0.top() - room.top());
        above.reduce(f32::min).unwrap_or(0.0).max(0.0)
    }

    /// What the panels cover together, and the area of them that is of use to a viewer.
    pub(super) fn extent(&self, place: Place) -> (Rect, f32) {
        let mut whole = Rect::NOTHING;
        let mut useful = 0.0;
        for (panel, room) in self.panels.iter().zip(self.rooms(place)).filter(|(_, room)| room.is_positive()) {
            let within = |aspect: f32| room.size().min(vec2(aspect * room.height(), room.width() / aspect));
            let size = match panel.space {
                Space::Solid([ref y, ref z]) => {
                    let half = DVec3::new(panel.x.range[1], y.range[1], z.range[1]);
                    within(Camera::proportions(half, self.camera).clamp(SOLID_ASPECTS[0], SOLID_ASPECTS[1]) as f32)
                }
                _ => fit(panel, room, 1.0).0.size(),
            };
            whole |= Rect::from_center_size(room.center(), size);
            // A graph gains little from being taller than it is wide, or from being a ribbon.
            let Vec2 { x, y } = size;
            useful += if aspect(panel).is_some() || self.is_across {
                x * y
            } else {
                x.min(4.0 * y) * y.min(0.6 * x).max(0.0)
            };
        }
        (whole, useful)
    }
}

/// Width over height, for a panel whose two axes are both space and should share a scale.
pub fn aspect(panel: &Panel) -> Option<f64> {
    let Panel { x: Axis { range: x, .. }, space: Space::Plane(Axis { range: y, .. }), .. } = panel else { return None };
    Some(((x[1] - x[0]) / (y[1] - y[0])).clamp(1.0 / MOST_ELONGATED, MOST_ELONGATED))
}

/// The panel's place within `room`, and the share of each axis that shows there.
pub fn fit(panel: &Panel, room: Rect, span: f64) -> (Rect, DVec2) {
    let Some(aspect) = aspect(panel) else {
        return (room, DVec2::new(span, if panel.space == Space::Graph { 1.0 } else { span }));
    };
    let room_size = DVec2::new(room.width().into(), room.height().into());
    let shape = DVec2::new(aspect, 1.0);
    let whole = shape * (room_size / shape).min_element() / span;
    let size = whole.min(room_size);
    (Rect::from_center_size(room.center(), vec2(size.x as f32, size.y as f32)), size / whole)
}
