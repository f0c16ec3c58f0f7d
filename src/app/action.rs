//! Everything that the user can ask for, by pointer or by key.

use std::path::PathBuf;

use super::{App, Page, exports, style};
use crate::error::{Error, Result};
use crate::figure::{Theme, Viewpoint};
use crate::scene::{Edit, Scene};
use crate::simulation::Simulation;
use crate::snapshot::Snapshot;

#[derive(Clone)]
pub enum Action {
    PlayOrPause,
    Step,
    Restart,
    /// So many notches faster; negative for slower.
    Faster(isize),
    Edit(Vec<Edit>),
    Show(String),
    NextView,
    Zoom(f64),
    ZoomToFit,
    /// A gallery name, a scene file or a snapshot.
    Open(PathBuf),
    AskToOpen,
    AskToSave,
    /// The scene has been written to this file.
    Saved(PathBuf),
    Export(exports::Request),
    ToggleGallery,
    ToggleLab,
    ToggleTiming,
    ToggleKeys,
    ToggleTheme,
    ToggleFullScreen,
    Dismiss,
    Announce(String),
    Complain(Error),
}

impl App {
    /// Whatever fails, the running scene goes on.
    pub(super) fn perform(&mut self, action: Action, context: &egui::Context) -> Result<()> {
        match action {
            Action::PlayOrPause => self.transport.is_playing ^= true,
            Action::Step => {
                self.transport.is_playing = false;
                self.simulation.ask_for_step();
            }
            Action::Restart => self.simulation.restart()?,
            Action::Faster(notches) => self.transport.shift_speed(notches),
            Action::Edit(edits) => {
                self.simulation.edit(&edits)?;
                self.notices.clear_error();
            }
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
            Action::AskToOpen => self.files.ask_to_open(context),
            Action::AskToSave => self.files.ask_to_save(context, self.simulation.scene()),
            Action::Saved(path) => self.notices.announce(format!("Saved the scene as {}", path.display())),
            Action::Export(request) => self.export(request, context)?,
            Action::ToggleGallery => self.toggle_page(Page::Gallery),
            Action::ToggleLab => self.toggle_page(Page::Lab),
            Action::ToggleTiming => self.timing.is_open ^= true,
            Action::ToggleKeys => self.shows_keys ^= true,
            Action::ToggleTheme => {
                self.theme = if self.theme.dark { Theme::LIGHT } else { Theme::DARK };
                style::apply(context, &self.theme);
            }
            Action::ToggleFullScreen => {
                let is_full = context.input(|input| input.viewport().fullscreen == Some(true));
                context.send_viewport_cmd(egui::ViewportCommand::Fullscreen(!is_full));
            }
            Action::Dismiss => {
                (self.page, self.shows_keys) = (Page::Stage, false);
                self.notices.clear_error();
            }
            Action::Announce(message) => self.notices.announce(message),
            Action::Complain(error) => return Err(error),
        }
        Ok(())
    }

    fn toggle_page(&mut self, page: Page) {
        self.page = if self.page == page { Page::Stage } else { page };
    }

    fn open(&mut self, path: &std::path::Path) -> Result<()> {
        let gpu = self.simulation.gpu();
        self.simulation = match Snapshot::is_named_by(path) {
            true => Simulation::resume(gpu, &Snapshot::open(path)?)?,
            false => Simulation::new(gpu, Scene::open(path)?)?,
        };
        (self.viewpoint, self.transport, self.page) = (Viewpoint::default(), Default::default(), Page::Stage);
        self.tools = Default::default();
        self.measurements.1.clear();
        self.notices.clear_error();
        Ok(())
    }
}
