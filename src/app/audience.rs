//! The second window, which shows a class the stage and nothing else.
//!
//! egui has one magnification for all its windows. So the stage is laid out on a page of its own, which draws
//! from the solvers' buffers as the first window does, and this window shows that page's pixels.

use egui::{Color32, Context, Rect, TextureId, Ui, ViewportBuilder, ViewportId, pos2};
use egui_wgpu::RenderState;

use super::action::Action;
use super::monitors::Monitors;
use super::pointing::Pointing;
use super::stage::{Shown, Stage};
use super::{keys, projector, style};
use crate::error::{Error, Result};
use crate::export::Offscreen;
use crate::figure::Theme;
use crate::gpu::Gpu;
use crate::render::texture::COLOR_FORMAT;

#[derive(Default)]
pub struct Audience {
    pub is_on: bool,
    pub monitors: Monitors,
    /// The first window's, which the page's pixels are handed to.
    pub render_state: Option<RenderState>,
    /// Whether it has had a screen of its own. It then waits for one, and never covers the presenter's.
    has_had_a_screen: bool,
    wall: Option<Wall>,
}

struct Wall {
    page: Offscreen,
    stage: Stage,
    texture: TextureId,
    is_dark: bool,
    render_state: RenderState,
}

impl Wall {
    fn new(gpu: &Gpu, size: [u32; 2], theme: Theme, render_state: RenderState) -> Result<Self> {
        let scale = projector::on_a_wall(egui::vec2(size[0] as f32, size[1] as f32));
        let page = Offscreen::with_scale(gpu, size, scale, theme)?;
        style::apply(page.context(), &theme);
        let texture =
            render_state.renderer.write().register_native_texture(&gpu.device, &page.view(), wgpu::FilterMode::Nearest);
        Ok(Self { page, stage: Stage::new(gpu, COLOR_FORMAT), texture, is_dark: theme.dark, render_state })
    }
}

impl Drop for Wall {
    fn drop(&mut self) {
        self.render_state.renderer.write().free_texture(&self.texture);
    }
}

impl Audience {
    pub fn switch(&mut self, is_on: bool) {
        self.is_on = is_on;
        self.has_had_a_screen = false;
    }

    /// Whether its projector has been unplugged.
    pub fn is_waiting(&self) -> bool {
        self.is_on && self.has_had_a_screen && self.monitors.other().is_none()
    }

    /// `draw` fills the page. Returns what the keys pressed in this window ask for.
    pub fn show(
        &mut self,
        context: &Context,
        (gpu, theme): (&Gpu, Theme),
        pointing: &mut Pointing,
        mut draw: impl FnMut(&mut Ui, &mut Stage, &Pointing) -> Shown,
    ) -> Result<Vec<Action>> {
        if !self.is_on || self.is_waiting() {
            self.wall = None;
            return Ok(Vec::new());
        }
        let monitor = self.monitors.other();
        self.has_had_a_screen = monitor.is_some();
        let window = ViewportBuilder::default().with_title("Fieldscope: what the class sees").with_active(false);
        let window = monitor.into_iter().fold(window.with_inner_size([960.0, 540.0]), ViewportBuilder::with_monitor);
        let shown = context.show_viewport_immediate(ViewportId::from_hash_of("audience"), window, |ui, _| {
            let rect = ui.available_rect_before_wrap();
            let pixels = rect.size() * ui.pixels_per_point();
            let size = [pixels.x, pixels.y].map(|side| side.round().max(16.0) as u32);
            let kept = self.wall.take().filter(|wall| wall.page.size() == size && wall.is_dark == theme.dark);
            let render_state =
                self.render_state.clone().ok_or_else(|| Error::failure("there can be no second window here"))?;
            let Wall { page, stage, texture, .. } =
                self.wall.insert(kept.map_or_else(|| Wall::new(gpu, size, theme, render_state), Ok)?);
            let mut frames = Vec::new();
            page.play(ui.input(|input| input.time), |ui| {
                ui.painter().rect_filled(ui.max_rect(), 0.0, theme.backdrop);
                frames = draw(ui, stage, pointing).frames;
                pointing.draw_blank(ui.ctx());
            });
            ui.painter().image(*texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
            let to_window = egui::emath::RectTransform::from_to(page.rect(), rect);
            pointing.follow(ui, rect, &frames.iter().map(|frame| to_window.transform_rect(*frame)).collect::<Vec<_>>());
            let mut actions = keys::pressed(ui.ctx(), true);
            let is_closed =
                ui.ctx().viewport_id() != ViewportId::ROOT && ui.input(|input| input.viewport().close_requested());
            actions.extend(is_closed.then_some(Action::ToggleAudience));
            Ok(actions)
        });
        shown.inspect_err(|_| self.is_on = false)
    }
}
