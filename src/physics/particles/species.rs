//! A `[[species]]`, read and checked.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::density::{Density, FARTHEST};
use super::juttner::Juttner;
use super::keys::*;
use super::placement::Progress;
use crate::error::Result;
use crate::physics::profile::Profile;
use crate::scene::{Grid, Table};
use crate::text::significant;

/// Particles are sized for plasma that lies beyond the run's end, too, if that is at most this many times denser.
const HEADROOM: f64 = 8.0;
/// A drift this fast along a plane outruns the grid's short light waves.
const FAST_DRIFT: f64 = 0.5;

#[derive(Clone)]
pub struct Species {
    pub name: String,
    pub label: String,
    pub path: String,
    pub charge: f64,
    pub mass: f64,
    /// The highest mean density over a cell, and the whole density if it varies.
    pub density: f64,
    pub profile: Option<Arc<Density>>,
    /// The number density that one particle gives a cell.
    pub weight: f64,
    /// The weight by which particles are dealt to cells. Whole numbers of them make the true one differ a little.
    pub quota_weight: f64,
    /// Whether its currents are magnified before they are rounded.
    pub is_slow: bool,
    pub per_cell: u32,
    /// The drift, as u = γv.
    pub momentum: DVec3,
    /// With `juttner`, only a guide to the spread of u.
    pub thermal: DVec3,
    pub juttner: Option<Arc<Juttner>>,
    pub quiet: bool,
    pub displacement: Vec<Profile>,
    pub kick: Vec<Profile>,
}

impl Species {
    /// `reach` is how many columns a moving box is expected to enter.
    pub fn read(table: &Table, earlier: &[Species], grid: &Grid, reach: Option<u64>) -> Result<Self> {
        let numbered = format!("species{}", earlier.len() + 1);
        let name = table.text(&NAME).unwrap_or(&numbered);
        let is_plain = |c: char| c.is_alphanumeric() || "_-+ ".contains(c);
        if !(1..=64).contains(&name.chars().count()) || !name.chars().all(is_plain) {
            let cause = "names arrays in a snapshot, so it takes 1 to 64 letters, digits, spaces, _, - and +";
            return Err(table.error(&NAME, cause));
        }
        if earlier.iter().any(|other| other.name == name) {
            return Err(table.error(&NAME, format!("two species are called \"{name}\"")));
        }
        let drift = table.vector(&DRIFT)?;
        if drift.length_squared() >= 1.0 {
            let cause = format!("is a speed of {} c, and must be slower than light", significant(drift.length(), 4));
            return Err(table.error(&DRIFT, cause));
        }
        let thermal = table.vector(&THERMAL)?;
        let temperature = table.number(&TEMPERATURE).ok();
        if temperature.is_some() && thermal != DVec3::ZERO {
            return Err(table.error(&TEMPERATURE, "cannot go with \"thermal\""));
        }
        let label = table.text(&LABEL).or(table.text(&NAME));
        let per_cell = table.number(&PER_CELL)?;
        let profile = Density::read(table, grid, reach.is_some())?;
        let ahead = profile.as_ref().zip(reach).map_or(0.0, |(density, reach)| peak_ahead(density, grid, reach));
        let density = match &profile {
            Some(density) => density.peak().max(ahead),
            None => Profile::read(table, &DENSITY)?.density_at(DVec2::ZERO)?,
        };
        let [quota_weight, weight] = match profile.as_ref().filter(|_| ahead == 0.0 && density > 0.0) {
            Some(profile) => exact_weights(profile, grid, density / per_cell)?,
            None => [density / per_cell; 2],
        };
        Ok(Self {
            name: name.to_owned(),
            label: label.map_or_else(|_| format!("Species {}", earlier.len() + 1), str::to_owned),
            path: table.path.clone(),
            charge: table.number(&CHARGE)?,
            mass: table.number(&MASS)?,
            density,
            profile: profile.map(Arc::new),
            weight,
            quota_weight,
            is_slow: false,
            per_cell: per_cell as u32,
            momentum: drift / (1.0 - drift.length_squared()).sqrt(),
            thermal: temperature.map_or(thermal, |heat| DVec3::splat((heat * (1.0 + 4.0 * heat)).sqrt())),
            juttner: temperature.map(|temperature| Arc::new(Juttner::new(temperature))),
            quiet: table.word::<Loading>(&LOADING)? == Loading::Quiet,
            displacement: Profile::list(table, &DISPLACEMENT),
            kick: Profile::list(table, &KICK),
        })
    }

    /// Where it is densest.
    pub fn plasma_frequency_squared(&self) -> f64 {
        self.plasma_frequency_squared_at(self.density)
    }

    /// ωp² = n q²/m.
    pub fn plasma_frequency_squared_at(&self, density: f64) -> f64 {
        density * self.charge * self.charge / self.mass
    }

    /// Its size, whatever its sign.
    pub fn charge_over_mass(&self) -> f64 {
        self.charge.abs() / self.mass
    }

    pub fn drift_gamma(&self) -> f64 {
        self.momentum.length().hypot(1.0)
    }

    pub fn velocity(&self) -> DVec3 {
        self.momentum / self.drift_gamma()
    }

    pub fn is_fast(&self) -> bool {
        self.velocity().truncate().length() >= FAST_DRIFT * (1.0 - 1e-9) && self.plasma_frequency_squared() > 0.0
    }

    /// The Debye length √(T / nq²) at this density, with T = m u²/γ for its widest spread u.
    pub fn debye_length(&self, density: f64) -> f64 {
        let spread = self.thermal.max_element();
        spread * (self.mass / (spread.hypot(1.0) * density)).sqrt() / self.charge.abs()
    }
}

/// The density that a moving box must have particles for.
fn peak_ahead(density: &Density, grid: &Grid, reach: u64) -> f64 {
    let first = u64::from(grid.cells.x);
    let [near, far] = [reach.min(FARTHEST), FARTHEST].map(|reach| density.peak_among(first..first + reach));
    let known = near.max(density.peak());
    if far <= HEADROOM * known || known == 0.0 { far.max(near) } else { near }
}

/// The weights, near `least`, by which to deal particles and with which they then hold the density's whole integral.
fn exact_weights(density: &Density, grid: &Grid, least: f64) -> Result<[f64; 2]> {
    let total = density.total();
    let quota_weight = total / (total / least * (1.0 + 1e-9)).floor();
    let mut progress = Progress::new(grid.cells.y);
    for column in 0..grid.cells.x {
        progress.next_column(&density.column(column.into())?, quota_weight);
    }
    Ok([quota_weight, total / f64::from(progress.loaded.max(1))])
}
