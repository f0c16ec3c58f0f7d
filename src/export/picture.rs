//! A drawn picture, and its PNG file.

use std::path::Path;

use egui::Ui;
use png::text_metadata::ITXtChunk;

use super::offscreen::Offscreen;
use super::page::{Exhibit, Page, PictureOptions};
use crate::error::Result;
use crate::figure::Theme;
use crate::files;
use crate::gpu::{Gpu, Readback};
use crate::scene::png_chunks;
use crate::simulation::Simulation;

/// A picture that the GPU may still be drawing.
pub struct Picture {
    gpu: Gpu,
    size: [u32; 2],
    pixels: Readback,
    /// The scene that it shows, and the files that this reads.
    scene: Vec<ITXtChunk>,
}

impl Picture {
    pub(super) fn new(gpu: &Gpu, size: [u32; 2], pixels: Readback) -> Self {
        Self { gpu: gpu.clone(), size, pixels, scene: Vec::new() }
    }

    /// The simulation as it stands. The file will hold its scene.
    pub fn draw(simulation: &mut Simulation, options: PictureOptions) -> Result<Self> {
        Self::of_runs(&mut [Exhibit { name: "", simulation }], options)
    }

    /// One run, or both of a fork. The file will hold the last one's scene.
    pub fn of_runs(runs: &mut [Exhibit<'_>], options: PictureOptions) -> Result<Self> {
        let picture = Page::new(runs[0].simulation.gpu(), options)?.draw(runs)?;
        let last = &*runs[runs.len() - 1].simulation;
        Ok(Self { scene: png_chunks(&super::scene_as_shown(last)?, &last.attachments()), ..picture })
    }

    /// Whatever `contents` puts in the `Ui`, such as a chart. The page is about 1200 by 675 points at any size.
    pub fn of(gpu: &Gpu, size: [u32; 2], theme: Theme, mut contents: impl FnMut(&mut Ui)) -> Result<Self> {
        let mut page = Offscreen::new(gpu, size, theme)?;
        page.lay_out(&mut contents);
        page.draw(|ui| {
            contents(ui);
            Ok(())
        })
    }

    /// The GPU pads each row of a copied texture.
    pub(super) fn row_bytes(width: u32) -> u32 {
        (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
    }

    /// Waits for the pixels: red, green and blue, row by row from the top.
    pub(super) fn rgb(&self) -> Result<Vec<u8>> {
        let (padded, width): (Vec<[u8; 4]>, _) = (self.pixels.take(&self.gpu)?, self.size[0]);
        let rows = padded.chunks(Self::row_bytes(width) as usize / 4).flat_map(|row| &row[..width as usize]);
        Ok(rows.map(|&[red, green, blue, _]| [red, green, blue]).collect::<Vec<_>>().into_flattened())
    }

    /// Waits for the pixels and writes them as a PNG.
    pub fn save(&self, path: &Path) -> Result<()> {
        let rgb = self.rgb()?;
        files::write(path, |file| {
            let mut encoder = png::Encoder::new(file, self.size[0], self.size[1]);
            encoder.set_color(png::ColorType::Rgb);
            let mut writer = encoder.write_header()?;
            self.scene.iter().try_for_each(|chunk| writer.write_text_chunk(chunk))?;
            writer.write_image_data(&rgb)?;
            Ok(writer.finish()?)
        })
    }
}
