//! One scene run over several values of one key, giving a table and a plot of measured against theory.

mod chart;
#[cfg(test)]
mod tests;
mod values;

use toml_edit::Value as Toml;

use super::meter::{Meter, Stepper};
use super::table::{self, number, text};
use crate::error::{Error, Result};
use crate::files::FolderLock;
use crate::gpu::Gpu;
use crate::scene::Scene;
use crate::simulation::{Setup, Simulation};
pub use values::{MOST_VALUES, Sweep, SweepOptions};
use values::{Outcome, spelt};

impl Sweep {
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
                let own = all.of_run(index);
                let _lock = FolderLock::new(&own.folder)?;
                own.run(&mut simulation, goal, meter)
            }
            None => Stepper::new(false).advance(&mut simulation, goal, meter, |_| Ok(())),
        }?;
        let measurements = simulation.final_measurements();
        measurements.iter().filter_map(|taken| simulation.why_unfinished(taken)).for_each(|text| warn(&text));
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
