//! Makes a cue of what is on the stage, and saves it into the lecture.

use std::io::Write;
use std::path::PathBuf;

use egui::{Align2, Context, TextEdit, Ui, Vec2};
use glam::DVec2;

use crate::app::settings::tidy;
use crate::app::{Action, App};
use crate::error::Result;
use crate::scene::Edit;
use crate::scene::lecture::{Lecture, NewCue};

#[derive(Default)]
pub struct Composer {
    is_open: bool,
    /// Until the caption has the keyboard, its letters would act as shortcuts.
    wants_focus: bool,
    caption: String,
    question: String,
    answer: String,
    stops_here: bool,
}

impl Composer {
    pub fn open(&mut self) {
        (self.is_open, self.wants_focus) = (true, true);
    }

    pub fn close(&mut self) {
        self.is_open = false;
    }

    pub fn show(&mut self, context: &Context, actions: &mut Vec<Action>) {
        let window = egui::Window::new("Add a cue").open(&mut self.is_open).collapsible(false).resizable(false);
        window.anchor(Align2::CENTER_CENTER, Vec2::ZERO).default_width(420.0).show(context, |ui| {
            let field = |ui: &mut Ui, name: &str, hint: &str, text: &mut String| {
                let label = ui.label(name);
                let edit = TextEdit::multiline(text).desired_rows(2).desired_width(f32::INFINITY).hint_text(hint);
                ui.add(edit).labelled_by(label.id)
            };
            ui.weak("The cue keeps the scene, its settings, the view and the speed as they are now.");
            let caption = field(ui, "Caption", "What the class should notice", &mut self.caption);
            if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
                caption.request_focus();
            }
            field(ui, "Question", "Optional: the run waits until you reveal the answer", &mut self.question);
            if !self.question.trim().is_empty() {
                field(ui, "Answer", "", &mut self.answer);
            }
            ui.checkbox(&mut self.stops_here, "Pause at the present time");
            actions.extend(ui.button("Add to the lecture").clicked().then_some(Action::AddCue));
        });
    }
}

impl App {
    pub(in crate::app) fn add_cue(&mut self) -> Result<()> {
        let (composer, viewpoint) = (&self.composer, &self.viewpoint);
        let compared = self
            .fork
            .as_ref()
            .and_then(|both| Some((&both.fork.original, both.slider_moves(self.simulation.setup())?)));
        let (simulation, compare) = compared.unwrap_or((&self.simulation, Vec::new()));
        let is_halved = self.fork.is_some() && compare.is_empty();
        let camera = (simulation.setup().look.camera + viewpoint.turn).round().to_array().map(tidy);
        let turned =
            (viewpoint.turn != DVec2::ZERO).then(|| Edit::set("view.camera", toml_edit::Value::from_iter(camera)));
        let cue = NewCue {
            scene: &simulation.edited(turned.as_slice())?,
            sliders: &simulation.setup().settings.sliders,
            compare: &compare,
            view: &simulation.view().name,
            zoom: viewpoint.span.recip(),
            focus: viewpoint.centre,
            speed: self.transport.speed(),
            stop: composer.stops_here.then(|| simulation.time()),
            caption: &composer.caption,
            question: &composer.question,
            answer: &composer.answer,
        };
        let fresh_path =
            |stem: &str| crate::app::files::unused(&self.files.folder, stem, &["toml"]).with_added_extension("toml");
        let (lecture, index) = match &self.presentation {
            None => (Lecture::beginning_with(&cue, &fresh_path("my-lecture"))?, 0),
            Some(now) if now.lecture.is_built_in() => {
                now.lecture.with(&cue, now.index, &fresh_path(now.lecture.origin()))?
            }
            Some(now) => now.lecture.with(&cue, now.index, &PathBuf::from(now.lecture.origin()))?,
        };
        crate::files::write(lecture.origin().as_ref(), |file| write!(file, "{lecture}"))?;
        let caveat =
            if is_halved { ". It has only the changed run: a fork is kept when sliders alone differ." } else { "" };
        self.notices.announce(format!("Added cue {} to {}{caveat}", index + 1, lecture.origin()));
        (self.composer, self.unsaved.has_work) = Default::default();
        self.adopt_lecture(lecture, index);
        self.presentation.iter_mut().for_each(|now| now.is_revealed = true);
        Ok(())
    }
}
