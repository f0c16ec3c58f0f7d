//! Progress bars, through which Ctrl-C also reaches a run.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{interrupt, tell};
use crate::export::Observer;

/// A progress bar, which shows only on a terminal.
pub struct Bar(pub ProgressBar);

impl Bar {
    const LENGTH: u64 = 100_000;

    pub fn new(name: String) -> Self {
        Self::with_template("{msg} {wide_bar} {percent}%, {eta} left", name)
    }

    pub fn with_template(template: &str, message: String) -> Self {
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(Self::LENGTH).with_message(message).with_finish(ProgressFinish::AndClear);
        Self(bar.with_style(style))
    }
}

impl Observer for Bar {
    fn progress(&self, share: f64) {
        self.0.set_position((share * Self::LENGTH as f64) as u64);
    }

    fn warn(&self, text: String) {
        self.0.suspend(|| tell(format!("warning: {text}")));
    }

    fn wants_to_stop(&self) -> bool {
        interrupt::was_pressed()
    }

    fn patience(&self) -> Duration {
        Duration::from_millis(200)
    }
}
