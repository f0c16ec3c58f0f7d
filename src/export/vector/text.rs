//! Laid-out text as runs of glyphs in their own fonts.
//!
//! egui keeps each character's place, but only a bitmap of its glyph. So each run is shaped again, by the same
//! shaper, which gives the same ligatures and kerning without the rounding to pixels.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::emath::Rot2;
use egui::epaint::TextShape;
use egui::{Color32, FontDefinitions, FontFamily, vec2};
use skrifa::MetadataProvider;
use skrifa::instance::{LocationRef, Size};

use super::drawing::{Element, Font, Glyph, Text};
use crate::error::{Error, Result};

pub struct Shaper {
    definitions: FontDefinitions,
    faces: BTreeMap<String, Face>,
}

struct Face {
    font: Arc<Font>,
    tables: harfrust::Font,
}

/// A character, with what it must share with its neighbours to be in their run.
struct Letter<'a> {
    glyph: &'a egui::epaint::text::Glyph,
    section: usize,
    font: String,
}

impl Shaper {
    pub fn new(definitions: FontDefinitions) -> Self {
        Self { definitions, faces: BTreeMap::new() }
    }

    pub fn convert(&mut self, shape: &TextShape) -> Result<Vec<Element>> {
        let job = &shape.galley.job;
        // A row has one glyph for each character, and none for the line's end.
        let mut offsets = job.text.char_indices().map(|(offset, _)| offset);
        let mut elements = Vec::new();
        for row in &shape.galley.rows {
            let mut letters = Vec::new();
            for glyph in &row.glyphs {
                let offset = offsets.next().unwrap_or(job.text.len());
                let found = job.sections.iter().position(|section| offset < section.byte_range.end.into());
                let Some(section) = found.or(job.sections.len().checked_sub(1)) else { continue };
                let font = self.font_for(&job.sections[section].format.font_id.family, glyph.chr);
                letters.extend(font.map(|font| Letter { glyph, section, font }));
            }
            if row.ends_with_newline {
                offsets.next();
            }
            for run in letters.chunk_by(is_same_run) {
                let text: String = run.iter().map(|letter| letter.glyph.chr).collect();
                if text.trim().is_empty() {
                    continue;
                }
                let format = &job.sections[run[0].section].format;
                let face = self.face(&run[0].font)?;
                let tweak = &face.font.data.tweak;
                let size = format.font_id.size * tweak.scale;
                let lowering = size * tweak.y_offset_factor + tweak.y_offset;
                let start = row.pos.to_vec2() + run[0].glyph.pos.to_vec2() + vec2(0.0, lowering);
                let own = if format.color == Color32::PLACEHOLDER { shape.fallback_color } else { format.color };
                elements.push(Element::Text(Text {
                    origin: shape.pos + Rot2::from_angle(shape.angle) * start,
                    angle: shape.angle,
                    font: face.font.clone(),
                    size,
                    color: shape.override_text_color.unwrap_or(own).gamma_multiply(shape.opacity_factor),
                    glyphs: face.shape(&text, format.extra_letter_spacing / size)?,
                    text,
                }));
            }
        }
        Ok(elements)
    }

    /// The family's first font that has the letter. If none has, its first, which shows that it is missing.
    fn font_for(&self, family: &FontFamily, letter: char) -> Option<String> {
        let names = self.definitions.families.get(family)?;
        let has_letter = |name: &&String| {
            let data = self.definitions.font_data.get(*name);
            let font = data.and_then(|data| skrifa::FontRef::from_index(data.bytes(), data.index).ok());
            font.is_some_and(|font| font.charmap().map(letter).is_some())
        };
        let is_blank = letter.is_whitespace() || letter.is_control();
        names.iter().find(has_letter).or(names.first().filter(|_| !is_blank)).cloned()
    }

    fn face(&mut self, name: &str) -> Result<&Face> {
        if !self.faces.contains_key(name) {
            let face = Face::read(name, &self.definitions);
            let face = face.ok_or_else(|| Error::failure(format!("the font {name} could not be read")))?;
            self.faces.insert(name.to_owned(), face);
        }
        Ok(&self.faces[name])
    }
}

/// egui gives tabs and thin spaces widths of its own, so a new run starts after one.
fn is_same_run(first: &Letter<'_>, second: &Letter<'_>) -> bool {
    let is_special = matches!(first.glyph.chr, '\u{2009}' | '\u{202f}');
    let is_adjacent = second.glyph.pos.x - first.glyph.max_x() < 0.25 * first.glyph.font_height;
    first.section == second.section && first.font == second.font && is_adjacent && !is_special
}

impl Face {
    fn read(name: &str, definitions: &FontDefinitions) -> Option<Self> {
        let data = definitions.font_data.get(name)?.clone();
        let outlines = skrifa::FontRef::from_index(data.bytes(), data.index).ok()?;
        let units_per_em = outlines.metrics(Size::unscaled(), LocationRef::default()).units_per_em.into();
        let tables = harfrust::Font::new(harfrust::font::Blob::from(data.font.clone()), data.index)?;
        Some(Self { font: Arc::new(Font { name: name.to_owned(), data, units_per_em }), tables })
    }

    /// `spacing` is added after each glyph, in ems.
    fn shape(&self, text: &str, spacing: f32) -> Result<Vec<Glyph>> {
        let mut buffer = harfrust::Buffer::new();
        buffer.push_str(text);
        buffer.guess_segment_properties();
        harfrust::shape(&harfrust::ShaperFont::new(&self.tables), &mut buffer, harfrust::ShapeOptions::new())
            .map_err(|error| Error::failure(format!("the text \"{text}\" could not be set: {error}")))?;
        let mut starts: Vec<usize> = buffer.glyph_infos().iter().map(|info| info.cluster as usize).collect();
        starts.sort_unstable();
        let ems = |units: i32| units as f32 / self.font.units_per_em;
        let glyphs = buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(|(info, position)| {
            let start = info.cluster as usize;
            let end = starts.get(starts.partition_point(|other| *other <= start)).copied().unwrap_or(text.len());
            Glyph {
                id: info.glyph_id,
                source: start..end,
                advance: ems(position.x_advance) + spacing,
                offset: vec2(ems(position.x_offset), ems(position.y_offset)),
            }
        });
        Ok(glyphs.collect())
    }
}
