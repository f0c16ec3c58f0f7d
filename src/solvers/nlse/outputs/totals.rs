//! What probes can read of a condensate as a whole.

use glam::DVec4;
use itertools::iproduct;

use super::fields::{self, Quantity};
use super::spin;
use crate::error::{Error, Result};
use crate::formula::COORDINATES;
use crate::gpu::Shader;
use crate::ops::{Field, FieldKind, Lattice, Summary};
use crate::scene::Settings;
use crate::solvers::nlse::eigen::overlaps;
use crate::solvers::nlse::formula::ratio;
use crate::solvers::nlse::measurement::outputs;
use crate::solvers::nlse::model::Model;
use crate::solvers::nlse::schema::region;
use crate::solvers::nlse::source::Source;
use crate::solvers::{Total, Units};

/// It adds the units of those that only some scenes have.
pub fn all(model: &Model, settings: &Settings, units: &mut Units) -> Result<Vec<Total>> {
    let mut totals: Vec<Total> = model.components().flat_map(of_component).collect();
    if let Some(second) = &model.second {
        totals.extend(spin::totals(model));
        let [[first, ..], [other, ..]] = [model, second].map(energies);
        let fields = [&first.fields[..], &other.fields].concat();
        totals.push(Total::new("total_energy", "Energy", fields, move |sums| {
            let (own, rest) = sums.split_at(first.fields.len());
            (first.combine)(own) + (other.combine)(rest)
        }));
    }
    totals.extend(levels(model, units));
    totals.extend(particle(model));

    let fields: Vec<String> = fields::probed(model).into_iter().map(|field| field.name).collect();
    let mut add = |total: Total, entry: &str| {
        if totals.iter().map(|own| &own.name).chain(&fields).any(|known| known.eq_ignore_ascii_case(&total.name)) {
            let cause = format!("\"{}\" is already a quantity; choose another name", total.name);
            return Err(Error::at(format!("{entry}.{}", region::NAME.key), cause));
        }
        totals.push(total);
        Ok(())
    };
    for (instrument, own) in model.instruments.iter().zip(outputs::totals(model, units).chunks(3)) {
        own.iter().try_for_each(|total| add(total.clone(), &instrument.path))?;
    }
    for ((number, table), own) in iproduct!(settings.list(&region::SECTION).iter().enumerate(), model.components()) {
        let name = own.named(table.text(&region::NAME)?);
        add(Total::integral(&name, "Probability", Quantity::Region(number).field(own), DVec4::X), &table.path)?;
    }
    // A region keeps its name, even where a spread has it too.
    let spreads = model.components().flat_map(|own| spreads(own).into_iter().map(|total| marked(own, total)));
    let free: Vec<_> =
        spreads.filter(|own| totals.iter().all(|known| !known.name.eq_ignore_ascii_case(&own.name))).collect();
    Ok([totals, free].concat())
}

/// With the name that it has in this component.
fn marked(model: &Model, total: Total) -> Total {
    Total { name: model.named(&total.name), ..total }
}

fn of_component(model: &Model) -> Vec<Total> {
    let mut totals = vec![Total::integral("norm", "Norm", Quantity::Norm.field(model), DVec4::X)];
    totals.extend(energies(model));
    totals.extend(motion(model));
    if model.grid.axes > 1 {
        totals.extend(vortices(model));
    }
    if model.exact.is_some() {
        totals.push(Total::of("largest_error", "Largest error", Quantity::Error.field(model), |all| all.most.x));
    }
    totals.into_iter().map(|total| marked(model, total)).collect()
}

/// Each level's energy and its share of the state, and the count of bound ones.
fn levels(model: &Model, units: &mut Units) -> Vec<Total> {
    let Some(levels) = &model.levels else { return Vec::new() };
    let fact = |name: &str, label, level, part: usize| {
        Total::of(name, label, overlaps::field("level", "", 1, "facts()", level), move |all| all.sum[part])
    };
    let mut totals = vec![fact("bound_states", "Bound states", 0, 2)];
    for level in 0..levels.count {
        let [energy, share] = ["level", "share"].map(|stem| format!("{stem}_{}", level + 1));
        units.add(&[&energy], units.of("energy"));
        totals.extend([fact(&energy, "Energy", level, 0), fact(&share, "Share of the state", level, 1)]);
    }
    totals
}

fn particle(model: &Model) -> Vec<Total> {
    let field = Field::new("particle", "", FieldKind::Signed, Lattice::list(1), Shader::new("nlse/particle"));
    let along = |(axis, x): (usize, &&str)| {
        let field = field.clone().with_source(Source::Particle);
        Total::of(&format!("classical_{x}"), &format!("Centre of mass, {x}"), field, move |all| all.sum[axis])
    };
    COORDINATES.iter().enumerate().take(if model.has_particle { model.grid.axes } else { 0 }).map(along).collect()
}

/// The standard deviations of position and momentum on each axis, and their product.
fn spreads(model: &Model) -> Vec<Total> {
    let fields =
        |quantities: &[Quantity]| [Quantity::Moments].iter().chain(quantities).map(|own| own.field(model)).collect();
    let along = |(axis, x): (usize, &&str)| {
        let deviation = move |sums: &[Summary], [first, second]: [usize; 2]| {
            let mean = |number: usize| ratio(sums[number].sum[axis], sums[0].sum.w);
            (mean(second) - mean(first).powi(2)).max(0.0).sqrt()
        };
        let both = [Quantity::Momenta, Quantity::MomentumSquares, Quantity::Squares];
        [
            Total::new(&format!("spread_{x}"), &format!("Δ{x}"), fields(&both[2..]), move |sums| {
                deviation(sums, [0, 1])
            }),
            Total::new(&format!("momentum_spread_{x}"), "Δp", fields(&both[..2]), move |sums| deviation(sums, [1, 2])),
            Total::new(&format!("uncertainty_{x}"), &format!("Δ{x} Δp"), fields(&both), move |sums| {
                deviation(sums, [0, 3]) * deviation(sums, [1, 2])
            }),
        ]
    };
    COORDINATES.iter().enumerate().take(model.grid.axes).flat_map(along).collect()
}

/// The Gross–Pitaevskii energy ∫ a|∇ψ|² + potential |ψ|² − s|ψ|⁴/2, its three parts, and the chemical potential.
/// Each of two components takes half of what they share, and the coupling counts as potential energy.
pub fn energies(model: &Model) -> [Total; 5] {
    let Model { s, cross, frame, .. } = *model;
    let volume = model.lattice.cell_volume();
    let is_spinor = model.is_spinor();
    let own = || {
        [Quantity::Energies.field(model)].into_iter().chain(is_spinor.then(|| spin::mutual(model))).collect::<Vec<_>>()
    };
    let in_frame = || own().into_iter().chain((frame != DVec4::ZERO).then(|| Quantity::Momenta.field(model))).collect();
    let mutual = move |sums: &[Summary]| if is_spinor { sums[1].sum } else { DVec4::ZERO };
    let potential = move |sums: &[Summary]| sums[0].sum.w + mutual(sums).y;
    // The kinetic and the potential energy, less the frame's velocity times the momentum.
    let linear = move |sums: &[Summary]| {
        let carried = sums.get(1 + usize::from(is_spinor)).map_or(0.0, |momenta| frame.dot(momenta.sum));
        sums[0].sum.z + potential(sums) - carried
    };
    let interaction = move |sums: &[Summary]| -0.5 * s * sums[0].sum.y - cross * mutual(sums).x;
    [
        Total::new("energy", "Energy", in_frame(), move |sums| (linear(sums) + interaction(sums)) * volume),
        Total::new("kinetic_energy", "Kinetic energy", own(), move |sums| sums[0].sum.z * volume),
        Total::new("potential_energy", "Potential energy", own(), move |sums| potential(sums) * volume),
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
