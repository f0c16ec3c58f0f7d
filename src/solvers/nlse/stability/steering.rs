//! The adaptive time step, which follows the running state unless the scene gives one.
//!
//! RK4 is stable while the fastest rate times the step stays within its reach. It is accurate while the rates ω that
//! the state holds turn it little: a step loses ⟨(ω dt)⁶⟩/72 of the norm.

use super::outlook::{Outlook, first_fault};
use super::rates::{Demand, Rates};
use crate::solvers::nlse::instrument::Measurement;
use crate::solvers::nlse::model::Model;
use crate::solvers::nlse::schema::measurement::Observable;
use crate::solvers::{Clock, Ledger, Stretch};

const SAFETY: f64 = 0.8;
/// Step n may lose this share of the norm, over n + `HEAD_START`. The sum grows only as the logarithm of n.
const LOSS: f64 = 1e-4;
const HEAD_START: f64 = 1000.0;
/// Energy may go this many times faster than norm.
const ENERGY_LEEWAY: f64 = 5.0;
/// Radians that the interaction may turn the densest place in a step.
const ATTRACTION_TURN: f64 = 0.05;
const REPULSION_TURN: f64 = 0.1;
/// Radians that it may turn between readings. Attraction can double the density within a few.
const ATTRACTION_WATCH: f64 = 0.8;
const REPULSION_WATCH: f64 = 32.0;
/// Radians of error that a step may make where the potential jumps in time.
const JUMP_TURN: f64 = 1e-3;
/// Steps come from a ladder with this many rungs to a factor of two, so that rounding in a reading seldom matters.
const RUNGS: f64 = 8.0;
/// The step is kept until it could be this many times longer.
const SLACK: f64 = 1.25;
/// A moving potential shortens the stretch, once it would cut the step to less than this share.
const LEAST_SHARE: f64 = 0.7;
const SHORTEST_STRETCH: u64 = 8;
/// Right after a live change, when a slider may still be moving.
const UNREAD_STRETCH: u64 = 16;
const LONGEST_STRETCH: u64 = 4096;

/// What a reading leaves in the ledger for steering.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Basis {
    pub demand: Demand,
    pub time: f64,
    /// The steps that may pass before the next reading.
    pub interval: f64,
    /// What the step is multiplied by, after it has been seen to lose more than it should.
    pub safety: f64,
    /// The [`Steering::stamp`] of the scene that was read.
    pub stamp: f64,
}

/// The names under which snapshots hold its numbers, in order.
const ENTRIES: [&str; 8] =
    ["turning", "energy_bias", "peak_density", "peak_potential", "time", "calm", "caution", "stamp"];

impl Basis {
    pub fn read(ledger: &Ledger) -> Option<Self> {
        let values: Vec<f64> = ENTRIES.iter().map(|name| ledger.get(*name).copied()).collect::<Option<_>>()?;
        bytemuck::try_cast_slice(&values).ok()?.first().copied()
    }

    pub fn write(&self, ledger: &mut Ledger) {
        ledger.extend(ENTRIES.map(str::to_owned).into_iter().zip(bytemuck::cast::<_, [f64; 8]>(*self)));
    }
}

#[derive(Clone, Copy)]
pub struct Steering<'a> {
    pub model: &'a Model,
    pub rates: &'a Rates,
}

impl Steering<'_> {
    /// A number that changes with whatever bears on the step, by which a reading from before a live change is known.
    pub fn stamp(&self) -> f64 {
        let model = self.model;
        let demand = self.rates.demand(model);
        let imprinted = model.buttons.iter().map(|button| button.presses).sum::<f64>() + model.imprints.len() as f64;
        let measured: f64 = model.measurements().map(|own| own.presses).sum();
        let mix = model.levels.iter().flat_map(|levels| &levels.mix);
        let imprinted =
            imprinted + measured + mix.map(|(level, weight)| (level + 1) as f64 * weight.norm()).sum::<f64>();
        let parts =
            [self.longest_step(&demand, 0), self.rates.grid_rate, demand.peak_potential, demand.frequency, imprinted];
        parts.into_iter().fold(model.s, |stamp, part| 1.1 * stamp + part.ln_1p())
    }

    /// Before any reading.
    pub fn first_step(&self) -> f64 {
        self.rung(self.longest_step(&self.rates.demand(self.model), 0))
    }

    /// The share of the norm that this step may lose.
    pub fn allowed_loss(step: u64) -> f64 {
        LOSS / (step as f64 + HEAD_START)
    }

    pub fn longest_step(&self, demand: &Demand, step: u64) -> f64 {
        let interaction = self.model.nonlinearity() * demand.peak_density;
        let fastest = self.rates.grid_rate + demand.peak_potential + interaction;
        if self.model.is_imaginary {
            return Rates::euler_step(fastest, interaction);
        }
        let loss = Self::allowed_loss(step) / (demand.energy_bias / ENERGY_LEEWAY).max(1.0);
        // A measurement may come at any step, and leave a narrower packet than the one that was read.
        let left = self.model.measurements().map(|own| own.wavenumber().powi(2)).fold(0.0, f64::max);
        let frequency = demand.frequency.max(self.model.a * left * self.model.grid.axes as f64);
        let frequency = (frequency.sqrt() + self.heating().map_or(0.0, |_| (self.model.a * left).sqrt())).powi(2);
        let by_loss = (72.0 * loss).powf(1.0 / 6.0) / (frequency * self.model.damping.hypot(1.0));
        let turn = if self.model.attracts() { ATTRACTION_TURN } else { REPULSION_TURN };
        (SAFETY * self.rates.reach / fastest).min(by_loss).min(turn / interaction)
    }

    /// The shortest time between measurements that heat the state more each time.
    fn heating(&self) -> Option<f64> {
        let heats = |own: &&Measurement| own.observable == Observable::Position && !own.resets;
        self.model.measurements().filter(heats).filter_map(|own| own.every).min_by(f64::total_cmp)
    }

    /// The steps until the next reading, after one that found `demand`. They grow while the state asks for much the same.
    pub fn interval(&self, before: Option<&Basis>, demand: &Demand, step: u64) -> f64 {
        let model = self.model;
        let time_step = self.longest_step(demand, step);
        let grown = match before {
            // The rates of a linear problem are constants of its motion.
            _ if model.nonlinearity() == 0.0 && !model.potential_moves() => f64::INFINITY,
            Some(before) if (self.longest_step(&before.demand, step) / time_step).ln().abs() < 0.2 => {
                2.0 * before.interval
            }
            Some(before) => 0.25 * before.interval,
            None => 2.0 * SHORTEST_STRETCH as f64,
        };
        let watch = if model.attracts() { ATTRACTION_WATCH } else { REPULSION_WATCH };
        let by_interaction = watch / (model.nonlinearity() * demand.peak_density * time_step);
        // A force that leaves the step stable needs about a step a cell to push a wave past the finest on the grid.
        let is_forced = !model.is_level() || model.is_interrupted();
        let longest = if is_forced { u64::from(model.grid.cells.max_element()).max(256) } else { LONGEST_STRETCH };
        let by_heating = self.heating().map_or(f64::INFINITY, |every| 2.0 * every / time_step);
        let steps = grown.min(by_interaction).min(by_heating).min(longest.min(LONGEST_STRETCH) as f64);
        steps.log2().floor().exp2().max(SHORTEST_STRETCH as f64)
    }

    pub fn steer(&self, ledger: &Ledger, clock: Clock) -> Stretch {
        let basis = match Basis::read(ledger) {
            Some(basis) if basis.stamp == self.stamp() => basis,
            earlier => self.unread(earlier, clock),
        };
        let steps = (basis.interval as u64).clamp(SHORTEST_STRETCH, LONGEST_STRETCH);
        let allowed = match self.model.potential_moves() {
            true => self.look_ahead(&basis, clock, steps),
            false => Stretch { time_step: basis.safety * self.longest_step(&basis.demand, clock.step), steps },
        };
        let will_do = (allowed.time_step / SLACK..=allowed.time_step).contains(&clock.time_step);
        Stretch { time_step: if will_do { clock.time_step } else { self.rung(allowed.time_step) }, ..allowed }
    }

    /// The most that the scene and an `earlier` reading, from before it was changed, could ask together.
    fn unread(&self, earlier: Option<Basis>, clock: Clock) -> Basis {
        let mut demand = self.rates.demand(self.model);
        if let Some(Basis { demand: read, .. }) = earlier {
            let buttons = self.model.components().flat_map(|own| &own.buttons);
            let added = buttons.map(|button| button.imprint.height()).fold(0.0, f64::max);
            demand.peak_density = demand.peak_density.max((read.peak_density.sqrt() + added).powi(2));
            demand.frequency = demand.frequency.max(read.frequency);
            demand.energy_bias = read.energy_bias;
        }
        Basis { demand, time: clock.time(), interval: UNREAD_STRETCH as f64, safety: 1.0, stamp: self.stamp() }
    }

    /// Closes in on each change of the potential with shorter stretches, and crosses it with shorter steps.
    fn look_ahead(&self, basis: &Basis, clock: Clock, steps: u64) -> Stretch {
        let model = self.model;
        let now = clock.time();
        let longest = |demand: &Demand| basis.safety * self.longest_step(demand, clock.step);
        let span = |stretch: Stretch| [now, now + stretch.steps as f64 * stretch.time_step];
        let mut stretch = Stretch { time_step: longest(&basis.demand), steps };
        let forecast = Outlook::new(model, [basis.time.min(now), span(stretch)[1]]);
        let since_reading = forecast.change([basis.time.min(now), now]);
        let demand_over = |span: [f64; 2]| Demand {
            frequency: basis.demand.frequency + since_reading.max(forecast.change(span)),
            peak_potential: basis.demand.peak_potential.max(forecast.peak(span)),
            ..basis.demand
        };
        stretch.time_step = longest(&demand_over([now; 2]));
        while now + stretch.time_step > now {
            let time_step = longest(&demand_over(span(stretch))).min(stretch.time_step);
            let is_near = time_step >= LEAST_SHARE * stretch.time_step;
            let shortened = Stretch { time_step, ..stretch };
            let is_smooth = || model.is_imaginary || forecast.jump(span(shortened), time_step) * time_step <= JUMP_TURN;
            // Short stretches let the audit stop the run before it gets to a fault.
            let is_sound = || stretch.steps == SHORTEST_STRETCH || first_fault(model, span(shortened)).is_none();
            if is_near && is_smooth() && is_sound() {
                return shortened;
            }
            match stretch.steps > SHORTEST_STRETCH {
                true => stretch.steps /= 2,
                false => stretch.time_step *= 0.5,
            }
        }
        stretch
    }

    /// The longest step of the ladder that is no longer than this one.
    fn rung(&self, time_step: f64) -> f64 {
        let top = self.longest_step(&Demand::default(), 0);
        top * ((RUNGS * (time_step / top).log2() + 1e-9).floor() / RUNGS).exp2()
    }
}
