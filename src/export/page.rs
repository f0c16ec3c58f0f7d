//! The layout of an exported figure.

use egui::epaint::ClippedShape;
use egui::{Align2, FontId, Rect, Ui, UiBuilder, vec2};
use itertools::Itertools;

use super::Picture;
use super::offscreen::Offscreen;
use crate::error::{Error, Result};
use crate::figure::arrange::{Arrangement, Wishes, arrange};
use crate::figure::board::{Board, Controls};
use crate::figure::flow::{Flow, Part};
use crate::figure::typeset::Block;
use crate::figure::{Figure, Theme, Viewpoint, plots, strokes, theme};
use crate::gpu::Gpu;
use crate::render::Renderer;
use crate::render::texture::COLOR_FORMAT;
use crate::scene::lecture::Stroke;
use crate::scene::{Scene, Slider, png_chunks};
use crate::simulation::{Setup, Simulation};

/// The pixels that a side may have.
pub const SIDES: std::ops::RangeInclusive<u32> = 16..=8192;
/// In points. On a smaller page the plots would leave no room for the picture.
const LEAST_FOR_PLOTS: egui::Vec2 = vec2(480.0, 420.0);
/// The height that the text must leave, on a page that is more than a thumbnail.
const LEAST_FOR_PICTURE: f32 = 60.0;

#[derive(Clone, Copy, PartialEq)]
pub struct PictureOptions {
    /// Width and height in pixels.
    pub size: [u32; 2],
    pub theme: Theme,
    pub viewpoint: Viewpoint,
    pub layout: Layout,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// The picture with its title, axes and colour bar, and below it the plots and the parameters.
    Whole,
    /// Without the plots and the parameters.
    Axes,
    /// The picture alone, filling the frame.
    Bare,
}

/// A run on the page: the only one, or one of a fork's two.
pub struct Exhibit<'a> {
    /// Tells it from the other. A lone run needs none.
    pub name: &'a str,
    pub simulation: &'a mut Simulation,
}

impl Picture {
    /// The simulation as it stands. The file will hold its scene.
    pub fn draw(simulation: &mut Simulation, options: PictureOptions) -> Result<Self> {
        Page::new(simulation.gpu(), options)?.draw(&mut [Exhibit { name: "", simulation }])?.holding(simulation)
    }

    /// The file will hold this run's scene.
    pub(super) fn holding(self, run: &Simulation) -> Result<Self> {
        Ok(Self { scene: png_chunks(scene_as_shown(run)?.to_string(), &run.attachments()), ..self })
    }
}

/// The simulation's scene, set to open with the view that is on show.
pub fn scene_as_shown(simulation: &Simulation) -> Result<Scene> {
    let Setup { scene, plan, opening_view, .. } = &**simulation.setup();
    let mut scene = scene.clone();
    if simulation.view().name != plan.views[*opening_view].name {
        scene.open_on(&simulation.view().name)?;
    }
    Ok(scene)
}

/// Draws a figure, or each frame of a clip.
pub struct Page {
    pub(super) offscreen: Offscreen,
    /// One for each run.
    renderers: Vec<Renderer>,
    pub(super) options: PictureOptions,
}

impl Page {
    pub fn new(gpu: &Gpu, options: PictureOptions) -> Result<Self> {
        Ok(Self::on(Offscreen::new(gpu, options.size, options.theme)?, options))
    }

    pub(super) fn on(offscreen: Offscreen, mut options: PictureOptions) -> Self {
        options.viewpoint.pace(None);
        Self { offscreen, renderers: Vec::new(), options }
    }

    /// `runs` holds one or two.
    pub fn draw(&mut self, runs: &mut [Exhibit<'_>]) -> Result<Picture> {
        let shapes = self.compose(runs)?;
        self.offscreen.rasterize(shapes)
    }

    /// The page's shapes, of which `offscreen` makes pixels or a vector drawing.
    pub(super) fn compose(&mut self, runs: &mut [Exhibit<'_>]) -> Result<Vec<ClippedShape>> {
        let options = self.options;
        self.compose_under(runs, &|ui, runs| heading(ui, runs, has_room_for_plots(ui, &options), &options.theme), &[])
    }

    /// `heading` draws what stands above the picture, and returns the room that is left.
    pub(super) fn compose_under(
        &mut self,
        runs: &mut [Exhibit<'_>],
        heading: &dyn Fn(&Ui, &[Exhibit<'_>]) -> Rect,
        ink: &[Stroke],
    ) -> Result<Vec<ClippedShape>> {
        let Self { offscreen, renderers, options } = self;
        renderers
            .resize_with(runs.len().max(renderers.len()), || Renderer::new(runs[0].simulation.gpu(), COLOR_FORMAT));
        offscreen.compose(|ui| {
            let theme = options.theme;
            let is_bare = options.layout == Layout::Bare;
            let has_plots = has_room_for_plots(ui, options);
            let whole = if is_bare { ui.max_rect() } else { heading(ui, runs) };
            if ui.max_rect().height() >= LEAST_FOR_PLOTS.y && whole.height() < LEAST_FOR_PICTURE {
                return Err(Error::input(
                    "the text above the picture leaves no room for it; shorten that, or export the picture alone",
                ));
            }
            let has_board = has_plots && runs.iter().any(|run| plots::has_content(run.simulation.setup()));
            let wishes = Wishes { pictures: runs.len(), has_board, screen: None };
            let viewpoint = &mut options.viewpoint;
            let first = Figure { renderer: &mut renderers[0], simulation: runs[0].simulation, viewpoint, theme };
            let Arrangement { pictures, frames, board, .. } =
                arrange(&first.blueprint(ui.ctx(), whole.width(), wishes.pictures > 1), whole, &wishes);
            let is_stacked = pictures.iter().map(|(_, place)| place.area.left()).all_equal();
            let halves: [Rect; 2] = match is_stacked {
                _ if runs.len() == 1 => [whole; 2],
                true => whole.split_top_bottom_at_fraction(0.5).into(),
                false => whole.split_left_right_at_fraction(0.5).into(),
            };
            for (index, (Exhibit { name, simulation }, renderer)) in runs.iter_mut().zip(&mut *renderers).enumerate() {
                let (row, place) = pictures[index];
                if row.is_positive() && !is_bare {
                    let name = Block::line(ui.ctx(), name, theme::semibold(16.0), theme.series(index));
                    name.paint(&ui.painter().with_clip_rect(row), row.center(), Align2::CENTER_CENTER);
                }
                let ui = &ui.new_child(UiBuilder::new().id_salt(index).max_rect(place.area));
                let mut figure = Figure { renderer, simulation, viewpoint: &mut options.viewpoint, theme };
                if is_bare { figure.show_bare(ui, halves[index]) } else { figure.show(ui, place) }?;
            }
            strokes::draw(ui.painter(), ink, &frames);
            if has_board {
                let measurements: Vec<_> = runs.iter_mut().map(|run| run.simulation.measurements()).collect();
                let runs = runs.iter().zip(&measurements);
                let runs = &runs
                    .map(|(run, measurements)| plots::Run { simulation: run.simulation, measurements })
                    .collect_vec();
                let shown = Board {
                    runs,
                    theme,
                    equation: None,
                    hides_theory: options.viewpoint.hides_theory,
                    is_tight: false,
                };
                shown.show(ui, board, Controls { count: 0, draw: &mut |_, _| () }, None);
            }
            Ok(())
        })
    }
}

fn has_room_for_plots(ui: &Ui, options: &PictureOptions) -> bool {
    options.layout == Layout::Whole && (ui.max_rect().size() - LEAST_FOR_PLOTS).min_elem() >= 0.0
}

/// Draws the sliders' values at the top of `room`, after the equation if that is wanted. Returns what is left.
pub(super) fn equation_and_parameters(
    ui: &Ui,
    room: Rect,
    runs: &[Exhibit<'_>],
    has_equation: bool,
    theme: &Theme,
) -> Rect {
    let setup = runs[runs.len() - 1].simulation.setup();
    let equation = setup.equation(false).filter(|_| has_equation).map(|text| (text, 15.0, theme.text));
    let values = parameters(setup, runs[0].simulation.setup()).into_iter().map(|text| (text, 13.5, theme.muted));
    let mut flow = Flow::default();
    for (text, size, color) in equation.into_iter().chain(values) {
        let block = Block::new(ui.ctx(), &text, FontId::proportional(size), color, room.width() - 10.0);
        flow.push([Part::Text(block), Part::Space(vec2(6.0, 0.0))]);
    }
    flow.show(ui, room.min, room.width());
    room.with_min_y(room.top() + flow.size(room.width()).y + 8.0)
}

/// Draws the title and the time, and for a whole page the equation and the parameters. Returns the room that is left.
fn heading(ui: &Ui, runs: &[Exhibit<'_>], is_whole: bool, theme: &Theme) -> Rect {
    let page = ui.max_rect().shrink2(vec2(14.0, 10.0));
    let simulation = &*runs[runs.len() - 1].simulation;
    let setup = simulation.setup();
    let time = format!("$t$ = {}", setup.plan.units.of("time").typeset(simulation.time(), 4));
    let time =
        Block::line(ui.ctx(), if setup.plan.is_static { "" } else { &time }, FontId::proportional(16.0), theme.muted);
    let width = page.width() - time.size.x - 16.0;
    let mut top = Flow::default();
    top.push([Part::Text(Block::new(ui.ctx(), &setup.title(), theme::semibold(20.0), theme.text, width))]);
    if let Some(equation) = setup.equation(true).filter(|_| is_whole) {
        top.push([
            Part::Space(vec2(10.0, 0.0)),
            Part::Text(Block::new(ui.ctx(), &equation, FontId::proportional(15.0), theme.text, width - 14.0)),
        ]);
    }
    top.show(ui, page.min, width);
    let height = top.size(width).y;
    time.paint(ui.painter(), page.right_top() + vec2(0.0, 0.5 * height), Align2::RIGHT_CENTER);
    let rest = page.with_min_y(page.top() + height + 3.0);
    if is_whole { equation_and_parameters(ui, rest, runs, false, theme) } else { rest.with_min_y(rest.top() + 5.0) }
}

/// The sliders' values that both runs share.
fn parameters(setup: &Setup, other: &Setup) -> Vec<String> {
    let is_shared = |slider: &&Slider| {
        other.settings.sliders.iter().all(|its| its.name != slider.name || its.value == slider.value)
    };
    let stated = |Slider { label, value, unit, .. }: &Slider| format!("{label} = {}", unit.typeset(*value, 5));
    setup.settings.sliders.iter().filter(is_shared).map(stated).collect()
}
