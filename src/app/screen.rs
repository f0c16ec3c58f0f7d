//! What one window shows of a session, and how. All that two windows would share is the session's.

use egui::{CentralPanel, Context, CursorIcon, Frame, Ui, ViewportCommand};

use super::action::{Action, Page};
use super::stage::Setting;
use super::toolbar::Toolbar;
use super::{
    banner, composer, exports, file_dialogs, gallery, hints, keys, lab, notices, projector, quick_clicks, stage,
};
use super::{style, timing};
use crate::error::Result;
use crate::figure::{Theme, Viewpoint};
use crate::scene::lecture::Subject;
use crate::session::{self, Command, Event, Session};

/// After a key or a move of the pointer, more is expected for this long.
const ATTENDED_SECONDS: f64 = 0.7;

pub struct Screen {
    pub theme: Theme,
    page: Page,
    pub projector: projector::Projector,
    pub stage: stage::Stage,
    gallery: gallery::Gallery,
    pub lab: lab::LabPage,
    pub timing: timing::TimingPanel,
    pub exports: exports::Exports,
    composer: composer::Composer,
    file_dialogs: file_dialogs::FileDialogs,
    shows_keys: bool,
    is_picture_only: bool,
    pub quick_clicks: quick_clicks::QuickClicks,
    /// By egui's clock.
    last_input: f64,
}

impl Screen {
    pub fn new(context: &Context, session: &Session, format: wgpu::TextureFormat) -> Self {
        let theme = if session.preferences.is_dark { Theme::DARK } else { Theme::LIGHT };
        context.set_fonts(crate::figure::theme::fonts());
        style::apply(context, &theme);
        Self {
            theme,
            page: Page::Stage,
            projector: Default::default(),
            stage: stage::Stage::new(session.simulation().gpu(), format),
            gallery: Default::default(),
            lab: Default::default(),
            timing: Default::default(),
            exports: Default::default(),
            composer: Default::default(),
            file_dialogs: Default::default(),
            shows_keys: false,
            is_picture_only: false,
            quick_clicks: Default::default(),
            last_input: f64::NEG_INFINITY,
        }
    }

    /// What the session needs to know of this frame.
    pub fn frame(&mut self, context: &Context) -> session::Frame {
        let time = context.input(|input| input.time);
        if context.input(|input| !input.events.is_empty() || input.pointer.any_down()) {
            self.last_input = time;
        }
        session::Frame {
            time,
            shows_run: self.page == Page::Stage,
            is_attended: time - self.last_input < ATTENDED_SECONDS,
            is_projecting: self.projector.is_on,
            times_each_pass: self.timing.is_open,
        }
    }

    /// Call after each of the session's ticks, whether or not the window is on show.
    pub fn keep_up(&mut self, context: &Context, session: &mut Session, seconds: f64) {
        self.follow(context, session);
        self.exports.hold_window(context, session);
        let is_handled = context.input(|input| input.pointer.is_decidedly_dragging() || input.is_scrolling());
        let is_moving = session.is_playing() || is_handled || session.playback.replay.is_some();
        self.stage.viewpoint.pace(is_moving.then_some(seconds as f32));
        if is_moving || session.is_busy() {
            context.request_repaint();
        }
    }

    pub fn follow(&mut self, context: &Context, session: &mut Session) {
        for event in std::mem::take(&mut session.events) {
            match event {
                Event::NewRun => {
                    self.page = Page::Stage;
                    self.stage.begin_run();
                }
                Event::Cue(cue) => {
                    self.page = banner::page_of(&cue);
                    if let Subject::Lab(experiment) = &cue.subject {
                        session.report(self.lab.choose(experiment));
                    } else {
                        self.stage.viewpoint = Viewpoint::zoomed(cue.zoom, cue.focus);
                        self.timing.is_open = cue.timing;
                    }
                }
                Event::CueAdded => self.composer = Default::default(),
                Event::WasProjecting => self.projector.switch(context, true),
                Event::Quit => context.send_viewport_cmd(ViewportCommand::Close),
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let context = &ui.ctx().clone();
        self.projector.fit(context);
        // Before anything is drawn, so that this very frame shows what a key did.
        self.perform_all(keys::pressed(context), context, session);
        let is_confirmed = keys::confirms(context);
        self.file_dialogs.keep_up(context, session);
        let Self { theme, page, shows_keys, .. } = *self;
        let shows_tools = self.stage.shows_tools;
        let toolbar = Toolbar { session, page, shows_tools, is_timing: self.timing.is_open, shows_keys };
        let (mut actions, setting) = if self.is_picture_only && page == Page::Stage {
            (Vec::new(), Setting::PictureOnly)
        } else if self.projector.is_on {
            let (actions, shows_equation) = toolbar.show_projected(ui, &theme);
            (actions, Setting::Projector(shows_equation))
        } else {
            (toolbar.show(ui, &theme), Setting::Desk)
        };
        if page == Page::Stage && setting == Setting::Desk {
            hints::show(ui, session, &theme);
        }
        if page == Page::Lab {
            banner::show(ui, session, page, &theme);
        }
        let whole = ui.available_rect_before_wrap();
        // Where messages go: over the pictures, or else the page.
        let mut room = whole.shrink(12.0);
        let panel = CentralPanel::default().frame(Frame::new());
        match page {
            Page::Gallery => _ = panel.show(ui, |ui| self.gallery.show(ui, session, &theme)),
            Page::Lab => _ = panel.show(ui, |ui| self.lab.show(ui, session, &theme)),
            Page::Stage => {
                self.lab.leave();
                self.timing.begin(ui.painter(), session);
                room = self.stage.show(ui, session, theme, setting);
                self.timing.show(ui.painter(), whole, session.simulation(), &theme);
            }
        }
        self.exports.jobs.show(context, session, room);
        let export = self.exports.dialog.show(context, is_confirmed, session, self.stage.viewpoint, &theme);
        actions.extend(export.map(Action::Export));
        self.composer.show(context, session, &self.stage.viewpoint);
        keys::show_list(context, &mut self.shows_keys, &theme);
        notices::show(context, session, room, &theme);
        self.perform_all(actions, context, session);
        if !context.input(|input| input.pointer.any_down()) {
            session.end_gesture();
            if session.is_kept_waiting() {
                context.set_cursor_icon(CursorIcon::Progress);
            }
        }
    }

    fn perform_all(&mut self, actions: Vec<Action>, context: &Context, session: &mut Session) {
        if !actions.is_empty() || session.has_commands() {
            context.request_repaint();
        }
        for action in actions {
            let outcome = self.perform(action, context, session);
            session.report(outcome);
        }
        session.carry_out();
        self.follow(context, session);
    }

    pub fn perform(&mut self, action: Action, context: &Context, session: &mut Session) -> Result<()> {
        match action {
            Action::Send(Command::PlayOrPause) if self.page == Page::Lab => self.lab.run_or_cancel(),
            Action::Send(command) => session.send(command),
            Action::Zoom(factor) => self.stage.viewpoint.zoom(factor),
            Action::ZoomToFit => self.stage.viewpoint.reset(),
            Action::AskToOpen => self.file_dialogs.ask_to_open(session),
            Action::AskToSave => self.file_dialogs.ask_to_save(session),
            Action::Export(exports::Request::AskForFolder) => self.file_dialogs.ask_for_folder(session),
            Action::Export(request) => self.exports.start(request, session, self.stage.viewpoint, self.theme)?,
            Action::ComposeCue => self.composer.open(),
            Action::TogglePage(page) => {
                self.page = if self.page == page { Page::Stage } else { page };
                self.gallery.begin_search();
            }
            Action::ToggleTiming => self.timing.is_open ^= true,
            Action::ToggleKeys => self.shows_keys ^= true,
            Action::ToggleTheme => {
                self.theme = if self.theme.dark { Theme::LIGHT } else { Theme::DARK };
                style::apply(context, &self.theme);
                session.send(Command::PreferDark(self.theme.dark));
            }
            Action::ToggleFullScreen => {
                let is_full = context.input(|input| input.viewport().fullscreen == Some(true));
                context.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
            }
            Action::ToggleProjector => self.projector.switch(context, !self.projector.is_on),
            Action::TogglePictureOnly => {
                self.is_picture_only ^= true;
                if self.is_picture_only {
                    session.notices.announce("H or Esc brings back the controls.".to_owned());
                }
            }
            Action::ToggleTools => {
                self.stage.shows_tools ^= true;
                self.stage.tools = Default::default();
            }
            Action::TurnBoard => self.stage.board_page += 1,
            Action::Dismiss => {
                self.is_picture_only = false;
                self.page = Page::Stage;
                self.shows_keys = false;
                self.composer.is_open = false;
                self.exports.dialog.open = None;
                session.notices.clear_error();
            }
        }
        Ok(())
    }
}
