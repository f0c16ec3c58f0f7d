//! Hands on the picture. The scene's schema says what can be added and where its handles are; every change is an edit.

mod drag;
mod gizmo;
mod grip;
mod hand;
mod icons;
mod outline;
mod palette;
mod readout;
mod sheet;
pub mod stock;
mod stroke;
#[cfg(test)]
mod tests;

use egui::{Align, Align2, Frame, Key, Layout, RichText, Slider, Ui, UiBuilder};

use super::style::named;
use super::{Action, App, settings};
use crate::error::Result;
use crate::figure::{Figure, Pane, Place, Theme, theme::semibold};
use crate::scene::{Edit, Section, Settings, Table, Tool};
use crate::simulation::{Inspector, Setup};
use hand::{Gesture, Hand};

/// For the list of keys.
pub const KEYS: [(&str, &str); 2] =
    [("Delete", "Remove what is selected"), ("Shift", "Add several; drag or paint straight")];
/// The brush's width in cells, as far as its slider goes.
const BRUSH_WIDTHS: std::ops::RangeInclusive<f64> = 1.0..=80.0;

#[derive(Clone, Copy, Default)]
enum Mode {
    #[default]
    Select,
    Ruler,
    Add(&'static Section, &'static Tool),
}

impl Mode {
    fn label(self) -> &'static str {
        match self {
            Mode::Select => "Select and move",
            Mode::Ruler => "Ruler",
            Mode::Add(_, tool) => tool.label,
        }
    }

    fn hint(self) -> &'static str {
        match self {
            Mode::Select => "Drag a thing, or its handles. Delete removes it.",
            Mode::Ruler => "Drag to measure a length and an angle.",
            Mode::Add(_, tool) if tool.paints => "Drag to paint; with Shift, in a straight line.",
            Mode::Add(..) => "Click on the picture; with Shift, to add several.",
        }
    }
}

/// One entry of a list. It lapses when the list changes length, since the entries may then have moved.
#[derive(Clone, Copy)]
struct Selection {
    section: &'static Section,
    index: usize,
    of: usize,
}

impl Selection {
    /// The entry that is about to be added.
    fn next(section: &'static Section, settings: &Settings) -> Self {
        let index = settings.list(section).len();
        Self { section, index, of: index + 1 }
    }

    fn table(self, settings: &Settings) -> Option<&Table> {
        Some(settings.list(self.section)).filter(|list| list.len() == self.of)?.get(self.index)
    }

    fn id(self) -> (&'static str, usize) {
        (self.section.key, self.index)
    }
}

#[derive(Default)]
pub struct Tools {
    mode: Mode,
    palette: palette::Palette,
    selection: Option<Selection>,
    /// What the side panel has last been scrolled to.
    revealed: Option<(&'static str, usize)>,
    /// With the index of the panel that it began on.
    gesture: Option<(usize, Gesture)>,
    /// In cells, once it has been chosen.
    brush_width: Option<f64>,
    ruler: Option<readout::Ruler>,
    inspector: Inspector,
    /// The warnings that stood when the picture was last pressed. Any other is what came of that.
    old_warnings: Option<Vec<String>>,
}

impl Tools {
    /// The side panel's part: the brush's width, or the selected entry's settings.
    pub fn inspector(&mut self, ui: &mut Ui, setup: &Setup, theme: &Theme, edits: &mut Vec<Edit>) {
        let card = Frame::new().stroke((1.0, theme.rule)).corner_radius(8).inner_margin(10);
        if matches!(self.mode, Mode::Add(_, tool) if tool.paints) {
            let mut width = self.brush_width(setup);
            card.show(ui, |ui| {
                ui.label(format!("Brush width: {width} {}", if width == 1.0 { "cell" } else { "cells" }));
                ui.spacing_mut().slider_width = ui.available_width();
                let slider = Slider::new(&mut width, BRUSH_WIDTHS).logarithmic(true).step_by(1.0).show_value(false);
                named(ui.add(slider), "Brush width");
            });
            self.brush_width = Some(width);
        }
        let selected = self.selection.and_then(|selection| Some((selection, selection.table(&setup.settings)?)));
        let Some((selection @ Selection { section, index, .. }, table)) = selected else { return };
        let shown = card.show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if ui.button("Delete").clicked() {
                        edits.extend(stock::removal(section, table, &setup.settings));
                    }
                    if ui.button("Copy").on_hover_text("Adds another in the same place").clicked() {
                        edits.push(stock::copy(section, table, &setup.settings));
                        self.selection = Some(Selection::next(section, &setup.settings));
                    }
                    let heading = RichText::new(settings::heading(section, index, table)).font(semibold(14.0));
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(egui::Label::new(heading).truncate())
                    });
                });
            });
            ui.push_id("selected", |ui| settings::entry_rows(ui, setup, table, edits));
        });
        if self.revealed.replace(selection.id()) != Some(selection.id()) {
            let top = shown.response.rect;
            ui.scroll_to_rect(top.with_max_y(top.bottom().min(top.top() + 260.0)), None);
        }
    }

    /// Selects the entry that is about to be added to a list, so that its settings come into view.
    pub fn select_next(&mut self, section: &'static Section, settings: &Settings) {
        (self.mode, self.selection, self.revealed) = (Mode::Select, Some(Selection::next(section, settings)), None);
    }

    fn brush_width(&self, setup: &Setup) -> f64 {
        let suited = || (f64::from(setup.plan.grid.cells.max_element()) / 40.0).round().clamp(3.0, *BRUSH_WIDTHS.end());
        self.brush_width.unwrap_or_else(suited)
    }

    fn obey_keys(&mut self, ui: &Ui, settings: &Settings, edits: &mut Vec<Edit>) {
        let is_typing = ui.ctx().text_edit_focused();
        let pressed = |key| !is_typing && ui.input(|input| input.key_pressed(key));
        if pressed(Key::Escape) {
            (self.mode, self.selection, self.ruler) = (Mode::Select, None, None);
        }
        if let Some(selection) = self.selection.filter(|_| pressed(Key::Delete) || pressed(Key::Backspace)) {
            let table = selection.table(settings);
            edits.extend(table.into_iter().flat_map(|table| stock::removal(selection.section, table, settings)));
            (self.selection, self.gesture) = (None, None);
        }
    }
}

impl App {
    /// Puts the palette at the left of `ui`, and returns the rest.
    pub(super) fn palette(&mut self, ui: &mut Ui) -> Ui {
        let (area, folds, Tools { palette, mode, selection, .. }) =
            (ui.max_rect(), self.is_projecting(), &mut self.tools);
        let width = palette.show(ui, area, mode, &self.simulation.setup().settings, folds, &self.theme);
        *selection = selection.filter(|_| matches!(mode, Mode::Select));
        ui.new_child(UiBuilder::new().id_salt("beside the palette").max_rect(area.with_min_x(area.left() + width)))
    }

    /// Draws the running scene's figure, and lets the pointer work on it.
    pub(super) fn picture(&mut self, ui: &mut Ui, place: Place, actions: &mut Vec<Action>) {
        let mut edits = Vec::new();
        let outcome = self.figure().draw(ui, place).and_then(|panes| self.work_on(ui, &panes, &mut edits));
        self.report(outcome);
        actions.extend((!edits.is_empty()).then_some(Action::Edit(edits)));
    }

    fn figure(&mut self) -> Figure<'_> {
        let (renderer, simulation, viewpoint) = (&mut self.renderer, &mut self.simulation, &mut self.viewpoint);
        Figure { renderer, simulation, viewpoint, theme: self.theme }
    }

    fn work_on(&mut self, ui: &Ui, panes: &[Pane], edits: &mut Vec<Edit>) -> Result<()> {
        let (setup, theme) = (self.simulation.setup().clone(), self.theme);
        self.tools.obey_keys(ui, &setup.settings, edits);
        for pane in panes {
            let is_free = Hand::new(ui, &self.simulation, pane, theme).work(&mut self.tools, edits)?;
            self.figure().steer(pane, is_free)?;
        }
        if !ui.input(|input| input.pointer.primary_down()) {
            self.tools.gesture = None;
        }
        let Tools { inspector, selection, old_warnings, mode, .. } = &mut self.tools;
        match panes.iter().find_map(|pane| Some((pane.placement, pane.response.hover_pos()?))) {
            Some(pointer) => readout::hover(ui, inspector, &mut self.simulation, pointer, &theme)?,
            None => inspector.forget(),
        }
        let is_at_work = matches!(mode, Mode::Add(..)) || selection.is_some();
        let old = old_warnings.as_ref().filter(|_| is_at_work);
        let warning = old.and_then(|old| setup.plan.warnings.iter().find(|warning| !old.contains(&warning.text)));
        if let Some((warning, rect)) = warning.zip(panes.first().map(|pane| pane.placement.rect)) {
            readout::chip(ui, rect, (rect.center_top(), Align2::CENTER_TOP), &warning.text, theme.warning, &theme);
        }
        Ok(())
    }
}
