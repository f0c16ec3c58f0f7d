//! Anything that egui can draw, drawn to pixels with no window.

use egui::epaint::ClippedShape;
use egui::{Rect, Ui, Visuals, vec2};
use egui_wgpu::{RendererOptions, ScreenDescriptor};

use super::Picture;
use crate::error::{Error, Result};
use crate::figure::{Theme, theme};
use crate::gpu::{Encoder, Gpu, Readback};
use crate::render::texture::{self, COLOR_FORMAT};

/// Pictures are laid out on a page of at least this many points, so type and lines keep their proportions.
const PAGE: [f32; 2] = [1200.0, 675.0];
/// Smaller type could not be read.
const LEAST_PIXELS_PER_POINT: f32 = 0.7;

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
}

impl Offscreen {
    /// `size` is the width and height in pixels.
    pub fn new(gpu: &Gpu, size: [u32; 2], theme: Theme) -> Result<Self> {
        let largest = gpu.limits().max_texture_dimension_2d;
        if size[0].max(size[1]) > largest {
            return Err(Error::input(format!("this adapter draws at most {largest} pixels a side")));
        }
        let pixels_per_point = (size[0] as f32 / PAGE[0]).min(size[1] as f32 / PAGE[1]).max(LEAST_PIXELS_PER_POINT);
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
            theme,
            context,
        })
    }

    fn input(&self) -> egui::RawInput {
        let ScreenDescriptor { size_in_pixels: [width, height], pixels_per_point: scale } = self.screen;
        let page = Rect::from_min_size(egui::Pos2::ZERO, vec2(width as f32, height as f32) / scale);
        let mut input = egui::RawInput { screen_rect: Some(page), ..Default::default() };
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

    pub fn context(&self) -> &egui::Context {
        &self.context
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
        let view = self.texture.create_view(&Default::default());
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[texture::cleared(&view)], ..Default::default() };
        self.painter.render(&mut commands.begin_render_pass(&pass).forget_lifetime(), &primitives, &self.screen);
    }
}
