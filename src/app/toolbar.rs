//! The bar along the top. On a projector it holds little but the title.

use std::ffi::OsStr;
use std::path::PathBuf;

use egui::{Align, Button, Frame, Label, Layout, Margin, Panel, RichText, Ui};

use super::action::{Action, Page};
use super::{banner, exports};
use crate::figure::{Theme, theme::semibold};
use crate::scene::blank;
use crate::session::{Command, Session};

/// Below this width the buttons on the right fold into a menu.
const NARROW: f32 = 1060.0;

pub struct Toolbar<'a> {
    pub session: &'a Session,
    pub page: Page,
    pub is_projecting: bool,
    pub is_timing: bool,
    pub shows_keys: bool,
}

impl Toolbar<'_> {
    pub fn show(&self, ui: &mut Ui, theme: &Theme, actions: &mut Vec<Action>) {
        let margin = Margin::symmetric(14, if self.is_projecting { 4 } else { 8 });
        let bar = Panel::top("toolbar").frame(Frame::new().fill(theme.surface).inner_margin(margin));
        bar.show_separator_line(!self.is_projecting).show(ui, |ui| {
            let is_narrow = ui.available_width() < NARROW;
            ui.horizontal(|ui| {
                if !self.is_projecting {
                    let gallery = ui.add(Button::new("Gallery").selected(self.page == Page::Gallery));
                    let gallery = gallery.on_hover_text("Choose a scene or a lecture (G)");
                    actions.extend(gallery.clicked().then_some(Action::TogglePage(Page::Gallery)));
                    ui.menu_button("File", |ui| self.file_menu(ui, actions));
                    actions.extend(exports::menu(ui, self.session).map(Action::Export));
                    ui.add_space(6.0);
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    if self.is_projecting {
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
                    banner::cue_buttons(ui, self.session);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(Label::new(RichText::new(self.title()).font(semibold(20.0))).truncate());
                    });
                });
            });
        });
    }

    fn title(&self) -> String {
        let cues = banner::on_page(self.session, self.page).and_then(|now| now.cue().title.clone());
        cues.unwrap_or_else(|| match self.page {
            Page::Gallery => "Fieldscope".to_owned(),
            Page::Lab => "The GPU lab".to_owned(),
            Page::Stage => self.session.simulation().setup().title(),
        })
    }

    fn file_menu(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        ui.menu_button("New", |ui| blank_scenes(ui, self.session));
        let open = |ui: &mut Ui, name: Option<&OsStr>, path: &PathBuf| {
            let is_chosen = ui.button(name.unwrap_or_default().to_string_lossy()).clicked();
            self.session.send_if(is_chosen, Command::Open(path.clone()));
        };
        let (unsaved, recent) = (&self.session.unsaved.files, &self.session.preferences.recent);
        if !unsaved.is_empty() {
            ui.menu_button("Left unsaved", |ui| unsaved.iter().for_each(|path| open(ui, path.file_stem(), path)));
        }
        let mut item = |ui: &mut Ui, label: &str, key: &str, action: Action| {
            actions.extend(ui.add(Button::new(label).shortcut_text(key)).clicked().then_some(action));
        };
        item(ui, "Open…", "Ctrl+O", Action::AskToOpen);
        item(ui, "Save the scene…", "Ctrl+S", Action::AskToSave);
        item(ui, "Add this as a cue…", "C", Action::ComposeCue);
        if !recent.is_empty() {
            ui.separator();
        }
        recent.iter().for_each(|path| open(ui, path.file_name(), path));
    }

    fn switches(&self) -> [Switch; 7] {
        let plain = |label, tip, action| Switch { label, tip, action, is_on: false, is_enabled: true };
        let switch = |label, tip, action, is_on| Switch { is_on, ..plain(label, tip, action) };
        let step = |label, tip, command, versions: &[_]| Switch {
            is_enabled: !versions.is_empty(),
            ..plain(label, tip, Action::Send(command))
        };
        [
            step("Undo", "Undo the last change (Ctrl+Z)", Command::Undo, &self.session.undo.earlier),
            step("Redo", "Make it again (Ctrl+Shift+Z)", Command::Redo, &self.session.undo.later),
            switch("Lab", "What a GPU buys, on this machine", Action::TogglePage(Page::Lab), self.page == Page::Lab),
            switch("Timing", "How fast it runs (T)", Action::ToggleTiming, self.is_timing),
            plain("Theme", "Light or dark (L)", Action::ToggleTheme),
            plain("Projector", "Full screen and large type (P)", Action::ToggleProjector),
            switch("Keys", "List the keys (?)", Action::ToggleKeys, self.shows_keys),
        ]
    }
}

/// The empty scenes to build on.
pub fn blank_scenes(ui: &mut Ui, session: &Session) {
    for (title, scene) in blank::all() {
        session.send_if(ui.button(title).clicked(), Command::Start(Box::new(scene)));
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
