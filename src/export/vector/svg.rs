//! A drawing as an SVG that needs no file or font beside it.
//!
//! Few programs load a font from inside an SVG. So the outline of each glyph in use is stored once and placed
//! wherever it appears, and the text lies over the glyphs unseen, to be selected, searched and read aloud.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use egui::{Color32, Pos2, Rect};
use itertools::Itertools;
use skrifa::MetadataProvider;
use skrifa::instance::Size;
use skrifa::outline::pen::SvgPen;

use super::drawing::{Drawing, Element, Font, Gradient, Image, MITER_LIMIT, Path, Segment, Text};

pub fn write(drawing: &Drawing, output: &mut impl Write) -> io::Result<()> {
    let [width, height] = drawing.pixels;
    writeln!(output, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    write!(output, r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#)?;
    write!(output, r#" width="{width}" height="{height}" viewBox="0 0 {}""#, Point(drawing.points.to_pos2()))?;
    writeln!(output, r#" stroke-miterlimit="{MITER_LIMIT}">"#)?;
    writeln!(output, "<title>{}</title>", escaped(&drawing.title))?;
    let mut writer = Writer { output, glyphs: BTreeMap::new(), gradients: 0 };
    for (number, items) in drawing.items.chunk_by(|a, b| a.clip == b.clip).enumerate() {
        writeln!(writer.output, r#"<clipPath id="clip{number}"><rect {}/></clipPath>"#, Place(items[0].clip))?;
        writeln!(writer.output, r#"<g clip-path="url(#clip{number})">"#)?;
        for item in items {
            match &item.element {
                Element::Path(path) => writer.path(path),
                Element::Gradient(gradient) => writer.gradient(gradient),
                Element::Text(text) => writer.text(text),
                Element::Image(image) => writer.image(image),
            }?;
        }
        writeln!(writer.output, "</g>")?;
    }
    writeln!(writer.output, "</svg>")
}

/// XML has no way to write most control characters, even escaped.
fn escaped(text: &str) -> String {
    let is_forbidden = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    quick_xml::escape::escape(text.replace(is_forbidden, " ")).into_owned()
}

struct Writer<'a, W> {
    output: &'a mut W,
    /// The number of each outline stored so far, by its font and glyph.
    glyphs: BTreeMap<(String, u32), usize>,
    gradients: usize,
}

impl<W: Write> Writer<'_, W> {
    fn path(&mut self, Path { segments, fill, stroke }: &Path) -> io::Result<()> {
        write!(self.output, r#"<path d="{}""#, segments.iter().format(""))?;
        match *fill {
            Color32::TRANSPARENT => write!(self.output, r#" fill="none""#),
            color => write!(self.output, " {}", Paint("fill", "fill-opacity", color)),
        }?;
        if !stroke.is_empty() {
            let paint = Paint("stroke", "stroke-opacity", stroke.color);
            write!(self.output, r#" {paint} stroke-width="{}""#, short(stroke.width))?;
        }
        writeln!(self.output, "/>")
    }

    fn gradient(&mut self, Gradient { rect, ends: [from, to], stops }: &Gradient) -> io::Result<()> {
        self.gradients += 1;
        let id = format!("gradient{}", self.gradients);
        let [x1, y1, x2, y2] = [from.x, from.y, to.x, to.y].map(short);
        let ends = format!(r#"x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}""#);
        write!(self.output, r#"<linearGradient id="{id}" gradientUnits="userSpaceOnUse" {ends}>"#)?;
        for &(offset, color) in stops {
            write!(self.output, r#"<stop offset="{offset:.4}" {}/>"#, Paint("stop-color", "stop-opacity", color))?;
        }
        writeln!(self.output, r#"</linearGradient><rect {} fill="url(#{id})"/>"#, Place(*rect))
    }

    fn text(&mut self, text: &Text) -> io::Result<()> {
        let outlines = text.glyphs.iter().map(|glyph| self.store(&text.font, glyph.id));
        let outlines = outlines.collect::<io::Result<Vec<_>>>()?;
        let placing = format!("translate({}) rotate({})", Point(text.origin), short(text.angle.to_degrees()));
        let em = text.font.units_per_em;
        let scale = text.size / em;
        write!(self.output, r#"<g transform="{placing}">"#)?;
        write!(
            self.output,
            r#"<g transform="scale({scale} -{scale})" {}>"#,
            Paint("fill", "fill-opacity", text.color)
        )?;
        let mut pen = 0.0;
        for (glyph, number) in text.glyphs.iter().zip(outlines) {
            let [x, y] = [pen + glyph.offset.x, glyph.offset.y].map(|ems| short(ems * em));
            write!(self.output, r##"<use xlink:href="#glyph{number}" x="{x}" y="{y}"/>"##)?;
            pen += glyph.advance;
        }
        let [size, length] = [text.size, pen.max(0.0) * text.size].map(short);
        write!(self.output, r#"</g><text font-family="Inter, sans-serif" font-size="{size}" textLength="{length}""#)?;
        writeln!(self.output, r#" fill-opacity="0" xml:space="preserve">{}</text></g>"#, escaped(&text.text))
    }

    /// The number of a glyph's outline, which is written the first time that it is asked for.
    fn store(&mut self, font: &Font, glyph: u32) -> io::Result<usize> {
        let next = self.glyphs.len();
        let number = *self.glyphs.entry((font.name.clone(), glyph)).or_insert(next);
        if number == next {
            let damaged = |cause: &dyn Display| io::Error::other(format!("the font {}: {cause}", font.name));
            let tables = skrifa::FontRef::from_index(font.data.bytes(), font.data.index);
            let mut pen = SvgPen::with_precision(1);
            if let Some(outline) = tables.map_err(|error| damaged(&error))?.outline_glyphs().get(glyph.into()) {
                outline.draw(Size::unscaled(), &mut pen).map_err(|error| damaged(&error))?;
            }
            writeln!(self.output, r#"<defs><path id="glyph{number}" d="{pen}"/></defs>"#)?;
        }
        Ok(number)
    }

    fn image(&mut self, Image { rect, size: [width, height], rgba }: &Image) -> io::Result<()> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, *width, *height);
        encoder.set_color(png::ColorType::Rgba);
        let mut png = encoder.write_header()?;
        png.write_image_data(rgba)?;
        png.finish()?;
        write!(self.output, r#"<image {} preserveAspectRatio="none""#, Place(*rect))?;
        writeln!(self.output, r#" xlink:href="data:image/png;base64,{}"/>"#, BASE64_STANDARD.encode(bytes))
    }
}

/// To a thousandth of a point, so that it prints in few digits.
fn short(length: f32) -> f64 {
    (f64::from(length) * 1000.0).round() / 1000.0
}

struct Point(Pos2);

impl Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", short(self.0.x), short(self.0.y))
    }
}

/// A rectangle's attributes.
struct Place(Rect);

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, width, height] = [self.0.left(), self.0.top(), self.0.width(), self.0.height()].map(short);
        write!(f, r#"x="{x}" y="{y}" width="{width}" height="{height}""#)
    }
}

/// The attributes that take a colour and its opacity, and the colour.
struct Paint(&'static str, &'static str, Color32);

impl Display for Paint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(color_name, opacity_name, color) = self;
        let [red, green, blue, alpha] = color.to_srgba_unmultiplied();
        write!(f, r##"{color_name}="#{red:02x}{green:02x}{blue:02x}""##)?;
        if alpha < u8::MAX {
            write!(f, r#" {opacity_name}="{}""#, short(f32::from(alpha) / 255.0))?;
        }
        Ok(())
    }
}

impl Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Move(to) => write!(f, "M{}", Point(to)),
            Self::Line(to) => write!(f, "L{}", Point(to)),
            Self::Cubic([a, b, to]) => write!(f, "C{} {} {}", Point(a), Point(b), Point(to)),
            Self::Close => f.write_str("Z"),
        }
    }
}
