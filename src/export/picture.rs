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

impl Picture {
    /// Waits for the pixels: red, green and blue, row by row from the top.
    pub fn rgb(&self) -> Result<Vec<u8>> {
        let padded: Vec<[u8; 4]> = self.pixels.take(&self.gpu)?;
        let width = self.size[0] as usize;
        let rows = padded.chunks(width.next_multiple_of(ROW_PIXELS as usize)).flat_map(|row| &row[..width]);
        Ok(rows.map(|&[red, green, blue, _]| [red, green, blue]).collect::<Vec<_>>().into_flattened())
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
