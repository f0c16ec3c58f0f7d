//! The scene's labels, arrows and dimension lines, drawn over a panel.

use egui::{Align2, Context, Painter, Pos2, Rect, Vec2, lerp, pos2, vec2};

use super::axes::LABEL_FONT;
use super::ink::Ink;
use super::typeset::Block;
use super::{Placement, Theme};
use crate::scene::annotation::{Form, SECTION};
use crate::simulation::{Annotation, Simulation};
use crate::text::number;

/// Round a text, on its plate; and between the plate and a line or the panel's edge.
const PADDING: Vec2 = vec2(7.0, 3.0);
const CLEARANCE: f32 = 5.0;
/// Half the bar across each end of a dimension line.
const BAR: f32 = 7.0;

/// A text on a plate, which makes it legible over any picture.
pub struct Caption {
    block: Block,
    pub rect: Rect,
}

impl Caption {
    /// It stands off `anchor` in the direction `away`, or is centred there if that is zero. It stays within `bounds`.
    pub fn new(context: &Context, text: &str, anchor: Pos2, away: Vec2, bounds: Rect, theme: &Theme) -> Self {
        let bounds = bounds.shrink(CLEARANCE);
        let block =
            Block::new(context, text, LABEL_FONT, theme.text, (bounds.width() - 2.0 * PADDING.x).clamp(40.0, 320.0));
        let size = block.size + 2.0 * PADDING;
        let to_edge = (0.5 * size / away.abs().max(Vec2::splat(1e-6))).min_elem();
        let rect = Rect::from_center_size(anchor + away * (to_edge + CLEARANCE), size);
        let rect = rect.translate((bounds.max - rect.max).min(Vec2::ZERO));
        Self { block, rect: rect.translate((bounds.min - rect.min).max(Vec2::ZERO)) }
    }

    pub fn paint(&self, painter: &Painter, theme: &Theme) {
        painter.rect_filled(self.rect, 5.0, theme.backdrop.gamma_multiply(0.85));
        self.block.paint(painter, self.rect.center(), Align2::CENTER_CENTER);
    }
}

/// An annotation in its place on the screen.
pub struct Placed {
    /// Among the scene's annotations.
    pub index: usize,
    form: Form,
    ends: [Pos2; 2],
    pub caption: Option<Caption>,
}

/// Those that belong on a panel.
pub fn place(context: &Context, simulation: &Simulation, placement: &Placement, theme: &Theme) -> Vec<Placed> {
    let setup = simulation.setup();
    let grid = &setup.plan.grid;
    let rect = placement.rect;
    let tables = setup.settings.list(&SECTION).iter().enumerate();
    let own = tables.filter(|(_, table)| Annotation::is_on(table, simulation.view(), placement.index, grid));
    let placed = own.filter_map(|(index, table)| {
        let annotation = Annotation::read(table, &setup.settings, simulation.time()).ok()?;
        let ends = [0, 1].map(|end| {
            let position = placement.screen(annotation.ends[end]);
            let up = |heights: [f64; 2]| pos2(position.x, lerp(rect.bottom()..=rect.top(), heights[end] as f32));
            annotation.heights.map_or(position, up)
        });
        // What zooming has left out of sight is not named at the edge, where it would name something else.
        let is_zoomed = placement.shown.min_element() < 1.0;
        let is_in_sight = !is_zoomed || rect.expand(CLEARANCE).intersects(Rect::from_two_pos(ends[0], ends[1]));
        if !(ends[0].is_finite() && ends[1].is_finite() && is_in_sight) {
            return None;
        }
        let text = wording(&annotation, simulation, placement.index);
        let (anchor, away) = caption_place(annotation.form, ends, rect);
        let caption = (!text.is_empty()).then(|| Caption::new(context, &text, anchor, away, rect, theme));
        Some(Placed { index, form: annotation.form, ends, caption })
    });
    placed.collect()
}

fn wording(annotation: &Annotation<'_>, simulation: &Simulation, panel: usize) -> String {
    if annotation.form != Form::Dimension {
        return annotation.text.to_owned();
    }
    let plan = &simulation.setup().plan;
    let length = annotation.ends[0].distance(annotation.ends[1]);
    let stated = if simulation.view().panels[panel].shows_box(&plan.grid) {
        plan.units.of("length").typeset(length, 3)
    } else {
        number(length, 3)
    };
    let equals = if annotation.text.is_empty() { "" } else { " = " };
    format!("{}{equals}{stated}", annotation.text)
}

/// The point that a text belongs to, and the direction in which it stands off that.
fn caption_place(form: Form, [from, to]: [Pos2; 2], panel: Rect) -> (Pos2, Vec2) {
    let along = (to - from).normalized();
    match form {
        Form::Label => (from, Vec2::ZERO),
        Form::Arrow => (from, -along),
        Form::Dimension => {
            // On the left of the way from one end to the other, unless the panel ends there.
            let middle = panel.clamp(from).lerp(panel.clamp(to), 0.5);
            let left = if along == Vec2::ZERO { Vec2::UP } else { vec2(along.y, -along.x) };
            (middle, if panel.contains(middle + vec2(70.0, 32.0) * left) { left } else { -left })
        }
    }
}

pub fn draw(painter: &Painter, placed: &[Placed], theme: &Theme) {
    let ink = Ink { painter, color: theme.text, casing: theme.backdrop.gamma_multiply(0.75), width: 2.0 };
    for &Placed { form, ends: [from, to], .. } in placed {
        match form {
            Form::Label => {}
            Form::Arrow => ink.arrow([from, to], false),
            Form::Dimension => {
                let across = BAR * (to - from).normalized().rot90();
                [from, to].into_iter().for_each(|end| ink.line(&[end - across, end + across]));
                ink.arrow([from, to], true);
            }
        }
    }
    placed.iter().flat_map(|each| &each.caption).for_each(|caption| caption.paint(painter, theme));
}
