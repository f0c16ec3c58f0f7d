//! A figure of one moment, as PNG, PDF or SVG: the whole page, or one of its plots.

use std::path::Path;

use egui::epaint::ClippedShape;

use super::offscreen::{self, Offscreen};
use super::page::{Exhibit, Page, PictureOptions};
use super::picture::Picture;
use super::plot_page;
use super::vector::{self, VectorPicture};
use crate::error::Result;
use crate::text::plain;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FigureFormat {
    Png,
    Pdf,
    Svg,
}

impl FigureFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Pdf => "pdf",
            Self::Svg => "svg",
        }
    }
}

/// A figure that the GPU may still be drawing.
pub enum Still {
    Png(Picture),
    Pdf(VectorPicture),
    Svg(VectorPicture),
}

impl Still {
    /// One run, or both of a fork. Given the name of a `plot`, it shows that alone. A PNG holds the last run's scene.
    pub fn draw(
        runs: &mut [Exhibit<'_>],
        options: PictureOptions,
        plot: Option<&str>,
        format: FigureFormat,
    ) -> Result<Self> {
        let (mut page, shapes) = compose(runs, options, plot, 1.0)?;
        let last = &*runs[runs.len() - 1].simulation;
        let title = plain(&last.setup().title());
        Ok(match format {
            FigureFormat::Png => Self::Png(page.rasterize(shapes)?.holding(last)?),
            FigureFormat::Pdf => Self::Pdf(VectorPicture::trace(&mut page, shapes, title)?),
            FigureFormat::Svg => Self::Svg(VectorPicture::trace(&mut page, shapes, title)?),
        })
    }

    /// The same figure, laid out in the same way, with at most `longest` pixels to a side.
    pub fn preview(
        runs: &mut [Exhibit<'_>],
        options: PictureOptions,
        plot: Option<&str>,
        longest: f32,
    ) -> Result<Picture> {
        let reduction = longest / options.size[0].max(options.size[1]) as f32;
        let (mut page, shapes) = compose(runs, options, plot, reduction.min(1.0))?;
        page.rasterize(shapes)
    }

    /// Waits for the GPU, and writes the file.
    pub fn save(self, path: &Path) -> Result<()> {
        match self {
            Self::Png(picture) => picture.save(path),
            Self::Pdf(picture) => vector::save_pdf(vec![picture], path),
            Self::Svg(picture) => picture.save_svg(path),
        }
    }
}

/// `reduction` scales the pixels, and leaves the page's size in points as it is.
fn compose(
    runs: &mut [Exhibit<'_>],
    options: PictureOptions,
    plot: Option<&str>,
    reduction: f32,
) -> Result<(Offscreen, Vec<ClippedShape>)> {
    let points = if plot.is_some() { plot_page::PAGE } else { offscreen::PAGE };
    let scale = reduction * offscreen::pixels_per_point(options.size, points);
    let size = options.size.map(|pixels| (reduction * pixels as f32).round().max(1.0) as u32);
    let mut offscreen = Offscreen::with_scale(runs[0].simulation.gpu(), size, scale, options.theme)?;
    if let Some(name) = plot {
        let shapes = plot_page::compose(&mut offscreen, runs, name, &options)?;
        return Ok((offscreen, shapes));
    }
    let mut page = Page::on(offscreen, options);
    let shapes = page.compose(runs)?;
    Ok((page.offscreen, shapes))
}
