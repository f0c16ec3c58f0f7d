//! A page as both PDF and SVG can hold it. Lengths are in points, from the top left corner.

use std::ops::Range;
use std::sync::Arc;

use egui::{Color32, FontData, Pos2, Rect, Stroke, Vec2};

pub struct Drawing {
    pub title: String,
    pub points: Vec2,
    /// The size that it would have as a PNG.
    pub pixels: [u32; 2],
    /// From the back to the front.
    pub items: Vec<Item>,
}

pub struct Item {
    pub clip: Rect,
    pub element: Element,
}

pub enum Element {
    Path(Path),
    Gradient(Gradient),
    Text(Text),
    Image(Image),
}

pub struct Path {
    pub segments: Vec<Segment>,
    /// By the non-zero rule.
    pub fill: Color32,
    pub stroke: Stroke,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Segment {
    Move(Pos2),
    Line(Pos2),
    Cubic([Pos2; 3]),
    Close,
}

/// A rectangle whose colour changes along one axis.
pub struct Gradient {
    pub rect: Rect,
    pub ends: [Pos2; 2],
    /// Shares of the way from one end to the other, ascending.
    pub stops: Vec<(f32, Color32)>,
}

/// Text on one line, in one font and colour.
pub struct Text {
    /// The start of its baseline.
    pub origin: Pos2,
    /// Clockwise about the origin, in radians.
    pub angle: f32,
    pub font: Arc<Font>,
    pub size: f32,
    pub color: Color32,
    pub text: String,
    pub glyphs: Vec<Glyph>,
}

pub struct Font {
    pub name: String,
    pub data: Arc<FontData>,
    pub units_per_em: f32,
}

/// Lengths are in ems.
pub struct Glyph {
    pub id: u32,
    /// The bytes of the text that it stands for.
    pub source: Range<usize>,
    pub advance: f32,
    /// From the pen, with y upward as in fonts.
    pub offset: Vec2,
}

pub struct Image {
    pub rect: Rect,
    pub size: [u32; 2],
    /// Not premultiplied, row by row from the top.
    pub rgba: Vec<u8>,
}

/// Joins sharper than this are bevelled, so that a noisy curve grows no spikes.
pub const MITER_LIMIT: f32 = 1.5;

impl Drawing {
    /// Lines of one style that follow each other, such as dashes, become one path.
    pub fn push(&mut self, item: Item) {
        if let Some(Item { clip, element: Element::Path(last) }) = self.items.last_mut()
            && let Element::Path(next) = &item.element
            && *clip == item.clip
            && last.stroke == next.stroke
            && [last.fill, next.fill] == [Color32::TRANSPARENT; 2]
        {
            return last.segments.extend(&next.segments);
        }
        self.items.push(item);
    }
}

impl Segment {
    pub fn map(self, place: impl Fn(Pos2) -> Pos2) -> Self {
        match self {
            Self::Move(point) => Self::Move(place(point)),
            Self::Line(point) => Self::Line(place(point)),
            Self::Cubic(points) => Self::Cubic(points.map(place)),
            Self::Close => Self::Close,
        }
    }
}

/// Straight lines through the points, broken at any that is not finite.
pub fn polyline(points: &[Pos2], is_closed: bool) -> Vec<Segment> {
    let mut segments = Vec::new();
    for run in points.split(|point| !point.is_finite()).filter(|run| run.len() > 1) {
        segments.push(Segment::Move(run[0]));
        segments.extend(run[1..].iter().copied().map(Segment::Line));
        segments.extend(is_closed.then_some(Segment::Close));
    }
    segments
}
