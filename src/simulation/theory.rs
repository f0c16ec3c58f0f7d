//! A `[[theory]]`: a curve from the blackboard, to lie over a plot or over the picture.

use glam::DVec3;

use super::probe::Probe;
use crate::error::Result;
use crate::formula::{Formula, Scope, real};
use crate::scene::Table;
use crate::scene::common::HIDDEN;
use crate::scene::common::claim;
use crate::scene::common::probe::PlotKind;
use crate::scene::common::theory::*;
use crate::solvers::Plan;
use crate::text::suggestion;

const PATH_POINTS: usize = 240;

#[derive(Clone)]
pub struct Theory {
    /// Empty if it continues the curve before it.
    pub label: String,
    pub over: Over,
    range: Option<[f64; 2]>,
    /// The value, or else each coordinate of the path.
    formulas: Vec<Formula>,
}

#[derive(Clone, PartialEq)]
pub enum Over {
    /// The plot of the probe with this index.
    Probe(usize),
    /// That of the monitor with this name.
    Monitor(String),
    /// Every graph of the field with this name.
    Graph(String),
    Picture,
}

impl Theory {
    /// `None` if an edit has withdrawn it.
    pub fn read(table: &Table, variables: &Scope, probes: &[Probe], plan: &Plan) -> Result<Option<Self>> {
        let over = match (table.text(&PROBE), table.text(&FIELD), table.has(&PATH)) {
            (Ok(name), Err(_), false) if plan.monitors.iter().any(|own| own.name() == name) => {
                Over::Monitor(name.into())
            }
            (Ok(name), Err(_), false) => Over::Probe(Self::find_probe(table, name, probes, plan)?),
            (Err(_), Ok(name), false) => Over::Graph(Self::find_field(table, name, plan)?),
            (Err(_), Err(_), true) if plan.grid.axes > 1 => Over::Picture,
            (Err(_), Err(_), true) => Err(table.error(&PATH, "needs a plane or space; on a line give \"field\""))?,
            _ => return Err(table.error(&PROBE, "a curve needs just one of \"probe\", \"field\" and \"path\"")),
        };
        let formulas = match over {
            Over::Picture if table.has(&VALUE) => return Err(table.error(&VALUE, "cannot go with \"path\"")),
            Over::Picture => {
                let scope = variables.clone().with_inputs(["u", "t"]);
                let parse = |text| Formula::parse(text, &scope).map_err(|cause| table.error(&PATH, cause));
                table.texts(&PATH)?.into_iter().map(parse).collect::<Result<_>>()?
            }
            _ => vec![table.formula(&VALUE)?.clone()],
        };
        let label = table.text(&NAME).unwrap_or_default().to_owned();
        let theory = Self { label, over, range: table.interval(&RANGE)?, formulas };
        Ok((claim::withdrawn_by(table).is_none() && !table.flag(&HIDDEN)).then_some(theory))
    }

    fn find_probe(table: &Table, name: &str, probes: &[Probe], plan: &Plan) -> Result<usize> {
        let names = || probes.iter().map(|probe| probe.name.as_str());
        let hint = suggestion(name, names().chain(plan.monitors.iter().map(|monitor| monitor.name())));
        let unknown = || table.error(&PROBE, format!("no probe is called \"{name}\"{hint}"));
        let index = names().position(|known| known == name).ok_or_else(unknown)?;
        match probes[index].plot == PlotKind::Spectrum {
            true => Err(table.error(&PROBE, "is plotted as a spectrum; a \"frequency\" measure marks theory's line")),
            false => Ok(index),
        }
    }

    fn find_field(table: &Table, name: &str, plan: &Plan) -> Result<String> {
        if plan.grid.axes > 1 {
            return Err(table.error(&FIELD, "is for a line; give \"path\", or a \"probe\" that plots a profile"));
        }
        let names = || plan.fields.iter().map(|field| field.name.as_str());
        let found = names().find(|known| known.eq_ignore_ascii_case(name)).map(str::to_owned);
        found.ok_or_else(|| table.error(&FIELD, format!("unknown field \"{name}\"{}", suggestion(name, names()))))
    }

    /// The value against a plot's horizontal coordinate, which `event` turns into a place and a time.
    /// It is NaN wherever the formula is not real.
    pub fn graph(&self, [low, high]: [f64; 2], steps: usize, event: impl Fn(f64) -> (DVec3, f64)) -> Vec<[f64; 2]> {
        let [low, high] = self.range.map_or([low, high], |[from, to]| [low.max(from), high.min(to)]);
        let sample = |along: f64| {
            let (place, time) = event(along);
            [along, real(self.formulas[0].at(place, time)).unwrap_or(f64::NAN)]
        };
        spread([low, high], steps).filter(|_| low < high).map(sample).collect()
    }

    /// The path's points at a time: only one, if it does not depend on `u`.
    pub fn path(&self, time: f64) -> Vec<DVec3> {
        let point = |u: f64| {
            let coordinate = |formula: &Formula| real(formula.evaluate(&[u, time])).unwrap_or(f64::NAN);
            DVec3::from_array([0, 1, 2].map(|axis| self.formulas.get(axis).map_or(0.0, coordinate)))
        };
        match self.formulas.iter().any(|formula| formula.uses_input(0)) {
            true => spread(self.range.unwrap_or([0.0, 1.0]), PATH_POINTS).map(point).collect(),
            false => vec![point(0.0)],
        }
    }
}

fn spread([low, high]: [f64; 2], steps: usize) -> impl Iterator<Item = f64> {
    (0..=steps).map(move |n| low + (high - low) * n as f64 / steps as f64)
}
