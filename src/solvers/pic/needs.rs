//! The lengths that a plasma's grid has to resolve.

use std::f64::consts::TAU;

use glam::{BVec3, DVec3};

use super::read;
use crate::error::Result;
use crate::physics::maxwell::GaussianBeam;
use crate::physics::particles::{Plasma, Species};
use crate::physics::profile::{Profile, SAMPLES};
use crate::physics::wavenumber::wavenumber;
use crate::scene::Settings;
use crate::solvers::Need;
use crate::text::significant;

/// The fewest cells that carry a wave, and the number chosen. At 8, light is 2.5% slow and a plasma wave 8%.
const CELLS_A_WAVELENGTH: [f64; 2] = [8.0, 32.0];
/// Of the longest wave that two streams make grow.
const CELLS_A_RESONANCE: [f64; 2] = [4.0, 24.0];
const CELLS_A_WAIST: [f64; 2] = [2.0, 6.0];
/// Each pass of smoothing allows as wide a cell again.
const CELLS_A_DEBYE_LENGTH: [f64; 2] = [1.0 / 8.0, 1.0];
const CELLS_A_SKIN_DEPTH: [f64; 2] = [1.0 / 3.0, 5.0];
/// Of 1/∫ωp² dx across a foil.
const CELLS_A_SHEET_LENGTH: [f64; 2] = [0.25, 10.0];
const CELLS_A_DRIFTING_SKIN_DEPTH: [f64; 2] = [2.0, 5.0];

pub fn needs(settings: &Settings) -> Result<Vec<Need>> {
    let plasma = read::plasma(settings)?;
    let mut needs = of_lasers(&plasma);
    needs.extend(plasma.maxwell.sources.iter().map(|source| {
        let wavelength = TAU / plasma.maxwell.wavenumber_at(source).max(TAU * source.signal.frequency);
        let cause =
            format!("The light of {}, {} long, would go at the wrong speed.", source.path, significant(wavelength, 3));
        Need::spanning(DVec3::splat(wavelength), CELLS_A_WAVELENGTH, cause)
    }));
    let of_species = plasma.charged_species().flat_map(|species| species.kick.iter().chain(&species.displacement));
    let profiles = plasma.maxwell.initial.iter().flatten().chain(of_species);
    needs.extend(profiles.filter_map(|profile| of_formula(&plasma, profile)));
    for species in plasma.species.iter().filter(|species| plasma.is_major(species)) {
        needs.extend(of_plasma(&plasma, species));
    }
    needs.extend(of_streams(&plasma));
    Ok(needs)
}

fn along(axis: usize, length: f64) -> DVec3 {
    DVec3::select(DVec3::AXES[axis].cmpgt(DVec3::ZERO), DVec3::splat(length), DVec3::INFINITY)
}

fn of_lasers(plasma: &Plasma) -> Vec<Need> {
    let mut needs = Vec::new();
    for laser in &plasma.maxwell.lasers {
        let wavelength = laser.shortest_wavelength;
        let cause =
            format!("The light of {}, {} long, would go at the wrong speed.", laser.path, significant(wavelength, 3));
        needs.push(Need::spanning(along(0, wavelength), CELLS_A_WAVELENGTH, cause));
        needs.extend(laser.beam.map(|GaussianBeam { waist, .. }| {
            let cause = format!("The waist of {}, {}, would come out too wide.", laser.path, significant(waist, 3));
            Need::spanning(along(1, waist).min(along(2, waist)), CELLS_A_WAIST, cause)
        }));
    }
    needs
}

fn of_formula(plasma: &Plasma, profile: &Profile) -> Option<Need> {
    // A bad value is better reported as such, which loading does.
    (profile.formula.constant().is_none() && profile.samples(plasma.grid()).count() == SAMPLES).then(|| {
        let wavelengths = TAU / wavenumber(&profile.formula, plasma.grid());
        let shortest = significant(wavelengths.min_element(), 3);
        let cause = format!("The waves of {}, {shortest} long, would ring at the wrong frequency.", profile.key);
        // The wavenumber is an estimate, which must not tip a wave of just enough cells.
        Need::spanning(1.05 * wavelengths, CELLS_A_WAVELENGTH, cause)
    })
}

fn of_plasma(plasma: &Plasma, species: &Species) -> Vec<Need> {
    let (density, thickness) = match &species.profile {
        Some(profile) if profile.peak() >= 0.5 * species.density => profile.slab(),
        _ => (species.density, DVec3::INFINITY),
    };
    let frequency = species.plasma_frequency_squared_at(density).sqrt();
    let name = &species.name;
    let mut needs = Vec::new();
    // A foil thinner than one of these lengths acts as a sheet, which cells of any width hold.
    let mut add = |length: f64, cells: [f64; 2], cause: &dyn Fn(String) -> String| {
        if length > 0.0 && length < thickness.min_element() {
            needs.push(Need::spanning(DVec3::splat(length), cells, cause(significant(length, 3))));
        }
    };
    let [fewest, chosen] = CELLS_A_DEBYE_LENGTH;
    let debye = species.debye_length(density);
    add(debye, [fewest / f64::from(1 + plasma.filter.passes), chosen], &|length| {
        format!("The Debye length of {name} is {length}, so grid heating would warm it.")
    });

    let skin = species.drift_gamma().sqrt() / frequency;
    let has_light = !plasma.maxwell.lasers.is_empty()
        || !plasma.maxwell.sources.is_empty()
        || plasma.maxwell.initial.iter().flatten().any(|field| field.formula.constant().is_none());
    let has_filaments =
        (0..plasma.grid().axes).any(|axis| species.momentum.reject_from_normalized(DVec3::AXES[axis]) != DVec3::ZERO);
    if plasma.fast_drift_axis().is_some() && species.is_fast(plasma.grid()) {
        add(skin, CELLS_A_DRIFTING_SKIN_DEPTH, &|length| {
            format!("The skin depth of {name} is {length}, so its drift would give off numerical Cherenkov radiation.")
        });
    } else {
        let [fewest, chosen] = CELLS_A_SKIN_DEPTH;
        add(skin, [if has_light || has_filaments { fewest } else { 0.0 }, chosen], &|length| {
            format!("The skin depth of {name} is {length}, so fields would reach too far into it.")
        });
    }

    // Unresolved orbits only follow the field's lines, as they should, so this sets no limit.
    let gyroradius = species.thermal.max_element() / (species.charge_over_mass() * plasma.initial_peaks[1]);
    if gyroradius.is_finite() {
        add(gyroradius.max(0.5 * debye), [0.0, 1.0], &|length| format!("The gyroradius of {name} is {length}."));
    }

    // A sheet is smeared over a cell, which strengthens it by up to a quarter of Δ ∫ωp² dx.
    let width = thickness.min_element();
    if has_light && width <= skin {
        let cause = format!("The foil of {name} would act as a thicker one.");
        needs.push(Need::spanning(along(thickness.min_position(), skin * skin / width), CELLS_A_SHEET_LENGTH, cause));
    }
    needs
}

/// Streams that part faster than they spread are unstable at wavenumbers up to about 2ωp over that speed.
fn of_streams(plasma: &Plasma) -> Option<Need> {
    let mut lengths = DVec3::INFINITY;
    let majors = plasma.charged_species().filter(|species| plasma.is_major(species));
    for (major, other) in majors.flat_map(|major| plasma.charged_species().map(move |other| (major, other))) {
        let speed = (major.velocity() - other.velocity()).abs();
        let is_felt = other.plasma_frequency_squared() > 1e-4 * major.plasma_frequency_squared();
        let is_unstable = speed.cmpgt(2.0 * (major.thermal + other.thermal)) & BVec3::splat(is_felt);
        let resonant = TAU * speed * major.drift_gamma().powf(1.5) / major.plasma_frequency_squared().sqrt();
        lengths = lengths.min(DVec3::select(is_unstable, resonant, DVec3::INFINITY));
    }
    let shortest = lengths.to_array()[..plasma.grid().axes].iter().copied().fold(f64::INFINITY, f64::min);
    let cause =
        || format!("The streams would not grow their waves, {} long, at the right rate.", significant(shortest, 3));
    shortest.is_finite().then(|| Need::spanning(lengths, CELLS_A_RESONANCE, cause()))
}
