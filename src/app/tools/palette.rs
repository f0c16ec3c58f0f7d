//! The tools beside the picture, in groups as the scene's schema lists them.

use egui::{Color32, Rect, Response, ScrollArea, Sense, Ui, Vec2, vec2};

use super::{Tools, icons::Nib, mode::Mode};
use crate::figure::Theme;
use crate::scene::{Section, Settings, Tool};

const BUTTON: f32 = 31.0;
const PADDING: f32 = 4.0;
const BETWEEN_GROUPS: f32 = 7.0;
const MOST_COLUMNS: usize = 3;

fn groups(settings: &Settings) -> Vec<Vec<Mode>> {
    let offered = |section: &'static Section, paints: bool| {
        let is_offered = |tool: &&Tool| tool.icon.is_some() && tool.paints == paints && tool.suits(settings.axes);
        section.tools.iter().filter(is_offered).map(|tool| Mode::Add(section, tool)).collect::<Vec<_>>()
    };
    let mut groups = vec![vec![Mode::Select, Mode::Ruler]];
    for paints in [false, true] {
        for tools in settings.sections.iter().map(|(section, _)| offered(section, paints)) {
            match groups.last_mut() {
                Some(last) if tools.len() < 2 => last.extend(tools),
                _ => groups.push(tools),
            }
        }
    }
    groups
}

impl Tools {
    /// Puts the palette at the left of `ui`, and returns the rest.
    pub fn palette(&mut self, ui: &mut Ui, settings: &Settings, folds: bool, theme: &Theme) -> Ui {
        let area = ui.max_rect();
        let groups = if folds && !self.is_unfolded { Vec::new() } else { groups(settings) };
        let height = |columns: usize| {
            let rows = groups.iter().map(|group| group.len().div_ceil(columns)).sum::<usize>() + usize::from(folds);
            rows as f32 * BUTTON + groups.len().saturating_sub(1) as f32 * BETWEEN_GROUPS + 2.0 * PADDING
        };
        let most = if area.width() < 400.0 { 1 } else { MOST_COLUMNS };
        let columns = (1..most).find(|&columns| height(columns) <= area.height().min(560.0) - 8.0).unwrap_or(most);
        let size = vec2(columns as f32 * BUTTON + 2.0 * PADDING, height(columns).min(area.height()));
        let card = Rect::from_min_size(area.min + vec2(2.0, 0.0), size);
        if !groups.is_empty() {
            ui.painter().rect_filled(card, 9.0, theme.surface);
        }
        let mut inside = ui.new_child(egui::UiBuilder::new().id_salt("palette").max_rect(card.shrink(PADDING)));
        ScrollArea::vertical().min_scrolled_height(0.0).show(&mut inside, |ui| {
            ui.spacing_mut().item_spacing = Vec2::ZERO;
            if folds {
                let label = if self.is_unfolded { "Hide the tools" } else { "Show the tools" };
                let (response, nib) = button(ui, label, false, theme.muted, theme);
                if self.is_unfolded {
                    nib.fold()
                } else {
                    nib.pointer()
                }
                if response.on_hover_text(label).clicked() {
                    self.is_unfolded ^= true;
                    self.mode = Mode::Select;
                }
            }
            for (number, group) in groups.iter().enumerate() {
                if number > 0 {
                    let (gap, _) = ui.allocate_exact_size(vec2(size.x - 2.0 * PADDING, BETWEEN_GROUPS), Sense::hover());
                    ui.painter().hline(gap.x_range().shrink(4.0), gap.center().y, egui::Stroke::new(1.0, theme.rule));
                }
                for row in group.chunks(columns) {
                    ui.horizontal(|ui| row.iter().for_each(|choice| offer(ui, *choice, &mut self.mode, theme)));
                }
            }
        });
        self.selection.take_if(|_| !matches!(self.mode, Mode::Select));
        // Folded, it fits in the margin of the picture's axis.
        let left = area.left() + if groups.is_empty() { 0.0 } else { size.x };
        ui.new_child(egui::UiBuilder::new().id_salt("beside the palette").max_rect(area.with_min_x(left)))
    }
}

fn offer(ui: &mut Ui, choice: Mode, mode: &mut Mode, theme: &Theme) {
    let is_chosen = choice.label() == mode.label();
    let (response, nib) = button(ui, choice.label(), is_chosen, theme.text.lerp_to_gamma(theme.muted, 0.45), theme);
    match choice {
        Mode::Select => nib.pointer(),
        Mode::Ruler => nib.ruler(),
        Mode::Add(_, tool) => tool.icon.into_iter().for_each(|icon| nib.icon(icon)),
    }
    let tip = |ui: &mut Ui| {
        ui.strong(choice.label());
        ui.weak(choice.hint());
    };
    if response.on_hover_ui(tip).clicked() {
        *mode = if is_chosen { Mode::Select } else { choice };
    }
}

/// A blank button, and the pen for its icon.
fn button(ui: &mut Ui, label: &str, is_chosen: bool, color: Color32, theme: &Theme) -> (Response, Nib) {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(BUTTON), Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_chosen, label));
    let is_lit = response.hovered() || response.has_focus();
    if is_chosen || is_lit {
        let fill = if is_chosen { ui.visuals().selection.bg_fill } else { theme.raised };
        ui.painter().rect_filled(rect.shrink(1.0), 6.0, fill);
    }
    let color = if is_chosen || is_lit { theme.text } else { color };
    (response, Nib { painter: ui.painter().clone(), rect: rect.shrink(4.5), color })
}
