//! A source's signal in time.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};
use num_complex::Complex64;

use super::keys::source::*;
use crate::error::Result;
use crate::formula::{Formula, Interval, real};
use crate::scene::{Grid, Table};

/// A waveform with no frequency of its own, such as a step, is launched as if it had this many cells a wavelength.
const PLAIN_WAVELENGTH: f64 = 100.0;

#[derive(Clone)]
pub struct Signal {
    /// For a waveform, the scene's or else its own root-mean-square frequency.
    pub frequency: f64,
    /// In cycles.
    phase: f64,
    envelope: Envelope,
}

#[derive(Clone)]
enum Envelope {
    Steady { ramp: f64 },
    Pulse { duration: f64, repeat: Option<f64> },
    Waveform(Formula),
}

impl Signal {
    pub fn read(table: &Table, grid: &Grid) -> Result<Self> {
        if table.has(&WAVELENGTH) && table.is_written(&FREQUENCY) {
            return Err(table.error(&WAVELENGTH, "cannot go with \"frequency\"; give one or the other"));
        }
        let mut frequency = table.number(&WAVELENGTH).map(f64::recip).or_else(|_| table.number(&FREQUENCY))?;
        let repeat = table.number(&REPEAT).ok();
        let envelope = match (table.formula(&WAVEFORM).ok(), table.number(&DURATION).ok()) {
            (Some(_), Some(_)) => return Err(table.error(&DURATION, "cannot go with \"waveform\"")),
            (_, Some(duration)) if repeat.is_none_or(|repeat| repeat >= 8.0 * duration) => {
                Envelope::Pulse { duration, repeat }
            }
            _ if repeat.is_some() => {
                return Err(table.error(&REPEAT, "needs a \"duration\", and must be at least 8 times that"));
            }
            (Some(formula), _) => Envelope::Waveform(formula.clone()),
            _ => Envelope::Steady { ramp: table.number(&RAMP)? / frequency },
        };
        if let (Envelope::Waveform(formula), false) =
            (&envelope, table.is_written(&FREQUENCY) || table.has(&WAVELENGTH))
        {
            let own =
                [10.0, 1e4].into_iter().find_map(|crossings| rms_frequency(formula, crossings * grid.size.length()));
            frequency = own.unwrap_or(1.0 / (PLAIN_WAVELENGTH * grid.finest_spacing()));
        }
        Ok(Self { frequency, phase: table.number(&PHASE)? / 360.0, envelope })
    }

    /// A Gaussian pulse, or else a steady wave that rises over `ramp` periods. It leaves no net kick behind.
    pub fn sine(frequency: f64, duration: Option<f64>, ramp: f64) -> Self {
        let pulse = duration.map(|duration| Envelope::Pulse { duration, repeat: None });
        Self { frequency, phase: 0.0, envelope: pulse.unwrap_or(Envelope::Steady { ramp: ramp / frequency }) }
    }

    /// The same envelope round another carrier, which is ahead by `phase` cycles.
    pub fn at_frequency(&self, frequency: f64, phase: f64) -> Self {
        let envelope = match self.envelope {
            Envelope::Steady { ramp } => Envelope::Steady { ramp: ramp * self.frequency / frequency },
            ref other => other.clone(),
        };
        Self { frequency, phase: self.phase + phase, envelope }
    }

    pub fn is_steady(&self) -> bool {
        matches!(self.envelope, Envelope::Steady { .. })
    }

    pub fn is_pulse(&self) -> bool {
        matches!(self.envelope, Envelope::Pulse { .. })
    }

    /// The time after which a pulse is sent again.
    pub fn repeat(&self) -> Option<f64> {
        if let Envelope::Pulse { repeat, .. } = self.envelope { repeat } else { None }
    }

    /// The frequencies between which its amplitude is over exp(−widths²) of its peak. A waveform's are not known.
    pub fn band(&self, widths: f64) -> Option<[f64; 2]> {
        let reach = match self.envelope {
            Envelope::Steady { .. } => 0.0,
            Envelope::Pulse { duration, .. } => widths / (PI * duration),
            Envelope::Waveform(_) => return None,
        };
        Some([(self.frequency - reach).max(0.0), self.frequency + reach])
    }

    /// When a pulse is strongest; 0 for any other signal.
    pub fn peak_time(&self) -> f64 {
        -self.own_time(0.0)
    }

    /// The frequency up to which it has much strength, before `end`.
    pub fn highest_frequency(&self, end: Option<f64>) -> f64 {
        match (&self.envelope, end) {
            (Envelope::Pulse { duration, .. }, _) => self.frequency.hypot(1.0 / (PI * duration)),
            (Envelope::Waveform(formula), Some(end)) => rms_frequency(formula, end).unwrap_or(0.0),
            _ => self.frequency,
        }
    }

    /// The frequency below which it has next to none.
    pub fn lowest_frequency(&self) -> f64 {
        match self.envelope {
            Envelope::Pulse { duration, .. } => (self.frequency - 2.0 / (PI * duration)).max(0.0),
            Envelope::Steady { ramp } if ramp * self.frequency >= 1.0 => self.frequency,
            _ => 0.0,
        }
    }

    /// Time as the sine counts it: from the start, or from the peak of the current pulse.
    fn own_time(&self, time: f64) -> f64 {
        match self.envelope {
            Envelope::Pulse { duration, repeat } => {
                repeat.map_or(time, |repeat| time.rem_euclid(repeat)) - 4.0 * duration
            }
            _ => time,
        }
    }

    /// The `offset` in cycles under which `next` carries on from this signal's phase.
    pub fn offset_for(&self, next: &Signal, offset: f64, time: f64) -> f64 {
        (offset + (self.frequency - next.frequency) * self.own_time(time)).fract()
    }

    /// The offset under which a steady signal that starts at `time` keeps step with one that started at 0.
    pub fn in_step_from(&self, time: f64) -> f64 {
        if self.is_steady() { (self.frequency * time).fract() } else { 0.0 }
    }

    /// A waveform with a jump within `time_step` gives its mean there, so that the briefest kick keeps its strength.
    fn value(&self, offset: f64, time: f64, time_step: f64) -> f64 {
        let Envelope::Waveform(formula) = &self.envelope else { return self.phasor(offset, time).re };
        let span = Interval::new(time - 0.5 * time_step, time + 0.5 * time_step).max(Interval::ZERO);
        mean(formula, if time > time_step { span } else { Interval::point(time.max(0.0)) }, 12)
    }

    /// The envelope times i exp(−iφ), whose real part is the sine.
    pub fn phasor(&self, offset: f64, time: f64) -> Complex64 {
        let own = self.own_time(time);
        let envelope = match self.envelope {
            Envelope::Pulse { duration, .. } => (-(own / duration).powi(2)).exp(),
            Envelope::Steady { ramp } if time < ramp => {
                (0.5 * PI * time.max(0.0) / ramp.max(f64::MIN_POSITIVE)).sin().powi(2)
            }
            _ => 1.0,
        };
        let (sine, cosine) = (TAU * (self.frequency * own + offset + self.phase).fract()).sin_cos();
        envelope * Complex64::new(sine, cosine)
    }

    /// The signal, and its rate of change over its angular frequency. Any mix of the two is the signal with its phase
    /// shifted. It is not a number if a waveform is not finite and real.
    pub fn quadratures(&self, offset: f64, time: f64, time_step: f64) -> DVec2 {
        let nudge = (0.5 * time_step).min(0.1 / self.frequency);
        let [before, now, after] = [-nudge, 0.0, nudge].map(|shift| self.value(offset, time + shift, time_step));
        DVec2::new(now, (after - before) / (2.0 * (TAU * self.frequency * nudge).sin()))
    }
}

fn variation(formula: &Formula, span: Interval) -> f64 {
    formula.bounds([Interval::ZERO, Interval::ZERO, Interval::ZERO, span]).variation
}

fn halves(span: Interval) -> [Interval; 2] {
    [span.low, span.high].map(|end| Interval::new(end, span.low.midpoint(span.high)))
}

fn mean(formula: &Formula, span: Interval, depth: u32) -> f64 {
    match depth > 0 && variation(formula, span).is_infinite() {
        true => halves(span).iter().map(|half| 0.5 * mean(formula, *half, depth - 1)).sum(),
        false => real(formula.at(DVec3::ZERO, span.low.midpoint(span.high))).unwrap_or(f64::NAN),
    }
}

/// √(∫f′² / ∫f²) / 2π up to `end`, unless that is zero. Stretches are halved until the formula is smooth in each.
fn rms_frequency(formula: &Formula, end: f64) -> Option<f64> {
    const MOST_STRETCHES: usize = 256;
    let mut rough = vec![Interval::new(0.0, end)];
    let mut smooth = Vec::new();
    for level in 0..30 {
        smooth.extend(rough.extract_if(.., |span| level > 3 && variation(formula, *span) <= 0.5));
        if rough.len() < MOST_STRETCHES {
            rough = rough.into_iter().flat_map(halves).collect();
        }
    }
    let mut sums = DVec2::ZERO;
    for (number, span) in smooth.into_iter().chain(rough).enumerate() {
        // Golden sections never fall in step with a period.
        let time = span.low + span.width() * (0.5 + number as f64 * 0.618_033_988_749_895).fract();
        let nudge = 1e-9 * end;
        let [now, next] = [time, time + nudge].map(|time| formula.at(DVec3::ZERO, time).re);
        let squares = DVec2::new(now, (next - now) / nudge).powf(2.0);
        if squares.is_finite() && variation(formula, Interval::new(time, time + nudge)).is_finite() {
            sums += span.width() * squares;
        }
    }
    Some((sums.y / sums.x).sqrt() / TAU).filter(|frequency| frequency.is_normal())
}
