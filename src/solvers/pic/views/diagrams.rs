//! The recorded history, over time and over frequency.

use std::f64::consts::PI;

use super::{Pictures, signed};
use crate::error::Result;
use crate::ops::Recording;
use crate::physics::particles::Coordinate::*;
use crate::scene::common::claim;
use crate::scene::{Settings, Word};
use crate::solvers::pic::schema::GridField::{self, *};
use crate::solvers::pic::schema::{self, curve};
use crate::solvers::pic::{curves, history};
use crate::solvers::{Axis, Panel, Scale, View};

impl Pictures<'_> {
    pub(super) fn of_history(&self, settings: &Settings, recording: &Recording) -> Result<[View; 2]> {
        use schema::history::{DURATION, FIELD, FREQUENCY, SECTION, WAVE_NUMBERS};
        let table = settings.table(&SECTION);
        let diagram = history::diagram(recording);
        let past = Axis::new("Time from now", [-table.number(&DURATION)?, 0.0]).measuring("time");
        let values = Scale { quantity: Some(table.word::<GridField>(&FIELD)?.word()), ..signed(&diagram.label) };

        let spectrum = history::spectrum(recording);
        let finest = -spectrum.lattice.origin.x;
        let fastest = PI / recording.interval;
        let natural = 3.0 * self.plasma.plasma_frequency().max(self.plasma.gyrofrequency());
        let highest = table.number(&FREQUENCY).unwrap_or(if natural > 0.0 { natural } else { fastest }).min(fastest);
        let k = table.interval(&WAVE_NUMBERS)?.unwrap_or([-0.5 * finest, 0.5 * finest]);
        if k[0] >= finest || k[1] <= -finest {
            return Err(table.error(&WAVE_NUMBERS, "are all finer than the grid"));
        }
        let is_longitudinal = matches!(table.word(&FIELD)?, Ex | Jx | Rho);
        let clear =
            if is_longitudinal { finest } else { history::unaliased_wavenumber(recording, self.plasma, highest) };
        let clear = clear.min(finest);
        let clear = if k[0] < clear && k[1] > -clear { clear } else { finest };
        let ranges = [k.map(|k| k.clamp(-clear, clear)), [0.0, highest]];
        let curves = settings.list(&curve::SECTION).iter().filter(|table| claim::withdrawn_by(table).is_none());
        let marks = curves.map(|table| curves::trace(table, &settings.scope, ranges)).collect::<Result<_>>()?;
        let power = Scale { quantity: Some("power"), ..Scale::fixed(&spectrum.label, [-50.0, 0.0]) };
        let waves = Panel::map(
            Axis::new("Wave number $k$", ranges[0]).measuring("wave_number"),
            Axis::new(r"Angular frequency $\omega$", ranges[1]).measuring("angular_frequency"),
            spectrum,
            power,
        );
        Ok([
            View::new("space_time", "Space-time diagram", [Panel::map(self.axis(X), past, diagram, values)]),
            View::new("spectrum", "ω–k spectrum", [Panel { marks, ..waves }]),
        ])
    }
}
