//! A cue with no simulation: text, equations and a picture, in a frame of 16 by 9 that looks the same at any size.

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, Vec2, WidgetInfo, pos2, vec2};
use itertools::Itertools;

use super::Theme;
use super::textures;
use super::typeset::Block;
use crate::scene::lecture::{Illustration, Slide};

/// The frame, in the units that the sizes below are in.
const FRAME: Vec2 = vec2(960.0, 540.0);
const MARGIN: Vec2 = vec2(44.0, 26.0);
/// The largest that fits is taken. The smallest cannot be read on a screen, but lose no line from a handout.
const TYPE_SIZES: [f32; 13] = [38.0, 33.0, 28.0, 24.0, 20.0, 16.0, 12.0, 10.0, 8.0, 6.0, 4.0, 2.0, 1.0];
/// Of the width, beside a picture.
const TEXTS_SHARE: f32 = 0.46;
/// A frame narrower than this many pixels takes a small copy of the picture.
const THUMBNAIL_PIXELS: u32 = 512;
const MOST_PIXELS: u32 = 4096;

pub fn frame(room: Rect) -> Rect {
    Rect::from_center_size(room.center(), FRAME * (room.size() / FRAME).min_elem().max(0.0))
}

/// Starts to decode its picture, for a frame that is as large as a screen.
pub fn prepare(context: &egui::Context, slide: &Slide) {
    slide.picture.iter().for_each(|picture| _ = textures::get(context, picture, MOST_PIXELS, false));
}

/// Unless it `waits`, a picture is left out until it has been decoded.
pub fn show(ui: &Ui, slide: &Slide, frame: Rect, waits: bool, theme: &Theme) {
    let scale = frame.width() / FRAME.x;
    let inner = frame.shrink2(scale * MARGIN);
    let (text, picture) = match (slide.text.is_empty(), &slide.picture) {
        (_, None) => (inner, Rect::NOTHING),
        (true, _) => (Rect::NOTHING, frame.shrink(4.0 * scale)),
        _ => {
            let (left, right) = inner.split_left_right_at_fraction(TEXTS_SHARE);
            (left, right.with_min_x(right.left() + 24.0 * scale))
        }
    };
    if text.is_positive() {
        show_text(ui, &slide.text, text, scale, theme);
    }
    let is_small = frame.width() * ui.pixels_per_point() < THUMBNAIL_PIXELS as f32;
    for own in slide.picture.iter().filter(|_| picture.is_positive()) {
        show_picture(ui, own, picture, (if is_small { THUMBNAIL_PIXELS } else { MOST_PIXELS }, waits), theme);
    }
}

/// A line of a slide.
struct Paragraph {
    /// `None` for a blank line.
    block: Option<Block>,
    is_bulleted: bool,
    is_centred: bool,
}

fn paragraphs(ui: &Ui, text: &str, size: f32, width: f32, theme: &Theme) -> Vec<Paragraph> {
    let mut lines: Vec<String> = Vec::new();
    for line in text.lines() {
        match lines.last_mut().filter(|last| last.matches("$$").count() % 2 == 1) {
            Some(equation) => *equation += &format!(" {line}"),
            None => lines.push(line.trim().to_owned()),
        }
    }
    let is_alone = lines.len() == 1;
    let paragraph = |line: &String| {
        let item = line.strip_prefix("- ");
        let width = if item.is_some() { width - size } else { width };
        let block = Block::new(ui.ctx(), item.unwrap_or(line), FontId::proportional(size), theme.text, width);
        let is_centred = item.is_none() && (is_alone || line.starts_with("$$") && line.ends_with("$$"));
        Paragraph { block: Some(block).filter(|_| !line.is_empty()), is_bulleted: item.is_some(), is_centred }
    };
    lines.iter().map(paragraph).collect()
}

fn show_text(ui: &Ui, text: &str, room: Rect, scale: f32, theme: &Theme) {
    let set = |size: f32| {
        // In half points, since each size takes its own room among the rasterised glyphs.
        let exact = size * scale;
        let size = (2.0 * exact).round().max(2.0) / 2.0;
        // The width is rounded with it, so that lines break alike in both windows and ink stays on its words.
        let paragraphs = paragraphs(ui, text, size, room.width() * (size / exact).min(1.05), theme);
        let heights = paragraphs.iter().map(|each| each.block.as_ref().map_or(0.0, |block| block.size.y) + 0.5 * size);
        (heights.sum::<f32>() - 0.5 * size, size, paragraphs)
    };
    let fitting = TYPE_SIZES.into_iter().map(set).find_or_last(|(height, ..)| *height <= room.height());
    let Some((height, size, paragraphs)) = fitting else { return };
    let mut top = (room.center().y - 0.5 * height).max(room.top());
    for Paragraph { block, is_bulleted, is_centred } in paragraphs {
        if is_bulleted {
            ui.painter().circle_filled(pos2(room.left() + 0.3 * size, top + 0.64 * size), 0.14 * size, theme.accent);
        }
        top += 0.5 * size
            + block.map_or(0.0, |block| match is_centred {
                true => block.show(ui, pos2(room.center().x, top), Align2::CENTER_TOP).height(),
                false => block
                    .show(ui, pos2(room.left() + if is_bulleted { size } else { 0.0 }, top), Align2::LEFT_TOP)
                    .height(),
            });
    }
}

fn show_picture(ui: &Ui, picture: &Illustration, room: Rect, (longest, waits): (u32, bool), theme: &Theme) {
    match textures::get(ui.ctx(), picture, longest, waits) {
        Some(Ok(texture)) => {
            let size = texture.resolution_vec2();
            let rect = Rect::from_center_size(room.center(), size * (room.size() / size).min_elem());
            // A figure with a clear background was drawn for paper.
            ui.painter().rect_filled(rect.shrink(0.5), 0.0, Color32::WHITE);
            ui.painter().image(texture.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
            let response = ui.interact(rect, ui.scope_id().with("illustration"), Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, "The slide's picture"));
        }
        Some(Err(cause)) => {
            let block = Block::new(
                ui.ctx(),
                &format!("The picture {cause}"),
                FontId::proportional(14.0),
                theme.bad,
                room.width(),
            );
            block.show(ui, room.center(), Align2::CENTER_CENTER);
        }
        None => {}
    }
}
