//! The dialog in which cues are picked from another lecture.

use std::collections::BTreeSet;

use egui::{Align2, Button, Context, ScrollArea, Vec2};

use crate::scene::lecture::Lecture;
use crate::session::{Command, Session};
use crate::text::plain;

#[derive(Default)]
pub struct Lender(Option<(Box<Lecture>, BTreeSet<usize>)>);

impl Lender {
    pub fn open(&mut self, lecture: Box<Lecture>) {
        self.0 = Some((lecture, BTreeSet::new()));
    }

    pub fn close(&mut self) -> bool {
        self.0.take().is_some()
    }

    pub fn show(&mut self, context: &Context, session: &Session) {
        let Some((lecture, chosen)) = &mut self.0 else { return };
        let mut is_open = true;
        let mut is_done = false;
        let window = egui::Window::new(format!("Copy cues from “{}”", plain(&lecture.title))).open(&mut is_open);
        window.collapsible(false).resizable(false).anchor(Align2::CENTER_CENTER, Vec2::ZERO).show(context, |ui| {
            ScrollArea::vertical().max_height(context.content_rect().height() - 220.0).show(ui, |ui| {
                for (index, cue) in lecture.cues.iter().enumerate() {
                    let name = format!("{}  {}", index + 1, plain(&cue.name()));
                    if ui.checkbox(&mut chosen.contains(&index), name).changed() && !chosen.remove(&index) {
                        chosen.insert(index);
                    }
                }
            });
            is_done = ui.add_enabled(!chosen.is_empty(), Button::new("Copy them").selected(true)).clicked();
        });
        if let Some((lecture, chosen)) = self.0.take_if(|_| is_done || !is_open) {
            session.send_if(is_done, Command::CopyCues(lecture, chosen.into_iter().collect()));
        }
    }
}
