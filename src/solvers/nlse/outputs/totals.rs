//! What probes can read of a condensate as a whole.

use glam::DVec4;

use super::fields::{self, Quantity};
use crate::error::Result;
use crate::formula::COORDINATES;
use crate::ops::{Field, Summary};
use crate::scene::Settings;
use crate::solvers::Total;
use crate::solvers::nlse::model::Model;
use crate::solvers::nlse::schema::region;

pub fn all(model: &Model, settings: &Settings) -> Result<Vec<Total>> {
    let mut totals = vec![Total::integral("norm", "Norm", Quantity::Norm.field(model), DVec4::X)];
    totals.extend(energies(model));
    totals.extend(motion(model));
    if model.grid.axes > 1 {
        totals.extend(vortices(model));
    }
    if model.exact.is_some() {
        totals.push(Total::of("largest_error", "Largest error", Quantity::Error.field(model), |all| all.most.x));
    }
    for (number, table) in settings.list(&region::SECTION).iter().enumerate() {
        let name = table.text(&region::NAME)?;
        let fields = fields::probed(model).into_iter().map(|field| field.name);
        if totals.iter().map(|total| total.name.clone()).chain(fields).any(|known| known.eq_ignore_ascii_case(name)) {
            return Err(table.error(&region::NAME, format!("\"{name}\" is already a quantity; choose another name")));
        }
        totals.push(Total::integral(name, "Probability", Quantity::Region(number).field(model), DVec4::X));
    }
    Ok(totals)
}

/// A mean over nothing is 0.
pub fn ratio(sum: f64, weight: f64) -> f64 {
    if weight == 0.0 { 0.0 } else { sum / weight }
}

/// The Gross–Pitaevskii energy ∫ a|∇ψ|² + potential |ψ|² − s|ψ|⁴/2, its three parts, and the chemical potential.
pub fn energies(model: &Model) -> [Total; 5] {
    let Model { s, frame, .. } = *model;
    let volume = model.lattice.cell_volume();
    let own = || vec![Quantity::Energies.field(model)];
    let in_frame = || own().into_iter().chain((frame != DVec4::ZERO).then(|| Quantity::Momenta.field(model))).collect();
    // The kinetic and the potential energy, less the frame's velocity times the momentum.
    let linear = move |sums: &[Summary]| {
        sums[0].sum.z + sums[0].sum.w - sums.get(1).map_or(0.0, |momenta| frame.dot(momenta.sum))
    };
    let interaction = move |sums: &[Summary]| -0.5 * s * sums[0].sum.y;
    [
        Total::new("energy", "Energy", in_frame(), move |sums| (linear(sums) + interaction(sums)) * volume),
        Total::new("kinetic_energy", "Kinetic energy", own(), move |sums| sums[0].sum.z * volume),
        Total::new("potential_energy", "Potential energy", own(), move |sums| sums[0].sum.w * volume),
        Total::new("interaction_energy", "Interaction energy", own(), move |sums| interaction(sums) * volume),
        Total::new("chemical_potential", "Chemical potential", in_frame(), move |sums| {
            ratio(linear(sums) + 2.0 * interaction(sums), sums[0].sum.x)
        }),
    ]
}

fn motion(model: &Model) -> Vec<Total> {
    let momentum = |name: &str, label: &str, part| Total::integral(name, label, Quantity::Momenta.field(model), part);
    let mut totals = centers(model, "center", "Centre of mass", Quantity::Moments.field(model));
    for (axis, letter) in COORDINATES.iter().enumerate().take(model.grid.axes) {
        totals.push(momentum(&format!("momentum_{letter}"), &format!("Momentum along {letter}"), DVec4::AXES[axis]));
    }
    totals.extend((model.grid.axes > 1).then(|| momentum("angular_momentum", "Angular momentum", DVec4::W)));
    totals
}

/// The mean position on each axis, from a field of weighted positions and then weights.
fn centers(model: &Model, name: &str, label: &str, moments: Field) -> Vec<Total> {
    let center = |(axis, letter): (usize, &&str)| {
        let mean = move |sums: &[Summary]| ratio(sums[0].sum[axis], sums[0].sum.w);
        Total::new(&format!("{name}_{letter}"), &format!("{label}, {letter}"), vec![moments.clone()], mean)
    };
    COORDINATES.iter().enumerate().take(model.grid.axes).map(center).collect()
}

fn vortices(model: &Model) -> Vec<Total> {
    let tally =
        |name, label, n: usize| Total::of(name, label, Quantity::VortexTally.field(model), move |all| all.sum[n]);
    let spread = |sums: &[Summary]| {
        let length = sums[0].sum.z;
        (ratio(sums[0].sum.w, length) - ratio(sums[1].sum.truncate().length(), length).powi(2)).max(0.0).sqrt()
    };
    let mut totals = vec![tally("vortex_count", "Vortices", 0), tally("vortex_charge", "Net winding", 1)];
    let both = vec![Quantity::VortexTally.field(model), Quantity::VortexMoments.field(model)];
    totals.push(Total::new("vortex_radius", "Radius of the vortices", both, spread));
    totals.extend((model.grid.axes == 3).then(|| tally("vortex_length", "Length of vortex line", 2)));
    totals.extend(centers(model, "vortex", "Centre of the vortices", Quantity::VortexMoments.field(model)));
    totals
}
