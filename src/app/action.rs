//! Everything that the user can ask for, by pointer or by key.

use std::path::PathBuf;

use super::{App, Page, exports, style};
use crate::error::{Error, Result};
use crate::figure::Theme;
use crate::scene::{Edit, Scene};

#[derive(Clone)]
pub enum Action {
    PlayOrPause,
    Step,
    Restart,
    /// So many notches faster; negative for slower.
    Faster(isize),
    /// Rewinds, or winds forward again, to this time.
    Seek(f64),
    /// One checkpoint back.
    Back,
    ToggleFork,
    /// Ends a fork in favour of the run that was not changed.
    KeepOriginal,
    LastGoodState,

    Edit(Vec<Edit>),
    /// Edits after which a run that was stopped plays on.
    Mend(Vec<Edit>),
    Undo,
    Redo,

    Show(String),
    NextView,
    Zoom(f64),
    ZoomToFit,

    /// A built-in name, or the path of a scene, lecture or snapshot.
    Open(PathBuf),
    Start(Box<Scene>),
    /// Goes back to where the window was when it last closed.
    Resume,
    AskToOpen,
    AskToSave,
    /// The scene has been written to this file.
    Saved(PathBuf),
    Export(exports::Request),

    /// Reveals the answer, or else goes to the next cue.
    Forward,
    PreviousCue,
    GoToCue(usize),
    ComposeCue,
    AddCue,
    CloseLecture,

    ToggleGallery,
    ToggleLab,
    ToggleTiming,
    ToggleKeys,
    ToggleTheme,
    ToggleFullScreen,
    ToggleProjector,
    Dismiss,
    Quit,
    Announce(String),
    Complain(Error),
}

impl App {
    pub(super) fn perform_all(&mut self, actions: Vec<Action>, context: &egui::Context) {
        for action in actions {
            let outcome = self.perform(action, context);
            self.report(outcome);
            context.request_repaint();
        }
    }

    /// Whatever fails, the running scene goes on.
    pub(super) fn perform(&mut self, action: Action, context: &egui::Context) -> Result<()> {
        match action {
            Action::PlayOrPause if self.page == Page::Lab => self.lab.run_or_cancel(),
            Action::PlayOrPause => self.transport.is_playing ^= true,
            Action::Step => {
                self.transport.is_playing = false;
                self.leave_the_past();
                self.simulation.ask_for_step();
            }
            Action::Restart => {
                self.simulation.restart()?;
                self.has_started_again()?;
            }
            Action::Faster(notches) => self.transport.shift_speed(notches),
            Action::Seek(time) => self.seek(time)?,
            Action::Back => self.seek_back()?,
            Action::ToggleFork if self.fork.is_some() => self.end_fork(false),
            Action::ToggleFork => self.begin_fork()?,
            Action::KeepOriginal => self.end_fork(true),
            Action::LastGoodState => self.go_to_last_good_state()?,

            Action::Edit(edits) => {
                self.edit(&edits)?;
                self.unsaved.note(&edits);
            }
            Action::Mend(edits) => {
                self.perform(Action::Edit(edits), context)?;
                self.transport.is_playing = true;
            }
            Action::Undo => self.step_through_edits(true)?,
            Action::Redo => self.step_through_edits(false)?,

            Action::Show(view) => self.simulation.show(&view),
            Action::NextView => {
                let setup = self.simulation.setup().clone();
                let mut from_current =
                    setup.plan.views.iter().cycle().skip_while(|view| view.name != self.simulation.view().name);
                let next = from_current.nth(1).map(|view| view.name.clone());
                self.simulation.show(&next.unwrap_or_default());
            }
            Action::Zoom(factor) => self.viewpoint.zoom(factor),
            Action::ZoomToFit => self.viewpoint.reset(),

            Action::Open(path) => self.open(&path)?,
            Action::Start(scene) => self.start(*scene)?,
            Action::Resume => self.resume_session(context, true)?,
            Action::AskToOpen => self.files.ask_to_open(context),
            Action::AskToSave => self.ask_to_save(context),
            Action::Saved(path) => self.note_saved(&path),
            Action::Export(request) => self.export(request, context)?,

            Action::Forward => self.go_forward()?,
            Action::PreviousCue => self.go_to_previous_cue()?,
            Action::GoToCue(index) => self.go_to_cue(index, false)?,
            Action::ComposeCue => self.composer.open(),
            Action::AddCue => self.add_cue()?,
            Action::CloseLecture => self.close_lecture(),

            Action::ToggleGallery => {
                self.toggle_page(Page::Gallery);
                self.gallery.begin_search();
            }
            Action::ToggleLab => self.toggle_page(Page::Lab),
            Action::ToggleTiming => self.timing.is_open ^= true,
            Action::ToggleKeys => self.shows_keys ^= true,
            Action::ToggleTheme => {
                self.theme = if self.theme.dark { Theme::LIGHT } else { Theme::DARK };
                style::apply(context, &self.theme);
                self.preferences.is_dark = self.theme.dark;
                self.preferences.save()?;
            }
            Action::ToggleFullScreen => {
                let is_full = context.input(|input| input.viewport().fullscreen == Some(true));
                context.send_viewport_cmd(egui::ViewportCommand::Fullscreen(!is_full));
            }
            Action::ToggleProjector => self.projector.switch(context, !self.projector.is_on),
            Action::Dismiss => {
                (self.page, self.shows_keys) = (Page::Stage, false);
                self.composer.close();
                self.exports.close_dialog();
                self.notices.clear_error();
            }
            Action::Quit => context.send_viewport_cmd(egui::ViewportCommand::Close),
            Action::Announce(message) => self.notices.announce(message),
            Action::Complain(error) => return Err(error),
        }
        Ok(())
    }

    fn toggle_page(&mut self, page: Page) {
        self.page = if self.page == page { Page::Stage } else { page };
    }
}
