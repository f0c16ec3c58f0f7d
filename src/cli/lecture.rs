//! `fieldscope check LECTURE`: whether each cue fits this machine, and how fast it will play.

use std::fmt;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::source::Edits;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::scene::lecture::{Document, Lecture, Subject};
use crate::simulation::{Setup, Simulation};
use crate::snapshot::Snapshot;
use crate::text::{prefixed, significant};

/// Steps are timed in ever longer runs, until one lasts this long.
const LONG_ENOUGH: Duration = Duration::from_millis(150);
/// Of each frame, about this much is the solver's; the rest goes to drawing.
const SOLVERS_SHARE: f64 = 0.7;
/// A wait for the first step that a class would notice.
const NOTICEABLE: Duration = Duration::from_secs(2);

/// The lecture of that name, or `None` if it names something else.
pub fn open(name: &Path, edits: &Edits) -> Result<Option<Lecture>> {
    if Snapshot::is_named_by(name) {
        return Ok(None);
    }
    match Document::open(name)? {
        Document::Scene(_) => Ok(None),
        Document::Lecture(lecture) if edits.parse()?.is_empty() => Ok(Some(lecture)),
        Document::Lecture(_) => Err(Error::at("--set", "changes a scene; in a lecture, each cue has its own `set`")),
    }
}

/// Refuses a lecture with a cue that no machine could show.
pub fn validate(lecture: Lecture) -> Result<Lecture> {
    for (index, cue) in lecture.cues.iter().enumerate() {
        let refusal = |error| Error::at(format!("cue.{}", index + 1), error).in_file(lecture.origin());
        Setup::of_cue(cue, |scene| Setup::without_adapter(scene)?.resolved()).map_err(refusal)?;
        if let Subject::Lab(experiment) = &cue.subject {
            crate::lab::Experiment::find(experiment).map_err(refusal)?;
        }
    }
    Ok(lecture)
}

pub struct CueTiming<'a> {
    lecture: &'a Lecture,
    index: usize,
    outcome: Result<Cost>,
}

#[derive(Default)]
struct Cost {
    memory: u64,
    /// The attainable multiple of the cue's own speed. The lab has none.
    speed: Option<f64>,
    advice: Vec<String>,
}

pub fn time_cue<'a>(lecture: &'a Lecture, index: usize, gpu: &Gpu) -> CueTiming<'a> {
    let cue = &lecture.cues[index];
    let outcome = Setup::of_cue(cue, |scene| Setup::new(scene, &gpu.limits())).and_then(|setups| {
        let mut cost = Cost::default();
        let started = Instant::now();
        let runs = setups.iter().map(|setup| Simulation::new(gpu, setup.scene.clone()));
        let mut runs = runs.collect::<Result<Vec<_>>>()?;
        runs.iter_mut().try_for_each(|run| run.advance(1))?;
        if started.elapsed() > NOTICEABLE {
            cost.advice.push(format!("takes {:.0} s to start", started.elapsed().as_secs_f64()));
        }
        let mut load = 0.0;
        for run in &mut runs {
            load += cue.speed * run.setup().natural_speed / (SOLVERS_SHARE * time_a_second(run)?);
            cost.memory += run.memory();
        }
        cost.speed = (!runs.is_empty()).then(|| load.recip());
        let coarser = setups.first().filter(|_| load > 2.0).and_then(|setup| setup.coarsened(load.recip()));
        cost.advice.extend(coarser.map(|edit| format!("quicker with set = {{ {edit} }}")));
        Ok(cost)
    });
    CueTiming { lecture, index, outcome }
}

/// Simulated time a second, flat out.
fn time_a_second(run: &mut Simulation) -> Result<f64> {
    let mut steps = 2;
    loop {
        let before = run.time();
        let started = Instant::now();
        let advanced = run.advance(steps);
        // A cue that breaks the stability limit is meant to blow up.
        let is_meant = run.has_blown_up && run.setup().plan.is_unstable();
        // Timing may run far past the scene's end, and so into what the audit would stop.
        let is_overrun = run.fault.is_some() && run.setup().end.is_some_and(|end| before > end);
        let has_ended = run.is_finished() || is_meant || is_overrun;
        if has_ended || advanced.map(|()| started.elapsed() >= LONG_ENOUGH)? {
            return Ok((run.time() - before).max(run.setup().plan.time_step) / started.elapsed().as_secs_f64());
        }
        steps *= 2;
    }
}

impl CueTiming<'_> {
    pub fn fits(&self) -> bool {
        self.outcome.is_ok()
    }

    fn subject(&self) -> String {
        match &self.lecture.cues[self.index].subject {
            Subject::Scene { scene, .. } => scene.stem(),
            Subject::Lab(experiment) => format!("lab {experiment}"),
        }
    }

    pub fn json(&self) -> Value {
        let cost = self.outcome.as_ref();
        json!({
            "lecture": self.lecture.origin(),
            "cue": self.index + 1,
            "scene": self.subject(),
            "pass": self.fits(),
            "memory": cost.ok().map(|cost| cost.memory),
            "speed": cost.ok().and_then(|cost| cost.speed),
            "advice": cost.map_or_else(Error::to_string, |cost| cost.advice.join("; ")),
        })
    }
}

impl fmt::Display for CueTiming<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = match &self.outcome {
            Ok(Cost { speed: Some(speed), .. }) if *speed < 0.8 => "slow",
            Ok(_) => "fits",
            Err(_) => "FAIL",
        };
        write!(f, "{verdict}  {} cue {:<3} {:26}", self.lecture.origin(), self.index + 1, self.subject())?;
        match &self.outcome {
            Err(error) => write!(f, " {error}"),
            Ok(Cost { speed: None, .. }) => write!(f, " scales itself to the machine"),
            Ok(Cost { speed: Some(speed), memory, advice }) => {
                let pace = match *speed >= 1.0 {
                    true => format!("full speed, and could go {}× as fast", significant(*speed, 2)),
                    false => format!("{}% of full speed", significant(100.0 * speed, 2)),
                };
                write!(f, " {:>8}  {pace}", prefixed(*memory as f64, "B"))?;
                advice.iter().try_for_each(|advice| write!(f, "; {advice}"))
            }
        }
    }
}
