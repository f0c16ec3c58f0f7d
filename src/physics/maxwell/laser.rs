//! A `[[laser]]`: the light that enters through an open end of x.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, DVec4, Vec3Swizzles, Vec4};
use num_complex::Complex64;

use super::beam::GaussianBeam;
use super::keys::laser::*;
use super::signal::Signal;
use super::yee::Component;
use crate::error::{Error, Result};
use crate::scene::{Boundary, Grid, Table};
use crate::text::significant;

/// A steady beam rises over this many periods.
const RAMP: f64 = 4.0;
/// A beam whose paraxial formula misses its amplitude by more than this share does not have its shape either.
const MOST_MISS: f64 = 0.1;

#[derive(Clone)]
pub struct Laser {
    pub path: String,
    /// The peak a₀.
    pub amplitude: f64,
    /// A pulse of under a period holds waves much shorter than its carrier.
    pub shortest_wavelength: f64,
    pub beam: Option<GaussianBeam>,
    side: Side,
    polarization: Polarization,
    /// The y and z of its axis.
    pub axis: DVec2,
    /// The grid's axes across it.
    across: usize,
    /// The peak Ey and Ez where its axis meets the wall.
    field: [Complex64; 2],
    pub signal: Signal,
    /// When the signal starts.
    start: f64,
}

impl Laser {
    pub fn read(table: &Table, grid: &Grid) -> Result<Self> {
        let side: Side = table.word(&SIDE)?;
        if grid.edges[0][side as usize] != Boundary::Open {
            return Err(table.error(&SIDE, "that end of x must be \"open\" in grid.boundary, to let the light in"));
        }
        if table.has(&WAIST) && grid.axes == 1 {
            return Err(table.error(&WAIST, "needs a grid with two or three axes"));
        }
        let wavelength = table.number(&WAVELENGTH)?;
        let duration = table.number(&DURATION).ok();
        let signal = Signal::sine(wavelength.recip(), duration, RAMP);
        let focus = table.vector(&FOCUS)?;
        let distance = 0.5 * grid.size.x + direction(side) * focus.x;
        let mut laser = Self {
            path: table.path.clone(),
            amplitude: table.number(&AMPLITUDE)?,
            shortest_wavelength: duration.map_or(wavelength, |duration| wavelength.min(2.0 * duration)),
            beam: table.number(&WAIST).ok().map(|waist| GaussianBeam { waist, focus: distance }),
            side,
            polarization: table.word(&POLARIZATION)?,
            axis: focus.yz(),
            across: grid.axes - 1,
            field: [Complex64::ZERO; 2],
            start: table.number(&DELAY).map_or(0.0, |delay| delay - signal.peak_time()),
            signal,
        };
        let on_axis = laser.amplitude * laser.frequency() * laser.envelope()[0];
        let reached = Some(laser.shares_at_focus()).filter(|shares| is_near_one(*shares)).unwrap_or(DVec2::ONE);
        laser.field = match laser.polarization {
            Polarization::Y => [on_axis / reached.x, Complex64::ZERO],
            Polarization::Z => [Complex64::ZERO, on_axis / reached.y],
            Polarization::Circular => [on_axis / reached.x, Complex64::I * on_axis / reached.y],
        };
        Ok(laser)
    }

    /// Where its axis meets the wall, and the way that it goes from there.
    pub fn entrance(&self, grid: &Grid) -> [DVec3; 2] {
        let heading = direction(self.side) * DVec3::X;
        [DVec3::from((-0.5 * grid.size.x * heading.x, self.axis.x, self.axis.y)), heading]
    }

    /// Angular, and so also its wavenumber.
    pub fn frequency(&self) -> f64 {
        TAU * self.signal.frequency
    }

    /// On the wall, as [`GaussianBeam::envelope`] gives it.
    fn envelope(&self) -> [Complex64; 2] {
        self.beam.map_or([Complex64::ONE, Complex64::ZERO], |beam| beam.envelope(self.frequency(), 0.0, self.across))
    }

    /// 1 / radius², the phase's curvature, the x of its nodes, and the y of its axis.
    pub fn shape(&self, grid: &Grid) -> Vec4 {
        let [_, exponent] = self.envelope();
        DVec4::new(-exponent.re, exponent.im, f64::from(self.side as u32 * grid.cells.x), self.axis.x).as_vec4()
    }

    /// Refuses a beam that would not come to its focus with its amplitude.
    pub fn check_focus(&self, grid: &Grid) -> Result<()> {
        let Some(beam) = self.beam else { return Ok(()) };
        let refuse = |cause: String| Err(Error::at(format!("{}.{}", self.path, WAIST.key), cause));
        let reached = self.shares_at_focus();
        if !is_near_one(reached) {
            let tightness = significant(beam.waist * self.signal.frequency, 2);
            let share = significant(100.0 * reached.min_element(), 2);
            return refuse(format!(
                "is {tightness} wavelengths, too tight for the paraxial beam that a laser sends in, which would reach \
                 {share}% of its amplitude; widen it, or bring the focus nearer to the edge"
            ));
        }
        let radius = beam.radius_at_launch(self.frequency());
        let room =
            |axis: usize| 0.5 * grid.size[axis] - if grid.is_periodic(axis) { 0.0 } else { self.axis[axis - 1].abs() };
        let room = (1..grid.axes).map(room).fold(f64::INFINITY, f64::min);
        if beam.focus > 0.0 && radius > 1.25 * beam.waist && beam.clipped_share(self.frequency(), room) > 0.025 {
            return refuse(format!(
                "makes the beam {} in radius where it enters, so the box would cut off what it needs to reach its \
                 amplitude; make the box wider, or bring the focus nearer to the edge",
                significant(radius, 3)
            ));
        }
        Ok(())
    }

    /// Of Ey and of Ez. One that the beam does not have counts as the other.
    fn shares_at_focus(&self) -> DVec2 {
        let Some(beam) = self.beam else { return DVec2::ONE };
        // The edge lets in 2/(1 + cos θ) of a slanting wave.
        if self.across == 2 {
            // Half of a round beam's waves slant along its E, and half across it.
            return DVec2::splat(beam.share_at_focus(self.frequency(), 2, |_| 1.0));
        }
        let ey = beam.share_at_focus(self.frequency(), 1, |cosine| 2.0 * cosine / (1.0 + cosine));
        let ez = beam.share_at_focus(self.frequency(), 1, |cosine| 2.0 / (1.0 + cosine));
        match self.polarization {
            Polarization::Y => DVec2::splat(ey),
            Polarization::Z => DVec2::splat(ez),
            Polarization::Circular => DVec2::new(ey, ez),
        }
    }

    /// The complex Ey and Ez that the wall must be fed on the beam's axis, once it has moved on by `travelled`.
    pub fn wave(&self, offset: f64, time: f64, travelled: f64, spacing: f64, time_step: f64) -> Vec4 {
        // This makes up for the Yee grid's dispersion.
        let turn = 0.5 * self.frequency() * time_step;
        let sine = turn.sin() * spacing / time_step;
        let feed = 0.5 * (turn.cos() + (1.0 - sine * sine).max(0.0).sqrt());
        let phasor = self.signal.phasor(offset, time - direction(self.side) * travelled - self.start);
        let [ey, ez] = self.field.map(|field| field * phasor);
        feed as f32 * DVec4::new(ey.re, ey.im, ez.re, ez.im).as_vec4()
    }

    /// The offset in cycles under which `next` carries on from this laser's phase.
    pub fn offset_for(&self, next: &Self, offset: f64, time: f64) -> f64 {
        self.signal.offset_for(&next.signal, offset, time - self.start)
    }

    /// The one that shows it best.
    pub fn component(&self) -> Component {
        Component::e(if self.polarization == Polarization::Z { 2 } else { 1 })
    }
}

fn direction(side: Side) -> f64 {
    if side == Side::Left { 1.0 } else { -1.0 }
}

fn is_near_one(shares: DVec2) -> bool {
    (shares - 1.0).abs().max_element() <= MOST_MISS
}
