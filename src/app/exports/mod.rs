//! The Export menu. Every export runs on a thread of its own, so the picture keeps moving.

mod dialog;
mod figure;
mod jobs;
mod look;
mod preview;
mod runs;
mod teaching;
mod work;

use egui::{Button, Context, RichText, Ui, ViewportCommand};

use crate::error::Result;
use crate::export::Curves;
use crate::figure::{Theme, Viewpoint};
use crate::session::{Command, Session};
pub use dialog::Request;
use dialog::{Dialog, Kind};

#[derive(Default)]
pub struct Exports {
    pub dialog: Dialog,
    pub jobs: jobs::Jobs,
}

pub fn menu(ui: &mut Ui, session: &Session) -> Option<Request> {
    let mut chosen = None;
    let mut item =
        |ui: &mut Ui, button: Button<'_>, request| chosen = ui.add(button).clicked().then_some(request).or(chosen);
    ui.menu_button("Export", |ui| {
        ui.set_min_width(240.0);
        if session.fork.is_some() {
            ui.label(RichText::new("A snapshot or a sweep has only the changed run.").weak());
        }
        item(ui, Button::new("Picture and snapshot").shortcut_text("S"), Request::Capture);
        ui.separator();
        for (kind, label, formats) in [
            (Kind::Figure, "Figure…", "PNG, PDF, SVG"),
            (Kind::Clip, "Clip…", "GIF, MP4"),
            (Kind::Data, "Data…", "NumPy, openPMD, VTK"),
            (Kind::Sweep, "Sweep…", "CSV, PNG"),
            (Kind::Lecture, "The lecture…", "PDF, MP4, one file"),
            (Kind::Exercise, "An exercise…", "TOML"),
        ] {
            item(ui, Button::new(label).shortcut_text(formats), Request::Ask(kind));
        }
        ui.menu_button("Plot as CSV", |ui| {
            for (index, curves) in Curves::all(session.simulation(), &session.run.measurements).iter().enumerate() {
                item(ui, Button::new(curves.title()), Request::Plot(index));
            }
            item(ui, Button::new("Every probe's samples"), Request::Samples);
        });
    });
    chosen
}

impl Exports {
    pub fn start(&mut self, request: Request, session: &mut Session, viewpoint: Viewpoint, theme: Theme) -> Result<()> {
        if let Request::Ask(kind) = request {
            self.dialog.ask(kind, &theme);
            return Ok(());
        }
        self.jobs.check_room()?;
        let mut exporter = work::Exporter { session, choices: &self.dialog, viewpoint, theme };
        let work = match request {
            Request::Ask(_) | Request::AskForFolder => return Ok(()),
            Request::Capture => exporter.capture(),
            Request::Plot(index) => exporter.plot_table(index),
            Request::Samples => exporter.samples_table(),
            Request::Start(Kind::Figure) => exporter.figure_file(),
            Request::Start(Kind::Clip) => exporter.clip_file(),
            Request::Start(Kind::Data) => exporter.data_folder(),
            Request::Start(Kind::Sweep) => exporter.sweep_files(),
            Request::Start(Kind::Lecture) => exporter.lecture_file(),
            Request::Start(Kind::Exercise) => exporter.exercise_file(),
        };
        self.jobs.start(work?, session)?;
        self.dialog.open.take_if(|_| matches!(request, Request::Start(_)));
        Ok(())
    }

    pub fn hold_window(&mut self, context: &Context, session: &mut Session) {
        if context.input(|input| input.viewport().close_requested())
            && let Some(names) = self.jobs.object_to_closing()
        {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            let offers = vec![("Quit anyway".to_owned(), Command::Quit)];
            session.notices.offer(format!("Quitting now would cancel {names}."), offers);
        }
    }
}
