//! Motion that is too slight for fixed-point positions and whole-number currents.
//!
//! A species that starts almost at rest is `slow`: each step magnifies its currents before rounding them, which keeps a
//! wave of any amplitude. One that moves leaves no room for that, so a wave below its rounding is refused.

use glam::{BVec3, DVec3};

use crate::error::{Error, Result};
use crate::physics::particles::{DEPOSIT_BITS, FAINT_BITS, Plasma, Species};
use crate::physics::profile::Profile;
use crate::text::significant;

/// The energy of slower motion would be lost to f32.
const SLOWEST: f64 = 1e-15;
/// A wave must move a particle by this many units of rounding.
const FEWEST_UNITS: f64 = 4.0;
/// A laser that shakes a species this fast makes it move.
const BRISK_QUIVER: f64 = 0.05;

/// The speed on each axis that moves a particle by `cells` in a step, or across the grid that deposits one unit.
fn unit_speeds(plasma: &Plasma, cells: f64) -> DVec3 {
    let along = |axis: usize| cells * plasma.grid().spacing()[axis] / plasma.first_step;
    let across = 0.5f64.powi(DEPOSIT_BITS as i32);
    DVec3::from([0, 1, 2].map(|axis| if axis < plasma.grid().axes { along(axis) } else { across }))
}

/// The axes along which anything can come to move.
fn stirred_axes(plasma: &Plasma) -> BVec3 {
    let has_fields =
        plasma.maxwell.initial.iter().skip(1).any(Option::is_some) || plasma.maxwell.background_b != DVec3::ZERO;
    let is_stirred = |axis: usize| {
        let moves = |species: &Species| {
            let is_kicked = species.kick.get(axis).is_some_and(|kick| !kick.is_zero());
            is_kicked || species.momentum[axis] != 0.0 || species.thermal[axis] != 0.0
        };
        let is_driven = has_fields
            || plasma.has_applied_fields()
            || !plasma.maxwell.sources.is_empty()
            || !plasma.maxwell.lasers.is_empty()
            || plasma.maxwell.background_current[axis] != 0.0;
        axis < plasma.grid().axes || is_driven || plasma.species.iter().any(moves)
    };
    BVec3::from([0, 1, 2].map(is_stirred))
}

/// The axes along which a species starts too slowly for plain rounding.
pub fn slow_axes(plasma: &Plasma, species: &Species) -> BVec3 {
    let quiver =
        plasma.maxwell.lasers.iter().map(|laser| laser.amplitude).fold(0.0, f64::max) * species.charge_over_mass();
    let brisk = f64::from(1 << FAINT_BITS) * unit_speeds(plasma, plasma.domain.fixed_point.charge_unit());
    let is_slow = species.thermal.max(species.momentum.abs()).cmplt(brisk);
    // Only the plain linear deposit is magnified.
    let is_plain = !(plasma.is_quadratic || plasma.has_solids() || species.is_fed || species.is_test);
    is_slow & stirred_axes(plasma) & BVec3::splat(is_plain && quiver < BRISK_QUIVER && species.charge != 0.0)
}

/// Refuses a scene all of whose waves would be lost in rounding.
pub fn check_waves(plasma: &Plasma) -> Result<()> {
    let all_slow = plasma.charged_species().fold(BVec3::TRUE, |all, species| all & slow_axes(plasma, species));
    let rounding = FEWEST_UNITS * unit_speeds(plasma, plasma.domain.fixed_point.units_per_cell().recip());
    let least = DVec3::select(all_slow, DVec3::splat(SLOWEST), rounding);
    let strongest = waves(plasma).into_iter().max_by(|a, b| (a.2 / least[a.1]).total_cmp(&(b.2 / least[b.1])));
    let is_lost = |&(_, axis, speed): &(String, usize, f64)| speed > 0.0 && speed < least[axis];
    let Some((key, axis, speed)) = strongest.filter(|wave| is_lost(wave) && plasma.charged_species().count() > 0)
    else {
        return Ok(());
    };
    let what = if all_slow.test(axis) { "single precision" } else { "the currents of a warm or drifting plasma" };
    let [speed, least] = [speed, least[axis]].map(|speed| significant(speed, 2));
    let cause = format!(
        "moves particles at about {speed} c, which is lost in the rounding of {what}; make it {least} c or more. \
         A wave this faint is linear, so only its scale will change"
    );
    Err(Error::at(key, cause))
}

/// Each thing that starts a wave: its key, an axis, and about how fast it moves particles along that.
fn waves(plasma: &Plasma) -> Vec<(String, usize, f64)> {
    let frequency = plasma.plasma_frequency();
    let response = plasma.charge_over_mass();
    let wave =
        |profile: &Profile, axis, factor: f64| (profile.key.clone(), axis, factor * profile.amplitude(plasma.grid()));
    let mut waves = Vec::new();
    for species in &plasma.species {
        waves.extend(species.kick.iter().enumerate().map(|(axis, kick)| wave(kick, axis, 1.0)));
        waves.extend(species.displacement.iter().enumerate().map(|(axis, shift)| wave(shift, axis, frequency)));
    }
    for (index, profile) in plasma.maxwell.initial.iter().enumerate() {
        // B acts through the E of its curl, so a uniform one starts nothing.
        let acting = profile.as_ref().filter(|profile| index < 3 || profile.formula.constant().is_none());
        waves.extend(acting.map(|profile| wave(profile, [0, 1, 2, 2, 2, 1][index], response / frequency)));
    }
    for laser in &plasma.maxwell.lasers {
        waves.push((format!("{}.amplitude", laser.path), laser.component().axis, laser.amplitude * response));
    }
    waves
}
