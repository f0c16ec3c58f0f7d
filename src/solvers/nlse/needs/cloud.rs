//! The first state, as far as it can be known with no grid.

use glam::DVec3;
use num_complex::Complex64;

use crate::physics::quadrature::{Sample, samples};
use crate::solvers::nlse::model::Model;

/// How many particles stand for the state.
const PARTICLES: usize = 9;
/// A fluid whose mean density is over this share of its peak fills the box. A trapped cloud has two thirds at most.
const FILLED: f64 = 0.7;

pub struct Cloud {
    /// Places that each stand for an equal share of the norm.
    pub particles: Vec<DVec3>,
    /// After any relaxing, and with what a button may add.
    pub peak_density: f64,
    /// The root-mean-square distance from the z axis.
    pub radius: f64,
    pub fills_box: bool,
    pub has_holes: bool,
}

/// ψ at t = 0, before anything is carved out of it.
pub fn psi(model: &Model, point: DVec3) -> Complex64 {
    let added = model.imprints.iter().map(|imprint| imprint.addend(&model.grid, point));
    model.initial.formula.at(point, 0.0) + added.sum::<Complex64>()
}

impl Cloud {
    /// `potential` holds samples of the potential.
    pub fn new(model: &Model, potential: &[Sample]) -> Self {
        let mut initial = samples(&model.initial.formula, &model.grid);
        initial.sort_by(|a, b| a.point.x.total_cmp(&b.point.x));
        let densities = || initial.iter().map(|sample| sample.value.norm_sqr());
        let mut weighted: Vec<_> =
            initial.iter().zip(densities()).map(|(sample, density)| (sample.point, density * sample.volume)).collect();
        let initial_norm: f64 = weighted.iter().map(|(_, weight)| weight).sum();
        let initial_peak = densities().fold(0.0, f64::max);
        weighted.extend(model.imprints.iter().flat_map(|imprint| imprint.points(&model.grid)));
        let norm: f64 = weighted.iter().map(|(_, weight)| weight).sum();

        let inertia: f64 = weighted.iter().map(|(point, weight)| point.truncate().length_squared() * weight).sum();
        let fluid = settled_density(model, potential, initial_norm, initial_peak);
        let tallest = model.possible_imprints().map(|imprint| imprint.height().powi(2)).fold(0.0, f64::max);
        Self {
            particles: pick(&weighted, norm),
            peak_density: fluid.max(tallest).max(model.layer.density),
            radius: if norm > 0.0 { (inertia / norm).sqrt() } else { 0.0 },
            fills_box: initial_norm > FILLED * initial_peak * model.grid.size.element_product(),
            has_holes: densities().any(|density| density < 0.1 * initial_peak),
        }
    }
}

/// Systematic resampling.
fn pick(weighted: &[(DVec3, f64)], norm: f64) -> Vec<DVec3> {
    let mut particles = Vec::new();
    let mut passed = 0.0;
    for (point, weight) in weighted {
        passed += weight / norm * PARTICLES as f64;
        while particles.len() as f64 + 0.5 < passed.min(PARTICLES as f64) && passed.is_finite() {
            particles.push(*point);
        }
    }
    particles
}

/// The peak density that relaxing or damping leads to, from an initial state of this norm and peak.
fn settled_density(model: &Model, potential: &[Sample], norm: f64, peak: f64) -> f64 {
    let floor = potential.iter().map(|sample| sample.value.re).fold(f64::INFINITY, f64::min);
    let held = model.relaxation.and_then(|relaxation| relaxation.norm).unwrap_or(norm);
    let relaxed = match () {
        () if !(model.relaxes() && norm > 0.0) || potential.is_empty() => peak,
        () if model.s < 0.0 => thomas_fermi(potential, floor, -model.s * held) / -model.s,
        // A line gathers into one bright soliton.
        () if model.grid.axes == 1 => (peak * held / norm).max(model.s * held * held / (8.0 * model.a)),
        () => peak * held / norm,
    };
    // Damping fills a well until the repulsion makes up its depth.
    if model.damping > 0.0 && model.s < 0.0 { relaxed.max(floor / model.s) } else { relaxed }
}

/// The Thomas–Fermi chemical potential μ, above the `floor`: ∫ max(μ − potential, 0) = |s| × norm, the `repulsion`.
fn thomas_fermi(potential: &[Sample], floor: f64, repulsion: f64) -> f64 {
    let mut levels: Vec<_> = potential.iter().map(|sample| (sample.value.re - floor, sample.volume)).collect();
    levels.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut filled = repulsion;
    let mut volume = 0.0;
    for (height, more) in levels {
        if height * volume > filled {
            break;
        }
        filled += height * more;
        volume += more;
    }
    filled / volume
}
