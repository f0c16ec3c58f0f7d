//! The gallery page: a thumbnail for each scene, by subject.

use egui::{
    Align2, Color32, ColorImage, FontId, Frame, Margin, Rect, RichText, ScrollArea, Sense, Stroke, StrokeKind,
    TextureHandle, Ui, vec2,
};
use include_dir::{Dir, include_dir};

use super::Action;
use crate::figure::{Theme, theme::semibold};
use crate::scene::common::NOTE;
use crate::simulation::Setup;

static THUMBNAILS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/thumbnails");

const LEAST_CARD_WIDTH: f32 = 200.0;
const GAP: f32 = 16.0;
const CAPTION_HEIGHT: f32 = 36.0;

#[derive(Default)]
pub struct Gallery {
    /// Made when the page first opens.
    cards: Vec<Card>,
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
    pub fn show(&mut self, ui: &mut Ui, current: &str, theme: &Theme, actions: &mut Vec<Action>) {
        if self.cards.is_empty() {
            match Setup::gallery() {
                Ok(setups) => self.cards = setups.iter().map(|setup| Card::new(ui.ctx(), setup)).collect(),
                Err(error) => actions.extend([Action::ToggleGallery, Action::Complain(error)]),
            }
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(Margin::symmetric(28, 18)).show(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(GAP, GAP);
                let columns = ((ui.available_width() + GAP) / (LEAST_CARD_WIDTH + GAP)).floor().max(1.0);
                let width = ((ui.available_width() + GAP) / columns - GAP).floor();
                for subject in self.cards.chunk_by(|a, b| a.subject == b.subject) {
                    ui.label(RichText::new(subject[0].subject).font(semibold(20.0)));
                    for row in subject.chunks(columns as usize) {
                        ui.horizontal(|ui| {
                            let chosen = row.iter().filter(|card| card.show(ui, width, card.name == current, theme));
                            actions.extend(chosen.map(|card| Action::Open(card.name.clone().into())));
                        });
                    }
                }
            });
        });
    }
}

impl Card {
    fn new(context: &egui::Context, setup: &Setup) -> Self {
        let name = setup.scene.origin().to_owned();
        Self {
            thumbnail: thumbnail(&name).map(|image| context.load_texture(&name, image, Default::default())),
            name,
            subject: setup.method.subject,
            title: setup.title(),
            note: setup.settings.heading.text(&NOTE).unwrap_or_default().to_owned(),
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
            egui::Image::new(thumbnail).corner_radius(corners).tint(Color32::WHITE).paint_at(ui, picture);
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
