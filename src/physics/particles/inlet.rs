//! The surfaces through which particles enter: edges with plasma beyond them, and emitters.

use glam::{DVec3, IVec4, UVec3, Vec4};
use itertools::{Itertools, iproduct};

use super::emitter::Emitter;
use super::plasma::Plasma;
use super::species::Species;
use crate::error::{Error, Result};
use crate::gpu::layout::gpu_struct;
use crate::ops::Lattice;
use crate::physics::maxwell::nodal::Medium;
use crate::physics::sampling::{normal_quantile, quiet_share};
use crate::scene::{Boundary, Cuboid};

/// So many momenta stand for the gas, and so many of those for its flux.
const GAS_SAMPLES: u32 = 1 << 15;
const FLUX_SAMPLES: usize = 1 << 14;

gpu_struct! {
    /// One cell's worth of a surface.
    pub struct Gate {
        node: IVec4,
        heading: Vec4,
        /// The axis across it, and the way along that in which particles go.
        axis: i32,
        way: i32,
        /// Of the flux, through this gate and all before it.
        running_share: f32,
        padding: u32,
    }
}

pub struct Inlet {
    pub species: usize,
    /// The emitter's index. Otherwise it is an edge.
    pub emitter: Option<usize>,
    pub gates: Vec<Gate>,
    /// Whether any of those lies on a node that absorbs particles.
    pub is_on_solid: bool,
    pub momenta: Vec<Vec4>,
    /// The density that it gives a cell in a unit of time; for an emitter, for each unit of its own density.
    pub rate: f64,
}

/// A gate, with the density behind it over the length of a cell across it.
type Opening = (Gate, f64);

fn opening(node: UVec3, axis: usize, heading: DVec3, amount: f64) -> Opening {
    let way = heading[axis].signum() as i32;
    let node = node.as_ivec3().extend(0);
    (
        Gate { node, heading: heading.as_vec3().extend(0.0), axis: axis as i32, way, running_share: 0.0, padding: 0 },
        amount,
    )
}

/// For each edge that a species comes in through, its openings.
fn edges<'a>(plasma: &'a Plasma, species: &'a Species) -> impl Iterator<Item = Vec<Opening>> + 'a {
    let grid = plasma.grid();
    let flows = species.flows_in && !species.is_empty && plasma.window.is_none();
    let of_edge = move |(axis, end): (usize, usize)| {
        let heading = DVec3::AXES[axis] * [1.0, -1.0][end];
        let is_moving_in = species.momentum.dot(heading) + 4.0 * species.thermal[axis] > 0.0;
        if !(flows && is_moving_in && matches!(grid.edges[axis][end], Boundary::Open | Boundary::Pml)) {
            return None;
        }
        let mut face = Lattice::on(grid, [true; 3]);
        face.counts[axis] = 1;
        let gate = |index: usize| {
            let node = face.node(index) + UVec3::AXES[axis] * end as u32 * grid.cells;
            // A thin slab just outside. Where a formula has no value there, there is no plasma.
            let mut beyond = grid.cell_around(face.position(node) - 0.5 * DVec3::AXES[axis] * grid.spacing());
            beyond.half[axis] *= 1e-3;
            beyond.center -= 2.0 * heading * beyond.half[axis];
            let density = species.profile.as_ref().map_or(species.density, |own| own.mean(beyond).unwrap_or(0.0));
            (density > 1e-9 * species.density).then(|| opening(node, axis, heading, density / grid.spacing()[axis]))
        };
        Some((0..face.len() as usize).filter_map(gate).collect::<Vec<_>>()).filter(|openings| !openings.is_empty())
    };
    iproduct!(0..grid.axes, 0..2).filter_map(of_edge)
}

pub fn is_fed(plasma: &Plasma, index: usize) -> bool {
    plasma.emitters.iter().any(|own| own.species == index) || edges(plasma, &plasma.species[index]).next().is_some()
}

/// The nodes of an emitter's patch, each with the share of its cell that the patch covers.
fn patch(plasma: &Plasma, emitter: &Emitter, medium: &Medium) -> Vec<Opening> {
    let grid = plasma.grid();
    let axis = emitter.direction.abs().max_position();
    let way = emitter.direction[axis].signum() as i32;
    let mut face = medium.lattice.clone();
    face.counts[axis] = 1;
    let plane = face.locate(emitter.region.center)[axis].round() as u32 % medium.lattice.counts[axis];
    let covered = |node: UVec3, other: usize| {
        let offset =
            grid.nearest_image(face.position(node) - emitter.region.center, (0..3).filter(|&axis| face.periodic[axis]));
        let cell = grid.spacing()[other];
        let half = emitter.region.half[other].max(0.5 * cell);
        let [below, above] =
            [-1, 1].map(|way| medium.neighbour(medium.lattice.index(node), other, way).map_or(0.0, |_| 0.5 * cell));
        ((offset[other] + above).min(half) - (offset[other] - below).max(-half)).max(0.0) / cell
    };
    let gate = |index: usize| {
        let node = face.node(index) + plane * UVec3::AXES[axis];
        let share: f64 = (0..grid.axes).filter(|other| *other != axis).map(|other| covered(node, other)).product();
        let is_clear =
            medium.neighbour(medium.lattice.index(node), axis, way).is_some_and(|next| medium.owners[next] == 0);
        let amount = share * emitter.direction[axis].abs() / grid.spacing()[axis];
        (share > 0.0 && is_clear).then(|| opening(node, axis, emitter.direction, amount))
    };
    (0..face.len() as usize).filter_map(gate).collect()
}

/// The bare faces of an object's staircase, each counted by how squarely it faces the true surface.
fn surface(plasma: &Plasma, emitter: &Emitter, object: usize, medium: &Medium) -> Vec<Opening> {
    let grid = plasma.grid();
    let shape = &plasma.maxwell.objects[object].shape;
    let owned = (0..medium.owners.len()).filter(|&index| medium.owners[index] as usize == object + 1);
    let gate = |(index, axis, way): (usize, usize, i32)| {
        medium.neighbour(index, axis, way).filter(|&next| medium.owners[next] == 0)?;
        let node = medium.lattice.node(index);
        let outward = DVec3::AXES[axis] * f64::from(way);
        let point = medium.lattice.position(node) + 0.5 * outward * grid.spacing();
        let within = Cuboid { half: emitter.region.half + grid.cell_around(point).half, ..emitter.region };
        let slope = |along: usize| {
            let step = 0.1 * DVec3::AXES[along] * grid.finest_spacing();
            shape.distance(point + step) - shape.distance(point - step)
        };
        let normal = grid.per_axis(slope).try_normalize().filter(|own| shape.has_distance() && own.dot(outward) > 0.05);
        let heading = normal.unwrap_or(outward);
        let walls = (0..grid.axes).filter(|&other| other != axis).cartesian_product([-1, 1]);
        let share =
            0.5_f64.powi(walls.filter(|&(other, way)| medium.neighbour(index, other, way).is_none()).count() as i32);
        let amount = share * heading[axis].abs() / grid.spacing()[axis];
        (point - within.center).abs().cmple(within.half).all().then(|| opening(node, axis, heading, amount))
    };
    iproduct!(owned, 0..grid.axes, [-1, 1]).filter_map(gate).collect()
}

impl Inlet {
    pub fn all(plasma: &Plasma, medium: &Medium) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for (index, species) in plasma.species.iter().enumerate() {
            for mut openings in edges(plasma, species) {
                let heading = openings[0].0.heading.truncate().as_dvec3();
                openings.retain(|(gate, _)| !medium.is_solid_at(gate.node.truncate().as_dvec3()));
                all.extend(Self::new(index, openings, heading, |share| species.momentum_at(share)));
            }
        }
        for (number, emitter) in plasma.emitters.iter().enumerate() {
            let openings = match emitter.object {
                Some(object) => surface(plasma, emitter, object, medium),
                None => patch(plasma, emitter, medium),
            };
            let drift = DVec3::X * emitter.speed / (1.0 - emitter.speed.powi(2)).sqrt();
            let momentum = |share: &dyn Fn(usize) -> f64| {
                drift + emitter.thermal * DVec3::from([0, 1, 2].map(|part| normal_quantile(share(part))))
            };
            let blocked = || Error::at(&emitter.path, "has no surface that faces free space within the box");
            let inlet = Self::new(emitter.species, openings, DVec3::X, momentum).ok_or_else(blocked)?;
            let is_on_solid = inlet.gates.iter().any(|gate| medium.is_solid_at(gate.node.truncate().as_dvec3()));
            all.push(Self { emitter: Some(number), is_on_solid, ..inlet });
        }
        Ok(all)
    }

    /// `momentum` draws from the gas behind it. Those that cross are drawn in proportion to their speed along `heading`.
    fn new(
        species: usize,
        openings: Vec<Opening>,
        heading: DVec3,
        momentum: impl Fn(&dyn Fn(usize) -> f64) -> DVec3,
    ) -> Option<Self> {
        let speed = |u: &DVec3| u.dot(heading).max(0.0) / u.length().hypot(1.0);
        let drawn = (0..GAS_SAMPLES).map(|index| momentum(&|part| quiet_share(part, index, GAS_SAMPLES)));
        // In the order of drawing, even picks would fall in step with the quiet sequences.
        let in_order = drawn.filter(|u| speed(u) > 0.0).sorted_by_cached_key(|u| speed(u).to_bits());
        let mut flux = 0.0;
        let with_flux = |u: DVec3| {
            flux += speed(&u) / f64::from(GAS_SAMPLES);
            (flux, u)
        };
        let gas: Vec<_> = in_order.map(with_flux).collect();
        let chosen = |number: usize| {
            gas[gas.partition_point(|(sum, _)| *sum < flux * (number as f64 + 0.5) / FLUX_SAMPLES as f64)].1
        };
        let total: f64 = openings.iter().map(|(_, amount)| amount).sum();
        let mut sum = 0.0;
        let gate = |(gate, amount): Opening| {
            sum += amount;
            Gate { running_share: (sum / total) as f32, ..gate }
        };
        (total * flux > 0.0).then(|| Self {
            species,
            emitter: None,
            is_on_solid: false,
            gates: openings.into_iter().map(gate).collect(),
            momenta: (0..FLUX_SAMPLES).map(|number| chosen(number).as_vec3().extend(0.0)).collect(),
            rate: total * flux,
        })
    }
}
