//! The present cue's words, its question, and what it does.

use egui::{DragValue, RichText, TextEdit, Ui};
use itertools::Itertools;
use toml_edit::Value as Toml;

use super::fields::{Fields, preview};
use crate::app::action::Action;
use crate::app::style::{caption, choice_text, named};
use crate::figure::Theme;
use crate::figure::words::letter;
use crate::scene::Scene;
use crate::scene::lecture::{Change, MOST_CHOICES, Question, Reveal, Slide, Subject};
use crate::session::{Command, Presentation, Session, tidy};
use crate::simulation::Framing;
use crate::text::plain;

pub struct Form<'a> {
    pub session: &'a Session,
    pub now: &'a Presentation,
    pub fields: &'a mut Fields,
    pub framing: Framing,
    pub theme: &'a Theme,
    pub actions: &'a mut Vec<Action>,
}

impl Form<'_> {
    fn set(&self, keys: Vec<(&'static str, Option<Toml>)>) {
        self.session.send(Command::ChangeLecture(Change::Set(self.now.index, keys)));
    }

    fn heading(&self, ui: &mut Ui, name: &str) {
        ui.add_space(4.0);
        caption(ui, name, self.theme);
    }

    /// An empty text takes its key out, unless that is what makes the cue a slide or a question.
    fn text(&mut self, ui: &mut Ui, (name, key): (&str, &'static str), stored: &str, rows: usize, hint: &str) {
        self.heading(ui, name);
        let typed = self.fields.edit(ui, name, stored, self.session.has_commands(), |text| {
            let edit = if rows > 1 { TextEdit::multiline(text).desired_rows(rows) } else { TextEdit::singleline(text) };
            edit.desired_width(f32::INFINITY).hint_text(hint)
        });
        if let Some(typed) = typed {
            let is_kept = !typed.trim().is_empty() || ["text", "question"].contains(&key);
            self.set(vec![(key, is_kept.then(|| typed.trim().into()))]);
        }
        // The stage shows a slide's text.
        if key != "text" {
            preview(ui, stored, self.theme);
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let cue = self.now.cue();
        ui.push_id(self.now.index, |ui| {
            self.text(ui, ("Title", "title"), cue.title.as_deref().unwrap_or_default(), 1, "");
            if let Subject::Slide(slide) = &cue.subject {
                self.slide(ui, slide);
            }
            self.text(ui, ("Caption", "caption"), &cue.caption, 2, "What the class should notice");
            self.text(ui, ("Speaker's notes", "notes"), &cue.notes, 2, "Only you see these");
            match &cue.question {
                Some(question) => self.question(ui, question),
                None if ui.button("Add a question").clicked() => self.set(vec![("question", Some("".into()))]),
                None => {}
            }
            if let Some(scene) = cue.scene() {
                ui.add_enabled_ui(self.now.is_on_stage, |ui| self.timing(ui));
                self.reveals(ui, scene);
            }
        });
    }

    fn slide(&mut self, ui: &mut Ui, slide: &Slide) {
        let hint = "Text, with TeX between $ signs.\n- starts a point\n$$ centres an equation $$";
        self.text(ui, ("Text", "text"), &slide.text, 5, hint);
        ui.horizontal_wrapped(|ui| {
            let choose = ui.button("Picture…").on_hover_text("A PNG or a JPEG; or drop one on the window");
            self.actions.extend(choose.clicked().then_some(Action::AskForPicture));
            if slide.picture.is_some() && ui.button("Remove the picture").clicked() {
                self.set(vec![("picture", None), ("text", Some(slide.text.as_str().into()))]);
            }
        });
    }

    fn question(&mut self, ui: &mut Ui, question: &Question) {
        self.text(ui, ("Question", "question"), &question.text, 2, "The run waits until your next click");
        let mut choices = question.choices.clone();
        let mut correct = question.correct;
        let mut removed = None;
        for (index, choice) in choices.iter_mut().enumerate() {
            let mark = letter(index);
            ui.horizontal(|ui| {
                let radio = named(ui.radio(correct == Some(index), mark.to_string()), &format!("{mark} is right"));
                if radio.on_hover_text("The right choice").clicked() {
                    correct = (correct != Some(index)).then_some(index);
                }
                let width = ui.available_width() - 44.0;
                let name = format!("Choice {mark}");
                let typed = self.fields.edit(ui, &name, choice, self.session.has_commands(), |text| {
                    TextEdit::singleline(text).desired_width(width)
                });
                *choice = typed.map_or(choice.clone(), |typed| typed.trim().to_owned());
                removed =
                    named(ui.button("×"), &format!("Remove choice {mark}")).clicked().then_some(index).or(removed);
            });
            preview(ui, choice, self.theme);
        }
        if let Some(index) = removed {
            choices.remove(index);
            correct = correct.filter(|own| *own != index).map(|own| own - usize::from(own > index));
        }
        let add = ui.add_enabled(choices.len() < MOST_CHOICES, egui::Button::new("Add a choice"));
        choices.extend(
            add.on_hover_text("With choices, the class predicts, then watches, and then gets the answer")
                .clicked()
                .then(String::new),
        );
        if (&choices, correct) != (&question.choices, question.correct) {
            let list = (!choices.is_empty()).then(|| choices.iter().collect());
            self.set(vec![("choices", list), ("correct", correct.map(|index| (index as i64 + 1).into()))]);
        }
        self.text(ui, ("Answer", "answer"), &question.answer, 2, "The explanation");
        if ui.button("Remove the question").clicked() {
            self.set(["question", "choices", "correct", "answer"].map(|key| (key, None)).into());
        }
    }

    fn timing(&mut self, ui: &mut Ui) {
        let cue = self.now.cue();
        let run = self.session.simulation();
        self.heading(ui, "Pause");
        ui.horizontal_wrapped(|ui| {
            if ui.button("At the present time").clicked() {
                self.set(vec![("stop", Some(tidy((run.time() - self.now.began).max(0.0))))]);
            }
            if let Some(stop) = cue.stop {
                ui.label(format!("after {}", run.setup().plan.units.of("time").typeset(stop, 3)));
                if named(ui.button("×"), "Remove the pause").clicked() {
                    self.set(vec![("stop", None)]);
                }
            }
        });
        self.heading(ui, "Glide");
        ui.horizontal_wrapped(|ui| {
            let here =
                ui.button("To what is on screen").on_hover_text("First move a slider, or turn or zoom the picture");
            self.session.send_if(here.clicked(), Command::GlideHere(self.framing));
            let Some(mut seconds) = cue.glide.as_ref().map(|glide| glide.seconds) else { return };
            let drag =
                DragValue::new(&mut seconds).range(0.1..=600.0).speed(0.1).suffix(" s").update_while_editing(false);
            if named(ui.add(drag), "Seconds of the glide").changed() {
                self.set(vec![("glide_seconds", Some(tidy(seconds)))]);
            }
            if named(ui.button("×"), "Remove the glide").clicked() {
                self.set(vec![("glide", None), ("glide_seconds", None)]);
            }
        });
        if let Some(glide) = &cue.glide {
            let parts =
                glide.settings.iter().map(ToString::to_string).chain(glide.zoom.map(|zoom| format!("zoom = {zoom}")));
            ui.label(RichText::new(parts.format(", ").to_string()).weak());
        }
    }

    /// They appear in the order in which they are ticked.
    fn reveals(&mut self, ui: &mut Ui, scene: &Scene) {
        let all = Reveal::all(scene);
        if !all.is_empty() {
            self.heading(ui, "One click at a time");
        }
        let chosen = &self.now.cue().reveals;
        for (reveal, words) in all {
            let place = chosen.iter().position(|own| own.name == reveal.name);
            let text = place.map_or(words.clone(), |place| format!("{words} (click {})", place + 1));
            if named(ui.checkbox(&mut place.is_some(), choice_text(ui, &text)), &plain(&words)).changed() {
                let others = chosen.iter().map(|own| &own.name).filter(|name| **name != reveal.name);
                let names: Vec<_> = others.chain(place.is_none().then_some(&reveal.name)).collect();
                self.set(vec![("reveal", (!names.is_empty()).then(|| names.into_iter().collect()))]);
            }
        }
    }
}
