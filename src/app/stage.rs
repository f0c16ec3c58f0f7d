//! The page on which a scene plays: the picture, with the board, the transport and the side panel around it.

use egui::{Align2, CentralPanel, FontId, Frame, Margin, Panel, Rect, StrokeKind, Ui, UiBuilder, vec2};

use super::action::Page;
use super::pointing::{Aid, Pointing};
use super::side_panel::Row;
use super::style::{is_upright, named};
use super::tools::Tools;
use super::{banner, side_panel, transport};
use crate::figure::arrange::{Arrangement, LEAST_SPAN, Wishes, arrange};
use crate::figure::board::{Board, Controls};
use crate::figure::typeset::{Block, label};
use crate::figure::{Figure, Place, Theme, Viewpoint, plots, slide, theme::semibold};
use crate::gpu::Gpu;
use crate::render::Renderer;
use crate::scene::lecture::Subject;
use crate::session::{Command, Run, Session};

/// A cue's words go beside the picture only in a column at least this wide.
const LEAST_FOR_WORDS: f32 = 230.0;
/// The magnifier's size, as shares of the height of the pictures' room.
const LENS: egui::Vec2 = vec2(0.62, 0.46);
const MAGNIFICATION: f32 = 2.5;

/// What surrounds the picture.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    Desk,
    /// With whether the top bar has had room for the equation.
    Projector(bool),
    /// The same with no controls, in the class's own window.
    Class(bool),
    PictureOnly,
}

/// Where a frame's pictures came to lie.
pub struct Shown {
    /// With their names and axes.
    pub room: Rect,
    /// Each picture itself, or the slide.
    pub frames: Vec<Rect>,
    places: Vec<Place>,
}

pub struct Stage {
    pub viewpoint: Viewpoint,
    pub tools: Tools,
    /// On a projector or a phone, where the palette is put away until it is asked for.
    pub shows_tools: bool,
    /// How many times the board's page has been turned.
    pub board_page: usize,
    format: wgpu::TextureFormat,
    pub renderer: Renderer,
    /// For a fork's original, since a renderer keeps one picture's textures.
    second_renderer: Option<Renderer>,
    lens_renderer: Option<Renderer>,
}

impl Shown {
    /// A page with no picture, such as the lab's.
    pub fn page(rect: Rect) -> Self {
        Self { room: rect, frames: vec![rect], places: Vec::new() }
    }
}

impl Stage {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            viewpoint: Default::default(),
            tools: Default::default(),
            shows_tools: false,
            board_page: 0,
            format,
            renderer: Renderer::new(gpu, format),
            second_renderer: None,
            lens_renderer: None,
        }
    }

    pub fn begin_run(&mut self) {
        self.viewpoint = Default::default();
        self.tools = Default::default();
        self.shows_tools = false;
        self.board_page = 0;
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, theme: Theme, setting: Setting) -> Shown {
        self.viewpoint.hides_theory = session.is_asking();
        self.second_renderer.take_if(|_| session.fork.is_none());
        let has_controls = !matches!(setting, Setting::Class(_));
        let next = session.presentation.as_ref().and_then(|now| now.lecture.cues.get(now.index + 1));
        if let Some(Subject::Slide(next)) = next.map(|cue| &cue.subject) {
            slide::prepare(ui.ctx(), next);
        }
        if let Some(own) = session.slide() {
            banner::show(ui, session, Page::Stage, has_controls, &theme);
            let room = CentralPanel::default().frame(Frame::new()).show(ui, |ui| {
                slide::show(ui, own, slide::frame(ui.max_rect()), false, &theme);
                ui.max_rect()
            });
            return Shown { frames: vec![slide::frame(room.inner)], ..Shown::page(room.inner) };
        }
        if setting == Setting::Desk {
            banner::show(ui, session, Page::Stage, true, &theme);
            let room = ui.available_size();
            let side = match is_upright(ui.ctx()) {
                true => {
                    Panel::bottom("sheet").resizable(true).default_size(0.24 * room.y).size_range(60.0..=0.7 * room.y)
                }
                false => Panel::right("parameters").default_size(310.0).size_range(180.0..=(0.5 * room.x).max(180.0)),
            };
            side.frame(Frame::new().fill(theme.surface))
                .show(ui, |ui| side_panel::show(ui, session, &mut self.tools, &theme));
            let frame = Frame::new().inner_margin(Margin::symmetric(14, 8));
            Panel::bottom("transport")
                .show_separator_line(false)
                .frame(frame)
                .show(ui, |ui| transport::show(ui, session, &theme));
        }
        let has_words =
            matches!(setting, Setting::Projector(_) | Setting::Class(_)) && banner::has_words(session, Page::Stage);
        let has_words_beside = has_words && self.needs_words_beside(ui, session, theme, setting);
        if has_words && !has_words_beside {
            banner::show(ui, session, Page::Stage, has_controls, &theme);
        }
        let middle = CentralPanel::default().frame(Frame::new().inner_margin(margin(setting))).show(ui, |ui| {
            let is_at_a_desk = setting == Setting::Desk && !is_upright(ui.ctx());
            let has_palette = is_at_a_desk || self.shows_tools && setting != Setting::PictureOnly;
            let whole =
                if has_palette { self.tools.palette(ui, &session.setup().settings, &theme) } else { ui.max_rect() };
            let Arrangement { pictures, frames, mut board, .. } = self.arrange(ui, whole, session, theme, setting);
            self.pictures(ui, &pictures, session, theme, setting);
            if board.is_positive() {
                ui.painter().rect_filled(board, 8.0, theme.surface);
                if has_words_beside {
                    board.min.y = banner::show_within(ui, board, session, has_controls, &theme);
                }
                self.board(ui, board, session, theme, setting);
            }
            let room = pictures.iter().fold(Rect::NOTHING, |all, (name, place)| all | *name | place.area);
            Shown { room, frames, places: pictures.into_iter().map(|(_, place)| place).collect() }
        });
        middle.inner
    }

    /// The magnifier, the ink and the laser's dot.
    pub fn overlay(&mut self, ui: &mut Ui, session: &mut Session, shown: &Shown, pointing: &Pointing, theme: Theme) {
        let ui = &mut ui.new_child(UiBuilder::new().id_salt("overlay").max_rect(shown.room));
        ui.set_clip_rect(ui.ctx().viewport_rect());
        pointing.draw(ui.painter(), session, &shown.frames);
        let Some((index, centre)) = pointing.held(Aid::Magnifier, &shown.frames) else {
            return self.lens_renderer = None;
        };
        let lens = Rect::from_center_size(centre, LENS * shown.room.height());
        let frame = shown.frames[index];
        let magnified = Rect::from_min_max(
            centre + MAGNIFICATION * (frame.min - centre),
            centre + MAGNIFICATION * (frame.max - centre),
        );
        ui.painter().rect(lens, 0.0, theme.backdrop, (3.0, theme.accent), StrokeKind::Outside);
        ui.shrink_clip_rect(lens);
        if let Some(own) = session.slide() {
            slide::show(ui, own, magnified, false, &theme);
        } else if let Some(&place @ Place { area, .. }) = shown.places.get(index) {
            let area =
                Rect::from_min_max(magnified.min + (area.min - frame.min), magnified.max + (area.max - frame.max));
            let original = session.fork.as_mut().map(|fork| &mut fork.original).filter(|_| index == 0);
            let simulation = &mut original.unwrap_or(&mut session.run).simulation;
            let renderer = self.lens_renderer.get_or_insert_with(|| Renderer::new(simulation.gpu(), self.format));
            let drawn = Figure { renderer, simulation, viewpoint: &mut self.viewpoint, theme }
                .draw(ui, Place { area, ..place });
            session.report(drawn.map(drop));
        }
    }

    fn arrange(&mut self, ui: &Ui, whole: Rect, session: &mut Session, theme: Theme, setting: Setting) -> Arrangement {
        let has_plots = session.runs().any(|run| plots::has_content(run.simulation.setup()));
        let has_board = match setting {
            Setting::Desk => has_plots,
            Setting::Projector(shows_equation) | Setting::Class(shows_equation) => {
                let setup = session.setup();
                has_plots || !side_panel::rows(&setup).is_empty() || !shows_equation && setup.equation(false).is_some()
            }
            Setting::PictureOnly => false,
        };
        let screen = (setting != Setting::Desk).then(|| ui.ctx().viewport_rect().size());
        let wishes = Wishes { pictures: session.runs().count(), has_board, screen };
        let simulation = &mut session.run.simulation;
        let figure = Figure { renderer: &mut self.renderer, simulation, viewpoint: &mut self.viewpoint, theme };
        arrange(&figure.blueprint(ui.ctx(), whole.width(), wishes.pictures > 1), whole, &wishes)
    }

    /// Whether a cue's words above the picture would leave it small, while the board has room for them.
    fn needs_words_beside(&mut self, ui: &Ui, session: &mut Session, theme: Theme, setting: Setting) -> bool {
        let whole = ui.available_rect_before_wrap() - margin(setting);
        let under_words = whole.with_min_y(whole.top() + banner::height(ui.ctx(), session, whole.width(), &theme));
        if self.shows_tools || self.arrange(ui, under_words, session, theme, setting).span >= LEAST_SPAN {
            return false;
        }
        let Arrangement { board, span, .. } = self.arrange(ui, whole, session, theme, setting);
        let is_a_column = board.width() >= LEAST_FOR_WORDS && board.height() >= whole.height();
        span >= LEAST_SPAN
            && is_a_column
            && banner::height(ui.ctx(), session, board.width(), &theme) < 0.45 * board.height()
    }

    fn board(&mut self, ui: &mut Ui, area: Rect, session: &Session, theme: Theme, setting: Setting) {
        let runs = session.fork.iter().map(|fork| &fork.original).chain([&session.run]);
        let runs: Vec<_> =
            runs.map(|Run { simulation, measurements, .. }| plots::Run { simulation, measurements }).collect();
        let setup = session.setup();
        let is_tight = setting != Setting::Desk;
        let is_for_class = matches!(setting, Setting::Class(_));
        let mut rows = if is_tight { side_panel::rows(&setup) } else { Vec::new() };
        rows.retain(|row| !is_for_class || matches!(row, Row::Slider(_)));
        let equation =
            setup.equation(true).filter(|_| matches!(setting, Setting::Projector(false) | Setting::Class(false)));
        let mut edits = Vec::new();
        let draw = &mut |ui: &mut Ui, index: usize| match rows[index] {
            Row::Slider(index) if is_for_class => {
                let slider = &setup.settings.sliders[index];
                label(
                    ui,
                    &format!("{} = {}", slider.label, slider.shown().replace(' ', "\u{a0}")),
                    FontId::proportional(14.0),
                    theme.text,
                );
            }
            _ => rows[index].show_compact(ui, session, &setup, &theme, &mut edits),
        };
        let mut inside = ui.new_child(UiBuilder::new().id_salt(("board", setup.scene.origin())).max_rect(area));
        let board = Board { runs: &runs, theme, equation, hides_theory: session.is_asking(), is_tight };
        board.show(&mut inside, area, Controls { count: rows.len(), draw }, Some(&mut self.board_page));
        session.send_edits(edits);
    }

    /// The picture, or both of a fork's.
    fn pictures(
        &mut self,
        ui: &mut Ui,
        places: &[(Rect, Place)],
        session: &mut Session,
        theme: Theme,
        setting: Setting,
    ) {
        let (Some(fork), &[(first_row, first), (second_row, second)]) = (&mut session.fork, places) else {
            return self.picture(ui, places[0].1, session, theme);
        };
        let [original_name, changed_name] = fork.names(session.run.simulation.setup());
        let simulation = &mut fork.original.simulation;
        let button = |label| (setting == Setting::Desk).then_some(label);
        let keeps_original = heading(ui, first_row, &original_name, theme.series(0), button("Keep the original"));
        let renderer = self.second_renderer.get_or_insert_with(|| Renderer::new(simulation.gpu(), self.format));
        let place = ui.new_child(UiBuilder::new().id_salt("original").max_rect(first.area));
        let shown = Figure { renderer, simulation, viewpoint: &mut self.viewpoint, theme }.show(&place, first);
        session.report(shown);
        session.send_if(keeps_original, Command::KeepOriginal);
        let keeps_change = heading(ui, second_row, &changed_name, theme.series(1), button("Keep the change"));
        session.send_if(keeps_change, Command::ToggleFork);
        let place = ui.new_child(UiBuilder::new().id_salt("changed").max_rect(second.area));
        self.picture(&place, second, session, theme);
    }

    /// The run that edits change, for the pointer to work on.
    fn picture(&mut self, ui: &Ui, place: Place, session: &mut Session, theme: Theme) {
        let Self { viewpoint, tools, renderer, .. } = self;
        let setup = session.setup();
        let figure = Figure { renderer, simulation: &mut session.run.simulation, viewpoint, theme };
        let outcome = tools.picture(ui, place, figure, &setup).map(|edits| session.send_edits(edits));
        session.report(outcome);
    }
}

fn margin(setting: Setting) -> Margin {
    if setting == Setting::Desk { Margin { left: 6, right: 8, top: 8, bottom: 0 } } else { Margin::symmetric(4, 3) }
}

/// The name of one of a fork's runs, in the colour of its curves, and any button that keeps it. Returns whether that was clicked.
fn heading(ui: &mut Ui, mut row: Rect, name: &str, color: egui::Color32, button: Option<&str>) -> bool {
    let mut is_kept = false;
    if let Some(label) = button {
        let place = Align2::RIGHT_CENTER.align_size_within_rect(vec2(56.0, 24.0), row);
        let mut inside = ui.new_child(UiBuilder::new().id_salt(label).max_rect(place));
        is_kept =
            named(inside.button("Keep"), label).on_hover_text("Ends the fork, and goes on with this run").clicked();
        row.max.x = place.left() - 4.0;
    }
    let mut block = Block::line(ui.ctx(), name, semibold(15.0), color);
    if block.size.x > row.width() {
        block = Block::new(ui.ctx(), name, semibold(12.0), color, row.width());
    }
    block.show(ui, row.center(), Align2::CENTER_CENTER);
    is_kept
}
