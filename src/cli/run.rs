//! `fieldscope run`.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::progress::Bar;
use super::source::{Edits, Source, refuse_existing};
use super::{interrupt, parsing, tell};
use crate::error::{Error, Result};
use crate::export::{Format, Meter, Recording, Sweep, SweepOptions};
use crate::figure::Theme;
use crate::files::{Draft, FolderLock};
use crate::gpu::Gpu;
use crate::text::significant;

#[derive(clap::Args)]
pub struct Run {
    /// A gallery name, a scene file, a picture that Fieldscope drew, or a snapshot to resume
    scene: PathBuf,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Take this many more steps, instead of going to time.end
    #[arg(long, value_name = "N", value_parser = parsing::steps::<0>, allow_negative_numbers = true)]
    steps: Option<u64>,
    /// Also write the state at every step that is a multiple of N
    #[arg(long, value_name = "N", value_parser = parsing::steps::<1>, allow_negative_numbers = true)]
    every: Option<u64>,
    /// What to write besides probes.csv and state.npz; several may be given, with commas
    #[arg(long, value_delimiter = ',', default_value = "npz", ignore_case = true)]
    format: Vec<Format>,
    /// Run once for each value (gap=2,3,4, or nine values with gap=2..4:9), and write sweep.csv and sweep.png
    #[arg(long, value_name = "KEY=A,B,C")]
    sweep: Option<String>,
    /// Replace existing files
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    edits: Edits,
}

impl Run {
    pub fn execute(self) -> Result<()> {
        if self.out.is_file() {
            return Err(Error::at("--out", "is a file, not a folder").in_file(self.out.display()));
        }
        if self.every.is_some() && self.format.iter().all(|format| *format == Format::Csv) {
            let advice = "time.sample_every spaces the rows of probes.csv";
            tell(format!("warning: --every writes nothing with --format csv alone; {advice}"));
        }
        let recording = Recording {
            folder: self.out.clone(),
            formats: self.format.clone(),
            every: self.every,
            replaces: self.force,
            is_resumable: true,
            continues: false,
        };
        match &self.sweep {
            Some(sweep) => self.sweep(&Sweep::parse(sweep)?, &recording),
            None => self.once(&recording),
        }
    }

    fn once(&self, recording: &Recording) -> Result<()> {
        let source = Source::open(&self.scene, &self.edits)?.resolved()?;
        let _lock = FolderLock::new(&self.out)?;
        let mut earlier = recording.existing();
        let resumed_at = source.step().filter(|_| recording.holds(&self.scene));
        if let Some(step) = resumed_at.filter(|_| !earlier.iter().any(|path| path.is_dir())) {
            // Nothing is lost by going on from the folder's last state. From an earlier one, all that came after it is.
            let is_last = recording.ended_with(&self.scene);
            earlier.retain(|path| Recording::step_of(path).map_or(!is_last, |at| at > step));
        }
        earlier.iter().try_for_each(|path| refuse_existing(path, self.force))?;
        let continues = resumed_at.is_some();
        let recording = &Recording { continues, replaces: self.force || continues, ..recording.clone() };
        let is_history =
            |path: &PathBuf| resumed_at.is_some_and(|step| Recording::step_of(path).is_none_or(|at| at <= step));
        let before = Leftovers::note(recording.results().into_iter().filter(|path| !is_history(path)));
        let mut simulation = source.start(&Gpu::new()?.with_cache())?;
        let goal = simulation.goal(self.steps)?;

        interrupt::defer();
        let name = simulation.scene().stem();
        recording.run(&mut simulation, goal, Meter::new(&Bar::new(name)))?;
        let time = significant(simulation.time(), 6);
        tell(format!("Ran to step {}, t = {time}. The results are in {}", simulation.step(), self.out.display()));
        before.warn();
        Ok(())
    }

    fn sweep(&self, sweep: &Sweep, recording: &Recording) -> Result<()> {
        let source = Source::open(&self.scene, &self.edits)?;
        if source.is_snapshot() {
            return Err(Error::at("--sweep", "runs a scene from its start, and this is a snapshot")
                .in_file(self.scene.display()));
        }
        let scene = &source.setup.scene;
        let path = self.out.join("sweep");
        sweep.check(scene, self.steps)?;
        recording.of_run(0).refuse_long_names(&source.setup.plan.contents, self.steps.unwrap_or(0))?;
        let _lock = FolderLock::new(&self.out)?;
        let [table, plot] = ["csv", "png"].map(|extension| path.with_extension(extension));
        let existing = (0..sweep.len()).flat_map(|index| recording.of_run(index).existing());
        let mut paths = [table.clone(), plot.clone()].into_iter().chain(existing);
        paths.try_for_each(|path| refuse_existing(&path, self.force))?;
        let gpu = Gpu::new()?.with_cache();
        Draft::new(&table)?;
        let before = Leftovers::note(recording.results());

        interrupt::defer();
        let options =
            SweepOptions { scene, steps: self.steps, path: &path, theme: Theme::LIGHT, recording: Some(recording) };
        sweep.run(&gpu, &options, Meter::new(&Bar::new(scene.stem())))?;
        tell(format!("Wrote {} and {}", table.display(), plot.display()));
        before.warn();
        Ok(())
    }
}

/// An earlier run's files, with their dates. A reader would take any that stay for new results, but they may be wanted.
struct Leftovers(Vec<(PathBuf, Option<SystemTime>)>);

impl Leftovers {
    fn note(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(paths.into_iter().map(|path| (path.clone(), modified(&path))).collect())
    }

    fn warn(self) {
        let left: Vec<_> = self.0.into_iter().filter(|(path, date)| modified(path) == *date).collect();
        if let Some((path, _)) = left.first() {
            let path = path.display();
            tell(format!("warning: files of an earlier run remain there: {} in all, such as {path}", left.len()));
        }
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}
