//! How much of its room a picture gets.

use egui::{Rect, vec2};
use glam::DVec2;

use super::axes::{BELOW, BESIDE};
use super::bars;
use crate::solvers::{Axis, Panel, Space};

/// A box longer than this for its width is stretched, or it would be a hairline.
const MOST_ELONGATED: f64 = 10.0;
/// Beside a picture's bare side: room for half of the last number under it.
const OVERHANG: f32 = 16.0;

/// Where a figure goes.
#[derive(Clone, Copy)]
pub struct Place {
    pub area: Rect,
    pub(super) share: Share,
}

/// Of two figures with the same scales, the left one has the upright axes and the right one the bars and the legend.
#[derive(Clone, Copy, PartialEq)]
pub enum Share {
    Nothing,
    Left,
    Right,
}

impl From<Rect> for Place {
    fn from(area: Rect) -> Self {
        Self { area, share: Share::Nothing }
    }
}

/// The room to the left and to the right of the pictures.
pub fn margins(panels: &[Panel], share: Share) -> [f32; 2] {
    let has_bars = share != Share::Left && panels.iter().any(|panel| !bars::of(panel).is_empty());
    [if share == Share::Right { OVERHANG } else { BESIDE }, if has_bars { bars::WIDTH } else { OVERHANG }]
}

/// Width over height, for a panel whose two axes are both space and should share a scale.
pub fn aspect(panel: &Panel) -> Option<f64> {
    let Panel { x: Axis { range: x, .. }, space: Space::Plane(Axis { range: y, .. }), .. } = panel else { return None };
    Some(((x[1] - x[0]) / (y[1] - y[0])).clamp(1.0 / MOST_ELONGATED, MOST_ELONGATED))
}

/// The panel's place within `room`, and the share of each axis that shows there.
pub fn fit(panel: &Panel, room: Rect, span: f64) -> (Rect, DVec2) {
    let Some(aspect) = aspect(panel) else {
        let whole = DVec2::splat(span);
        return match panel.space {
            Space::Graph => (room, DVec2::new(span, 1.0)),
            // A solid carries its own axes, so it may have their room.
            Space::Solid(_) => (room.with_min_x(room.left() - BESIDE).with_max_y(room.bottom() + (BELOW - 8.0)), whole),
            _ => (room, whole),
        };
    };
    let room_size = DVec2::new(room.width().into(), room.height().into());
    let shape = DVec2::new(aspect, 1.0);
    let whole = shape * (room_size / shape).min_element() / span;
    let size = whole.min(room_size);
    (Rect::from_center_size(room.center(), vec2(size.x as f32, size.y as f32)), size / whole)
}
