//! The Export menu. Every export runs on a thread of its own, so the picture keeps moving.

mod dialog;
mod jobs;
mod work;

use std::path::PathBuf;

use egui::{Button, Context, RichText, Ui, ViewportCommand};

use super::{Action, App};
use crate::error::Result;
use crate::export::Curves;
use dialog::{Choices, Kind};

#[derive(Default)]
pub struct Exports {
    dialog: Option<Kind>,
    choices: Choices,
    jobs: jobs::Jobs,
}

#[derive(Clone)]
pub enum Request {
    /// A picture and a snapshot, with no questions asked.
    Capture,
    /// Opens a dialog.
    Ask(Kind),
    /// Exports with what was chosen there.
    Start(Kind),
    /// One of [`Curves::all`] as CSV.
    Plot(usize),
    /// Every sample of every probe as CSV.
    Samples,
    AskForFolder,
    UseFolder(PathBuf),
}

impl Exports {
    pub fn close_dialog(&mut self) {
        self.dialog = None;
    }
}

impl App {
    pub(super) fn export_menu(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let mut item = |ui: &mut Ui, button: Button<'_>, request: Request| {
            actions.extend(ui.add(button).clicked().then_some(Action::Export(request)));
        };
        ui.menu_button("Export", |ui| {
            ui.set_min_width(240.0);
            if self.fork.is_some() {
                ui.label(RichText::new("A snapshot or a sweep has only the changed run.").weak());
            }
            item(ui, Button::new("Picture and snapshot").shortcut_text("S"), Request::Capture);
            ui.separator();
            for (kind, label, formats) in [
                (Kind::Figure, "Figure…", "PNG"),
                (Kind::Clip, "Clip…", "GIF, MP4"),
                (Kind::Data, "Data…", "NumPy, openPMD, VTK"),
                (Kind::Sweep, "Sweep…", "CSV, PNG"),
            ] {
                item(ui, Button::new(label).shortcut_text(formats), Request::Ask(kind));
            }
            ui.menu_button("Plot as CSV", |ui| {
                for (index, curves) in Curves::all(&self.simulation, &self.measurements.1).iter().enumerate() {
                    item(ui, Button::new(curves.title()), Request::Plot(index));
                }
                item(ui, Button::new("Every probe's samples"), Request::Samples);
            });
        });
    }

    pub(super) fn show_exports(&mut self, context: &Context, is_confirmed: bool, actions: &mut Vec<Action>) {
        let Exports { dialog, choices, jobs } = &mut self.exports;
        let requests =
            dialog::show(context, dialog, is_confirmed, choices, &self.simulation, &self.files.folder, &self.theme);
        actions.extend(requests.into_iter().map(Action::Export));
        actions.extend(jobs.show(context, self.notices.room));
    }

    pub(super) fn export(&mut self, request: Request, context: &Context) -> Result<()> {
        self.exports.jobs.check_room(&request)?;
        let work = match request {
            Request::Ask(kind) => {
                self.exports.choices.prepare(kind, &self.theme);
                self.exports.dialog = Some(kind);
                return Ok(());
            }
            Request::AskForFolder => {
                self.files.ask_for_folder(context);
                return Ok(());
            }
            Request::UseFolder(folder) => {
                (self.files.folder, self.preferences.folder) = (folder.clone(), Some(folder));
                return self.preferences.save();
            }
            Request::Capture => self.capture(),
            Request::Plot(index) => self.plot_table(index),
            Request::Samples => self.samples_table(),
            Request::Start(Kind::Figure) => self.figure_file(),
            Request::Start(Kind::Clip) => self.clip_file(),
            Request::Start(Kind::Data) => self.data_folder(),
            Request::Start(Kind::Sweep) => self.sweep_files(),
        };
        self.exports.jobs.start(work?)?;
        self.exports.dialog.take_if(|_| matches!(request, Request::Start(_)));
        Ok(())
    }

    pub(super) fn hold_window_for_exports(&mut self, context: &Context) {
        if context.input(|input| input.viewport().close_requested())
            && let Some(names) = self.exports.jobs.object_to_closing()
        {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.notices.offer(format!("Quitting now would cancel {names}."), "Quit anyway", Action::Quit);
        }
    }

    /// Called as the window closes.
    pub(super) fn finish_exports(&mut self) {
        self.exports.jobs.finish();
    }
}
