//! Numbers over the picture: what is under the pointer, and what the ruler spans.

use egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Ui, vec2};
use glam::DVec3;

use super::gizmo::draw_lines;
use super::sheet::Sheet;
use crate::app::entries::{round_step, snapped};
use crate::error::Result;
use crate::figure::typeset::Block;
use crate::figure::{Figure, Pane, Placement, Theme};
use crate::simulation::{Inspector, Simulation};
use crate::solvers::{Axis, Space};
use crate::text::{number, plain};
use crate::units::Unit;

const GAP: &str = "    ";

/// A panel's point at a position on the screen. In a solid it lies on a slice.
pub fn point_at(simulation: &Simulation, placement: Placement, position: Pos2) -> Option<DVec3> {
    match Sheet::of(simulation, placement).filter(|sheet| sheet.grid.axes == 3) {
        Some(sheet) => sheet.spot(position).map(|spot| spot.point),
        None => Some(placement.sight(placement.rect.clamp(position))[0]),
    }
}

/// One of a panel's axes: its name, its unit, and the step that one point of the screen can tell.
struct Scale {
    label: String,
    unit: Unit,
    step: f64,
}

impl Scale {
    /// A graph's vertical axis comes last.
    fn all(simulation: &Simulation, placement: Placement) -> Vec<Self> {
        let panel = &simulation.view().panels[placement.index];
        let centre = placement.rect.center();
        let own = |axis: &Axis| (axis.label.clone(), axis.unit);
        let axes = match &panel.space {
            Space::Graph => vec![own(&panel.x), (panel.values.label.clone(), panel.values.unit)],
            Space::Plane(y) | Space::Map(y) => vec![own(&panel.x), own(y)],
            Space::Solid([y, z]) => vec![own(&panel.x), own(y), own(z)],
        };
        let grain = match Sheet::of(simulation, placement).filter(|sheet| sheet.grid.axes == 3) {
            Some(sheet) => DVec3::splat(sheet.grain()),
            None => placement.sight(centre + vec2(1.0, -1.0))[0] - placement.sight(centre)[0],
        };
        let scale =
            |((label, unit), grain): ((String, Unit), f64)| Self { label, unit, step: round_step(grain * unit.factor) };
        axes.into_iter().zip(grain.to_array()).map(scale).collect()
    }

    fn read(&self, name: &str, value: f64) -> String {
        equation(name, snapped(value * self.unit.factor, self.step), 7, self.unit.symbol)
    }
}

fn equation(name: &str, value: f64, digits: usize, unit: &str) -> String {
    format!("{name} = {} {unit}", number(value, digits)).trim_end().to_owned()
}

/// The pointer's coordinates and the values there, in the panel's corner.
pub fn hover(ui: &Ui, inspector: &mut Inspector, figure: &mut Figure<'_>, pane: &Pane) -> Result<()> {
    let Figure { simulation, theme, .. } = figure;
    let placement = pane.placement;
    let point = pane.response.hover_pos().and_then(|position| point_at(simulation, placement, position));
    let Some(point) = point else { return Ok(()) };
    let scales = Scale::all(simulation, placement);
    let is_graph = simulation.view().panels[placement.index].space == Space::Graph;
    let values = inspector.read(simulation, placement.index, point)?;
    let axes = scales.iter().zip(point.to_array()).take(if is_graph && !values.is_empty() { 1 } else { 3 });
    let places = axes.map(|(scale, x)| scale.read(&scale.label, x));
    let parts: Vec<_> =
        places.chain(values.iter().map(|each| equation(&each.label, each.value, 3, each.unit))).collect();
    chip(ui, placement.rect, (placement.rect.left_bottom(), Align2::LEFT_BOTTOM), &parts.join(GAP), theme.text, theme);
    if inspector.is_busy() {
        ui.ctx().request_repaint();
    }
    Ok(())
}

/// A line that stays on one of a view's panels until another is drawn.
pub struct Ruler {
    pub view: String,
    pub panel: usize,
    pub ends: [DVec3; 2],
}

impl Ruler {
    pub fn draw(&self, ui: &Ui, simulation: &Simulation, placement: Placement, theme: &Theme) {
        let [from, to] = self.ends.map(|end| placement.screen(end));
        let across = 6.0 * (to - from).normalized().rot90();
        let scales = Scale::all(simulation, placement);
        let lines = [[from, to], [from - across, from + across], [to - across, to + across]];
        let color = theme.series(4).lerp_to_gamma(Theme::DARK.series(4), 0.7);
        draw_lines(&ui.painter().with_clip_rect(placement.rect), &lines, color);
        let span = self.ends[1] - self.ends[0];
        let parts = match simulation.view().panels[placement.index].space {
            Space::Plane(_) | Space::Solid(_) => {
                // On a slice, from the first of its two axes toward the second.
                let [u, v] =
                    [[0, 1], [0, 2], [1, 2]].into_iter().find(|[u, v]| span[3 - u - v].abs() < 1e-9).unwrap_or([0, 1]);
                let rise = span[v].hypot(span[3 - u - v]).copysign(span[v]);
                let angle = snapped(rise.atan2(span[u]).to_degrees(), 0.1);
                vec![scales[0].read("Length", span.length()), equation("Angle", angle, 4, "") + "°"]
            }
            _ => vec![
                scales[0].read("Across", span.x),
                scales[1].read("Up", span.y),
                equation("Slope", span.y / span.x, 3, ""),
            ],
        };
        let anchor = Rect::from_two_pos(from, to).center_top();
        chip(ui, placement.rect, (anchor, Align2::CENTER_BOTTOM), &parts.join(GAP), theme.text, theme);
    }
}

/// A line of text on a small card, kept within `bounds`. It lets the pointer through.
pub fn chip(ui: &Ui, bounds: Rect, (anchor, align): (Pos2, Align2), text: &str, color: Color32, theme: &Theme) {
    const MARGIN: f32 = 7.0;
    let padding = vec2(9.0, 4.0);
    let block = Block::new(ui.ctx(), text, FontId::proportional(13.5), color, (bounds.width() - 34.0).max(60.0));
    let rect = align.anchor_size(anchor, block.size + 2.0 * (padding + vec2(MARGIN, MARGIN)));
    let rect = rect.translate((bounds.max - rect.max).min(egui::Vec2::ZERO));
    let rect = rect.translate((bounds.min - rect.min).max(egui::Vec2::ZERO)).shrink(MARGIN);
    ui.painter().rect_filled(rect, 6.0, theme.surface.gamma_multiply(0.92));
    block.paint(ui.painter(), rect.min + padding, Align2::LEFT_TOP);
    let response = ui.interact(rect, ui.scope_id().with(("chip", align)), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, plain(text)));
}
