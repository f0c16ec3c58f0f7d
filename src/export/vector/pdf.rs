//! Drawings as the pages of a PDF, with the glyphs that they use embedded.

use std::collections::BTreeMap;

use egui::{Color32, Rect};
use itertools::Itertools;
use krilla::color::rgb;
use krilla::geom::{PathBuilder, Point, Size, Transform};
use krilla::metadata::Metadata;
use krilla::num::NormalizedF32;
use krilla::page::PageSettings;
use krilla::paint::{Fill, FillRule, LinearGradient, SpreadMethod, Stop, Stroke};
use krilla::surface::Surface;
use krilla::text::{GlyphId, KrillaGlyph};

use super::drawing::{Drawing, Element, Gradient, Image, MITER_LIMIT, Path, Segment, Text, polyline};
use crate::error::{Error, Result};

type Fonts = BTreeMap<String, krilla::text::Font>;

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::failure(format!("could not be made: {cause}"))
}

pub fn encode(drawings: impl Iterator<Item = Result<Drawing>>) -> Result<Vec<u8>> {
    let mut document = krilla::Document::new();
    for drawing in drawings {
        add_page(&mut document, drawing?)?;
    }
    document.finish().map_err(failure)
}

fn add_page(document: &mut krilla::Document, drawing: Drawing) -> Result<()> {
    let fonts = fonts(&drawing)?;
    document.set_metadata(Metadata::new().title(drawing.title).creator("Fieldscope".to_owned()));
    let settings = PageSettings::from_wh(drawing.points.x, drawing.points.y);
    let mut page = document.start_page_with(settings.ok_or_else(|| failure("the page has no area"))?);
    let mut surface = page.surface();
    for (clip, items) in &drawing.items.into_iter().chunk_by(|item| item.clip) {
        let Some(clip) = rectangle(clip) else { continue };
        surface.push_clip_path(&clip, &FillRule::NonZero);
        for item in items {
            match item.element {
                Element::Path(path) => draw_path(&mut surface, &path),
                Element::Gradient(gradient) => draw_gradient(&mut surface, &gradient),
                Element::Text(text) => draw_text(&mut surface, &text, &fonts),
                Element::Image(image) => draw_image(&mut surface, image),
            }
        }
        surface.pop();
    }
    surface.finish();
    page.finish();
    Ok(())
}

fn fonts(drawing: &Drawing) -> Result<Fonts> {
    let mut fonts = Fonts::new();
    for item in &drawing.items {
        if let Element::Text(Text { font, .. }) = &item.element
            && !fonts.contains_key(&font.name)
        {
            let read = krilla::text::Font::new(font.data.font.clone().into(), font.data.index);
            let read = read.ok_or_else(|| failure(format!("the font {} cannot be embedded", font.name)))?;
            fonts.insert(font.name.clone(), read);
        }
    }
    Ok(fonts)
}

fn outline(segments: &[Segment]) -> Option<krilla::geom::Path> {
    let mut path = PathBuilder::new();
    for segment in segments {
        match *segment {
            Segment::Move(to) => path.move_to(to.x, to.y),
            Segment::Line(to) => path.line_to(to.x, to.y),
            Segment::Cubic([a, b, to]) => path.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
            Segment::Close => path.close(),
        }
    }
    path.finish()
}

fn rectangle(rect: Rect) -> Option<krilla::geom::Path> {
    outline(&polyline(&[rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()], true))
}

fn color_and_opacity(color: Color32) -> (rgb::Color, NormalizedF32) {
    let [red, green, blue, alpha] = color.to_srgba_unmultiplied();
    (rgb::Color::new(red, green, blue), share(f32::from(alpha) / 255.0))
}

fn share(value: f32) -> NormalizedF32 {
    NormalizedF32::new(value).unwrap_or(NormalizedF32::ONE)
}

fn fill(color: Color32) -> Fill {
    let (color, opacity) = color_and_opacity(color);
    Fill { paint: color.into(), opacity, rule: FillRule::NonZero }
}

fn draw_path(surface: &mut Surface<'_>, path: &Path) {
    let Some(outline) = outline(&path.segments) else { return };
    let (color, opacity) = color_and_opacity(path.stroke.color);
    let width = path.stroke.width;
    let stroke = Stroke { paint: color.into(), opacity, width, miter_limit: MITER_LIMIT, ..Stroke::default() };
    surface.set_stroke((!path.stroke.is_empty()).then_some(stroke));
    surface.set_fill((path.fill != Color32::TRANSPARENT).then(|| fill(path.fill)));
    surface.draw_path(&outline);
}

fn draw_gradient(surface: &mut Surface<'_>, Gradient { rect, ends: [from, to], stops }: &Gradient) {
    let Some(outline) = rectangle(*rect) else { return };
    let stop = |&(offset, color)| {
        let (color, opacity) = color_and_opacity(color);
        Stop { offset: share(offset), color: color.into(), opacity }
    };
    let gradient = LinearGradient {
        x1: from.x,
        y1: from.y,
        x2: to.x,
        y2: to.y,
        transform: Transform::identity(),
        spread_method: SpreadMethod::Pad,
        stops: stops.iter().map(stop).collect(),
        anti_alias: false,
    };
    surface.set_stroke(None);
    surface.set_fill(Some(Fill { paint: gradient.into(), ..Fill::default() }));
    surface.draw_path(&outline);
}

fn draw_text(surface: &mut Surface<'_>, text: &Text, fonts: &Fonts) {
    let glyphs = text.glyphs.iter().map(|glyph| KrillaGlyph {
        glyph_id: GlyphId::new(glyph.id),
        text_range: glyph.source.clone(),
        x_advance: glyph.advance,
        x_offset: glyph.offset.x,
        y_offset: glyph.offset.y,
        y_advance: 0.0,
        location: None,
    });
    let (sin, cos) = text.angle.sin_cos();
    surface.push_transform(&Transform::from_row(cos, sin, -sin, cos, text.origin.x, text.origin.y));
    surface.set_stroke(None);
    surface.set_fill(Some(fill(text.color)));
    let font = fonts[&text.font.name].clone();
    surface.draw_glyphs(Point::from_xy(0.0, 0.0), &glyphs.collect_vec(), font, &text.text, text.size, false);
    surface.pop();
}

fn draw_image(surface: &mut Surface<'_>, Image { rect, size: [width, height], rgba }: Image) {
    let Some(size) = Size::from_wh(rect.width(), rect.height()) else { return };
    surface.push_transform(&Transform::from_translate(rect.left(), rect.top()));
    surface.draw_image(krilla::image::Image::from_rgba8(rgba, width, height), size);
    surface.pop();
}
