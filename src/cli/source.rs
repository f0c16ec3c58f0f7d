//! What a command starts from: a scene or a snapshot, with its `--set` flags.

use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{interrupt, tell};
use crate::error::{Error, Result};
use crate::export::{Meter, Observer, Stepper};
use crate::gpu::Gpu;
use crate::scene::lecture::Document;
use crate::scene::{Edit, Scene};
use crate::simulation::{Setup, Simulation};
use crate::snapshot::Snapshot;

#[derive(clap::Args)]
pub struct Edits {
    /// Change a variable (gap=4), a key (grid.cells=[800,600]) or a list's entry (object.lens.radius=2)
    #[arg(long = "set", value_name = "KEY=VALUE")]
    assignments: Vec<String>,
}

impl Edits {
    pub fn parse(&self) -> Result<Vec<Edit>> {
        let mut edits =
            self.assignments.iter().map(|assignment| Edit::parse(assignment)).collect::<Result<Vec<_>>>()?;
        // The scene's range was chosen for its own view.
        if edits.iter().any(|edit| edit.key == "view.show") {
            edits.insert(0, Edit::remove("view.range"));
        }
        Ok(edits)
    }
}

/// Checked as far as it can be without an adapter, so that bad input is reported as such on any machine.
pub struct Source {
    pub setup: Setup,
    snapshot: Option<(Snapshot, Vec<Edit>)>,
}

impl Source {
    pub fn open(name: &Path, edits: &Edits) -> Result<Self> {
        let edits = edits.parse()?;
        let snapshot = Snapshot::is_named_by(name).then(|| Snapshot::open(name)).transpose()?;
        let mut scene = snapshot.as_ref().map_or_else(|| open_scene(name), |snapshot| Ok(snapshot.scene.clone()))?;
        edits.iter().try_for_each(|edit| scene.apply(edit))?;
        Ok(Self { setup: Setup::without_adapter(scene)?, snapshot: snapshot.map(|snapshot| (snapshot, edits)) })
    }

    pub fn is_snapshot(&self) -> bool {
        self.snapshot.is_some()
    }

    pub fn start(self, gpu: &Gpu) -> Result<Simulation> {
        for warning in &self.setup.plan.warnings {
            tell(format!("warning: {}: {}", self.setup.scene.origin(), warning.text));
        }
        let Some((snapshot, edits)) = self.snapshot else { return Simulation::new(gpu, self.setup.scene) };
        let mut simulation = Simulation::resume(gpu, &snapshot)?;
        simulation.edit_live(&edits).map(|()| simulation)
    }
}

fn open_scene(name: &Path) -> Result<Scene> {
    match Document::open(name)? {
        Document::Scene(scene) => Ok(scene),
        Document::Lecture(_) => {
            let cause = "is a lecture, and this command takes one scene; `fieldscope list` names the gallery's";
            Err(Error::input(cause).in_file(name.display()))
        }
    }
}

pub fn refuse_existing(path: &Path, force: bool) -> Result<()> {
    match (path.is_dir(), path.exists() && !force) {
        (true, _) => Err(Error::input("is a folder, where a file is to be written").in_file(path.display())),
        (_, true) => Err(Error::input("already exists; pass --force to replace it").in_file(path.display())),
        _ => Ok(()),
    }
}

/// A progress bar, which shows only on a terminal.
pub struct Bar(ProgressBar);

impl Bar {
    const LENGTH: u64 = 100_000;

    pub fn new(name: String) -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left");
        let bar = ProgressBar::new(Self::LENGTH).with_message(name).with_finish(ProgressFinish::AndClear);
        Self(bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())))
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

/// Advances toward a number of steps, with a progress bar.
pub struct Progress {
    bar: Bar,
    stepper: Stepper,
    done: u64,
    steps: u64,
}

impl Progress {
    pub fn new(simulation: &Simulation, steps: u64) -> Self {
        Self { bar: Bar::new(simulation.scene().stem()), stepper: Stepper::default(), done: 0, steps }
    }

    /// Takes `steps` in strides of a fraction of a second, calling `look` after each, even one that failed.
    pub fn advance(
        &mut self,
        simulation: &mut Simulation,
        steps: u64,
        look: impl FnMut(&Simulation) -> Result<()>,
    ) -> Result<()> {
        self.done += steps;
        let meter = Meter::new(&self.bar).part(self.done - steps, self.done, self.steps);
        self.stepper.advance(simulation, steps, meter, look)
    }
}
