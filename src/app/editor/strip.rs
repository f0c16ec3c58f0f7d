//! The cues in a row, to be chosen and dragged into order, and the buttons that add and remove them.

use egui::{Align2, Button, FontId, Rect, ScrollArea, Sense, StrokeKind, TextEdit, Ui, Vec2, WidgetInfo, vec2};

use super::fields::Fields;
use crate::app::action::Action;
use crate::app::thumbnails::Thumbnails;
use crate::figure::Theme;
use crate::figure::typeset::Block;
use crate::scene::lecture::{Change, Lecture, Passage, Slide};
use crate::session::{Command, CueDraft, Presentation, Session};
use crate::simulation::Framing;
use crate::text::plain;

const PICTURE: Vec2 = vec2(128.0, 72.0);
const NAME_HEIGHT: f32 = 22.0;
const GAP: f32 = 10.0;

#[derive(Default)]
pub struct Strip {
    /// The cue that it was last scrolled to.
    followed: Option<usize>,
}

pub fn buttons(ui: &mut Ui, session: &Session, fields: &mut Fields, framing: Framing, actions: &mut Vec<Action>) {
    ui.spacing_mut().item_spacing.x = 4.0;
    let change = |is_asked_for, change| session.send_if(is_asked_for, Command::ChangeLecture(change));
    if let Some(now) = &session.presentation {
        let typed = fields.edit(ui, "Name of the lecture", &now.lecture.title, session.has_commands(), |text| {
            TextEdit::singleline(text).desired_width(200.0)
        });
        typed.into_iter().for_each(|title| change(true, Change::Rename(title.trim().to_owned())));
    }
    ui.menu_button("Add a cue", |ui| {
        let shot = Command::AddCue(Box::new(CueDraft { framing, ..Default::default() }));
        session.send_if(ui.add_enabled(session.slide().is_none(), Button::new("What is on screen")).clicked(), shot);
        let slide = Change::Insert(session.next_place(), vec![Passage::of_slide(&Slide::default())]);
        change(ui.button("Text, equations or a picture").clicked(), slide);
        ui.menu_button("From another lecture", |ui| {
            let own = session
                .preferences
                .recent
                .iter()
                .map(|path| (path.file_name().unwrap_or_default().to_string_lossy(), path.clone()));
            for (name, path) in Lecture::built_in_names().into_iter().map(|name| (name.into(), name.into())).chain(own)
            {
                session.send_if(ui.button(name).clicked(), Command::Borrow(path));
            }
            actions.extend(ui.button("A file…").clicked().then_some(Action::AskToBorrow));
        });
    });
    if let Some(Presentation { lecture, index, versions, .. }) = &session.presentation {
        let button = |ui: &mut Ui, is_enabled, label: &str, tip: &str| {
            ui.add_enabled(is_enabled, Button::new(label)).on_hover_text(tip).clicked()
        };
        let retakes = button(
            ui,
            session.slide().is_none(),
            "Retake",
            "Gives this cue the scene and the view that are on screen, and keeps its words",
        );
        session.send_if(retakes, Command::RetakeCue(framing));
        change(button(ui, true, "Duplicate", "Puts a copy after this cue"), Change::Duplicate(*index));
        change(button(ui, lecture.cues.len() > 1, "Delete the cue", "This can be undone"), Change::Delete(*index));
        ui.add_space(8.0);
        session.send_if(
            button(ui, !versions.earlier.is_empty(), "Undo in the lecture", "Every change is saved at once"),
            Command::UndoInLecture,
        );
        session.send_if(
            button(ui, !versions.later.is_empty(), "Redo in the lecture", "Makes it again"),
            Command::RedoInLecture,
        );
    } else {
        ui.weak("The first cue begins a new lecture.");
    }
    ui.add_space(8.0);
    actions.extend(ui.button("Close the editor").clicked().then_some(Action::ToggleEditor));
}

impl Strip {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        now: &Presentation,
        session: &Session,
        thumbnails: &mut Thumbnails,
        theme: &Theme,
    ) {
        let cues = &now.lecture.cues;
        let pitch = PICTURE.x + GAP;
        ScrollArea::horizontal().auto_shrink([false, true]).show(ui, |ui| {
            let (_, row) = ui.allocate_space(vec2(pitch * cues.len() as f32, PICTURE.y + NAME_HEIGHT + 6.0));
            for (index, cue) in cues.iter().enumerate() {
                let picture = Rect::from_min_size(row.min + vec2(0.5 * GAP + pitch * index as f32, 3.0), PICTURE);
                let card = picture.with_max_y(picture.bottom() + NAME_HEIGHT);
                if index == now.index && self.followed.replace(index) != Some(index) {
                    ui.scroll_to_rect(card.expand2(vec2(pitch, 0.0)), None);
                }
                let name = format!("{}  {}", index + 1, cue.name());
                if ui.is_rect_visible(card) {
                    thumbnails.show(ui, picture, cue, session, true, theme);
                    let color = if index == now.index { theme.text } else { theme.muted };
                    let painter = ui.painter().with_clip_rect(card);
                    Block::line(ui.ctx(), &name, FontId::proportional(12.5), color).paint(
                        &painter,
                        picture.left_bottom() + vec2(0.0, 4.0),
                        Align2::LEFT_TOP,
                    );
                    let outline = if index == now.index { (2.5, theme.accent) } else { (1.0, theme.rule) };
                    ui.painter().rect_stroke(picture, 4.0, outline, StrokeKind::Outside);
                }
                let response = ui.interact(card, ui.scope_id().with(("cue", index)), Sense::click_and_drag());
                response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, format!("Cue {}", plain(&name))));
                session.send_if(response.clicked(), Command::GoToCue(index));
                let Some(pointer) =
                    response.interact_pointer_pos().filter(|_| response.dragged() || response.drag_stopped())
                else {
                    continue;
                };
                let gap = (((pointer.x - row.left()) / pitch).round().max(0.0) as usize).min(cues.len());
                let to = gap - usize::from(gap > index);
                ui.painter().rect_filled(card, 4.0, theme.surface.gamma_multiply(0.6));
                ui.painter().vline(row.left() + pitch * gap as f32, row.y_range(), (3.0, theme.accent));
                // Near either end the strip scrolls on.
                ui.scroll_to_rect(Rect::from_center_size(egui::pos2(pointer.x, row.center().y), vec2(60.0, 1.0)), None);
                session.send_if(
                    response.drag_stopped() && to != index,
                    Command::ChangeLecture(Change::Move { from: index, to }),
                );
            }
        });
    }
}
