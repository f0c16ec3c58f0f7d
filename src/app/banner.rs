//! The words over the picture during a lecture, and the buttons that stand in for a clicker.

use egui::{Align, Align2, Button, Context, Frame, Label, Layout, Panel, Rect, RichText, ScrollArea, Ui};
use egui::{UiBuilder, Vec2, vec2};

use super::action::Page;
use super::style::named;
use crate::figure::flow::{Flow, Part};
use crate::figure::{Theme, theme::semibold, words};
use crate::scene::lecture::{Cue, Subject};
use crate::session::{Command, Presentation, Session};
use crate::text::plain;

const MARGIN: Vec2 = vec2(12.0, 4.0);
const BUTTON: Vec2 = vec2(122.0, 19.0);

pub fn has_words(session: &Session, page: Page) -> bool {
    on_page(session, page).is_some_and(|now| words::has_words(now.cue()))
}

/// In place of an answer that is still hidden, they leave room for its button.
fn words(context: &Context, session: &Session, width: f32, theme: &Theme) -> Flow {
    let Some(now) = session.on_stage() else { return Flow::default() };
    let mut flow = words::words(context, now.cue(), now.clicks, width, theme);
    if session.is_asking() {
        flow.push([Part::Space(BUTTON)]);
    }
    flow
}

/// What the words take when they are given this width.
pub fn height(context: &Context, session: &Session, width: f32, theme: &Theme) -> f32 {
    let width = width - 2.0 * MARGIN.x;
    words(context, session, width, theme).size(width).y + 2.0 * MARGIN.y
}

/// Across the top of `ui`.
pub fn show(ui: &mut Ui, session: &Session, page: Page, has_controls: bool, theme: &Theme) {
    if has_words(session, page) {
        let height = height(ui.ctx(), session, ui.available_width(), theme).min(0.45 * ui.available_height());
        let panel =
            Panel::top("cue").exact_size(height).show_separator_line(false).frame(Frame::new().fill(theme.surface));
        panel.show(ui, |ui| show_within(ui, ui.max_rect(), session, has_controls, theme));
    }
}

/// At the top of `area`. Returns where they end.
pub fn show_within(ui: &mut Ui, area: Rect, session: &Session, has_controls: bool, theme: &Theme) -> f32 {
    let inner = area.shrink2(MARGIN);
    let flow = words(ui.ctx(), session, inner.width(), theme);
    let size = flow.size(inner.width());
    let mut inside = ui.new_child(UiBuilder::new().id_salt("words").max_rect(inner.expand2(vec2(0.0, 0.5))));
    ScrollArea::vertical().min_scrolled_height(0.0).show(&mut inside, |ui| {
        let (_, rect) = ui.allocate_space(vec2(inner.width(), size.y));
        flow.show(ui, rect.min, inner.width());
        if let Some(now) = session.on_stage().filter(|_| session.is_asking() && has_controls) {
            let label = if now.cue().question_clicks() - now.clicks > 1 { "Let it run" } else { "Reveal the answer" };
            let place = Align2::RIGHT_BOTTOM.align_size_within_rect(BUTTON, rect);
            let mut corner = ui.new_child(UiBuilder::new().max_rect(place));
            corner.spacing_mut().interact_size.y = BUTTON.y;
            corner.spacing_mut().button_padding = vec2(6.0, 0.0);
            let button = corner.add_sized(BUTTON, Button::new(RichText::new(label).size(12.0)));
            session.send_if(button.on_hover_text("Page Down").clicked(), Command::Forward);
        }
    });
    inner.top() + size.y + MARGIN.y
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
        ui.add(Label::new(RichText::new(plain(&now.lecture.title)).font(semibold(15.0))).truncate());
        ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
            for (index, cue) in now.lecture.cues.iter().enumerate() {
                let row = ui.selectable_label(
                    index == now.index,
                    format!("{}  {}", index + 1, plain(&cue.name()).chars().take(48).collect::<String>()),
                );
                session.send_if(row.clicked(), Command::GoToCue(index));
            }
        });
        ui.separator();
        session.send_if(ui.button("Close the lecture").clicked(), Command::CloseLecture);
    });
}
