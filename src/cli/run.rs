//! `fieldscope run`.

use std::path::PathBuf;

use super::source::{Edits, Progress, Source, refuse_existing};
use crate::error::{Error, Result};
use crate::export::ProbeTable;
use crate::gpu::Gpu;
use crate::simulation::Simulation;
use crate::text::significant;

#[derive(clap::Args)]
pub struct Run {
    /// A gallery name, a scene file, or a snapshot to resume
    scene: PathBuf,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Take this many more steps, instead of going to time.end
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..1 << 53))]
    steps: Option<u64>,
    /// Also write state_STEP.npz at every step that is a multiple of N
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..1 << 53))]
    every: Option<u64>,
    /// The format of the states
    #[arg(long, value_parser = ["npz"], default_value = "npz", ignore_case = true)]
    format: String,
    /// Replace existing files
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    edits: Edits,
}

impl Run {
    pub fn execute(self) -> Result<()> {
        let source = Source::open(&self.scene, &self.edits)?;
        let (table_path, state_path) =
            (self.out.join("probes.csv"), self.out.join(format!("state.{}", self.format.to_lowercase())));
        self.refuse_existing(&[&table_path, &state_path])?;
        let mut simulation = source.start(&Gpu::new()?)?;
        let steps = self.steps.map_or_else(|| simulation.steps_to_end(), Ok)?;

        let mut table = ProbeTable::create(&table_path, &simulation.history().names)?;
        let ran = self.advance(&mut simulation, steps, &mut table);
        // The samples up to a failure are what explains it.
        ran.and(table.finish())?;
        simulation.snapshot()?.save(&state_path)?;
        let (step, time) = (simulation.step(), significant(simulation.time(), 6));
        eprintln!("Ran to step {step}, t = {time}. Wrote {} and {}", table_path.display(), state_path.display());
        Ok(())
    }

    fn refuse_existing(&self, paths: &[&PathBuf]) -> Result<()> {
        if self.out.is_file() {
            return Err(Error::at("--out", "is a file, not a folder").in_file(self.out.display()));
        }
        let entries = std::fs::read_dir(&self.out).into_iter().flatten().flatten();
        let series =
            entries.filter(|entry| self.every.is_some() && entry.file_name().to_string_lossy().starts_with("state_"));
        let paths = paths.iter().copied().cloned().chain(series.map(|entry| entry.path()));
        paths.into_iter().try_for_each(|path| refuse_existing(&path, self.force))
    }

    fn advance(&self, simulation: &mut Simulation, steps: u64, table: &mut ProbeTable) -> Result<()> {
        let (mut progress, last) = (Progress::new(simulation, steps), simulation.step() + steps);
        let mut stretch = 0;
        loop {
            progress.advance(simulation, stretch, |simulation| table.extend(simulation.history()))?;
            let step = simulation.step();
            if self.every.is_some_and(|every| step.is_multiple_of(every)) {
                simulation.snapshot()?.save(self.out.join(format!("state_{step:08}.npz")))?;
            }
            if step >= last || simulation.is_finished() {
                return Ok(());
            }
            stretch = self.every.map_or(u64::MAX, |every| every - step % every).min(last - step);
        }
    }
}
