//! Text with `$TeX$` in it, broken into lines and drawn with egui's own shapes.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;
use std::sync::Arc;

use egui::emath::Rot2;
use egui::epaint::TextShape;
use egui::{Align2, Color32, Context, FontId, Galley, Mesh, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui};
use egui::{Vec2, WidgetInfo, pos2, vec2};

use super::math::{self, Break, Ink, Piece};
use super::theme::math_font;
use crate::text::{Segment, plain, segments};

/// TeX's letters are smaller than the text's at the same size.
const MATH_SCALE: f32 = 1.15;
/// Between lines, as a share of the type's size.
const LEADING: f32 = 0.12;

/// Laid-out text. It is good for one frame, like the galleys in it.
#[derive(Clone, Default)]
pub struct Block {
    pub size: Vec2,
    source: String,
    /// From the top left corner.
    shapes: Vec<Shape>,
    /// Whether a formula that could not be broken was made smaller to fit.
    pub is_shrunk: bool,
}

/// What is wrong with each formula in these texts that cannot be typeset.
pub fn faults_in<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<String> {
    let context = Context::default();
    let fault = |segment| match segment {
        Segment::Math(tex, is_display) => {
            math::typeset(&context, tex, is_display).err().map(|cause| format!("${tex}$ cannot be typeset: {cause}"))
        }
        Segment::Prose(_) => None,
    };
    texts.flat_map(|text| segments(text)).filter_map(fault).collect()
}

/// A wrapping label.
pub fn label(ui: &mut Ui, text: &str, font: FontId, color: Color32) -> Response {
    let block = Block::new(ui.ctx(), text, font, color, ui.available_width());
    let (rect, response) = ui.allocate_exact_size(block.size, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Label, true, plain(text)));
    block.paint(ui.painter(), rect.min, Align2::LEFT_TOP);
    response
}

impl Block {
    /// `width` may be infinite. Bad TeX shows as its source, in the colour of errors, with the cause.
    pub fn new(context: &Context, text: &str, font: FontId, color: Color32, width: f32) -> Self {
        if !text.contains('$') {
            let galley = context.fonts_mut(|fonts| fonts.layout(text.to_owned(), font, color, width));
            return Self {
                size: galley.size(),
                shapes: vec![Shape::galley(Pos2::ZERO, galley, color)],
                source: text.to_owned(),
                is_shrunk: false,
            };
        }
        let mut setter = Setter { context, font, color, width, words: Vec::new() };
        segments(text).into_iter().for_each(|segment| setter.add(segment));
        Self { source: text.to_owned(), ..setter.finish() }
    }

    /// One line, however long.
    pub fn line(context: &Context, text: &str, font: FontId, color: Color32) -> Self {
        Self::new(context, text, font, color, f32::INFINITY)
    }

    /// Puts its `anchor` at `position`, and returns what it covers.
    pub fn paint(&self, painter: &Painter, position: Pos2, anchor: Align2) -> Rect {
        let rect = anchor.anchor_size(position, self.size);
        painter.extend(self.shapes.iter().cloned().map(|mut shape| {
            shape.translate(rect.min.to_vec2());
            shape
        }));
        rect
    }

    /// Paints it, and tells screen readers of it.
    pub fn show(&self, ui: &Ui, position: Pos2, anchor: Align2) -> Rect {
        let rect = self.paint(ui.painter(), position, anchor);
        let id = ui.scope_id().with((rect.min.x.to_bits(), rect.min.y.to_bits(), &self.source));
        let response = ui.interact(rect, id, Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Label, true, plain(&self.source)));
        rect
    }

    /// With equal room above and below.
    pub fn pad_to_height(&mut self, height: f32) {
        let more = (height - self.size.y).max(0.0);
        self.shapes.iter_mut().for_each(|shape| shape.translate(vec2(0.0, 0.5 * more)));
        self.size.y += more;
    }

    /// Reading upward, as beside an upright axis.
    pub fn paint_upright(&self, painter: &Painter, centre: Pos2) {
        let place = |point: Pos2| centre + Rot2::from_angle(-FRAC_PI_2) * (point.to_vec2() - 0.5 * self.size);
        for mut shape in self.shapes.iter().cloned() {
            match &mut shape {
                Shape::Text(text) => {
                    text.pos = place(text.pos);
                    text.angle = -FRAC_PI_2;
                }
                Shape::Mesh(mesh) => Arc::make_mut(mesh).vertices.iter_mut().for_each(|at| at.pos = place(at.pos)),
                Shape::Path(path) => path.points.iter_mut().for_each(|point| *point = place(*point)),
                _ => {}
            }
            painter.add(shape);
        }
    }
}

enum Content {
    Prose(Arc<Galley>),
    /// With its size in points.
    Math(Arc<Piece>, f32),
}

/// What stays on one line.
struct Word {
    content: Content,
    width: f32,
    /// The space after it, unless the line ends there.
    gap: f32,
    end: Break,
}

struct Setter<'a> {
    context: &'a Context,
    font: FontId,
    color: Color32,
    width: f32,
    words: Vec<Word>,
}

impl Setter<'_> {
    fn galley(&self, text: &str, font: FontId, color: Color32) -> Arc<Galley> {
        self.context.fonts_mut(|fonts| fonts.layout_no_wrap(text.to_owned(), font, color))
    }

    fn add(&mut self, segment: Segment<'_>) {
        let (tex, is_display) = match segment {
            Segment::Prose(prose) => return self.add_prose(prose, self.color),
            Segment::Math(tex, is_display) => (tex, is_display),
        };
        match math::typeset(self.context, tex, is_display) {
            Ok(pieces) => self.words.extend(pieces.into_iter().map(|piece| {
                let em = (MATH_SCALE * self.font.size).min(self.width.max(1.0) / piece.width.max(0.1));
                Word { width: em * piece.width, gap: em * piece.gap, end: piece.end, content: Content::Math(piece, em) }
            })),
            Err(cause) => {
                let marked = self.context.global_style().visuals.error_fg_color;
                self.add_prose(&format!("${tex}$ ({cause})"), marked);
            }
        }
    }

    fn add_prose(&mut self, prose: &str, color: Color32) {
        let space = self.context.fonts_mut(|fonts| fonts.glyph_width(&self.font, ' '));
        for word in prose.split_inclusive([' ', '\n']) {
            let (gap, end) = match word.chars().last() {
                Some(' ') => (space, Break::Space),
                Some('\n') => (0.0, Break::Line),
                _ => (0.0, Break::Never),
            };
            let text = word.trim_end_matches([' ', '\n', '\r']);
            let mut galleys = vec![self.galley(text, self.font.clone(), color)];
            if galleys[0].size().x > self.width {
                galleys =
                    text.split_inclusive(|_| true).map(|one| self.galley(one, self.font.clone(), color)).collect();
            }
            let last = galleys.len().saturating_sub(1);
            self.words.extend(galleys.into_iter().enumerate().map(|(index, galley)| {
                let (gap, end) = if index == last { (gap, end) } else { (0.0, Break::Operator) };
                Word { width: galley.size().x, content: Content::Prose(galley), gap, end }
            }));
        }
    }

    fn finish(self) -> Block {
        let mut block = Block::default();
        let mut runs = Vec::new();
        split(&self.words, Break::Space, self.width, &mut runs);
        let mut start = 0;
        let mut end = 0;
        for run in runs {
            let is_full = self.indent(start) + span(&self.words[start..end + run]) > self.width;
            if end > start && (is_full || self.words[end - 1].end == Break::Line) {
                self.set_line(start..end, &mut block);
                start = end;
            }
            end += run;
        }
        self.set_line(start..self.words.len(), &mut block);
        block
    }

    /// A line that goes on with a sum or a product is indented, so that the line above does not read as a result.
    fn indent(&self, first: usize) -> f32 {
        let goes_on = |last: &Word| last.end > Break::Relation && matches!(last.content, Content::Math(..));
        if self.words[..first].last().is_some_and(goes_on) { 1.3 * self.font.size } else { 0.0 }
    }

    fn set_line(&self, line: Range<usize>, block: &mut Block) {
        let words = &self.words[line.clone()];
        let indent = self.indent(line.start).min(self.width - span(words)).max(0.0);
        let strut = self.galley("x", self.font.clone(), self.color);
        let mut ascent = baseline(&strut);
        let mut descent = strut.size().y - ascent;
        for word in words {
            if let Content::Math(piece, em) = &word.content {
                ascent = ascent.max(em * piece.ascent);
                descent = descent.max(em * piece.descent);
                block.is_shrunk |= *em < self.font.size;
            }
        }
        let leading = if block.size.y > 0.0 { LEADING * self.font.size } else { 0.0 };
        let mut pen = pos2(indent, block.size.y + leading + ascent);
        for word in words {
            match &word.content {
                Content::Prose(galley) => block.shapes.push(on_baseline(galley.clone(), pen)),
                Content::Math(piece, em) => self.set_piece(piece, *em, pen, &mut block.shapes),
            }
            pen.x += word.width + word.gap;
        }
        block.size = vec2(block.size.x.max(indent + span(words)), pen.y + descent);
    }

    fn set_piece(&self, piece: &Piece, em: f32, pen: Pos2, shapes: &mut Vec<Shape>) {
        for (ink, color) in &piece.inks {
            let color = color.unwrap_or(self.color);
            match ink {
                &Ink::Glyph { at, size, face, letter } => {
                    // In quarter points, since each size takes its own room among the rasterised glyphs.
                    let font = math_font(face, (4.0 * em * size).round().max(4.0) / 4.0);
                    shapes.push(on_baseline(self.galley(letter.encode_utf8(&mut [0; 4]), font, color), pen + em * at));
                }
                Ink::Outline { corners, triangles } => {
                    let points: Vec<Pos2> = corners.iter().map(|corner| pen + em * *corner).collect();
                    let mut mesh = Mesh { indices: triangles.clone(), ..Mesh::default() };
                    points.iter().for_each(|point| mesh.colored_vertex(*point, color));
                    // A mesh has hard edges, and a thin one could fall between the pixels.
                    let hairline = Stroke::new(0.45 / self.context.pixels_per_point(), color);
                    shapes.extend([Shape::mesh(mesh), Shape::closed_line(points, hairline)]);
                }
            }
        }
    }
}

/// The width of words on one line.
fn span(words: &[Word]) -> f32 {
    words.iter().map(|word| word.width + word.gap).sum::<f32>() - words.last().map_or(0.0, |word| word.gap)
}

/// Counts the words in each run between breaks as good as `worst`. A run that is too wide takes worse ones.
fn split(words: &[Word], worst: Break, width: f32, runs: &mut Vec<usize>) {
    for run in words.split_inclusive(|word| word.end <= worst) {
        match worst {
            Break::Space if span(run) > width => split(run, Break::Relation, width, runs),
            Break::Relation if span(run) > width => split(run, Break::Operator, width, runs),
            Break::Operator if span(run) > width => split(run, Break::Never, width, runs),
            _ => runs.push(run.len()),
        }
    }
}

fn baseline(galley: &Galley) -> f32 {
    galley.rows.first().and_then(|row| Some(row.pos.y + row.glyphs.first()?.pos.y)).unwrap_or(0.0)
}

fn on_baseline(galley: Arc<Galley>, pen: Pos2) -> Shape {
    TextShape::new(pen - vec2(0.0, baseline(&galley)), galley, Color32::PLACEHOLDER).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::figure::theme;

    fn with_context(test: impl Fn(&Context)) {
        let context = Context::default();
        context.set_fonts(theme::fonts());
        context.run_ui(Default::default(), |ui| test(ui.ctx())).textures_delta.clear();
    }

    fn block(context: &Context, text: &str, width: f32) -> Block {
        Block::new(context, text, FontId::proportional(20.0), Color32::WHITE, width)
    }

    /// Each galley's text, size and place on its baseline.
    fn letters(block: &Block) -> Vec<(String, f32, Pos2)> {
        let texts =
            block.shapes.iter().filter_map(|shape| if let Shape::Text(text) = shape { Some(text) } else { None });
        let describe = |text: &TextShape| {
            let size = text.galley.job.sections[0].format.font_id.size;
            (text.galley.text().to_owned(), size, text.pos + vec2(0.0, baseline(&text.galley)))
        };
        texts.map(describe).collect()
    }

    #[test]
    fn a_subscript_is_smaller_and_lower() {
        with_context(|context| {
            let [word, base, index] = &letters(&block(context, "Field $H_z$", 500.0))[..] else { panic!() };
            assert_eq!([&word.0, &base.0, &index.0], ["Field", "H", "z"]);
            assert!((word.2.y - base.2.y).abs() < 0.01);
            assert!(index.1 < 0.8 * base.1 && index.2.y > base.2.y + 2.0 && index.2.x > base.2.x + 10.0);
        });
    }

    #[test]
    fn lines_keep_within_their_width() {
        let text =
            r"So $$a + b + \frac{c}{d} = \sqrt{e^2 + f^2},\quad \vec{g} = h$$ in Llanfairpwllgwyngyll, $\text{µm}$.";
        with_context(|context| {
            let whole = block(context, text, f32::INFINITY);
            for width in [20.0, 70.0, 130.0, 300.0] {
                let narrow = block(context, text, width);
                assert!(narrow.size.x <= width + 0.01 && narrow.size.y > whole.size.y, "{width}");
                assert_eq!(narrow.is_shrunk, width < 100.0);
            }
        });
    }

    #[test]
    fn bad_tex_shows_its_source_and_the_cause() {
        let deep = "{".repeat(1500);
        let cases = [
            (r"\lamda", "Undefined"),
            (r"\frac{1", "endofinput"),
            (r"\def\a{\a\a}\a", "expansions"),
            (r"\rule{1em}{9999em}", "large"),
            (&deep, ""),
        ];
        with_context(|context| {
            for (tex, cause) in cases {
                let shown = letters(&block(context, &format!("${tex}$"), f32::INFINITY));
                let said: String = shown[1..].iter().map(|word| &word.0[..]).collect();
                assert!(shown[0].0 == format!("${tex}$") && said.contains(cause) && said.len() > 8, "{tex}: {said}");
            }
        });
    }

    #[test]
    fn scrambled_tex_never_panics() {
        let tokens = r"\frac \sqrt \left( \right) { } [ ] ^ _ x 1 = + \quad \\ & \vec \overrightarrow \text µ 漢 \color{red} \begin{matrix} \end{matrix} \cancel \kern-9em \Huge \sum \not \middle| \boxed";
        let tokens: Vec<_> = tokens.split(' ').collect();
        with_context(|context| {
            let mut random = fastrand::Rng::with_seed(17);
            for _ in 0..3000 {
                let tex: Vec<_> = (0..random.usize(1..7)).map(|_| tokens[random.usize(..tokens.len())]).collect();
                assert!(block(context, &format!("${}$", tex.join(" ")), 200.0).size.is_finite(), "{tex:?}");
            }
        });
    }
}
