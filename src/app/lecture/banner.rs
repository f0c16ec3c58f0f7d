//! The words over the picture during a lecture, and the buttons that stand in for a clicker.

use egui::{Align, Button, Frame, Label, Layout, Margin, Panel, RichText, ScrollArea, Ui};

use super::Presentation;
use crate::app::style::named;
use crate::app::{Action, App, Page};
use crate::figure::theme::semibold;
use crate::scene::lecture::{Cue, Subject};

const TYPE_SIZE: f32 = 18.0;

impl App {
    pub(in crate::app) fn cue_banner(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let Some(now) = self.on_this_page() else { return };
        let (cue, theme, most) = (now.cue(), &self.theme, 0.4 * ui.available_height());
        if cue.caption.is_empty() && cue.question.is_none() {
            return;
        }
        let frame = Frame::new().fill(theme.surface).inner_margin(Margin { left: 16, right: 16, top: 6, bottom: 10 });
        Panel::top("cue").frame(frame).show(ui, |ui| {
            let words = |text: &str| RichText::new(text).size(TYPE_SIZE).line_height(Some(1.3 * TYPE_SIZE));
            ScrollArea::vertical().max_height(most).min_scrolled_height(most).auto_shrink([false, true]).show(
                ui,
                |ui| {
                    ui.spacing_mut().item_spacing.y = 3.0;
                    if !cue.caption.is_empty() {
                        ui.label(words(&cue.caption));
                    }
                    let Some(question) = &cue.question else { return };
                    ui.label(words(&question.text).font(semibold(TYPE_SIZE)).color(theme.warning));
                    if now.is_revealed {
                        ui.label(words(&question.answer).color(theme.good));
                    } else if ui.button("Reveal the answer").on_hover_text("Page Down").clicked() {
                        actions.push(Action::Forward);
                    }
                },
            );
        });
    }

    /// Laid out from the right.
    pub(in crate::app) fn cue_buttons(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let Some(now) = &self.presentation else { return };
        let arrow = |ui: &mut Ui, sign: &str, name: &str, key: &str| {
            named(ui.add(Button::selectable(false, sign)), name).on_hover_text(format!("{name} ({key})")).clicked()
        };
        actions.extend(arrow(ui, "→", "Next cue", "Page Down").then_some(Action::Forward));
        let place = format!("{} / {}", now.index + 1, now.lecture.cues.len());
        ui.menu_button(place, |ui| cue_list(ui, now, actions));
        actions.extend(arrow(ui, "←", "Previous cue", "Page Up").then_some(Action::PreviousCue));
    }

    /// The cue's own title, while it is on the stage.
    pub(in crate::app) fn cue_title(&self) -> Option<String> {
        self.on_this_page()?.cue().title.clone()
    }

    /// The lecture, if its cue is what this page shows.
    fn on_this_page(&self) -> Option<&Presentation> {
        let page = |cue: &Cue| if matches!(cue.subject, Subject::Lab(_)) { Page::Lab } else { Page::Stage };
        self.presentation.as_ref().filter(|now| now.is_on_stage && page(now.cue()) == self.page)
    }
}

fn cue_list(ui: &mut Ui, now: &Presentation, actions: &mut Vec<Action>) {
    ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
        ui.add(Label::new(RichText::new(&now.lecture.title).font(semibold(15.0))).truncate());
        ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
            for (index, cue) in now.lecture.cues.iter().enumerate() {
                if ui.selectable_label(index == now.index, format!("{}  {}", index + 1, short_name(cue))).clicked() {
                    actions.push(Action::GoToCue(index));
                }
            }
        });
        ui.separator();
        actions.extend(ui.button("Close the lecture").clicked().then_some(Action::CloseLecture));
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
