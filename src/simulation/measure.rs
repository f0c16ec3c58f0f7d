//! A `[[measure]]`: a fit to the probes' history, set beside theory.

use super::history::History;
use super::probe::Probe;
use crate::analysis::{self, Sample};
use crate::error::Result;
use crate::formula::{Formula, Scope};
use crate::scene::common::measure::*;
use crate::scene::{Param, Table};

/// A measured number beside the one from theory.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measurement {
    /// What was measured, in words.
    pub name: String,
    /// `None` while there are too few samples to fit.
    pub measured: Option<f64>,
    /// The expected value.
    pub theory: f64,
    /// The largest difference that counts as agreement.
    pub allowed: f64,
    /// Whether more samples can no longer change it.
    pub settled: bool,
}

impl Measurement {
    /// Whether there is a measured value, and it is within tolerance of theory.
    pub fn agrees(&self) -> bool {
        self.measured.is_some_and(|measured| (measured - self.theory).abs() <= self.allowed)
    }
}

/// A column of the history, or a formula of all columns and the time.
enum Series {
    Column(usize),
    Formula(Formula),
}

pub struct Measure {
    pub name: String,
    pub theory: f64,
    allowed: f64,
    series: Series,
    relative_to: Option<Series>,
    fit: String,
    window: [f64; 2],
    levels: Option<[f64; 2]>,
    band: Option<[f64; 2]>,
    result: Option<Formula>,
}

impl Measure {
    pub fn read(table: &Table, variables: &Scope, probes: &[Probe], end: Option<f64>) -> Result<Self> {
        let parse = |param: &Param, scope: &Scope| {
            Formula::parse(table.text(param)?, scope).map_err(|cause| table.error(param, cause))
        };
        let columns =
            variables.clone().with_inputs(["t"].into_iter().chain(probes.iter().map(|probe| probe.name.as_str())));
        let series = |param: &Param| {
            let text = table.text(param)?;
            if let Some(column) = probes.iter().position(|probe| probe.name == text) {
                return Ok(Series::Column(column));
            }
            let formula = parse(param, &columns)?;
            match (1..=probes.len()).any(|slot| formula.uses_input(slot)) {
                true => Ok(Series::Formula(formula)),
                false => Err(table.error(param, format!("\"{text}\" names no probe"))),
            }
        };
        let levels = table.numbers(&LEVELS).ok().map(|levels| [levels[0], levels[1]]);
        if levels.is_some_and(|[from, to]| from == to) {
            return Err(table.error(&LEVELS, "the two levels must differ"));
        }
        let (theory, tolerance) = (table.number(&THEORY)?, table.number(&TOLERANCE)?);
        Ok(Self {
            name: table.text(&NAME)?.to_owned(),
            theory,
            allowed: (tolerance * if theory == 0.0 { 1.0 } else { theory.abs() }).max(table.number(&MARGIN)?),
            series: series(&PROBE)?,
            relative_to: table.has(&RELATIVE_TO).then(|| series(&RELATIVE_TO)).transpose()?,
            fit: table.text(&FIT)?.to_owned(),
            window: table.interval(&WINDOW)?.unwrap_or([0.0, end.unwrap_or(f64::INFINITY)]),
            levels,
            band: table.interval(&BAND)?,
            result: table
                .has(&RESULT)
                .then(|| parse(&RESULT, &variables.clone().with_inputs(["value"])))
                .transpose()?,
        })
    }

    /// Fits the samples in the window, which is counted from `epoch`: the start, or the last change to the physics.
    pub fn take(&self, history: &History, epoch: f64) -> Measurement {
        let [from, to] = self.window.map(|time| epoch + time);
        let slack = 1e-9 * from.abs();
        let rows = history.times.partition_point(|&time| time < from - slack)
            ..history.times.partition_point(|&time| time <= to * (1.0 + 1e-9));
        let fit = |series: &Series| self.fit(&rows.clone().map(|row| sample(history, row, series)).collect::<Vec<_>>());
        let value = match &self.relative_to {
            Some(reference) => fit(&self.series).zip(fit(reference)).map(|(value, reference)| value / reference),
            None => fit(&self.series),
        };
        let measured = value.map(|value| self.result.as_ref().map_or(value, |result| result.evaluate(&[value]).re));
        Measurement {
            name: self.name.clone(),
            measured: measured.filter(|value| value.is_finite()),
            theory: self.theory,
            allowed: self.allowed,
            settled: history.times.last().is_some_and(|&time| time >= to),
        }
    }

    fn fit(&self, samples: &[Sample]) -> Option<f64> {
        let samples = self.levels.map_or(samples, |levels| analysis::passage(samples, levels));
        let values = || samples.iter().map(|[_, value]| *value);
        if !values().all(f64::is_finite) {
            return None;
        }
        match self.fit.as_str() {
            "slope" => analysis::slope(samples),
            "growth" => analysis::growth(samples),
            "peak_growth" => analysis::growth(&analysis::peaks(samples)),
            "frequency" => analysis::frequency(samples, self.band),
            "amplitude" => analysis::amplitude(samples),
            "max" => values().max_by(f64::total_cmp),
            "min" => values().min_by(f64::total_cmp),
            "last" => values().next_back(),
            // One sample would agree with any conservation law.
            "drift" => analysis::drift(samples).filter(|_| samples.len() > 1),
            _ => analysis::mean(samples),
        }
    }
}

fn sample(history: &History, row: usize, series: &Series) -> Sample {
    let time = history.times[row];
    match series {
        Series::Column(column) => [time, history.columns[*column][row]],
        Series::Formula(formula) => {
            let inputs: Vec<f64> = [time].into_iter().chain(history.columns.iter().map(|column| column[row])).collect();
            [time, formula.evaluate(&inputs).re]
        }
    }
}
