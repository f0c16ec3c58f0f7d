//! Where the two pictures of a fork go.

use egui::{Rect, Vec2, vec2};

use super::layout::{Place, Share, margins};
use crate::simulation::Simulation;
use crate::solvers::{Role, Space, View};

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

/// The room for each run's name, and the place of its figure. The two pictures come out the same size.
pub fn arrange(runs: [&Simulation; 2], whole: Rect) -> [(Rect, Place); 2] {
    let view = runs[0].view();
    let (areas, shares) = if is_better_stacked(view, whole) || !have_the_same_scales(runs) {
        (halves(view, whole), [Share::Nothing; 2])
    } else {
        let shares = [Share::Left, Share::Right];
        let [first, second] = shares.map(|share| margins(&view.panels, share).into_iter().sum::<f32>());
        (whole.split_left_right_at_x(whole.center().x + 0.5 * (first - second)).into(), shares)
    };
    [0, 1].map(|side| {
        let (heading, area) = areas[side].split_top_bottom_at_y(areas[side].top() + HEADING_HEIGHT);
        (heading, Place { area, share: shares[side] })
    })
}

/// Whether one's upright axes and colour bars can be read for both. A solid's axes are inside its picture.
fn have_the_same_scales([first, second]: [&Simulation; 2]) -> bool {
    let (panels, others) = (&first.view().panels, &second.view().panels);
    let units = |run: &Simulation| run.setup().plan.units.of("length").factor;
    let is_alike = |index: usize| {
        let (own, other) = (&panels[index], &others[index]);
        let ranges = |run: &Simulation| [Role::Values, Role::Particles].map(|role| run.range(index, role));
        !matches!(own.space, Space::Solid(_))
            && (&own.space, &own.values.label) == (&other.space, &other.values.label)
            && (own.x == other.x || !matches!(own.space, Space::Plane(_)))
            && ranges(first) == ranges(second)
    };
    panels.len() == others.len()
        && (units(first), first.setup().look.boost) == (units(second), second.setup().look.boost)
        && (0..panels.len()).all(is_alike)
}

/// Only a long, low picture is clearly larger with one above the other.
fn is_better_stacked(view: &View, whole: Rect) -> bool {
    let [panel] = &view.panels[..] else { return false };
    let Space::Plane(y) = &panel.space else { return panel.space == Space::Graph };
    let aspect = ((panel.x.range[1] - panel.x.range[0]) / (y.range[1] - y.range[0])) as f32;
    let width = |share: Vec2| ((whole.size() * share - FRAME) * vec2(1.0, aspect)).min_elem();
    width(vec2(1.0, 0.5)) > 1.2 * width(vec2(0.5, 1.0))
}
