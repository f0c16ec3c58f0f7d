//! The layout of an exported figure.

use egui::{Align2, FontId, Ui, vec2};

use super::Picture;
use super::offscreen::{FORMAT, Offscreen};
use crate::error::Result;
use crate::figure::{Figure, Theme, Viewpoint, theme};
use crate::gpu::Gpu;
use crate::render::Renderer;
use crate::simulation::Simulation;
use crate::text::significant;

#[derive(Clone, Copy)]
pub struct PictureOptions {
    /// Width and height in pixels.
    pub size: [u32; 2],
    pub theme: Theme,
    pub viewpoint: Viewpoint,
    /// Without title, axes or colour bar.
    pub bare: bool,
}

/// Draws a figure, or each frame of a clip.
pub struct Page {
    offscreen: Offscreen,
    renderer: Renderer,
    options: PictureOptions,
}

impl Page {
    pub fn new(gpu: &Gpu, mut options: PictureOptions) -> Result<Self> {
        options.viewpoint.pace(None);
        let offscreen = Offscreen::new(gpu, options.size, options.theme)?;
        Ok(Self { offscreen, renderer: Renderer::new(gpu, FORMAT), options })
    }

    pub fn draw(&mut self, simulation: &mut Simulation) -> Result<Picture> {
        let Self { offscreen, renderer, options } = self;
        offscreen.draw(|ui| {
            let figure = Figure { renderer, simulation, viewpoint: &mut options.viewpoint, theme: options.theme };
            compose(ui, figure, options.bare)
        })
    }
}

fn compose(ui: &Ui, mut figure: Figure<'_>, bare: bool) -> Result<()> {
    let (area, theme) = (ui.max_rect(), figure.theme);
    if bare {
        return figure.show_bare(ui, area);
    }
    let (heading, body) = area.shrink2(vec2(14.0, 10.0)).split_top_bottom_at_y(46.0);
    let title = figure.simulation.setup().title();
    ui.painter().text(
        heading.left_center() + vec2(8.0, 0.0),
        Align2::LEFT_CENTER,
        title,
        theme::semibold(20.0),
        theme.text,
    );
    let unit = figure.simulation.setup().plan.units.of("time");
    let time = format!("t = {} {}", significant(figure.simulation.time() * unit.factor, 4), unit.symbol);
    ui.painter().text(
        heading.right_center() - vec2(8.0, 0.0),
        Align2::RIGHT_CENTER,
        time,
        FontId::proportional(16.0),
        theme.muted,
    );
    figure.show(ui, body)
}
