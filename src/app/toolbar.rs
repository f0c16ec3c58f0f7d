//! The bar along the top. On a projector it holds little but the title.

use std::ffi::OsStr;
use std::path::PathBuf;

use egui::{Align, Button, Direction, Frame, Label, Layout, Margin, Panel, RichText, Ui};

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
    pub fn show(&self, ui: &mut Ui, theme: &Theme) -> Vec<Action> {
        let mut actions = Vec::new();
        let margin = Margin::symmetric(14, if self.is_projecting { 4 } else { 8 });
        let bar = Panel::top("toolbar").frame(Frame::new().fill(theme.surface).inner_margin(margin));
        bar.show_separator_line(!self.is_projecting).show(ui, |ui| {
            let is_narrow = ui.available_width() < NARROW;
            ui.horizontal(|ui| {
                if !self.is_projecting {
                    let gallery = ui.add(Button::new("Gallery").selected(self.page == Page::Gallery));
                    let gallery = gallery.on_hover_text("Choose a scene or a lecture (G)");
                    actions.extend(gallery.clicked().then_some(Action::TogglePage(Page::Gallery)));
                    ui.menu_button("File", |ui| self.file_menu(ui, &mut actions));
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
                        ui.menu_button("Menu", |ui| self.switches(ui, &mut actions));
                    } else {
                        self.switches(ui, &mut actions);
                    }
                    ui.add_space(8.0);
                    banner::cue_buttons(ui, self.session);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(Label::new(RichText::new(self.title()).font(semibold(20.0))).truncate());
                    });
                });
            });
        });
        actions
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
        let unsaved = &self.session.unsaved.files;
        let recent = &self.session.preferences.recent;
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

    fn switches(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let mut switches = [
            ("Undo", "Undo the last change (Ctrl+Z)", Action::Send(Command::Undo)),
            ("Redo", "Make it again (Ctrl+Shift+Z)", Action::Send(Command::Redo)),
            ("Lab", "What a GPU buys, on this machine", Action::TogglePage(Page::Lab)),
            ("Timing", "How fast it runs (T)", Action::ToggleTiming),
            ("Theme", "Light or dark (L)", Action::ToggleTheme),
            ("Projector", "Full screen and large type (P)", Action::ToggleProjector),
            ("Keys", "List the keys (?)", Action::ToggleKeys),
        ];
        if ui.layout().main_dir() == Direction::RightToLeft {
            switches.reverse();
        }
        for (label, tip, action) in switches {
            let (is_enabled, is_on) = match action {
                Action::Send(Command::Undo) => (!self.session.undo.earlier.is_empty(), false),
                Action::Send(Command::Redo) => (!self.session.undo.later.is_empty(), false),
                Action::TogglePage(page) => (true, self.page == page),
                Action::ToggleTiming => (true, self.is_timing),
                Action::ToggleKeys => (true, self.shows_keys),
                _ => (true, false),
            };
            let button = ui.add_enabled(is_enabled, Button::selectable(is_on, label));
            actions.extend(button.on_hover_text(tip).clicked().then_some(action));
        }
    }
}

/// The empty scenes to build on.
pub fn blank_scenes(ui: &mut Ui, session: &Session) {
    for (title, scene) in blank::all() {
        session.send_if(ui.button(title).clicked(), Command::Start(Box::new(scene)));
    }
}
