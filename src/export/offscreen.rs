//! Anything that egui can draw, drawn to pixels with no window.

use egui::epaint::ClippedShape;
use egui::{Rect, Ui, Visuals, vec2};
use egui_wgpu::{RendererOptions, ScreenDescriptor};

use super::picture::{Patch, Picture};
use crate::error::{Error, Result};
use crate::figure::{Theme, theme};
use crate::gpu::{Encoder, Gpu, Readback};
use crate::render::texture::{self, COLOR_FORMAT};

/// Pictures are laid out on a page of at least this many points, so type and lines keep their proportions.
pub const PAGE: [f32; 2] = [1200.0, 675.0];
/// Smaller type could not be read.
const LEAST_PIXELS_PER_POINT: f32 = 0.7;

/// The scale at which `size` holds a page of at least so many `points`.
pub fn pixels_per_point(size: [u32; 2], points: [f32; 2]) -> f32 {
    (size[0] as f32 / points[0]).min(size[1] as f32 / points[1]).max(LEAST_PIXELS_PER_POINT)
}

impl Picture {
    /// Whatever `contents` puts in the `Ui`, such as a chart. The page is about 1200 by 675 points at any size.
    pub fn of(gpu: &Gpu, size: [u32; 2], theme: Theme, mut contents: impl FnMut(&mut Ui)) -> Result<Self> {
        let mut page = Offscreen::new(gpu, size, theme)?;
        page.lay_out(&mut contents);
        let shapes = page.compose(|ui| {
            contents(ui);
            Ok(())
        })?;
        page.rasterize(shapes)
    }
}

/// A page that keeps its fonts and pipelines from one picture to the next.
pub struct Offscreen {
    gpu: Gpu,
    theme: Theme,
    screen: ScreenDescriptor,
    context: egui::Context,
    painter: egui_wgpu::Renderer,
    texture: wgpu::Texture,
    unused: Vec<egui::TextureId>,
}

impl Offscreen {
    /// `size` is the width and height in pixels.
    pub fn new(gpu: &Gpu, size: [u32; 2], theme: Theme) -> Result<Self> {
        Self::with_scale(gpu, size, pixels_per_point(size, PAGE), theme)
    }

    pub fn with_scale(gpu: &Gpu, size: [u32; 2], pixels_per_point: f32, theme: Theme) -> Result<Self> {
        let largest = gpu.limits().max_texture_dimension_2d;
        if size[0].max(size[1]) > largest {
            return Err(Error::input(format!("this adapter draws at most {largest} pixels a side")));
        }
        let context = egui::Context::default();
        context.set_fonts(theme::fonts());
        let mut visuals = if theme.dark { Visuals::dark() } else { Visuals::light() };
        visuals.extreme_bg_color = theme.backdrop;
        visuals.weak_text_color = Some(theme.muted);
        visuals.widgets.noninteractive.fg_stroke.color = theme.text;
        visuals.widgets.noninteractive.bg_stroke.color = theme.rule;
        context.set_theme(if theme.dark { egui::Theme::Dark } else { egui::Theme::Light });
        context.set_visuals(visuals);
        context.global_style_mut(|style| style.animation_time = 0.0);
        let options = RendererOptions { dithering: false, ..Default::default() };
        Ok(Self {
            texture: gpu.guard(|| Ok(texture::attachment(gpu, size.into(), COLOR_FORMAT)))?,
            painter: egui_wgpu::Renderer::new(&gpu.device, COLOR_FORMAT, options),
            screen: ScreenDescriptor { size_in_pixels: size, pixels_per_point },
            gpu: gpu.clone(),
            unused: Vec::new(),
            theme,
            context,
        })
    }

    /// In pixels.
    pub fn size(&self) -> [u32; 2] {
        self.screen.size_in_pixels
    }

    /// The whole page, in points.
    pub fn rect(&self) -> Rect {
        let [width, height] = self.size().map(|pixels| pixels as f32);
        Rect::from_min_size(egui::Pos2::ZERO, vec2(width, height) / self.screen.pixels_per_point)
    }

    fn input(&self) -> egui::RawInput {
        let scale = self.screen.pixels_per_point;
        let mut input = egui::RawInput { screen_rect: Some(self.rect()), ..Default::default() };
        input.max_texture_side = Some(self.gpu.limits().max_texture_dimension_2d as usize);
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
        input
    }

    /// A frame that is not drawn, for widgets that learn their size from the one before.
    pub fn lay_out(&mut self, contents: impl FnMut(&mut Ui)) {
        let mut output = self.context.run_ui(self.input(), contents);
        self.update_textures(&mut output);
    }

    fn update_textures(&mut self, output: &mut egui::FullOutput) {
        for (id, images) in output.textures_delta.set.drain() {
            images.iter().for_each(|image| self.painter.update_texture(&self.gpu.device, &self.gpu.queue, id, image));
        }
        // Those of the frame before, which has been drawn by now.
        let freed = std::mem::replace(&mut self.unused, output.textures_delta.free.iter().copied().collect());
        freed.iter().for_each(|id| self.painter.free_texture(id));
        output.textures_delta.clear();
    }

    /// The shapes of `contents`, on the theme's backdrop.
    pub fn compose(&mut self, mut contents: impl FnMut(&mut Ui) -> Result<()>) -> Result<Vec<ClippedShape>> {
        let mut drawn = Ok(());
        let mut output = self.context.run_ui(self.input(), |ui| {
            let everywhere = egui::Painter::new(ui.ctx().clone(), ui.layer_id(), Rect::EVERYTHING);
            everywhere.rect_filled(ui.max_rect().expand(4.0), 0.0, self.theme.backdrop);
            drawn = contents(ui);
        });
        self.update_textures(&mut output);
        drawn.map(|()| output.shapes)
    }

    /// It does not wait for the GPU.
    pub fn rasterize(&mut self, shapes: Vec<ClippedShape>) -> Result<Picture> {
        let pixels = self.gpu.clone().guard(|| {
            let mut encoder = Encoder::new(&self.gpu);
            self.paint(&mut encoder, shapes);
            let copy = |commands: &mut _, buffer: &_| texture::copy(commands, &self.texture, buffer, 0);
            let pixels = Readback::new(&self.gpu, encoder.commands(), texture::copy_size(&self.texture), copy);
            encoder.submit();
            Ok(pixels)
        })?;
        Ok(Picture { gpu: self.gpu.clone(), size: self.screen.size_in_pixels, pixels, scene: Vec::new() })
    }

    /// Draws some shapes on nothing, and keeps the pixels that they cover, if any. It does not wait for the GPU.
    pub fn patch(&mut self, shapes: Vec<ClippedShape>) -> Result<Option<Patch>> {
        let covered = shapes.iter().map(|clipped| clipped.shape.visual_bounding_rect().intersect(clipped.clip_rect));
        let covered = covered.fold(Rect::NOTHING, Rect::union).intersect(self.rect());
        if !covered.is_positive() {
            return Ok(None);
        }
        let scale = self.screen.pixels_per_point;
        // Rounded as egui rounds a clip rectangle.
        let [low, high] = [covered.min, covered.max].map(|corner| (corner * scale).round());
        let [width, height] = [high.x - low.x, high.y - low.y].map(|pixels| pixels as u32);
        if width == 0 || height == 0 {
            return Ok(None);
        }
        let pixels = self.gpu.clone().guard(|| {
            let mut encoder = Encoder::new(&self.gpu);
            self.paint(&mut encoder, shapes);
            let row = 4 * width.next_multiple_of(texture::ROW_PIXELS);
            let origin = wgpu::Origin3d { x: low.x as u32, y: low.y as u32, z: 0 };
            let source = wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() };
            let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
            let extent = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
            let bytes = u64::from(row) * u64::from(height);
            let pixels = Readback::new(&self.gpu, encoder.commands(), bytes, |commands, buffer| {
                commands.copy_texture_to_buffer(source, wgpu::TexelCopyBufferInfo { buffer, layout }, extent)
            });
            encoder.submit();
            Ok(pixels)
        })?;
        let rect = Rect::from_min_max(low / scale, high / scale);
        Ok(Some(Patch { rect, size: [width, height], gpu: self.gpu.clone(), pixels }))
    }

    pub fn context(&self) -> &egui::Context {
        &self.context
    }

    /// Of the pixels that [`Offscreen::play`] leaves.
    pub fn view(&self) -> wgpu::TextureView {
        self.texture.create_view(&Default::default())
    }

    /// Draws as a window would at `time`, in seconds, and keeps nothing.
    pub fn play(&mut self, time: f64, contents: impl FnMut(&mut Ui)) {
        let mut output = self.context.run_ui(egui::RawInput { time: Some(time), ..self.input() }, contents);
        self.update_textures(&mut output);
        let mut encoder = Encoder::new(&self.gpu);
        self.paint(&mut encoder, output.shapes);
        encoder.submit();
    }

    fn paint(&mut self, encoder: &mut Encoder, shapes: Vec<ClippedShape>) {
        let commands = encoder.commands();
        let primitives = self.context.tessellate(shapes, self.screen.pixels_per_point);
        self.painter.update_buffers(&self.gpu.device, &self.gpu.queue, commands, &primitives, &self.screen);
        let view = self.view();
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[texture::cleared(&view)], ..Default::default() };
        self.painter.render(&mut commands.begin_render_pass(&pass).forget_lifetime(), &primitives, &self.screen);
    }
}
