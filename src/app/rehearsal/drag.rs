//! Drags each of a scene's sliders, and its first shape, and times what that costs.

use std::time::{Duration, Instant};

use super::display::{Display, FRAME};
use crate::app::App;
use crate::error::Result;
use crate::scene::{Edit, Slider};
use crate::session::tidy;
use crate::simulation::Setup;

/// Where a slider is dragged to, as shares of the way from its value toward either end.
const STOPS: [f64; 4] = [0.5, 1.0, -0.5, -1.0];
const SHAPES: [&str; 3] = ["object", "obstacle", "wall"];

/// The worst over all the edits that acted live. Times are in seconds.
#[derive(Default)]
pub struct Drags {
    pub live_edits: u32,
    /// What one cost the interface's thread.
    pub cost: f64,
    /// The frames until one was in the picture.
    pub frames: u32,
    /// The kernels that all of them compiled.
    pub compilations: u64,
}

pub fn drag_all(display: &mut Display, app: &mut App) -> Result<Drags> {
    let setup = app.session.simulation().setup().clone();
    let mut drags = Drags::default();
    for edit in setup.settings.sliders.iter().flat_map(slider_edits).chain(shape_edits(&setup)) {
        let gpu = app.session.simulation().gpu().clone();
        let compiled = gpu.compilations();
        let changes = app.session.simulation().journal().len();
        app.session.send_edits(vec![edit]);
        let mut cost = carry_out(app);
        let mut frames = 0;
        let mut shown = Instant::now();
        while app.session.has_commands() {
            // The work goes on in the background until the display wants its next frame.
            std::thread::sleep(Duration::from_secs_f64(FRAME).saturating_sub(shown.elapsed()));
            shown = Instant::now();
            cost += carry_out(app);
            display.frame(app)?;
            frames += 1;
        }
        if app.session.simulation().journal().len() > changes {
            drags.live_edits += 1;
            drags.cost = drags.cost.max(cost);
            drags.frames = drags.frames.max(frames);
            drags.compilations += gpu.compilations() - compiled;
        }
    }
    Ok(drags)
}

/// Returns the seconds that it took, with the settings that the controls show meanwhile.
fn carry_out(app: &mut App) -> f64 {
    let started = Instant::now();
    app.session.carry_out();
    app.session.setup();
    started.elapsed().as_secs_f64()
}

/// The last puts it back.
fn slider_edits(slider: &Slider) -> impl Iterator<Item = Edit> {
    let stop = |share: f64| {
        let value = slider.value + share.abs() * (if share > 0.0 { slider.max } else { slider.min } - slider.value);
        slider.notched(value).clamp(slider.min, slider.max)
    };
    STOPS.map(stop).into_iter().chain([slider.value]).map(|value| Edit::set(&slider.name, tidy(value)))
}

/// Moves it along x, by a third of a cell at a time.
fn shape_edits(setup: &Setup) -> Vec<Edit> {
    let grid = &setup.plan.grid;
    let center = |list: &str| {
        let key = format!("{list}.1.center");
        let (table, slot) = setup.settings.find(&key)?;
        Some((key, table.vector(slot.param).ok()?))
    };
    let Some((key, center)) = SHAPES.into_iter().find_map(center) else { return Vec::new() };
    let moved = |thirds: f64| {
        (center + glam::DVec3::X * thirds * grid.spacing().x / 3.0).to_array().into_iter().take(grid.axes)
    };
    [1.0, 2.0, 0.0].map(|thirds| Edit::set(&key, toml_edit::Array::from_iter(moved(thirds)))).into()
}
