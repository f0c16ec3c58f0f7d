//! One species' particles on the GPU.

use rayon::prelude::*;

use super::domain::{PARTICLE_GROUP, Population};
use super::position::Particle;
use crate::gpu::{Bindings, Buffer, Gpu, bindings, spread};

#[derive(Clone)]
pub struct Store {
    pub population: Population,
    /// `population` again, for the shaders whose dispatch belongs to someone else.
    description: Buffer,
    /// As in `particles/particle.wgsl`.
    pub particles: Buffer,
    pub transverse: Buffer,
}

impl Store {
    pub fn upload(gpu: &Gpu, population: Population, particles: &[Particle], axes: usize) -> Self {
        let words = |Particle { position, momentum }: &Particle| {
            [position.x, momentum.x.to_bits(), momentum.y.to_bits(), momentum.z.to_bits()]
        };
        let others = |particle: &Particle| particle.position.to_array().into_iter().take(axes).skip(1);
        Self {
            population,
            description: gpu.upload("species", &[population]),
            particles: gpu.upload("particles", &particles.par_iter().map(words).collect::<Vec<_>>()),
            transverse: gpu.upload("transverse", &particles.par_iter().flat_map_iter(others).collect::<Vec<_>>()),
        }
    }

    /// The same particles. The description is a new buffer, since readings that are already encoded need the old one.
    pub fn described_by(&self, gpu: &Gpu, population: Population) -> Self {
        Self { population, description: gpu.upload("species", &[population]), ..self.clone() }
    }

    /// Of two buffers with one name, that in `first` counts.
    pub fn bindings(&self, first: &[(&'static str, &Buffer)]) -> Bindings {
        let own = [("population", &self.description), ("particles", &self.particles), ("transverse", &self.transverse)];
        bindings(&[first, &own].concat())
    }

    /// Workgroups enough for an invocation a slot.
    pub fn groups(&self) -> [u32; 3] {
        spread(self.population.count.div_ceil(PARTICLE_GROUP).into())
    }
}
