//! `fieldscope check`.

use std::path::PathBuf;

use serde_json::json;

use super::progress::Bar;
use super::source::{Edits, Source, or_gallery};
use super::{lecture, print, tell};
use crate::error::{Error, Result};
use crate::export::{Meter, Stepper};
use crate::gpu::Gpu;
use crate::simulation::Measurement;
use crate::text::{plain, significant};

#[derive(clap::Args)]
pub struct Check {
    /// Scenes or lectures, by name or path; the whole gallery if there are none
    scenes: Vec<PathBuf>,
    /// Print an array of {scene, name, measured, theory, allowed, pass, unit, unit_factor}; for a cue, {lecture, cue, scene, pass, memory, speed, advice}
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    edits: Edits,
}

impl Check {
    pub fn execute(self) -> Result<()> {
        let mut lectures = Vec::new();
        let mut sources = Vec::new();
        for name in &or_gallery(self.scenes) {
            match lecture::open(name, &self.edits)? {
                Some(lecture) => lectures.push(lecture::validate(lecture)?),
                None => sources.push(open(name, &self.edits)?),
            }
        }
        let gpu = Gpu::new()?.with_cache();
        let mut rows = Vec::new();
        let mut failures = 0;
        for source in sources {
            let scene = source.setup.scene.origin().to_owned();
            let (measurements, has_run) = measure(source, &gpu)?;
            for measurement in measurements {
                let Measurement { name, measured, theory, allowed, unit, .. } = &measurement;
                let pass = measurement.agrees() || theory.is_nan() && has_run;
                failures += usize::from(!pass);
                rows.push(json!({"scene": scene, "name": name, "measured": measured, "theory": theory, "allowed": allowed, "pass": pass, "unit": unit.symbol, "unit_factor": unit.factor}));
                if !self.json {
                    let measured = measured.map_or("nothing".to_owned(), |value| unit.show(value, 5));
                    let (verdict, theory) = match theory.is_nan() {
                        true => ("n/a", why_no_theory(measurement.withdrawn_by.as_deref())),
                        false => {
                            ("pass", format!("{} ± {}", significant(theory * unit.factor, 5), unit.show(*allowed, 2)))
                        }
                    };
                    let name = plain(name);
                    let verdict = if pass { verdict } else { "FAIL" };
                    print(format!("{verdict:4}  {scene:24} {name:40} measured {measured:11} theory {theory}"))?;
                }
            }
        }
        let measures = rows.len();
        let mut misfits = 0;
        for lecture in &lectures {
            for index in 0..lecture.cues.len() {
                let (row, line) = lecture::time_cue(lecture, index, &gpu);
                misfits += usize::from(row["pass"] == false);
                rows.push(row);
                if !self.json {
                    print(line)?;
                }
            }
        }
        if self.json {
            print(format!("{:#}", json!(rows)))?;
        }
        match (failures, misfits) {
            (0, 0) => Ok(()),
            (0, _) => Err(Error::failure(format!("{misfits} of {} cues will not run here", rows.len() - measures))),
            _ => Err(Error::failure(format!("{failures} of {measures} measures disagree with theory"))),
        }
    }
}

pub fn why_no_theory(withdrawn_by: Option<&str>) -> String {
    withdrawn_by.map_or("does not hold at these settings".to_owned(), |key| format!("does not cover the edit to {key}"))
}

fn open(name: &std::path::Path, edits: &Edits) -> Result<Source> {
    let source = Source::open(name, edits)?.resolved()?;
    let refusal = match (source.is_snapshot(), source.setup.measures.is_empty(), source.setup.end) {
        (true, ..) => Error::input("is a snapshot; check takes scenes, which it runs from the start"),
        (_, true, _) => Error::at("measure", "the scene has none, so there is nothing to check"),
        (.., None) => Error::at("time.end", "missing; check runs a scene to its end"),
        _ => return Ok(source),
    };
    Err(refusal.in_file(name.display()))
}

/// Also says whether the run came to its end. One that fails has measured nothing, and the others still get their turn.
fn measure(source: Source, gpu: &Gpu) -> Result<(Vec<Measurement>, bool)> {
    let name = source.setup.scene.stem();
    let mut simulation = source.start(gpu)?;
    let goal = simulation.goal(None)?;
    let ran = Stepper::new(false).advance(&mut simulation, goal, Meter::new(&Bar::new(name)), |_| Ok(()));
    let mut measurements = simulation.final_measurements();
    if let Err(error) = &ran {
        tell(format!("error: {error}"));
        measurements.iter_mut().for_each(|measurement| measurement.measured = None);
    } else {
        let unfinished = measurements.iter().filter_map(|measurement| simulation.why_unfinished(measurement));
        unfinished.for_each(|text| tell(format!("warning: {}: {text}", simulation.scene().origin())));
    }
    Ok((measurements, ran.is_ok()))
}
