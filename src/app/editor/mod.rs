//! The lecture editor: a strip of cues below the stage, and the present cue's form beside it.

mod fields;
mod form;
mod lender;
mod strip;

use egui::{Frame, Margin, Panel, ScrollArea, Ui};

use super::action::Action;
use super::thumbnails::Thumbnails;
use crate::figure::Theme;
use crate::session::Session;
use crate::simulation::Framing;

#[derive(Default)]
pub struct Editor {
    pub is_open: bool,
    pub lender: lender::Lender,
    fields: fields::Fields,
    strip: strip::Strip,
}

impl Editor {
    /// `framing` is how the stage is seen now.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        thumbnails: &mut Thumbnails,
        framing: Framing,
        theme: &Theme,
    ) -> Vec<Action> {
        let mut actions = Vec::new();
        let Self { fields, strip, lender, .. } = self;
        let frame = Frame::new().fill(theme.surface).inner_margin(Margin::symmetric(14, 8));
        Panel::bottom("cues").frame(frame).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| strip::buttons(ui, session, fields, framing, &mut actions));
            session.presentation.iter().for_each(|now| strip.show(ui, now, session, thumbnails, theme));
        });
        if let Some(now) = &session.presentation {
            let widest = (0.4 * ui.available_width()).max(200.0);
            Panel::left("cue form").default_size(300.0).size_range(200.0..=widest).frame(frame).show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.heading(format!("Cue {}", now.index + 1));
                    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| fields.picker(ui, theme));
                });
                let mut form = form::Form { session, now, fields, framing, theme, actions: &mut actions };
                ScrollArea::vertical().auto_shrink(false).id_salt(now.index).show(ui, |ui| form.show(ui));
            });
        }
        lender.show(ui.ctx(), session);
        actions
    }
}
