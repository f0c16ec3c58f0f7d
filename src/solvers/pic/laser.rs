//! A `[[laser]]`: the light that enters through an open end of x.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec4, Vec4};

use super::schema::laser::*;
use crate::error::Result;
use crate::scene::{Grid, Table};

/// A steady beam rises over this many periods.
const RISE: f64 = 4.0;

#[derive(Clone)]
pub struct Laser {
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
        if grid.edges[0][end] != "open" {
            return Err(table.error(&SIDE, "that end of x must be \"open\" in grid.boundary, to let the light in"));
        }
        let (wavelength, direction) = (table.number(&WAVELENGTH)?, [1.0, -1.0][end]);
        if wavelength < 4.0 * grid.spacing().x {
            return Err(table.error(&WAVELENGTH, "is under 4 cells, which the grid cannot carry; use more grid.cells"));
        }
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
        Ok(Self {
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
        })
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
