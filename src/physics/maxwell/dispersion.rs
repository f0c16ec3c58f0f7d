//! The plane waves that Yee's grid carries, by its numerical dispersion relation.

use std::f64::consts::{PI, TAU};

use glam::DVec3;
use num_complex::Complex64;

use super::model::Model;
use super::source::{Source, Wave};
use crate::physics::bisection::bisect;
use crate::scene::Grid;

/// The wavenumber and the impedance that the grid gives a source's wave along a direction, by the numerical
/// dispersion relation: Σ sin²(k Δ/2)/Δ² = n² sin²(ω dt/2)/dt².
pub fn on_grid(source: &Source, direction: DVec3, model: &Model) -> (Complex64, Complex64) {
    let material = model.material_at(source.center);
    let cell = model.grid.spacing();
    let omega = 2.0 * (PI * source.signal.frequency * model.time_step).sin().abs() / model.time_step;
    let index = model.index_at(source, omega);
    let finest = PI / (direction * cell).abs().max_element();
    let [_, wavenumber] =
        bisect([0.0, finest], 60, |k| differenced(k * direction, cell).length() < omega * index.norm());
    (Complex64::from_polar(wavenumber, index.arg()), material.mu / index)
}

/// The wave vector as the grid's differences see it.
pub fn differenced(wave_vector: DVec3, cell: DVec3) -> DVec3 {
    (0.5 * wave_vector * cell).map(f64::sin) * 2.0 / cell
}

/// The nearest direction in which a wave of this wavenumber joins up across the periodic edges, if it can travel.
pub fn fitting_direction(wave: &Wave, grid: &Grid, wavenumber: f64) -> Option<DVec3> {
    let mut along_seams = DVec3::ZERO;
    let mut rest = wave.direction;
    for axis in wave.seams(grid) {
        let wavelengths = wavenumber * grid.size[axis] / TAU;
        along_seams[axis] = (wave.direction[axis] * wavelengths).round() / wavelengths;
        rest[axis] = 0.0;
    }
    let left = 1.0 - along_seams.length_squared();
    (left > 0.0).then(|| along_seams + left.sqrt() * rest.normalize())
}

/// Whether it is a plain plane wave whose direction fits the period, in theory or on the grid, to within half a degree.
pub fn joins_up(source: &Source, wave: &Wave, model: &Model) -> bool {
    let fits = |wavenumber: f64| {
        let fitting = fitting_direction(wave, &model.grid, wavenumber);
        fitting.is_some_and(|direction| direction.distance(wave.direction) < 0.5f64.to_radians())
    };
    source.is_plane_wave() && (fits(model.wavenumber_at(source)) || fits(on_grid(source, wave.direction, model).0.re))
}
