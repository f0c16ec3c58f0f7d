//! `fieldscope lab`.

use std::path::PathBuf;
use std::time::Duration;

use super::progress::Bar;
use super::source::refuse_existing;
use super::{print, tell};
use crate::error::{Error, Result};
use crate::export::Observer;
use crate::figure::Theme;
use crate::files::{Draft, FolderLock};
use crate::gpu::Gpu;
use crate::lab::{Experiment, Report, Running, USUAL_SECONDS};

const MOST_SECONDS: f64 = 3600.0;

#[derive(clap::Args)]
pub struct Lab {
    /// fdtd, pic, binning, nlse or fracture
    experiment: String,
    /// Also write EXPERIMENT.csv and EXPERIMENT.png to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Finish within about this time, leaving out the sizes that would take longer
    #[arg(long, default_value_t = USUAL_SECONDS, allow_negative_numbers = true)]
    seconds: f64,
    /// Replace existing files
    #[arg(long)]
    force: bool,
}

impl Lab {
    pub fn execute(self) -> Result<()> {
        let experiment = Experiment::find(&self.experiment)?;
        if !(self.seconds > 0.0 && self.seconds <= MOST_SECONDS) {
            return Err(Error::at("--seconds", format!("must be above 0 and at most {MOST_SECONDS}")));
        }
        let _lock = self.out.as_deref().map(FolderLock::new).transpose()?;
        let paths = self.out.map(|out| ["csv", "png"].map(|kind| out.join(experiment.name).with_extension(kind)));
        for path in paths.iter().flatten() {
            refuse_existing(path, self.force)?;
            // A folder that cannot be written to should not cost a minute.
            Draft::new(path)?;
        }
        let gpu = Gpu::new()?.with_cache();
        let report = watch(Running::start(experiment, self.seconds));
        print(report.text(experiment))?;
        if let Some([table, chart]) = paths {
            report.save_csv(&table)?;
            report.picture(experiment, &gpu, Theme::LIGHT)?.save(&chart)?;
            tell(format!("Wrote {} and {}", table.display(), chart.display()));
        }
        if report.failures.is_empty() { Ok(()) } else { Err(Error::failure(report.failures.join("\n"))) }
    }
}

/// Waits with a progress bar, which shows only on a terminal.
fn watch(running: Running) -> Report {
    let bar = Bar::with_template("{bar:30} {msg}", String::new());
    while !running.is_finished() {
        let report = running.report();
        bar.progress(report.progress.into());
        bar.0.set_message(report.activity);
        std::thread::sleep(Duration::from_millis(100));
    }
    running.finish()
}
