//! A few hints for a first start, in a strip that covers nothing. Once dismissed they stay away.

use egui::text::LayoutJob;
use egui::{Align, FontId, Frame, Layout, Margin, Panel, TextFormat, Ui};

use crate::figure::{Theme, theme::semibold};
use crate::session::{Command, Session};

/// What to do, and what it does.
const HINTS: [(&str, &str); 4] = [
    ("G", "opens the gallery of scenes and lectures"),
    ("Drag", "a slider, or a thing in the picture"),
    ("P", "is for the projector"),
    ("?", "lists every key"),
];
/// A smaller window has no room to spare.
const LEAST_ROOM: egui::Vec2 = egui::vec2(600.0, 420.0);

pub fn show(ui: &mut Ui, session: &Session, theme: &Theme) {
    let has_room = (ui.available_size() - LEAST_ROOM).min_elem() >= 0.0;
    if !session.preferences.shows_hints || session.presentation.is_some() || !has_room {
        return;
    }
    let frame =
        Frame::new().fill(theme.surface.lerp_to_gamma(theme.accent, 0.14)).inner_margin(Margin::symmetric(14, 6));
    Panel::top("hints").frame(frame).show_separator_line(false).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let dismiss = ui.button("Got it").on_hover_text("These hints will not come back");
                session.send_if(dismiss.clicked(), Command::DismissHints);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(egui::Label::new(text(theme)).wrap()));
            });
        });
    });
}

/// A line may break only between two hints.
fn text(theme: &Theme) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (deed, effect) in HINTS {
        job.append(deed, 0.0, TextFormat::simple(semibold(14.0), theme.accent));
        let effect = format!(" {effect}      ").replace(' ', "\u{a0}") + " ";
        job.append(&effect, 0.0, TextFormat::simple(FontId::proportional(14.0), theme.text));
    }
    job
}
