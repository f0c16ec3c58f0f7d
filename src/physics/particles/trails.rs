//! The recent places of a few particles, kept as copies of them, so that they can be read as any species is.

use glam::UVec4;

use super::domain::{Domain, PARTICLE_GROUP};
use super::position::ABSENT;
use super::store::Store;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader, bindings, spread};

gpu_struct! {
    struct Following {
        candidates: u32,
        stride: u32,
        first_number: u32,
        trails: u32,
        length: u32,
        place: u32,
    }
}

/// Which of a species' particles leave trails.
pub enum Chosen {
    /// Every so-manyth slot, of particles that are never binned.
    Every(u32),
    /// Those whose ids, counted on from this number, are in the buffer `tags`.
    Tagged(u32),
}

/// Each trail is a ring of places.
#[derive(Clone)]
pub struct Trails {
    particles: Buffer,
    transverse: Buffer,
    count: u32,
    length: u32,
}

impl Trails {
    /// Its entry point is `follow`.
    pub fn shader(domain: &Domain) -> Shader {
        domain.declare(Shader::new("particles/follow")).structure::<Following>()
    }

    pub fn new(gpu: &Gpu, count: u32, length: u32) -> Self {
        let empty = || gpu.upload("trails", &vec![ABSENT; 4 * (count * length) as usize]);
        Self { particles: empty(), transverse: empty(), count, length }
    }

    pub fn clear(&self, gpu: &Gpu, trail: u32) {
        let absent = vec![UVec4::splat(ABSENT); self.length as usize];
        gpu.write(&self.particles, 16 * u64::from(trail * self.length), &absent);
    }

    /// Copies the chosen ones among a `source`'s `slots`, as the point with this `number`.
    pub fn record(
        &self,
        encoder: &mut Encoder,
        follow: &Kernel,
        source: Bindings,
        slots: u32,
        chosen: Chosen,
        number: u64,
    ) {
        let place = (number % u64::from(self.length)) as u32;
        let all =
            Following { candidates: slots, stride: 1, first_number: 0, trails: self.count, length: self.length, place };
        let following = match chosen {
            Chosen::Every(stride) => Following { candidates: self.count, stride, ..all },
            Chosen::Tagged(first_number) => Following { first_number, ..all },
        };
        let own = bindings(&[("trail_particles", &self.particles), ("trail_transverse", &self.transverse)]);
        let groups = spread(following.candidates.div_ceil(PARTICLE_GROUP).into());
        encoder.dispatch(follow, &following, &[source, own].concat(), groups);
    }

    /// Every species describes the grid alike, so `any` serves.
    pub fn bindings(&self, any: &Store) -> Bindings {
        any.bindings(&[("particles", &self.particles), ("transverse", &self.transverse)])
    }
}
