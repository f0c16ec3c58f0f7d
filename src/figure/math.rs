//! TeX, laid out by RaTeX, as glyphs of the KaTeX fonts and filled outlines. Lengths are in em, from the baseline.

use std::sync::Arc;

use earcut::Earcut;
use egui::cache::{ComputerMut, FrameCache};
use egui::{Color32, Context, Vec2, vec2};
use kurbo::{BezPath, PathEl, Shape};
use ratex_font::FontId;
use ratex_layout::LayoutOptions;
use ratex_parser::parse_node::AtomFamily;
use ratex_parser::{Mode, ParseNode};
use ratex_types::color::Color;
use ratex_types::display_item::{DisplayItem, DisplayList};
use ratex_types::math_style::MathStyle;
use ratex_types::path_command::PathCommand;

const MOST_CHARACTERS: usize = 4000;
const MOST_ITEMS: usize = 4000;
/// In em: the width of a part between two breaks, its height, and a glyph's size.
const LARGEST: [f64; 3] = [400.0, 40.0, 4.0];
/// How closely straight pieces follow a curve.
const FLATNESS: f64 = 0.004;

/// How good a place is for a line to end, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Break {
    Line,
    Space,
    Relation,
    Operator,
    Never,
}

/// A part of a formula that stays on one line.
pub struct Piece {
    /// Each with its own colour, if the TeX gives one.
    pub inks: Vec<(Ink, Option<Color32>)>,
    pub width: f32,
    pub ascent: f32,
    pub descent: f32,
    /// The space after it, unless the line ends there.
    pub gap: f32,
    pub end: Break,
}

pub enum Ink {
    Glyph { at: Vec2, size: f32, face: &'static str, letter: char },
    Outline { corners: Vec<Vec2>, triangles: Vec<u32> },
}

/// The pieces, or else the cause of there being none.
pub type Typeset = Result<Vec<Arc<Piece>>, String>;

/// A formula is laid out once, and kept while frames go on showing it.
pub fn typeset(context: &Context, tex: &str, is_display: bool) -> Typeset {
    context.memory_mut(|memory| memory.caches.cache::<FrameCache<Typeset, Typesetter>>().get((tex, is_display)).clone())
}

#[derive(Default)]
struct Typesetter;

impl ComputerMut<(&str, bool), Typeset> for Typesetter {
    fn compute(&mut self, (tex, is_display): (&str, bool)) -> Typeset {
        if tex.len() > MOST_CHARACTERS {
            return Err(format!("longer than {MOST_CHARACTERS} characters"));
        }
        // The fonts have no micro sign.
        let nodes =
            ratex_parser::parse(&tex.replace('µ', r"\TextOrMath{$\mu$}{\mu}")).map_err(|error| error.message)?;
        let style = if is_display { MathStyle::Display } else { MathStyle::Text };
        let mut room = MOST_ITEMS;
        let pieces = parts(&nodes).enumerate().map(|(index, (run, end, gap))| {
            // An empty term stands for the one before, so that a leading sign is spaced as an operator.
            let before = ParseNode::OrdGroup { mode: Mode::Math, body: Vec::new(), semisimple: None, loc: None };
            let nodes: Vec<_> = (index > 0).then_some(before).into_iter().chain(run.iter().cloned()).collect();
            let laid = ratex_layout::layout(&nodes, &LayoutOptions { style, ..Default::default() });
            let list = ratex_layout::to_display_list(&laid);
            room = room.checked_sub(list.items.len()).filter(|_| is_modest(&list)).ok_or("too large to show")?;
            Ok(Arc::new(piece(&list, end, gap)))
        });
        pieces.collect()
    }
}

fn is_modest(list: &DisplayList) -> bool {
    let is_huge = |item: &DisplayItem| matches!(item, DisplayItem::GlyphPath { scale, .. } if *scale > LARGEST[2]);
    list.width.abs() <= LARGEST[0] && list.total_height() <= LARGEST[1] && !list.items.iter().any(is_huge)
}

/// The runs between the places where TeX would break, each with its break and the gap that follows it.
/// A relation or an operator starts the next run, as it starts the next line on a blackboard.
fn parts(nodes: &[ParseNode]) -> impl Iterator<Item = (&[ParseNode], Break, f32)> {
    let family = |node: &ParseNode| if let ParseNode::Atom { family, .. } = node { Some(*family) } else { None };
    let mut start = 0;
    (1..=nodes.len()).filter_map(move |at| {
        let follows_a_term = matches!(family(&nodes[at - 1]), None | Some(AtomFamily::Close));
        let (end, gap, next) = match nodes.get(at) {
            _ if at <= start => return None,
            None => (Break::Never, 0.0, at),
            Some(ParseNode::Kern { dimension, .. }) if dimension.unit == "em" && dimension.number >= 1.0 => {
                (Break::Space, dimension.number.min(LARGEST[0]) as f32, at + 1)
            }
            Some(node) if follows_a_term && family(node) == Some(AtomFamily::Rel) => (Break::Relation, 0.0, at),
            Some(node) if follows_a_term && family(node) == Some(AtomFamily::Bin) => (Break::Operator, 0.0, at),
            Some(_) => return None,
        };
        let run = &nodes[start..at];
        start = next;
        Some((run, end, gap))
    })
}

fn piece(list: &DisplayList, end: Break, gap: f32) -> Piece {
    let mut inks = Vec::new();
    for item in &list.items {
        let (color, path) = match *item {
            DisplayItem::GlyphPath { x, y, scale, ref font, char_code, color } => {
                let font = FontId::parse(font).unwrap_or(FontId::MainRegular);
                let letter = ratex_font::katex_ttf_glyph_char(font, char_code);
                let at = vec2(x as f32, (y - list.height) as f32);
                inks.push((Ink::Glyph { at, size: scale as f32, face: font.as_str(), letter }, own_color(color)));
                continue;
            }
            DisplayItem::Line { x, y, width, thickness, color, .. } => {
                (color, kurbo::Rect::new(x, y - 0.5 * thickness, x + width, y + 0.5 * thickness).to_path(FLATNESS))
            }
            DisplayItem::Rect { x, y, width, height, color } => {
                (color, kurbo::Rect::new(x, y, x + width, y + height).to_path(FLATNESS))
            }
            DisplayItem::Path { x, y, ref commands, fill, color } => {
                (color, kurbo::Affine::translate((x, y)) * filled(commands, fill))
            }
        };
        inks.extend(outlines(&path, list.height).into_iter().map(|outline| (outline, own_color(color))));
    }
    Piece { inks, width: list.width as f32, ascent: list.height as f32, descent: list.depth as f32, gap, end }
}

fn own_color(color: Color) -> Option<Color32> {
    let [r, g, b] = [color.r, color.g, color.b].map(|channel| (255.0 * channel) as u8);
    (color != Color::BLACK).then_some(Color32::from_rgb(r, g, b))
}

fn filled(commands: &[PathCommand], is_filled: bool) -> BezPath {
    let elements = commands.iter().map(|command| match *command {
        PathCommand::MoveTo { x, y } => PathEl::MoveTo((x, y).into()),
        PathCommand::LineTo { x, y } => PathEl::LineTo((x, y).into()),
        PathCommand::QuadTo { x1, y1, x, y } => PathEl::QuadTo((x1, y1).into(), (x, y).into()),
        PathCommand::CubicTo { x1, y1, x2, y2, x, y } => {
            PathEl::CurveTo((x1, y1).into(), (x2, y2).into(), (x, y).into())
        }
        PathCommand::Close => PathEl::ClosePath,
    });
    match is_filled {
        true => elements.collect(),
        false => kurbo::stroke(elements, &kurbo::Stroke::new(0.04), &Default::default(), FLATNESS),
    }
}

/// Each subpath is filled on its own, since the parts of an arrow wind in opposite senses.
fn outlines(path: &BezPath, baseline: f64) -> Vec<Ink> {
    let mut rings: Vec<Vec<Vec2>> = Vec::new();
    kurbo::flatten(path, FLATNESS, |element| {
        if matches!(element, PathEl::MoveTo(_)) {
            rings.push(Vec::new());
        }
        if let Some((ring, point)) = rings.last_mut().zip(element.end_point()) {
            ring.push(vec2(point.x as f32, (point.y - baseline) as f32));
        }
    });
    let triangulated = rings.into_iter().map(|mut corners| {
        corners.dedup();
        let mut triangles = Vec::new();
        Earcut::new().earcut(corners.iter().map(|corner| [corner.x, corner.y]), &[], &mut triangles);
        Ink::Outline { corners, triangles }
    });
    triangulated.collect()
}
