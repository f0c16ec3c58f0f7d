//! What the audit reads of a running condensate.

use glam::DVec3;

use super::rates::Demand;
use crate::ops::Summary;
use crate::solvers::Total;
use crate::solvers::nlse::formula::ratio;
use crate::solvers::nlse::model::Model;
use crate::solvers::nlse::outputs::fields::Quantity;
use crate::solvers::nlse::outputs::totals;

pub struct Observables {
    pub norm: f64,
    pub energy: f64,
    /// The sum of the sizes of the energy's parts, which may cancel in the energy itself.
    pub energy_scale: f64,
    /// ∫|ψ|², with each wave weighted by sin⁸(kh/2) along an axis.
    pub at_grid_scale: DVec3,
    /// The highest density at a peak that is narrow along two axes or more.
    pub pinched_density: f64,
    /// Whether the GPU has found the potential not to be a finite real number.
    pub has_bad_potential: bool,
    pub demand: Demand,
}

/// The rates that the state holds take three more passes, and so are read only `with_frequency`.
pub fn totals(model: &Model, with_frequency: bool) -> Vec<Total> {
    model.components().flat_map(|own| of_component(own, with_frequency)).collect()
}

fn of_component(model: &Model, with_frequency: bool) -> Vec<Total> {
    let volume = model.lattice.cell_volume();
    let part = |quantity: Quantity, value: fn(&Summary) -> f64, factor: f64| {
        Total::of("", "", quantity.field(model), move |all| factor * value(all))
    };
    let mut all = vec![
        part(Quantity::Energies, |parts| parts.sum.x, volume),
        part(Quantity::GridScale, |fine| fine.sum.x, volume),
        part(Quantity::GridScale, |fine| fine.sum.y, volume),
        part(Quantity::GridScale, |fine| fine.sum.z, volume),
        part(Quantity::GridScale, |fine| fine.most.w, 1.0),
        part(Quantity::Peaks, |peaks| peaks.most.x, 1.0),
        part(Quantity::Peaks, |peaks| peaks.most.y, 1.0),
        part(Quantity::Peaks, |peaks| peaks.most.z, 1.0),
    ];
    all.extend(totals::energies(model).into_iter().take(4));
    if with_frequency {
        // The field holds |(τH)²ψ|², |(τH)³ψ|² and τ.
        all.push(part(Quantity::Powers, |powers| powers.sum.x / powers.most.z.powi(4), volume));
        all.push(part(Quantity::Powers, |powers| powers.sum.y / powers.most.z.powi(6), volume));
    }
    all
}

impl Observables {
    /// From the values of [`totals`].
    pub fn of(model: &Model, values: &[f64]) -> Self {
        let each = values.len() / model.components().count();
        let mut number = 0;
        // The next total, merged over the components.
        let mut next = |merge: fn(f64, f64) -> f64| {
            number += 1;
            values.chunks(each).filter_map(|own| own.get(number - 1).copied()).fold(0.0, merge)
        };
        let sum = |sum: f64, value: f64| sum + value;
        let sizes = |sum: f64, value: f64| sum + value.abs();
        let norm = next(sum);
        let at_grid_scale = DVec3::new(next(sum), next(sum), next(sum));
        let pinched_density = next(f64::max);
        let peak_density = next(sum);
        let peak_potential = next(f64::max);
        let has_bad_potential = next(sum) > 0.0;
        let energy = next(sum);
        // That of the longest wave in the box stands in where there is no other.
        let least_energy = norm * model.a / model.grid.size.max_element().powi(2);
        let energy_scale = next(sum) + next(sizes) + next(sizes) + least_energy;
        let fourth_moment = next(sum);
        let sixth_moment = next(sum);

        let lost_rate = ratio(sixth_moment, fourth_moment).sqrt();
        let demand = Demand {
            frequency: ratio(sixth_moment, norm).powf(1.0 / 6.0),
            energy_bias: ratio(lost_rate * norm, energy_scale),
            peak_density,
            peak_potential,
        };
        Self { norm, energy, energy_scale, at_grid_scale, pinched_density, has_bad_potential, demand }
    }
}
