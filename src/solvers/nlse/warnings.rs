//! What will run, but not as its author expects.

use glam::DVec3;
use itertools::iproduct;
use num_complex::Complex64;

use super::imprint::Imprint;
use super::model::Model;
use super::needs::kick_warning;
use super::stability::rates::Rates;
use crate::scene::Boundary;
use crate::text::significant;

/// A share of a flux quantum that is more than rounding.
const STRAY_FLUX: f64 = 1e-3;
/// An edge with under this share of the peak density holds nothing that matters.
const FAINT: f64 = 0.01;
/// The time that a scene with no end is taken to run for.
const USUAL_END: f64 = 10.0;

pub fn all(model: &Model, rates: &Rates) -> Vec<String> {
    let [low, high] = model.interior();
    let doubts = [
        (
            model.layer.absorbs() && model.imprints.iter().any(|each| each.center.clamp(low, high) != each.center),
            "An imprint lies in the absorbing layer, which swallows it. Move it inward.",
        ),
        (
            model.s * rates.peak_density > 0.5 * model.cell_energy(),
            "The healing length is under a cell and a half. Solitons that the attraction narrows further stick \
                 to the nodes, and the result is then that of a lattice. Use more cells, or a weaker nonlinearity.",
        ),
        (
            rates.collapses,
            "The attraction is strong enough to collapse the cloud to a point, which no grid can follow. \
                 To prevent that, weaken the nonlinearity or thin the cloud.",
        ),
        (
            model.damping > 0.0 && (model.s > 0.0 || (model.s == 0.0 && rates.potential_range[0] < 0.0)),
            "Damping feeds any state of negative energy, and without repulsion nothing stops its growth. \
                 Raise the potential, or use imaginary time, which keeps the norm.",
        ),
        (
            model.frame.w != 0.0 && model.lattice.periodic[..2].contains(&true),
            "A turning frame does not match itself across a periodic edge. Keep the cloud clear of the edges, \
                 or make them hard walls.",
        ),
        (
            model.lattice.periodic == [true; 3]
                && model.imprints.iter().map(Imprint::winding).sum::<DVec3>().length() > 0.5,
            "A periodic box holds no net circulation, so an opposite vortex appears as far from yours as it can. \
                 For a lone vortex, choose the msd boundary, or hard walls round a trap.",
        ),
        (
            model.gauge.stray_flux() > STRAY_FLUX,
            "A box that is periodic on two axes holds only whole quanta of magnetic flux, 2π each. \
                 The rest passes through its corner. Change the field or the box.",
        ),
        (
            !model.walls.centers.iter().all(|center| center.is_accurate()),
            "The core of a Coulomb centre is not much smaller than its ground state, which shifts its levels. \
                 Use more cells, or a weaker centre.",
        ),
    ];
    let doubts = doubts.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned());
    doubts.chain(kick_warning(model)).chain(turning_edge(model, rates)).collect()
}

/// A fixed edge keeps its phase, and so tears a state whose own phase turns at the rate Hψ/ψ.
fn turning_edge(model: &Model, rates: &Rates) -> Option<String> {
    let grid = &model.grid;
    let psi = |point: DVec3| model.initial.formula.at(point, 0.0);
    let rate = |point: DVec3| {
        let second = |axis: usize| {
            let step = 1e-2 * grid.spacing()[axis] * DVec3::AXES[axis];
            (psi(point + step) + psi(point - step) - 2.0 * psi(point)) / step.length_squared()
        };
        let kinetic = -model.a * (0..grid.axes).map(second).sum::<Complex64>() / psi(point);
        (kinetic + model.potential.formula.at(point, 0.0)).re - model.s * psi(point).norm_sqr()
    };
    let is_plain = !(model.gauge.is_given() || model.may_have_frame || model.is_spinor() || model.relaxes());
    let fixed =
        iproduct!(0..grid.axes, 0..2).filter(|&(axis, side)| is_plain && grid.edges[axis][side] == Boundary::Fixed);
    let middles = fixed.map(|(axis, side)| (side as f64 - 0.5) * grid.size * DVec3::AXES[axis]);
    let mut turning = middles.filter(|point| psi(*point).norm_sqr() > FAINT * rates.peak_density).map(rate);
    let rate = turning.find(|rate| rate.abs() * model.end.unwrap_or(USUAL_END) > 1.0)?;
    Some(format!(
        "The state turns its phase at a fixed edge, which cannot follow and so sends waves in. \
         Subtract its energy there, {}, from the potential, or choose the msd boundary.",
        significant(rate, 3)
    ))
}
