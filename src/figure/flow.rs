//! Texts and samples of colour, set in rows that wrap: legends, colour bars and read-outs.

use egui::{Align2, Color32, Mesh, Pos2, Rect, Shape, Stroke, Ui, Vec2, lerp, pos2, vec2};

use super::typeset::Block;

const BETWEEN_PARTS: f32 = 4.0;
const BETWEEN_ITEMS: Vec2 = vec2(14.0, 1.0);
const PEN_LENGTH: f32 = 16.0;
const RAMP: Vec2 = vec2(96.0, 10.0);

#[derive(Clone)]
pub enum Part {
    Text(Block),
    /// A text in a cell of at least this width, so that a changing number moves nothing else.
    Cell(Block, f32, Align2),
    Space(Vec2),
    Dot(Color32),
    /// A sample of a line, and whether it is dashed.
    Pen(Stroke, bool),
    /// Colours from left to right, and that of their frame.
    Ramp(Vec<Color32>, Color32),
}

/// What stays on one row.
#[derive(Clone)]
struct Item {
    parts: Vec<Part>,
    size: Vec2,
    starts_row: bool,
}

#[derive(Clone, Default)]
pub struct Flow(Vec<Item>);

impl Flow {
    /// Adds parts that stay together, on the last row if they fit there.
    pub fn push(&mut self, parts: impl Into<Vec<Part>>) {
        let parts = parts.into();
        let width = parts.iter().map(|part| part.size().x + BETWEEN_PARTS).sum::<f32>() - BETWEEN_PARTS;
        let height = parts.iter().map(|part| part.size().y).fold(0.0, f32::max);
        self.0.push(Item { parts, size: vec2(width, height), starts_row: false });
    }

    pub fn push_row(&mut self, parts: impl Into<Vec<Part>>) {
        self.push(parts);
        self.0.last_mut().into_iter().for_each(|item| item.starts_row = true);
    }

    /// As one item if that is no wider than `width`, and else as two.
    pub fn push_together(&mut self, first: impl Into<Vec<Part>>, second: impl Into<Vec<Part>>, width: f32) {
        let [first, second] = [first.into(), second.into()];
        if first.iter().chain(&second).map(|part| part.size().x + BETWEEN_PARTS).sum::<f32>() <= width {
            return self.push([first, second].concat());
        }
        self.push(first);
        self.push(second);
    }

    pub fn on_new_row(&mut self) -> &Self {
        self.0.first_mut().into_iter().for_each(|item| item.starts_row = true);
        self
    }

    pub fn append(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    /// Each row's items, and its size.
    fn rows(&self, width: f32) -> impl Iterator<Item = (&[Item], Vec2)> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let mut size = rest.first()?.size;
            let fits = |item: &&Item| {
                let wider = size.x + BETWEEN_ITEMS.x + item.size.x;
                let fits = !item.starts_row && wider <= width;
                size = if fits { vec2(wider, size.y.max(item.size.y)) } else { size };
                fits
            };
            let count = 1 + rest[1..].iter().take_while(fits).count();
            Some((rest.split_off(..count)?, size))
        })
    }

    pub fn size(&self, width: f32) -> Vec2 {
        let stack = |above: Vec2, row: Vec2| vec2(above.x.max(row.x), above.y + BETWEEN_ITEMS.y + row.y);
        self.rows(width).map(|(_, size)| size).reduce(stack).unwrap_or_default()
    }

    pub fn show(&self, ui: &Ui, corner: Pos2, width: f32) {
        let mut top = corner.y;
        for (items, size) in self.rows(width) {
            let mut left = corner.x;
            for item in items {
                for part in &item.parts {
                    let centre = pos2(left + 0.5 * part.size().x, top + 0.5 * size.y);
                    part.show(ui, Rect::from_center_size(centre, part.size()));
                    left += part.size().x + BETWEEN_PARTS;
                }
                left += BETWEEN_ITEMS.x - BETWEEN_PARTS;
            }
            top += size.y + BETWEEN_ITEMS.y;
        }
    }
}

impl Part {
    fn size(&self) -> Vec2 {
        match self {
            Part::Text(block) => block.size,
            Part::Cell(block, width, _) => block.size.max(vec2(*width, 0.0)),
            Part::Space(size) => *size,
            Part::Dot(_) => Vec2::splat(9.0),
            Part::Pen(stroke, _) => vec2(PEN_LENGTH, stroke.width),
            Part::Ramp(..) => RAMP,
        }
    }

    fn show(&self, ui: &Ui, rect: Rect) {
        let painter = ui.painter();
        match self {
            Part::Text(block) => _ = block.show(ui, rect.min, Align2::LEFT_TOP),
            Part::Cell(block, _, anchor) => _ = block.show(ui, anchor.pos_in_rect(&rect), *anchor),
            Part::Space(_) => {}
            Part::Dot(color) => {
                // The rim shows a dot that is the colour of the page.
                painter.circle(rect.center(), 0.5 * rect.width(), *color, (0.6, Color32::GRAY));
            }
            &Part::Pen(stroke, is_dashed) => {
                let dash = if is_dashed { 6.5 } else { PEN_LENGTH };
                painter.extend(Shape::dashed_line(&[rect.left_center(), rect.right_center()], stroke, dash, 3.0));
            }
            Part::Ramp(colors, frame) => {
                let mut mesh = Mesh::default();
                for (band, color) in colors.iter().enumerate() {
                    let x = lerp(rect.x_range(), band as f32 / (colors.len() - 1) as f32);
                    mesh.colored_vertex(pos2(x, rect.top()), *color);
                    mesh.colored_vertex(pos2(x, rect.bottom()), *color);
                }
                (0..2 * colors.len() as u32 - 2).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
                painter.add(mesh);
                painter.rect_stroke(rect, 0.0, Stroke::new(1.0, *frame), egui::StrokeKind::Outside);
            }
        }
    }
}
