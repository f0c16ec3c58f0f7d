//! Stands for a projector.

use std::time::Instant;

use crate::app::App;
use crate::error::{Error, Result};
use crate::export::Offscreen;
use crate::figure::Theme;
use crate::gpu::Gpu;

const SCREEN: [u32; 2] = [1920, 1080];
/// A frame at 60 Hz, in seconds.
pub const FRAME: f64 = 1.0 / 60.0;

pub struct Display {
    pub page: Offscreen,
    /// The interface's clock. It moves as if each frame waited for a display.
    pub time: f64,
}

impl Display {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self { page: Offscreen::new(gpu, SCREEN, Theme::DARK)?, time: 0.0 })
    }

    /// Returns the seconds that it took.
    pub fn frame(&mut self, app: &mut App) -> Result<f64> {
        let started = Instant::now();
        self.page.play(self.time, |ui| {
            app.take_turn(&ui.ctx().clone());
            app.screen.show(ui, &mut app.session);
        });
        app.session.simulation().gpu().finish()?;
        let seconds = started.elapsed().as_secs_f64();
        self.time += seconds.max(FRAME);
        app.session.notices.error_on_show().map_or(Ok(seconds), |error| Err(Error::failure(error)))
    }
}
