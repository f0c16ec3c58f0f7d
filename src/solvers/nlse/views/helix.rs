//! ψ on a line as a curve in space, with its real and imaginary parts as shadows on the walls.

use crate::ops::{Field, FieldKind};
use crate::solvers::nlse::model::Model;
use crate::solvers::nlse::source::Source;
use crate::solvers::nlse::step::equation;
use crate::solvers::{Axis, Layer, Panel, Scale, Space, Style, View};

/// The peak of |ψ| is drawn as this share of the line's length, and the walls stand so many times as far out.
pub const RADIUS: f64 = 0.11;
const ROOM: f64 = 1.5;

pub fn view(model: &Model) -> View {
    let layer = |label: &str, parts: &str, color: usize| {
        let shader = equation::shader("nlse/helix").constant("HELIX_RADIUS", RADIUS).constant("HELIX_ROOM", ROOM);
        let field = Field::new("helix", label, FieldKind::Points, model.lattice.clone(), shader);
        let field = field.with_value(&format!("helix_at(node, {parts})")).with_source(Source::NormSums(0));
        Layer { field, style: Style::Lines(Some(color)) }
    };
    let layers = vec![
        layer("Real part", "vec2f(1, 0), vec2f(0, -1), 0.6", 0),
        layer("Imaginary part", "vec2f(0, 1), vec2f(1, 0), 0.6", 1),
        layer("ψ over its peak", "vec2f(1), vec2f(), 1.0", 4),
    ];
    let reach = ROOM * RADIUS * model.grid.size.x;
    let parts = ["Re ψ", "Im ψ"].map(|label| Axis::new(label, [-reach, reach]).measuring("helix"));
    View::new(
        "helix",
        "Helix",
        [Panel::new(Axis::of(&model.grid, 0), Space::Solid(parts), layers, Scale::fixed("", [0.0, 1.0]))],
    )
}
