//! The layout of an exported figure.

use egui::{Align2, FontId, Rect, Ui, UiBuilder, vec2};
use itertools::Itertools;

use super::Picture;
use super::offscreen::Offscreen;
use crate::error::Result;
use crate::figure::{Figure, Theme, Viewpoint, pair, plots, theme, typeset};
use crate::gpu::Gpu;
use crate::render::Renderer;
use crate::render::texture::COLOR_FORMAT;
use crate::scene::{Edit, Scene, Slider, png_chunks};
use crate::simulation::{Setup, Simulation};
use crate::text::significant;

/// The pixels that a side may have.
pub const SIDES: std::ops::RangeInclusive<u32> = 16..=8192;
/// In points. On a smaller page the plots would leave no room for the picture.
const LEAST_FOR_PLOTS: egui::Vec2 = vec2(480.0, 420.0);
/// The plots are this high, or higher if the measures' rows need it.
const PLOTS_HEIGHT: f32 = 165.0;
const MEASURE_HEIGHT: f32 = 44.0;
const SECOND_RUN_HEIGHT: f32 = 22.0;

#[derive(Clone, Copy)]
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
        Self::of_runs(&mut [Exhibit { name: "", simulation }], options)
    }

    /// One run, or both of a fork. The file will hold the last one's scene.
    pub fn of_runs(runs: &mut [Exhibit<'_>], options: PictureOptions) -> Result<Self> {
        let picture = Page::new(runs[0].simulation.gpu(), options)?.draw(runs)?;
        let last = &*runs[runs.len() - 1].simulation;
        Ok(Self { scene: png_chunks(scene_as_shown(last)?.to_string(), &last.attachments()), ..picture })
    }
}

/// The simulation's scene, set to open with the view that is on show.
pub fn scene_as_shown(simulation: &Simulation) -> Result<Scene> {
    let Setup { scene, plan, opening_view, .. } = &**simulation.setup();
    let mut scene = scene.clone();
    if simulation.view().name != plan.views[*opening_view].name {
        // The scene's range was chosen for its own view.
        scene.apply(&Edit::remove("view.range"))?;
        scene.apply(&Edit::set("view.show", simulation.view().name.as_str()))?;
    }
    Ok(scene)
}

/// Draws a figure, or each frame of a clip.
pub struct Page {
    pub(super) offscreen: Offscreen,
    /// One for each run.
    renderers: Vec<Renderer>,
    options: PictureOptions,
}

impl Page {
    pub fn new(gpu: &Gpu, mut options: PictureOptions) -> Result<Self> {
        options.viewpoint.pace(None);
        Ok(Self { offscreen: Offscreen::new(gpu, options.size, options.theme)?, renderers: Vec::new(), options })
    }

    /// `runs` holds one or two.
    pub fn draw(&mut self, runs: &mut [Exhibit<'_>]) -> Result<Picture> {
        let shapes = self.compose(runs)?;
        self.offscreen.rasterize(shapes)
    }

    /// The page's shapes, of which `offscreen` makes pixels or a vector drawing.
    pub(super) fn compose(&mut self, runs: &mut [Exhibit<'_>]) -> Result<Vec<egui::epaint::ClippedShape>> {
        let Self { offscreen, renderers, options } = self;
        if renderers.is_empty() {
            renderers.extend(runs.iter().map(|run| Renderer::new(run.simulation.gpu(), COLOR_FORMAT)));
            // A plot learns the width of its numbers from the frame before.
            offscreen.lay_out(|ui| _ = frame(ui, runs, options));
        }
        offscreen.compose(|ui| {
            let whole = frame(ui, runs, options);
            let theme = options.theme;
            let is_bare = options.layout == Layout::Bare;
            let places = match &*runs {
                [first, _] if is_bare => {
                    pair::halves(first.simulation.view(), whole).map(|half| (Rect::NOTHING, half.into()))
                }
                [first, second] => pair::arrange([first.simulation, second.simulation], whole),
                _ => [(Rect::NOTHING, whole.into()); 2],
            };
            for (index, (Exhibit { name, simulation }, renderer)) in runs.iter_mut().zip(&mut *renderers).enumerate() {
                let (heading, place) = places[index];
                if heading.is_positive() {
                    let painter = ui.painter().with_clip_rect(heading);
                    painter.text(heading.center(), Align2::CENTER_CENTER, name, theme::semibold(16.0), theme.text);
                }
                let ui = &ui.new_child(UiBuilder::new().id_salt(index).max_rect(place.area));
                let mut figure = Figure { renderer, simulation, viewpoint: &mut options.viewpoint, theme };
                if is_bare { figure.show_bare(ui, place.area) } else { figure.show(ui, place) }?;
            }
            Ok(())
        })
    }
}

/// Draws all that surrounds the pictures, and returns the room that is left for them.
fn frame(ui: &mut Ui, runs: &mut [Exhibit<'_>], options: &PictureOptions) -> Rect {
    let page = ui.max_rect();
    let theme = options.theme;
    let Some(Exhibit { simulation, .. }) = runs.last().filter(|_| options.layout != Layout::Bare) else { return page };
    let setup = simulation.setup().clone();
    let (heading, mut body) = page.shrink2(vec2(14.0, 10.0)).split_top_bottom_at_y(46.0);
    let heading = heading.shrink2(vec2(8.0, 0.0));
    let unit = setup.plan.units.of("time");
    let time = format!("t = {} {}", significant(simulation.time() * unit.factor, 4), unit.symbol);
    let time =
        ui.painter().text(heading.right_center(), Align2::RIGHT_CENTER, time, FontId::proportional(16.0), theme.muted);
    let before_time = ui.painter().with_clip_rect(heading.with_max_x(time.left() - 12.0));
    before_time.text(heading.left_center(), Align2::LEFT_CENTER, setup.title(), theme::semibold(20.0), theme.text);
    if options.layout == Layout::Axes || (page.size() - LEAST_FOR_PLOTS).min_elem() < 0.0 {
        return body;
    }

    let text = parameters(&setup, runs[0].simulation.setup());
    let mut job = egui::text::LayoutJob::simple(text, FontId::proportional(13.5), theme.muted, heading.width());
    job.wrap.max_rows = 4;
    let line = ui.painter().layout_job(job);
    body.min.y += if line.is_empty() { 0.0 } else { line.size().y + 4.0 };
    ui.painter().galley(heading.left_bottom() - vec2(0.0, 2.0), line, theme.muted);
    if plots::has_content(&setup) {
        let for_measures =
            18.0 + (MEASURE_HEIGHT + SECOND_RUN_HEIGHT * (runs.len() - 1) as f32) * setup.measures.len() as f32;
        let height = for_measures.max(PLOTS_HEIGHT).min(0.45 * page.height());
        let below = Rect::from_x_y_ranges(heading.x_range(), body.bottom() - height..=body.bottom());
        body.max.y = below.top() - 12.0;
        let measurements: Vec<_> = runs.iter_mut().map(|run| run.simulation.measurements()).collect();
        let runs: Vec<_> = (runs.iter().zip(&measurements))
            .map(|(run, measurements)| plots::Run { label: run.name, simulation: run.simulation, measurements })
            .collect();
        ui.scope_builder(UiBuilder::new().max_rect(below), |ui| plots::show(ui, &runs, &theme));
    }
    body
}

/// The sliders' values that both runs share, on one line. Only the gaps between them may break it.
fn parameters(setup: &Setup, other: &Setup) -> String {
    let is_shared = |slider: &&Slider| {
        other.settings.sliders.iter().all(|its| its.name != slider.name || its.value == slider.value)
    };
    let stated = |Slider { label, value, unit, .. }: &Slider| format!("{label} = {} {unit}", typeset(*value, 5));
    let texts = setup.settings.sliders.iter().filter(is_shared).map(stated);
    texts.map(|text| text.trim_end().replace(' ', "\u{a0}")).join("   ·   ")
}
