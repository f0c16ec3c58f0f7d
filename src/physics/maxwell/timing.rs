//! Where each source is in its signal, which live changes must not disturb.

use glam::{Vec2, Vec4};

use super::enclosure::Enclosure;
use super::laser::Laser;
use super::model::Model;
use super::source::Source;
use crate::error::{Error, Result};
use crate::text::significant;

#[derive(Clone)]
pub struct Timing {
    /// For each source, the cycles by which changes of frequency have shifted its phase.
    pub phases: Vec<f64>,
    /// For each source, when it was added. Its ramp or its pulse counts from then.
    pub starts: Vec<f64>,
}

impl Timing {
    pub fn from_start(count: usize) -> Self {
        Self { phases: vec![0.0; count], starts: vec![0.0; count] }
    }

    /// For the lasers that take the place of the `old` ones at `time`.
    pub fn carried_over_lasers(&self, old: &[Laser], lasers: &[Laser], time: f64) -> Self {
        let carried = lasers.iter().enumerate().map(|(number, new)| {
            let is_named = |other: &Laser| other.path == new.path;
            let before = if old.len() == lasers.len() { Some(number) } else { old.iter().position(is_named) };
            let Some(before) = before else { return (0.0, time) };
            (old[before].offset_for(new, self.phases[before], time - self.starts[before]), self.starts[before])
        });
        let (phases, starts) = carried.unzip();
        Self { phases, starts }
    }

    /// For each source, its two quadratures at the start of a step and in its `middle`.
    /// Then, for each enclosure, those that drive the start of its line. Last comes that of the steady currents.
    pub fn signals(&self, model: &Model, start: f64, middle: f64) -> Result<Vec<Vec4>> {
        let of_source = |number: usize, lead: f64, is_analytic: bool| {
            let source = &model.sources[number];
            let added = self.starts[number];
            let at = |time: f64| {
                let time = time + lead - added;
                if is_analytic && source.signal.is_pulse() {
                    let phasor = source.signal.phasor(self.phases[number], time);
                    return Vec2::new(phasor.re as f32, phasor.im as f32);
                }
                source.signal.quadratures(self.phases[number], time, model.time_step).as_vec2()
            };
            Some(Vec4::from((at(start), at(middle)))).filter(|signal| signal.is_finite()).ok_or_else(|| {
                let time = significant(middle - added, 4);
                Error::failure(format!("{}.waveform is not a finite real number near t = {time}", source.path))
            })
        };
        // Layers shift a pulse's phase alike at all its frequencies, which takes the analytic signal, not the derivative.
        let of_line = |Enclosure { sources, lead, strata, .. }: &Enclosure| {
            let of_wave = |number: usize| {
                Ok(model.sources[number].amplitude as f32 * of_source(number, *lead, strata.is_some())?)
            };
            sources.clone().map(of_wave).sum()
        };
        (0..model.sources.len())
            .map(|number| of_source(number, 0.0, false))
            .chain(model.enclosures.iter().map(of_line))
            .chain(model.has_steady_drive().then_some(Ok(Vec4::new(1.0, 0.0, 1.0, 0.0))))
            .collect()
    }

    /// For the sources that take the place of the `old` ones at `time`.
    pub fn carried_over(&self, old: &[Source], sources: &[Source], time: f64) -> Self {
        let carried = sources.iter().enumerate().map(|(number, new)| {
            // When sources come or go, the others are known by their places.
            let is_same = |other: &Source| other.center == new.center && other.signal.frequency == new.signal.frequency;
            let before = if old.len() == sources.len() { Some(number) } else { old.iter().position(is_same) };
            let Some(before) = before.filter(|_| number < old.len()) else {
                return (new.signal.in_step_from(time), time);
            };
            let start = self.starts[before];
            (old[before].signal.offset_for(&new.signal, self.phases[before], time - start), start)
        });
        let (phases, starts) = carried.unzip();
        Self { phases, starts }
    }
}
