//! Plays scenes in the whole interface, off screen, and times each frame.

mod display;
mod drag;

use std::time::Instant;

use tempfile::TempDir;

use super::App;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::render::texture::COLOR_FORMAT;
use crate::scene::Scene;
use crate::session::{Command, Folders};
use crate::simulation::{Setup, Simulation};
use display::Display;
pub use display::FRAME;

/// How one scene played. Times are in seconds.
pub struct Performance {
    /// From being asked for until its picture is drawn, and until its first step is.
    pub first_frame: f64,
    pub first_step: f64,
    /// What each frame after that took, the GPU's work included, shortest first.
    pub frames: Vec<f64>,
    /// The share of its natural speed that it kept.
    pub speed: f64,
    /// The process's resident bytes at the end, less the rewind history's.
    pub host_memory: Option<u64>,
    /// The bytes in all buffers and textures, and in the solver's.
    pub gpu_memory: Option<u64>,
    pub solver_memory: u64,
    pub drags: drag::Drags,
}

pub struct Rehearsal {
    gpu: Gpu,
    /// Made with the first scene, as a window's is.
    app: Option<App>,
    display: Display,
    /// Stands for the user's folders.
    folder: TempDir,
}

impl Rehearsal {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let folder = tempfile::tempdir().map_err(|error| Error::failure(format!("no temporary folder: {error}")))?;
        let display = Display::new(gpu)?;
        Ok(Self { gpu: gpu.clone(), app: None, display, folder })
    }

    /// Opens the scene as a click in the gallery does, and plays it for `seconds` or to its end. Then it drags its controls.
    pub fn play(&mut self, scene: Scene, seconds: f64) -> Result<Performance> {
        let scene = Setup::new(scene, &self.gpu.limits())?.resolved()?.scene;
        let (asked, display) = (Instant::now(), &mut self.display);
        let app = match &mut self.app {
            Some(app) => {
                app.session.notices.clear_error();
                app.session.send(Command::Start(Box::new(scene)));
                app
            }
            none => {
                let [documents, config, cache] = [self.folder.path(); 3].map(Into::into);
                let simulation = Simulation::new(&self.gpu, scene)?;
                none.insert(App::new(
                    display.page.context(),
                    simulation,
                    COLOR_FORMAT,
                    Folders { documents, config, cache },
                ))
            }
        };
        display.frame(app)?;
        while app.session.has_commands() {
            display.frame(app)?;
        }
        let first_frame = asked.elapsed().as_secs_f64();
        while app.session.simulation().step() == 0 && has_more_to_play(app) {
            display.frame(app)?;
        }
        let (first_step, began, from) = (asked.elapsed().as_secs_f64(), display.time, app.session.simulation().time());
        let mut frames = vec![display.frame(app)?];
        while display.time - began < seconds && has_more_to_play(app) {
            frames.push(display.frame(app)?);
        }
        frames.sort_by(f64::total_cmp);
        let (run, history) = (app.session.simulation(), app.session.run.rewind.bytes());
        Ok(Performance {
            first_frame,
            first_step,
            frames,
            speed: (run.time() - from) / ((display.time - began) * run.setup().natural_speed),
            host_memory: memory_stats::memory_stats().map(|used| (used.physical_mem as u64).saturating_sub(history)),
            gpu_memory: self.gpu.allocated(),
            solver_memory: run.memory(),
            drags: drag::drag_all(display, app)?,
        })
    }
}

fn has_more_to_play(app: &App) -> bool {
    let run = app.session.simulation();
    app.session.playback.is_playing && !run.has_reached(run.setup().end.unwrap_or(f64::INFINITY))
}
