//! The picture with its axes and colour bars: one drawing code for the window and for files.

mod axes;
mod marks;
pub mod theme;
mod zoom;

use std::f64::consts::PI;

use egui::{Color32, Painter, Rect, Sense, Ui, pos2, remap, vec2};
use glam::{DVec2, DVec3, Vec2, Vec3, Vec4};

use crate::error::Result;
use crate::gpu::Encoder;
use crate::ops::FieldKind;
use crate::render::{BRIGHTNESS_POWER, Canvas, ColorMap, Draw, Renderer};
use crate::simulation::Simulation;
use crate::solvers::{Layer, Panel, Style};
use axes::{BAR_WIDTH, BELOW, BESIDE, Ruler};
pub use theme::Theme;
pub use zoom::Zoom;

const PANEL_GAP: f32 = 18.0;
const BAR_GAP: f32 = 14.0;
/// A box longer than this for its width is stretched, or it would be a hairline.
const MOST_ELONGATED: f64 = 10.0;

pub struct Figure<'a> {
    pub renderer: &'a mut Renderer,
    pub simulation: &'a mut Simulation,
    pub zoom: &'a mut Zoom,
    pub theme: Theme,
}

impl Figure<'_> {
    /// Draws the simulation's current view in `area`, and lets the pointer pan and zoom it.
    pub fn show(&mut self, ui: &Ui, area: Rect) -> Result<()> {
        let panels = self.simulation.view().panels.clone();
        let right =
            if panels.iter().any(|panel| !bars(panel).is_empty()) { BAR_GAP + BAR_WIDTH + BESIDE } else { 16.0 };
        let inner = Rect::from_min_max(area.min + vec2(BESIDE, 8.0), area.max - vec2(right, BELOW));
        let weight: f32 = panels.iter().map(|panel| panel.weight).sum();
        let height = (inner.height() - PANEL_GAP * (panels.len() - 1) as f32) / weight;
        let mut top = inner.top();
        for (index, panel) in panels.iter().enumerate() {
            let room = Rect::from_x_y_ranges(inner.x_range(), top..=top + height * panel.weight);
            top = room.bottom() + PANEL_GAP;
            if room.width() < 8.0 || room.height() < 8.0 {
                continue;
            }
            let (rect, shown) = fit(panel, room, self.zoom.span);
            let response = ui.interact(rect, ui.scope_id().with(("panel", index)), Sense::CLICK | Sense::DRAG);
            response
                .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, format!("Picture {}", index + 1)));
            let canvas = self.canvas(ui, (index, panel), rect, shown);
            self.zoom.follow(&response, rect, shown);
            self.draw_panel(ui.painter(), panel, rect, &canvas, index + 1 == panels.len())?;
        }
        Ok(())
    }

    /// Only the first panel's layers, covering `area`.
    pub fn show_bare(&mut self, ui: &Ui, area: Rect) -> Result<()> {
        let Some(panel) = self.simulation.view().panels.first().cloned() else { return Ok(()) };
        let aspect = aspect(&panel).map_or(1.0, |aspect| f64::from(area.aspect_ratio()) / aspect);
        let canvas = self.canvas(ui, (0, &panel), area, DVec2::new(aspect, 1.0 / aspect).min(DVec2::ONE));
        self.draw_layers(ui.painter(), &panel, area, &canvas)
    }

    fn canvas(&self, ui: &Ui, (index, panel): (usize, &Panel), rect: Rect, shown: DVec2) -> Canvas {
        let (scale, [low, high]) = (ui.pixels_per_point(), self.simulation.range(index));
        let range = if high > low { [low, high] } else { [low, low + 1e-30_f64.max(low.abs() * 1e-6)] };
        let y = panel.y.as_ref().map_or(range, |axis| axis.range);
        let whole = [0, 1].map(|end| DVec2::new(panel.x.range[end], y[end]));
        let pixels = |vector: egui::Vec2| Vec2::new(vector.x, vector.y) * scale;
        Canvas {
            rect: [pixels(rect.min.to_vec2()), pixels(rect.size())],
            screen: pixels(ui.ctx().viewport_rect().size()).round().as_uvec2(),
            pixels_per_point: scale,
            window: self.zoom.window(shown).map(|corner| whole[0] + corner * (whole[1] - whole[0])),
            range,
            boost: self.simulation.setup().boost,
            dark: self.theme.dark,
        }
    }

    fn draw_panel(
        &mut self,
        painter: &Painter,
        panel: &Panel,
        rect: Rect,
        canvas: &Canvas,
        is_last: bool,
    ) -> Result<()> {
        let (theme, [low, high]) = (self.theme, canvas.window);
        let vertical = match &panel.y {
            Some(axis) => Ruler { label: &axis.label, range: [low.y, high.y] },
            None => Ruler { label: &panel.values.label, range: canvas.range },
        };
        if panel.y.is_none() {
            vertical.draw_grid(painter, rect, &theme);
        }
        let inside = painter.with_clip_rect(rect);
        self.draw_layers(&inside, panel, rect, canvas)?;
        if panel.y.is_some() {
            let along = |value: f64, axis: usize| remap(value, low[axis]..=high[axis], 0.0..=1.0) as f32;
            let screen = |point: DVec3| rect.lerp_inside(vec2(along(point.x, 0), 1.0 - along(point.y, 1)));
            let probes: Vec<_> = self.simulation.setup().probes.iter().filter_map(|probe| probe.place()).collect();
            marks::draw(&inside, &panel.marks, &probes, screen, self.ink(panel));
        }
        let named = panel.layers.iter().filter(|layer| layer.style != Style::Image);
        let legend: Vec<_> = named.map(|layer| (layer.field.label.as_str(), self.color(panel, layer))).collect();
        if legend.len() > 1 {
            axes::legend(&inside, rect, &legend, &theme);
        }
        axes::outline(painter, rect, &theme);
        vertical.draw_beside(painter, rect, -1.0, &theme);
        Ruler { label: &panel.x.label, range: [low.x, high.x] }.draw_below(painter, rect, is_last, &theme);
        self.draw_bars(painter, panel, rect, canvas.range);
        Ok(())
    }

    fn draw_layers(&mut self, painter: &Painter, panel: &Panel, rect: Rect, canvas: &Canvas) -> Result<()> {
        let mut encoder = Encoder::new(self.simulation.gpu());
        let mut draws = Vec::new();
        for layer in &panel.layers {
            let buffers = self.simulation.field_buffers(&mut encoder, &layer.field)?;
            let color = Vec4::from_array(self.color(panel, layer).to_normalized_gamma_f32());
            draws.push(self.renderer.layer(layer, &buffers, canvas, color)?);
        }
        encoder.submit();
        painter.add(egui_wgpu::Callback::new_paint_callback(rect, Draws(draws)));
        Ok(())
    }

    fn draw_bars(&self, painter: &Painter, panel: &Panel, rect: Rect, range: [f64; 2]) {
        let (bars, gap) = (bars(panel), 28.0);
        let height = (rect.height() + gap) / bars.len() as f32;
        for (index, kind) in bars.into_iter().enumerate() {
            let corner = pos2(rect.right() + BAR_GAP, rect.top() + height * index as f32);
            let bar = Rect::from_min_size(corner, vec2(BAR_WIDTH, (height - gap).max(1.0)));
            let ruler = match kind {
                FieldKind::Phase => Ruler { label: "Phase", range: [-PI, PI] },
                _ => Ruler { label: &panel.values.label, range },
            };
            let map = ColorMap::for_field(kind, self.theme.dark);
            let brightness = |along: f32| Vec3::splat(along.powf(BRIGHTNESS_POWER));
            ruler.draw_bar(
                painter,
                bar,
                |along| {
                    if kind == FieldKind::Complex {
                        brightness(along)
                    } else {
                        map.color(map.bend(along, self.simulation.setup().boost))
                    }
                },
                &self.theme,
            );
        }
    }

    fn color(&self, panel: &Panel, layer: &Layer) -> Color32 {
        match layer.style {
            Style::Curve(_) if layer.field.kind == FieldKind::Complex => self.theme.text,
            Style::Curve(index) | Style::Points(index) => self.theme.series(index),
            Style::Image => self.ink(panel),
        }
    }

    /// A colour that stands out from a panel's image where nothing is happening.
    fn ink(&self, panel: &Panel) -> Color32 {
        let is_pale = !self.theme.dark && bars(panel).iter().all(|kind| *kind == FieldKind::Signed);
        if is_pale { Theme::LIGHT.text } else { Theme::DARK.text }
    }
}

/// The colour bars that a panel needs. `Complex` stands for the brightness that goes with a phase.
fn bars(panel: &Panel) -> Vec<FieldKind> {
    match panel.layers.first().map(|layer| (layer.field.kind, layer.style)) {
        Some((FieldKind::Complex, Style::Image)) => vec![FieldKind::Phase, FieldKind::Complex],
        Some((FieldKind::Complex, _)) => vec![FieldKind::Phase],
        Some((kind, Style::Image)) => vec![kind],
        _ => Vec::new(),
    }
}

/// Width over height, for a panel whose two axes are both space and should share a scale.
fn aspect(panel: &Panel) -> Option<f64> {
    let (x, y) = (panel.x.range, panel.y.as_ref()?.range);
    Some(((x[1] - x[0]) / (y[1] - y[0])).clamp(1.0 / MOST_ELONGATED, MOST_ELONGATED))
}

/// The panel's place within `room`, and the share of each axis that shows there.
fn fit(panel: &Panel, room: Rect, span: f64) -> (Rect, DVec2) {
    let Some(aspect) = aspect(panel) else { return (room, DVec2::new(span, 1.0)) };
    let (room_size, shape) = (DVec2::new(room.width().into(), room.height().into()), DVec2::new(aspect, 1.0));
    let whole = shape * (room_size / shape).min_element() / span;
    let size = whole.min(room_size);
    (Rect::from_center_size(room.center(), vec2(size.x as f32, size.y as f32)), size / whole)
}

struct Draws(Vec<Draw>);

impl egui_wgpu::CallbackTrait for Draws {
    fn paint(
        &self,
        info: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &egui_wgpu::CallbackResources,
    ) {
        // egui clamps its viewport to the screen, which would stretch a partly hidden panel.
        let [width, height] = info.screen_size_px.map(|pixels| pixels as f32);
        pass.set_viewport(0.0, 0.0, width, height, 0.0, 1.0);
        self.0.iter().for_each(|draw| draw.record(pass));
    }
}
