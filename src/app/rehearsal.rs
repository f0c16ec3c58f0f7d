//! Plays scenes in the whole interface, off screen, and times each frame.

use std::time::Instant;

use tempfile::TempDir;

use super::{App, Host};
use crate::error::{Error, Result};
use crate::export::Offscreen;
use crate::figure::Theme;
use crate::gpu::Gpu;
use crate::render::texture::COLOR_FORMAT;
use crate::scene::Scene;
use crate::simulation::Simulation;

const SCREEN: [u32; 2] = [1920, 1080];
/// A frame at 60 Hz, in seconds.
pub const FRAME: f64 = 1.0 / 60.0;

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
}

pub struct Rehearsal {
    gpu: Gpu,
    /// Made with the first scene, as a window's is.
    app: Option<App>,
    screen: Screen,
    /// Stands for the user's folders.
    folder: TempDir,
}

impl Rehearsal {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let folder = tempfile::tempdir().map_err(|error| Error::failure(format!("no temporary folder: {error}")))?;
        let screen = Screen { page: Offscreen::new(gpu, SCREEN, Theme::DARK)?, time: 0.0 };
        Ok(Self { gpu: gpu.clone(), app: None, screen, folder })
    }

    /// Opens the scene as a click in the gallery does, and plays it for `seconds` or to its end.
    pub fn play(&mut self, scene: Scene, seconds: f64) -> Result<Performance> {
        let (asked, screen, folder) = (Instant::now(), &mut self.screen, self.folder.path());
        let simulation = Simulation::new(&self.gpu, scene)?;
        let app = match &mut self.app {
            Some(app) => {
                app.take_over(simulation);
                app
            }
            none => {
                let (preferences, relaunch) = (folder.join("preferences.toml"), Box::new(|| ()));
                let host = Host { documents: folder.into(), preferences, recovery: folder.into(), relaunch };
                none.insert(App::new(screen.page.context(), simulation, COLOR_FORMAT, host))
            }
        };
        screen.frame(app)?;
        let first_frame = asked.elapsed().as_secs_f64();
        while app.simulation.step() == 0 && has_more_to_play(app) {
            screen.frame(app)?;
        }
        let (first_step, began, from) = (asked.elapsed().as_secs_f64(), screen.time, app.simulation.time());
        let mut frames = vec![screen.frame(app)?];
        while screen.time - began < seconds && has_more_to_play(app) {
            frames.push(screen.frame(app)?);
        }
        frames.sort_by(f64::total_cmp);
        let (run, history) = (&app.simulation, app.rewind.bytes());
        Ok(Performance {
            first_frame,
            first_step,
            frames,
            speed: (run.time() - from) / ((screen.time - began) * run.setup().natural_speed),
            host_memory: memory_stats::memory_stats().map(|used| (used.physical_mem as u64).saturating_sub(history)),
            gpu_memory: self.gpu.allocated(),
            solver_memory: run.memory(),
        })
    }
}

fn has_more_to_play(app: &App) -> bool {
    app.transport.is_playing && !app.simulation.has_reached(app.simulation.setup().end.unwrap_or(f64::INFINITY))
}

struct Screen {
    page: Offscreen,
    /// The interface's clock. It moves as if each frame waited for a display.
    time: f64,
}

impl Screen {
    /// Returns the seconds that it took.
    fn frame(&mut self, app: &mut App) -> Result<f64> {
        let started = Instant::now();
        self.page.play(self.time, |ui| {
            app.take_turn(&ui.ctx().clone());
            app.show(ui);
        });
        app.simulation.gpu().finish()?;
        let seconds = started.elapsed().as_secs_f64();
        self.time += seconds.max(FRAME);
        app.notices.error_on_show().map_or(Ok(seconds), |error| Err(Error::failure(error)))
    }
}
