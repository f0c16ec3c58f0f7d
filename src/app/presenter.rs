//! What only the lecturer sees while the class has a window of its own: the notes, the next cue and a clock.

use egui::{Align, FontId, Frame, Layout, Margin, Panel, RichText, ScrollArea, Ui, UiBuilder, vec2};

use super::action::Action;
use super::aid_buttons;
use super::audience::Audience;
use super::pointing::Pointing;
use super::style::caption;
use super::thumbnails::Thumbnails;
use crate::figure::{Theme, theme::semibold, typeset};
use crate::session::{Command, Presentation, Session};

const HEIGHT: f32 = 190.0;
const CLOCK_WIDTH: f32 = 130.0;
const NEXT: egui::Vec2 = vec2(192.0, 108.0);

#[derive(Default)]
pub struct Presenter {
    /// By egui's clock.
    pub began: f64,
}

pub struct Desk<'a> {
    pub session: &'a Session,
    pub pointing: &'a Pointing,
    pub audience: &'a Audience,
    pub theme: &'a Theme,
}

impl Presenter {
    pub fn show(&mut self, ui: &mut Ui, desk: &Desk<'_>, thumbnails: &mut Thumbnails) -> Vec<Action> {
        let mut actions = Vec::new();
        let theme = desk.theme;
        let frame = Frame::new().fill(theme.surface).inner_margin(Margin::symmetric(14, 8));
        let height = HEIGHT.min(0.4 * ui.available_height());
        Panel::bottom("presenter").exact_size(height).frame(frame).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| buttons(ui, desk, &mut actions));
            let room = ui.available_rect_before_wrap();
            let (clock, rest) = room.split_left_right_at_x(room.left() + CLOCK_WIDTH);
            let (notes, next) = rest.split_left_right_at_x((rest.right() - 2.0 * NEXT.x).max(rest.center().x));
            self.clock(&mut ui.new_child(UiBuilder::new().max_rect(clock)), theme);
            let Some(now) = &desk.session.presentation else { return };
            let mut inside = ui.new_child(UiBuilder::new().id_salt(now.index).max_rect(notes.shrink2(vec2(8.0, 0.0))));
            caption(&mut inside, "Notes", theme);
            ScrollArea::vertical().min_scrolled_height(0.0).auto_shrink(false).show(&mut inside, |ui| {
                let (text, color) = match &now.cue().notes[..] {
                    "" => ("This cue has none. E opens the editor.", theme.muted),
                    notes => (notes, theme.text),
                };
                typeset::label(ui, text, FontId::proportional(17.0), color);
            });
            show_next(&mut ui.new_child(UiBuilder::new().max_rect(next)), now, desk, thumbnails);
        });
        ui.ctx().request_repaint_after_secs(0.25);
        actions
    }

    fn clock(&mut self, ui: &mut Ui, theme: &Theme) {
        let now = ui.input(|input| input.time);
        let seconds = (now - self.began) as u64;
        caption(ui, "So far", theme);
        ui.label(RichText::new(format!("{}:{:02}", seconds / 60, seconds % 60)).font(semibold(30.0)));
        ui.horizontal(|ui| {
            ui.label(RichText::new(chrono::Local::now().format("%H:%M").to_string()).size(17.0).weak());
            if ui.small_button("Reset").clicked() {
                self.began = now;
            }
        });
    }
}

fn buttons(ui: &mut Ui, Desk { pointing, audience, theme, .. }: &Desk<'_>, actions: &mut Vec<Action>) {
    ui.spacing_mut().item_spacing.x = 4.0;
    for (label, command) in [("Back", Command::PreviousCue), ("Forward", Command::Forward)] {
        actions.extend(ui.button(label).clicked().then_some(Action::Send(command)));
    }
    ui.add_space(10.0);
    aid_buttons::show(ui, pointing, actions);
    ui.add_space(10.0);
    if audience.is_waiting() {
        ui.colored_label(theme.warning, "The projector is unplugged.");
    } else if pointing.is_blank {
        ui.colored_label(theme.warning, "The class sees a blank screen.");
    }
}

/// What the next click brings within this cue, if anything.
fn next_click(now: &Presentation) -> Option<String> {
    let cue = now.cue();
    match cue.question_clicks().saturating_sub(now.clicks) {
        _ if !now.is_on_stage => None,
        0 => cue.reveal_after(now.clicks).map(|reveal| reveal.name.replacen('.', " ", 1)),
        1 => Some("the answer".to_owned()),
        _ => Some("the run".to_owned()),
    }
}

fn show_next(ui: &mut Ui, now: &Presentation, Desk { session, theme, .. }: &Desk<'_>, thumbnails: &mut Thumbnails) {
    caption(ui, "Next", theme);
    let next = now.lecture.cues.get(now.index + 1);
    ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
        if let Some(cue) = next {
            let (_, rect) = ui.allocate_space(NEXT * (ui.available_height() / NEXT.y).clamp(0.1, 1.0));
            thumbnails.show(ui, rect, cue, session, false, theme);
        }
        ui.vertical(|ui| {
            if let Some(click) = next_click(now) {
                typeset::label(ui, &format!("First: {click}"), FontId::proportional(13.0), theme.warning);
            }
            let name = next.map_or("The end".to_owned(), |cue| format!("{}  {}", now.index + 2, cue.name()));
            typeset::label(ui, &name, semibold(14.0), theme.text);
        });
    });
}
