//! A run written to a folder: its probes, its last state, and states along the way.

use std::path::{Path, PathBuf};

use super::curves::Curves;
use super::meter::{ByteCounter, Meter, Stepper};
use super::table::{self, ProbeTable, number};
use super::{openpmd, vtk};
use crate::error::{Error, Result};
use crate::files;
use crate::simulation::{Goal, History, Simulation};
use crate::snapshot::Snapshot;
use crate::solvers::Contents;

const PROBES: &str = "probes.csv";
const STATE: &str = "state.npz";
const PLOTS: &str = "plots";
const MONITORS: &str = "monitors";

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// Snapshots, for NumPy and for resuming
    Npz,
    /// openPMD in HDF5: state_STEP.h5
    Openpmd,
    /// VTK XML for ParaView and VisIt: state.pvd and vtk/
    Vtk,
    /// Each plot, with every sample: plots/*.csv
    Csv,
}

#[derive(Clone)]
pub struct Recording {
    pub folder: PathBuf,
    pub formats: Vec<Format>,
    /// States are written at the multiples of this step.
    pub every: Option<u64>,
    /// Whether existing files may be replaced.
    pub replaces: bool,
    /// Whether a run that is stopped still writes its state, however long that takes.
    pub is_resumable: bool,
    /// Whether the run has resumed the folder's own, so that the table and the series there go on.
    pub continues: bool,
}

impl Recording {
    fn has(&self, format: Format) -> bool {
        self.formats.contains(&format)
    }

    /// That of a sweep's so-manyth run, counting from 0.
    pub fn of_run(&self, index: usize) -> Self {
        Self { folder: self.folder.join(format!("run_{:03}", index + 1)), ..self.clone() }
    }

    /// What is in the folder already under the names that this recording uses.
    pub fn existing(&self) -> Vec<PathBuf> {
        let is_used = |name: &str| {
            let series = name.strip_prefix("state_").and_then(|rest| rest.split_once('.'));
            match series.filter(|(step, _)| step.parse::<u64>().is_ok()).map_or(name, |(_, extension)| extension) {
                PROBES | STATE => true,
                "npz" => self.has(Format::Npz) && self.every.is_some(),
                "h5" => self.has(Format::Openpmd),
                vtk::INDEX => self.has(Format::Vtk),
                _ => false,
            }
        };
        let inside = |folder: &Path| std::fs::read_dir(folder).into_iter().flatten().flatten();
        let own = inside(&self.folder).filter(|entry| is_used(&entry.file_name().to_string_lossy()));
        let folders = [(Format::Vtk, vtk::FOLDER), (Format::Csv, PLOTS)].into_iter();
        let folders = folders.filter(|(format, _)| self.has(*format)).map(|(_, name)| name).chain([MONITORS]);
        let deeper = folders.flat_map(|name| inside(&self.folder.join(name)));
        let mut paths: Vec<PathBuf> = own.chain(deeper).map(|entry| entry.path()).collect();
        paths.sort();
        paths
    }

    /// All in the folder that any run or sweep may have written.
    pub fn results(&self) -> Vec<PathBuf> {
        let formats = vec![Format::Csv, Format::Npz, Format::Openpmd, Format::Vtk];
        let any = Self { formats, every: Some(1), ..self.clone() };
        let runs = (0..).map(|index| any.of_run(index)).take_while(|run| run.folder.is_dir());
        runs.flat_map(|run| run.existing()).chain(any.existing()).collect()
    }

    /// Whether this snapshot is the last state in the folder, or a copy of it.
    pub fn ended_with(&self, snapshot: &Path) -> bool {
        files::have_same_contents(&self.folder.join(STATE), snapshot)
    }

    /// Whether this snapshot is of the run that is in the folder.
    pub fn holds(&self, snapshot: &Path) -> bool {
        let name = snapshot.file_name().unwrap_or_default();
        let is_in_series =
            Self::step_of(snapshot).is_some() && files::have_same_contents(&self.folder.join(name), snapshot);
        is_in_series || self.ended_with(snapshot)
    }

    /// The step of a file of a series.
    pub fn step_of(path: &Path) -> Option<u64> {
        let (_, step) = path.file_stem()?.to_str()?.rsplit_once('_')?;
        step.parse().ok().filter(|_| path.extension() != Some("csv".as_ref()))
    }

    /// Refuses, before any time is spent, a file that could not be written for the length of its name.
    pub fn refuse_long_names(&self, contents: &Contents, last_step: u64) -> Result<()> {
        let series = vtk::Series::new(&self.folder, contents);
        let mut paths = series.paths(last_step).filter(|_| self.has(Format::Vtk)).chain([self.folder.join(PROBES)]);
        paths.try_for_each(|path| files::refuse_long_name(&path))
    }

    fn open_table(&self, simulation: &mut Simulation) -> Result<ProbeTable> {
        let path = self.folder.join(PROBES);
        let names = simulation.history().names.clone();
        if !self.continues {
            return ProbeTable::create(&path, &names);
        }
        let mut earlier = History::new(names.clone());
        let table = ProbeTable::going_on(&path, &names, simulation.step(), |step, time, values| {
            if self.has(Format::Csv) {
                earlier.push(step, time, values);
            }
        })?;
        simulation.recall(&earlier);
        Ok(table)
    }

    /// Runs to the goal. Whatever goes wrong, the samples and the states so far are kept.
    pub fn run(&self, simulation: &mut Simulation, goal: Goal, meter: Meter<'_>) -> Result<()> {
        let last_step = simulation.step().saturating_add(simulation.steps_to(goal));
        self.refuse_long_names(&simulation.setup().plan.contents, last_step)?;
        let mut table = self.open_table(simulation)?;
        [vtk::FOLDER, PLOTS, MONITORS].iter().for_each(|inner| files::tidy(&self.folder.join(inner)));
        let mut series = vtk::Series::new(&self.folder, &simulation.setup().plan.contents);
        if self.continues && self.has(Format::Vtk) {
            series.go_on(simulation.step());
        }
        let writing = if self.is_resumable { meter.unstoppable() } else { meter };
        let first = simulation.step();
        let mut stepper = Stepper::new(self.has(Format::Csv));
        let mut stop = goal.by_step(first);
        let mut carry_on = || loop {
            let done = simulation.step() - first;
            let [stretch, left] = [stop, goal].map(|goal| simulation.steps_to(goal));
            let part = meter.part(done, done + stretch, done + left);
            stepper.advance(simulation, stop, part, |simulation| table.extend(simulation.history()))?;
            let step = simulation.step();
            let left = simulation.steps_to(goal);
            if left == 0 || simulation.is_finished() {
                return Ok(());
            }
            if self.is_due(step) {
                let done = step - first;
                self.write_state(simulation.snapshot()?, &mut series, false, writing.part(done, done, done + left))?;
            }
            stop = self.every.map_or(goal, |every| goal.by_step((step + 1).next_multiple_of(every)));
        };
        let ran: Result<()> = carry_on();
        if ran.is_err() && simulation.preparation().is_some() && meter.observer.wants_to_stop() {
            return Err(Error::failure("stopped before the first step, so there is nothing to save"));
        }
        let listed = table.finish(&self.target(PROBES, meter));
        if ran.is_err() && self.is_resumable && meter.observer.wants_to_stop() {
            let path = self.target(STATE, meter);
            listed.and(simulation.snapshot()?.save(&path))?;
            let saved = format!("stopped at step {}. The samples and the state are saved", simulation.step());
            let command = format!("fieldscope run \"{}\" --out \"{}\"", path.display(), self.folder.display());
            return Err(Error::failure(format!("{saved}; to carry on: {command}")));
        }
        ran?;
        self.write_state(simulation.snapshot()?, &mut series, true, writing.part(1, 1, 1))?;
        self.write_monitors(simulation)?;
        if self.has(Format::Csv) {
            let measurements = simulation.measurements();
            for (number, curves) in (1..).zip(Curves::all(simulation, &measurements)) {
                let path = self.folder.join(PLOTS).join(format!("{number}_{}.csv", curves.name()));
                curves.request(simulation)?(&path)?;
            }
        }
        listed
    }

    /// In the solver's units, as the probes are.
    fn write_monitors(&self, simulation: &Simulation) -> Result<()> {
        for monitor in &simulation.setup().plan.monitors {
            let heading = [monitor.heading(), "value"].map(str::to_owned);
            let rows = simulation.history().spectra.of(monitor.name()).iter().map(|sample| sample.map(number));
            let path = self.folder.join(MONITORS).join(format!("{}.csv", files::plain_name(monitor.name())));
            table::save(&path, [heading].into_iter().chain(rows).map(Vec::from))?;
        }
        Ok(())
    }

    /// Writes one state, as a run that ended there would.
    pub fn save_state(&self, snapshot: Snapshot, contents: &Contents, meter: Meter<'_>) -> Result<()> {
        self.write_state(snapshot, &mut vtk::Series::new(&self.folder, contents), true, meter)
    }

    fn write_state(&self, snapshot: Snapshot, series: &mut vtk::Series, is_last: bool, meter: Meter<'_>) -> Result<()> {
        let step = snapshot.clock.step;
        let numbered = |extension: &str| format!("state_{step:08}.{extension}");
        let in_series = (self.has(Format::Npz) && self.is_due(step)).then(|| numbered("npz"));
        let snapshots: Vec<String> = is_last.then(|| STATE.to_owned()).into_iter().chain(in_series).collect();
        let copies = snapshots.len() + usize::from(self.has(Format::Vtk)) + usize::from(self.has(Format::Openpmd));
        let counter = ByteCounter::new(meter, copies as u64 * snapshot.arrays.bytes());
        for name in snapshots {
            files::write(&self.target(&name, meter), |file| snapshot.write_to(counter.count(file)))?;
        }
        if self.has(Format::Vtk) {
            series.add(&snapshot, &counter)?;
        }
        if self.has(Format::Openpmd) {
            let path = self.target(&numbered("h5"), meter);
            files::write(&path, |file| openpmd::write(counter.count(file), snapshot, &series.contents, "state_%T.h5"))?;
        }
        Ok(())
    }

    fn is_due(&self, step: u64) -> bool {
        self.every.is_some_and(|every| step.is_multiple_of(every))
    }

    /// Where a file goes. If another program has taken its name since the run began, both files are kept.
    fn target(&self, name: &str, meter: Meter<'_>) -> PathBuf {
        let path = self.folder.join(name);
        let Some((stem, extension)) = name.split_once('.').filter(|_| !self.replaces && path.exists()) else {
            return path;
        };
        let other = files::unused(&self.folder, stem, &[extension]).with_added_extension(extension);
        meter.observer.warn(format!("{} appeared during the run, so this one is {}", path.display(), other.display()));
        other
    }
}

pub fn save_snapshot(snapshot: &Snapshot, path: &Path, meter: Meter<'_>) -> Result<()> {
    files::write(path, |file| snapshot.write_to(ByteCounter::new(meter, snapshot.arrays.bytes()).count(file)))
}
