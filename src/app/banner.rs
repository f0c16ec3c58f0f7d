//! The words over the picture during a lecture, and the buttons that stand in for a clicker.

use egui::{Align, Button, Frame, Label, Layout, Margin, Panel, RichText, ScrollArea, Ui};

use super::action::Page;
use super::style::named;
use crate::figure::{Theme, theme::semibold};
use crate::scene::lecture::{Cue, Subject};
use crate::session::{Command, Presentation, Session};

const TYPE_SIZE: f32 = 18.0;

pub fn show(ui: &mut Ui, session: &Session, page: Page, theme: &Theme) {
    let Some(now) = on_page(session, page) else { return };
    let cue = now.cue();
    let most = 0.4 * ui.available_height();
    if cue.caption.is_empty() && cue.question.is_none() {
        return;
    }
    let frame = Frame::new().fill(theme.surface).inner_margin(Margin { left: 16, right: 16, top: 6, bottom: 10 });
    Panel::top("cue").frame(frame).show(ui, |ui| {
        let words = |text: &str| RichText::new(text).size(TYPE_SIZE).line_height(Some(1.3 * TYPE_SIZE));
        let scroll = ScrollArea::vertical().max_height(most).min_scrolled_height(most).auto_shrink([false, true]);
        scroll.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            if !cue.caption.is_empty() {
                ui.label(words(&cue.caption));
            }
            let Some(question) = &cue.question else { return };
            ui.label(words(&question.text).font(semibold(TYPE_SIZE)).color(theme.warning));
            if now.is_revealed {
                ui.label(words(&question.answer).color(theme.good));
            } else if ui.button("Reveal the answer").on_hover_text("Page Down").clicked() {
                session.send(Command::Forward);
            }
        });
    });
}

/// Laid out from the right.
pub fn cue_buttons(ui: &mut Ui, session: &Session) {
    let Some(now) = &session.presentation else { return };
    let arrow = |ui: &mut Ui, sign: &str, name: &str, key: &str| {
        named(ui.add(Button::selectable(false, sign)), name).on_hover_text(format!("{name} ({key})")).clicked()
    };
    session.send_if(arrow(ui, "→", "Next cue", "Page Down"), Command::Forward);
    let place = format!("{} / {}", now.index + 1, now.lecture.cues.len());
    ui.menu_button(place, |ui| cue_list(ui, now, session));
    session.send_if(arrow(ui, "←", "Previous cue", "Page Up"), Command::PreviousCue);
}

pub fn page_of(cue: &Cue) -> Page {
    if matches!(cue.subject, Subject::Lab(_)) { Page::Lab } else { Page::Stage }
}

/// The lecture, if its cue is what this page shows.
pub fn on_page(session: &Session, page: Page) -> Option<&Presentation> {
    session.on_stage().filter(|now| page_of(now.cue()) == page)
}

fn cue_list(ui: &mut Ui, now: &Presentation, session: &Session) {
    ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
        ui.add(Label::new(RichText::new(&now.lecture.title).font(semibold(15.0))).truncate());
        ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
            for (index, cue) in now.lecture.cues.iter().enumerate() {
                let row = ui.selectable_label(index == now.index, format!("{}  {}", index + 1, short_name(cue)));
                session.send_if(row.clicked(), Command::GoToCue(index));
            }
        });
        ui.separator();
        session.send_if(ui.button("Close the lecture").clicked(), Command::CloseLecture);
    });
}

fn short_name(cue: &Cue) -> String {
    match (&cue.title, &cue.subject) {
        (Some(title), _) => title.clone(),
        _ if !cue.caption.is_empty() => cue.caption.chars().take(48).collect(),
        (_, Subject::Scene { scene, .. }) => scene.stem(),
        (_, Subject::Lab(experiment)) => experiment.clone(),
    }
}
