//! The frequencies that a monitor reports, and those that it sums in order to.

use std::f64::consts::TAU;

use glam::UVec2;
use itertools::Itertools;

use super::keys::{COUNT, FREQUENCIES};
use crate::error::Result;
use crate::physics::maxwell::{Model, Signal};
use crate::physics::wavenumber::wavenumber;
use crate::scene::Table;
use crate::text::significant;

/// A lone frequency takes in the steady lines within this share of it, as incoherent sources are detuned.
const LINE_REACH: f64 = 0.025;
/// Those that a nonlinear medium is expected to make.
const HARMONICS: u32 = 3;
/// In cells: the shortest wave that is looked for where nothing says which to expect.
const FINEST_WAVE: f64 = 8.0;
/// These divide, or are multiples of, the steps that a dispatch takes.
const INTERVALS: [u64; 9] = [48, 24, 16, 12, 8, 4, 3, 2, 1];

pub struct Frequencies {
    pub reported: Vec<f64>,
    pub summed: Vec<f64>,
    /// For each that is reported, the first of those summed whose powers make it up, and the first past them.
    pub bins: Vec<UVec2>,
    /// The steps between samples.
    pub interval: u64,
}

/// Steady light has a line spectrum and a mean power; any other has a continuous one, and a total energy.
pub fn is_steady(model: &Model) -> bool {
    let is_lit = model.signals().next().is_some() || !model.has_particles;
    is_lit && model.signals().all(Signal::is_steady) && model.initial_formulas().next().is_none()
}

/// The time after which the pulses come again, if they do. Each is then summed by itself.
pub fn repeat(model: &Model) -> Option<f64> {
    model.sources.iter().find_map(|source| source.signal.repeat())
}

impl Frequencies {
    pub fn read(table: &Table, model: &Model, is_single: bool) -> Result<Self> {
        let is_steady = is_steady(model);
        let lines = if is_steady { lines(model) } else { Vec::new() };
        let given = table.numbers(&FREQUENCIES).ok().map(|ends| [ends[0], ends[1]]);
        let missing =
            || table.error(&FREQUENCIES, "missing; a waveform or a starting field does not say which it holds");
        let ends = match given {
            Some([low, high]) if low > high || high == 0.0 => {
                return Err(table.error(&FREQUENCIES, "the second must be above 0, and no smaller than the first"));
            }
            Some(ends) => ends,
            None if is_steady => [lines.first(), lines.last()].map(|line| line.copied().unwrap_or(0.0)),
            None if model.has_particles && model.signals().next().is_none() => {
                let high = (FINEST_WAVE * model.grid.finest_spacing()).recip().min(0.25 / model.time_step);
                [0.01 * high, high]
            }
            None => band(model, if is_single { 0.0 } else { 2.0 }).ok_or_else(missing)?,
        };
        let most = 0.45 / model.time_step;
        if ends[1] > most && given.is_some() {
            let cause =
                format!("reach past {}, the highest that these cells and steps can carry", significant(most, 3));
            return Err(table.error(&FREQUENCIES, cause));
        }
        let count = if is_single || ends[0] == ends[1] { 1 } else { table.number(&COUNT)? as usize };
        let middle = ends[0].midpoint(ends[1]);
        let gap = (ends[1] - ends[0]) / (count.max(2) - 1) as f64;
        let (reported, reach) = match count {
            _ if is_steady && given.is_none() && !is_single => (lines.clone(), 1e-9 * middle),
            1 => (vec![middle], (0.5 * gap).max(LINE_REACH * middle)),
            _ => ((0..count).map(|number| ends[0] + gap * number as f64).collect(), 0.5 * gap),
        };
        let mut summed = Vec::new();
        let mut bins = Vec::new();
        let mut rest = lines.iter().copied().skip_while(|line| *line < ends[0] - reach).peekable();
        for &frequency in &reported {
            let first = summed.len();
            summed.extend(rest.peeking_take_while(|line| *line <= frequency + reach));
            // A plasma or a nonlinear medium may mix the lines into any other.
            let mixes = model.has_particles || model.features.nonlinear && lines.len() > HARMONICS as usize;
            if summed.len() == first && (!is_steady || mixes) {
                summed.push(frequency);
            }
            bins.push(UVec2::new(first as u32, summed.len() as u32));
        }
        let longest = 1.0 / (1.15 * model.time_step * (ends[1] + highest_present(model)));
        let handy = INTERVALS.into_iter().find(|steps| *steps as f64 <= longest).unwrap_or(1);
        // A beat must hold a whole number of samples, as nearly as can be.
        let misfit = |steps: &u64, beat: f64| (beat - (beat / *steps as f64).round() * *steps as f64).abs();
        let fitting = model.beat.filter(|_| is_steady).and_then(|beat| {
            let beat = beat / model.time_step;
            (handy.div_ceil(3)..=handy).rev().min_by(|a, b| misfit(a, beat).total_cmp(&misfit(b, beat)))
        });
        let interval = fitting.unwrap_or(handy);
        Ok(Self { reported, summed, bins, interval })
    }
}

/// The steady sources' frequencies, with any harmonics, in order.
fn lines(model: &Model) -> Vec<f64> {
    let harmonics = if model.features.nonlinear { 1..=HARMONICS } else { 1..=1 };
    let all = model.signals().map(|signal| signal.frequency).collect_vec().into_iter().cartesian_product(harmonics);
    let sorted = all.map(|(frequency, harmonic)| frequency * f64::from(harmonic)).sorted_by(f64::total_cmp);
    sorted.dedup_by(|a, b| b - a < 1e-8 * a).collect()
}

/// What the sources send, to so many `widths` of each pulse's spectrum.
fn band(model: &Model, widths: f64) -> Option<[f64; 2]> {
    let bands = model.signals().map(|signal| signal.band(widths)).collect::<Option<Vec<_>>>()?;
    let [low, high] = bands.into_iter().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
    Some([low.max(0.05 * high), high])
}

/// The frequency above which the fields hold too little for it to matter where sampling folds it.
fn highest_present(model: &Model) -> f64 {
    if model.has_particles {
        return f64::INFINITY;
    }
    let of_sources = model.sources.iter().map(|source| {
        source.signal.band(3.5).map_or(f64::INFINITY, |[_, high]| high.max(2.0 * source.signal.frequency))
    });
    let starting = model.initial_formulas().map(|(_, field)| 3.0 * wavenumber(field, &model.grid).length() / TAU);
    of_sources.chain(starting).fold(0.0, f64::max) * if model.features.nonlinear { 3.0 } else { 1.0 }
}
