//! Where the two pictures of a fork go.

use egui::{Rect, Vec2, vec2};

use crate::solvers::{Space, View};

/// The room for a name above each.
pub const HEADING_HEIGHT: f32 = 28.0;
/// Roughly what a figure's axes and colour bar take.
const FRAME: Vec2 = vec2(150.0, 60.0 + HEADING_HEIGHT);

pub fn halves(view: &View, whole: Rect) -> [Rect; 2] {
    match is_better_stacked(view, whole) {
        true => whole.split_top_bottom_at_fraction(0.5).into(),
        false => whole.split_left_right_at_fraction(0.5).into(),
    }
}

/// Only a long, low picture is clearly larger with one above the other.
fn is_better_stacked(view: &View, whole: Rect) -> bool {
    let [panel] = &view.panels[..] else { return false };
    let Space::Plane(y) = &panel.space else { return panel.space == Space::Graph };
    let aspect = ((panel.x.range[1] - panel.x.range[0]) / (y.range[1] - y.range[0])) as f32;
    let width = |share: Vec2| ((whole.size() * share - FRAME) * vec2(1.0, aspect)).min_elem();
    width(vec2(1.0, 0.5)) > 1.2 * width(vec2(0.5, 1.0))
}
