//! The energy balance of a run, and the time step that its test electrons need.
//!
//! Matter is passive, so √(2 energy) can rise no faster than ‖J‖, the norm of the sources' currents. Only the absorbing
//! layer can break that. Gauss's law needs no check, since Yee's scheme keeps it identically.

use std::sync::Arc;

use glam::DVec4;

use super::fields;
use super::light::{LARGEST_TURN, Light};
use crate::solvers::{Audit, Evidence, Ledger, Schedule, Stretch, Total, Warning};
use crate::text::significant;

/// The share by which a closed, lossless box's energy may drift.
const DRIFT: f64 = 0.01;
/// The layer's memory holds energy that is not counted, and may hand some back: the factor allowed for that.
const LAYER_LEEWAY: f64 = 4.0;
/// Below this share of its highest value, the energy is what the layer has left behind, and may wander.
const RESIDUE: f64 = 1e-4;
/// The conserved energy understates the fields of the shortest waves, by up to this factor.
const SUPPLY_LEEWAY: f64 = 2.5;
/// A layer is unstable once its energy has risen at so many readings in a row, to above all that the box has held.
const RISES: f64 = 3.0;

const UNSTABLE_SCHEME: &str = "the scheme has turned unstable. Try a smaller time.step.";
const UNSTABLE_LAYER: &str = "The absorbing layer has turned unstable: move gratings and plasma out of it.";
const OVERDRIVEN: &str = "The field has taken over half of a nonlinear medium's ε, which the time step does not allow for. \
                          Lower the amplitude, or chi2 or kerr.";

pub fn audit(light: &Light) -> Audit {
    let model = &light.model;
    let total = |name, parts| Total::integral(name, "", fields::energy_parts(model), parts);
    let mut totals = vec![total("energy", fields::ALL_ENERGY)];
    totals.extend(model.absorbs().then(|| total("in_layer", DVec4::W)));
    // About the time that light takes to cross the box.
    let steps = u64::from(2 * model.grid.cells.max_element()).next_power_of_two().clamp(128, 4096);
    totals
        .extend(model.features.nonlinear.then(|| Total::of("overdriven", "", fields::overdriven(), |all| all.most.x)));
    let mut schedule = Schedule::Every(steps);
    if steers(light) {
        totals.push(Total::of("induction", "", fields::induction(model), |all| all.most.x));
        let longest = model.time_step;
        // A pulse may come and go between two readings.
        let expected = light.expected_field();
        schedule = Schedule::Steered(Arc::new(move |ledger, _| {
            let induction = ledger.get("induction").map_or(expected, |seen| seen.max(expected));
            Stretch { time_step: gyration_step(longest, induction), steps }
        }));
    }
    let stiffest =
        model.objects.iter().map(|object| object.softest_epsilon(0.0).min(object.stiffest.mu)).fold(1.0, f64::min);
    let is_damped =
        model.features.lossy || model.features.plasma || model.oscillators.iter().any(|own| own.damping > 0.0);
    let balance = Balance {
        absorbs: model.absorbs(),
        is_exact: !model.absorbs() && !model.features.is_coupled(),
        is_nonlinear: model.features.nonlinear,
        is_closed: !(model.absorbs() || model.features.is_coupled() || is_damped)
            && model.signal_count() + model.charges.len() == 0,
        feeds_layer: model.has_steady_field() || model.sources.iter().any(|source| model.is_in_layer(source.center)),
        steers: steers(light),
        supply_factor: SUPPLY_LEEWAY / stiffest.sqrt(),
    };
    Audit { totals, schedule, check: Arc::new(move |evidence, ledger| balance.check(evidence, ledger)) }
}

fn steers(light: &Light) -> bool {
    light.chooses_step && !light.bunches.is_empty()
}

pub fn first_time_step(light @ Light { model, .. }: &Light) -> f64 {
    if steers(light) { gyration_step(model.time_step, light.expected_field()) } else { model.time_step }
}

/// The longest step, shortened by half octaves until an electron turns little enough in it.
fn gyration_step(longest: f64, induction: f64) -> f64 {
    let half_octaves = (2.0 * (induction * longest / LARGEST_TURN).log2()).ceil().max(0.0);
    longest * (-0.5 * half_octaves).exp2()
}

struct Balance {
    absorbs: bool,
    /// Whether all the energy is counted. A layer's is not, and that of coupled components only roughly.
    is_exact: bool,
    is_nonlinear: bool,
    /// Whether nothing feeds or drains it.
    is_closed: bool,
    feeds_layer: bool,
    steers: bool,
    supply_factor: f64,
}

impl Balance {
    fn check(&self, Evidence { clock, values, is_first }: &Evidence, ledger: &mut Ledger) -> Option<Warning> {
        let energy = values[0].max(0.0);
        let supply = values[values.len() - 1];
        let in_layer = if self.absorbs { values[1] } else { 0.0 };
        let before = std::mem::take(ledger);
        let earlier = |name: &str| before.get(name).copied().filter(|_| !is_first);
        let mut note = |name: &str, value: f64| _ = ledger.insert(name.to_owned(), value);
        if self.steers {
            note("induction", values[values.len() - 2].max(before.get("induction").map_or(0.0, |seen| 0.5 * seen)));
        }
        let highest = energy.max(before.get("highest").copied().unwrap_or(0.0));
        note("highest", highest);
        note("supply", supply);
        note("time_step", clock.time_step);
        if self.is_nonlinear && values[1 + usize::from(self.absorbs)] > 0.0 {
            return Some(OVERDRIVEN.to_owned().into());
        }
        // The first step after a change clears the conductors, and the conserved form depends on the time step.
        if earlier("time_step") != Some(clock.time_step) {
            return None;
        }

        let floor = if self.absorbs { RESIDUE * highest } else { 0.0 };
        let fed = self.supply_factor * (supply - earlier("supply")?);
        let ceiling = earlier("lowest").map_or(energy, |lowest| 0.5 * ((2.0 * lowest).sqrt() + fed).powi(2));
        note("lowest", if self.is_closed { ceiling } else { ceiling.min(energy).max(floor) });
        let has_risen = earlier("in_layer").is_some_and(|earlier| in_layer > 1.1 * earlier);
        let rises = if has_risen { earlier("rises").unwrap_or(0.0) + 1.0 } else { 0.0 };
        note("in_layer", in_layer);
        note("rises", rises);

        let ratio = significant(energy / ceiling, 3);
        let text = if self.absorbs && energy > LAYER_LEEWAY * ceiling {
            format!("The energy is {ratio} times what the sources can explain. {UNSTABLE_LAYER}")
        } else if rises >= RISES && in_layer > 0.6 * highest && !self.feeds_layer {
            format!("Energy is growing within the absorbing layer. {UNSTABLE_LAYER}")
        } else if energy > if self.is_exact { 1.0 + DRIFT } else { LAYER_LEEWAY } * ceiling
            || self.is_closed && energy < (1.0 - DRIFT) * ceiling
        {
            format!("The energy is {ratio} times what it should be, so {UNSTABLE_SCHEME}")
        } else {
            return None;
        };
        Some(text.into())
    }
}
