//! Figures as PDF and SVG, made from the same egui shapes that the window draws.
//!
//! Lines, fills and text stay what they are. Only what the GPU paints, such as the field, becomes an image.

mod drawing;
mod mesh;
mod pdf;
mod shapes;
mod svg;
mod text;

use std::io::Write;
use std::path::Path;

use egui::epaint::ClippedShape;
use egui::{Rect, Vec2};

use super::offscreen::Offscreen;
use super::picture::Patch;
use crate::error::Result;
use crate::files;
use drawing::{Drawing, Element, Image, Item};
use shapes::Converter;

/// A page whose images the GPU may still be drawing.
pub struct VectorPicture {
    title: String,
    points: Vec2,
    pixels: [u32; 2],
    layers: Vec<Layer>,
}

enum Layer {
    Items(Vec<Item>),
    Pixels(Patch),
}

impl VectorPicture {
    /// `shapes` were composed on `page`. It does not wait for the GPU.
    pub fn trace(page: &mut Offscreen, shapes: Vec<ClippedShape>, title: String) -> Result<Self> {
        let whole = page.rect();
        let mut converter = Converter::new(page.context().fonts(|fonts| fonts.definitions().clone()));
        let mut layers = Vec::new();
        // Neighbours that have no vector form share one image.
        let mut painted = Vec::new();
        for ClippedShape { clip_rect, shape, .. } in shapes {
            let clip = clip_rect.intersect(whole);
            for shape in shapes::flatten(shape) {
                if !clip.is_positive() || !clip.intersects(shape.visual_bounding_rect()) {
                    continue;
                }
                let Some(elements) = converter.convert(&shape)? else {
                    painted.push(ClippedShape::new(clip, shape));
                    continue;
                };
                layers.extend(page.patch(std::mem::take(&mut painted))?.map(Layer::Pixels));
                layers.push(Layer::Items(elements.into_iter().map(|element| Item { clip, element }).collect()));
            }
        }
        layers.extend(page.patch(painted)?.map(Layer::Pixels));
        Ok(Self { title, points: whole.size(), pixels: page.size(), layers })
    }

    /// Waits for the images.
    fn finish(self) -> Result<Drawing> {
        let Self { title, points, pixels, layers } = self;
        let mut drawing = Drawing { title, points, pixels, items: Vec::new() };
        let clip = Rect::from_min_size(egui::Pos2::ZERO, points);
        for layer in layers {
            match layer {
                Layer::Items(items) => items.into_iter().for_each(|item| drawing.push(item)),
                Layer::Pixels(patch) => {
                    let image = Image { rect: patch.rect, size: patch.size, rgba: patch.rgba()? };
                    drawing.push(Item { clip, element: Element::Image(image) });
                }
            }
        }
        Ok(drawing)
    }

    pub fn save_svg(self, path: &Path) -> Result<()> {
        let drawing = self.finish()?;
        files::write(path, |file| svg::write(&drawing, file))
    }
}

pub fn save_pdf(pages: Vec<VectorPicture>, path: &Path) -> Result<()> {
    let bytes =
        pdf::encode(pages.into_iter().map(VectorPicture::finish)).map_err(|error| error.in_file(path.display()))?;
    files::write(path, |file| file.write_all(&bytes))
}
