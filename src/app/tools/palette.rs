//! The tools beside the picture, in groups as the scene's schema lists them.

use egui::{Align2, Color32, FontId, Rect, Response, ScrollArea, Sense, Ui, Vec2, vec2};

use super::{Tools, icons::Nib, mode::Mode};
use crate::figure::Theme;
use crate::figure::typeset::Block;
use crate::scene::{Section, Settings, Tool};

const BUTTON: Vec2 = vec2(36.0, 30.0);
const PADDING: f32 = 4.0;
const HEADING: f32 = 21.0;
const COLUMNS: [usize; 2] = [2, 3];

/// Each with its name.
fn groups(settings: &Settings) -> Vec<(String, Vec<Mode>)> {
    let offered = |section: &'static Section, paints: bool| {
        let is_offered = move |tool: &&Tool| tool.icon.is_some() && tool.paints == paints && tool.suits(settings.axes);
        section.tools.iter().filter(is_offered).map(move |tool| Mode::Add(section, tool))
    };
    let sections =
        || settings.sections.iter().map(|(section, _)| *section).filter(|section| settings.allows(section.key));
    let mut groups = vec![("Tools".to_owned(), vec![Mode::Select, Mode::Ruler])];
    groups.extend(sections().map(|section| (plural(section.label), offered(section, false).collect())));
    groups.push(("Brushes".to_owned(), sections().flat_map(|section| offered(section, true)).collect()));
    groups.retain(|(_, tools)| !tools.is_empty());
    groups
}

fn plural(noun: &str) -> String {
    match noun {
        _ if noun.ends_with('s') => noun.to_owned(),
        _ if noun.ends_with("ch") => format!("{noun}es"),
        _ => format!("{noun}s"),
    }
}

impl Tools {
    /// Puts the palette at the left of `ui`, and returns the rest.
    pub fn palette(&mut self, ui: &mut Ui, settings: &Settings, theme: &Theme) -> Rect {
        let area = ui.max_rect();
        let groups = groups(settings);
        let height = |columns: usize| {
            let rows = groups.iter().map(|(_, tools)| tools.len().div_ceil(columns)).sum::<usize>();
            rows as f32 * BUTTON.y + groups.len() as f32 * HEADING + 2.0 * PADDING
        };
        let columns = COLUMNS[usize::from(height(COLUMNS[0]) > area.height() && area.width() >= 400.0)];
        let size = vec2(columns as f32 * BUTTON.x + 2.0 * PADDING, height(columns).min(area.height()));
        let card = Rect::from_min_size(area.min + vec2(2.0, 0.0), size);
        ui.painter().rect_filled(card, 9.0, theme.surface);
        let mut inside = ui.new_child(egui::UiBuilder::new().id_salt("palette").max_rect(card.shrink(PADDING)));
        ScrollArea::vertical().min_scrolled_height(0.0).show(&mut inside, |ui| {
            ui.spacing_mut().item_spacing = Vec2::ZERO;
            for (name, group) in &groups {
                let (row, _) = ui.allocate_exact_size(vec2(size.x - 2.0 * PADDING, HEADING), Sense::hover());
                let heading = Block::line(ui.ctx(), name, FontId::proportional(12.0), theme.muted);
                heading.paint(ui.painter(), row.left_bottom() + vec2(2.0, -1.0), Align2::LEFT_BOTTOM);
                for row in group.chunks(columns) {
                    ui.horizontal(|ui| row.iter().for_each(|choice| offer(ui, *choice, &mut self.mode, theme)));
                }
            }
        });
        self.selection.take_if(|_| !matches!(self.mode, Mode::Select));
        area.with_min_x(card.right() + PADDING)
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
    let (rect, response) = ui.allocate_exact_size(BUTTON, Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_chosen, label));
    let is_lit = response.hovered() || response.has_focus();
    if is_chosen || is_lit {
        let fill = if is_chosen { ui.visuals().selection.bg_fill } else { theme.raised };
        ui.painter().rect_filled(rect.shrink(1.0), 6.0, fill);
    }
    let color = if is_chosen || is_lit { theme.text } else { color };
    (
        response,
        Nib { painter: ui.painter().clone(), rect: Rect::from_center_size(rect.center(), Vec2::splat(22.0)), color },
    )
}
