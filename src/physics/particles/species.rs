//! A `[[species]]`, read and checked.

use std::sync::Arc;

use glam::DVec3;

use super::density::{Density, FARTHEST};
use super::juttner::Juttner;
use super::keys::*;
use super::placement::Progress;
use crate::error::Result;
use crate::physics::profile::Profile;
use crate::physics::sampling::normal_quantile;
use crate::scene::{Cuboid, Grid, Param, Table};
use crate::text::{significant, suggestion};

/// Particles are sized for plasma that lies beyond the run's end, too, if that is at most this many times denser.
const HEADROOM: f64 = 8.0;
/// A drift this fast along the grid outruns the grid's short light waves.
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
    pub is_test: bool,
    /// Of test particles that are counted, and not dealt to cells.
    pub count: Option<u32>,
    pub trails: u32,
    /// Where it starts, or may.
    pub region: Cuboid,
    /// Whether it starts with no particles. Its `density` may then be that of an emitter.
    pub is_empty: bool,
    /// The highest density that a moving box will meet.
    pub ahead: f64,
    pub is_bare: bool,
    pub flows_in: bool,
    /// Whether any edge or emitter feeds it, and the slots that it then has for each that would fill the box.
    pub is_fed: bool,
    pub room: f64,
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
        let count = table.number(&COUNT).ok().map(|count| count as u32);
        if count.is_some() && !table.flag(&TEST) {
            return Err(table.error(&COUNT, "is for test particles; set test = true, or give \"per_cell\""));
        }
        if let Some(rival) = [&PER_CELL, &DENSITY].into_iter().find(|param| count.is_some() && table.is_written(param))
        {
            return Err(table.error(rival, "cannot go with \"count\""));
        }
        let size = table.vector(&SIZE).unwrap_or(if table.has(&CENTER) { DVec3::ZERO } else { -2.0 * grid.corner() });
        let region = Cuboid { center: table.vector(&CENTER).unwrap_or_default(), half: 0.5 * size };
        if count.is_some() && !region.corners().all(|corner| grid.contains(corner)) {
            return Err(table.error(&CENTER, "puts particles outside the box, which is centred on the origin"));
        }
        let profile = if count.is_some() { None } else { Density::read(table, grid, reach.is_some())? };
        let ahead = profile.as_ref().zip(reach).map_or(0.0, |(density, reach)| peak_ahead(density, grid, reach));
        let density = match &profile {
            Some(density) => density.peak().max(ahead),
            None => Profile::read(table, &DENSITY)?.density_at(DVec3::ZERO)?,
        };
        let [quota_weight, weight] = match profile.as_ref().filter(|_| ahead == 0.0 && density > 0.0) {
            Some(profile) => exact_weights(profile, grid, density / per_cell)?,
            None => {
                [count
                    .map_or(density / per_cell, |count| (f64::from(count) * grid.spacing().element_product()).recip());
                    2]
            }
        };
        Ok(Self {
            name: name.to_owned(),
            label: label.map_or_else(|_| format!("Species {}", earlier.len() + 1), str::to_owned),
            path: table.path.clone(),
            charge: table.number(&CHARGE)?,
            mass: table.number(&MASS)?,
            density,
            is_test: table.flag(&TEST),
            count,
            trails: table.number(&TRAILS)? as u32 * u32::from(table.flag(&TEST)),
            region,
            is_empty: density == 0.0,
            ahead: if profile.is_some() { ahead } else { density },
            is_bare: table.flag(&BARE),
            flows_in: table.flag(&INFLOW) && count.is_none(),
            is_fed: false,
            room: table.number(&ROOM)?,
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

    /// The index of the one that a parameter calls `name`.
    pub fn find(all: &[Self], table: &Table, param: &Param, name: &str) -> Result<usize> {
        let names = || all.iter().map(|species| species.name.as_str());
        let unknown = || table.error(param, format!("unknown species \"{name}\"{}", suggestion(name, names())));
        names().position(|known| known == name).ok_or_else(unknown)
    }

    /// The momentum that stands for four numbers, each uniform in (0, 1).
    pub fn momentum_at(&self, share: impl Fn(usize) -> f64) -> DVec3 {
        match &self.juttner {
            Some(juttner) => juttner.draw([0, 1, 2, 3].map(share), self.momentum),
            None => {
                let deviate = |axis| if self.thermal[axis] > 0.0 { normal_quantile(share(axis)) } else { 0.0 };
                self.momentum + self.thermal * DVec3::from([0, 1, 2].map(deviate))
            }
        }
    }

    /// Where it is densest.
    pub fn plasma_frequency_squared(&self) -> f64 {
        self.plasma_frequency_squared_at(self.density)
    }

    /// ωp² = n q²/m. Test particles have none.
    pub fn plasma_frequency_squared_at(&self, density: f64) -> f64 {
        if self.is_test { 0.0 } else { density * self.charge * self.charge / self.mass }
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

    pub fn is_fast(&self, grid: &Grid) -> bool {
        grid.per_axis(|axis| self.velocity()[axis]).length() >= FAST_DRIFT * (1.0 - 1e-9)
            && self.plasma_frequency_squared() > 0.0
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
    let mut progress = Progress::new(grid.cells.y * grid.cells.z);
    for column in 0..grid.cells.x {
        progress.next_column(&density.column(column.into())?, quota_weight);
    }
    Ok([quota_weight, total / f64::from(progress.loaded.max(1))])
}
