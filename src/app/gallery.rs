//! The gallery page: a thumbnail for each lecture, and for each scene by subject.

use egui::{
    Align2, ColorImage, FontId, Frame, Key, Margin, Rect, RichText, ScrollArea, Sense, Stroke, StrokeKind, TextEdit,
    TextureHandle, Ui, vec2,
};
use include_dir::{Dir, include_dir};

use super::style::named;
use super::toolbar;
use crate::figure::{Theme, theme::semibold};
use crate::scene::common::NOTE;
use crate::scene::lecture::{Cue, Lecture, Subject};
use crate::session::{Command, Job, Session};
use crate::simulation::Setup;

static THUMBNAILS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/thumbnails");

const LEAST_CARD_WIDTH: f32 = 200.0;
const GAP: f32 = 16.0;
const CAPTION_HEIGHT: f32 = 36.0;

#[derive(Default)]
pub struct Gallery {
    /// Made when the page first opens.
    cards: Vec<Card>,
    has_been_opened: bool,
    loading: Option<Job<Vec<Card>>>,
    search: String,
    /// Whether Enter has been pressed on a search, which may be before the cards have come.
    is_entered: bool,
    wants_keyboard: bool,
}

struct Card {
    name: String,
    subject: &'static str,
    title: String,
    note: String,
    thumbnail: Option<TextureHandle>,
}

pub fn thumbnail(name: &str) -> Option<ColorImage> {
    let file = THUMBNAILS.get_file(format!("{name}.png"))?;
    let mut reader = png::Decoder::new(std::io::Cursor::new(file.contents())).read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut pixels).ok().filter(|frame| frame.color_type == png::ColorType::Rgb)?;
    Some(ColorImage::from_rgb([frame.width as usize, frame.height as usize], &pixels))
}

impl Gallery {
    /// Typing goes to the search box as soon as the page is up.
    pub fn begin_search(&mut self) {
        self.search.clear();
        self.wants_keyboard = true;
    }

    fn load(&mut self, context: &egui::Context, session: &mut Session) {
        if let Some(cards) = Job::take(&mut self.loading) {
            session.report(cards.map(|cards| self.cards = cards));
        } else if !std::mem::replace(&mut self.has_been_opened, true) {
            let context = context.clone();
            self.loading = Some(Job::start(&*session.host, move |_| {
                let lectures = Lecture::built_in()?.into_iter().map(|lecture| Card::of_lecture(&context, &lecture));
                Ok(lectures.chain(Setup::gallery()?.iter().map(|setup| Card::of_scene(&context, setup))).collect())
            }));
        }
    }

    /// Cards that hold every word of the search, with those that hold them in the title first.
    fn found(&self) -> Vec<&Card> {
        let search = self.search.to_lowercase();
        let holds = |text: &str| search.split_whitespace().all(|word| text.to_lowercase().contains(word));
        let whole = |card: &Card| format!("{} {} {} {}", card.title, card.name, card.subject, card.note);
        let mut found: Vec<&Card> = self.cards.iter().filter(|card| holds(&whole(card))).collect();
        found.sort_by_key(|card| !holds(&card.title));
        found
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, theme: &Theme) {
        self.load(ui.ctx(), session);
        let margin = Margin { left: 28, right: 28, top: 16, bottom: 4 };
        self.is_entered |= Frame::new().inner_margin(margin).show(ui, |ui| self.search_row(ui, session, theme)).inner;
        if self.loading.is_some() {
            ui.centered_and_justified(|ui| ui.weak("Loading…"));
            return;
        }
        let is_entered = std::mem::take(&mut self.is_entered);
        let found = self.found();
        let current = session.simulation().scene().origin();
        let open = |card: &&Card| session.send(Command::Open(card.name.clone().into()));
        found.first().filter(|_| is_entered).into_iter().for_each(open);
        let is_searching = !self.search.trim().is_empty();
        ScrollArea::vertical().auto_shrink(false).id_salt(is_searching).show(ui, |ui| {
            Frame::new().inner_margin(Margin::symmetric(28, 12)).show(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(GAP, GAP);
                let columns = ((ui.available_width() + GAP) / (LEAST_CARD_WIDTH + GAP)).floor().max(1.0);
                let width = ((ui.available_width() + GAP) / columns - GAP).floor();
                if found.is_empty() {
                    ui.weak("No scene or lecture has all of those words.");
                }
                for subject in found.chunk_by(|a, b| is_searching || a.subject == b.subject) {
                    if !is_searching {
                        ui.label(RichText::new(subject[0].subject).font(semibold(20.0)));
                    }
                    for row in subject.chunks(columns as usize) {
                        ui.horizontal(|ui| {
                            row.iter().filter(|card| card.show(ui, width, card.name == current, theme)).for_each(open)
                        });
                    }
                }
            });
        });
    }

    /// Returns whether Enter was pressed in the search box.
    fn search_row(&mut self, ui: &mut Ui, session: &Session, theme: &Theme) -> bool {
        let row = ui.horizontal_wrapped(|ui| {
            let search = TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(240.0);
            let search =
                named(ui.add(search.margin(Margin::symmetric(10, 5)).background_color(theme.raised)), "Search");
            if std::mem::take(&mut self.wants_keyboard) {
                search.request_focus();
            }
            ui.menu_button("Start from an empty scene", |ui| toolbar::blank_scenes(ui, session));
            if let Some(title) = session.last_title() {
                let resume =
                    ui.button(format!("Carry on with “{title}”")).on_hover_text("Where the window last closed");
                session.send_if(resume.clicked(), Command::Resume);
            }
            search.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
        });
        row.inner && !self.search.trim().is_empty()
    }
}

impl Card {
    fn of_scene(context: &egui::Context, setup: &Setup) -> Self {
        let name = setup.scene.origin().to_owned();
        let note = setup.settings.heading.text(&NOTE).unwrap_or_default().to_owned();
        Self { thumbnail: texture(context, &name), name, subject: setup.method.subject, title: setup.title(), note }
    }

    /// It borrows the picture of its first scene.
    fn of_lecture(context: &egui::Context, lecture: &Lecture) -> Self {
        let picture = |cue: &Cue| match &cue.subject {
            Subject::Scene { scene, .. } => texture(context, scene.origin()),
            Subject::Lab(_) => None,
        };
        Self {
            name: lecture.origin().to_owned(),
            subject: "Lectures",
            title: format!("Lecture: {}", lecture.title),
            note: format!("{} cues. {}", lecture.cues.len(), lecture.summary),
            thumbnail: lecture.cues.iter().find_map(picture),
        }
    }

    /// Returns whether it was chosen.
    fn show(&self, ui: &mut Ui, width: f32, is_current: bool, theme: &Theme) -> bool {
        let (rect, response) =
            ui.allocate_exact_size(vec2(width, (0.6 * width).round() + CAPTION_HEIGHT), Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &self.title));
        let (picture, caption) = rect.split_top_bottom_at_y(rect.bottom() - CAPTION_HEIGHT);
        ui.painter().rect_filled(rect, 8.0, theme.surface);
        if let Some(thumbnail) = &self.thumbnail {
            let corners = egui::CornerRadius { nw: 8, ne: 8, sw: 0, se: 0 };
            egui::Image::new(thumbnail).corner_radius(corners).paint_at(ui, picture);
        }
        let text_area: Rect = caption.shrink2(vec2(10.0, 0.0));
        let painter = ui.painter().with_clip_rect(text_area.intersect(ui.clip_rect()));
        painter.text(text_area.left_center(), Align2::LEFT_CENTER, &self.title, FontId::proportional(13.5), theme.text);
        let is_lit = is_current || response.hovered() || response.has_focus();
        let border = if is_lit { Stroke::new(2.0, theme.accent) } else { Stroke::new(1.0, theme.rule) };
        ui.painter().rect_stroke(rect, 8.0, border, StrokeKind::Middle);
        response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(&self.note).clicked()
    }
}

fn texture(context: &egui::Context, scene: &str) -> Option<TextureHandle> {
    thumbnail(scene).map(|image| context.load_texture(scene, image, Default::default()))
}
