//! What a measure fits: probes against time, or monitors against frequency or angle.

use super::history::History;
use super::probe::Probe;
use crate::analysis::Sample;
use crate::formula::{COORDINATES, Formula, Scope};
use crate::solvers::Monitor;

#[derive(Clone)]
pub enum Series {
    Column(usize),
    /// Of the time and all columns.
    Formula(Formula),
    /// Of the coordinates, where `x` is the frequency or the angle, and then of the monitors with these names.
    Monitors(Formula, Vec<String>),
}

impl Series {
    pub fn parse(text: &str, variables: &Scope, probes: &[Probe], monitors: &[Monitor]) -> Result<Self, String> {
        if let Some(column) = probes.iter().position(|probe| probe.name == text) {
            return Ok(Self::Column(column));
        }
        if monitors.iter().any(|monitor| monitor.name() == text) {
            let own = Formula::parse("own", &Scope::spacetime().with_further_inputs(["own"]))?;
            return Ok(Self::Monitors(own, vec![text.to_owned()]));
        }
        let names = Formula::names_in(text);
        let read: Vec<&Monitor> = monitors.iter().filter(|own| names.iter().any(|name| name == own.name())).collect();
        if let Some(first) = read.first() {
            if read.iter().any(|other| other.places != first.places) {
                return Err("its monitors must all have the same frequencies".to_owned());
            }
            let scope = variables.clone().with_further_inputs(read.iter().map(|monitor| monitor.name()));
            return Ok(Self::Monitors(
                Formula::parse(text, &scope)?,
                read.iter().map(|own| own.name().to_owned()).collect(),
            ));
        }
        let columns =
            variables.clone().with_inputs(["t"].into_iter().chain(probes.iter().map(|probe| probe.name.as_str())));
        let formula = Formula::parse(text, &columns)?;
        match (1..=probes.len()).any(|slot| formula.uses_input(slot)) {
            true => Ok(Self::Formula(formula)),
            false => Err(format!("\"{text}\" names no probe")),
        }
    }

    /// What another series is set against. Beside a monitor, that may be a formula of `x` alone.
    pub fn parse_beside(
        &self,
        text: &str,
        variables: &Scope,
        probes: &[Probe],
        monitors: &[Monitor],
    ) -> Result<Self, String> {
        let alone = self.monitor().zip(Formula::parse(text, variables).ok());
        let alone = alone.map(|(name, formula)| Self::Monitors(formula, vec![name.to_owned()]));
        Self::parse(text, variables, probes, monitors).or_else(|cause| alone.ok_or(cause))
    }

    pub fn uses(&self, column: usize) -> bool {
        match self {
            Self::Column(own) => *own == column,
            Self::Formula(formula) => formula.uses_input(1 + column),
            Self::Monitors(..) => false,
        }
    }

    /// The first monitor that it reads.
    pub fn monitor(&self) -> Option<&str> {
        if let Self::Monitors(_, names) = self { names.first().map(String::as_str) } else { None }
    }

    /// Those of these rows of the history; or all the monitors' latest values, where they have them.
    pub fn samples(&self, history: &History, rows: impl Iterator<Item = usize>) -> Vec<Sample> {
        match self {
            Self::Column(column) => rows.map(|row| [history.times[row], history.columns[*column][row]]).collect(),
            Self::Formula(formula) => {
                let inputs = |row: usize| {
                    [history.times[row]].into_iter().chain(history.columns.iter().map(move |own| own[row]))
                };
                rows.map(|row| [history.times[row], formula.evaluate(&inputs(row).collect::<Vec<_>>()).re]).collect()
            }
            Self::Monitors(formula, names) => {
                let curves: Vec<&[Sample]> = names.iter().map(|name| history.spectra.of(name)).collect();
                let sample = |index: usize| {
                    let place = curves[0][index][0];
                    let mut inputs = vec![place, 0.0, 0.0, history.spectra.time];
                    inputs.extend(curves.iter().map(|curve| curve[index][1]));
                    let is_whole = !inputs[COORDINATES.len()..].iter().any(|value| value.is_nan());
                    is_whole.then(|| [place, formula.evaluate(&inputs).re])
                };
                (0..curves.iter().map(|curve| curve.len()).min().unwrap_or(0)).filter_map(sample).collect()
            }
        }
    }
}
