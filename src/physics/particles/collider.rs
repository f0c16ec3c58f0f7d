//! Collisions on the GPU. Their random numbers depend only on the seed, the step and the particles' ids.

use std::collections::BTreeMap;

use glam::{DVec2, IVec4, Vec2};

use super::cells::Cells;
use super::collision::Collision;
use super::domain::PARTICLE_GROUP;
use super::ensemble::Ensemble;
use super::plasma::Plasma;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Encoder, Gpu, Kernel, Shader, spread};
use crate::physics::maxwell::nodal::CELL_GROUP;
use crate::physics::sampling::seed_for;

/// Weak Coulomb collisions are made once in several steps, so long as a thermal pair's ⟨tan²(θ/2)⟩ stays under this.
const GENTLE: f64 = 2e-3;
const MOST_STEPS_BETWEEN: f64 = 8.0;
/// Of the seeds. Each collision takes one of those from here on.
const PURPOSES: u64 = 1 << 16;

gpu_struct! {
    struct Colliding {
        cells: IVec4,
        masses: Vec2,
        /// As shares of the larger.
        weights: Vec2,
        strength: f32,
        groups: u32,
        seed: u32,
        padding: u32,
    }
}

gpu_struct! {
    struct Scattering {
        count: u32,
        seed: u32,
        /// The chance of a collision, out of 2³².
        threshold: u32,
    }
}

#[derive(Default)]
pub struct Collider {
    kernels: Vec<Kernel>,
    /// Of the species that have Coulomb collisions.
    cells: BTreeMap<usize, Cells>,
}

impl Collider {
    pub fn shader(plasma: &Plasma, collision: Collision) -> Shader {
        match collision {
            Collision::Coulomb { pair, .. } => {
                plasma.shader("particles/collide").structure::<Colliding>().flag("UNLIKE", pair[0] != pair[1])
            }
            Collision::Neutral { .. } => {
                Shader::new("particles/scatter").structure::<Scattering>().constant("PARTICLE_GROUP", PARTICLE_GROUP)
            }
        }
    }

    pub fn new(gpu: &Gpu, plasma: &Plasma) -> Result<Self> {
        let mut own = Self::default();
        let mut colliding = Vec::new();
        for &collision in &plasma.collisions {
            let entry = if let Collision::Coulomb { pair, .. } = collision {
                colliding.extend(pair);
                "collide"
            } else {
                "scatter"
            };
            own.kernels.push(gpu.kernel("Collisions", &Self::shader(plasma, collision), entry)?);
        }
        // Species that meet must have the same bins, and few of those may lack either.
        let per_cell = colliding.iter().map(|&index| plasma.species[index].per_cell).min().unwrap_or(1);
        for index in itertools::Itertools::unique(colliding.into_iter()) {
            own.cells.insert(index, Cells::new(gpu, plasma, plasma.count(&plasma.species[index]), per_cell)?);
        }
        Ok(own)
    }

    /// After the step with this number.
    pub fn collide(&self, encoder: &mut Encoder, plasma: &Plasma, particles: &Ensemble, step: u64) {
        let time_step = plasma.maxwell.time_step;
        let between = steps_between(plasma);
        let is_due = step.is_multiple_of(between);
        for (index, cells) in self.cells.iter().filter(|_| is_due) {
            cells.sort(encoder, &particles.each[*index], seed_for(plasma.seed, PURPOSES - 1 - *index as u64, step));
        }
        for ((number, collision), kernel) in (PURPOSES..).zip(&plasma.collisions).zip(&self.kernels) {
            let seed = seed_for(plasma.seed, number, step);
            match *collision {
                Collision::Neutral { species, rate } => {
                    let own = &particles.each[species];
                    let threshold = (-(-rate * time_step).exp_m1() * f64::from(u32::MAX)) as u32;
                    let scattering = Scattering { count: own.store.population.count, seed, threshold };
                    encoder.dispatch(kernel, &scattering, &own.bindings(&[]), own.store.groups());
                }
                Collision::Coulomb { pair, strength } if is_due => {
                    let [a, b] = pair.map(|index| &plasma.species[index]);
                    let [first, second] =
                        pair.map(|index| (&particles.each[index].store.particles, &self.cells[&index]));
                    let weight = a.weight.max(b.weight).max(f64::MIN_POSITIVE);
                    let colliding = Colliding {
                        cells: plasma.grid().cells.as_ivec3().extend(0),
                        masses: DVec2::new(a.mass, b.mass).as_vec2(),
                        weights: (DVec2::new(a.weight, b.weight) / weight).as_vec2(),
                        strength: (strength * (a.charge * b.charge).powi(2) * weight * between as f64 * time_step)
                            as f32,
                        groups: first.1.groups,
                        seed,
                        padding: 0,
                    };
                    let buffers = [
                        ("particles", first.0),
                        ("ranked", &first.1.ranked),
                        ("bin_ends", first.1.ends()),
                        ("other_particles", second.0),
                        ("other_ranked", &second.1.ranked),
                        ("other_bin_ends", second.1.ends()),
                    ];
                    let bins = plasma.nodes() as u64 * u64::from(colliding.groups);
                    encoder.dispatch(kernel, &colliding, &buffers, spread(bins.div_ceil(CELL_GROUP.into())));
                }
                Collision::Coulomb { .. } => {}
            }
        }
    }
}

/// ⟨tan²(θ/2)⟩ in a unit of time, for the typical pair of whichever species collide most.
pub fn coulomb_rate(plasma: &Plasma) -> f64 {
    let rate = |collision: &Collision| {
        let Collision::Coulomb { pair, strength } = *collision else { return None };
        let [a, b] = pair.map(|index| &plasma.species[index]);
        let speed =
            (a.thermal.length_squared() + b.thermal.length_squared() + a.velocity().distance_squared(b.velocity()))
                .sqrt();
        let reduced = a.mass * b.mass / (a.mass + b.mass);
        let rate = strength * (a.charge * b.charge / reduced).powi(2) * a.density.max(b.density) / speed.powi(3);
        (speed > 0.0).then_some(rate)
    };
    plasma.collisions.iter().filter_map(rate).fold(0.0, f64::max)
}

fn steps_between(plasma: &Plasma) -> u64 {
    let rate = coulomb_rate(plasma);
    if rate > 0.0 { (GENTLE / (rate * plasma.maxwell.time_step)).clamp(1.0, MOST_STEPS_BETWEEN) as u64 } else { 1 }
}
