//! The picture with its axes and colour bars: one drawing code for the window and for files.

pub mod annotations;
pub mod arrange;
mod axes;
mod backdrop;
pub mod board;
mod cage;
pub mod flow;
mod ink;
mod key;
pub mod ladder;
mod layout;
mod marks;
mod math;
mod meters;
mod pane;
pub mod plots;
mod screen;
pub mod slide;
mod sphere;
mod spread;
pub mod strokes;
mod textures;
pub mod theme;
mod theory;
pub mod typeset;
mod viewer;
mod viewpoint;
pub mod words;

use egui::{Align2, Color32, Context, FontId, Painter, Rect, Sense, Ui, pos2, vec2};
use glam::{DVec2, DVec3, Vec2, Vec4};
use itertools::Itertools;

use crate::error::Result;
use crate::gpu::Encoder;
use crate::ops::FieldKind;
use crate::render::{Camera, Canvas, Draw, Look, Paint, Projection, Renderer};
use crate::scene::common::probe::PlotKind;
use crate::simulation::{Simulation, Theory};
use crate::solvers::{Chart, Layer, Mark, Panel, Role, Space, Style};
use axes::Ruler;
pub use axes::round_values;
use key::KeyPart;
pub use layout::{Blueprint, Place, Trim};
use layout::{aspect, fit};
pub use marks::SHADOW;
pub use pane::{Pane, Placement};
pub use theme::Theme;
use typeset::Block;
pub use viewer::Viewer;
pub use viewpoint::Viewpoint;

/// In points.
const POINTER_REACH: f32 = 12.0;

pub struct Figure<'a> {
    pub renderer: &'a mut Renderer,
    pub simulation: &'a mut Simulation,
    pub viewpoint: &'a mut Viewpoint,
    pub theme: Theme,
}

impl Figure<'_> {
    /// Draws the simulation's current view, and lets the pointer move it.
    pub fn show(&mut self, ui: &Ui, place: impl Into<Place>) -> Result<()> {
        self.draw(ui, place.into())?.iter().try_for_each(|pane| self.steer(pane, true))
    }

    /// What there is to lay out, in a figure that is at most so wide.
    pub fn blueprint(&self, context: &Context, width: f32, is_forked: bool) -> Blueprint {
        let mut panels = self.simulation.view().panels.clone();
        if self.viewpoint.hides_theory || self.simulation.setup().settings.is_exercise() {
            panels.iter_mut().for_each(|panel| panel.marks.retain(|mark| !matches!(mark, Mark::Curve { .. })));
        }
        if self.viewpoint.hides_editing_marks {
            panels.iter_mut().for_each(|panel| panel.marks.retain(|mark| !matches!(mark, Mark::Interior { .. })));
        }
        let is_across = self.simulation.view().is_across;
        let columns = layout::columns(&panels, is_across).into_iter().enumerate();
        let parts: &[KeyPart] = if is_forked { &[KeyPart::Bars, KeyPart::Legend] } else { &[KeyPart::Whole] };
        let keys = columns.map(|(index, [from, to])| {
            parts.iter().map(|part| self.key(context, index, &panels[index], (to - from) * width, *part)).collect()
        });
        let keys = keys.collect();
        Blueprint { panels, keys, is_across, span: self.viewpoint.span, camera: self.simulation.setup().look.camera }
    }

    /// Only draws, and leaves the pointer to the caller.
    pub fn draw(&mut self, ui: &Ui, place: Place) -> Result<Vec<Pane>> {
        if self.simulation.zoom_graphs(self.viewpoint.stretch()) {
            ui.ctx().request_repaint();
        }
        let area = place.area;
        let blueprint = self.blueprint(ui.ctx(), area.width(), place.key != KeyPart::Whole);
        let mut panes = Vec::new();
        for (index, (panel, room)) in blueprint.panels.iter().zip(blueprint.rooms(place)).enumerate() {
            if room.width() < 8.0 || room.height() < 8.0 {
                continue;
            }
            let (rect, shown) = fit(panel, room, self.viewpoint.span);
            let placement = self.place(index, panel, rect, shown);
            self.draw_panel(ui.painter(), panel, &placement, blueprint.depth(index, place.trim), place.trim)?;
            let key = &blueprint.keys[index][usize::from(place.key == KeyPart::Legend)];
            let area = blueprint.columns(area)[index];
            let size = key.size(area.width());
            let left = rect.left().min(area.right() - size.x).max(area.left());
            key.show(ui, pos2(left, rect.top() - layout::GAP - size.y), area.width());
            let response = ui.interact(rect, ui.scope_id().with(("panel", index)), Sense::CLICK | Sense::DRAG);
            response
                .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, format!("Picture {}", index + 1)));
            panes.push(Pane { placement, response });
        }
        panes.first().into_iter().for_each(|pane| self.warn_of_artefacts(ui.painter(), pane.placement.rect));
        Ok(panes)
    }

    /// Only one panel's layers, covering `area`: the first, a larger one below it, or a Bloch sphere.
    pub fn show_bare(&mut self, ui: &Ui, area: Rect) -> Result<()> {
        let view = self.simulation.view();
        let is_larger = |own: &Panel| matches!(own.space, Space::Map(_)) && own.weight > view.panels[0].weight;
        let is_sphere = |own: &Panel| own.chart == Some(Chart::Sphere);
        let index = view.panels.iter().position(|own| is_larger(own) || is_sphere(own)).unwrap_or(0);
        let Some(panel) = view.panels.get(index).cloned() else { return Ok(()) };
        let area = if is_sphere(&panel) {
            Rect::from_center_size(area.center(), egui::Vec2::splat(1.08 * area.size().min_elem()))
        } else {
            area
        };
        let aspect = aspect(&panel).map_or(1.0, |aspect| f64::from(area.aspect_ratio()) / aspect);
        let mut placed = self.place(index, &panel, area, DVec2::new(aspect, 1.0 / aspect).min(DVec2::ONE));
        if let Projection::Solid(camera) = &mut placed.projection {
            camera.magnification = 1.1 * self.simulation.setup().look.magnification;
        }
        self.draw_layers(ui.painter(), &panel, &placed)?;
        self.warn_of_artefacts(ui.painter(), area);
        Ok(())
    }

    /// Says on the picture that it is not to be taken for physics, if it is not.
    fn warn_of_artefacts(&self, painter: &Painter, picture: Rect) {
        let setup = self.simulation.setup();
        let text = match (setup.shows_artefact, &setup.objection) {
            (true, _) => "Numerical artefacts, shown on purpose",
            (_, Some(_)) => "Not physical at these settings",
            _ => return,
        };
        let font = FontId::proportional((0.035 * picture.width()).clamp(12.0, 16.0));
        let block = Block::new(painter.ctx(), text, font, self.theme.warning, picture.width() - 30.0);
        let plate = Rect::from_min_size(picture.min + vec2(8.0, 8.0), block.size + vec2(14.0, 8.0));
        painter.rect_filled(plate, 5.0, self.theme.backdrop.gamma_multiply(0.9));
        block.paint(painter, plate.center(), Align2::CENTER_CENTER);
    }

    fn place(&self, index: usize, panel: &Panel, rect: Rect, shown: DVec2) -> Placement {
        let window = self.viewpoint.window(shown);
        let flat = |y: [f64; 2]| {
            let [low, high] = [0, 1].map(|end| DVec2::new(panel.x.range[end], y[end]));
            Projection::Flat(window.map(|corner| low + corner * (high - low)))
        };
        let projection = match &panel.space {
            Space::Graph => flat(self.range(index, panel.vertical())),
            Space::Plane(y) | Space::Map(y) => flat(y.range),
            Space::Solid([y, z]) => {
                let Look { camera: home, magnification, .. } = self.simulation.setup().look;
                Projection::Solid(Camera {
                    half: DVec3::new(panel.x.range[1], y.range[1], z.range[1]),
                    angles: home + self.viewpoint.turn,
                    home,
                    // Leaves room for the axes' numbers.
                    magnification: magnification * f64::from(1.0 - 90.0 / rect.height().max(200.0)) / shown.x,
                    shift: (1.0 - window[0] - window[1]) / shown,
                    aspect: rect.aspect_ratio().into(),
                })
            }
        };
        Placement { index, rect, projection, shown }
    }

    /// Never empty, since drawing divides by it.
    fn range(&self, index: usize, role: Role) -> [f64; 2] {
        let [low, high] = self.simulation.range(index, role);
        [low, high.max(low + 1e-30_f64.max(low.abs() * 1e-6))]
    }

    /// Lets the pointer zoom, pan and turn the view, and tag particles. The main button does so only if it `is_free`.
    pub fn steer(&mut self, Pane { placement, response }: &Pane, is_free: bool) -> Result<()> {
        let &Placement { index, rect, projection, shown } = placement;
        let elevation = if let Projection::Solid(camera) = projection { Some(camera.home.y) } else { None };
        self.viewpoint.follow(response, rect, shown, elevation, is_free);
        let click = response.interact_pointer_pos().filter(|_| is_free && response.clicked() && elevation.is_none());
        let Some(pointer) = click else { return Ok(()) };
        let [centre, near] =
            [pointer, pointer + vec2(POINTER_REACH, -POINTER_REACH)].map(|end| placement.sight(end)[0].truncate());
        self.simulation.pick(index, centre, near - centre)
    }

    fn draw_panel(
        &mut self,
        painter: &Painter,
        panel: &Panel,
        placed: &Placement,
        depth: f32,
        trim: Trim,
    ) -> Result<()> {
        let theme = self.theme;
        let setup = self.simulation.setup().clone();
        let rect = placed.rect;
        let inside = painter.with_clip_rect(rect);
        // A magnifier may show none of it.
        if !inside.clip_rect().is_positive() {
            return Ok(());
        }
        let screen = |point| placed.screen(point);
        match (placed.projection, &panel.space) {
            (Projection::Solid(camera), Space::Solid([y, z])) => {
                self.draw_layers(&inside, panel, placed)?;
                let rulers = [&panel.x, y, z].map(|axis| Ruler::along(axis, axis.range));
                cage::draw_axes(&inside, &camera, screen, &rulers, &theme);
            }
            (Projection::Flat([low, high]), space) => {
                let vertical = if let Space::Plane(y) | Space::Map(y) = space {
                    Ruler::along(y, [low.y, high.y])
                } else {
                    let scale = panel.scale(panel.vertical());
                    let values = Ruler::new(&scale.label, [low.y, high.y], scale.unit);
                    // Grid lines would pass for levels.
                    if panel.chart.is_none() {
                        values.draw_grid(painter, rect, &theme);
                    }
                    values
                };
                self.draw_layers(&inside, panel, placed)?;
                if panel.chart != Some(Chart::Sphere) {
                    axes::outline(painter, rect, &theme);
                }
                if trim.has_axes(panel) {
                    vertical.draw_beside(painter, rect, matches!(space, Space::Plane(_)), &theme);
                    Ruler::along(&panel.x, [low.x, high.x]).draw_below(painter, rect, depth, &theme);
                }
            }
            _ => {}
        }
        let within = self.theme_within(panel);
        let shows_probes = setup.plan.grid.axes > 1 && panel.shows_box(&setup.plan.grid);
        for (index, probe) in setup.probes.iter().enumerate().filter(|_| shows_probes) {
            let Some(ends) = probe.place().map(|ends| ends.map(screen)) else { continue };
            if probe.is_screen {
                screen::draw(
                    &inside,
                    ends,
                    &self.simulation.pattern(index),
                    &self.simulation.history().colors[index],
                    screen(DVec3::ZERO),
                    &within,
                );
            } else if probe.plot != PlotKind::Hidden && !self.viewpoint.hides_editing_marks {
                marks::draw_probe(&inside, ends, within.text);
            }
        }
        if panel.backdrop_scale().is_some() {
            backdrop::draw(&inside, self.simulation, placed, &theme);
        }
        ladder::label(&inside, self.simulation, placed, &theme);
        spread::draw(&inside, self.simulation, placed, &within);
        if panel.space == Space::Graph && panel.shows_box(&setup.plan.grid) {
            backdrop::draw_particles(&inside, self.simulation, placed, &theme);
        }
        marks::draw(&inside, panel, &panel.marks, screen, within.text, &theme);
        if shows_probes {
            marks::draw(&inside, panel, &self.simulation.marks(), screen, within.text, &theme);
            meters::draw(&inside, self.simulation, screen, &within);
        }
        let across =
            if let Projection::Flat(corners) = placed.projection { corners.map(|end| end.x) } else { panel.x.range };
        for (theory, color) in self.theories(panel) {
            match theory::points(theory, across, self.simulation.time()).into_iter().map(screen).collect_vec()[..] {
                [point] if point.is_finite() => marks::draw_point(&inside, point, color),
                ref points => marks::draw_curve(&inside, panel, points, color),
            }
        }
        if matches!(panel.space, Space::Plane(_)) && !trim.has_axes(panel) && panel.chart.is_none() {
            axes::draw_scale_bar(&inside, rect, across[1] - across[0], panel.x.unit, &within);
        }
        annotations::draw(&inside, &annotations::place(painter.ctx(), self.simulation, placed, &within), &within);
        Ok(())
    }

    fn draw_layers(&mut self, painter: &Painter, panel: &Panel, placed: &Placement) -> Result<()> {
        let scale = painter.pixels_per_point();
        let pixels = |vector: egui::Vec2| Vec2::new(vector.x, vector.y) * scale;
        let canvas = Canvas {
            rect: [placed.rect.min.to_vec2(), placed.rect.size()].map(pixels),
            screen: pixels(painter.ctx().viewport_rect().size()).round().as_uvec2(),
            pixels_per_point: scale,
            detail: self.viewpoint.detail(),
            projection: placed.projection,
            look: self.simulation.setup().look,
            backdrop: self.range(placed.index, Role::Backdrop),
            dark: self.theme.dark,
        };
        let mut encoder = Encoder::new(self.simulation.gpu());
        let mut paints = Vec::new();
        for layer in &panel.layers {
            let buffers = self.simulation.field_buffers(&mut encoder, &layer.field)?;
            let color = Vec4::from_array(self.color(panel, layer).to_normalized_gamma_f32());
            // Glass must not tint true colours.
            let is_faint = layer.field.kind == FieldKind::Matter && panel.layers[0].field.kind == FieldKind::Color;
            let color = if is_faint { color.with_w(0.2) } else { color };
            let range = self.range(placed.index, layer.style.role());
            let rides = panel.chart == Some(Chart::Ladder) && layer.style.role() == Role::Values;
            paints.push(Paint {
                layer,
                buffers,
                range: if rides { ladder::riding(self.simulation, placed.index, range) } else { range },
                color,
                seeding: panel.seeding,
            });
        }
        let draws = self.renderer.panel(&mut encoder, &canvas, &paints)?;
        encoder.submit();
        let edges = |in_front| {
            if let Projection::Solid(camera) = &placed.projection {
                cage::draw_edges(painter, camera, |point| placed.screen(point), in_front, &self.theme);
            }
        };
        edges(false);
        match panel.chart {
            Some(Chart::Sphere) => sphere::draw(painter, placed, &self.theme),
            Some(Chart::Ladder | Chart::Bands) => ladder::draw(painter, self.simulation, placed, &self.theme),
            _ => {}
        }
        painter.add(egui_wgpu::Callback::new_paint_callback(placed.rect, Draws(draws)));
        edges(true);
        Ok(())
    }

    fn theories(&self, panel: &Panel) -> Vec<(&Theory, Color32)> {
        if self.viewpoint.hides_theory {
            Vec::new()
        } else {
            theory::curves(self.simulation.setup(), panel, &self.theme)
        }
    }

    fn color(&self, panel: &Panel, layer: &Layer) -> Color32 {
        match layer.style.palette() {
            Some(_) if layer.field.kind == FieldKind::Complex => self.theme.text,
            Some(index) => self.theme.series(index),
            None if layer.style == Style::Backdrop => backdrop::color(&self.theme),
            None if layer.style == Style::FieldLines && panel.layers[0].style != Style::Image => self.theme.series(4),
            None if layer.style == Style::Contours => self.theme_within(panel).series(3),
            None => self.theme_within(panel).text,
        }
    }

    /// For what is drawn over a panel, which may be dark on a white page.
    fn theme_within(&self, panel: &Panel) -> Theme {
        let is_dim = |layer: &Layer| {
            matches!(layer.style, Style::Image | Style::Slices) && layer.field.kind != FieldKind::Signed
        };
        if panel.layers.first().is_some_and(is_dim) { Theme::DARK } else { self.theme }
    }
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
