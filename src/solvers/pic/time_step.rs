//! The default time step: the first from the scene, and later ones from the running state.
//!
//! Each is the first over a whole number, so the rows of a history stay evenly spaced.

use std::ops::Range;

use glam::DVec3;

use crate::physics::particles::{Plasma, coulomb_rate};
use crate::solvers::{Clock, Ledger, Stretch};

/// The share of the CFL limit that a step may take.
const COURANT: f64 = 0.9;
/// Numerical Cherenkov radiation is weakest when light crosses half a cell in a step (Godfrey and Vay, 2013).
const CHERENKOV_COURANT: f64 = 0.5;
/// A stretch lasts about this many radians of the fastest rate, and up to `CALMEST` doublings more while rates hold.
const RADIANS_A_STRETCH: f64 = 6.4;
const CALMEST: f64 = 3.0;
/// In steps.
const SHORTEST_STRETCH: f64 = 32.0;
const LONGEST_STRETCH: f64 = 2048.0;

/// The angle that a step is chosen to turn by, and that past which it is shortened again.
#[derive(Clone, Copy)]
struct Angles {
    chosen: f64,
    tolerated: f64,
}

/// The densest node of a noisy plasma lies well above the mean.
const OSCILLATION: Angles = Angles { chosen: 0.1, tolerated: 0.2 };
/// A fast drift gains more from [`CHERENKOV_COURANT`] than it would from a shorter step.
const DRIFTING_OSCILLATION: Angles = Angles { chosen: 0.25, tolerated: 0.4 };
const GYRATION: Angles = Angles { chosen: 0.1, tolerated: 0.15 };
/// A laser's phase, and the turn or the gain of u/c in any field. A wave's B reverses before its errors add up.
const WAVE: Angles = Angles { chosen: 0.5, tolerated: 0.75 };
/// Where light sets no limit: the cells crossed in a step, and the root of twice those crossed from rest.
const CROSSING: Angles = Angles { chosen: 0.5, tolerated: 1.0 };
const FALLING: Angles = Angles { chosen: 0.25, tolerated: 0.5 };
/// A thermal pair's ⟨tan²(θ/2)⟩ in a step. The binary method is right only for small turns.
const SCATTERING: f64 = 0.01;

/// The highest values anywhere in the box; or if its fields are frozen, where the particles are.
#[derive(Clone, Copy, Default)]
pub struct Peaks {
    pub plasma_frequency: f64,
    pub electric: f64,
    /// With the background.
    pub magnetic: f64,
    /// Only if the fields are frozen.
    pub speed: f64,
}

impl Peaks {
    const NAMES: [&str; 4] = ["plasma_frequency", "electric_field", "magnetic_field", "speed"];

    pub fn max(self, other: Self) -> Self {
        Self {
            plasma_frequency: self.plasma_frequency.max(other.plasma_frequency),
            electric: self.electric.max(other.electric),
            magnetic: self.magnetic.max(other.magnetic),
            speed: self.speed.max(other.speed),
        }
    }

    fn recall(ledger: &Ledger) -> Self {
        let [plasma_frequency, electric, magnetic, speed] =
            Self::NAMES.map(|name| ledger.get(name).copied().unwrap_or(0.0));
        Self { plasma_frequency, electric, magnetic, speed }
    }

    /// Enters them in the ledger, with how many readings in a row have found the rates steady.
    pub fn record(self, plasma: &Plasma, ledger: &mut Ledger) {
        let [before, now] = [Self::recall(ledger), self].map(|peaks| peaks.fastest(plasma));
        let calm = ledger.entry("calm".to_owned()).or_default();
        *calm = if now <= 1.2 * before || now == 0.0 { CALMEST.min(*calm + 1.0) } else { 0.0 };
        ledger.extend(Self::NAMES.map(str::to_owned).into_iter().zip([
            self.plasma_frequency,
            self.electric,
            self.magnetic,
            self.speed,
        ]));
    }

    fn fastest(self, plasma: &Plasma) -> f64 {
        let fields = plasma.charge_over_mass() * self.electric.max(self.magnetic);
        self.plasma_frequency.max(fields).max(self.speed / plasma.grid().finest_spacing())
    }

    /// What a moving window will load in these columns.
    fn ahead(plasma: &Plasma, columns: Range<u64>) -> Self {
        let plasma_frequency = plasma.plasma_frequency_with(|density| density.peak_among(columns.clone()));
        let mut peaks = Self { plasma_frequency, ..Self::default() };
        let varies = |axis| plasma.maxwell.initial.iter().flatten().any(|profile| profile.varies_along(axis));
        let [rows, layers] = [1, 2].map(|axis| 0..if varies(axis) { plasma.grid().cells[axis] } else { 1 });
        for (column, y, z) in itertools::iproduct!(columns.filter(|_| varies(0)), rows, layers) {
            let [electric, magnetic] =
                plasma.initial_sizes(plasma.coordinates(DVec3::new(column as f64 + 0.5, y.into(), z.into())));
            peaks = peaks.max(Self { electric, magnetic, ..Self::default() });
        }
        peaks
    }

    /// The longest step that turns nothing by more than its `angle`. `masked` of the magnetic field is taken for light.
    fn longest_step(self, plasma: &Plasma, masked: f64, angle: fn(Angles) -> f64) -> f64 {
        let response = plasma.charge_over_mass();
        let laser = if response > 0.0 { plasma.laser_frequency() } else { 0.0 };
        let oscillation = match plasma.fast_drift_axis() {
            Some(_) => (self.plasma_frequency * plasma.drift_slowing(), DRIFTING_OSCILLATION),
            None => (self.plasma_frequency, OSCILLATION),
        };
        let cell = plasma.grid().finest_spacing();
        let rates = [
            oscillation,
            (self.speed / cell, CROSSING),
            (f64::from(plasma.is_frozen) * (response * self.electric / cell).sqrt(), FALLING),
            (response * (self.magnetic - masked), GYRATION),
            (laser.max(response * self.electric.max(self.magnetic)), WAVE),
        ];
        let steps = rates.into_iter().filter(|(rate, _)| *rate > 0.0).map(|(rate, angles)| angle(angles) / rate);
        steps.fold(f64::INFINITY, f64::min)
    }
}

/// From what is in the box at time 0, the light, and the applied fields up to the time `end`.
pub fn first_step(plasma: &Plasma, end: f64) -> f64 {
    let grid = plasma.grid();
    let light = plasma.laser_field();
    let [electric, magnetic] = plasma.initial_peaks.map(|peak| peak + light);
    let plasma_frequency = plasma.plasma_frequency_with(|density| density.peak());
    let speed = if plasma.is_frozen { starting_speed(plasma) } else { 0.0 };
    let by_rates =
        Peaks { plasma_frequency, electric, magnetic, speed }.longest_step(plasma, light, |angles| angles.chosen);
    let quiet = plasma.fast_drift_axis().map_or(f64::INFINITY, |axis| CHERENKOV_COURANT * plasma.spacing()[axis]);
    let applied = plasma.external.as_ref().map_or(f64::INFINITY, |own| own.longest_step(grid, end));
    let limits = [by_rates, quiet, applied, SCATTERING / coulomb_rate(plasma), COURANT * plasma.stability_limit()];
    // Nothing may be moving yet, in a field that is still to be solved for.
    limits.into_iter().fold(if plasma.is_frozen { end / SHORTEST_STRETCH / 8.0 } else { f64::INFINITY }, f64::min)
}

/// About the highest that any particle starts or enters with.
fn starting_speed(plasma: &Plasma) -> f64 {
    let loaded = plasma.species.iter().map(|own| {
        let kicks = own.kick.iter().map(|kick| kick.amplitude(plasma.grid())).fold(0.0, f64::hypot);
        own.momentum.length() + kicks + 2.0 * own.thermal.max_element()
    });
    loaded.chain(plasma.emitters.iter().map(|own| own.speed + 2.0 * own.thermal)).fold(0.0, f64::max).min(1.0)
}

pub fn steer(plasma: &Plasma, ledger: &Ledger, clock: Clock) -> Stretch {
    let mut peaks = Peaks::recall(ledger);
    let calm = ledger.get("calm").copied().unwrap_or(0.0);
    let fastest = peaks.fastest(plasma).max(plasma.laser_field() * plasma.charge_over_mass());
    let duration = (RADIANS_A_STRETCH * calm.exp2() / fastest.abs()).min(LONGEST_STRETCH * plasma.first_step);
    if plasma.window.is_some() {
        // The reading is a stretch old, and so knows nothing of the columns loaded since.
        let front = |time: f64| u64::from(plasma.grid().cells.x) + plasma.cells_moved(time);
        let longest = duration.max(SHORTEST_STRETCH * plasma.first_step);
        let read_at = ledger.get("time").copied().unwrap_or(0.0);
        peaks = peaks.max(Peaks::ahead(plasma, front(read_at)..front(clock.time() + longest) + 1));
    }
    // A mirror doubles a laser's field.
    let masked = 2.0 * plasma.laser_field();
    let chosen =
        plasma.first_step / divisor(plasma.first_step / peaks.longest_step(plasma, masked, |angles| angles.chosen));
    let tolerated = peaks.longest_step(plasma, masked, |angles| angles.tolerated);
    // The present step may stem from before a live change.
    let present = plasma.first_step / divisor(plasma.first_step / clock.time_step);
    let time_step = if present > tolerated { chosen } else { present.max(chosen) };
    let steps = (duration / time_step).clamp(SHORTEST_STRETCH, LONGEST_STRETCH) as u64;
    Stretch { time_step, steps: steps / 8 * 8 }
}

/// The least of 1, 2, 3, 4, 6, 8, 12 and so on that reaches `ratio`.
fn divisor(ratio: f64) -> f64 {
    let ratio = (ratio * (1.0 - 1e-6)).max(1.0);
    let power = ratio.log2().ceil().exp2();
    if power >= 4.0 && 0.75 * power >= ratio { 0.75 * power } else { power }
}
