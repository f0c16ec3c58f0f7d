//! A `[[laser]]`: the light that enters through an open end of x.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec4, Vec4};

use super::schema::laser::*;
use crate::error::{Error, Result};
use crate::scene::{Boundary, Grid, Table};
use crate::text::significant;

/// A steady beam rises over this many periods.
const RISE: f64 = 4.0;
/// A beam whose paraxial formula misses its amplitude by more than this share does not have its shape either.
const MOST_MISS: f64 = 0.1;

#[derive(Clone)]
pub struct Laser {
    pub path: String,
    /// The peak a₀.
    pub amplitude: f64,
    pub waist: Option<f64>,
    /// How far past its focus the beam is at the wall.
    past: f64,
    /// +1 if it travels toward +x.
    direction: f64,
    wavelength: f64,
    /// The peak field on the wall, and its phase there.
    field: f64,
    phase: f64,
    /// The real Ey, and the complex Ez, of a unit wave.
    polarization: (f64, DVec2),
    duration: Option<f64>,
    delay: f64,
    /// As in [`super::layout::Mesh::beams`].
    pub beam: Vec4,
}

impl Laser {
    pub fn read(table: &Table, grid: &Grid) -> Result<Self> {
        let end = usize::from(table.text(&SIDE)? == "right");
        if grid.edges[0][end] != Boundary::Open {
            return Err(table.error(&SIDE, "that end of x must be \"open\" in grid.boundary, to let the light in"));
        }
        let (wavelength, direction) = (table.number(&WAVELENGTH)?, [1.0, -1.0][end]);
        let (k, focus, duration) = (TAU / wavelength, table.vector(&FOCUS)?, table.number(&DURATION).ok());
        // A Gaussian beam with one transverse axis, this far past its focus.
        let past = -0.5 * grid.size.x - direction * focus.x;
        let (mut spreading, mut phase, mut shape) = (1.0, 0.0, DVec2::ZERO);
        if let Ok(waist) = table.number(&WAIST) {
            if grid.axes == 1 {
                return Err(table.error(&WAIST, "needs a grid with two axes"));
            }
            let rayleigh = 0.5 * k * waist * waist;
            (spreading, phase) = ((past / rayleigh).hypot(1.0), -0.5 * (past / rayleigh).atan());
            shape = DVec2::new((waist * spreading).powi(-2), 0.5 * k * past / (past * past + rayleigh * rayleigh));
        }
        let mut laser = Self {
            path: table.path.clone(),
            amplitude: table.number(&AMPLITUDE)?,
            waist: table.number(&WAIST).ok(),
            past,
            direction,
            wavelength,
            field: table.number(&AMPLITUDE)? * k / spreading.sqrt(),
            phase,
            polarization: match table.text(&POLARIZATION)? {
                "y" => (1.0, DVec2::ZERO),
                "z" => (0.0, DVec2::X),
                _ => (1.0, DVec2::Y),
            },
            duration,
            delay: table.number(&DELAY).unwrap_or(4.0 * duration.unwrap_or(0.0)),
            beam: DVec4::new(shape.x, shape.y, end as f64 * f64::from(grid.cells.x), focus.y).as_vec4(),
        };
        if let Some(reached) =
            laser.waist.map(|waist| laser.shares_at_focus(waist)).filter(|shares| is_near_one(*shares))
        {
            laser.polarization.0 /= reached.x;
            laser.polarization.1 /= reached.y;
        }
        Ok(laser)
    }

    pub fn frequency(&self) -> f64 {
        TAU / self.wavelength
    }

    /// A pulse of under a period holds waves much shorter than its carrier.
    pub fn shortest_wavelength(&self) -> f64 {
        self.duration.map_or(self.wavelength, |duration| self.wavelength.min(2.0 * duration))
    }

    /// Refuses a beam that would not come to its focus with its amplitude.
    pub fn check_focus(&self, grid: &Grid) -> Result<()> {
        let Some(waist) = self.waist else { return Ok(()) };
        let refuse = |cause: String| Err(Error::at(format!("{}.{}", self.path, WAIST.key), cause));
        let reached = self.shares_at_focus(waist);
        if !is_near_one(reached) {
            let [tightness, share] =
                [waist / self.wavelength, 100.0 * reached.min_element()].map(|number| significant(number, 2));
            return refuse(format!(
                "is {tightness} wavelengths, too tight for the paraxial beam that a laser sends in, which would reach \
                 {share}% of its amplitude; widen it, or bring the focus nearer to the edge"
            ));
        }
        // A beam that converges loses the flanks that miss the edge; those beyond 1.4 radii make up 5% of its field.
        let radius = f64::from(self.beam.x).sqrt().recip();
        let room = 0.5 * grid.size.y - if grid.is_periodic(1) { 0.0 } else { f64::from(self.beam.w).abs() };
        if self.past < 0.0 && radius > 1.25 * waist && room < 1.4 * radius {
            return refuse(format!(
                "makes the beam {} in radius where it enters, so the box would cut off what it needs to reach its \
                 amplitude; make the box wider, or bring the focus nearer to the edge",
                significant(radius, 3)
            ));
        }
        Ok(())
    }

    /// Ey and Ez at the focus over what the paraxial formula promises, from the beam's angular spectrum.
    /// One that the beam does not have counts as the other.
    fn shares_at_focus(&self, waist: f64) -> DVec2 {
        const WAVES: u32 = 400;
        let k = self.frequency();
        let (mut ey, mut ez, mut promised) = (DVec2::ZERO, DVec2::ZERO, 0.0);
        for across in (0..WAVES).map(|n| (f64::from(n) + 0.5) / f64::from(WAVES) * 8.0 / waist) {
            let strength = (-0.25 * (across * waist).powi(2)).exp();
            promised += strength;
            if across < k {
                let along = (k * k - across * across).sqrt();
                // The edge lets in 2/(1 + cos θ) of a slanting wave, which then strays from its paraxial phase.
                let lag = (along - k + 0.5 * across * across / k) * self.past;
                let wave = strength * 2.0 * k / (k + along) * DVec2::from_angle(lag);
                ey += wave * along / k;
                ez += wave;
            }
        }
        let ey = if self.polarization.0 == 0.0 { ez } else { ey };
        let ez = if self.polarization.1 == DVec2::ZERO { ey } else { ez };
        DVec2::new(ey.length(), ez.length()) / promised
    }

    /// What the edge must be fed for a wave of unit amplitude to enter a Yee grid of this spacing and step.
    pub fn feed(&self, spacing: f64, time_step: f64) -> f64 {
        let turn = 0.5 * self.frequency() * time_step;
        let sine = turn.sin() * spacing / time_step;
        0.5 * (turn.cos() + (1.0 - sine * sine).max(0.0).sqrt())
    }

    /// The complex Ey and Ez on the beam's axis, at a wall that has moved on by `travelled`.
    pub fn wave(&self, time: f64, travelled: f64) -> Vec4 {
        let since = time - self.direction * travelled - self.delay;
        let periods = since / self.wavelength;
        let envelope = match self.duration {
            Some(duration) => (-(since / duration).powi(2)).exp(),
            None => (0.5 * PI * (periods / RISE).clamp(0.0, 1.0)).sin().powi(2),
        };
        // A sine, so that a short pulse leaves no net kick behind.
        let wave = self.field * envelope * DVec2::from_angle(self.phase + 0.5 * PI - TAU * periods.fract());
        Vec4::from(((wave * self.polarization.0).as_vec2(), wave.rotate(self.polarization.1).as_vec2()))
    }

    /// The component that shows it best.
    pub fn component(&self) -> &'static str {
        if self.polarization.0 == 0.0 { "ez" } else { "ey" }
    }
}

fn is_near_one(shares: DVec2) -> bool {
    (shares - 1.0).abs().max_element() <= MOST_MISS
}
