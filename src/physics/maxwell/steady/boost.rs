//! The fields of charges that have always moved at their first velocities.
//!
//! In a medium of index n, such a charge has A = n²vφ and E = −∇φ + n²v(v·∇φ), which is Coulomb's field squeezed along v.

use glam::{DVec3, UVec3};
use itertools::Itertools;

use super::electrodes::Electrodes;
use super::field::{ONE_PASS, SteadyField, charges_on_nodes};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::physics::maxwell::tiled::Matter;
use crate::physics::maxwell::{Charge, Geometry, Model};

/// For a slanting velocity, whose cross terms the network leaves to refinement.
const SLANTED_TOLERANCE: f64 = 2e-3;

/// In the times that light takes to cross the box.
const LONGEST_LEAD: f64 = 12.0;

/// ε and n² at zero frequency, where a charge starts.
fn medium(model: &Model, charge: &Charge) -> Result<[f64; 2]> {
    let place = charge.place(0.0)?;
    let Some(object) = model.object_at(place).filter(|object| !object.conducts()) else { return Ok([1.0; 2]) };
    let material = object.material(place);
    let epsilon = material.epsilon + object.poles.iter().map(|pole| pole.susceptibility(0.0).re).sum::<f64>();
    Ok([epsilon, epsilon * material.mu])
}

/// Whether it starts faster than light in its medium.
pub fn outruns_light(model: &Model, charge: &Charge) -> Result<bool> {
    Ok(medium(model, charge)?[1] * charge.velocity(0.0)?.length_squared() >= 1.0)
}

/// A charge that outruns light has no field ahead of it, and its wake behind. So the run sets out this long before its
/// start, when every such charge was still outside the box. It is endless if one of them never was, or only very long ago.
pub fn lead_in(model: &Model) -> Result<f64> {
    let grid = &model.grid;
    let mut lead = 0.0_f64;
    for charge in &model.charges {
        let velocity = charge.velocity(0.0)?;
        let behind = charge.place(0.0)? * velocity.signum() + 0.5 * grid.size + charge.radius;
        let open = (0..grid.axes).filter(|&axis| !grid.is_periodic(axis) && velocity[axis] != 0.0);
        let since = open.map(|axis| behind[axis] / velocity[axis].abs()).fold(f64::INFINITY, f64::min);
        lead = lead.max(if outruns_light(model, charge)? { since } else { 0.0 });
    }
    Ok(if lead > LONGEST_LEAD * grid.size.length() { f64::INFINITY } else { lead })
}

/// On the links from each node.
pub struct Potentials {
    induced: Vec<DVec3>,
    /// A, at the time of H.
    vector: Vec<DVec3>,
}

impl Potentials {
    /// `None` if no charge starts in motion.
    pub fn solve(gpu: &Gpu, model: &Model, geometry: &Geometry, places: &[DVec3]) -> Result<Option<Self>> {
        let mut moving = Vec::new();
        for (charge, place) in model.charges.iter().zip(places) {
            let velocity = charge.velocity(0.0)?;
            if velocity != DVec3::ZERO && !outruns_light(model, charge)? {
                moving.push(((velocity, medium(model, charge)?), (charge, place)));
            }
        }
        let nodes = geometry.lattice.len() as usize;
        let mut sums = None;
        for alike in moving.chunk_by(|a, b| a.0 == b.0) {
            let (velocity, [epsilon, square]) = alike[0].0;
            let charges = charges_on_nodes(model, geometry, alike.iter().map(|(_, own)| *own));
            let potential = squeezed(gpu, geometry, &charges, square.sqrt() * velocity)?;
            let courant = velocity * model.time_step / model.grid.spacing();
            let blur = if model.is_static { DVec3::ZERO } else { 1.0 - courant * courant };
            let induced = sharpened(geometry, &induced(geometry, &potential, square.sqrt() * velocity), blur / 12.0);
            let lag = if model.is_static { 0.0 } else { 0.5 * model.time_step };
            let between = geometry
                .map(|_, index, _, ahead| DVec3::from(ahead.map(|next| potential[index].midpoint(potential[next]))));
            let between = sharpened(geometry, &between, blur / 6.0);
            let vector = between
                .iter()
                .zip(&induced)
                .map(|(between, induced)| square * velocity * between + lag * induced)
                .collect_vec();
            let sums = sums
                .get_or_insert_with(|| Self { induced: vec![DVec3::ZERO; nodes], vector: vec![DVec3::ZERO; nodes] });
            for (sum, part) in sums.induced.iter_mut().zip(induced).chain(sums.vector.iter_mut().zip(vector)) {
                *sum += part / epsilon;
            }
        }
        Ok(sums)
    }

    /// Adds B = ∇×A to a field whose E is whole already.
    pub fn add_to(&self, matter: &Matter<'_>, electrodes: &Electrodes, field: &mut SteadyField) {
        for axis in 0..matter.model.grid.axes {
            field.of_motion[axis] =
                field.geometry.map(|_, index, _, ahead| self.induced(electrodes, index, axis, ahead[axis]) as f32);
        }
        for component in matter.model.mode.components().filter(|component| component.magnetic) {
            let geometry = &field.geometry;
            let [next, last] = [1, 2].map(|turn| (component.axis + turn) % 3);
            let each = geometry.map(|node, index, _, ahead| {
                let slope = |part: usize, along: usize| match geometry.has_link(node, along) {
                    true => (self.vector[ahead[along]][part] - self.vector[index][part]) / geometry.length(node)[along],
                    false => 0.0,
                };
                ((slope(last, next) - slope(next, last)) / matter.permeability(node, component.axis)) as f32
            });
            field.of_motion[component.index()].clone_from(&each);
            field.add(component, each);
        }
    }

    /// −∂A/∂t, the part of E that is no gradient, on the link between two nodes.
    pub fn induced(&self, electrodes: &Electrodes, from: usize, axis: usize, to: usize) -> f64 {
        if electrodes.owns(from) || electrodes.owns(to) { 0.0 } else { self.induced[from][axis] }
    }
}

/// Each component, less a share of its second difference along its own axis. The means and differences that gave it
/// blur a moving cloud's field more than the stepping does, and the difference would be radiated.
fn sharpened(geometry: &Geometry, values: &[DVec3], shares: DVec3) -> Vec<DVec3> {
    geometry.map(|node, index, behind, ahead| {
        let bend = [0, 1, 2].map(|axis| {
            let is_even =
                [behind[axis], ahead[axis]].iter().all(|other| geometry.is_interior(geometry.lattice.node(*other)));
            if is_even && geometry.is_interior(node) {
                (values[behind[axis]] + values[ahead[axis]] - 2.0 * values[index])[axis]
            } else {
                0.0
            }
        });
        values[index] - shares * DVec3::from(bend)
    })
}

/// β(β·∇φ) on each link. Across a link, the slope is the mean of the central differences at its ends.
fn induced(geometry: &Geometry, potential: &[f64], beta: DVec3) -> Vec<DVec3> {
    let slopes = geometry.map(|node, _, behind, ahead| match geometry.is_on_wall(node) {
        true => DVec3::ZERO,
        false => {
            DVec3::from([0, 1, 2].map(|axis| potential[ahead[axis]] - potential[behind[axis]]))
                / (2.0 * geometry.width(node))
        }
    });
    geometry.map(|node: UVec3, index, _, ahead| {
        DVec3::from([0, 1, 2].map(|axis| {
            let mut slope = slopes[index].midpoint(slopes[ahead[axis]]);
            slope[axis] = (potential[ahead[axis]] - potential[index]) / geometry.length(node)[axis];
            if geometry.has_link(node, axis) { beta[axis] * beta.dot(slope) } else { 0.0 }
        }))
    })
}

/// The φ with −∇²φ + (β·∇)²φ = ρ.
fn squeezed(gpu: &Gpu, geometry: &Geometry, charges: &[f64], beta: DVec3) -> Result<Vec<f64>> {
    let kept = 1.0 - beta * beta;
    let mut network = geometry.network(|_, _, axis| kept[axis]);
    (0..3).for_each(|axis| network.widths[axis].iter_mut().for_each(|width| *width /= kept[axis].sqrt()));
    if beta.cmpne(DVec3::ZERO).bitmask().count_ones() == 1 {
        return network.solve(gpu, charges, ONE_PASS);
    }
    network.refine(gpu, SLANTED_TOLERANCE, |potential| {
        let induced = induced(geometry, potential, beta);
        let outflow = network.outflow(|node, from, axis, to, conductance| {
            conductance / kept[axis]
                * (potential[from] - potential[to] + induced[from][axis] * geometry.length(node)[axis])
        });
        charges.iter().zip(outflow).map(|(charge, outflow)| charge - outflow).collect_vec()
    })
}
