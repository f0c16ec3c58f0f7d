//! The dialog in which a cue is written.

use egui::{Align2, Context, TextEdit, Ui, Vec2};

use crate::figure::Viewpoint;
use crate::session::{Command, CueDraft, Session};

#[derive(Default)]
pub struct Composer {
    pub is_open: bool,
    /// Until the caption has the keyboard, its letters would act as shortcuts.
    wants_focus: bool,
    draft: CueDraft,
}

impl Composer {
    pub fn open(&mut self) {
        self.is_open = true;
        self.wants_focus = true;
    }

    pub fn show(&mut self, context: &Context, session: &Session, viewpoint: &Viewpoint) {
        let window = egui::Window::new("Add a cue").open(&mut self.is_open).collapsible(false).resizable(false);
        window.anchor(Align2::CENTER_CENTER, Vec2::ZERO).default_width(420.0).show(context, |ui| {
            let field = |ui: &mut Ui, name: &str, hint: &str, text: &mut String| {
                let label = ui.label(name);
                let edit = TextEdit::multiline(text).desired_rows(2).desired_width(f32::INFINITY).hint_text(hint);
                ui.add(edit).labelled_by(label.id)
            };
            ui.weak("The cue keeps the scene, its settings, the view and the speed as they are now.");
            let caption = field(ui, "Caption", "What the class should notice", &mut self.draft.caption);
            if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
                caption.request_focus();
            }
            field(ui, "Question", "Optional: the run waits until you reveal the answer", &mut self.draft.question);
            if !self.draft.question.trim().is_empty() {
                field(ui, "Answer", "", &mut self.draft.answer);
            }
            ui.checkbox(&mut self.draft.stops_here, "Pause at the present time");
            if ui.button("Add to the lecture").clicked() {
                let draft = CueDraft { framing: viewpoint.framing(), ..self.draft.clone() };
                session.send(Command::AddCue(Box::new(draft)));
            }
        });
    }
}
