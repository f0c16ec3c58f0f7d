//! A `[[source]]`: its geometry, and its signal in time.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::component::{Component, Mode};
use super::schema::source::*;
use crate::error::Result;
use crate::formula::Formula;
use crate::scene::{Grid, Table};
use crate::text::significant;

pub enum Kind {
    /// A current along a segment, which for a point has no extent.
    Current {
        extent: DVec3,
        magnetic: bool,
    },
    Wave(Wave),
}

pub struct Wave {
    pub direction: DVec3,
    pub ellipticity: f64,
    /// A Gaussian beam's waist, and the distance to it.
    pub beam: Option<(f64, f64)>,
}

pub struct Source {
    pub path: String,
    pub kind: Kind,
    pub center: DVec3,
    /// The unit direction of the current, or of the wave's E.
    pub polarization: DVec3,
    pub amplitude: f64,
    pub profile: Formula,
    pub signal: Signal,
}

impl Source {
    pub fn read(table: &Table, grid: &Grid, mode: Mode) -> Result<Self> {
        let center = table.vector(&CENTER)?;
        if !grid.contains(center) {
            return Err(table.error(&CENTER, "lies outside the box, which is centred on the origin"));
        }
        let named =
            table.text(&COMPONENT).ok().and_then(|name| Component::all().find(|component| component.name() == name));
        if let Some(absent) = named.filter(|component| !mode.has(*component)) {
            return Err(table.error(&COMPONENT, mode.lacks(absent)));
        }
        let (magnetic, along) = match (named, table.vector(&POLARIZATION).ok()) {
            (Some(_), Some(_)) => return Err(table.error(&POLARIZATION, "cannot go with \"component\"")),
            (_, Some(vector)) => (false, vector.normalize_or_zero()),
            _ => (named.unwrap_or(mode.main()).magnetic, DVec3::AXES[named.unwrap_or(mode.main()).axis]),
        };
        if let Some(absent) =
            (0..3).filter(|&axis| along[axis] != 0.0).map(|axis| Component { magnetic, axis }).find(|c| !mode.has(*c))
        {
            return Err(table.error(&POLARIZATION, mode.lacks(absent)));
        }
        let (kind, polarization) = match table.text(&KIND)? {
            "point" => (Kind::Current { extent: DVec3::ZERO, magnetic }, along),
            "line" => {
                let extent = table.vector(&SIZE).unwrap_or(DVec3::Y * grid.size);
                if extent == DVec3::ZERO || extent.length() > 4.0 * grid.size.length() {
                    return Err(table.error(&SIZE, "must not be zero, nor far longer than the box"));
                }
                (Kind::Current { extent, magnetic }, along)
            }
            _ => {
                let wave = Wave::read(table, grid)?;
                let electric = if magnetic { along.cross(wave.direction) } else { along.reject_from(wave.direction) };
                let is_unchosen = named.is_none() && !table.has(&POLARIZATION);
                let electric =
                    electric.try_normalize().filter(|_| electric.length() > 1e-9).or(is_unchosen.then_some(DVec3::X));
                (Kind::Wave(wave), electric.unwrap_or_default())
            }
        };
        if polarization == DVec3::ZERO {
            let param = if named.is_some() { &COMPONENT } else { &POLARIZATION };
            return Err(table.error(param, "must not be zero, nor lie along the wave's direction"));
        }
        let (amplitude, profile) = (table.number(&AMPLITUDE)?, table.formula(&PROFILE)?.clone());
        Ok(Self {
            path: table.path.clone(),
            kind,
            center,
            polarization,
            amplitude,
            profile,
            signal: Signal::read(table, grid)?,
        })
    }
}

impl Wave {
    fn read(table: &Table, grid: &Grid) -> Result<Self> {
        let direction =
            table.vector(&DIRECTION)?.try_normalize().ok_or_else(|| table.error(&DIRECTION, "must not be zero"))?;
        let ellipticity = table.number(&ELLIPTICITY)?;
        if ellipticity != 0.0 && grid.axes == 2 {
            return Err(table.error(&ELLIPTICITY, "needs a 3D grid, since 2D carries one polarisation"));
        }
        Ok(Self { direction, ellipticity, beam: table.number(&WAIST).ok().zip(table.number(&FOCUS).ok()) })
    }

    /// The normal of the launching sheet. It has no part along a periodic axis if that can be helped, so that the sheet joins up.
    pub fn sheet_normal(&self, grid: &Grid) -> DVec3 {
        let open =
            DVec3::from_array([0, 1, 2].map(|axis| if grid.is_periodic(axis) { 0.0 } else { self.direction[axis] }));
        let steepest = DVec3::AXES[self.direction.abs().max_position()];
        (if open.length() > 1e-9 { open } else { steepest * self.direction }).normalize()
    }
}

pub struct Signal {
    pub frequency: f64,
    /// In cycles.
    phase: f64,
    envelope: Envelope,
}

enum Envelope {
    Steady { ramp: f64 },
    Pulse { duration: f64, repeat: Option<f64> },
    Waveform(Formula),
}

impl Signal {
    fn read(table: &Table, grid: &Grid) -> Result<Self> {
        let (frequency, repeat) = (table.number(&FREQUENCY)?, table.number(&REPEAT).ok());
        let highest = 0.5 / grid.finest_spacing();
        if frequency > highest {
            let cause =
                format!("must be below {} on this grid, which is two cells a wavelength", significant(highest, 4));
            return Err(table.error(&FREQUENCY, cause));
        }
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
        Ok(Self { frequency, phase: table.number(&PHASE)? / 360.0, envelope })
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
    pub fn hand_over(&self, next: &Signal, offset: f64, time: f64) -> f64 {
        (offset + (self.frequency - next.frequency) * self.own_time(time)).fract()
    }

    /// The offset under which a steady signal that starts at `time` keeps step with one that started at 0.
    pub fn in_step_from(&self, time: f64) -> f64 {
        if matches!(self.envelope, Envelope::Steady { .. }) { (self.frequency * time).fract() } else { 0.0 }
    }

    fn value(&self, offset: f64, time: f64) -> f64 {
        let own = self.own_time(time);
        let envelope = match &self.envelope {
            Envelope::Waveform(formula) => return formula.at(DVec3::ZERO, time).re,
            Envelope::Pulse { duration, .. } => (-(own / duration).powi(2)).exp(),
            Envelope::Steady { ramp } if time < *ramp => {
                (0.5 * PI * time.max(0.0) / ramp.max(f64::MIN_POSITIVE)).sin().powi(2)
            }
            Envelope::Steady { .. } => 1.0,
        };
        envelope * (TAU * (self.frequency * own + offset + self.phase).fract()).sin()
    }

    /// The signal, and its rate of change over its angular frequency. Any mix of the two is the signal with its phase shifted.
    pub fn quadratures(&self, offset: f64, time: f64) -> DVec2 {
        const NUDGE: f64 = 1e-3;
        let [before, now, after] =
            [-NUDGE, 0.0, NUDGE].map(|cycles| self.value(offset, time + cycles / self.frequency));
        DVec2::new(now, (after - before) / (2.0 * (TAU * NUDGE).sin()))
    }
}
