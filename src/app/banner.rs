//! The words over the picture during a lecture, and the buttons that stand in for a clicker.

use egui::{Align, Align2, Button, Context, FontId, Frame, Label, Layout, Panel, Rect, RichText, ScrollArea, Ui};
use egui::{UiBuilder, Vec2, vec2};

use super::action::Page;
use super::style::named;
use crate::figure::flow::{Flow, Part};
use crate::figure::typeset::Block;
use crate::figure::{Theme, theme::semibold};
use crate::scene::lecture::{Cue, Subject};
use crate::session::{Command, Presentation, Session};
use crate::text::plain;

const FONT: FontId = FontId::proportional(16.0);
const MARGIN: Vec2 = vec2(12.0, 4.0);
const BUTTON: Vec2 = vec2(122.0, 19.0);

pub fn has_words(session: &Session, page: Page) -> bool {
    on_page(session, page).is_some_and(|now| !now.cue().caption.is_empty() || now.cue().question.is_some())
}

/// The caption, the question and the answer; or in place of an answer that is still hidden, room for its button.
fn words(context: &Context, session: &Session, width: f32, theme: &Theme) -> Flow {
    let mut flow = Flow::default();
    let Some(now) = session.on_stage() else { return flow };
    let text = |text: &str, font, color| [Part::Text(Block::new(context, text.trim(), font, color, width))];
    if !now.cue().caption.is_empty() {
        flow.push_row(text(&now.cue().caption, FONT, theme.text));
    }
    if let Some(question) = &now.cue().question {
        flow.push_row(text(&question.text, semibold(FONT.size), theme.warning));
        match now.is_revealed {
            true => flow.push_row(text(&question.answer, FONT, theme.good)),
            false => flow.push([Part::Space(BUTTON)]),
        }
    }
    flow
}

/// What the words take when they are given this width.
pub fn height(context: &Context, session: &Session, width: f32, theme: &Theme) -> f32 {
    let width = width - 2.0 * MARGIN.x;
    words(context, session, width, theme).size(width).y + 2.0 * MARGIN.y
}

/// Across the top of `ui`.
pub fn show(ui: &mut Ui, session: &Session, page: Page, theme: &Theme) {
    if has_words(session, page) {
        let height = height(ui.ctx(), session, ui.available_width(), theme).min(0.45 * ui.available_height());
        let panel =
            Panel::top("cue").exact_size(height).show_separator_line(false).frame(Frame::new().fill(theme.surface));
        panel.show(ui, |ui| show_within(ui, ui.max_rect(), session, theme));
    }
}

/// At the top of `area`. Returns where they end.
pub fn show_within(ui: &mut Ui, area: Rect, session: &Session, theme: &Theme) -> f32 {
    let inner = area.shrink2(MARGIN);
    let flow = words(ui.ctx(), session, inner.width(), theme);
    let size = flow.size(inner.width());
    let mut inside = ui.new_child(UiBuilder::new().id_salt("words").max_rect(inner.expand2(vec2(0.0, 0.5))));
    ScrollArea::vertical().min_scrolled_height(0.0).show(&mut inside, |ui| {
        let (_, rect) = ui.allocate_space(vec2(inner.width(), size.y));
        flow.show(ui, rect.min, inner.width());
        if session.is_asking() {
            let place = Align2::RIGHT_BOTTOM.align_size_within_rect(BUTTON, rect);
            let mut corner = ui.new_child(UiBuilder::new().max_rect(place));
            corner.spacing_mut().interact_size.y = BUTTON.y;
            corner.spacing_mut().button_padding = vec2(6.0, 0.0);
            let button = corner.add_sized(BUTTON, Button::new(RichText::new("Reveal the answer").size(12.0)));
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
        (Some(title), _) => plain(title),
        _ if !cue.caption.is_empty() => plain(&cue.caption).chars().take(48).collect(),
        (_, Subject::Scene { scene, .. }) => scene.stem(),
        (_, Subject::Lab(experiment)) => experiment.clone(),
    }
}
