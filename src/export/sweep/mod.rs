//! One scene run over several values of one key, giving a table and a plot of measured against theory.

mod chart;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use toml_edit::Value as Toml;

use super::meter::{Meter, Stepper};
use super::recording::Recording;
use super::table::{self, number, text};
use crate::error::{Error, Result};
use crate::figure::Theme;
use crate::files::FolderLock;
use crate::formula::{Formula, Scope, real};
use crate::gpu::Gpu;
use crate::scene::{Edit, Scene};
use crate::simulation::{Setup, Simulation};
use crate::text::significant;

pub const MOST_VALUES: usize = 200;
const USUAL_COUNT: usize = 9;

pub struct Sweep {
    key: String,
    values: Vec<Toml>,
}

/// How each value is run, and where the results go.
pub struct SweepOptions<'a> {
    pub scene: &'a Scene,
    /// In place of running to the scene's end.
    pub steps: Option<u64>,
    /// The table's and the plot's, less the extension.
    pub path: &'a Path,
    pub theme: Theme,
    /// If given, each run is recorded so, in a folder of its own within that one.
    pub recording: Option<&'a Recording>,
}

/// One measure in one run. What is not known is NaN.
#[derive(Clone)]
struct Outcome {
    name: String,
    measured: f64,
    theory: f64,
    allowed: f64,
}

impl Sweep {
    /// Reads `KEY=A,B,C` or `KEY=FROM..TO:COUNT`.
    pub fn parse(assignment: &str) -> Result<Self> {
        let refuse = |cause: &str| {
            Error::at("--sweep", format!("{cause}: write a list, gap=2,3,4, or a range and a count, gap=2..4:9"))
        };
        let (key, values) = assignment.split_once('=').unwrap_or_default();
        let (key, values) = (key.trim(), values.trim());
        if key.is_empty() || values.is_empty() {
            return Err(refuse("expected a key and its values"));
        }
        let (range, count) =
            values.split_once(':').map_or((values, Ok(USUAL_COUNT)), |(range, count)| (range, count.trim().parse()));
        // As a formula, 2-6 would be one run at −4.
        let is_dashed = values
            .rsplit_once(['-', '–'])
            .is_some_and(|ends| <[_; 2]>::from(ends).iter().all(|end| end.trim().parse::<f64>().is_ok()));
        match (range.split_once("..").and_then(|(from, to)| constant(from).zip(constant(to))), count) {
            (Some((from, to)), Ok(count)) => return Self::over(key, [from, to], count),
            _ if is_dashed || !values.contains(['/', '\\', '"']) && (values.contains(':') || values.contains("..")) => {
                return Err(refuse(&format!("\"{values}\" is not a range")));
            }
            _ => {}
        }
        let list = Edit::typed(&format!("[{values}]"));
        let values: Vec<Toml> =
            list.as_array().into_iter().flatten().map(|value| value.clone().decorated("", "")).collect();
        if values.len() > MOST_VALUES {
            return Err(Error::at("--sweep", format!("has {} values, and {MOST_VALUES} is the most", values.len())));
        }
        Ok(Self { key: key.to_owned(), values })
    }

    /// Evenly spaced values, both ends included.
    pub fn over(key: &str, [from, to]: [f64; 2], count: usize) -> Result<Self> {
        if !(2..=MOST_VALUES).contains(&count) {
            return Err(Error::at("--sweep", format!("a range takes 2 to {MOST_VALUES} values, not {count}")));
        }
        let value = |index: usize| {
            let last = count - 1;
            let exact = (from * (last - index) as f64 + to * index as f64) / last as f64;
            // So that 0.3 is not 0.30000000000000004, nor 0 a speck beside it.
            let is_speck = (1..last).contains(&index) && exact.abs() < 1e-14 * (to - from).abs();
            if is_speck { 0.0 } else { significant(exact, 12).parse().unwrap_or(exact) }.into()
        };
        Ok(Self { key: key.to_owned(), values: (0..count).map(value).collect() })
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Where the so-manyth run is recorded, counting from 0.
    pub fn folder_of(recording: &Recording, index: usize) -> PathBuf {
        recording.folder.join(format!("run_{:03}", index + 1))
    }

    fn scene_with(&self, scene: &Scene, value: &Toml) -> Result<Scene> {
        let mut scene = scene.clone();
        scene.apply(&Edit::set(&self.key, value.clone())).map(|()| scene)
    }

    /// Refuses a bad value before any time is spent on the good ones.
    pub fn check(&self, scene: &Scene, steps: Option<u64>) -> Result<()> {
        self.values.iter().try_for_each(|value| {
            let setup = Setup::without_adapter(self.scene_with(scene, value)?).and_then(Setup::resolved);
            match setup.map_err(|error| Error::at(self.naming(value), error))?.end.is_some() || steps.is_some() {
                true => Ok(()),
                false => Err(Error::at("time.end", "missing, so the runs have no end").in_file(scene.origin())),
            }
        })
    }

    fn naming(&self, value: &Toml) -> String {
        format!("with {} = {}", self.key, spelt(value))
    }

    /// A run that fails leaves its row blank. Even if the sweep is stopped, the runs that finished are written.
    pub fn run(&self, gpu: &Gpu, options: &SweepOptions<'_>, meter: Meter<'_>) -> Result<()> {
        let (mut rows, mut failures) = (Vec::new(), Vec::new());
        for (index, value) in self.values.iter().enumerate() {
            let part = meter.part(index as u64, index as u64 + 1, self.len() as u64);
            match self.run_one(gpu, index, options, part) {
                Ok(outcomes) => rows.push(outcomes),
                Err(error) if meter.observer.wants_to_stop() => {
                    return self.save(gpu, &rows, options).and(Err(error));
                }
                Err(error) => {
                    meter.observer.warn(format!("{}: {error}", self.naming(value)));
                    rows.push(Vec::new());
                    failures.push(error);
                }
            }
        }
        self.save(gpu, &rows, options)?;
        let summary = format!("{} of {} runs failed, and their rows are blank", failures.len(), self.len());
        match failures.iter().any(Error::is_bad_input) {
            _ if failures.is_empty() => Ok(()),
            true => Err(Error::input(summary)),
            false => Err(Error::failure(summary)),
        }
    }

    fn run_one(&self, gpu: &Gpu, index: usize, options: &SweepOptions<'_>, meter: Meter<'_>) -> Result<Vec<Outcome>> {
        let warn = |text: &str| meter.observer.warn(format!("{}: {text}", self.naming(&self.values[index])));
        let mut simulation = Simulation::new(gpu, self.scene_with(options.scene, &self.values[index])?)?;
        simulation.setup().plan.warnings.iter().for_each(|warning| warn(&warning.text));
        let goal = simulation.goal(options.steps)?;
        match options.recording {
            Some(all) => {
                let own = Recording { folder: Self::folder_of(all, index), ..all.clone() };
                let _lock = FolderLock::new(&own.folder)?;
                own.run(&mut simulation, goal, meter)
            }
            None => Stepper::default().advance(&mut simulation, goal, meter, |_| Ok(())),
        }?;
        let measurements = simulation.final_measurements();
        measurements
            .iter()
            .filter_map(|measurement| simulation.why_unfinished(measurement))
            .for_each(|text| warn(&text));
        if let Some(key) = measurements.iter().find_map(|measurement| measurement.withdrawn_by.as_ref()) {
            warn(&format!("theory does not cover the edit to {key}, and is left blank"));
        }
        let measures = measurements.into_iter().map(|measurement| Outcome {
            measured: measurement.measured.unwrap_or(f64::NAN),
            theory: measurement.theory,
            allowed: measurement.allowed,
            name: measurement.name,
        });
        let history = simulation.history();
        let last_samples = history.names.iter().zip(&history.columns).map(|(name, column)| Outcome {
            name: name.clone(),
            measured: column.last().copied().unwrap_or(f64::NAN),
            theory: f64::NAN,
            allowed: f64::NAN,
        });
        Ok(if measures.len() > 0 { measures.collect() } else { last_samples.collect() })
    }

    fn save(&self, gpu: &Gpu, rows: &[Vec<Outcome>], options: &SweepOptions<'_>) -> Result<()> {
        let Some(fullest) = rows.iter().max_by_key(|row| row.len()) else { return Ok(()) };
        let titles =
            fullest.iter().flat_map(|outcome| ["measured", "theory"].map(|kind| format!("{} {kind}", outcome.name)));
        let mut table = vec![[self.key.clone()].into_iter().chain(titles).map(|title| text(&title)).collect()];
        for (value, row) in self.values.iter().zip(rows) {
            let pair =
                |index: usize| row.get(index).map_or([f64::NAN; 2], |outcome| [outcome.measured, outcome.theory]);
            table
                .push([text(&spelt(value))].into_iter().chain((0..fullest.len()).flat_map(pair).map(number)).collect());
        }
        table::save(&options.path.with_added_extension("csv"), table)?;
        chart::draw(gpu, self, rows, options)?.save(&options.path.with_added_extension("png"))
    }
}

fn constant(formula: &str) -> Option<f64> {
    real(Formula::parse(formula, &Scope::default()).ok()?.constant()?)
}

/// A value as it would be typed.
fn spelt(value: &Toml) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
