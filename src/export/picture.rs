//! A drawn picture, and its PNG file.

use std::io::{self, Write};
use std::path::Path;

use png::text_metadata::ITXtChunk;

use crate::error::Result;
use crate::files;
use crate::gpu::{Gpu, Readback};
use crate::render::texture::ROW_PIXELS;

/// A picture that the GPU may still be drawing.
pub struct Picture {
    pub(super) gpu: Gpu,
    pub(super) size: [u32; 2],
    pub(super) pixels: Readback,
    /// The scene that it shows, and the files that this reads.
    pub(super) scene: Vec<ITXtChunk>,
}

/// A part of a page, which is clear wherever nothing was drawn.
pub struct Patch {
    /// Where it lies, in points.
    pub rect: egui::Rect,
    pub size: [u32; 2],
    pub(super) gpu: Gpu,
    pub(super) pixels: Readback,
}

/// Waits for the pixels, and drops the padding of their rows.
fn unpadded(pixels: &Readback, gpu: &Gpu, width: u32) -> Result<Vec<[u8; 4]>> {
    let padded: Vec<[u8; 4]> = pixels.take(gpu)?;
    let rows = padded.chunks(width.next_multiple_of(ROW_PIXELS) as usize);
    Ok(rows.flat_map(|row| &row[..width as usize]).copied().collect())
}

impl Patch {
    /// Waits for the pixels. They are not premultiplied.
    pub fn rgba(&self) -> Result<Vec<u8>> {
        let straight = |[red, green, blue, alpha]: [u8; 4]| {
            // A glow adds more light than it hides, which a file's pixels cannot do.
            let alpha = alpha.max(red).max(green).max(blue);
            egui::Color32::from_rgba_premultiplied(red, green, blue, alpha).to_srgba_unmultiplied()
        };
        Ok(unpadded(&self.pixels, &self.gpu, self.size[0])?.into_iter().flat_map(straight).collect())
    }
}

impl Picture {
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Whether [`Picture::rgb`] would return at once.
    pub fn is_ready(&self) -> bool {
        self.gpu.poll();
        self.pixels.is_ready()
    }

    /// Waits for the pixels: red, green and blue, row by row from the top.
    pub fn rgb(&self) -> Result<Vec<u8>> {
        let pixels = unpadded(&self.pixels, &self.gpu, self.size[0])?.into_iter();
        Ok(pixels.map(|[red, green, blue, _]| [red, green, blue]).collect::<Vec<_>>().into_flattened())
    }

    /// Waits for the pixels and writes them as a PNG.
    pub fn save(&self, path: &Path) -> Result<()> {
        let rgb = self.rgb()?;
        files::write(path, |file| self.encode(&rgb, file))
    }

    fn encode(&self, rgb: &[u8], output: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(output, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        self.scene.iter().try_for_each(|chunk| writer.write_text_chunk(chunk))?;
        writer.write_image_data(rgb)?;
        Ok(writer.finish()?)
    }
}
