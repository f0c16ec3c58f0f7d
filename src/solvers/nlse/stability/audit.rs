//! How a condensate checks itself: its norm and energy, what it holds at the grid's scale, and its potential.

use std::sync::Arc;

use glam::DVec3;

use super::observables::{self, Observables};
use super::outlook::{Outlook, first_fault};
use super::rates::{Demand, MOST_SAMPLES, Rates};
use super::steering::{Basis, Steering};
use crate::formula::COORDINATES;
use crate::solvers::nlse::formula::forecast::Span;
use crate::solvers::nlse::formula::stride_for;
use crate::solvers::nlse::model::Model;
use crate::solvers::{Audit, Books, Button, Clock, Evidence, Ledger, Schedule, Warning};
use crate::text::significant;

const NORM_DRIFT: f64 = 0.01;
/// As a share of [`Observables::energy_scale`].
const ENERGY_DRIFT: f64 = 0.02;
/// Of the norm, weighted by sin⁸(kh/2): that of a wave of 3.6 cells.
const GRID_SCALE_SHARE: f64 = 0.12;
/// A kick, or attraction that stops short of a collapse, may spread a state over every wave that the grid has, and the
/// plan warns of that. A whole packet that is pushed past those waves reads more.
const SPREAD_GRID_SCALE_SHARE: f64 = 0.75;
/// s |ψ|² h²/a at the peak of a Townes soliton whose width is a cell and a half.
const COLLAPSE: f64 = 2.0;
/// Radians that the state may turn in a given step. At that, RK4 loses 1% in a step.
const MOST_TURN: f64 = 1.0;
/// A given step may miss this many radians where the potential jumps in time.
const MOST_JUMP_TURN: f64 = 0.25;
/// A drift of the norm from one reading to the next that is more than rounding. That of the energy is ten times this.
const NOTICED_DRIFT: f64 = 2e-4;
/// The step is cut by this each time that it is seen to lose too much, down to `LEAST_SAFETY`.
const STEP_CUT: f64 = 0.8;
const LEAST_SAFETY: f64 = 0.25;
/// Losses are counted against no less than this share of the largest norm that there has been.
const REMNANT: f64 = 0.1;
/// A run is stopped this many steps, or this share of its time, short of a fault in its potential.
const FAULT_STEPS: f64 = 16.0;
const FAULT_SHARE: f64 = 0.01;

pub fn audit(model: Model, rates: Rates) -> Audit {
    let is_steered = model.given_step.is_none();
    // A given step is checked the more often, the sooner the state could outgrow it.
    let every = match () {
        () if model.attracts() => 64,
        () if !model.is_level() || model.layer.absorbs() => 256,
        () if !model.keeps_norm() => 1024,
        () => 4096,
    };
    // Where the norm is not kept, what RK4 loses of it is worked out from the rates.
    let totals = observables::totals(&model, !model.is_imaginary && (is_steered || !model.keeps_norm()));
    let auditor = Arc::new(Auditor { model, rates, given_stretch: (!is_steered).then_some(every) });
    let steerer = Arc::clone(&auditor);
    let schedule = match is_steered {
        true => Schedule::Steered(Arc::new(move |ledger, clock| steerer.steering().steer(ledger, clock))),
        false => Schedule::Every(every),
    };
    Audit { totals, check: Arc::new(move |evidence, ledger| auditor.check(evidence, ledger)), schedule }
}

/// Why a given step cannot follow a moving potential over this span, if it cannot.
pub fn outrun(steering: Steering, time_step: f64, span: Span) -> Option<String> {
    let Steering { model, rates } = steering;
    let outlook = Outlook::new(model, span);
    let moving = || model.terms().zip(&outlook.forecasts).filter(|(term, _)| term.formula.uses_input(3));
    // Bounds may be too wide, so the values themselves decide.
    let may_be_unstable = (rates.grid_rate + outlook.peak(span)) * time_step > rates.reach;
    for (term, forecast) in moving().filter(|_| may_be_unstable) {
        let time = forecast.time_of_peak(span, time_step);
        let mut then = rates.clone();
        then.allow_for(model, stride_for(&model.lattice, MOST_SAMPLES), time).ok()?;
        if !then.is_stable(time_step) {
            let [time, limit] = [time, then.stability_limit()].map(|number| significant(number, 4));
            return Some(format!("by t = {time}, {} brings the stability limit down to {limit}", term.key));
        }
    }
    let by = significant(span[1], 4);
    moving().filter(|_| !model.is_imaginary).find_map(|(term, forecast)| {
        let jump = forecast.proven_jump(span, time_step);
        (jump * time_step > MOST_JUMP_TURN)
            .then(|| format!("before t = {by}, {} changes by {} within one step", term.key, significant(jump, 3)))
    })
}

struct Auditor {
    model: Model,
    rates: Rates,
    /// The steps between readings, if the scene gives the time step.
    given_stretch: Option<u64>,
}

/// The changes since the first reading or the last, as shares.
#[derive(Clone, Copy)]
struct Drift {
    norm: f64,
    energy: f64,
}

impl Auditor {
    fn steering(&self) -> Steering<'_> {
        Steering { model: &self.model, rates: &self.rates }
    }

    fn check(&self, evidence: &Evidence, ledger: &mut Ledger) -> Option<Warning> {
        let observed = Observables::of(&self.model, &evidence.values);
        let clock = evidence.clock;
        let before = Basis::read(ledger).filter(|_| !evidence.is_first);
        let mut books = Books { ledger, is_first: before.is_none() };
        let largest_norm = books.keep("largest_norm", observed.norm, f64::max);
        let scale = books.keep("energy_scale", observed.energy_scale, f64::max);
        let unexplained = |norm: f64, energy: f64| self.unexplained(norm / largest_norm, energy / scale);
        let mut drift = unexplained(books.gain("norm", observed.norm), books.gain("energy", observed.energy));
        let recent = unexplained(books.change("norm", observed.norm), books.change("energy", observed.energy));
        let steps = books.change("step", clock.step as f64);
        let loss = before.as_ref().map_or(0.0, |before| self.loss(before, &observed, clock, steps) * observed.norm);
        let lost = books.keep("lost_norm", loss, |sum, loss| sum + loss);
        if lost > drift.norm.abs() * largest_norm {
            drift.norm = -lost / largest_norm;
        }

        let noticed = NOTICED_DRIFT + 4.0 * steps * Steering::allowed_loss(clock.step);
        let is_leaking = recent.norm.abs() > noticed || recent.energy.abs() > 10.0 * noticed;
        let safety = before.as_ref().map_or(1.0, |before| before.safety) * if is_leaking { STEP_CUT } else { 1.0 };
        // What a layer leaves behind may lose more of itself, being little of the whole.
        let left = if self.model.layer.absorbs() { observed.norm / (REMNANT * largest_norm) } else { 1.0 };
        let demand = Demand { frequency: observed.demand.frequency * left.min(1.0).powf(1.0 / 6.0), ..observed.demand };
        let basis = Basis {
            demand,
            time: clock.time(),
            interval: self.steering().interval(before.as_ref(), &demand, clock.step),
            safety: safety.max(LEAST_SAFETY),
            stamp: self.steering().stamp(),
        };
        basis.write(ledger);

        self.potential_fault(&observed, clock)
            .or_else(|| self.collapse(&observed))
            .or_else(|| self.aliasing(observed.at_grid_scale / largest_norm))
            .or_else(|| self.imbalance(drift))
            .or_else(|| self.outgrown(&demand, clock))
    }

    /// Of these changes, leaves only what the equation's own terms and edges cannot have done.
    fn unexplained(&self, norm: f64, energy: f64) -> Drift {
        let model = &self.model;
        // What starts in a stretched layer stands for much more, which may flow in.
        let is_fed = !model.is_closed() || model.layer.is_stretched;
        let only_absorbs = !is_fed && model.damping == 0.0 && !model.is_imaginary && !model.is_interrupted();
        let norm = match () {
            () if model.keeps_norm() => norm,
            () if only_absorbs => norm.max(0.0),
            () => 0.0,
        };
        let has_no_source = model.is_closed() && !model.potential_moves() && !model.is_interrupted();
        let energy = match () {
            () if has_no_source && model.is_lossless() && !model.is_imaginary => energy,
            () if has_no_source && (!model.layer.absorbs() || model.is_imaginary) => energy.max(0.0),
            () => 0.0,
        };
        // With no norm at all, the shares are not numbers.
        Drift { norm: if norm.is_nan() { 0.0 } else { norm }, energy: if energy.is_nan() { 0.0 } else { energy } }
    }

    /// The share of the norm that RK4 took since the reading `before`, where other losses hide it.
    /// Damping makes it up as it goes.
    fn loss(&self, before: &Basis, observed: &Observables, clock: Clock, steps: f64) -> f64 {
        let model = &self.model;
        if model.keeps_norm() || model.damping > 0.0 || steps == 0.0 {
            return 0.0;
        }
        let time_step = (clock.time() - before.time) / steps;
        steps * (before.demand.frequency.min(observed.demand.frequency) * time_step).powi(6) / 72.0
    }

    fn potential_fault(&self, observed: &Observables, clock: Clock) -> Option<Warning> {
        let model = &self.model;
        let now = clock.time();
        if model.potential_moves() {
            let ahead = |time: f64| match model.end {
                // What lies past the end is no matter to a run that will stop there.
                Some(end) if now < end + clock.time_step => [now, (now + time).min(end).max(now)],
                _ => [now, now + time],
            };
            let stretch = self.given_stretch.unwrap_or(0) as f64 * clock.time_step;
            let span = ahead((FAULT_STEPS * clock.time_step).max(FAULT_SHARE * now));
            let since = if observed.has_bad_potential { 0.0 } else { now };
            if let Some(fault) = first_fault(model, [since, span[1]]) {
                return Some(format!("{fault}.").into());
            }
            let cause = self.given_stretch.and_then(|_| outrun(self.steering(), clock.time_step, ahead(stretch)));
            if let Some(cause) = cause {
                return Some(too_long(&format!("time.step is too long: {cause}.")));
            }
        }
        let cause = "has stopped being a finite real number, or passes 10³⁸ on the way to its value.";
        let culprit = model.terms().find(|term| term.formula.uses_input(3)).unwrap_or(&model.potential);
        observed.has_bad_potential.then(|| culprit.error(cause).to_string().into())
    }

    fn collapse(&self, observed: &Observables) -> Option<Warning> {
        let model = &self.model;
        let attraction = model.components().map(|own| own.s).fold(0.0, f64::max);
        let sharpness = attraction * observed.pinched_density / model.stiffness();
        let is_collapsed = |&axis: &usize| model.grid.cells[axis] > 1 && sharpness[axis] > COLLAPSE;
        let axes: Vec<usize> = (0..model.grid.axes).filter(is_collapsed).collect();
        let text = format!(
            "The attraction has made a collapse finer than the grid, with a peak density of {}. \
             Weaken nlse.s or thin the cloud. More cells follow a collapse only a little further.",
            significant(observed.pinched_density, 3)
        );
        (!axes.is_empty()).then(|| Warning { text, remedy: Some(self.refining(&axes)) })
    }

    fn aliasing(&self, shares: DVec3) -> Option<Warning> {
        let model = &self.model;
        let may_spread = model.potential_moves() || (model.attracts() && !model.settles());
        let bound = if may_spread { SPREAD_GRID_SCALE_SHARE } else { GRID_SCALE_SHARE };
        let axes: Vec<usize> = (0..model.grid.axes).filter(|&axis| shares[axis] > bound).collect();
        let axis = *axes.first()?;
        let cause = match model.attracts() {
            true => "The attraction has made a collapse finer than the grid, or the wave has sped up too much for it",
            false => "The wave has become too short for the grid, which would alias it",
        };
        let text = format!(
            "{cause}: along {}, {}% of the norm is at the scale of a cell. Raise grid.cells.",
            COORDINATES[axis],
            significant(100.0 * shares[axis], 2)
        );
        Some(Warning { text, remedy: Some(self.refining(&axes)) })
    }

    fn imbalance(&self, drift: Drift) -> Option<Warning> {
        let (name, share) = match () {
            () if drift.norm.abs() > NORM_DRIFT => ("norm", drift.norm),
            () if drift.energy.abs() > ENERGY_DRIFT => ("energy", drift.energy),
            () => return None,
        };
        let what = format!("The {name} has drifted by {}%", significant(100.0 * share, 2));
        if self.given_stretch.is_some() {
            return Some(too_long(&format!("{what}, because time.step is too long for the rates in the state.")));
        }
        Some(
            format!("{what}, because the state changed faster than the step could follow. Give a short time.step.")
                .into(),
        )
    }

    /// Where no balance can show it, a given step is held to the rates themselves.
    fn outgrown(&self, demand: &Demand, clock: Clock) -> Option<Warning> {
        let turn = demand.frequency * clock.time_step;
        let cause = format!("time.step is too long for the state, which turns {} radians in it.", significant(turn, 2));
        (self.given_stretch.is_some() && turn > MOST_TURN).then(|| too_long(&cause))
    }

    fn refining(&self, axes: &[usize]) -> Button {
        let grid = &self.model.grid;
        Button::refining(grid, |axis| grid.cells[axis] << u8::from(axes.contains(&axis)))
    }
}

fn too_long(cause: &str) -> Warning {
    let remedy = Button::freeing_step("Let the step follow the state");
    Warning { text: format!("{cause} Lower it, or leave it out to have it chosen."), remedy: Some(remedy) }
}
