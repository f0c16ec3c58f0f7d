//! The figure drawn off screen, and saved as a PNG.

use std::path::Path;

use egui::{Align2, FontId, Rect, Ui, vec2};
use egui_wgpu::{RendererOptions, ScreenDescriptor};

use crate::error::{Error, Result};
use crate::figure::{Figure, Theme, Viewpoint, theme};
use crate::files;
use crate::gpu::{Encoder, Gpu, Readback};
use crate::render::Renderer;
use crate::simulation::Simulation;
use crate::text::significant;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

#[derive(Clone, Copy)]
pub struct PictureOptions {
    /// Width and height in pixels.
    pub size: [u32; 2],
    pub theme: Theme,
    pub viewpoint: Viewpoint,
    /// Without title, axes or colour bar.
    pub bare: bool,
}

/// A picture that the GPU may still be drawing.
pub struct Picture {
    gpu: Gpu,
    size: [u32; 2],
    pixels: Readback,
}

impl Picture {
    pub fn draw(simulation: &mut Simulation, options: PictureOptions) -> Result<Self> {
        let (gpu, [width, height]) = (simulation.gpu().clone(), options.size);
        let largest = gpu.limits().max_texture_dimension_2d;
        if width.max(height) > largest {
            return Err(Error::at("--size", format!("this adapter draws at most {largest} pixels a side")));
        }
        // Type and lines keep their proportions at any size.
        let pixels_per_point =
            (width as f32 / 1200.0).min(height as f32 / 675.0).max(if options.bare { 0.6 } else { 0.8 });
        let mut input = egui::RawInput {
            screen_rect: Some(Rect::from_min_size(
                egui::Pos2::ZERO,
                vec2(width as f32, height as f32) / pixels_per_point,
            )),
            ..Default::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(pixels_per_point);

        let context = egui::Context::default();
        context.set_fonts(theme::fonts());
        let (mut renderer, mut viewpoint, mut drawn) = (Renderer::new(&gpu, FORMAT), options.viewpoint, Ok(()));
        viewpoint.pace(None);
        let output = context.run_ui(input, |ui| {
            let figure =
                Figure { renderer: &mut renderer, simulation, viewpoint: &mut viewpoint, theme: options.theme };
            drawn = compose(ui, figure, options.bare);
        });
        let screen = ScreenDescriptor { size_in_pixels: options.size, pixels_per_point };
        let pixels = gpu.guard(|| Ok(rasterize(&gpu, &context, output, &screen)))?;
        drawn.map(|()| Self { gpu, size: options.size, pixels })
    }

    /// Waits for the pixels and writes them.
    pub fn save(&self, path: &Path) -> Result<()> {
        let [width, height] = self.size;
        let padded: Vec<[u8; 4]> = self.pixels.take(&self.gpu)?;
        let rows = padded.chunks(row_bytes(width) as usize / 4).flat_map(|row| &row[..width as usize]);
        let rgb: Vec<u8> = rows.flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
        files::write(path, |file| {
            let mut encoder = png::Encoder::new(file, width, height);
            encoder.set_color(png::ColorType::Rgb);
            let mut writer = encoder.write_header()?;
            writer.write_image_data(&rgb)?;
            Ok(writer.finish()?)
        })
    }
}

fn compose(ui: &Ui, mut figure: Figure<'_>, bare: bool) -> Result<()> {
    let (area, theme) = (ui.max_rect(), figure.theme);
    egui::Painter::new(ui.ctx().clone(), ui.layer_id(), Rect::EVERYTHING).rect_filled(
        area.expand(4.0),
        0.0,
        theme.backdrop,
    );
    if bare {
        return figure.show_bare(ui, area);
    }
    let (heading, body) = area.shrink2(vec2(14.0, 10.0)).split_top_bottom_at_y(46.0);
    let title = figure.simulation.setup().title();
    ui.painter().text(
        heading.left_center() + vec2(8.0, 0.0),
        Align2::LEFT_CENTER,
        title,
        theme::semibold(20.0),
        theme.text,
    );
    let unit = figure.simulation.setup().plan.units.of("time");
    let time = format!("t = {} {}", significant(figure.simulation.time() * unit.factor, 4), unit.symbol);
    ui.painter().text(
        heading.right_center() - vec2(8.0, 0.0),
        Align2::RIGHT_CENTER,
        time,
        FontId::proportional(16.0),
        theme.muted,
    );
    figure.show(ui, body)
}

/// The GPU pads each row of a copied texture.
fn row_bytes(width: u32) -> u32 {
    (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

fn rasterize(gpu: &Gpu, context: &egui::Context, mut output: egui::FullOutput, screen: &ScreenDescriptor) -> Readback {
    let (device, queue, [width, height]) = (&gpu.device, &gpu.queue, screen.size_in_pixels);
    let mut painter =
        egui_wgpu::Renderer::new(device, FORMAT, RendererOptions { dithering: false, ..Default::default() });
    for (id, images) in output.textures_delta.set.drain() {
        images.iter().for_each(|image| painter.update_texture(device, queue, id, image));
    }
    output.textures_delta.clear();
    let primitives = context.tessellate(output.shapes, screen.pixels_per_point);
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("picture"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });

    let mut encoder = Encoder::new(gpu);
    let commands = encoder.commands();
    painter.update_buffers(device, queue, commands, &primitives, screen);
    let view = texture.create_view(&Default::default());
    let target = wgpu::RenderPassColorAttachment {
        view: &view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let pass = commands
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() });
    painter.render(&mut pass.forget_lifetime(), &primitives, screen);
    let pixels = Readback::new(gpu, commands, u64::from(row_bytes(width)) * u64::from(height), |commands, buffer| {
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes(width)), ..Default::default() };
        commands.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
    });
    encoder.submit();
    pixels
}
