//! The bar along the top. On a projector it holds little but the title.

use egui::{Align, Button, Frame, Label, Layout, Margin, Panel, RichText, Ui};

use super::{Action, App, Page};
use crate::figure::theme::semibold;
use crate::scene::blank;

/// Below this width the buttons on the right fold into a menu.
const NARROW: f32 = 1060.0;

impl App {
    pub(super) fn toolbar(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let margin = Margin::symmetric(14, if self.is_projecting() { 4 } else { 8 });
        let bar = Panel::top("toolbar").frame(Frame::new().fill(self.theme.surface).inner_margin(margin));
        bar.show_separator_line(!self.is_projecting()).show(ui, |ui| {
            let is_narrow = ui.available_width() < NARROW;
            ui.horizontal(|ui| {
                if !self.is_projecting() {
                    let gallery = ui.add(Button::new("Gallery").selected(self.page == Page::Gallery));
                    let gallery = gallery.on_hover_text("Choose a scene or a lecture (G)");
                    actions.extend(gallery.clicked().then_some(Action::ToggleGallery));
                    ui.menu_button("File", |ui| self.file_menu(ui, actions));
                    self.export_menu(ui, actions);
                    ui.add_space(6.0);
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    if self.is_projecting() {
                        let leave = ui.add(Button::selectable(false, RichText::new("Leave").weak()));
                        let leave = leave.on_hover_text("Leave projector mode (P)");
                        actions.extend(leave.clicked().then_some(Action::ToggleProjector));
                    } else if is_narrow {
                        ui.menu_button("Menu", |ui| {
                            self.switches().into_iter().for_each(|each| each.show(ui, actions))
                        });
                    } else {
                        self.switches().into_iter().rev().for_each(|each| each.show(ui, actions));
                    }
                    ui.add_space(8.0);
                    self.cue_buttons(ui, actions);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(Label::new(RichText::new(self.title()).font(semibold(20.0))).truncate());
                    });
                });
            });
        });
    }

    fn title(&self) -> String {
        match self.page {
            Page::Gallery => "Fieldscope".to_owned(),
            Page::Lab => self.cue_title().unwrap_or_else(|| "The GPU lab".to_owned()),
            Page::Stage => self.cue_title().unwrap_or_else(|| self.simulation.setup().title()),
        }
    }

    fn file_menu(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        ui.menu_button("New", |ui| blank_scenes(ui, actions));
        self.unsaved.menu(ui, actions);
        let mut item = |ui: &mut Ui, label: &str, key: &str, action: Action| {
            actions.extend(ui.add(Button::new(label).shortcut_text(key)).clicked().then_some(action));
        };
        item(ui, "Open…", "Ctrl+O", Action::AskToOpen);
        item(ui, "Save the scene…", "Ctrl+S", Action::AskToSave);
        item(ui, "Add this as a cue…", "C", Action::ComposeCue);
        if !self.preferences.recent.is_empty() {
            ui.separator();
        }
        for path in &self.preferences.recent {
            item(ui, &path.file_name().unwrap_or_default().to_string_lossy(), "", Action::Open(path.clone()));
        }
    }

    fn switches(&self) -> [Switch; 7] {
        let plain = |label, tip, action| Switch { label, tip, action, is_on: false, is_enabled: true };
        [
            Switch { is_enabled: self.undo.can_undo(), ..plain("Undo", "Undo the last change (Ctrl+Z)", Action::Undo) },
            Switch { is_enabled: self.undo.can_redo(), ..plain("Redo", "Make it again (Ctrl+Shift+Z)", Action::Redo) },
            Switch {
                is_on: self.page == Page::Lab,
                ..plain("Lab", "What a GPU buys, on this machine", Action::ToggleLab)
            },
            Switch { is_on: self.timing.is_open, ..plain("Timing", "How fast it runs (T)", Action::ToggleTiming) },
            plain("Theme", "Light or dark (L)", Action::ToggleTheme),
            plain("Projector", "Full screen and large type (P)", Action::ToggleProjector),
            Switch { is_on: self.shows_keys, ..plain("Keys", "List the keys (?)", Action::ToggleKeys) },
        ]
    }
}

/// The empty scenes to build on.
pub fn blank_scenes(ui: &mut Ui, actions: &mut Vec<Action>) {
    for (title, scene) in blank::all() {
        actions.extend(ui.button(title).clicked().then(|| Action::Start(Box::new(scene))));
    }
}

struct Switch {
    label: &'static str,
    tip: &'static str,
    action: Action,
    is_on: bool,
    is_enabled: bool,
}

impl Switch {
    fn show(self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let button = ui.add_enabled(self.is_enabled, Button::selectable(self.is_on, self.label));
        actions.extend(button.on_hover_text(self.tip).clicked().then_some(self.action));
    }
}
