//! The bar along the top. On a projector it holds the title, the equation and the transport.

use std::ffi::OsStr;
use std::path::PathBuf;

use egui::{Align, Align2, Button, Direction, FontId, Frame, Layout, Margin, Panel, RichText, Sense, Ui, vec2};

use super::action::{Action, Page};
use super::pointing::Pointing;
use super::style::{is_upright, named, shortcut};
use super::{aid_buttons, banner, exports, time_line, transport};
use crate::figure::typeset::Block;
use crate::figure::{Theme, theme::semibold};
use crate::scene::blank;
use crate::session::{Command, Session};

/// Below this width the buttons on the right fold into a menu.
const NARROW: f32 = 1240.0;
/// The height of a projector's bar, within its margins.
const SLIM: f32 = 25.0;

pub struct Toolbar<'a> {
    pub session: &'a Session,
    pub page: Page,
    pub pointing: &'a Pointing,
    pub shows_tools: bool,
    pub is_timing: bool,
    pub shows_keys: bool,
}

impl Toolbar<'_> {
    pub fn show(&self, ui: &mut Ui, theme: &Theme) -> Vec<Action> {
        if is_upright(ui.ctx()) {
            return self.show_folded(ui, theme);
        }
        let mut actions = Vec::new();
        let bar = Panel::top("toolbar").frame(Frame::new().fill(theme.surface).inner_margin(Margin::symmetric(14, 8)));
        bar.show(ui, |ui| {
            let is_narrow = ui.available_width() < NARROW;
            ui.horizontal(|ui| {
                self.gallery_button(ui, &mut actions);
                self.menus(ui, &mut actions);
                ui.add_space(6.0);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    if is_narrow {
                        ui.menu_button("Menu", |ui| self.switches(ui, &mut actions));
                    } else {
                        self.switches(ui, &mut actions);
                    }
                    ui.add_space(8.0);
                    banner::cue_buttons(ui, self.session);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.show_title(ui, 20.0, theme));
                });
            });
        });
        actions
    }

    /// On a phone: one menu for all, and the title on a row of its own.
    fn show_folded(&self, ui: &mut Ui, theme: &Theme) -> Vec<Action> {
        let mut actions = Vec::new();
        let bar =
            Panel::top("folded bar").frame(Frame::new().fill(theme.surface).inner_margin(Margin::symmetric(8, 6)));
        bar.show(ui, |ui| {
            ui.horizontal(|ui| {
                self.gallery_button(ui, &mut actions);
                ui.menu_button("Menu", |ui| {
                    self.menus(ui, &mut actions);
                    ui.separator();
                    self.switches(ui, &mut actions);
                });
                let tools = self.shows_run() && ui.add(Button::new("Tools").selected(self.shows_tools)).clicked();
                actions.extend(tools.then_some(Action::ToggleTools));
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| banner::cue_buttons(ui, self.session));
            });
            if self.page != Page::Gallery {
                ui.horizontal(|ui| self.show_title(ui, 17.0, theme));
            }
        });
        actions
    }

    fn gallery_button(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let gallery = ui.add(Button::new("Gallery").selected(self.page == Page::Gallery));
        let gallery = gallery.on_hover_text("Choose a scene or a lecture (G)");
        actions.extend(gallery.clicked().then_some(Action::TogglePage(Page::Gallery)));
    }

    fn menus(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        ui.menu_button("File", |ui| self.file_menu(ui, actions));
        ui.menu_button("Lecture", |ui| self.lecture_menu(ui, actions));
        actions.extend(exports::menu(ui, self.session).map(Action::Export));
        let share = ui.button("Share").on_hover_text("A link and its QR code (Q)");
        actions.extend(share.clicked().then_some(Action::Export(exports::Request::Share)));
    }

    /// Also returns whether there was room for the equation.
    pub fn show_projected(&self, ui: &mut Ui, theme: &Theme) -> (Vec<Action>, bool) {
        let mut actions = Vec::new();
        let mut shows_equation = false;
        let frame = Frame::new().fill(theme.surface).inner_margin(Margin::symmetric(10, 2));
        Panel::top("projected bar").frame(frame).show_separator_line(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding = vec2(6.0, 3.0);
            let row = vec2(ui.available_width(), SLIM);
            ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
                let quiet = |is_on, text: &str| Button::selectable(is_on, RichText::new(text).size(12.0).weak());
                let leave = ui.add(quiet(false, "Leave")).on_hover_text("Leave projector mode (P)");
                actions.extend(leave.clicked().then_some(Action::ToggleProjector));
                let point =
                    egui::containers::menu::MenuButton::from_button(quiet(self.pointing.aid.is_some(), "Point"));
                point.ui(ui, |ui| aid_buttons::show(ui, self.pointing, &mut actions));
                if self.shows_run() {
                    let name = if self.shows_tools { "Hide the tools" } else { "Show the tools" };
                    let tools = named(ui.add(quiet(self.shows_tools, "Tools")), name).on_hover_text(name);
                    actions.extend(tools.clicked().then_some(Action::ToggleTools));
                }
                banner::cue_buttons(ui, self.session);
                if self.shows_run() {
                    let size = vec2((0.3 * row.x).max(250.0).min(ui.available_width()), SLIM);
                    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                        transport::buttons(ui, self.session, vec2(26.0, SLIM - 2.0), theme);
                        ui.add_space(4.0);
                        time_line::show(ui, self.session, theme);
                    });
                }
                ui.add_space(8.0);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    self.show_title(ui, 17.0, theme);
                    shows_equation = self.show_equation(ui, theme);
                });
            });
        });
        (actions, shows_equation)
    }

    /// The title alone, for the class's own window. Returns whether there was room for the equation.
    pub fn show_to_class(&self, ui: &mut Ui, theme: &Theme) -> bool {
        let frame = Frame::new().fill(theme.surface).inner_margin(Margin::symmetric(10, 2));
        let bar = Panel::top("class's bar").frame(frame).show_separator_line(false).show(ui, |ui| {
            ui.allocate_ui_with_layout(vec2(ui.available_width(), SLIM), Layout::left_to_right(Align::Center), |ui| {
                ui.set_min_height(SLIM);
                self.show_title(ui, 19.0, theme);
                self.show_equation(ui, theme)
            })
        });
        bar.inner.inner
    }

    fn shows_run(&self) -> bool {
        self.page == Page::Stage && self.session.slide().is_none()
    }

    fn show_title(&self, ui: &mut Ui, size: f32, theme: &Theme) {
        let mut title = Block::line(ui.ctx(), &self.title(), semibold(size), theme.text);
        if title.size.x > ui.available_width() {
            title = Block::new(ui.ctx(), &self.title(), semibold(13.0), theme.text, ui.available_width().max(120.0));
        }
        let (rect, _) = ui.allocate_exact_size(title.size, Sense::hover());
        title.show(ui, rect.min, Align2::LEFT_TOP);
    }

    /// Returns whether it is done with: shown, or not wanted.
    fn show_equation(&self, ui: &Ui, theme: &Theme) -> bool {
        let is_wanted = self.shows_run() && !self.session.is_asking();
        let Some(equation) = self.session.simulation().setup().equation(false).filter(|_| is_wanted) else {
            return true;
        };
        let sized = |size: f32| Block::line(ui.ctx(), &equation, FontId::proportional(size), theme.text);
        let block = Some(sized(15.0)).filter(|block| block.size.y <= SLIM).unwrap_or_else(|| sized(13.0));
        let room = ui.available_rect_before_wrap();
        let fits = block.size.x + 16.0 <= room.width() && block.size.y <= SLIM + 1.0;
        if fits {
            block.show(ui, room.center(), Align2::CENTER_CENTER);
        }
        fits
    }

    fn title(&self) -> String {
        let cues = banner::on_page(self.session, self.page).and_then(|now| now.cue().title.clone());
        cues.unwrap_or_else(|| match self.page {
            Page::Gallery => "Fieldscope".to_owned(),
            Page::Lab => "The GPU lab".to_owned(),
            Page::Stage if !self.shows_run() => {
                self.session.on_stage().map(|now| now.lecture.title.clone()).unwrap_or_default()
            }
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
            let key = shortcut(ui.ctx(), key);
            actions.extend(ui.add(Button::new(label).shortcut_text(key)).clicked().then_some(action));
        };
        item(ui, "Open…", "Ctrl+O", Action::AskToOpen);
        item(ui, "Save the scene…", "Ctrl+S", Action::AskToSave);
        if !recent.is_empty() {
            ui.separator();
        }
        recent.iter().for_each(|path| open(ui, path.file_name(), path));
    }

    fn lecture_menu(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        for (label, key, action) in [
            ("Write or edit a lecture", "E", Action::ToggleEditor),
            ("Add this as a cue…", "C", Action::ComposeCue),
            ("Present", "F5", Action::Present),
            ("A second window, for the class", "W", Action::ToggleAudience),
        ] {
            actions.extend(ui.add(Button::new(label).shortcut_text(key)).clicked().then_some(action));
        }
        ui.separator();
        aid_buttons::show(ui, self.pointing, actions);
    }

    fn switches(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let mut switches = [
            ("Undo", "Undo the last change (Ctrl+Z)", Action::Send(Command::Undo)),
            ("Redo", "Make it again (Ctrl+Shift+Z)", Action::Send(Command::Redo)),
            ("Lab", "What a GPU buys, on this machine", Action::TogglePage(Page::Lab)),
            ("Timing", "How fast it runs (T)", Action::ToggleTiming),
            ("Theme", "Light or dark (L)", Action::ToggleTheme),
            ("Projector", "Full screen and large type (P)", Action::ToggleProjector),
            ("Picture only", "Hide everything else (H)", Action::TogglePictureOnly),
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
            actions.extend(button.on_hover_text(shortcut(ui.ctx(), tip)).clicked().then_some(action));
        }
    }
}

/// The empty scenes to build on.
pub fn blank_scenes(ui: &mut Ui, session: &Session) {
    for (title, scene) in blank::all() {
        session.send_if(ui.button(title).clicked(), Command::Start(Box::new(scene)));
    }
}
