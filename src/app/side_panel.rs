//! The side panel: the scene's note and its few sliders, with all other settings folded away below.

use egui::{Align, DragValue, Frame, Layout, Margin, RichText, ScrollArea, Slider, SliderClamping, Ui};

use super::style::named;
use super::tools::Tools;
use super::{settings, stability};
use crate::figure::Theme;
use crate::formula::COORDINATES;
use crate::scene::common::{NOTE, view};
use crate::scene::{self, Edit};
use crate::session::{Session, tidy};
use crate::simulation::Setup;
use crate::solvers::{Button, Space, Style, View, Warning};
use crate::text::significant;

/// On a projector: the scene's own controls, in at most `height`.
pub fn own_controls(ui: &mut Ui, session: &Session, height: f32, theme: &Theme) {
    let setup = session.setup();
    ScrollArea::vertical().max_height(height).min_scrolled_height(0.0).id_salt(setup.scene.origin()).show(ui, |ui| {
        let mut edits = Vec::new();
        controls(ui, &setup, session.fork.is_some(), 0.0, &mut edits);
        if stability::is_unlocked(&setup) {
            stability::show(ui, session.simulation(), &setup, theme, &mut edits);
        }
        session.send_edits(edits);
    });
}

pub fn show(ui: &mut Ui, session: &Session, tools: &mut Tools, theme: &Theme) {
    let setup = session.setup();
    let mut edits = Vec::new();
    let view = session.simulation().view();
    ScrollArea::vertical().auto_shrink(false).id_salt(setup.scene.origin()).show(ui, |ui| {
        Frame::new().inner_margin(Margin::symmetric(18, 16)).show(ui, |ui| {
            // A scene's note tells what a cue's question may be asking.
            if let Some(note) = setup.settings.heading.text(&NOTE).ok().filter(|_| !session.is_asking()) {
                let color = theme.text.lerp_to_gamma(theme.muted, 0.35);
                ui.label(RichText::new(note.trim()).size(14.5).line_height(Some(21.0)).color(color));
                ui.add_space(14.0);
            }
            controls(ui, &setup, false, 8.0, &mut edits);
            solid_sliders(ui, &setup, view, &mut edits);
            tools.inspector(ui, &setup, theme, &mut edits);
            let said = session.notices.latest.as_ref().map(|notice| &notice.text);
            let objection = setup.objection.as_ref().filter(|objection| said != Some(&objection.text));
            // While an objection stands, lesser doubts would only repeat it.
            let doubts = setup.plan.warnings.iter().chain(&session.coarser.warning);
            for each in objection.into_iter().chain(doubts.filter(|_| setup.objection.is_none())) {
                warning(ui, each, theme, &mut edits);
            }
            ui.add_space(6.0);
            ui.separator();
            stability::show(ui, session.simulation(), &setup, theme, &mut edits);
            let all = ui.collapsing("All settings", |ui| settings::show(ui, &setup, view, &mut edits));
            all.body_returned.flatten().into_iter().for_each(|section| tools.select_next(section, &setup.settings));
        });
    });
    session.send_edits(edits);
}

/// The scene's own sliders, keys and buttons.
fn controls(ui: &mut Ui, setup: &Setup, is_compact: bool, gap: f32, edits: &mut Vec<Edit>) {
    for each in &setup.settings.sliders {
        let moved = slider(ui, each, is_compact);
        edits.extend(moved.map(|value| Edit::set(format!("variables.{}", each.name), tidy(value))));
        ui.add_space(gap);
    }
    for key in setup.settings.table(&view::SECTION).texts(&view::CONTROLS).unwrap_or_default() {
        if let Some((table, slot)) = setup.settings.find(key) {
            ui.push_id("promoted", |ui| settings::row(ui, setup, table, slot, edits));
        }
    }
    if !setup.plan.buttons.is_empty() {
        ui.horizontal_wrapped(|ui| setup.plan.buttons.iter().for_each(|each| button(ui, each, edits)));
        ui.add_space(gap);
    }
}

fn button(ui: &mut Ui, button: &Button, edits: &mut Vec<Edit>) {
    if ui.button(&button.label).clicked() {
        edits.extend(button.edits.iter().cloned());
    }
}

fn warning(ui: &mut Ui, warning: &Warning, theme: &Theme, edits: &mut Vec<Edit>) {
    Frame::new().fill(theme.warning.gamma_multiply(0.12)).corner_radius(6).inner_margin(10).show(ui, |ui| {
        ui.label(RichText::new(&warning.text).color(theme.warning));
        warning.remedy.iter().for_each(|remedy| button(ui, remedy, edits));
    });
}

/// Three compact ones fit under a projected fork.
fn slider(ui: &mut Ui, slider: &scene::Slider, is_compact: bool) -> Option<f64> {
    let spacing = ui.spacing().clone();
    if is_compact {
        ui.spacing_mut().interact_size.y = 16.0;
        ui.spacing_mut().button_padding.y = 1.0;
    }
    let mut value = slider.value;
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let number = DragValue::new(&mut value).speed((slider.max - slider.min) / 400.0).suffix(slider.suffix());
            let number = number.update_while_editing(false).custom_formatter(|value, _| significant(value, 4));
            named(ui.add(number), &format!("{} value", slider.label));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let label = egui::Label::new(RichText::new(&slider.label).size(if is_compact { 13.0 } else { 15.0 }));
                ui.add(if is_compact { label.truncate() } else { label.wrap() })
            });
        });
    });
    ui.spacing_mut().slider_width = ui.available_width();
    let rail = Slider::new(&mut value, slider.min..=slider.max).show_value(false).clamping(SliderClamping::Edits);
    named(ui.add(rail), &slider.label);
    *ui.spacing_mut() = spacing;
    if let Some(step) = slider.step.filter(|_| value != slider.value) {
        value = slider.min + step * ((value - slider.min) / step).round();
    }
    (value != slider.value).then_some(value)
}

/// Sliders for the slices or the level, when a 3D view has them.
fn solid_sliders(ui: &mut Ui, setup: &Setup, view: &View, edits: &mut Vec<Edit>) {
    let solids = view.panels.iter().filter(|panel| matches!(panel.space, Space::Solid(_)));
    let styles: Vec<Style> = solids.filter_map(|panel| Some(panel.layers.first()?.style)).collect();
    let mut plain = |label: String, value, [min, max]: [f64; 2]| {
        let own = scene::Slider { name: String::new(), label, unit: String::new(), value, min, max, step: None };
        let moved = slider(ui, &own, false);
        ui.add_space(8.0);
        moved
    };
    if styles.iter().any(|style| matches!(style, Style::Volume | Style::Surface)) {
        // Higher than this, a surface passes a superfluid's background and vanishes.
        let (label, reach) = match styles.contains(&Style::Surface) {
            true => ("Level of the surface", [0.05, 0.7]),
            false => ("Level of the glow", [0.02, 0.98]),
        };
        let moved = plain(label.to_owned(), setup.look.level.into(), reach);
        edits.extend(moved.map(|level| Edit::set("view.level", tidy(level.clamp(0.01, 0.99)))));
    }
    for axis in (0..3).filter(|_| styles.contains(&Style::Slices)) {
        let size = setup.plan.grid.size[axis];
        let mut slices = setup.look.slices;
        // A little past each face, where the slice is put away.
        let reach = 0.55 * size;
        let state = if slices[axis].abs() > 0.5 * size { ": hidden" } else { "" };
        let label = format!("Slice across {}{state}", COORDINATES[axis]);
        if let Some(place) = plain(label, slices[axis].clamp(-reach, reach), [-reach, reach]) {
            slices[axis] = place;
            edits.push(Edit::set("view.slices", toml_edit::Value::from_iter(slices.to_array().map(tidy))));
        }
    }
}
