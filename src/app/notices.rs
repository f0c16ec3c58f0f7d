//! Messages at the foot of the picture, clear of every control and caption. They never block the run.

use std::time::{Duration, Instant};

use egui::{Align2, Area, Button, Context, Frame, Rect, Stroke, vec2};

use super::Action;
use crate::error::Error;
use crate::figure::Theme;

const ANNOUNCEMENT_LASTS: Duration = Duration::from_secs(7);

/// The latest message. An error stays until it is dismissed or mended.
pub struct Notices {
    latest: Option<Notice>,
    /// Where the pictures are, or else the page.
    pub room: Rect,
}

impl Default for Notices {
    fn default() -> Self {
        Self { latest: None, room: Rect::ZERO }
    }
}

struct Notice {
    text: String,
    /// `None` for an error.
    expires: Option<Instant>,
    /// Buttons, and what each does.
    offers: Vec<(String, Action)>,
}

impl Notices {
    pub fn announce(&mut self, text: String) {
        self.latest = Some(Notice { text, expires: Some(Instant::now() + ANNOUNCEMENT_LASTS), offers: Vec::new() });
    }

    /// An offer that lapses by itself.
    pub fn suggest(&mut self, text: String, label: &'static str, action: Action) {
        let expires = Some(Instant::now() + 2 * ANNOUNCEMENT_LASTS);
        self.latest = Some(Notice { text, expires, offers: vec![(label.to_owned(), action)] });
    }

    pub fn error(&mut self, error: &Error) {
        self.latest = Some(Notice { text: error.to_string(), expires: None, offers: Vec::new() });
    }

    /// Something has gone wrong, and one click may mend it.
    pub fn offer(&mut self, text: String, label: &'static str, action: Action) {
        self.latest = Some(Notice { text, expires: None, offers: vec![(label.to_owned(), action)] });
    }

    /// The same, with several ways out. The first is the one advised.
    pub fn choose(&mut self, text: String, offers: Vec<(String, Action)>) {
        self.latest = Some(Notice { text, expires: None, offers });
    }

    pub fn says(&self, text: &str) -> bool {
        self.latest.as_ref().is_some_and(|notice| notice.text == text)
    }

    pub fn error_on_show(&self) -> Option<&str> {
        self.latest
            .as_ref()
            .filter(|notice| notice.expires.is_none() && notice.offers.is_empty())
            .map(|notice| &*notice.text)
    }

    pub fn clear_error(&mut self) {
        self.latest.take_if(|notice| notice.expires.is_none() || !notice.offers.is_empty());
    }

    pub fn show(&mut self, context: &Context, theme: &Theme, actions: &mut Vec<Action>) {
        self.latest.take_if(|notice| notice.expires.is_some_and(|expires| expires < Instant::now()));
        let Some(notice) = &self.latest else { return };
        if let Some(expires) = notice.expires {
            context.request_repaint_after(expires.saturating_duration_since(Instant::now()));
        }
        let color = if notice.expires.is_some() { theme.good } else { theme.bad };
        // Among the dialogs, so that whichever came last is on top.
        let area = Area::new(egui::Id::unique("notice"))
            .order(egui::Order::Middle)
            .pivot(Align2::CENTER_BOTTOM)
            .fixed_pos(self.room.center_bottom() - vec2(0.0, 2.0));
        let dismissed = area.show(context, |ui| {
            Frame::popup(ui.style()).stroke(Stroke::new(1.5, color)).corner_radius(8).inner_margin(8).show(ui, |ui| {
                ui.set_width((self.room.width() - 40.0).clamp(300.0, 640.0));
                let sides = egui::Sides::new().shrink_left().wrap();
                let (_, dismiss) = sides.show(ui, |ui| ui.label(&notice.text), |ui| ui.button("Dismiss"));
                let mut taken = None;
                if !notice.offers.is_empty() {
                    ui.horizontal_wrapped(|ui| {
                        for (index, (label, action)) in notice.offers.iter().enumerate() {
                            if ui.add(Button::new(label).selected(index == 0)).clicked() {
                                taken = Some(action.clone());
                            }
                        }
                    });
                }
                actions.extend(taken.clone());
                dismiss.clicked() || taken.is_some()
            })
        });
        self.latest.take_if(|_| dismissed.inner.inner);
    }
}
