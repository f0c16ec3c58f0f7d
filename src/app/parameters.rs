//! The side panel: the scene's note and its few sliders, with all other settings folded away below.

use egui::{Align, DragValue, Frame, Layout, Margin, RichText, ScrollArea, Slider, SliderClamping, Ui};

use super::settings::tidy;
use super::style::named;
use super::{Action, App, settings, stability};
use crate::figure::Theme;
use crate::formula::COORDINATES;
use crate::scene::common::{NOTE, view};
use crate::scene::{self, Edit};
use crate::simulation::Setup;
use crate::solvers::{Button, Space, Style, View, Warning};
use crate::text::significant;

impl App {
    /// On a projector: the scene's own controls, in at most `height`.
    pub(super) fn own_controls(&self, ui: &mut Ui, height: f32, actions: &mut Vec<Action>) {
        let (setup, mut edits) = (self.simulation.setup(), Vec::new());
        ScrollArea::vertical().max_height(height).min_scrolled_height(0.0).id_salt(setup.scene.origin()).show(
            ui,
            |ui| {
                controls(ui, setup, self.fork.is_some(), 0.0, &mut edits);
                if stability::is_unlocked(setup) {
                    stability::show(ui, &self.simulation, &self.theme, &mut edits);
                }
            },
        );
        actions.extend((!edits.is_empty()).then_some(Action::Edit(edits)));
    }

    pub(super) fn side_panel(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let (setup, theme, mut edits) = (self.simulation.setup().clone(), self.theme, Vec::new());
        let margin = Margin::symmetric(18, 16);
        ScrollArea::vertical().auto_shrink(false).id_salt(setup.scene.origin()).show(ui, |ui| {
            Frame::new().inner_margin(margin).show(ui, |ui| {
                // A scene's note tells what a cue's question may be asking.
                if let Some(note) = setup.settings.heading.text(&NOTE).ok().filter(|_| !self.is_asking()) {
                    let color = theme.text.lerp_to_gamma(theme.muted, 0.35);
                    ui.label(RichText::new(note.trim()).size(14.5).line_height(Some(21.0)).color(color));
                    ui.add_space(14.0);
                }
                controls(ui, &setup, false, 8.0, &mut edits);
                for each in solid_sliders(&setup, self.simulation.view()) {
                    edits.extend(slider(ui, &each.slider, false).map(|value| (each.edit)(value)));
                    ui.add_space(8.0);
                }
                self.tools.inspector(ui, &setup, &theme, &mut edits);
                let objection = setup.objection.as_ref().filter(|objection| !self.notices.says(&objection.text));
                // While an objection stands, lesser doubts would only repeat it.
                let doubts = setup.plan.warnings.iter().chain(self.coarser.for_run(&self.simulation));
                for each in objection.into_iter().chain(doubts.filter(|_| setup.objection.is_none())) {
                    warning(ui, each, &theme, &mut edits);
                }
                ui.add_space(6.0);
                ui.separator();
                stability::show(ui, &self.simulation, &theme, &mut edits);
                ui.collapsing("All settings", |ui| settings::show(ui, &self.simulation, &mut self.tools, &mut edits));
            });
        });
        actions.extend((!edits.is_empty()).then_some(Action::Edit(edits)));
    }
}

/// The scene's own sliders, keys and buttons.
fn controls(ui: &mut Ui, setup: &Setup, is_compact: bool, gap: f32, edits: &mut Vec<Edit>) {
    for each in &setup.settings.sliders {
        edits.extend(
            slider(ui, each, is_compact).map(|value| Edit::set(format!("variables.{}", each.name), tidy(value))),
        );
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
        (ui.spacing_mut().interact_size.y, ui.spacing_mut().button_padding.y) = (16.0, 1.0);
    }
    let (mut value, span) = (slider.value, slider.max - slider.min);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let unit = if slider.unit.is_empty() || slider.unit == "°" {
                slider.unit.clone()
            } else {
                format!(" {}", slider.unit)
            };
            let number = DragValue::new(&mut value).speed(span / 400.0).suffix(unit).update_while_editing(false);
            named(
                ui.add(number.custom_formatter(|value, _| significant(value, 4))),
                &format!("{} value", slider.label),
            );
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

struct ViewSlider {
    slider: scene::Slider,
    edit: Box<dyn Fn(f64) -> Edit>,
}

/// Sliders for the slices or the level, when a 3D view has them.
fn solid_sliders(setup: &Setup, view: &View) -> Vec<ViewSlider> {
    let solids = view.panels.iter().filter(|panel| matches!(panel.space, Space::Solid(_)));
    let styles: Vec<Style> = solids.filter_map(|panel| Some(panel.layers.first()?.style)).collect();
    let plain = |label: String, value, [min, max]: [f64; 2]| scene::Slider {
        name: String::new(),
        label,
        unit: String::new(),
        value,
        min,
        max,
        step: None,
    };
    let mut sliders = Vec::new();
    if styles.iter().any(|style| matches!(style, Style::Volume | Style::Surface)) {
        // Higher than this, a surface passes a superfluid's background and vanishes.
        let (label, reach) = match styles.contains(&Style::Surface) {
            true => ("Level of the surface", [0.05, 0.7]),
            false => ("Level of the glow", [0.02, 0.98]),
        };
        let slider = plain(label.to_owned(), setup.look.level.into(), reach);
        sliders.push(ViewSlider {
            slider,
            edit: Box::new(|level| Edit::set("view.level", tidy(level.clamp(0.01, 0.99)))),
        });
    }
    for axis in (0..3).filter(|_| styles.contains(&Style::Slices)) {
        // A little past each face, where the slice is put away.
        let (size, slices) = (setup.plan.grid.size[axis], setup.look.slices);
        let (reach, state) = (0.55 * size, if slices[axis].abs() > 0.5 * size { ": hidden" } else { "" });
        let label = format!("Slice across {}{state}", COORDINATES[axis]);
        let slider = plain(label, slices[axis].clamp(-reach, reach), [-reach, reach]);
        let moved = move |place| {
            (0..3).map(|other| tidy(if other == axis { place } else { slices[other] })).collect::<toml_edit::Value>()
        };
        sliders.push(ViewSlider { slider, edit: Box::new(move |place| Edit::set("view.slices", moved(place))) });
    }
    sliders
}
