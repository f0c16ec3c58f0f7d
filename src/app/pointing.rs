//! The lecturer's aids: a laser dot, a pen, a highlighter, a magnifier and a blank screen.
//! Places are shares of a picture, so that they mean the same in both windows.

use egui::{Color32, Context, CursorIcon, Id, LayerId, Order, Painter, Pos2, Rect, Sense, Ui, ViewportId};
use glam::Vec2;

use crate::figure::strokes::{self, on_screen, share_of};
use crate::scene::lecture::{Change, Nib, Stroke};
use crate::session::{Command, Session};

#[derive(Clone, Copy, PartialEq)]
pub enum Aid {
    Laser,
    Ink(Nib),
    Magnifier,
}

/// Each with its name and its key.
pub const AIDS: [(Aid, &str, &str); 4] = [
    (Aid::Laser, "Laser dot", "D"),
    (Aid::Ink(Nib::Pen), "Pen", "I"),
    (Aid::Ink(Nib::Highlighter), "Highlighter", "U"),
    (Aid::Magnifier, "Magnifier", "Z"),
];

#[derive(Default)]
pub struct Pointing {
    pub aid: Option<Aid>,
    pub is_blank: bool,
    /// Ink that has not been kept with a cue.
    pub strokes: Vec<Stroke>,
    /// The window that the pointer is in, the picture that it is nearest to, and its place there.
    spot: Option<(ViewportId, usize, Vec2)>,
    is_drawing: bool,
}

impl Pointing {
    pub fn toggle(&mut self, aid: Aid) {
        self.aid = (self.aid != Some(aid)).then_some(aid);
        self.spot = None;
    }

    /// Takes the pointer within `room` away from the tools. Call it after the pictures have been drawn.
    pub fn follow(&mut self, ui: &Ui, room: Rect, frames: &[Rect]) {
        let Some(aid) = self.aid else { return };
        let window = ui.ctx().viewport_id();
        let response = ui.interact(room, ui.scope_id().with("pointing"), Sense::CLICK | Sense::DRAG);
        let is_pressed = response.is_pointer_button_down_on();
        let position =
            ui.input(|input| input.pointer.latest_pos()).filter(|_| is_pressed || ui.rect_contains_pointer(room));
        let nearest = |position: Pos2| {
            (0..frames.len())
                .min_by(|&a, &b| frames[a].distance_to_pos(position).total_cmp(&frames[b].distance_to_pos(position)))
        };
        let Some((position, picture)) = position.and_then(|position| Some((position, nearest(position)?))) else {
            self.is_drawing &= self.spot.take_if(|(own, ..)| *own == window).is_none();
            return;
        };
        self.spot = Some((window, picture, share_of(frames[picture], position)));
        ui.ctx().set_cursor_icon(if matches!(aid, Aid::Ink(_)) { CursorIcon::Crosshair } else { CursorIcon::None });
        let Aid::Ink(nib) = aid else { return };
        if is_pressed && !self.is_drawing {
            let origin = ui.input(|input| input.pointer.press_origin()).unwrap_or(position);
            self.strokes.push(Stroke { nib, picture, points: vec![share_of(frames[picture], origin)] });
        }
        let is_going_on = is_pressed || self.is_drawing;
        if let Some(stroke) = self.strokes.last_mut().filter(|stroke| is_going_on && stroke.picture < frames.len()) {
            let point = share_of(frames[stroke.picture], position);
            stroke.points.extend(stroke.points.last().is_none_or(|last| last.distance(point) > 0.002).then_some(point));
        }
        self.is_drawing = is_pressed;
    }

    /// The picture that `aid` is held over, and the place on the screen.
    pub fn held(&self, aid: Aid, frames: &[Rect]) -> Option<(usize, Pos2)> {
        let (_, picture, share) = self.spot.filter(|_| self.aid == Some(aid))?;
        Some((picture, on_screen(*frames.get(picture)?, share)))
    }

    /// The cue's ink and the fresh, and the laser's dot.
    pub fn draw(&self, painter: &Painter, session: &Session, frames: &[Rect]) {
        let kept = session.on_stage().into_iter().flat_map(|now| &now.cue().ink);
        strokes::draw(painter, kept.chain(&self.strokes), frames);
        if let Some((_, position)) = self.held(Aid::Laser, frames) {
            for (radius, color) in [
                (16.0, (255, 30, 30, 50)),
                (11.0, (255, 30, 30, 110)),
                (7.0, (255, 20, 20, 255)),
                (3.0, (255, 235, 235, 255)),
            ] {
                painter.circle_filled(
                    position,
                    radius,
                    Color32::from_rgba_unmultiplied(color.0, color.1, color.2, color.3),
                );
            }
        }
    }

    /// Covers all that a class would see.
    pub fn draw_blank(&self, context: &Context) {
        if self.is_blank {
            let layer = LayerId::new(Order::Debug, Id::unique("blank"));
            context.layer_painter(layer).rect_filled(context.viewport_rect(), 0.0, Color32::BLACK);
        }
    }

    pub fn keep_ink(&mut self, session: &mut Session) {
        let Some(now) = session.on_stage() else {
            return session
                .notices
                .announce("Ink is kept with a cue. C makes one of what is on the screen.".to_owned());
        };
        if !self.strokes.is_empty() {
            let all = [&now.cue().ink[..], &std::mem::take(&mut self.strokes)].concat();
            session.send(Command::ChangeLecture(Change::Set(now.index, vec![("ink", Some(Stroke::write(&all)))])));
        }
    }

    /// Fresh ink goes first, and then the cue's own.
    pub fn erase(&mut self, session: &Session) {
        if let Some(now) = session.on_stage().filter(|now| self.strokes.is_empty() && !now.cue().ink.is_empty()) {
            session.send(Command::ChangeLecture(Change::Set(now.index, vec![("ink", None)])));
        }
        self.strokes.clear();
    }
}
